//! Dijkstra's search over keys. Its terms may cost anything, also nothing, and it numbers its
//! positions in the same order on any number of threads.

use std::collections::BTreeMap;

use itertools::Itertools;
use puzzengine_model::{Control, Position, Stop};
use rayon::prelude::*;

use super::Search;
use crate::keys::{KeySet, MoveTable};
use crate::problem::Problem;

/// The most words of keys that are moved at once, over all terms.
const BATCH_WORDS: usize = 1 << 17;
/// So many look-ups are worth a task.
const TASK_KEYS: usize = 512;

/// For one metric without guards. It is started when it is made.
pub struct DijkstraSearch {
    /// What leads away from the goals, and at which cost.
    outward: MoveTable,
    prices: Vec<u64>,
    keys: KeySet,
    goals: usize,
    /// For each key, the least cost found so far.
    costs: Vec<u64>,
    /// For each key, the term that gave it that cost.
    last_terms: Vec<u32>,
    /// The keys to go on from, by the cost that they had when they were put here.
    queue: BTreeMap<u64, Vec<u32>>,
    depth: u64,
    most: usize,
    control: Control,
}

impl DijkstraSearch {
    /// It holds at most so many positions, and tables of moves of any size.
    pub fn new(
        Problem { reduced, goals, metrics }: Problem,
        most: usize,
        control: &Control,
    ) -> Self {
        let moves = metrics.into_iter().exactly_one().expect("there is one metric").inverse();
        assert!(moves.guards().is_none(), "guards need a keyed search");
        let outward = MoveTable::canonical(usize::MAX, &reduced, &moves.effects);
        let mut keys = KeySet::new(outward.words());
        goals.into_iter().for_each(|goal| _ = keys.add(&outward.key(goal)));
        let prices = (0..moves.effects.len()).map(|term| moves.cost(term) as u64).collect();
        let (costs, queue, control) = (Vec::new(), BTreeMap::new(), control.clone());
        let last_terms = Vec::new();
        Self { outward, prices, keys, goals: 0, costs, last_terms, queue, depth: 0, most, control }
            .all_as_goals()
    }

    /// Makes a goal of every position that `other` has found, in place of its own.
    #[must_use]
    pub fn with_goals_of(self, other: Self) -> Self {
        Self { keys: other.keys, ..self }.all_as_goals()
    }

    fn all_as_goals(mut self) -> Self {
        self.goals = self.keys.len();
        self.costs = vec![0; self.goals];
        self.queue = BTreeMap::from([(0, (0..self.goals as u32).collect())]);
        self
    }

    /// Finds all the levels, and skips those that are empty.
    pub fn finish(mut self) -> Result<Self, Stop> {
        self.settle(u64::MAX).map(|()| self)
    }

    pub fn keys(&self) -> &KeySet {
        &self.keys
    }

    /// The least cost of the key with this number, once the search is finished.
    pub fn cost(&self, number: u32) -> u64 {
        self.costs[number as usize]
    }

    /// The term by which the cheapest way from a goal gets to a key that is no goal.
    pub(crate) fn last_term(&self, number: u32) -> Option<usize> {
        (number as usize >= self.goals).then(|| self.last_terms[number as usize] as usize)
    }

    pub(crate) fn find(&self, position: Position) -> Option<u32> {
        self.keys.find(&self.outward.key(position))
    }

    pub(crate) fn position(&self, number: u32) -> Position {
        self.outward.packing().unpack(self.keys.get(number as usize))
    }

    /// Keeps its keys, and forgets that any has been reached.
    #[must_use]
    pub(crate) fn without_costs(mut self) -> Self {
        self.costs.fill(u64::MAX);
        self
    }

    /// Gives a key this cost and queues it, unless it has one as low.
    pub(crate) fn offer(&mut self, number: u32, cost: u64) {
        if cost < self.cost(number) {
            self.costs[number as usize] = cost;
            self.queue.entry(cost).or_default().push(number);
        }
    }

    /// Goes on from every key whose cost is at most `depth`.
    pub(crate) fn settle(&mut self, depth: u64) -> Result<(), Stop> {
        let (words, terms) = (self.keys.words(), self.prices.len());
        if self.keys.len() > self.most {
            return Err(Stop::OutOfMemory);
        }
        while let Some(entry) = self.queue.first_entry().filter(|it| *it.key() <= depth) {
            let (cost, mut level) = entry.remove_entry();
            level.retain(|&number| self.cost(number) == cost);
            for numbers in level.chunks((BATCH_WORDS / words / terms.max(1)).max(1)) {
                self.control.go_on()?;
                let moved = self.spread(numbers);
                let gains = |(term, price): (usize, &u64)| {
                    let all = moved
                        .iter()
                        .flat_map(|part| part.chunks_exact(words).skip(term).step_by(terms));
                    let gains = |key: &&[u64]| {
                        self.keys.find(key).is_none_or(|it| self.cost(it) > cost + price)
                    };
                    (cost + price, all.filter(gains).flatten().copied().collect_vec())
                };
                let by_term =
                    self.prices.par_iter().enumerate().with_min_len(1 + TASK_KEYS / numbers.len());
                for ((cost, found), term) in
                    by_term.map(gains).collect::<Vec<_>>().into_iter().zip(0..)
                {
                    found.chunks_exact(words).try_for_each(|key| self.lower(key, cost, term))?;
                }
            }
        }
        Ok(())
    }

    /// What each term makes of each of these keys, in a few parts.
    fn spread(&self, numbers: &[u32]) -> Vec<Vec<u64>> {
        let part = |numbers: &[u32]| {
            let keys = numbers.iter().flat_map(|&number| self.keys.get(number as usize));
            self.outward.spread_all(&keys.copied().collect_vec())
        };
        numbers.par_chunks(1 + 8 * TASK_KEYS / self.prices.len().max(1)).map(part).collect()
    }

    /// Offers `key` the `cost` at which `term` leads there.
    fn lower(&mut self, key: &[u64], cost: u64, term: u32) -> Result<(), Stop> {
        let number = self.keys.add(key);
        if number as usize >= self.most {
            return Err(Stop::OutOfMemory);
        }
        self.costs.resize(self.keys.len(), u64::MAX);
        self.last_terms.resize(self.keys.len(), 0);
        if cost < self.cost(number) {
            self.last_terms[number as usize] = term;
        }
        self.offer(number, cost);
        Ok(())
    }
}

impl Search for DijkstraSearch {
    fn start(&mut self, _: usize) -> Result<(), Stop> {
        self.costs[self.goals..].fill(u64::MAX);
        (self.queue, self.depth) = (BTreeMap::from([(0, (0..self.goals as u32).collect())]), 0);
        self.settle(0)
    }

    fn advance(&mut self) -> Result<u64, Stop> {
        self.depth += 1;
        self.settle(self.depth)?;
        Ok(self.costs.iter().filter(|&&cost| cost == self.depth).count() as u64)
    }

    fn may_lie_at(&self, position: &Position, distance: usize) -> Option<bool> {
        let number = self.find(position.clone());
        Some(number.is_some_and(|number| self.cost(number) == distance as u64))
    }
}
