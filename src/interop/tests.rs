use itertools::Itertools;
use puzzengine_model::testing::random_puzzle;
use puzzengine_model::{MetricRule, Puzzle};

use super::{to_gap, to_puz, to_tws};
use crate::testing::parse_puzzle;

/// All that a puzzle means, in a form that does not depend on how its kinds are numbered.
fn meaning(puzzle: &Puzzle) -> impl PartialEq + std::fmt::Debug {
    let metrics = puzzle.default_metrics().iter().map(|metric| {
        (
            metric.name.clone(),
            matches!(metric.rule, MetricRule::Listed(_)),
            metric.generators(puzzle),
        )
    });
    (
        puzzle.title.clone(),
        puzzle.slot_names.clone(),
        puzzle.generators(),
        puzzle.kinds.clone(),
        puzzle.coloring.clone(),
        metrics.collect_vec(),
    )
}

#[test]
fn a_written_puz_file_means_the_same() {
    for seed in 0..400 {
        let puzzle = random_puzzle(seed, [6, 90][seed as usize % 2]);
        let text = to_puz(&puzzle).text;
        let read = parse_puzzle(&text).unwrap_or_else(|error| panic!("{text}\n{error}"));
        assert_eq!(meaning(&read), meaning(&puzzle), "{text}");
    }
}

fn tws(text: &str) -> (String, Vec<String>) {
    let puzzle = parse_puzzle(text).unwrap();
    let export = to_tws(&puzzle, &puzzle.default_metrics().iter().collect_vec()).unwrap();
    (
        export.text.lines().filter(|line| !line.is_empty() && !line.starts_with('#')).join("/"),
        export.losses,
    )
}

/// The rows for `M` and `N` are ones that twsearch and ksolve+ were seen to read as these cycles.
#[test]
fn twsearch_gets_sources_and_the_twists_of_leaving_pieces() {
    let (text, losses) =
        tws("orbit A twist 5 { a..d }\nmove M = (a+2 c+1 b+4)\nmove N = (c+1 d+3)");
    let moves = "Move M/A/2 3 1 4/1 2 4 0/End/Move N/A/1 2 4 3/0 0 3 1/End";
    assert_eq!(text, format!("Name Untitled/Set A 4 5/Solved/A/1 2 3 4/0 0 0 0/End/{moves}"));
    assert!(losses.is_empty());
}

#[test]
fn twsearch_gets_no_fixed_slots_and_no_twists_that_never_show() {
    let (text, _) = tws(
        "orbit 1 twist 2 { a..g }\nmove M = (a b+1) (c d+1) (e f)\ncolor x = e f\nignore twist a c d",
    );
    let sets = "Set _1_1 2 2/Set _1_2 2 1/Set _1_3 2 1";
    let solved = "Solved/_1_1/1 2/? 0/_1_2/1 2/_1_3/1 1/End";
    assert_eq!(
        text,
        format!("Name Untitled/{sets}/{solved}/Move M/_1_1/2 1/1 0/_1_2/2 1/_1_3/2 1/End")
    );
}

#[test]
fn names_that_twsearch_would_misread_are_changed() {
    let moves =
        ["x", "x_", "Uv", "R", "R2", "R3", "X", "α"].map(|name| format!("move {name} = (a..d)\n"));
    let (text, losses) = tws(&format!("orbit End {{ a..d }}\n{}", moves.concat()));
    let names = text.split('/').filter_map(|line| line.strip_prefix("Move ")).join(" ");
    assert_eq!((names.as_str(), losses.len()), ("x_ x__ Uv_ R R2_ R3 X u03b1", 1));
    assert!(text.contains("Set End_ 4 1"));
}

#[test]
fn only_metrics_that_twsearch_cannot_count_in_are_lost() {
    let (_, losses) = tws(
        "orbit o { a..d }\nmove R = (a..d)\nmetric all = R R2 R3\nmetric both = R R'\nmetric one = R",
    );
    assert_eq!(losses, ["metric `one` is lost: twsearch counts in `turn`, or with -q in `step`"]);
}

#[test]
fn a_puzzle_past_a_formats_limits_is_refused() {
    let many_moves = (1..=64).map(|nth| format!("move m{nth} = (0 {nth})\n")).join("");
    let primes = "(1 2) (3..5) (6..10) (11..17) (18..28) (29..41) (42..58) (59..77)";
    for (text, cause) in [
        ("orbit o { a }".into(), "needs a move"),
        ("orbit o { 1..256 }\nmove R = (1..256)".into(), "256 slots"),
        ("orbit o twist 128 { a }\nmove R = (a+1)".into(), "128 twists"),
        (format!("orbit o {{ 0..64 }}\n{many_moves}"), "64 moves"),
        (format!("orbit o {{ 1..77 }}\nmove R = {primes}"), "order"),
    ] {
        assert!(
            to_tws(&parse_puzzle(&text).unwrap(), &[]).unwrap_err().to_string().contains(cause),
            "{text}"
        );
    }
    assert!(to_gap(&parse_puzzle("orbit o twist 65535 { 1..300 }").unwrap(), &[]).is_err());
}

#[test]
fn gap_gets_a_point_for_each_twist_and_names_as_text() {
    let text = "puzzle “a\"); Exec(\\”\norbit o twist 2 { a b }\norbit p { c d }\nmove R = (a b+1) (c d)\nmove I = ()\ncolor x = p";
    let code = to_gap(&parse_puzzle(text).unwrap(), &[]).unwrap().text.split_whitespace().join(" ");
    assert!(code.contains(r#"title := "a\"); Exec(\\","#), "{code}");
    assert!(code.contains("moves := [ (1, 4, 2, 3) (5, 6), () ]"), "{code}");
    assert!(code.contains("alike := [ [ 1 ], [ 2 ], [ 3 ], [ 4 ], [ 5, 6 ] ]"), "{code}");
}
