//! A lower bound on the diameter of a table that was cut off.

use num_bigint::BigUint;
use num_integer::Integer;
use num_traits::ToPrimitive;
use puzzengine_model::Transformation;
use rustc_hash::FxHashSet;

/// With more terms than this, comparing each with each takes longer than the better bound is worth.
const MAX_COMPARED_TERMS: usize = 300;

/// The least depth at which `total` positions could be reached, if the levels after `counts` grow
/// as fast as `terms` allow.
pub(super) fn diameter_at_least(counts: &[u64], total: &BigUint, terms: &[Transformation]) -> u64 {
    let mut depth = counts.len() as u64 - 1;
    let mut level = BigUint::from(counts[counts.len() - 1]);
    let mut reached: BigUint = counts.iter().sum();
    let later_growth = greatest_growth(terms);
    while reached < *total {
        let growth = if depth == 0 { terms.len() } else { later_growth };
        if growth <= 1 && depth > 0 {
            return (total - reached)
                .div_ceil(&level)
                .to_u64()
                .map_or(u64::MAX, |more| depth.saturating_add(more));
        }
        level *= growth;
        reached += &level;
        depth += 1;
    }
    depth
}

/// How many positions can lie one step beyond one that is not solved. No shortest solution starts
/// with two terms that cancel, or that make one term.
fn greatest_growth(terms: &[Transformation]) -> usize {
    if terms.len() > MAX_COMPARED_TERMS {
        return terms.len();
    }
    let known: FxHashSet<&Transformation> = terms.iter().collect();
    let is_longer = |both: &Transformation| !both.is_identity() && !known.contains(both);
    let before = |second| terms.iter().map(|first| first.then(second)).filter(is_longer).count();
    terms.iter().map(before).max().unwrap_or(0)
}
