//! The statements about colors, twists and solved positions.

use indexmap::IndexMap;
use itertools::Itertools;
use puzzengine_model::{Label, Piece, Position, Puzzle, Slot};

use super::lists::Lists;
use crate::interop::wrap::wrap;

pub(super) fn coloring_statements(lists: &Lists) -> Vec<String> {
    let (puzzle, coloring) = (lists.puzzle, &lists.puzzle.coloring);
    let color = |_, piece: &Piece| match &puzzle.kinds[piece.kind.index()].label {
        Label::Color(color) => Some(format!("color {color} =")),
        _ => None,
    };
    let hidden = |slot: usize, piece: &Piece| match coloring.shown_twists[piece.kind.index()] {
        _ if puzzle.kinds[piece.kind.index()].label == Label::Blank => Some("ignore pieces".into()),
        shown if shown == puzzle.twists[slot] => None,
        1 => Some("ignore twist".into()),
        shown => Some(format!("show twist mod {shown} =")),
    };
    let listed = slots_by(puzzle, color).into_iter().chain(slots_by(puzzle, hidden));
    let listed = listed.map(|(start, slots)| wrap(&start, lists.with_orbits(&slots), ","));

    let twists =
        slots_by(puzzle, |_, piece| (piece.twist > 0).then(|| format!("+{}", piece.twist)));
    let twists = twists.iter().flat_map(|(twist, slots)| {
        lists.with_orbits(slots).into_iter().map(move |word| word + twist)
    });
    let twists = twists.collect_vec();
    let twisted = (!twists.is_empty()).then(|| wrap("twisted", twists, ","));

    let sets = coloring
        .interchangeable
        .iter()
        .map(|set| wrap("interchangeable", set.iter().map(|color| puzzle.word_for(color[0])), ","));
    listed.chain(twisted).chain(sets).collect()
}

/// The slots of the solved position, by what is to be said of their pieces.
fn slots_by(
    puzzle: &Puzzle,
    said: impl Fn(usize, &Piece) -> Option<String>,
) -> IndexMap<String, Vec<Slot>> {
    let mut groups: IndexMap<String, Vec<Slot>> = IndexMap::new();
    for (slot, piece) in puzzle.coloring.solved.pieces.iter().enumerate() {
        if let Some(words) = said(slot, piece) {
            groups.entry(words).or_default().push(Slot::new(slot));
        }
    }
    groups
}

pub(super) fn solved_statements(puzzle: &Puzzle) -> Vec<String> {
    let set = &puzzle.solved_set;
    let canonical = |position: &Position| puzzle.coloring.canonical(position.clone());
    let first = canonical(&puzzle.coloring.solved);
    let listed = set.listed.iter().filter(|&position| canonical(position) != first);
    let listed = listed.unique().map(|position| also_statement(puzzle, position));
    let rotates = set.any_rotation && !puzzle.rotations.is_empty();
    rotates.then(|| "solved in any rotation".into()).into_iter().chain(listed).collect()
}

/// Orbits that are as in the first solved position are left out.
fn also_statement(puzzle: &Puzzle, position: &Position) -> String {
    let word = |piece: &Piece| match piece.twist {
        0 => puzzle.word_for(piece.kind).into(),
        twist => format!("{}+{twist}", puzzle.word_for(piece.kind)),
    };
    let orbits = puzzle.orbits.iter().filter_map(|orbit| {
        let [own, first] =
            [position, &puzzle.coloring.solved].map(|it| &it.pieces[orbit.slot_range.clone()]);
        (own != first).then(|| format!("{}: {}", orbit.name, own.iter().map(word).format(" ")))
    });
    wrap("solved also =", { orbits }.join("; ").split(' '), ",")
}
