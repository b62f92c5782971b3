//! Turns reaching a target into solving.
//!
//! Where pieces are alike, no one position stands for the way from a position to a target. So the
//! slots are renamed, and their twists counted from elsewhere, until the target is the solved
//! position. The moves change with them, and sequences stay as they are.

use std::sync::Arc;

use puzzengine_group::carrier;
use puzzengine_model::{Position, Puzzle, Transformation};

/// A puzzle whose solved position is another's target.
pub(crate) struct Reframed {
    pub puzzle: Arc<Puzzle>,
    renaming: Transformation,
}

impl Reframed {
    /// `target` has the pieces of `puzzle`, in any arrangement.
    pub(crate) fn new(puzzle: &Puzzle, target: &Position) -> Self {
        let renaming = carrier(&puzzle.twists, target, &puzzle.coloring.solved);
        let mut puzzle = puzzle.clone();
        puzzle.rename_slots(&renaming);
        Self { puzzle: Arc::new(puzzle), renaming }
    }

    /// The position that is solved by just the sequences that take `position` to the target.
    pub(crate) fn position(&self, position: &Position) -> Position {
        self.puzzle.coloring.apply(position, &self.renaming)
    }
}
