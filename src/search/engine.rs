//! What every engine is given, and what it must answer.

use std::sync::atomic::{AtomicBool, Ordering};

use crate::puzzle::{Position, Transformation};
use crate::space::ReducedPuzzle;

/// One or two metrics to search on one reduced puzzle. Two reach the same positions, and ask for
/// their joint table.
#[derive(Clone, Debug)]
pub(crate) struct Problem {
    pub reduced: ReducedPuzzle,
    /// For each metric, what its terms do to the reduced puzzle: distinct, and none the identity.
    pub metrics: Vec<Vec<Transformation>>,
}

/// What an engine must keep within.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Limits<'a> {
    /// The bytes that the engine may hold at any one time.
    pub memory: u64,
    pub interrupt: &'a AtomicBool,
}

impl Limits<'_> {
    /// Engines ask this often enough to stop within a moment.
    pub(crate) fn go_on(&self) -> Result<(), Stop> {
        if self.interrupt.load(Ordering::Relaxed) { Err(Stop::Interrupted) } else { Ok(()) }
    }
}

/// Why a level could not be finished.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stop {
    Interrupted,
    OutOfMemory,
}

/// A breadth-first search, one level at a time.
///
/// A position's distance is the least number of terms that solve it, so a level is pushed along the
/// inverses of the terms. Positions are those of the reduced puzzle, in their canonical recoloring,
/// and counts are the full ones whatever symmetry an engine uses.
pub(crate) trait Search: Sync {
    /// Begins the search in a metric, with the solved position as the newest level. Metrics come in
    /// order, and the second only once the first has run to its end.
    fn start(&mut self, metric: usize) -> Result<(), Stop>;

    /// Finds the next level and returns its size. After a 0 or an error, only
    /// [`Self::may_lie_at`] and [`Self::start`] may be called.
    fn advance(&mut self) -> Result<u64, Stop>;

    /// In the second metric: the newest level, counted by distance in the first. Zeros at the end
    /// may be left out.
    fn newest_by_first_distance(&self) -> Vec<u64>;

    /// The least `limit` positions of the newest level, in order. With `first_distance`, only those
    /// at that distance in the first metric.
    fn newest_positions(&self, first_distance: Option<usize>, limit: usize) -> Vec<Position>;

    /// Whether `position` lies at `distance` in the current metric, given that one term leads to it
    /// from a position at `distance + 1`, or that `distance` is the newest level's and it lies no
    /// nearer. `None` if the engine has not kept enough to tell.
    fn may_lie_at(&self, position: &Position, distance: usize) -> Option<bool>;

    /// Whether levels lie in files or on several ranks. Then every rank must ask the same things in
    /// the same order, and what concerns the first metric may only be asked after
    /// [`Self::revisit`].
    fn is_streamed(&self) -> bool {
        false
    }

    /// In the second metric of a streamed search: answers as if the level at `depth` were the
    /// newest. The joint table takes one pass over all levels, so this is best left until the last
    /// is found.
    fn revisit(&mut self, _depth: usize) -> Result<(), Stop> {
        Ok(())
    }
}
