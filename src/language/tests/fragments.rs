use itertools::Itertools;
use puzzengine_model::Puzzle;

use super::puzzle;
use crate::language::{read_cycles, read_listing, read_sequence, read_terms};

fn awkward_names() -> Puzzle {
    puzzle(
        "orbit o { 1..30 }\nmove L = (1..6)\nmove R = (1..30)\nmove R2 = (1..5)\nmove 2R = (3..9)\nmove Lw = (2..9)",
    )
}

#[test]
fn sequences_are_read_by_the_longest_name() {
    let puzzle = awkward_names();
    for (text, expected) in [
        ("", ""),
        ("LR'L’R′", "L:1 R:-1 L:-1 R:-1"),
        ("L2 L^2 L^-2 L2' L^-2' L0", "L:2 L:2 L:-2 L:-2 L:2 L:0"),
        ("R2 R^2 R22 R3 LwL", "R2:1 R:2 R2:2 R:3 Lw:1 L:1"),
        ("L2R L 2R 2R2' L^2R", "L:2 R:1 L:1 2R:1 2R:-2 L:2 R:1"),
        ("(L R)2 (L R)' (L2)3", "L:1 R:1 L:1 R:1 R:-1 L:-1 L:6"),
        ("(L,R)^-1(2R)2L", "R:-1 L:-1 2R:2 L:1"),
        ("[L,2R] [L: R]", "L:1 2R:1 L:-1 2R:-1 L:1 R:1 L:-1"),
        ("[L R: [L, R]]'", "L:1 R:1 R:1 L:1 R:-1 L:-1 R:-1 L:-1"),
        ("(L)1000000000000 ()999999999999 (L R)0", "L:1000000000000"),
    ] {
        let powers = read_sequence(&puzzle, text).unwrap().powers;
        let read = powers
            .iter()
            .map(|power| format!("{}:{}", puzzle.moves[power.of.index()].name, power.amount));
        assert_eq!(read.format(" ").to_string(), expected, "{text}");
    }
}

#[test]
fn sequences_are_written_plainly_where_that_reads_back() {
    let puzzle = awkward_names();
    let sequence = read_sequence(&puzzle, "L^-3 L^-2 R^2 R^3 R^21 R2^2 R2' 2R^2").unwrap();
    assert_eq!(puzzle.write_sequence(&sequence), "L3 L2' R^2 R3 R^21 R2^2 R2' 2R2");
}

#[test]
fn sequences_of_chosen_moves_read_back_in_the_whole_puzzle() {
    let whole = awkward_names();
    let chosen = whole.with_moves(&read_terms(&whole, "", "R L2' L2 R^2 (L R) 2R").unwrap());
    assert_eq!(chosen.moves.iter().map(|each| &each.name).join(" "), "(R) L2 R^2 (L R) 2R");
    for term in chosen.metrics[0].terms(&chosen).unwrap() {
        let text = chosen.write_sequence(&term.sequence);
        assert_eq!(
            whole.effect(&read_sequence(&whole, &text).unwrap()),
            term.transformation,
            "{text}"
        );
    }
}

fn painted() -> Puzzle {
    puzzle(
        "orbit corners twist 3 { c1..c4 }\norbit edges { e1..e3 }\ncolor red = c1\ncolor blue = c2\nignore pieces c4\ncolors edges = grey*2 green",
    )
}

#[test]
fn a_position_lists_the_orbits_that_are_not_solved() {
    let puzzle = painted();
    for (text, expected) in [
        ("", "corners: red blue c3 ?; edges: grey grey green"),
        ("edges: green, grey, grey;", "corners: red blue c3 ?; edges: green grey grey"),
        (
            "edges:grey green grey\ncorners: ? c3-1 blue+4 red+0",
            "corners: ? c3+2 blue+1 red; edges: grey green grey",
        ),
    ] {
        assert_eq!(puzzle.write_position(&read_listing(&puzzle, text).unwrap()), expected);
    }
}

#[test]
fn faulty_positions_and_cycles_say_what_is_wrong() {
    let puzzle = painted();
    let positions = [
        "edges: grey green green",
        "edges: grey green",
        "edges: gray grey green; corner: red",
        "corners: c1 blue c3 ?+1",
        "edges: grey grey green; edges: green",
        "grey grey green",
        "edges: grey*2 green",
    ];
    let positions =
        positions.map(|text| format!("{text}\n{}", read_listing(&puzzle, text).unwrap_err()));
    let cycles = ["(c1 e1) (c9)", "(c1 c2", "c1 c2", "(e1+1)"];
    let cycles = cycles.map(|text| format!("{text}\n{}", read_cycles(&puzzle, text).unwrap_err()));
    insta::assert_snapshot!(positions.iter().chain(&cycles).join("\n\n"));
}
