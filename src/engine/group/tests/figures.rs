//! Counts, formulas and structures that are known from elsewhere.

use fastrand::Rng;
use itertools::Itertools;
use puzzengine::testing::large::{cube, megaminx, rings};
use puzzengine::testing::parse_puzzle;
use puzzengine_group::{Action, Group, Lockstep, Structure};
use puzzengine_model::testing::families::{untwisted, wreath};
use puzzengine_model::{Coloring, Kind, Piece, Position, Puzzle, Slot};

use crate::evaluate;

fn group_of(text: &str) -> (Puzzle, Group) {
    let puzzle = parse_puzzle(text).unwrap();
    let group = Group::new(&puzzle.twists, &puzzle.generators());
    (puzzle, group)
}

#[track_caller]
fn check(text: &str, positions: &str, formula: &str) {
    let (puzzle, group) = group_of(text);
    let found = group.positions(&puzzle.coloring);
    assert_eq!(found, evaluate(positions));
    assert_eq!(group.formula(&puzzle.coloring, &found).to_string(), formula);
}

/// The counts are Jaap Scherphuis's.
#[test]
fn published_counts_come_with_their_derivations() {
    check("include \"turnstile\"", "6286896000", "10! · 11! / (2!^5 · 6!)");
    check("include \"avenger\"", "52390800", "10! · 11! / (2!^5 · 6! · 5!)");
    check("include \"dualcircle\"", "362797056", "6^12 / 6");
    let plain_cube = cube(3) + "ignore twist middles";
    check(&plain_cube, "43252003274489856000", "8! · 3^8 · 12! · 2^12 / 12");
    check(&megaminx(), "20! · 3^19 · 30! · 2^27", "20! · 3^20 · 30! · 2^30 / 24");
    check(&rings(20), "38! / (10!^2 · 9!^2)", "38! / (10!^2 · 9!^2)");
}

#[test]
fn prime_factors_ascend() {
    let (_, group) = group_of(&cube(3));
    assert_eq!(group.prime_factors(&group.order()).to_string(), "2^38 · 3^14 · 5^3 · 7^2 · 11");
    let (_, group) = group_of("orbit o twist 6054 { a }\nmove A = (a+1)");
    assert_eq!(group.prime_factors(&group.order()).to_string(), "2 · 3 · 1009");
}

/// The orders are from GAP.
#[test]
fn linked_rings_have_the_known_orders() {
    let orders = [
        (3, 3, 243u32),
        (4, 4, 16_384),
        (5, 5, 1_953_125),
        (6, 2, 2048),
        (4, 6, 839_808),
        (5, 3, 59_049),
    ];
    for (size, twists, positions) in orders {
        let (puzzle, group) = group_of(&format!(
            "orbit a twist {twists} {{ a1..a{size} }}\norbit b twist {twists} {{ b1..b{size} }}
             move A = (a1..a{size}) (b1+1)\nmove B = (b1..b{size}) (a1+1)\ncolor all = a b"
        ));
        assert_eq!(group.positions(&puzzle.coloring), positions.into());
    }
}

#[test]
fn thousands_of_slots_and_twists_need_no_chain() {
    // The swap and the ring give every permutation, and the twist alone every twisting.
    let text = "orbit o twist 1000 { 1..2000 }\nmove A = (1..2000)\nmove B = (1 2)\n\
                move C = (1+1)\ncolors o = red*1500 blue*500";
    check(text, "2000! · 1000^2000 / (1500! · 500!)", "2000! · 1000^2000 / (1500! · 500!)");
    // Turning five pieces over keeps the odd and the even slots apart.
    let (_, group) = group_of("orbit o { 1..600 }\nmove A = (1..600)\nmove B = (1 5) (2 4)");
    let (_, blocks, _) = group.giant_traits()[0];
    assert_eq!(blocks, 2);
}

/// A full wreath product moves its blocks, and the pieces in each, at will.
fn check_wreath(blocks: usize, size: usize) {
    let rng = &mut Rng::with_seed(1);
    let moves = (0..8).map(|_| untwisted(&wreath(rng, &[blocks, size]))).collect_vec();
    let group = Group::new(moves[0].twists(), &moves);
    assert_eq!(group.order(), evaluate(&format!("{size}!^{blocks} · {blocks}!")));
    // Half the blocks have one red piece, and the others two.
    let kind = |slot: usize| Kind::new(usize::from(slot % size <= slot / size % 2));
    let pieces = (0..blocks * size).map(|slot| Piece { kind: kind(slot), twist: 0 }).collect();
    let coloring =
        Coloring { solved: Position { pieces }, shown_twists: vec![1, 1], interchangeable: vec![] };
    let (half, pairs) = (blocks / 2, size * (size - 1) / 2);
    let expected = format!("{blocks}! · {size}^{half} · {pairs}^{half} / {half}!^2");
    assert_eq!(group.positions(&coloring), evaluate(&expected));
}

#[test]
fn wreath_products_have_their_counts() {
    for (blocks, size) in [(30, 2), (20, 3), (10, 6), (2, 150), (6, 50)] {
        check_wreath(blocks, size);
    }
}

#[test]
#[ignore = "takes some ten seconds"]
fn wreath_products_of_300_pieces_have_their_counts() {
    for (blocks, size) in [(150, 2), (100, 3), (30, 10)] {
        check_wreath(blocks, size);
    }
}

fn structure(moves: &str) -> Vec<Structure> {
    group_of(&format!("orbit o twist 2 {{ 0..19 }}\n{moves}")).1.structure()
}

#[test]
fn actions_are_named() {
    let cases = [
        ("move A = (0+1)", Action::InPlace),
        ("move A = (0..3)\nmove B = (0 1)", Action::Symmetric),
        ("move A = (0..11)\nmove B = (0 1)", Action::Symmetric),
        ("move A = (0..4)\nmove B = (0 1 2)", Action::Alternating),
        ("move A = (0..10)\nmove B = (0 1 2)", Action::Alternating),
        ("move A = (0 2 4) (1 3 5)\nmove B = (0 3) (1 4) (2 5)", Action::Cyclic),
        ("move A = (0 5) (1 4) (2 3)\nmove B = (1 5) (2 4)", Action::Dihedral),
        ("move A = (0 1) (2 3)\nmove B = (0 2) (1 3)", Action::Other(4u32.into())),
        // A ring whose slots are also multiplied by 3: twice as many elements, but no reflection.
        ("move A = (0..7)\nmove B = (1 3) (2 6) (5 7)", Action::Other(16u32.into())),
        // The Mathieu group on 11 points.
        ("move A = (0..10)\nmove B = (2 6 10 7) (3 9 4 5)", Action::Other(7920u32.into())),
    ];
    for (moves, action) in cases {
        assert_eq!(structure(moves)[0].action, action, "{moves}");
    }
}

#[test]
fn blocks_and_lockstep_are_found() {
    let slots = |indices: &[usize]| indices.iter().map(|&index| Slot::new(index)).collect_vec();
    let found = structure(
        "move A = (0..5) (6 7 8) (11 10 9) (12 13 14)\nmove B = (0 3) (6 7) (9 11)\nmove C = (12 13)",
    );
    assert_eq!(found[0].blocks, [slots(&[0, 3]), slots(&[1, 4]), slots(&[2, 5])]);
    let locksteps = found.into_iter().map(|each| each.lockstep).collect_vec();
    let follower = Lockstep { leader: 1, partners: slots(&[9, 11, 10]) };
    assert_eq!(locksteps, [None, None, Some(follower), None]);
}
