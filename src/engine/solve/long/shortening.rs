//! Spends time on a shorter solution. The tables bring the pieces home in one order, so each
//! symmetric image of a position is a fresh chance, and so is each way to begin.

use std::time::Instant;

use itertools::Itertools;
use puzzengine_model::lean::par_map;
use puzzengine_model::{Control, Sequence, Term, Transformation};
use puzzengine_search::space::Symmetries;

use super::{Beamer, LongSolver};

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
    /// The shortest solution of `element` below `bound` that is found before `deadline`. It ends
    /// early at one that is short `enough`.
    pub(super) fn shorten(
        &self,
        element: &Transformation,
        [enough, mut bound]: [usize; 2],
        deadline: Instant,
        control: &Control,
    ) -> Option<Vec<Sequence>> {
        let (Beamer { beam, work, .. }, mut best) = (self.beam.as_ref()?, None);
        let (views, at_once) = (Views::new(self), rayon::current_num_threads().min(MAX_AT_ONCE));
        // The third round has the search that runs when no time is given, so time cannot hurt.
        let works = std::iter::successors(Some(*work), |work| Some(work.saturating_mul(2)));
        let firsts = [0, 0].into_iter().chain((0..).step_by(at_once));
        for (work, first) in [work / 64, work / 8].into_iter().chain(works).zip(firsts) {
            if bound <= enough || control.go_on().is_err() {
                break;
            }
            let solve = |nth| views.solve(element, beam.width(work), nth, Some(deadline));
            let found = par_map(first..first + at_once, solve).into_iter().flatten();
            if let Some(shorter) = found.min_by_key(Vec::len).filter(|it| it.len() < bound) {
                (bound, best) = (shorter.len(), Some(shorter));
            }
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
        let LongSolver { puzzle, reduced, beam, .. } = self.solver;
        let Beamer { group: reduced_group, beam, .. } = beam.as_ref()?;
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
