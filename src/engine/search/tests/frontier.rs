use itertools::Itertools;
use puzzengine::testing::load_puzzle;
use puzzengine::testing::small::{cube, top_spin};
use puzzengine_model::Stop;
use puzzengine_search::engines::agreement::*;
use puzzengine_search::engines::{FrontierSearch, HashSearch, Search};
use puzzengine_search::problem::Problem;
use puzzengine_search::space::Symmetries;

use crate::unusual_problems;

/// The first levels of the 3x3x3 cube in face turns: OEIS A080601.
const CUBE: [u64; 8] = [1, 18, 243, 3240, 43239, 574908, 7618438, 100803036];

fn with_and_without_symmetry(problem: &Problem) -> [Symmetries; 2] {
    [Symmetries::find, Symmetries::trivial].map(|make| make(&problem.reduced, &problem.effects()))
}

fn assert_all_agree(problems: impl Iterator<Item = Problem>) {
    on_any_threads(problems, |problem| {
        for symmetries in
            with_and_without_symmetry(problem).iter().dedup_by(|a, b| a.order() == b.order())
        {
            assert!(assert_agrees(
                problem,
                &mut FrontierSearch::new(problem, symmetries, &UNLIMITED)
            ));
        }
    });
}

/// The sizes of up to `levels` levels, and what stopped the search before that.
fn first_levels(search: &mut dyn Search, levels: usize) -> (Vec<u64>, Option<Stop>) {
    search.start(0).unwrap();
    let mut sizes = vec![1];
    let stop = (1..levels).try_for_each(|_| search.advance().map(|size| sizes.push(size))).err();
    (sizes, stop)
}

#[test]
fn agrees_with_the_oracle() {
    assert_all_agree((0..100).flat_map(|seed| random_problems(seed, 5, 600)));
    assert_all_agree(unusual_problems().into_iter());
}

#[test]
fn agrees_where_threads_share_a_level() {
    let puzzle = top_spin(8, "metric on = S X (S X S)");
    assert_all_agree([problem_of(&puzzle, &["turn", "on"])].into_iter());
}

#[test]
#[ignore = "thousands of puzzles"]
fn agrees_with_the_oracle_at_length() {
    assert_all_agree((100..1200).flat_map(|seed| random_problems(seed, 6, 1500)));
}

#[test]
fn agrees_on_the_first_levels_of_wide_keys() {
    for seed in 0..40 {
        let problem = problem_of(&puzzengine_model::testing::random_puzzle(seed, 40), &["step"]);
        let symmetries = Symmetries::find(&problem.reduced, &problem.effects());
        let mut oracle = HashSearch::new(&problem, &UNLIMITED);
        let mut search = FrontierSearch::new(&problem, &symmetries, &UNLIMITED);
        assert_eq!(first_levels(&mut search, 5), first_levels(&mut oracle, 5), "seed {seed}");
    }
}

#[test]
fn goes_as_deep_as_memory_allows() {
    let problem = problem_of(&cube(""), &["turn"]);
    let [all, none] = with_and_without_symmetry(&problem);
    for (symmetries, memory, levels) in
        [(&none, 2 << 20, 5), (&none, 16 << 20, 6), (&all, 1 << 20, 6)]
    {
        let control = UNLIMITED.with_room(memory);
        let mut search = FrontierSearch::new(&problem, symmetries, &control);
        assert_eq!(
            first_levels(&mut search, 8),
            (CUBE[..levels].to_vec(), Some(Stop::OutOfMemory))
        );
    }
}

#[test]
fn forgets_old_levels_rather_than_stop() {
    let problem = problem_of(&load_puzzle("novice").unwrap(), &["step", "turn"]);
    let symmetries = Symmetries::trivial(&problem.reduced, &problem.effects());
    let control = UNLIMITED.with_room(700_000);
    let mut search = FrontierSearch::new(&problem, &symmetries, &control);
    assert_eq!(counts(&mut search, 0), counts(&mut HashSearch::new(&problem, &UNLIMITED), 0));
    assert_eq!(search.may_lie_at(&problem.reduced.coloring.solved, 0), None);
    assert_eq!(search.start(1), Err(Stop::OutOfMemory));
}

#[test]
fn stops_when_interrupted() {
    let problem = problem_of(&cube(""), &["turn"]);
    let symmetries = Symmetries::trivial(&problem.reduced, &problem.effects());
    let control = &cancelled();
    let mut search = FrontierSearch::new(&problem, &symmetries, control);
    assert_eq!(first_levels(&mut search, 3), (vec![1], Some(Stop::Cancelled)));
}

#[test]
#[ignore = "a hundred million positions"]
fn matches_the_published_levels_of_the_cube() {
    let problem = problem_of(&cube(""), &["turn"]);
    for symmetries in with_and_without_symmetry(&problem) {
        let mut search = FrontierSearch::new(&problem, &symmetries, &UNLIMITED);
        assert_eq!(first_levels(&mut search, 8), (CUBE.to_vec(), None));
    }
}
