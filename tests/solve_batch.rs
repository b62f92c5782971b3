//! `solve` on many positions, one a line.

use std::fs::File;
use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use serde_json::json;

use crate::common;

/// Its slots are named as its moves are, as on a cube.
const PUZZLE: &str = "orbit o twist 2 { A B c d }\nmove A = (A B c)\nmove B = (B c d)";
const LINES: &str = "A\n\n# a comment\n(A c B)  # cycles\no: A d B c\n(d+1)\nA A'\n";

fn run(lines: &str, flags: &[&str]) -> common::Run {
    let arguments = [&["solve", "p.puz", "--input", "in.txt"], flags].concat();
    common::run(&[("p.puz", PUZZLE), ("in.txt", lines)], &arguments)
}

#[test]
fn each_line_gets_its_answer_and_any_no_is_the_exit_code() {
    let results = &run(LINES, &["--format", "json"]).json(1)["results"];
    let brief = results
        .as_array()
        .unwrap()
        .iter()
        .map(|it| json!([it["line"], it["solvable"], it["solutions"]]));
    let expected = json!([
        [1, true, ["A'"]],
        [4, true, ["A"]],
        [5, true, ["B'"]],
        [6, false, null],
        [7, true, [""]]
    ]);
    assert_eq!(json!(brief.collect::<Vec<_>>()), expected);

    let solved = run("A B'\nB3\n", &[]);
    let text = "B A'  # line 1: 2 moves in metric `turn`, shortest\n\
                # line 2: 0 moves in metric `turn`, shortest\n";
    assert_eq!((solved.code, &solved.stdout[..]), (0, text));
}

#[test]
fn a_file_as_people_save_it_gives_the_same() {
    let clean = run(LINES, &[]).stdout;
    for lines in [
        format!("\u{FEFF}{}", LINES.replace('\n', "\r\n")),
        LINES.replace('\n', "\r"),
        LINES.replace('\n', ",,\n").replace('\'', "’"),
        LINES.lines().map(|line| format!("\t\"{line}\";\n")).collect(),
        LINES.trim_end().into(),
    ] {
        assert_eq!(run(&lines, &[]).stdout, clean, "{lines:?}");
    }
}

#[test]
fn standard_input_is_read_when_no_position_is_given() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("in.txt");
    let run = |bytes: &[u8]| {
        std::fs::write(&path, bytes).unwrap();
        let mut command = common::command(folder.path());
        common::finish(command.args(["solve", "novice"]).stdin(File::open(&path).unwrap()))
    };
    assert!(run(b"R\n").stdout.starts_with("R'  # line 1"));
    for (bytes, message) in [(&b"\n"[..], "holds no position"), (b"\xFF\xFER\0", "not UTF-8")] {
        let refused = run(bytes);
        assert!(refused.code == 2 && refused.stderr.contains(message), "{refused:?}");
    }
}

#[test]
fn a_bad_line_costs_only_itself() {
    let lines = "A\n  A X\n(c e)\n(A B)\no: A B c\nB\n";
    let text = run(lines, &[]);
    for part in ["in.txt:2:5", "in.txt:3:4", "in.txt:4:1", "--form cycles", "in.txt:5:1"] {
        assert!(text.stderr.contains(part), "{part} in {}", text.stderr);
    }
    let said: Vec<_> = text.stdout.lines().map(|line| line.split(':').next().unwrap()).collect();
    let expected = ["A'  # line 1", "# line 2", "# line 3", "# line 4", "# line 5", "B'  # line 6"];
    assert_eq!((text.code, said), (2, expected.into()));

    let results = &run(lines, &["--format=json"]).json(2)["results"];
    let (error, last) = (&results[1]["error"], &results[5]["solutions"]);
    let place =
        json!([error["kind"], error["diagnostics"][0]["line"], error["diagnostics"][0]["column"]]);
    assert_eq!((place, last), (json!(["input", 2, 5]), &json!(["B'"])));
    assert!(run("(A B)", &["--form", "scramble"]).stdout.contains("line 1: 2 moves"));
}

#[test]
fn each_line_is_answered_before_the_next_is_written() {
    for format in ["text", "json"] {
        let (cache, flags) =
            (tempfile::tempdir().unwrap(), ["solve", "challenger", "--format", format]);
        let mut command = common::command(cache.path());
        let mut child =
            command.args(flags).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let (mut input, mut output) =
            (child.stdin.take().unwrap(), BufReader::new(child.stdout.take().unwrap()).lines());
        for (line, answer) in [("R\r", "R'"), ("\nL2\n", "L2'"), ("L R\n", "R' L'")] {
            input.write_all(line.as_bytes()).unwrap();
            let said = output.find(|it| it.as_ref().unwrap().contains("line")).unwrap().unwrap();
            assert!(said.contains(answer), "{said}");
            assert!(
                answer != "R' L'" || said.contains("line 3") || said.contains("\"line\":3"),
                "{said}"
            );
        }
        drop(input);
        assert!(child.wait().unwrap().success());
    }
}
