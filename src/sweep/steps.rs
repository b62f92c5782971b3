//! A metric's terms, ready to act on keys where the rules allow them.

use itertools::Itertools;

use super::guards::{Guards, Sight};
use super::move_table::{MoveTable, Scratch};
use crate::lean::LeanSorted;
use crate::puzzle::{Puzzle, Sequence, Term};
use crate::space::ReducedPuzzle;

/// The terms of a metric, or their inverses, in the metric's order.
pub(crate) struct Steps {
    move_table: MoveTable,
    guards: Option<Guards>,
    terms: Vec<(Sequence, usize)>,
    all: Vec<u32>,
    by_cost: Vec<(usize, Vec<u32>)>,
}

/// One thread's working space.
#[derive(Default)]
pub(crate) struct Tools {
    scratch: Scratch,
    sight: Sight,
    allowed: Vec<u32>,
    keys: Vec<u64>,
}

impl Steps {
    pub(super) fn new(puzzle: &Puzzle, reduced: &ReducedPuzzle, terms: Vec<Term>) -> Self {
        let effects = terms.iter().map(|term| reduced.restrict(&term.transformation)).collect_vec();
        let by_cost = terms.iter().map(|term| term.cost as usize).zip(0..).into_group_map();
        Self {
            move_table: MoveTable::new(
                reduced,
                &effects,
                !reduced.coloring.interchangeable.is_empty(),
            ),
            guards: (!puzzle.rules.is_empty()).then(|| Guards::new(puzzle, reduced, &terms)),
            all: (0..terms.len() as u32).collect(),
            by_cost: by_cost.into_iter().lean_sorted().collect(),
            terms: terms.into_iter().map(|term| (term.sequence, term.cost as usize)).collect(),
        }
    }

    pub(crate) fn sequence(&self, term: usize) -> &Sequence {
        &self.terms[term].0
    }

    pub(super) fn by_cost(&self) -> &[(usize, Vec<u32>)] {
        &self.by_cost
    }

    pub(super) fn greatest_cost(&self) -> usize {
        self.by_cost.last().map_or(0, |group| group.0)
    }

    /// Appends what those of `terms` that are possible make of `key`.
    #[inline]
    pub(super) fn spread(&self, key: &[u64], terms: &[u32], tools: &mut Tools, to: &mut Vec<u64>) {
        let Tools { scratch, sight, allowed, .. } = tools;
        let Some(guards) = &self.guards else {
            return self.move_table.spread(key, terms, scratch, to);
        };
        guards.look_at(self.move_table.packing(), key, sight);
        allowed.clear();
        allowed.extend(terms.iter().filter(|&&term| guards.allows(term as usize, sight)));
        self.move_table.spread(key, allowed, scratch, to);
    }

    /// Each term that is possible at `key`, with its cost and the key that it leads to.
    pub(crate) fn exits<'t>(
        &'t self,
        key: &[u64],
        tools: &'t mut Tools,
    ) -> impl Iterator<Item = (usize, usize, &'t [u64])> + use<'t> {
        let mut keys = std::mem::take(&mut tools.keys);
        keys.clear();
        self.spread(key, &self.all, tools, &mut keys);
        tools.keys = keys;
        let terms = if self.guards.is_some() { &tools.allowed } else { &self.all };
        let exit = |(&term, next): (&u32, _)| (term as usize, self.terms[term as usize].1, next);
        terms.iter().zip(tools.keys.chunks_exact(key.len())).map(exit)
    }

    /// The first `wanted` ways from `start` to a key at distance 0, as lists of terms in term
    /// order. `distance` must know the keys on all the shortest ways.
    pub(crate) fn descend(
        &self,
        start: &[u64],
        distance: impl Fn(&[u64]) -> Option<usize>,
        wanted: usize,
    ) -> Vec<Vec<usize>> {
        let (tools, mut ways, mut way) = (&mut Tools::default(), Vec::new(), Vec::new());
        // Each key to visit, with its distance, the length of the way before it, and its term.
        let mut open = Vec::from_iter(distance(start).map(|far| (start.to_vec(), far, 0, None)));
        while let Some((key, far, before, term)) = open.pop().filter(|_| ways.len() < wanted) {
            way.truncate(before);
            way.extend(term);
            if far == 0 {
                ways.push(way.clone());
                continue;
            }
            let nearer = self.exits(&key, tools).filter_map(|(term, cost, next)| {
                let left = distance(next).filter(|left| left + cost == far)?;
                Some((next.to_vec(), left, way.len(), Some(term)))
            });
            open.extend(nearer.take(wanted).collect_vec().into_iter().rev());
        }
        ways
    }
}
