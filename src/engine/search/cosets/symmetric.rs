//! Positions that symmetries keep. Their solutions come in symmetric sets, so they have few that are
//! really different, and the farthest positions are often among them.

use fastrand::Rng;
use indexmap::IndexSet;
use itertools::Itertools;
use puzzengine_group::Group;
use puzzengine_model::lean::LeanSorted;
use puzzengine_model::{Control, Piece, Position, Stop};

use crate::space::{ReducedPuzzle, Symmetries};

/// Besides the whole group and the cyclic ones, those of so many random pairs are tried.
const PAIRS: usize = 64;
/// A subgroup is taken to have no more positions after so many tries in vain.
const MAX_MISSES: usize = 2000;

/// Up to `most` that `group` makes of the solved position, the most symmetric first. No two are
/// symmetric to each other.
pub(crate) fn symmetric_positions(
    reduced: &ReducedPuzzle,
    (group, symmetries): (&Group, &Symmetries),
    most: usize,
    control: &Control,
) -> Result<Vec<Position>, Stop> {
    let (coloring, rng) = (&reduced.coloring, &mut Rng::with_seed(0));
    let (reach, subgroups) = (group.reacher(coloring), subgroups(symmetries, rng));
    let least = |position: &Position| symmetries.images(coloring, position).min();
    let mut found = IndexSet::new();
    for (nth, subgroup) in subgroups.iter().enumerate() {
        // Each may take up to half of what is left.
        let (end, mut misses) =
            (found.len() + (most - found.len()) / (subgroups.len() - nth).min(2), 0);
        while found.len() < end && misses < MAX_MISSES {
            control.go_on()?;
            let position = filled(reduced, symmetries, subgroup, rng).and_then(|it| least(&it));
            let new = position.filter(|it| !found.contains(it) && reach(it).is_some());
            misses = if new.is_some() { 0 } else { misses + 1 };
            found.extend(new);
        }
    }
    Ok(found.into_iter().collect())
}

/// Some that have more than the identity, the largest first, with one of those that are conjugate.
fn subgroups(symmetries: &Symmetries, rng: &mut Rng) -> Vec<Vec<usize>> {
    let order = symmetries.order();
    let generated = |generators: [usize; 2]| {
        let (mut elements, mut next) = (IndexSet::from([0]), 0);
        while let Some(&element) = elements.get_index(next) {
            elements.extend(generators.map(|it| symmetries.product(element, it)));
            next += 1;
        }
        elements.into_iter().collect_vec()
    };
    let inverses = (0..order).map(|it| symmetries.inverse(it)).collect_vec();
    let least_conjugate = |elements: Vec<usize>| {
        let conjugate = |by: usize| {
            let conjugated =
                |&it: &usize| symmetries.product(symmetries.product(inverses[by], it), by);
            elements.iter().map(conjugated).sorted_unstable().collect_vec()
        };
        (0..order).map(conjugate).min()
    };
    let pairs = (0..PAIRS).map(|_| [rng.usize(..order), rng.usize(..order)]);
    let all =
        (1..order).map(|it| [it, it]).chain(pairs).map(generated).chain([(0..order).collect()]);
    let all = all.filter(|it| it.len() > 1).filter_map(least_conjugate).unique();
    all.lean_sorted_by_key(|it| order / it.len()).collect()
}

/// A random arrangement that `subgroup` keeps, unless its first choices leave no way to finish.
fn filled(
    reduced: &ReducedPuzzle,
    symmetries: &Symmetries,
    subgroup: &[usize],
    rng: &mut Rng,
) -> Option<Position> {
    let (coloring, mut pieces) = (&reduced.coloring, vec![None; reduced.twists.len()]);
    let mut stock = coloring.solved.pieces.iter().map(|piece| piece.kind).counts();
    for component in &reduced.components {
        let mut kinds =
            component.slots.iter().map(|it| coloring.solved.pieces[it.index()].kind).collect_vec();
        let mut slots = component.slots.clone();
        rng.shuffle(&mut slots);
        for slot in slots {
            if pieces[slot.index()].is_some() {
                continue;
            }
            rng.shuffle(&mut kinds);
            let placed = kinds.iter().find_map(|&kind| {
                let piece = Piece { kind, twist: rng.u32(..coloring.shown_twists[kind.index()]) };
                let images =
                    subgroup.iter().map(|&it| symmetries.elements()[it].image(slot, piece));
                let images = images.sorted_unstable().dedup().collect_vec();
                let needed = images.iter().map(|it| it.1.kind).counts();
                let fits = images.iter().map(|it| it.0).all_unique()
                    && needed.iter().all(|(kind, &it)| it <= stock[kind]);
                fits.then_some(images)
            })?;
            for (slot, piece) in placed {
                *stock.get_mut(&piece.kind)? -= 1;
                pieces[slot.index()] = Some(piece);
            }
        }
    }
    Some(Position { pieces: pieces.into_iter().collect::<Option<_>>()? })
}
