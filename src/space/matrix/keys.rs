//! Keys numbered in the order in which they were added.

use crate::store::prefetch;

/// A list of distinct keys of one length, which can also be searched.
///
/// Setting up a matrix is mostly look-ups in these. An open table of numbers, at most half full,
/// does them in bulk about three times as fast as a general hash map.
#[derive(Clone)]
pub(super) struct Keys {
    words: usize,
    keys: Vec<u64>,
    /// A power of two long.
    numbers: Vec<u32>,
}

/// The number of a key that is not there.
pub(super) const MISSING: u32 = u32::MAX;

/// A hash whose low bits depend on all of the key.
#[inline]
pub(super) fn hash(key: &[u64]) -> u64 {
    key.iter().fold(0x243F_6A88_85A3_08D3, |hash, &word| {
        let product = u128::from(hash ^ word) * 0x9E37_79B9_7F4A_7C15;
        (product as u64 ^ (product >> 64) as u64)
            .wrapping_mul(0xD6E8_FEB8_6659_FD93)
            .rotate_left(32)
    })
}

impl Keys {
    pub(super) fn with_capacity(words: usize, capacity: usize) -> Self {
        let numbers = vec![MISSING; (2 * capacity).next_power_of_two()];
        Self { words, keys: Vec::with_capacity(capacity * words), numbers }
    }

    /// The keys of `flat`, numbered in ascending order.
    pub(super) fn sorted(words: usize, mut flat: Vec<u64>) -> Self {
        let mut keys = Self::with_capacity(words, flat.len() / words);
        if words == 1 {
            flat.sort_unstable();
            flat.into_iter().for_each(|key| _ = keys.add(&[key]));
        } else {
            let mut order: Vec<&[u64]> = flat.chunks_exact(words).collect();
            order.sort_unstable();
            order.into_iter().for_each(|key| _ = keys.add(key));
        }
        keys
    }

    /// The memory for each key, at most.
    pub(super) fn bytes_each(words: usize) -> u64 {
        8 * words as u64 + 16
    }

    pub(super) fn bytes(&self) -> u64 {
        (size_of_val(self.all()) + size_of_val(self.numbers.as_slice())) as u64
    }

    pub(super) fn words(&self) -> usize {
        self.words
    }

    pub(super) fn len(&self) -> usize {
        self.keys.len() / self.words
    }

    #[inline]
    pub(super) fn get(&self, number: usize) -> &[u64] {
        &self.keys[number * self.words..][..self.words]
    }

    /// One key after another.
    pub(super) fn all(&self) -> &[u64] {
        &self.keys
    }

    pub(super) fn find(&self, key: &[u64]) -> Option<u32> {
        Some(self.numbers[self.place(key)]).filter(|&number| number != MISSING)
    }

    /// The number of each of `keys`, or [`MISSING`].
    pub(super) fn find_all(&self, keys: &[u64]) -> Vec<u32> {
        if self.words > 1 {
            return keys
                .chunks_exact(self.words)
                .map(|key| self.numbers[self.place(key)])
                .collect();
        }
        // Passes without a branch let the cache misses of many look-ups overlap.
        let mask = self.numbers.len() - 1;
        let mut found = vec![MISSING; keys.len()];
        let mut open: Vec<(u32, u32)> =
            (0..).zip(keys).map(|(index, &key)| (index, hash(&[key]) as u32)).collect();
        let key_at =
            |index: u32, found: &[u32]| (found[index as usize] as usize).min(self.keys.len() - 1);
        while !open.is_empty() {
            open.iter().for_each(|&(index, place)| {
                found[index as usize] = self.numbers[place as usize & mask]
            });
            for &(index, _) in &open {
                prefetch(&self.keys[key_at(index, &found)]);
            }
            let mut still_open = 0;
            for next in 0..open.len() {
                let (index, place) = open[next];
                let number = found[index as usize];
                let there = self.keys[key_at(index, &found)];
                open[still_open] = (index, place.wrapping_add(1));
                still_open += usize::from((number != MISSING) & (there != keys[index as usize]));
            }
            open.truncate(still_open);
        }
        found
    }

    /// The number of `key`, which is added if it is new.
    #[inline]
    pub(super) fn add(&mut self, key: &[u64]) -> u32 {
        let place = self.place(key);
        if self.numbers[place] != MISSING {
            return self.numbers[place];
        }
        let number = self.len();
        self.numbers[place] = number as u32;
        self.keys.extend_from_slice(key);
        if 2 * (number + 1) > self.numbers.len() {
            self.grow();
        }
        number as u32
    }

    fn grow(&mut self) {
        self.numbers = vec![MISSING; 2 * self.numbers.len()];
        for number in 0..self.len() {
            let place = self.place(self.get(number));
            self.numbers[place] = number as u32;
        }
    }

    /// Where the number of `key` is, or would go.
    #[inline]
    fn place(&self, key: &[u64]) -> usize {
        let mask = self.numbers.len() - 1;
        let mut place = hash(key) as u32 as usize & mask;
        loop {
            let number = self.numbers[place];
            let is_it = || match *key {
                [word] => self.keys[number as usize] == word,
                _ => self.get(number as usize) == key,
            };
            if number == MISSING || is_it() {
                return place;
            }
            place = (place + 1) & mask;
        }
    }
}
