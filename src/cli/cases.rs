//! `cases`: what a stage may meet, with algorithms.

use std::io::stdout;

use clap::{Args, value_parser};
use puzzengine::{Cache, CasesOptions};

use super::common::{Common, Format};
use super::failure::Failure;
use super::output::{print, takes_color};
use super::subject::PuzzleFile;

#[derive(Args)]
pub(super) struct Cases {
    #[command(flatten)]
    file: PuzzleFile,
    /// The stage's number, from 1
    #[arg(long, value_name = "N")]
    stage: usize,
    /// Moves that are free before and after an algorithm, such as "U"; cases that they join are one
    #[arg(long, value_name = "TERMS")]
    adjust: Option<String>,
    /// The number of algorithms for each case
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u32).range(1..=1000))]
    solutions: u32,
    /// Search for the shortest algorithms however long that takes
    #[arg(long)]
    optimal: bool,
    /// Neither read tables from the cache nor write them to it
    #[arg(long)]
    no_cache: bool,
}

impl Cases {
    pub(super) fn run(&self, common: &Common) -> Result<(), Failure> {
        let puzzle = self.file.load(common)?;
        let mut options = CasesOptions::default();
        options.metric = common.one_metric("cases")?;
        (options.stage, options.solutions) = (self.stage, self.solutions as usize);
        (options.max_depth, options.optimal) = (common.max_depth, self.optimal);
        options.adjust = self.adjust.clone();
        options.cache = Cache::of_user().filter(|_| !self.no_cache);
        options.control = common.control();
        let report = puzzle.cases(&options)?.report(common.format.into());
        let has_color = common.format == Format::Text && takes_color(&stdout());
        print(&if has_color { puzzle.highlight(&report) } else { report })
    }
}
