//! A sharing-out of what can be seen of a position between a row and a column.

use serde::{Deserialize, Serialize};

use crate::space::ReducedPuzzle;

/// Who sees the twists of a component.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum TwistShare {
    /// The side that knows where a piece is also knows its twist.
    WithPieces,
    /// Columns see the twist in each slot modulo this, and rows modulo the rest. The two are
    /// coprime.
    BySlot { in_columns: u32 },
}

/// Two coarser colorings that together tell all positions apart. Every move acts on each alone.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct PieceSplit {
    /// For each kind, whether it is the column that knows where those pieces are. Interchangeable
    /// colors must be treated alike, and rows must see each such color somewhere.
    pub kind_in_columns: Vec<bool>,
    /// For each component.
    pub twists: Vec<TwistShare>,
}

impl PieceSplit {
    /// The split in which the row is the whole position.
    pub fn all_in_rows(reduced: &ReducedPuzzle) -> Self {
        Self {
            kind_in_columns: vec![false; reduced.coloring.shown_twists.len()],
            twists: vec![TwistShare::BySlot { in_columns: 1 }; reduced.components.len()],
        }
    }
}
