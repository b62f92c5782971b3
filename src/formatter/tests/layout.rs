//! What formatted text looks like.

use super::checked_format;
use crate::formatter::{starter, tidy};
use crate::testing::parse_puzzle;

#[track_caller]
fn becomes(text: &str, expected: &str) {
    assert_eq!(checked_format(text).unwrap(), expected);
}

#[test]
fn spaces_and_blank_lines_are_evened_out() {
    becomes(
        "\n\n  puzzle\"A  #b\"  \n\n\n\torbit\tp twist 3{a,b ,c d}# slots \nmove R=( a b+1 )(c    d)\n\
         move  U:=[ R,R2' ]\nsolved also=p:b a c d\n\n",
        "puzzle \"A  #b\"\n\norbit p twist 3 { a, b, c d } # slots\nmove R = (a b+1) (c d)\n\
         move U := [R, R2']\nsolved also = p: b a c d\n",
    );
    becomes("", "");
    becomes("# only this", "# only this\n");
}

#[test]
fn loops_and_long_statements_are_indented() {
    becomes(
        "parameter n=4\norbit p {\np1..p[n]\n    }\nfor k in 2..n{\n# flips\nif k>=3{\n\
         move F[k]=(p1 p[k])\n(p2)\n}else{move G=\n(p1 p2)}\n}\n",
        "\
parameter n = 4
orbit p {
  p1..p[n]
}
for k in 2..n {
  # flips
  if k >= 3 {
    move F[k] = (p1 p[k])
                (p2)
  } else { move G =
    (p1 p2) }
}
",
    );
}

#[test]
fn tables_stay_and_stray_spaces_go() {
    let tables = "\
orbit 角    { a b }
orbit cells {  1  2  3
              10 11 12 }

color red    = 1  2   # the first row,
                      # or most of it
color yellow = 10 11
move R = (1 2) (a b)
move U   = (1 3)
move UU := U2
stage \"All\" = solve { cells } using {
  R [R: R]
    [R, R]
}
";
    becomes(tables, tables);
    becomes(&tables.replace("move R = (1 2)", "move R = (1 2)     "), tables);
    becomes("orbit p { a b }\n\nmove R    = (a b)\n", "orbit p { a b }\n\nmove R = (a b)\n");
}

#[test]
fn a_windows_file_stays_one() {
    becomes(
        "\u{FEFF}orbit p{a b}\r\n\r\nmove R=(a b)",
        "\u{FEFF}orbit p { a b }\r\n\r\nmove R = (a b)\r\n",
    );
}

#[test]
fn only_statements_in_shape_are_formatted() {
    // What is never written out need not be in shape.
    becomes("if 0{mve R}", "if 0 { mve R }\n");
    becomes("color red=elsewhere", "color red = elsewhere\n");
    for (text, message) in [
        ("move R = (a b\nmove U = (b c)", "this `(` has no closing `)`"),
        ("Dear [name],", "unknown statement `Dear`"),
        ("move R (a b)", "expected `=`, found `(`"),
    ] {
        assert_eq!(tidy("text", text).unwrap_err().diagnostics()[0].message(), message);
    }
}

#[test]
fn the_starter_is_tidy_and_each_of_its_suggestions_works() {
    let text = starter("My \"first\"\npuzzle");
    becomes(&text, &text);
    assert_eq!(parse_puzzle(&text).unwrap().title(), "My 'first' puzzle");
    let suggestions: Vec<_> = text.split_once("to try it:\n").unwrap().1.lines().collect();
    assert!(suggestions.len() > 2);
    for line in suggestions {
        parse_puzzle(&text.replace(line, &line[2..])).unwrap();
    }
}
