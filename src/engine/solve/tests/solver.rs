//! The solver as a whole, against the plain search.

use std::sync::Arc;

use fastrand::Rng;
use itertools::Itertools;
use puzzengine::testing::{load_puzzle, read_cycles};
use puzzengine_model::testing::{all_positions, distances_to, random_puzzle};
use puzzengine_model::{Activity, Control, Event, Position, Puzzle, Stop};
use puzzengine_solve::{Answer, Settings, Solver, Unsolvable};

/// The pieces of each orbit, shuffled and twisted a little or a lot.
fn taken_apart(puzzle: &Puzzle, mut position: Position, rng: &mut Rng) -> Position {
    for orbit in puzzle.orbits.iter() {
        let pieces = &mut position.pieces[orbit.slot_range.clone()];
        if rng.u8(..3) == 0 {
            rng.shuffle(pieces);
        }
        let piece = &mut pieces[rng.usize(..pieces.len())];
        if rng.u8(..3) == 0 {
            piece.twist = rng.u32(..puzzle.coloring.shown_twists[piece.kind.index()]);
        }
    }
    position
}

#[test]
fn every_metric_leads_to_any_target_from_just_where_it_can() {
    let mut seen = [0; 7];
    for seed in 0..250 {
        let (puzzle, rng) = (random_puzzle(seed, 4), &mut Rng::with_seed(seed));
        let coloring = &puzzle.coloring;
        let Some(all) = all_positions(coloring, &puzzle.generators(), 1000) else { continue };
        let sorted = all.iter().sorted().collect_vec();
        for metric in &puzzle.metrics {
            let mut draw = || taken_apart(&puzzle, sorted[rng.usize(..all.len())].clone(), rng);
            let (positions, target) = ([(); 4].map(|()| draw()), (seed % 2 == 1).then(draw));
            let terms = metric.terms(&puzzle).unwrap().into_iter().map(|term| term.transformation);
            let known = distances_to(
                coloring,
                &terms.collect_vec(),
                target.as_ref().unwrap_or(&coloring.solved),
            );
            let max_depth = (seed % 3 == 0).then_some(2);
            let settings = Settings { target, max_depth, ..Settings::default() };
            let mut solver = Solver::new(Arc::new(puzzle.clone()), metric, settings).unwrap();
            let answers =
                solver.solve(&positions, 0, &Control::default().with_memory(1 << 28)).unwrap();
            for (position, answer) in positions.into_iter().zip(answers) {
                let class = coloring.canonical(position);
                let distance = known.get(&class).copied();
                let (kind, holds) = match answer {
                    Answer::Solved { solutions, optimal, .. } => {
                        let is_allowed = max_depth.is_none() || distance <= max_depth;
                        (0, optimal && is_allowed && distance == Some(solutions[0].len()))
                    }
                    Answer::NotFound { lower_bound, .. } => {
                        (1, lower_bound == 3 && distance > Some(2))
                    }
                    Answer::Unsolvable(_) if distance.is_some() => (0, false),
                    Answer::Unsolvable(Unsolvable::Objection(_)) => (2, !all.contains(&class)),
                    Answer::Unsolvable(Unsolvable::OutsideMetric { .. }) => {
                        (3, all.contains(&class))
                    }
                    Answer::Unsolvable(Unsolvable::Excluded { .. }) => (
                        4,
                        !all.contains(&class)
                            && !puzzengine::testing::count(&puzzle).laws_are_complete(),
                    ),
                    Answer::Unsolvable(Unsolvable::Target(_)) => (5, all.contains(&class)),
                    Answer::Unsolvable(Unsolvable::Apart) => (6, seed % 2 == 1),
                    Answer::Unsolvable(why) => {
                        panic!("{why:?} needs rules or several solved positions")
                    }
                };
                assert!(holds, "seed {seed}, metric {}, kind {kind}", metric.name);
                seen[kind] += 1;
            }
        }
    }
    assert!(seen.iter().all(|&cases| cases >= 10), "{seen:?}");
}

#[test]
fn an_interrupt_keeps_what_is_solved_and_says_what_is_ruled_out() {
    let puzzle = load_puzzle("dualcircle").unwrap();
    // Jaap Scherphuis's table of sequences gives the second 12 turns.
    let positions = ["(g+1)", "(i+1) (l+2)"].map(|it| {
        puzzle.coloring.apply(&puzzle.coloring.solved, &read_cycles(&puzzle, it).unwrap())
    });
    let control = Control::default();
    let canceller = control.clone();
    let tell = move |event: &Event| {
        if let Event::Progress { activity: Activity::Round { length: 10, .. }, .. } = event {
            canceller.cancel();
        }
    };
    let mut solver =
        Solver::new(Arc::new(puzzle.clone()), &puzzle.metrics[0], Settings::default()).unwrap();
    let answers = solver.solve(&positions, 0, &control.with_listener(tell)).unwrap();
    assert!(matches!(answers[0], Answer::Solved { optimal: true, .. }));
    assert_eq!(
        answers[1],
        Answer::NotFound {
            lower_bound: 10,
            upper_bound: None,
            stopped: Some(Stop::Cancelled),
            is_solvable: true
        }
    );
}
