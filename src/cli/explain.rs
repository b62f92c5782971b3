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
    /// First join the moves that cancel or merge
    #[arg(long)]
    simplify: bool,
    /// First take the inverse
    #[arg(long)]
    invert: bool,
    /// First take the mirror image: the usual one, or as in --mirror="F B" that which exchanges two moves
    #[arg(long, value_name = "MOVES", num_args = 0..=1, require_equals = true)]
    mirror: Option<Option<String>>,
}

impl Explain {
    pub(super) fn run(&self, common: &Common) -> Result<(), Failure> {
        let puzzle = self.file.load(common)?;
        let mut sequence = puzzle.sequence(&self.sequence.join(" "))?;
        note_member(&puzzle, sequence.puzzle(), common);
        if let Some(exchanged) = &self.mirror {
            sequence = sequence.mirrored(exchanged.as_deref())?;
        }
        if self.invert {
            sequence = sequence.inverse();
        }
        if self.simplify {
            sequence = sequence.simplified();
        }
        print_result(&sequence.explain(&common.metric)?, common)
    }
}
