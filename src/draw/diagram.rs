//! The automatic diagram: a panel for each orbit, with a round token for each slot.

use std::collections::HashMap;
use std::sync::Arc;

use itertools::Itertools;
use puzzengine_model::geometry::{Bounds, Outline, Placement, Point, Shape};
use puzzengine_model::lean::LeanSorted;
use puzzengine_model::{Layout, Orbit, Patch, Puzzle, Slot, components};

use super::faces::sticker_count;
use super::rings::{Cluster, Cycle};
use super::scene::corners;

/// Lengths are in steps from one token to the next.
const TOKEN_RADIUS: f64 = 0.36;
const GAP: f64 = 0.6;
const HEADING: f64 = 0.75;

/// A layout with stickers for every slot.
pub(super) struct Diagram {
    pub layout: Layout,
    pub tracks: Vec<Outline>,
}

struct Panel<'a> {
    orbit: &'a Orbit,
    clusters: Vec<Cluster>,
    /// How far each cluster is shifted, if the panel's top left is the origin.
    shifts: Vec<Point>,
    size: Point,
}

impl Diagram {
    /// The puzzle's layout, and below it the slots that it leaves out.
    pub(super) fn completing(puzzle: &Puzzle) -> Self {
        let mut diagram = Self { layout: Layout::clone(&puzzle.layout), tracks: Vec::new() };
        if diagram.layout.stickers.len() == puzzle.twists.len() {
            return diagram;
        }
        let declared = || puzzle.layout.stickers.values().flatten();
        let marks = puzzle.layout.marks.iter().map(|mark| &mark.patch);
        let bounds = Bounds::around(declared().chain(marks).flat_map(corners));
        let step = declared().map(|patch| patch.shape.room / TOKEN_RADIUS).reduce(f64::max);
        let step = step.unwrap_or(1.0).max(bounds.longer_side() / 50.0).max(1e-9);
        let panels = panels(puzzle);
        let (corners, _) = flow(&panels.iter().map(|panel| panel.size).collect_vec(), 1.5 * GAP);
        for (panel, corner) in panels.iter().zip(corners) {
            let corner = bounds.low + (corner - Point::new(0.0, GAP)) * step;
            diagram.add(puzzle, panel, corner, step);
        }
        diagram
    }

    fn add(&mut self, puzzle: &Puzzle, panel: &Panel, corner: Point, step: f64) {
        let heading = corner + Point::new(panel.size.x / 2.0, -0.2) * step;
        self.layout.captions.push((panel.orbit.name.clone(), heading));
        let count = sticker_count(puzzle, panel.orbit);
        let wedge = 360.0 / count as f64;
        let shape = Arc::new(Shape::new(Outline::sector(0.0, TOKEN_RADIUS * step, wedge)));
        for (cluster, &shift) in panel.clusters.iter().zip(&panel.shifts) {
            let place = |point| corner + (point + shift) * step;
            for (&slot, &at) in &cluster.places {
                let sticker = |nth| Patch {
                    shape: Arc::clone(&shape),
                    placement: Placement { at: place(at), degrees: wedge * nth as f64 },
                    tint: None,
                };
                self.layout.stickers.insert(slot, (0..count).map(sticker).collect());
            }
            for ring in &cluster.rings {
                let track = Outline::circle(ring.radius * step);
                self.tracks.push(track.placed(Placement::shift(place(ring.centre))));
                if cluster.places.values().all(|at| at.distance(ring.centre) > 0.6) {
                    self.layout.captions.push((ring.name.clone(), place(ring.centre)));
                }
            }
        }
    }
}

fn panels(puzzle: &Puzzle) -> Vec<Panel<'_>> {
    let mut connected = components(&puzzle.generators());
    connected.retain(|component| component.slots.len() > 1);
    let numbered = connected.iter().enumerate();
    let component_of: HashMap<Slot, usize> =
        numbered.flat_map(|(nth, each)| each.slots.iter().map(move |&slot| (slot, nth))).collect();
    let is_missing = |slot: &Slot| !puzzle.layout.stickers.contains_key(slot);
    let mut cycles: Vec<Vec<Cycle>> = vec![Vec::new(); connected.len()];
    for each in &puzzle.moves {
        for cycle in each.transformation.cycles() {
            let slots = cycle.iter().map(|arrival| arrival.slot).collect_vec();
            if slots.len() > 1 && slots.iter().all(is_missing) {
                cycles[component_of[&slots[0]]].push((&each.name, slots));
            }
        }
    }
    let panel = |orbit| {
        let missing = Orbit::slots(orbit).filter(is_missing);
        let groups = missing.into_group_map_by(|slot| component_of.get(slot).copied());
        let clusters =
            groups.into_iter().lean_sorted_by_key(|(_, slots)| slots[0]).map(|group| match group {
                (Some(nth), slots) => Cluster::arrange(&slots, &cycles[nth]),
                (None, slots) => Cluster::grid(&slots),
            });
        Panel::new(orbit, clusters.collect())
    };
    puzzle.orbits.iter().map(panel).filter(|panel| !panel.clusters.is_empty()).collect()
}

impl<'a> Panel<'a> {
    fn new(orbit: &'a Orbit, clusters: Vec<Cluster>) -> Self {
        let token = Point::new(TOKEN_RADIUS, TOKEN_RADIUS);
        let bounds = clusters.iter().map(|cluster| {
            let tokens = cluster.places.values().map(|&at| (at, token));
            let rings = cluster
                .rings
                .iter()
                .map(|ring| (ring.centre, Point::new(ring.radius, ring.radius)));
            Bounds::around(tokens.chain(rings).flat_map(|(at, half)| [at - half, at + half]))
        });
        let bounds = bounds.collect_vec();
        let (corners, size) = flow(&bounds.iter().map(|each| each.size()).collect_vec(), GAP);
        let width = size.x.max(0.2 * orbit.name.chars().count() as f64);
        let inset = Point::new((width - size.x) / 2.0, -HEADING);
        let shifts = corners.into_iter().zip(bounds);
        let shifts = shifts.map(|(corner, own)| corner + inset - Point::new(own.low.x, own.high.y));
        Self {
            orbit,
            clusters,
            shifts: shifts.collect(),
            size: Point::new(width, size.y + HEADING),
        }
    }
}

/// Sets boxes in rows, like words. Returns the top left of each, and the size of the whole.
fn flow(sizes: &[Point], gap: f64) -> (Vec<Point>, Point) {
    let area: f64 = sizes.iter().map(|size| (size.x + gap) * (size.y + gap)).sum();
    let width = f64::max(1.5 * area.sqrt(), 14.0);
    let (mut next, mut whole) = (Point::ORIGIN, Point::ORIGIN);
    let corners = sizes.iter().map(|size| {
        if next.x > 0.0 && next.x + size.x > width {
            next = Point::new(0.0, -whole.y - gap);
        }
        let corner = next;
        whole = Point::new(whole.x.max(next.x + size.x), whole.y.max(size.y - next.y));
        next.x += size.x + gap;
        corner
    });
    (corners.collect(), whole)
}
