//! The orbits and slots that a definition declares.

use std::cell::Cell;
use std::collections::{HashMap, HashSet};

use indexmap::IndexMap;
use puzzengine_model::{Orbit, OrbitId, Puzzle, Slot, Sticker, Twists};

use super::diagnostic::{Diagnostic, Diagnostics};
use super::include::Definition;
use super::keyword::Keyword;
use super::limits::{MAX_SLOTS, MAX_TWISTS};
use super::range::Slots;
use super::source::Span;
use super::statement::Statement;

/// The orbits and slots of a puzzle.
#[derive(Default)]
pub(super) struct Orbits {
    pub list: Vec<Orbit>,
    pub slot_names: Vec<String>,
    pub twists: Twists,
    /// Where each orbit is named. Empty if they come from a finished puzzle.
    pub declared_at: Vec<Span>,
    pub orbit_by_name: HashMap<String, OrbitId>,
    slot_by_name: HashMap<String, Slot>,
    /// Other spellings of slots, each with the sticker that it starts at.
    pub aliases: IndexMap<String, Sticker>,
    /// Other names for sets of slots, which disks give.
    pub regions: HashMap<String, Vec<Slot>>,
    /// Whether each orbit was declared with `twist`.
    takes_twist: Vec<bool>,
    /// Some slots were lost to an error, so an unknown name proves nothing.
    pub incomplete: bool,
    /// Slots whose name is declared again, so that it is not known which one a list means.
    pub ambiguous: HashSet<Slot>,
    /// How many slots have been looked up.
    pub listed_slots: Cell<usize>,
}

impl Orbits {
    pub(super) fn of(puzzle: &Puzzle) -> Self {
        let orbit_names = puzzle.orbits.iter().map(|orbit| orbit.name.clone());
        Self {
            list: puzzle.orbits.clone(),
            slot_names: puzzle.slot_names.clone(),
            twists: puzzle.twists.clone(),
            orbit_by_name: orbit_names.zip((0..).map(OrbitId::new)).collect(),
            slot_by_name: puzzle.slot_names.iter().cloned().zip((0..).map(Slot::new)).collect(),
            aliases: puzzle.notation.slots.iter().cloned().collect(),
            takes_twist: puzzle.orbits.iter().map(|orbit| orbit.twists > 1).collect(),
            ..Self::default()
        }
    }

    pub(super) fn declare(definition: &Definition, diagnostics: &mut Diagnostics) -> Self {
        let mut orbits =
            Self { incomplete: definition.may_lack(Keyword::Orbit), ..Self::default() };
        let mut slots_at = Vec::new();
        for statement in definition.statements() {
            let Statement::Orbit { name, twists, slots } = statement else { continue };
            let start = slots_at.len();
            let fits = slots.iter().all(|each| orbits.add_slots(each, &mut slots_at, diagnostics));
            let id = OrbitId::new(orbits.list.len());
            let first = *orbits.orbit_by_name.entry(name.text().into()).or_insert(id);
            if first != id {
                diagnostics.push(declared_twice(
                    "orbit",
                    name.text(),
                    name,
                    &orbits.declared_at[first.index()],
                ));
            }
            let count = twists.as_ref().map_or(1, |(count, at)| {
                diagnostics.accept(twist_count(*count, at)).unwrap_or(MAX_TWISTS)
            });
            orbits.list.push(Orbit {
                name: name.text().into(),
                twists: count,
                slot_range: start..slots_at.len(),
            });
            orbits.declared_at.push(name.clone());
            orbits.takes_twist.push(twists.is_some());
            if !fits {
                break;
            }
        }
        orbits.twists =
            orbits.list.iter().flat_map(|orbit| orbit.slots().map(|_| orbit.twists)).collect();
        orbits
    }

    /// Returns whether there was room for them.
    fn add_slots<'a>(
        &mut self,
        slots: &'a Slots,
        slots_at: &mut Vec<&'a Span>,
        diagnostics: &mut Diagnostics,
    ) -> bool {
        if slots_at.len() + slots.count() > MAX_SLOTS {
            let message = format!("the puzzle is past the limit of {MAX_SLOTS} slots");
            diagnostics.push(
                Diagnostic::error(&slots.span, message)
                    .with_hint("leave out the slots that no move touches"),
            );
            self.incomplete = true;
            return false;
        }
        let mut repeated = None;
        for name in slots.names() {
            let slot = Slot::new(slots_at.len());
            let first = *self.slot_by_name.entry(name.to_string()).or_insert(slot);
            if first != slot {
                self.ambiguous.insert(first);
                repeated.get_or_insert_with(|| {
                    declared_twice("slot", &name, &slots.span, slots_at[first.index()])
                });
            }
            self.slot_names.push(name.into_owned());
            slots_at.push(&slots.span);
        }
        if let Some(error) = repeated {
            diagnostics.push(error.with_hint("a slot's name is unique in the whole puzzle"));
        }
        true
    }

    pub(super) fn orbit_id(&self, slot: Slot) -> OrbitId {
        OrbitId::new(self.list.partition_point(|orbit| orbit.slot_range.end <= slot.index()))
    }

    pub(super) fn orbit_of(&self, slot: Slot) -> &Orbit {
        &self.list[self.orbit_id(slot).index()]
    }

    pub(super) fn takes_twist(&self, slot: Slot) -> bool {
        self.takes_twist[self.orbit_id(slot).index()]
    }

    pub(super) fn name(&self, slot: Slot) -> &str {
        &self.slot_names[slot.index()]
    }

    pub(super) fn slot_named(&self, name: &str) -> Option<Slot> {
        self.slot_by_name.get(name).copied()
    }

    /// [`Self::slot_named`], also by an alias.
    pub(super) fn slot_spelled(&self, name: &str) -> Option<Slot> {
        self.slot_named(name).or_else(|| Some(self.aliases.get(name)?.0))
    }

    pub(super) fn has_place_named(&self, name: &str) -> bool {
        self.slot_named(name).is_some()
            || self.orbit_by_name.contains_key(name)
            || self.regions.contains_key(name)
    }

    /// The twist at which this spelling of a slot starts: 1 for `FU`, if the slot is `UF`.
    pub(super) fn start_of(&self, name: &str) -> u32 {
        self.aliases.get(name).map_or(0, |&(_, sticker)| sticker as u32)
    }

    /// Which of its slot's stickers is the `nth` of `listed`, as that is spelled.
    pub(super) fn sticker(&self, listed: &Slots, nth: i64) -> i64 {
        match self.aliases.get(listed.span.text()) {
            Some(&(slot, start)) if nth < self.twists[slot.index()].into() => {
                (nth + start as i64) % i64::from(self.twists[slot.index()])
            }
            _ => nth,
        }
    }
}

fn twist_count(count: i64, at: &Span) -> Result<u32, Diagnostic> {
    match u32::try_from(count) {
        Ok(count @ 1..=MAX_TWISTS) => Ok(count),
        Ok(0) => Err(Diagnostic::error(at, "`twist` must be at least 1").with_hint(
            "it is the number of a piece's orientations; leave it out if there is only one",
        )),
        _ => Err(Diagnostic::error(at, format!("`twist {at}` is past the limit of {MAX_TWISTS}"))
            .with_hint("it is the number of a piece's orientations")),
    }
}

/// The error for a second orbit, slot, move or metric of one name.
pub(super) fn declared_twice(what: &str, name: &str, again: &Span, first: &Span) -> Diagnostic {
    Diagnostic::error(again, format!("{what} `{name}` is declared twice"))
        .with_related(first, "first declared here")
        .with_hint("rename or remove one of them")
}
