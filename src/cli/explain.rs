//! `explain`: what a sequence does.

use clap::Args;

use super::common::Common;
use super::failure::Failure;
use super::output::print_result;
use super::subject::{PuzzleFile, note_member};

#[derive(Args)]
pub(super) struct Explain {
    #[command(flatten)]
    file: PuzzleFile,
    /// Moves, read left to right, such as "L R' [L2, R]3"
    #[arg(required = true)]
    sequence: Vec<String>,
}

impl Explain {
    pub(super) fn run(&self, common: &Common) -> Result<(), Failure> {
        let puzzle = self.file.load(common)?;
        let sequence = puzzle.sequence(&self.sequence.join(" "))?;
        note_member(&puzzle, sequence.puzzle(), common);
        print_result(&sequence.explain(&common.metric)?, common)
    }
}
