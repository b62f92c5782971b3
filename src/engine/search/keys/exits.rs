//! A move table with costs and guards: the ways out of a key.

use std::sync::Arc;

use itertools::Itertools;
use puzzengine_model::lean::LeanSorted;

use super::move_table::{MAX_TABLE_BYTES, MoveTable, Scratch};
use crate::problem::{Guards, Moves, Sight};
use crate::space::ReducedPuzzle;

/// Some moves, ready to act on keys where their guards allow them.
pub struct Exits {
    move_table: MoveTable,
    guards: Option<Arc<Guards>>,
    costs: Vec<usize>,
    by_cost: Vec<(usize, Vec<u32>)>,
}

/// One thread's working space.
#[derive(Default)]
pub struct Tools {
    scratch: Scratch,
    sight: Sight,
    allowed: Vec<u32>,
    keys: Vec<u64>,
}

impl Exits {
    pub fn new(reduced: &ReducedPuzzle, moves: &Moves) -> Self {
        let costs = (0..moves.effects.len()).map(|term| moves.cost(term)).collect_vec();
        let by_cost = costs.iter().copied().zip(0..).into_group_map();
        Self {
            move_table: MoveTable::canonical(MAX_TABLE_BYTES, reduced, &moves.effects),
            guards: moves.guards().cloned(),
            costs,
            by_cost: by_cost.into_iter().lean_sorted().collect(),
        }
    }

    pub fn move_table(&self) -> &MoveTable {
        &self.move_table
    }

    pub(crate) fn by_cost(&self) -> &[(usize, Vec<u32>)] {
        &self.by_cost
    }

    pub(crate) fn greatest_cost(&self) -> usize {
        self.by_cost.last().map_or(0, |group| group.0)
    }

    /// Appends what those of `terms` that are possible make of `key`.
    #[inline]
    pub(crate) fn spread(&self, key: &[u64], terms: &[u32], tools: &mut Tools, to: &mut Vec<u64>) {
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
    pub fn at<'t>(
        &'t self,
        key: &[u64],
        tools: &'t mut Tools,
    ) -> impl Iterator<Item = (usize, usize, &'t [u64])> + use<'t> {
        let mut keys = std::mem::take(&mut tools.keys);
        keys.clear();
        self.spread(key, self.move_table.terms(), tools, &mut keys);
        tools.keys = keys;
        let terms = if self.guards.is_some() { &tools.allowed } else { self.move_table.terms() };
        let exit = |(&term, next): (&u32, _)| (term as usize, self.costs[term as usize], next);
        terms.iter().zip(tools.keys.chunks_exact(key.len())).map(exit)
    }

    /// The first `wanted` ways from `start` to a key at distance 0, as lists of terms in term
    /// order. `distance` must know the keys on all the shortest ways.
    pub fn descend(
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
            let nearer = self.at(&key, tools).filter_map(|(term, cost, next)| {
                let left = distance(next).filter(|left| left + cost == far)?;
                Some((next.to_vec(), left, way.len(), Some(term)))
            });
            open.extend(nearer.take(wanted).collect_vec().into_iter().rev());
        }
        ways
    }
}
