//! The positions that one gets by taking a puzzle apart.

use itertools::Itertools;
use num_bigint::BigUint;
use puzzengine_model::{Coloring, Transformation, components};

use crate::recoloring::{exchangeable, regions};

/// The number of ways to put each piece, with any twist, into any slot that `generators` can bring
/// it to, counted up to recoloring. A piece that no generator touches stays as it is.
pub fn arrangements(coloring: &Coloring, generators: &[Transformation]) -> BigUint {
    let components = components(generators);
    let mut count = BigUint::from(1u32);
    for component in &components {
        let kinds = component.slots.iter().map(|slot| coloring.solved.pieces[slot.index()].kind);
        let kinds = kinds.sorted_unstable().dedup_with_count().collect_vec();
        count *= multinomial(kinds.iter().map(|&(alike, _)| alike));
        for (alike, kind) in kinds {
            count *= BigUint::from(coloring.shown_twists[kind.index()]).pow(alike as u32);
        }
    }
    let sets = exchangeable(coloring, &regions(coloring.solved.pieces.len(), &components));
    count / sets.iter().map(|set| factorial(set.len())).product::<BigUint>()
}

pub(crate) fn factorial(of: usize) -> BigUint {
    (2..=of).product()
}

/// The number of orders of things among which the given numbers are alike.
pub(crate) fn multinomial(alike: impl Iterator<Item = usize> + Clone) -> BigUint {
    factorial(alike.clone().sum()) / alike.map(factorial).product::<BigUint>()
}
