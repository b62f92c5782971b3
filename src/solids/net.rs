//! A body's faces, unfolded into the plane.

use glam::{DMat3, DQuat, DVec3};
use puzzengine_model::Fold;
use puzzengine_model::geometry::Point;

use super::Body;

/// The gap between two faces, for the body's radius.
const GAP: f64 = 0.07;

/// For each face, how it is turned to the front and then shifted.
pub(crate) struct Net(Vec<(DMat3, DVec3)>);

impl Net {
    pub(crate) fn of(body: &Body) -> Self {
        Self((0..body.faces.len()).map(|face| placing(body, face)).collect())
    }

    pub(crate) fn move_right(&mut self, by: f64) {
        self.0.iter_mut().for_each(|(_, shift)| shift.x += by);
    }

    /// Where a `point` of `face` lies.
    pub(crate) fn point(&self, face: usize, point: DVec3) -> Point {
        let (turn, shift) = self.0[face];
        let DVec3 { x, y, .. } = turn * point + shift;
        Point::new(x, y)
    }

    pub(crate) fn folds(&self, body: &Body) -> Vec<Fold> {
        let fold = |nth: usize| {
            let corners = body.faces[nth].corners.iter();
            Fold { corners: corners.map(|&it| (self.point(nth, it), it.to_array())).collect() }
        };
        (0..body.faces.len()).map(fold).collect()
    }
}

fn placing(body: &Body, nth: usize) -> (DMat3, DVec3) {
    let (face, hinge) = (&body.faces[nth], &body.faces[body.faces[nth].hinge]);
    let normal = face.plane.normal;
    if face.hinge == nth {
        let up = DVec3::Y.reject_from_normalized(normal).try_normalize().unwrap_or(-DVec3::Z);
        return (DMat3::from_cols(up.cross(normal), up, normal).transpose(), DVec3::ZERO);
    }
    let (turn, shift) = placing(body, face.hinge);
    let opened = turn * DMat3::from_quat(DQuat::from_rotation_arc(normal, hinge.plane.normal));
    let height = |corner: &&DVec3| corner.dot(hinge.plane.normal);
    let shared = face.corners.iter().max_by(|a, b| height(a).total_cmp(&height(b)));
    let shared = *shared.expect("a face has corners");
    let away = normal.reject_from_normalized(hinge.plane.normal).normalize();
    (opened, turn * (shared + away * GAP * body.radius) + shift - opened * shared)
}
