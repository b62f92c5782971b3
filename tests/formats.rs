//! Other programs' files through the command line, and `graph`.

use itertools::Itertools;
use serde_json::{Value, json};

use crate::common::{run, run_in};

const TWO_FACES: &str = "\
Name Two faces
Set CORNERS 6 3
Solved
End
Move U
CORNERS
4 1 2 3 5 6
End
Move R
CORNERS
5 2 3 1 6 4
1 0 0 2 2 1
End
";

fn results(answer: &Value, field: &str) -> Value {
    answer["results"].as_array().unwrap().iter().map(|each| each[field].clone()).collect()
}

/// Two faces of a pocket cube make 5! * 3^5 positions.
#[test]
fn a_puzzle_keeps_its_count_through_every_format() {
    let folder = tempfile::tempdir().unwrap();
    // A comment in Latin-1, and the line ends of Windows.
    let saved = [b"# K\xE5re\r\n", TWO_FACES.replace('\n', "\r\n").as_bytes()].concat();
    std::fs::write(folder.path().join("a.DEF"), saved).unwrap();
    let chain = [
        ("a.DEF", ""),
        ("b.json", "kpuzzle"),
        ("c.tws", "tws"),
        ("d.txt", "tws"),
        ("e.puz", "puz"),
    ];
    for ((from, _), (to, format)) in chain.into_iter().tuple_windows() {
        let converted = run_in(folder.path(), &["convert", from, "--to", format, "-o", to]);
        assert_eq!((converted.code, converted.stderr.as_str()), (0, ""));
        let count = run_in(folder.path(), &["count", to, "--format", "json"]).json(0);
        assert_eq!(count["positions"], "29160", "{to}");
    }
    assert_eq!(
        puzzengine::Puzzle::load(folder.path().join("b.json")).unwrap().title(),
        "Two faces"
    );
}

#[test]
fn a_fault_has_its_place_and_exits_with_2() {
    let text = TWO_FACES.replace("4 1 2 3 5 6", "4 1 2 3 5 5");
    let checked = run(&[("p.tws", &text)], &["check", "p.tws", "--format", "json"]).json(2);
    let error = &checked["diagnostics"][0];
    assert_eq!([&error["line"], &error["column"]], [7, 11]);

    let wide: String = TWO_FACES.chars().flat_map(|c| [c, '\0']).collect();
    let files = [("wide.tws", wide.as_str()), ("p.def", TWO_FACES)];
    for (arguments, words) in [
        (&["count", "wide.tws"][..], "not UTF-8"),
        (&["count", "p.def", "--set", "n=3"], "no parameter `n`"),
        (&["count", "missing.tws"], "there is no file"),
        (&["graph", "p.def", "-o", "./p.def"], "own file"),
    ] {
        let refused = run(&files, arguments);
        assert!(refused.code == 2 && refused.stderr.contains(words), "{refused:?}");
    }
}

#[test]
fn a_scramble_file_sets_the_metric_the_depth_and_the_goal() {
    let scrambles = "ScrambleAlg half turns\nR2 U2\nEnd\nQTM\nScrambleAlg quarters\nR2 U2\nEnd\n\
                     Scramble lower two\nCORNERS\n? ? ? ? 5 6\n? ? ? ? 0 0\nEnd\n\
                     MaxDepth 3\nScrambleAlg too far\nR2 U2\nEnd";
    let solve = |flags: &[&str], code| {
        let command = ["solve", "p.def", "--input", "s.txt", "--format", "json"];
        run(&[("p.def", TWO_FACES), ("s.txt", scrambles)], &[&command, flags].concat()).json(code)
    };
    let answer = solve(&[], 1);
    assert_eq!(results(&answer, "name"), json!(["half turns", "quarters", "lower two", "too far"]));
    assert_eq!(results(&answer, "line"), json!([1, 5, 8, 14]));
    assert_eq!(results(&answer, "length"), json!([2, 4, 0, null]));
    assert_eq!(results(&solve(&["--metric", "turn"], 0), "length"), json!([2, 2, 0, 2]));
}

#[test]
fn a_pattern_is_a_scramble_or_a_target() {
    let pattern = |pieces: [u8; 6]| {
        json!({ "CORNERS": { "pieces": pieces, "orientation": [0, 0, 0, 0, 0, 0] } }).to_string()
    };
    let (turned, top) = (pattern([3, 0, 1, 2, 4, 5]), pattern([0, 0, 0, 0, 4, 5]));
    let files = [("p.def", TWO_FACES), ("turned.json", &turned), ("top.json", &top)];
    let solve =
        |flags: &[&str]| run(&files, &[&["solve", "p.def", "--format", "json"], flags].concat());
    assert_eq!(results(&solve(&["--input", "turned.json"]).json(0), "solutions"), json!([["U'"]]));
    assert_eq!(
        solve(&["--scramble", "R", "--to", "turned.json"]).json(0)["solutions"],
        json!(["R' U"])
    );
    assert_eq!(
        solve(&["--scramble", "U R", "--to", "top.json"]).json(0)["solutions"],
        json!(["R'"])
    );
    assert!(solve(&["--input", "top.json"]).stderr.contains("`--to FILE.json`"));
}

/// The Floppy Cube's table is OEIS A080615.
#[test]
fn a_graph_has_the_published_distances() {
    let graph = run(&[], &["graph", "floppy", "--to", "graphml"]).stdout;
    let at = |distance| graph.matches(&format!("\"distance\">{distance}<")).count();
    assert_eq!((0..10).map(at).collect_vec(), [1, 4, 10, 24, 53, 64, 31, 4, 1, 0]);
    assert_eq!(graph.matches("<edge ").count(), 192 * 4);
}

#[test]
#[ignore = "takes some seconds"]
fn a_large_graph_is_refused() {
    let refused = run(
        &[("p.puz", "orbit o { 1..4000 }\nmove R = (1..9)\nmove S = (1 2)")],
        &["graph", "p.puz"],
    );
    assert!(refused.code == 3 && refused.stderr.contains("`--max-depth`"), "{refused:?}");
}
