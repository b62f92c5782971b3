//! The graph of a small puzzle's positions.

#[cfg(test)]
mod tests;
mod text;

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use indexmap::IndexMap;
use itertools::Itertools;
use rustc_hash::FxBuildHasher;

use crate::puzzle::{Position, Puzzle, Term};

const MAX_POSITIONS: usize = 200_000;
/// Positions times slots.
const MAX_PIECES: usize = 1 << 24;
/// Positions times terms, which bounds the edges.
const MAX_TRIES: usize = 1 << 24;
/// Positions times terms times slots.
const MAX_WORK: usize = 1 << 30;

/// The positions that can be solved, and each way in which a term leads from one to another.
pub(crate) struct Graph<'a> {
    puzzle: &'a Puzzle,
    terms: &'a [Term],
    /// Each position in its canonical coloring, with its distance. The nearest come first.
    nodes: IndexMap<Position, usize, FxBuildHasher>,
    edges: Vec<Edge>,
}

struct Edge {
    from: usize,
    to: usize,
    term: usize,
}

/// A graph has more positions than can be written.
#[derive(Debug, thiserror::Error)]
#[error(
    "the graph has more than {limit} positions, which is the limit for this puzzle and metric; \
     keep a part of it with `--max-depth` or `--moves`"
)]
pub(crate) struct GraphTooLarge {
    limit: usize,
}

impl<'a> Graph<'a> {
    /// The graph under `terms`, as far as `max_depth` from the solved positions.
    pub(crate) fn new(
        puzzle: &'a Puzzle,
        terms: &'a [Term],
        max_depth: Option<usize>,
    ) -> Result<Self, GraphTooLarge> {
        let (coloring, rules) = (&puzzle.coloring, &puzzle.rules);
        let (slots, ways) = (puzzle.twists.len().max(1), terms.len().max(1));
        let limit = MAX_POSITIONS
            .min(MAX_PIECES / slots)
            .min(MAX_TRIES / ways)
            .min(MAX_WORK / slots / ways);
        let guards = terms.iter().map(|term| puzzle.guard(&term.sequence)).collect_vec();
        let inverses = terms.iter().map(|term| term.transformation.inverse()).collect_vec();

        let solved = [coloring.canonical(coloring.solved.clone())]
            .into_iter()
            .chain(puzzle.also_solved.clone());
        let mut nodes: IndexMap<_, _, FxBuildHasher> = solved.map(|it| (it, 0)).collect();
        let mut open: BinaryHeap<_> = (0..nodes.len()).map(|index| Reverse((0, index))).collect();
        while let Some(Reverse((distance, index))) = open.pop() {
            let (position, &least) = nodes.get_index(index).expect("only known positions are open");
            if least < distance {
                continue;
            }
            let position = position.clone();
            for ((term, guard), inverse) in terms.iter().zip(&guards).zip(&inverses) {
                let distance = distance + term.cost as usize;
                if max_depth.is_some_and(|most| distance > most) {
                    continue;
                }
                let before = coloring.canonical(coloring.apply(&position, inverse));
                if guard.allows(rules, &before) && rules.forbidden_slot(&before).is_none() {
                    let entry = nodes.entry(before);
                    let (index, known) = (entry.index(), entry.or_insert(usize::MAX));
                    if distance < *known {
                        *known = distance;
                        open.push(Reverse((distance, index)));
                    }
                }
            }
            if nodes.len() > limit {
                return Err(GraphTooLarge { limit });
            }
        }
        nodes.sort_by_key(|_, &distance| distance);

        let mut edges = Vec::new();
        for (from, position) in nodes.keys().enumerate() {
            for term in guards.iter().positions(|guard| guard.allows(rules, position)) {
                let after =
                    coloring.canonical(coloring.apply(position, &terms[term].transformation));
                edges.extend(nodes.get_index_of(&after).map(|to| Edge { from, to, term }));
            }
        }
        Ok(Self { puzzle, terms, nodes, edges })
    }
}
