//! Sorts the metrics into searches: one for the two that make a joint table, and one for each
//! other.

use std::ops::Range;
use std::sync::Arc;

use itertools::Itertools;
use num_bigint::BigUint;
use puzzengine_group::{GoalOrbit, Group, Shapes, check_size};
use puzzengine_model::lean::LeanSorted;
use puzzengine_model::{Control, Metric, Position, Puzzle, Sequence, Stop, Transformation};

use super::reach::{Reach, terms_of};
use super::{AnalysisError, AnalysisOptions};
use crate::cosets::symmetric::symmetric_positions;
use crate::engines::Census;
use crate::plan::Task;
use crate::problem::{Moves, Problem, StateSpace};
use crate::space::{Irregular, Sheets, Symmetries};

/// One or two metrics that are searched on one reduced puzzle.
pub struct Job<'a> {
    pub(super) puzzle: &'a Puzzle,
    control: Control,
    pub(super) metrics: Vec<JobMetric<'a>>,
    pub(super) problem: Problem,
    /// The positions that their terms join to the goals. If the shapes are too many to list, it is
    /// those that they would if no move were blocked.
    pub(super) bound: BigUint,
    /// Those that keep all of the job's metrics.
    pub(super) symmetries: Symmetries,
    no_symmetries: Symmetries,
    group: Group,
    sheets: Option<Sheets>,
    /// Whether it has guards, free terms or several goal orbits.
    needs_sheets: bool,
}

#[derive(Clone)]
pub(super) struct JobMetric<'a> {
    /// Its place among the metrics that were asked for.
    pub place: usize,
    pub metric: &'a Metric,
    /// For each of the problem's terms, how it is written.
    pub sequences: Vec<Sequence>,
    pub reach: Reach,
}

impl<'a> Job<'a> {
    pub fn all(puzzle: &'a Puzzle, options: &AnalysisOptions) -> Result<Vec<Self>, AnalysisError> {
        let (metrics, control) = (options.chosen_metrics(puzzle)?, &options.limits());
        let generators = metrics.iter().map(|metric| metric.generators(puzzle)).collect_vec();
        generators.iter().try_for_each(|each| check_size(&puzzle.twists, each))?;
        let asked = |(place, metric)| {
            Ok(JobMetric {
                place,
                metric,
                sequences: Vec::new(),
                reach: Reach::of(puzzle, metric, control)?,
            })
        };
        let metrics = metrics
            .into_iter()
            .enumerate()
            .map(asked)
            .collect::<Result<Vec<_>, AnalysisError>>()?;
        let reach_the_same = |&(first, second): &(usize, usize)| {
            let (one, other) = (&generators[first], &generators[second]);
            let totals = || {
                [one, other, &[one.as_slice(), other].concat()].map(|each| reached(puzzle, each))
            };
            // Under rules that is not sure yet, and worth a try.
            metrics[first].reach.may_equal(&metrics[second].reach)
                && (!puzzle.rules.is_empty() || one == other || totals().iter().all_equal())
        };
        let pair =
            (0..metrics.len()).tuple_combinations().find(reach_the_same).map(|(a, b)| vec![a, b]);
        let others = (0..metrics.len())
            .filter(|place| !pair.iter().flatten().contains(place))
            .map(|place| vec![place]);
        let job = |places: Vec<usize>| {
            Self::new(puzzle, places.iter().map(|&it| metrics[it].clone()).collect(), control)
        };
        pair.clone().into_iter().chain(others).lean_sorted().map(job).collect()
    }

    pub(super) fn new(
        puzzle: &'a Puzzle,
        mut metrics: Vec<JobMetric<'a>>,
        control: &Control,
    ) -> Result<Self, AnalysisError> {
        let generators =
            metrics.iter().flat_map(|each| each.metric.generators(puzzle)).unique().collect_vec();
        check_size(&puzzle.twists, &generators)?;
        let space = StateSpace::new(puzzle, generators.clone(), &puzzle.goals());
        let (reduced, mut all_moves) = (&space.reduced, Vec::new());
        for JobMetric { metric, sequences, .. } in &mut metrics {
            let (terms, moves) = (terms_of(puzzle, metric)?, &mut all_moves);
            if metric.has_costs() || !puzzle.rules.is_empty() {
                let (own, written) = Moves::of(puzzle, reduced, terms);
                moves.push(own);
                *sequences = written;
            } else {
                let terms = reduced.restrict_terms(terms).into_iter();
                let (effects, written): (Vec<_>, _) =
                    terms.map(|it| (it.transformation, it.sequence)).unzip();
                moves.push(effects.into());
                *sequences = written;
            }
        }
        let restricted = generators.iter().map(|each| reduced.restrict(each)).collect_vec();
        let group = Group::new(&reduced.twists, &restricted);
        Ok(Self::of(puzzle, metrics, space.problem(all_moves), group, control))
    }

    fn of(
        puzzle: &'a Puzzle,
        mut metrics: Vec<JobMetric<'a>>,
        problem: Problem,
        group: Group,
        control: &Control,
    ) -> Self {
        let (orbits, plain_symmetries) = rayon::join(
            || group.goal_orbits(&problem.reduced.coloring, problem.goals.clone()),
            || problem.is_plain().then(|| problem.symmetries(0..metrics.len())),
        );
        if !problem.has_guards() {
            metrics.iter_mut().for_each(|each| each.reach.count_by_group(&orbits));
        }
        let needs_shapes =
            problem.has_guards() || problem.metrics.iter().any(Moves::has_free_terms);
        let needs_sheets = needs_shapes || orbits.len() > 1;
        let shapes = match &metrics[..] {
            [only] if needs_shapes => only.reach.shapes.clone(),
            _ if !needs_sheets
                || (needs_shapes && metrics.iter().any(|it| it.reach.shapes.is_none())) =>
            {
                None
            }
            _ => {
                let terms = metrics.iter().flat_map(|each| each.sequences.clone()).collect_vec();
                Shapes::new(puzzle, &terms, &puzzle.goals(), control).ok().map(Arc::new)
            }
        };
        let bound =
            shapes.as_ref().map_or_else(|| GoalOrbit::total(&orbits), |shapes| shapes.positions());
        let is_counted = metrics
            .iter()
            .all(|it| it.reach.total.is_some() && it.reach.positions.as_ref() == Some(&bound));
        let no_symmetries = problem.no_symmetries();
        let mut job = Self {
            sheets: shapes.and_then(|shapes| Sheets::new(&problem, shapes, is_counted)),
            symmetries: no_symmetries.clone(),
            control: control.clone(),
            puzzle,
            bound,
            no_symmetries,
            metrics,
            problem,
            group,
            needs_sheets,
        };
        job.symmetries =
            plain_symmetries.unwrap_or_else(|| job.keeping(0..job.metrics.len(), None));
        job
    }

    /// One of the job's metrics, as a job of its own.
    pub fn only(&self, metric: usize) -> Self {
        let Problem { reduced, goals, metrics } = &self.problem;
        let (reduced, goals) = (reduced.clone(), goals.clone());
        let problem = Problem { reduced, goals, metrics: vec![metrics[metric].clone()] };
        Self::of(
            self.puzzle,
            vec![self.metrics[metric].clone()],
            problem,
            self.group.clone(),
            &self.control,
        )
    }

    pub fn metric_names(&self) -> impl Iterator<Item = &str> {
        self.metrics.iter().map(|each| each.metric.name.as_str())
    }

    pub fn problem(&self) -> &Problem {
        &self.problem
    }

    /// The positions that the terms would join to the goals if none were blocked, or else those that
    /// the shapes tell.
    pub fn positions(&self) -> &BigUint {
        &self.bound
    }

    /// For each term of the first metric, how it is written.
    pub fn sequences(&self) -> &[Sequence] {
        &self.metrics[0].sequences
    }

    /// A random one of a random goal's orbit, if no term is blocked.
    pub fn random_position(&self, rng: &mut fastrand::Rng) -> Position {
        let Problem { reduced, goals, .. } = &self.problem;
        let goal = &goals[rng.usize(..goals.len())];
        reduced.coloring.canonical(reduced.coloring.apply(goal, &self.group.random(rng)))
    }

    /// Up to `most` positions that symmetries keep, if no term is blocked.
    pub fn symmetric_positions(
        &self,
        most: usize,
        control: &Control,
    ) -> Result<Vec<Position>, Stop> {
        symmetric_positions(&self.problem.reduced, (&self.group, &self.symmetries), most, control)
    }

    pub(crate) fn symmetries(&self) -> &Symmetries {
        &self.symmetries
    }

    /// What the first metric's table adds up to, and the same before free terms join positions, as
    /// far as these are known.
    pub fn counts(&self) -> [Option<&BigUint>; 2] {
        let Reach { total, positions, .. } = &self.metrics[0].reach;
        [total.as_ref(), positions.as_ref()]
    }

    pub fn task(&self, options: &AnalysisOptions) -> Task<'_> {
        Task {
            problem: &self.problem,
            group: &self.group,
            symmetries: if options.symmetry { &self.symmetries } else { &self.no_symmetries },
            positions: &self.bound,
            sheets: self.sheets.as_ref(),
            suits_matrix: self.sheets.is_some() || !self.needs_sheets,
            may_be_sparse: self.metrics.iter().any(|each| each.reach.positions.is_none()),
            max_depth: options.max_depth,
        }
    }

    /// What tells the classes of its positions under `symmetries`.
    pub(super) fn census<'s>(&'s self, symmetries: &'s Symmetries) -> Census<'s> {
        let joined_by = self.sheets.as_ref().filter(|sheets| sheets.joins());
        Census { symmetries, coloring: &self.problem.reduced.coloring, joined_by }
    }

    /// Those that put positions into one class, in these metrics together, unless all do.
    pub(super) fn for_classes(&self, places: Range<usize>) -> Option<Symmetries> {
        let metrics = self.metrics[places.clone()].iter().map(|it| it.metric).collect_vec();
        let terms = &self.problem.effects()[places.clone()];
        let steps =
            Symmetries::steps_for_classes(self.puzzle, &self.problem.reduced, &metrics, terms)?;
        Some(self.keeping(places, Some(steps)))
    }

    /// The symmetries that keep these `metrics`, and `steps` too.
    pub(super) fn keeping(
        &self,
        metrics: Range<usize>,
        steps: Option<Vec<Transformation>>,
    ) -> Symmetries {
        let Self { problem, sheets, .. } = self;
        if self.needs_sheets && sheets.is_none() {
            return self.no_symmetries.clone();
        }
        // The shapes number the terms of all metrics in one run.
        let (mut groups, mut numbers, mut first) = (Vec::new(), Vec::new(), 0);
        for (metric, moves) in problem.metrics.iter().enumerate() {
            for terms in moves.by_cost().into_iter().filter(|_| metrics.contains(&metric)) {
                groups.push(terms.iter().map(|&term| moves.effects[term].clone()).collect());
                numbers.push(terms.iter().map(|term| first + term).collect());
            }
            first += moves.effects.len();
        }
        groups.extend(steps);
        if metrics.clone().all(|metric| problem.is_plain_in(metric)) {
            return Symmetries::find(&problem.reduced, &groups);
        }
        let goals: &mut dyn Iterator<Item = Position> = match sheets {
            Some(sheets) => &mut sheets.all_goals(),
            None => &mut problem.goals.iter().cloned(),
        };
        let rules =
            sheets.as_ref().filter(|_| problem.has_guards()).map(|it| (&*it.shapes, numbers));
        Irregular::new(&problem.reduced, groups, goals, rules).symmetries()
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
