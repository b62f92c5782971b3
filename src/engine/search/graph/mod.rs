//! The graph of a small puzzle's positions.

use itertools::Itertools;
use puzzengine_group::{GroupTooLarge, check_size};
use puzzengine_model::{Control, Metric, Position, Puzzle, Sequence, Stop, TooManyTerms};

use crate::engines::{KeyedSearch, Search};
use crate::keys::{Exits, KeySet, Tools};
use crate::problem::{Moves, StateSpace};

const MAX_POSITIONS: usize = 200_000;
/// Positions times slots.
const MAX_PIECES: usize = 1 << 24;
/// Positions times terms, which bounds the edges.
const MAX_TRIES: usize = 1 << 24;
/// Positions times terms times slots.
const MAX_WORK: usize = 1 << 30;

/// About what a slot of a position and an edge take, here and as text.
const SLOT_BYTES: usize = 48;
const EDGE_BYTES: usize = 256;

/// The positions that can be solved, and each way in which a term leads from one to another.
pub struct Graph {
    /// Each term, with its cost.
    pub terms: Vec<(Sequence, usize)>,
    /// Each position in its canonical recoloring, with its distance. The nearest come first.
    pub nodes: Vec<(Position, usize)>,
    pub edges: Vec<Edge>,
}

pub struct Edge {
    pub from: usize,
    pub to: usize,
    pub term: usize,
}

/// Why there is no graph.
#[derive(Debug, thiserror::Error)]
pub enum GraphError {
    #[error(
        "the graph has more than {0} positions, which is the limit for this puzzle and metric; \
         keep a part of it with `--max-depth` or `--moves`"
    )]
    TooLarge(usize),
    #[error(transparent)]
    Terms(#[from] TooManyTerms),
    #[error(transparent)]
    Group(#[from] GroupTooLarge),
    #[error(transparent)]
    Stopped(#[from] Stop),
}

impl Graph {
    /// The graph of `metric`, as far as `max_depth` from the solved positions.
    pub fn new(
        puzzle: &Puzzle,
        metric: &Metric,
        max_depth: Option<usize>,
        control: &Control,
    ) -> Result<Self, GraphError> {
        let (terms, generators) = (metric.terms(puzzle)?, metric.generators(puzzle));
        let (slots, ways) = (puzzle.twists.len().max(1), terms.len().max(1));
        let limit = MAX_POSITIONS
            .min(MAX_PIECES / slots)
            .min(MAX_TRIES / ways)
            .min(MAX_WORK / slots / ways);
        if !puzzle.also_solved.is_empty() {
            check_size(&puzzle.twists, &generators)?;
        }
        let space = StateSpace::new(puzzle, generators, &puzzle.goals());
        let (moves, sequences) = Moves::of(puzzle, &space.reduced, terms);
        let terms =
            sequences.into_iter().zip(0..).map(|(it, term)| (it, moves.cost(term))).collect();
        let exits = Exits::new(&space.reduced, &moves);

        let mut search = KeyedSearch::new(space.problem(vec![moves]), control);
        let affordable = control.room() / (SLOT_BYTES * slots + EDGE_BYTES * ways) as u64;
        while !search.is_whole() && max_depth.is_none_or(|most| search.levels().radius() < most) {
            // The search counts each two levels as a position too.
            search.most = (affordable.min(limit as u64)) + search.levels().radius() as u64 / 2 + 1;
            match search.advance() {
                Err(Stop::OutOfMemory) if affordable >= limit as u64 => {
                    return Err(GraphError::TooLarge(limit));
                }
                advanced => advanced?,
            };
        }

        let (packing, mut nodes) = (exits.move_table().packing(), Vec::new());
        let mut keys = KeySet::new(packing.words());
        for distance in 0..=search.levels().farthest() {
            for key in search.levels().level(distance).sorted_unstable() {
                keys.add(key);
                let position = space.reduced.expand(&packing.unpack(key));
                nodes.push((puzzle.coloring.canonical(position), distance));
            }
        }
        let (tools, mut edges) = (&mut Tools::default(), Vec::new());
        for from in 0..keys.len() {
            let edge = |(term, _, next)| Some(Edge { from, to: keys.find(next)? as usize, term });
            edges.extend(exits.at(keys.get(from), tools).filter_map(edge));
        }
        Ok(Self { terms, nodes, edges })
    }
}
