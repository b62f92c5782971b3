//! Sequences in the notation of cubing.js, as a KPuzzle's `derivedMoves` have them.

use puzzengine_model::{Power, Sequence};

use super::json::Text;
use super::recipes::Recipes;
use crate::language::limits::MAX_NESTING;
use crate::language::{Diagnostic, Span};

type Powers = Result<Vec<Power>, Diagnostic>;

struct Parser<'a, 'b> {
    text: &'a Text,
    rest: &'a str,
    recipes: &'a mut Recipes<'b>,
}

pub(super) fn read_alg(text: &Text, recipes: &mut Recipes) -> Result<Sequence, Diagnostic> {
    let mut parser = Parser { text, rest: &text.value, recipes };
    let powers = parser.sequence(0)?;
    if parser.rest.is_empty() { Ok(Sequence { powers }) } else { Err(parser.expected("a move")) }
}

impl<'a> Parser<'a, '_> {
    fn at(&self) -> usize {
        self.text.value.len() - self.rest.len()
    }

    fn since(&self, start: usize) -> Span {
        self.text.part(start..self.at())
    }

    fn take(&mut self, sign: &str) -> bool {
        self.rest.strip_prefix(sign).map(|rest| self.rest = rest).is_some()
    }

    fn take_while(&mut self, wanted: impl Fn(char) -> bool) -> &'a str {
        let taken;
        (taken, self.rest) =
            self.rest.split_at(self.rest.find(|c| !wanted(c)).unwrap_or(self.rest.len()));
        taken
    }

    fn expected(&self, what: &str) -> Diagnostic {
        let (place, found) = match self.rest.chars().next() {
            Some(next) => (
                self.text.part(self.at()..self.at() + next.len_utf8()),
                format!("`{}`", next.escape_debug()),
            ),
            None => (self.since(0), "the end of the sequence".into()),
        };
        Diagnostic::error(&place, format!("expected {what}, found {found}"))
            .with_hint("terms look like `R`, `R2'`, `(R U)3`, `[R, U]` and `[R: U]`")
    }

    fn expect(&mut self, sign: &str) -> Result<(), Diagnostic> {
        if self.take(sign) { Ok(()) } else { Err(self.expected(&format!("`{sign}`"))) }
    }

    fn sequence(&mut self, depth: usize) -> Powers {
        if depth > MAX_NESTING {
            let message = format!("brackets are nested past the limit of {MAX_NESTING}");
            return Err(Diagnostic::error(&self.since(0), message));
        }
        let mut powers = Vec::new();
        loop {
            self.take_while(|c| c.is_whitespace() || c == '.');
            let start = self.at();
            if self.take("//") {
                self.take_while(|c| c != '\n');
            } else if self.take("/") {
                powers.extend(self.named("_SLASH_", 1, start)?);
            } else if self.take("(") {
                powers.extend(self.group(start, depth)?);
            } else if self.take("[") {
                powers.extend(self.bracket(start, depth)?);
            } else if self.rest.starts_with(|c: char| c.is_alphanumeric() || c == '_') {
                powers.extend(self.single(start)?);
            } else {
                return Ok(powers);
            }
        }
    }

    /// What follows a `(`: a sequence, or the two turns of a Square-1, as in `(1, -3)`.
    fn group(&mut self, start: usize, depth: usize) -> Powers {
        let before = self.rest;
        let pair = self.take_while(|c| c.is_ascii_digit() || "-, ".contains(c)).split_once(',');
        let amounts = pair.and_then(|(up, down)| up.parse().ok().zip(down.trim().parse().ok()));
        if let Some((up, down)) = amounts {
            self.expect(")")?;
            return Ok(
                [self.named("U_SQ_", up, start)?, self.named("D_SQ_", down, start)?].concat()
            );
        }
        self.rest = before;
        let inner = self.sequence(depth + 1)?;
        self.expect(")")?;
        self.repeated(inner, start)
    }

    fn bracket(&mut self, start: usize, depth: usize) -> Powers {
        let first = self.sequence(depth + 1)?;
        let is_commutator = self.take(",");
        if !is_commutator && !self.take(":") {
            return Err(self.expected("`,` or `:`"));
        }
        let second = self.sequence(depth + 1)?;
        self.expect("]")?;
        let place = self.since(start);
        let undoing = [
            self.recipes.repeat(&first, -1, &place)?,
            self.recipes.repeat(&second, -i64::from(is_commutator), &place)?,
        ];
        self.repeated([first, second, undoing.concat()].concat(), start)
    }

    fn repeated(&mut self, powers: Vec<Power>, start: usize) -> Powers {
        match self.amount()? {
            1 => Ok(powers),
            amount => self.recipes.repeat(&powers, amount, &self.since(start)),
        }
    }

    fn amount(&mut self) -> Result<i64, Diagnostic> {
        let (start, digits) = (self.at(), self.take_while(|c| c.is_ascii_digit()));
        let size = if digits.is_empty() { Ok(1) } else { digits.parse::<i64>() };
        let size =
            size.map_err(|_| Diagnostic::error(&self.since(start), "the amount is too large"))?;
        Ok(if self.take("'") || self.take("’") { -size } else { size })
    }

    /// A move such as `R`, `2-3Rw2'`, a Clock's `UR3+` or a Megaminx's `R++`.
    fn single(&mut self, start: usize) -> Powers {
        let word = self.rest;
        self.take_while(|c| c.is_ascii_digit() || c == '-');
        self.take_while(|c| c == '_' || c.is_alphanumeric() && !c.is_ascii_digit());
        let (family, amount) = (&word[..self.at() - start], self.amount()?);
        let suffixes =
            [("++", "PLUSPLUS", 1), ("--", "PLUSPLUS", -1), ("+", "PLUS", 1), ("-", "PLUS", -1)];
        if let Some((_, suffix, sign)) = suffixes.into_iter().find(|it| self.take(it.0)) {
            return self.named(&format!("{family}_{suffix}_"), sign * amount, start);
        }
        // A key such as `y2` counts only where there is no `y`.
        let (whole, bare) = (&word[..self.at() - start], format!("{family}{}", amount.abs()));
        let readings = [(family, amount), (whole, 1), (bare.as_str(), amount.signum())];
        let known = readings.into_iter().find(|it| self.recipes.by_name.contains_key(it.0));
        let (name, amount) = known.unwrap_or(readings[0]);
        self.named(name, amount, start)
    }

    fn named(&mut self, name: &str, amount: i64, start: usize) -> Powers {
        let place = self.since(start);
        let power = self.recipes.find(name, amount).ok_or_else(|| self.recipes.unknown(&place))?;
        self.recipes.repeat(&[power], 1, &place)
    }
}
