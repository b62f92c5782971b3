//! The sets of slots whose pieces stay together, as a forest.

use puzzengine_model::{Kind, Position};

use crate::Group;
use crate::quotient::Quotient;

/// The first nodes are the slots of a quotient. Above them are the tuples that move in lockstep,
/// and above those ever larger blocks. Every node comes before its parent.
pub(crate) struct Nesting {
    parents: Vec<Option<usize>>,
    /// The cell of each slot, as far as the slots stand for original ones.
    cells: Vec<u32>,
}

impl Nesting {
    pub(crate) fn new(group: &Group, quotient: &Quotient) -> Self {
        let mut parents = vec![None; quotient.twists.len()];
        let mut first_tuples = vec![None; group.parts.len()];
        for (number, part) in group.parts.iter().enumerate() {
            let leader = &group.parts[part.leader];
            let is_nested = part.leader != number || !part.block_systems.is_empty();
            if !is_nested || quotient.slot_for(part.slots[0]).is_none() {
                continue;
            }
            let first = *first_tuples[part.leader].get_or_insert_with(|| {
                let first = parents.len();
                let mut nodes: Vec<usize> = (first..first + leader.slots.len()).collect();
                parents.resize(first + nodes.len(), None);
                for system in &leader.block_systems {
                    let start = parents.len();
                    for (node, block) in nodes.iter_mut().zip(system) {
                        parents[*node] = Some(start + block);
                        *node = start + block;
                    }
                    parents.resize(nodes.iter().max().map_or(start, |last| last + 1), None);
                }
                first
            });
            for member in [leader, part] {
                let slots = member.aligned_slots().filter_map(|slot| quotient.slot_for(slot));
                slots.zip(first..).for_each(|(slot, tuple)| parents[slot.index()] = Some(tuple));
            }
        }
        let cells = quotient.sources().map(|slot| group.places[slot.index()].cell).collect();
        Self { parents, cells }
    }

    /// A number that `slot` shares with the slots of its original component.
    pub(crate) fn cell(&self, slot: usize) -> u32 {
        self.cells[slot]
    }

    /// `slot`, and the nodes above it from the nearest on.
    pub(crate) fn ancestry(&self, slot: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(slot), |&node| self.parents[node])
    }

    /// A hash of which `label`s stay together in `position`. No move changes it.
    pub(crate) fn hash(&self, position: &Position, label: impl Fn(Kind) -> usize) -> u64 {
        if self.parents.len() == self.cells.len() {
            return 0;
        }
        let mut sums = vec![0u64; self.parents.len()];
        for (slot, piece) in position.pieces.iter().enumerate() {
            sums[slot] = (u64::from(self.cells[slot]) << 32) ^ label(piece.kind) as u64;
        }
        let mut total = 0;
        for (node, parent) in self.parents.iter().enumerate() {
            let hash = fastrand::Rng::with_seed(sums[node]).u64(..);
            let sum = parent.map_or(&mut total, |parent| &mut sums[parent]);
            *sum = sum.wrapping_add(hash);
        }
        total
    }
}
