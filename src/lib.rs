//! Counts, explains and searches twisty and rotational puzzles.
//!
//! Read a definition with [`Puzzle::load`] or [`Puzzle::parse`], then ask for its
//! [count and laws](Puzzle::count) or its [distance tables](Puzzle::analyze). Without the default
//! feature `cli`, the crate leaves out the command line and its dependencies.
//!
//! ```
//! use puzzengine::{AnalysisOptions, Puzzle};
//!
//! let puzzle = Puzzle::load("floppy")?; // a path, or a built-in puzzle
//! let analysis = puzzle.analyze(&AnalysisOptions::default())?;
//! assert_eq!(analysis.tables[0].counts, [1, 4, 10, 24, 53, 64, 31, 4, 1]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

// Some of what the crate can do is reached only through the command line.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

mod lean;

mod geometry;

mod puzzle;

mod circles;

mod language;

mod interop;

mod group;

mod space;

mod invariant;

mod count;

mod store;

mod search;

mod sweep;

mod plan;

mod analysis;

mod solve;

mod algs;

#[cfg(feature = "cli")]
mod method;

#[cfg(feature = "cli")]
mod draw;

#[cfg(feature = "cli")]
mod page;

#[cfg(feature = "cli")]
mod formatter;

#[cfg(feature = "cli")]
mod lsp;

#[cfg(feature = "cli")]
mod report;

#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;

#[cfg(test)]
mod testing;

pub use analysis::{
    Analysis, AnalysisError, AnalysisOptions, Coverage, Cutoff, Example, Hardest, Joint, Table,
};
pub use count::{Count, CountError};
pub use group::GroupTooLarge;
pub use invariant::Law;
pub use language::{Diagnostic, ReadError, Severity};
pub use plan::Engine;
pub use puzzle::Puzzle;
pub use solve::{Given, Outcome, SolveOptions, SolvingError};
pub use store::StorageError;
