//! Searches over positions: one problem, the engines that take it, the planner that chooses among
//! them, and the tables that they give.

pub mod analysis;
pub mod cosets;
pub mod count;
pub mod engines;
pub mod graph;
pub mod keys;
pub mod plan;
pub mod problem;
pub mod space;
pub mod store;
