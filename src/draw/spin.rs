//! A solid in space, and how a move looks there, as read from where its stickers go.

use glam::{DMat3, DQuat, DVec3};
use itertools::Itertools;
use puzzengine_model::Layout;
use serde::Serialize;

use super::folded::{Facet, Folded};
use super::motion::Motion;

/// Places nearer than this are the same. The solid's radius is 1.
const SAME: f64 = 2e-3;
/// Past so many marks, a page finds their ways from the net.
const MAX_FOLLOWED_MARKS: usize = 1000;

/// A scene's stickers and marks in space. One that lies on no face has no facet.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Solid {
    /// From where it is first seen.
    viewpoint: [f64; 3],
    stickers: Vec<Option<Facet>>,
    marks: Vec<Option<Facet>>,
}

/// One step of a move that turns some layers as one body.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Spin {
    axis: [f64; 3],
    /// Clockwise, as seen from the axis's tip.
    degrees: f64,
    /// It carries the facets whose middles lie between these heights along the axis.
    low: f64,
    high: f64,
    /// Where it takes each mark, if it turns the whole solid.
    marks: Option<Vec<usize>>,
}

impl Solid {
    pub(super) fn of(layout: &Layout) -> Option<Self> {
        let folded = Folded::of(layout)?;
        Some(Self {
            viewpoint: folded.viewpoint().to_array(),
            stickers: layout.stickers.values().flatten().map(|patch| folded.facet(patch)).collect(),
            marks: layout.marks.iter().map(|mark| folded.facet(&mark.patch)).collect(),
        })
    }

    /// `None` unless one rotation of whole layers does all of `motion`.
    pub(crate) fn spin(&self, motion: &Motion) -> Option<Spin> {
        let middle = |sticker: usize| self.stickers[sticker].as_ref().map(Facet::middle);
        let travels = motion.travels.iter().map(|it| middle(it.from).zip(middle(it.to)));
        let travels: Vec<(DVec3, DVec3)> = travels.collect::<Option<_>>()?;
        let &(one, its_end) = travels.first()?;
        let apart = |travel: &&(DVec3, DVec3)| one.cross(travel.0).length();
        let &(other, other_end) = travels.iter().max_by(|a, b| apart(a).total_cmp(&apart(b)))?;
        let basis = |one: DVec3, other: DVec3| {
            let (along, across) = (one.try_normalize()?, one.cross(other).try_normalize()?);
            Some(DMat3::from_cols(along, across, along.cross(across)))
        };
        let rotation = basis(its_end, other_end)? * basis(one, other)?.transpose();
        travels.iter().all(|&(from, to)| (rotation * from).distance(to) < SAME).then_some(())?;

        let (axis, radians) = DQuat::from_mat3(&rotation).normalize().to_axis_angle();
        let is_backwards = travels.iter().map(|it| it.0.dot(axis)).sum::<f64>() < -SAME;
        let (axis, radians) = if is_backwards { (-axis, -radians) } else { (axis, radians) };
        // A half turn goes clockwise.
        let degrees = (179.9 - radians.to_degrees()).rem_euclid(360.0) - 179.9;
        let heights = travels.iter().map(|it| it.0.dot(axis));
        let (least, most) = heights.minmax().into_option()?;
        let stays = |nth: &usize| motion.travels.binary_search_by_key(nth, |it| it.from).is_err();
        let still = (0..self.stickers.len()).filter(stays).filter_map(middle);
        let still =
            still.filter(|it| it.cross(axis).length() > SAME).map(|it| it.dot(axis)).collect_vec();
        if still.iter().any(|height| (least..=most).contains(height)) {
            return None;
        }
        // Marks beyond the moving stickers stay, such as a cube's centers, but for those at the outer end.
        let marks = || self.marks.iter().flatten().map(Facet::middle);
        let is_whole = still.is_empty();
        let low = if is_whole || still.iter().all(|it| *it > most) { -2.0 } else { least - SAME };
        let high = if still.iter().all(|it| *it < least) { 2.0 } else { most + SAME };
        let image = |(nth, mark): (usize, &Option<Facet>)| {
            let Some(to) = mark.as_ref().map(|it| rotation * it.middle()) else { return Some(nth) };
            self.marks
                .iter()
                .position(|it| it.as_ref().is_some_and(|it| it.middle().distance(to) < SAME))
        };
        let is_few = marks().count() <= MAX_FOLLOWED_MARKS;
        let marks = (is_whole && is_few)
            .then(|| self.marks.iter().enumerate().map(image).collect())
            .flatten();
        Some(Spin {
            axis: axis.to_array(),
            degrees: (degrees * 100.0).round() / 100.0,
            low,
            high,
            marks,
        })
    }
}

#[cfg(test)]
mod tests {
    use crate::draw::Scene;
    use crate::testing::parse_puzzle;

    /// The moves come from tables of rotations and layers, and a spin from where the net's stickers lie.
    #[test]
    fn each_move_from_cuts_is_one_rotation_of_whole_layers() {
        let mut rng = fastrand::Rng::with_seed(18);
        let all = ["faces", "edges", "vertices"];
        for (form, grips) in [
            ("tetrahedron", &all[..]),
            ("cube", &all),
            ("octahedron", &all),
            ("dodecahedron", &["faces", "vertices"]),
            ("icosahedron", &["faces", "vertices"]),
            ("cuboid 2 3 4", &["faces", "sides", "U"]),
            ("prism 5 height 3", &["sides", "ends", "edges"]),
            ("prism 6", &["faces", "edges"]),
        ] {
            for cuts in [1, 1, 2] {
                let cut =
                    |_| format!("cut {} depth {}/12\n", rng.choice(grips).unwrap(), rng.u8(1..=4));
                let text = format!("solid {form}\n{}", (0..cuts).map(cut).collect::<String>());
                let puzzle = parse_puzzle(&text).unwrap();
                let scene = Scene::new(&puzzle);
                for each in
                    puzzle.moves_and_rotations().filter(|it| it.transformation.cycles().len() > 1)
                {
                    let motion = scene.motion(&each.name, &each.transformation);
                    let spin = scene.solid.as_ref().unwrap().spin(&motion);
                    let order = spin.map(|it| ((360.0 / it.degrees.abs()).round() as u32).into());
                    assert_eq!(order, Some(each.transformation.order()), "{text}{}", each.name);
                }
            }
        }
    }
}
