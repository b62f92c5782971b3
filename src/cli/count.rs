//! `count`: pieces, group order, positions and laws.

use clap::Args;
use puzzengine::{CountOptions, Error, ErrorKind, Puzzle, Ranks};

use super::allocator::share_limit;
use super::common::Common;
use super::failure::Failure;
use super::family::Members;
use super::output::print_result;
use super::subject::PuzzleFile;
use super::trial::Trial;
use super::watchdog::{allow_grace, catch_interrupt};

#[derive(Args)]
pub(super) struct Count {
    #[command(flatten)]
    file: PuzzleFile,
    /// Only try a member for a family's table, whose process holds so many bytes
    #[arg(long, hide = true, value_name = "BYTES")]
    trial: Option<u64>,
    /// Try only this part of it
    #[arg(long, hide = true, requires = "trial", value_name = "GOAL")]
    trial_goal: Option<String>,
}

impl Count {
    pub(super) fn run(&self, common: &Common) -> Result<(), Failure> {
        if common.range().is_some() {
            let trial = Trial::new(&self.file.file, None, common.memory, common);
            return Members::load(&self.file, trial, common)?.compare(false, |puzzle| {
                check_depth(&puzzle, common)?;
                Ok(count(&puzzle, common)?.into())
            });
        }
        share_limit(self.trial.unwrap_or(0));
        let puzzle = self.file.load_part(self.trial_goal.as_deref(), &Ranks::alone(), common)?;
        check_depth(&puzzle, common)?;
        if puzzle.has_rules() {
            catch_interrupt();
            allow_grace();
        }
        // A search stops by itself, so it needs no trial.
        let is_brief = common.max_depth.is_some() || self.trial.is_some();
        print_result(&count_with(&puzzle, is_brief, common)?, common)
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
    count_with(puzzle, common.max_depth.is_some(), common)
}

fn count_with(
    puzzle: &Puzzle,
    is_brief: bool,
    common: &Common,
) -> Result<puzzengine::Count, Error> {
    let mut options = CountOptions::default();
    (options.brief, options.control) = (is_brief, common.control());
    Ok(puzzle.count_with(&options)?)
}
