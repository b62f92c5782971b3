//! Numbers with a decimal point, arithmetic on them, and points.

use itertools::iproduct;
use puzzengine_model::geometry::Point;

use crate::language::cursor::{Cursor, is_number};
use crate::language::diagnostic::{Diagnostic, Diagnostics};
use crate::language::source::Span;
use crate::language::syntax::{Node, Shape};

const LARGEST: f64 = 1e6;
const LEAST_SIZE: f64 = 1e-6;

/// Reads arithmetic.
#[derive(Debug, Default)]
pub(in crate::language) struct Numbers {
    /// If set, a decimal such as `0.866` is read as the root that it rounds, and is noted here.
    pub roots: Option<Vec<(Span, String)>>,
}

pub(in crate::language) fn number(cursor: &mut Cursor, what: &str) -> Result<f64, Diagnostic> {
    Numbers::default().number(cursor, what).map(|(value, _)| value)
}

pub(in crate::language) fn point(cursor: &mut Cursor) -> Result<Point, Diagnostic> {
    Numbers::default().point(cursor)
}

/// A number above 0.
pub(in crate::language) fn size(cursor: &mut Cursor, what: &str) -> Result<f64, Diagnostic> {
    match Numbers::default().number(cursor, what)? {
        (value, _) if value >= LEAST_SIZE => Ok(value),
        (_, span) => Err(Diagnostic::error(&span, format!("{what} must be more than 0"))),
    }
}

/// In degrees.
pub(in crate::language) fn angle(cursor: &mut Cursor) -> Result<(f64, Span), Diagnostic> {
    let angle = Numbers::default().number(cursor, "an angle in degrees")?;
    cursor.take(Shape::Symbol('°'));
    Ok(angle)
}

impl Numbers {
    pub(in crate::language) fn point(&mut self, cursor: &mut Cursor) -> Result<Point, Diagnostic> {
        let bracket = cursor.take_bracket('(');
        let bracket = bracket.ok_or_else(|| cursor.expected("a point such as `(0.5, 1)`"))?;
        match Cursor::inside(bracket).all(|cursor| self.number(cursor, "a number"))?[..] {
            [(x, _), (y, _)] => Ok(Point::new(x, y)),
            ref other => {
                let message = format!("a point has two numbers, and this has {}", other.len());
                let hint = "write `(0.5, 1)`, with `.` as the decimal point";
                Err(Diagnostic::error(&bracket.span, message).with_hint(hint))
            }
        }
    }

    pub(in crate::language) fn number(
        &mut self,
        cursor: &mut Cursor,
        what: &str,
    ) -> Result<(f64, Span), Diagnostic> {
        let first = cursor.peek().ok_or_else(|| cursor.expected(what))?;
        let value = self.sum(cursor, what)?;
        let span = first.span.through(cursor.last);
        if value.abs() <= LARGEST {
            return Ok((value, span));
        }
        let fault =
            if value.is_finite() { "is past the limit of a million" } else { "has no value" };
        Err(Diagnostic::error(&span, format!("`{span}` {fault}")))
    }

    fn sum(&mut self, cursor: &mut Cursor, what: &str) -> Result<f64, Diagnostic> {
        let mut sum = self.product(cursor, what)?;
        while let Some(sign) = operator(cursor, ['+', '-']) {
            let term = self.product(cursor, "a number")?;
            sum += if sign == '+' { term } else { -term };
        }
        Ok(sum)
    }

    fn product(&mut self, cursor: &mut Cursor, what: &str) -> Result<f64, Diagnostic> {
        let mut product = self.factor(cursor, what)?;
        while let Some(sign) = operator(cursor, ['*', '/']) {
            let factor = self.factor(cursor, "a number")?;
            product = if sign == '*' { product * factor } else { product / factor };
        }
        Ok(product)
    }

    fn factor(&mut self, cursor: &mut Cursor, what: &str) -> Result<f64, Diagnostic> {
        let mut sign = 1.0;
        while let Some(node) = cursor.take_if(|it| matches!(it.shape, Shape::Symbol('+' | '-'))) {
            sign *= if node.shape == Shape::Symbol('-') { -1.0 } else { 1.0 };
        }
        let function = cursor.peek().and_then(|it| function_named(it.span.text()));
        cursor.take_if(|_| function.is_some());
        let value = match cursor.take_bracket('(') {
            Some(bracket) => {
                let inside = &mut Cursor::inside(bracket);
                let value = self.sum(inside, what)?;
                inside.peek().map_or(Ok(value), |_| Err(inside.expected("`)`")))?
            }
            None => self.decimal(cursor, what)?,
        };
        Ok(sign * function.map_or(value, |function| function(value)))
    }

    fn decimal(&mut self, cursor: &mut Cursor, what: &str) -> Result<f64, Diagnostic> {
        let (value, span) = take_decimal(cursor)
            .ok_or_else(|| cursor.expected(what).maybe_for_lack_of_brackets())?;
        let decimals = span.text().split_once('.').map_or(0, |(_, digits)| digits.len());
        // A parameter's value is meant as it is.
        let is_written = span.as_written().text() == span.text();
        let Some(roots) = self.roots.as_mut().filter(|_| is_written) else { return Ok(value) };
        let Some((exact, spelling)) = rounded_root(value, decimals) else { return Ok(value) };
        // With this many digits, nothing else can be meant.
        if decimals < 6 {
            roots.push((span, spelling));
        }
        Ok(exact)
    }
}

/// Angles are in degrees.
pub(in crate::language) fn function_named(name: &str) -> Option<fn(f64) -> f64> {
    match name {
        "sqrt" | "√" => Some(f64::sqrt),
        "sin" => Some(|degrees| degrees.to_radians().sin()),
        "cos" => Some(|degrees| degrees.to_radians().cos()),
        "tan" => Some(|degrees| degrees.to_radians().tan()),
        _ => None,
    }
}

/// Digits, with or without a point.
pub(in crate::language) fn take_decimal(cursor: &mut Cursor) -> Option<(f64, Span)> {
    cursor.peek();
    let is_part = |node: &&Node| is_number(node.span.text()) || node.shape == Shape::Symbol('.');
    let mut end = None;
    let touches = |node: &&Node| {
        end.replace(node.span.bytes.end).is_none_or(|end| end == node.span.bytes.start)
    };
    let parts: Vec<_> = cursor.rest().iter().take_while(is_part).take_while(touches).collect();
    let span = parts.first()?.span.through(&parts.last()?.span);
    let value = span.text().parse().ok()?;
    parts.iter().for_each(|_| _ = cursor.take_if(|_| true));
    Some((value, span))
}

/// Says which decimals were read as [`Numbers::roots`]. They are the `what` of some cuts.
pub(in crate::language) fn warn_of_roots(
    roots: &[(Span, String)],
    what: &str,
    diagnostics: &mut Diagnostics,
) {
    for (decimal, root) in roots {
        let warning = Diagnostic::warning(decimal, format!("`{decimal}` is read as `{root}`"));
        diagnostics.push(warning.with_hint(format!(
            "cuts meet only if the {what} are exact; write `{root}`, or add zeros to keep the decimal"
        )));
    }
}

/// Takes one of `signs` if it joins two numbers. In `(1 -2)` and `(1, -2)` the minus does not.
fn operator(cursor: &mut Cursor, signs: [char; 2]) -> Option<char> {
    let [Node { shape: Shape::Symbol(sign), span, .. }, after @ ..] = cursor.rest() else {
        return None;
    };
    let starts_a_number = matches!(sign, '+' | '-')
        && cursor.last.bytes.end < span.bytes.start
        && after.first().is_some_and(|next| next.span.bytes.start == span.bytes.end);
    cursor.take_if(|_| signs.contains(sign) && !starts_a_number).map(|_| *sign)
}

/// The simple multiple of √3, √2 or a third that `value` gives to three or more decimals.
fn rounded_root(value: f64, decimals: usize) -> Option<(f64, String)> {
    let roots = iproduct!([1.0, 2.0, 3.0, 4.0], [3.0, 2.0]).chain([(3.0, 1.0)]);
    roots.filter(|_| decimals >= 3).find_map(|(below, square): (f64, f64)| {
        let above = (value * below / square.sqrt()).round();
        let exact = above * square.sqrt() / below;
        let last_digit = 0.1f64.powi(decimals.min(9) as i32);
        let is_inexact = square > 1.0 || above % below != 0.0;
        ((1.0..=12.0).contains(&above) && is_inexact && (exact - value).abs() < last_digit).then(
            || {
                let start = match (above, square) {
                    (_, 1.0) => format!("{above}"),
                    (1.0, _) => format!("sqrt({square})"),
                    _ => format!("{above}*sqrt({square})"),
                };
                (exact, if below == 1.0 { start } else { format!("{start}/{below}") })
            },
        )
    })
}
