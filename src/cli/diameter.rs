//! `diameter`: proven bounds on the greatest distance, its plan and its check.

use std::path::PathBuf;

use clap::Args;
use puzzengine::{DiameterOptions, Ranks};

use super::common::Common;
use super::failure::Failure;
use super::output::print_result;
use super::progress::{self, Log};
use super::ranks::with_ranks;
use super::subject::PuzzleFile;
use super::watchdog::{allow_grace, catch_interrupt};

#[derive(Args)]
pub(super) struct Diameter {
    #[command(flatten)]
    file: PuzzleFile,
    /// Prove it of only a part of the puzzle, written as in a stage: "solve { DF DR DB DL }"
    #[arg(long, value_name = "GOAL")]
    goal: Option<String>,
    /// List up to this many of the farthest positions
    #[arg(long, value_name = "N", default_value_t = 20)]
    antipodes: usize,
    /// Use cosets even if the whole table fits
    #[arg(long)]
    cosets: bool,
    /// Show the way and the time that it would take, from a few sampled cosets
    #[arg(long)]
    plan: bool,
    /// Record each finished coset in this folder; the same command goes on from there
    #[arg(long, value_name = "DIR")]
    checkpoint: Option<PathBuf>,
    /// Do only part I of N, such as 3/8; the parts' folders merge by copying their files
    #[arg(long, value_name = "I/N", value_parser = parse_part)]
    part: Option<(usize, usize)>,
    /// Check the record of `--checkpoint`, and add nothing to it
    #[arg(long, requires = "checkpoint", conflicts_with_all = ["plan", "part", "scratch"])]
    check: bool,
    /// With `--check`: cover this many cosets again in another way [default: 3]
    #[arg(long, value_name = "N", requires = "check")]
    sample: Option<usize>,
    /// With `--check`: draw the same cosets whenever this number is the same [default: 0]
    #[arg(long, value_name = "N", requires = "check")]
    seed: Option<u64>,
    /// If the table has to go to disk, keep its levels in temporary files in this folder
    #[arg(long, value_name = "DIR")]
    scratch: Option<PathBuf>,
    /// Work in this process alone, even if `mpirun` or `srun` has started others
    #[arg(long)]
    alone: bool,
}

impl Diameter {
    pub(super) fn run(&self, common: &Common) -> Result<(), Failure> {
        with_ranks(self.alone, common.quiet, |ranks| self.run_on(ranks, common))
    }

    fn run_on(&self, ranks: &Ranks, common: &Common) -> Result<(), Failure> {
        if ranks.rank() > 0 && (self.plan || self.check) {
            return Ok(());
        }
        let options = self.options(common)?;
        let puzzle = self.file.load_part(self.goal.as_deref(), ranks, common)?;
        if self.plan {
            return print_result(&puzzle.plan_diameter(&options)?, common);
        }
        progress::log(if ranks.rank() > 0 { Log::OnlyWarnings } else { Log::Levels });
        if self.check {
            let check = puzzle.check_diameter(
                self.sample.unwrap_or(3),
                self.seed.unwrap_or(0),
                &options,
            )?;
            let printed = print_result(&check, common);
            return if check.holds() { printed } else { Failure::no_after(printed) };
        }
        allow_grace();
        catch_interrupt();
        let found = puzzle.diameter_on(ranks, &options);
        progress::clear();
        let found = found?;
        match if ranks.rank() == 0 { print_result(&found, common) } else { Ok(()) } {
            Ok(()) | Err(Failure::ClosedPipe) if found.was_interrupted() && ranks.rank() == 0 => {
                Err(Failure::Interrupted)
            }
            printed => printed,
        }
    }

    fn options(&self, common: &Common) -> Result<DiameterOptions, Failure> {
        let mut options = DiameterOptions::default();
        options.metric = common.one_metric("diameter")?;
        options.antipodes = self.antipodes;
        options.cosets = self.cosets;
        options.checkpoint = self.checkpoint.clone();
        options.scratch = self.scratch.clone();
        options.part = self.part;
        options.control = common.control();
        Ok(options)
    }
}

fn parse_part(text: &str) -> Result<(usize, usize), String> {
    let both = text
        .split_once('/')
        .and_then(|(own, all)| own.trim().parse().ok().zip(all.trim().parse().ok()));
    both.filter(|(own, all)| (1..=*all).contains(own))
        .ok_or_else(|| "give the part's number, from 1, and how many there are, as in 3/8".into())
}
