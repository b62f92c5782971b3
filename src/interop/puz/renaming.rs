//! Names that `.puz` can hold, for those from `--moves` and from other formats.

use std::collections::{HashMap, HashSet};

use itertools::Itertools;
use puzzengine_model::lean::LeanSorted;
use puzzengine_model::{Label, Puzzle};

use crate::interop::names::{make_distinct, respell};
use crate::language::limits::MAX_NAME;
use crate::language::{is_name_character, split_number};

/// The same puzzle with valid names, and a line for each name that changed.
pub(super) fn with_valid_names(given: &Puzzle) -> (Puzzle, Vec<String>) {
    let (mut puzzle, mut losses) = (given.clone(), Vec::new());
    let moves = puzzle.moves.iter_mut().chain(&mut puzzle.rotations);
    rename("move", moves.map(|each| &mut each.name), is_amount, &mut losses);
    let moves: HashSet<String> = puzzle.moves_and_rotations().map(|it| it.name.clone()).collect();
    let is_power = |name: &str| {
        (split_number(name).0.len()..=name.len()).any(|end| moves.contains(&name[..end]))
    };
    let sequences = puzzle.sequences.iter_mut().map(|each| &mut each.name);
    rename("sequence", sequences, |name| is_amount(name) || is_power(name), &mut losses);
    if !losses.is_empty() {
        rewrite_phrases(&mut puzzle);
    }
    rename("orbit", puzzle.orbits.iter_mut().map(|it| &mut it.name), |_| false, &mut losses);
    rename("slot", puzzle.slot_names.iter_mut(), |_| false, &mut losses);
    rename("metric", puzzle.metrics.iter_mut().map(|it| &mut it.name), |_| false, &mut losses);
    rename_colors(&mut puzzle, &mut losses);
    (puzzle, losses)
}

fn is_amount(name: &str) -> bool {
    split_number(name).0.is_empty()
}

fn rename<'a>(
    sort: &str,
    names: impl Iterator<Item = &'a mut String>,
    forbidden: impl Fn(&str) -> bool,
    losses: &mut Vec<String>,
) {
    let spelt = |name: &str| {
        let mut word = respell(name, is_name_character);
        if word.len() > MAX_NAME {
            // Leave room for what makes it distinct.
            word.truncate(word.floor_char_boundary(MAX_NAME / 2));
        }
        word
    };
    // A name that is valid has the first claim to itself.
    let names = names.lean_sorted_by_key(|name| spelt(name) != **name).collect_vec();
    let valid = make_distinct(names.iter().map(|name| spelt(name)).collect(), |name| {
        matches!(name, "" | "rest" | "except") || forbidden(name)
    });
    for (name, valid) in names.into_iter().zip(valid).filter(|(name, valid)| *name != valid) {
        let is_word = name.chars().all(is_name_character);
        let why = if is_word { "that name cannot stand there" } else { "a name is one word" };
        losses.push(format!("{sort} `{name}` is called `{valid}`, since {why}"));
        *name = valid;
    }
}

/// A color may not have the name of an uncolored slot of its orbit.
fn rename_colors(puzzle: &mut Puzzle, losses: &mut Vec<String>) {
    let (mut colors, mut bare) = (Vec::new(), HashSet::new());
    for kind in &puzzle.kinds {
        match &kind.label {
            Label::Color(color) => colors.push((color.clone(), kind.orbit)),
            Label::Home(slot) => _ = bare.insert((puzzle.slot_name(*slot).to_owned(), kind.orbit)),
            Label::Blank => {}
        }
    }
    let old = colors.iter().map(|(color, _)| color.clone()).unique().collect_vec();
    let (clashing, fine): (Vec<_>, Vec<_>) = colors.iter().partition(|it| bare.contains(it));
    let mut taken: HashSet<&str> = bare.iter().map(|(name, _)| name.as_str()).collect();
    fine.into_iter().for_each(|(color, _)| _ = taken.remove(color.as_str()));
    taken.extend(clashing.into_iter().map(|(color, _)| color.as_str()));
    let mut new = old.clone();
    rename("color", new.iter_mut(), |name| taken.contains(name), losses);
    let renamed: HashMap<String, String> = old.into_iter().zip(new).collect();
    for kind in &mut puzzle.kinds {
        if let Label::Color(color) = &mut kind.label {
            *color = renamed[color].clone();
        }
    }
}

/// The texts hold the old names, so each phrase is written afresh from its moves.
fn rewrite_phrases(puzzle: &mut Puzzle) {
    let named = puzzle.clone();
    let sequences = puzzle.sequences.iter_mut().map(|each| &mut each.phrase);
    for phrase in puzzle.definitions.values_mut().chain(sequences) {
        phrase.text = named.write_sequence(&named.expanded(&phrase.sequence));
    }
    let used = puzzle.stages.iter_mut().flat_map(|stage| stage.using.iter_mut().flatten());
    for term in used.chain(puzzle.phases.iter_mut().flatten()) {
        term.text = named.write_term(&term.sequence);
    }
}
