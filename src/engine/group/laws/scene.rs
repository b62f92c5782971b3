//! What laws are about: the connected sets of slots, and what a player can see in them.

use std::sync::Arc;

use itertools::Itertools;
use puzzengine_model::lean::{LeanSort, LeanSorted};
use puzzengine_model::{Component, Kind, Position, Puzzle, Slot, Transformation, components};

use super::names::Names;
use crate::{exchangeable, regions, whereabouts};

/// A puzzle with a choice of moves.
pub(super) struct Scene<'a> {
    pub puzzle: &'a Puzzle,
    pub generators: &'a [Transformation],
    pub components: Vec<Component>,
    pub names: Names<'a>,
    /// For each slot, the earliest slot that a piece can get to from there.
    regions: Vec<usize>,
    /// Exchanges of two colors, each as pairs of kinds. They generate the recolorings that turn
    /// arrangements into arrangements, and a law must not notice them.
    pub exchanges: Vec<Vec<(Kind, Kind)>>,
    /// For each kind that shows its twist, the first one that exchanges can turn it into.
    pub families: Arc<[Option<Kind>]>,
}

impl<'a> Scene<'a> {
    pub(super) fn new(puzzle: &'a Puzzle, generators: &'a [Transformation]) -> Self {
        let components = components(generators);
        let regions = regions(puzzle.twists.len(), &components);
        let mut exchanges = Vec::new();
        let mut family = (0..puzzle.kinds.len()).map(Kind::new).collect_vec();
        for set in exchangeable(&puzzle.coloring, &regions) {
            for other in &set[1..] {
                let pairs = set[0].iter().copied().zip(other.iter().copied()).collect_vec();
                pairs.iter().for_each(|&(first, kind)| family[kind.index()] = first);
                exchanges.push(pairs);
            }
        }
        let shown = family.into_iter().zip(&puzzle.coloring.shown_twists);
        let families = shown.map(|(family, &twists)| (twists > 1).then_some(family)).collect();
        let names = Names::new(puzzle, components.iter().flat_map(|each| &each.slots));
        Self { puzzle, generators, components, names, regions, exchanges, families }
    }

    /// The kind of the piece that starts in `slot`.
    pub(super) fn kind(&self, slot: Slot) -> Kind {
        self.puzzle.coloring.solved.pieces[slot.index()].kind
    }

    pub(super) fn shown_twists(&self, kind: Kind) -> u32 {
        self.puzzle.coloring.shown_twists[kind.index()]
    }

    pub(super) fn is_exchanged(&self, kind: Kind) -> bool {
        self.exchanges.iter().flatten().any(|&(first, second)| kind == first || kind == second)
    }

    /// Where `generator` takes each slot of `component`, both as places in the component's list.
    pub(super) fn permutation(component: &Component, generator: &Transformation) -> Vec<usize> {
        let place = |&slot| component.slots.partition_point(|&s| s < generator.arrival(slot).slot);
        component.slots.iter().map(place).collect()
    }

    pub(super) fn name(&self, slots: &[Slot]) -> String {
        self.names.of(slots)
    }

    /// The earliest slot that a piece can get to from `slot`.
    pub(super) fn region(&self, slot: Slot) -> Slot {
        Slot::new(self.regions[slot.index()])
    }

    /// `position`, recolored so that each piece lies where the moves can bring it, if any
    /// recoloring does that.
    pub(super) fn recolored(&self, position: &Position) -> Position {
        let coloring = &self.puzzle.coloring;
        let [here, solved] =
            [position, &coloring.solved].map(|it| whereabouts(coloring, it, &self.regions));
        let mut recoloring = (0..here.len()).map(Kind::new).collect_vec();
        for set in &coloring.interchangeable {
            let mut free = by_places(set, &solved);
            let mut unmatched = Vec::new();
            let mut assign = |old: &[Kind], new: &[Kind]| {
                old.iter().zip(new).for_each(|(old, &new)| recoloring[old.index()] = new);
            };
            for (places, color) in by_places(set, &here) {
                match free.iter().position(|each| each.0 == places) {
                    Some(found) => assign(color, free.remove(found).1),
                    None => unmatched.push(color),
                }
            }
            unmatched.lean_sort();
            free.lean_sort_by_key(|each| each.1);
            unmatched.iter().zip(free).for_each(|(old, new)| assign(old, new.1));
        }
        let mut position = position.clone();
        position.pieces.iter_mut().for_each(|piece| piece.kind = recoloring[piece.kind.index()]);
        position
    }
}

/// The colors of `set`, sorted by where their pieces lie.
fn by_places<'a>(
    set: &'a [Vec<Kind>],
    places: &'a [Vec<usize>],
) -> Vec<(Vec<&'a [usize]>, &'a [Kind])> {
    let placed = |color: &'a Vec<Kind>| {
        (color.iter().map(|kind| &places[kind.index()][..]).collect(), &color[..])
    };
    set.iter().map(placed).lean_sorted().collect()
}
