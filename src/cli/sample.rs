//! `analyze --sample`: an estimate of each table, from random positions.

use clap::{Args, value_parser};
use puzzengine::{Cache, Error, Puzzle, SampleOptions, Samples};

use super::common::Common;

/// The flags of `analyze` that are about a search for the whole table.
const TABLE_FLAGS: [&str; 8] = [
    "plan",
    "max_depth",
    "antipodes",
    "engine",
    "no_symmetry",
    "portable",
    "checkpoint",
    "scratch",
];

#[derive(Args)]
pub(super) struct Sampling {
    /// Estimate the tables from this many random positions, each solved optimally
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..), conflicts_with_all = TABLE_FLAGS)]
    pub sample: Option<u32>,
    /// With `--sample`: draw the same positions whenever this number is the same [default: 0]
    #[arg(long, value_name = "N", requires = "sample")]
    seed: Option<u64>,
    /// With `--sample`: neither read tables from the cache nor write them to it
    #[arg(long, requires = "sample")]
    no_cache: bool,
}

impl Sampling {
    pub(super) fn run(
        &self,
        size: u32,
        puzzle: &Puzzle,
        common: &Common,
    ) -> Result<Samples, Error> {
        let mut options = SampleOptions::default();
        options.metrics = common.metric.clone();
        options.seed = self.seed.unwrap_or(0);
        options.cache = Cache::of_user().filter(|_| !self.no_cache);
        options.control = common.control();
        puzzle.sample(size as usize, &options)
    }
}
