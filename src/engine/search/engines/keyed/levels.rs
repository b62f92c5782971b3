//! Keys by their distance. Level `d` is what the terms of cost `c` make of level `d - c`, so costs
//! need no queue.

use std::ops::Range;

use itertools::Itertools;
use puzzengine_model::lean::par_map;
use puzzengine_model::{Control, Stop};
use rayon::prelude::*;

use super::shard::{SHARDS, Shard, shard_of};
use crate::keys::{Exits, KeySet, Tools};

/// The most words of neighbours that one task makes, and that wait to be filed.
const TASK_WORDS: usize = 1 << 15;
const BATCH_WORDS: usize = 1 << 21;

/// So few keys are not worth sharing among threads.
const FEW_KEYS: u64 = 1000;

/// The positions within some distance of those that it started from.
pub struct Levels {
    words: usize,
    shards: Vec<Shard>,
    /// The size of each finished level. With costs, some are empty.
    counts: Vec<u64>,
    reached: u64,
    /// The distance of the last level that is not empty.
    farthest: usize,
}

/// Some keys of one shard, and the terms that lead from them to the next level.
struct Task<'a> {
    shard: usize,
    keys: Range<usize>,
    terms: &'a [u32],
}

impl Levels {
    pub(super) fn new(words: usize, starts: &[Vec<u64>]) -> Self {
        let mut shards = (0..SHARDS).map(|_| Shard::new(words)).collect_vec();
        starts.iter().for_each(|key| shards[shard_of(key)].add(key, 0));
        let reached = shards.iter().map(Shard::len).sum();
        Self { words, shards, counts: vec![reached], reached, farthest: 0 }
    }

    /// The bytes for each position with keys of `words`, waiting neighbours included.
    pub(super) fn bytes_each(words: usize) -> u64 {
        let kept = KeySet::bytes_each(words);
        kept + kept / 4
    }

    pub fn counts(&self) -> &[u64] {
        &self.counts
    }

    pub fn reached(&self) -> u64 {
        self.reached
    }

    /// Every position within this distance is known.
    pub fn radius(&self) -> usize {
        self.counts.len() - 1
    }

    pub fn farthest(&self) -> usize {
        self.farthest
    }

    /// Whether `exits` lead to no further position.
    pub(super) fn is_whole(&self, exits: &Exits) -> bool {
        self.radius() - self.farthest >= exits.greatest_cost()
    }

    pub fn distance(&self, key: &[u64]) -> Option<usize> {
        self.shards[shard_of(key)].distance(key).filter(|&distance| distance <= self.radius())
    }

    /// The keys at `distance`, in no fixed order.
    pub fn level(&self, distance: usize) -> impl Iterator<Item = &[u64]> {
        self.shards.iter().flat_map(move |shard| shard.keys(shard.level(distance)))
    }

    /// [`Self::level`], for all threads.
    pub fn par_level(&self, distance: usize) -> impl ParallelIterator<Item = &[u64]> {
        let least = if self.counts[distance] < FEW_KEYS { SHARDS } else { 1 };
        let shards = self.shards.par_iter().with_min_len(least);
        shards.flat_map_iter(move |shard| shard.keys(shard.level(distance)))
    }

    /// Finds the next level, unless that would make more than `capacity` positions. It may be tried
    /// again after it has stopped.
    pub(super) fn advance(
        &mut self,
        exits: &Exits,
        capacity: u64,
        control: &Control,
    ) -> Result<(), Stop> {
        let (distance, words) = (self.counts.len(), self.words);
        let batch_words = BATCH_WORDS.min(capacity as usize / 8).max(1);
        let task_words = TASK_WORDS.min(batch_words);
        let mut tasks = self.tasks(exits, task_words).into_iter().peekable();
        let mut held = self.reached;
        while tasks.peek().is_some() {
            control.go_on()?;
            let mut size = 0;
            let batch = tasks.by_ref().take_while_inclusive(|task| {
                size += task.keys.len() * task.terms.len() * words;
                size < batch_words
            });
            let batch = batch.collect_vec();
            if size < TASK_WORDS / 8 {
                for key in self.neighbours(exits, &batch).chunks_exact(words) {
                    self.shards[shard_of(key)].add(key, distance);
                }
            } else {
                self.file(exits, &batch, distance);
            }
            held = self.shards.iter().map(Shard::len).sum();
            if held + distance as u64 / 2 > capacity {
                return Err(Stop::OutOfMemory);
            }
        }
        if held > self.reached {
            self.farthest = distance;
        }
        self.counts.push(held - self.reached);
        self.reached = held;
        Ok(())
    }

    fn tasks<'a>(&self, exits: &'a Exits, task_words: usize) -> Vec<Task<'a>> {
        let mut tasks = Vec::new();
        for (cost, terms) in exits.by_cost() {
            let earlier = self.counts.len().checked_sub(*cost);
            let Some(earlier) = earlier.filter(|&it| self.counts[it] > 0) else { continue };
            let size = task_words.div_ceil(terms.len() * self.words);
            for (shard, all) in self.shards.iter().map(|it| it.level(earlier)).enumerate() {
                let part = |start| Task { shard, keys: start..all.end.min(start + size), terms };
                tasks.extend(all.clone().step_by(size).map(part));
            }
        }
        tasks
    }

    fn neighbours(&self, exits: &Exits, tasks: &[Task]) -> Vec<u64> {
        let (mut tools, mut neighbours) = (Tools::default(), Vec::new());
        for task in tasks {
            for key in self.shards[task.shard].keys(task.keys.clone()) {
                exits.spread(key, task.terms, &mut tools, &mut neighbours);
            }
        }
        neighbours
    }

    /// Sorts the neighbours by shard, so that each shard is filled by one thread.
    fn file(&mut self, exits: &Exits, tasks: &[Task], distance: usize) {
        let words = self.words;
        let sorted = |tasks: &[Task]| {
            let neighbours = self.neighbours(exits, tasks);
            let room = neighbours.len() / SHARDS * 5 / 4;
            let mut piles = (0..SHARDS).map(|_| Vec::with_capacity(room)).collect_vec();
            match words {
                1 => neighbours.iter().for_each(|&key| piles[shard_of(&[key])].push(key)),
                _ => neighbours.chunks(words).for_each(|key| piles[shard_of(key)].extend(key)),
            }
            piles
        };
        let piles: Vec<Vec<Vec<u64>>> = par_map(tasks.chunks(1), sorted);
        self.shards.par_iter_mut().enumerate().for_each(|(index, shard)| {
            piles.iter().for_each(|piles| shard.add(&piles[index], distance));
        });
    }
}
