//! Words replay, and are short.

use fastrand::Rng;
use puzzengine::testing::large::{cube, megaminx, rings};
use puzzengine::testing::{load_puzzle, parse_puzzle};
use puzzengine_group::{Group, ShortWords};
use puzzengine_model::testing::families::tampering;
use puzzengine_model::testing::random_puzzle;
use puzzengine_model::{Control, Puzzle};

/// The mean lengths of the words for random elements, exact and as they look. All are replayed.
fn mean_lengths(puzzle: &Puzzle) -> (usize, usize) {
    let (coloring, moves, rng) = (&puzzle.coloring, puzzle.generators(), &mut Rng::with_seed(1));
    let group = Group::new(&puzzle.twists, &moves);
    let words = ShortWords::new(&group, &moves, &Control::default()).unwrap();
    let (mut exact, mut seen) = (0, 0);
    for _ in 0..4 {
        let element = group.random(rng);
        let word = words.word(&element).unwrap();
        assert_eq!(puzzle.effect(&word), element, "{}", puzzle.title);
        let unmerged = word.powers.windows(2).filter(|pair| pair[0].of == pair[1].of);
        assert_eq!(
            unmerged.filter_map(|pair| pair[0].amount.checked_add(pair[1].amount)).count(),
            0
        );
        for power in &word.powers {
            let amount = 2 * power.amount.unsigned_abs();
            assert!(amount > 0 && moves[power.of.index()].order() >= amount.into());
        }
        let shorter = words.word_for_coloring(coloring, &element).unwrap();
        let reached = coloring.apply(&coloring.solved, &puzzle.effect(&shorter));
        assert_eq!(reached, coloring.apply(&coloring.solved, &element), "{}", puzzle.title);
        (exact, seen) = (exact + word.powers.len(), seen + shorter.powers.len());
    }
    let doubtful = tampering(rng, &puzzle.twists);
    assert_eq!(words.word(&doubtful).is_some(), group.contains(&doubtful), "{}", puzzle.title);
    (exact / 4, seen / 4)
}

#[test]
fn words_replay_on_random_puzzles() {
    for seed in 0..300 {
        mean_lengths(&random_puzzle(seed, 6));
    }
}

#[test]
fn a_cube_takes_under_100_turns() {
    assert!(mean_lengths(&parse_puzzle(&cube(3)).unwrap()).0 < 100);
}

#[test]
fn alike_pieces_shorten_words() {
    let (exact, seen) = mean_lengths(&load_puzzle("novice").unwrap());
    assert!(3 * seen < 2 * exact, "{seen} of {exact}");
}

#[test]
fn amounts_may_be_huge() {
    let twists = "orbit o twist 1009 { a b c }\nmove A = (a+1) (b+5)\nmove B = (b c)";
    mean_lengths(&parse_puzzle(twists).unwrap());
    // Cycles of every prime length up to 53, whose product is above 2^63.
    let (mut text, mut next) = (String::from("orbit o { 1..381 }\nmove A ="), 1);
    for prime in [2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41, 43, 47, 53] {
        text += &format!(" ({next}..{})", next + prime - 1);
        next += prime;
    }
    mean_lengths(&parse_puzzle(&text).unwrap());
}

#[test]
fn too_large_a_puzzle_is_refused() {
    let puzzle = parse_puzzle(&rings(1000)).unwrap();
    let group = Group::new(&puzzle.twists, &puzzle.generators());
    assert!(ShortWords::new(&group, &puzzle.generators(), &Control::default()).is_err());
}

#[test]
#[ignore = "takes some ten seconds"]
fn large_puzzles_get_words_of_a_sensible_length() {
    for (text, most) in [(cube(4), 250), (megaminx(), 300), (rings(20), 150), (cube(7), 2000)] {
        let (_, seen) = mean_lengths(&parse_puzzle(&text).unwrap());
        assert!(seen < most, "{seen}");
    }
}
