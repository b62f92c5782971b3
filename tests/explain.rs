//! `explain`. The sequences and their effects are from Jaap Scherphuis's Puzzle Page.

use serde_json::{Value, json};

use crate::common::run;

fn explain(puzzle: &str, sequence: &str) -> Value {
    run(&[], &["explain", puzzle, sequence, "--format", "json"]).json(0)
}

#[test]
fn published_turnstile_sequences() {
    for (sequence, cycles, order, turns, steps) in [
        ("L R' L' R", "(c1 c2) (c6 c10) (e1 e10 e6)", "6", 4, 4),
        ("(L R' L' R)2", "(e1 e6 e10)", "3", 8, 8),
        ("(L R' L' R)3", "(c1 c2) (c6 c10)", "2", 12, 12),
        ("(R' L R L')2", "(e1 e10 e6)", "3", 8, 8),
        ("(R L' R' L)2", "(e1 e9 e2)", "3", 8, 8),
        ("(L' R L R')2", "(e1 e2 e9)", "3", 8, 8),
        ("L2 R4 L4", "(c5 c9 c7) (c6 c8 c10) (e5 e8 e11) (e7 e10 e9)", "3", 3, 6),
        (
            "L R L' R L R4 L' R2 L R' L' R L R' L' R",
            "(c7 c9) (c8 c10) (e6 e10 e7 e9) (e8 e11)",
            "4",
            16,
            18,
        ),
        ("", "", "1", 0, 0),
    ] {
        let told = explain("turnstile", sequence);
        let expected = [json!(cycles), json!(order), json!({ "turn": turns, "step": steps })];
        assert_eq!(
            [&told["cycles"], &told["order"], &told["lengths"]],
            expected.each_ref(),
            "{sequence}"
        );
    }
}

#[test]
fn the_sequences_of_the_published_method_have_their_lengths() {
    for (sequence, turns, steps) in [
        ("L R' L'", 3, 3),
        ("R' L R L R", 5, 5),
        ("R3 L4 R3 L2 R", 5, 11),
        ("L2 R2 L2 R2 L", 5, 9),
        ("R2 L2 R3 L' R L", 6, 10),
    ] {
        assert_eq!(
            explain("turnstile", sequence)["lengths"],
            json!({ "turn": turns, "step": steps })
        );
    }
}

/// `B^k` brings a blue section into the hole, where `R` twists it; `R'` then untwists `g`.
#[test]
fn dual_circles_commutator_twists_one_blue_section_against_the_hole() {
    for (k, section) in (1..).zip(["l", "k", "j", "i", "h"]) {
        let cycles = format!("(a+{k}) (f+{}) (g+5) ({section}+1)", 6 - k);
        assert_eq!(explain("dualcircle", &format!("B^{k} R B^-{k} R'"))["cycles"], cycles);
    }
}

const METRICS: &str =
    "orbit o { a..h }\nmove R = (a..f)\nmove U = (f g h)\nmove Half = (a d) (b e) (c f)
metric forward = R U\nmetric even = R2 R4\nmetric pair = (R U) R' Half";

#[test]
fn a_listed_metric_spells_what_it_can() {
    for (sequence, lengths) in [
        ("R'", json!({ "forward": 5, "even": null, "pair": 1 })),
        ("R2'", json!({ "forward": 4, "even": 1, "pair": 2 })),
        ("R R", json!({ "forward": 2, "even": 1, "pair": 10 })),
        ("R3 R U", json!({ "forward": 5, "even": null, "pair": 2 })),
        ("U R6", json!({ "forward": 1, "even": null, "pair": null })),
    ] {
        let told = run(&[("p", METRICS)], &["explain", "p", sequence, "--format", "json"]).json(0);
        assert_eq!(told["lengths"], lengths, "{sequence}");
    }
}

#[test]
fn flags_choose_the_metrics() {
    for (flags, lengths) in [
        (["--metric", "step"], json!({ "step": 5 })),
        (["--moves", "R2 U"], json!({ "turn": 3, "step": 3 })),
        (["--moves", "R"], json!({ "turn": null, "step": null })),
    ] {
        let arguments = [&["explain", "p", "R2 U' R4", "--format", "json"][..], &flags].concat();
        assert_eq!(run(&[("p", METRICS)], &arguments).json(0)["lengths"], lengths, "{flags:?}");
    }
}

#[test]
fn text_and_errors() {
    let (told, refused) = (
        run(&[], &["explain", "dualcircle", "[B2, R]"]),
        run(&[], &["explain", "dualcircle", "R b'"]),
    );
    assert_eq!((told.code, refused.code), (0, 2));
    insta::assert_snapshot!(told.stdout + &refused.stderr);
}

#[test]
fn a_sequence_is_simplified_inverted_and_mirrored() {
    let explain = |arguments: &[&str]| {
        crate::common::run(&[], &[&["explain", "--format=json"], arguments].concat()).json(0)
    };
    for (flag, sequence, expected) in [
        ("--simplify", "R L R' U U2 U D", "L D"),
        ("--invert", "R U F'", "F U' R'"),
        // Sune, and the Sune for the left hand.
        ("--mirror", "R U R' U R U2 R'", "L' U' L U' L' U2 L"),
        ("--mirror=U D", "R U F", "R' D' F'"),
    ] {
        assert_eq!(explain(&["3x3x3", flag, sequence])["sequence"], expected);
    }
    assert_eq!(explain(&["megaminx", "--mirror", "R U F"])["sequence"], "L' U' F'");
    assert_eq!(explain(&["8-puzzle", "--mirror", "L L U R"])["sequence"], "U U L D");
}

#[test]
fn the_order_as_it_looks_passes_over_identical_pieces() {
    let ring =
        [("p.puz", "orbit o { 1..6 }\nmove T = (1..6)\ncolors o = red blue red blue red blue")];
    let found = crate::common::run(&ring, &["explain", "p.puz", "T", "--format=json"]).json(0);
    assert_eq!([&found["order"], &found["visible_order"]], ["6", "2"]);
}
