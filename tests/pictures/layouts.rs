//! The statements of a layout, and the diagram of a puzzle that has none.

use itertools::Itertools;

use super::{diagnostics, fills, output};
use crate::common;

const RING: &str = "orbit ring twist 2 { a b c d }\nmove R = (a b c d+1)\n";

#[test]
fn stickers_follow_their_piece_and_its_twist() {
    let text = format!(
        "{RING}sticker ring = square 1 grid 4 painted \"#110000\"
         sticker a+1 . c+1 d+1 = square 1 grid 4 at (0, 1) painted \"#002200\"
         sticker b+1 = square 1 at (-0.5, 1) painted navy"
    );
    let svg = output(&text, "draw", &["--scramble", "R2"]);
    let (first, second, navy) = ("#110000", "#002200", "#000080");
    // The pieces from c, d, a and b. Those from b and c have passed through d.
    assert_eq!(fills(&svg), [second, first, first, second, first, second, navy, first]);
}

#[test]
fn a_color_is_shown_by_its_name_or_its_paint() {
    let text = format!("{RING}colors ring = red*2 sea*2\npaint sea = \"rgb(1, 2, 3)\"");
    assert_eq!(fills(&output(&text, "draw", &[])), ["#ff0000", "#ff0000", "#010203", "#010203"]);
}

#[test]
fn a_file_overrides_what_it_includes() {
    let text = "include \"novice\"\npaint blue = \"#010203\"\nsticker c1 = square 0.125 at (5, 0)";
    let svg = output(text, "draw", &[]);
    assert_eq!(fills(&svg).iter().filter(|&&fill| fill == "#010203").count(), 12);
    let first = svg.split("class=\"stickers\"").nth(1).unwrap().split("<path").nth(1).unwrap();
    assert_eq!(first.matches('L').count(), 3);
}

#[test]
fn text_stays_text() {
    let text = format!("{RING}puzzle \"<b>&\"\ncaption \"</text><script>\" at (0, 0)");
    let svg = output(&text, "draw", &[]);
    assert!(svg.contains("&lt;b&gt;&amp;") && svg.contains("&lt;/text&gt;&lt;script&gt;"), "{svg}");
}

#[test]
fn positions_that_differ_look_different() {
    for colors in ["", "colors ring = red*4", "colors ring = x*2 y*2", "colors ring = red Red_ x y"]
    {
        let text = format!("{RING}{colors}\nsticker ring = circle 1 at (0, 2) around (0, 0)");
        let positions = common::run(&[("p.puz", &text)], &["count", "p.puz", "--format", "json"]);
        let pictures = (0..8).map(|n| output(&text, "draw", &["--scramble", &format!("R^{n}")]));
        assert_eq!(
            positions.json(0)["positions"],
            pictures.unique().count().to_string(),
            "{colors}"
        );
    }
}

#[test]
fn diagrams() {
    let rings = "orbit beads { 1..10 }\norbit dials twist 3 { left right }
        move L = (1..6) (left+1)\nmove R = (1 7..10 3) (right-1)\ncolors beads = red*6 sea*4";
    insta::assert_snapshot!(output(rings, "draw", &["--labels", "--move", "R"]));
    let cube = include_str!("../published/cube3x3x3.puz");
    insta::assert_snapshot!(output(cube, "draw", &["--scramble", "R"]));
}

#[test]
fn faults() {
    let report = diagnostics(
        RING,
        &[
            "sticker ring = circle 1",
            "sticker e = circle 1",
            "sticker a = circel",
            "sticker a = circle",
            "sticker a = circle 0",
            "sticker a = circle 1 at 1, 2",
            "sticker a = circle 1 rotated 20",
            "sticker a = circle 1 painted #ff0000",
            "sticker a = circle 1 painted gren",
            "sticker a = circle 1 painted \"#ff000\"",
            "sticker a = circle 1\nsticker a = circle 2",
            "sticker ring = circle 1 grid 2\nsticker a+1 = circle 1",
            "sticker a+999999999999 = circle 1",
            "sticker ring = circle 1 grid 0",
            "sticker ring = circle 1 grid 2\nmirror x = 3",
            "mark sector 2 1 90",
            "mark outline { (0, 0) (1, 1) }",
            "shape p = q\nshape q = p\nmark p",
            "shape circle = square 1",
            "paint rde = red",
            "paint a = red\npaint a = blue",
            "button L at (0, 0)",
            "region top = y > 0",
            "disk R at (0, 0) radius 1 turn 60",
        ],
    );
    insta::assert_snapshot!(report);
}
