//! A shape, and the clauses that say where its copies go and what color they have.

use puzzengine_model::Tint;
use puzzengine_model::geometry::{Bounds, Corner, Outline, Placement, Point};

use super::number::{angle, number, point, size};
use crate::language::cursor::Cursor;
use crate::language::diagnostic::Diagnostic;
use crate::language::source::Span;
use crate::language::syntax::Node;

const MAX_CORNERS: usize = 1000;

/// The words that start a shape, which a `shape` statement cannot take for a name.
pub(super) const SHAPES: [&str; 6] =
    ["circle", "square", "rectangle", "polygon", "sector", "outline"];

#[derive(Debug)]
pub(in crate::language) struct Figure {
    /// The word that starts it.
    pub word: Span,
    /// None if the word is a declared shape's name.
    pub outline: Option<Outline>,
    steps: Vec<Placing>,
    pub tint: Option<(Tint, Span)>,
    pub loose: bool,
}

#[derive(Clone, Copy, Debug)]
enum Placing {
    Fixed(Placement),
    /// Each copy is turned further than the last.
    Around {
        centre: Point,
        by: Option<f64>,
    },
    /// The copies lie in rows, about the origin.
    Grid {
        columns: usize,
        pitch: Point,
    },
}

impl Figure {
    /// Reads a shape, then `at`, `turned` and whichever other `clauses` are allowed.
    pub(in crate::language) fn parse(
        cursor: &mut Cursor,
        clauses: &[&str],
    ) -> Result<Self, Diagnostic> {
        let word = cursor.name("a shape")?;
        let outline = parse_outline(&word, cursor)?;
        let mut figure = Self { word, outline, steps: Vec::new(), tint: None, loose: false };
        let allowed = [&["at", "turned"], clauses].concat();
        while let Some(clause) = cursor.take_if(|node| allowed.contains(&node.span.text())) {
            match clause.span.text() {
                "painted" => figure.tint = Some(parse_tint(cursor)?),
                "loose" => figure.loose = true,
                word => figure.add(parse_step(word, cursor)?, &clause.span)?,
            }
        }
        let wanted = format!("`{}` or the end", allowed.join("`, `"));
        cursor.peek().map_or(Ok(figure), |_| Err(cursor.expected(&wanted)))
    }

    fn add(&mut self, step: Placing, clause: &Span) -> Result<(), Diagnostic> {
        let is_spread = self.is_spread();
        match (self.steps.last_mut(), step) {
            (Some(Placing::Fixed(last)), Placing::Fixed(next)) => *last = last.then(next),
            (_, Placing::Around { .. } | Placing::Grid { .. }) if is_spread => {
                let message = "a statement has one `around` or `grid` at most";
                return Err(Diagnostic::error(clause, message));
            }
            _ => self.steps.push(step),
        }
        Ok(())
    }

    /// Whether its copies go to different places.
    pub(super) fn is_spread(&self) -> bool {
        self.steps.iter().any(|step| !matches!(step, Placing::Fixed(_)))
    }

    /// Where the `nth` of `count` copies goes.
    pub(in crate::language) fn placement(&self, nth: usize, count: usize) -> Placement {
        let placements = self.steps.iter().map(|&step| match step {
            Placing::Fixed(placement) => placement,
            Placing::Around { centre, by } => {
                Placement::turn(centre, by.unwrap_or(360.0 / count as f64) * nth as f64)
            }
            Placing::Grid { columns, pitch } => {
                let off_centre =
                    |place: usize, places: usize| place as f64 - (places - 1) as f64 / 2.0;
                let column = off_centre(nth % columns, columns);
                let row = off_centre(nth / columns, count.div_ceil(columns));
                Placement::shift(Point::new(column * pitch.x, -row * pitch.y))
            }
        });
        placements.fold(Placement::default(), Placement::then)
    }
}

fn parse_step(word: &str, cursor: &mut Cursor) -> Result<Placing, Diagnostic> {
    Ok(match word {
        "at" => Placing::Fixed(Placement::shift(point(cursor)?)),
        "turned" => {
            let (degrees, _) = angle(cursor)?;
            let centre = cursor.take_word("about").map(|_| point(cursor)).transpose()?;
            Placing::Fixed(Placement::turn(centre.unwrap_or_default(), degrees))
        }
        "around" => Placing::Around {
            centre: point(cursor)?,
            by: cursor.take_word("by").map(|_| angle(cursor)).transpose()?.map(|(by, _)| by),
        },
        _ => Placing::Grid {
            columns: count(cursor, "the number of columns", 1, 1 << 16)?,
            pitch: cursor.take_word("by").map_or(Ok(Point::new(1.0, 1.0)), |_| point(cursor))?,
        },
    })
}

fn count(cursor: &mut Cursor, what: &str, least: usize, most: usize) -> Result<usize, Diagnostic> {
    let count = usize::try_from(cursor.number(what)?).ok().filter(|it| (least..=most).contains(it));
    count.ok_or_else(|| {
        Diagnostic::error(cursor.last, format!("{what} must be from {least} to {most}"))
    })
}

fn parse_outline(word: &Span, cursor: &mut Cursor) -> Result<Option<Outline>, Diagnostic> {
    Ok(Some(match word.text() {
        "circle" => Outline::circle(size(cursor, "the radius")?),
        "square" => size(cursor, "the side").map(|side| Outline::rectangle(side, side))?,
        "rectangle" => Outline::rectangle(size(cursor, "the width")?, size(cursor, "the height")?),
        "polygon" => {
            let sides = count(cursor, "the number of sides", 3, MAX_CORNERS)?;
            let radius = size(cursor, "the radius")?;
            let corner = |nth| Point::towards(360.0 * nth as f64 / sides as f64, radius);
            Outline::polygon((0..sides).map(corner))
        }
        "sector" => {
            let (inner, outer) =
                (number(cursor, "the inner radius")?, size(cursor, "the outer radius")?);
            if !(0.0..outer).contains(&inner) {
                let message = "the inner radius must be at least 0, and less than the outer";
                return Err(Diagnostic::error(&word.through(cursor.last), message));
            }
            let degrees = size(cursor, "the sector's angle")?;
            cursor.take_word("°");
            Outline::sector(inner, outer, degrees)
        }
        "outline" => {
            let mut loops = Vec::new();
            while let Some(braces) = cursor.take_bracket('{') {
                loops.push(parse_loop(braces)?);
            }
            if loops.is_empty() {
                return Err(cursor.expected("points in `{` and `}`"));
            }
            if loops.iter().map(Vec::len).sum::<usize>() > MAX_CORNERS {
                let message = format!("the outline is past the limit of {MAX_CORNERS} points");
                return Err(Diagnostic::error(word, message).with_hint("use `arc` for curves"));
            }
            Outline { loops }
        }
        _ => return Ok(None),
    }))
}

fn parse_loop(braces: &Node) -> Result<Vec<Corner>, Diagnostic> {
    let corners = Cursor::inside(braces).all(|cursor| {
        let at = point(cursor)?;
        match cursor.take_word("arc").map(|_| angle(cursor)).transpose()? {
            Some((bend, span)) if bend.abs() >= 359.0 => {
                let error = Diagnostic::error(&span, "an arc must bend by less than 359 degrees");
                Err(error.with_hint("make a whole circle from two arcs"))
            }
            bend => Ok(Corner { at, bend: bend.map_or(0.0, |(bend, _)| bend) }),
        }
    })?;
    // Cuts that all but meet leave tiny stickers, which `convert` writes out.
    let size = Bounds::around(corners.iter().map(|it| it.at)).longer_side().min(1.0);
    if (Outline { loops: vec![corners.clone()] }).area_and_centroid().0.abs() <= 1e-14 * size * size
    {
        let error = Diagnostic::error(&braces.span, "this outline has no area");
        return Err(
            error.with_hint("list its corners in order, as in `outline { (0, 0) (0, 1) (1, 0) }`")
        );
    }
    Ok(corners)
}

/// A color's name, or any CSS color in quotes.
pub(super) fn parse_tint(cursor: &mut Cursor) -> Result<(Tint, Span), Diagnostic> {
    let hint = "`#` starts a comment, so write a color such as `\"#c0392b\"` in quotes";
    let Some(quoted) = cursor.take_quoted() else {
        let name = cursor.name("a color").map_err(|error| error.with_hint(hint))?;
        return Ok((Tint::Named(name.text().into()), name));
    };
    match csscolorparser::parse(quoted.text()).map(|color| color.to_rgba8()) {
        Ok([red, green, blue, _]) => Ok((Tint::Rgb([red, green, blue]), quoted)),
        Err(_) => Err(Diagnostic::error(&quoted, format!("`{quoted}` is not a CSS color"))
            .with_hint("write one such as `\"#c0392b\"` or `\"rgb(192, 57, 43)\"`")),
    }
}
