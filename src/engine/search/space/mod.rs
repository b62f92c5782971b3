//! Numbering positions.

pub mod matrix;
mod ordinal;
mod ordinal_arrangement;
mod ordinal_moves;
mod ordinal_twisting;
mod reduced;
pub mod sheets;
mod symmetry;

pub use ordinal::Indexing;
pub(crate) use ordinal_moves::OrdinalMoves;
pub use reduced::ReducedPuzzle;
pub use sheets::Sheets;
pub use symmetry::{Irregular, Renaming, Symmetries, Symmetry};
