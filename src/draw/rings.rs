//! Places for slots that moves connect, with their cycles as rings where the plane allows it.

use std::collections::HashMap;
use std::f64::consts::PI;

use itertools::Itertools;
use puzzengine_model::Slot;
use puzzengine_model::geometry::Point;
use puzzengine_model::lean::LeanSorted;

/// More slots than this lie in a grid.
const MOST_IN_RINGS: usize = 200;
const MOST_IN_ONE_RING: usize = 32;
/// Among more, a slot is hard to find unless they are in order.
const MOST_TO_REORDER: usize = 12;
const MOST_CYCLES: usize = 64;

/// Slots at least 1 apart.
#[derive(Default)]
pub(super) struct Cluster {
    pub places: HashMap<Slot, Point>,
    pub rings: Vec<Ring>,
}

/// A circle on which a cycle's slots are evenly spread.
pub(super) struct Ring {
    pub centre: Point,
    pub radius: f64,
    /// The move.
    pub name: String,
}

/// A move's name, and one of its cycles.
pub(super) type Cycle<'a> = (&'a str, Vec<Slot>);

impl Cluster {
    pub(super) fn arrange(slots: &[Slot], cycles: &[Cycle]) -> Self {
        let linked = (slots.len() <= MOST_IN_RINGS).then(|| Self::linked_rings(slots, cycles));
        linked.flatten().unwrap_or_else(|| match slots.len() {
            ..=MOST_IN_ONE_RING => {
                let places =
                    ring_order(slots, cycles).into_iter().zip(regular_polygon(slots.len()));
                Self { places: places.collect(), rings: Vec::new() }
            }
            _ => Self::grid(slots),
        })
    }

    pub(super) fn grid(slots: &[Slot]) -> Self {
        let columns = if slots.len() <= 6 { 6 } else { (slots.len() - 1).isqrt() + 1 };
        let place = |nth| Point::new((nth % columns) as f64, -((nth / columns) as f64));
        Self { places: slots.iter().copied().zip((0..).map(place)).collect(), rings: Vec::new() }
    }

    /// Starts with the longest cycle, and goes on to those that share slots with it.
    fn linked_rings(slots: &[Slot], cycles: &[Cycle]) -> Option<Self> {
        let longest_first = cycles.iter().lean_sorted_by_key(|(_, cycle)| usize::MAX - cycle.len());
        let mut waiting = longest_first.take(MOST_CYCLES).collect_vec();
        waiting.retain(|(_, cycle)| cycle.len() > 2);
        let mut cluster = Self::default();
        while let Some(nth) = waiting.iter().position(|cycle| cluster.add(cycle)) {
            waiting.remove(nth);
        }
        // Rings for some cycles and not for others that are as long would mislead.
        let longest = cycles.iter().map(|(_, cycle)| cycle.len()).max()?;
        let is_fair = waiting.iter().all(|(_, cycle)| cycle.len() < longest);
        if cluster.places.len() < slots.len() || !is_fair {
            return None;
        }
        let pairs = cluster.places.values().tuple_combinations();
        let stretch = 1.0 / pairs.map(|(a, b)| a.distance(*b)).fold(1.0, f64::min);
        cluster.places.values_mut().for_each(|place| *place = *place * stretch);
        for ring in &mut cluster.rings {
            (ring.centre, ring.radius) = (ring.centre * stretch, ring.radius * stretch);
        }
        Some(cluster)
    }

    /// Adds a ring through those of the cycle's slots that have places, if there is room for one.
    fn add(&mut self, (name, cycle): &Cycle) -> bool {
        let polygon = regular_polygon(cycle.len());
        let known = cycle.iter().positions(|slot| self.places.contains_key(slot)).collect_vec();
        let place = |nth: usize| self.places[&cycle[nth]];
        let fit = |polygon: Vec<Point>| match known[..] {
            [] => self.places.is_empty().then_some(polygon),
            [only] => {
                let outwards = place(only) - Point::mean(self.rings.iter().map(|ring| ring.centre));
                let centre = place(only) + Point::towards(outwards.bearing(), polygon[0].length());
                Some(mapped(&polygon, [polygon[only], Point::ORIGIN], [place(only), centre]))
            }
            [first, .., last] => {
                Some(mapped(&polygon, [polygon[first], polygon[last]], [place(first), place(last)]))
            }
        };
        let has_room = |points: &Vec<Point>| {
            cycle.iter().zip(points).all(|(slot, point)| match self.places.get(slot) {
                Some(place) => place.distance(*point) < 1e-6,
                None => self.places.values().all(|place| place.distance(*point) > 0.45),
            })
        };
        let counterclockwise = polygon.iter().map(|point| Point::new(-point.x, point.y)).collect();
        let Some(mut points) =
            [polygon, counterclockwise].into_iter().filter_map(fit).find(has_room)
        else {
            return false;
        };
        let centre = Point::mean(points.iter().copied());
        let radius = centre.distance(points[0]);
        self.places.extend(cycle.iter().copied().zip(points.drain(..)));
        if !self.rings.iter().any(|ring| ring.centre.distance(centre) < 1e-6) {
            self.rings.push(Ring { centre, radius, name: (*name).into() });
        }
        if let [first, second] = &self.rings[..] {
            self.turn(90.0 - (second.centre - first.centre).bearing());
        }
        true
    }

    fn turn(&mut self, degrees: f64) {
        let centres = self.rings.iter_mut().map(|ring| &mut ring.centre);
        centres.chain(self.places.values_mut()).for_each(|point| *point = point.turned(degrees));
    }
}

/// The slots as they are declared, unless another order makes the moves' steps much shorter.
fn ring_order(slots: &[Slot], cycles: &[Cycle]) -> Vec<Slot> {
    if slots.len() > MOST_TO_REORDER {
        return slots.to_vec();
    }
    let index = |slot| slots.iter().position(|other| other == slot);
    let steps =
        cycles.iter().take(MOST_CYCLES).flat_map(|(_, it)| it.iter().circular_tuple_windows());
    let steps = steps.filter_map(|(from, to)| index(from).zip(index(to))).unique().collect_vec();
    let length = |places: &[usize]| -> usize {
        let apart = steps.iter().map(|&(from, to)| places[from].abs_diff(places[to]));
        apart.map(|apart| apart.min(slots.len() - apart).pow(2)).sum()
    };
    let mut places = (0..slots.len()).collect_vec();
    let declared = length(&places);
    let mut least = declared;
    for _ in 0..4 {
        for (one, other) in (1..slots.len()).tuple_combinations() {
            places.swap(one, other);
            match length(&places) {
                shorter if shorter < least => least = shorter,
                _ => places.swap(one, other),
            }
        }
    }
    if 4 * least > 3 * declared {
        return slots.to_vec();
    }
    places.into_iter().zip(slots).lean_sorted().map(|(_, &slot)| slot).collect()
}

/// Clockwise from the top, with sides of 1 or, where its middle would be crowded, a little more.
fn regular_polygon(corners: usize) -> Vec<Point> {
    if corners == 2 {
        return vec![Point::new(-0.5, 0.0), Point::new(0.5, 0.0)];
    }
    let radius = f64::max(0.5 / (PI / corners as f64).sin(), 0.8);
    (0..corners).map(|nth| Point::towards(360.0 * nth as f64 / corners as f64, radius)).collect()
}

/// `points`, turned, scaled and shifted so that the two points `from` fall on those of `to`.
fn mapped(points: &[Point], from: [Point; 2], to: [Point; 2]) -> Vec<Point> {
    let (old, new) = (from[1] - from[0], to[1] - to[0]);
    let (degrees, factor) = (new.bearing() - old.bearing(), new.length() / old.length());
    points.iter().map(|&point| to[0] + (point - from[0]).turned(degrees) * factor).collect()
}
