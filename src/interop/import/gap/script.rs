//! Works through a file's assignments. It knows permutations, their products and powers, lists,
//! records, `Group` and `PermList`, and runs no other code.

use std::iter::Peekable;
use std::sync::Arc;

use indexmap::IndexMap;
use itertools::Itertools;

use super::USAGE;
use super::tokens::{tokens, unbroken};
use super::values::{Content, Item, Permutation, power, product};
use crate::language::limits::MAX_NESTING;
use crate::language::{Diagnostic, Source, Span, suggest};

/// Points in all products, powers and ranges together.
const MAX_WORK: usize = 1 << 22;
/// These would change a value, or decide which statements count.
const CODE: [&str; 13] = [
    "for", "while", "repeat", "if", "function", "Read", "Add", "Append", "Remove", "Unbind",
    "AddSet", "UniteSet", "Apply",
];
const WRITE_OUT: &str = "puzzengine runs no code; let GAP write the generators, as with `PrintTo(\"out.gap\", \"Gen := \", GeneratorsOfGroup(G), \";\")`";

#[derive(Default)]
pub(super) struct Script {
    pub variables: IndexMap<String, Item>,
    /// The value of each statement.
    pub results: Vec<Item>,
    /// The list of generators in each `Group(…)`.
    pub groups: Vec<Item>,
}

struct Reader<T: Iterator<Item = Span>> {
    tokens: Peekable<T>,
    last: Span,
    script: Script,
    depth: usize,
    work: usize,
}

impl Script {
    pub(super) fn run(source: &Arc<Source>) -> Result<Self, Diagnostic> {
        let (tokens, last) = (tokens(source).peekable(), source.whole().first_character());
        let mut reader = Reader { tokens, last, script: Self::default(), depth: 0, work: 0 };
        while reader.tokens.peek().is_some() {
            if !reader.take(";") && !reader.take("quit") && !reader.take("QUIT") {
                reader.statement()?;
            }
        }
        Ok(reader.script)
    }
}

impl<T: Iterator<Item = Span>> Reader<T> {
    fn take(&mut self, wanted: &str) -> bool {
        self.tokens.next_if(|token| token.text() == wanted).map(|token| self.last = token).is_some()
    }

    fn next(&mut self, what: &str) -> Result<Span, Diagnostic> {
        self.last = self.tokens.next().ok_or_else(|| self.expected(what))?;
        Ok(self.last.clone())
    }

    fn expected(&mut self, what: &str) -> Diagnostic {
        match self.tokens.peek() {
            Some(next) => Diagnostic::error(next, format!("expected {what}, found `{next}`")),
            None => Diagnostic::error(&self.last, format!("expected {what} after `{}`", self.last)),
        }
    }

    fn expect(&mut self, wanted: &str) -> Result<(), Diagnostic> {
        if self.take(wanted) { Ok(()) } else { Err(self.expected(&format!("`{wanted}`"))) }
    }

    fn spend(&mut self, work: usize) -> Result<(), Diagnostic> {
        self.work = self.work.saturating_add(work);
        let message = || format!("the products and ranges are past the limit of {MAX_WORK} points");
        (self.work <= MAX_WORK)
            .then_some(())
            .ok_or_else(|| Diagnostic::error(&self.last, message()).with_hint(WRITE_OUT))
    }

    fn statement(&mut self) -> Result<(), Diagnostic> {
        self.take("return");
        let first = self.tokens.peek().cloned();
        let mut item = self.product()?;
        if let Some(name) =
            first.filter(|it| it.bytes == self.last.bytes).filter(|_| self.take(":="))
        {
            item = self.product()?;
            item.name.get_or_insert_with(|| unbroken(&name));
            self.script.variables.insert(unbroken(&name), item.clone());
        }
        self.script.results.push(item);
        if self.tokens.peek().is_none() {
            return Ok(());
        }
        let is_assigned = self.tokens.peek().is_some_and(|next| next.text() == ":=");
        self.expect(";").map_err(|error| {
            error.with_hint(if is_assigned { WRITE_OUT } else { "a statement ends in `;`" })
        })
    }

    fn product(&mut self) -> Result<Item, Diagnostic> {
        self.depth += 1;
        if self.depth > MAX_NESTING {
            return Err(Diagnostic::error(
                &self.last,
                format!("brackets are nested past the limit of {MAX_NESTING}"),
            ));
        }
        let mut left = self.power()?;
        while self.take("*") || self.take("/") {
            let divides = self.last.text() == "/";
            let right = self.power()?;
            self.spend(left.size() + right.size())?;
            let content = match (&*left.content, &*right.content) {
                (Content::Permutation(one), Content::Permutation(other)) => {
                    Content::Permutation(product(one, &power(other, if divides { -1 } else { 1 })))
                }
                _ => self.unknown(&[&left, &right]),
            };
            left = Item::new(content, self.last.clone());
        }
        self.depth -= 1;
        Ok(left)
    }

    fn power(&mut self) -> Result<Item, Diagnostic> {
        let base = self.selection()?;
        if !self.take("^") {
            return Ok(base);
        }
        let exponent = self.selection()?;
        self.spend(base.size() + exponent.size())?;
        let content = match (&*base.content, &*exponent.content) {
            (Content::Permutation(base), Content::Number(amount)) => {
                Content::Permutation(power(base, *amount))
            }
            (Content::Permutation(base), Content::Permutation(by)) => {
                Content::Permutation(product(&product(&power(by, -1), base), by))
            }
            _ => self.unknown(&[&base, &exponent]),
        };
        Ok(Item::new(content, self.last.clone()))
    }

    /// What is made of `parts` in some way that is not known.
    fn unknown(&self, parts: &[&Item]) -> Content {
        let error =
            || Diagnostic::error(&self.last, "only GAP can work this out").with_hint(WRITE_OUT);
        Content::Unknown(parts.iter().find_map(|it| it.known().err()).unwrap_or_else(error))
    }

    /// A value, or a field or an entry of one.
    fn selection(&mut self) -> Result<Item, Diagnostic> {
        let mut item = self.value()?;
        loop {
            let part = if self.take(".") {
                let field = self.next("a field")?;
                item.field(field.text()).cloned()
            } else if self.take("[") {
                let nth = self.product()?.point().ok();
                self.expect("]")?;
                nth.and_then(|nth| item.list().ok()?.get((nth as usize).checked_sub(1)?).cloned())
            } else {
                return Ok(item);
            };
            item = part.unwrap_or_else(|| Item::new(self.unknown(&[&item]), self.last.clone()));
        }
    }

    fn value(&mut self) -> Result<Item, Diagnostic> {
        let sign = self.take("-").then(|| self.last.clone());
        let is_negative = sign.is_some();
        let first = self.next("a value")?;
        let text = unbroken(&first);
        let content = match text.as_str() {
            _ if text.bytes().all(|it| it.is_ascii_digit()) => match text.parse::<i64>() {
                Ok(number) => Content::Number(if is_negative { -number } else { number }),
                Err(_) => Content::Unknown(Diagnostic::error(
                    &first,
                    format!("the number {first} is too large"),
                )),
            },
            _ if is_negative => {
                return Err(Diagnostic::error(
                    &first,
                    format!("expected a number, found `{first}`"),
                ));
            }
            "(" => return self.cycles(first),
            "[" => Content::List(self.items("]")?),
            "rec" => self.record()?,
            _ if text.starts_with('"') => Content::Text(string(&text)),
            _ if CODE.contains(&text.as_str()) => {
                return Err(Diagnostic::error(&first, format!("`{first}` needs GAP itself"))
                    .with_hint(WRITE_OUT));
            }
            _ if !text.starts_with(|c: char| c.is_alphanumeric() || c == '_') => {
                let error = Diagnostic::error(&first, format!("expected a value, found `{first}`"));
                return Err(error.with_hint(match text.contains(char::is_control) {
                    true => "this is a control character, such as a terminal's color code; save the file as plain text",
                    false => USAGE,
                }));
            }
            _ if self.take("(") => self.call(&first)?,
            _ => match self.script.variables.get(&text) {
                Some(item) => return Ok(item.clone()),
                // It is about to be assigned.
                None if self.tokens.peek().is_some_and(|it| it.text() == ":=") => {
                    Content::Number(0)
                }
                None => {
                    let known = self.script.variables.keys().rev().take(100).map(String::as_str);
                    let error = Diagnostic::error(&first, format!("`{first}` has no value"));
                    Content::Unknown(error.with_hint(suggest(&text, "variables", known)))
                }
            },
        };
        Ok(Item::new(content, sign.unwrap_or(first).through(&self.last)))
    }

    /// What follows a `(`: cycles, or a value in brackets.
    fn cycles(&mut self, start: Span) -> Result<Item, Diagnostic> {
        let (mut images, mut is_first) = (Permutation::new(), true);
        while is_first || self.take("(") {
            let mut points = Vec::new();
            while !self.take(")") {
                points.push(self.product()?);
                if !self.take(",")
                    && self.tokens.peek().is_none_or(|it| {
                        !it.text().starts_with(|c: char| c == ')' || c.is_ascii_digit())
                    })
                {
                    return Err(self.expected("`,` or `)`"));
                }
            }
            let goes_on = self.tokens.peek().is_some_and(|next| next.text() == "(");
            if std::mem::take(&mut is_first)
                && !goes_on
                && let [only] = &points[..]
            {
                return Ok(only.clone());
            }
            for (from, to) in points.iter().circular_tuple_windows() {
                if images.insert(from.point()?, to.point()?).is_some() {
                    let error = Diagnostic::error(
                        &from.place,
                        format!("point {} is twice in these cycles", from.point()?),
                    );
                    return Err(error.with_hint("for one cycle after another, write `(1,2)*(2,3)`"));
                }
            }
        }
        images.retain(|from, to| from != to);
        Ok(Item::new(Content::Permutation(images), start.through(&self.last)))
    }

    /// The values up to `closer`, with each range written out.
    fn items(&mut self, closer: &str) -> Result<Vec<Item>, Diagnostic> {
        let mut items: Vec<Item> = Vec::new();
        while !self.take(closer) {
            let item = self.product()?;
            if self.take("..") {
                let (from, to) = (item.point()?, self.product()?.point()?);
                let before = items.last().map(Item::point).transpose()?;
                let step = before.map_or(1, |before| i64::from(from) - i64::from(before));
                let count = (i64::from(to) - i64::from(from))
                    .checked_div_euclid(step)
                    .map_or(0, |it| (it + 1).max(0));
                self.spend(count as usize)?;
                let numbers = (0..count).map(|nth| Content::Number(i64::from(from) + nth * step));
                items.extend(numbers.map(|it| Item::new(it, item.place.clone())));
            } else {
                items.push(item);
            }
            if !self.take(",") && self.tokens.peek().is_none_or(|next| next.text() != closer) {
                return Err(self.expected(&format!("`,` or `{closer}`")));
            }
        }
        Ok(items)
    }

    fn record(&mut self) -> Result<Content, Diagnostic> {
        self.expect("(")?;
        let mut fields = Vec::new();
        while !self.take(")") {
            let name = self.next("a field")?;
            self.expect(":=")?;
            fields.push((unbroken(&name), self.product()?));
            self.take(",");
        }
        Ok(Content::Record(fields))
    }

    fn call(&mut self, function: &Span) -> Result<Content, Diagnostic> {
        let arguments = self.items(")")?;
        let place = function.through(&self.last);
        match (function.text(), &arguments[..]) {
            ("Group" | "GroupWithGenerators" | "GroupByGenerators", all) => {
                let list = all
                    .first()
                    .filter(|it| it.list().is_ok() || it.known().is_err() && all.len() == 1);
                let list =
                    list.cloned().unwrap_or_else(|| Item::new(Content::List(all.to_vec()), place));
                self.script.groups.push(list);
            }
            ("Inverse", [only]) if let Ok(permutation) = only.permutation() => {
                self.spend(only.size())?;
                return Ok(Content::Permutation(power(permutation, -1)));
            }
            ("PermList", [list]) => {
                self.spend(list.size())?;
                let images: Vec<u32> = list.list()?.iter().map(Item::point).try_collect()?;
                if !images.iter().copied().sorted().eq(1..=images.len() as u32) {
                    let message = format!("this does not list each of 1 to {} once", images.len());
                    return Err(
                        Diagnostic::error(&list.place, message).with_hint("GAP counts from 1")
                    );
                }
                return Ok(Content::Permutation(
                    (1..).zip(images).filter(|(from, to)| from != to).collect(),
                ));
            }
            _ => {}
        }
        Ok(Content::Unknown(
            Diagnostic::error(function, format!("`{function}` needs GAP itself"))
                .with_hint(WRITE_OUT),
        ))
    }
}

/// What stands between the quotes. Only a title or a name is ever read, so a backslash just keeps
/// the sign after it.
fn string(token: &str) -> String {
    let inside = token[1..].strip_suffix('"').unwrap_or(&token[1..]);
    inside.split("\\\\").map(|part| part.replace('\\', "")).join("\\")
}
