//! Random puzzles with a rotation, against a plain search that carries the grip along.

use std::sync::Arc;

use fastrand::Rng;
use itertools::Itertools;
use puzzengine_model::testing::random_puzzle;
use puzzengine_model::{
    Control, Metric, MetricRule, Move, MoveId, Position, Power, Puzzle, Sequence, Transformation,
};
use puzzengine_search::analysis::AnalysisOptions;
use puzzengine_solve::{Answer, HeldSolver, Settings};
use rustc_hash::FxHashSet;

const MAX_STATES: usize = 3000;

/// What is seen, and what the rotations have done.
type State = (Position, Transformation);

fn after(puzzle: &Puzzle, (seen, grip): &State, sequence: &Sequence) -> State {
    let rotations = sequence.powers.iter().copied().filter(|it| puzzle.is_rotation(it.of));
    let seen = puzzle.coloring.canonical(puzzle.coloring.apply(seen, &puzzle.effect(sequence)));
    (seen, grip.then(&puzzle.effect(&rotations.collect())))
}

fn is_solved(puzzle: &Puzzle, (seen, grip): &State) -> bool {
    puzzle.is_solved(&puzzle.coloring.apply(seen, &grip.inverse()))
}

/// The fewest terms that solve `start`, if any do. The outer `None` is for too many states.
fn distance(puzzle: &Puzzle, terms: &[Sequence], start: &State) -> Option<Option<usize>> {
    let (mut level, mut seen) = (vec![start.clone()], FxHashSet::from_iter([start.clone()]));
    for depth in 0.. {
        if level.is_empty() || level.iter().any(|state| is_solved(puzzle, state)) {
            return Some((!level.is_empty()).then_some(depth));
        }
        (seen.len() < MAX_STATES).then_some(())?;
        let next =
            level.iter().cartesian_product(terms).map(|(from, term)| after(puzzle, from, term));
        level = next.filter(|state| seen.insert(state.clone())).collect();
    }
    None
}

#[test]
fn a_position_in_any_grip_gets_a_shortest_true_solution() {
    // How often the pieces were renamed, the frame had slots, and there was no solution.
    let mut ways = [0; 3];
    for seed in 0..250 {
        let (mut puzzle, rng) = (random_puzzle(seed, 4), &mut Rng::with_seed(seed));
        let Some(last) = puzzle.moves.pop().filter(|_| !puzzle.moves.is_empty()) else { continue };
        puzzle.rotations.push(Move { name: "y".into(), ..last });
        puzzle.settle_frame(Some("core".into()));
        let ids = puzzle.moves.len() + 1;
        let mut walk = |length, ids| -> Sequence {
            (0..length)
                .map(|_| Power { of: MoveId::new(rng.usize(..ids)), amount: rng.i64(1..3) })
                .collect()
        };
        let terms = (0..3).map(|nth| walk(1 + nth % 2, ids - seed as usize % 2)).collect_vec();
        let metric =
            Metric { name: "m".into(), title: None, rule: MetricRule::Listed(terms.clone()) };
        let solved = (puzzle.coloring.solved.clone(), Transformation::identity(&puzzle.twists));
        for scramble in (0..3).map(|_| walk(4, ids)) {
            let (start, held) =
                (after(&puzzle, &solved, &scramble), puzzle.scrambled(&scramble).unwrap());
            let Some(expected) = distance(&puzzle, &terms, &start) else { continue };
            let is_renamed = !puzzle.is_regripped_by(&metric) && puzzle.upright(&held).is_some();
            ways[usize::from(!is_renamed)] += usize::from(held.grip.is_some());
            let settings = Settings { insist: true, ..Settings::default() };
            let answers = HeldSolver::new(Arc::new(puzzle.clone()), &metric, None, settings).solve(
                &[held],
                (&|_| None, 0),
                &Control::default(),
            );
            match answers.unwrap().remove(0) {
                Answer::Solved { solutions, length, .. } => {
                    assert_eq!(Some(length), expected, "seed {seed}");
                    let end = after(&puzzle, &start, &Sequence::joined(&solutions[0]));
                    assert!(is_solved(&puzzle, &end), "seed {seed}");
                }
                Answer::Unsolvable(_) if expected.is_none() => ways[2] += 1,
                other => panic!("seed {seed}: {other:?}, and not {expected:?}"),
            }
        }
    }
    assert!(ways.iter().all(|&count| count > 20), "{ways:?}");
}

#[test]
fn a_table_in_one_grip_has_the_distances_of_all_grips() {
    let mut compared = 0;
    for seed in 0..150 {
        let mut puzzle = random_puzzle(seed, 4);
        let Some(last) = puzzle.moves.pop().filter(|_| !puzzle.moves.is_empty()) else { continue };
        let Ok(grips @ 2..7) = i64::try_from(last.transformation.order()) else { continue };
        puzzle.rotations.push(Move { name: "y".into(), ..last });
        puzzle.settle_frame(Some("core".into()));
        let y = |amount| Power { of: MoveId::new(puzzle.moves.len()), amount };
        let turn = Power { of: MoveId::new(0), amount: 1 };
        let sides = (0..grips).map(|side| Sequence::from_iter([y(side), turn, y(1 - side)]));
        let terms = sides.flat_map(|term| [term.inverse(), term]).collect_vec();

        let solved = (puzzle.coloring.solved.clone(), Transformation::identity(&puzzle.twists));
        let mut level =
            (0..grips).map(|side| after(&puzzle, &solved, &y(side).into())).collect_vec();
        let (mut seen, mut expected) =
            (level.iter().cloned().collect::<FxHashSet<_>>(), Vec::new());
        while !level.is_empty() && seen.len() < MAX_STATES {
            expected.push(level.len() as u64);
            let next = level.iter().cartesian_product(&terms).map(|it| after(&puzzle, it.0, it.1));
            level = next.filter(|state| seen.insert(state.clone())).collect();
        }
        if level.is_empty() {
            let rule = MetricRule::Listed(terms);
            puzzle.metrics = vec![Metric { name: "m".into(), title: None, rule }];
            let mut options = AnalysisOptions::default();
            options.metrics = vec!["m".into()];
            let analysis = puzzengine_search::analysis::analyze(
                &puzzle,
                &options,
                &puzzengine_search::store::Alone,
            )
            .unwrap();
            let counts = analysis.tables[0].counts.iter().map(|count| count * grips as u64);
            assert_eq!(counts.collect_vec(), expected, "seed {seed}");
            compared += usize::from(expected.len() > 2);
        }
    }
    assert!(compared > 20, "{compared}");
}
