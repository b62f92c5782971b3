//! Seeded comparisons of each fast path with a plain twin.

use std::ops::Range;

use fastrand::Rng;
use itertools::Itertools;
use num_bigint::BigUint;
use puzzengine::testing::parse_puzzle;
use puzzengine_group::{Group, arrangements};
use puzzengine_model::testing::families::{random_coloring, structured_group, tampering};
use puzzengine_model::testing::{all_positions, random_puzzle};
use puzzengine_model::{
    Arrival, Coloring, Kind, Piece, Position, Transformation, Twists, components,
};

use crate::evaluate;

fn all_apart(twists: &Twists) -> Coloring {
    let pieces = (0..twists.len()).map(|slot| Piece { kind: Kind::new(slot), twist: 0 }).collect();
    Coloring {
        solved: Position { pieces },
        shown_twists: twists.to_vec(),
        interchangeable: Vec::new(),
    }
}

/// A position that was scrambled, mostly tampered with, and recolored.
fn doubtful_position(rng: &mut Rng, group: &Group, coloring: &Coloring) -> Position {
    let element = group.random(rng);
    let element = element.then(&tampering(rng, element.twists()));
    coloring.canonical(coloring.apply(&coloring.solved, &element))
}

/// Whether `position`, which is canonical, is reached. If so, the element given must lead there.
fn reaches(group: &Group, coloring: &Coloring, position: &Position) -> bool {
    let Some(element) = group.reach(coloring, position) else { return false };
    assert!(group.contains(&element));
    assert_eq!(coloring.canonical(coloring.apply(&coloring.solved, &element)), *position);
    true
}

/// Compares with a search, unless that is too large. Returns how many positions were found out of
/// reach.
fn check_by_search(
    seed: u64,
    group: &Group,
    coloring: &Coloring,
    moves: &[Transformation],
) -> usize {
    let positions = group.positions(coloring);
    assert_eq!(
        evaluate(&group.formula(coloring, &positions).to_string()),
        positions,
        "seed {seed}"
    );
    assert_eq!(evaluate(&group.prime_factors(&positions).to_string()), positions, "seed {seed}");
    if positions > BigUint::from(1500u32) {
        return 0;
    }
    let all = all_positions(coloring, moves, 1500).unwrap_or_default();
    assert_eq!(positions, all.len().into(), "seed {seed}");
    let rng = &mut Rng::with_seed(seed);
    let is_out_of_reach = |_: &usize| {
        let position = doubtful_position(rng, group, coloring);
        assert_eq!(reaches(group, coloring, &position), all.contains(&position), "seed {seed}");
        !all.contains(&position)
    };
    (0..6).filter(is_out_of_reach).count()
}

#[test]
fn random_puzzles_agree_with_search() {
    check_random_puzzles(0..1000);
}

#[test]
#[ignore = "takes some fifteen seconds"]
fn many_more_seeds_agree() {
    check_random_puzzles(1000..8000);
    check_giants(250..2500);
}

fn check_random_puzzles(seeds: Range<u64>) {
    let mut out_of_reach = 0;
    for seed in seeds {
        let puzzle = random_puzzle(seed, 6);
        let (twists, moves) = (&puzzle.twists, puzzle.generators());
        let group = Group::new(twists, &moves);
        assert_eq!(group.order(), group.positions(&all_apart(twists)));
        let coarser = random_coloring(&mut Rng::with_seed(seed), twists, 4);
        for coloring in [&puzzle.coloring, &all_apart(twists), &coarser] {
            out_of_reach += check_by_search(seed, &group, coloring, &moves);
        }
    }
    assert!(out_of_reach > 1000);
}

#[test]
fn structured_groups_agree_with_search() {
    let mut out_of_reach = 0;
    for seed in 0..900 {
        let rng = &mut Rng::with_seed(seed);
        let (twists, moves) = structured_group(rng);
        let coloring = random_coloring(rng, &twists, 2);
        out_of_reach += check_by_search(seed, &Group::new(&twists, &moves), &coloring, &moves);
    }
    assert!(out_of_reach > 50, "{out_of_reach}");
}

#[test]
fn giants_agree_with_the_plain_chain() {
    check_giants(0..250);
}

fn check_giants(seeds: Range<u64>) {
    let (mut lockstep, mut blocks, mut twisted) = (0, 0, 0);
    for seed in seeds {
        let rng = &mut Rng::with_seed(seed);
        let (twists, moves) = structured_group(rng);
        let group = Group::new(&twists, &moves);
        let plain = Group::plain(&twists, &moves);
        assert_eq!(group.order(), plain.order(), "seed {seed}");
        for (members, block_count, is_twisted) in group.giant_traits() {
            lockstep += usize::from(members > 1);
            blocks += usize::from(block_count > 1);
            twisted += usize::from(is_twisted);
        }
        let mut product = Transformation::identity(&twists);
        for _ in 0..30 {
            product = product.then(&moves[rng.usize(..moves.len())]);
            assert!(group.contains(&product) && plain.contains(&product), "seed {seed}");
            let doubtful = group.random(rng).then(&tampering(rng, &twists));
            assert_eq!(group.contains(&doubtful), plain.contains(&doubtful), "seed {seed}");
        }
        let coloring = random_coloring(rng, &twists, 30);
        assert_eq!(group.positions(&coloring), plain.positions(&coloring), "seed {seed}");
        for _ in 0..2 {
            let position = doubtful_position(rng, &plain, &coloring);
            let expected = reaches(&plain, &coloring, &position);
            assert_eq!(reaches(&group, &coloring, &position), expected, "seed {seed}");
        }
    }
    assert!(lockstep > 5 && blocks > 5 && twisted > 5, "{lockstep} {blocks} {twisted}");
}

#[test]
fn arrangements_are_what_swaps_and_twists_reach() {
    let mut compared = 0;
    for seed in 0..400 {
        let puzzle = random_puzzle(seed, 5);
        let (twists, moves) = (&puzzle.twists, puzzle.generators());
        let mut by_hand = Vec::new();
        for component in components(&moves) {
            for (&one, &other) in component.slots.iter().circular_tuple_windows() {
                for twist in [0, 1 % component.twists] {
                    let mut arrivals = Transformation::identity(twists).arrivals().to_vec();
                    arrivals[other.index()].slot = one;
                    arrivals[one.index()] = Arrival { slot: other, twist };
                    by_hand.push(Transformation::new(twists, arrivals));
                }
            }
        }
        if let Some(all) = all_positions(&puzzle.coloring, &by_hand, 600) {
            assert_eq!(arrangements(&puzzle.coloring, &moves), all.len().into(), "seed {seed}");
            compared += 1;
        }
    }
    assert!(compared > 200);
}

#[test]
fn random_elements_are_uniform() {
    let text = "orbit o twist 2 { a..h }\nmove A = (a..h)\nmove B = (a b+1)\n\
                color red = a b\nignore pieces c..h";
    let puzzle = parse_puzzle(text).unwrap();
    let (coloring, rng) = (&puzzle.coloring, &mut Rng::with_seed(1));
    let giant = Group::new(&puzzle.twists, &puzzle.generators());
    let plain = Group::plain(&puzzle.twists, &puzzle.generators());
    for group in [giant, plain] {
        // 28 placings with 4 twistings each, drawn 200 times on average, so with a deviation of 14.
        let drawn =
            (0..112 * 200).map(|_| coloring.apply(&coloring.solved, &group.random(rng))).counts();
        assert_eq!(drawn.len(), 112);
        assert!(drawn.values().all(|count| (140..260).contains(count)));
    }
}

#[test]
fn no_generators_reach_only_the_solved_position() {
    let twists: Twists = [2, 2].into();
    let (group, coloring) = (Group::new(&twists, &[]), all_apart(&twists));
    assert_eq!((group.order(), arrangements(&coloring, &[])), (1u32.into(), 1u32.into()));
    assert_eq!(group.formula(&coloring, &group.positions(&coloring)).to_string(), "1");
    assert!(check_by_search(3, &group, &coloring, &[]) > 0);
}
