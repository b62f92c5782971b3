//! Large input is read, and input past a limit is refused.

use super::puzzle;
use crate::testing::parse_puzzle;

#[track_caller]
fn assert_refused(text: &str, words: &str) {
    let Err(error) = parse_puzzle(text) else { panic!("no limit of {words}") };
    let [only] = error.diagnostics() else { panic!("{error}") };
    assert!(only.message().contains(&format!("limit of {words}")), "{error}");
}

#[test]
fn a_20x20x20_cube_is_read_as_a_family_and_written_out() {
    let family = puzzle("include \"nxnxn\"\nparameter n = 20");
    assert_eq!((family.twists.len(), family.moves.len()), (6 * 400, 60));
    assert_eq!(family.also_solved.len(), 23);
    let pieces = puzzle(&crate::testing::large::cube(20));
    assert_eq!((pieces.twists.len(), pieces.moves.len()), (20 * 20 * 20 - 18 * 18 * 18, 60));
}

#[test]
fn families_are_refused_before_they_are_written_out() {
    assert_refused("for i in 1..9000000000000000000 { orbit o[i] { s[i] } }", "4194304 steps");
    assert_refused("orbit o { for i in -9223372036854775807..9223372036854775807 { } }", "4194304");
    assert_refused("for i in 1..9999, j in 1..9999 { }", "4194304 steps");
    assert_refused(
        &format!("orbit o {{ for i in 1..99999 {{ {}[i] }} }}", "s".repeat(200)),
        "8 MiB",
    );
    assert_refused("parameter n = 70000\norbit o { 1..[n] }", "65535 slots");
}

#[test]
fn nesting_is_limited() {
    let ranges = |count| (0..count).map(|nth| format!("i{nth} in 1..1, ")).collect::<String>();
    puzzle(&format!("for {} {{ orbit o {{ a }} }}", ranges(100)));
    assert_refused(&format!("for {} {{ }}", ranges(101)), "100");
    let tests = |count| format!("{}orbit o {{ a }}{}", "if 1 { ".repeat(count), " }".repeat(count));
    puzzle(&tests(99));
    assert_refused(&tests(100), "100");
    assert_refused(&tests(20_000), "100");
    assert_refused(&format!("parameter n = {}1{}", "(".repeat(101), ")".repeat(101)), "100");
}

#[test]
fn long_chains_need_no_stack() {
    read_chains(2500);
}

#[test]
#[ignore = "reads thousands of statements"]
fn longer_chains_need_no_stack() {
    read_chains(5000);
}

/// `links` is even.
fn read_chains(links: usize) {
    let chain = |link: &dyn Fn(usize) -> String| (1..links).rev().map(link).collect::<String>();
    let parameters = chain(&|nth| format!("parameter n{nth} = n{} + 1\n", nth - 1));
    assert_eq!(
        puzzle(&(parameters + "parameter n0 = 0")).parameters[0].1.whole(),
        Some(links as i64 - 1)
    );
    let moves = chain(&|nth| format!("move M{nth} := M{}'\n", nth - 1));
    let read = puzzle(&(moves + "orbit o { a b c }\nmove M0 = (a b c)"));
    assert_eq!(super::cycles(&read, &format!("M{}", links - 1)), "(a c b)");
    puzzle(&format!("parameter n = {}1 {}", "-".repeat(4 * links), "+ 1".repeat(4 * links)));
    puzzle(&format!("parameter n = {}1", "not ".repeat(4 * links)));
}

#[test]
fn solved_positions_are_limited() {
    let ring = "orbit o { 1..9 }\nrotation x = (1..9)\nrotation y = (1 2)\nsolved in any rotation";
    assert_refused(ring, "10000 solved positions");
    assert_refused(
        "orbit o twist 65535 { a }\nfor i in 1..10001 { solved also = (a+[i]) }",
        "10000",
    );
}

#[test]
fn rules_are_limited() {
    let ring = "orbit o { 1..2000 }\nmove R = (1..2000)\n";
    assert_refused(&format!("{ring}require o in o before R"), "1048576 entries");
    assert_refused(
        &format!("{ring}forbid 1..40 in 41..2000\nmove M := (R R)120"),
        "16777216 steps",
    );
}
