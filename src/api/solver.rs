//! Solving positions.

use std::sync::{Arc, OnceLock};
use std::time::Duration;

use itertools::Itertools;
use puzzengine_group::NoWords;
use puzzengine_model as model;
use puzzengine_model::{Held, Metric};
use puzzengine_solve as solve;
use puzzengine_solve::method::{GoalSolver, MethodError};
use puzzengine_solve::{HeldSolver, Listing, Settings, SolveError, TermWriter, Undoer};

use super::method::StagedSolver;
use crate::language::read_goals;
use crate::report::{Asked, SolveReport};
use crate::{Answer, Cache, Control, Error, Given, Outcome, Position, Puzzle, ReadError};

/// What to solve for, and within which limits. Start from the default and set fields.
///
/// ```
/// use puzzengine::{Given, Puzzle, SolveOptions};
///
/// let puzzle = Puzzle::load("floppy")?;
/// let mut options = SolveOptions::default();
/// options.target = Some(puzzle.position(Given::Scramble("R F"))?);
/// assert_eq!(puzzle.solver(&options)?.solve(&puzzle.solved())?.solutions(), ["R F"]);
/// # Ok::<(), puzzengine::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct SolveOptions {
    /// The name of the metric. By default the puzzle's first.
    pub metric: Option<String>,
    /// Where solutions lead, if not to a solved position.
    pub target: Option<Position>,
    /// The part of the puzzle to solve, written as in a stage: `solve { DF DR DB DL }`. It takes
    /// the place of a target.
    pub goal: Option<String>,
    /// The greatest length of a solution.
    pub max_depth: Option<usize>,
    /// Whether to give every shortest solution, up to 100,000. It implies `optimal`.
    pub all: bool,
    /// Lists the solutions that are at most so much longer than the shortest, up to 100,000. In
    /// them nothing cancels or merges, terms that commute come in one order, and none passes
    /// through a solved position. The control hears of each as it is found. It implies `optimal`.
    pub slack: Option<usize>,
    /// Lists so many of those solutions, the shortest first.
    pub solutions: Option<usize>,
    /// Whether to search for a shortest solution even if the puzzle is so large that it may never
    /// end.
    pub optimal: bool,
    /// Whether to solve stage by stage, by the definition's method or else a proposed one. That
    /// goes with none of the options above but the metric.
    pub by_method: bool,
    /// The time for each position. A proof may take half of it, and the rest goes to shortening a
    /// solution.
    pub time: Option<Duration>,
    /// The bytes that the process may hold, in place of those of `control`.
    pub memory: Option<u64>,
    /// Where to keep tables from run to run. By default nothing is written to disk.
    pub cache: Option<Cache>,
    /// A search that this stops says how far it has come. When the time is up there is still a
    /// quick solution, unless only a shortest will do.
    pub control: Control,
}

/// Why [`Puzzle::solve`] has no outcome.
///
/// ```
/// # use puzzengine::*;
/// let error = Puzzle::load("floppy")?.solve(Given::Scramble("Q"), &Default::default()).unwrap_err();
/// assert!(matches!(error, SolvingError::Unreadable(_)));
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum SolvingError {
    /// The position could not be read.
    #[error(transparent)]
    Unreadable(#[from] ReadError),
    /// The puzzle has no metric of this name.
    #[error("unknown metric `{0}`")]
    UnknownMetric(String),
    /// The solver could not go on.
    #[error("{0}")]
    Stopped(Error),
}

/// Solves positions of one puzzle, and keeps its tables from call to call. [`Puzzle::solver`] makes
/// it.
///
/// Its answers depend neither on those tables nor on which positions come together.
///
/// ```
/// # use puzzengine::*;
/// let puzzle = Puzzle::load("floppy")?;
/// let mut solver = puzzle.solver(&Default::default())?;
/// for (scramble, solution) in [("R F", "F R"), ("L B L", "L B L")] {
///     let position = puzzle.position(Given::Scramble(scramble))?;
///     assert_eq!(solver.solve(&position)?.solutions(), [solution]);
/// }
/// # Ok::<(), Error>(())
/// ```
pub struct Solver {
    pub(super) puzzle: Puzzle,
    pub(super) options: SolveOptions,
    metric: Metric,
    way: Way,
    /// Made when a scramble's inverse is first needed.
    undoer: OnceLock<Option<Undoer>>,
    /// For the positions that only the puzzle's fallback has.
    fallback: Option<Box<Solver>>,
    /// The positions so far. As many again are expected.
    solved: usize,
}

enum Way {
    Search(Box<HeldSolver>),
    Part(Box<GoalSolver>),
    Stages(Box<StagedSolver>),
}

impl Puzzle {
    /// Solves one position. The solution is a shortest one, unless the puzzle is too large to prove
    /// that.
    ///
    /// ```
    /// use puzzengine::{Given, Outcome, Puzzle, SolveOptions};
    ///
    /// let puzzle = Puzzle::load("dualcircle")?;
    /// let outcome = puzzle.solve(Given::Cycles("(i+3)"), &SolveOptions::default())?;
    /// assert!(matches!(outcome, Outcome::Solved { length: 7, optimal: true, .. }));
    /// # Ok::<(), puzzengine::Error>(())
    /// ```
    pub fn solve(&self, position: Given, options: &SolveOptions) -> Result<Outcome, SolvingError> {
        if let Some(name) =
            options.metric.as_ref().filter(|name| self.model().metric(name).is_none())
        {
            return Err(SolvingError::UnknownMetric(name.clone()));
        }
        let position = self.position(position)?;
        let answer = self.solver(options).and_then(|mut solver| solver.solve(&position));
        Ok(answer.map_err(SolvingError::Stopped)?.outcome())
    }

    /// A solver for many positions. It builds each table when that first pays.
    ///
    /// ```
    /// use puzzengine::{Given, Puzzle};
    ///
    /// let puzzle = Puzzle::load("turnstile")?;
    /// let mut solver = puzzle.solver(&Default::default())?;
    /// for (scramble, solution) in [("L R2", "R2' L'"), ("R L' R", "R' L R'")] {
    ///     assert_eq!(solver.solve(&puzzle.position(Given::Scramble(scramble))?)?.solutions(), [solution]);
    /// }
    /// # Ok::<(), puzzengine::Error>(())
    /// ```
    pub fn solver(&self, options: &SolveOptions) -> Result<Solver, Error> {
        let puzzle = options.target.as_ref().map_or(self, |target| self.member_for(target)).clone();
        let (played, metric) =
            (puzzle.searchable()?, puzzle.chosen_metric(&options.metric)?.clone());
        let SolveOptions {
            max_depth, all, optimal: insist, time, slack, ref target, ref goal, ..
        } = *options;
        let count = options.solutions;
        let listing = slack.or(count).map(|_| Listing { slack, count, tells: true });
        let cache = options.cache.clone().map(|it| it.0);
        let settings =
            Settings { max_depth, all, listing, insist, time, cache, ..Settings::default() };
        let is_aimed = target.is_some() || goal.is_some();
        let objection = if options.by_method
            && (all || insist || is_aimed || max_depth.or(slack).or(count).is_some())
        {
            "a method leads to solved by its own stages, so it takes no target and no limit on length"
        } else if target.is_some() && goal.is_some() {
            "a goal is a part of the solved position; give either that or a target"
        } else if all && listing.is_some() {
            "all shortest solutions come in every order of their terms, and a list with slack in one; ask for one of the two"
        } else if count == Some(0) {
            "ask for at least one solution"
        } else {
            ""
        };
        let way = match goal {
            _ if !objection.is_empty() => return Err(Error::input(objection)),
            _ if options.by_method => Way::Stages(Box::default()),
            Some(text) => {
                let goals = read_goals(played, "--goal", text)?;
                Way::Part(GoalSolver::new(Arc::clone(played), goals, &metric, settings)?.into())
            }
            None => {
                let target =
                    target.as_ref().map(|it| it.on(&puzzle)).transpose()?.map(|it| it.held.clone());
                Way::Search(HeldSolver::new(Arc::clone(played), &metric, target, settings).into())
            }
        };
        let (given, undoer) = (options.clone(), OnceLock::new());
        let mut solver =
            Solver { puzzle, options: given, metric, way, undoer, fallback: None, solved: 0 };
        solver.set_control(options.control.clone());
        Ok(solver)
    }

    /// This puzzle's fallback if `position` is of that, or else this puzzle.
    pub(super) fn member_for(&self, position: &Position) -> &Self {
        let fallback = self.0.declared.fallback.as_ref();
        let is_its = fallback.is_some_and(|it| it.parameters == position.puzzle.values());
        is_its.then(|| self.fallback()).flatten().unwrap_or(self)
    }
}

impl Solver {
    /// The answer for one position.
    ///
    /// ```
    /// # use puzzengine::*;
    /// let puzzle = Puzzle::load("floppy")?;
    /// let position = puzzle.position(Given::Scramble("R F"))?;
    /// let answer = puzzle.solver(&Default::default())?.solve(&position)?;
    /// assert_eq!(answer.solutions(), ["F R"]);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn solve(&mut self, position: &Position) -> Result<Answer, Error> {
        Ok(self.solve_all(std::slice::from_ref(position))?.remove(0))
    }

    /// An answer for each position. That is much quicker than one at a time.
    ///
    /// ```
    /// let puzzle = puzzengine::Puzzle::load("floppy")?;
    /// let positions = [puzzle.solved(), puzzle.solved().apply(&puzzle.sequence("R")?)?];
    /// let answers = puzzle.solver(&Default::default())?.solve_all(&positions)?;
    /// assert_eq!([answers[0].solutions(), answers[1].solutions()], [[""], ["R"]]);
    /// # Ok::<(), puzzengine::Error>(())
    /// ```
    pub fn solve_all(&mut self, positions: &[Position]) -> Result<Vec<Answer>, Error> {
        self.solve_each(positions, 0)?.into_iter().collect()
    }

    /// Replaces the options' control, as after it was cancelled. The tables stay.
    ///
    /// ```
    /// use puzzengine::{Control, ErrorKind, Given, Puzzle};
    ///
    /// let puzzle = Puzzle::load("floppy")?;
    /// let (position, control) = (puzzle.position(Given::Scramble("R F"))?, Control::default());
    /// let mut solver = puzzle.solver(&Default::default())?;
    /// solver.set_control(control.clone());
    /// control.cancel();
    /// assert_eq!(solver.solve(&position)?.stopped(), Some(ErrorKind::Cancelled));
    /// solver.set_control(Control::default());
    /// assert_eq!(solver.solve(&position)?.solutions(), ["F R"]);
    /// # Ok::<(), puzzengine::Error>(())
    /// ```
    pub fn set_control(&mut self, control: Control) {
        self.options.control = self.options.memory.into_iter().fold(control, Control::with_memory);
    }

    /// Whether a batch is best given whole, since each call makes some tables anew.
    pub(super) fn wants_whole_batches(&mut self) -> bool {
        match &mut self.way {
            _ if self.options.all || self.options.slack.or(self.options.solutions).is_some() => {
                false
            }
            Way::Search(solver) => solver.wants_whole_batches(),
            Way::Part(_) => false,
            Way::Stages(_) => true,
        }
    }

    /// What becomes of each position, given that so many `later` ones are known to come. The outer
    /// error is one that any position would meet.
    pub(super) fn solve_each(
        &mut self,
        positions: &[Position],
        later: usize,
    ) -> Result<Vec<Result<Answer, Error>>, Error> {
        let puzzle = self.puzzle.clone();
        let is_own = |position: &Position| puzzle.member_for(position).is_declared_as(&puzzle);
        let (mut own, mut scrambles, mut others) = (Vec::new(), Vec::new(), Vec::new());
        for position in positions {
            match is_own(position) {
                true => {
                    let position = position.on(&puzzle)?;
                    own.push(position.held.clone());
                    scrambles.push(position.scramble.clone());
                }
                false => others.push(position.clone()),
            }
        }
        let mut answers = [self.solve_own((&own, &scrambles), later.max(self.solved))?, Vec::new()];
        self.solved += own.len();
        if let Some(first) = others.first() {
            let solver = match &mut self.fallback {
                Some(kept) => kept,
                none => none.insert(puzzle.member_for(first).solver(&self.options)?.into()),
            };
            solver.options.control = self.options.control.clone();
            answers[1] = solver.solve_each(&others, later)?;
        }
        let mut answers = answers.map(Vec::into_iter);
        Ok(positions.iter().filter_map(|it| answers[usize::from(!is_own(it))].next()).collect())
    }

    fn solve_own(
        &mut self,
        (positions, scrambles): (&[Held], &[Option<model::Sequence>]),
        later: usize,
    ) -> Result<Vec<Result<Answer, Error>>, Error> {
        let Self { puzzle, options, metric, undoer, way, .. } = self;
        let has_target = options.target.is_some();
        let answer =
            |report, terms| Ok(Answer { puzzle: puzzle.clone(), report, terms, has_target });
        if positions.is_empty() {
            return Ok(Vec::new());
        } else if let Way::Stages(solver) = way {
            let time = options.time.map(|each| each.saturating_mul(positions.len() as u32));
            let control = time.into_iter().fold(options.control.clone(), Control::with_time);
            let reports = solver.solve(puzzle.model(), metric, positions, &control)?;
            return Ok(reports.into_iter().map(|report| answer(report, Vec::new())).collect());
        }
        let back = match &options.target {
            Some(target) => target.on(puzzle)?.scramble.as_ref().map(model::Sequence::inverse),
            None => Some(model::Sequence::default()),
        };
        let undone = |nth: usize| {
            let scramble = model::Sequence::joined([back.as_ref()?, scrambles[nth].as_ref()?]);
            let made =
                undoer.get_or_init(|| Undoer::new(&puzzle.0.declared, puzzle.model(), metric));
            made.as_ref()?.undo(&scramble)
        };
        let mut solve = |first: usize, count: usize| {
            let (some, known) = (&positions[first..first + count], &|nth| undone(first + nth));
            match way {
                Way::Search(solver) => Ok(solver.solve(some, (known, later), &options.control)?),
                Way::Part(solver) => solver.solve(some, (known, later), &options.control),
                Way::Stages(_) => unreachable!("it has been answered"),
            }
        };
        let explained = |error: MethodError| {
            use SolveError::{Grips, Terms, Wrong};
            let is_decided = !puzzle.has_rules()
                && matches!(&error, MethodError::Solver(it) if !matches!(it, Grips(_) | Terms(_) | Wrong));
            let error = Error::from(error);
            if is_decided {
                Error::new(error.kind(), format!("the position can be solved, but {error}"))
            } else {
                error
            }
        };
        let found = match solve(0, positions.len()) {
            Ok(found) => found.into_iter().map(Ok).collect_vec(),
            // Such an error is that of some positions, and need not cost the others their answers.
            Err(
                error @ MethodError::Solver(
                    SolveError::TooFar { .. } | SolveError::Tables(NoWords::TooLong(_)),
                ),
            ) => match positions.len() {
                1 => vec![Err(error)],
                count => (0..count).map(|nth| Ok(solve(nth, 1)?.remove(0))).collect(),
            },
            Err(error) => return Err(explained(error)),
        };
        let writer = &mut TermWriter::new(puzzle.model());
        let asked = match options.slack.or(options.solutions) {
            Some(_) => Asked::Listing,
            None if options.all => Asked::AllShortest,
            None => Asked::One,
        };
        let written = |found: Result<_, _>| {
            let found = found.map_err(explained)?;
            let report = SolveReport::new(&found, writer, metric, options.max_depth, asked);
            match found {
                solve::Answer::Solved { mut solutions, .. } => {
                    answer(report, solutions.swap_remove(0))
                }
                _ => answer(report, Vec::new()),
            }
        };
        Ok(found.into_iter().map(written).collect())
    }
}
