use puzzengine::testing::load_puzzle;
use puzzengine::testing::small::{cube, lights_out, top_spin};
use puzzengine_model::Puzzle;
use puzzengine_model::{Control, Stop};
use puzzengine_search::engines::agreement::*;
use puzzengine_search::engines::{Search, TwoBitSearch};
use puzzengine_search::problem::Problem;
use puzzengine_search::space::Indexing;

use crate::unusual_problems;

fn indexing(problem: &Problem) -> Indexing {
    Indexing::new(&problem.reduced, &problem.effects()).unwrap()
}

fn search<'a>(problem: &Problem, control: &'a Control) -> TwoBitSearch<'a> {
    TwoBitSearch::new(problem, indexing(problem), control).unwrap()
}

fn assert_all_agree(problems: impl Iterator<Item = Problem>) {
    let fits = |problem: &Problem| {
        Indexing::new(&problem.reduced, &problem.effects())
            .is_some_and(|ordinals| ordinals.size() < 1 << 24)
    };
    on_any_threads(problems.filter(fits), |problem| {
        assert!(assert_agrees(problem, &mut search(problem, &UNLIMITED)));
    });
}

#[test]
fn agrees_with_the_oracle() {
    assert_all_agree((0..100).flat_map(|seed| random_problems(seed, 5, 600)));
    assert_all_agree(unusual_problems().into_iter());
}

#[test]
fn agrees_where_threads_share_a_level() {
    let puzzle = top_spin(8, "metric on = S X (S X S)\nmetric back = S' X (S3 X)");
    let problem = problem_of(&load_puzzle("novice").unwrap(), &["turn"]);
    assert_all_agree([problem, problem_of(&puzzle, &["on", "back"])].into_iter());
}

#[test]
#[ignore = "thousands of puzzles"]
fn agrees_with_the_oracle_at_length() {
    assert_all_agree((100..1200).flat_map(|seed| random_problems(seed, 6, 1500)));
}

#[test]
fn ordinals_leave_out_what_laws_and_recolorings_fix() {
    let size = |puzzle: Puzzle| indexing(&problem_of(&puzzle, &["turn"])).size();
    assert_eq!(size(cube("ignore pieces edges")), 88_179_840);
    // These faces flip edges only in the way that their places dictate.
    let two_faces = problem_of(&cube("ignore pieces corners\nmetric two = U F"), &["two"]);
    assert_eq!(indexing(&two_faces).size(), 5040);
    assert_eq!(size(top_spin(9, "")), 362_880 / 2);
    assert_eq!(size(load_puzzle("avenger").unwrap()), 52_390_800);
}

#[test]
fn keeps_within_its_limits() {
    let problem = problem_of(&top_spin(8, ""), &["turn", "step"]);
    let memory = TwoBitSearch::memory(&problem, &indexing(&problem), 0);
    let cramped = &UNLIMITED.with_room(memory - 1);
    assert_eq!(
        TwoBitSearch::new(&problem, indexing(&problem), cramped).err(),
        Some(Stop::OutOfMemory)
    );

    let control = UNLIMITED.with_room(memory);
    let mut without_distances = search(&problem, &control);
    let table = counts(&mut without_distances, 0);
    assert_eq!(table.iter().sum::<u64>(), 40_320);
    assert_eq!(without_distances.may_lie_at(&problem.reduced.coloring.solved, 0), None);
    assert_eq!(without_distances.start(1), Err(Stop::OutOfMemory));

    let memory = TwoBitSearch::memory(&problem, &indexing(&problem), (table.len() - 1).ilog2() + 1);
    assert!(!assert_agrees(&problem, &mut search(&problem, &UNLIMITED.with_room(memory))));

    let control = cancelled();
    let mut interrupted = search(&problem, &control);
    interrupted.start(0).unwrap();
    assert_eq!(interrupted.advance(), Err(Stop::Cancelled));
}

#[test]
#[ignore = "a hundred million positions"]
fn matches_published_tables() {
    let table =
        |puzzle: Puzzle| counts(&mut search(&problem_of(&puzzle, &["turn"]), &UNLIMITED), 0);
    // OEIS A080629.
    let corners =
        [1, 18, 243, 2874, 28000, 205416, 1168516, 5402628, 20776176, 45391616, 15139616, 64736];
    assert_eq!(table(cube("ignore pieces edges")), corners);
    // The end of OEIS A079873.
    assert_eq!(table(lights_out(5))[12..], [1004934, 383670, 82614, 7350]);
}
