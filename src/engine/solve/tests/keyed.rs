//! Costs, solved sets and rules, against the oracle.

use std::sync::Arc;

use fastrand::Rng;
use itertools::Itertools;
use puzzengine::testing::parse_puzzle;
use puzzengine_model::testing::{distances, irregular_puzzle, random_position};
use puzzengine_model::{Control, Position, Puzzle, Sequence, Term};
use puzzengine_solve::{Answer, Scrambler, Settings, Solver};
use rustc_hash::FxHashMap;

/// Every shortest solution in term order, as far as the first `limit`.
fn shortest(
    puzzle: &Puzzle,
    terms: &[Term],
    oracle: &FxHashMap<Position, usize>,
    position: &Position,
    limit: usize,
) -> Vec<Vec<Sequence>> {
    let mut all = Vec::from_iter((oracle[position] == 0).then(Vec::new));
    for term in terms {
        let Ok(next) = puzzle.try_apply(position, &term.sequence) else { continue };
        let next = puzzle.coloring.canonical(next);
        if all.len() < limit && oracle[&next] + term.cost as usize == oracle[position] {
            let rests = shortest(puzzle, terms, oracle, &next, limit - all.len());
            all.extend(rests.into_iter().map(|rest| [vec![term.sequence.clone()], rest].concat()));
        }
    }
    all
}

fn agree_with_the_oracle(seeds: std::ops::Range<u64>, limit: usize) {
    let mut seen = [0; 3];
    for seed in seeds {
        let (puzzle, rng) = (irregular_puzzle(seed), &mut Rng::with_seed(!seed));
        let metric = &puzzle.metrics[if seed & 1 != 0 { 0 } else { rng.usize(..3) }];
        let target = (rng.usize(..4) == 0).then(|| random_position(&puzzle, rng));
        let goals = target.clone().map_or(puzzle.goals(), |it| vec![it]);
        let Some(mut oracle) = distances(&puzzle, metric, &goals, limit) else { continue };
        // Where the terms are one-way and rules block some, a position can lead to a dead end.
        let terms = metric.terms(&puzzle).unwrap();
        let next =
            |(position, term): (&Position, &Term)| puzzle.try_apply(position, &term.sequence).ok();
        for next in oracle.keys().cartesian_product(&terms).filter_map(next).collect_vec() {
            oracle.entry(puzzle.coloring.canonical(next)).or_insert(NEVER);
        }

        let max_depth = (rng.usize(..4) == 0).then(|| rng.usize(..6));
        let positions = (0..6).map(|_| random_position(&puzzle, rng)).collect_vec();
        let all = rng.bool() && oracle.values().all(|&it| it < 8);
        // With 0, several solved positions go to the search with pruning tables.
        let small = if rng.bool() && oracle.values().all(|&it| it < 12) { 0 } else { u64::MAX };
        let settings = Settings { target, max_depth, all, insist: true, ..Settings::default() };
        let mut solver =
            Solver::keyed_up_to(small, Arc::new(puzzle.clone()), metric, settings).unwrap();
        let answers = solver.solve(&positions, 0, &Control::default()).unwrap();
        for (position, answer) in positions.into_iter().zip(answers) {
            let position = puzzle.coloring.canonical(position);
            match (answer, oracle.get(&position).filter(|&&it| it < NEVER)) {
                (Answer::Solved { solutions, length, optimal: true, .. }, Some(&distance)) => {
                    assert!(length == distance && max_depth.is_none_or(|it| it >= length));
                    let wanted =
                        shortest(&puzzle, &terms, &oracle, &position, if all { 300 } else { 1 });
                    assert_eq!(solutions[..solutions.len().min(300)], wanted, "seed {seed}");
                    seen[0] += 1;
                }
                (Answer::NotFound { lower_bound, is_solvable: true, .. }, Some(&distance)) => {
                    assert!(
                        max_depth.unwrap() < lower_bound && lower_bound <= distance,
                        "seed {seed}"
                    );
                    seen[1] += 1;
                }
                (Answer::Unsolvable(_), None) => seen[2] += 1,
                other => panic!("seed {seed}: {other:?}"),
            }
        }
    }
    assert!(seen.iter().all(|&count| count > 20), "{seen:?}");
}

const NEVER: usize = 1 << 30;

#[test]
fn solutions_agree_with_the_oracle() {
    agree_with_the_oracle(0..600, 400);
}

#[test]
#[ignore = "half a minute"]
fn solutions_agree_with_the_oracle_on_more_and_larger_puzzles() {
    agree_with_the_oracle(600..1400, 4000);
}

#[test]
fn positions_with_rules_are_drawn_uniformly() {
    // Piece 1 has three places, and the others any order.
    let text = "orbit ring { 1..4 }\nmove Turn = (1..4)\nmove Swap = (1 2)\nforbid 1 in 3";
    let puzzle = parse_puzzle(text).unwrap();
    let mut urn = Scrambler::new(
        Arc::new(puzzle.clone()),
        &puzzle.metrics[0],
        Default::default(),
        &Control::default(),
    )
    .unwrap();
    let drawn = urn.draw(3600, &mut Rng::with_seed(1)).unwrap();
    let counts = drawn.into_iter().map(|(position, _)| position).counts();
    let chi_square: f64 = counts.values().map(|&it| (it as f64 - 200.0).powi(2) / 200.0).sum();
    // With 17 degrees of freedom, one in a thousand is over 40.8.
    assert!(counts.len() == 18 && chi_square < 40.8, "{counts:?}");
}
