//! Solutions, scrambles, samples and algorithms through shapes, against the oracle.

use std::sync::Arc;

use fastrand::Rng;
use itertools::Itertools;
use puzzengine::testing::{parse_puzzle, read_cycles, read_sequence};
use puzzengine_group::{Homing, Prospect, Shapes};
use puzzengine_model::testing::{
    distances, free_classes, irregular_puzzle, make_terms_free, random_position,
};
use puzzengine_model::{Control, Metric, MetricRule, Position, Puzzle, Sequence};
use puzzengine_solve::algs::{Wanted, find_algs};
use puzzengine_solve::{Answer, Scrambler, Settings, Solver, sample};
use rustc_hash::FxHashMap;

/// A third have free terms in the metric, which is mostly the listed one.
fn irregular(seed: u64) -> (Puzzle, Metric) {
    let mut puzzle = irregular_puzzle(seed);
    if seed.is_multiple_of(3) {
        make_terms_free(&mut puzzle, seed);
    }
    let metric = puzzle.metrics[[0, 0, 0, 1, 2][seed as usize % 5]].clone();
    (puzzle, metric)
}

/// The least cost of making each position from the solved one.
fn making_costs(
    puzzle: &Puzzle,
    metric: &Metric,
    limit: usize,
) -> Option<FxHashMap<Position, usize>> {
    let inverses =
        metric.terms(puzzle).unwrap().into_iter().map(|it| (it.sequence.inverse(), it.cost));
    let inverse = Metric { rule: MetricRule::of(inverses.collect()), ..metric.clone() };
    distances(puzzle, &inverse, std::slice::from_ref(&puzzle.coloring.solved), limit)
}

/// Each of `terms` must be one of the metric's.
fn cost(puzzle: &Puzzle, metric: &Metric, terms: &[Sequence]) -> usize {
    let all = metric.terms(puzzle).unwrap();
    terms.iter().map(|term| all.iter().find(|it| it.sequence == *term).unwrap().cost as usize).sum()
}

#[test]
fn shapes_decide_and_solve_as_the_oracle_does() {
    let (mut seen, control) = ([0; 4], &Control::default());
    for seed in 0..1200 {
        let ((puzzle, metric), rng) = (irregular(seed), &mut Rng::with_seed(!seed));
        let Some(oracle) = distances(&puzzle, &metric, &puzzle.goals(), 400) else { continue };
        let homing =
            Homing::new(&puzzle, metric.terms(&puzzle).unwrap(), &puzzle.goals(), control).unwrap();
        let solvable = rng.choose_multiple(oracle.keys().cloned(), 3);
        for position in (0..5).map(|_| random_position(&puzzle, rng)).chain(solvable) {
            let is_solvable = oracle.contains_key(&puzzle.coloring.canonical(position.clone()));
            match homing.prospects()(&position) {
                Prospect::Solvable(_) => {
                    let sequence = homing.sequence(&position, control).unwrap().unwrap();
                    let end = puzzle.try_apply(&position, &sequence).unwrap();
                    assert!(is_solvable && puzzle.is_solved(&end), "seed {seed}");
                    seen[usize::from(homing.shapes().lead_back())] += 1;
                }
                Prospect::Open => assert!(!homing.shapes().lead_back(), "seed {seed}"),
                refusal => {
                    assert!(!is_solvable, "seed {seed}");
                    seen[2 + usize::from(matches!(refusal, Prospect::WrongShape))] += 1;
                }
            }
        }
    }
    assert!(seen.iter().all(|&count| count > 50), "{seen:?}");
}

#[test]
fn a_solution_is_called_shortest_only_if_it_is() {
    let mut seen = [0; 3];
    for seed in 0..900 {
        let ((puzzle, metric), rng) = (irregular(seed), &mut Rng::with_seed(!seed));
        let target = (rng.usize(..4) == 0).then(|| random_position(&puzzle, rng));
        let goals = target.clone().map_or(puzzle.goals(), |it| vec![it]);
        let Some(oracle) = distances(&puzzle, &metric, &goals, 400) else { continue };
        let solvable = rng.choose_multiple(oracle.keys().cloned(), 3);
        let positions = (0..3).map(|_| random_position(&puzzle, rng)).chain(solvable).collect_vec();
        // With 0, the search for a shortest solution gives up at once.
        let small = if rng.usize(..3) == 0 { u64::MAX } else { 0 };
        let settings = Settings { target, ..Settings::default() };
        let mut solver =
            Solver::keyed_up_to(small, Arc::new(puzzle.clone()), &metric, settings).unwrap();
        for (position, answer) in
            positions.iter().zip(solver.solve(&positions, 0, &Control::default()).unwrap())
        {
            match (answer, oracle.get(&puzzle.coloring.canonical(position.clone()))) {
                (Answer::Solved { solutions, length, optimal, .. }, Some(&distance)) => {
                    let end = puzzle.try_apply(position, &Sequence::joined(&solutions[0])).unwrap();
                    let end = puzzle.coloring.canonical(end);
                    assert!(
                        goals.iter().any(|it| puzzle.coloring.canonical(it.clone()) == end),
                        "seed {seed}"
                    );
                    assert_eq!(cost(&puzzle, &metric, &solutions[0]), length, "seed {seed}");
                    assert!(
                        if optimal { length == distance } else { length >= distance && small == 0 },
                        "seed {seed}"
                    );
                    seen[usize::from(optimal)] += 1;
                }
                (Answer::Unsolvable(_), None) => seen[2] += 1,
                other => panic!("seed {seed}: {other:?}"),
            }
        }
    }
    assert!(seen.iter().all(|&count| count > 100), "{seen:?}");
}

/// Whether `counts` are as near to `expected` as chance allows, but for one time in a million.
fn is_likely(counts: impl Iterator<Item = (usize, f64)>) -> bool {
    let parts =
        counts.map(|(count, expected)| (count as f64 - expected).powi(2) / expected).collect_vec();
    // Laurent and Massart's bound on the tail of chi-square, with ln(10^6) < 14.
    let freedom = parts.len() as f64;
    parts.iter().sum::<f64>() < freedom + 2.0 * (14.0 * freedom).sqrt() + 28.0
}

#[test]
fn scrambles_are_uniform_and_keep_to_the_rules() {
    let mut compared = 0;
    for seed in (0..700).filter(|seed| seed & 4 != 0) {
        let (puzzle, metric) = irregular(seed);
        let Some(all) = making_costs(&puzzle, &metric, 24).filter(|it| it.len() > 3) else {
            continue;
        };
        let scrambler = Scrambler::listing_up_to(
            0,
            Arc::new(puzzle.clone()),
            &metric,
            Default::default(),
            &Control::default(),
        );
        let drawn = scrambler.unwrap().draw(30 * all.len(), &mut Rng::with_seed(seed)).unwrap();
        let made = drawn.into_iter().map(|(position, terms)| {
            let made = puzzle.try_apply(&puzzle.coloring.solved, &Sequence::joined(&terms));
            assert_eq!(made.unwrap(), position, "seed {seed}");
            puzzle.coloring.canonical(position)
        });
        let counts = made.counts();
        assert!(counts.keys().sorted().eq(all.keys().sorted()), "seed {seed}");
        assert!(is_likely(counts.values().map(|&count| (count, 30.0))), "seed {seed}");
        compared += 1;
    }
    assert!(compared > 30, "{compared}");
}

#[test]
fn samples_follow_the_table() {
    let mut compared = 0;
    for seed in (0..300).filter(|seed| seed & 5 != 0) {
        let (puzzle, metric) = irregular(seed);
        let Some(oracle) = distances(&puzzle, &metric, &puzzle.goals(), 40) else { continue };
        let table = free_classes(&puzzle, &metric, &oracle);
        let total: usize = table.iter().sum();
        let size = 20 * total;
        let sample =
            sample(&puzzle, &metric, (size, seed), Settings::default(), &Control::default())
                .unwrap();
        assert_eq!(sample.total, total.into(), "seed {seed}");
        let pairs = sample.counts.iter().zip_eq(&table).filter(|pair| *pair != (&0, &0));
        assert!(
            is_likely(pairs.map(|(&count, &all)| (count as usize, 20.0 * all as f64))),
            "seed {seed}"
        );
        compared += usize::from(total > 3);
    }
    assert!(compared > 30, "{compared}");
}

#[test]
fn algorithms_are_the_cheapest_loops() {
    let (mut compared, control) = (0, &Control::default());
    for seed in (0..500).filter(|seed| seed & 5 != 0) {
        let (puzzle, metric) = irregular(seed);
        let (coloring, solved) = (&puzzle.coloring, &puzzle.coloring.solved);
        let all =
            making_costs(&puzzle, &metric, 300).filter(|_| coloring.interchangeable.is_empty());
        let Some(mut expected) = all else { continue };
        let terms = metric.terms(&puzzle).unwrap().into_iter().map(|it| it.sequence).collect_vec();
        let shapes = Shapes::new(&puzzle, &terms, std::slice::from_ref(solved), control).unwrap();
        expected.retain(|position, _| {
            let changed = position.pieces.iter().zip(&solved.pieces).filter(|(a, b)| a != b);
            (1..=4).contains(&changed.count()) && shapes.find(position) == Some(0)
        });
        let wanted = Wanted { max_pieces: Some(4), ..Wanted::default() };
        let algs = find_algs(&puzzle, &metric, &wanted, control).unwrap().algs;
        let found = algs.iter().map(|alg| {
            let position = coloring.apply(solved, &read_cycles(&puzzle, &alg.effect).unwrap());
            let made =
                puzzle.try_apply(solved, &read_sequence(&puzzle, &alg.sequence.text).unwrap());
            assert!(made.unwrap() == position && alg.sequence.optimal, "seed {seed}");
            (position, alg.sequence.length)
        });
        assert_eq!(found.collect::<FxHashMap<_, _>>(), expected, "seed {seed}");
        compared += algs.len();
    }
    assert!(compared > 300, "{compared}");
}

#[test]
fn a_few_marked_pieces_among_many_are_scrambled() {
    for marked in ["1", "1 2"] {
        let text = format!(
            "orbit o {{ 1..600 }}\nmove T = (1..600)\nmove S = (1 2)\ncolor red = {marked}\ncolor grey = rest"
        );
        let puzzle = parse_puzzle(&text).unwrap();
        let scrambler = Scrambler::new(
            Arc::new(puzzle.clone()),
            &puzzle.metrics[0],
            Default::default(),
            &Control::default(),
        );
        for (position, terms) in scrambler.unwrap().draw(5, &mut Rng::with_seed(1)).unwrap() {
            assert_eq!(
                puzzle.try_apply(&puzzle.coloring.solved, &Sequence::joined(&terms)),
                Ok(position)
            );
        }
    }
}
