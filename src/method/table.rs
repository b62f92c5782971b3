//! The least cost from each position of a stage to its targets.
//!
//! Terms have costs, the targets are a set and any entry can be looked up, so this is Dijkstra's
//! search over a hash table, and not one of the breadth-first engines.

use std::collections::BTreeMap;
use std::hash::BuildHasher;

use hashbrown::HashTable;
use itertools::Itertools;
use num_bigint::BigUint;
use rayon::prelude::*;
use rustc_hash::FxBuildHasher;

use super::keys::Keys;
use super::milestone::Span;
use crate::lean::LeanSorted;
use crate::plan::search_memory;
use crate::puzzle::{Position, Transformation};

/// The positions that a table may hold unless more memory is granted: a few seconds' work.
const DEFAULT_POSITIONS: u64 = 1 << 22;
/// The most words of keys that are moved at once, over all terms.
const BATCH_WORDS: usize = 1 << 17;

/// What one table must keep within.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Budget {
    pub(super) positions: u64,
    bytes: u64,
}

/// The least that a table would need.
#[derive(Clone, Debug)]
pub(crate) struct TableSize {
    pub positions: BigUint,
    pub bytes: BigUint,
}

pub(super) struct Table {
    words: usize,
    keys: Vec<u64>,
    costs: Vec<u64>,
    entries: HashTable<u32>,
    limit: usize,
}

/// A table has reached its limit.
pub(super) struct Full;

impl Budget {
    /// `memory` is what the process may hold. Without it, tables stop at a fixed size.
    pub(crate) fn new(memory: Option<u64>) -> Self {
        let positions = if memory.is_some() { u32::MAX.into() } else { DEFAULT_POSITIONS };
        Self { positions, bytes: search_memory(memory) }
    }

    /// The most positions in a table with these keys and this many terms.
    pub(super) fn limit(self, keys: &Keys, terms: usize) -> usize {
        let left = self.bytes.saturating_sub(mover_bytes(keys) * terms as u64);
        (left / entry_bytes(keys)).min(self.positions) as usize
    }
}

impl TableSize {
    pub(super) fn new(positions: BigUint, keys: &Keys, terms: usize) -> Self {
        Self { bytes: &positions * entry_bytes(keys) + mover_bytes(keys) * terms as u64, positions }
    }
}

/// A key and its cost with room to grow, and its places in the hash table and in the queue.
fn entry_bytes(keys: &Keys) -> u64 {
    16 * keys.words() as u64 + 40
}

fn mover_bytes(keys: &Keys) -> u64 {
    (keys.words().min(4).pow(2) as u64) << 15
}

impl Table {
    /// Every position that `terms`, each with its cost, can bring into `targets`.
    pub(super) fn new<'a>(
        keys: &Keys,
        targets: &Span,
        terms: impl Iterator<Item = (&'a Transformation, u32)>,
        limit: usize,
    ) -> Result<Self, Full> {
        let (words, entries) = (keys.words(), HashTable::new());
        let mut table = Self { words, keys: Vec::new(), costs: Vec::new(), entries, limit };
        let mut queue = BTreeMap::new();
        for start in &targets.starts {
            table.lower(&keys.key(start), 0, &mut queue)?;
        }
        table.spread(keys, targets.generators.iter().map(|each| (each, 0)), queue)?;
        let all = BTreeMap::from([(0, (0..table.len() as u32).collect())]);
        table.spread(keys, terms, all)?;
        Ok(table)
    }

    fn spread<'a>(
        &mut self,
        keys: &Keys,
        terms: impl Iterator<Item = (&'a Transformation, u32)>,
        mut queue: BTreeMap<u64, Vec<u32>>,
    ) -> Result<(), Full> {
        // The cost is *to* the targets, so it spreads along the inverses.
        let inverses = terms.map(|(each, cost)| (cost, keys.restrict(&each.inverse())));
        let distinct = inverses.lean_sorted().unique_by(|(_, arrivals)| arrivals.clone());
        let movers = distinct.map(|(cost, arrivals)| (cost, keys.mover(arrivals))).collect_vec();
        let batch = (BATCH_WORDS / self.words / movers.len().max(1)).max(1);
        while let Some((cost, mut level)) = queue.pop_first() {
            level.retain(|&index| self.costs[index as usize] == cost);
            for indices in level.chunks(batch) {
                let from = self.keys_of(indices);
                let gains =
                    movers.par_iter().with_min_len(1 + 512 / indices.len()).map(|(step, mover)| {
                        let (cost, moved) = (cost + u64::from(*step), mover.apply(&from));
                        let gains =
                            |key: &&[u64]| self.find(key).is_none_or(|at| self.costs[at] > cost);
                        (
                            cost,
                            moved
                                .chunks_exact(self.words)
                                .filter(gains)
                                .flatten()
                                .copied()
                                .collect_vec(),
                        )
                    });
                for (cost, found) in gains.collect::<Vec<_>>() {
                    for key in found.chunks_exact(self.words) {
                        self.lower(key, cost, &mut queue)?;
                    }
                }
            }
        }
        Ok(())
    }

    /// Gives `key` this cost and queues it, unless it has one as low.
    fn lower(
        &mut self,
        key: &[u64],
        cost: u64,
        queue: &mut BTreeMap<u64, Vec<u32>>,
    ) -> Result<(), Full> {
        let index = match self.find(key) {
            Some(index) if self.costs[index] <= cost => return Ok(()),
            Some(index) => index,
            None if self.len() >= self.limit => return Err(Full),
            None => {
                let (index, Self { words, keys, costs, entries, .. }) = (self.len(), &mut *self);
                let rehash =
                    |&at: &u32| FxBuildHasher.hash_one(&keys[at as usize * *words..][..*words]);
                entries.insert_unique(FxBuildHasher.hash_one(key), index as u32, rehash);
                keys.extend_from_slice(key);
                costs.push(cost);
                index
            }
        };
        self.costs[index] = cost;
        queue.entry(cost).or_default().push(index as u32);
        Ok(())
    }

    pub(super) fn len(&self) -> usize {
        self.costs.len()
    }

    pub(super) fn key(&self, index: u32) -> &[u64] {
        &self.keys[index as usize * self.words..][..self.words]
    }

    pub(super) fn cost_at(&self, index: u32) -> u64 {
        self.costs[index as usize]
    }

    pub(super) fn cost(&self, keys: &Keys, position: &Position) -> Option<u64> {
        self.find(&keys.key(position)).map(|index| self.costs[index])
    }

    fn keys_of(&self, indices: &[u32]) -> Vec<u64> {
        indices.iter().flat_map(|&index| self.key(index)).copied().collect()
    }

    fn find(&self, key: &[u64]) -> Option<usize> {
        let is_key = |&index: &u32| self.key(index).iter().eq(key);
        self.entries.find(FxBuildHasher.hash_one(key), is_key).map(|&index| index as usize)
    }

    /// The entry of each position in `span`, or else one of them that has none.
    pub(super) fn entries_of(&self, keys: &Keys, span: &Span) -> Result<Vec<u32>, Position> {
        let movers =
            span.generators.iter().map(|each| keys.mover(keys.restrict(each))).collect_vec();
        let (mut seen, mut found, mut done) = (vec![false; self.len()], Vec::new(), 0);
        let mut reached = span.starts.iter().flat_map(|start| keys.key(start)).collect_vec();
        loop {
            for key in reached.chunks_exact(self.words) {
                let index = self.find(key).ok_or_else(|| keys.position(key))?;
                if !std::mem::replace(&mut seen[index], true) {
                    found.push(index as u32);
                }
            }
            let Some(batch) = found[done..].chunks(1024).next() else { return Ok(found) };
            let from = self.keys_of(batch);
            reached = movers.iter().flat_map(|mover| mover.apply(&from)).collect();
            done += batch.len();
        }
    }
}
