//! Slots, titles and sequences, in the short forms that a person would write.

use std::collections::HashSet;

use itertools::Itertools;
use puzzengine_model::{Orbit, Phrase, Puzzle, Slot};

use crate::interop::wrap::wrap;
use crate::language::split_number;

/// Writes lists of one puzzle's slots.
pub(super) struct Lists<'a> {
    pub puzzle: &'a Puzzle,
    slot_names: HashSet<&'a str>,
    orbit_names: HashSet<&'a str>,
}

impl<'a> Lists<'a> {
    pub(super) fn new(puzzle: &'a Puzzle) -> Self {
        let slot_names = puzzle.slot_names.iter().map(String::as_str).collect();
        let orbit_names = puzzle.orbits.iter().map(|orbit| orbit.name.as_str()).collect();
        Self { puzzle, slot_names, orbit_names }
    }

    /// Whether a list would read `name` as a slot or an orbit.
    pub(super) fn is_place(&self, name: &str) -> bool {
        self.slot_names.contains(name) || self.orbit_names.contains(name)
    }

    /// Ascending slots, with each whole orbit by its name unless a slot has that name too.
    pub(super) fn with_orbits(&self, slots: &[Slot]) -> Vec<String> {
        let runs = slots.chunk_by(|a, b| self.puzzle.orbit_of(*a).slot_range.contains(&b.index()));
        let words = runs.flat_map(|run| match self.puzzle.orbit_of(run[0]) {
            Orbit { name, slot_range, .. }
                if slot_range.len() == run.len() && !self.slot_names.contains(name.as_str()) =>
            {
                vec![name.clone()]
            }
            _ => self.with_ranges(run.iter().copied()),
        });
        words.collect()
    }

    /// The slots' names, with each run such as `c1 c2 c3 c4` as a range.
    pub(super) fn with_ranges(&self, slots: impl IntoIterator<Item = Slot>) -> Vec<String> {
        let names = slots.into_iter().map(|slot| self.puzzle.slot_name(slot)).collect_vec();
        let counts_on = |name: &&str, next: &&str| {
            let (prefix, digits) = split_number(name);
            digits.parse::<u32>().is_ok_and(|number| {
                *next == format!("{prefix}{:01$}", u64::from(number) + 1, digits.len())
            })
        };
        let runs = names.chunk_by(counts_on).flat_map(|run| match run {
            [first, _, _, .., last] => vec![format!("{first}..{last}")],
            _ => run.iter().map(ToString::to_string).collect(),
        });
        runs.collect()
    }
}

pub(super) fn quoted(title: &str) -> String {
    let is_line_end = |c: char| matches!(c, '\u{2028}' | '\u{2029}');
    let title = title.replace(|c: char| c.is_whitespace() && c.is_control() || is_line_end(c), " ");
    if title.contains('"') {
        format!("“{}”", title.replace('”', "\""))
    } else {
        format!("\"{title}\"")
    }
}

/// `start`, and then the phrase as it was written.
pub(super) fn with_phrase(start: &str, Phrase { text, .. }: &Phrase) -> String {
    if text.is_empty() {
        format!("{start} ()")
    } else if text.contains('[') {
        // Within square brackets, the comma that carries a line on would mean a commutator.
        format!("{start} {text}")
    } else {
        wrap(start, text.split(' '), ",")
    }
}
