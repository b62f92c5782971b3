//! `scramble`.

use itertools::Itertools;
use serde_json::Value;

use crate::common::run;

/// 5! / (2! · 2!) = 30 placings, times 2^3 for the twists that show.
const BEADS: &str = "orbit beads twist 2 { a b c d e }
move A = (a b c d e)
move B = (a b+1)
colors beads = red*2 blue*2 green
ignore twist a b";

fn scrambles(arguments: &[&str]) -> Vec<Value> {
    let arguments = [&["scramble", "--format", "json"], arguments].concat();
    run(&[("beads.puz", BEADS)], &arguments).json(0)["scrambles"].as_array().unwrap().clone()
}

fn text<'a>(scramble: &'a Value, field: &str) -> &'a str {
    scramble[field].as_str().unwrap()
}

#[test]
fn positions_with_identical_pieces_are_equally_likely() {
    let drawn = scrambles(&["beads.puz", "--count", "12000", "--seed", "1"]);
    let counts = drawn.iter().counts_by(|it| text(it, "position"));
    assert_eq!(counts.len(), 240);
    let chi_square: f64 = counts.values().map(|&count| (count as f64 - 50.0).powi(2) / 50.0).sum();
    // With 239 degrees of freedom, it falls outside these once in about a thousand seeds.
    assert!((173.0..318.0).contains(&chi_square), "{chi_square}");
}

#[test]
fn each_sequence_makes_its_position() {
    // With one red piece and only forward terms, the position tells how often `A` was done.
    let dial = "orbit o { a b c d e }\nmove A = (a b c d e)\ncolors o = red grey*4\nmetric on = A";
    let arguments = ["scramble", "dial.puz", "--count", "40", "--seed", "2"];
    let lines = run(&[("dial.puz", dial)], &arguments).stdout;
    assert_eq!(
        lines.lines().sorted().dedup().collect_vec(),
        [
            "A  # o: grey red grey grey grey",
            "A A  # o: grey grey red grey grey",
            "A A A  # o: grey grey grey red grey",
            "A A A A  # o: grey grey grey grey red",
            "o: red grey grey grey grey  # solved",
        ]
    );
}

#[test]
fn a_line_can_be_given_to_solve() {
    let line = run(&[], &["scramble", "novice", "--seed", "3"]).stdout;
    let (scramble, position) = line.trim().split_once('#').unwrap();
    let solved = run(&[], &["solve", "novice", "--position", position, "--format", "json"]);
    let whole = run(&[("line", &line)], &["solve", "novice", "--input", "line", "--format=json"]);
    assert_eq!(whole.json(0)["results"][0]["solutions"], solved.json(0)["solutions"]);
    let both = format!("{scramble} {}", solved.json(0)["solutions"][0].as_str().unwrap());
    let left = run(&[], &["solve", "novice", "--scramble", &both, "--format", "json"]);
    assert_eq!(left.json(0)["length"], 0);
}

#[test]
#[ignore = "takes some seconds"]
fn a_seed_repeats_whatever_the_count_and_the_threads() {
    let many = scrambles(&["avenger", "--count", "40", "--seed", "7", "--threads", "3"]);
    assert_eq!(scrambles(&["avenger", "--count", "9", "--seed", "7", "--threads", "1"]), many[..9]);
    assert_ne!(scrambles(&["avenger", "--count", "9", "--seed", "8"]), many[..9]);

    let unseeded = run(&[], &["scramble", "trio", "--format", "json"]).json(0);
    let again = scrambles(&["trio", "--seed", text(&unseeded, "seed")]);
    assert_eq!(unseeded["scrambles"], Value::from(again));
}

#[test]
fn moves_confine_the_positions() {
    let drawn = scrambles(&["dualcircle", "--moves", "R2", "--count", "50", "--seed", "1"]);
    assert_eq!(drawn.iter().map(|it| text(it, "position")).unique().count(), 3);
    assert!(drawn.iter().all(|it| ["", "R2", "R2'"].contains(&text(it, "scramble"))));
}

#[test]
fn a_least_distance_reaches_the_antipodes_and_no_further() {
    // Jaap Scherphuis's table for the Floppy Cube ends with one position at 8 turns.
    let drawn = scrambles(&["floppy", "--min-distance", "8", "--count", "3", "--seed", "1"]);
    assert!(drawn.iter().map(|it| text(it, "position")).all_equal());
    assert_eq!(text(&drawn[0], "scramble").split(' ').count(), 8);
    let refused = run(&[], &["scramble", "floppy", "--min-distance", "9"]);
    assert!(refused.code == 2 && refused.stderr.contains("the farthest take 8"), "{refused:?}");
}

#[test]
fn only_the_named_slots_change() {
    // With the corners at home, an even number of the four edges is flipped.
    let drawn = scrambles(&["floppy", "--only", "edges", "--count", "200", "--seed", "1"]);
    assert_eq!(drawn.iter().map(|it| text(it, "position")).unique().count(), 8);
}

#[test]
#[ignore = "takes some seconds"]
fn scrambles_of_large_puzzles_are_short() {
    // No position of the 15-puzzle takes over 80 moves, and none of the cube over 20.
    for (puzzle, most) in [(&["3x3x3"][..], 23), (&["8-puzzle", "--set=n=4"], 90)] {
        let drawn = scrambles(&[puzzle, &["--count=10", "--seed=1"]].concat());
        assert!(
            drawn.iter().all(|it| text(it, "scramble").split(' ').count() <= most),
            "{drawn:?}"
        );
    }
}

#[test]
fn bad_arguments_are_refused() {
    for arguments in [["--count", "many"], ["--seed", "x"], ["--format", "csv"]] {
        assert_eq!(run(&[], &[&["scramble", "novice"], &arguments[..]].concat()).code, 2);
    }
}

/// Each share's interval misses the exact table about one time in twenty.
fn assert_sample_fits(puzzle: &str, size: &str) {
    let exact = run(&[], &["analyze", puzzle, "--format=json"]).json(0);
    let sampled = run(&[], &["analyze", puzzle, "--sample", size, "--format=json"]).json(0);
    let number = |value: &Value| value.as_f64().unwrap();
    for metric in 0..2 {
        let (table, sample) = (&exact["tables"][metric], &sampled["samples"][metric]);
        assert_eq!((&sample["metric"], &sample["total"]), (&table["metric"], &table["total"]));
        let error = number(&sample["mean_standard_error"]);
        assert!(
            error < 0.1 && (number(&sample["mean"]) - number(&table["mean"])).abs() < 3.0 * error
        );
        assert!(number(&sample["diameter_at_least"]) <= number(&table["diameter"]));
        let total: f64 = table["total"].as_str().unwrap().parse().unwrap();
        let shares = sample["distribution"].as_array().unwrap().iter();
        let misses = shares.zip(table["counts"].as_array().unwrap()).filter(|(share, count)| {
            !(number(&share["low"])..=number(&share["high"])).contains(&(number(count) / total))
        });
        assert!(misses.count() <= 3, "{sample}");
    }
}

#[test]
fn a_sample_fits_the_exact_table() {
    assert_sample_fits("novice", "2000");
}

#[test]
#[ignore = "needs Turnstile's whole table"]
fn a_sample_fits_the_exact_table_of_turnstile() {
    assert_sample_fits("turnstile", "1000");
}
