//! Numbering positions.

pub(crate) mod matrix;
mod ordinal;
mod ordinal_arrangement;
mod ordinal_moves;
mod ordinal_twisting;
mod packing;
mod reduced;
mod symmetry;

pub(crate) use ordinal::Indexing;
pub(crate) use ordinal_moves::{Mover, OrdinalMoves};
pub(crate) use packing::{KeyMap, Packing};
pub(crate) use reduced::ReducedPuzzle;
#[cfg(test)]
pub(crate) use symmetry::samples;
pub(crate) use symmetry::{Symmetries, Symmetry};
