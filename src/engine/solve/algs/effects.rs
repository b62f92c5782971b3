//! Effects on few pieces, and the list of them in classes.

use std::ops::ControlFlow::{self, Break, Continue};

use itertools::Itertools;
use puzzengine_model::{Arrival, Coloring, Piece, Position, Slot};
use puzzengine_search::space::Symmetries;
use rustc_hash::FxHashMap;

use super::sparse::Sparse;

/// The list ends with the class that brings it to this many effects.
pub(super) const MAX_EFFECTS: usize = 100_000;

/// Why a list of effects broke off.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Limit {
    Effects,
    Work,
}

/// The slots that do not look solved, in ascending order, each with what lies in it.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Changes(pub Vec<(Slot, Piece)>);

#[derive(Debug)]
pub(super) struct Effect {
    pub changes: Changes,
    pub class: usize,
    /// The symmetry that makes this of its class's first effect.
    pub symmetry: usize,
}

/// The effects within some slots, in classes of symmetric ones, those on fewer pieces first.
pub(super) struct Effects<'a> {
    coloring: &'a Coloring,
    symmetries: &'a Symmetries,
    within: &'a [Slot],
    pub list: Vec<Effect>,
    /// The first effect of each class.
    pub leaders: Vec<usize>,
    /// Each arrangement that has come up, with its place in the list if it can be reached.
    known: FxHashMap<Changes, Option<usize>>,
}

impl Changes {
    /// What `sparse` does to the solved coloring.
    pub(super) fn of(coloring: &Coloring, sparse: &Sparse) -> Self {
        let arrived = sparse.arrivals().iter().map(|&(from, to)| {
            let Piece { kind, twist } = coloring.solved.pieces[from.index()];
            (
                to.slot,
                Piece { kind, twist: (twist + to.twist) % coloring.shown_twists[kind.index()] },
            )
        });
        Self::among(coloring, arrived)
    }

    pub(super) fn in_position(coloring: &Coloring, position: &Position) -> Self {
        Self::among(coloring, (0..).map(Slot::new).zip(position.pieces.iter().copied()))
    }

    fn among(coloring: &Coloring, placed: impl Iterator<Item = (Slot, Piece)>) -> Self {
        let changed = placed.filter(|&(slot, piece)| piece != coloring.solved.pieces[slot.index()]);
        Self(changed.sorted_unstable().collect())
    }

    pub(super) fn position(&self, coloring: &Coloring) -> Position {
        let mut position = coloring.solved.clone();
        self.0.iter().for_each(|&(slot, piece)| position.pieces[slot.index()] = piece);
        position
    }

    /// Short cycles that make these changes and touch nothing else.
    pub(super) fn cycles(&self, coloring: &Coloring) -> Sparse {
        let solved = |slot: Slot| coloring.solved.pieces[slot.index()];
        let (mut open, mut arrivals) = (self.0.clone(), Vec::new());
        while !open.is_empty() {
            let (start, wanted) = open.remove(0);
            let mut from = start;
            loop {
                let Piece { kind, twist } = solved(from);
                let takes =
                    |&(to, piece): &(Slot, Piece)| piece.kind == kind && solved(to).kind != kind;
                let closes = |it: &(Slot, Piece)| takes(it) && solved(it.0).kind == wanted.kind;
                let next = open.iter().position(closes).or_else(|| open.iter().position(takes));
                let next = next.filter(|_| kind != wanted.kind);
                let (slot, piece) = next.map_or((start, wanted), |next| open.remove(next));
                let shown = coloring.shown_twists[kind.index()];
                arrivals
                    .push((from, Arrival { slot, twist: (piece.twist + shown - twist) % shown }));
                if slot == start {
                    break;
                }
                from = slot;
            }
        }
        Sparse::new(arrivals)
    }

    /// The same for all recolorings.
    fn canonical(&self, coloring: &Coloring) -> Self {
        if coloring.interchangeable.is_empty() {
            return self.clone();
        }
        Self::in_position(coloring, &coloring.canonical(self.position(coloring)))
    }
}

impl<'a> Effects<'a> {
    /// An empty list. `within` is in ascending order.
    pub(super) fn new(
        coloring: &'a Coloring,
        symmetries: &'a Symmetries,
        within: &'a [Slot],
    ) -> Self {
        let known = [(Changes::default().canonical(coloring), None)].into_iter().collect();
        Self { coloring, symmetries, within, list: Vec::new(), leaders: Vec::new(), known }
    }

    pub(super) fn find(&self, changes: &Changes) -> Option<&Effect> {
        Some(&self.list[(*self.known.get(&changes.canonical(self.coloring))?)?])
    }

    /// Whether `changes` has come up, as an effect or as an arrangement that cannot be reached.
    pub(super) fn knows(&self, changes: &Changes) -> bool {
        self.known.contains_key(&changes.canonical(self.coloring))
    }

    /// How many arrangements have come up.
    pub(super) fn known(&self) -> usize {
        self.known.len()
    }

    /// Notes the new `changes` and its symmetric images, and lists them if the effect `exists`.
    pub(super) fn enter(&mut self, changes: &Changes, exists: bool) -> ControlFlow<Limit> {
        let coloring = self.coloring;
        if exists && self.list.len() >= MAX_EFFECTS {
            return Break(Limit::Effects);
        }
        let class = self.leaders.len();
        self.leaders.extend(exists.then_some(self.list.len()));
        for (symmetry, map) in self.symmetries.elements().iter().enumerate() {
            let image = changes.0.iter().map(|&(slot, piece)| map.image(slot, piece));
            let changes = Changes::among(coloring, image);
            if changes.0.iter().all(|(slot, _)| self.within.binary_search(slot).is_ok()) {
                self.known.entry(changes.canonical(coloring)).or_insert_with(|| {
                    self.list.extend(exists.then_some(Effect { changes, class, symmetry }));
                    exists.then(|| self.list.len() - 1)
                });
            }
        }
        Continue(())
    }
}
