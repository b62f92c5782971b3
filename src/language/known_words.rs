//! Remembers what the reader makes of single words, for files of many scrambles.
//!
//! Such a file has few different words, and most of the time for a line would go to parsing them.

use puzzengine_model::{Power, Puzzle, Sequence};
use rustc_hash::FxHashMap;

use super::limits::max_sequence_size;
use super::{is_facelets, read_sequence};

/// So many words are tried, whatever comes of them.
const MAX_WORDS: usize = 4096;
const MAX_DIGITS: usize = 2;

/// Words that are one move's name with an amount, and so mean the same wherever they stand.
#[derive(Default)]
pub(crate) struct KnownWords(FxHashMap<String, Option<Power>>);

impl KnownWords {
    /// Reads each new word of `text` on its own.
    pub(crate) fn learn(&mut self, puzzle: &Puzzle, text: &str) {
        for word in text.split(' ') {
            if self.0.len() < MAX_WORDS && !self.0.contains_key(word) {
                self.0.insert(word.into(), plain_power(puzzle, word));
            }
        }
    }

    /// What the reader would make of `text`, if it is known words with one space between each two.
    pub(crate) fn read(&self, puzzle: &Puzzle, text: &str) -> Option<Sequence> {
        let mut powers = Vec::new();
        for word in text.split(' ') {
            powers.push((*self.0.get(word)?)?);
        }
        let slots = puzzle.twists.len();
        let may_be_position = powers.len() == slots.max(2) || is_facelets(puzzle, text);
        let fits = text.len() * MAX_DIGITS * 2 <= max_sequence_size(slots);
        (fits && !may_be_position).then_some(Sequence { powers })
    }
}

fn plain_power(puzzle: &Puzzle, word: &str) -> Option<Power> {
    let bare = word.strip_suffix('\'').unwrap_or(word);
    let is_plain = bare.starts_with(|c: char| c.is_ascii_alphabetic())
        && bare.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
        && !puzzle.term_names().any(|name| name.contains(' '));
    let [power] = is_plain.then(|| read_sequence(puzzle, word).ok())??.powers[..] else {
        return None;
    };
    let amount = bare.strip_prefix(&puzzle.moves.get(power.of.index())?.name)?;
    (amount.len() <= MAX_DIGITS && amount.bytes().all(|byte| byte.is_ascii_digit()))
        .then_some(power)
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;
    use itertools::Itertools;

    use super::*;
    use crate::language::read_scramble;
    use crate::testing::load_puzzle;

    #[test]
    fn a_line_of_known_words_is_what_the_reader_makes_of_it() {
        let (rng, mut known_lines) = (&mut Rng::with_seed(1), 0);
        for name in
            ["3x3x3", "2x2x2", "floppy", "pancakes", "pyraminx", "clock", "bicube", "turnstile"]
        {
            let (puzzle, mut known) = (load_puzzle(name).unwrap(), KnownWords::default());
            let names = puzzle.term_names().collect_vec();
            for _ in 0..150 {
                let word = |_| {
                    let few = if rng.u8(..8) > 0 { puzzle.moves.len() } else { names.len() };
                    let ending =
                        ["", "", "", "'", "'", "2", "2'", "13", "y", "*2", " 2"][rng.usize(..11)];
                    format!("{}{ending}", names[rng.usize(..few)])
                };
                let text = (0..3).map(word).join(" ");
                known.learn(&puzzle, &text);
                if let Some(sequence) = known.read(&puzzle, &text) {
                    assert_eq!(
                        puzzle.scrambled(&sequence).ok(),
                        read_scramble(&puzzle, &text).ok().map(|it| it.0),
                        "{text}"
                    );
                    known_lines += 1;
                }
            }
        }
        assert!(known_lines > 200, "{known_lines}");
    }
}
