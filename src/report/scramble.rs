//! What `scramble` says.

use itertools::Itertools;
use serde::Serialize;

use crate::puzzle::{Position, Puzzle, Sequence};

/// Serializes as the command's JSON.
#[derive(Serialize)]
pub(crate) struct Scrambles {
    /// As a string, since it can pass 2^53.
    pub seed: String,
    pub scrambles: Vec<Scramble>,
}

#[derive(Serialize)]
pub(crate) struct Scramble {
    position: String,
    scramble: String,
}

impl Scramble {
    pub(crate) fn new(puzzle: &Puzzle, position: &Position, terms: &[Sequence]) -> Self {
        let all = Sequence::joined(terms);
        Self { position: puzzle.write_position(position), scramble: puzzle.write_sequence(&all) }
    }
}

impl Scrambles {
    /// A line for each: the position, with its sequence as a comment.
    pub(crate) fn text(&self) -> String {
        let line = |Scramble { position, scramble }: &Scramble| match scramble.as_str() {
            "" => format!("{position}  # solved\n"),
            _ => format!("{position}  # {scramble}\n"),
        };
        self.scrambles.iter().map(line).join("")
    }
}
