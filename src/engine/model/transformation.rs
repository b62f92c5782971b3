//! What a move or a sequence does, with all pieces told apart.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use num_bigint::BigUint;
use num_integer::Integer;

use crate::Slot;
use crate::control::unwind_if_aborted;

/// For each slot, the number of orientations that a piece has there.
pub type Twists = Arc<[u32]>;

/// Where a piece goes, and the twist that it gains on the way.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Arrival {
    pub slot: Slot,
    pub twist: u32,
}

/// A permutation of the slots, with twists.
#[derive(Clone, Debug)]
pub struct Transformation {
    /// Shared, since a puzzle with thousands of moves hands them to many who only read them.
    arrivals: Arc<[Arrival]>,
    twists: Twists,
}

impl Transformation {
    /// `arrivals[s]` is for the piece that leaves slot `s`. They must be a permutation that keeps
    /// `twists`, with each twist already reduced.
    pub fn new(twists: &Twists, arrivals: Vec<Arrival>) -> Self {
        debug_assert!(
            arrivals
                .iter()
                .zip(twists.iter())
                .all(|(to, &count)| { to.twist < count && twists[to.slot.index()] == count })
        );
        Self { arrivals: arrivals.into(), twists: Arc::clone(twists) }
    }

    pub fn identity(twists: &Twists) -> Self {
        let stay = |index| Arrival { slot: Slot::new(index), twist: 0 };
        Self::new(twists, (0..twists.len()).map(stay).collect())
    }

    pub fn twists(&self) -> &Twists {
        &self.twists
    }

    pub fn arrivals(&self) -> &[Arrival] {
        &self.arrivals
    }

    pub fn arrival(&self, from: Slot) -> Arrival {
        self.arrivals[from.index()]
    }

    /// Whether the piece in `slot` is moved or twisted.
    pub fn touches(&self, slot: Slot) -> bool {
        self.arrival(slot) != Arrival { slot, twist: 0 }
    }

    pub fn is_identity(&self) -> bool {
        !self.slots().any(|slot| self.touches(slot))
    }

    /// This transformation, followed by `next`.
    pub fn then(&self, next: &Self) -> Self {
        // Nearly all long work on a group comes by here.
        unwind_if_aborted();
        let next = next.arrivals();
        let arrivals = self.arrivals.iter().zip(self.twists.iter()).map(move |(first, &count)| {
            let second = next[first.slot.index()];
            let sum = first.twist + second.twist;
            Arrival { slot: second.slot, twist: if sum >= count { sum - count } else { sum } }
        });
        Self { arrivals: arrivals.collect(), twists: Arc::clone(&self.twists) }
    }

    pub fn inverse(&self) -> Self {
        let mut arrivals = self.arrivals.to_vec();
        for (slot, to) in self.slots().zip(self.arrivals()) {
            let twist = if to.twist == 0 { 0 } else { self.twists[slot.index()] - to.twist };
            arrivals[to.slot.index()] = Arrival { slot, twist };
        }
        if arrivals == self.arrivals() { self.clone() } else { Self::new(&self.twists, arrivals) }
    }

    /// What this transformation is once `rotation` has carried it along.
    pub fn conjugated(&self, rotation: &Self) -> Self {
        rotation.inverse().then(self).then(rotation)
    }

    pub fn commutes_with(&self, other: &Self) -> bool {
        let both = |first: &Self, second: &Self, slot: Slot| {
            let (between, to) = (first.arrival(slot), second.arrival(first.arrival(slot).slot));
            (to.slot, (between.twist + to.twist) % self.twists[slot.index()])
        };
        // If they agree on these slots, `other` keeps them, so they agree on the rest.
        let mut touched = self.slots().filter(|&slot| self.touches(slot));
        touched.all(|slot| both(self, other, slot) == both(other, self, slot))
    }

    pub fn power(&self, amount: i64) -> Self {
        let inverse = (amount < 0).then(|| self.inverse());
        let (base, times) = (inverse.as_ref().unwrap_or(self), amount.unsigned_abs());
        match times {
            0 => return Self::identity(&self.twists),
            1 => return inverse.unwrap_or_else(|| self.clone()),
            _ => {}
        }
        let doubled = |done: &Self, bit: u32| match times >> bit & 1 {
            0 => done.then(done),
            _ => done.then(done).then(base),
        };
        let highest = times.ilog2() - 1;
        (0..highest).rev().fold(doubled(base, highest), |done, bit| doubled(&done, bit))
    }

    /// The cycles as the language writes them: each slot with the twist gained on arriving there.
    /// Each starts at its earliest slot, and they come in that order.
    pub fn cycles(&self) -> Vec<Vec<Arrival>> {
        let mut seen = vec![false; self.arrivals.len()];
        let mut cycles = Vec::new();
        for start in self.slots().filter(|&slot| self.touches(slot)) {
            let mut cycle = Vec::new();
            let mut slot = start;
            while !std::mem::replace(&mut seen[slot.index()], true) {
                cycle.push(self.arrival(slot));
                slot = self.arrival(slot).slot;
            }
            if !cycle.is_empty() {
                cycle.rotate_right(1);
                cycles.push(cycle);
            }
        }
        cycles
    }

    /// The least number of repeats that changes nothing.
    pub fn order(&self) -> BigUint {
        self.cycles().iter().fold(BigUint::from(1u32), |order, cycle| {
            let count = u64::from(self.twists[cycle[0].slot.index()]);
            let gained: u64 = cycle.iter().map(|to| u64::from(to.twist)).sum();
            order.lcm(&BigUint::from(cycle.len() as u64 * (count / count.gcd(&gained))))
        })
    }

    fn slots(&self) -> impl Iterator<Item = Slot> + use<> {
        (0..self.arrivals.len()).map(Slot::new)
    }
}

impl PartialEq for Transformation {
    fn eq(&self, other: &Self) -> bool {
        self.arrivals == other.arrivals
    }
}

impl Eq for Transformation {}

impl Hash for Transformation {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.arrivals.hash(state);
    }
}
