//! What a solver says of one position.

use itertools::Itertools;
use puzzengine_model::{Puzzle, Sequence, Stop};
use rustc_hash::FxHashMap;

use crate::Unsolvable;

/// The most solutions that are listed for one position.
pub(crate) const MAX_SOLUTIONS: usize = 100_000;

/// A solution, or why none is given.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Answer {
    Solved {
        /// At least one, by rising length and all replayed. Each is a list of terms.
        solutions: Vec<Vec<Sequence>>,
        /// What the terms of the first cost, and those of each.
        length: usize,
        lengths: Vec<usize>,
        /// Whether the first is proven shortest.
        optimal: bool,
        /// Whether the list ends before all that were asked for are known to be in it.
        truncated: bool,
    },
    /// No solution was found before the depth limit or a stop.
    NotFound {
        /// No solution is shorter. It may be within the depth limit.
        lower_bound: usize,
        /// The length of a solution that was too long.
        upper_bound: Option<usize>,
        /// Why the search ended before the depth limit, if it did.
        stopped: Option<Stop>,
        /// Whether it is known that there is one. Only rules that block moves leave that open.
        is_solvable: bool,
    },
    Unsolvable(Unsolvable),
}

impl Answer {
    pub(crate) fn nothing_to_do() -> Self {
        Self::one(Vec::new(), 0, true)
    }

    pub(crate) fn one(terms: Vec<Sequence>, length: usize, optimal: bool) -> Self {
        Self::Solved {
            solutions: vec![terms],
            length,
            lengths: vec![length],
            optimal,
            truncated: false,
        }
    }

    /// The shortest solutions, given as lists of the numbers of terms.
    pub(crate) fn shortest<'t>(
        paths: &[Vec<usize>],
        length: usize,
        term: impl Fn(usize) -> &'t Sequence,
    ) -> Self {
        let spelled = |path: &Vec<usize>| path.iter().map(|&it| term(it).clone()).collect();
        let solutions = paths.iter().take(MAX_SOLUTIONS).map(spelled).collect();
        let (lengths, truncated) =
            (vec![length; paths.len().min(MAX_SOLUTIONS)], paths.len() > MAX_SOLUTIONS);
        Self::Solved { solutions, length, lengths, optimal: true, truncated }
    }
}

/// Writes solutions, with a term of several moves in brackets.
pub struct TermWriter<'a> {
    puzzle: &'a Puzzle,
    written: FxHashMap<Sequence, String>,
}

impl<'a> TermWriter<'a> {
    pub fn new(puzzle: &'a Puzzle) -> Self {
        Self { puzzle, written: FxHashMap::default() }
    }

    pub fn write(&mut self, terms: &[Sequence]) -> String {
        if self.puzzle.has_own_style() {
            return self.puzzle.write_played(terms);
        }
        for term in terms {
            if !self.written.contains_key(term) {
                self.written.insert(term.clone(), self.puzzle.write_term(term));
            }
        }
        terms.iter().map(|term| &self.written[term]).join(" ")
    }
}
