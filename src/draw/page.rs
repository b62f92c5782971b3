//! From the plane of a layout to the pixels of a picture, where y points down.

use std::fmt::Write;

use itertools::Itertools;
use puzzengine_model::geometry::{Outline, Point};

#[derive(Clone, Copy, Debug)]
pub(super) struct Page {
    /// The point of the layout that lies at the top left.
    pub corner: Point,
    pub scale: f64,
}

impl Page {
    pub(super) const UNIT: Self = Self { corner: Point::ORIGIN, scale: 1.0 };

    pub(super) fn point(self, point: Point) -> Point {
        let Point { x, y } = (point - self.corner) * self.scale;
        Point::new(rounded(x), rounded(-y))
    }

    /// As the `d` of an SVG path.
    pub(super) fn path(self, outline: &Outline) -> String {
        let mut path = String::new();
        // Rounding would move the centre of an arc that is nearly half a circle.
        for corners in outline.divided(120.0).loops {
            for (nth, (from, to)) in corners.iter().circular_tuple_windows().enumerate() {
                let (start, Point { x, y }) = (self.point(from.at), self.point(to.at));
                if nth == 0 {
                    let _ = write!(path, "M{} {}", start.x, start.y);
                }
                if let Some(centre) = from.centre(to.at) {
                    let radius = rounded(centre.distance(to.at) * self.scale);
                    let clockwise = u8::from(from.bend > 0.0);
                    let _ = write!(path, "A{radius} {radius} 0 0 {clockwise} {x} {y}");
                } else if nth + 1 < corners.len() {
                    let _ = write!(path, "L{x} {y}");
                }
            }
            path.push('Z');
        }
        path
    }
}

/// To two decimals, and never `-0`. The nudge keeps a tie from falling by the last bit of a sine.
pub(super) fn rounded(value: f64) -> f64 {
    (value * 100.0 + 1e-4).round() / 100.0 + 0.0
}
