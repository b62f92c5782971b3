//! The slots that the loops of a puzzle's shapes can change, as a puzzle of its own.

use puzzengine_group::aligned;
use puzzengine_model::{Coloring, Kind, Piece, Position, Slot, Transformation};
use rustc_hash::FxHashMap;

use crate::space::{ReducedPuzzle, Renaming};

/// A reduced puzzle that is reduced once more. The *outer* one is that of the problem.
pub struct Fibre {
    pub puzzle: ReducedPuzzle,
    outer: Coloring,
    /// For each outer slot, a number that it shares with just the slots of its component here.
    regions: Vec<usize>,
    /// For a region and an outer kind, the kind here.
    kinds: FxHashMap<(usize, Kind), Kind>,
}

impl Fibre {
    pub(crate) fn new(outer: &Coloring, generators: &[Transformation]) -> Self {
        let puzzle = ReducedPuzzle::new(outer, generators);
        let mut regions: Vec<usize> = (0..outer.solved.pieces.len()).collect();
        let mut kinds = FxHashMap::default();
        for component in &puzzle.components {
            let region = puzzle.puzzle_slots()[component.slots[0].index()].index();
            for slot in &component.slots {
                let outer_slot = puzzle.puzzle_slots()[slot.index()].index();
                regions[outer_slot] = region;
                let kind = puzzle.coloring.solved.pieces[slot.index()].kind;
                kinds.insert((region, outer.solved.pieces[outer_slot].kind), kind);
            }
        }
        Self { puzzle, outer: outer.clone(), regions, kinds }
    }

    /// An outer position, in any recoloring, as one here. `None` if it differs elsewhere too.
    pub(crate) fn restrict(&self, position: &Position) -> Option<Position> {
        let position = aligned(&self.outer, position, &self.regions)?;
        let piece = |slot: &Slot| {
            let Piece { kind, twist } = position.pieces[slot.index()];
            Some(Piece { kind: *self.kinds.get(&(self.regions[slot.index()], kind))?, twist })
        };
        let pieces = self.puzzle.puzzle_slots().iter().map(piece).collect::<Option<_>>()?;
        Some(Position { pieces }).filter(|restricted| self.puzzle.expand(restricted) == position)
    }

    /// What an outer `renaming` does here, to positions such as `sample`. `None` unless it only
    /// makes the components trade places.
    pub(super) fn follow(&self, renaming: &Renaming, sample: &Position) -> Option<Renaming> {
        let image = self.restrict(&renaming.apply(&self.puzzle.expand(sample)))?;
        let slots = self.puzzle.puzzle_slots();
        let region = |slot: &Slot| self.regions[renaming.slot(slots[slot.index()]).index()];
        let stays_whole =
            |slots: &[Slot]| slots.iter().all(|slot| region(slot) == region(&slots[0]));
        self.puzzle
            .components
            .iter()
            .all(|component| stays_whole(&component.slots))
            .then_some(())?;
        renaming.restricted(slots, &self.puzzle.coloring, [sample, &image])
    }

    /// What lies in an outer `slot`, where `piece` tells that for the slots here.
    pub(super) fn piece(&self, slot: Slot, piece: impl Fn(Slot) -> Option<Piece>) -> Option<Piece> {
        match self.puzzle.puzzle_slots().binary_search(&slot) {
            Ok(here) => Some(self.puzzle.expand_piece(piece(Slot::new(here))?)),
            Err(_) => Some(self.outer.solved.pieces[slot.index()]),
        }
    }
}
