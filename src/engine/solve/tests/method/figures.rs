//! Known methods, against published figures and plain counting.

use std::collections::HashSet;

use itertools::Itertools;
use puzzengine::testing::small::cube;
use puzzengine::testing::{load_puzzle, parse_puzzle, read_cycles};
use puzzengine_solve::method::{Finding, Outcome};

use super::{checked, distances};

fn counts(outcome: &Outcome) -> Vec<u64> {
    distances(outcome).iter().map(|&(_, count)| count).collect()
}

#[test]
fn the_shipped_methods_work() {
    // 10! / (2^5 5!) pairings, 11! / 6! placings of five edges, and 5! orders of the lozenges.
    for (name, cases) in [
        ("turnstile", &[945, 55_440, 120][..]),
        ("avenger", &[945, 55_440]),
        ("dualcircle", &[46_656, 7776, 6]),
    ] {
        let check = checked(&load_puzzle(name).unwrap(), "turn");
        let found = check.stages.iter().map(|stage| counts(stage).iter().sum::<u64>());
        assert_eq!((check.works(), &found.collect_vec()[..]), (Some(true), cases), "{name}");
    }
}

/// The effects are those on Jaap Scherphuis's page.
#[test]
fn the_shipped_sequences_do_what_is_published() {
    let puzzle = load_puzzle("turnstile").unwrap();
    let effects = puzzle.sequences.iter().map(|each| puzzle.effect(&each.phrase.sequence));
    let published = ["(e1 e6 e10)", "(e1 e9 e2)", "(c7 c9) (c8 c10) (e6 e10 e7 e9) (e8 e11)"];
    assert!(effects.eq(published.map(|cycles| read_cycles(&puzzle, cycles).unwrap())));
}

/// Thistlethwaite's first two phases have 2,048 and 1,082,565 cases, and take 7 and 10 turns.
#[test]
#[ignore = "takes some seconds"]
fn the_first_phases_of_thistlethwaites_method() {
    let stages = "stage \"Edges\" = orient { edges }
        stage \"Corners and slice\" = orient { corners } gather { fr fl br bl } using { U D R L F2 B2 }";
    let check = checked(&cube(stages), "turn");
    assert_eq!(counts(&check.stages[0]), [1, 2, 25, 202, 620, 900, 285, 13]);
    let second = counts(&check.stages[1]);
    assert_eq!((second.iter().sum::<u64>(), second.len() - 1), (1_082_565, 10));
    assert!(matches!(check.solves, Finding::NotIn(_)));
}

/// Kociemba's two phases have 2,217,093,120 and 19,508,428,800 cases.
#[test]
fn the_group_decides_stages_that_are_too_large_to_tabulate() {
    let with = |moves: &str| {
        let first = "stage \"Domino\" = orient { corners edges } gather { fr fl br bl }";
        let second = format!("stage \"Finish\" = solve {{ corners edges }} using {{ {moves} }}");
        checked(&cube(&format!("{first}\n{second}")), "turn")
    };
    let check = with("U D R2 L2 F2 B2");
    let cases = check.stages.iter().map(|outcome| match outcome {
        Outcome::TooLarge { cases: Some(cases), .. } => cases.to_string(),
        _ => String::new(),
    });
    assert_eq!(cases.collect_vec(), ["2217093120", "19508428800"]);
    assert_eq!((check.works(), check.worst_case()), (Some(true), None));
    assert!(matches!(with("U D R2 L2").stages[1], Outcome::Impossible(_)));
}

/// The twists of `h` to `l` that Jaap Scherphuis's 42 sequences for Dual Circle make, each standing
/// for its inverse too where that differs. The last is the pair that his table lacks.
const EFFECTS: [&str; 25] = [
    "00014", "00030", "01040", "02020", "02050", "03000", "22000", "25000", "00200", "01010",
    "03030", "10001", "20002", "30003", "00303", "02004", "20040", "30300", "00103", "00230",
    "03200", "30100", "01002", "20010", "00022",
];

/// He says that four of his sequences are enough for the blue ring. They are, and 96 cases need
/// four, with or without the two further effects.
#[test]
fn four_useful_sequences_always_finish_dual_circles_blue_ring() {
    for (listed, count, expected) in
        [(24, 42, [1, 42, 399, 758, 96]), (25, 44, [1, 44, 413, 742, 96])]
    {
        let effects = EFFECTS[..listed]
            .iter()
            .map(|text| text.bytes().map(|digit| digit - b'0').collect_vec())
            .collect_vec();

        // By plain sums of twists.
        let inverses =
            effects.iter().map(|each| each.iter().map(|twist| (6 - twist) % 6).collect());
        let both: HashSet<Vec<u8>> = effects.iter().cloned().chain(inverses).collect();
        let mut within = HashSet::from([vec![0; 5]]);
        let levels = [(); 5].map(|()| {
            let sums = within.iter().cartesian_product(&both);
            let sums = sums
                .map(|(a, b)| a.iter().zip(b).map(|(a, b)| (a + b) % 6).collect())
                .collect_vec();
            let before = within.len();
            within.extend(sums);
            (within.len() - before) as u64
        });
        assert_eq!((both.len(), &levels[..4], levels[4]), (count, &expected[1..], 0));

        // As a stage, with each effect as one step.
        let moves = effects.iter().enumerate().map(|(nth, each)| {
            let cycles = "hijkl".chars().zip(each).map(|(slot, twist)| format!("({slot}+{twist})"));
            format!("move X{nth}_ = {}\n", cycles.format(" "))
        });
        let text = format!(
            "orbit blue twist 6 {{ h..l }}\n{}stage \"Blue\" = solve {{ blue }}",
            moves.format("")
        );
        assert_eq!(counts(&checked(&parse_puzzle(&text).unwrap(), "step").stages[0]), expected);

        // Those are all the cases that the moves reach with the red ring and `g` solved.
        let count = |text| {
            puzzengine::testing::count(&parse_puzzle(text).unwrap()).positions().cloned().unwrap()
        };
        let seen = count(
            "orbit red twist 6 { a..f }\norbit blue twist 6 { g..l }
            move R = (a..f) (g+1)\nmove B = (g..l) (a+1)\ncolor red = red\ncolor blue = blue",
        );
        assert_eq!(seen / 6u32.pow(7), expected.iter().sum::<u64>().into());
    }
}
