//! `convert`: a puzzle in another format.

use std::path::PathBuf;

use clap::{Args, ValueEnum};
use puzzengine::FileFormat;

use super::common::Common;
use super::destination::Destination;
use super::failure::Failure;
use super::output::note;
use super::subject::PuzzleFile;

#[derive(Args)]
pub(super) struct Convert {
    #[command(flatten)]
    file: PuzzleFile,
    /// The format to write
    #[arg(long, value_enum, value_name = "FORMAT")]
    to: Target,
    /// Write to this file, and not to standard output
    #[arg(long, short, value_name = "PATH")]
    output: Option<PathBuf>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Target {
    /// One .puz file, with no includes
    Puz,
    /// A definition for twsearch
    Tws,
    /// KPuzzle JSON, for cubing.js and twips
    Kpuzzle,
    /// A permutation group for GAP
    Gap,
}

impl Convert {
    pub(super) fn run(&self, common: &Common) -> Result<(), Failure> {
        let puzzle = self.file.load(common)?;
        let (format, command, ending) = match self.to {
            Target::Puz => (FileFormat::Puz, "convert --to puz", "puz"),
            Target::Tws => (FileFormat::Tws, "convert --to tws", "tws"),
            Target::Kpuzzle => (FileFormat::Kpuzzle, "convert --to kpuzzle", "json"),
            Target::Gap => (FileFormat::Gap, "convert --to gap", "gap"),
        };
        let output = Destination::new(self.output.as_deref(), puzzle.files(), command, &[ending])?;
        let export = puzzle.export(format)?;
        // Meaning is never dropped in silence, even with `--quiet`.
        for loss in &export.losses {
            note(&format!("warning: {loss}"));
        }
        output.write(&export.text)
    }
}
