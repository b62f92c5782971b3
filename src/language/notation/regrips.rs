//! Turns of the whole puzzle that are given by what they make of the moves.

use std::collections::{HashMap, HashSet};

use puzzengine_model::{Arrival, Puzzle, Regrip, Slot, Transformation, Twists};

use super::NotationStatement;
use crate::language::diagnostic::{Diagnostic, Diagnostics};
use crate::language::include::Definition;
use crate::language::layout::winners;
use crate::language::source::Span;
use crate::language::statement::Statement;
use crate::language::suggest::suggest;

/// An included file's regrip gives way to a move or sequence of that name.
pub(in crate::language) fn declare_regrips(
    definition: &Definition,
    puzzle: &Puzzle,
    may_lack_moves: bool,
    diagnostics: &mut Diagnostics,
) -> Vec<Regrip> {
    let taken = definition.statements().filter_map(Statement::term_name);
    let taken: HashSet<&str> = taken.map(Span::text).collect();
    let mut declared = Vec::new();
    for (statement, depth) in super::statements(definition) {
        let NotationStatement::Regrip { name, cycles } = statement else { continue };
        if !taken.contains(name.text()) {
            declared.push((name.text(), name, depth, cycles));
        } else if depth == 0 {
            let error =
                Diagnostic::error(name, format!("`{name}` already means a move or sequence"));
            diagnostics.push(error.with_hint("give the regrip another name"));
        }
    }
    let names = || puzzle.moves.iter().map(|each| each.name.as_str());
    let (numbers, twists): (HashMap<_, _>, Twists) =
        (names().zip(0usize..).collect(), names().map(|_| 1).collect());
    let mut regrips = Vec::new();
    for (name, cycles) in winners("regrip", declared, diagnostics) {
        let mut arrivals = Transformation::identity(&twists).arrivals().to_vec();
        let mut named = HashSet::new();
        for cycle in cycles {
            let number = |word: &Span| {
                let found = numbers.get(word.text()).copied();
                if found.is_none() && !may_lack_moves {
                    let error = Diagnostic::error(word, format!("unknown move `{word}`"));
                    diagnostics.push_with_hint(error, || suggest(word.text(), "moves", names()));
                } else if found.is_some_and(|number| !named.insert(number)) {
                    let error = Diagnostic::error(word, format!("move `{word}` is named twice"));
                    diagnostics.push(error.with_hint("each move is in one cycle"));
                    return None;
                }
                found
            };
            let cycle: Vec<usize> = cycle.iter().filter_map(number).collect();
            for (&from, &to) in cycle.iter().zip(cycle.iter().cycle().skip(1)) {
                arrivals[from] = Arrival { slot: Slot::new(to), twist: 0 };
            }
        }
        regrips
            .push(Regrip { name: name.into(), renaming: Transformation::new(&twists, arrivals) });
    }
    regrips
}
