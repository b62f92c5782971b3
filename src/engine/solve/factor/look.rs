//! A coarser coloring, as a map of the pieces.

use std::hash::Hash;

use itertools::Itertools;
use num_integer::Integer;
use puzzengine_group::Place;
use puzzengine_model::lean::LeanSorted;
use puzzengine_model::{Coloring, Component, Kind, Piece, Position, Slot};
use puzzengine_search::space::ReducedPuzzle;
use rustc_hash::FxHashMap;

/// What is left to see of a reduced puzzle when some of its kinds are made alike, and some twists
/// are hidden. Whatever solves the puzzle solves each of its looks.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Look {
    /// For each kind of the puzzle: its kind here, and the twist that it gains.
    pub seen_as: Vec<Piece>,
    pub coloring: Coloring,
}

/// What a look shows of one kind. Kinds of one component that agree in `class` and `twists` are
/// alike in it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Mark<Class = usize> {
    pub class: Class,
    /// How many twists show, and the one that is added to a piece's own.
    pub twists: u32,
    pub offset: u32,
}

impl Mark {
    pub(crate) const BLANK: Self = Self::plain(usize::MAX);

    pub(crate) const fn plain(class: usize) -> Self {
        Self { class, twists: 1, offset: 0 }
    }

    /// With as much of the twist of the piece that starts at `place` as that place's group keeps.
    /// Pieces of one cell then look alike when they are solved.
    pub(crate) fn twisted(class: usize, coloring: &Coloring, place: Place) -> Self {
        let piece = coloring.solved.pieces[place.slot.index()];
        let twists = place.modulus.gcd(&coloring.shown_twists[piece.kind.index()]);
        Self { class, twists, offset: (twists - place.residue(piece.twist, twists)) % twists }
    }
}

impl Look {
    pub(crate) fn new<Class: Eq + Hash>(
        reduced: &ReducedPuzzle,
        mark: impl Fn(Kind) -> Mark<Class>,
    ) -> Self {
        let fine = &reduced.coloring;
        let mut component_of = vec![0; fine.shown_twists.len()];
        for (number, component) in reduced.components.iter().enumerate() {
            let kinds = component.slots.iter().map(|slot| fine.solved.pieces[slot.index()].kind);
            kinds.for_each(|kind| component_of[kind.index()] = number);
        }
        let (mut classes, mut shown_twists) = (FxHashMap::default(), Vec::new());
        let seen_as = component_of.iter().enumerate().map(|(kind, component)| {
            let Mark { class, twists, offset } = mark(Kind::new(kind));
            // Only differences of offsets show, so equal looks get equal ones.
            let (kind, first) = *classes.entry((component, class, twists)).or_insert_with(|| {
                shown_twists.push(twists);
                (Kind::new(shown_twists.len() - 1), offset)
            });
            Piece { kind, twist: (offset + twists - first) % twists }
        });
        let seen_as = seen_as.collect();
        let (solved, interchangeable) = (Position { pieces: Vec::new() }, Vec::new());
        let mut look =
            Self { seen_as, coloring: Coloring { solved, shown_twists, interchangeable } };
        look.coloring.solved = look.position(&fine.solved);
        look
    }

    /// The look that shows nothing.
    pub(crate) fn blank(reduced: &ReducedPuzzle) -> Self {
        Self::new(reduced, |_| Mark::BLANK)
    }

    /// All that any of `looks` shows.
    pub(crate) fn joint<'a>(
        reduced: &ReducedPuzzle,
        looks: impl IntoIterator<Item = &'a Self>,
    ) -> Self {
        let both = |first: Self, second: &Self| {
            Self::new(reduced, |kind| {
                let [a, b] = [&first, second].map(|look| look.mark(kind));
                let (twists, common) = (a.twists.lcm(&b.twists), a.twists.gcd(&b.twists));
                let apart = (b.offset + b.twists * a.twists - a.offset) % common;
                let fits =
                    |it: &u32| it % a.twists == a.offset && (it + apart) % b.twists == b.offset;
                let offset = (0..twists).find(fits).expect("the remainders agree");
                Mark { class: (a.class, b.class, apart), twists, offset }
            })
        };
        looks.into_iter().fold(Self::blank(reduced), both)
    }

    fn mark(&self, kind: Kind) -> Mark {
        let Piece { kind, twist } = self.seen_as[kind.index()];
        Mark {
            class: kind.index(),
            twists: self.coloring.shown_twists[kind.index()],
            offset: twist,
        }
    }

    #[inline]
    pub(crate) fn piece(&self, piece: Piece) -> Piece {
        let Piece { kind, twist } = self.seen_as[piece.kind.index()];
        Piece { kind, twist: (piece.twist + twist) % self.coloring.shown_twists[kind.index()] }
    }

    pub(crate) fn position(&self, position: &Position) -> Position {
        Position { pieces: position.pieces.iter().map(|&piece| self.piece(piece)).collect() }
    }

    /// The components in which it shows anything, as a puzzle with this look's kinds.
    pub(crate) fn visible(&self, reduced: &ReducedPuzzle) -> ReducedPuzzle {
        let piece = |slot: &Slot| self.coloring.solved.pieces[slot.index()];
        let shows = |component: &&Component| {
            let first = piece(&component.slots[0]);
            self.coloring.shown_twists[first.kind.index()] > 1
                || component.slots.iter().any(|slot| piece(slot) != first)
        };
        let mut components = reduced.components.iter().filter(shows).cloned().collect_vec();
        let slots = components.iter().flat_map(|it| &it.slots).copied().lean_sorted().collect_vec();
        for slot in components.iter_mut().flat_map(|it| &mut it.slots) {
            *slot = Slot::new(slots.partition_point(|other| other < slot));
        }
        ReducedPuzzle::of_slots(&self.coloring, &reduced.twists, slots, components)
    }

    /// About how many values it has under a group with these `places`. Only laws make them fewer.
    pub(crate) fn arrangements(&self, places: &[Place]) -> f64 {
        let mut in_cell = vec![0u32; places.len()];
        let (mut alike, mut count) = (FxHashMap::default(), 1.0);
        let mut twisted = FxHashMap::default();
        for (place, piece) in places.iter().zip(&self.coloring.solved.pieces) {
            let shown = self.coloring.shown_twists[piece.kind.index()];
            let class = (place.cell, piece.kind, place.residue(piece.twist, shown));
            let (same, all) =
                (alike.entry(class).or_insert(0u32), &mut in_cell[place.cell as usize]);
            (*same, *all) = (*same + 1, *all + 1);
            let twists = shown / shown.gcd(&place.modulus);
            count *= f64::from(*all) / f64::from(*same) * f64::from(twists);
            let least = twisted.entry(place.cell).or_insert(twists);
            *least = twists.min(*least);
        }
        // Where all twists of a cell show, their sum is nearly always fixed.
        twisted.values().fold(count, |count, &twists| count / f64::from(twists))
    }
}
