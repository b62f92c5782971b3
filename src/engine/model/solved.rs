//! More than one solved position.

use indexmap::IndexSet;

use crate::lean::LeanSorted;
use crate::{Position, Puzzle};

/// The most solved positions that a puzzle may have.
const MAX_SOLVED: usize = 10_000;
/// The same, times the puzzle's slots.
const MAX_SOLVED_SLOTS: usize = 1 << 24;
/// Each rotation is tried on each solved position, so more than these lower the limit.
const FEW_ROTATIONS: usize = 32;

/// What else counts as solved, as a definition says it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct SolvedSet {
    /// Arrangements of the pieces of the first solved position.
    pub listed: Vec<Position>,
    /// Whatever the rotations make of a solved position is solved too.
    pub any_rotation: bool,
}

/// A puzzle has more solved positions than can be listed.
#[derive(Clone, Debug, thiserror::Error)]
#[error("the puzzle is past the limit of {limit} solved positions")]
pub struct TooManySolved {
    pub(crate) limit: usize,
}

impl Puzzle {
    /// Makes `set` solved too. The coloring and the rotations must be final.
    pub fn set_solved(&mut self, set: SolvedSet) -> Result<(), TooManySolved> {
        let rotations = if set.any_rotation { &self.rotations[..] } else { &[] };
        let first = self.coloring.canonical(self.coloring.solved.clone());
        let listed = set.listed.iter().map(|each| self.coloring.canonical(each.clone()));
        let mut solved: IndexSet<Position> = [first].into_iter().chain(listed).collect();
        let mut next = 0;
        while let Some(position) = solved.get_index(next).cloned() {
            for rotation in rotations {
                let turned = self.coloring.apply(&position, &rotation.transformation);
                solved.insert(self.coloring.canonical(turned));
            }
            self.check_solved_count(solved.len())?;
            next += 1;
        }
        let others = solved.into_iter().skip(1).lean_sorted().collect();
        (self.also_solved, self.solved_set) = (others, set);
        Ok(())
    }

    /// Whether the puzzle may have so many solved positions.
    pub fn check_solved_count(&self, count: usize) -> Result<(), TooManySolved> {
        let size = self.twists.len().max(1) * self.rotations.len().div_ceil(FEW_ROTATIONS).max(1);
        let limit = MAX_SOLVED.min(MAX_SOLVED_SLOTS / size);
        if count > limit { Err(TooManySolved { limit }) } else { Ok(()) }
    }

    /// Whether `position`, in any recoloring, is one of the solved positions.
    pub fn is_solved(&self, position: &Position) -> bool {
        let position = self.coloring.canonical(position.clone());
        self.also_solved.binary_search(&position).is_ok()
            || position == self.coloring.canonical(self.coloring.solved.clone())
    }
}
