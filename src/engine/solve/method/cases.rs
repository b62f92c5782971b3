//! The cases of a stage, up to adjusting moves, each with its shortest algorithms.

use std::sync::Arc;

use itertools::Itertools;
use puzzengine_model::lean::LeanSort;
use puzzengine_model::{Activity, Control, Metric, Position, Puzzle, Sequence, SolvedSet, Term};
use puzzengine_search::store::Cache;

use super::adjusting::Adjustments;
use super::mechanism::Mechanism;
use super::milestone::Milestone;
use super::searched::metric_of;
use super::terms::stage_terms;
use super::{MethodError, Partial};
use crate::tidy::Tidy;
use crate::{Answer, Listing, Settings, SolveError, Solver};

/// The most cases, before adjusting moves join them.
const MAX_CASES: usize = 200_000;
/// Unasked, a case is searched as deep as meeting in the middle would get in so many nanoseconds.
const PATIENCE: f64 = 1.2e11;
/// Further algorithms are at most so much longer than a case's first, or as long again.
const MAX_SLACK: usize = 8;
/// For each algorithm that is wanted, so many solutions of one start are looked at. Many only
/// adjust another.
const SOLUTIONS_EACH: usize = 64;

/// Which cases to list, and with what.
#[derive(Clone, Debug)]
pub struct CaseQuery {
    /// The stage's place in the method, from 0.
    pub stage: usize,
    pub adjusting: Vec<Sequence>,
    /// The algorithms for each case.
    pub count: usize,
    pub max_depth: Option<usize>,
    /// Whether to search for shortest ones however long that takes.
    pub insist: bool,
    pub cache: Option<Cache>,
}

pub struct CaseList {
    /// The part of the puzzle that the stage is about.
    pub partial: Partial,
    /// Those with the shortest algorithms come first.
    pub cases: Vec<ListedCase>,
    /// How many cases there are before adjusting moves join them, the finished ones included.
    pub total: usize,
}

pub struct ListedCase {
    /// A position of the whole puzzle that shows it.
    pub position: Position,
    /// How many of the total it stands for.
    pub size: usize,
    /// By rising length. All have been replayed.
    pub algorithms: Vec<Algorithm>,
    /// Whether those are proven to be the shortest. If there are none: whether it is proven that
    /// the moves cannot finish it.
    pub is_proven: bool,
}

#[derive(Clone)]
pub struct Algorithm {
    /// The adjusting moves before it and after it.
    pub adjustments: [Sequence; 2],
    pub terms: Vec<Sequence>,
    pub length: usize,
}

/// A class of cases while it is solved.
struct Class {
    members: Vec<usize>,
    starts: Vec<Position>,
    found: Vec<(usize, Vec<Sequence>)>,
    is_open: bool,
    is_proven: bool,
}

/// The cases of a stage of `puzzle`, whose frame must be kept.
pub fn list_cases(
    puzzle: &Puzzle,
    metric: &Metric,
    query: &CaseQuery,
    control: &Control,
) -> Result<CaseList, MethodError> {
    let mechanism = &Mechanism::new(puzzle, control)?;
    let [before, after] =
        [0, 1].map(|it| Milestone::after(mechanism, &puzzle.stages[..query.stage + it]));
    let too_many = || MethodError::TooManyCases { stage: query.stage + 1, limit: MAX_CASES };
    if before.is_sharp && before.count(&mechanism.group, &after.view.coloring) > MAX_CASES.into() {
        return Err(too_many());
    }
    let partial = Partial::new(mechanism, &after, control)?;
    let all = partial.positions(mechanism, &before, MAX_CASES, control);
    control.go_on()?;
    let (all, adjustments) =
        (all.ok_or_else(too_many)?, Adjustments::new(&partial.puzzle, &query.adjusting)?);
    let class = |members: Vec<usize>| Class {
        starts: adjustments
            .of(all.get_index(members[0]).expect("it is a case").0)
            .map(|it| it.1)
            .unique()
            .collect(),
        members,
        found: Vec::new(),
        is_open: true,
        is_proven: true,
    };
    let mut classes = adjustments.classes(&all).into_iter().map(class).collect_vec();

    let mut adjusted = partial.puzzle.clone();
    let goals = partial.puzzle.goals();
    let listed = goals.iter().flat_map(|goal| adjustments.of(goal)).map(|it| it.1).collect();
    let limit = adjusted.set_solved(SolvedSet { listed, any_rotation: false });
    limit.map_err(|_| MethodError::TooManyAdjustments(adjustments.all.len() - 1))?;
    let (adjusted, metric) =
        (Arc::new(adjusted), metric_of(&stage_terms(puzzle, query.stage, metric)?, metric));
    let is_adjusting = |term: &Term| adjustments.all.contains_key(&term.transformation);
    find_shortest(&mut classes, (&adjusted, &metric), &is_adjusting, query, control)?;
    find_short(&mut classes, (&adjusted, &metric), query, control)?;

    let listed = |class: Class| {
        let members = class.members.iter().filter_map(|&it| all.get_index(it)).collect_vec();
        // The case is shown as its first algorithm finds it, with all else solved if that can be.
        let plainest = class.found.first().and_then(|(_, terms)| {
            let undone = puzzle
                .try_apply(&puzzle.coloring.solved, &Sequence::joined(terms).inverse())
                .ok()?;
            let seen = partial.see(&undone)?;
            members.iter().any(|it| *it.0 == seen).then_some((seen, undone))
        });
        let (seen, position) =
            plainest.unwrap_or_else(|| (members[0].0.clone(), members[0].1.clone()));
        let algorithm = |(length, terms): (usize, Vec<Sequence>)| {
            let around = adjustments.of(&seen).find_map(|(before, start)| {
                let end = partial.puzzle.try_apply(&start, &Sequence::joined(&terms)).ok()?;
                let (after, _) = adjustments.of(&end).find(|it| partial.puzzle.is_solved(&it.1))?;
                Some([before.clone(), after.clone()])
            });
            Ok(Algorithm { adjustments: around.ok_or(MethodError::Wrong)?, terms, length })
        };
        let algorithms =
            class.found.into_iter().map(algorithm).collect::<Result<_, MethodError>>()?;
        Ok(ListedCase { position, size: members.len(), algorithms, is_proven: class.is_proven })
    };
    let mut cases: Vec<_> = classes.into_iter().map(listed).collect::<Result<_, MethodError>>()?;
    cases.lean_sort_by_key(|case| {
        case.algorithms.first().map_or((usize::MAX, Vec::new()), |it| (it.length, it.terms.clone()))
    });
    let total = all.len();
    drop(adjustments);
    Ok(CaseList { partial, cases, total })
}

/// Tries each length in turn on all the starts of the classes that lack algorithms, so that no start
/// is searched deeper than the best one of its class needs.
fn find_shortest(
    classes: &mut [Class],
    (puzzle, metric): (&Arc<Puzzle>, &Metric),
    is_adjusting: &dyn Fn(&Term) -> bool,
    query: &CaseQuery,
    control: &Control,
) -> Result<(), MethodError> {
    let (patience, cache) = ((!query.insist).then_some(PATIENCE), query.cache.clone());
    let settings = Settings { insist: true, patience, cache, ..Settings::default() };
    let mut solver = Solver::new(Arc::clone(puzzle), metric, settings)?;
    let shared = solver.tidy()?;
    let (terms, tidy) = &*shared;
    let count = Some(query.count.saturating_mul(SOLUTIONS_EACH));
    let listing = (query.count > 1).then_some(Listing { count, slack: None, tells: false });
    for depth in 0..=query.max_depth.unwrap_or(usize::MAX) {
        let open = classes.iter_mut().filter(|it| it.is_open).collect_vec();
        if open.is_empty() {
            break;
        }
        control.report(Activity::Cases { cases: open.len() }, 0.0);
        solver.limit(Some(depth), listing);
        let starts = open.iter().flat_map(|it| &it.starts).cloned().collect_vec();
        let mut answers = match solver.solve(&starts, 0, control) {
            Err(SolveError::TooFar { .. }) if !query.insist => break,
            answers => answers?.into_iter(),
        };
        control.go_on()?;
        for class in open {
            let answers = answers.by_ref().take(class.starts.len()).collect_vec();
            let solutions = answers.iter().flat_map(|answer| match answer {
                Answer::Solved { solutions, lengths, .. } => {
                    lengths.iter().copied().zip(solutions).collect_vec()
                }
                _ => Vec::new(),
            });
            let numbered = solutions.filter_map(|(length, solution)| {
                let number = |term: &Sequence| terms.iter().position(|it| it.sequence == *term);
                Some((length, solution.iter().map(number).collect::<Option<Vec<_>>>()?, solution))
            });
            let mut all = numbered.collect_vec();
            all.lean_sort();
            let is_own = |path: &[usize]| {
                query.count == 1 || !has_free_end(path, tidy, &|it| is_adjusting(&terms[it]))
            };
            let own = all.iter().dedup().filter(|it| is_own(&it.1)).take(query.count);
            class.found = own.map(|(length, _, solution)| (*length, solution.to_vec())).collect();
            let is_too_deep = |it: &Answer| matches!(*it, Answer::NotFound { lower_bound, .. } if lower_bound <= depth);
            let is_hopeless = answers.iter().all(|it| matches!(it, Answer::Unsolvable(_)));
            let is_spent = all.first().is_some_and(|it| depth >= it.0 + MAX_SLACK.max(it.0));
            let is_too_deep = answers.iter().any(is_too_deep);
            class.is_open =
                class.found.len() < query.count && !is_hopeless && !is_spent && !is_too_deep;
            class.is_proven = is_hopeless || !class.found.is_empty();
        }
    }
    Ok(())
}

/// Gives a sequence to each class that lies too deep for a shortest one.
fn find_short(
    classes: &mut [Class],
    (puzzle, metric): (&Arc<Puzzle>, &Metric),
    query: &CaseQuery,
    control: &Control,
) -> Result<(), MethodError> {
    let left = classes.iter_mut().filter(|it| !it.is_proven).collect_vec();
    if left.is_empty() {
        return Ok(());
    }
    let settings = Settings { max_depth: query.max_depth, ..Settings::default() };
    let starts = left.iter().map(|it| it.starts[0].clone()).collect_vec();
    let answers = Solver::new(Arc::clone(puzzle), metric, settings)?.solve(&starts, 0, control)?;
    control.go_on()?;
    for (class, answer) in left.into_iter().zip(answers) {
        if let Answer::Solved { mut solutions, length, .. } = answer {
            class.found = vec![(length, solutions.swap_remove(0))];
        }
    }
    Ok(())
}

/// Whether a term that `is_adjusting` stands at an end of `path`, or commutes its way there.
fn has_free_end(path: &[usize], tidy: &Tidy, is_adjusting: &dyn Fn(usize) -> bool) -> bool {
    path.iter().enumerate().filter(|it| is_adjusting(*it.1)).any(|(place, &term)| {
        [&path[..place], &path[place + 1..]]
            .iter()
            .any(|side| side.iter().all(|&it| tidy.commute(it, term)))
    })
}
