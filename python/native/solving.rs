//! A solver and a scrambler, which keep their tables from call to call.

use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use puzzengine::{Answer, Batch, Error, ScrambleOptions, SolveOptions};
use pyo3::prelude::*;
use rayon::prelude::*;

use crate::arguments::{Given, Question, cache, fill, form, get, position};
use crate::control::{Control, duration, locked};
use crate::job::Job;
use crate::puzzle::Puzzle;
use crate::report::{Report, json};

type Limits = Arc<puzzengine::Control>;

#[pyclass(frozen, module = "puzzengine._native")]
pub struct Solver(Arc<Solving>);

struct Solving {
    puzzle: puzzengine::Puzzle,
    options: SolveOptions,
    /// With the limits that it has. A job takes it out, so one that is aborted leaves none.
    kept: Mutex<Option<(puzzengine::Solver, Limits)>>,
}

impl Solving {
    fn with<T>(
        &self,
        limits: Limits,
        work: impl FnOnce(&mut puzzengine::Solver) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let kept = locked(&self.kept).take();
        let (mut solver, last) = match kept {
            Some(kept) => kept,
            None => (self.puzzle.solver(&self.options)?, Limits::default()),
        };
        // A new control asks the system for its memory, which takes longer than many a solution.
        if !Arc::ptr_eq(&last, &limits) {
            solver.set_control(puzzengine::Control::clone(&limits));
        }
        let result = work(&mut solver);
        *locked(&self.kept) = Some((solver, limits));
        result
    }
}

/// Those of one call. Most callers want only the first solutions, so reports are made when asked for.
#[pyclass(frozen, module = "puzzengine._native")]
pub struct Answers(Vec<Answer>);

#[pymethods]
impl Answers {
    fn first_solutions(&self) -> Vec<Option<&String>> {
        self.0.iter().map(|answer| answer.solutions().first()).collect()
    }

    fn report(&self, nth: usize) -> Report {
        Report::plain(self.0[nth].clone())
    }
}

#[pymethods]
impl Solver {
    #[staticmethod]
    fn start(puzzle: &Puzzle, control: &Control, given: &Given) -> PyResult<Job> {
        let (mut options, limits) = (SolveOptions::default(), Arc::clone(&control.shared));
        fill!(options, given: metric, goal, max_depth, all, slack, solutions, optimal, by_method);
        options.time = get::<Option<f64>>(given, "time")?.map(duration);
        (options.target, options.cache) = (position(given, "target")?, cache(given)?);
        puzzle.start(control, |puzzle| {
            let solving = Solving { puzzle, options, kept: Mutex::default() };
            solving.with(limits, |_| Ok(()))?;
            Ok(Self(solving.into()))
        })
    }

    fn solve(&self, control: &Control, questions: Vec<Question>) -> PyResult<Job> {
        let (solving, limits) = (Arc::clone(&self.0), Arc::clone(&control.shared));
        Job::start(control, move || {
            let read: Vec<_> = questions.par_iter().map(|it| it.read(&solving.puzzle)).collect();
            let positions = read.into_iter().collect::<Result<Vec<_>, _>>()?;
            solving.with(limits, |solver| solver.solve_all(&positions)).map(Answers)
        })
    }

    /// For each position of the file, its line, its name and any error as JSON. Then the others' answers.
    fn solve_file(&self, control: &Control, path: PathBuf, form_name: &str) -> PyResult<Job> {
        let (solving, limits) = (Arc::clone(&self.0), Arc::clone(&control.shared));
        let form = form(form_name)?;
        Job::start(control, move || {
            let (mut batch, mut lines, mut answers) = (Batch::open(path)?, Vec::new(), Vec::new());
            batch.form = form;
            let keep = |some: &[puzzengine::Line]| {
                for each in some {
                    lines.push((
                        each.line,
                        each.name.clone(),
                        each.answer.as_ref().err().map(json),
                    ));
                    answers.extend(each.answer.iter().cloned());
                }
                ControlFlow::Continue(())
            };
            solving.with(limits, |solver| solver.solve_batch(batch, keep))?;
            Ok((lines, Answers(answers)))
        })
    }
}

#[pyclass(frozen, module = "puzzengine._native")]
pub struct Scrambler(Arc<Drawing>);

struct Drawing {
    puzzle: puzzengine::Puzzle,
    options: Mutex<ScrambleOptions>,
    /// A job takes it out, so one that is aborted leaves none.
    kept: Mutex<Option<puzzengine::Scrambler>>,
}

impl Drawing {
    fn draw(&self, limits: puzzengine::Control, count: usize) -> Result<Vec<String>, Error> {
        let kept = locked(&self.kept).take();
        let mut scrambler = kept.map_or_else(|| self.scrambler(limits.clone()), Ok)?;
        scrambler.set_control(limits);
        let scrambles = scrambler.draw(count);
        *locked(&self.kept) = Some(scrambler);
        Ok(scrambles?.iter().map(json).collect())
    }

    fn scrambler(&self, limits: puzzengine::Control) -> Result<puzzengine::Scrambler, Error> {
        let mut options = locked(&self.options).clone();
        // One that follows an abort must not repeat these scrambles.
        locked(&self.options).seed = fastrand::Rng::with_seed(options.seed).u64(..);
        options.control = limits;
        self.puzzle.scrambler(&options)
    }
}

#[pymethods]
impl Scrambler {
    #[staticmethod]
    fn start(puzzle: &Puzzle, control: &Control, given: &Given) -> PyResult<Job> {
        let (mut options, limits) = (ScrambleOptions::default(), control.limits());
        fill!(options, given: metric, seed, min_distance, only);
        puzzle.start(control, |puzzle| {
            let drawing = Drawing { puzzle, options: options.into(), kept: Mutex::default() };
            drawing.draw(limits, 0)?;
            Ok(Self(drawing.into()))
        })
    }

    /// Each scramble as JSON.
    fn draw(&self, control: &Control, count: usize) -> PyResult<Job> {
        let (drawing, limits) = (Arc::clone(&self.0), control.limits());
        Job::start(control, move || drawing.draw(limits, count))
    }
}
