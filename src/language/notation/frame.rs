//! The frame that a definition declares, and the rotations that it has only by default.

use std::collections::{HashMap, HashSet};

use puzzengine_group::WithGroup;
use puzzengine_model::{Frame, MoveId, Puzzle};

use super::NotationStatement;
use crate::language::diagnostic::{Diagnostic, Diagnostics};
use crate::language::include::Definition;
use crate::language::layout::winners;
use crate::language::moves::{Effect, MoveStatement, Moves};
use crate::language::sequence::{SequenceReader, text_of};
use crate::language::statement::Statement;

/// Takes the default rotations out if a file has rotations of its own, or uses one of their names.
/// Returns whether it did.
pub(in crate::language) fn drop_default_rotations(definition: &mut Definition) -> bool {
    let is_default = |it: &Statement| matches!(it, Statement::Move(each) if each.is_default);
    let (defaults, others): (Vec<_>, Vec<_>) =
        definition.statements().partition(|it| is_default(it));
    let names: HashSet<_> = defaults.iter().filter_map(|it| Some(it.term_name()?.text())).collect();
    let displaces = |other: &&Statement| {
        matches!(other, Statement::Move(MoveStatement { is_rotation: true, .. }))
            || other.term_name().is_some_and(|name| names.contains(name.text()))
    };
    let drops = !names.is_empty() && others.iter().any(displaces);
    if drops {
        definition.retain(|statement| !is_default(statement));
    }
    drops
}

/// Settles the frame of a puzzle that is otherwise finished, and has no error. The moves in
/// `derived` are made from others, and each comes after its parts.
pub(in crate::language) fn declare_frame(
    definition: &Definition,
    (moves, derived): (&Moves, &[MoveId]),
    puzzle: &mut Puzzle,
    diagnostics: &mut Diagnostics,
) {
    let declared = super::statements(definition).filter_map(|entry| match entry {
        (NotationStatement::Frame(name), depth) => Some(((), name, depth, name)),
        _ => None,
    });
    let declared = winners("frame", declared, diagnostics).pop().map(|(_, name)| name);
    if let Some(name) = declared.filter(|_| puzzle.rotations.is_empty()) {
        let warning = Diagnostic::warning(name, format!("no rotation turns the frame `{name}`"));
        diagnostics.push(warning.with_hint("declare some, as in `rotation y = (a b c d)`"));
    }
    puzzle.settle_frame(declared.map(|name| name.text().into()));
    if matches!(puzzle.frame, Frame::Hidden(Some(_))) {
        warn_of_still_frame(definition, moves, puzzle, diagnostics);
    }
    let regrips = |of: &&MoveId| {
        !puzzle.is_rotation(**of) && puzzle.regrip_by(&puzzle.definitions[of].sequence).is_some()
    };
    let Some(name) = derived.iter().find(regrips).map(|of| &moves.statements[of.index()].name)
    else {
        return;
    };
    match puzzle.frame {
        Frame::Hidden(None) => {
            let message =
                format!("move `{name}` holds a rotation, but turns nothing that has no slot");
            diagnostics.push(Diagnostic::warning(name, message).with_hint(
                "if it turns centers or a core, add `frame centers`; if not, write its cycles out",
            ));
        }
        Frame::Hidden(Some(_)) => {
            let carried = puzzle.in_hand().map(|it| it.into_owned()).and_then(|mut whole| {
                for of in derived.iter().filter(|of| !puzzle.is_rotation(**of)) {
                    let effect = whole.effect(&whole.definitions[of].sequence);
                    whole.moves[of.index()].transformation = effect;
                }
                whole.refresh_compounds();
                whole.solve_in_grips_of(&whole.generators()).map(|()| whole)
            });
            match carried {
                Ok(whole) => *puzzle = whole,
                Err(error) => diagnostics.push(Diagnostic::error(name, error.to_string())),
            }
        }
        _ => {}
    }
}

/// A move that takes the name of an included slice turn is most likely meant to be that turn.
fn warn_of_still_frame(
    definition: &Definition,
    moves: &Moves,
    puzzle: &Puzzle,
    diagnostics: &mut Diagnostics,
) {
    let by_cycles = moves
        .statements
        .iter()
        .filter(|it| !it.is_rotation && matches!(it.effect, Effect::Cycles(_)));
    let by_cycles: HashMap<_, _> = by_cycles.map(|it| (it.name.text(), &it.name)).collect();
    for statement in definition.statements() {
        let Statement::Sequence { name, nodes } = statement else { continue };
        let Some(name) = by_cycles.get(name.text()) else { continue };
        let replaced =
            SequenceReader::new(puzzle, true).sequence(nodes, &mut Diagnostics::default());
        if puzzle.regrip_by(&replaced).is_some() {
            let message = format!(
                "move `{name}` leaves the `{}` still, unlike the turn that it replaces",
                puzzle.frame_name()
            );
            let hint = format!("for that turn, write `move {name} := {}`", text_of(nodes));
            diagnostics.push(Diagnostic::warning(name, message).with_hint(hint));
        }
    }
}
