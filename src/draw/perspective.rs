//! A solid as seen from the front and from behind, which is a layout like any other.

use std::sync::Arc;

use glam::DVec3;
use puzzengine_model::geometry::{Outline, Placement, Point, Shape};
use puzzengine_model::{Layout, Mark, Patch};

use super::folded::{Folded, Side};

/// From the centre to the eye, unless a face would then be hidden in both views.
const DISTANCE: f64 = 6.0;
/// From the middle of one view to that of the other.
const APART: f64 = 2.2;

/// `layout` in perspective, if it is a net. Each face shows once. What lies on no face is left out.
pub(crate) fn in_perspective(layout: &Layout) -> Option<Layout> {
    let folded = Folded::of(layout)?;
    let front = folded.viewpoint();
    let distance = DISTANCE.max(1.5 / folded.flattest(front).max(1e-3));
    let seen = |side: &Side, point: Point| {
        let (way, shift) =
            if side.normal.dot(front) > 0.0 { (front, 0.0) } else { (-front, APART) };
        let (right, point) = (DVec3::Y.cross(way).normalize(), side.lift(point));
        let size = distance / (distance - point.dot(way));
        Point::new(shift + size * point.dot(right), size * point.dot(way.cross(right)))
    };
    let patch = |patch: &Patch| {
        let side = folded.side_at(patch.middle())?;
        let at = seen(side, patch.middle());
        let up = patch.middle() + Point::towards(patch.placement.degrees, patch.shape.room);
        let degrees = (seen(side, up) - at).bearing();
        let loops = patch.outline().divided(15.0).loops.into_iter().flat_map(|corners| {
            Outline::polygon(
                corners.into_iter().map(|it| (seen(side, it.at) - at).turned(-degrees)),
            )
            .loops
        });
        let shape = Arc::new(Shape::new(Outline { loops: loops.collect() }));
        Some(Patch { shape, placement: Placement { at, degrees }, tint: patch.tint.clone() })
    };
    let stickers = layout
        .stickers
        .iter()
        .filter_map(|(&slot, all)| Some((slot, all.iter().map(patch).collect::<Option<_>>()?)));
    let marks =
        layout.marks.iter().filter_map(|mark| Some(Mark { patch: patch(&mark.patch)?, ..*mark }));
    let buttons = layout
        .buttons
        .iter()
        .filter_map(|(name, &at)| Some((name.clone(), seen(folded.side_at(at)?, at))));
    Some(Layout {
        stickers: stickers.collect(),
        marks: marks.collect(),
        buttons: buttons.collect(),
        paints: layout.paints.clone(),
        ..Layout::default()
    })
}
