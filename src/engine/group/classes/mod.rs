//! Counts classes of positions: those that free terms join, or rotations.
//!
//! By Burnside's lemma, a group has as many orbits as its elements fix positions on average.
//! `fixed` counts the positions that each element fixes, and `free` and `rotations` say which
//! transformations to ask about.

mod cycles;
mod fixed;
mod free;
mod inquiry;
mod listed;
mod recolorings;
mod rotations;
mod shares;
mod similar;
mod witnesses;

use std::cell::Cell;

use num_bigint::BigUint;
use num_traits::ToPrimitive;

pub use rotations::up_to_rotation;

/// The steps that one count may take. A step handles one slot, in a few nanoseconds.
const MAX_STEPS: u64 = 1 << 29;

/// The steps that are left. They are counted, so that the answer is the same on every machine.
struct Budget(Cell<u64>);

impl Budget {
    fn new() -> Self {
        Self(Cell::new(MAX_STEPS))
    }

    /// `None` if there are not so many left. Then none are taken.
    fn spend(&self, steps: usize) -> Option<()> {
        puzzengine_model::control::unwind_if_aborted();
        self.0.set(self.0.get().checked_sub(steps as u64)?);
        Some(())
    }

    /// [`Self::spend`] for a number of `things`, which take `each`.
    fn spend_on(&self, things: &BigUint, each: usize) -> Option<()> {
        self.spend((things * each).to_usize()?)
    }
}
