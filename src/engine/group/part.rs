//! What the moves do to each component on its own, with twists left out.

use std::sync::OnceLock;

use itertools::Itertools;
use puzzengine_model::{Arrival, Slot, Transformation, Twists, components};
use rustc_hash::FxHashMap;

use crate::Group;
use crate::blocks::block_systems;
use crate::jordan::{acts_as_giant, may_hold_giants};
use crate::limit::MAX_CHAIN_SLOTS;

/// A component and the permutations of its slots. Its slots go by their index in `slots`.
#[derive(Clone, Debug)]
pub(crate) struct Part {
    pub slots: Vec<Slot>,
    /// The permutations of the generators that move a piece here.
    pub moves: Vec<Transformation>,
    /// Ever coarser block systems, as the block of each slot.
    pub block_systems: Vec<Vec<usize>>,
    /// The size of the smallest blocks, or of the part if it has none, if it is proven that their
    /// pieces can be put in every even order.
    pub giant_size: Option<usize>,
    /// The first part that moves in lockstep with this one, which may be itself.
    pub leader: usize,
    /// For each of the leader's slots, the one here that moves with it.
    pub partners: Vec<usize>,
    /// The group of `moves`, once it is asked for.
    pub group: OnceLock<Group>,
}

/// A part for each component of `generators`.
pub(crate) fn parts(generators: &[Transformation]) -> Vec<Part> {
    let mut index_of = vec![0; generators.first().map_or(0, |each| each.arrivals().len())];
    let mut leaders: FxHashMap<_, Vec<usize>> = FxHashMap::default();
    let mut parts: Vec<Part> = Vec::new();
    for slots in components(generators).into_iter().map(|component| component.slots) {
        for (index, slot) in slots.iter().enumerate() {
            index_of[slot.index()] = index;
        }
        let untwisted: Twists = vec![1; slots.len()].into();
        let moved = |each: &Transformation| {
            slots.iter().filter(|&&slot| each.arrival(slot).slot != slot).count()
        };
        let moved = generators.iter().map(moved).enumerate().filter(|&(_, count)| count > 0);
        let moved = moved.collect_vec();
        let restrict = |&(number, _): &(usize, usize)| {
            let targets = slots.iter().map(|&slot| generators[number].arrival(slot).slot);
            let arrival = |to: Slot| Arrival { slot: Slot::new(index_of[to.index()]), twist: 0 };
            Transformation::new(&untwisted, targets.map(arrival).collect())
        };
        let mut part = Part::new(parts.len(), moved.iter().map(restrict).collect(), slots);
        if !moved.is_empty() {
            let similar = leaders.entry((part.slots.len(), moved)).or_default();
            let matched = |&leader: &usize| Some((leader, parts[leader].partners_in(&part)?));
            match similar.iter().find_map(matched) {
                Some(found) => (part.leader, part.partners) = found,
                None => similar.push(parts.len()),
            }
        }
        parts.push(part);
    }
    parts
}

impl Part {
    fn new(number: usize, moves: Vec<Transformation>, slots: Vec<Slot>) -> Self {
        let size = slots.len();
        let mut giant_size = acts_as_giant(&moves, size, 1).then_some(size);
        let mut systems = Vec::new();
        // Finding blocks takes quadratic time, and without giants so large a part is refused
        // anyway.
        if giant_size.is_none() && (size <= MAX_CHAIN_SLOTS || may_hold_giants(&moves, size)) {
            systems = block_systems(size, &moves);
            if let Some(blocks) = systems.first().and_then(|system| system.iter().max()) {
                let (blocks, size) = (blocks + 1, size / (blocks + 1));
                giant_size = acts_as_giant(&moves, size, blocks).then_some(size);
            }
        }
        Self {
            slots,
            moves,
            block_systems: systems,
            giant_size,
            leader: number,
            partners: (0..size).collect(),
            group: OnceLock::new(),
        }
    }

    /// A pairing of the slots here with those of `other` that every move keeps. The same
    /// generators must move both.
    fn partners_in(&self, other: &Self) -> Option<Vec<usize>> {
        let image = |each: &Transformation, slot| each.arrival(Slot::new(slot)).slot.index();
        (0..self.slots.len()).find_map(|first| {
            let mut partners = vec![usize::MAX; self.slots.len()];
            partners[0] = first;
            let mut open = vec![0];
            while let Some(slot) = open.pop() {
                for (here, there) in self.moves.iter().zip(&other.moves) {
                    let (to, partner) = (image(here, slot), image(there, partners[slot]));
                    if partners[to] == usize::MAX {
                        partners[to] = partner;
                        open.push(to);
                    } else if partners[to] != partner {
                        return None;
                    }
                }
            }
            Some(partners)
        })
    }

    /// The slots, in the order of their partners in the leader.
    pub(crate) fn aligned_slots(&self) -> impl Iterator<Item = Slot> {
        self.partners.iter().map(|&index| self.slots[index])
    }
}
