//! Twists that never change, follow from a piece's place, or change only all at once.

use std::sync::Arc;

use itertools::Itertools;
use num_bigint::BigUint;
use num_integer::Integer;
use puzzengine_model::{Component, Kind, Position, Slot};

use super::Ratio;
use super::numbering::Numbering;
use super::scene::Scene;

/// A piece's family of kinds, and its twist minus the number of its slot.
type Mark = (Kind, u64);

/// In one component, each move adds the same amount to the marks of all the pieces.
#[derive(Clone, Debug)]
pub(super) struct Orientation {
    pub slots: Vec<Slot>,
    pub numbering: Numbering,
    /// What the moves add is a multiple of this. It is the modulus if they add nothing.
    pub stride: u64,
    /// For each kind that shows its twist, its family.
    families: Arc<[Option<Kind>]>,
    /// In ascending order.
    solved: Vec<Mark>,
}

impl Orientation {
    /// The rule for the largest modulus above 1 that has one.
    pub(super) fn find(scene: &Scene, component: &Component) -> Option<Self> {
        let shown = component.slots.iter().map(|&slot| scene.shown_twists(scene.kind(slot)));
        let twists = shown.filter(|&shown| shown > 1).reduce(|a, b| a.gcd(&b))?;
        (component.slots.len() > 1).then_some(())?;
        let numbering = Numbering::of_twists(component, scene.generators, twists.into());
        (numbering.modulus > 1).then_some(())?;
        let stride = numbering.amounts.iter().fold(numbering.modulus, |all, each| all.gcd(each));
        let families = Arc::clone(&scene.families);
        let slots = component.slots.clone();
        let mut rule = Self { slots, numbering, stride, families, solved: Vec::new() };
        rule.solved =
            rule.marks(&scene.puzzle.coloring.solved).map(|each| each.1).sorted().collect();
        Some(rule)
    }

    pub(super) fn modulus(&self) -> u64 {
        self.numbering.modulus
    }

    pub(super) fn has_offsets(&self) -> bool {
        self.numbering.numbers.iter().any(|&number| number != 0)
    }

    pub(super) fn has_alike_pieces(&self) -> bool {
        self.solved.iter().tuple_windows().any(|(a, b)| a.0 == b.0)
    }

    pub(super) fn hides_twists(&self) -> bool {
        self.solved.len() < self.slots.len()
    }

    fn marks(&self, position: &Position) -> impl Iterator<Item = (Slot, Mark)> {
        self.slots.iter().zip(&self.numbering.numbers).filter_map(|(&slot, number)| {
            let piece = position.pieces[slot.index()];
            let value = (u64::from(piece.twist) + self.modulus() - number) % self.modulus();
            Some((slot, (self.families[piece.kind.index()]?, value)))
        })
    }

    /// The amounts that moves can add, and that turn the solved marks into `marks`.
    fn shifts_to(&self, marks: &[Mark]) -> Vec<u64> {
        let modulus = self.modulus();
        let (family, first) = self.solved[0];
        let alike = marks.iter().filter(|mark| mark.0 == family).dedup();
        let shifts = alike.map(|mark| (mark.1 + modulus - first) % modulus);
        let fits = |&shift: &u64| {
            let shifted =
                self.solved.iter().map(|&(family, value)| (family, (value + shift) % modulus));
            shift.is_multiple_of(self.stride) && shifted.sorted().eq(marks.iter().copied())
        };
        shifts.filter(fits).collect()
    }

    /// The least amount that all marks have gained, or `None` if `position` breaks the rule.
    pub(super) fn shift(&self, position: &Position) -> Option<u64> {
        let marks = self.marks(position).map(|each| each.1).sorted().collect_vec();
        self.shifts_to(&marks).into_iter().min()
    }

    /// How many of the amounts that moves can add look different.
    pub(super) fn visible_shifts(&self) -> u64 {
        self.modulus() / self.stride / self.shifts_to(&self.solved).len() as u64
    }

    /// By how much the rule divides the arrangements. Wherever the pieces lie, their marks are
    /// uniform, and each family may deal out its solved marks in any order.
    pub(super) fn factor(&self) -> Ratio {
        let factorial = |count: usize| (1..=count).product::<BigUint>();
        let families = self.solved.iter().map(|mark| mark.0).dedup_with_count();
        let orders: BigUint = families.map(|each| factorial(each.0)).product();
        let repeats: BigUint =
            self.solved.iter().dedup_with_count().map(|e| factorial(e.0)).product();
        let all = BigUint::from(self.modulus()).pow(self.solved.len() as u32);
        Ratio::new(all, orders / repeats * self.visible_shifts())
    }

    /// In a position that breaks the rule: a slot at fault, its twist, and a twist that would fit
    /// with the first piece.
    pub(super) fn misfit(&self, position: &Position) -> Option<(Slot, u64, u64)> {
        let modulus = self.modulus();
        let marks = self.marks(position).collect_vec();
        let (_, (family, first)) = *marks.first()?;
        let home = self.solved.iter().find(|mark| mark.0 == family)?.1;
        let shift = (first + modulus - home) % modulus / self.stride * self.stride;
        let mut free = self.solved.iter().map(|m| (m.0, (m.1 + shift) % modulus)).collect_vec();
        let mut take = |mark| free.iter().position(|&each| each == mark).map(|at| free.remove(at));
        let unmatched = marks.into_iter().filter(|&(_, mark)| take(mark).is_none()).collect_vec();
        let &(slot, (family, value)) = unmatched.first()?;
        let wanted = free.iter().find(|mark| mark.0 == family)?.1;
        let twist = u64::from(position.pieces[slot.index()].twist) % modulus;
        Some((slot, twist, (twist + modulus - value + wanted) % modulus))
    }
}
