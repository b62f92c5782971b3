//! Solves positions stage by stage.

use itertools::Itertools;
use puzzengine_model::{Metric, Phrase, Position, Puzzle, Sequence};

use super::MethodError;
use super::mechanism::Mechanism;
use super::milestone::Milestone;
use super::stage::Leg;
use super::table::TableLimit;
use super::terms::{StageTerm, stage_terms};

/// How far a method takes a position.
pub struct Staged {
    /// The terms of each stage, up to the first that cannot be done.
    pub stages: Vec<Vec<StageTerm>>,
    /// Replaying them all gave this position, which is not the solved one.
    pub left: Option<Position>,
}

impl Staged {
    /// Puts `rotations`, which cost nothing, before the first stage.
    pub fn after_rotating(mut self, puzzle: &Puzzle, rotations: &Sequence) -> Self {
        if let Some(first) = self.stages.first_mut().filter(|_| !rotations.powers.is_empty()) {
            let phrase =
                Phrase { text: puzzle.write_sequence(rotations), sequence: rotations.clone() };
            first
                .insert(0, StageTerm { phrase, transformation: puzzle.effect(rotations), cost: 0 });
        }
        self
    }
}

/// Takes each of `positions`, which the moves must reach, through the stages of `puzzle`. Only one
/// table is held at a time.
pub fn solve_by_method(
    puzzle: &Puzzle,
    metric: &Metric,
    positions: &[Position],
    limit: TableLimit,
) -> Result<Vec<Staged>, MethodError> {
    let (mechanism, coloring) = (&Mechanism::new(puzzle, limit.control)?, &puzzle.coloring);
    let mut runs: Vec<_> = positions.iter().map(|start| (start.clone(), Vec::new())).collect();
    let mut before = Milestone::after(mechanism, &[]);
    for index in 0..puzzle.stages.len() {
        let going = runs.iter_mut().filter(|(_, stages)| stages.len() == index).collect_vec();
        if going.is_empty() {
            break;
        }
        limit.report_stage(index, puzzle.stages.len());
        let after = Milestone::after(mechanism, &puzzle.stages[..=index]);
        let leg =
            Leg::new(mechanism, [&before, &after], stage_terms(puzzle, index, metric)?, limit)?;
        let (tabulated, starts) = (leg.tabulate(), going.iter().map(|it| &it.0).collect_vec());
        limit.control.go_on()?;
        let paths = match tabulated {
            Ok(tabulated) => {
                let path = |position: &Position| {
                    let shape = leg.gates.as_ref().map_or(Some(0), |gates| gates.find(position))?;
                    let seen = tabulated.view.see(mechanism, position, &before.slots);
                    Some(tabulated.path(shape, &seen)?.into_iter().cloned().collect())
                };
                starts.into_iter().map(path).collect()
            }
            Err(_) => leg
                .search(&starts, metric, limit.control)?
                .ok_or(MethodError::StageTooLarge(index + 1))?,
        };
        for ((position, stages), path) in going.into_iter().zip(paths) {
            let terms = path.iter().flatten();
            terms.for_each(|term: &StageTerm| {
                *position = coloring.apply(position, &term.transformation)
            });
            stages.extend(path);
        }
        drop(leg);
        before = after;
    }
    let replayed = |(start, (_, stages)): (&Position, (_, Vec<Vec<StageTerm>>))| {
        let powers = stages.iter().flatten().flat_map(|term| &term.phrase.sequence.powers);
        let end =
            puzzle.try_apply(start, &powers.copied().collect()).map_err(|_| MethodError::Wrong)?;
        let is_solved =
            coloring.canonical(end.clone()) == coloring.canonical(coloring.solved.clone());
        Ok(Staged { stages, left: (!is_solved).then_some(end) })
    };
    positions.iter().zip(runs).map(replayed).collect()
}
