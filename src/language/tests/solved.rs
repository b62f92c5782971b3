//! Twists that partly show, and more than one solved position.

use super::{after, plain_levels, puzzle};
use crate::language::read_listing;

fn others(text: &str) -> Vec<String> {
    let puzzle = puzzle(text);
    puzzle.also_solved.iter().map(|each| puzzle.write_position(each)).collect()
}

fn positions(text: &str) -> (usize, String) {
    let puzzle = puzzle(text);
    let searched = plain_levels(&puzzle, "step", usize::MAX).iter().sum();
    (searched, crate::testing::count(&puzzle).positions().unwrap().to_string())
}

#[test]
fn a_twist_shows_modulo_a_divisor() {
    let dials = "orbit o twist 12 { a b }\nmove A = (a+1)\nmove B = (b+1)\n";
    let text = format!("{dials}show twist mod 4 = a\nshow twist mod 3 = b");
    assert_eq!(after(&puzzle(&text), "A7 B7"), "o: a+3 b+1");
    assert_eq!(positions(&text), (12, "12".into()));
    // What one statement hides, another cannot show.
    let both = format!("{dials}show twist mod 4 = o\nshow twist mod 6 = a\nshow twist mod 12 = b");
    assert_eq!(puzzle(&both).coloring.shown_twists, [2, 4]);
    assert_eq!(puzzle(&format!("{dials}show twist mod 1 = a")).coloring.shown_twists, [1, 12]);
}

#[test]
fn a_partly_shown_twist_travels_with_its_piece() {
    let dials = puzzle("orbit o twist 4 { a b }\nmove A = (a+3 b+3)\nshow twist mod 2 = a");
    assert_eq!(after(&dials, "A"), "o: b+3 a+1");
}

#[test]
fn pieces_may_be_twisted_when_solved() {
    let text = "orbit o twist 4 { a..d }\norbit p twist 2 { e f }\ntwisted a-1 b..c+2 p+1";
    assert_eq!(after(&puzzle(text), ""), "o: a+3 b+2 c+2 d; p: e+1 f+1");
    // A swap of two arrows shows only if they point different ways.
    let arrows = "orbit o twist 2 { a b }\nmove S = (a b)\ncolor arrow = o\n";
    assert_eq!(positions(arrows), (1, "1".into()));
    assert_eq!(positions(&format!("{arrows}twisted b+1")), (2, "2".into()));
}

const RING: &str = "orbit o twist 2 { a..d }\nrotation y = (a..d)\nmove S = (a b)\n";

#[test]
fn each_form_gives_a_solved_position() {
    assert_eq!(others(&format!("{RING}solved also = (a b+1 c)")), ["o: c a+1 b d"]);
    assert_eq!(others(&format!("{RING}solved also := S y")), ["o: d b a c"]);
    assert_eq!(others(&format!("{RING}solved also = o: d c+1,\n b a")), ["o: d c+1 b a"]);
    assert_eq!(others(&format!("{RING}solved also := S\nsolved also = (b a)")), ["o: b a c d"]);
}

#[test]
fn rotations_turn_every_solved_position() {
    let turning = format!("{RING}solved in any rotation\n");
    assert_eq!(others(&turning), ["o: b c d a", "o: c d a b", "o: d a b c"]);
    assert_eq!(others(&format!("{turning}solved also = (b d)")).len(), 7);
    // Only what a player can tell apart is another position.
    let striped = format!("{turning}colors o = red blue red blue\n");
    assert_eq!(others(&striped), ["o: blue red blue red"]);
    assert!(others(&format!("{striped}interchangeable red blue")).is_empty());
}

#[test]
fn a_distance_is_to_the_nearest_solved_position() {
    let dial = puzzle("orbit o twist 10 { a }\nmove A = (a+1)\nsolved also = (a+4)");
    assert_eq!(plain_levels(&dial, "step", 9), [2, 4, 3, 1]);
    let solved = |text| dial.is_solved(&read_listing(&dial, text).unwrap());
    assert_eq!(["o: a", "o: a+4", "o: a+6"].map(solved), [true, true, false]);
}
