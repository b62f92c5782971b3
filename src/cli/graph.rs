//! `graph`: a small puzzle's positions, and the moves between them.

use std::path::PathBuf;

use clap::{Args, ValueEnum};
use puzzengine::GraphOptions;

use super::common::Common;
use super::destination::Destination;
use super::failure::Failure;
use super::subject::{PuzzleFile, hint_at_rotations};

#[derive(Args)]
pub(super) struct GraphCommand {
    #[command(flatten)]
    file: PuzzleFile,
    /// The format to write [default: graphml if the output's name ends so, or else dot]
    #[arg(long, value_enum, value_name = "FORMAT")]
    to: Option<Target>,
    /// Write to this file, and not to standard output
    #[arg(long, short, value_name = "PATH")]
    output: Option<PathBuf>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Target {
    /// For Graphviz
    Dot,
    /// For Gephi, yEd, NetworkX and igraph
    Graphml,
}

impl GraphCommand {
    pub(super) fn run(&self, common: &Common) -> Result<(), Failure> {
        let puzzle = self.file.load(common)?;
        let extension = self.output.as_ref().and_then(|path| path.extension()?.to_str());
        let named = extension.and_then(|extension| Target::from_str(extension, true).ok());
        let target = self.to.or(named).unwrap_or(Target::Dot);
        let (command, endings): (_, &[_]) = match target {
            Target::Dot => ("graph --to dot", &["dot", "gv"]),
            Target::Graphml => ("graph --to graphml", &["graphml"]),
        };
        let output = Destination::new(self.output.as_deref(), puzzle.files(), command, endings)?;
        hint_at_rotations(&puzzle, common);
        let mut options = GraphOptions::default();
        options.metric = common.one_metric("graph")?;
        options.max_depth = common.max_depth;
        options.control = common.control();
        let graph = puzzle.graph(&options)?;
        output.write(&match target {
            Target::Dot => graph.dot(),
            Target::Graphml => graph.graphml(),
        })
    }
}
