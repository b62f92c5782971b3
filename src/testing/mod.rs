//! Puzzles and readers for this workspace's tests. The engine's crates cannot read a text
//! themselves.
#![allow(missing_docs)]

pub mod large;
pub mod small;

use std::path::Path;

use puzzengine_model::{Control, Position, Puzzle, Sequence, Transformation};

use crate::{ReadError, interop, language};

pub use puzzengine_search::count::Count;

pub fn parse_puzzle(text: &str) -> Result<Puzzle, ReadError> {
    Ok(language::parse_text(text, &[], language::Advice::Wanted)?.0)
}

pub fn load_puzzle(path: impl AsRef<Path>) -> Result<Puzzle, ReadError> {
    Ok(interop::open(&language::Disk, path.as_ref(), &[], language::Advice::Wanted)?.puzzle)
}

pub fn read_cycles(puzzle: &Puzzle, text: &str) -> Result<Transformation, ReadError> {
    language::read_cycles(puzzle, text)
}

pub fn read_sequence(puzzle: &Puzzle, text: &str) -> Result<Sequence, ReadError> {
    language::read_sequence(puzzle, text)
}

pub fn read_listing(puzzle: &Puzzle, text: &str) -> Result<Position, ReadError> {
    language::read_listing(puzzle, text)
}

/// The file of `puzzle`, with the statements that `proposal` adds to it.
pub fn with_proposal(puzzle: &Puzzle, proposal: &Puzzle) -> String {
    interop::to_puz(puzzle).text + &interop::method_to_puz(proposal, puzzle.sequences.len())
}

pub fn count(puzzle: &Puzzle) -> Count {
    Count::new(puzzle, false, &Control::default()).unwrap()
}
