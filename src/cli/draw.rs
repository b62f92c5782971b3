//! `draw`: a position as SVG.

use std::path::PathBuf;

use clap::Args;
use puzzengine::DrawOptions;

use super::common::Common;
use super::destination::Destination;
use super::failure::Failure;
use super::position::GivenPosition;
use super::subject::{PuzzleFile, note_member};

#[derive(Args)]
pub(super) struct Draw {
    #[command(flatten)]
    file: PuzzleFile,
    #[command(flatten)]
    position: GivenPosition,
    /// Name each slot
    #[arg(long)]
    labels: bool,
    /// Show this move, or sequence, as arrows
    #[arg(long = "move", value_name = "NAME")]
    arrows: Option<String>,
    /// Write to this file, and not to standard output
    #[arg(long, short, value_name = "PATH")]
    output: Option<PathBuf>,
}

impl Draw {
    pub(super) fn run(&self, common: &Common) -> Result<(), Failure> {
        let puzzle = self.file.load(common)?;
        let output = Destination::new(self.output.as_deref(), puzzle.files(), "draw", &["svg"])?;
        let position = self.position.read(&puzzle, common)?.unwrap_or_else(|| puzzle.solved());
        let mut options = DrawOptions::default();
        (options.labels, options.arrows) = (self.labels, self.arrows.clone());
        if let Some(arrows) = &self.arrows {
            note_member(position.puzzle(), position.puzzle().sequence(arrows)?.puzzle(), common);
        }
        output.write(&position.draw(&options)?)
    }
}
