//! The phases that a definition declares for the solver.

use itertools::Itertools;
use puzzengine_model::{Phrase, Puzzle};

use super::cursor::Cursor;
use super::diagnostic::{Diagnostic, Diagnostics};
use super::include::Definition;
use super::sequence::SequenceReader;
use super::statement::Statement;
use super::syntax::Node;

/// Each takes its own tables.
const MAX_PHASES: usize = 64;

/// The braces of a `phase` statement.
pub(super) fn parse_phase(cursor: &mut Cursor) -> Result<Node, Diagnostic> {
    let braces = cursor.take_bracket('{').ok_or_else(|| cursor.expected("`{`"))?;
    if Cursor::inside(braces).peek().is_none() {
        return Err(Diagnostic::error(&braces.span, "this phase lists no moves")
            .with_hint("the last phase ends at solved, which needs no statement"));
    }
    Ok(braces.clone())
}

/// The phases, in the order of the text. As with stages, a file's own replace those it includes.
pub(super) fn declare_phases(
    definition: &Definition,
    puzzle: &Puzzle,
    may_lack_names: bool,
    diagnostics: &mut Diagnostics,
) -> Vec<Vec<Phrase>> {
    let all = definition.statements_with_depth().iter().filter_map(|entry| match entry {
        (Statement::Phase(braces), depth) => Some((braces, depth)),
        _ => None,
    });
    let outermost = all.min_set_by_key(|&(_, depth)| depth);
    if let Some((braces, _)) = outermost.get(MAX_PHASES) {
        let message = format!("the puzzle is past the limit of {MAX_PHASES} phases");
        diagnostics.push(Diagnostic::error(&braces.span, message).with_hint("leave some out"));
        return Vec::new();
    }
    let (mut reader, mut phases) = (SequenceReader::new(puzzle, may_lack_names), Vec::new());
    for (braces, _) in outermost {
        let mut phase: Vec<Phrase> = Vec::new();
        for (span, sequence) in reader.terms(&braces.children, diagnostics) {
            let is_left = |earlier: &Vec<Phrase>| {
                let [power] = sequence.powers[..] else { return true };
                let order = puzzle.move_or_rotation(power.of).transformation.order();
                let same = earlier
                    .iter()
                    .flat_map(|it| &it.sequence.powers)
                    .filter(|it| it.of == power.of);
                let step = same.fold(order, |step, it| {
                    num_integer::gcd(step, it.amount.unsigned_abs().into())
                });
                power.amount.unsigned_abs() % step == 0u32.into()
            };
            if sequence.powers.len() > 1
                || sequence.powers.iter().any(|it| puzzle.is_rotation(it.of))
            {
                let error = Diagnostic::error(&span, "a phase lists moves and their powers");
                diagnostics.push(error.with_hint("for a step with sequences, declare a `stage`"));
            } else if !phases.last().is_none_or(is_left) {
                let error = Diagnostic::error(&span, format!("the phase before has no `{span}`"));
                diagnostics.push(
                    error.with_hint("each phase has only powers of the moves of the one before"),
                );
            }
            phase.push(Phrase { text: span.on_one_line(), sequence });
        }
        if !puzzle.rules.is_empty() && phases.is_empty() {
            let warning =
                Diagnostic::warning(&braces.span, "phases are not used where rules block moves");
            diagnostics
                .push(warning.with_hint("`stage` statements and `solve --method` work there"));
        }
        phases.push(phase);
    }
    phases
}
