//! Additive tables, against the oracle.

use std::sync::Arc;

use fastrand::Rng;
use itertools::Itertools;
use puzzengine::testing::parse_puzzle;
use puzzengine_model::testing::distances;
use puzzengine_model::{Activity, Control, Event};
use puzzengine_solve::{Answer, Settings, Solver};

/// A ring of seven cells with random further ways, a gap, and perhaps tiles that are alike.
fn tray(rng: &mut Rng) -> String {
    let chords = (1..=7).tuple_combinations().filter(|(a, b)| b - a > 1 && rng.usize(..7) == 0);
    let ways = (1..7).map(|it| (it, it + 1)).chain(chords).chain([(1, 7)]).unique().collect_vec();
    let slides = ways
        .iter()
        .map(|(a, b)| format!("move M{a}_{b} = ({a} {b})\nrequire gap in {a} before M{a}_{b}"));
    let terms = ways.iter().map(|(a, b)| format!("M{a}_{b}*{} M{a}_{b}'", rng.usize(1..=2)));
    let (slides, terms) = (slides.format("\n"), terms.format(" ").to_string());
    let alike = ["", "color red = 1 2"][rng.usize(..2)];
    format!("orbit cells {{ 1..7 }}\ncolor gap = 7\n{alike}\n{slides}\nmetric m = {terms}")
}

#[test]
fn sliding_puzzles_get_shortest_solutions() {
    let mut tabled = 0;
    for seed in 0..25 {
        let rng = &mut Rng::with_seed(seed);
        let puzzle = parse_puzzle(&tray(rng)).unwrap();
        let oracle = distances(&puzzle, &puzzle.metrics[0], &puzzle.goals(), 6000).unwrap();
        let positions = rng.choose_multiple(oracle.keys().sorted().cloned(), 8);
        let (told, heard) = std::sync::mpsc::channel();
        let control = Control::default().with_listener(move |event| {
            if let Event::Progress { activity: Activity::Pattern { .. }, .. } = event {
                told.send(()).unwrap();
            }
        });
        let settings = Settings { insist: seed % 2 == 0, ..Settings::default() };
        let mut solver =
            Solver::keyed_up_to(0, Arc::new(puzzle.clone()), &puzzle.metrics[0], settings).unwrap();
        for (position, answer) in
            positions.iter().zip(solver.solve(&positions, 0, &control).unwrap())
        {
            let Answer::Solved { length, optimal: true, .. } = answer else {
                panic!("seed {seed}: {answer:?}")
            };
            assert_eq!(length, oracle[position], "seed {seed}");
        }
        tabled += heard.try_iter().take(1).count();
    }
    assert!(tabled > 15, "{tabled}");
}
