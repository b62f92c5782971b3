//! One symmetry, as a map of slots, kinds and twists.

use itertools::Itertools;
use puzzengine_model::{Arrival, Coloring, Kind, Piece, Position, Slot};

use super::terms::Terms;

/// A map of positions that keeps the solved one, and turns each term into a term of the same
/// metric.
#[derive(Clone, Debug)]
pub struct Symmetry {
    slots: Vec<SlotImage>,
    kinds: Vec<KindImage>,
    effects: Vec<u32>,
    terms: Vec<Vec<usize>>,
}

/// Where a slot's piece goes. Its twist becomes `unit * twist + offset`, with one unit for a whole
/// component.
#[derive(Clone, Copy, Debug)]
pub(super) struct SlotImage {
    pub slot: Slot,
    pub unit: u64,
    pub offset: u64,
}

/// What a kind becomes, and the further twist that leaves its solved pieces solved.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct KindImage {
    kind: Kind,
    offset: u64,
    shown_twists: u64,
}

impl Symmetry {
    /// What becomes of the kinds follows from the solved position.
    pub(super) fn new(
        slots: Vec<SlotImage>,
        effects: Vec<u32>,
        coloring: &Coloring,
        terms: &Terms,
    ) -> Self {
        let unseen = KindImage { kind: Kind::new(0), offset: 0, shown_twists: 1 };
        let mut kinds = vec![unseen; coloring.shown_twists.len()];
        for (piece, to) in coloring.solved.pieces.iter().zip(&slots) {
            let Piece { kind, twist } = coloring.solved.pieces[to.slot.index()];
            let shown_twists = u64::from(coloring.shown_twists[piece.kind.index()]);
            let gained = (to.unit * u64::from(piece.twist) + to.offset) % shown_twists;
            let offset = (u64::from(twist) + shown_twists - gained) % shown_twists;
            kinds[piece.kind.index()] = KindImage { kind, offset, shown_twists };
        }
        let in_metric = |(effect_of, term_with): (&Vec<usize>, &Vec<Option<usize>>)| {
            let image = |(term, &effect): (usize, &usize)| {
                let becomes = effects[effect] as usize;
                term_with[becomes].filter(|_| becomes != effect).unwrap_or(term)
            };
            effect_of.iter().enumerate().map(image).collect()
        };
        let terms = terms.effect_of.iter().zip(&terms.term_with).map(in_metric).collect();
        Self { slots, kinds, effects, terms }
    }

    pub(super) fn identity(coloring: &Coloring, terms: &Terms) -> Self {
        let stay = |slot| SlotImage { slot: Slot::new(slot), unit: 1, offset: 0 };
        let slots = (0..terms.moduli.len()).map(stay).collect();
        Self::new(slots, (0..).take(terms.len()).collect(), coloring, terms)
    }

    /// This symmetry, followed by `next`.
    pub(super) fn then(&self, next: &Self, coloring: &Coloring, terms: &Terms) -> Self {
        let slots = self.slots.iter().zip(&terms.moduli).map(|(first, &modulus)| {
            let (second, modulus) = (next.slots[first.slot.index()], u64::from(modulus));
            let offset = (second.unit * first.offset + second.offset) % modulus;
            SlotImage { slot: second.slot, unit: second.unit * first.unit % modulus, offset }
        });
        let effects = self.effects.iter().map(|&effect| next.effects[effect as usize]).collect();
        Self::new(slots.collect(), effects, coloring, terms)
    }

    /// The permutation of the terms' effects, which tells this symmetry from all others.
    pub(super) fn effect_images(&self) -> &[u32] {
        &self.effects
    }

    /// Where `piece` in `slot` goes, and what it becomes.
    pub fn image(&self, slot: Slot, piece: Piece) -> (Slot, Piece) {
        let (to, becomes) = (self.slots[slot.index()], self.kinds[piece.kind.index()]);
        let twist = to.unit * u64::from(piece.twist) + to.offset + becomes.offset;
        (to.slot, Piece { kind: becomes.kind, twist: (twist % becomes.shown_twists) as u32 })
    }

    pub fn slot(&self, slot: Slot) -> Slot {
        self.slots[slot.index()].slot
    }

    pub fn kind(&self, kind: Kind) -> Kind {
        self.kinds[kind.index()].kind
    }

    /// The image of `position`, with its colors as they fall.
    pub fn apply(&self, position: &Position) -> Position {
        let mut pieces = position.pieces.clone();
        for (slot, &piece) in position.pieces.iter().enumerate() {
            let (to, piece) = self.image(Slot::new(slot), piece);
            pieces[to.index()] = piece;
        }
        Position { pieces }
    }

    /// The term that does to images what term `index` does to positions. Terms that differ only in
    /// twists that never show may share an image.
    pub fn term(&self, metric: usize, index: usize) -> usize {
        self.terms[metric][index]
    }

    /// Checks that this is a symmetry, without relying on how it was found.
    pub(super) fn holds(&self, coloring: &Coloring, terms: &Terms) -> bool {
        let shows_alike = |(image, &shown): (&KindImage, &u32)| {
            coloring.shown_twists[image.kind.index()] == shown
        };
        self.kinds.iter().zip(&coloring.shown_twists).all(shows_alike)
            && self.kinds.iter().map(|image| image.kind).all_unique()
            && self.apply(&coloring.solved) == coloring.solved
            && (0..terms.len()).all(|effect| self.conjugates(effect, terms))
            && coloring.interchangeable.iter().all(|set| self.keeps_interchangeable(set, coloring))
    }

    fn conjugates(&self, effect: usize, terms: &Terms) -> bool {
        let becomes = self.effects[effect] as usize;
        let (before, after) = (&terms.effects[effect], &terms.effects[becomes]);
        let is_matched = |&(from, arrival): &(Slot, Arrival)| {
            let (start, end) = (self.slots[from.index()], self.slots[arrival.slot.index()]);
            let modulus = u64::from(terms.moduli[from.index()]);
            let twist = end.unit * u64::from(arrival.twist) + end.offset + modulus - start.offset;
            let arrival = Arrival { slot: end.slot, twist: (twist % modulus) as u32 };
            start.unit == end.unit && after.binary_search(&(start.slot, arrival)).is_ok()
        };
        terms.membership(effect).eq(terms.membership(becomes))
            && before.len() == after.len()
            && before.iter().all(is_matched)
    }

    /// Whether `set` becomes an interchangeable set, color by color and with its twists still
    /// alike.
    fn keeps_interchangeable(&self, set: &[Vec<Kind>], coloring: &Coloring) -> bool {
        let image = |kind: &Kind| self.kinds[kind.index()];
        let goes_to = |target: &Vec<Vec<Kind>>| {
            let places = |color: &Vec<Kind>| -> Option<Vec<(usize, u64)>> {
                let becomes = target.iter().find(|other| other.contains(&image(&color[0]).kind))?;
                let place = |to: KindImage| {
                    Some((becomes.iter().position(|&kind| kind == to.kind)?, to.offset))
                };
                color.iter().map(image).map(place).collect()
            };
            target.len() == set.len()
                && matches!(set.iter().map(places).all_equal_value(), Ok(Some(_)))
        };
        coloring.interchangeable.iter().any(goes_to)
    }
}
