//! `check`: every error and warning of some files.

use std::path::PathBuf;

use clap::Args;
use puzzengine::{Diagnostic, ErrorKind, Family, Puzzle, Severity};
use serde::Serialize;

use super::common::Common;
use super::failure::Failure;
use super::output::{print, print_json, show_diagnostics};

#[derive(Args)]
pub(super) struct Check {
    /// .puz, .tws, .def, KPuzzle .json or .gap files, or names of built-in puzzles
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
}

#[derive(Serialize)]
struct Report<'a> {
    diagnostics: &'a [Diagnostic],
    /// The files with no error.
    puzzles: Vec<Checked<'a>>,
}

#[derive(Serialize)]
struct Checked<'a> {
    file: &'a str,
    puzzle: &'a str,
    moves: Vec<&'a str>,
    rotations: Vec<&'a str>,
}

impl Check {
    pub(super) fn run(&self, common: &Common) -> Result<(), Failure> {
        let (mut diagnostics, mut puzzles) = (Vec::new(), Vec::new());
        for file in &self.files {
            for (_, member) in Family::load(file, &common.set, &common.control())?.members() {
                match member {
                    Ok(puzzle) => {
                        diagnostics.extend_from_slice(puzzle.warnings());
                        puzzles.push((file.display().to_string(), puzzle));
                    }
                    Err(error) => diagnostics.extend_from_slice(error.diagnostics()),
                }
            }
        }
        let printed = if common.wants_json() {
            let puzzles = puzzles.iter().map(|(file, it)| Checked {
                file,
                puzzle: it.title(),
                moves: it.moves(),
                rotations: it.rotations(),
            });
            print_json(&Report { diagnostics: &diagnostics, puzzles: puzzles.collect() })
        } else {
            // Warnings are what was asked for here, so `--quiet` drops only the summary.
            show_diagnostics(&diagnostics);
            let lines = puzzles.iter().map(|(file, puzzle)| summary(file, puzzle));
            print(&lines.filter(|_| !common.quiet).collect::<String>())
        };
        if diagnostics.iter().any(|each| each.severity() == Severity::Error) {
            Err(Failure::Said(ErrorKind::Input))
        } else {
            printed
        }
    }
}

fn summary(file: &str, puzzle: &Puzzle) -> String {
    let parts = [
        (puzzle.orbits().len(), "orbit"),
        (puzzle.slots().len(), "slot"),
        (puzzle.moves().len(), "move"),
    ];
    let parts =
        parts.map(|(count, noun)| format!("{count} {noun}{}", if count == 1 { "" } else { "s" }));
    let rotations = puzzle.rotations().join(" ");
    let rotations =
        if rotations.is_empty() { rotations } else { format!("; rotations {rotations}") };
    format!("{file}: ok ({}: {}{rotations})\n", puzzle.title(), parts.join(", "))
}
