//! Proves bounds on a puzzle's diameter, and goes on until they meet.
//!
//! A table that fits in memory settles it at once. Otherwise a `proof` covers the cosets of a subgroup,
//! which bounds it from above, and the `farthest` position that the solver has seen bounds it from
//! below. Where no subgroup serves, as under rules that block moves, the table goes to disk.

mod attempt;
mod audit;
mod ceiling;
mod error;
mod farthest;
mod forecast;
mod ledger;
mod pass;
mod proof;
mod route;
mod setting;

pub use audit::Audit;
pub use error::DiameterError;

use num_bigint::BigUint;
use puzzengine_model::{Puzzle, Stop};
use puzzengine_search::analysis::{AnalysisOptions, Cutoff, Example, Table};
use puzzengine_search::cosets::BoardKind;
use puzzengine_search::store::{Alone, Exchange};

use setting::Setting;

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
    /// Once they have met.
    pub fn diameter(&self) -> Option<u64> {
        self.upper.filter(|&upper| upper == self.lower)
    }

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
    Setting::with(puzzle, request, ranks, |setting| setting.diameter())
}

/// It covers a few cosets, and records nothing.
pub fn forecast(puzzle: &Puzzle, request: &Request) -> Result<Forecast, DiameterError> {
    Setting::with(puzzle, request, &Alone, |setting| setting.forecast())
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
