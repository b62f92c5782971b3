//! KPuzzle patterns, as scrambles and as targets.

use std::sync::Arc;

use puzzengine_model::{Position, Puzzle};

use super::json::Json;
use super::kpuzzle::read_pattern;
use super::legend::{Legend, Seen};
use super::positions::{check_pieces, show_as_solved};
use crate::language::{Diagnostic, Diagnostics, ReadError, Source};

/// What a target pattern asks for.
pub(crate) enum Target {
    Position(Position),
    /// It tells other pieces apart than the puzzle does, so it takes the solved position's place.
    Solved(Legend),
}

/// Each slot's piece as it is written, and as a position of `puzzle` if it is one.
fn read(
    source: &Arc<Source>,
    (puzzle, legend): (&Puzzle, &Legend),
    diagnostics: &mut Diagnostics,
) -> Option<(Vec<Seen>, Result<Position, Diagnostic>)> {
    let json = diagnostics.accept(Json::parse(source))?;
    // cubing.js saves a pattern together with its puzzle's name.
    let root = json.object(&mut Diagnostics::default()).ok();
    let json = root.as_ref().and_then(|root| root.optional("patternData")).unwrap_or(&json);
    let (mut written, mut pieces, mut fits) =
        (legend.solved.clone(), legend.solved.clone(), Ok(()));
    for (lists, mut seen) in read_pattern(json, &legend.sets, diagnostics) {
        let (slots, solved) = (lists.set.slots.clone(), &legend.solved[lists.set.slots.clone()]);
        written[slots.clone()].copy_from_slice(&seen);
        show_as_solved(&mut seen, solved);
        fits = fits.and_then(|()| check_pieces((&lists.set, &lists.span()), &seen, solved, 0));
        pieces[slots].copy_from_slice(&seen);
    }
    let position = fits.map(|()| legend.position(&puzzle.coloring, &pieces));
    Some((written, position)).filter(|_| !diagnostics.has_errors())
}

pub(super) fn read_scramble(
    source: &Arc<Source>,
    subject: (&Puzzle, &Legend),
    diagnostics: &mut Diagnostics,
) -> Option<Position> {
    let hint = "a pattern has the pieces of the one to be reached; give that with `--to FILE.json`";
    let (_, position) = read(source, subject, diagnostics)?;
    diagnostics.accept(position.map_err(|error| error.with_hint(hint)))
}

/// Reads a pattern that is to be reached, with its warnings.
pub(crate) fn read_target(
    source: &Arc<Source>,
    puzzle: &Puzzle,
    legend: &Legend,
) -> Result<(Target, Vec<Diagnostic>), ReadError> {
    let mut diagnostics = Diagnostics::default();
    let target = read(source, (puzzle, legend), &mut diagnostics).and_then(|read| match read {
        (_, Ok(position)) => Some(Target::Position(position)),
        (solved, _) if puzzle.rules.is_empty() && legend.can_aim_at(puzzle, &solved) => {
            Some(Target::Solved(Legend { solved, first: 0, ignored: None, ..legend.clone() }))
        }
        (_, Err(error)) => diagnostics.accept(Err(error)),
    });
    let (target, warnings) = diagnostics.finish(target)?;
    Ok((target.expect("a pattern with no error is a target"), warnings))
}
