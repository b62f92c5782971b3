//! `play`: one HTML file that plays the puzzle.

use std::io::{IsTerminal, stdout};
use std::path::PathBuf;

use clap::Args;
use puzzengine::PageOptions;

use super::common::Common;
use super::destination::Destination;
use super::failure::Failure;
use super::output::note;
use super::position::GivenPosition;
use super::solve::prepare_solving;
use super::subject::PuzzleFile;
use super::watchdog::allow_grace;

#[derive(Args)]
pub(super) struct Play {
    #[command(flatten)]
    file: PuzzleFile,
    #[command(flatten)]
    position: GivenPosition,
    /// Search for a shortest solution however large the puzzle is
    #[arg(long, requires = "GivenPosition")]
    optimal: bool,
    /// Neither read tables from the cache nor write them to it
    #[arg(long)]
    no_cache: bool,
    /// Write to this file, and not to standard output
    #[arg(long, short, value_name = "PATH")]
    output: Option<PathBuf>,
}

impl Play {
    pub(super) fn run(&self, common: &Common) -> Result<(), Failure> {
        if self.output.is_none() && stdout().is_terminal() {
            return Err(Failure::usage(
                "`play` writes a page for a browser; name it, as in `--output puzzle.html`".into(),
            ));
        }
        let puzzle = self.file.load(common)?;
        let output =
            Destination::new(self.output.as_deref(), puzzle.files(), "play", &["html", "htm"])?;
        let mut options = PageOptions::default();
        options.metrics = common.metric.clone();
        options.start = self.position.read(&puzzle, common)?;
        allow_grace();
        options.solving = prepare_solving(common, self.optimal, self.no_cache);
        let (page, answer) = puzzle.page(&options)?;
        match answer.filter(|answer| answer.solutions().is_empty()) {
            None => output.write(&page),
            Some(answer) => {
                note(&answer.to_string());
                answer.stopped().map_or_else(
                    || Failure::no_after(output.write(&page)),
                    |kind| Err(Failure::Said(kind)),
                )
            }
        }
    }
}
