//! Counts each slot's twist from the one that it has when solved, as the laws need.

use puzzengine_model::{Position, Puzzle, Transformation};

use crate::carrier;

/// A puzzle that is solved with no twist, in place of one that is not.
pub(super) struct Untwisted {
    pub puzzle: Puzzle,
    renumbering: Transformation,
}

impl Untwisted {
    pub(super) const NOTE: &str =
        "each twist is counted from the one that its slot has when solved";

    /// `None` if `original` needs no stand-in.
    pub(super) fn of(original: &Puzzle) -> Option<Self> {
        let solved = &original.coloring.solved;
        solved.pieces.iter().find(|piece| piece.twist != 0)?;
        let mut puzzle = original.clone();
        puzzle.coloring.solved.pieces.iter_mut().for_each(|piece| piece.twist = 0);
        let renumbering = carrier(&puzzle.twists, solved, &puzzle.coloring.solved);
        puzzle.rename_slots(&renumbering);
        Some(Self { puzzle, renumbering })
    }

    pub(super) fn position(&self, original: &Position) -> Position {
        self.puzzle.coloring.apply(original, &self.renumbering)
    }
}
