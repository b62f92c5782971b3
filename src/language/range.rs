//! Slots as they are listed: one name, or a range of names.

use std::borrow::Cow;

use super::cursor::number;
use super::diagnostic::Diagnostic;
use super::limits::MAX_SLOTS;
use super::source::Span;

/// The name of a slot, or a range such as `c1..c10`.
#[derive(Debug)]
pub(super) struct Slots {
    pub span: Span,
    spelling: Spelling,
    first: i64,
    last: i64,
}

/// How a count becomes a name.
#[derive(Debug)]
enum Spelling {
    AsWritten,
    Letter,
    /// The first `prefix` bytes of the span, then the number, padded with zeros to `width`.
    Number {
        prefix: usize,
        width: usize,
    },
}

impl Slots {
    pub(super) fn one(span: Span) -> Self {
        Self { span, spelling: Spelling::AsWritten, first: 0, last: 0 }
    }

    pub(super) fn range(first: &Span, last: &Span) -> Result<Self, Diagnostic> {
        let span = first.through(last);
        let not_a_range = |hint: &str| {
            Diagnostic::error(&span, format!("`{span}` is not a range"))
                .with_hint(hint)
                .maybe_for_lack_of_brackets()
        };
        let [(prefix, from), (last_prefix, to)] = [first, last].map(|end| {
            let (prefix, _) = split_number(end.text());
            (prefix, end.part(prefix.len()..end.bytes.len()))
        });
        let slots = if let (Some(from), Some(to)) = (letter(first), letter(last)) {
            let alike = |c: char| c.is_alphabetic() && c.is_uppercase() == from.is_uppercase();
            if !(from.min(to)..=from.max(to)).all(alike) {
                return Err(not_a_range(
                    "use two letters of one alphabet and one case, as in `a..f`",
                ));
            }
            let (first, last) = (u32::from(from).into(), u32::from(to).into());
            Self { span: span.clone(), spelling: Spelling::Letter, first, last }
        } else if from.bytes.is_empty() || to.bytes.is_empty() {
            return Err(not_a_range(
                "the ends are single letters, as in `a..f`, or end in numbers, as in `c1..c10`",
            ));
        } else if prefix != last_prefix {
            return Err(not_a_range(&format!(
                "the ends may differ only in their last number, as in `{first}..{prefix}{to}`"
            )));
        } else {
            let width = from.bytes.len().min(to.bytes.len());
            let spelling = Spelling::Number { prefix: prefix.len(), width };
            Self { span: span.clone(), spelling, first: number(&from)?, last: number(&to)? }
        };
        if slots.name(slots.first) != first.text() || slots.name(slots.last) != last.text() {
            return Err(not_a_range("pad both ends with zeros to one width, as in `x00..x12`"));
        }
        if slots.first.abs_diff(slots.last) >= MAX_SLOTS as u64 {
            let message = format!("`{span}` is past the limit of {MAX_SLOTS} slots");
            return Err(Diagnostic::error(&span, message).with_hint("check the ends of the range"));
        }
        Ok(slots)
    }

    pub(super) fn is_range(&self) -> bool {
        !matches!(self.spelling, Spelling::AsWritten)
    }

    pub(super) fn count(&self) -> usize {
        self.first.abs_diff(self.last) as usize + 1
    }

    pub(super) fn names(&self) -> impl Iterator<Item = Cow<'_, str>> {
        let step = (self.last - self.first).signum();
        (0..self.count() as i64).map(move |nth| self.name(self.first + step * nth))
    }

    fn name(&self, count: i64) -> Cow<'_, str> {
        match self.spelling {
            Spelling::AsWritten => self.span.text().into(),
            Spelling::Letter => char::from_u32(count as u32).into_iter().collect(),
            Spelling::Number { prefix, width } => {
                let digits = count.to_string();
                [
                    &self.span.text()[..prefix],
                    &"0".repeat(width.saturating_sub(digits.len())),
                    &digits,
                ]
                .concat()
                .into()
            }
        }
    }
}

/// A name's start, and the digits that it ends in.
pub(crate) fn split_number(name: &str) -> (&str, &str) {
    name.split_at(name.trim_end_matches(|c: char| c.is_ascii_digit()).len())
}

fn letter(name: &Span) -> Option<char> {
    name.text().parse::<char>().ok().filter(|c| c.is_alphabetic())
}

/// `a` to `z`, then `aa`, as a spreadsheet counts its columns from 1.
pub(crate) fn in_letters(number: usize) -> String {
    let Some(rest) = number.checked_sub(1) else { return String::new() };
    format!("{}{}", in_letters(rest / 26), char::from(b'a' + (rest % 26) as u8))
}
