//! Sequences for effects, by the solver. What makes an effect is the inverse of what solves it by the
//! inverse terms.

use std::sync::Arc;

use itertools::Itertools;
use puzzengine_group::Group;
use puzzengine_model::lean::LeanSorted;
use puzzengine_model::{Puzzle, Sequence};
use rustc_hash::FxHashMap;

use super::effects::Changes;
use super::finder::{Finder, LONG_SOLUTIONS};
use crate::by_keys::Reach;
use crate::by_shapes::{Fate, ShapeSolver};
use crate::undoing::inverse_metric;
use crate::{Answer, LongSolver, Settings, SolveError, Solver};

/// The work for the search around the solved position, and for all those around the effects.
const CENTRE_WORK: u64 = 1 << 27;
const EFFECTS_WORK: u64 = 1 << 26;
/// Filing a position takes as long as trying so many terms.
const FILING: u64 = 16;
/// The most positions around one effect.
const MAX_AROUND: u64 = 300_000;
/// The effects share the work of so many solutions in phases, and so many get a search for a proof.
const PHASED_SOLUTIONS: usize = 2000;
const PROOFS: usize = 64;
const PATIENCE: f64 = 2e8;

/// Each list has an entry for each effect.
pub(super) struct Solved {
    pub shortest: Vec<Option<Vec<usize>>>,
    pub longer: Vec<Option<Vec<usize>>>,
    /// No effect that has no shortest sequence here has one that costs less.
    pub lower_bound: usize,
}

impl Finder<'_> {
    /// Where rules block terms or terms have costs.
    pub(super) fn by_solver(
        &self,
        effects: &[&Changes],
        max_depth: Option<usize>,
    ) -> Result<Solved, SolveError> {
        let (puzzle, reduced) = (self.puzzle, self.reduced);
        let metric = inverse_metric(self.metric, &self.metric.terms(puzzle)?);
        let (goals, settings) =
            (vec![puzzle.coloring.solved.clone()], Settings { max_depth, ..Settings::default() });
        let mut solver = ShapeSolver::new(&Arc::new(puzzle.clone()), &metric, goals, 0, &settings)?;
        let each = FILING + solver.work_each();
        let ahead = (EFFECTS_WORK / each / effects.len() as u64).min(MAX_AROUND);
        let share = (LONG_SOLUTIONS as f64 / effects.len() as f64).min(1.0);
        solver.thrift = Some((Reach { ahead, behind: CENTRE_WORK / each }, share));
        let positions = effects.iter().map(|it| reduced.expand(&it.position(&reduced.coloring)));
        let fates = solver.solve(&positions.collect_vec(), 0, [self.control; 2])?;
        self.control.go_on()?;

        let making = self.making();
        let mut solved =
            Solved { shortest: Vec::new(), longer: Vec::new(), lower_bound: usize::MAX };
        for fate in fates {
            let (shortest, longer, lower_bound) = match fate {
                Fate::Answered(Answer::Solved { solutions, .. }) => {
                    (Some(making(&solutions[0])), None, usize::MAX)
                }
                Fate::Unproven { terms, lower_bound, .. } => {
                    (None, Some(making(&terms)), lower_bound)
                }
                Fate::Answered(Answer::NotFound { lower_bound, .. }) => (None, None, lower_bound),
                _ => return Err(SolveError::Wrong),
            };
            solved.shortest.push(shortest);
            solved.longer.push(longer);
            solved.lower_bound = solved.lower_bound.min(lower_bound);
        }
        Ok(solved)
    }

    /// The same without rules and costs. Each effect gets a short sequence, and the first few of them
    /// the solver's brief search for a shortest one.
    pub(super) fn by_group(&self, effects: &[&Changes]) -> Result<Solved, SolveError> {
        let (puzzle, reduced) = (Arc::new(self.without_other_goals()), self.reduced);
        let positions = effects.iter().map(|it| reduced.expand(&it.position(&reduced.coloring)));
        let (positions, making) = (positions.collect_vec(), self.making());
        let metric = inverse_metric(self.metric, &self.metric.terms(&puzzle)?);
        let mut solved =
            Solved { shortest: vec![None; effects.len()], longer: Vec::new(), lower_bound: 0 };
        let group = Group::new(&puzzle.twists, &metric.generators(&puzzle));
        let reach = group.reacher(&puzzle.coloring);
        let elements: Option<Vec<_>> = positions.iter().map(reach).collect();
        let elements = elements.ok_or(SolveError::Wrong)?;
        let shares = [PHASED_SOLUTIONS, LONG_SOLUTIONS]
            .map(|it| (it as f64 / effects.len() as f64).min(1.0));
        let mut long = LongSolver::new(Arc::clone(&puzzle), self.metric, &[])?;
        // A puzzle may be too large for it, and then the effects are listed as missing.
        let made =
            long.making(&elements.iter().collect_vec(), shares, self.control).unwrap_or_default();
        drop(long);
        let solutions =
            made.iter().map(|terms| terms.iter().rev().map(Sequence::inverse).collect_vec());
        let solutions = solutions.collect_vec();
        solved.longer = solutions.iter().map(|it| Some(making(it))).collect();
        solved.longer.resize(effects.len(), None);

        let most_hopeful = (0..solutions.len()).lean_sorted_by_key(|&it| solutions[it].len());
        let tried = most_hopeful.take(PROOFS).collect_vec();
        let positions = tried.iter().map(|&it| positions[it].clone()).collect_vec();
        let settings = Settings { insist: true, patience: Some(PATIENCE), ..Settings::default() };
        let answers = Solver::new(puzzle, &metric, settings)?.solve(&positions, 0, self.control)?;
        for (&nth, answer) in tried.iter().zip(answers) {
            if let Answer::Solved { solutions, optimal: true, .. } = answer {
                solved.shortest[nth] = Some(making(&solutions[0]));
            }
        }
        Ok(solved)
    }

    fn without_other_goals(&self) -> Puzzle {
        Puzzle { also_solved: Vec::new(), ..self.puzzle.clone() }
    }

    /// The numbers of the terms that make what a solution in the inverse terms solves.
    fn making(&self) -> impl Fn(&[Sequence]) -> Vec<usize> {
        let by_sequence: FxHashMap<_, _> =
            self.terms.iter().map(|it| &it.sequence).zip(0..).collect();
        let by_effect: FxHashMap<_, _> =
            self.terms.iter().map(|it| &it.transformation).zip(0..).collect();
        move |solution| {
            // A term that is not listed does nothing that shows, or what a cheaper one does.
            let number = |term: Sequence| {
                let effect = || self.reduced.restrict(&self.puzzle.effect(&term));
                by_sequence.get(&term).or_else(|| by_effect.get(&effect())).copied()
            };
            solution.iter().rev().map(Sequence::inverse).filter_map(number).collect()
        }
    }
}
