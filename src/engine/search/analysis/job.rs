//! Sorts the metrics into searches: one for the two that make a joint table, and one for each
//! other.

use itertools::Itertools;
use num_bigint::BigUint;
use puzzengine_group::{GoalOrbit, Group, check_size};
use puzzengine_model::lean::LeanSorted;
use puzzengine_model::{Metric, Puzzle, Sequence, Transformation};

use super::{AnalysisError, AnalysisOptions};
use crate::plan::Task;
use crate::problem::{Moves, Problem, StateSpace, is_plain};
use crate::space::Symmetries;

/// One or two metrics that are searched on one reduced puzzle.
pub struct Job<'a> {
    pub(super) metrics: Vec<JobMetric<'a>>,
    pub(super) problem: Problem,
    /// The positions that they reach, or would if no move were blocked.
    pub(super) total: BigUint,
    /// Those that keep all of the job's metrics.
    pub(super) symmetries: Symmetries,
    no_symmetries: Symmetries,
    group: Group,
}

#[derive(Clone)]
pub(super) struct JobMetric<'a> {
    /// Its place among the metrics that were asked for.
    pub place: usize,
    pub metric: &'a Metric,
    /// For each of the problem's terms, how it is written.
    pub sequences: Vec<Sequence>,
}

impl<'a> Job<'a> {
    pub fn all(puzzle: &'a Puzzle, options: &AnalysisOptions) -> Result<Vec<Self>, AnalysisError> {
        let metrics = options.chosen_metrics(puzzle)?;
        let generators = metrics.iter().map(|metric| metric.generators(puzzle)).collect_vec();
        generators.iter().try_for_each(|each| check_size(&puzzle.twists, each))?;
        let reach_the_same = |&(first, second): &(usize, usize)| {
            let (first, second) = (&generators[first], &generators[second]);
            // Under rules that is not known yet, and worth a try.
            !puzzle.rules.is_empty()
                || first == second
                || [first, second, &[first.as_slice(), second].concat()]
                    .map(|each| reached(puzzle, each))
                    .iter()
                    .all_equal()
        };
        let pair =
            (0..metrics.len()).tuple_combinations().find(reach_the_same).map(|(a, b)| vec![a, b]);
        let others = (0..metrics.len())
            .filter(|place| !pair.iter().flatten().contains(place))
            .map(|place| vec![place]);
        let job = |places: Vec<usize>| Self::new(puzzle, &metrics, &places);
        pair.clone().into_iter().chain(others).lean_sorted().map(job).collect()
    }

    /// For those of the `asked` metrics that are at `places`.
    pub(super) fn new(
        puzzle: &Puzzle,
        asked: &[&'a Metric],
        places: &[usize],
    ) -> Result<Self, AnalysisError> {
        let generators = places.iter().flat_map(|&place| asked[place].generators(puzzle));
        let generators = generators.unique().collect_vec();
        check_size(&puzzle.twists, &generators)?;
        let space = StateSpace::new(puzzle, generators.clone(), &puzzle.goals());
        let (reduced, mut metrics, mut all_moves) = (&space.reduced, Vec::new(), Vec::new());
        for (&place, metric) in places.iter().map(|place| (place, asked[*place])) {
            let terms = metric
                .terms(puzzle)
                .map_err(|error| AnalysisError::TooManyTerms(error.to_string()))?;
            let (moves, sequences) = if is_plain(puzzle, metric) {
                let terms = reduced.restrict_terms(terms).into_iter();
                let (effects, sequences): (Vec<_>, _) =
                    terms.map(|it| (it.transformation, it.sequence)).unzip();
                (effects.into(), sequences)
            } else {
                Moves::of(puzzle, reduced, terms)
            };
            metrics.push(JobMetric { place, metric, sequences });
            all_moves.push(moves);
        }
        let restricted = generators.iter().map(|each| reduced.restrict(each)).collect_vec();
        Ok(Self::of(metrics, space.problem(all_moves), Group::new(&reduced.twists, &restricted)))
    }

    fn of(metrics: Vec<JobMetric<'a>>, problem: Problem, group: Group) -> Self {
        let (coloring, goals) = (&problem.reduced.coloring, problem.goals.clone());
        let (total, symmetries) = rayon::join(
            || GoalOrbit::total(&group.goal_orbits(coloring, goals)),
            || problem.symmetries(0..metrics.len()),
        );
        let no_symmetries = problem.no_symmetries();
        Self { total, symmetries, no_symmetries, metrics, problem, group }
    }

    /// One of the job's metrics, as a job of its own.
    pub fn only(&self, metric: usize) -> Self {
        let Problem { reduced, goals, metrics } = &self.problem;
        let (reduced, goals) = (reduced.clone(), goals.clone());
        let problem = Problem { reduced, goals, metrics: vec![metrics[metric].clone()] };
        Self::of(vec![self.metrics[metric].clone()], problem, self.group.clone())
    }

    pub fn metric_names(&self) -> impl Iterator<Item = &str> {
        self.metrics.iter().map(|each| each.metric.name.as_str())
    }

    pub fn task(&self, options: &AnalysisOptions) -> Task<'_> {
        Task {
            problem: &self.problem,
            group: &self.group,
            symmetries: if options.symmetry { &self.symmetries } else { &self.no_symmetries },
            positions: &self.total,
            max_depth: options.max_depth,
        }
    }
}

/// The positions that `generators` join to the solved ones.
fn reached(puzzle: &Puzzle, generators: &[Transformation]) -> BigUint {
    let problem = StateSpace::new(puzzle, generators.to_vec(), &puzzle.goals()).problem(Vec::new());
    let Problem { reduced, goals, .. } = problem;
    let restricted = generators.iter().map(|each| reduced.restrict(each)).collect_vec();
    GoalOrbit::total(
        &Group::new(&reduced.twists, &restricted).goal_orbits(&reduced.coloring, goals),
    )
}
