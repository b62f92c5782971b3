//! Turns reaching a target into solving.
//!
//! Where pieces are alike, no one position stands for the way from a position to a target. So the
//! slots are renamed, and their twists counted from elsewhere, until the target is the solved
//! position. The moves change with them, and sequences stay as they are.

use crate::group::carrier;
use crate::puzzle::{Position, Puzzle, Transformation};

/// A puzzle whose solved position is another's target.
pub(super) struct Reframed {
    pub puzzle: Puzzle,
    renaming: Transformation,
}

impl Reframed {
    /// `target` has the pieces of `puzzle`, in any arrangement.
    pub(super) fn new(puzzle: &Puzzle, target: &Position) -> Self {
        let renaming = carrier(&puzzle.twists, target, &puzzle.coloring.solved);
        let mut puzzle = puzzle.clone();
        puzzle.rename_slots(&renaming);
        Self { puzzle, renaming }
    }

    /// The position that is solved by just the sequences that take `position` to the target.
    pub(super) fn position(&self, position: &Position) -> Position {
        self.puzzle.coloring.apply(position, &self.renaming)
    }
}
