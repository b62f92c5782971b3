//! `fold`: where a face of a net lies on its solid.

use glam::DVec3;
use puzzengine_model::Fold;
use puzzengine_model::geometry::Point;

use super::number::{number, point};
use crate::language::cursor::Cursor;
use crate::language::diagnostic::Diagnostic;

pub(super) const MAX_FOLDS: usize = 128;

/// Reads `{ (X, Y) to (X, Y, Z) … }`.
pub(super) fn parse_fold(cursor: &mut Cursor) -> Result<Fold, Diagnostic> {
    let braces = cursor.take_bracket('{').ok_or_else(|| cursor.expected("`{`"))?;
    let corners = Cursor::inside(braces).all(|cursor| {
        let flat = point(cursor)?;
        cursor.words(&["to"])?;
        let bracket =
            cursor.take_bracket('(').ok_or_else(|| cursor.expected("a point in space"))?;
        let numbers = Cursor::inside(bracket).all(|cursor| number(cursor, "a number"))?;
        let solid = <[f64; 3]>::try_from(numbers);
        Ok((
            flat,
            solid.map_err(|_| {
                Diagnostic::error(&bracket.span, "a point in space has three numbers")
            })?,
        ))
    })?;
    let fault = |message| Err(Diagnostic::error(&braces.span, message));
    let [(a, first), (b, second), (c, third), ..] = corners[..] else {
        return fault("a face has at least three corners");
    };
    let [first, second, third] = [first, second, third].map(DVec3::from);
    let (flat, size) = ((b - a).right().dot(c - a), first.length().max(second.length()));
    if flat.abs() <= 1e-9 * a.distance(b).powi(2)
        || first.dot(second.cross(third)).abs() <= 1e-9 * size.powi(3)
    {
        return fault("the first three corners lie on a line, or in a plane with the centre");
    }
    let fits = |&(at, solid): &(Point, [f64; 3])| {
        let (along, across) =
            ((at - a).right().dot(c - a) / flat, (b - a).right().dot(at - a) / flat);
        (first + (second - first) * along + (third - first) * across).distance(solid.into())
            < 1e-2 * size
    };
    if corners.iter().all(fits) {
        Ok(Fold { corners })
    } else {
        fault("the face has another shape in space than in the net")
    }
}
