//! `scramble`: uniformly random positions, each with a sequence that makes it.

use clap::Args;
use puzzengine::ScrambleOptions;

use super::common::Common;
use super::failure::Failure;
use super::output::{Stream, note};
use super::subject::PuzzleFile;
use super::watchdog::{allow_grace, catch_interrupt};

/// Scrambles are printed in groups that have about so many slots.
const GROUP_SLOTS: usize = 1 << 12;

#[derive(Args)]
pub(super) struct Scramble {
    #[command(flatten)]
    file: PuzzleFile,
    /// The number of positions
    #[arg(long, value_name = "N", default_value_t = 1)]
    count: u32,
    /// Draw the same positions whenever this number is the same [default: a new one]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Draw only positions whose shortest solution has at least this length
    #[arg(long, value_name = "N", default_value_t = 0)]
    min_distance: usize,
    /// Let only these slots change, such as "edges" or "URF UFL ULB UBR UR UF UL UB"
    #[arg(long, value_name = "SLOTS", alias = "within")]
    only: Option<String>,
}

impl Scramble {
    pub(super) fn run(&self, common: &Common) -> Result<(), Failure> {
        let puzzle = self.file.load(common)?;
        let mut options = ScrambleOptions::default();
        options.metric = common.one_metric("scramble")?;
        options.seed = self.seed.unwrap_or_else(|| fastrand::u32(..).into());
        (options.min_distance, options.only) = (self.min_distance, self.only.clone());
        options.control = common.control();
        let mut scrambler = puzzle.scrambler(&options)?;
        if self.seed.is_none() && !common.quiet && !common.wants_json() {
            note(&format!("`--seed {}` repeats this", options.seed));
        }

        catch_interrupt();
        allow_grace();
        // The seed is a string, since it can pass 2^53.
        let mut stream =
            Stream::new(common, &format!("\"seed\": \"{}\", ", options.seed), "scrambles");
        let (count, group) =
            (self.count as usize, (GROUP_SLOTS / puzzle.slots().len().max(1)).max(1));
        let mut starts = (0..count).step_by(group);
        let printed =
            starts.try_for_each(|start| stream.print(&scrambler.draw(group.min(count - start))?));
        let finished = stream.finish(printed.is_err());
        printed.and(finished)
    }
}
