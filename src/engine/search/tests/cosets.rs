//! The cosets of subgroups, and their boards, against a plain search.

use fastrand::Rng;
use itertools::Itertools;
use puzzengine::testing::parse_puzzle;
use puzzengine_model::testing::{irregular_puzzle, make_terms_free, random_puzzle};
use puzzengine_model::{Control, Puzzle};
use puzzengine_search::analysis::{AnalysisOptions, Job};
use puzzengine_search::cosets::trials::{assert_boards_agree, assert_classes_agree};
use puzzengine_search::cosets::{BoardKind, Cosets};

fn job(puzzle: &Puzzle) -> Job<'_> {
    let mut options = AnalysisOptions::default();
    options.metrics = vec![puzzle.metrics[0].name.clone()];
    Job::all(puzzle, &options).unwrap().remove(0)
}

fn control() -> Control {
    Control::default().with_memory(1 << 30)
}

/// With the subgroup of some random terms. Gives the kinds of board that were tried.
fn assert_agrees(puzzle: &Puzzle, seed: u64) -> Vec<BoardKind> {
    let (job, rng) = (job(puzzle), &mut Rng::with_seed(seed));
    let all = job.sequences().len();
    if all < 2 || *job.positions() > 6000u32.into() {
        return Vec::new();
    }
    println!("seed {seed}");
    let terms = (0..rng.usize(1..=3)).map(|_| rng.usize(..all)).collect_vec();
    let mut cosets = Cosets::of_terms(&job, &terms, &control()).unwrap();
    assert_classes_agree(&cosets);
    let depths = [rng.usize(..3), rng.usize(3..9)];
    let classes = cosets.classes().len();
    depths
        .into_iter()
        .flat_map(|depth| assert_boards_agree(&mut cosets, rng.usize(..classes), depth))
        .collect()
}

#[test]
fn boards_agree_on_random_puzzles() {
    let kinds = (0..150).flat_map(|seed| assert_agrees(&random_puzzle(seed, 5), seed)).counts();
    for kind in [BoardKind::Matrix, BoardKind::Planes, BoardKind::Keys] {
        assert!(kinds[&kind] > 20, "{kinds:?}");
    }
}

#[test]
fn boards_agree_with_costs_free_terms_and_several_goals() {
    let of_seed = |seed: u64| {
        let mut puzzle = irregular_puzzle(seed);
        if seed.is_multiple_of(3) {
            make_terms_free(&mut puzzle, seed);
        }
        assert_agrees(&puzzle, seed)
    };
    let kinds = (0..400).filter(|seed| seed & 4 == 0).flat_map(of_seed).counts();
    assert!(kinds[&BoardKind::Planes] > 50, "{kinds:?}");
}

/// Three rings of these lengths on each of two orbits. The third has slots of its own.
fn rings([first, second]: [usize; 2], colors: [&str; 2]) -> Puzzle {
    let (shared, slots) = (first + second - 2, first + second);
    let orbit = |name: &str, colors| {
        format!("orbit {name}s {{ {name}1..{name}{slots} }}\ncolors {name}s = {colors}\n")
    };
    let both = |cycle: &dyn Fn(&str) -> String| {
        ["a", "b"].map(|name| format!("({})", cycle(name))).join(" ")
    };
    let text = [
        orbit("a", colors[0]),
        orbit("b", colors[1]),
        format!("move L = {}", both(&|it| format!("{it}1..{it}{first}"))),
        format!(
            "move R = {}",
            both(&|it| format!(
                "{it}{} {it}1 {it}{}..{it}{shared}",
                if it == "a" { 2 } else { 3 },
                first + 1
            ))
        ),
        format!("move U = {}", both(&|it| format!("{it}2 {it}{shared}..{it}{slots}"))),
    ];
    parse_puzzle(&text.join("\n")).unwrap()
}

/// The subgroup of `L` and `R`.
fn two_moves<'a>(job: &'a Job) -> Cosets<'a> {
    let terms =
        job.sequences().iter().positions(|term| term.powers[0].of.index() < 2).collect_vec();
    Cosets::of_terms(job, &terms, &control()).unwrap()
}

#[test]
fn a_zigzag_agrees_with_short_cycles_and_unequal_moves() {
    for (lengths, colors) in [
        ([4, 4], ["red*4 blue*4", "red*4 blue*3 green"]),
        ([6, 4], ["red*8 blue*2", "red*7 blue*3"]),
    ] {
        let puzzle = rings(lengths, colors);
        let job = job(&puzzle);
        let mut cosets = two_moves(&job);
        assert_classes_agree(&cosets);
        for (class, depth) in (0..cosets.classes().len()).zip([0, 5, 3, 7, 2, 9]) {
            assert!(assert_boards_agree(&mut cosets, class, depth).contains(&BoardKind::Zigzag));
        }
    }
}

#[test]
fn a_zigzag_agrees_where_either_plane_has_several_slabs() {
    let colors = ["red*5 blue*4 green*3", "red*11 blue"];
    for colors in [colors, [colors[1], colors[0]]] {
        let puzzle = rings([6, 6], colors);
        let job = job(&puzzle);
        let mut cosets = two_moves(&job);
        // 4,200 arrangements of one side have over 512 cycles.
        let class = cosets.classes().iter().position(|coset| coset.size == 4200 * 10).unwrap();
        assert!(assert_boards_agree(&mut cosets, class, 5).contains(&BoardKind::Zigzag));
    }
}
