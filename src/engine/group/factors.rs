//! A group as a product of short lists, for walking through its elements.

use itertools::Itertools;
use puzzengine_model::{Slot, Transformation};

use crate::Group;
use crate::chain::Chain;
use crate::level::Level;

/// The most bits in the order times the square of the slots, which bounds the size of the chain.
const MAX_CHAIN_WORK: u64 = 1 << 26;
/// The most factors, times the slots.
const MAX_FACTOR_SLOTS: usize = 1 << 23;

impl Group {
    /// Lists such that each element is just one product of at most one factor from each, in order.
    /// A list settles what lies in one slot, or its twist: no later factor changes that.
    ///
    /// `None` if they would be too long.
    pub fn factors(&self) -> Option<Vec<Vec<Transformation>>> {
        let (twists, order) = (&self.twists, self.order());
        (order.bits().saturating_mul((twists.len() as u64).pow(2)) <= MAX_CHAIN_WORK)
            .then_some(())?;
        let twisting = |slot: &Slot| Level::of_twist(*slot, twists[slot.index()]);
        let placing = self.touched.iter().copied().map(Level::of_slot);
        let base = placing.chain(self.touched.iter().map(twisting)).collect();
        let levels = Chain::of_order(twists, base, &order, |rng| self.random(rng)).levels;
        let factors: usize = levels.iter().map(|level| level.size() - 1).sum();
        let list = |level: &Level| {
            let cosets = (1..level.size()).filter_map(|coset| level.representative(coset));
            cosets.map(|each| each.inverse()).collect_vec()
        };
        (factors * twists.len() <= MAX_FACTOR_SLOTS)
            .then(|| levels.iter().filter(|level| level.size() > 1).map(list).collect())
    }
}
