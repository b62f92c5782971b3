//! A position as one word.

use puzzengine_model::{Position, Puzzle};

use super::legend::{Legend, Seen};
use super::positions::check_pieces;
use crate::language::{Diagnostic, Span};

impl Legend {
    /// twsearch's `CPOS`: each slot's label, counted with no gaps, and its twist, in base 62.
    pub(super) fn read_compact(
        &self,
        word: &Span,
        puzzle: &Puzzle,
    ) -> Result<Position, Diagnostic> {
        const DIGITS: &str = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";
        let fault = |what: String| {
            Diagnostic::error(word, format!("this is no position of the puzzle: {what}"))
                .with_hint("`CPOS` has each slot's piece and twist in one or two digits of base 62")
        };
        let (mut digits, mut pieces) = (word.text().chars().map(|c| DIGITS.find(c)), Vec::new());
        for set in &self.sets.list {
            let (homes, twists) =
                (Vec::from_iter(self.homes(set).into_values()), set.twists as usize);
            let width = if set.slots.len() * twists <= DIGITS.len() { 1 } else { 2 };
            for _ in set.slots.clone() {
                let value =
                    (0..width).try_fold(0, |high, _| Some(high * DIGITS.len() + digits.next()??));
                let piece = value.and_then(|value| {
                    let piece = self.solved[homes.get(value / twists)?[0].index()];
                    Some(Seen { twist: (value % twists) as u32 % piece.shown, ..piece })
                });
                pieces.push(piece.ok_or_else(|| {
                    fault(format!("a piece of `{}` is missing or unknown", set.name))
                })?);
            }
            check_pieces(
                (set, word),
                &pieces[set.slots.clone()],
                &self.solved[set.slots.clone()],
                0,
            )?;
        }
        match digits.next() {
            None => Ok(self.position(&puzzle.coloring, &pieces)),
            Some(_) => Err(fault("it is too long".into())),
        }
    }
}
