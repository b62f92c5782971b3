//! Recognises alternating and symmetric groups by Jordan's theorem.
//!
//! A transitive group on n points that has a cycle of prime length p, with n/2 < p < n - 2, holds
//! every even permutation. About one element in log n of such a group has one, so a few random
//! elements find the proof. Not finding it only means that the slow way is taken.

use itertools::Itertools;
use puzzengine_model::Transformation;

use crate::mixer::Mixer;

/// Random elements for each bit of the number of slots.
const TRIES_PER_BIT: usize = 25;

/// Whether it is proven that, within each of `blocks` blocks of `size` slots, the transitive group
/// of `moves` holds every even permutation.
pub(crate) fn acts_as_giant(moves: &[Transformation], size: usize, blocks: usize) -> bool {
    let primes = jordan_primes(size, blocks);
    if primes.is_empty() {
        return false;
    }
    let mut mixer = Mixer::thorough(moves);
    (0..tries(size)).any(|_| {
        let cycles = mixer.draw().cycles();
        cycles.iter().any(|cycle| dividing(&primes, cycle.len()).is_some())
    })
}

/// False if no random element has a cycle that would prove a giant in blocks of any size.
pub(crate) fn may_hold_giants(moves: &[Transformation], slots: usize) -> bool {
    // Such a prime is above the number of blocks, and above half their size.
    let has_large_prime = |length: usize| {
        let without = |mut rest: usize, factor| {
            while rest.is_multiple_of(factor) {
                rest /= factor;
            }
            rest
        };
        length > 1 && (2..=(slots / 2).isqrt()).fold(length, without) > 1
    };
    let mut mixer = Mixer::thorough(moves);
    (0..tries(slots)).any(|_| {
        let cycles = mixer.draw().cycles();
        cycles.iter().map(Vec::len).unique().any(has_large_prime)
    })
}

/// The primes that Jordan's theorem takes for a block of `size` slots. They are larger than the
/// number of blocks, so a cycle whose length one divides has a power that is such a cycle within
/// a block.
pub(crate) fn jordan_primes(size: usize, blocks: usize) -> Vec<usize> {
    let is_prime = |&n: &usize| n > 1 && (2..=n.isqrt()).all(|factor| !n.is_multiple_of(factor));
    (blocks.max(size / 2) + 1..size.saturating_sub(2)).filter(is_prime).collect()
}

pub(crate) fn dividing(primes: &[usize], length: usize) -> Option<usize> {
    primes.iter().copied().take_while(|&prime| prime <= length).find(|&p| length.is_multiple_of(p))
}

/// Enough random elements that a giant on `size` slots is missed less than once in 10,000 times.
pub(crate) fn tries(size: usize) -> usize {
    TRIES_PER_BIT * size.ilog2() as usize
}
