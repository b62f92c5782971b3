//! `algs`.

use itertools::Itertools;
use serde_json::{Value, json};

use crate::common::run;
use puzzengine::testing::large;

fn algs(text: &str, arguments: &[&str]) -> Value {
    run(&[("big.puz", text)], &[&["algs", "--format", "json"], arguments].concat()).json(0)
}

fn list(report: &Value) -> &[Value] {
    report["algs"].as_array().unwrap()
}

/// Each of a few of the sequences, read back by `explain`, has the cycles and the length given.
fn check_by_explain(text: &str, report: &Value) {
    for alg in list(report).iter().rev().step_by(list(report).len() / 8) {
        let arguments =
            ["explain", "big.puz", alg["sequence"].as_str().unwrap(), "--format", "json"];
        let told = run(&[("big.puz", text)], &arguments).json(0);
        assert_eq!([&told["cycles"], &told["lengths"]["turn"]], [&alg["effect"], &alg["length"]]);
    }
}

/// Jaap Scherphuis's Puzzle Page has 42 of these. It lacks `(k+2)(l+2)` and its inverse, and takes
/// 9 turns for `(i+3)(k+3)`; those three are from a separate search.
#[test]
fn dual_circle_has_44_effects_on_two_blue_sections() {
    let table = [
        (
            7,
            "(k+1)(l+4) (k+2)(l+2) (k+3) (k+4)(l+4) (k+5)(l+2) (i+1)(k+4) (i+2)(k+2) (i+2)(k+5) (i+3)
             (i+4)(k+1) (i+4)(k+4) (i+5)(k+2) (h+2)(i+2) (h+2)(i+5) (h+4)(i+1) (h+4)(i+4)",
        ),
        (
            8,
            "(j+2) (j+4) (i+1)(k+1) (i+3)(k+3) (i+5)(k+5) (h+1)(l+1) (h+2)(l+2) (h+3)(l+3) (h+4)(l+4)
             (h+5)(l+5)",
        ),
        (9, "(j+3)(l+3) (i+2)(l+4) (i+4)(l+2) (h+2)(k+4) (h+3)(j+3) (h+4)(k+2)"),
        (11, "(j+1)(l+3) (j+2)(k+3) (j+4)(k+3) (j+5)(l+3) (i+3)(j+2) (i+3)(j+4) (h+3)(j+1) (h+3)(j+5)"),
        (12, "(i+1)(l+2) (i+5)(l+4) (h+2)(k+1) (h+4)(k+5)"),
    ];
    let expected = table.iter().flat_map(|&(length, effects)| {
        effects.split_whitespace().map(move |effect| (effect.replace(")(", ") ("), length))
    });
    let report =
        algs("", &["dualcircle", "--within", "h i j k l", "--max-pieces", "2", "--metric", "turn"]);
    let found = list(&report).iter().map(|alg| {
        assert_eq!(alg["optimal"], true);
        (alg["effect"].as_str().unwrap().to_owned(), alg["length"].as_u64().unwrap())
    });
    assert_eq!(found.sorted().collect_vec(), expected.sorted().collect_vec());
    assert_eq!(report["complete"], true);
}

#[test]
fn the_text_groups_inverses_and_mirror_images() {
    let told = |arguments: &[&str]| {
        let run = run(&[], &[&["algs", "dualcircle"], arguments].concat());
        format!("$ {}\n{}{}exit {}\n", arguments.join(" "), run.stdout, run.stderr, run.code)
    };
    let runs = [
        &["--within", "h..l", "--max-pieces", "1"][..],
        &["--within", "blue except g", "--max-pieces", "1", "--max-depth", "7"],
        &["--within", "j", "--max-depth", "7"],
        &["--within", "h"],
        &["--within", "h z"],
        &["--within", ""],
    ];
    insta::assert_snapshot!(runs.map(told).join("\n"));
}

#[test]
fn exchanging_identical_pieces_is_no_effect() {
    // Novice has 4 red and 6 blue corners, and 5 red and 6 blue edges.
    let report = algs("", &["novice", "--max-pieces", "3"]);
    assert_eq!(list(&report).len(), 4 * 6 + 5 * 6);
    assert!(list(&report).iter().all(|alg| alg["pieces"] == 2 && alg["optimal"] == true));
}

#[test]
fn the_default_rises_to_the_fewest_pieces_that_any_effect_has() {
    let report = algs("orbit o { a..e }\nmove A = (a..e)", &["big.puz"]);
    assert_eq!((&report["max_pieces"], list(&report).len()), (&json!(5), 4));
}

#[test]
#[ignore = "takes some seconds"]
fn a_cube_gets_commutators_for_its_3_cycles_and_twists() {
    let text = large::cube(3).lines().map(without_middles).join("\n");
    let report = algs(&text, &["big.puz", "--max-depth", "40", "--memory", "72M"]);
    // 3-cycles of corners and of edges, two and three twisted corners, and two flipped edges.
    assert_eq!(list(&report).len(), 56 * 2 * 9 + 220 * 2 * 4 + 28 * 2 + 56 * 2 + 66);
    assert_cycles_are_commutators(&report);
    assert_eq!((&list(&report)[0]["length"], &report["complete"]), (&json!(8), &json!(true)));
    check_by_explain(&text, &report);
}

/// Twists may get a plain sequence, where that is much shorter.
fn assert_cycles_are_commutators(report: &Value) {
    let cycles =
        list(report).iter().filter(|it| it["effect"].to_string().matches('(').count() == 1);
    assert!(cycles.map(|it| it["sequence"].to_string()).all(|it| it.contains('[')));
}

fn without_middles(line: &str) -> String {
    line.split(" (").filter(|part| !part.contains("middles")).join(" (")
}

#[test]
#[ignore = "takes some twenty seconds"]
fn larger_puzzles_get_commutators() {
    let text = large::megaminx();
    let report = algs(&text, &["big.puz"]);
    assert_eq!(list(&report).len(), 1140 * 2 * 9 + 4060 * 2 * 4 + 190 * 2 + 1140 * 2 + 435);
    assert_cycles_are_commutators(&report);
    check_by_explain(&text, &report);

    // Two beads of different colors, of which there are 10, 9, 10 and 9.
    let report = algs(&large::rings(20), &["big.puz", "--max-pieces", "2"]);
    assert_eq!(list(&report).len(), 100 + 81 + 4 * 90);
}

#[test]
fn algorithms_and_methods_name_the_way_that_the_gap_goes() {
    let is_styled = |text: &Value| text.as_str().unwrap().split(' ').all(|it| "LURD".contains(it));
    let report = algs("", &["8-puzzle"]);
    assert!(list(&report).len() > 10 && list(&report).iter().all(|it| is_styled(&it["sequence"])));
    let method = run(&[], &["method", "8-puzzle", "--format=json"]).json(0);
    assert!(is_styled(&method["stages"][0]["table"]["hardest"]["terms"]));
}
