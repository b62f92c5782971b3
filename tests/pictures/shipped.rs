//! The pictures of the built-in puzzles.

use itertools::Itertools;

use super::{colors_by_place, fills, output};
use crate::common;

/// Each with a move.
const SHIPPED: [(&str, &str); 36] = [
    ("2x2x2", "R"),
    ("3x3x3", "R"),
    ("4x4x4", "Rw"),
    ("8-puzzle", "R8'"),
    ("avenger", "R"),
    ("bicube", "R"),
    ("challenger", "R"),
    ("clock", "F1100"),
    ("cuboid", "R2"),
    ("dino", "URF"),
    ("domino", "R2"),
    ("dualcircle", "R"),
    ("dualcircle-family", "R2"),
    ("floppy", "R"),
    ("fto", "R"),
    ("gear-cube", "R"),
    ("helicopter", "UR"),
    ("hungarian-rings", "R"),
    ("kilominx", "R"),
    ("lights-out", "P2_3"),
    ("megaminx", "R"),
    ("missing-link", "T"),
    ("novice", "R"),
    ("nxnxn", "2R"),
    ("orbo", "d0"),
    ("pancakes", "F4"),
    ("pyraminx", "R"),
    ("rashkey", "R"),
    ("rotabram", "R"),
    ("skewb", "R"),
    ("square1", "(1,0) /"),
    ("top-spin", "X"),
    ("trio", "R"),
    ("trio-back", "R"),
    ("trio-both", "R"),
    ("turnstile", "R"),
];

fn including(name: &str) -> String {
    format!("include \"{name}\"")
}

#[test]
fn after_one_move() {
    for (name, turn) in SHIPPED {
        insta::assert_snapshot!(
            name,
            output(&including(name), "draw", &["--view", "net", "--scramble", turn])
        );
    }
}

#[test]
fn a_solid_below_its_net() {
    insta::assert_snapshot!(output(&including("2x2x2"), "draw", &["--scramble", "R"]));
}

/// The two views have each sticker once.
#[test]
fn a_solid_shows_all_its_stickers() {
    for name in ["cuboid", "fto", "gigaminx", "nxnxn", "pyraminx"] {
        let [net, solid] =
            ["net", "solid"].map(|view| output(&including(name), "draw", &["--view", view]));
        assert_eq!(fills(&net), fills(&solid), "{name}");
        assert_ne!(net, solid, "{name}");
    }
}

/// A file that writes its moves out, and includes a built-in layout, looks as the built-in puzzle does.
#[test]
fn a_solid_that_only_draws_gives_the_same_colors() {
    for name in [
        "2x2x2", "3x3x3", "4x4x4", "bicube", "dino", "domino", "floppy", "megaminx", "pyraminx",
        "skewb",
    ] {
        let converted = common::run(&[], &["convert", name, "--to", "puz"]).stdout;
        let (moves, _) =
            converted.split_once("\nshape ").or(converted.split_once("\nsticker ")).unwrap();
        let start = if name == "pyraminx" { "parameter tips = 0\n" } else { "" };
        let by_hand = format!("{start}{moves}\ninclude \"layouts/{name}\"");
        let (_, turn) = SHIPPED.into_iter().find(|it| it.0 == name).unwrap();
        let [built_in, drawn] =
            [including(name), by_hand].map(|text| output(&text, "draw", &["--scramble", turn]));
        assert_eq!(colors_by_place(&built_in), colors_by_place(&drawn), "{name}");
    }
}

#[test]
fn labels_and_arrows() {
    insta::assert_snapshot!(output(&including("turnstile"), "draw", &["--labels", "--move", "L"]));
}

#[test]
#[ignore = "takes seconds"]
fn converting_keeps_the_picture() {
    let is_numeric = |c: char| c.is_ascii_digit() || c == '.';
    let numbers = |svg: &str| {
        // The size of the page is rounded to whole pixels, so a tie may fall either way.
        let (_, drawing) = svg.split_once("<g").unwrap();
        drawing.split(|c| !is_numeric(c)).filter_map(|it| it.parse::<f64>().ok()).collect_vec()
    };
    for (name, turn) in SHIPPED {
        let converted = common::run(&[], &["convert", name, "--to", "puz"]).stdout;
        let [old, new] = [including(name), converted]
            .map(|text| output(&text, "draw", &["--labels", "--scramble", turn]));
        assert_eq!(old.replace(is_numeric, ""), new.replace(is_numeric, ""), "{name}");
        let mut pairs = numbers(&old).into_iter().zip_eq(numbers(&new));
        assert!(pairs.all(|(old, new)| (old - new).abs() < 0.03), "{name}");
    }
}

/// A turn of a solid carries the stickers that it takes from one face to one other face.
#[test]
fn nets_fold_into_their_solids() {
    for (name, moves) in [
        ("2x2x2", "U R F"),
        ("3x3x3", "U R F D L B"),
        ("4x4x4", "U R F D L B Uw Rw Fw"),
        ("dino", "URF UFL ULB UBR DFR DLF DBL DRB"),
        ("domino", "U D R2 F2 L2 B2"),
        ("floppy", "R F L B"),
        ("fto", "U F R L D B BR BL"),
        ("megaminx", "U F L BL BR R FR FL DL B DR D"),
        ("pyraminx", "U L R B"),
        ("skewb", "U R L B"),
    ] {
        let solved = output(&including(name), "draw", &[]);
        for turn in moves.split(' ') {
            let turned = output(&including(name), "draw", &["--scramble", turn]);
            let changes = fills(&turned).into_iter().zip(fills(&solved)).filter(|(a, b)| a != b);
            let carried = changes.counts();
            assert!(carried.keys().map(|(from, _)| from).all_unique(), "{name} {turn}");
            assert!(carried.len() >= 3, "{name} {turn}");
        }
    }
}
