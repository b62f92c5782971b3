//! Sweeps a puzzle in each of some metrics, and checks the totals against the group.

use itertools::Itertools;
use num_bigint::BigUint;
use num_traits::ToPrimitive;

use crate::analysis::{
    AnalysisError, AnalysisOptions, Coverage, Cutoff, Event, Example, Supervision, Table,
};
use crate::group::{Group, check_size};
use crate::plan::{limit_for, search_memory};
use crate::puzzle::{Metric, Puzzle, Sequence, TooManyTerms};
use crate::sweep::{StateSpace, Steps, Sweep, USUAL_POSITIONS};

/// The sweeps of one puzzle. Finished ones are kept for the joint table while there is room.
pub(crate) struct Survey<'a> {
    space: StateSpace<'a>,
    pub(super) options: &'a AnalysisOptions,
    pub(super) routes: Vec<Route<'a>>,
    /// The most positions in all sweeps together.
    capacity: u64,
}

/// One metric.
pub(super) struct Route<'a> {
    pub metric: &'a Metric,
    forwards: Steps,
    backwards: Steps,
    /// What the terms reach if nothing blocks them.
    bound: BigUint,
    pub finished: Option<Sweep>,
}

impl<'a> Survey<'a> {
    pub(crate) fn new(
        puzzle: &'a Puzzle,
        metrics: &[&'a Metric],
        options: &'a AnalysisOptions,
    ) -> Result<Self, AnalysisError> {
        let generators = metrics.iter().flat_map(|it| it.generators(puzzle)).unique().collect_vec();
        check_size(&puzzle.twists, &generators)?;
        let space = StateSpace::new(puzzle, generators, &puzzle.goals());
        let route = |&metric: &&'a Metric| {
            let terms = metric.terms(puzzle)?;
            let group = Group::new(&puzzle.twists, &metric.generators(puzzle));
            let goal_orbits = group.goal_orbits(&puzzle.coloring, puzzle.goals());
            Ok(Route {
                metric,
                forwards: space.forwards(&terms),
                backwards: space.backwards(&terms),
                bound: goal_orbits.iter().map(|goal_orbit| &goal_orbit.positions).sum(),
                finished: None,
            })
        };
        let routes: Result<_, TooManyTerms> = metrics.iter().map(route).collect();
        let routes = routes.map_err(|error| AnalysisError::TooManyTerms(error.to_string()))?;
        let capacity = search_memory(options.memory) / space.bytes_each();
        Ok(Self { space, options, routes, capacity })
    }

    /// The most positions that the metric at `place` can reach, and the bytes for so many.
    pub(crate) fn bound(&self, place: usize) -> (&BigUint, u64) {
        let bound = &self.routes[place].bound;
        (bound, (bound * self.space.bytes_each()).to_u64().unwrap_or(u64::MAX))
    }

    pub(super) fn table(
        &mut self,
        place: usize,
        supervision: Supervision,
    ) -> Result<Table, AnalysisError> {
        let has_rules = !self.space.puzzle.rules.is_empty();
        let (sweep, cutoff) = self.sweep(place, &[], supervision);
        let Route { metric, bound, .. } = &self.routes[place];
        let reached = BigUint::from(sweep.reached());
        if reached > *bound || (cutoff.is_none() && !has_rules && reached != *bound) {
            return Err(AnalysisError::Miscounted(metric.name.clone()));
        }
        let last = if cutoff.is_some() { sweep.radius() } else { sweep.farthest() };
        let listed = if cutoff.is_some() { 0 } else { self.options.antipodes };
        let antipodes = sweep.level(last).k_smallest(listed);
        let table = Table {
            metric: metric.name.clone(),
            total: if has_rules {
                cutoff.is_none().then_some(reached)
            } else {
                Some(bound.clone())
            },
            coverage: Coverage::Unknown,
            counts: sweep.counts()[..=last].to_vec(),
            cutoff,
            diameter_at_least: match cutoff.is_some() && !has_rules {
                true => last as u64 + 1,
                false => sweep.farthest() as u64,
            },
            antipodes: self.examples(place, &sweep, antipodes)?,
            symmetries: 1,
            symmetries_complete: false,
            class_symmetries: 1,
        };
        self.routes[place].finished = cutoff.is_none().then_some(sweep);
        Ok(table)
    }

    /// Sweeps as far as the limits allow. If it needs the room, it drops the finished sweeps,
    /// except those at the places to `keep`.
    pub(super) fn sweep(
        &mut self,
        place: usize,
        keep: &[usize],
        supervision: Supervision,
    ) -> (Sweep, Option<Cutoff>) {
        let (bound, needed_bytes) = self.bound(place);
        let (bound, options) = (bound.clone(), self.options);
        let has_rules = !self.space.puzzle.rules.is_empty();
        let is_sure = bound <= self.capacity.into();
        let is_asked = options.max_depth.is_some() || (has_rules && options.memory.is_some());
        let most = if is_sure || is_asked { u64::MAX } else { USUAL_POSITIONS };
        let mut sweep = self.space.sweep();
        loop {
            let Route { metric, backwards, .. } = &self.routes[place];
            let (depth, reached) = (sweep.radius(), sweep.reached());
            (supervision.tell)(Event::Level {
                metric: &metric.name,
                depth,
                reached,
                total: &bound,
            });
            let is_at_limit = options.max_depth == Some(depth);
            if sweep.is_whole(backwards) || (is_at_limit && bound == reached.into()) {
                return (sweep, None);
            }
            if is_at_limit {
                return (sweep, Some(Cutoff::Depth));
            }
            let held: u64 =
                self.routes.iter().flat_map(|it| &it.finished).map(Sweep::reached).sum();
            let room = self.capacity.saturating_sub(held);
            let cutoff = match sweep.advance(backwards, room.min(most), supervision.interrupt) {
                Ok(()) => continue,
                Err(stop) => Cutoff::from(stop),
            };
            let is_full = cutoff == Cutoff::Memory;
            if is_full && room < most && self.drop_finished(keep) {
                continue;
            }
            let cutoff = match (is_full, has_rules) {
                (true, true) if most < room => Cutoff::UnknownSize,
                (true, false) if !is_sure => Cutoff::Size { needed_bytes: limit_for(needed_bytes) },
                _ => cutoff,
            };
            return (sweep, Some(cutoff));
        }
    }

    /// Whether there were any.
    fn drop_finished(&mut self, keep: &[usize]) -> bool {
        let spare = self.routes.iter_mut().enumerate().filter(|(place, _)| !keep.contains(place));
        spare.filter_map(|(_, route)| route.finished.take()).count() > 0
    }

    /// Each key with a shortest sequence that makes it, which is replayed first.
    pub(super) fn examples<'k>(
        &self,
        place: usize,
        sweep: &Sweep,
        keys: impl Iterator<Item = &'k [u64]>,
    ) -> Result<Vec<Example>, AnalysisError> {
        let (puzzle, Route { metric, forwards, .. }) = (self.space.puzzle, &self.routes[place]);
        let example = |(key, class): (&[u64], usize)| {
            let way = forwards.descend(key, |key| sweep.distance(key), 1).concat();
            let solution = Sequence::joined(way.iter().map(|&term| forwards.sequence(term)));
            let (position, coloring) = (self.space.position(key), &puzzle.coloring);
            let goal = puzzle.try_apply(&position, &solution).ok();
            let goal = goal.filter(|goal| puzzle.is_solved(goal));
            let goal = goal.ok_or_else(|| AnalysisError::Miscounted(metric.name.clone()))?;
            let is_first =
                coloring.canonical(goal.clone()) == coloring.canonical(coloring.solved.clone());
            Ok(Example {
                position: puzzle.write_position(&position),
                scramble: Some(puzzle.write_sequence(&solution.inverse())),
                from: (!is_first).then(|| puzzle.write_position(&goal)),
                optimal: true,
                class,
                class_size: 1,
                class_complete: false,
            })
        };
        keys.zip(1..).map(example).collect()
    }
}
