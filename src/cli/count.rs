//! `count`: pieces, group order, positions and laws.

use clap::Args;
use puzzengine::{CountOptions, Error, ErrorKind, Puzzle};

use super::common::Common;
use super::failure::Failure;
use super::family::Members;
use super::output::print_result;
use super::subject::{PuzzleFile, hint_at_rotations};
use super::watchdog::{allow_grace, catch_interrupt};

#[derive(Args)]
pub(super) struct Count {
    #[command(flatten)]
    file: PuzzleFile,
}

impl Count {
    pub(super) fn run(&self, common: &Common) -> Result<(), Failure> {
        if common.range().is_some() {
            return Members::load(&self.file, common)?.compare(false, |puzzle| {
                check_depth(&puzzle, common)?;
                Ok(count(&puzzle, common)?.into())
            });
        }
        let puzzle = self.file.load(common)?;
        hint_at_rotations(&puzzle, common);
        check_depth(&puzzle, common)?;
        if puzzle.has_rules() {
            catch_interrupt();
            allow_grace();
        }
        print_result(&count(&puzzle, common)?, common)
    }
}

fn check_depth(puzzle: &Puzzle, common: &Common) -> Result<(), Error> {
    if common.max_depth.is_some() && !puzzle.has_rules() {
        return Err(Error::new(
            ErrorKind::Input,
            "this count needs no search, so leave out `--max-depth`; `analyze --max-depth` counts the positions near solved",
        ));
    }
    Ok(())
}

/// Whoever asks for only the first levels does not want to wait for a search of them all.
pub(super) fn count(puzzle: &Puzzle, common: &Common) -> Result<puzzengine::Count, Error> {
    let mut options = CountOptions::default();
    (options.brief, options.control) = (common.max_depth.is_some(), common.control());
    Ok(puzzle.count_with(&options)?)
}
