//! A net, folded into its solid.

use glam::{DMat3, DVec3};
use puzzengine_model::geometry::{Outline, Point};
use puzzengine_model::{Fold, Layout, Patch};
use serde::Serialize;

/// The sine of an angle under which a face is easy to read.
const STEEP_ENOUGH: f64 = 0.4;

/// The faces of a layout in space, where the farthest corner lies 1 from the centre.
pub(super) struct Folded(pub Vec<Side>);

pub(super) struct Side {
    outline: Outline,
    /// It takes x, y and 1 of the net into space.
    lift: DMat3,
    pub normal: DVec3,
}

/// A sticker or a mark in space.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Facet {
    pub corners: Vec<[f64; 3]>,
    pub normal: [f64; 3],
    /// The way in which its dial points for a twist of 0.
    pub up: [f64; 3],
    /// The radius that its text may take.
    pub room: f64,
}

impl Folded {
    /// `None` if the layout is no net.
    pub(super) fn of(layout: &Layout) -> Option<Self> {
        let corners = layout.folds.iter().flat_map(|fold| &fold.corners);
        let radius = corners.map(|(_, corner)| DVec3::from(*corner).length()).reduce(f64::max)?;
        Some(Self(layout.folds.iter().map(|fold| Side::new(fold, radius)).collect()))
    }

    pub(super) fn side_at(&self, point: Point) -> Option<&Side> {
        self.0.iter().find(|side| side.outline.contains(point))
    }

    pub(super) fn facet(&self, patch: &Patch) -> Option<Facet> {
        let side = self.side_at(patch.middle())?;
        let way = |length| {
            side.lift(Point::towards(patch.placement.degrees, length)) - side.lift(Point::ORIGIN)
        };
        let corners = patch.outline().divided(30.0).loops.into_iter().next()?;
        let short = |vector: DVec3| vector.to_array().map(|it| (it * 1e5).round() / 1e5 + 0.0);
        Some(Facet {
            corners: corners.into_iter().map(|corner| short(side.lift(corner.at))).collect(),
            normal: short(side.normal),
            up: short(way(1.0).normalize()),
            room: short(DVec3::splat(way(patch.shape.room).length()))[0],
        })
    }

    /// From the front, above and right, where half of the faces show and none is seen nearly edge on.
    pub(super) fn viewpoint(&self) -> DVec3 {
        let towards = |(right, up): (i32, i32)| {
            let [right, up] = [right, up].map(|it| f64::from(it).to_radians());
            DVec3::new(right.sin() * up.cos(), up.sin(), right.cos() * up.cos())
        };
        let merit = |&angles: &(i32, i32)| {
            let way = towards(angles);
            let shows_half =
                2 * self.0.iter().filter(|side| side.normal.dot(way) > 0.0).count() >= self.0.len();
            (
                shows_half,
                (1e3 * self.flattest(way).min(STEEP_ENOUGH)) as i32 - angles.0.abs_diff(30) as i32,
                angles.1,
            )
        };
        towards(
            itertools::iproduct!((0..=60).step_by(3), (12..=27).step_by(3))
                .max_by_key(merit)
                .unwrap_or_default(),
        )
    }

    /// The sine of the least angle under which a face is seen from `way` or from the opposite.
    pub(super) fn flattest(&self, way: DVec3) -> f64 {
        self.0.iter().map(|side| side.normal.dot(way).abs()).fold(1.0, f64::min)
    }
}

impl Side {
    fn new(fold: &Fold, radius: f64) -> Self {
        let flat = [0, 1, 2].map(|nth| fold.corners[nth].0).map(|it| DVec3::new(it.x, it.y, 1.0));
        let [a, b, c] = [0, 1, 2].map(|nth| DVec3::from(fold.corners[nth].1) / radius);
        let normal = (b - a).cross(c - a).normalize();
        Self {
            outline: Outline::polygon(fold.corners.iter().map(|(corner, _)| *corner)),
            lift: DMat3::from_cols(a, b, c) * DMat3::from_cols(flat[0], flat[1], flat[2]).inverse(),
            normal: normal * normal.dot(a).signum(),
        }
    }

    pub(super) fn lift(&self, point: Point) -> DVec3 {
        self.lift * DVec3::new(point.x, point.y, 1.0)
    }
}

impl Facet {
    /// Any rotation that takes it to another takes this to that one's.
    pub(super) fn middle(&self) -> DVec3 {
        self.corners.iter().copied().map(DVec3::from).sum::<DVec3>() / self.corners.len() as f64
    }
}
