//! Turns that the cuts would allow, but that are no symmetry of the puzzle.

use itertools::Itertools;
use puzzengine_model::LeftOutTurn;

use super::polygon::{Plane, clockwise, extent};
use super::{Mechanism, coarsely};

/// An angle that comes back to the start in no more turns than this is a simple one.
const SIMPLE_TURNS: u32 = 60;

impl Mechanism {
    /// A turn about `grip` after which a cut through its layer goes on in another, though the layer
    /// does not fit the solid. One that jumbles comes first, and then the least.
    pub(crate) fn left_out_turn(&self, grip: usize) -> Option<LeftOutTurn> {
        let Self { body, cuts, symmetry, .. } = self;
        let axis = &cuts.axes[cuts.axis_of(grip)?];
        let step = 360.0 / symmetry.powers(self.turn_about(grip)?).len() as f64;
        let others = cuts.axes.iter().filter(|other| other.ends != axis.ends);
        let planes = others.flat_map(|other| other.planes()).collect_vec();
        let angles = axis.heights.iter().flat_map(|&height| {
            let walls = body.faces.iter().map(|face| face.plane);
            let section = Plane { normal: axis.direction, height }.within(walls, body.radius);
            let crosses = |plane: &&Plane| {
                let (low, high) = extent(&section, plane.normal);
                low + body.slack() < plane.height && plane.height < high - body.slack()
            };
            // A turn can take a plane only to one that leans as much, and lies as far out.
            let alike = planes.iter().filter(crosses).into_group_map_by(|plane| {
                [plane.normal.dot(axis.direction), plane.height / body.radius].map(coarsely)
            });
            let pairs = alike.into_values().flat_map(|it| it.into_iter().tuple_combinations());
            pairs.map(|(a, b): (&Plane, &Plane)| {
                clockwise(axis.direction, a.normal, b.normal) % step
            })
        });
        let is_simple = |degrees: f64| {
            let circles = (1..=SIMPLE_TURNS).map(|turns| degrees * f64::from(turns) / 360.0);
            circles.into_iter().any(|it| (it - it.round()).abs() < 1e-7)
        };
        let angles = angles.map(|degrees| degrees.min(step - degrees)).filter(|it| *it > 1e-4);
        let degrees = angles.min_by_key(|&degrees| (is_simple(degrees), coarsely(degrees)))?;
        let (about, jumbles) = (body.grips[grip].name.clone(), !is_simple(degrees));
        Some(LeftOutTurn { about, degrees: (degrees * 100.0).round() / 100.0, jumbles })
    }
}
