//! A number that a player can read off a position. These are the variables of the laws.

use std::sync::Arc;

use itertools::Itertools;
use puzzengine_model::lean::LeanSorted;
use puzzengine_model::{Component, Kind, Position, Slot};

use super::character::Character;
use super::orientation::Orientation;
use super::scene::Scene;

/// A residue that is zero when solved.
#[derive(Clone, Debug)]
pub(super) struct Reading {
    pub modulus: u64,
    pub component: usize,
    pub source: Source,
}

/// What is read.
#[derive(Clone, Debug)]
pub(super) enum Source {
    /// The sum of the twists in `slots`, counted in steps of `unit`.
    Twist {
        slots: Vec<Slot>,
        unit: u64,
    },
    /// The twist that all pieces share, in steps of the rule's stride.
    Shared(Arc<Orientation>),
    Parity(Distinct),
    /// The sum of the numbers of the slots in which pieces of this kind lie.
    Place {
        kind: Kind,
        numbers: Vec<(Slot, u64)>,
    },
    Class(Distinct, Character),
}

/// The slots of a component whose pieces all look different, and where each starts.
#[derive(Clone, Debug)]
pub(super) struct Distinct {
    slots: Vec<Slot>,
    homes: Vec<(Kind, usize)>,
}

impl Distinct {
    pub(super) fn new(scene: &Scene, component: &Component) -> Option<Self> {
        let homes = component
            .slots
            .iter()
            .map(|&slot| scene.kind(slot))
            .zip(0..)
            .lean_sorted()
            .collect_vec();
        let distinct = homes.len() > 1 && homes.iter().tuple_windows().all(|(a, b)| a.0 != b.0);
        distinct.then(|| Self { slots: component.slots.clone(), homes })
    }

    pub(super) fn home(&self, kind: Kind) -> Option<usize> {
        Some(self.homes[self.homes.binary_search_by_key(&kind, |home| home.0).ok()?].1)
    }

    /// Where the piece from each slot is now.
    fn permutation(&self, position: &Position) -> Option<Vec<usize>> {
        let mut targets = vec![None; self.slots.len()];
        for (place, slot) in self.slots.iter().enumerate() {
            targets[self.home(position.pieces[slot.index()].kind)?] = Some(place);
        }
        targets.into_iter().collect()
    }
}

impl Reading {
    /// `None` if the reading means nothing here, because an earlier law is broken or the moves
    /// cannot make the permutation.
    pub(super) fn value(&self, position: &Position) -> Option<u64> {
        let piece = |slot: &Slot| position.pieces[slot.index()];
        let value = match &self.source {
            Source::Twist { slots, unit } => {
                let sum: u64 = slots.iter().map(|slot| u64::from(piece(slot).twist)).sum();
                sum.is_multiple_of(*unit).then(|| sum / unit)?
            }
            Source::Shared(rule) => rule.shift(position)? / rule.stride,
            Source::Parity(pieces) => parity(pieces.permutation(position)?),
            Source::Place { kind, numbers } => {
                numbers.iter().filter(|each| piece(&each.0).kind == *kind).map(|each| each.1).sum()
            }
            Source::Class(pieces, character) => character.value(pieces.permutation(position)?)?,
        };
        Some(value % self.modulus)
    }

    /// The slot and the unit, if this is the twist in one slot.
    pub(super) fn slot(&self) -> Option<(Slot, u64)> {
        match &self.source {
            Source::Twist { slots, unit } if slots.len() == 1 => Some((slots[0], *unit)),
            _ => None,
        }
    }
}

pub(super) fn parity(mut targets: Vec<usize>) -> u64 {
    let mut swaps = 0;
    for place in 0..targets.len() {
        while targets[place] != place {
            let other = targets[place];
            targets.swap(place, other);
            swaps += 1;
        }
    }
    swaps % 2
}
