use fastrand::Rng;
use puzzengine_model::testing::random_puzzle;
use puzzengine_model::{MoveId, Power, Sequence};

use crate::language::built_in::{built_in, built_in_names};
use crate::language::{Severity, read_cycles, read_listing, read_sequence};
use crate::testing::parse_puzzle;

#[test]
fn whatever_is_written_reads_back() {
    for seed in 0..1000 {
        let (mut puzzle, rng) = (random_puzzle(seed, 9), &mut Rng::with_seed(seed));
        let mut names = ["R", "R2", "R21", "R1", "2R", "2R2", "RR", "R2R", "Я"];
        rng.shuffle(&mut names);
        puzzle.moves.iter_mut().zip(names).for_each(|(each, name)| each.name = name.into());
        let power = |_| Power {
            of: MoveId::new(rng.usize(..puzzle.moves.len())),
            amount: rng.i64(-23..=23),
        };
        let sequence: Sequence = (0..seed % 8).map(power).collect();
        let effect = puzzle.effect(&sequence);
        let position = puzzle.coloring.apply(&puzzle.coloring.solved, &effect);

        let read = read_sequence(&puzzle, &puzzle.write_sequence(&sequence)).unwrap();
        let sizes = |sequence: &Sequence| {
            sequence.powers.iter().map(|power| (power.of, power.amount.abs())).collect::<Vec<_>>()
        };
        assert_eq!(
            (sizes(&read), &puzzle.effect(&read)),
            (sizes(&sequence), &effect),
            "seed {seed}"
        );
        assert_eq!(
            read_cycles(&puzzle, &puzzle.write_cycles(&effect)).unwrap(),
            effect,
            "seed {seed}"
        );
        assert_eq!(
            read_listing(&puzzle, &puzzle.write_position(&position)).unwrap(),
            position,
            "seed {seed}"
        );
    }
}

const EVERY_STATEMENT: &str = "puzzle \"T\"\norbit p twist 3 { a..f }\norbit q { q1..q4 }\nmove R = (a b+1 c-1) (q1..q3)
move 2R = (d e f)\ncolors q = x*2 y*2\ncolor z = p except a\ncolor w = rest\nignore twist b..f\nignore pieces a
interchangeable x y\nmetric m \"M\" = R' 2R^-2 [R, (R 2R)2] [R: R]\nmetric turn
sequence s = R t2
sequence t = [R, 2R]
stage \"S\" = solve { a q } orient { p except a } using { s R2 }\n";

const EVERY_EXTENSION: &str = "puzzle \"[n]\"\nparameter n = 4 in 2..9\nparameter k = n/2 + 1
orbit p twist [2*n] { p1..p[n] }\norbit q { a..e }\nrotation y = (p1..p[n]) (a b)\nrotation z := y2
for i in 1..n - 1, j in 0..1 {\n  if j and i != 2 { move M[i] = (p[i]+[i - k] p[i + 1]) (c) } else if not j {
  sequence s[i] = [y^[-i]: M1] }\n}\nmove N = for i in 1..2 { (p[i]+1) } (d e)\nmove O := [y: N]
color bar = p1 p2\nshow twist mod 2 = p1 p2\ntwisted p2+1 p3..p4-1\nignore pieces a b
solved in any rotation\nsolved also = (d e)\nsolved also := N\nsolved also = q: ? ? d c e
bandage c p3\nforbid ? in { c d }\nrequire { bar d } in p1 before N M1\nmetric m = N*2 (O y)*[k]\n";

fn mutate(text: &str, rng: &mut Rng) -> String {
    let scraps: Vec<&str> = "( ) [ ] { } \" “ ” = , .. + - * ^ ' : ; ? # \n \r \0 \u{FEFF} é 角 0 7 99999999999999999999 rest except twist move orbit := % / < ! -1 [n] [-n] for if else in not before"
        .split(' ')
        .chain([" "])
        .collect();
    let mut characters: Vec<char> = text.chars().collect();
    for _ in 0..rng.usize(1..4) {
        let start = rng.usize(..=characters.len());
        let end = (start + rng.usize(..4).pow(2)).min(characters.len());
        let scrap = if rng.bool() { scraps[rng.usize(..scraps.len())] } else { "" };
        characters.splice(start..end, scrap.chars());
    }
    characters.into_iter().collect()
}

#[test]
fn a_damaged_file_is_read_or_gets_an_error_with_a_hint() {
    damage_files(300);
}

#[test]
#[ignore = "reads thousands of files"]
fn many_damaged_files_are_read_or_get_an_error_with_a_hint() {
    damage_files(4000);
}

fn damage_files(count: u64) {
    let mut texts: Vec<&str> =
        built_in_names().filter_map(built_in).map(|(_, text)| text).collect();
    // The larger ones would take most of the time, and add little.
    texts.retain(|text| text.len() < 1200 && !text.contains("include"));
    for text in [EVERY_STATEMENT, EVERY_EXTENSION] {
        super::puzzle(text);
        texts.extend([text; 24]);
    }
    let mut refused = 0;
    for seed in 0..count {
        let rng = &mut Rng::with_seed(seed);
        let text = mutate(texts[rng.usize(..texts.len())], rng);
        let Err(error) = parse_puzzle(&text) else { continue };
        refused += 1;
        assert!(
            error.diagnostics().iter().any(|each| each.severity() == Severity::Error),
            "{text}"
        );
        assert!(error.diagnostics().iter().all(|each| each.hint().is_some()), "{error}");
        #[cfg(feature = "cli")]
        assert!(!crate::report::draw_diagnostics(error.diagnostics(), false).is_empty());
    }
    assert!((count / 2..count - count / 80).contains(&refused), "{refused}");
}

#[test]
fn a_damaged_fragment_is_read_or_gets_an_error() {
    damage_fragments(1500);
}

#[test]
#[ignore = "reads thousands of fragments"]
fn many_damaged_fragments_are_read_or_get_an_error() {
    damage_fragments(8000);
}

fn damage_fragments(count: usize) {
    let puzzle = parse_puzzle(EVERY_STATEMENT).unwrap();
    for seed in 0..count {
        let text =
            ["R' 2R^-2 [R, (R 2R)2]", "(a b+1) (q1..q3)", "p: z z z ? z z; q: x y x y"][seed % 3];
        let text = mutate(text, &mut Rng::with_seed(seed as u64));
        let errors = [
            read_sequence(&puzzle, &text).err(),
            read_cycles(&puzzle, &text).err(),
            read_listing(&puzzle, &text).err(),
        ];
        assert!(
            errors.iter().flatten().all(|error| error.to_string().contains("hint: ")),
            "{text}"
        );
    }
}
