//! What each statement of a layout says, before its names are looked up.

use puzzengine_model::geometry::Point;
use puzzengine_model::{Fold, Tint};

use super::figure::{Figure, SHAPES, parse_tint};
use super::folds::parse_fold;
use super::number::{number, point};
use crate::language::cursor::Cursor;
use crate::language::diagnostic::Diagnostic;
use crate::language::range::Slots;
use crate::language::source::Span;
use crate::language::syntax::Shape;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::language) enum LayoutKeyword {
    Shape,
    Sticker,
    Mark,
    Paint,
    Caption,
    Button,
    Pin,
    Mirror,
    Fold,
}

#[derive(Debug)]
pub(in crate::language) enum LayoutStatement {
    Shape { name: Span, figure: Figure },
    Sticker { entries: Vec<Entry>, figure: Figure },
    Mark(Figure),
    Paint { name: Span, twist: Option<i64>, tints: Vec<(Tint, Span)> },
    Caption { text: Span, at: Point },
    Button { name: Span, at: Point },
    Engagement { name: Span, label: Span, pins: Vec<Span> },
    Pin { name: Span, at: Point },
    Mirror { x: f64, at: Span },
    Fold { fold: Fold, at: Span },
}

/// Some slots and which of their stickers is meant, or `None` for a `.`.
pub(in crate::language) type Entry = Option<(Slots, i64)>;

impl LayoutKeyword {
    pub(in crate::language) fn usage(self) -> &'static str {
        match self {
            Self::Shape => {
                "name a shape as `shape bead = circle 0.4` or `shape tip = outline { (0, 0) (0, 1) arc 90 (1, 0) }`"
            }
            Self::Sticker => {
                "write `sticker a..f = circle 0.4 at (0, 1) around (0, 0)` or `sticker a b c+1 d = square 1 grid 2 painted red`"
            }
            Self::Mark => "write `mark circle 2 at (0, 1) painted grey`",
            Self::Paint => {
                "write `paint red = \"#c0392b\"`, or a color for each sticker: `paint red = red white`"
            }
            Self::Caption => "write `caption \"Front\" at (0, 2)`",
            Self::Button => {
                "write `button R at (1, 0)`, or `button R \"Front\" with { a b }` for a move that needs pins"
            }
            Self::Pin => "write `pin a at (1, 0)`",
            Self::Mirror => "write `mirror x = 2`, to draw the back beyond that line",
            Self::Fold => {
                "give each corner of a face, in the net and around the origin in space: `fold { (0, 0) to (-1, -1, 1), (0, 2) to (-1, 1, 1), (2, 2) to (1, 1, 1) }`"
            }
        }
    }
}

impl LayoutStatement {
    pub(in crate::language) fn parse(
        keyword: LayoutKeyword,
        cursor: &mut Cursor,
    ) -> Result<Self, Diagnostic> {
        let at = |cursor: &mut Cursor| cursor.words(&["at"]).and_then(|()| point(cursor));
        Ok(match keyword {
            LayoutKeyword::Shape => {
                let name = cursor.name("the shape's name")?;
                if SHAPES.contains(&name.text()) {
                    let error = Diagnostic::error(&name, format!("`{name}` is a built-in shape"));
                    return Err(error.with_hint("choose another name"));
                }
                cursor.words(&["="])?;
                Self::Shape { name, figure: Figure::parse(cursor, &[])? }
            }
            LayoutKeyword::Sticker => {
                let mut entries = Vec::new();
                match cursor.take_bracket('{') {
                    Some(braces) => entries = Cursor::inside(braces).one_or_more(parse_entry)?,
                    None => {
                        entries.push(parse_entry(cursor)?);
                        while cursor.peek().is_some_and(|next| next.shape != Shape::Symbol('=')) {
                            entries.push(parse_entry(cursor)?);
                        }
                    }
                }
                cursor.words(&["="])?;
                Self::Sticker {
                    entries,
                    figure: Figure::parse(cursor, &["around", "grid", "painted"])?,
                }
            }
            LayoutKeyword::Mark => Self::Mark(Figure::parse(cursor, &["painted", "loose"])?),
            LayoutKeyword::Paint => {
                let name = cursor.name("a color or a piece")?;
                let twist = cursor.take_twist()?.map(|twist| twist.amount);
                cursor.words(&["="])?;
                Self::Paint { name, twist, tints: cursor.one_or_more(parse_tint)? }
            }
            LayoutKeyword::Caption => {
                let text = cursor.take_quoted();
                let text = text.ok_or_else(|| cursor.expected("a text in double quotes"))?;
                Self::Caption { text, at: at(cursor)? }
            }
            LayoutKeyword::Button => {
                let name = cursor.name("a move")?;
                let Some(label) = cursor.take_quoted() else {
                    return Ok(Self::Button { name, at: at(cursor)? });
                };
                cursor.words(&["with"])?;
                let braces = cursor.take_bracket('{').ok_or_else(|| cursor.expected("`{`"))?;
                Self::Engagement {
                    name,
                    label,
                    pins: Cursor::inside(braces).all(|it| it.name("a pin"))?,
                }
            }
            LayoutKeyword::Pin => {
                Self::Pin { name: cursor.name("the pin's name")?, at: at(cursor)? }
            }
            LayoutKeyword::Fold => {
                Self::Fold { at: cursor.last.clone(), fold: parse_fold(cursor)? }
            }
            LayoutKeyword::Mirror => {
                let at = cursor.last.clone();
                cursor.words(&["x", "="])?;
                Self::Mirror { x: number(cursor, "a number")?, at }
            }
        })
    }
}

pub(in crate::language) fn parse_entry(cursor: &mut Cursor) -> Result<Entry, Diagnostic> {
    if cursor.take(Shape::Symbol('.')).is_some() {
        return Ok(None);
    }
    let slots = cursor.slots()?;
    let nth = cursor.take(Shape::Symbol('+')).map(|_| cursor.number("the sticker's number"));
    Ok(Some((slots, nth.unwrap_or(Ok(0))?)))
}
