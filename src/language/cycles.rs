//! Cycles such as `(a b+1 c-1)`, and the transformation that they stand for.

use puzzengine_model::{Arrival, Slot, Transformation};
use rustc_hash::FxHashMap;

use super::cursor::{Cursor, Twist};
use super::diagnostic::{Diagnostic, Diagnostics};
use super::orbits::Orbits;
use super::range::Slots;
use super::source::Span;

/// A cycle as it is written.
#[derive(Debug)]
pub(super) struct Cycle {
    entries: Vec<(Slots, Option<Twist>)>,
}

impl Cycle {
    /// The slot, if this is a cycle of one.
    pub(super) fn pivot(&self, orbits: &Orbits) -> Option<Slot> {
        let [(slots, _)] = &self.entries[..] else { return None };
        orbits.slot_spelled(slots.span.text())
    }
}

pub(super) fn parse_cycle(cursor: &mut Cursor) -> Result<Cycle, Diagnostic> {
    let bracket =
        cursor.take_bracket('(').ok_or_else(|| cursor.expected("a cycle in `(` and `)`"))?;
    let entries = Cursor::inside(bracket).all(|cursor| {
        let slots = cursor.slots()?;
        match cursor.take_twist()? {
            Some(twist) if slots.is_range() => {
                Err(Diagnostic::error(&twist.span, "a range cannot take a twist")
                    .with_hint("write out each slot that twists, as in `(a..e f+1)`"))
            }
            twist => Ok((slots, twist)),
        }
    })?;
    Ok(Cycle { entries })
}

/// What `cycles` do, unless they have an error.
pub(super) fn transformation(
    cycles: &[Cycle],
    orbits: &Orbits,
    diagnostics: &mut Diagnostics,
) -> Option<Transformation> {
    let mut reader = CycleReader {
        orbits,
        diagnostics,
        named: FxHashMap::default(),
        respelled: None,
        sound: true,
    };
    let cycles: Vec<Vec<Arrival>> = cycles.iter().map(|cycle| reader.read(cycle)).collect();
    let steps = || cycles.iter().flat_map(|cycle| cycle.iter().zip(cycle.iter().cycle().skip(1)));
    let mut arrivals = Transformation::identity(&orbits.twists).arrivals().to_vec();
    steps().for_each(|(from, to)| arrivals[from.slot.index()] = *to);
    if let Some(error) = reader.respelled.take()
        && reader.sound
        && steps().any(|(from, to)| arrivals[from.slot.index()] != *to)
    {
        reader.fail(error);
    }
    reader.sound.then(|| Transformation::new(&orbits.twists, arrivals))
}

struct CycleReader<'a> {
    orbits: &'a Orbits,
    diagnostics: &'a mut Diagnostics,
    named: FxHashMap<Slot, &'a Span>,
    /// The error for a slot that is named again by another of its stickers, unless the cycles agree.
    respelled: Option<Diagnostic>,
    sound: bool,
}

impl<'a> CycleReader<'a> {
    fn read(&mut self, cycle: &'a Cycle) -> Vec<Arrival> {
        let mut arrivals: Vec<Arrival> = Vec::new();
        let (mut strayed, mut starts) = (false, Vec::new());
        for (entry, twist) in &cycle.entries {
            let Some(slots) = self.orbits.find(entry, self.diagnostics) else {
                self.sound = false;
                continue;
            };
            self.name_once(&slots, &entry.span);
            for slot in slots {
                let first = arrivals.first().map_or(slot, |first| first.slot);
                if !strayed && self.orbits.orbit_id(slot) != self.orbits.orbit_id(first) {
                    strayed = true;
                    self.report_stray(slot, first, &entry.span);
                }
                let twist = twist
                    .as_ref()
                    .map_or(Some(0), |it| self.orbits.reduce_twist(slot, it, self.diagnostics));
                self.sound &= twist.is_some();
                arrivals.push(Arrival { slot, twist: twist.unwrap_or(0) });
                starts.push(self.orbits.start_of(entry.span.text()));
            }
        }
        // The sticker that one spelling starts at goes to that of the next.
        let before = starts.iter().cycle().skip(starts.len().saturating_sub(1));
        for ((to, start), before) in arrivals.iter_mut().zip(&starts).zip(before) {
            let twists = self.orbits.twists[to.slot.index()];
            to.twist = (to.twist + start + twists - before % twists) % twists;
        }
        arrivals
    }

    fn name_once(&mut self, slots: &[Slot], span: &'a Span) {
        let repeats = slots.iter().filter_map(|&slot| Some((slot, self.named.insert(slot, span)?)));
        if let Some((slot, first)) = repeats.min_by_key(|&(slot, _)| slot) {
            let error =
                Diagnostic::error(span, format!("slot `{}` is named twice in these cycles", self.orbits.name(slot)))
                    .with_related(first, "first named here")
                    .with_hint("the cycles happen at once, so each slot is in one; twist a slot where it stands, as in `(a b+1)`");
            let is_alias = |it: &Span| self.orbits.aliases.contains_key(it.text());
            if span.text() != first.text() && (is_alias(span) || is_alias(first)) {
                self.respelled.get_or_insert(error);
            } else {
                self.fail(error);
            }
        }
    }

    fn report_stray(&mut self, slot: Slot, first: Slot, span: &Span) {
        let (name, first_name) = (self.orbits.name(slot), self.orbits.name(first));
        let (orbit, first_orbit) =
            (&self.orbits.orbit_of(slot).name, &self.orbits.orbit_of(first).name);
        let message = format!(
            "`{name}` is in orbit `{orbit}`, but its cycle starts with `{first_name}` in `{first_orbit}`"
        );
        self.fail(Diagnostic::error(span, message).with_hint("a cycle stays within one orbit"));
    }

    fn fail(&mut self, error: Diagnostic) {
        self.sound = false;
        self.diagnostics.push(error);
    }
}

impl Orbits {
    /// `twist`, from 0 up to the number that `slot` has, unless it has none.
    pub(super) fn reduce_twist(
        &self,
        slot: Slot,
        twist: &Twist,
        diagnostics: &mut Diagnostics,
    ) -> Option<u32> {
        let orbit = self.orbit_of(slot);
        let (name, span, reduced) = (&orbit.name, &twist.span, twist.reduced(orbit.twists));
        if !self.takes_twist(slot) {
            let message = format!("orbit `{name}` has no `twist`, so its pieces cannot twist");
            diagnostics.push(Diagnostic::error(span, message).with_hint(format!(
                "give their number of orientations, as in `orbit {name} twist 3 {{ … }}`"
            )));
            return None;
        }
        // A family's arithmetic need not reduce its twists.
        if twist.amount.unsigned_abs() >= orbit.twists.into() && span.source.origin.is_none() {
            let message = format!(
                "`{span}` is a whole turn or more, since orbit `{name}` has `twist {}`",
                orbit.twists
            );
            diagnostics.push(
                Diagnostic::warning(span, message).with_hint(format!("it counts as `+{reduced}`")),
            );
        }
        Some(reduced)
    }
}
