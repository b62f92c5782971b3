//! The sequences that some moves are made from. A [`MoveId`] here is the index of an entry.

use std::collections::HashMap;

use puzzengine_model::{MoveId, Power, Sequence};

use super::alg::read_alg;
use super::draft::{Body, Draft};
use crate::interop::names::as_powers;
use crate::language::limits::max_sequence_size;
use crate::language::{Diagnostic, Diagnostics, Span, suggest};

const MAX_RECIPES: usize = 1000;

/// Looks names up, and keeps all sequences together within one limit.
pub(super) struct Recipes<'a> {
    draft: &'a Draft,
    /// The first entry of each name.
    pub by_name: HashMap<&'a str, usize>,
    limit: usize,
    spent: usize,
}

impl<'a> Recipes<'a> {
    pub(super) fn new(draft: &'a Draft) -> Self {
        let entries = draft.entries.iter().enumerate().rev();
        let by_name = entries.map(|(index, entry)| (entry.name.as_str(), index)).collect();
        Self { draft, by_name, limit: max_sequence_size(draft.sets.slot_count()), spent: 0 }
    }

    /// Each entry's sequence, if it has one. That is empty after an error.
    pub(super) fn read_all(&mut self, diagnostics: &mut Diagnostics) -> Vec<Option<Sequence>> {
        let (draft, mut count) = (self.draft, 0);
        let mut recipes = Vec::new();
        for (index, entry) in draft.entries.iter().enumerate() {
            let is_plain = matches!(entry.body, Body::Lists { .. });
            count += usize::from(!is_plain);
            let read = match &entry.body {
                _ if self.is_spent() => Ok(Sequence::default()),
                _ if count > MAX_RECIPES => {
                    self.spent = usize::MAX;
                    let message = format!(
                        "over {MAX_RECIPES} moves are made from others, which is the limit"
                    );
                    Err(Diagnostic::error(&entry.place, message))
                }
                Body::Lists { .. } => Ok(Sequence::default()),
                Body::Words { words, .. } => self.read_words(words, index),
                Body::Alg(text) => read_alg(text, self),
            };
            recipes.push(Some(diagnostics.accept(read).unwrap_or_default()).filter(|_| !is_plain));
        }
        recipes
    }

    fn is_spent(&self) -> bool {
        self.spent > self.limit
    }

    fn read_words(&mut self, words: &[Span], owner: usize) -> Result<Sequence, Diagnostic> {
        let mut powers = Vec::new();
        for word in words {
            let mut start = 0;
            for part in word.text().split(',') {
                let place = word.part(start..start + part.len());
                start += part.len() + 1;
                if !part.is_empty() {
                    let power =
                        self.power(part, Some(owner)).ok_or_else(|| self.unknown(&place))?;
                    powers.extend(self.repeat(&[power], 1, &place)?);
                }
            }
        }
        Ok(Sequence { powers })
    }

    /// A word such as `R`, `R2` or `R2'`. An entry's own name is tried last.
    pub(super) fn power(&self, word: &str, owner: Option<usize>) -> Option<Power> {
        let (stem, sign) = word.strip_suffix(['\'', '’']).map_or((word, 1), |stem| (stem, -1));
        let powers = as_powers(stem).map(|(name, amount)| (name, sign * amount));
        let readings = [(word, 1), (stem, sign)].into_iter().chain(powers);
        let known = readings.filter_map(|(name, amount)| self.find(name, amount));
        known.min_by_key(|power| Some(power.of.index()) == owner)
    }

    pub(super) fn find(&self, name: &str, amount: i64) -> Option<Power> {
        Some(Power { of: MoveId::new(*self.by_name.get(name)?), amount })
    }

    pub(super) fn unknown(&self, word: &Span) -> Diagnostic {
        let names = self.draft.entries.iter().map(|entry| entry.name.as_str());
        Diagnostic::error(word, format!("unknown move `{word}`")).with_hint(suggest(
            word.text(),
            "moves",
            names,
        ))
    }

    /// `powers`, done `amount` times.
    pub(super) fn repeat(
        &mut self,
        powers: &[Power],
        amount: i64,
        place: &Span,
    ) -> Result<Vec<Power>, Diagnostic> {
        let (once, times) = match *powers {
            [] => return Ok(Vec::new()),
            [Power { of, amount: inner }]
                if let Some(amount) = inner.checked_mul(amount)
                    && amount != i64::MIN =>
            {
                (vec![Power { of, amount }], usize::from(amount != 0))
            }
            _ if amount < 0 => (
                Sequence { powers: powers.into() }.inverse().powers,
                amount.unsigned_abs() as usize,
            ),
            _ => (powers.into(), amount as usize),
        };
        // A power takes a step for each binary digit of its amount.
        let steps = once.iter().map(|it| 1 + it.amount.unsigned_abs().max(1).ilog2() as usize);
        self.spent = self.spent.saturating_add(steps.sum::<usize>().saturating_mul(times));
        if self.is_spent() {
            let message = format!("written out, this goes past the limit of {} moves", self.limit);
            let hint = "a sequence repeats after its order, so a smaller amount does the same";
            return Err(Diagnostic::error(place, message).with_hint(hint));
        }
        Ok(once.repeat(times))
    }
}
