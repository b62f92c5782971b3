//! Turns reaching a target into solving.
//!
//! Where pieces are alike, no one position stands for the way from a position to a target. So the
//! slots are renamed, and their twists counted from elsewhere, until the target is the solved
//! position. The moves change with them, and sequences stay as they are.

use std::sync::Arc;

use puzzengine_group::carrier;
use puzzengine_model::{Coloring, Piece, Position, Puzzle, Transformation};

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

/// For each kind, the kind that it becomes and the twist that it gains if `element` is done before
/// all else. `None` if that is no mere renaming, since it parts pieces that are alike.
pub(crate) fn renaming(coloring: &Coloring, element: &Transformation) -> Option<Vec<Piece>> {
    let (shown, mut becomes) = (&coloring.shown_twists, vec![None; coloring.shown_twists.len()]);
    for (old, new) in
        coloring.solved.pieces.iter().zip(coloring.apply(&coloring.solved, element).pieces)
    {
        let twists = Some(shown[old.kind.index()]).filter(|&it| it == shown[new.kind.index()])?;
        let change = Piece { twist: (new.twist + twists - old.twist) % twists, ..new };
        (*becomes[old.kind.index()].get_or_insert(change) == change).then_some(())?;
    }
    becomes.into_iter().collect()
}
