//! Solutions, algorithms and methods, against plain searches.
//!
//! As unit tests, these would have the whole crate optimised a second time.

mod algs;
mod diameter;
mod held;
mod keyed;
mod listing;
mod long;
mod method;
mod shapes;
mod sliding;
mod solver;
