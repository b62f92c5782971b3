//! `algs`: the shortest sequences that affect few pieces.

use clap::{Args, value_parser};
use puzzengine::AlgsOptions;

use super::common::Common;
use super::failure::Failure;
use super::output::print_result;
use super::subject::{PuzzleFile, hint_at_rotations};

#[derive(Args)]
pub(super) struct Algs {
    #[command(flatten)]
    file: PuzzleFile,
    /// List the effects on at most this many pieces [default: 3, or else the fewest that any has]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    max_pieces: Option<u32>,
    /// Let only these slots change, such as "h i j", "c1..c4" or "edges except e1"
    #[arg(long, value_name = "SLOTS")]
    within: Option<String>,
}

impl Algs {
    pub(super) fn run(&self, common: &Common) -> Result<(), Failure> {
        let puzzle = self.file.load(common)?;
        hint_at_rotations(&puzzle, common);
        let mut options = AlgsOptions::default();
        options.metric = common.one_metric("algs")?;
        options.max_pieces = self.max_pieces.map(|pieces| pieces as usize);
        options.within = self.within.clone();
        options.max_depth = common.max_depth;
        options.control = common.control();
        let algs = puzzle.algs(&options)?;
        let printed = print_result(&algs, common);
        if algs.iter().next().is_none() && !algs.missing().is_empty() {
            Failure::no_after(printed)
        } else {
            printed
        }
    }
}
