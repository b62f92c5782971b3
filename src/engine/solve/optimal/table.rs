//! Solves from the full table, which the breadth-first engines find.

use itertools::Itertools;
use num_bigint::BigUint;
use num_traits::ToPrimitive;
use puzzengine_group::Group;
use puzzengine_model::{Activity, Control, Position, Transformation};
use puzzengine_search::engines::{Search, VectorPath};
use puzzengine_search::plan::{Plan, Task};
use puzzengine_search::problem::Problem;
use puzzengine_search::space::{ReducedPuzzle, Symmetries};
use rayon::prelude::*;

use super::Path;

/// Asking an engine about one position.
pub(super) const LOOK_UP_NANOSECONDS: f64 = 600.0;

/// The best way to the full table.
pub(super) struct FullTable {
    problem: Problem,
    group: Group,
    symmetries: Symmetries,
    positions: BigUint,
    plan: Plan,
    memory: u64,
}

impl FullTable {
    /// `None` if no engine could do it in `memory`.
    pub(super) fn plan(
        reduced: &ReducedPuzzle,
        terms: &[Transformation],
        group: Group,
        memory: u64,
    ) -> Option<Self> {
        let distinct = terms.iter().filter(|term| !term.is_identity()).unique().cloned().collect();
        let problem = Problem::plain(reduced.clone(), vec![distinct]);
        let (symmetries, positions) =
            (problem.symmetries(0..1), group.positions(&reduced.coloring));
        let task = Task::plain(&problem, &group, &symmetries, &positions);
        let plan = task.plans(None, memory).into_iter().find(|plan| plan.cost.fits(memory))?;
        Some(Self { problem, group, symmetries, positions, plan, memory })
    }

    /// On one thread.
    pub(super) fn nanoseconds(&self) -> f64 {
        1e9 * self.plan.cost.seconds * rayon::current_num_threads() as f64
    }

    pub(super) fn bytes(&self) -> f64 {
        self.plan.cost.bytes
    }

    /// Finds levels until all of `positions` are met or `max_depth` is done, and gives each its
    /// first `wanted` solutions. It also gives the first depth that it did not rule out for the
    /// rest: an engine may be interrupted, or run out of room for its distances.
    pub(super) fn solve(
        &self,
        terms: &[Transformation],
        positions: &[Position],
        [max_depth, wanted]: [usize; 2],
        control: &Control,
    ) -> (Vec<Vec<Path>>, usize) {
        let Self { problem, group, symmetries, positions: total, .. } = self;
        let task = Task::plain(problem, group, symmetries, total);
        let control = &control.with_room(self.memory);
        let mut solutions = vec![Vec::new(); positions.len()];
        let Ok(mut search) = self.plan.set_up(&task, VectorPath::detect(), control) else {
            return (solutions, 0);
        };
        let (mut distance, mut reached) = (0, 0);
        let mut level = search.start(0).map(|()| 1);
        while let Ok(count @ 1..) = level {
            reached += count;
            control.report(
                Activity::Table { distance },
                reached as f64 / total.to_f64().unwrap_or(1.0),
            );
            let descent = Descent { reduced: &problem.reduced, terms, search: &*search, wanted };
            let open =
                solutions.par_iter_mut().zip(positions).filter(|(paths, _)| paths.is_empty());
            let told = open.try_for_each(|(paths, position)| {
                control.go_on().ok()?;
                *paths = descent.paths(position, distance)?;
                Some(())
            });
            if told.is_none() {
                // One start of a position may have been reached, and another not yet.
                solutions.iter_mut().for_each(|paths| paths.retain(|it| it.len() < distance));
                break;
            }
            distance += 1;
            if distance > max_depth || !solutions.iter().any(Vec::is_empty) {
                break;
            }
            level = search.advance();
        }
        (solutions, distance)
    }
}

struct Descent<'a> {
    reduced: &'a ReducedPuzzle,
    terms: &'a [Transformation],
    search: &'a dyn Search,
    wanted: usize,
}

impl Descent<'_> {
    /// The first solutions of `position`, or no solution if it lies beyond the newest level, which
    /// is at `distance`. `None` if the engine cannot tell.
    fn paths(&self, position: &Position, distance: usize) -> Option<Vec<Path>> {
        let (coloring, mut paths) = (&self.reduced.coloring, Vec::new());
        let start = coloring.canonical(position.clone());
        // Each position on the way, with the number of terms that were tried from it.
        let mut way =
            Vec::from_iter(self.search.may_lie_at(&start, distance)?.then_some((start, 0)));
        while paths.len() < self.wanted {
            let remaining = distance + 1 - way.len();
            let Some((here, tried)) = way.last_mut() else { break };
            match self.terms.get(*tried).filter(|_| remaining > 0) {
                Some(term) => {
                    *tried += 1;
                    let next = coloring.canonical(coloring.apply(here, term));
                    if self.search.may_lie_at(&next, remaining - 1)? {
                        way.push((next, 0));
                    }
                }
                None => {
                    way.pop();
                    if remaining == 0 {
                        paths.push(way.iter().map(|(_, tried)| tried - 1).collect());
                    }
                }
            }
        }
        Some(paths)
    }
}
