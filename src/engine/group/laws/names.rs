//! What to call a set of slots, and a list of things.

use itertools::Itertools;
use puzzengine_model::lean::LeanSorted;
use puzzengine_model::{Puzzle, Slot};

/// The most slots that a name lists.
const NAMED_SLOTS: usize = 6;

/// Names sets of slots that moves touch, each within one orbit.
pub struct Names<'a> {
    puzzle: &'a Puzzle,
    /// In ascending order.
    touched: Vec<usize>,
}

impl<'a> Names<'a> {
    pub fn new<'s>(puzzle: &'a Puzzle, touched: impl Iterator<Item = &'s Slot>) -> Self {
        Self { puzzle, touched: touched.map(|slot| slot.index()).lean_sorted().collect() }
    }

    /// Whether `slots` are all that moves touch in their orbit.
    pub(super) fn fills_orbit(&self, slots: &[Slot]) -> bool {
        let orbit = &self.puzzle.orbit_of(slots[0]).slot_range;
        let before = |end: usize| self.touched.partition_point(|&slot| slot < end);
        slots.len() == before(orbit.end) - before(orbit.start)
    }

    /// The orbit's name if they fill it, and else a list such as `{a b}` or `{a b c …}`.
    pub fn of(&self, slots: &[Slot]) -> String {
        if self.fills_orbit(slots) {
            return self.puzzle.orbit_of(slots[0]).name.clone();
        }
        self.listed(slots)
    }

    /// The slots between braces, cut short if they are many.
    pub fn listed(&self, slots: &[Slot]) -> String {
        let mut names = slots.iter().map(|&slot| self.puzzle.slot_name(slot));
        if slots.len() <= NAMED_SLOTS {
            format!("{{{}}}", names.join(" "))
        } else {
            format!("{{{} …}}", names.take(NAMED_SLOTS / 2).join(" "))
        }
    }
}
