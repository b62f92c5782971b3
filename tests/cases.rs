//! `cases`, and stages that are solved case by case.

use itertools::Itertools;
use puzzengine::{Given, Puzzle};
use serde_json::{Value, json};

use crate::common::run;

const LAST_LAYER: &str = r#"include "3x3x3"
stage "F2L" = solve { DF DR DB DL FR FL BL BR DFR DLF DBL DRB }
stage "OLL" = orient { UR UF UL UB URF UFL ULB UBR }
stage "Corners" = solve { URF UFL ULB UBR }
stage "Edges" = solve { UR UF UL UB }"#;

fn listed(text: &str, flags: &[&str]) -> Vec<Value> {
    let run = run(&[("p.puz", text)], &[&["cases", "p.puz", "--format=json"], flags].concat());
    run.json(0)["cases"].as_array().unwrap().clone()
}

fn lengths(cases: &[Value]) -> Vec<u64> {
    cases.iter().map(|it| it["length"].as_u64().unwrap()).collect()
}

/// Each algorithm, read back with its adjusting moves, solves the whole of its case.
fn assert_solved(text: &str, cases: &[Value]) {
    let puzzle = Puzzle::parse(text).unwrap();
    for case in cases {
        let position =
            puzzle.position(Given::Position(case["position"].as_str().unwrap())).unwrap();
        for solution in case["solutions"].as_array().unwrap() {
            let sequence = puzzle.sequence(solution.as_str().unwrap()).unwrap();
            assert!(position.apply(&sequence).unwrap().is_solved(), "{case}");
        }
    }
}

#[test]
fn adjusting_moves_join_cases_and_are_free() {
    // By Burnside's lemma, the 24 orders of a ring fall into 3 classes under turns before and after.
    let text =
        "orbit o { a b c d }\nmove T = (a b c d)\nmove S = (a b)\nstage \"All\" = solve { o }";
    let cases = listed(text, &["--stage=1", "--adjust=T", "--solutions=2"]);
    assert_eq!(cases.iter().map(|it| it["count"].as_u64().unwrap()).collect_vec(), [16, 4]);
    assert_eq!(lengths(&cases), [1, 3]);
    assert_solved(text, &cases);
    assert_eq!(listed(text, &["--stage=1"]).len(), 23);
}

#[test]
fn cases_with_rules_and_costs_agree_with_the_table() {
    let text =
        "include \"8-puzzle\"\nparameter n = 2\nparameter m = 3\nstage \"All\" = solve { cells }";
    let priced =
        "include \"floppy\"\nmetric dear = R*3 L F*2 B\nstage \"All\" = solve { corners edges }";
    for (text, metric) in [(text, "--metric=step"), (priced, "--metric=dear")] {
        let table = run(&[("p.puz", text)], &["analyze", "p.puz", metric, "--format=json"]).json(0);
        let counts = table["tables"][0]["counts"].as_array().unwrap().iter().zip(0..).skip(1);
        let expected =
            counts.flat_map(|(count, length)| vec![length; count.as_u64().unwrap() as usize]);
        let cases = listed(text, &["--stage=1", metric]);
        assert_eq!(lengths(&cases), expected.collect_vec());
        assert_solved(text, &cases);
    }
}

#[test]
fn a_title_stays_text_in_every_format() {
    let text = "include \"floppy\"\nstage \"<b>*Edges*\" = orient { edges }";
    let printed = |format| run(&[("p.puz", text)], &["cases", "p.puz", "--stage=1", format]).stdout;
    let sheet = printed("--format=html");
    assert!(sheet.contains("&lt;b&gt;") && sheet.matches("<svg").count() == 15, "{sheet}");
    assert!(!printed("--format=markdown").contains("<b>*Edges*"));
    let records = printed("--format=csv");
    assert_eq!(csv::Reader::from_reader(records.as_bytes()).records().flatten().count(), 15);
    let refused = run(&[("p.puz", text)], &["cases", "p.puz", "--stage=2"]);
    assert!(refused.code == 2 && refused.stderr.contains("has 1 stage"), "{refused:?}");
}

#[test]
#[ignore = "takes some seconds"]
fn the_last_layer_has_its_57_and_4_cases() {
    let oriented = listed(LAST_LAYER, &["--stage=2", "--adjust=U"]);
    assert_eq!((oriented.len(), lengths(&oriented)[0]), (57, 6));
    // The two U permutations and H take 9 turns, and Z 12.
    let edges = listed(LAST_LAYER, &["--stage=4", "--adjust=U"]);
    assert_eq!(lengths(&edges), [9, 9, 9, 12]);
    let two_faces =
        listed(LAST_LAYER, &["--stage=4", "--adjust=U", "--moves=R U", "--solutions=2"]);
    assert_solved(LAST_LAYER, &two_faces);
    let solutions = two_faces.iter().flat_map(|it| it["solutions"].as_array().unwrap()).join(" ");
    assert!(!solutions.contains(['F', 'B', 'L', 'D']) && solutions.matches('"').count() == 16);
}

#[test]
#[ignore = "takes some seconds"]
fn a_stage_with_few_cases_needs_no_table() {
    let text = "include \"3x3x3\"\nstage \"Cross\" = solve { DF DR DB DL }\nstage \"Pair\" = solve { FR DFR }";
    let stage =
        &run(&[("p.puz", text)], &["method", "p.puz", "--format=json"]).json(1)["stages"][1];
    let counts = [(0, 1), (3, 6), (4, 15), (5, 69), (6, 162), (7, 107), (8, 24)];
    let counts = counts.map(|(length, cases)| json!({ "length": length, "cases": cases }));
    assert_eq!((&stage["cases"], &stage["table"]["distances"]), (&json!("384"), &json!(counts)));
}
