//! A position as SVG.

use puzzengine_model::geometry::Point;
use puzzengine_model::{Position, Slot};
use svg::node::Blob;
use svg::node::element::{Group, Line, Path, Rectangle, Text, Title};
use svg::{Document, Node};

use super::color::Color;
use super::faces::Face;
use super::motion::Motion;
use super::page::rounded;
use super::scene::{CAPTION_SIZE, Scene, Spot};

/// What is drawn on top of a position.
#[derive(Default)]
pub(crate) struct Extras {
    /// The names of the slots, and of the moves that have buttons.
    pub labels: bool,
    pub arrows: Option<Motion>,
    pub focus: Option<Focus>,
}

/// For a small picture of one case: only some pieces show, and arrows are bolder.
#[derive(Clone, Default)]
pub(crate) struct Focus {
    pub shown: Vec<Slot>,
    /// They are paler.
    pub finished: Vec<Slot>,
    /// They have one color of their own, whatever they hold.
    pub marked: Vec<Slot>,
}

/// Arrows have their usual weight in a focused picture of this width.
const FOCUS_WIDTH: f64 = 170.0;

impl Scene {
    /// One `<svg>` element with no ids or style sheet, so that a page can hold several.
    pub(crate) fn to_svg(&self, position: &Position, extras: &Extras) -> String {
        let paper = Rectangle::new().set("width", self.width).set("height", self.height);
        let mut document = Document::new()
            .set("viewBox", (0, 0, self.width, self.height))
            .set("width", self.width)
            .set("height", self.height)
            .set("role", "img")
            .set("font-family", "sans-serif")
            .set("text-anchor", "middle")
            .set("stroke-linejoin", "round")
            .add(Title::new(printable(&self.title)))
            .add(paper.set("class", "paper").set("rx", 8).set("fill", "#ffffff"))
            .add(self.backdrop());
        let of_slot = |(slot, &piece)| {
            let faces = self.faces(piece).into_iter();
            faces.map(move |face| {
                extras.focus.iter().fold(face, |face, it| it.veiled(Slot::new(slot), face))
            })
        };
        let faces: Vec<Face> = position.pieces.iter().enumerate().flat_map(of_slot).collect();
        let (mut stickers, mut inks) = (outlined("stickers"), group("inks"));
        for (spot, face) in self.stickers.iter().zip(&faces) {
            stickers.append(filled(&spot.path, face.fill));
            add_ink(&mut inks, spot, face);
        }
        for seam in &self.seams {
            let ([one, other], [from, to]) = (seam.stickers.map(|it| &faces[it]), seam.ends);
            if one.block.is_some() && (one.block, one.fill) == (other.block, other.fill) {
                let line =
                    Line::new().set("x1", from.x).set("y1", from.y).set("x2", to.x).set("y2", to.y);
                stickers.append(stroked(line, one.fill, 3.0));
            }
        }
        document = document.add(stickers).add(inks);
        if let Some(motion) = &extras.arrows {
            // Many arrows would hide each other.
            let width = FOCUS_WIDTH * if motion.travels.len() > 1 { 2.0 } else { 1.0 };
            let weight =
                if extras.focus.is_some() { rounded(self.width / width).max(1.0) } else { 1.0 };
            document.append(self.arrow_layer(motion, weight));
        }
        if extras.labels {
            document.append(self.label_layer(&faces));
        }
        format!("{document}\n")
    }

    fn backdrop(&self) -> Group {
        let mut backdrop = group("backdrop").set("fill-rule", "evenodd");
        for mark in &self.marks {
            let path = filled(&mark.spot.path, mark.fill);
            backdrop.append(if mark.loose { stroked(path, Color::INK, 1.5) } else { path });
        }
        for track in &self.tracks {
            let path = Path::new().set("d", track.as_str()).set("fill", "none");
            backdrop.append(stroked(path, Color::INK.faded(), 2.0));
        }
        for caption in &self.captions {
            backdrop.append(text(&caption.text, caption.middle, CAPTION_SIZE, Color::INK));
        }
        backdrop
    }

    fn arrow_layer(&self, motion: &Motion, weight: f64) -> Group {
        let (mut halos, mut arrows) = (Group::new(), Group::new());
        let mut notes = Group::new().set("font-weight", "bold");
        for arrow in self.arrows(motion) {
            let shaft = Path::new().set("d", arrow.shaft).set("fill", "none");
            let head = filled(&arrow.head, Color::INK);
            halos.append(stroked(shaft.clone(), Color::WHITE, 2.5 * weight + 3.0));
            halos.append(stroked(head.clone(), Color::WHITE, 3.0 + 4.0 * (weight - 1.0)));
            arrows.append(stroked(shaft, Color::INK, 2.5 * weight));
            arrows.append(if weight > 1.0 {
                stroked(head, Color::INK, 4.0 * (weight - 1.0))
            } else {
                head
            });
            if let Some(note) = arrow.note {
                notes.append(haloed(text(&note.text, note.middle, 12.0, Color::INK)));
            }
        }
        group("arrows").add(halos).add(arrows).add(notes)
    }

    fn label_layer(&self, faces: &[Face]) -> Group {
        let mut labels = group("labels");
        for slot in &self.slots {
            for (nth, sticker) in slot.stickers.clone().enumerate() {
                let (spot, face) = (&self.stickers[sticker], &faces[sticker]);
                let name =
                    if nth == 0 { slot.name.clone() } else { format!("{}+{nth}", slot.name) };
                let size = fitting(&name, spot.room).clamp(6.0, 15.0);
                if face.text.is_empty() {
                    labels.append(text(&name, spot.middle, size, face.ink));
                } else if face.text != name {
                    let below = spot.middle + Point::new(0.0, 0.8 * spot.room);
                    labels.append(haloed(text(&name, below, size.min(12.0), Color::INK)));
                }
            }
        }
        let is_free =
            |at: Point| self.stickers.iter().all(|spot| spot.middle.distance(at) > spot.room);
        for button in self.buttons.iter().filter(|button| is_free(button.middle)) {
            let name = text(&button.text, button.middle, 18.0, Color::INK);
            labels.append(haloed(name).set("font-weight", "bold"));
        }
        labels
    }
}

/// Two pictures, each with its scene, as one that is as wide as the first.
pub(crate) fn one_above_the_other(
    (upper, scene): (String, Scene),
    (lower, other): (String, Scene),
) -> String {
    // A lower picture of two views would otherwise dwarf a tall net.
    let scale = f64::min(
        scene.width / other.width,
        0.7 * scene.height.max(scene.width / 2.0) / other.height,
    );
    let height = (scene.height + scale * other.height).round();
    let shift = rounded((scene.width - scale * other.width) / 2.0);
    let transform =
        format!("translate({shift} {}) scale({})", scene.height, (scale * 1e3).floor() / 1e3);
    let paper = Rectangle::new().set("width", scene.width).set("height", height);
    let document = Document::new()
        .set("viewBox", (0, 0, scene.width, height))
        .set("width", scene.width)
        .set("height", height)
        .add(paper.set("class", "paper").set("rx", 8).set("fill", "#ffffff"))
        .add(Blob::new(upper.trim_end()))
        .add(group("solid").set("transform", transform).add(Blob::new(lower.trim_end())));
    format!("{document}\n")
}

impl Focus {
    /// What a sticker of `slot` shows in place of `face`.
    fn veiled(&self, slot: Slot, face: Face) -> Face {
        let plain = |fill| Face {
            fill,
            ink: Color::INK,
            text: String::new(),
            dial: String::new(),
            block: None,
        };
        if self.shown.contains(&slot) {
            face
        } else if self.marked.contains(&slot) {
            plain(Color::MARKED)
        } else if self.finished.contains(&slot) {
            plain(face.fill.faded())
        } else {
            plain(Color::WHITE)
        }
    }
}

fn add_ink(inks: &mut Group, spot: &Spot, face: &Face) {
    let (Point { x, y }, mut room) = (spot.middle, spot.room);
    if !face.dial.is_empty() {
        let transform =
            format!("translate({x} {y}) rotate({}) scale({})", spot.up, rounded(0.95 * room));
        inks.append(filled(&face.dial, face.ink).set("transform", transform));
        room *= 0.66;
    }
    if !face.text.is_empty() {
        inks.append(text(&face.text, spot.middle, fitting(&face.text, room), face.ink));
    }
}

/// The font size at which `text` fits within `room` of its middle.
fn fitting(text: &str, room: f64) -> f64 {
    room * f64::min(1.05, 2.6 / text.chars().count() as f64)
}

fn group(class: &str) -> Group {
    Group::new().set("class", class)
}

fn outlined(class: &str) -> Group {
    stroked(group(class).set("fill-rule", "evenodd"), Color::INK, 1.5)
}

fn filled(path: &str, color: Color) -> Path {
    Path::new().set("d", path).set("fill", color.to_string())
}

fn stroked<T: Node>(mut node: T, color: Color, width: f64) -> T {
    node.assign("stroke", color.to_string());
    node.assign("stroke-width", width);
    node
}

fn haloed(text: Text) -> Text {
    stroked(text, Color::WHITE, 3.5).set("paint-order", "stroke")
}

fn text(content: &str, middle: Point, size: f64, color: Color) -> Text {
    // Not every viewer knows `dominant-baseline`.
    let text = Text::new(printable(content)).set("y", rounded(middle.y + 0.36 * size));
    text.set("x", rounded(middle.x)).set("font-size", rounded(size)).set("fill", color.to_string())
}

/// XML has no way to write most control characters.
fn printable(text: &str) -> String {
    text.replace(|c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}'), " ")
}
