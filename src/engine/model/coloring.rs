//! A coloring of a mechanism. The puzzle's own colors are one; each view of a search is a coarser
//! one.

use std::collections::HashMap;

use crate::{Kind, Piece, Position, Slot, Transformation};

/// What a player can tell apart.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Coloring {
    pub solved: Position,
    /// For each kind, the number of twists that show: a divisor of the number that its pieces
    /// have, and 1 if none shows.
    pub shown_twists: Vec<u32>,
    /// Sets of interchangeable colors. A color is the list of its kinds, and the lists of one set
    /// are aligned: a recoloring takes each kind to the one in the same place of another list.
    pub interchangeable: Vec<Vec<Vec<Kind>>>,
}

impl Coloring {
    /// `position` after `transformation`, with its colors as they fall.
    pub fn apply(&self, position: &Position, transformation: &Transformation) -> Position {
        let mut pieces = position.pieces.clone();
        for (piece, to) in position.pieces.iter().zip(transformation.arrivals()) {
            let twist = (piece.twist + to.twist) % self.shown_twists[piece.kind.index()];
            pieces[to.slot.index()] = Piece { kind: piece.kind, twist };
        }
        Position { pieces }
    }

    /// The one recoloring of `position` that stands for all: the colors of each interchangeable
    /// set first appear in the set's order.
    pub fn canonical(&self, mut position: Position) -> Position {
        if !self.interchangeable.is_empty() {
            let recoloring = self.canonical_recoloring(&position);
            for piece in &mut position.pieces {
                piece.kind = recoloring[piece.kind.index()];
            }
        }
        position
    }

    /// For each kind, the kind that it becomes in [`Self::canonical`].
    pub fn canonical_recoloring(&self, position: &Position) -> Vec<Kind> {
        let kinds = self.shown_twists.len();
        let mut first_slot = vec![usize::MAX; kinds];
        for (slot, piece) in position.pieces.iter().enumerate().rev() {
            first_slot[piece.kind.index()] = slot;
        }
        let mut recoloring: Vec<Kind> = (0..kinds).map(Kind::new).collect();
        for set in &self.interchangeable {
            let mut as_seen: Vec<&Vec<Kind>> = set.iter().collect();
            as_seen.sort_by_key(|color| color.iter().map(|kind| first_slot[kind.index()]).min());
            for (old, &new) in as_seen.into_iter().flatten().zip(set.iter().flatten()) {
                recoloring[old.index()] = new;
            }
        }
        recoloring
    }

    /// The piece that was in `slot` before `element` led to `position`.
    #[inline]
    pub fn piece_before(&self, position: &Position, element: &Transformation, slot: Slot) -> Piece {
        let arrival = element.arrival(slot);
        let mut piece = position.pieces[arrival.slot.index()];
        if arrival.twist != 0 {
            let shown = self.shown_twists[piece.kind.index()];
            piece.twist = (piece.twist + shown - arrival.twist % shown) % shown;
        }
        piece
    }

    /// A number for the piece that starts in each of `slots`: from 0, as the kinds first appear.
    pub fn labels(&self, slots: impl Iterator<Item = Slot>) -> Vec<usize> {
        let mut labels: HashMap<Kind, usize> = HashMap::new();
        let label = |slot: Slot| {
            let next = labels.len();
            *labels.entry(self.solved.pieces[slot.index()].kind).or_insert(next)
        };
        slots.map(label).collect()
    }
}
