//! What the moves do to each component, as plain data for a report.

use itertools::Itertools;
use num_bigint::BigUint;
use num_integer::Integer;
use puzzengine_model::{Slot, Transformation};

use crate::Group;
use crate::arrangements::factorial;
use crate::part::Part;

/// What the moves do to one component, with its pieces told apart and their twists left out.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Structure {
    /// In ascending order.
    pub slots: Vec<Slot>,
    pub action: Action,
    /// The smallest sets of slots whose pieces stay together. Only [`Action::Other`] lists any.
    pub blocks: Vec<Vec<Slot>>,
    /// The first component that this one moves in lockstep with, if that is an earlier one.
    pub lockstep: Option<Lockstep>,
}

/// The permutations of a component's pieces. Of two names that fit, the earlier is used.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Action {
    /// One slot, whose piece only twists.
    InPlace,
    /// All permutations.
    Symmetric,
    /// The turns of a ring.
    Cyclic,
    /// The even permutations.
    Alternating,
    /// The turns and reflections of a ring.
    Dihedral,
    /// Another group, of this order.
    Other(BigUint),
}

/// Every move permutes the pieces of two components in the same way.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Lockstep {
    /// The index of the other component.
    pub leader: usize,
    /// For each of its slots, the one here that moves with it.
    pub partners: Vec<Slot>,
}

impl Group {
    /// One entry for each of the generators' [`puzzengine_model::components`], in the same order.
    pub fn structure(&self) -> Vec<Structure> {
        let describe = |(number, part): (usize, &Part)| {
            let action = self.action(&self.parts[part.leader]);
            let mut blocks = Vec::new();
            if let (Action::Other(_), Some(system)) = (&action, part.block_systems.first()) {
                blocks.resize(system.iter().max().map_or(0, |last| last + 1), Vec::new());
                system.iter().zip(&part.slots).for_each(|(&block, &slot)| blocks[block].push(slot));
            }
            let lockstep = (part.leader != number).then(|| Lockstep {
                leader: part.leader,
                partners: part.aligned_slots().collect(),
            });
            Structure { slots: part.slots.clone(), action, blocks, lockstep }
        };
        self.parts.iter().enumerate().map(describe).collect()
    }

    pub(crate) fn action(&self, part: &Part) -> Action {
        let size = part.slots.len();
        if size == 1 {
            return Action::InPlace;
        }
        if part.giant_size == Some(size) {
            let is_even = |each: &Transformation| {
                each.cycles().iter().filter(|c| c.len().is_even()).count().is_even()
            };
            return if part.moves.iter().all(is_even) {
                Action::Alternating
            } else {
                Action::Symmetric
            };
        }
        let group = self.of_part(part);
        let (order, all) = (group.order(), factorial(size));
        let ring = (order <= BigUint::from(2 * size)).then(|| group.full_cycle()).flatten();
        let keeps = |ring: &Transformation| {
            let back = ring.inverse();
            part.moves.iter().all(|each| [ring, &back].contains(&&ring.conjugated(each)))
        };
        match ring {
            _ if order == all => Action::Symmetric,
            Some(_) if order == size.into() => Action::Cyclic,
            _ if &order * 2u32 == all => Action::Alternating,
            Some(ring) if keeps(&ring) => Action::Dihedral,
            _ => Action::Other(order),
        }
    }

    /// The permutations of `part` alone, which must have several slots.
    pub(crate) fn of_part<'a>(&'a self, part: &'a Part) -> &'a Self {
        if self.twists == *part.moves[0].twists() {
            return self;
        }
        part.group.get_or_init(|| Self::new(part.moves[0].twists(), &part.moves))
    }

    /// An element with one cycle through all slots, in a group of at most twice as many elements.
    fn full_cycle(&self) -> Option<Transformation> {
        let levels = self.chain.levels.iter().rev();
        let cosets = levels.map(|level| (0..level.size()).map(|coset| level.representative(coset)));
        let identity = Transformation::identity(&self.twists);
        let mut elements = cosets.multi_cartesian_product().map(|factors| {
            factors.iter().flatten().fold(identity.clone(), |done, factor| done.then(factor))
        });
        elements.find(|each| each.cycles().first().is_some_and(|it| it.len() == self.twists.len()))
    }
}
