//! Refuses a group whose stabiliser chain would not fit.

use itertools::Itertools;
use puzzengine_model::lean::LeanSorted;
use puzzengine_model::{Transformation, Twists};

use crate::cells::Cells;
use crate::part::parts;
use crate::quotient::Quotient;
use crate::recognition::giants;

/// One level of a chain takes up to 8 bytes times the square of its slots.
pub(crate) const MAX_CHAIN_SLOTS: usize = 8192;

/// The moves act on too many slots in a way that has no formula.
///
/// ```
/// # use puzzengine::*;
/// let ring = Puzzle::parse("orbit o { 1..9000 }\nmove A = (1..9000)")?;
/// let Err(CountError::GroupTooLarge(error)) = ring.count() else { panic!("it is too large") };
/// assert!(error.to_string().contains("9000 slots"));
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug, thiserror::Error)]
#[error(
    "the moves act on {slots} slots without mixing them fully, and the limit for that is \
     {MAX_CHAIN_SLOTS}; use fewer slots, or one slot with twists for a ring that only turns"
)]
#[non_exhaustive]
pub struct GroupTooLarge {
    slots: usize,
}

/// Whether the group of `generators` can be built.
pub fn check_size(twists: &Twists, generators: &[Transformation]) -> Result<(), GroupTooLarge> {
    if twists.len() <= MAX_CHAIN_SLOTS {
        return Ok(());
    }
    let (cells, parts) = (Cells::of(twists, generators), parts(generators));
    let touched = parts.iter().flat_map(|part| &part.slots).copied().lean_sorted().collect_vec();
    let slots =
        Quotient::new(twists, &touched, giants(generators, &parts, cells.places())).twists.len();
    if slots <= MAX_CHAIN_SLOTS { Ok(()) } else { Err(GroupTooLarge { slots }) }
}
