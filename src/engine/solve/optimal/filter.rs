//! Bloom filters of keys, in which a key has four bits of one word.
//!
//! A filter never misses a key that was added. At 16 bits a key it lets through about one other key
//! in 200, and the search drops those a term or two later.

use std::sync::atomic::{AtomicU64, Ordering};

use puzzengine_search::keys::hash;
use puzzengine_search::store::{Words, prefetch};

use super::walker::Layer;

/// Where some keys lie in a filter: one thread's working space.
#[derive(Default)]
pub(super) struct Probes(Vec<(usize, u64)>);

impl Probes {
    /// Adds `keys`, which are `words` long each, to `filter`.
    pub(super) fn add(&mut self, filter: &[AtomicU64], keys: &[u64], words: usize) {
        self.locate(filter, keys, words);
        for &(place, bits) in &self.0 {
            filter[place].fetch_or(bits, Ordering::Relaxed);
        }
    }

    /// Drops nodes that are not in `filter`.
    pub(super) fn sift(&mut self, filter: &[u64], layer: &mut Layer, words: usize) {
        self.locate(filter, &layer.keys, words);
        let passes = |&(place, bits): &(usize, u64)| filter[place] & bits == bits;
        layer.keep(|node| passes(&self.0[node]));
    }

    /// Drops nodes that are in none of `filters`.
    pub(super) fn sift_all(&mut self, filters: &[Words], layer: &mut Layer, words: usize) {
        let mut passes = vec![false; layer.steps.len()];
        for filter in filters {
            self.locate(filter, &layer.keys, words);
            for (passes, &(place, bits)) in passes.iter_mut().zip(&self.0) {
                *passes |= filter[place] & bits == bits;
            }
        }
        layer.keep(|node| passes[node]);
    }

    #[inline(always)]
    fn locate<Word>(&mut self, filter: &[Word], keys: &[u64], words: usize) {
        let probe = |key: &[u64]| {
            let hash = hash(key);
            let place = ((u128::from(hash) * filter.len() as u128) >> 64) as usize;
            prefetch(filter.as_ptr().wrapping_add(place));
            let bit = |shift: u32| 1 << ((hash >> shift) % 64);
            (place, bit(0) | bit(6) | bit(12) | bit(18))
        };
        self.0.clear();
        match words {
            1 => self.0.extend(keys.chunks_exact(1).map(probe)),
            2 => self.0.extend(keys.chunks_exact(2).map(probe)),
            _ => self.0.extend(keys.chunks_exact(words).map(probe)),
        }
    }
}
