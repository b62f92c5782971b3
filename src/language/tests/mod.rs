//! What text means. `faults` pins the messages for invalid text, as `tests/language_errors.rs` does
//! for the core of the language.

mod choices;
mod derived;
mod families;
mod faults;
mod fragments;
mod library;
mod limits;
mod methods;
mod random;
mod rules;
mod solved;
mod spellings;
mod statements;

use std::collections::HashSet;

use puzzengine_model::Puzzle;

use super::{read_scramble, read_sequence};
use crate::testing::parse_puzzle;

#[track_caller]
fn puzzle(text: &str) -> Puzzle {
    parse_puzzle(text).unwrap_or_else(|error| panic!("{error}"))
}

/// What `sequence` does.
#[track_caller]
fn cycles(puzzle: &Puzzle, sequence: &str) -> String {
    puzzle.write_cycles(&puzzle.effect(&read_sequence(puzzle, sequence).unwrap()))
}

/// The position that `scramble` makes, or why it is not possible.
fn after(puzzle: &Puzzle, scramble: &str) -> String {
    match read_scramble(puzzle, scramble) {
        Ok((held, _)) => puzzle.write_position(&puzzle.upright(&held).unwrap_or(held.seen)),
        Err(error) => error.diagnostics()[0].message().into(),
    }
}

/// The number of positions at each distance, by the plainest search. The metric must have all
/// inverses, and no costs.
fn plain_levels(puzzle: &Puzzle, metric: &str, most: usize) -> Vec<usize> {
    let terms = puzzle.metric(metric).unwrap().terms(puzzle).unwrap();
    let mut level = puzzle.also_solved.clone();
    level.push(puzzle.coloring.canonical(puzzle.coloring.solved.clone()));
    let (mut seen, mut counts) = (HashSet::<_>::from_iter(level.clone()), vec![level.len()]);
    while counts.len() < most {
        let next = itertools::iproduct!(&level, &terms)
            .filter_map(|(position, term)| puzzle.try_apply(position, &term.sequence).ok())
            .map(|position| puzzle.coloring.canonical(position));
        level = next.filter(|position| seen.insert(position.clone())).collect();
        if level.is_empty() {
            break;
        }
        counts.push(level.len());
    }
    counts
}
