//! A puzzle: reading it, and each job that the library has for it.

use std::path::PathBuf;

use puzzengine::{
    AlgsOptions, Analysis, AnalysisOptions, CasesOptions, Count, Error, FileFormat, GraphOptions,
    MethodOptions, PageOptions, Permutations, PublishOptions, SampleOptions, Value,
};
use pyo3::prelude::*;

use crate::arguments::{
    FORMATS, Given, Number, analysis_options, cache, chosen, count_options, diameter_options, fill,
    form, get, position,
};
use crate::control::Control;
use crate::job::{Job, raised};
use crate::moves::{Position, Sequence};
use crate::report::{Report, json};

#[pyclass(frozen, module = "puzzengine._native")]
pub struct Puzzle(pub puzzengine::Puzzle);

impl Puzzle {
    pub fn start<T: for<'py> IntoPyObject<'py> + Send + 'static>(
        &self,
        control: &Control,
        work: impl FnOnce(puzzengine::Puzzle) -> Result<T, Error> + Send + 'static,
    ) -> PyResult<Job> {
        let puzzle = self.0.clone();
        Job::start(control, move || work(puzzle))
    }
}

fn values(parameters: Vec<(String, Number)>) -> Vec<(String, Value)> {
    parameters.into_iter().map(|(name, number)| (name, number.into())).collect()
}

/// The count and the tables of a `puzzle` that is [as analyzed](puzzengine::Puzzle::as_analyzed).
pub fn studied(
    puzzle: &puzzengine::Puzzle,
    options: &AnalysisOptions,
) -> Result<(Count, Analysis), Error> {
    // Whoever asks for only the first levels does not want to wait for a search of them all.
    let counting = count_options(options.control.clone(), options.max_depth.is_some());
    Ok((puzzle.count_with(&counting)?, puzzle.analyze(options)?))
}

#[pymethods]
impl Puzzle {
    #[staticmethod]
    fn load(control: &Control, path: PathBuf, parameters: Vec<(String, Number)>) -> PyResult<Job> {
        Job::start(control, || {
            Ok(Self(puzzengine::Puzzle::load_member(path, &values(parameters))?))
        })
    }

    #[staticmethod]
    fn parse(control: &Control, text: String, parameters: Vec<(String, Number)>) -> PyResult<Job> {
        Job::start(control, move || {
            Ok(Self(puzzengine::Puzzle::parse_member(&text, &values(parameters))?))
        })
    }

    #[staticmethod]
    fn from_permutations(control: &Control, given: &Given) -> PyResult<Job> {
        let mut permutations = Permutations::default();
        fill!(permutations, given: title, generators, names, goal);
        Job::start(control, move || puzzengine::Puzzle::from_permutations(&permutations).map(Self))
    }

    fn with_moves(&self, control: &Control, terms: String) -> PyResult<Job> {
        self.start(control, move |it| it.with_moves(&terms).map(Self))
    }

    fn part(&self, control: &Control, goal: String) -> PyResult<Job> {
        self.start(control, move |it| it.part(&goal).map(Self))
    }

    fn aimed_at(&self, control: &Control, pattern: PathBuf) -> PyResult<Job> {
        self.start(control, |it| {
            it.aimed_at(pattern).map(|(it, target)| (Self(it), target.map(Position)))
        })
    }

    fn title(&self) -> &str {
        self.0.title()
    }

    fn parameters(&self) -> Vec<(&str, Number)> {
        self.0.values().iter().map(|(name, value)| (name.as_str(), (*value).into())).collect()
    }

    fn orbits(&self) -> Vec<&str> {
        self.0.orbits()
    }

    fn slots(&self) -> &[String] {
        self.0.slots()
    }

    fn moves(&self) -> Vec<&str> {
        self.0.moves()
    }

    fn rotations(&self) -> Vec<&str> {
        self.0.rotations()
    }

    fn metrics(&self) -> Vec<&str> {
        self.0.metrics()
    }

    fn has_rules(&self) -> bool {
        self.0.has_rules()
    }

    fn files(&self) -> &[PathBuf] {
        self.0.files()
    }

    /// Each as text and as JSON.
    fn warnings(&self) -> Vec<(String, String)> {
        self.0.warnings().iter().map(|it| (it.to_string(), json(it))).collect()
    }

    fn solved(&self) -> Position {
        Position(self.0.solved())
    }

    fn position(&self, text: &str, form_name: &str) -> PyResult<Position> {
        self.0.position(form(form_name)?.given(text)).map(Position).map_err(raised)
    }

    fn position_of_list(&self, entries: Vec<usize>) -> PyResult<Position> {
        self.0.position_of_list(&entries).map(Position).map_err(raised)
    }

    fn sequence(&self, text: &str) -> PyResult<Sequence> {
        self.0.sequence(text).map(Sequence).map_err(raised)
    }

    fn terms(&self, py: Python, metric: Option<&str>) -> PyResult<Vec<Sequence>> {
        Ok(py.detach(|| self.0.terms(metric)).map_err(raised)?.into_iter().map(Sequence).collect())
    }

    /// With the hint at rotations, if there is one.
    fn count(&self, control: &Control, brief: bool) -> PyResult<Job> {
        let options = count_options(control.limits(), brief);
        self.start(control, move |it| {
            Ok((Report::of_count(it.count_with(&options)?), it.rotation_hint(&[])))
        })
    }

    /// With that hint too.
    fn analyze(&self, control: &Control, given: &Given) -> PyResult<Job> {
        let options = analysis_options(control, given)?;
        self.start(control, move |whole| {
            let puzzle = whole.as_analyzed(&options)?;
            let found = studied(&puzzle, &options)?;
            Ok((Report::of_analysis(puzzle, found), whole.rotation_hint(&options.metrics)))
        })
    }

    fn plan(&self, control: &Control, given: &Given) -> PyResult<Job> {
        let (options, ranks) = (analysis_options(control, given)?, get(given, "ranks")?);
        self.start(control, move |it| it.plan(&options, ranks).map(Report::plain))
    }

    fn sample(&self, control: &Control, given: &Given) -> PyResult<Job> {
        let (mut options, size) = (SampleOptions::default(), get(given, "size")?);
        fill!(options, given: metrics, seed);
        (options.cache, options.control) = (cache(given)?, control.limits());
        let mut tables = AnalysisOptions::default();
        tables.metrics = options.metrics.clone();
        self.start(control, move |it| {
            let samples = it.as_analyzed(&tables)?.sample(size, &options)?;
            Ok(Report::in_all_formats(move |format| samples.report(format)))
        })
    }

    fn diameter(&self, control: &Control, given: &Given) -> PyResult<Job> {
        let options = diameter_options(control, given)?;
        self.start(control, move |it| it.diameter(&options).map(Report::plain))
    }

    fn plan_diameter(&self, control: &Control, given: &Given) -> PyResult<Job> {
        let options = diameter_options(control, given)?;
        self.start(control, move |it| it.plan_diameter(&options).map(Report::plain))
    }

    fn check_diameter(&self, control: &Control, given: &Given) -> PyResult<Job> {
        let options = diameter_options(control, given)?;
        let (sample, seed) = (get(given, "sample")?, get(given, "seed")?);
        self.start(control, move |it| it.check_diameter(sample, seed, &options).map(Report::plain))
    }

    fn algs(&self, control: &Control, given: &Given) -> PyResult<Job> {
        let mut options = AlgsOptions::default();
        fill!(options, given: metric, max_pieces, within, max_depth);
        options.control = control.limits();
        self.start(control, move |it| it.algs(&options).map(Report::plain))
    }

    fn method(&self, control: &Control, given: &Given) -> PyResult<Job> {
        let mut options = MethodOptions::default();
        fill!(options, given: metric, propose, for_people);
        options.control = control.limits();
        self.start(control, move |it| it.method(&options).map(Report::plain))
    }

    fn cases(&self, control: &Control, given: &Given) -> PyResult<Job> {
        let mut options = CasesOptions::default();
        fill!(options, given: stage, adjust, solutions, metric, max_depth, optimal);
        (options.cache, options.control) = (cache(given)?, control.limits());
        self.start(control, move |it| {
            let cases = it.cases(&options)?;
            Ok(Report::in_all_formats(move |format| cases.report(format)))
        })
    }

    fn page(&self, control: &Control, given: &Given) -> PyResult<Job> {
        let mut options = PageOptions::default();
        fill!(options, given: metrics);
        options.start = position(given, "start")?;
        options.solving.optimal = get(given, "optimal")?;
        options.solving.time = control.shared.time_left();
        (options.solving.cache, options.solving.control) = (cache(given)?, control.limits());
        self.start(control, move |it| Ok(it.page(&options)?.0))
    }

    fn publish(&self, control: &Control, given: &Given) -> PyResult<Job> {
        let mut options = PublishOptions::default();
        fill!(options, given: metrics, max_depth, antipodes, sample);
        options.format = chosen("format", &get::<String>(given, "format")?, &FORMATS[3..])?;
        (options.cache, options.control) = (cache(given)?, control.limits());
        self.start(control, move |it| it.publish(&options))
    }

    /// The text, and what it loses.
    fn export(&self, control: &Control, format: &str) -> PyResult<Job> {
        use FileFormat::{Gap, Kpuzzle, Puz, Tws};
        let format = chosen(
            "format",
            format,
            &[("puz", Puz), ("tws", Tws), ("kpuzzle", Kpuzzle), ("gap", Gap)],
        )?;
        self.start(control, move |it| it.export(format).map(|it| (it.text, it.losses)))
    }

    fn graph(&self, control: &Control, given: &Given) -> PyResult<Job> {
        let mut options = GraphOptions::default();
        fill!(options, given: metric, max_depth);
        options.control = control.limits();
        let formats = [("graphml", false), ("dot", true)];
        let is_dot = chosen("format", &get::<String>(given, "format")?, &formats)?;
        self.start(control, move |it| {
            it.graph(&options).map(|it| if is_dot { it.dot() } else { it.graphml() })
        })
    }
}
