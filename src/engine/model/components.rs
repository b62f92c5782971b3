//! The sets of slots that moves really connect, which may be smaller than the declared orbits.

use petgraph::unionfind::UnionFind;

use crate::{Slot, Transformation};

/// Slots among which the pieces can travel.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Component {
    /// In ascending order.
    pub slots: Vec<Slot>,
    /// The number of orientations that a piece has here.
    pub twists: u32,
}

/// The components of `moves`, by earliest slot. A slot that no move touches is in none.
pub fn components(moves: &[Transformation]) -> Vec<Component> {
    let Some(twists) = moves.first().map(Transformation::twists) else {
        return Vec::new();
    };
    let mut joined = UnionFind::<usize>::new(twists.len());
    for (from, to) in moves.iter().flat_map(|each| each.arrivals().iter().enumerate()) {
        joined.union(from, to.slot.index());
    }
    let mut of_root: Vec<Option<usize>> = vec![None; twists.len()];
    let mut components = Vec::new();
    for slot in (0..twists.len()).map(Slot::new) {
        if moves.iter().any(|each| each.touches(slot)) {
            let index = *of_root[joined.find_mut(slot.index())].get_or_insert_with(|| {
                components.push(Component { slots: Vec::new(), twists: twists[slot.index()] });
                components.len() - 1
            });
            components[index].slots.push(slot);
        }
    }
    components
}
