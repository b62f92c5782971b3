//! One stage, made ready to be tabulated.

use itertools::Itertools;
use num_bigint::BigUint;
use puzzengine_group::Group;
use puzzengine_model::{Control, Position, Slot, Transformation};

use super::keys::Keys;
use super::mechanism::Mechanism;
use super::milestone::{Milestone, Span};
use super::table::{Table, TableLimit, TableSize};
use super::terms::StageTerm;
use super::view::View;

/// The way from one milestone to the next.
pub(super) struct Leg<'a> {
    pub mechanism: &'a Mechanism<'a>,
    pub before: &'a Milestone<'a>,
    pub after: &'a Milestone<'a>,
    pub terms: Vec<StageTerm>,
    /// The group of the terms.
    pub group: Group,
    /// A smaller view for when the exact one is too large.
    fallback: Option<View>,
    limit: TableLimit<'a>,
}

/// A stage with its table.
pub(super) struct Tabulated<'a> {
    pub view: &'a View,
    pub keys: Keys,
    pub cases: Span,
    pub table: Table,
    terms: &'a [StageTerm],
    targets: Span,
    most: usize,
    control: &'a Control,
}

impl<'a> Leg<'a> {
    pub(super) fn new(
        mechanism: &'a Mechanism<'a>,
        [before, after]: [&'a Milestone<'a>; 2],
        terms: Vec<StageTerm>,
        limit: TableLimit<'a>,
    ) -> Self {
        let effects = terms.iter().map(|term| term.transformation.clone()).collect_vec();
        let group = Group::new(&mechanism.puzzle.twists, &effects);
        let fallback = if after.is_sharp { None } else { View::following(mechanism, &after.goals) };
        Self { mechanism, before, after, terms, group, fallback, limit }
    }

    /// The table, or else what the exact one would need.
    pub(super) fn tabulate(&self) -> Result<Tabulated<'_>, TableSize> {
        self.tabulate_in(&self.after.view).or_else(|size| {
            // A miss proves nothing here, since another choice of pieces might do.
            let bounded = self.fallback.as_ref().and_then(|view| self.tabulate_in(view).ok());
            bounded.filter(|it| it.table.entries_of(&it.keys, &it.cases).is_ok()).ok_or(size)
        })
    }

    fn tabulate_in<'b>(&'b self, view: &'b View) -> Result<Tabulated<'b>, TableSize> {
        let (coloring, twists) = (&view.coloring, &self.mechanism.puzzle.twists);
        let effects = || self.terms.iter().map(|term| &term.transformation);
        let keys_for = |spans: &[&Span]| {
            let varies = |slot: Slot| {
                let touches = |each: &Transformation| each.touches(slot);
                let differs = |start: &Position| {
                    start.pieces[slot.index()] != coloring.solved.pieces[slot.index()]
                };
                effects().any(touches)
                    || spans.iter().any(|span| {
                        span.generators.iter().any(touches) || span.starts.iter().any(differs)
                    })
            };
            Keys::new(self.mechanism, coloring, varies)
        };
        let too_large =
            |positions: BigUint, keys: &Keys| TableSize::new(positions, keys, self.terms.len());

        // The solved position is a target, so the table holds all that the terms reach from it.
        let (least, keys) = (self.group.positions(coloring), keys_for(&[]));
        if least > self.limit.entries(&keys, self.terms.len()).into() {
            return Err(too_large(least, &keys));
        }
        let (Ok(cases), Ok(targets)) = (self.before.span(view), self.after.span(view)) else {
            return Err(too_large(least, &keys));
        };
        let keys = keys_for(&[&cases, &targets]);
        let most = self.limit.entries(&keys, self.terms.len());
        let least = least.max(Group::new(twists, &targets.generators).positions(coloring));
        if least > most.into() {
            return Err(too_large(least, &keys));
        }
        let costed = self.terms.iter().map(|term| (&term.transformation, term.cost));
        match Table::new(&keys, &targets, costed, most, self.limit.control) {
            Ok(table) => Ok(Tabulated {
                view,
                keys,
                cases,
                table,
                terms: &self.terms,
                targets,
                most,
                control: self.limit.control,
            }),
            Err(_) => Err(too_large(BigUint::from(most) + 1u32, &keys)),
        }
    }
}

impl<'a> Tabulated<'a> {
    /// The cheapest terms that finish the stage from `position` of its view, if any do.
    pub(super) fn path(&self, position: &Position) -> Option<Vec<&'a StageTerm>> {
        let (mut position, mut path) = (position.clone(), Vec::new());
        let mut left = self.table.cost(&self.keys, &position)?;
        while left > 0 {
            let term;
            (term, position, left) = self.terms.iter().find_map(|term| {
                let next = self.view.coloring.apply(&position, &term.transformation);
                let rest = left.checked_sub(term.cost.into())?;
                (self.table.cost(&self.keys, &next) == Some(rest)).then_some((term, next, rest))
            })?;
            path.push(term);
        }
        Some(path)
    }

    /// The fewest terms, whatever their lengths, that are enough for every case.
    pub(super) fn enough_terms(self) -> Option<u64> {
        drop(self.table);
        let terms = self.terms.iter().map(|term| (&term.transformation, 1));
        let table = Table::new(&self.keys, &self.targets, terms, self.most, self.control).ok()?;
        let entries = table.entries_of(&self.keys, &self.cases).ok()?;
        entries.into_iter().map(|index| table.cost_at(index)).max()
    }
}
