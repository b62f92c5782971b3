//! A puzzle's picture as plain data, in pixels, with y down and angles clockwise.

use std::ops::Range;

use puzzengine_model::geometry::{Bounds, Point};
use puzzengine_model::lean::LeanSorted;
use puzzengine_model::{Patch, Piece, Puzzle};
use serde::Serialize;

use super::color::Color;
use super::diagram::Diagram;
use super::faces::{Face, Faces};
use super::page::{Page, rounded};
use super::seams::{Seam, seams};
use super::spin::Solid;

const MARGIN: f64 = 16.0;
pub(super) const CAPTION_SIZE: f64 = 15.0;

/// All that stays the same from one position to the next.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Scene {
    pub title: String,
    pub width: f64,
    pub height: f64,
    /// Drawn first, in this order.
    pub marks: Vec<Mark>,
    /// The paths of thin lines that show where pieces travel.
    pub tracks: Vec<String>,
    pub captions: Vec<Caption>,
    pub stickers: Vec<Spot>,
    /// In the order of the definition.
    pub slots: Vec<SlotSpots>,
    /// Where two stickers meet, if pieces are bandaged.
    pub seams: Vec<Seam>,
    /// Each pin by its name, once for each place where it shows.
    pub pins: Vec<Caption>,
    /// If the layout is a net.
    pub solid: Option<Solid>,
    /// The places that the layout gives for pressing moves, by their names.
    #[serde(skip)]
    pub(super) buttons: Vec<Caption>,
    #[serde(skip)]
    faces: Faces,
}

/// A region of the picture.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Spot {
    /// Filled by the even-odd rule.
    pub path: String,
    /// Where its text and dial go.
    pub middle: Point,
    /// The radius that they may take.
    pub room: f64,
    /// Where its dial points for a twist of 0.
    pub up: f64,
}

#[derive(Clone, Debug, Serialize)]
pub(crate) struct Mark {
    #[serde(flatten)]
    pub spot: Spot,
    pub fill: Color,
    /// A part such as a hub: it is outlined like a sticker, and turns with those around it.
    pub loose: bool,
}

#[derive(Clone, Debug, Serialize)]
pub(crate) struct Caption {
    pub text: String,
    pub middle: Point,
}

#[derive(Clone, Debug, Serialize)]
pub(crate) struct SlotSpots {
    pub name: String,
    /// Its part of the scene's stickers, in twist order.
    pub stickers: Range<usize>,
    pub twists: u32,
}

impl Scene {
    pub(crate) fn new(puzzle: &Puzzle) -> Self {
        let Diagram { layout, tracks } = Diagram::completing(puzzle);
        let patches = || layout.stickers.values().flatten();
        let extent = patches().chain(layout.marks.iter().map(|mark| &mark.patch)).flat_map(corners);
        let labelled = layout
            .captions
            .iter()
            .chain(&layout.pins)
            .map(|(_, at)| at)
            .chain(layout.buttons.values());
        let drawn = Bounds::around(extent.chain(labelled.copied()));
        let scale = scale_for(drawn, patches().map(|patch| patch.shape.room).collect());
        let texts = layout.captions.iter().map(|(text, at)| (text, at)).chain(&layout.buttons);
        let captions = texts.flat_map(|(text, at)| {
            let half = Point::new(0.3 * text.chars().count() as f64, 0.5) * (CAPTION_SIZE / scale);
            [*at - half, *at + half]
        });
        let bounds = Bounds::around(captions.chain([drawn.low, drawn.high]));
        let corner =
            Point::new(bounds.low.x, bounds.high.y) + Point::new(-1.0, 1.0) * (MARGIN / scale);
        let page = Page { corner, scale };

        let caption = |text: &String, at| Caption { text: text.clone(), middle: page.point(at) };
        let marks = layout.marks.iter().map(|mark| {
            let fill = mark.patch.tint.as_ref().and_then(|tint| Color::of(tint, &layout));
            let (spot, fill) = (Spot::new(&mark.patch, page), fill.unwrap_or(Color::PLAIN));
            Mark { spot, fill, loose: mark.loose }
        });
        let mut end = 0;
        let slots = layout.stickers.iter().map(|(&slot, stickers)| {
            end += stickers.len();
            let (name, twists) = (puzzle.slot_name(slot).into(), puzzle.twists[slot.index()]);
            SlotSpots { name, stickers: end - stickers.len()..end, twists }
        });
        let seams =
            if puzzle.rules.bandages.is_empty() { Vec::new() } else { seams(patches(), page) };
        Self {
            title: puzzle.title.clone(),
            width: (bounds.size().x * scale + 2.0 * MARGIN).round(),
            height: (bounds.size().y * scale + 2.0 * MARGIN).round(),
            marks: marks.collect(),
            tracks: tracks.iter().map(|track| page.path(track)).collect(),
            captions: layout.captions.iter().map(|(text, at)| caption(text, *at)).collect(),
            stickers: patches().map(|patch| Spot::new(patch, page)).collect(),
            slots: slots.collect(),
            buttons: layout.buttons.iter().map(|(name, at)| caption(name, *at)).collect(),
            pins: layout.pins.iter().map(|(name, at)| caption(name, *at)).collect(),
            solid: Solid::of(&layout),
            faces: Faces::new(puzzle, seams.is_empty()),
            seams,
        }
    }

    /// What `piece` shows on each sticker of any slot where it lies.
    pub(crate) fn faces(&self, piece: Piece) -> Vec<Face> {
        self.faces.of(piece)
    }

    /// Sentences that say how to read what pieces show besides their colors.
    pub(crate) fn legend(&self) -> Vec<&'static str> {
        self.faces.legend()
    }
}

impl Spot {
    fn new(patch: &Patch, page: Page) -> Self {
        let middle = patch.middle();
        Self {
            path: page.path(&patch.outline()),
            middle: page.point(middle),
            room: rounded(patch.shape.room * page.scale),
            up: rounded(patch.placement.degrees) % 360.0,
        }
    }
}

/// Points along the border.
pub(super) fn corners(patch: &Patch) -> impl Iterator<Item = Point> + use<> {
    patch.outline().divided(15.0).loops.into_iter().flatten().map(|corner| corner.at)
}

/// Pixels to a unit, so that text fits on most stickers and the picture is of a useful size.
fn scale_for(bounds: Bounds, rooms: Vec<f64>) -> f64 {
    let side = bounds.longer_side().max(1e-9);
    let count = rooms.len();
    let usual = rooms.into_iter().lean_sorted_by(f64::total_cmp).nth(count / 3).unwrap_or(side);
    let largest = f64::max(1600.0, 120.0 * (count as f64).sqrt());
    (560.0 / side).min(36.0 / usual).max(18.0 / usual).min(largest / side)
}
