//! Methods with rules, costs and free terms, against the oracle.

use itertools::Itertools;
use puzzengine::testing::{load_puzzle, parse_puzzle};
use puzzengine_model::testing::{distances, irregular_puzzle, make_terms_free};
use puzzengine_model::{Aim, Puzzle, Sequence};
use puzzengine_solve::method::{
    MethodError, Outcome, check_method, propose_method, solve_by_method,
};

use super::proposals::pasted;
use super::random::{assert_met, compare, compare_parts};
use super::{checked, room_for, usual};

/// Most have rules, half have costs, and a third have free terms.
fn irregular(seed: u64) -> Puzzle {
    let mut puzzle =
        irregular_puzzle(seed / 2 * 8 + seed % 2 + if seed.is_multiple_of(7) { 0 } else { 4 });
    if seed.is_multiple_of(3) {
        make_terms_free(&mut puzzle, seed);
    }
    puzzle
}

#[test]
fn stages_agree_with_a_plain_search() {
    let counts = compare((900, irregular), &Aim::ALL, |_| usual());
    assert_met(&counts, 15, &["tabulated", "impossible", "solves", "does not solve"]);
    assert_eq!(counts.len(), 4, "{counts:?}");
}

#[test]
fn stages_that_are_solved_case_by_case_agree_too() {
    let counts = compare((900, irregular), &Aim::ALL, |_| super::by_cases());
    assert_met(&counts, 15, &["tabulated", "impossible"]);
}

#[test]
fn a_part_is_solved_as_a_first_stage_is() {
    assert!(compare_parts(600, irregular) > 30);
}

#[test]
fn what_is_said_without_a_whole_table_is_true() {
    let counts = compare((900, irregular), &Aim::ALL, |positions| room_for(positions as u64 / 4));
    assert_met(&counts, 5, &["proven", "undecided", "impossible"]);
}

#[test]
fn random_puzzles_get_methods_that_solve_every_position() {
    let (limit, mut shaped) = (room_for(1000), 0);
    for seed in 0..300 {
        let puzzle = irregular(seed);
        let (turn, solved) = (puzzle.metric("turn").unwrap(), &puzzle.coloring.solved);
        let Some(all) = distances(&puzzle, turn, std::slice::from_ref(solved), 500) else {
            continue;
        };
        let proposal = match propose_method(&puzzle, limit) {
            Err(MethodError::NoSmallStage(_)) => continue,
            proposed => proposed.unwrap(),
        };
        let check = check_method(&proposal, turn, limit).unwrap();
        assert_eq!(check.works(), Some(true), "seed {seed}");
        let starts = all.into_keys().collect_vec();
        for (start, staged) in
            starts.iter().zip(solve_by_method(&proposal, turn, &starts, limit).unwrap())
        {
            let all =
                Sequence::joined(staged.stages.iter().flatten().map(|it| &it.phrase.sequence));
            assert!(puzzle.is_solved(&puzzle.try_apply(start, &all).unwrap()), "seed {seed}");
            assert!(puzzle.length(&all, &turn.rule).unwrap() <= check.worst_case().unwrap().into());
        }
        shaped +=
            usize::from(proposal.stages.first().is_some_and(|it| it.title.starts_with("Restore")));
    }
    assert!(shaped > 30, "{shaped}");
}

fn cases(puzzle: &Puzzle) -> Vec<u64> {
    let check = checked(puzzle, &puzzle.metrics[0].name);
    assert_eq!(check.works(), Some(true));
    let cases = |outcome: &Outcome| super::distances(outcome).iter().map(|it| it.1).sum();
    check.stages.iter().map(cases).collect()
}

#[test]
fn a_proposal_restores_the_shape_and_then_meets_each_position_once() {
    // The Bicube's positions are the sum of OEIS A079771.
    for (name, positions) in [("8-puzzle", 181_440), ("bicube", 1_108_800)] {
        let cases = cases(&pasted(&load_puzzle(name).unwrap(), usual()).unwrap());
        assert_eq!(cases.iter().product::<u64>(), positions, "{name}");
    }
}

#[test]
fn a_declared_stage_ends_with_the_gap_anywhere() {
    let text = "include \"8-puzzle\"
        stage \"Top row\" = solve { 1 2 3 }
        stage \"The rest\" = solve { cells } using { R4 R5 R7 R8 D4 D5 D6 }";
    assert_eq!(cases(&parse_puzzle(text).unwrap()), [9 * 8 * 7 * 6, 6 * 5 * 4 * 3]);
}
