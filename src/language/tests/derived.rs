//! Rotations, moves made from others, and costs.

use super::{after, cycles, plain_levels, puzzle};
use crate::language::read_sequence;

const RING: &str = "orbit ring twist 3 { 1..4 }\nrotation y = (1..4)\nmove A = (1 2+1)\n";

#[test]
fn a_move_may_use_any_other_in_any_order() {
    let ring = puzzle(&format!("move C := [y': B]\nmove B := s\nsequence s = y' A y\n{RING}"));
    assert_eq!(cycles(&ring, "B"), "(2 3+1)");
    assert_eq!(cycles(&ring, "C"), "(3 4+1)");
    assert_eq!(ring.moves.iter().map(|each| &each.name).collect::<Vec<_>>(), ["C", "B", "A"]);
}

#[test]
fn a_move_made_from_others_counts_as_one() {
    let pair = puzzle("orbit o { a b c }\nmove A = (a b)\nmove B = (b c)\nmove C := A B A");
    assert_eq!(plain_levels(&pair, "turn", 9), [1, 3, 2]);
    let squared = puzzle("orbit o { a..d }\nmove R = (a..d)\nmove R2 := R^2");
    assert_eq!(plain_levels(&squared, "step", 9), [1, 3]);
}

#[test]
fn a_rotation_is_no_move() {
    let ring = puzzle(&format!("{RING}rotation half := y2"));
    assert_eq!(cycles(&ring, "half"), "(1 3) (2 4)");
    assert_eq!(plain_levels(&ring, "turn", 9), [1, 5]);
    assert_eq!(crate::testing::count(&ring).positions(), Some(&6u32.into()));
}

#[test]
fn a_rotation_in_a_scramble_changes_only_the_grip() {
    let ring = puzzle(RING);
    assert_eq!(after(&ring, "y"), "ring: 1 2 3 4");
    assert_eq!(after(&ring, "y A"), "ring: 2 1+1 3 4");
    assert_eq!(after(&ring, "A y"), "ring: 1 3 2+1 4");
    let turning = puzzle(&format!("{RING}solved in any rotation"));
    assert_eq!(after(&turning, "y"), "ring: 4 1 2 3");
}

#[test]
fn a_sequence_costs_the_least_that_spells_it() {
    let text = "orbit o { a..f }\nrotation y = (a f)\nmove R = (a..d)\nmove U = (d e)
        metric m = R*2 R2*3, R' * 9 (R U)*4 U*5";
    let priced = puzzle(text);
    let cost = |metric, sequence| {
        priced.length(
            &read_sequence(&priced, sequence).unwrap(),
            &priced.metric(metric).unwrap().rule,
        )
    };
    for (sequence, expected) in
        [("R", 2), ("R2", 3), ("R'", 5), ("R U", 4), ("U R", 7), ("y R y", 2), ("R4", 0)]
    {
        assert_eq!(cost("m", sequence), Some(expected), "{sequence}");
    }
    assert_eq!((cost("turn", "y R2 y U"), cost("step", "y R2 y U")), (Some(2), Some(3)));
}

#[test]
fn of_two_terms_that_do_the_same_the_cheaper_stays() {
    let priced = puzzle("orbit o { a..d }\nmove R = (a..d)\nmetric m = R*7 R'*3 R3*2 R5*9");
    let terms = priced.metrics[0].terms(&priced).unwrap();
    let terms = terms.iter().map(|term| (priced.write_sequence(&term.sequence), term.cost));
    assert_eq!(terms.collect::<Vec<_>>(), [("R".into(), 7), ("R3".into(), 2)]);
}
