use std::collections::HashSet;

use itertools::Itertools;
use puzzengine_model::testing::random_puzzle;
use puzzengine_model::{Position, Puzzle};

use super::Dialect::{KPuzzle, Twsearch};
use super::puzzle as read;
use crate::interop::{to_kpuzzle, to_tws};
use crate::language::built_in_names;
use crate::testing::{load_puzzle, parse_puzzle};

/// How many positions lie at each of the first distances in `step`, by the plainest search.
pub(super) fn first_levels(puzzle: &Puzzle, most: usize) -> Vec<usize> {
    let terms = puzzle.metric("step").unwrap().terms(puzzle).unwrap();
    let mut level = puzzle.also_solved.clone();
    level.push(puzzle.coloring.canonical(puzzle.coloring.solved.clone()));
    let (mut seen, mut counts) = (HashSet::<Position>::from_iter(level.clone()), Vec::new());
    while !level.is_empty() && seen.len() < most && counts.len() < 6 {
        let next = level.iter().cartesian_product(&terms);
        let next = next.filter_map(|(from, term)| puzzle.try_apply(from, &term.sequence).ok());
        level = next
            .map(|it| puzzle.coloring.canonical(it))
            .filter(|it| seen.insert(it.clone()))
            .collect();
        counts.push(level.len());
    }
    counts
}

/// Checks each export that `puzzle` has, and counts those that came back with other levels.
pub(super) fn check_exports(puzzle: &Puzzle, most: usize) -> usize {
    const CHANGES: [&str; 6] = [
        "interchangeable",
        "solved positions",
        "bandages",
        "require",
        "forbidden places are",
        "show twist",
    ];
    let exports = [(to_tws(puzzle, &[]).ok(), Twsearch), (Some(to_kpuzzle(puzzle, &[])), KPuzzle)];
    let (levels, mut changed) = (first_levels(puzzle, most), 0);
    for (export, dialect) in exports {
        let Some(export) = export else { continue };
        let back = read(&export.text, dialect);
        if first_levels(&back, most) != levels {
            changed += 1;
            let is_named = CHANGES.iter().any(|it| export.losses.concat().contains(it));
            assert!(is_named, "{}\n{:?}", export.text, export.losses);
        }
        if !export.losses.concat().contains("left out (") {
            let counts = |it: &Puzzle| [it.moves.len(), it.rotations.len(), it.sequences.len()];
            assert_eq!(counts(&back), counts(puzzle), "{}", export.text);
        }
    }
    changed
}

#[test]
fn an_export_has_the_same_levels_or_says_why_not() {
    let changed: usize = (0..150).map(|seed| check_exports(&random_puzzle(seed, 6), 60)).sum();
    assert!((5..150).contains(&changed), "{changed}");
    for name in built_in_names() {
        check_exports(&load_puzzle(name).unwrap(), 12);
    }
}

const FULL: &str = "\
orbit dials twist 4 { a b c d }
orbit pins { p q r s }
move L = (a+1 b) (p q r)
move F2 = (b+1 c d)
rotation spin = (a b c d) (p q r s)
sequence both = [L, F2] spin
sequence same = L'
colors dials = arrow*2 bar*2
twisted b+2
";

#[test]
fn rotations_sequences_twists_and_forbidden_places_are_carried() {
    let puzzle = parse_puzzle(FULL).unwrap();
    let back = read(&to_tws(&puzzle, &[]).unwrap().text, Twsearch);
    assert_eq!((&back.slot_names, &back.coloring), (&puzzle.slot_names, &puzzle.coloring));
    assert_eq!(back.rotations[0].transformation, puzzle.rotations[0].transformation);
    let effect = |it: &Puzzle| it.effect(&it.sequences[0].phrase.sequence);
    assert_eq!(effect(&back), effect(&puzzle));

    let puzzle = parse_puzzle(&format!("{FULL}show twist mod 2 = c d")).unwrap();
    let back = read(&to_kpuzzle(&puzzle, &[]).text, KPuzzle);
    assert_eq!((&back.coloring, back.generators()), (&puzzle.coloring, puzzle.generators()));

    let puzzle = parse_puzzle(&format!("{FULL}forbid {{ p q }} in r\nforbid bar in a")).unwrap();
    assert_eq!(check_exports(&puzzle, 100), 1, "only the KPuzzle loses them");
}

#[test]
fn each_loss_is_named() {
    let rest = "show twist mod 2 = c d\nsolved in any rotation\nbandage p q\nforbid arrow in d\n\
                require p in p before L\nmetric effort = L*2 F2\nstage \"All\" = solve { dials }\n\
                move Idle = ()";
    let text = format!("{FULL}{rest}").replace("solved in any rotation", "solved also = (p q)");
    let puzzle = parse_puzzle(&text).unwrap();
    let metrics = puzzle.default_metrics().iter().collect_vec();
    let exports = [
        to_tws(&puzzle, &metrics).unwrap(),
        to_kpuzzle(&puzzle, &metrics),
        crate::interop::to_gap(&puzzle, &metrics).unwrap(),
    ];
    insta::assert_snapshot!(exports.map(|export| export.losses.join("\n")).join("\n\n"));
}
