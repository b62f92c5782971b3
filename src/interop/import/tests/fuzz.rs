//! Seeded mutations of sound files. None may panic, and whatever loads must convert and load again.

use fastrand::Rng;
use itertools::Itertools;
use puzzengine_model::{MoveId, Power, Sequence};

use super::Dialect::{self, KPuzzle, Ksolve, KsolvePlusPlus, Twsearch};
use super::ksolve_plus_plus::{BASE, STATEMENTS};
use super::round_trips::{check_exports, first_levels};
use super::scrambles::{FOR_DEF, FOR_TWS, PATTERN};
use super::{DEF, JSON, TWS, read};
use crate::interop::{Target, read_scrambles, read_target, to_gap, to_puz};
use crate::language::{ReadError, Source, read_sequence};
use crate::testing::parse_puzzle;

const SPLINTERS: &str = "0 1 2 3 4 -1 255 65535 2147483647 9223372036854775807 1e9 ? ?1 ' ’ ^ , : # \\ \" \
    ( ) [ ] { } / // + - _ . é ² \u{0} \u{FEFF} \u{202E} x y2 Uv L2 R' End Set for rest null \\ud800 \\n";

fn mutated(text: &str, rng: &mut Rng) -> String {
    let runs = text.chars().chunk_by(|&c| if c.is_alphanumeric() { 'a' } else { c });
    let mut words: Vec<String> = runs.into_iter().map(|(_, run)| run.collect()).collect();
    for _ in 0..rng.usize(1..=3) {
        let (at, other) = (rng.usize(..words.len()), rng.usize(..words.len()));
        let splinter = rng.choice(SPLINTERS.split(' ').collect_vec()).unwrap().to_owned();
        let old = words[at].clone();
        match rng.u8(..9) {
            0 => words[at].clear(),
            1 => words[at] = splinter,
            2 => words[at] += &splinter,
            3 => words.swap(at, other),
            4 => words.truncate(at + 1),
            5 => drop(words.splice(at..at, words[other..].iter().take(12).cloned().collect_vec())),
            // A name that changes everywhere at once often leaves the file sound.
            6 => words.iter_mut().filter(|it| **it == old).for_each(|it| *it += &splinter),
            7 => words.iter_mut().filter(|it| **it == old).for_each(|it| it.clone_from(&splinter)),
            _ => words[at] = words[other].clone(),
        }
    }
    words.concat()
}

fn check_error(error: &ReadError) {
    assert!(error.diagnostics().iter().all(|it| it.line() > 0 && !it.message().is_empty()));
}

/// Whether `text` loads.
fn check_definition(text: &str, dialect: Dialect) -> bool {
    let Ok((puzzle, _)) = read(text, dialect).inspect_err(check_error) else { return false };
    if puzzle.twists.len() > 50 || puzzle.twists.iter().any(|&count| count > 300) {
        return true;
    }
    let written = to_puz(&puzzle).text;
    let back = parse_puzzle(&written).unwrap_or_else(|error| panic!("{written}\n{error}"));
    assert_eq!(
        (back.generators(), &back.coloring),
        (puzzle.generators(), &puzzle.coloring),
        "{written}"
    );
    assert_eq!(first_levels(&back, 10), first_levels(&puzzle, 10), "{written}");
    check_exports(&puzzle, 10);
    to_gap(&puzzle, &[]).unwrap();
    let powers = (0..puzzle.moves.len()).map(MoveId::new).cartesian_product([1, -1, 2]);
    let all: Sequence = powers.map(|(of, amount)| Power { of, amount }).collect();
    let printed = read_sequence(&puzzle, &puzzle.write_sequence(&all)).unwrap();
    assert_eq!(puzzle.effect(&printed), puzzle.effect(&all));
    true
}

fn fuzz(seeds: std::ops::Range<u64>) {
    let plus_plus = format!("{BASE}{STATEMENTS}");
    let cases = [
        (TWS, Twsearch, FOR_TWS),
        (DEF, Ksolve, FOR_DEF),
        (&plus_plus, KsolvePlusPlus, "MaxDepth 3\nScramble s\nP\n?2 1 4 3\n0 ? 1 0\nEnd"),
        (JSON, KPuzzle, PATTERN),
    ];
    for (definition, dialect, scrambles) in cases {
        let (puzzle, legend) = read(definition, dialect).unwrap();
        let (scrambles, mut loaded) = (scrambles.replace("Random", ""), 0);
        for seed in seeds.clone() {
            let rng = &mut Rng::with_seed(seed);
            let (text, scrambles) = (mutated(definition, rng), mutated(&scrambles, rng));
            let run = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| {
                let source = Source::new("s", &scrambles);
                let read = read_scrambles(&source, (&puzzle, &legend), &puzzle);
                for scramble in read.inspect_err(check_error).into_iter().flat_map(|it| it.0) {
                    let goal = scramble.demands.goal.map(|goal| goal.repainted(&puzzle));
                    let kinds =
                        |it: &puzzengine_model::Position| it.pieces.iter().counts_by(|it| it.kind);
                    let solved = &goal.as_ref().unwrap_or(&puzzle).coloring.solved;
                    assert_eq!(kinds(&scramble.position.seen), kinds(solved));
                }
                if let Ok((Target::Solved(goal), _)) = read_target(&source, &puzzle, &legend) {
                    first_levels(&goal.repainted(&puzzle), 5);
                }
                check_definition(&text, dialect)
            }));
            loaded +=
                u64::from(run.unwrap_or_else(|_| panic!("seed {seed}:\n{text}\n{scrambles}")));
        }
        assert!(loaded > (seeds.end - seeds.start) / 50, "only {loaded} of {dialect:?} load");
    }
}

#[test]
fn a_few_mutations() {
    fuzz(0..150);
}

#[test]
#[ignore = "takes half a minute"]
fn many_mutations() {
    fuzz(150..5000);
}
