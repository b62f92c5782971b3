//! Expressions such as `(i + 1) % n` and `i < n and j != 0`. One is whole unless it holds a decimal.

use std::sync::Arc;

use indexmap::IndexMap;
use puzzengine_model::Value;

use super::Fault;
use super::origin::{Round, rounds};
use crate::language::cursor::{Cursor, is_number, number};
use crate::language::diagnostic::Diagnostic;
use crate::language::layout::{function_named, take_decimal};
use crate::language::source::{Source, Span};
use crate::language::suggest::suggest;
use crate::language::syntax::{Node, Shape, parse_fragment};

/// The names that an expression may use.
#[derive(Default)]
pub(in crate::language) struct Scope {
    /// One that has no value was lost to an error.
    pub(super) parameters: IndexMap<String, Option<Value>>,
    /// A `parameter` statement may have been lost, so an unknown name proves nothing.
    pub(super) incomplete: bool,
    pub(super) round: Option<Arc<Round>>,
}

/// How tightly `not` binds, among the levels of [`OPERATORS`].
const NOT: u8 = 2;

/// Each with how tightly it binds. Of two that start alike, the longer is first.
const OPERATORS: [(&str, u8); 13] = [
    ("or", 0),
    ("and", 1),
    ("==", 3),
    ("!=", 3),
    ("<=", 3),
    (">=", 3),
    ("<", 3),
    (">", 3),
    ("+", 4),
    ("-", 4),
    ("*", 5),
    ("/", 5),
    ("%", 5),
];

impl Scope {
    pub(super) fn is_empty(&self) -> bool {
        self.parameters.is_empty() && self.round.is_none()
    }

    /// The parameters that have a value.
    pub(in crate::language) fn values(&self) -> Vec<(String, Value)> {
        self.parameters.iter().filter_map(|(name, value)| Some((name.clone(), (*value)?))).collect()
    }

    /// Reads as much as makes an expression.
    pub(super) fn evaluate(&self, cursor: &mut Cursor) -> Result<Value, Fault> {
        self.binding_at_least(0, cursor, true)
    }

    /// The same, where only a whole number will do.
    pub(super) fn evaluate_whole(&self, cursor: &mut Cursor) -> Result<i64, Fault> {
        let value = self.evaluate(cursor)?;
        value.whole().ok_or_else(|| {
            let error = Diagnostic::error(
                cursor.last,
                format!("a loop counts in whole numbers, and this is {value}"),
            );
            Some(error.with_hint("loop over a whole number, and multiply it, as in `[0.1*i]`"))
        })
    }

    /// The value of all that is left.
    pub(super) fn evaluate_all(&self, cursor: &mut Cursor) -> Result<Value, Fault> {
        self.all(cursor, true)
    }

    /// Checks that `name` is free to be a parameter or a loop's variable.
    pub(super) fn check_new(&self, name: &Span) -> Result<(), Diagnostic> {
        let text = name.text();
        let fault = if text.starts_with(|c: char| c.is_ascii_digit()) {
            "starts with a digit"
        } else if matches!(text, "and" | "or" | "not" | "in") {
            "is a word of arithmetic"
        } else if self.parameters.contains_key(text)
            || rounds(&self.round).any(|it| it.variable.text() == text)
        {
            "already has a value here"
        } else {
            return Ok(());
        };
        Err(Diagnostic::error(name, format!("`{name}` {fault}")).with_hint("choose another name"))
    }

    fn names(&self) -> impl Iterator<Item = &str> {
        let variables = rounds(&self.round).map(|round| round.variable.text());
        variables.chain(self.parameters.keys().map(String::as_str))
    }

    fn all(&self, cursor: &mut Cursor, matters: bool) -> Result<Value, Fault> {
        let value = self.binding_at_least(0, cursor, matters)?;
        match cursor.peek() {
            None => Ok(value),
            Some(_) => Err(Some(cursor.expected("an operator").with_hint(
                "arithmetic looks like `[2*n + 1]`; a commutator is `[A, B]`, and a conjugate `[A: B]`",
            ))),
        }
    }

    /// Unless the value `matters`, as after `0 and`, it is no fault that it has none.
    fn binding_at_least(
        &self,
        least: u8,
        cursor: &mut Cursor,
        matters: bool,
    ) -> Result<Value, Fault> {
        let nots = std::iter::from_fn(|| (least <= NOT).then(|| cursor.take_word("not"))?).count();
        let mut left = if nots > 0 {
            let is_false = !is_true(self.binding_at_least(NOT + 1, cursor, matters)?);
            Value::Whole((is_false == (nots % 2 == 1)).into())
        } else {
            self.signed(cursor, matters)?
        };
        let mut compared = false;
        while let Some((operator, level, span)) = take_operator(cursor, least) {
            if level == NOT + 1 && std::mem::replace(&mut compared, true) {
                let error = Diagnostic::error(&span, "comparisons cannot be chained");
                return Err(Some(error.with_hint("join them, as in `1 < i and i < n`")));
            }
            let settled = matches!((operator, is_true(left)), ("or", true) | ("and", false));
            let right = self.binding_at_least(level + 1, cursor, matters && !settled)?;
            left = match apply(left, operator, right) {
                None if matters && !is_true(right) => {
                    let error = Diagnostic::error(&span, format!("this divides {left} by 0"));
                    return Err(Some(error.with_hint("guard it with `if`")));
                }
                None if matters => return Err(Some(too_large(&span))),
                value => value.unwrap_or(Value::Whole(0)),
            };
        }
        Ok(left)
    }

    fn signed(&self, cursor: &mut Cursor, matters: bool) -> Result<Value, Fault> {
        let minuses = std::iter::from_fn(|| cursor.take(Shape::Symbol('-'))).count();
        let value = self.operand(cursor, matters)?;
        let sign = Value::Whole(if minuses % 2 == 1 { -1 } else { 1 });
        Ok(apply(value, "*", sign).ok_or_else(|| too_large(cursor.last))?)
    }

    fn operand(&self, cursor: &mut Cursor, matters: bool) -> Result<Value, Fault> {
        let mut ahead = cursor.clone();
        if let Some((value, _)) = take_decimal(&mut ahead).filter(|it| it.1.text().contains('.')) {
            *cursor = ahead;
            return Ok(Value::Decimal(value));
        }
        let is_operand = |node: &Node| {
            matches!(node.shape, Shape::Word | Shape::Bracket { opener: '(' | '[', .. })
        };
        let node = cursor.take_if(is_operand).ok_or_else(|| {
            cursor.expected("a number or a parameter").with_hint("arithmetic looks like `2*n + 1`")
        })?;
        match node.shape {
            Shape::Word if is_number(node.span.text()) => Ok(Value::Whole(number(&node.span)?)),
            Shape::Word
                if let Some(function) = function_named(node.span.text())
                    && let Some(bracket) = cursor.take_bracket('(') =>
            {
                let value = function(self.all(&mut Cursor::inside(bracket), matters)?.decimal());
                let span = node.span.through(cursor.last);
                let has_none = || Some(Diagnostic::error(&span, format!("`{span}` has no value")));
                (value.is_finite() || !matters)
                    .then_some(Value::Decimal(value))
                    .ok_or_else(has_none)
            }
            Shape::Word => self.value_of(&node.span),
            _ => self.all(&mut Cursor::inside(node), matters),
        }
    }

    fn value_of(&self, name: &Span) -> Result<Value, Fault> {
        let text = name.text();
        let round = rounds(&self.round).find(|round| round.variable.text() == text);
        match round
            .map(|it| Some(Value::Whole(it.value)))
            .or_else(|| self.parameters.get(text).copied())
        {
            Some(value) => value.ok_or(None),
            None if self.incomplete => Err(None),
            None => {
                let hint = if text.starts_with(|c: char| c.is_ascii_digit()) {
                    "write a product as `2*n`".into()
                } else if self.is_empty() {
                    format!("declare it, as in `parameter {name} = 6`; a commutator is `[A, B]`")
                } else {
                    suggest(text, "names with a value here", self.names())
                };
                Err(Some(
                    Diagnostic::error(name, format!("unknown parameter `{name}`")).with_hint(hint),
                ))
            }
        }
    }
}

/// Reads the next operator, if it binds at least so tightly.
fn take_operator(cursor: &mut Cursor, least: u8) -> Option<(&'static str, u8, Span)> {
    let next = cursor.peek()?;
    let then_equals = cursor.rest().get(1).is_some_and(|node| node.shape == Shape::Symbol('='));
    let is_next = |&(operator, _): &(&str, u8)| match next.shape {
        Shape::Word => next.span.text() == operator,
        Shape::Symbol(sign) => {
            matches!((operator.strip_prefix(sign), then_equals), (Some(""), _) | (Some("="), true))
        }
        _ => false,
    };
    let (operator, level) = OPERATORS.into_iter().find(is_next).filter(|it| it.1 >= least)?;
    cursor.take(next.shape);
    if operator.ends_with('=') {
        cursor.take(Shape::Symbol('='));
    }
    Some((operator, level, next.span.through(cursor.last)))
}

/// A value as `--set` gives it: a whole number, a decimal, or arithmetic such as `1/3`, whose
/// division is not rounded.
pub(crate) fn read_value(text: &str) -> Option<Value> {
    let decimal = || {
        let source = Source::new("--set", text);
        let (nodes, whole) = (parse_fragment(&source).ok()?, source.whole());
        let cursor = &mut Cursor::new(&nodes, &whole);
        let value = crate::language::layout::number(cursor, "a number").ok()?;
        cursor.peek().is_none().then_some(Value::Decimal(value))
    };
    text.trim().parse().ok().map(Value::Whole).or_else(decimal)
}

pub(super) fn is_true(value: Value) -> bool {
    value.decimal() != 0.0
}

fn apply(left: Value, operator: &str, right: Value) -> Option<Value> {
    if let (Value::Whole(left), Value::Whole(right)) = (left, right) {
        return apply_to_whole(left, operator, right).map(Value::Whole);
    }
    let (one, other) = (left.decimal(), right.decimal());
    let value = match operator {
        "+" => one + other,
        "-" => one - other,
        "*" => one * other,
        "/" => one / other,
        "%" => one.rem_euclid(other),
        "or" | "and" => {
            return apply_to_whole(is_true(left).into(), operator, is_true(right).into())
                .map(Value::Whole);
        }
        _ => {
            // So that `3 * 0.1 == 0.3`.
            let are_equal = (one - other).abs() <= 1e-12 * one.abs().max(other.abs());
            let order = if are_equal { 0 } else { (one - other).signum() as i64 };
            return apply_to_whole(order, operator, 0).map(Value::Whole);
        }
    };
    (value.abs() < i64::MAX as f64).then_some(Value::Decimal(value))
}

fn apply_to_whole(left: i64, operator: &str, right: i64) -> Option<i64> {
    let truth = match operator {
        "+" => return left.checked_add(right),
        "-" => return left.checked_sub(right),
        "*" => return left.checked_mul(right),
        "/" => return left.checked_div_euclid(right),
        "%" => return left.checked_rem_euclid(right),
        "or" => left != 0 || right != 0,
        "and" => left != 0 && right != 0,
        "==" => left == right,
        "!=" => left != right,
        "<=" => left <= right,
        ">=" => left >= right,
        "<" => left < right,
        _ => left > right,
    };
    Some(truth.into())
}

fn too_large(span: &Span) -> Diagnostic {
    Diagnostic::error(span, "the result is past the limit for a number")
        .with_hint("a number must be below 2^63")
}
