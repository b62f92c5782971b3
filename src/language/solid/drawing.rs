//! The net that a solid gives, also to a puzzle whose moves are declared by hand.

use std::sync::Arc;

use glam::DVec3;
use itertools::Itertools;
use puzzengine_model::geometry::{Bounds, Outline, Placement, Point, Shape};
use puzzengine_model::{Layout, Mark, Patch, Puzzle, Tint};

use super::{Role, Solid, Turn};
use crate::language::source::Span;
use crate::solids::{Class, Net, Sort};

/// Several solids lie side by side, and do not fold.
pub(in crate::language) fn draw_solids(solids: &[Solid], puzzle: &Puzzle, layout: &mut Layout) {
    let mut right = None;
    for solid in solids {
        let mut net = Net::of(&solid.mechanism.body);
        let across = net.folds(&solid.mechanism.body).into_iter().flat_map(|it| it.corners);
        let bounds = Bounds::around(across.map(|it| it.0));
        let shift = right.map_or(0.0, |right| right - bounds.low.x);
        net.move_right(shift);
        right = Some(shift + bounds.high.x + bounds.size().x / 10.0);
        solid.draw(&net, puzzle, layout);
        if solids.len() == 1 {
            layout.folds = net.folds(&solid.mechanism.body);
        }
    }
}

impl Solid {
    /// Gives stickers to the slots. The frame's become loose marks, and omitted ones are bare.
    fn draw(&self, net: &Net, puzzle: &Puzzle, layout: &mut Layout) {
        let has_kites = self.has_only_corners();
        for (nth, class) in self.mechanism.classes.iter().enumerate() {
            let is_bare = self.roles[nth] == Role::Omitted && !self.is_still(nth);
            if has_kites && self.roles[nth] == Role::Omitted {
                continue;
            }
            let patterns =
                class.faces.iter().map(|&face| self.pattern(class, face, has_kites, net));
            let patterns = patterns.collect_vec();
            for piece in class.pieces() {
                let attitude = self.attitudes[piece];
                let faces = self.mechanism.faces(piece, attitude);
                let patches = faces.zip(&patterns).map(|(face, (shape, ends))| {
                    let [at, corner] = ends
                        .map(|it| net.point(face, self.mechanism.symmetry.matrices[attitude] * it));
                    let degrees = (corner - at).bearing() - shape.outline.loops[0][0].at.bearing();
                    let color = if is_bare { "black" } else { self.face_colors[face].text() };
                    let placement = Placement { at, degrees: (degrees + 1e-9).rem_euclid(360.0) };
                    Patch {
                        shape: Arc::clone(shape),
                        placement,
                        tint: Some(Tint::Named(color.into())),
                    }
                });
                match self.slots[piece] {
                    Some(slot) => _ = layout.stickers.insert(slot, patches.collect()),
                    None => {
                        layout.marks.extend(patches.map(|patch| Mark { patch, loose: !is_bare }))
                    }
                }
            }
        }
        let is_move = |turn: &&Turn| puzzle.moves.iter().any(|it| it.name == turn.name.text());
        let buttons = self
            .turns
            .iter()
            .filter(is_move)
            .filter_map(|it| Some((it.name.text().into(), self.button(it, net)?)));
        layout.buttons.extend(buttons);
    }

    /// The colors of the faces, each of which must be one that can be shown.
    pub(in crate::language) fn face_colors(&self) -> &[Span] {
        &self.face_colors
    }

    /// Such corners share out the faces, as a Kilominx's do.
    fn has_only_corners(&self) -> bool {
        let Self { mechanism, roles, .. } = self;
        let vertices = mechanism.body.grips.iter().filter(|grip| grip.sort == Sort::Vertex).count();
        let kept = roles.iter().positions(|role| *role != Role::Omitted).exactly_one();
        kept.is_ok_and(|kept| {
            let class = &mechanism.classes[kept];
            let has_moving = (0..roles.len()).any(|it| it != kept && !self.is_still(it));
            has_moving && self.names.sorts[kept] == "corners" && class.pieces().count() == vertices
        })
    }

    /// The shape of the sticker that the pattern of `class` has on `face`, and where its middle and
    /// its first corner lie in space.
    fn pattern(
        &self,
        class: &Class,
        face: usize,
        is_kite: bool,
        net: &Net,
    ) -> (Arc<Shape>, [DVec3; 2]) {
        let piece = &self.mechanism.pieces[class.images[0]];
        let mean = |corners: &[DVec3]| corners.iter().sum::<DVec3>() / corners.len() as f64;
        let corners = if is_kite {
            let whole = &self.mechanism.body.faces[face].corners;
            let around = whole.iter().copied().circular_tuple_windows();
            let away = |&(_, at, _): &(DVec3, DVec3, DVec3)| at.distance(piece.middle);
            let (before, at, after) =
                around.min_by(|a, b| away(a).total_cmp(&away(b))).unwrap_or_default();
            vec![at, at.midpoint(after), mean(whole), at.midpoint(before)]
        } else {
            piece.stickers.iter().filter(|it| it.0 == face).flat_map(|it| it.1.clone()).collect()
        };
        let middle = net.point(face, mean(&corners));
        let outline =
            Outline::polygon(corners.iter().map(|&corner| net.point(face, corner) - middle));
        (Arc::new(Shape::new(outline)), [mean(&corners), corners[0]])
    }

    /// The middle of a face that turns alone, or a place on the deepest layer about an edge or a vertex.
    fn button(&self, Turn { block, .. }: &Turn, net: &Net) -> Option<Point> {
        let body = &self.mechanism.body;
        let (grip, face) = (&body.grips[block.grip], body.grips[block.grip].faces[0]);
        if grip.sort == Sort::Face {
            return (block.layers == (0..1)).then(|| net.point(face, grip.middle));
        }
        let corners = &body.faces[face].corners;
        let centre = corners.iter().sum::<DVec3>() / corners.len() as f64;
        let [top, bottom] = [grip.middle, centre].map(|it| it.dot(grip.direction));
        let heights = [vec![top], self.mechanism.cuts.heights_from(block.grip)].concat();
        let height =
            heights.get(block.layers.end - 1..=block.layers.end)?.iter().sum::<f64>() / 2.0;
        let share =
            ((top - height) / (top - bottom)).min(0.3 + 0.2 * block.layers.end.min(3) as f64);
        Some(net.point(face, grip.middle.lerp(centre, share)))
    }
}
