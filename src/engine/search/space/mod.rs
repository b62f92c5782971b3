//! Numbering positions.

pub mod matrix;
mod ordinal;
mod ordinal_arrangement;
mod ordinal_moves;
mod ordinal_twisting;
mod reduced;
mod symmetry;

pub use ordinal::Indexing;
pub use ordinal_moves::{Mover, OrdinalMoves};
pub use reduced::ReducedPuzzle;
pub use symmetry::{Symmetries, Symmetry};
