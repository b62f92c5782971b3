//! How a definition says that its puzzle is drawn. It has no bearing on any count.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use crate::Slot;
use crate::geometry::{Outline, Placement, Point, Shape};
use crate::lean::LeanSort;

/// Empty if the definition says nothing. Slots that it leaves out get an automatic diagram.
#[derive(Clone, Debug, Default)]
pub struct Layout {
    /// The placed slots of one orbit have equally many stickers. See [`sticker_after`].
    pub stickers: BTreeMap<Slot, Vec<Patch>>,
    /// What belongs to no slot, from back to front. It lies under the stickers.
    pub marks: Vec<Mark>,
    pub captions: Vec<(String, Point)>,
    /// For a color or a piece, and a twist if the colors are for that alone: those of its stickers.
    pub paints: BTreeMap<(String, Option<u32>), Vec<Tint>>,
    /// Where one presses for the move of this name.
    pub buttons: BTreeMap<String, Point>,
    /// Each pin by its name, once for each place where it shows.
    pub pins: Vec<(String, Point)>,
    /// For the move of this name, when a page offers it.
    pub engagements: BTreeMap<String, Engagement>,
    /// The faces of a solid, if the layout is its net.
    pub folds: Vec<Fold>,
}

/// A face of a convex solid around the origin: where each corner lies in the net, and in space.
#[derive(Clone, Debug)]
pub struct Fold {
    /// In space, x points right, y up and z to the front.
    pub corners: Vec<(Point, [f64; 3])>,
}

/// A page offers a move only while just these `pins` are up, and then under this `label`.
#[derive(Clone, Debug)]
pub struct Engagement {
    pub label: String,
    pub pins: Vec<String>,
}

/// A shape in its place.
#[derive(Clone, Debug)]
pub struct Patch {
    pub shape: Arc<Shape>,
    pub placement: Placement,
    /// For a sticker, its color on the solved puzzle, if that is not just the piece's color.
    pub tint: Option<Tint>,
}

#[derive(Clone, Debug)]
pub struct Mark {
    pub patch: Patch,
    /// It is a part such as a hub, which turns with the pieces around it but always looks the same.
    pub loose: bool,
}

/// A display color, as a definition gives it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Tint {
    /// A name, which means what it is painted as, or else the CSS color.
    Named(String),
    Rgb([u8; 3]),
}

impl Layout {
    /// Draws everything again as seen from behind, mirrored in the upright line through `x`.
    pub fn add_back(&mut self, x: f64) {
        let mut mirrored: HashMap<*const Shape, Arc<Shape>> = HashMap::new();
        let mut back = |Patch { shape, placement: Placement { at, degrees }, tint }: &Patch| {
            let shape = mirrored.entry(Arc::as_ptr(shape)).or_insert_with(|| {
                let middle = Point::new(-shape.middle.x, shape.middle.y);
                Arc::new(Shape { outline: shape.outline.mirrored(), middle, room: shape.room })
            });
            let placement = Placement {
                at: Point::new(2.0 * x - at.x, at.y),
                degrees: (-degrees).rem_euclid(360.0),
            };
            Patch { shape: Arc::clone(shape), placement, tint: tint.clone() }
        };
        for stickers in self.stickers.values_mut() {
            let backs: Vec<Patch> = stickers.iter().map(&mut back).collect();
            stickers.extend(backs);
        }
        let marks = self.marks.iter().map(|mark| Mark { patch: back(&mark.patch), ..*mark });
        self.marks.extend(marks.collect::<Vec<_>>());
        self.marks.lean_sort_by_key(|mark| mark.loose);
    }
}

impl Patch {
    pub fn middle(&self) -> Point {
        self.placement.apply(self.shape.middle)
    }

    pub fn outline(&self) -> Outline {
        self.shape.outline.placed(self.placement)
    }
}

impl Tint {
    /// The CSS color of this name, in any case.
    pub fn css(name: &str) -> Option<[u8; 3]> {
        csscolorparser::NAMED_COLORS.get(name.into()).copied()
    }
}

/// Where the `nth` of a piece's `count` stickers lies once the piece has gained `twist` of its
/// `twists`. A twist cycles each full run of `twists` stickers, and leaves any others in place.
pub fn sticker_after(nth: usize, count: usize, twist: u32, twists: u32) -> usize {
    let run = twists as usize;
    let start = nth - nth % run;
    if start + run <= count { start + (nth + twist as usize) % run } else { nth }
}
