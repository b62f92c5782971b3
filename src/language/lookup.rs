//! From names, ranges and lists to the orbits and slots that they stand for.

use std::collections::HashSet;

use puzzengine_model::{Orbit, Slot};

use super::diagnostic::{Diagnostic, Diagnostics};
use super::keyword::Keyword;
use super::limits::MAX_LISTED_SLOTS;
use super::orbits::Orbits;
use super::range::Slots;
use super::source::Span;
use super::statement::SlotList;
use super::suggest::suggest;

impl Orbits {
    pub(super) fn find_orbit(&self, name: &Span, diagnostics: &mut Diagnostics) -> Option<&Orbit> {
        let found = self.orbit_by_name.get(name.text());
        if found.is_none() && !self.incomplete {
            let names = self.list.iter().map(|orbit| orbit.name.as_str());
            let error = Diagnostic::error(name, format!("unknown orbit `{name}`"));
            diagnostics.push_with_hint(error, || suggest(name.text(), "orbits", names));
        }
        found.map(|id| &self.list[id.index()])
    }

    /// The slots that a name or a range stands for, unless one is unknown.
    pub(super) fn find(&self, slots: &Slots, diagnostics: &mut Diagnostics) -> Option<Vec<Slot>> {
        self.spend(slots.count(), &slots.span, diagnostics)?;
        let found: Result<_, _> =
            slots.names().map(|name| self.slot_spelled(&name).ok_or(name)).collect();
        if let (Err(name), false) = (&found, self.incomplete) {
            let error = Diagnostic::error(&slots.span, format!("unknown slot `{name}`"));
            let error = error.maybe_for_lack_of_brackets();
            diagnostics.push_with_hint(error, || self.slot_hint(name, slots));
        }
        found
            .ok()
            .filter(|found: &Vec<Slot>| !found.iter().any(|slot| self.ambiguous.contains(slot)))
    }

    fn slot_hint(&self, name: &str, slots: &Slots) -> String {
        if slots.is_range() {
            format!("`{}` runs through `{name}`, which no orbit lists", slots.span)
        } else if self.orbit_by_name.contains_key(name) {
            format!("`{name}` is an orbit; a cycle lists slots, one by one or as a range")
        } else if Keyword::from_word(name).is_some() && slots.span.line_before().trim().is_empty() {
            "this line carries on the statement before it, which ends in `=` or `,`".into()
        } else {
            suggest(name, "slots", self.slot_names.iter().map(String::as_str))
        }
    }

    /// Like [`Self::find`], but a whole orbit may be named.
    pub(super) fn find_with_orbits(
        &self,
        slots: &Slots,
        diagnostics: &mut Diagnostics,
    ) -> Option<Vec<Slot>> {
        let name = slots.span.text();
        if slots.is_range() || self.slot_spelled(name).is_some() {
            return self.find(slots, diagnostics);
        }
        let Some(id) = self.orbit_by_name.get(name) else {
            if let Some(region) = self.regions.get(name) {
                return self.spend(region.len(), &slots.span, diagnostics).map(|()| region.clone());
            }
            if !self.incomplete {
                let regions = itertools::sorted(self.regions.keys());
                let orbits = regions.chain(self.list.iter().map(|orbit| &orbit.name));
                let names = orbits.chain(&self.slot_names).map(String::as_str);
                let error =
                    Diagnostic::error(&slots.span, format!("unknown slot or orbit `{name}`"));
                diagnostics.push_with_hint(error, || match Keyword::from_word(name) {
                    Some(_) => self.slot_hint(name, slots),
                    None => suggest(name, "orbits and slots", names),
                });
            }
            return None;
        };
        let orbit = &self.list[id.index()];
        self.spend(orbit.slot_range.len(), &slots.span, diagnostics)?;
        Some(orbit.slots().collect())
    }

    /// Each entry of a list with its slots, and whether every name was known.
    pub(super) fn find_all<'a>(
        &self,
        list: &'a [Slots],
        diagnostics: &mut Diagnostics,
    ) -> (Vec<(&'a Span, Vec<Slot>)>, bool) {
        let found = list
            .iter()
            .filter_map(|each| Some((&each.span, self.find_with_orbits(each, diagnostics)?)));
        let found: Vec<_> = found.collect();
        let all_known = found.len() == list.len();
        (found, all_known)
    }

    /// Like [`Self::find_all`], less the exceptions. If those are in doubt, no slot is returned.
    pub(super) fn select<'a>(
        &self,
        list: &'a SlotList,
        diagnostics: &mut Diagnostics,
    ) -> (Vec<(&'a Span, Vec<Slot>)>, bool) {
        let (mut listed, all_known) = self.find_all(&list.listed, diagnostics);
        let (except, true) = self.find_all(&list.except, diagnostics) else {
            return (Vec::new(), false);
        };
        let excepted: HashSet<Slot> = except.iter().flat_map(|(_, slots)| slots).copied().collect();
        let mut removed = HashSet::new();
        for (_, slots) in &mut listed {
            removed.extend(slots.extract_if(.., |slot| excepted.contains(slot)));
        }
        for (span, slots) in except {
            if all_known && !slots.iter().any(|slot| removed.contains(slot)) {
                let warning = Diagnostic::warning(
                    span,
                    format!("`{span}` is not in the list before `except`"),
                );
                diagnostics.push(warning.with_hint("excepting it changes nothing"));
            }
        }
        (listed, all_known)
    }

    /// Counts slots against the limit, which keeps a short file from asking for endless work.
    pub(super) fn spend(
        &self,
        count: usize,
        span: &Span,
        diagnostics: &mut Diagnostics,
    ) -> Option<()> {
        let before = self.listed_slots.replace(self.listed_slots.get().saturating_add(count));
        let fits = self.listed_slots.get() <= MAX_LISTED_SLOTS;
        if !fits && before <= MAX_LISTED_SLOTS {
            let message = format!(
                "the lists of slots together are past the limit of {MAX_LISTED_SLOTS} entries"
            );
            diagnostics.push(
                Diagnostic::error(span, message)
                    .with_hint("ranges and orbits count as all their slots"),
            );
        }
        fits.then_some(())
    }
}
