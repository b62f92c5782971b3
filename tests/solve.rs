//! `solve`: its answers, its reasons and its exit codes.

use serde_json::{Value, json};

use crate::common;

/// Two faces of a cube, and the slots beside them that they leave alone.
const TWO_FACES: &str = "
    orbit corners twist 3 { UFR UFL UBL UBR DFR DBR DFL }
    orbit edges twist 2 { UF UL UB UR DR FR BR DF }
    move U = (UFR UFL UBL UBR) (UF UL UB UR)
    move R = (UFR-1 UBR+1 DBR-1 DFR+1) (UR BR DR FR)
    metric turn
    metric clockwise = U R
    metric halves = U2 R2
    metric pairs = (U R) (R' U) U";

const CUBE: &str = include_str!("published/cube3x3x3.puz");

fn run(text: &str, arguments: &[&str]) -> common::Run {
    common::run(&[("p.puz", text)], &[&["solve", "p.puz"], arguments].concat())
}

fn answer(text: &str, arguments: &[&str], code: i32) -> Value {
    run(text, &[arguments, &["--format", "json"]].concat()).json(code)
}

fn reason(text: &str, arguments: &[&str]) -> String {
    let answer = answer(text, arguments, 1);
    assert_eq!(answer["solvable"], false);
    answer["reason"].as_str().unwrap().into()
}

/// A solution of `scramble`, once it has been read back and found to solve it.
fn solution(text: &str, scramble: &str, flags: &[&str]) -> (String, Value) {
    let found = answer(text, &[&["--scramble", scramble], flags].concat(), 0);
    let solution = found["solutions"][0].as_str().unwrap().to_owned();
    let after = answer(text, &["--scramble", &format!("{scramble} {solution}")], 0);
    assert_eq!(after["length"], 0, "{solution}");
    (solution, found)
}

#[test]
#[ignore = "takes some seconds"]
fn the_published_shortest_sequences_are_matched() {
    // Jaap Scherphuis's sequences for Dual Circle, and its one position at 36 steps.
    let all_by_three = "abcdefghijkl".chars().map(|slot| format!("({slot}+3)")).collect::<String>();
    for (cycles, metric, length) in [
        ("(k+3)", "turn", 7),
        ("(j+2)", "turn", 8),
        ("(h+3)(j+3)", "turn", 9),
        ("(h+4)(k+5)", "turn", 12),
        (&all_by_three, "step", 36),
    ] {
        let arguments = ["--cycles", cycles, "--metric", metric];
        let found = answer("include \"dualcircle\"", &arguments, 0);
        assert_eq!((&found["length"], &found["optimal"]), (&json!(length), &json!(true)));
    }
}

#[test]
#[ignore = "takes some seconds"]
fn a_large_puzzle_gets_a_proof_only_near_solved() {
    let (near, found) = solution(CUBE, "R U2 F' L D B2 R'", &[]);
    assert_eq!((&near[..], &found["optimal"]), ("R B2 D' L' F U2 R'", &json!(true)));

    // Michael Reid proved in 1995 that flipping every edge takes 20 turns.
    let flips = "UF UL UB UR DF DR DB DL FR FL BL BR".split(' ').map(|it| format!("({it}+1)"));
    let flips = flips.collect::<String>();
    let text = run(CUBE, &["--cycles", &flips, "--time", "0"]).stdout;
    let length = text.lines().next().unwrap().split(' ').count();
    assert!((20..100).contains(&length), "{text}");
    assert!(text.ends_with(&format!("\n{length} moves in metric `turn`, not proven shortest\n")));

    let withheld = answer(CUBE, &["--cycles", &flips, "--max-depth", "19"], 1);
    let unlimited = answer(CUBE, &["--cycles", &flips], 0);
    let number = |value: &Value| value.as_u64().unwrap();
    assert!((20..=number(&unlimited["length"])).contains(&number(&withheld["upper_bound"])));
    assert!((1..19).contains(&number(&withheld["searched_depth"])), "{withheld}");
}

#[test]
fn the_bytes_do_not_depend_on_threads_or_memory() {
    let scramble = ["--scramble", "(L R2 L3 R' L2 R3 L' R)3 L R L2 R"];
    let flags = [["--threads", "1"], ["--threads", "3"], ["--memory", "1M"]];
    for all in [&[][..], &["--all"]] {
        let [first, rest @ ..] = flags
            .map(|flags| run("include \"turnstile\"", &[&scramble, &flags, all].concat()).stdout);
        assert!(first.contains("shortest") && rest.iter().all(|other| *other == first), "{first}");
    }
}

#[test]
fn all_lists_every_order_and_spelling() {
    let text = "orbit o { a..f }\nmove A = (a b c d)\nmove B = (e f)";
    let found = answer(text, &["--scramble", "A2 B", "--metric", "step", "--all"], 0);
    let expected = ["A A B", "A B A", "A' A' B", "A' B A'", "B A A", "B A' A'"];
    assert_eq!((&found["solutions"], &found["complete"]), (&json!(expected), &json!(true)));
}

#[test]
fn a_target_may_be_in_any_form_and_need_not_be_solvable() {
    let to = |text, arguments: &[&str]| answer(text, arguments, 0)["solutions"][0].clone();
    assert_eq!(to(TWO_FACES, &["--scramble", "U R", "--to", "U R2 U"]), "R U");
    let twisted = [
        "--cycles",
        "(UFR+1)",
        "--to",
        "corners: UBR UFR+1 UFL UBL DFR DBR DFL; edges: UR UF UL UB DR FR BR DF",
    ];
    assert_eq!(to(TWO_FACES, &twisted), "U");
    // `(b c)` exchanges identical pieces, which would be no way to the target if they were told apart.
    let ring = "orbit o { a..d }\nmove M = (a b c d)\ncolors o = red blue*3";
    assert_eq!(to(ring, &["--cycles", "(b c)", "--to", "(a b)"]), "M");
    let refused = reason(TWO_FACES, &["--scramble", "U", "--to", "(UFR+1)"]);
    assert!(refused.starts_with("the target is out of reach: it breaks the law"), "{refused}");
}

#[test]
fn no_move_and_one_move_are_shortest() {
    let expected = |length, solution| json!({ "solvable": true, "metric": "turn", "optimal": true, "length": length, "solutions": [solution] });
    assert_eq!(answer(TWO_FACES, &["--scramble", "U U'"], 0), expected(0, ""));
    assert_eq!(answer(TWO_FACES, &["--scramble", "R"], 0), expected(1, "R'"));
    assert_eq!(run(TWO_FACES, &["--scramble", "U4"]).stdout, "Already solved.\n");
}

#[test]
fn a_solution_is_spelled_in_the_metric() {
    for (flags, terms) in [
        (["--metric", "step"], &["U", "U'", "R", "R'"][..]),
        (["--metric", "clockwise"], &["U", "R"]),
        (["--metric", "pairs"], &["(U_R)", "(R'_U)", "U"]),
        (["--moves", "U R2"], &["U", "U'", "U2", "R2"]),
    ] {
        let (solution, found) = solution(TWO_FACES, "U R2 U' R2 U2 R2", &flags);
        let solution = solution.replace("(U R)", "(U_R)").replace("(R' U)", "(R'_U)");
        assert!(solution.split(' ').all(|term| terms.contains(&term)), "{solution}");
        assert_eq!(found["length"], solution.split(' ').count());
    }
}

#[test]
fn a_broken_law_comes_with_its_value() {
    let broken = reason("include \"dualcircle\"", &["--cycles", "(c+2)"]);
    assert!(
        broken.starts_with("it breaks the law that V(red) + V(blue) − S(red)·S(blue) = 0 (mod 6)")
    );
    assert!(broken.ends_with("its value is 4 here, and 0 when solved"), "{broken}");
}

#[test]
fn each_reason_is_given() {
    let rings =
        "orbit o { a..f }\nmove L = (a b c)\nmove R = (d e f)\ncolors o = red blue*2 red blue*2";
    let reasons = [
        (TWO_FACES, &["--cycles", "(UFR+2)"][..]),
        (TWO_FACES, &["--cycles", "(UF UB)"]),
        (TWO_FACES, &["--cycles", "(UF+1) (UB+1)"]),
        (TWO_FACES, &["--cycles", "(UF UB DF)"]),
        (TWO_FACES, &["--cycles", "(DFL+1)"]),
        (TWO_FACES, &["--cycles", "(UFR UFL UBL)"]),
        (TWO_FACES, &["--scramble", "U", "--metric", "halves"]),
        (TWO_FACES, &["--scramble", "R", "--moves", "U"]),
        (rings, &["--position", "o: red red blue blue blue blue"]),
    ];
    let texts = reasons.map(|(text, arguments)| {
        let run = run(text, arguments);
        assert_eq!(run.stdout, format!("Cannot be solved: {}.\n", reason(text, arguments)));
        assert_eq!(run.code, 1);
        format!("{}\n{}", arguments.join(" "), run.stdout)
    });
    insta::assert_snapshot!(texts.join("\n"));
}

#[test]
fn a_depth_limit_says_what_was_searched() {
    let within =
        |depth, code| answer(TWO_FACES, &["--scramble", "U R U2 R'", "--max-depth", depth], code);
    for (depth, searched) in [("0", 0), ("3", 3)] {
        let found = within(depth, 1);
        assert_eq!((&found["solvable"], &found["solutions"]), (&json!(true), &json!([])));
        assert_eq!(found["searched_depth"], searched);
    }
    assert_eq!(within("4", 0)["length"], 4);
    let text = run(TWO_FACES, &["--scramble", "U R U2 R'", "--max-depth", "3"]).stdout;
    assert_eq!(text, "Solvable, but there is no solution within 3 moves in metric `turn`.\n");
}

#[test]
fn a_metric_of_too_many_terms_still_rules_out_doing_nothing() {
    let text = "orbit a twist 4093 { x }\norbit b twist 4091 { y }\nmove M = (x+1) (y+1)";
    let withheld = answer(text, &["--scramble", "M", "--max-depth", "0"], 1);
    assert_eq!(withheld["searched_depth"], 0);
    assert_eq!(answer(text, &["--scramble", "M"], 0)["optimal"], true);
}

#[test]
#[ignore = "takes some seconds"]
fn a_one_way_move_of_huge_order_is_refused() {
    let text =
        "orbit a twist 1021 { x }\norbit b twist 1031 { y }\nmove M = (x+1) (y+1)\nmetric on = M";
    let refused = run(text, &["--scramble", "M"]);
    assert_eq!(refused.code, 3, "{refused:?}");
    assert!(refused.stderr.contains("the position can be solved, but"));
}

#[test]
fn two_metrics_are_a_usage_error() {
    let run = run(TWO_FACES, &["--scramble", "U", "--metric", "turn", "--metric", "step"]);
    assert_eq!((run.code, &run.stdout[..]), (2, ""));
}
