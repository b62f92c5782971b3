//! Proves bounds on a puzzle's diameter, and goes on until they meet.
//!
//! A table that fits in memory settles it at once. Otherwise a `proof` covers the cosets of a subgroup,
//! which bounds it from above, and the `farthest` position that the solver has seen bounds it from
//! below. Where no subgroup serves, as under rules that block moves, the table goes to disk.

mod attempt;
mod audit;
mod ceiling;
mod farthest;
mod forecast;
mod ledger;
mod pass;
mod proof;
mod setting;

pub use audit::Audit;

use std::time::Duration;

use num_bigint::BigUint;
use puzzengine_model::{Control, Puzzle, Stop};
use puzzengine_search::analysis::{AnalysisError, AnalysisOptions, Cutoff, Example, Table};
use puzzengine_search::cosets::{BoardKind, Findings, NoCosets};
use puzzengine_search::store::{Alone, Exchange, StorageError};

use crate::SolveError;
use proof::{Ending, Proof};
use setting::{Place, Setting};

/// After a stop, each of the two bounds that need no long work may take so long.
const LAST_MOMENT: Duration = Duration::from_millis(600);
/// Cosets may take so many times as long as a table on disk is expected to, and at least so long.
const PATIENCE: u32 = 3;
const LEAST_PATIENCE: Duration = Duration::from_secs(15);
/// Counting bounds the diameter from below, given the levels up to this one.
const COUNTED_DEPTH: usize = 3;

/// What to prove, and how.
#[derive(Clone, Debug)]
pub struct Request {
    /// It names one metric.
    pub analysis: AnalysisOptions,
    /// The number of the part to do, from 1, and how many there are.
    pub part: Option<(usize, usize)>,
    /// Whether to use cosets even if the table fits.
    pub by_cosets: bool,
}

/// What has been proven.
#[derive(Clone, Debug)]
pub struct Bounds {
    pub metric: String,
    pub positions: Option<BigUint>,
    pub lower: u64,
    pub upper: Option<u64>,
    /// Positions that are proven to lie at the lower bound.
    pub farthest: Vec<Example>,
    /// Why the bounds have not met.
    pub unfinished: Option<Unfinished>,
    pub cosets: Option<Progress>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unfinished {
    Time,
    Interrupted,
    Memory,
    /// The other parts have yet to be done.
    Part,
    /// There is neither a subgroup nor room for the table.
    Size,
}

/// How far a proof by cosets is.
#[derive(Clone, Debug)]
pub struct Progress {
    /// Its terms, as they are written.
    pub subgroup: Vec<String>,
    pub board: BoardKind,
    pub cosets: u64,
    pub classes: usize,
    pub largest: u64,
    /// The classes that have a bound, the greatest of those, and the positions in them.
    pub done: usize,
    pub within: usize,
    pub covered: BigUint,
    /// Of the positions that spreading has left there: those that the solver did, and those that have a
    /// symmetric image that was reached or solved.
    pub solved: usize,
    pub elsewhere: usize,
}

/// What a proof would take.
#[derive(Clone, Debug)]
pub enum Forecast {
    /// These options give the table.
    Table(Box<AnalysisOptions>),
    Cosets {
        progress: Progress,
        lower: usize,
        /// The cosets that were tried, and how many of them will need another pass.
        sampled: usize,
        loose: usize,
        seconds: f64,
    },
}

#[derive(Clone, Debug, thiserror::Error)]
pub enum DiameterError {
    #[error(transparent)]
    Analysis(#[from] AnalysisError),
    #[error(transparent)]
    Solver(SolveError),
    #[error(transparent)]
    Stopped(#[from] Stop),
    #[error(
        "no subgroup of this metric's terms has cosets that are few enough and fit in memory; give a \
         larger `--memory`, or leave out `--cosets`"
    )]
    NoSubgroup,
    #[error("where rules block moves, a subgroup has no cosets to speak of; leave out `--cosets`")]
    Blocked,
    #[error("`{0}` has no record of cosets; name the folder that `--checkpoint` was given")]
    NoRecord(String),
    #[error("the cosets disagree with the group, which is a fault in puzzengine")]
    Miscounted,
}

impl From<StorageError> for DiameterError {
    fn from(error: StorageError) -> Self {
        AnalysisError::from(error).into()
    }
}

impl From<SolveError> for DiameterError {
    fn from(error: SolveError) -> Self {
        match error {
            SolveError::Stopped(stop) => stop.into(),
            SolveError::Memory | SolveError::TooFar { .. } => Stop::OutOfMemory.into(),
            _ => Self::Solver(error),
        }
    }
}

impl From<NoCosets> for DiameterError {
    fn from(error: NoCosets) -> Self {
        match error {
            NoCosets::NoSubgroup => Self::NoSubgroup,
            NoCosets::Stopped(stop) => stop.into(),
            NoCosets::Miscounted => Self::Miscounted,
        }
    }
}

impl From<Cutoff> for Unfinished {
    fn from(cutoff: Cutoff) -> Self {
        match cutoff {
            Cutoff::Time => Self::Time,
            Cutoff::Interrupted => Self::Interrupted,
            Cutoff::Memory => Self::Memory,
            _ => Self::Size,
        }
    }
}

impl From<Stop> for Unfinished {
    fn from(stop: Stop) -> Self {
        Cutoff::from(stop).into()
    }
}

impl Bounds {
    fn of_table(table: Table) -> Self {
        Self {
            upper: table.diameter().map(|diameter| diameter as u64),
            unfinished: table.cutoff.map(Into::into),
            metric: table.metric,
            positions: table.total,
            lower: table.diameter_at_least,
            farthest: table.antipodes,
            cosets: None,
        }
    }

    /// Whether a way with more room could get further.
    fn lacks_room(&self) -> bool {
        matches!(self.unfinished, Some(Unfinished::Size | Unfinished::Memory))
    }
}

/// Every rank calls this, and only the first one's bounds are whole.
pub fn diameter(
    puzzle: &Puzzle,
    request: &Request,
    ranks: &dyn Exchange,
) -> Result<Bounds, DiameterError> {
    Setting::with(puzzle, request, ranks, |setting| {
        let mut bounds = setting.prove()?;
        if let Some(why) = bounds.unfinished.filter(|_| ranks.rank() == 0) {
            setting.tighten(&mut bounds, why)?;
        }
        Ok(bounds)
    })
}

/// It covers a few cosets, and records nothing.
pub fn forecast(puzzle: &Puzzle, request: &Request) -> Result<Forecast, DiameterError> {
    Setting::with(puzzle, request, &Alone, |setting| {
        let findings = setting.findings()?;
        let table = |place| Ok(Forecast::Table(setting.table_options(place).into()));
        let is_free = setting.is_free(&findings);
        if is_free && setting.table_fits() {
            return table(Place::Memory);
        }
        let on_disk = is_free.then(|| setting.time_on_disk()).flatten();
        let patient = setting.within(on_disk.map_or(Duration::MAX, patience));
        match Proof::new(&patient, &findings, false).and_then(|it| it.forecast(on_disk.is_some())) {
            Ok(Some(forecast)) => Ok(forecast),
            Ok(None) => table(Place::Disk),
            Err(DiameterError::Stopped(_))
                if on_disk.is_some() && setting.control.go_on().is_ok() =>
            {
                table(Place::Disk)
            }
            Err(DiameterError::NoSubgroup | DiameterError::Blocked) if is_free => {
                table(on_disk.map_or(Place::Nowhere, |_| Place::Disk))
            }
            Err(error) => Err(error),
        }
    })
}

/// The time that cosets get, beside a table that takes about so long `on_disk`.
fn patience(on_disk: Duration) -> Duration {
    LEAST_PATIENCE.max(on_disk.saturating_mul(PATIENCE))
}

/// Checks the record in the checkpoint's folder, and covers so many `cosets` again, drawn by `seed`.
pub fn audit(
    puzzle: &Puzzle,
    request: &Request,
    cosets: usize,
    seed: u64,
) -> Result<Audit, DiameterError> {
    Setting::with(puzzle, request, &Alone, |setting| Audit::new(setting, cosets, seed))
}

impl Setting<'_> {
    /// Whether nothing binds the proof to cosets.
    fn is_free(&self, findings: &Findings) -> bool {
        findings.entries.is_empty() && !self.request.by_cosets
    }

    fn prove(&self) -> Result<Bounds, DiameterError> {
        let findings = self.findings()?;
        if let [first, ..] = &findings.damaged[..] {
            let lines = puzzengine_model::wording::counted(findings.damaged.len(), "line");
            self.control.warn(format!(
                "passing over {lines} of the record that cannot be read, from `{first}` on"
            ));
        }
        let is_free = self.is_free(&findings);
        let is_final =
            |table: &Option<Bounds>| self.agree(table.as_ref().is_some_and(|it| !it.lacks_room()));
        let mut table =
            if is_free && self.table_fits() { self.by_table(Place::Memory)? } else { None };
        if is_final(&table)
            && let Some(bounds) = table
        {
            return Ok(bounds);
        }
        let on_disk = is_free.then(|| self.time_on_disk()).flatten();
        let has_subgroup = match on_disk.map_or_else(
            || self.by_cosets(&findings, false),
            |time| self.try_cosets(&findings, time),
        ) {
            Ok(Some(bounds)) => return Ok(bounds),
            Ok(None) => true,
            Err(DiameterError::NoSubgroup | DiameterError::Blocked) if is_free => false,
            Err(error) => return Err(error),
        };
        if on_disk.is_some() {
            table = self.by_table(Place::Disk)?.or(table);
        }
        let bounds = match is_final(&table) {
            false if has_subgroup => self.by_cosets(&findings, false)?,
            false if table.is_none() => self.by_table(Place::Nowhere)?,
            _ => table,
        };
        Ok(bounds.expect("the last way gives up for nothing"))
    }

    /// `None` if the table, which takes about so long `on_disk`, turns out to be the better way. Nothing
    /// that has been recorded is given up.
    fn try_cosets(
        &self,
        findings: &Findings,
        on_disk: Duration,
    ) -> Result<Option<Bounds>, DiameterError> {
        let tried = self.within(patience(on_disk)).by_cosets(findings, true)?;
        let Some(bounds) = tried else { return Ok(None) };
        let is_late =
            self.agree(bounds.unfinished == Some(Unfinished::Time) && self.control.go_on().is_ok());
        if !is_late && !bounds.lacks_room() {
            return Ok(Some(bounds));
        }
        match self.findings()? {
            recorded if recorded.entries.is_empty() => Ok(None),
            recorded if is_late => self.by_cosets(&recorded, false),
            _ => Ok(Some(bounds)),
        }
    }

    /// If it `may_give_up`, it does so when the first cosets stay far above the lower bound.
    fn by_cosets(
        &self,
        findings: &Findings,
        may_give_up: bool,
    ) -> Result<Option<Bounds>, DiameterError> {
        let mut proof = match self.agree_on(Proof::new(self, findings, true)) {
            Err(DiameterError::Stopped(stop)) => {
                return Ok(Some(self.bounds(0, Some(stop.into()))));
            }
            made => made?,
        };
        let unfinished = match proof.run(may_give_up) {
            Ok(Ending::Poor) => return Ok(None),
            Ok(Ending::Met) => None,
            Ok(Ending::PartDone) => Some(Unfinished::Part),
            Err(DiameterError::Stopped(stop)) => Some(stop.into()),
            Err(error) => return Err(error),
        };
        proof.bounds(unfinished).map(Some)
    }

    fn bounds(&self, lower: usize, unfinished: Option<Unfinished>) -> Bounds {
        Bounds {
            metric: self.metric.name.clone(),
            positions: self.job.counts()[0].cloned(),
            lower: lower as u64,
            upper: None,
            farthest: Vec::new(),
            unfinished,
            cosets: None,
        }
    }

    /// Adds the bounds that need no long work: by counting, and by the words of a stabiliser chain.
    fn tighten(&self, bounds: &mut Bounds, why: Unfinished) -> Result<(), DiameterError> {
        let control = || match why {
            Unfinished::Time | Unfinished::Interrupted => {
                Control::default().with_room(self.control.room()).with_time(LAST_MOMENT)
            }
            _ => self.control.clone().with_listener(|_| {}),
        };
        let counted = self.first_levels(COUNTED_DEPTH, control())?.diameter_at_least;
        if counted > bounds.lower {
            (bounds.lower, bounds.farthest) = (counted, Vec::new());
        }
        let by_words = ceiling::by_words(self.puzzle, self.metric, &control());
        bounds.upper = bounds.upper.into_iter().chain(by_words).min();
        bounds.unfinished = bounds.unfinished.filter(|_| bounds.upper != Some(bounds.lower));
        match bounds.upper.is_some_and(|upper| upper < bounds.lower) {
            true => Err(DiameterError::Miscounted),
            false => Ok(()),
        }
    }
}
