//! Reads the definitions of twsearch, ksolve+, ksolve++, cubing.js and GAP, and lists of permutations.
//!
//! `ksolve` and `kpuzzle` each read a text into a `Draft`, which then becomes a puzzle. As in the
//! `.puz` language, reading goes on after an error.

mod alg;
mod blocks;
mod compact;
mod draft;
mod file;
mod gap;
mod goal;
mod json;
mod kpuzzle;
mod ksolve;
mod legend;
mod lists;
mod move_names;
mod moves;
mod naming;
mod patterns;
mod pieces;
mod points;
mod positions;
mod recipes;
mod rules;
mod scrambles;
mod sets;
mod state;
mod statements;
mod steering;
#[cfg(test)]
mod tests;
mod words;

use std::sync::Arc;

use puzzengine_model::Puzzle;

use crate::language::{Diagnostic, Diagnostics, ReadError, Source};

pub(crate) use file::has_foreign_ending;
pub(super) use file::{read_foreign, recognise};
pub(crate) use legend::Legend;
pub(crate) use lists::Listing;
pub(crate) use patterns::{Target, read_target};
pub(crate) use scrambles::{Demands, Scramble, is_scramble_file, placed, read_scrambles};

/// Whose conventions a file follows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Dialect {
    Twsearch,
    Ksolve,
    /// Reads the same blocks as ksolve+, but gives a move's twists and `Ignore` other meanings.
    KsolvePlusPlus,
    KPuzzle,
    Gap,
}

/// The puzzle that `source` defines, with its warnings. Its title is `stem` if it has none.
pub(super) fn import(
    source: &Arc<Source>,
    dialect: Dialect,
    stem: &str,
) -> Result<((Puzzle, Legend), Vec<Diagnostic>), ReadError> {
    let mut diagnostics = Diagnostics::default();
    let draft = match dialect {
        Dialect::Gap => {
            let puzzle = gap::read(source, stem, &mut diagnostics)?;
            let legend = Legend::of(&puzzle);
            return diagnostics.finish((puzzle, legend));
        }
        Dialect::KPuzzle => kpuzzle::read(source, &mut diagnostics),
        _ => ksolve::read(source, dialect, &mut diagnostics),
    };
    let built = draft.build(stem, &mut diagnostics);
    diagnostics.finish(built)
}
