//! What lies in each slot, as far as a player can tell.

use crate::Kind;

/// A piece as it looks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Piece {
    pub kind: Kind,
    /// Reduced modulo the number of twists that the kind shows.
    pub twist: u32,
}

/// The piece in each slot. Lists of positions are sorted by the derived order.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Position {
    pub pieces: Vec<Piece>,
}
