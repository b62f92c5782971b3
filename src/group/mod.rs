//! The group that the moves generate: its order, the positions that it reaches, and sequences for
//! its elements. Randomness is seeded and only ever decides how long an answer takes.

mod arrangements;
mod backtrack;
mod base;
mod blocks;
mod cells;
mod chain;
mod colored;
mod double_cosets;
mod factors;
mod formula;
mod generated;
mod giant;
mod goal_orbits;
mod grips;
mod jordan;
mod level;
mod limit;
mod mixer;
mod nesting;
mod part;
mod quotient;
mod recognition;
mod recoloring;
mod schreier_sims;
mod steps;
mod structure;
#[cfg(test)]
mod tests;
mod words;

pub(crate) use arrangements::arrangements;
pub(crate) use generated::Group;
pub(crate) use goal_orbits::{GoalOrbit, carrier};
pub use limit::GroupTooLarge;
pub(crate) use limit::check_size;
pub(crate) use recoloring::{exchangeable, regions, whereabouts};
pub(crate) use structure::{Action, Structure};
pub(crate) use words::{Beam, Routes, ShortWords, TooLargeForWords};
