//! One part of a sweep's keys, in the order of their distances.

use std::ops::Range;

use super::hash;
use crate::store::prefetch;

pub(super) const SHARDS: usize = 64;
const EMPTY: u32 = u32::MAX;
/// So many keys wait for memory together.
const GROUP: usize = 32;

pub(super) struct Shard {
    words: usize,
    keys: Vec<u64>,
    /// The numbers of the keys, by linear probing. It is at most half full. A library's table would
    /// not let a batch ask for its places ahead.
    numbers: Vec<u32>,
    /// Each distance that some key has, with the number of the first such key.
    levels: Vec<(u32, u32)>,
}

/// It goes by bits of the hash that the tables do not use.
pub(super) fn shard_of(key: &[u64]) -> usize {
    (hash(key) >> 48) as usize % SHARDS
}

impl Shard {
    pub(super) fn new(words: usize) -> Self {
        Self { words, keys: Vec::new(), numbers: vec![EMPTY; 4], levels: Vec::new() }
    }

    pub(super) fn len(&self) -> u64 {
        (self.keys.len() / self.words) as u64
    }

    /// Adds those of `keys` that are not there. No key has a greater `distance` yet.
    pub(super) fn add(&mut self, keys: &[u64], distance: usize) {
        let before = self.len() as u32;
        match self.words {
            1 => self.add_of_length(keys, 1),
            words => self.add_of_length(keys, words),
        }
        let is_new = self.levels.last().is_none_or(|level| level.0 != distance as u32);
        if is_new && self.len() as u32 > before {
            self.levels.push((distance as u32, before));
        }
    }

    #[inline(always)]
    fn add_of_length(&mut self, keys: &[u64], words: usize) {
        for group in keys.chunks(GROUP * words) {
            while 2 * (self.keys.len() + group.len()) > self.numbers.len() * words {
                self.grow();
            }
            for key in group.chunks_exact(words) {
                prefetch(self.numbers.as_ptr().wrapping_add(self.home(key)));
            }
            for key in group.chunks_exact(words) {
                let number = self.numbers[self.home(key)];
                let number = if number == EMPTY { 0 } else { number as usize };
                prefetch(self.keys.as_ptr().wrapping_add(number * words));
            }
            for key in group.chunks_exact(words) {
                let place = self.place(key);
                if self.numbers[place] == EMPTY {
                    self.numbers[place] = (self.keys.len() / words) as u32;
                    self.keys.extend_from_slice(key);
                }
            }
        }
    }

    fn grow(&mut self) {
        self.numbers = vec![EMPTY; 2 * self.numbers.len()];
        for (key, number) in self.keys.chunks_exact(self.words).zip(0..) {
            let mut place = self.home(key);
            while self.numbers[place] != EMPTY {
                place = (place + 1) & (self.numbers.len() - 1);
            }
            self.numbers[place] = number;
        }
    }

    #[inline(always)]
    fn home(&self, key: &[u64]) -> usize {
        hash(key) as usize & (self.numbers.len() - 1)
    }

    /// Where the number of `key` is, or else where it would go.
    #[inline(always)]
    fn place(&self, key: &[u64]) -> usize {
        let mut place = self.home(key);
        loop {
            let number = self.numbers[place];
            if number == EMPTY || self.keys[number as usize * key.len()..][..key.len()] == *key {
                return place;
            }
            place = (place + 1) & (self.numbers.len() - 1);
        }
    }

    pub(super) fn distance(&self, key: &[u64]) -> Option<usize> {
        let number = Some(self.numbers[self.place(key)]).filter(|&number| number != EMPTY)?;
        Some(self.levels[self.levels.partition_point(|level| level.1 <= number) - 1].0 as usize)
    }

    /// The numbers of the keys at `distance`.
    pub(super) fn level(&self, distance: usize) -> Range<usize> {
        let start = |distance| {
            let later = self.levels.partition_point(|level| (level.0 as usize) < distance);
            self.levels.get(later).map_or(self.len() as usize, |level| level.1 as usize)
        };
        start(distance)..start(distance + 1)
    }

    pub(super) fn keys(&self, numbers: Range<usize>) -> impl Iterator<Item = &[u64]> {
        self.keys[numbers.start * self.words..numbers.end * self.words].chunks_exact(self.words)
    }
}
