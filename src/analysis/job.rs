//! Sorts the metrics into searches: one for the two that make a joint table, and one for each
//! other.

use itertools::Itertools;
use num_bigint::BigUint;

use super::{AnalysisError, AnalysisOptions};
use crate::group::{Group, check_size};
use crate::lean::LeanSorted;
use crate::plan::Task;
use crate::puzzle::{Metric, Puzzle, Sequence, Transformation};
use crate::search::Problem;
use crate::space::{ReducedPuzzle, Symmetries};

/// One or two metrics that are searched on one reduced puzzle.
pub(crate) struct Job<'a> {
    pub(super) metrics: Vec<JobMetric<'a>>,
    pub(super) problem: Problem,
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
    pub(crate) fn all(
        puzzle: &'a Puzzle,
        options: &AnalysisOptions,
    ) -> Result<Vec<Self>, AnalysisError> {
        let metrics = options.chosen_metrics(puzzle)?;
        let generators = metrics.iter().map(|metric| metric.generators(puzzle)).collect_vec();
        generators.iter().try_for_each(|each| check_size(&puzzle.twists, each))?;
        let reached = |generators: &[Transformation]| {
            let reduced = ReducedPuzzle::new(&puzzle.coloring, generators);
            let restricted = generators.iter().map(|each| reduced.restrict(each)).collect_vec();
            Group::new(&reduced.twists, &restricted).positions(&reduced.coloring)
        };
        let reach_the_same = |&(first, second): &(usize, usize)| {
            let (first, second) = (&generators[first], &generators[second]);
            first == second
                || [first, second, &[first.as_slice(), second].concat()]
                    .map(|each| reached(each))
                    .iter()
                    .all_equal()
        };
        let pair =
            (0..metrics.len()).tuple_combinations().find(reach_the_same).map(|(a, b)| vec![a, b]);
        let others = (0..metrics.len())
            .filter(|place| !pair.iter().flatten().contains(place))
            .map(|place| vec![place]);
        let job = |places: Vec<usize>| {
            let generators =
                places.iter().flat_map(|&place| generators[place].clone()).unique().collect_vec();
            Self::new(puzzle, places.iter().map(|&place| (place, metrics[place])), &generators)
        };
        pair.clone().into_iter().chain(others).lean_sorted().map(job).collect()
    }

    fn new(
        puzzle: &Puzzle,
        asked: impl Iterator<Item = (usize, &'a Metric)>,
        generators: &[Transformation],
    ) -> Result<Self, AnalysisError> {
        let reduced = ReducedPuzzle::new(&puzzle.coloring, generators);
        let (mut metrics, mut all_terms) = (Vec::new(), Vec::new());
        for (place, metric) in asked {
            let terms = metric
                .terms(puzzle)
                .map_err(|error| AnalysisError::TooManyTerms(error.to_string()))?;
            let restricted = terms
                .into_iter()
                .map(|term| (term.sequence, reduced.restrict(&term.transformation)));
            let (sequences, terms) = restricted
                .filter(|(_, term)| !term.is_identity())
                .unique_by(|(_, term)| term.clone())
                .unzip();
            metrics.push(JobMetric { place, metric, sequences });
            all_terms.push(terms);
        }
        let group = Group::new(
            &reduced.twists,
            &generators.iter().map(|each| reduced.restrict(each)).collect_vec(),
        );
        Ok(Self::of(metrics, Problem { reduced, metrics: all_terms }, group))
    }

    fn of(metrics: Vec<JobMetric<'a>>, problem: Problem, group: Group) -> Self {
        let Problem { reduced, metrics: terms } = &problem;
        let (total, symmetries) =
            rayon::join(|| group.positions(&reduced.coloring), || Symmetries::find(reduced, terms));
        Self {
            total,
            symmetries,
            no_symmetries: Symmetries::trivial(reduced, terms),
            metrics,
            problem,
            group,
        }
    }

    /// One of the job's metrics, as a job of its own.
    pub(crate) fn only(&self, metric: usize) -> Self {
        let problem = Problem {
            reduced: self.problem.reduced.clone(),
            metrics: vec![self.problem.metrics[metric].clone()],
        };
        Self::of(vec![self.metrics[metric].clone()], problem, self.group.clone())
    }

    pub(crate) fn metric_names(&self) -> impl Iterator<Item = &str> {
        self.metrics.iter().map(|each| each.metric.name.as_str())
    }

    pub(crate) fn task(&self, options: &AnalysisOptions) -> Task<'_> {
        Task {
            problem: &self.problem,
            group: &self.group,
            symmetries: if options.symmetry { &self.symmetries } else { &self.no_symmetries },
            positions: &self.total,
            max_depth: options.max_depth,
        }
    }
}
