//! `solve` for more than one shortest solution of the whole puzzle.

use itertools::Itertools;
use serde_json::{Value, json};

use crate::common::run;

fn solve(arguments: &[&str]) -> Value {
    run(&[], &[&["solve", "--format=json"], arguments].concat()).json(0)
}

#[test]
fn slack_lists_longer_solutions_by_rising_length() {
    // The two moves make a ring of six positions, so the other way round is all that is left.
    let ring = [("p.puz", "orbit o { a b c }\nmove A = (a b)\nmove B = (b c)")];
    let list = |flag| run(&ring, &["solve", "p.puz", "--scramble=A B", flag]).stdout;
    assert_eq!(list("--slack=1"), "B A\n1 solution in metric `turn`: 1 of 2 moves\n");
    assert_eq!(
        list("--slack=9"),
        "B A\nA B A B\n2 solutions in metric `turn`: 1 of 2 moves, 1 of 4 moves\n"
    );
    assert_eq!(list("--solutions=2"), list("--slack=9"));
    assert!(list("--solutions=3").starts_with("B A\nA B A B\n2 solutions"));
}

#[test]
fn moves_that_commute_come_in_one_order() {
    let found = solve(&["3x3x3", "--scramble=R L U", "--slack=2"]);
    assert_eq!((&found["lengths"], &found["complete"]), (&json!([3]), &json!(true)));
}

#[test]
fn a_scramble_file_asks_for_slack() {
    let files = [
        ("p.puz", "orbit o { a b c }\nmove A = (a b)\nmove B = (b c)"),
        ("s.txt", "Slack 2\nScrambleAlg two\nA B\nEnd\n"),
    ];
    let found = run(&files, &["solve", "p.puz", "--input=s.txt", "--format=json"]).json(0);
    assert_eq!(found["results"][0]["solutions"], json!(["B A", "A B A B"]));
}

#[test]
fn a_goal_has_the_published_table_of_the_cross() {
    const CROSS: &str = "--goal=solve { DF DR DB DL }";
    // From Lars Vandenbergh's study of the cross.
    let table = run(&[], &["analyze", "3x3x3", CROSS, "--metric=turn", "--format=json"]).json(0);
    assert_eq!(
        table["tables"][0]["counts"],
        json!([1, 15, 158, 1394, 9809, 46381, 97254, 34966, 102])
    );
    assert_eq!(solve(&["3x3x3", CROSS, "--scramble=U R U R' F"])["solutions"], json!(["F'"]));
    // The rest of the puzzle need not be solvable.
    assert_eq!(
        solve(&["3x3x3", CROSS, "--cycles=(UF DF)", "--moves=F U"])["solutions"],
        json!(["F2"])
    );
}

#[test]
fn a_goal_is_meant_in_the_grip_in_which_the_scramble_ends() {
    for moves in ["--moves=R U F", "--moves=R U F M"] {
        for (scramble, solution) in [("y", ""), ("x R", "R'"), ("z y' R F", "F' R'")] {
            let found = solve(&["3x3x3", "--goal=solve { DF DR }", moves, "--scramble", scramble]);
            assert_eq!(found["solutions"], json!([solution]), "{moves} {scramble}");
        }
    }
}

#[test]
fn a_goal_works_with_rules_and_lists() {
    let found =
        solve(&["8-puzzle", "--goal=solve { 1 2 3 }", "--scramble=U U L D R D", "--solutions=3"]);
    let solutions = found["solutions"].as_array().unwrap().iter().map(|it| it.as_str().unwrap());
    assert_eq!(solutions.clone().unique().count(), 3);
    for solution in solutions {
        let both = format!("--scramble=U U L D R D {solution}");
        let shown = run(&[], &["solve", "8-puzzle", "--goal=solve { 1 2 3 }", &both]).stdout;
        assert_eq!(shown, "Already solved.\n");
    }
    let refused = run(&[], &["solve", "8-puzzle", "--goal=solve { 10 }", "--scramble=U"]);
    assert!(refused.code == 2 && refused.stderr.contains("--goal"), "{refused:?}");
}
