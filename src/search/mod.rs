//! The breadth-first engines, behind one interface.

#[cfg(test)]
pub(crate) mod agreement;
mod engine;
mod frontier;
mod hash;
mod journal;
mod least;
mod matrix;
mod storage;
mod tally;
mod two_bit;
mod two_way;

pub(crate) use engine::{Limits, Problem, Search, Stop};
pub(crate) use frontier::FrontierSearch;
pub(crate) use hash::HashSearch;
pub(crate) use journal::Journal;
pub(crate) use least::Least;
pub(crate) use matrix::{
    LIST_DENSITY, MatrixSearch, MatrixSize, StreamSize, StreamedSearch, Streaming, VectorPath,
    comfortable_bytes, power_families,
};
pub(crate) use storage::Storage;
pub(crate) use two_bit::TwoBitSearch;
pub(crate) use two_way::is_two_way;
