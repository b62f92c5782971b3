//! Disks, which stand for the orbits, moves and layout that they cut out.
//!
//! The orbits and moves are written out as plain statements, so no later pass knows of disks.
//! If the definition declares the disks' moves itself, the disks only draw them.

mod advice;
mod drawing;
mod names;
mod refusal;
mod regions;
mod statement;

use std::collections::{HashMap, HashSet};

use itertools::Itertools;
use puzzengine_model::Slot;
use puzzengine_model::circles::{Disk, Mechanism};

use super::colors::Colors;
use super::diagnostic::{Diagnostic, Diagnostics};
use super::include::Definition;
use super::keyword::Keyword;
use super::layout::warn_of_roots;
use super::orbits::declared_twice;
use super::solid::is_about_a_solid;
use super::source::Span;
use super::statement::Statement;

pub(super) use regions::declare_regions_by_name;
pub(super) use statement::{CirclesKeyword, CirclesStatement};

/// A definition's disks, and what they cut out.
#[derive(Default)]
pub(super) struct Disks {
    names: Vec<Span>,
    disks: Vec<Disk>,
    mechanism: Option<Mechanism>,
    /// How many of the mechanism's slots are the puzzle's first ones, unless the disks only draw.
    slots: Option<usize>,
}

impl Disks {
    /// Cuts the pieces, and adds their orbits and moves to `definition`.
    pub(super) fn cut(definition: &mut Definition, diagnostics: &mut Diagnostics) -> Self {
        let mut disks = Self::default();
        let written = disks.read(definition, diagnostics);
        // The disks might have declared anything, as a lost file might.
        definition.prepend(written.unwrap_or_else(|| vec![Statement::Broken(Keyword::Include)]));
        disks
    }

    fn read(
        &mut self,
        definition: &Definition,
        diagnostics: &mut Diagnostics,
    ) -> Option<Vec<Statement>> {
        let mut seen = HashMap::new();
        let (mut needs_disks, has_solid) = (None, is_about_a_solid(definition));
        for statement in statements(definition) {
            match statement {
                CirclesStatement::Disk { name, disk, roots } => {
                    if let Some(first) = seen.insert(name.text(), name) {
                        diagnostics.push(declared_twice("disk", name.text(), name, first));
                        return None;
                    }
                    warn_of_roots(roots, "centres", diagnostics);
                    self.names.push(name.clone());
                    self.disks.push(*disk);
                }
                CirclesStatement::Omit { .. } | CirclesStatement::Region { .. } if has_solid => {}
                CirclesStatement::Omit { words, .. }
                    if let Some(word) = words
                        .iter()
                        .find(|it| !matches!(it.text(), "twists" | "twist" | "hubs")) =>
                {
                    let message = format!("expected `twists` or `hubs`, found `{word}`");
                    diagnostics.push(
                        Diagnostic::error(word, message).with_hint(CirclesKeyword::Omit.usage()),
                    );
                    return None;
                }
                CirclesStatement::Pieces { name: at, .. }
                | CirclesStatement::Omit { at, .. }
                | CirclesStatement::Region { name: at, .. } => {
                    needs_disks = needs_disks.or(Some(at))
                }
            }
        }
        let sorts = [
            CirclesKeyword::Disk,
            CirclesKeyword::Pieces,
            CirclesKeyword::Omit,
            CirclesKeyword::Region,
        ];
        if sorts.into_iter().any(|sort| definition.may_lack(Keyword::Circles(sort))) {
            return None;
        }
        let only_draws = diagnostics.accept(self.only_draws(definition))?;
        if let Some(at) = needs_disks.filter(|_| only_draws) {
            let error = Diagnostic::error(
                at,
                "this statement is for a puzzle whose pieces are cut by disks",
            );
            diagnostics
                .push(error.with_hint("give `disk` statements in place of `orbit` and `move`"));
            return None;
        }
        // A lost move may have been one that a disk draws.
        if self.disks.is_empty() || definition.may_lack(Keyword::Move) {
            return self.disks.is_empty().then(Vec::new);
        }
        let mechanism = self.cut_pieces(diagnostics.wants_advice());
        let mechanism = diagnostics.accept(mechanism)?;
        let written = if only_draws {
            Vec::new()
        } else {
            self.warn_of_slivers(&mechanism, diagnostics);
            let (written, slots) = diagnostics.accept(self.write_out(definition, &mechanism))?;
            self.slots = Some(slots);
            written
        };
        self.mechanism = Some(mechanism);
        Some(written)
    }

    /// Whether every disk has a `move` statement. It is an error if only some have.
    fn only_draws(&self, definition: &Definition) -> Result<bool, Diagnostic> {
        let moves = definition.statements().filter_map(|statement| match statement {
            Statement::Move(each) => Some(each.name.text()),
            _ => None,
        });
        let moves: HashSet<&str> = moves.collect();
        let (with, without): (Vec<_>, Vec<_>) =
            self.names.iter().partition(|it| moves.contains(it.text()));
        let Some((with, without)) = with.first().zip(without.first()) else {
            return Ok(without.is_empty());
        };
        let message =
            format!("there is a `move {with}` for disk `{with}`, but no move for disk `{without}`");
        Err(Diagnostic::error(without, message).with_hint(
            "give no disk a `move`, and they cut the pieces; give each one, and they only draw them",
        ))
    }

    /// A cut piece of one color looks the same however it is turned, unless `show twist` marks it.
    pub(super) fn hide_plain_twists<'a>(
        &self,
        definition: &'a Definition,
        colors: &mut Colors<'a>,
    ) {
        let Some(slots) = self.slots else { return };
        let marked = colors.marked(definition);
        for (slot, paint) in colors.paint.iter_mut().enumerate().take(slots) {
            if let Some((_, entry)) = paint.color.filter(|_| !marked.contains(&Slot::new(slot))) {
                paint.shown_twists = Some((1, entry));
            }
        }
    }

    /// Whether the move `name` is made by a disk, and so has no cycles that its author could
    /// change.
    pub(super) fn make(&self, name: &Span) -> bool {
        self.slots.is_some() && self.names.iter().any(|it| it.text() == name.text())
    }

    /// Whether they make the puzzle's pieces.
    pub(super) fn is_cut(&self) -> bool {
        self.slots.is_some()
    }

    fn listed(&self) -> String {
        let shown = self.names.iter().take(6).map(|name| format!("`{name}`")).join(", ");
        if self.names.len() > 6 { shown + ", …" } else { shown }
    }
}

fn statements(definition: &Definition) -> impl Iterator<Item = &CirclesStatement> {
    definition.statements().filter_map(|statement| match statement {
        Statement::Circles(statement) => Some(statement),
        _ => None,
    })
}
