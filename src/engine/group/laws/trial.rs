//! Holds the laws of a small puzzle against a list of all its arrangements.

use std::collections::BTreeMap;

use itertools::Itertools;
use puzzengine_model::testing::all_positions;
use puzzengine_model::{Piece, Position, Puzzle, Slot, components};

use super::derivation::LINKED;
use super::law::Rule;
use super::scene::Scene;
use super::{Law, Ratio, Verdict};

/// Every way to put the pieces back, with each placing of interchangeable colors apart.
fn all_arrangements(puzzle: &Puzzle) -> Vec<Position> {
    let mut all = vec![puzzle.coloring.solved.clone()];
    for component in components(&puzzle.generators()) {
        for (nth, slot) in component.slots.iter().enumerate() {
            let mut next = Vec::new();
            for position in &all {
                let kind = |from: &&Slot| position.pieces[from.index()].kind;
                for from in component.slots[nth..].iter().unique_by(kind) {
                    let kind = kind(&from);
                    for twist in 0..puzzle.coloring.shown_twists[kind.index()] {
                        let mut placed = position.clone();
                        placed.pieces.swap(slot.index(), from.index());
                        placed.pieces[slot.index()] = Piece { kind, twist };
                        next.push(placed);
                    }
                }
            }
            all = next;
        }
    }
    all
}

/// The values of a law's formulas, which are missing where a class means nothing.
fn values(law: &Law, position: &Position) -> Option<Vec<u64>> {
    match &law.rule {
        Rule::Orientation(rule) => Some(vec![rule.shift(position).is_none().into()]),
        Rule::Zero(formulas, readings) => {
            formulas.iter().map(|each| each.value(readings, position)).collect()
        }
    }
}

/// Checks all that the laws of `puzzle` claim, and tallies what sorts of claim those were.
pub fn assert_laws_hold(puzzle: &Puzzle, limit: usize, tally: &mut BTreeMap<String, usize>) {
    if let Some(untwisted) = super::Untwisted::of(puzzle) {
        return assert_laws_hold(&untwisted.puzzle, limit, tally);
    }
    let (coloring, moves) = (&puzzle.coloring, puzzle.generators());
    let arrangements = crate::arrangements(coloring, &moves);
    if arrangements > limit.into() {
        return;
    }
    let positions = crate::Group::new(&puzzle.twists, &moves).positions(coloring);
    let laws = super::Laws::derive(puzzle, &arrangements, &positions);
    let title = &puzzle.title;
    let scene = Scene::new(puzzle, &moves);
    let reached = all_positions(coloring, &moves, limit).unwrap();
    let all = all_arrangements(puzzle);
    let mut note = |what: String| *tally.entry(what).or_default() += 1;
    let (mut obeying, mut everywhere_defined) = (all.clone(), true);
    for law in &laws.list {
        let holds = |at: &Position| values(law, at).map(|all| all.iter().all(|&value| value == 0));
        let alone = !law.to_string().contains(LINKED);
        for position in if alone { &all } else { &obeying } {
            let recolored = scene.recolored(&coloring.canonical(position.clone()));
            for next in moves.iter().map(|each| coloring.apply(position, each)).chain([recolored]) {
                assert_eq!(holds(&next), holds(position), "{title}: {law}");
                assert!(!alone || values(law, &next) == values(law, position), "{title}: {law}");
            }
            assert_eq!(law.breach(puzzle, position).is_some(), holds(position) == Some(false));
        }
        let defined = obeying.iter().filter_map(holds).count();
        everywhere_defined &= defined == obeying.len();
        obeying.retain(|position| holds(position) == Some(true));
        assert!(obeying.len() < defined || !everywhere_defined, "{title}: {law} says nothing");
        if everywhere_defined {
            let factor = Ratio::new(defined.into(), obeying.len().into());
            assert_eq!(law.factor, Some(factor), "{title}: {law}");
        }
        note(format!("degree {}", law.degree()));
        for word in ["class", "place(", "shared(", "its home", "multiple", "same twist", "/2)"] {
            if law.to_string().contains(word) {
                note(word.into());
            }
        }
        if !alone {
            note("linked".into());
        }
    }
    let classes =
        obeying.into_iter().map(|position| coloring.canonical(position)).unique().collect_vec();
    assert_eq!(classes.iter().filter(|it| reached.contains(it)).count(), reached.len(), "{title}");
    let left = Ratio::new(classes.len().into(), reached.len().into());
    match &laws.verdict {
        Verdict::Complete => {
            assert_eq!(classes.len(), reached.len(), "{title}");
            note("complete".into());
        }
        Verdict::Unexplained { ratio, pieces } => {
            assert!(if everywhere_defined { *ratio == left } else { *ratio >= left }, "{title}");
            assert!(*ratio > Ratio::from_integer(1u32.into()) && !pieces.is_empty(), "{title}");
            note(if ratio.is_integer() { "unexplained" } else { "fraction" }.into());
        }
        Verdict::Undecided => panic!("{title} is small enough to decide"),
    }
}
