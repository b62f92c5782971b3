//! The command line: arguments, output and exit codes. Each command has a file.

mod algs;
mod allocator;
mod analyze;
mod cache;
mod cases;
mod check;
mod common;
mod completions;
mod convert;
mod count;
mod destination;
mod diameter;
mod draw;
mod explain;
mod failure;
mod family;
mod flags;
mod fmt;
mod graph;
mod list;
mod lsp;
mod man;
mod method;
mod new;
mod output;
mod play;
mod position;
mod progress;
mod publish;
mod ranks;
mod sample;
mod save;
mod scramble;
mod solve;
mod subject;
mod trial;
mod watchdog;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

use common::Common;
use failure::Failure;

pub use allocator::Allocator;

/// Counts, explains and searches twisty and rotational puzzles.
#[derive(Parser)]
#[command(name = "puzzengine", version, arg_required_else_help = true)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    common: Common,
}

#[derive(Subcommand)]
enum Command {
    /// Read puzzle files, and report every error and warning
    Check(check::Check),
    /// Tell what a sequence does: its cycles, its order and its lengths; simplify, invert or mirror it
    Explain(explain::Explain),
    /// Write a puzzle in another format
    Convert(convert::Convert),
    /// Write a small puzzle's graph of positions as DOT or GraphML
    Graph(graph::GraphCommand),
    /// Count the positions and derive the laws, with no search
    Count(count::Count),
    /// Count, then find how many positions lie at each distance from solved
    Analyze(analyze::Analyze),
    /// Prove the greatest distance from solved, even where no table fits
    Diameter(diameter::Diameter),
    /// Solve a position, or say why it cannot be solved
    Solve(solve::Solve),
    /// List or clear the tables that `solve` has kept
    Cache(cache::CacheCommand),
    /// Check a puzzle's method and tabulate its stages, or propose one
    Method(method::Method),
    /// List the cases of a stage, each with its picture and its shortest algorithms
    Cases(cases::Cases),
    /// Draw uniformly random positions, each with a short sequence that makes it
    Scramble(scramble::Scramble),
    /// Find the shortest sequences that affect few pieces
    Algs(algs::Algs),
    /// Draw a position as SVG
    Draw(draw::Draw),
    /// Write a web page that plays the puzzle, with hints and solutions
    Play(play::Play),
    /// Write a puzzle's whole page: its count, God's algorithm, a method for people and the game
    Publish(publish::Publish),
    /// Name the built-in puzzles
    List,
    /// Start a puzzle file, with comments that explain it
    New(new::New),
    /// Tidy the spacing of puzzle files, and keep their comments
    Fmt(fmt::Fmt),
    /// Serve an editor, by the Language Server Protocol on standard input and output
    Lsp(lsp::Lsp),
    /// Print a script that makes a shell complete commands and flags
    Completions(completions::Completions),
    /// Print the man page
    Man,
}

/// Runs the command that the process's arguments ask for.
pub fn main() -> ExitCode {
    failure::end_on_panic(std::process::exit);
    allocator::limit_arenas();
    // A limit on the size of files then gives an error, as a full disk does.
    #[cfg(unix)]
    // SAFETY: no handler is installed.
    unsafe {
        libc::signal(libc::SIGXFSZ, libc::SIG_IGN)
    };
    let outcome = flags::read().and_then(run);
    progress::clear();
    failure::exit_code(outcome, watchdog::was_interrupted()).into()
}

fn run(Arguments { command, common }: Arguments) -> Result<(), Failure> {
    progress::start(&common, !matches!(command, Command::Lsp(_)));
    common.start_threads()?;
    watchdog::start(&common);
    match command {
        Command::Check(check) => check.run(&common),
        Command::Explain(explain) => explain.run(&common),
        Command::Convert(convert) => convert.run(&common),
        Command::Graph(graph) => graph.run(&common),
        Command::Count(count) => count.run(&common),
        Command::Analyze(analyze) => analyze.run(&common),
        Command::Diameter(diameter) => diameter.run(&common),
        Command::Solve(solve) => solve.run(&common),
        Command::Cache(cache) => cache.run(&common),
        Command::Method(method) => method.run(&common),
        Command::Cases(cases) => cases.run(&common),
        Command::Scramble(scramble) => scramble.run(&common),
        Command::Algs(algs) => algs.run(&common),
        Command::Draw(draw) => draw.run(&common),
        Command::Play(play) => play.run(&common),
        Command::Publish(publish) => publish.run(&common),
        Command::List => list::run(&common),
        Command::New(new) => new.run(&common),
        Command::Fmt(fmt) => fmt.run(&common),
        Command::Lsp(lsp) => lsp.run(),
        Command::Completions(completions) => completions.run(),
        Command::Man => man::run(),
    }
}
