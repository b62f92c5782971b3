//! Counts, explains, searches, solves and draws twisty and rotational puzzles.
//!
//! Read a definition with [`Puzzle::load`] or [`Puzzle::parse`]. All that the command `puzzengine`
//! does is then a method of that [`Puzzle`], of a [`Position`] or of a [`Sequence`]. Long work
//! takes a [`Control`], which limits its memory and time, cancels it and hears of its progress. It
//! runs on the threads of rayon's current pool. Without the default feature `cli`, the crate leaves
//! out the command and its dependencies.
//!
//! ```
//! use puzzengine::{AnalysisOptions, Puzzle, SolveOptions};
//!
//! let puzzle = Puzzle::load("floppy")?; // a path, or a built-in puzzle
//! let analysis = puzzle.analyze(&AnalysisOptions::default())?;
//! assert_eq!(analysis.tables[0].counts, [1, 4, 10, 24, 53, 64, 31, 4, 1]);
//!
//! let position = puzzle.solved().apply(&puzzle.sequence("R F L")?)?;
//! let answer = puzzle.solver(&SolveOptions::default())?.solve(&position)?;
//! assert_eq!(answer.solutions(), ["L F R"]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#![warn(missing_docs)]
// The language server reaches some of the language that nothing else does.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

mod api;
mod draw;
mod formatter;
mod interop;
mod language;
#[cfg(feature = "cli")]
mod lsp;
mod page;
mod report;
mod solids;

#[cfg(feature = "testing")]
#[doc(hidden)]
pub mod testing;

pub use api::*;
pub use formatter::{starter, tidy, tidy_file};
pub use interop::{Export, Graph};
pub use language::{Diagnostic, ReadError, Severity};
#[cfg(feature = "cli")]
pub use lsp::serve_editor;
#[cfg(feature = "cli")]
pub use report::draw_diagnostics;
pub use report::{CacheReport, Explanation, Plan};

/// The examples of the manual.
#[cfg(doctest)]
#[doc = include_str!("../docs/rust.md")]
struct Manual;
