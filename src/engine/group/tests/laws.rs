//! The laws of small puzzles, against a list of all their arrangements.

use std::collections::BTreeMap;

use fastrand::Rng;
use itertools::Itertools;
use puzzengine::testing::parse_puzzle;
use puzzengine_group::laws::assert_laws_hold;
use puzzengine_model::Puzzle;
use puzzengine_model::testing::random_puzzle;

fn assert_met(tally: &BTreeMap<String, usize>, sorts: &[&str]) {
    assert!(sorts.iter().all(|&sort| tally.contains_key(sort)), "{tally:?}");
}

/// Rings of alike or different pieces. A move turns one, and twists pieces anywhere.
fn random_rings(seed: u64) -> Puzzle {
    let rng = &mut Rng::with_seed(seed);
    let twists = [2, 2, 3, 3, 4, 4, 5, 6, 8, 9, 12][rng.usize(..11)];
    let sizes = (0..rng.usize(1..=3)).map(|_| rng.usize(1..=4)).collect_vec();
    let stride = [1, 1, 1, 2][rng.usize(..4)];
    let mut text = format!("puzzle \"rings {seed}\"\n");
    for (ring, size) in sizes.iter().enumerate() {
        let slots = (0..*size).map(|nth| format!("r{ring}_{nth}")).join(" ");
        text += &format!("orbit r{ring} twist {twists} {{ {slots} }}\n");
        if rng.u8(..5) > 0 {
            text += &format!("color c{ring} = r{ring}\n");
        }
        text += &format!("move M{ring} =");
        for (other, size) in sizes.iter().enumerate() {
            let mut slots = (0..*size).map(|nth| match rng.usize(..size + 1) {
                0 => format!("r{other}_{nth}+{}", rng.u32(1..twists) * stride % twists),
                _ => format!("r{other}_{nth}"),
            });
            text += &format!(" ({})", slots.join(if other == ring { " " } else { ") (" }));
        }
        text += "\n";
    }
    parse_puzzle(&text).unwrap_or_else(|error| panic!("{text}{error}"))
}

#[test]
fn random_puzzles_obey_their_laws() {
    let mut tally = BTreeMap::new();
    (0..1500).for_each(|seed| {
        assert_laws_hold(&random_puzzle(seed, 3 + seed as usize % 4), 2000, &mut tally)
    });
    assert_met(&tally, &["complete", "unexplained", "fraction", "class", "place(", "shared("]);
    assert_met(&tally, &["its home", "multiple", "same twist", "linked", "degree 2"]);
}

#[test]
fn random_rings_obey_their_laws() {
    let mut tally = BTreeMap::new();
    (0..500).for_each(|seed| assert_laws_hold(&random_rings(seed), 5000, &mut tally));
    assert_met(&tally, &["complete", "linked", "degree 2", "degree 3", "/2)"]);
}

/// Small groups with cyclic quotients other than the parity, beside a dial that the moves turn.
#[test]
fn classes_obey_their_laws() {
    let groups = [
        ["(a b c)", "(b c d)"],
        ["(a b c)", "(a b) (c d)"],
        ["(a b) (c d)", "(a c) (b d)"],
        ["(a b c d)", "(a c)"],
        ["(a b c d e)", "(b c e d)"],
        ["(a b c d e)", "(b e) (c d)"],
    ];
    let mut tally = BTreeMap::new();
    for ([first, second], twists, turns) in itertools::iproduct!(groups, [2, 3, 4, 6], 0..12) {
        let text = format!(
            "orbit o {{ a..e }}\norbit dial twist {twists} {{ x }}
             move A = {first} (x+{})\nmove B = {second} (x+{})",
            turns / 3 % twists,
            turns % 3 % twists
        );
        assert_laws_hold(&parse_puzzle(&text).unwrap(), 1000, &mut tally);
    }
    assert_met(&tally, &["class", "complete", "unexplained"]);
}

#[test]
#[ignore = "takes some 15 seconds"]
fn many_larger_puzzles_obey_their_laws() {
    let mut tally = BTreeMap::new();
    for seed in 2000..3000 {
        assert_laws_hold(&random_puzzle(seed, 3 + seed as usize % 6), 20_000, &mut tally);
        assert_laws_hold(&random_rings(seed), 20_000, &mut tally);
    }
    assert_met(&tally, &["complete", "unexplained", "degree 3"]);
}
