//! `solve` on many positions, one a line.

use std::fs::File;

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
fn errors_name_their_lines_and_nothing_is_solved() {
    let refused = run("A\n  A X\n(c e)\n(A B)\no: A B c\n", &[]);
    assert_eq!((refused.code, &refused.stdout[..]), (2, ""));
    for part in ["in.txt:2:5", "in.txt:3:4", "in.txt:4:1", "--form cycles", "in.txt:5:1"] {
        assert!(refused.stderr.contains(part), "{part} in {}", refused.stderr);
    }
    assert!(run("(A B)", &["--form", "scramble"]).stdout.contains("line 1: 2 moves"));
}
