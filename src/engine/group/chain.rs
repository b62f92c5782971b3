//! Stabiliser chains, as Sims devised them.

use fastrand::Rng;
use num_bigint::BigUint;
use puzzengine_model::{Transformation, Twists};

use crate::level::Level;

/// A group in which each element is one product of a representative from every level, the last
/// level's first.
#[derive(Clone, Debug)]
pub(crate) struct Chain {
    pub twists: Twists,
    pub levels: Vec<Level>,
}

impl Chain {
    /// Fills empty `levels`, which together fix everything, for a group whose `order` is known and
    /// whose elements `random` draws, in the end uniformly. Reaching the order proves that the
    /// chain is whole.
    pub(crate) fn of_order(
        twists: &Twists,
        mut levels: Vec<Level>,
        order: &BigUint,
        mut random: impl FnMut(&mut Rng) -> Transformation,
    ) -> Self {
        let rng = &mut Rng::with_seed(1);
        let mut reached = BigUint::from(1u32);
        while reached < *order {
            let mut element = random(rng);
            if let Some(stuck) = sift(&levels, &mut element) {
                reached /= levels[stuck].size();
                levels[stuck].extend(element);
                reached *= levels[stuck].size();
            }
        }
        Self { twists: twists.clone(), levels }
    }

    pub(crate) fn order(&self) -> BigUint {
        self.levels.iter().map(Level::size).product()
    }

    pub(crate) fn contains(&self, mut element: Transformation) -> bool {
        sift(&self.levels, &mut element).is_none() && element.is_identity()
    }

    /// A uniformly random element.
    pub(crate) fn random(&self, rng: &mut Rng) -> Transformation {
        let factors =
            self.levels.iter().filter_map(|level| level.representative(rng.usize(..level.size())));
        factors.fold(Transformation::identity(&self.twists), |rest, factor| factor.then(&rest))
    }
}

/// Strips `element` at each level in turn. Returns the first level that has no coset for it.
pub(crate) fn sift(levels: &[Level], element: &mut Transformation) -> Option<usize> {
    levels.iter().position(|level| !level.strip(element))
}
