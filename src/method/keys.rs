//! The positions of a stage as packed keys, which leave out the slots that never change.

use itertools::Itertools;

use super::mechanism::Mechanism;
use crate::lean::LeanSorted;
use crate::puzzle::{Arrival, Coloring, Component, Piece, Position, Slot, Transformation};
use crate::space::{KeyMap, Packing};

/// How the positions of a coloring become keys. A key is in the canonical recoloring.
pub(super) struct Keys {
    /// The slots that a key holds, in ascending order.
    slots: Vec<Slot>,
    /// The coloring of just these slots.
    coloring: Coloring,
    solved: Position,
    packing: Packing,
    /// Every interchangeable color has shown itself within this many of the slots.
    deciding: usize,
}

/// What one transformation does to keys.
pub(super) struct Mover<'a> {
    keys: &'a Keys,
    map: KeyMap<'a>,
    recolors: bool,
}

impl Keys {
    /// In the slots that do not `vary`, every position must be solved and every move idle.
    pub(super) fn new(
        mechanism: &Mechanism,
        coloring: &Coloring,
        varies: impl Fn(Slot) -> bool,
    ) -> Self {
        let piece = |slot: Slot| coloring.solved.pieces[slot.index()];
        let mut shows = vec![false; mechanism.regions.len()];
        for slot in mechanism.slots() {
            let region = mechanism.region(slot);
            shows[region.index()] |=
                piece(slot) != piece(region) || coloring.shown_twists[piece(slot).kind.index()] > 1;
        }
        let may_change = |&slot: &Slot| {
            shows[mechanism.region(slot).index()]
                && (!coloring.interchangeable.is_empty() || varies(slot))
        };
        let slots = mechanism.slots().filter(may_change).collect_vec();
        let region = |kept: &Slot| mechanism.region(slots[kept.index()]);
        let regions =
            (0..slots.len()).map(Slot::new).into_group_map_by(region).into_iter().lean_sorted();
        let components = regions
            .map(|(first, slots)| Component {
                slots,
                twists: mechanism.puzzle.twists[first.index()],
            })
            .collect_vec();
        let solved = Position { pieces: slots.iter().copied().map(piece).collect() };
        let first_region_end = |set: &Vec<Vec<_>>| {
            let holds = |slot: &Slot| set[0].contains(&solved.pieces[slot.index()].kind);
            let holding = components.iter().filter(|component| component.slots.iter().any(holds));
            holding
                .filter_map(|component| component.slots.last())
                .min()
                .map(|last| last.index() + 1)
        };
        let deciding =
            coloring.interchangeable.iter().filter_map(first_region_end).max().unwrap_or(0);
        let kept = Coloring { solved, ..coloring.clone() };
        let packing = Packing::new(&kept, &components);
        Self { slots, coloring: kept, solved: coloring.solved.clone(), packing, deciding }
    }

    pub(super) fn words(&self) -> usize {
        self.packing.words()
    }

    pub(super) fn key(&self, position: &Position) -> Vec<u64> {
        let pieces = self.slots.iter().map(|slot| position.pieces[slot.index()]).collect();
        let mut key = vec![0; self.words()];
        self.packing.pack(&self.coloring.canonical(Position { pieces }), &mut key);
        key
    }

    pub(super) fn position(&self, key: &[u64]) -> Position {
        let mut position = self.solved.clone();
        for (slot, piece) in self.slots.iter().zip(self.packing.unpack(key).pieces) {
            position.pieces[slot.index()] = piece;
        }
        position
    }

    /// What `transformation` does to the slots of a key, by their places in it.
    pub(super) fn restrict(&self, transformation: &Transformation) -> Vec<Arrival> {
        let arrivals = self.slots.iter().map(|&from| {
            let to = transformation.arrival(from);
            Arrival { slot: Slot::new(self.slots.partition_point(|&slot| slot < to.slot)), ..to }
        });
        arrivals.collect()
    }

    /// `arrivals` come from [`Self::restrict`].
    pub(super) fn mover(&self, arrivals: Vec<Arrival>) -> Mover<'_> {
        let recolors =
            arrivals[..self.deciding].iter().enumerate().any(|(from, to)| to.slot.index() != from);
        let map = self.packing.mapping(move |from, Piece { kind, twist }| {
            let to = arrivals[from.index()];
            (
                to.slot,
                Piece {
                    kind,
                    twist: (twist + to.twist) % self.coloring.shown_twists[kind.index()],
                },
            )
        });
        Mover { keys: self, map, recolors }
    }
}

impl Mover<'_> {
    /// The images of `keys`, which lie one after another.
    pub(super) fn apply(&self, keys: &[u64]) -> Vec<u64> {
        let Keys { packing, coloring, .. } = self.keys;
        let mut moved = vec![0; keys.len()];
        self.map.apply_to_all(packing.words(), keys, &mut moved);
        if self.recolors {
            for key in moved.chunks_exact_mut(packing.words()) {
                packing.pack(&coloring.canonical(packing.unpack(key)), key);
            }
        }
        moved
    }
}
