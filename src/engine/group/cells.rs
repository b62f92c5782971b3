//! The orbits of a group on slots and twists, kept up as generators are added.

use num_integer::Integer;
use puzzengine_model::{Slot, Transformation, Twists};

/// What a group cannot change about a piece in `slot`: it stays in its `cell`, and its twist less
/// the slot's `offset` stays the same modulo `modulus`.
#[derive(Clone, Copy, Debug)]
pub struct Place {
    pub slot: Slot,
    pub cell: u32,
    pub offset: u32,
    pub modulus: u32,
}

impl Place {
    /// The part of the twist of a piece here that the group cannot change, if `shown` twists show.
    pub fn residue(self, twist: u32, shown: u32) -> u32 {
        let modulus = self.modulus.gcd(&shown);
        (twist + modulus - self.offset % modulus) % modulus
    }
}

/// A union-find over slots that also tracks twists. The smaller cell is always the one renamed.
pub struct Cells {
    places: Vec<Place>,
    /// Each cell is a ring of slots.
    next: Vec<usize>,
    sizes: Vec<usize>,
}

impl Cells {
    pub(crate) fn new(twists: &Twists) -> Self {
        let alone = |(slot, &modulus)| Place {
            slot: Slot::new(slot),
            cell: slot as u32,
            offset: 0,
            modulus,
        };
        Self {
            places: twists.iter().enumerate().map(alone).collect(),
            next: (0..twists.len()).collect(),
            sizes: vec![1; twists.len()],
        }
    }

    pub fn of(twists: &Twists, generators: &[Transformation]) -> Self {
        let mut cells = Self::new(twists);
        generators.iter().for_each(|each| cells.add(each));
        cells
    }

    /// A slot in the smallest cell that has more than one.
    pub(crate) fn least_mobile(&self) -> Option<Slot> {
        let size = |place: &&Place| self.sizes[place.cell as usize];
        self.places.iter().filter(|place| size(place) > 1).min_by_key(size).map(|place| place.slot)
    }

    pub fn places(&self) -> &[Place] {
        &self.places
    }

    pub(crate) fn cell(&self, slot: Slot) -> u32 {
        self.places[slot.index()].cell
    }

    pub(crate) fn add(&mut self, generator: &Transformation) {
        for (from, arrival) in generator.arrivals().iter().enumerate() {
            let (source, target) = (self.places[from], self.places[arrival.slot.index()]);
            if source.cell == target.cell && source.modulus == 1 {
                continue;
            }
            let gain =
                i64::from(source.offset) + i64::from(arrival.twist) - i64::from(target.offset);
            if source.cell == target.cell {
                self.coarsen(source, gain.gcd(&i64::from(source.modulus)) as u32);
            } else if self.sizes[source.cell as usize] < self.sizes[target.cell as usize] {
                self.merge(source, target, -gain);
            } else {
                self.merge(target, source, gain);
            }
        }
    }

    fn merge(&mut self, small: Place, large: Place, shift: i64) {
        let modulus = small.modulus.gcd(&large.modulus);
        self.coarsen(large, modulus);
        self.update(small.slot, |place| {
            place.offset = (i64::from(place.offset) + shift).rem_euclid(modulus.into()) as u32;
            (place.cell, place.modulus) = (large.cell, modulus);
        });
        self.next.swap(small.slot.index(), large.slot.index());
        self.sizes[large.cell as usize] += self.sizes[small.cell as usize];
    }

    fn coarsen(&mut self, member: Place, modulus: u32) {
        if modulus != member.modulus {
            self.update(member.slot, |place| {
                (place.offset, place.modulus) = (place.offset % modulus, modulus);
            });
        }
    }

    /// Changes every place in the cell of `member`.
    fn update(&mut self, member: Slot, change: impl Fn(&mut Place)) {
        let mut slot = member.index();
        loop {
            change(&mut self.places[slot]);
            slot = self.next[slot];
            if slot == member.index() {
                return;
            }
        }
    }
}
