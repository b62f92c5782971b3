//! The hint for a result that is small only because no search uses a rotation.

use itertools::Itertools;
use num_bigint::BigUint;
use puzzengine_group::{Group, check_size};
use puzzengine_model::wording::counted;
use puzzengine_model::{Frame, Metric, Transformation};

use crate::Puzzle;

const MAX_NAMED: usize = 6;

impl Puzzle {
    /// A hint, if the moves reach few positions only because no search uses a rotation. There is
    /// none if each of these `metrics` has rotations, after [`Self::with_moves`], or for a solid
    /// with cuts.
    ///
    /// ```
    /// let text = "orbit o { a b c d }\nmove S = (a b)\nrotation y = (a b c d)";
    /// let hint = puzzengine::Puzzle::parse(text)?.rotation_hint(&[]);
    /// assert!(hint.is_some_and(|hint| hint.contains("24 positions")));
    /// # Ok::<(), puzzengine::Error>(())
    /// ```
    pub fn rotation_hint(&self, metrics: &[String]) -> Option<String> {
        let puzzle = self.model();
        let rotates = |metric: &&Metric| {
            let mut terms = metric.rule.list().into_iter().flatten();
            terms.any(|(term, _)| puzzle.holds_rotation(term))
        };
        let all_rotate =
            self.chosen_metrics(metrics).is_ok_and(|metrics| metrics.iter().all(rotates));
        // Cuts make every turn a move in every grip, unless the author has chosen some.
        let is_cut_solid = puzzle.is_cut && !puzzle.layout.folds.is_empty();
        if self.0.moves.is_some() || all_rotate || is_cut_solid {
            return None;
        }
        let positions = positions_with_rotations(puzzle)?;
        let mut names = puzzle.rotations.iter().map(|it| format!("`{}`", it.name)).collect_vec();
        if names.len() > MAX_NAMED {
            names.splice(MAX_NAMED.., ["…".into()]);
        }
        let more = match puzzle.rules.is_empty() {
            true => counted(positions, "position"),
            false => "more positions, unless the rules block them".into(),
        };
        Some(format!(
            "searches and counts do not use rotations ({}), so each move is made in one grip \
             only. In any grip there would be {more}; for that, also declare a rotation's cycles as a `move`",
            names.join(", ")
        ))
    }
}

/// What moves and rotations reach together, if that is more than the same positions in other grips.
fn positions_with_rotations(puzzle: &puzzengine_model::Puzzle) -> Option<BigUint> {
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
