//! The puzzle that a command is about.

use std::path::PathBuf;

use clap::Args;
use itertools::Itertools;
use puzzengine::{Error, Puzzle, Ranks};

use super::common::Common;
use super::failure::Failure;
use super::output::{note, show_diagnostics};

#[derive(Args)]
pub(super) struct PuzzleFile {
    /// A .puz, .tws, .def, KPuzzle .json or .gap file, or the name of a built-in puzzle
    pub file: PathBuf,
}

impl PuzzleFile {
    /// Reads the puzzle with `--set` and `--moves`, and shows its warnings.
    pub(super) fn load(&self, common: &Common) -> Result<Puzzle, Failure> {
        let declared = Puzzle::load_member(&self.file, &common.values())?;
        show_warnings(&declared, common);
        Ok(with_moves(declared, common)?)
    }

    /// The same for a search, of only the part that a `goal` names. The first rank gives the hints.
    pub(super) fn load_part(
        &self,
        goal: Option<&str>,
        ranks: &Ranks,
        common: &Common,
    ) -> Result<Puzzle, Failure> {
        let whole = self.load(common)?;
        let part = goal.map(|goal| whole.part(goal)).transpose()?;
        if ranks.rank() == 0 {
            hint_at_rotations(&whole, common);
        }
        Ok(part.unwrap_or(whole))
    }
}

/// A puzzle that was just read, with its `--moves`.
pub(super) fn with_moves(declared: Puzzle, common: &Common) -> Result<Puzzle, Error> {
    let Some(moves) = &common.moves else { return Ok(declared) };
    let puzzle = declared.with_moves(moves)?;
    note_member(&declared, &puzzle, common);
    Ok(puzzle)
}

pub(super) fn show_warnings(puzzle: &Puzzle, common: &Common) {
    if !common.quiet {
        show_diagnostics(puzzle.warnings());
    }
}

/// Says so if some input has been read by another member of the family than the one `asked` for.
pub(super) fn note_member(asked: &Puzzle, taken: &Puzzle, common: &Common) {
    let changed = taken.values().iter().filter(|it| !asked.values().contains(it));
    let settings = changed.map(|(name, value)| format!("--set {name}={value}")).join(" ");
    if !settings.is_empty() && !common.quiet {
        note(&format!("note: the input needs `{settings}`, so that is taken"));
    }
}

pub(super) fn hint_at_rotations(puzzle: &Puzzle, common: &Common) {
    if !common.quiet
        && let Some(hint) = puzzle.rotation_hint(&common.metric)
    {
        note(&format!("hint: {hint}"));
    }
}
