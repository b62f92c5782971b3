//! The order in which a backtrack search fills the slots.

use itertools::Itertools;
use puzzengine_model::lean::{LeanSort, LeanSorted};
use puzzengine_model::{Coloring, Slot, Twists};
use rustc_hash::FxHashMap;

use crate::level::Level;
use crate::nesting::Nesting;

/// Empty levels that fix every slot and every twist.
/// Twists that do not show come last, where they need no search.
pub(crate) fn base_for(twists: &Twists, nesting: &Nesting, coloring: &Coloring) -> Vec<Level> {
    let (mut levels, mut hidden) = (Vec::new(), Vec::new());
    for slot in slot_order(nesting, coloring) {
        let shown = coloring.shown_twists[coloring.solved.pieces[slot].kind.index()];
        levels.push(Level::of_slot(Slot::new(slot)));
        if shown > 1 {
            levels.push(Level::of_twist(Slot::new(slot), shown));
        }
        if shown < twists[slot] {
            hidden.push(Level::of_twist(Slot::new(slot), twists[slot]));
        }
    }
    levels.append(&mut hidden);
    levels
}

/// Rare pieces first, since they leave the least choice, and components that show nothing last. A
/// block is finished once it is begun, so that a wrong choice in it shows before the next is made.
fn slot_order(nesting: &Nesting, coloring: &Coloring) -> Vec<usize> {
    let kind = |slot: usize| coloring.solved.pieces[slot].kind;
    let cell = |slot: usize| nesting.cell(slot);
    let by_class = (0..coloring.solved.pieces.len())
        .lean_sorted_by_key(|&slot| (cell(slot), kind(slot)))
        .collect_vec();
    let mut classes = Vec::new();
    for component in by_class.chunk_by(|&a, &b| cell(a) == cell(b)) {
        for alike in component.chunk_by(|&a, &b| kind(a) == kind(b)) {
            let shows_twist = coloring.shown_twists[kind(alike[0]).index()] > 1;
            classes.push((alike.len() == component.len() && !shows_twist, alike.len(), alike));
        }
    }
    classes.lean_sort();

    let mut ranks = FxHashMap::default();
    let mut paths: Vec<(Vec<usize>, usize)> = Vec::new();
    for (_, count, alike) in classes {
        let is_unique = count == 1 && coloring.interchangeable.is_empty();
        for &slot in alike {
            let nodes = nesting.ancestry(slot).take(if is_unique { 1 } else { usize::MAX });
            let mut path =
                nodes.map(|node| *ranks.entry(node).or_insert(paths.len())).collect_vec();
            path.reverse();
            paths.push((path, slot));
        }
    }
    paths.into_iter().lean_sorted().map(|(_, slot)| slot).collect()
}
