//! The group that some transformations generate.

use fastrand::Rng;
use itertools::Itertools;
use num_bigint::BigUint;
use puzzengine_model::lean::LeanSorted;
use puzzengine_model::{Slot, Transformation, Twists};

use crate::cells::{Cells, Place};
use crate::chain::Chain;
use crate::giant::Giant;
use crate::part::{Part, parts};
use crate::quotient::Quotient;
use crate::recognition::giants;
use crate::schreier_sims::schreier_sims;

/// Everything that some generators can do, with all pieces told apart. Every answer is exact.
///
/// What the group does within its giants needs no table. Only the rest has a stabiliser chain.
#[derive(Clone, Debug)]
pub struct Group {
    pub(crate) twists: Twists,
    pub(crate) places: Vec<Place>,
    pub(crate) parts: Vec<Part>,
    /// The slots of all the parts, in ascending order.
    pub(crate) touched: Vec<Slot>,
    pub(crate) quotient: Quotient,
    /// The chain of the quotient.
    pub(crate) chain: Chain,
    order: BigUint,
}

impl Group {
    pub fn new(twists: &Twists, generators: &[Transformation]) -> Self {
        Self::with_giants(twists, generators, giants)
    }

    /// The group, with the giants that `find` proves divided out.
    pub(crate) fn with_giants(
        twists: &Twists,
        generators: &[Transformation],
        find: impl FnOnce(&[Transformation], &[Part], &[Place]) -> Vec<Giant>,
    ) -> Self {
        let places = Cells::of(twists, generators).places().to_vec();
        let parts = parts(generators);
        let touched =
            parts.iter().flat_map(|part| &part.slots).copied().lean_sorted().collect_vec();
        let quotient = Quotient::new(twists, &touched, find(generators, &parts, &places));
        let projected = generators.iter().map(|each| quotient.project(each)).collect_vec();
        let chain = schreier_sims(&quotient.twists, &projected);
        let order = chain.order() * quotient.kernel_order();
        Self { twists: twists.clone(), places, parts, touched, quotient, chain, order }
    }

    pub fn order(&self) -> BigUint {
        self.order.clone()
    }

    pub fn contains(&self, element: &Transformation) -> bool {
        let keeps_cells = self.places.iter().zip(element.arrivals()).all(|(from, arrival)| {
            let to = self.places[arrival.slot.index()];
            from.cell == to.cell && (from.offset + arrival.twist) % to.modulus == to.offset
        });
        keeps_cells
            && self.quotient.giants.iter().all(|giant| giant.is_kept_by(element))
            && self.chain.contains(self.quotient.project(element))
    }

    /// A uniformly random element.
    pub fn random(&self, rng: &mut Rng) -> Transformation {
        let element = self.chain.random(rng);
        self.quotient.lift(&element, |giant, _, summary| giant.shuffle(summary, rng))
    }
}

#[cfg(feature = "testing")]
impl Group {
    /// The same group as [`Self::new`] gives, by a stabiliser chain alone.
    pub fn plain(twists: &Twists, generators: &[Transformation]) -> Self {
        Self::with_giants(twists, generators, |_, _, _| Vec::new())
    }

    /// For each giant, its numbers of members and of blocks, and whether it has twists.
    pub fn giant_traits(&self) -> Vec<(usize, usize, bool)> {
        let traits = self.quotient.giants.iter().map(|giant| {
            let is_twisted = giant.twists > 1 && giant.members[0][0].modulus > 1;
            (giant.members.len(), giant.blocks(), is_twisted)
        });
        traits.collect()
    }
}
