//! `draw`: a position as SVG.

use std::path::PathBuf;

use clap::{Args, ValueEnum};
use puzzengine::{DrawOptions, View};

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
    /// How to show a solid puzzle
    #[arg(long, value_enum, default_value_t = Shown::Both)]
    view: Shown,
    /// Write to this file, and not to standard output
    #[arg(long, short, value_name = "PATH")]
    output: Option<PathBuf>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Shown {
    /// The net, and below it the solid
    Both,
    /// The faces, unfolded
    Net,
    /// In perspective, from the front and from behind
    #[value(alias = "perspective")]
    Solid,
}

impl Draw {
    pub(super) fn run(&self, common: &Common) -> Result<(), Failure> {
        let puzzle = self.file.load(common)?;
        let output = Destination::new(self.output.as_deref(), puzzle.files(), "draw", &["svg"])?;
        let position = self.position.read(&puzzle, common)?.unwrap_or_else(|| puzzle.solved());
        let mut options = DrawOptions::default();
        (options.labels, options.arrows) = (self.labels, self.arrows.clone());
        options.view = match self.view {
            Shown::Both => View::Both,
            Shown::Net => View::Net,
            Shown::Solid => View::Solid,
        };
        if let Some(arrows) = &self.arrows {
            note_member(position.puzzle(), position.puzzle().sequence(arrows)?.puzzle(), common);
        }
        output.write(&position.draw(&options)?)
    }
}
