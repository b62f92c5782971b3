//! Points, rigid motions and boxes.

use std::ops::{Add, Mul, Sub};

use serde::Serialize;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Point {
    pub x: f64,
    pub y: f64,
}

impl Point {
    pub const ORIGIN: Self = Self::new(0.0, 0.0);

    pub const fn new(x: f64, y: f64) -> Self {
        Self { x, y }
    }

    /// The point at `distance` from the origin, `degrees` clockwise from straight up.
    pub fn towards(degrees: f64, distance: f64) -> Self {
        Self::new(0.0, distance).turned(degrees)
    }

    /// The direction from the origin, clockwise from straight up, from 0 to 360.
    pub fn bearing(self) -> f64 {
        self.x.atan2(self.y).to_degrees().rem_euclid(360.0)
    }

    pub fn length(self) -> f64 {
        self.dot(self).sqrt()
    }

    pub fn distance(self, other: Self) -> f64 {
        (self - other).length()
    }

    pub fn dot(self, other: Self) -> f64 {
        self.x * other.x + self.y * other.y
    }

    /// A quarter turn clockwise.
    pub fn right(self) -> Self {
        Self::new(self.y, -self.x)
    }

    pub fn turned(self, degrees: f64) -> Self {
        let (sin, cos) = degrees.to_radians().sin_cos();
        self * cos + self.right() * sin
    }

    pub fn turned_about(self, centre: Self, degrees: f64) -> Self {
        centre + (self - centre).turned(degrees)
    }

    pub fn mean(points: impl IntoIterator<Item = Self>) -> Self {
        let add = |(sum, count), point| (sum + point, count + 1.0);
        let (sum, count) = points.into_iter().fold((Self::ORIGIN, 0.0), add);
        sum * (1.0 / f64::max(count, 1.0))
    }
}

impl Add for Point {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.y + other.y)
    }
}

impl Sub for Point {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self::new(self.x - other.x, self.y - other.y)
    }
}

impl Mul<f64> for Point {
    type Output = Self;

    fn mul(self, factor: f64) -> Self {
        Self::new(self.x * factor, self.y * factor)
    }
}

/// A turn about the origin, and then a shift of the origin to `at`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Placement {
    pub at: Point,
    pub degrees: f64,
}

impl Placement {
    pub fn shift(at: Point) -> Self {
        Self { at, degrees: 0.0 }
    }

    pub fn turn(centre: Point, degrees: f64) -> Self {
        Self { at: Point::ORIGIN.turned_about(centre, degrees), degrees }
    }

    pub fn apply(self, point: Point) -> Point {
        self.at + point.turned(self.degrees)
    }

    pub fn then(self, next: Self) -> Self {
        Self { at: next.apply(self.at), degrees: (self.degrees + next.degrees).rem_euclid(360.0) }
    }
}

/// The least upright box around some points.
#[derive(Clone, Copy, Debug)]
pub struct Bounds {
    pub low: Point,
    pub high: Point,
}

impl Bounds {
    /// With no points, it is the origin.
    pub fn around(points: impl IntoIterator<Item = Point>) -> Self {
        let mut points = points.into_iter();
        let first = points.next().unwrap_or_default();
        points.fold(Self { low: first, high: first }, |Self { low, high }, Point { x, y }| Self {
            low: Point::new(low.x.min(x), low.y.min(y)),
            high: Point::new(high.x.max(x), high.y.max(y)),
        })
    }

    pub fn size(self) -> Point {
        self.high - self.low
    }

    pub fn longer_side(self) -> f64 {
        self.size().x.max(self.size().y)
    }
}
