//! Formatting keeps the meaning and the comments of any text, and is done after one pass.

use fastrand::Rng;
use puzzengine_model::testing::random_puzzle;

use super::{checked_format, meaning, shipped_texts};
use crate::interop::to_puz;

/// `text` with spaces, line breaks and comments put in, and spaces taken out.
fn untidy(text: &str, rng: &mut Rng) -> String {
    let mut untidy = String::new();
    let (mut depth, mut rarity) = (0, rng.usize(1..20));
    for line in text.lines() {
        let (code, comment) = line.split_at(line.find('#').unwrap_or(line.len()));
        for character in code.chars() {
            depth += i32::from("({".contains(character)) - i32::from(")}".contains(character));
            if "=}".contains(character) && untidy.ends_with(' ') && rng.usize(..rarity) == 0 {
                untidy.pop();
            }
            untidy.push(character);
            if " ({,".contains(character) && rng.usize(..rarity) == 0 {
                let gaps = [" ", "  ", "\t", "\u{A0}", "     ", "\n", "\n\n\n   ", " # note\n "];
                untidy += gaps[rng.usize(..if depth > 0 && rarity > 6 { 8 } else { 5 })];
            }
        }
        untidy += comment;
        untidy += ["\n", "\n", "  \n", "\n\n\n", "\n   ", "\n  # note\n"][rng.usize(..6)];
        rarity += rng.usize(..2);
    }
    untidy
}

#[test]
#[ignore = "reads every shipped puzzle a dozen times"]
fn shipped_files_keep_their_meaning_however_they_are_spaced() {
    let (texts, mut valid) = (shipped_texts(), 0);
    assert!(texts.len() > 40);
    for (seed, text) in texts.iter().enumerate() {
        checked_format(text);
        let rng = &mut Rng::with_seed(seed as u64);
        for text in [(); 3].map(|()| untidy(text, rng)) {
            checked_format(&text);
            valid += usize::from(meaning(&text).is_some());
        }
    }
    assert!(valid > texts.len(), "{valid}");
}

#[test]
fn random_puzzles_keep_their_meaning() {
    for seed in 0..60 {
        let text = untidy(&to_puz(&random_puzzle(seed, 9)).text, &mut Rng::with_seed(seed));
        assert!(meaning(&text).is_some(), "{text}");
        checked_format(&text).unwrap();
    }
}
