//! The stickers and marks of a layout.

use std::collections::BTreeMap;
use std::sync::Arc;

use itertools::Itertools;
use puzzengine_model::lean::LeanSort;
use puzzengine_model::{Layout, Mark, Patch, Slot};

use super::figure::Figure;
use super::shapes::Shapes;
use super::statement::{Entry, LayoutKeyword, LayoutStatement};
use crate::language::diagnostic::{Diagnostic, Diagnostics};
use crate::language::include::Definition;
use crate::language::keyword::Keyword;
use crate::language::orbits::Orbits;
use crate::language::source::Span;

/// A slot's stickers, each with the entry that placed it.
type Numbered<'a> = BTreeMap<i64, (Patch, &'a Span)>;

/// The stickers that statements have given so far.
struct Placer<'a> {
    orbits: &'a Orbits,
    /// For each slot, how deep the file that draws it is included, and its stickers by number.
    slots: BTreeMap<Slot, (usize, Numbered<'a>)>,
    marks: Vec<Mark>,
    /// No error has lost a sticker.
    sound: bool,
}

/// Adds the definition's stickers and marks to those that its disks gave.
pub(super) fn place_stickers(
    definition: &Definition,
    orbits: &Orbits,
    layout: &mut Layout,
    diagnostics: &mut Diagnostics,
) {
    let mut shapes = Shapes::declare(definition, diagnostics);
    let sound = !definition.may_lack(Keyword::Layout(LayoutKeyword::Sticker));
    let mut placer = Placer { orbits, slots: BTreeMap::new(), marks: Vec::new(), sound };
    for (statement, depth) in super::statements(definition) {
        match statement {
            LayoutStatement::Sticker { entries, figure } => {
                let placed = placer.place(entries, figure, depth, &mut shapes, diagnostics);
                placer.sound &= placed.is_some();
            }
            LayoutStatement::Mark(figure) => {
                let mark = shapes.shape(figure, 1, diagnostics).map(|shape| {
                    let tint = figure.tint.clone().map(|(tint, _)| tint);
                    let patch = Patch { shape, placement: figure.placement(0, 1), tint };
                    Mark { patch, loose: figure.loose }
                });
                placer.marks.extend(mark);
            }
            _ => {}
        }
    }
    layout.marks.append(&mut placer.marks);
    layout.marks.lean_sort_by_key(|mark| mark.loose);
    for (slot, (_, stickers)) in &placer.slots {
        layout.stickers.insert(*slot, stickers.values().map(|(patch, _)| patch.clone()).collect());
    }
    if placer.sound {
        placer.check_numbers(layout, diagnostics);
    }
}

impl<'a> Placer<'a> {
    fn place(
        &mut self,
        entries: &'a [Entry],
        figure: &'a Figure,
        depth: usize,
        shapes: &mut Shapes<'a>,
        diagnostics: &mut Diagnostics,
    ) -> Option<()> {
        let found = entries.iter().map(|entry| {
            let Some((listed, nth)) = entry else { return Some(vec![None]) };
            let slots = self.orbits.find_with_orbits(listed, diagnostics)?;
            Some(
                slots
                    .into_iter()
                    .map(|slot| Some((slot, self.orbits.sticker(listed, *nth), &listed.span)))
                    .collect(),
            )
        });
        let places = found.collect_vec().into_iter().collect::<Option<Vec<_>>>()?.concat();
        let shape = shapes.shape(figure, places.len(), diagnostics)?;
        if places.len() > 1 && !figure.is_spread() {
            let message = format!("these {} stickers would lie on top of each other", places.len());
            let hint = "spread them with `around (0, 0)` or `grid 3`";
            diagnostics.push(Diagnostic::error(&figure.word, message).with_hint(hint));
            return None;
        }
        for (index, place) in places.iter().enumerate() {
            let patch = Patch {
                shape: Arc::clone(&shape),
                placement: figure.placement(index, places.len()),
                tint: figure.tint.clone().map(|(tint, _)| tint),
            };
            let Some((slot, nth, span)) = *place else {
                self.marks.extend(patch.tint.is_some().then_some(Mark { patch, loose: true }));
                continue;
            };
            let (least_depth, stickers) =
                self.slots.entry(slot).or_insert((depth, BTreeMap::new()));
            if depth < *least_depth {
                (*least_depth, *stickers) = (depth, BTreeMap::new());
            }
            if depth == *least_depth
                && let Some((_, first)) = stickers.insert(nth, (patch, span))
            {
                let (name, slot) = (self.name(slot, nth), self.orbits.name(slot));
                let error = Diagnostic::error(span, format!("sticker `{name}` is placed twice"));
                let hint = format!(
                    "a slot's stickers are `{slot}`, `{slot}+1` and so on; `.` skips a place"
                );
                diagnostics.push(error.with_related(first, "first here").with_hint(hint));
                return None;
            }
        }
        Some(())
    }

    /// Any piece of an orbit can come to any of its slots, so all need the same stickers.
    fn check_numbers(&self, layout: &Layout, diagnostics: &mut Diagnostics) {
        for orbit in &self.orbits.list {
            let declared = orbit.slots().filter_map(|slot| {
                let (&nth, &(_, span)) = self.slots.get(&slot)?.1.last_key_value()?;
                Some((slot, nth, span))
            });
            let Some((fullest, last, span)) = declared.min_by_key(|&(_, nth, _)| -nth) else {
                continue;
            };
            let lacking =
                orbit.slots().filter(|it| layout.stickers.contains_key(it)).find_map(|slot| {
                    let has =
                        |nth| self.slots.get(&slot).map_or(nth == 0, |it| it.1.contains_key(&nth));
                    Some(self.name(slot, (0..=last).find(|&nth| !has(nth))?))
                });
            if let Some(lacking) = lacking {
                let message = format!(
                    "there is a sticker `{}`, but no `{lacking}`",
                    self.name(fullest, last)
                );
                let hint =
                    format!("the slots of orbit `{}` need equally many stickers", orbit.name);
                diagnostics.push(Diagnostic::error(span, message).with_hint(hint));
            }
        }
    }

    fn name(&self, slot: Slot, nth: i64) -> String {
        let name = self.orbits.name(slot);
        if nth == 0 { name.into() } else { format!("{name}+{nth}") }
    }
}
