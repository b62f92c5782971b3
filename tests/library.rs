//! The public interface, as a user of the crate calls it.

use std::io::Read;
use std::ops::ControlFlow;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use fastrand::Rng;
use itertools::Itertools;
use puzzengine::*;

fn scrambled(puzzle: &Puzzle, moves: &str) -> Position {
    puzzle.position(Given::Scramble(moves)).unwrap()
}

#[test]
fn moves_one_at_a_time_make_what_the_whole_scramble_does() {
    let rng = &mut Rng::with_seed(1);
    for (name, moves) in [
        ("3x3x3", "U R' F2 M E' x y Rw"),
        ("2x2x2", "U R F D x y'"),
        ("pyraminx", "U R' L u r'"),
        ("turnstile", "L R2"),
    ] {
        let (puzzle, moves) = (Puzzle::load(name).unwrap(), moves.split(' ').collect_vec());
        let mut options = SolveOptions::default();
        options.time = Some(Duration::from_millis(1));
        let mut solver = puzzle.solver(&options).unwrap();
        for _ in 0..6 {
            let chosen = (0..5).map(|_| moves[rng.usize(..moves.len())]).collect_vec();
            let step =
                |at: Position, text: &&str| at.apply(&puzzle.sequence(text).unwrap()).unwrap();
            let position = chosen.iter().fold(puzzle.solved(), step);
            assert_eq!(position, scrambled(&puzzle, &chosen.join(" ")), "{name}: {chosen:?}");

            let read = position.puzzle().position(Given::Position(&position.to_string())).unwrap();
            assert_eq!(read, position, "{name}: {chosen:?}");
            let solution = solver.solve(&read).unwrap().sequence().unwrap().unwrap();
            for start in [&read, &position] {
                assert!(
                    start.apply(&solution).unwrap().is_solved(),
                    "{name}: {chosen:?}, {solution}"
                );
            }
        }
    }
}

#[test]
fn a_position_serves_another_reading_of_its_puzzle_and_no_other_puzzle() {
    let [one, same, other] = ["floppy", "floppy", "novice"].map(|name| Puzzle::load(name).unwrap());
    let solve = |puzzle: &Puzzle| {
        puzzle.solver(&SolveOptions::default()).unwrap().solve(&scrambled(&one, "R F"))
    };
    assert_eq!(solve(&same).unwrap().solutions(), ["F R"]);
    assert_eq!(solve(&other).unwrap_err().kind(), ErrorKind::Input);
    assert!(other.solved().apply(&one.sequence("F").unwrap()).is_err());
}

#[test]
fn a_solver_builds_no_table_twice() {
    let (puzzle, built) = (Puzzle::load("turnstile").unwrap(), Arc::new(Mutex::new(Vec::new())));
    let (mut options, heard) = (SolveOptions::default(), Arc::clone(&built));
    options.control = Control::default().with_listener(move |event| {
        if let Event::Progress { activity: Activity::Sphere { distance }, share: 0.0 } = event {
            heard.lock().unwrap().push(*distance);
        }
    });
    let mut solver = puzzle.solver(&options).unwrap();
    for scramble in puzzle.scrambler(&ScrambleOptions::default()).unwrap().draw(4).unwrap() {
        assert_eq!(solver.solve(&scramble.position().unwrap()).unwrap().solutions().len(), 1);
    }
    let built = built.lock().unwrap();
    assert!(built.len() > 3 && built.iter().all_unique(), "{built:?}");
}

#[test]
fn all_long_work_names_what_stopped_it() {
    let [plain, ruled] = ["novice", "bicube"].map(|name| Puzzle::load(name).unwrap());
    let cancelled = Control::default();
    cancelled.cancel();
    let late = Control::default().with_time(Duration::ZERO);
    for (control, kind, cutoff) in [
        (cancelled, ErrorKind::Cancelled, Cutoff::Interrupted),
        (late, ErrorKind::Time, Cutoff::Time),
    ] {
        macro_rules! with {
            ($options:ty) => {{
                let mut options = <$options>::default();
                options.control = control.clone();
                options
            }};
        }
        for (puzzle, far) in [(&plain, "R L R L"), (&ruled, "U F2 R F' U' R' F' R")] {
            assert_eq!(
                puzzle.analyze(&with!(AnalysisOptions)).unwrap().tables[0].cutoff,
                Some(cutoff)
            );
            assert_eq!(puzzle.graph(&with!(GraphOptions)).err().unwrap().kind(), kind);
            assert_eq!(puzzle.scrambler(&with!(ScrambleOptions)).err().unwrap().kind(), kind);
            let mut options = with!(SolveOptions);
            options.optimal = true;
            let answer = puzzle.solver(&options).unwrap().solve(&scrambled(puzzle, far)).unwrap();
            assert_eq!(answer.stopped(), Some(kind));
        }
        assert_eq!(ruled.count_with(&with!(CountOptions)).unwrap().positions(), None);
        assert_eq!(plain.algs(&with!(AlgsOptions)).unwrap_err().kind(), kind);
        assert_eq!(plain.method(&with!(MethodOptions)).err().unwrap().kind(), kind);
        assert_eq!(plain.sample(9, &with!(SampleOptions)).unwrap_err().kind(), kind);
    }
}

#[test]
fn when_the_time_is_up_a_solution_is_not_called_shortest() {
    let (puzzle, mut options) = (Puzzle::load("turnstile").unwrap(), SolveOptions::default());
    options.control = Control::default().with_time(Duration::ZERO);
    let outcome = puzzle.solve(Given::Scramble("L R2 L' R L2 R' L R"), &options).unwrap();
    assert!(matches!(outcome, Outcome::Solved { optimal: false, .. }), "{outcome:?}");
}

/// Gives a few bytes at a time, as a slow pipe does.
struct Trickle<'a>(&'a [u8], Rng);

impl Read for Trickle<'_> {
    fn read(&mut self, bytes: &mut [u8]) -> std::io::Result<usize> {
        let most = self.1.usize(1..8).min(bytes.len());
        self.0.read(&mut bytes[..most])
    }
}

#[test]
fn a_batch_gives_the_same_however_its_bytes_come() {
    let puzzle = Puzzle::load("floppy").unwrap();
    let answers = |batch: Batch| {
        let mut said = Vec::new();
        let hear = |lines: &[Line]| {
            said.extend(lines.iter().map(|line| serde_json::to_value(line).unwrap()));
            ControlFlow::Continue(())
        };
        puzzle.solver(&SolveOptions::default()).unwrap().solve_batch(batch, hear).unwrap();
        said
    };
    let list = "\u{FEFF}# é\n1. R F\n   L\n\n2. R Q\n3. B’\n\n\t F\nL";
    let file = "# é\n\nScrambleAlg one\nR F\nEnd\nScrambleAlg two\nL\nEnd\n";
    for (text, lines) in [(list, &[2, 5, 6, 9][..]), (file, &[3, 6])] {
        let whole = answers(Batch::new("in", text.as_bytes()));
        assert_eq!(whole.iter().map(|it| it["line"].as_u64().unwrap()).collect_vec(), lines);
        for (end, seed) in ["\n", "\r\n", "\r"].into_iter().cartesian_product(0..20) {
            let text = text.replace('\n', end);
            let trickle = Trickle(text.as_bytes(), Rng::with_seed(seed));
            assert_eq!(answers(Batch::new("in", trickle)), whole, "{end:?}, seed {seed}");
        }
    }
}

#[test]
fn an_analysis_prints_and_serialises_alike_whatever_found_it() {
    let puzzle = Puzzle::load("rashkey").unwrap();
    let forms = [
        (None, 1 << 30),
        (Some(Engine::Matrix), 1 << 30),
        (Some(Engine::Keyed), 1 << 30),
        (Some(Engine::TwoBit), 40 << 20),
    ];
    let forms = forms.map(|(engine, memory)| {
        let mut options = AnalysisOptions::default();
        (options.engine, options.memory) = (engine, Some(memory));
        let analysis = puzzle.analyze(&options).unwrap();
        (analysis.to_string(), serde_json::to_string(&analysis).unwrap())
    });
    assert!(forms[0].0.contains("44,100 positions") && forms.iter().all_equal(), "{forms:?}");
}
