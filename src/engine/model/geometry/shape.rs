//! A region, with the place in it where text fits best.

use itertools::iproduct;

use super::{Bounds, Outline, Point};

/// A centroid with this share of the size around it stays the middle. So does one with that share
/// of the most room.
const ROOMY: f64 = 0.3;
const NEARLY_ROOMIEST: f64 = 0.7;

#[derive(Clone, Debug, PartialEq)]
pub struct Shape {
    pub outline: Outline,
    /// A point well inside.
    pub middle: Point,
    /// The distance from there to the border.
    pub room: f64,
}

impl Shape {
    pub fn new(outline: Outline) -> Self {
        let chords = outline.chords();
        let room = |point: Point| {
            let distances = chords.iter().map(|&(from, to)| distance_to_line(point, from, to));
            let distance = distances.fold(f64::INFINITY, f64::min);
            if outline.contains(point) { distance } else { -distance }
        };
        let bounds = Bounds::around(chords.iter().map(|chord| chord.0));
        let (_, centroid) = outline.area_and_centroid();
        let (mut middle, mut most) = (centroid, room(centroid));
        // The centroid respects the shape's symmetry, so only a much roomier point replaces it.
        if most < ROOMY * bounds.size().x.min(bounds.size().y) {
            let (mut best, mut best_room) = (bounds.low + bounds.size() * 0.5, f64::MIN);
            for step in [0.1, 0.02].map(|share| bounds.size() * share) {
                let start = best;
                for (column, row) in iproduct!(-4..=4, -4..=4) {
                    let point = start + Point::new(step.x * column as f64, step.y * row as f64);
                    let found = room(point);
                    if found > best_room + 1e-6 * step.length() {
                        (best, best_room) = (point, found);
                    }
                }
            }
            if most < NEARLY_ROOMIEST * best_room {
                (middle, most) = (best, best_room);
            }
        }
        Self { middle, room: most.max(0.0), outline }
    }

    pub fn bounds(&self) -> Bounds {
        Bounds::around(self.outline.chords().into_iter().map(|chord| chord.0))
    }
}

fn distance_to_line(point: Point, from: Point, to: Point) -> f64 {
    let line = to - from;
    let share = (point - from).dot(line) / line.dot(line).max(f64::MIN_POSITIVE);
    point.distance(from + line * share.clamp(0.0, 1.0))
}
