//! The rules of a puzzle, as quick tests on keys.

use std::collections::BTreeSet;

use itertools::Itertools;
use puzzengine_model::{Kind, Puzzle, Sequence, Slot};

use crate::keys::Packing;
use crate::space::ReducedPuzzle;

/// What each of some terms needs.
#[derive(Debug)]
pub(crate) struct Guards {
    guards: Vec<KeyGuard>,
    /// The kind in each slot of the solved puzzle. Off the reduced puzzle it never changes.
    solved: Vec<Kind>,
    puzzle_slots: Vec<Slot>,
    puzzle_kinds: Vec<Kind>,
    /// For each of the puzzle's kinds, the bandages that hold it.
    bandages_of: Vec<Vec<usize>>,
    bandages: usize,
}

#[derive(Debug)]
struct KeyGuard {
    /// A slot, some kinds, and whether it must hold one of them or none.
    tests: Vec<(Slot, BTreeSet<Kind>, bool)>,
    /// For each motion of the term, whether it turns each slot.
    layers: Vec<Vec<bool>>,
}

/// What the guards need to know of one position.
#[derive(Default)]
pub(crate) struct Sight {
    kinds: Vec<Kind>,
    /// For each bandage, the last slot that it was seen in.
    anchors: Vec<Option<usize>>,
    /// Slots that must turn together.
    bonds: Vec<(usize, usize)>,
}

impl Guards {
    pub(crate) fn new(puzzle: &Puzzle, reduced: &ReducedPuzzle, terms: &[Sequence]) -> Self {
        let solved = puzzle.coloring.solved.pieces.iter().map(|piece| piece.kind).collect_vec();
        let mut puzzle_kinds = vec![Kind::new(0); reduced.coloring.shown_twists.len()];
        for (piece, slot) in reduced.coloring.solved.pieces.iter().zip(reduced.puzzle_slots()) {
            puzzle_kinds[piece.kind.index()] = solved[slot.index()];
        }
        let mut bandages_of = vec![Vec::new(); puzzle.kinds.len()];
        for (bandage, kinds) in puzzle.rules.bandages.iter().enumerate() {
            kinds.iter().for_each(|kind| bandages_of[kind.index()].push(bandage));
        }
        let has_bandages = !puzzle.rules.bandages.is_empty();
        let guard = |term: &Sequence| {
            let guard = puzzle.guard(term);
            let needed = guard.needed.into_iter().map(|(slot, kinds)| (slot, kinds, true));
            let barred = guard.barred.into_iter().map(|(slot, kinds)| (slot, kinds, false));
            let layer = |slots: &Vec<Slot>| {
                (0..solved.len())
                    .map(|slot| slots.binary_search(&Slot::new(slot)).is_ok())
                    .collect()
            };
            KeyGuard {
                tests: needed.chain(barred).collect(),
                layers: guard.layers.iter().filter(|_| has_bandages).map(layer).collect(),
            }
        };
        Self {
            guards: terms.iter().map(guard).collect(),
            puzzle_slots: reduced.puzzle_slots().to_vec(),
            bandages: puzzle.rules.bandages.len(),
            solved,
            puzzle_kinds,
            bandages_of,
        }
    }

    pub(crate) fn look_at(&self, packing: &Packing, key: &[u64], sight: &mut Sight) {
        let Sight { kinds, anchors, bonds } = sight;
        kinds.clone_from(&self.solved);
        for (slot, whole) in self.puzzle_slots.iter().enumerate() {
            let kind = packing.piece(key, Slot::new(slot)).kind;
            kinds[whole.index()] = self.puzzle_kinds[kind.index()];
        }
        bonds.clear();
        anchors.clear();
        anchors.resize(self.bandages, None);
        for (slot, kind) in kinds.iter().enumerate().take_while(|_| self.bandages > 0) {
            for &bandage in &self.bandages_of[kind.index()] {
                bonds.extend(anchors[bandage].replace(slot).map(|before| (before, slot)));
            }
        }
    }

    pub(crate) fn allows(&self, term: usize, Sight { kinds, bonds, .. }: &Sight) -> bool {
        let KeyGuard { tests, layers } = &self.guards[term];
        tests.iter().all(|(slot, set, holds)| set.contains(&kinds[slot.index()]) == *holds)
            && layers.iter().all(|layer| bonds.iter().all(|&(a, b)| layer[a] == layer[b]))
    }
}
