//! Naming what the disks cut, and writing it as `orbit` and `move` statements.

use std::collections::{HashMap, HashSet};
use std::fmt::Write;

use itertools::Itertools;
use puzzengine_model::circles::{CutOrbit, Mechanism};
use puzzengine_model::geometry::Point;
use puzzengine_model::lean::LeanSorted;

use super::{CirclesStatement, Disks, statements};
use crate::language::diagnostic::{Diagnostic, Diagnostics};
use crate::language::include::Definition;
use crate::language::range::{in_letters, split_number};
use crate::language::source::{Source, Span};
use crate::language::statement::Statement;
use crate::language::syntax::parse_file;

impl Disks {
    /// The statements, and how many slots they declare. Hubs come last, so they are easy to omit.
    pub(super) fn write_out(
        &self,
        definition: &Definition,
        mechanism: &Mechanism,
    ) -> Result<(Vec<Statement>, usize), Diagnostic> {
        let omits = statements(definition).filter_map(|statement| match statement {
            CirclesStatement::Omit { words, .. } => {
                Some(words.iter().any(|it| it.text() != "hubs"))
            }
            _ => None,
        });
        let omits = omits.collect_vec();
        let has_twists = !omits.contains(&true);
        let names = self.orbit_names(definition, mechanism)?;
        let (mut text, mut slots) = (String::new(), Vec::new());
        for (orbit, (name, prefix)) in mechanism.orbits.iter().zip(names) {
            if orbit.is_hub() && !omits.is_empty() {
                break;
            }
            let start = slots.len();
            match orbit.slots.len() {
                1 => slots.push(name.clone()),
                count => slots.extend((1..=count).map(|nth| format!("{prefix}{nth}"))),
            }
            let twist = Some(orbit.twists).filter(|&twists| has_twists && twists > 1);
            let twist = twist.map_or(String::new(), |twists| format!(" twist {twists}"));
            let _ = writeln!(text, "orbit {name}{twist} {{ {} }}", slots[start..].join(" "));
        }
        for (name, turn) in self.names.iter().zip(&mechanism.turns) {
            let cycles = turn.cycles().into_iter().filter(|it| it[0].slot.index() < slots.len());
            let mut cycles = cycles.map(|cycle| {
                let entries = cycle.iter().map(|to| match (&slots[to.slot.index()], to.twist) {
                    (slot, twist @ 1..) if has_twists => format!("{slot}+{twist}"),
                    (slot, _) => slot.clone(),
                });
                entries.format(" ").to_string()
            });
            let _ = writeln!(text, "move {} = ({})", name.text(), cycles.join(") ("));
        }
        let nodes = parse_file(&Source::new("the disks, written out", &text))?;
        let written =
            nodes.iter().filter_map(|it| Statement::parse(it, &mut Diagnostics::default()));
        let mut written = written.collect_vec();
        for (statement, name) in written.iter_mut().rev().zip(self.names.iter().rev()) {
            match statement {
                Statement::Move(each) => each.name = name.clone(),
                _ => {
                    return Err(Diagnostic::error(
                        name,
                        "the names of this disk's pieces are too long",
                    ));
                }
            }
        }
        Ok((written, slots.len()))
    }

    /// Each orbit's name, and what its slots' names start with.
    fn orbit_names(
        &self,
        definition: &Definition,
        mechanism: &Mechanism,
    ) -> Result<Vec<(String, String)>, Diagnostic> {
        let mut given: HashMap<usize, &Span> = HashMap::new();
        let mut taken: HashSet<String> = self.names.iter().map(|it| it.text().into()).collect();
        for statement in definition.statements() {
            match statement {
                Statement::Circles(CirclesStatement::Pieces { name, at }) => {
                    let orbit = mechanism.orbit_of(slot_under(mechanism, *at, name)?);
                    if let Some(first) = given.insert(orbit, name) {
                        let error = Diagnostic::error(
                            name,
                            format!("these pieces are already called `{first}`"),
                        );
                        return Err(error
                            .with_related(first, "named here")
                            .with_hint("the disks carry one piece to the other's place"));
                    }
                    if !taken.insert(name.text().into()) {
                        let error = Diagnostic::error(name, format!("the name `{name}` is taken"));
                        return Err(
                            error.with_hint("disks, regions and orbits need different names")
                        );
                    }
                }
                Statement::Circles(CirclesStatement::Region { name, .. }) => {
                    _ = taken.insert(name.text().into())
                }
                Statement::Orbit { name, slots, .. } => {
                    let firsts = slots.iter().filter_map(|each| each.names().next());
                    taken.extend(firsts.map(|first| split_number(&first).0.into()));
                    taken.insert(name.text().into());
                }
                _ => {}
            }
        }
        // A disk called `a1` would be hidden by a slot of that name.
        taken.extend(self.names.iter().map(|name| split_number(name.text()).0.into()));
        let mut prefixes = HashMap::new();
        for (&orbit, name) in given.iter().lean_sorted_by_key(|(orbit, _)| **orbit) {
            let initial: String =
                name.text().chars().take(1).filter(|it| it.is_alphabetic()).collect();
            let is_free =
                !initial.is_empty() && (name.text() == initial || taken.insert(initial.clone()));
            prefixes.insert(orbit, if is_free { initial } else { format!("{}_", name.text()) });
        }
        let mut letters = (1..).map(in_letters).filter(|name| !taken.contains(name));
        let names = mechanism.orbits.iter().enumerate().map(|(nth, orbit)| match given.get(&nth) {
            Some(name) => (name.text().into(), prefixes[&nth].clone()),
            None if orbit.is_hub() => (self.hub_name(mechanism, orbit), String::new()),
            None => letters.next().map(|name| (name.clone(), name)).unwrap_or_default(),
        });
        Ok(names.collect())
    }

    /// After the smallest disk that it lies in, with a number if that disk has several hubs.
    pub(super) fn hub_name(&self, mechanism: &Mechanism, hub: &CutOrbit) -> String {
        let disk_of = |orbit: &CutOrbit| {
            let disks = mechanism.slots[orbit.slots.start].disks.iter().copied();
            disks.min_by(|&a, &b| self.disks[a].rim.radius.total_cmp(&self.disks[b].rim.radius))
        };
        let earlier =
            mechanism.orbits.iter().filter(|it| it.is_hub() && it.slots.start < hub.slots.start);
        let name = self.names[disk_of(hub).unwrap_or_default()].text();
        match earlier.filter(|other| disk_of(other) == disk_of(hub)).count() {
            0 => format!("hub_{name}"),
            count => format!("hub_{name}_{}", count + 1),
        }
    }
}

pub(super) fn slot_under(
    mechanism: &Mechanism,
    point: Point,
    at: &Span,
) -> Result<usize, Diagnostic> {
    // A point on a cut would fall to either side by rounding.
    let step = 1e-6 * mechanism.slots[0].patch.shape.bounds().longer_side();
    let around =
        [10.0, 130.0, 250.0].map(|way| mechanism.slot_at(point + Point::towards(way, step)));
    let fault = match around.into_iter().all_equal_value() {
        Ok(Some(slot)) => return Ok(slot),
        Ok(None) => "in no disk",
        Err(_) => "on a cut",
    };
    let message = format!("the point ({}, {}) lies {fault}", point.x, point.y);
    Err(Diagnostic::error(at, message).with_hint("give a point well within a piece; y points up"))
}
