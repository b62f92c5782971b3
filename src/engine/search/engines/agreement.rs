//! Holds any engine against the oracle, on seeded random problems.

use std::fmt::Arguments;
use std::sync::LazyLock;

use itertools::Itertools;
use puzzengine_model::testing::{all_positions, random_puzzle};
use puzzengine_model::{Control, Position, Puzzle};
use rayon::ThreadPoolBuilder;

use super::{HashSearch, Search};
use crate::engines::TableSearch;
use crate::problem::Problem;
use crate::space::ReducedPuzzle;

/// Limits that no test reaches.
pub static UNLIMITED: LazyLock<Control> = LazyLock::new(|| Control::default().with_room(3 << 30));

pub fn cancelled() -> Control {
    let control = Control::default().with_room(UNLIMITED.room());
    control.cancel();
    control
}

/// The search of `puzzle` in the named metrics, on the reduced puzzle of the first.
pub fn problem_of(puzzle: &Puzzle, metrics: &[&str]) -> Problem {
    let metric = |name: &str| puzzle.metric(name).unwrap();
    let reduced = ReducedPuzzle::new(&puzzle.coloring, &metric(metrics[0]).generators(puzzle));
    let terms = |name: &&str| {
        let terms = metric(name).terms(puzzle).unwrap();
        let restricted = terms.iter().map(|term| reduced.restrict(&term.transformation));
        restricted.filter(|term| !term.is_identity()).unique().collect()
    };
    let metrics = metrics.iter().map(terms).collect();
    Problem::plain(reduced, metrics)
}

/// The problems of at most `max_positions` positions that one random puzzle gives: its listed
/// metric alone, that metric joint with a different one-way metric, and `turn` joint with `step`.
pub fn random_problems(seed: u64, max_slots: usize, max_positions: usize) -> Vec<Problem> {
    let puzzle = random_puzzle(seed, max_slots);
    let listed = problem_of(&puzzle, &["listed"]);
    let mut both_ways = listed.clone();
    both_ways.metrics.push(listed.metrics[0].clone().inverse());
    let mut problems = vec![listed, both_ways, problem_of(&puzzle, &["turn", "step"])];
    problems.retain(|Problem { reduced, metrics, .. }| {
        all_positions(&reduced.coloring, &metrics[metrics.len() - 1].effects, max_positions)
            .is_some()
    });
    problems
}

/// Runs one metric to its end, and gives the size of each level.
pub fn counts(search: &mut dyn TableSearch, metric: usize) -> Vec<u64> {
    search.start(metric).unwrap();
    let later = std::iter::repeat_with(|| search.advance().unwrap());
    std::iter::once(1).chain(later.take_while(|&size| size > 0)).collect()
}

/// Asserts that `search` answers everything as the oracle does. Returns whether it always kept
/// enough for [`Search::may_lie_at`].
pub fn assert_agrees(problem: &Problem, search: &mut dyn TableSearch) -> bool {
    let coloring = &problem.reduced.coloring;
    let mut oracle = HashSearch::new(problem, &UNLIMITED);
    let mut always_told = true;
    for (metric, terms) in problem.effects().iter().enumerate() {
        oracle.start(metric).unwrap();
        search.start(metric).unwrap();
        let mut samples: Vec<Vec<Position>> = Vec::new();
        loop {
            let depth = samples.len();
            let at = format_args!("level {depth} of metric {metric} of {problem:?}");
            if metric == 1 {
                search.revisit(depth).unwrap();
            }
            assert_same_level(&oracle, search, metric == 1, at);
            samples.push(oracle.newest_positions(None, 3));
            let size = oracle.advance();
            assert_eq!(search.advance(), size, "the size after {at}");
            if size == Ok(0) {
                break;
            }
        }
        for (distance, farther) in samples[1..].iter().enumerate() {
            for (position, term) in farther.iter().cartesian_product(terms) {
                let next = coloring.canonical(coloring.apply(position, term));
                match search.may_lie_at(&next, distance) {
                    None => always_told = false,
                    told => assert_eq!(told, oracle.may_lie_at(&next, distance), "{problem:?}"),
                }
            }
        }
    }
    always_told
}

/// The same for an engine that only finds levels, in the problem's first metric.
pub fn assert_same_levels(problem: &Problem, search: &mut dyn Search) {
    let mut oracle = HashSearch::new(problem, &UNLIMITED);
    oracle.start(0).unwrap();
    search.start(0).unwrap();
    for depth in 1.. {
        let earlier = oracle.newest_positions(None, 3);
        let size = oracle.advance();
        assert_eq!(search.advance(), size, "level {depth} of {problem:?}");
        if size == Ok(0) {
            break;
        }
        let lies_here = |position: &Position| search.may_lie_at(position, depth).unwrap();
        assert!(oracle.newest_positions(None, 3).iter().all(lies_here), "{problem:?}");
        assert!(!earlier.iter().any(lies_here), "{problem:?}");
    }
}

fn assert_same_level(oracle: &HashSearch, search: &dyn TableSearch, joint: bool, at: Arguments) {
    let same_positions = |first, limit| {
        let expected = oracle.newest_positions(first, limit);
        assert_eq!(search.newest_positions(first, limit), expected, "{first:?} at {at}");
    };
    [0, 2, 1 << 20].into_iter().for_each(|limit| same_positions(None, limit));
    if joint {
        let expected = oracle.newest_by_first_distance();
        let mut cells = search.newest_by_first_distance();
        cells.truncate(cells.iter().rposition(|&count| count > 0).map_or(0, |last| last + 1));
        assert_eq!(cells, expected, "the joint counts at {at}");
        let last = expected.len() - 1;
        [last / 2, last, last + 1].into_iter().for_each(|first| same_positions(Some(first), 5));
    }
}

/// Runs `test` on each problem with 1, 2 and 7 threads.
pub fn on_any_threads(problems: impl Iterator<Item = Problem>, test: impl Fn(&Problem) + Sync) {
    let pools =
        [1, 2, 7].map(|threads| ThreadPoolBuilder::new().num_threads(threads).build().unwrap());
    for (problem, pool) in problems.cartesian_product(&pools) {
        pool.install(|| test(&problem));
    }
}
