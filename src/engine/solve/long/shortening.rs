//! Spends time on a shorter solution. The tables bring the pieces home in one order, so each
//! symmetric image of a position is a fresh chance, and so is each way to begin.

use std::time::Instant;

use itertools::Itertools;
use puzzengine_model::lean::par_map;
use puzzengine_model::{Control, Sequence, Term, Transformation};
use puzzengine_search::space::Symmetries;

use super::LongSolver;

/// The most searches at a time, since each holds a beam.
const MAX_AT_ONCE: usize = 4;

/// The symmetric ways to hold the puzzle.
pub(super) struct Views<'a> {
    solver: &'a LongSolver,
    /// What the terms do to the reduced puzzle. Empty if there are too many.
    terms: Vec<Term>,
    symmetries: Option<Symmetries>,
}

impl LongSolver {
    /// The shortest of `best` and the solutions of `element` that are found before `deadline`.
    pub(super) fn shorten(
        &self,
        element: &Transformation,
        mut best: Vec<Sequence>,
        deadline: Instant,
        control: &Control,
    ) -> Vec<Sequence> {
        let (views, at_once) = (Views::new(self), rayon::current_num_threads().min(MAX_AT_ONCE));
        // The third round has the search that runs when no time is given, so time cannot hurt.
        let works = std::iter::successors(Some(self.work), |work| Some(work.saturating_mul(2)));
        let mut firsts = [0, 0].into_iter().chain((0..).step_by(at_once));
        for work in [self.work / 64, self.work / 8].into_iter().chain(works) {
            let first = firsts
                .next()
                .filter(|_| best.len() > 1 && Instant::now() < deadline && !control.is_cancelled());
            let Some(first) = first else { break };
            let solve = |nth| views.solve(element, self.beam.width(work), nth, Some(deadline));
            let found = par_map(first..first + at_once, solve).into_iter().flatten();
            best = found.min_by_key(Vec::len).filter(|it| it.len() < best.len()).unwrap_or(best);
        }
        best
    }
}

impl<'a> Views<'a> {
    pub(super) fn new(solver: &'a LongSolver) -> Self {
        let terms =
            solver.reduced.restrict_terms(solver.metric.terms(&solver.puzzle).unwrap_or_default());
        let moves = terms.iter().map(|term| term.transformation.clone()).collect_vec();
        let symmetries = (!moves.is_empty()).then(|| Symmetries::find(&solver.reduced, &[moves]));
        Self { solver, terms, symmetries }
    }

    pub(super) fn count(&self) -> usize {
        self.symmetries.as_ref().map_or(1, Symmetries::order)
    }

    /// The `nth` solution of `element` by a beam of `width`. `None` once `deadline` has passed.
    pub(super) fn solve(
        &self,
        element: &Transformation,
        width: usize,
        nth: usize,
        deadline: Option<Instant>,
    ) -> Option<Vec<Sequence>> {
        let LongSolver { puzzle, reduced, reduced_group, beam, .. } = self.solver;
        let (view, plan) = (nth % self.count(), (width, nth / self.count()));
        let search = |element: &Transformation| {
            self.solver.spell(&beam.solve(reduced_group, element, plan, deadline)?).ok()
        };
        let Some(symmetries) = self.symmetries.as_ref().filter(|_| view > 0) else {
            return search(element);
        };
        let [there, back] = [view, symmetries.inverse(view)].map(|it| &symmetries.elements()[it]);
        let image = there.apply(&reduced.coloring.apply(&reduced.coloring.solved, element));
        let turned_back = |term: &Sequence| {
            let does = reduced.restrict(&puzzle.effect(term));
            let number = self.terms.iter().position(|known| known.transformation == does)?;
            Some(self.terms[back.term(0, number)].sequence.clone())
        };
        search(&reduced_group.reach(&reduced.coloring, &image)?)?.iter().map(turned_back).collect()
    }
}
