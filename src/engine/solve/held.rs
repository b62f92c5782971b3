//! Solves positions in whichever grips they are held.

use std::sync::Arc;

use itertools::Itertools;
use puzzengine_model::lean::par_map;
use puzzengine_model::{Control, Held, Metric, Position, Puzzle, Slot};

use crate::{Answer, Known, Settings, SolveError, Solver, refusals};

/// A solver for any grip. It keeps its tables from call to call.
pub struct HeldSolver {
    puzzle: Arc<Puzzle>,
    metric: Metric,
    /// Where solutions lead, if not to a solved position. That of `settings` is not used.
    target: Option<Held>,
    settings: Settings,
    /// Most positions need no slots for the frame, and then all grips share this one's tables.
    upright: Option<Solver>,
    in_hand: Option<(Arc<Puzzle>, Solver)>,
}

impl HeldSolver {
    pub fn new(
        puzzle: Arc<Puzzle>,
        metric: &Metric,
        target: Option<Held>,
        settings: Settings,
    ) -> Self {
        Self { puzzle, metric: metric.clone(), target, settings, upright: None, in_hand: None }
    }

    /// An answer for each of `positions`. Tables are sized for so many `later` ones too.
    pub fn solve(
        &mut self,
        positions: &[Held],
        (known, later): (Known, usize),
        control: &Control,
    ) -> Result<Vec<Answer>, SolveError> {
        let Self { puzzle, metric, target, settings, .. } = self;
        let keeps_grip = !puzzle.is_regripped_by(metric);
        let is_usual = |held: &Held| puzzle.grip_of(held).is_some_and(|grip| grip.is_identity());
        let upright = par_map(positions, |held| {
            let is_plain = target.as_ref().is_none_or(|target| is_usual(target) && is_usual(held));
            (keeps_grip && is_plain).then(|| puzzle.upright(held))?
        });
        let others = positions.iter().zip(&upright).filter(|it| it.1.is_none()).map(|it| it.0);
        let (others, are_upright) =
            (others.collect_vec(), upright.iter().map(Option::is_some).collect_vec());

        let solver_of = |puzzle: &Arc<Puzzle>| {
            let target = target.as_ref().map(|it| puzzle.hold(it));
            Solver::new(Arc::clone(puzzle), metric, Settings { target, ..settings.clone() })
        };
        let mut answers = [Vec::new(), Vec::new()];
        let places =
            [true, false].map(|side| are_upright.iter().positions(|&it| it == side).collect_vec());
        if others.len() < positions.len() {
            let solver = match &mut self.upright {
                Some(kept) => kept,
                none => none.insert(solver_of(puzzle)?),
            };
            // Two solvers' tables would each take all the memory.
            self.in_hand.take_if(|_| control.memory().is_some());
            let positions = upright.into_iter().flatten().collect_vec();
            answers[0] =
                solver.solve_knowing(&positions, (&|nth| known(places[0][nth]), later), control)?;
        }
        if !others.is_empty() {
            let (whole, solver) = match &mut self.in_hand {
                Some(kept) => kept,
                none => {
                    let whole = Arc::new(puzzle.in_any_grip()?);
                    none.insert((Arc::clone(&whole), solver_of(&whole)?))
                }
            };
            self.upright.take_if(|_| control.memory().is_some());
            let positions = par_map(others, |held| whole.hold(held));
            answers[1] =
                solver.solve_knowing(&positions, (&|nth| known(places[1][nth]), later), control)?;
            if target.is_none() && whole.rules.is_empty() && metric.rule.list().is_none() {
                explain_in_one_grip(whole, metric, &positions, &mut answers[1]);
            }
        }
        let mut answers = answers.map(Vec::into_iter);
        Ok(are_upright
            .into_iter()
            .filter_map(|is_upright| answers[usize::from(!is_upright)].next())
            .collect())
    }

    /// Whether the puzzle is so small that a large batch may get the full table. That is not kept,
    /// so such a batch is best given whole.
    pub fn wants_whole_batches(&mut self) -> bool {
        let is_plain = self.target.is_none() && !self.puzzle.is_regripped_by(&self.metric);
        if is_plain && self.upright.is_none() && self.in_hand.is_none() {
            self.upright =
                Solver::new(Arc::clone(&self.puzzle), &self.metric, self.settings.clone()).ok();
        }
        self.upright.iter().chain(self.in_hand.iter().map(|it| &it.1)).any(Solver::is_tabulable)
    }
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
