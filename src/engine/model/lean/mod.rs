//! Sorting and parallel maps that are compiled once.
//!
//! The standard sorts and rayon's iterators are compiled anew for each type and closure, at a
//! quarter of a second each. These pass indices to one copy of each, and pay a call for every step.
//! Inner loops use the originals.

mod parallel;
mod sort;

pub use parallel::par_map;
pub use sort::{LeanSort, LeanSorted};
