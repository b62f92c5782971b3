//! What `ignore twist`, `show twist` and `twisted` say of each slot.

use num_integer::Integer;
use puzzengine_model::Slot;

use super::colors::Colors;
use super::cursor::Twist;
use super::diagnostic::{Diagnostic, Diagnostics};
use super::range::Slots;
use super::source::Span;
use super::statement::SlotList;

impl<'a> Colors<'a> {
    /// The number of twists that the piece from `slot` shows.
    pub(super) fn shown_twists(&self, slot: Slot) -> u32 {
        let paint = self.paint[slot.index()];
        let shown = paint.shown_twists.map_or(self.orbits.twists[slot.index()], |(count, _)| count);
        if paint.blank { 1 } else { shown }
    }

    pub(super) fn ignore_twist(&mut self, list: &'a SlotList, diagnostics: &mut Diagnostics) {
        for (entry, slots) in self.select(list, diagnostics) {
            if !slots.is_empty() && !slots.iter().any(|&slot| self.orbits.takes_twist(slot)) {
                let warning =
                    Diagnostic::warning(entry, format!("`{entry}` has no twist to ignore"));
                diagnostics.push(warning.with_hint("`ignore pieces` makes pieces blank"));
            }
            slots.into_iter().for_each(|slot| self.show_at_most(slot, 1, entry));
        }
    }

    pub(super) fn show_twist(
        &mut self,
        (modulus, at): &(i64, Span),
        list: &'a SlotList,
        diagnostics: &mut Diagnostics,
    ) {
        for (entry, slots) in self.select(list, diagnostics) {
            for slot in slots {
                let orbit = self.orbits.orbit_of(slot);
                let divisor =
                    u32::try_from(*modulus).ok().filter(|&it| orbit.twists.is_multiple_of(it));
                let Some(divisor) = divisor else {
                    let message = format!(
                        "{modulus} does not divide the `twist {}` of orbit `{}`",
                        orbit.twists, orbit.name
                    );
                    let hint = "a piece with `twist 4` that looks the same after a half turn shows its twist `mod 2`";
                    return self.fail(Diagnostic::error(at, message).with_hint(hint), diagnostics);
                };
                self.show_at_most(slot, divisor, entry);
            }
        }
    }

    /// What one statement hides, another cannot show.
    fn show_at_most(&mut self, slot: Slot, divisor: u32, entry: &'a Span) {
        let paint = &mut self.paint[slot.index()];
        let shown = paint.shown_twists.map_or(self.orbits.twists[slot.index()], |(count, _)| count);
        if !divisor.is_multiple_of(shown) {
            paint.shown_twists = Some((shown.gcd(&divisor), entry));
        }
    }

    pub(super) fn twist(&mut self, entries: &'a [(Slots, Twist)], diagnostics: &mut Diagnostics) {
        for (entry @ Slots { span, .. }, twist) in entries {
            for slot in self.orbits.find_with_orbits(entry, diagnostics).unwrap_or_default() {
                let reduced = self.orbits.reduce_twist(slot, twist, diagnostics);
                let earlier = self.paint[slot.index()].twist.replace((reduced.unwrap_or(0), span));
                if let Some((_, first)) = earlier {
                    let message = format!("slot `{}` is twisted twice", self.orbits.name(slot));
                    let error = Diagnostic::error(span, message).with_related(first, "first here");
                    diagnostics.push(error.with_hint("give each slot its whole twist at once"));
                }
                if earlier.is_some() || reduced.is_none() {
                    break;
                }
            }
        }
    }
}
