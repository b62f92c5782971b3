//! Every diagnostic of a `.puz` file, as the user sees it.

use crate::common::{run, run_in};

const START: &str =
    "orbit tips { t1..t4 }\norbit bars twist 2 { b1..b4 }\nmove A = (t1 t2 t3) (b1 b2+1)\n";

/// Checks [`START`] followed by each case, which must get exactly one diagnostic, on its last line
/// and with the given words. Returns them all as drawn.
fn drawn(severity: &str, cases: &[(&str, &str)]) -> String {
    let draw = |&(text, words): &(&str, &str)| {
        let text = format!("{START}{text}\n");
        let files = [("p.puz", text.as_str())];
        let json = run(&files, &["check", "p.puz", "--format", "json"])
            .json(if severity == "error" { 2 } else { 0 });
        let [only] = &json["diagnostics"].as_array().unwrap()[..] else { panic!("{text}{json:#}") };
        assert_eq!(
            (&only["severity"], &only["line"]),
            (&severity.into(), &text.lines().count().into()),
            "{text}"
        );
        assert!(only["message"].as_str().unwrap().contains(words), "{text}{only:#}");
        run(&files, &["check", "p.puz"]).stderr
    };
    cases.iter().map(draw).collect()
}

#[test]
fn statements_out_of_shape() {
    insta::assert_snapshot!(drawn(
        "error",
        &[
            ("mvoe B = (t1 t2)", "`move`"),
            ("moveB = (t1 t2)", "`move`"),
            ("B = (t1 t2)", "unknown statement"),
            ("// a note", "expected a statement"),
            ("\x1B[1mmove B = (t1 t2)", "expected a statement"),
            ("move B (t1 t2)", "`=`"),
            ("move B =", "cycle"),
            ("move B' = (t1 t2)", "`'`"),
            ("move 12 = (t1 t2)", "all digits"),
            ("move B = (t1 t2", "`)`"),
            ("move B = (t1 t2]", "`]`"),
            ("move B = (b1+ b2)", "twist"),
            ("puzzle \"Open", "closing"),
            ("puzzle Bare", "quotes"),
            ("puzzle \"One\"\npuzzle \"Two\"", "title"),
            ("orbit more { rest }", "reserved"),
            ("orbit more { }", "no slots"),
            ("orbit more { m } twist 2", "end of the line"),
            ("color tips = red*4", "`*`"),
            ("ignore t1", "`twist` or `pieces`"),
        ]
    ));
}

#[test]
fn faulty_orbits_and_moves() {
    insta::assert_snapshot!(drawn(
        "error",
        &[
            ("orbit tips { m }", "`tips` is declared twice"),
            ("orbit more { t4..t9 }", "`t4` is declared twice"),
            ("orbit more twist 0 { m }", "twist"),
            ("orbit more { m1..n4 }", "not a range"),
            ("orbit more { m01..m4 }", "not a range"),
            ("orbit more { UF..UR }", "not a range"),
            ("orbit more { a..Z }", "not a range"),
            ("move A = (t1 t2)", "`A` is declared twice"),
            ("move B = (t1 tip2)", "tip2"),
            ("move B = (t1..t9)", "t5"),
            ("move B = (tips)", "tips"),
            ("move B = (t1 b1 b2)", "b1"),
            ("move B = (t1 t2) (t3 t2)", "t2"),
            ("move B = (t1 t2+1)", "tips"),
            ("move B = (b1..b3+1)", "range"),
        ]
    ));
}

#[test]
fn faulty_colors() {
    insta::assert_snapshot!(drawn(
        "error",
        &[
            ("color red = t1 t2\ncolor blue = tips", "t1"),
            ("color red = tisp", "tisp"),
            ("color red = rest\ncolor blue = rest", "rest"),
            ("colors tips = red*4 blue", "5"),
            ("colors tips = red*3", "3"),
            ("colors bar = red*4", "bar"),
            ("color t1 = t2 t3", "two pieces"),
            ("color red = bars\nignore twist b2", "identical"),
            ("colors tips = red blue*3\ninterchangeable red blue", "blue"),
            ("color red = t1\ncolor blue = b1\ninterchangeable red blue", "blue"),
            ("colors bars = red*2 blue*2\nignore twist b1 b2\ninterchangeable red blue", "twist"),
            ("colors tips = w x y z\ninterchangeable w x\ninterchangeable x y", "twice"),
            ("colors tips = red*2 blue*2\ninterchangeable red bleu", "bleu"),
        ]
    ));
}

#[test]
fn faulty_metrics_and_includes() {
    insta::assert_snapshot!(drawn(
        "error",
        &[
            ("metric turns", "terms"),
            ("metric turn = A", "built in"),
            ("metric step\nmetric step", "twice"),
            ("metric m = A Above'", "`Above`"),
            ("metric m = A'2", "out of place"),
            ("metric m = A^", "number"),
            ("metric m = A + A", "`+`"),
            ("metric m = [A A]", "square brackets"),
            ("include \"p.puz\"", "itself"),
            ("include \"turnstyle\"", "turnstyle"),
        ]
    ));
}

#[test]
fn likely_slips() {
    insta::assert_snapshot!(drawn(
        "warning",
        &[
            ("move B = (t1)", "does nothing"),
            ("move B = (b2+1 b1) (t2 t3 t1)", "same as `A`"),
            ("move B = (b1+3)", "whole turn"),
            ("orbit more { m n }", "more"),
            ("color red = t1 t2 t1", "twice"),
            ("color red = tips except b1", "except"),
            ("color red = tips bars\ncolor blue = rest", "no slot is left"),
            ("color grey = t1\ncolor gray = t2", "different colors"),
            ("ignore twist tips", "no twist"),
            ("color red = t1\ninterchangeable red", "no color"),
            ("metric m = A A12", "does nothing"),
        ]
    ));
    let empty = run(&[("p.puz", "")], &["check", "p.puz"]);
    assert!(empty.code == 0 && empty.stderr.contains("the puzzle has no move"), "{empty:?}");
}

#[test]
#[ignore = "reads megabytes"]
fn input_past_a_limit() {
    let deep = |depth| format!("metric m = {}A{}", "(".repeat(depth), ")".repeat(depth));
    let moves: String = (1..=256).map(|nth| format!("\nmove m{nth} = (0 {nth})")).collect();
    insta::assert_snapshot!(drawn(
        "error",
        &[
            ("orbit more { m1..m4000000000 }", "limit"),
            ("orbit more { 1..65535 }", "limit"),
            ("orbit more twist 65536 { m }", "limit"),
            (&format!("orbit more {{ 0..65526 }}{moves}"), "limit"),
            (&format!("orbit more {{ 0..65526 }}\nignore pieces{}", " more".repeat(300)), "limit"),
            (&format!("orbit more {{ {} }}", "m".repeat(400)), "limit"),
            ("metric m = A99999999999999999999", "limit"),
            ("metric m = (A4000000000)4000000000", "limit"),
            ("metric m = ((A A)2000)2000", "limit"),
            (&deep(500), "limit"),
        ]
    ));
    let includes: Vec<_> =
        (0..300).map(|nth| (format!("{nth}"), format!("include \"{}\"", nth + 1))).collect();
    let includes: Vec<_> =
        includes.iter().map(|(name, text)| (name.as_str(), text.as_str())).collect();
    for (files, words) in [
        (&[("0", deep(500_000).as_str())][..], "limit of 100"),
        (&[("0", &"#".repeat(9 << 20))], "limit of 8 MiB"),
        (&[("0", &"what\n".repeat(5000))], "over 200 errors"),
        (&includes, "limit of 256 files"),
    ] {
        let refused = run(files, &["check", "0"]);
        assert!(refused.code == 2 && refused.stderr.contains(words), "{words}: {}", refused.stderr);
    }
}

fn error_lines(text: &str) -> Vec<u64> {
    let json = run(&[("p.puz", text)], &["check", "p.puz", "--format", "json"]).json(2);
    json["diagnostics"]
        .as_array()
        .unwrap()
        .iter()
        .map(|each| each["line"].as_u64().unwrap())
        .collect()
}

#[test]
fn all_errors_come_at_once_in_order() {
    let text = "metric m = [A]\nmove B = (t1 t2\nmove C = (t1 t9)\r\ncolr red = t1\rcolor blue = t1\norbit o { b4 }\n";
    assert_eq!(error_lines(&format!("{text}move D = (t1+1)\n{START}")), [1, 2, 3, 4, 5, 7, 9]);
}

#[test]
fn one_mistake_is_one_error() {
    let uses =
        "move B = (m n)\nmetric k = B C\ncolor red = m\ncolor blue = n\ninterchangeable red blue\n";
    for mistake in [
        "orbit more { m n\nmove C = (t1 t2)",
        "orbit more\n{ m n }\nmove C = (t1 t2)",
        "orbt more { m n }\nmove C = (t1 t2)",
        "pieces more { m n }\nmove C = (t1 t2)",
        "orbit more { m m n }\nmove C = (t1 t2)",
        "move C (t1 t2)\norbit more { m n }",
        "move C = (t1 t9)\norbit more { m n }",
        "color red = t1 t9\ncolor blue = t2 t3\norbit more { m n }\nmove C = (t1 t2)",
        "include \"lost.puz\"",
    ] {
        assert_eq!(error_lines(&format!("{mistake}\n{uses}{START}")), [1], "{mistake}");
    }
}

#[test]
fn text_that_is_not_utf8_is_named_as_such() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("p.puz"), b"# Latin-1\npuzzle \"W\xFCrfel\"\n").unwrap();
    let refused = run_in(folder.path(), &["check", "p.puz"]);
    assert_eq!(refused.code, 2);
    insta::assert_snapshot!(refused.stderr);
}

#[test]
fn faulty_sequences_and_stages() {
    let doubling: String =
        (0..19).map(|nth| format!("sequence s{} = s{nth} s{nth}\n", nth + 1)).collect();
    let doubling = format!("sequence s0 = A\n{}", doubling.trim_end());
    let errors = drawn(
        "error",
        &[
            ("sequence s A A", "`=`"),
            ("sequence s =", "moves"),
            ("sequence 12 = A", "all digits"),
            ("sequence A = A2", "move `A`"),
            ("sequence A2 = A A", "a power of move `A`"),
            ("sequence s = A\nsequence s = A2", "declared twice"),
            ("sequence s = A s", "by itself"),
            ("sequence s = A t\nsequence t = s2", "by itself"),
            ("sequence swap = A2\nsequence s = swpa", "swpa"),
            (&doubling, "limit"),
            ("stage tips = solve { tips }", "title"),
            ("stage \"Tips\" solve { tips }", "`=`"),
            ("stage \"Tips\" = tips", "a goal"),
            ("stage \"Tips\" = slove { tips }", "slove"),
            ("stage \"Tips\" = solve tips", "`{`"),
            ("stage \"Tips\" = solve { }", "no slots"),
            ("stage \"Tips\" = solve { tips", "closing"),
            ("stage \"Tips\" = solve { t5 }", "t5"),
            ("stage \"Tips\" = solve { rest }", "reserved"),
            ("stage \"Tips\" = solve { t1 except t1 }", "no slot"),
            ("stage \"Tips\" = using { A }", "no goal"),
            ("stage \"Tips\" = solve { tips } using { }", "no moves"),
            ("stage \"Tips\" = solve { tips } using { B }", "`B`"),
            ("stage \"Tips\" = solve { tips } using { A } using { A2 }", "second"),
            ("stage \"Tips\" = solve { tips }\n  using { A }", "belongs in a `stage`"),
        ],
    );
    insta::assert_snapshot!(
        errors + &drawn("warning", &[("stage \"Tips\" = orient { tips }", "no twist")])
    );
}
