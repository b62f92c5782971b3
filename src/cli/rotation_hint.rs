//! The hint for a result that is small only because no search uses a rotation.

use itertools::Itertools;
use num_bigint::BigUint;

use super::common::Common;
use super::output::note;
use super::subject::Subject;
use crate::group::{Group, check_size};
use crate::puzzle::{Frame, Metric, Puzzle, Transformation};
use crate::report::counted;

const MAX_NAMED: usize = 6;

impl Subject {
    /// Whoever chose the moves with `--moves` expects fewer positions, and gets no hint.
    pub(super) fn hint_at_rotations(&self, common: &Common) {
        let puzzle = self.puzzle();
        let rotates = |metric: &&Metric| {
            let mut terms = metric.rule.list().into_iter().flatten();
            terms.any(|(term, _)| puzzle.holds_rotation(term))
        };
        let all_rotate = common.metrics(puzzle).is_ok_and(|metrics| metrics.iter().all(rotates));
        if common.quiet || common.moves.is_some() || all_rotate {
            return;
        }
        let Some(positions) = positions_with_rotations(puzzle) else { return };
        let mut names = puzzle.rotations.iter().map(|it| format!("`{}`", it.name)).collect_vec();
        if names.len() > MAX_NAMED {
            names.splice(MAX_NAMED.., ["…".into()]);
        }
        let more = match puzzle.rules.is_empty() {
            true => counted(positions, "position"),
            false => "more positions, unless the rules block them".into(),
        };
        note(&format!(
            "hint: searches and counts do not use rotations ({}), so each move is made in one grip \
             only. In any grip there would be {more}; for that, also declare a rotation's cycles as a `move`",
            names.join(", ")
        ));
    }
}

/// What moves and rotations reach together, if that is more than the same positions in other grips.
fn positions_with_rotations(puzzle: &Puzzle) -> Option<BigUint> {
    let moves = puzzle.generators();
    let rotations = puzzle.rotations.iter().map(|it| it.transformation.clone()).collect_vec();
    if rotations.is_empty() || matches!(puzzle.frame, Frame::Anchored(..)) {
        return None;
    }
    let group = |generators: &[Transformation]| Group::new(&puzzle.twists, generators);
    let all = [moves.as_slice(), &rotations].concat();
    check_size(&puzzle.twists, &all).ok()?;
    check_size(&puzzle.twists, &rotations).ok()?;

    // Mostly a move in another grip is just another move, and no group need be built.
    let steps = puzzle.steps();
    let stays_a_move =
        |rotation| moves.iter().all(|each| steps.contains(&each.conjugated(rotation)));
    if rotations.iter().all(stays_a_move) {
        return None;
    }
    let (coloring, wider) = (&puzzle.coloring, group(&all));
    let regripped = group(&moves).positions(coloring) * group(&rotations).order();
    (wider.positions(coloring) > regripped).then(|| {
        wider
            .goal_orbits(coloring, puzzle.goals())
            .iter()
            .map(|goal_orbit| &goal_orbit.positions)
            .sum()
    })
}
