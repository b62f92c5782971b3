//! Tells the metrics in which a position's neighbours lie within one level of it.

use puzzengine_model::Transformation;
use rustc_hash::FxHashSet;

/// Whether the inverse of each term is a term.
pub fn is_two_way(terms: &[Transformation]) -> bool {
    let all: FxHashSet<&Transformation> = terms.iter().collect();
    terms.iter().all(|term| all.contains(&term.inverse()))
}
