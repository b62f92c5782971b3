//! What the statements about colors and twists say of each slot.

use std::collections::{HashMap, HashSet};

use puzzengine_model::Slot;

use super::diagnostic::{Diagnostic, Diagnostics};
use super::include::Definition;
use super::keyword::Keyword;
use super::orbits::Orbits;
use super::range::Slots;
use super::source::Span;
use super::statement::{SlotList, Statement};

/// The places that describe the piece that starts in a slot.
#[derive(Clone, Copy, Default)]
pub(super) struct Paint<'a> {
    /// The color's name, and the entry that gave it to this slot.
    pub color: Option<(&'a Span, &'a Span)>,
    /// How many twists show if not all do, and the entry that says so.
    pub shown_twists: Option<(u32, &'a Span)>,
    /// Its twist when solved, and the entry that says so.
    pub twist: Option<(u32, &'a Span)>,
    pub blank: bool,
}

/// Every piece's paint.
pub(super) struct Colors<'a> {
    pub paint: Vec<Paint<'a>>,
    /// Where each color is first named, in order.
    pub names: Vec<&'a Span>,
    /// No error has left the paint in doubt.
    pub sound: bool,
    pub orbits: &'a Orbits,
}

impl<'a> Colors<'a> {
    pub(super) fn declare(
        definition: &'a Definition,
        orbits: &'a Orbits,
        diagnostics: &mut Diagnostics,
    ) -> Self {
        let lost = [Keyword::Color, Keyword::Colors, Keyword::Ignore, Keyword::Show]
            .map(|sort| definition.may_lack(sort));
        let sound = !orbits.incomplete && orbits.ambiguous.is_empty() && !lost.contains(&true);
        let mut colors = Self {
            paint: vec![Paint::default(); orbits.twists.len()],
            names: Vec::new(),
            sound,
            orbits,
        };
        let mut first_rest: Option<(&Span, &Span, &[Slots])> = None;
        for statement in definition.statements() {
            match statement {
                Statement::Color { name, list } => {
                    colors.names.push(name);
                    for (entry, slots) in colors.select(list, diagnostics) {
                        colors.color(slots, name, entry, diagnostics);
                    }
                }
                Statement::Rest { color, rest, except } => {
                    colors.names.push(color);
                    match first_rest {
                        None => first_rest = Some((color, rest, except)),
                        Some((_, first, _)) => colors.fail(
                            Diagnostic::error(rest, "a second color takes the `rest`")
                                .with_related(first, "the first is here")
                                .with_hint("list the slots of one of them, or name an orbit: `color red = edges except a b`"),
                            diagnostics,
                        ),
                    }
                }
                Statement::Colors { orbit, shares } => colors.deal(orbit, shares, diagnostics),
                Statement::IgnoreTwist(list) => colors.ignore_twist(list, diagnostics),
                Statement::ShowTwist { modulus, list } => {
                    colors.show_twist(modulus, list, diagnostics)
                }
                Statement::Twisted(entries) => colors.twist(entries, diagnostics),
                Statement::IgnorePieces(list) => {
                    for slot in
                        colors.select(list, diagnostics).into_iter().flat_map(|(_, slots)| slots)
                    {
                        colors.paint[slot.index()].blank = true;
                    }
                }
                _ => {}
            }
        }
        if let Some((color, rest, except)) = first_rest {
            colors.color_rest(color, rest, except, diagnostics);
        }
        let mut seen = HashSet::new();
        colors.names.retain(|&name| seen.insert(name.text()));
        colors.warn_of_respellings(diagnostics);
        colors
    }

    pub(super) fn select(
        &mut self,
        list: &'a SlotList,
        diagnostics: &mut Diagnostics,
    ) -> Vec<(&'a Span, Vec<Slot>)> {
        let (entries, all_known) = self.orbits.select(list, diagnostics);
        self.sound &= all_known;
        entries
    }

    /// The slots that `show twist` lists.
    pub(super) fn marked(&self, definition: &Definition) -> HashSet<Slot> {
        let lists = definition.statements().filter_map(|statement| match statement {
            Statement::ShowTwist { list, .. } => Some(list),
            _ => None,
        });
        let entries =
            lists.flat_map(|list| self.orbits.select(list, &mut Diagnostics::default()).0);
        entries.flat_map(|(_, slots)| slots).collect()
    }

    fn color(
        &mut self,
        slots: impl IntoIterator<Item = Slot>,
        color: &'a Span,
        entry: &'a Span,
        diagnostics: &mut Diagnostics,
    ) {
        let mut repeats = Vec::new();
        for slot in slots {
            match &mut self.paint[slot.index()].color {
                Some(earlier) => repeats.push((slot, *earlier)),
                unset => *unset = Some((color, entry)),
            }
        }
        let clash = repeats.iter().find(|(_, (earlier, _))| earlier.text() != color.text());
        let Some(&(slot, (earlier, earlier_entry))) = clash.or(repeats.first()) else { return };
        let name = self.orbits.name(slot);
        if clash.is_some() {
            let error = Diagnostic::error(entry, format!("slot `{name}` has two colors, `{earlier}` and `{color}`"))
                .with_related(earlier_entry, format!("colored `{earlier}` here"))
                .with_hint("a piece has one color; give a two-colored piece a color of its own, such as `red_white`");
            self.fail(error, diagnostics);
        } else {
            diagnostics.push(
                Diagnostic::warning(entry, format!("slot `{name}` is colored `{color}` twice"))
                    .with_related(earlier_entry, "first here")
                    .with_hint("was another slot meant?"),
            );
        }
    }

    fn color_rest(
        &mut self,
        color: &'a Span,
        rest: &'a Span,
        except: &[Slots],
        diagnostics: &mut Diagnostics,
    ) {
        let (except, all_known) = self.orbits.find_all(except, diagnostics);
        self.sound &= all_known;
        let except: HashSet<Slot> = except.into_iter().flat_map(|(_, slots)| slots).collect();
        let bare = self
            .paint
            .iter()
            .enumerate()
            .filter(|(_, paint)| paint.color.is_none() && !paint.blank);
        let slots: Vec<Slot> =
            bare.map(|(index, _)| Slot::new(index)).filter(|slot| !except.contains(slot)).collect();
        if self.sound && self.paint.iter().all(|paint| paint.color.is_some()) {
            let warning = Diagnostic::warning(rest, format!("no slot is left for `{color}`"));
            diagnostics.push(warning.with_hint("other statements color every piece"));
        }
        self.color(slots, color, rest, diagnostics);
    }

    fn deal(&mut self, name: &Span, shares: &'a [(Span, i64)], diagnostics: &mut Diagnostics) {
        self.names.extend(shares.iter().map(|(color, _)| color));
        let Some(orbit) = self.orbits.find_orbit(name, diagnostics) else {
            self.sound = false;
            return;
        };
        let (total, size) = (
            shares.iter().map(|&(_, count)| i128::from(count)).sum::<i128>(),
            orbit.slot_range.len(),
        );
        // An orbit that ran into the limit on slots has lost some.
        if total != size as i128 && self.orbits.incomplete {
            return;
        }
        if total != size as i128 {
            let error = Diagnostic::error(
                name,
                format!("the colors add up to {total}, but orbit `{name}` has {size} slots"),
            );
            return self.fail(
                error.with_hint("give one color for each slot; `red*3` counts as three"),
                diagnostics,
            );
        }
        if self.orbits.spend(size, name, diagnostics).is_some() {
            let mut slots = orbit.slots();
            for (color, count) in shares {
                self.color(slots.by_ref().take(*count as usize), color, color, diagnostics);
            }
        }
    }

    /// Colors need no declaration, so a slip in the name silently makes a new one.
    fn warn_of_respellings(&self, diagnostics: &mut Diagnostics) {
        let mut by_plain_name = HashMap::new();
        // Single letters, such as `b` and `B`, often differ on purpose.
        for &name in self.names.iter().filter(|name| name.text().chars().count() > 2) {
            if let Some(other) =
                by_plain_name.insert(name.text().to_lowercase().replace("gray", "grey"), name)
            {
                diagnostics.push(
                    Diagnostic::warning(
                        name,
                        format!("`{name}` and `{other}` are two different colors"),
                    )
                    .with_related(other, "the other spelling")
                    .with_hint("if they are one color, spell it one way"),
                );
            }
        }
    }

    pub(super) fn fail(&mut self, error: Diagnostic, diagnostics: &mut Diagnostics) {
        self.sound = false;
        diagnostics.push(error);
    }
}
