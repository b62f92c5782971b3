//! Which interchangeable colors can really stand in for each other.

use itertools::Itertools;
use puzzengine_model::{Coloring, Component, Kind, Piece, Position};
use rustc_hash::FxHashMap;

/// For each slot, a number that it shares with just the slots that its piece could be put into.
pub fn regions(slots: usize, components: &[Component]) -> Vec<usize> {
    let mut regions: Vec<usize> = (0..slots).collect();
    for component in components {
        for slot in &component.slots {
            regions[slot.index()] = component.slots[0].index();
        }
    }
    regions
}

/// For each kind, the regions of its pieces in ascending order. No move changes them.
pub fn whereabouts(coloring: &Coloring, position: &Position, regions: &[usize]) -> Vec<Vec<usize>> {
    let mut of_kind = vec![Vec::new(); coloring.shown_twists.len()];
    for (piece, &region) in position.pieces.iter().zip(regions) {
        of_kind[piece.kind.index()].push(region);
    }
    of_kind.iter_mut().for_each(|regions| regions.sort_unstable());
    of_kind
}

fn profile<'a>(color: &[Kind], whereabouts: &'a [Vec<usize>]) -> Vec<&'a [usize]> {
    color.iter().map(|kind| whereabouts[kind.index()].as_slice()).collect()
}

/// The interchangeable sets, split so that the colors of a set have as many pieces as each other
/// in every region. Other recolorings of the solved position are not even arrangements. Colors
/// without a piece are left out, and so are sets of one color.
pub fn exchangeable(coloring: &Coloring, regions: &[usize]) -> Vec<Vec<Vec<Kind>>> {
    if coloring.interchangeable.is_empty() {
        return Vec::new();
    }
    let whereabouts = whereabouts(coloring, &coloring.solved, regions);
    let mut sets = Vec::new();
    for set in &coloring.interchangeable {
        let profiled = set.iter().map(|color| (profile(color, &whereabouts), color));
        let sorted = profiled.filter(|(all, _)| all.iter().any(|kind| !kind.is_empty())).sorted();
        for alike in sorted.as_slice().chunk_by(|a, b| a.0 == b.0).filter(|run| run.len() > 1) {
            sets.push(alike.iter().map(|&(_, color)| color.clone()).collect());
        }
    }
    sets
}

/// For each kind, the one that stands for all that recolorings can turn it into.
pub fn merged_kinds(coloring: &Coloring) -> Vec<Kind> {
    let mut merged = (0..coloring.shown_twists.len()).map(Kind::new).collect_vec();
    for set in &coloring.interchangeable {
        for (kind, &first) in set.iter().flat_map(|color| color.iter().zip(&set[0])) {
            merged[kind.index()] = first;
        }
    }
    merged
}

/// `position` with each kind replaced as `recoloring` says.
pub(crate) fn renamed(position: &Position, recoloring: &[Kind]) -> Position {
    let rename = |piece: &Piece| Piece { kind: recoloring[piece.kind.index()], ..*piece };
    Position { pieces: position.pieces.iter().map(rename).collect() }
}

/// A recoloring of `position` that has the same pieces as the solved one in every region.
pub fn aligned(coloring: &Coloring, position: &Position, regions: &[usize]) -> Option<Position> {
    Some(renamed(position, &alignment(coloring, position, regions)?))
}

/// For each kind, what it becomes in [`aligned`]. Colors that could trade places keep their order.
pub(crate) fn alignment(
    coloring: &Coloring,
    position: &Position,
    regions: &[usize],
) -> Option<Vec<Kind>> {
    let wanted = whereabouts(coloring, &coloring.solved, regions);
    let found = whereabouts(coloring, position, regions);
    let mut recoloring: Vec<Kind> = (0..wanted.len()).map(Kind::new).collect();
    for set in &coloring.interchangeable {
        let sorted =
            |by| set.iter().sorted_by_cached_key(move |color| profile(color, by)).flatten();
        for (old, &new) in sorted(&found).zip(sorted(&wanted)) {
            recoloring[old.index()] = new;
        }
    }
    let fits = found.iter().zip(&recoloring).all(|(old, new)| *old == wanted[new.index()]);
    fits.then_some(recoloring)
}

/// `position` under the recoloring of `sets` that takes `before` to `after`.
pub(crate) fn recolored(
    position: &Position,
    sets: &[Vec<Vec<Kind>>],
    before: &Position,
    after: &Position,
) -> Position {
    let colors = sets.iter().flatten();
    let color_of: FxHashMap<Kind, &Vec<Kind>> =
        colors.flat_map(|color| color.iter().map(move |&kind| (kind, color))).collect();
    let mut renamed = FxHashMap::default();
    for (old, new) in before.pieces.iter().zip(&after.pieces) {
        if let (Some(&old), Some(&new)) = (color_of.get(&old.kind), color_of.get(&new.kind)) {
            renamed.extend(old.iter().zip(new));
        }
    }
    let rename = |piece: &Piece| match renamed.get(&piece.kind) {
        Some(&&kind) => Piece { kind, ..*piece },
        None => *piece,
    };
    Position { pieces: position.pieces.iter().map(rename).collect() }
}
