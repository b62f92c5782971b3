//! Long solutions replay, keep to the metric, and are short.

use std::sync::Arc;
use std::time::Duration;

use fastrand::Rng;
use itertools::Itertools;
use puzzengine::testing::large::{cube, megaminx, rings};
use puzzengine::testing::parse_puzzle;
use puzzengine_model::testing::random_puzzle;
use puzzengine_model::{Control, Puzzle};
use puzzengine_solve::LongSolver;

/// The mean length of solutions of `count` random positions, each replayed term by term.
fn mean_length(puzzle: &Puzzle, metric: &str, count: usize, time: Option<Duration>) -> usize {
    let (coloring, metric) = (&puzzle.coloring, puzzle.metric(metric).unwrap());
    let solver = LongSolver::new(Arc::new(puzzle.clone()), metric, &Control::default()).unwrap();
    let allowed = metric.terms(puzzle).unwrap().into_iter().map(|term| term.transformation);
    let (allowed, rng) = (allowed.collect_vec(), &mut Rng::with_seed(1));
    let length = |_| {
        let element = solver.group().random(rng);
        let position = coloring.apply(&coloring.solved, &element);
        let solution = solver.solve(&position, time, &Control::default()).unwrap();
        let mut at = coloring.solved.clone();
        for term in solver.making(&element, 1000).unwrap().iter().chain(&solution) {
            assert!(allowed.contains(&puzzle.effect(term)), "{}", puzzle.title);
            at = coloring.apply(&at, &puzzle.effect(term));
        }
        assert_eq!(
            coloring.canonical(at),
            coloring.canonical(coloring.solved.clone()),
            "{}",
            puzzle.title
        );
        solution.len()
    };
    (0..count).map(length).sum::<usize>() / count
}

#[test]
fn solutions_replay_in_every_metric_of_random_puzzles() {
    for seed in 0..150 {
        let puzzle = random_puzzle(seed, 6);
        for metric in &puzzle.metrics {
            mean_length(
                &puzzle,
                &metric.name,
                2,
                (seed % 4 == 0).then_some(Duration::from_millis(3)),
            );
        }
    }
}

#[test]
fn a_cube_takes_under_40_turns() {
    // Without the twists of the middles.
    let puzzle = parse_puzzle(&(cube(3) + "ignore twist middles")).unwrap();
    assert!(mean_length(&puzzle, "turn", 2, None) < 40);
}

#[test]
fn twists_and_amounts_may_be_huge() {
    let text = "orbit o twist 1009 { a b c }\nmove A = (a+1) (b+5)\nmove B = (b c)";
    for metric in ["turn", "step"] {
        mean_length(&parse_puzzle(text).unwrap(), metric, 2, None);
    }
}

#[test]
#[ignore = "takes some ten seconds"]
fn large_puzzles_get_short_solutions() {
    for (text, most) in [(cube(4), 100), (megaminx(), 135), (rings(20), 55)] {
        let length = mean_length(&parse_puzzle(&text).unwrap(), "turn", 2, None);
        assert!(length < most, "{length}");
    }
}
