//! A puzzle as one `.puz` file.

mod coloring;
mod lists;
mod method;
mod moves;
mod notation;
mod renaming;
mod rules;
#[cfg(test)]
mod tests;

use itertools::Itertools;
use puzzengine_model::{Orbit, Puzzle};

use self::lists::{Lists, quoted};
use super::export::Export;
use super::wrap::wrap;
use crate::report::left_out;

/// The puzzle with its includes and loops written out. Comments are not kept.
///
/// The model's names may be any text, and each that has to change is a loss. The text of a phrase
/// must be in the notation of `.puz`, though it may use such names.
pub(crate) fn to_puz(puzzle: &Puzzle) -> Export {
    let (puzzle, mut losses) = renaming::with_valid_names(puzzle);
    if !puzzle.parameters.is_empty() {
        let values = puzzle.parameters.iter().map(|(name, value)| format!("{name} = {value}"));
        losses.push(format!(
            "of the family, only the member with {} is written",
            { values }.join(", ")
        ));
    }
    let lists = &Lists::new(&puzzle);
    let [rotations, moves] = moves::move_paragraphs(lists);
    let paragraphs = [
        vec![format!("puzzle {}", quoted(&puzzle.title))],
        puzzle
            .left_out
            .iter()
            .map(|it| textwrap::indent(&textwrap::fill(&left_out(it), 98), "# "))
            .collect(),
        method::about_statements(&puzzle),
        puzzle.orbits.iter().map(|orbit| orbit_statement(lists, orbit)).collect(),
        rotations,
        moves,
        coloring::coloring_statements(lists),
        coloring::solved_statements(&puzzle),
        rules::rule_statements(lists),
        moves::metric_statements(&puzzle),
    ];
    let paragraphs = paragraphs.into_iter().chain(method::method_paragraphs(lists, 0));
    let paragraphs = paragraphs.chain([method::phase_statements(&puzzle)]);
    let paragraphs = paragraphs.chain(notation::notation_paragraphs(&puzzle));
    let text = as_text(paragraphs.chain(super::puz_layout::layout_paragraphs(&puzzle)));
    Export { text, losses }
}

/// The statements for the puzzle's stages, and for its named sequences from `first_sequence` on.
pub(crate) fn method_to_puz(puzzle: &Puzzle, first_sequence: usize) -> String {
    as_text(method::method_paragraphs(&Lists::new(puzzle), first_sequence))
}

fn as_text(paragraphs: impl IntoIterator<Item = Vec<String>>) -> String {
    let written = paragraphs.into_iter().filter(|lines| !lines.is_empty());
    written.map(|lines| lines.join("\n") + "\n").join("\n")
}

fn orbit_statement(lists: &Lists, orbit: &Orbit) -> String {
    let twist = if orbit.twists > 1 { format!(" twist {}", orbit.twists) } else { String::new() };
    wrap(&format!("orbit {}{twist} {{", orbit.name), lists.with_ranges(orbit.slots()), "") + " }"
}
