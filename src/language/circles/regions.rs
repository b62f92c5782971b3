//! Names for sets of cut pieces, which stand for their slots wherever an orbit's name does.

use std::collections::{BTreeSet, HashMap};

use itertools::Itertools;
use petgraph::algo::toposort;
use petgraph::graph::{DiGraph, NodeIndex};
use puzzengine_model::Slot;
use puzzengine_model::circles::{CutSlot, Mechanism};

use super::names::slot_under;
use super::statement::Area;
use super::{CirclesStatement, Disks, statements};
use crate::language::diagnostic::{Diagnostic, Diagnostics};
use crate::language::include::Definition;
use crate::language::layout::Shapes;
use crate::language::orbits::{Orbits, declared_twice};
use crate::language::source::Span;

struct Chooser<'a> {
    /// A solid has none, and its pieces are chosen only by their names.
    mechanism: Option<&'a Mechanism>,
    /// Those that are not omitted.
    slots: &'a [CutSlot],
    shapes: Shapes<'a>,
    /// A middle this near a line lies on it.
    slack: f64,
}

impl Disks {
    /// Gives `orbits` a region for each disk, for the hubs, and for each `region` statement.
    pub(in crate::language) fn declare_regions(
        &self,
        definition: &Definition,
        orbits: &mut Orbits,
        diagnostics: &mut Diagnostics,
    ) {
        let Some((mechanism, count)) = self.mechanism.as_ref().zip(self.slots) else { return };
        let chooser = Chooser {
            mechanism: Some(mechanism),
            slots: &mechanism.slots[..count],
            // Their faults are reported with the layout's.
            shapes: Shapes::declare(definition, &mut Diagnostics::default()),
            slack: 1e-6 * self.disks[0].rim.radius,
        };
        let hubs = mechanism.orbits.iter().filter(|it| it.is_hub() && it.slots.start < count);
        orbits.regions.insert("hubs".into(), hubs.map(|it| Slot::new(it.slots.start)).collect());
        for (nth, name) in self.names.iter().enumerate() {
            let within = chooser.those(|slot| slot.disks.contains(&nth));
            orbits.regions.insert(name.text().into(), within.into_iter().collect());
        }
        chooser.declare(definition, orbits, diagnostics);
    }
}

/// Gives `orbits` a region for each `region` statement, in a puzzle with no disks.
pub(in crate::language) fn declare_regions_by_name(
    definition: &Definition,
    orbits: &mut Orbits,
    diagnostics: &mut Diagnostics,
) {
    let shapes = Shapes::declare(definition, &mut Diagnostics::default());
    Chooser { mechanism: None, slots: &[], shapes, slack: 0.0 }.declare(
        definition,
        orbits,
        diagnostics,
    );
}

impl<'a> Chooser<'a> {
    fn declare(
        &self,
        definition: &'a Definition,
        orbits: &mut Orbits,
        diagnostics: &mut Diagnostics,
    ) {
        let regions = statements(definition).filter_map(|statement| match statement {
            CirclesStatement::Region { name, listed, except } => Some((name, listed, except)),
            _ => None,
        });
        let regions = regions.collect_vec();
        let mut by_name = HashMap::new();
        for (nth, (name, ..)) in regions.iter().enumerate() {
            let word = name.text();
            if let Some(first) = by_name.insert(word, nth) {
                diagnostics.push(declared_twice("region", word, name, regions[first].0));
            } else if orbits.regions.contains_key(word)
                || orbits.orbit_by_name.contains_key(word)
                || orbits.slot_named(word).is_some()
            {
                let error =
                    Diagnostic::error(name, format!("`{name}` already stands for some slots"));
                diagnostics.push(error.with_hint("give the region another name"));
            }
        }
        let mut needs: DiGraph<(), ()> = DiGraph::new();
        regions.iter().for_each(|_| _ = needs.add_node(()));
        for (nth, (_, listed, except)) in regions.iter().enumerate() {
            for area in listed.iter().chain(*except).flatten() {
                if let Area::Named(slots) = area
                    && let Some(&needed) = by_name.get(slots.span.text())
                {
                    needs.add_edge(NodeIndex::new(needed), NodeIndex::new(nth), ());
                }
            }
        }
        let order = toposort(&needs, None).unwrap_or_else(|cycle| {
            let name = regions[cycle.node_id().index()].0;
            let error = Diagnostic::error(name, format!("region `{name}` is made from itself"));
            diagnostics.push(error.with_hint("make it from disks, or from other regions"));
            orbits.incomplete = true;
            Vec::new()
        });
        for (name, listed, except) in order.into_iter().map(|nth| regions[nth.index()]) {
            let [listed, except] =
                [listed, except].map(|it| self.any(it, name, orbits, diagnostics));
            let Some((listed, except)) = listed.zip(except) else {
                orbits.incomplete = true;
                continue;
            };
            let slots = listed.difference(&except).copied().collect_vec();
            if slots.is_empty() {
                let warning =
                    Diagnostic::warning(name, format!("no piece lies in region `{name}`"));
                diagnostics.push(
                    warning.with_hint(
                        "`&` takes what lies in both; a piece lies where its middle does",
                    ),
                );
            }
            orbits.regions.insert(name.text().into(), slots);
        }
    }

    /// The slots that lie in all the areas of any of `overlaps`.
    fn any(
        &self,
        overlaps: &'a [Vec<Area>],
        name: &Span,
        orbits: &Orbits,
        diagnostics: &mut Diagnostics,
    ) -> Option<BTreeSet<Slot>> {
        let mut chosen = BTreeSet::new();
        for overlap in overlaps {
            orbits.spend(overlap.len() * self.slots.len(), name, diagnostics)?;
            let areas = overlap.iter().map(|area| self.area(area, name, orbits, diagnostics));
            chosen.extend(areas.reduce(|one, other| Some(&one? & &other?))??);
        }
        Some(chosen)
    }

    fn area(
        &self,
        area: &'a Area,
        region: &Span,
        orbits: &Orbits,
        diagnostics: &mut Diagnostics,
    ) -> Option<BTreeSet<Slot>> {
        Some(match area {
            Area::Named(slots) => {
                orbits.find_with_orbits(slots, diagnostics)?.into_iter().collect()
            }
            _ if self.mechanism.is_none() => {
                let error =
                    Diagnostic::error(region, "a solid's pieces lie at no point of a plane");
                diagnostics
                    .push(error.with_hint("name orbits, slots or layers, as in `layer_U & edges`"));
                return None;
            }
            Area::Under(point, at) => {
                let slot = diagnostics.accept(slot_under(self.mechanism?, *point, at))?;
                (slot < self.slots.len()).then(|| Slot::new(slot)).into_iter().collect()
            }
            Area::Within(figure) => {
                let outline =
                    self.shapes.outline(figure, diagnostics)?.placed(figure.placement(0, 1));
                self.those(|slot| outline.contains(slot.patch.placement.at))
            }
            Area::Beyond { axis, ways, bound } => self.those(|slot| {
                let beyond = slot.patch.placement.at.dot(*axis) - bound;
                let way = if beyond > 0.0 { '>' } else { '<' };
                ways.contains(if beyond.abs() < self.slack { &'=' } else { &way })
            }),
        })
    }

    fn those(&self, is_chosen: impl Fn(&CutSlot) -> bool) -> BTreeSet<Slot> {
        self.slots.iter().positions(is_chosen).map(Slot::new).collect()
    }
}
