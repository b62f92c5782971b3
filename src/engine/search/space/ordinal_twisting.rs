//! The digit of an ordinal that says how one component's pieces are twisted.

use itertools::Itertools;
use num_integer::Integer;
use puzzengine_model::{Coloring, Component, Kind, Piece, Slot, Transformation};
use rustc_hash::FxHashMap;

/// Numbers the twists that show in a component, slot by slot.
#[derive(Clone, Debug)]
pub(super) struct Twisting {
    slots: Vec<Slot>,
    law: Law,
    /// Whether the number means the same however the pieces are arranged.
    pub ignores_kinds: bool,
    pub size: u64,
}

/// What no term changes, and so need not be stored.
#[derive(Clone, Debug)]
enum Law {
    /// The sum of the twists has this residue, so the last slot needs fewer values.
    Sum { modulus: u32, residue: u32 },
    /// Each twist is its slot's offset plus its kind's, modulo `modulus`.
    Frame { modulus: u32, of_slot: FxHashMap<Slot, u32>, of_kind: FxHashMap<Kind, u32> },
}

impl Twisting {
    /// `recolors` says that pieces here may change their kind. `None` if the twists are too many.
    pub(super) fn new(
        coloring: &Coloring,
        component: &Component,
        terms: &[&Transformation],
        recolors: bool,
    ) -> Option<Self> {
        let kinds = component.slots.iter().map(|slot| coloring.solved.pieces[slot.index()].kind);
        let shown = kinds.map(|kind| coloring.shown_twists[kind.index()]).collect_vec();
        let common = shown.iter().fold(0, |gcd, each| each.gcd(&gcd));
        let frame =
            (common > 1 && !recolors).then(|| Law::frame(coloring, component, terms, common));
        let law = frame.flatten().unwrap_or_else(|| Law::sum(coloring, component, terms, common));
        let product =
            |step| shown.iter().try_fold(1u64, |all, each| all.checked_mul(u64::from(each / step)));
        let (size, offsets_agree) = match &law {
            Law::Sum { modulus, .. } => (product(1)? / u64::from(*modulus), true),
            Law::Frame { modulus, of_kind, .. } => {
                (product(*modulus)?, of_kind.values().all_equal())
            }
        };
        let ignores_kinds = offsets_agree && shown.iter().all_equal();
        Some(Self { slots: component.slots.clone(), law, ignores_kinds, size })
    }

    #[inline(always)]
    pub(super) fn ordinal(&self, shown_twists: &[u32], piece_in: impl Fn(Slot) -> Piece) -> u64 {
        let number = |step: u32| {
            self.slots.iter().map(|&slot| piece_in(slot)).fold(0, |ordinal, piece| {
                ordinal * u64::from(shown_twists[piece.kind.index()] / step)
                    + u64::from(piece.twist / step)
            })
        };
        match self.law {
            Law::Sum { modulus, .. } => number(1) / u64::from(modulus),
            Law::Frame { modulus, .. } => number(modulus),
        }
    }

    /// Sets the twists in this component. Unless it ignores the kinds, they must be in place.
    pub(super) fn position_at(&self, shown_twists: &[u32], ordinal: u64, pieces: &mut [Piece]) {
        let mut spell = |mut rest: u64, step: u32| {
            for slot in self.slots.iter().rev() {
                let piece = &mut pieces[slot.index()];
                let digit;
                (rest, digit) = rest.div_rem(&u64::from(shown_twists[piece.kind.index()] / step));
                piece.twist = digit as u32 * step;
            }
        };
        match &self.law {
            &Law::Sum { modulus, residue } => {
                spell(ordinal * u64::from(modulus), 1);
                let sum = twist_sum(&self.slots, modulus, |slot| pieces[slot.index()].twist);
                let last = self.slots[self.slots.len() - 1];
                pieces[last.index()].twist += (residue + modulus - sum) % modulus;
            }
            Law::Frame { modulus, of_slot, of_kind } => {
                spell(ordinal, *modulus);
                for slot in &self.slots {
                    let piece = &mut pieces[slot.index()];
                    piece.twist += (of_slot[slot] + of_kind[&piece.kind]) % modulus;
                }
            }
        }
    }
}

impl Law {
    /// `common` divides the number of twists that each piece shows.
    fn sum(
        coloring: &Coloring,
        component: &Component,
        terms: &[&Transformation],
        common: u32,
    ) -> Self {
        let slots = &component.slots;
        let gains =
            terms.iter().map(|term| twist_sum(slots, common, |slot| term.arrival(slot).twist));
        let modulus = gains.fold(common, |gcd, gain| gcd.gcd(&gain));
        let residue = twist_sum(slots, modulus, |slot| coloring.solved.pieces[slot.index()].twist);
        Self::Sum { modulus, residue }
    }

    /// Finds the offsets along a spanning tree. `None` if they hold only modulo 1.
    fn frame(
        coloring: &Coloring,
        component: &Component,
        terms: &[&Transformation],
        common: u32,
    ) -> Option<Self> {
        let mut modulus = common;
        let mut of_slot = FxHashMap::from_iter([(component.slots[0], 0)]);
        let mut open = vec![component.slots[0]];
        while let Some(from) = open.pop() {
            for to in terms.iter().map(|term| term.arrival(from)) {
                let offset = (of_slot[&from] + to.twist) % common;
                let known = of_slot.entry(to.slot).or_insert_with(|| {
                    open.push(to.slot);
                    offset
                });
                modulus = modulus.gcd(&known.abs_diff(offset));
            }
        }
        let mut of_kind = FxHashMap::default();
        for slot in &component.slots {
            let piece = coloring.solved.pieces[slot.index()];
            let offset = (piece.twist + common - of_slot.get(slot)?) % common;
            modulus = modulus.gcd(&of_kind.entry(piece.kind).or_insert(offset).abs_diff(offset));
        }
        of_kind.values_mut().for_each(|offset| *offset %= modulus);
        (modulus > 1).then_some(Self::Frame { modulus, of_slot, of_kind })
    }
}

fn twist_sum(slots: &[Slot], modulus: u32, twist_in: impl Fn(Slot) -> u32) -> u32 {
    (slots.iter().map(|&slot| u64::from(twist_in(slot))).sum::<u64>() % u64::from(modulus)) as u32
}
