//! Long solutions replay, keep to the metric, and are short.

use std::sync::Arc;
use std::time::Duration;

use fastrand::Rng;
use itertools::Itertools;
use puzzengine::testing::large::{cube, megaminx, rings};
use puzzengine::testing::parse_puzzle;
use puzzengine_group::Group;
use puzzengine_model::testing::random_puzzle;
use puzzengine_model::{Control, Puzzle};
use puzzengine_solve::LongSolver;

/// The mean length of solutions of `count` random positions, each replayed term by term, and whether
/// phases found them. With a `time`, each is improved.
fn mean_length(
    puzzle: &Puzzle,
    metric: &str,
    count: usize,
    (phases, time): (bool, Option<Duration>),
) -> (usize, bool) {
    let (coloring, metric, control) =
        (&puzzle.coloring, puzzle.metric(metric).unwrap(), &Control::default());
    let mut solver = LongSolver::new(Arc::new(puzzle.clone()), metric, &[]).unwrap();
    if !phases {
        solver = solver.without_phases();
    }
    let allowed = metric.terms(puzzle).unwrap().into_iter().map(|term| term.transformation);
    let (allowed, rng) = (allowed.collect_vec(), &mut Rng::with_seed(1));
    let group = Group::new(&puzzle.twists, &metric.generators(puzzle));
    let length = |_| {
        let element = &group.random(rng);
        let mut solution = solver.solve(&[element], control).unwrap().remove(0);
        let timed = time.map(|it| control.clone().with_time(it));
        if let Some(better) =
            timed.and_then(|it| solver.improve(element, solution.len(), (0, u64::MAX), 2, &it))
        {
            solution = better;
        }
        let making = solver.making(&[element], [0.1, 0.001], control).unwrap().remove(0);
        let mut at = coloring.solved.clone();
        for term in making.iter().chain(&solution) {
            assert!(allowed.contains(&puzzle.effect(term)), "{}", puzzle.title);
            at = coloring.apply(&at, &puzzle.effect(term));
        }
        assert!(puzzle.is_solved(&at), "{}", puzzle.title);
        solution.len()
    };
    ((0..count).map(length).sum::<usize>() / count, solver.has_phases())
}

#[test]
fn solutions_replay_in_every_metric_of_random_puzzles() {
    let mut ways = [0; 2];
    for seed in 0..150 {
        let puzzle = random_puzzle(seed, 6);
        let way = (seed % 3 > 0, (seed % 4 == 0).then_some(Duration::from_millis(3)));
        for metric in &puzzle.metrics {
            ways[usize::from(mean_length(&puzzle, &metric.name, 2, way).1)] += 1;
        }
    }
    assert!(ways.iter().all(|&count| count > 100), "{ways:?}");
}

#[test]
fn a_cube_takes_about_20_turns_in_phases_and_under_40_without() {
    // Without the twists of the middles.
    let puzzle = parse_puzzle(&(cube(3) + "ignore twist middles")).unwrap();
    assert!(matches!(mean_length(&puzzle, "turn", 10, (true, None)), (18..=21, true)));
    assert!(matches!(mean_length(&puzzle, "turn", 2, (false, None)), (..40, false)));
}

#[test]
fn twists_and_amounts_may_be_huge() {
    let text = "orbit o twist 1009 { a b c }\nmove A = (a+1) (b+5)\nmove B = (b c)";
    for metric in ["turn", "step"] {
        mean_length(&parse_puzzle(text).unwrap(), metric, 2, (true, None));
    }
}

#[test]
#[ignore = "takes some ten seconds"]
fn large_puzzles_get_short_solutions() {
    for (text, most) in [(cube(4), 100), (megaminx(), 90), (rings(20), 55)] {
        let (length, _) = mean_length(&parse_puzzle(&text).unwrap(), "turn", 2, (true, None));
        assert!(length < most, "{length}");
    }
}

#[test]
fn a_lone_twist_is_a_phase_of_its_own() {
    let puzzle = parse_puzzle("orbit o twist 6 { a }\nmove A = (a+2)").unwrap();
    assert!(mean_length(&puzzle, "turn", 9, (true, None)).1);
}
