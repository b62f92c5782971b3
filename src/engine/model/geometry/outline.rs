//! Closed curves made of straight lines and circular arcs.

use itertools::Itertools;

use super::{Placement, Point};

/// The border of a region: one loop, and one more for each hole.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Outline {
    pub loops: Vec<Vec<Corner>>,
}

/// Where a side starts.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Corner {
    pub at: Point,
    /// How far the side turns on its way to the next corner: 0 if it is straight.
    pub bend: f64,
}

impl Corner {
    /// The centre of the side that leads to `to`, if that is an arc.
    pub fn centre(self, to: Point) -> Option<Point> {
        let half = (to - self.at) * 0.5;
        let slope = (self.bend / 2.0).to_radians().tan();
        (self.bend.abs() > 1e-6).then(|| self.at + half + half.right() * (1.0 / slope))
    }

    /// The side that leads to `to`, as sides that bend by at most `most`.
    pub fn divided(self, to: Point, most: f64) -> impl Iterator<Item = Self> {
        let (centre, parts) = (self.centre(to), (self.bend.abs() / most - 1e-3).ceil().max(1.0));
        let bend = self.bend / parts;
        (0..parts as u32).map(move |nth| Self {
            at: centre.map_or(self.at, |centre| self.at.turned_about(centre, bend * nth as f64)),
            bend,
        })
    }
}

impl Outline {
    pub fn polygon(points: impl IntoIterator<Item = Point>) -> Self {
        Self { loops: vec![points.into_iter().map(|at| Corner { at, bend: 0.0 }).collect()] }
    }

    pub fn circle(radius: f64) -> Self {
        let half = |y| Corner { at: Point::new(0.0, y), bend: 180.0 };
        Self { loops: vec![vec![half(radius), half(-radius)]] }
    }

    pub fn rectangle(width: f64, height: f64) -> Self {
        let signs = [(-0.5, 0.5), (0.5, 0.5), (0.5, -0.5), (-0.5, -0.5)];
        Self::polygon(signs.map(|(x, y)| Point::new(x * width, y * height)))
    }

    /// The part of a ring about the origin that lies within `degrees / 2` of straight up.
    pub fn sector(inner: f64, outer: f64, degrees: f64) -> Self {
        if degrees >= 360.0 {
            let radii = [outer, inner].into_iter().filter(|&radius| radius > 0.0);
            return Self { loops: radii.flat_map(|radius| Self::circle(radius).loops).collect() };
        }
        let corner =
            |side: f64, radius, bend| Corner { at: Point::towards(side * degrees, radius), bend };
        let mut corners = vec![corner(-0.5, outer, degrees), corner(0.5, outer, 0.0)];
        if inner > 0.0 {
            corners.push(corner(0.5, inner, -degrees));
        }
        corners.push(corner(-0.5, inner, 0.0));
        Self { loops: vec![corners] }
    }

    pub fn placed(&self, placement: Placement) -> Self {
        self.map(|Corner { at, bend }| Corner { at: placement.apply(at), bend })
    }

    pub fn scaled(&self, factor: f64) -> Self {
        self.map(|Corner { at, bend }| Corner { at: at * factor, bend })
    }

    /// With left and right exchanged.
    pub fn mirrored(&self) -> Self {
        self.map(|Corner { at, bend }| Corner { at: Point::new(-at.x, at.y), bend: -bend })
    }

    fn map(&self, change: impl Fn(Corner) -> Corner) -> Self {
        let changed = |corners: &Vec<Corner>| corners.iter().copied().map(&change).collect();
        Self { loops: self.loops.iter().map(changed).collect() }
    }

    /// The same curve, with no side that bends by more than `most`.
    pub fn divided(&self, most: f64) -> Self {
        let divide = |corners: &Vec<Corner>| {
            let sides = corners.iter().circular_tuple_windows();
            sides.flat_map(|(from, to)| from.divided(to.at, most)).collect()
        };
        Self { loops: self.loops.iter().map(divide).collect() }
    }

    /// Each side, with the point where it ends.
    pub fn sides(&self) -> impl Iterator<Item = (Corner, Point)> {
        let pairs = self.loops.iter().flat_map(|corners| corners.iter().circular_tuple_windows());
        pairs.map(|(from, to)| (*from, to.at))
    }

    /// Straight lines that follow the curve closely.
    pub fn chords(&self) -> Vec<(Point, Point)> {
        self.divided(7.5).sides().map(|(from, to)| (from.at, to)).collect()
    }

    /// The area, which is negative within a counterclockwise loop, and the centre of mass.
    pub fn area_and_centroid(&self) -> (f64, Point) {
        // Measured from a corner, so that a small region far from the origin keeps its digits.
        let base = self.sides().next().map_or(Point::ORIGIN, |(from, _)| from.at);
        let (mut area, mut moment) = (0.0, Point::ORIGIN);
        for (from, to) in self.sides() {
            let (start, end) = (from.at - base, to - base);
            let triangle = start.right().dot(end) / 2.0;
            area += triangle;
            moment = moment + (start + end) * (triangle / 3.0);
            if let Some(centre) = from.centre(to) {
                let (angle, chord) = (from.bend.to_radians(), end - start);
                let segment = (centre - to).dot(centre - to) * (angle - angle.sin()) / 2.0;
                area += segment;
                moment =
                    moment + (centre - base) * segment - chord.right() * (chord.dot(chord) / 12.0);
            }
        }
        (area, if area == 0.0 { base } else { base + moment * (1.0 / area) })
    }

    /// Exact for arcs too.
    pub fn contains(&self, point: Point) -> bool {
        let beside = |start: Point, end: Point| (end - start).right().dot(point - start);
        let flips = self.sides().map(|(from, to)| {
            // A point on a chord counts as lying a little to the east of it, in both tests.
            let rises = if from.at.y == to.y { to.x < from.at.x } else { to.y > from.at.y };
            let side = beside(from.at, to);
            let on_right = side > 0.0 || (side == 0.0 && rises);
            let crosses = (from.at.y > point.y) != (to.y > point.y) && on_right != rises;
            let in_bulge = from.centre(to).is_some_and(|centre| {
                point.distance(centre) < to.distance(centre) && on_right == (from.bend < 0.0)
            });
            crosses != in_bulge
        });
        flips.filter(|&flip| flip).count() % 2 == 1
    }
}
