//! `scramble`: uniformly random positions, each with a sequence that makes it.

use clap::{Args, value_parser};
use fastrand::Rng;
use itertools::Itertools;
use rayon::prelude::*;

use super::common::Common;
use super::failure::Failure;
use super::output::{note, print, print_json};
use super::subject::PuzzleFile;
use crate::puzzle::{Metric, Puzzle};
use crate::report::{Scramble as Drawn, Scrambles};
use crate::solve::{LongSolver, SolveError, Urn};

/// The most scrambles times slots.
const MAX_SCRAMBLE_SLOTS: usize = 1 << 25;
/// So many scrambles take the work of one solution.
const SHARE: usize = 1 << 12;
/// So many are drawn before their sequences are found, and only their text is kept.
const BATCH: usize = 1 << 10;

#[derive(Args)]
pub(super) struct Scramble {
    #[command(flatten)]
    file: PuzzleFile,
    /// The number of positions
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u32).range(..=1_000_000))]
    count: u32,
    /// Draw the same positions whenever this number is the same [default: a new one]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
}

impl Scramble {
    pub(super) fn run(&self, common: &Common) -> Result<(), Failure> {
        let json = common.wants_json();
        let subject = self.file.load(common)?;
        let (puzzle, metric) = subject.in_one_metric(common, "scramble")?;
        let (puzzle, count) = (&*puzzle, self.count as usize);
        let most = MAX_SCRAMBLE_SLOTS / puzzle.twists.len().max(1);
        if count > most {
            return Err(Failure::Usage(format!(
                "`--count` is at most {most} for a puzzle of this size; for more, run it again with another `--seed`"
            )));
        }

        let seed = self.seed.unwrap_or_else(|| fastrand::u32(..).into());
        if self.seed.is_none() && !common.quiet && !json {
            note(&format!("`--seed {seed}` repeats this"));
        }

        let rng = &mut Rng::with_seed(seed);
        let scrambles = if puzzle.rules.is_empty() {
            from_group(puzzle, metric, count, rng)?
        } else {
            let drawn = Urn::new(puzzle, metric, common.memory)?.draw(count, rng)?;
            drawn.iter().map(|(position, terms)| Drawn::new(puzzle, position, terms)).collect()
        };
        let report = Scrambles { seed: seed.to_string(), scrambles };
        if json { print_json(&report) } else { print(&report.text()) }
    }
}

fn from_group(
    puzzle: &Puzzle,
    metric: &Metric,
    count: usize,
    rng: &mut Rng,
) -> Result<Vec<Drawn>, SolveError> {
    let (coloring, solver) = (&puzzle.coloring, LongSolver::new(puzzle, metric)?);
    let mut scrambles = Vec::new();
    while scrambles.len() < count {
        let batch = 0..BATCH.min(count - scrambles.len());
        let elements = batch.map(|_| solver.group().random(rng)).collect_vec();
        let drawn = elements.par_iter().map(|element| {
            let terms = solver.making(element, SHARE)?;
            Ok(Drawn::new(puzzle, &coloring.apply(&coloring.solved, element), &terms))
        });
        scrambles.extend(drawn.collect::<Result<Vec<_>, SolveError>>()?);
    }
    Ok(scrambles)
}
