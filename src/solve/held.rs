//! Solves positions in whichever grips they are held.

use itertools::Itertools;

use super::{Answer, Settings, SolveError, Solver, Supervision, refusals};
use crate::lean::par_map;
use crate::puzzle::{Held, Metric, Position, Puzzle, Slot};

/// An answer for each of `positions`, which leads to `target` or else solves it, in any grip. The
/// target of `settings` is not used.
pub(crate) fn solve_held(
    puzzle: &Puzzle,
    metric: &Metric,
    (positions, target): (&[Held], Option<&Held>),
    settings: Settings,
    watch: Supervision,
) -> Result<Vec<Answer>, SolveError> {
    // Most positions need no slots for the frame, and then all grips share one solver's tables.
    let keeps_grip = !puzzle.is_regripped_by(metric);
    let is_usual = |held: &Held| puzzle.grip_of(held).is_some_and(|grip| grip.is_identity());
    let upright = par_map(positions, |held| {
        let is_plain = target.is_none_or(|target| is_usual(target) && is_usual(held));
        (keeps_grip && is_plain).then(|| puzzle.upright(held))?
    });
    let others = positions.iter().zip(&upright).filter(|it| it.1.is_none()).map(|it| it.0);
    let (others, are_upright) =
        (others.collect_vec(), upright.iter().map(Option::is_some).collect_vec());

    let solve = |puzzle: &Puzzle, positions: &[_]| {
        let (target, expected) = (target.map(|it| puzzle.hold(it)), positions.len());
        let settings = Settings { target, expected, ..settings.clone() };
        Solver::new(puzzle, metric, settings)?.solve(positions, watch)
    };
    let mut answers = [Vec::new(), Vec::new()];
    if others.len() < positions.len() {
        answers[0] = solve(puzzle, &upright.into_iter().flatten().collect_vec())?;
    }
    if !others.is_empty() {
        let whole = puzzle.in_any_grip()?;
        let positions = par_map(others, |held| whole.hold(held));
        answers[1] = solve(&whole, &positions)?;
        if target.is_none() && whole.rules.is_empty() && metric.rule.list().is_none() {
            explain_in_one_grip(&whole, metric, &positions, &mut answers[1]);
        }
    }
    let mut answers = answers.map(Vec::into_iter);
    Ok(are_upright
        .into_iter()
        .filter_map(|is_upright| answers[usize::from(!is_upright)].next())
        .collect())
}

/// Few laws hold in all grips at once. So each position that has no solution gets the reason why
/// it does not reach the solved position that agrees best with the slots that no move touches.
fn explain_in_one_grip(
    whole: &Puzzle,
    metric: &Metric,
    positions: &[Position],
    answers: &mut [Answer],
) {
    let is_still =
        |slot: &usize| whole.moves.iter().all(|it| !it.transformation.touches(Slot::new(*slot)));
    let (still, goals) = ((0..whole.twists.len()).filter(is_still).collect_vec(), whole.goals());
    let nearest = |position: &Position| {
        let differences = |goal: &&Position| {
            still.iter().filter(|&&it| goal.pieces[it] != position.pieces[it]).count()
        };
        goals.iter().min_by_key(differences).unwrap_or(&whole.coloring.solved)
    };
    let unsolvable =
        positions.iter().zip(answers).filter(|it| matches!(it.1, Answer::Unsolvable(_)));
    for (goal, group) in unsolvable.into_group_map_by(|it| nearest(it.0)) {
        let mut one = Puzzle { also_solved: Vec::new(), ..whole.clone() };
        one.coloring.solved = goal.clone();
        let (positions, answers): (Vec<_>, Vec<_>) =
            group.into_iter().map(|it| (it.0.clone(), it.1)).unzip();
        for (why, answer) in refusals(&one, metric, &positions).into_iter().zip(answers) {
            if let Some(why) = why {
                *answer = Answer::Unsolvable(why);
            }
        }
    }
}
