//! `draw`: a position as SVG. Also positions in color, for other commands.

use std::borrow::Cow;
use std::io::IsTerminal;
use std::path::PathBuf;

use clap::Args;

use super::common::Common;
use super::destination::Destination;
use super::failure::Failure;
use super::output::print;
use super::position::GivenPosition;
use super::subject::{PuzzleFile, Subject};
use crate::draw::{Extras, Highlighter, Scene};
use crate::language::read_sequence;
use crate::puzzle::{Held, Puzzle};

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
        let mut subject = self.file.load_any_size(common)?;
        let output = Destination::new(self.output.as_deref(), &subject.paths, "draw", &["svg"])?;
        let read_arrows = |it: &Subject| {
            let read = |text| read_sequence(&it.declared, text);
            Ok(self.arrows.as_deref().map(read).transpose()?)
        };
        subject.read(common, read_arrows)?;
        let held = self.position.resolve(&mut subject, common)?;
        let (declared, arrows) = (&subject.declared, read_arrows(&subject)?);
        let held = held.unwrap_or_else(|| declared.coloring.solved.clone().into());
        let is_rotated =
            held.grip.is_some() || arrows.iter().any(|it| declared.regrip_by(it).is_some());
        let puzzle =
            if is_rotated { declared.with_visible_frame()? } else { Cow::Borrowed(declared) };
        // A diagram's rings are those of `--moves`.
        let has_its_slots = subject.puzzle().twists == puzzle.twists;
        let scene = Scene::new(if has_its_slots { subject.puzzle() } else { &puzzle });
        let arrows = self.arrows.as_ref().zip(arrows);
        let arrows = arrows.map(|(text, sequence)| scene.motion(text, &puzzle.effect(&sequence)));
        let svg = scene.to_svg(&puzzle.hold(&held), &Extras { labels: self.labels, arrows });
        output.write(&svg)
    }
}

/// A report for standard output, with its positions in color if that is a terminal.
pub(super) fn with_colors(puzzle: &Puzzle, text: &str) -> String {
    let is_refused = std::env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty())
        || std::env::var_os("TERM").is_some_and(|value| value == "dumb");
    if is_refused || !std::io::stdout().is_terminal() {
        return text.into();
    }
    Highlighter::new(puzzle).lines(text)
}

/// Shows a person the one position that was given. A script gets only the answer.
pub(super) fn show_position(
    puzzle: &Puzzle,
    positions: &[Held],
    common: &Common,
) -> Result<(), Failure> {
    match positions {
        [held] if std::io::stdout().is_terminal() && !common.wants_json() && !common.quiet => {
            let puzzle = if held.grip.is_some() {
                puzzle.with_visible_frame()?
            } else {
                Cow::Borrowed(puzzle)
            };
            print(&with_colors(&puzzle, &puzzle.write_position(&puzzle.hold(held))))
        }
        _ => Ok(()),
    }
}
