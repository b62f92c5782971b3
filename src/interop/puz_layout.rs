//! A puzzle's layout as `.puz` statements.

use std::collections::HashSet;
use std::sync::Arc;

use indexmap::IndexMap;
use itertools::Itertools;
use puzzengine_model::geometry::{Bounds, Outline, Point, Shape};
use puzzengine_model::{Engagement, Kind, Patch, Puzzle, Tint};

use super::wrap::wrap;

struct Writer {
    /// Enough to place a point within a millionth of the picture.
    decimals: usize,
    /// What each shape is written as, and the statement that names it if it needs one.
    shapes: IndexMap<*const Shape, (String, Option<String>)>,
    named: usize,
}

/// Paragraphs for the shapes, the stickers, what lies around them, and the paints.
pub(super) fn layout_paragraphs(puzzle: &Puzzle) -> [Vec<String>; 4] {
    let layout = &puzzle.layout;
    let patches =
        || layout.stickers.values().flatten().chain(layout.marks.iter().map(|it| &it.patch));
    let room = patches().map(|patch| patch.shape.room).fold(0.0, f64::max);
    let side = Bounds::around(patches().map(Patch::middle)).longer_side().max(room);
    let decimals = (6.0 - side.log10().floor()).clamp(0.0, 15.0) as usize;
    let mut writer = Writer { decimals, shapes: IndexMap::new(), named: 0 };

    let mut stickers = Vec::new();
    for (&slot, patches) in &layout.stickers {
        for (nth, patch) in patches.iter().enumerate() {
            let number = if nth == 0 { String::new() } else { format!("+{nth}") };
            stickers.push(format!(
                "sticker {}{number} = {}",
                puzzle.slot_name(slot),
                writer.figure(patch)
            ));
        }
    }
    let marks = layout.marks.iter().map(|mark| {
        format!("mark {}{}", writer.figure(&mark.patch), if mark.loose { " loose" } else { "" })
    });
    let mut others = marks.collect_vec();
    let quoted = |text: &str| {
        if text.contains('"') { format!("“{text}”") } else { format!("\"{text}\"") }
    };
    others.extend(
        layout
            .captions
            .iter()
            .map(|(text, at)| format!("caption {} at {}", quoted(text), writer.point(*at))),
    );
    others.extend(puzzle.moves_and_rotations().filter_map(|each| {
        Some(format!("button {} at {}", each.name, writer.point(*layout.buttons.get(&each.name)?)))
    }));
    others.extend(
        layout.pins.iter().map(|(name, at)| format!("pin {name} at {}", writer.point(*at))),
    );
    others.extend(puzzle.moves_and_rotations().filter_map(|each| {
        let Engagement { label, pins } = layout.engagements.get(&each.name)?;
        let pins = pins.iter().map(|pin| format!(" {pin}")).join("");
        let end = if pins.is_empty() { "" } else { " " };
        Some(format!("button {} {} with {{{pins}{end}}}", each.name, quoted(label)))
    }));
    others.extend(layout.folds.iter().map(|fold| {
        let corners = fold.corners.iter().map(|(flat, solid)| {
            let solid = solid.iter().map(|&it| decimal(it, decimals + 1)).join(", ");
            format!("{} to ({solid})", writer.point(*flat))
        });
        wrap("fold {", corners, "") + " }"
    }));
    let shapes = writer.shapes.into_values().filter_map(|(_, statement)| statement);
    let tints = patches().filter_map(|patch| patch.tint.as_ref());
    [shapes.collect(), stickers, others, paints(puzzle, tints)]
}

/// Only those that this puzzle uses, since an included file may have more.
fn paints<'a>(puzzle: &'a Puzzle, tints: impl Iterator<Item = &'a Tint>) -> Vec<String> {
    let name_of = |tint: &'a Tint| match tint {
        Tint::Named(name) => Some(name.as_str()),
        Tint::Rgb(_) => None,
    };
    let words = (0..puzzle.kinds.len()).map(|nth| puzzle.word_for(Kind::new(nth)));
    let words = words.flat_map(|word| word.split('_').chain([word]));
    let mut used: HashSet<&str> = words.chain(tints.filter_map(name_of)).collect();
    let paints = || puzzle.layout.paints.iter();
    let within = paints().filter(|((name, _), _)| used.contains(name.as_str()));
    used.extend(within.flat_map(|(_, tints)| tints.iter().filter_map(name_of)).collect_vec());
    let statements = paints().filter(|((name, _), _)| used.contains(name.as_str()));
    let statements = statements.map(|((name, twist), tints)| {
        let twist = twist.map_or(String::new(), |twist| format!("+{twist}"));
        wrap(&format!("paint {name}{twist} ="), tints.iter().map(tint), ",")
    });
    statements.collect()
}

fn tint(tint: &Tint) -> String {
    match tint {
        Tint::Named(name) => name.clone(),
        Tint::Rgb([red, green, blue]) => format!("\"#{red:02x}{green:02x}{blue:02x}\""),
    }
}

impl Writer {
    fn figure(&mut self, patch: &Patch) -> String {
        let mut text = self.shape(&patch.shape);
        let degrees = decimal(patch.placement.degrees, 5);
        if degrees != "0" && degrees != "360" {
            text += &format!(" turned {degrees}");
        }
        text += &format!(" at {}", self.point(patch.placement.at));
        text + &patch.tint.as_ref().map_or(String::new(), |it| format!(" painted {}", tint(it)))
    }

    fn shape(&mut self, shape: &Arc<Shape>) -> String {
        if !self.shapes.contains_key(&Arc::as_ptr(shape)) {
            let written =
                self.simple(&shape.outline).map(|text| (text, None)).unwrap_or_else(|| {
                    self.named += 1;
                    let name = format!("shape{}", self.named);
                    let statement =
                        wrap(&format!("shape {name} = outline"), self.loops(&shape.outline), ",");
                    (name, Some(statement))
                });
            self.shapes.insert(Arc::as_ptr(shape), written);
        }
        self.shapes[&Arc::as_ptr(shape)].0.clone()
    }

    fn simple(&self, outline: &Outline) -> Option<String> {
        let Point { x, y } = outline.sides().next()?.0.at;
        let [radius, width, height] = [y, -2.0 * x, 2.0 * y].map(|it| decimal(it, self.decimals));
        // A sliver needs an outline's digits.
        let is_thin = |half: f64| half < 10f64.powi(-(self.decimals.min(6) as i32));
        if is_thin(y) || x > 0.0 || (x < 0.0 && is_thin(-x)) {
            None
        } else if *outline == Outline::circle(y) {
            Some(format!("circle {radius}"))
        } else if *outline != Outline::rectangle(-2.0 * x, 2.0 * y) {
            None
        } else if width == height {
            Some(format!("square {width}"))
        } else {
            Some(format!("rectangle {width} {height}"))
        }
    }

    fn loops(&self, outline: &Outline) -> Vec<String> {
        let loops = outline.loops.iter().flat_map(|corners| {
            let size = Bounds::around(corners.iter().map(|it| it.at)).longer_side();
            let area = Outline { loops: vec![corners.clone()] }.area_and_centroid().0;
            // A tiny or thin piece needs more digits than the picture does.
            let wanted = 4.0 - (area.abs() / size).log10();
            let decimals = self.decimals.max(wanted.clamp(0.0, 15.0) as usize);
            let corners = corners.iter().map(move |corner| {
                let [x, y] = [corner.at.x, corner.at.y].map(|it| decimal(it, decimals));
                match decimal(corner.bend, 5).as_str() {
                    "0" => format!("({x}, {y})"),
                    bend => format!("({x}, {y}) arc {bend}"),
                }
            });
            ["{".into()].into_iter().chain(corners).chain(["}".into()])
        });
        loops.collect()
    }

    fn point(&self, point: Point) -> String {
        format!("({}, {})", decimal(point.x, self.decimals), decimal(point.y, self.decimals))
    }
}

fn decimal(value: f64, decimals: usize) -> String {
    let unit = 10f64.powi(decimals as i32);
    // Adding 0 turns -0 into 0.
    ((value * unit).round() / unit + 0.0).to_string()
}
