//! Puzzles in other formats.

mod any_format;
mod export;
mod gap;
mod graph;
mod import;
mod kpuzzle;
mod losses;
mod names;
mod open;
mod plain;
mod puz;
mod puz_layout;
#[cfg(test)]
mod tests;
mod tws;
mod wrap;

pub(crate) use any_format::AnyFormat;
pub use export::Export;
pub(crate) use export::Refusal;
pub(crate) use gap::to_gap;
pub use graph::Graph;
pub(crate) use import::{
    Demands, Legend, Listing, Scramble, Target, has_foreign_ending, is_scramble_file, placed,
    read_scrambles, read_target,
};
pub(crate) use kpuzzle::to_kpuzzle;
pub(crate) use open::{Opened, Remembered, open};
pub(crate) use puz::{method_to_puz, to_puz};
pub(crate) use tws::to_tws;
