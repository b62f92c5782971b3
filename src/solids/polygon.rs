//! Convex polygons in space. Their corners run clockwise, as seen from outside.

use glam::DVec3;
use itertools::Itertools;

pub(super) type Polygon = Vec<DVec3>;

/// The points whose height along `normal` is `height`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Plane {
    pub normal: DVec3,
    pub height: f64,
}

impl Plane {
    /// The parts of `polygon` above and below. Corners within `slack` of the plane lie on it.
    pub(super) fn split(self, polygon: &[DVec3], slack: f64) -> [Polygon; 2] {
        let rise = |corner: DVec3| {
            Some(corner.dot(self.normal) - self.height).filter(|it| it.abs() > slack).unwrap_or(0.0)
        };
        let (mut above, mut below) = (Vec::new(), Vec::new());
        for (&from, &to) in polygon.iter().circular_tuple_windows() {
            let (start, end) = (rise(from), rise(to));
            let crossing = (start * end < 0.0).then(|| from.lerp(to, start / (start - end)));
            above.extend((start >= 0.0).then_some(from).into_iter().chain(crossing));
            below.extend((start <= 0.0).then_some(from).into_iter().chain(crossing));
        }
        [above, below].map(|part| if part.len() < 3 { Vec::new() } else { part })
    }

    /// The part of the plane that lies below all `walls`, which is within `reach` of the centre.
    pub(super) fn within(self, walls: impl Iterator<Item = Self>, reach: f64) -> Polygon {
        let (across, along) = self.normal.any_orthonormal_pair();
        let along = along * across.cross(along).dot(self.normal).signum();
        let square = [across, -along, -across, along];
        let square = square.map(|way| self.normal * self.height + way * 2.0 * reach).to_vec();
        walls.fold(square, |rest, wall| {
            let [_, below] = wall.split(&rest, 1e-12 * reach);
            below
        })
    }
}

/// A point well inside, which any symmetry of the polygon keeps.
pub(super) fn middle(corners: &[DVec3]) -> DVec3 {
    corners.iter().sum::<DVec3>() / corners.len() as f64
}

/// The least and the greatest height of `corners` along `direction`.
pub(super) fn extent(corners: &[DVec3], direction: DVec3) -> (f64, f64) {
    let heights = corners.iter().map(|corner| corner.dot(direction));
    heights.fold((f64::MAX, f64::MIN), |(low, high), it| (low.min(it), high.max(it)))
}

/// How far `to` lies clockwise from `from`, in degrees, as seen from the tip of the unit `axis`.
pub(super) fn clockwise(axis: DVec3, from: DVec3, to: DVec3) -> f64 {
    let [from, to] = [from, to].map(|it| it.reject_from_normalized(axis));
    let degrees = axis.dot(to.cross(from)).atan2(from.dot(to)).to_degrees();
    if degrees < -1e-6 { degrees + 360.0 } else { degrees.max(0.0) }
}
