//! `solve`: a solution, or the reason that there is none.

use std::io::{IsTerminal, stdin, stdout};
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use clap::{Args, value_parser};
use puzzengine::{
    Answer, Batch, Cache, Error, ErrorKind, Event, Position, Puzzle, SolveOptions, Solver,
};

use super::common::Common;
use super::failure::{Failure, code_of, say};
use super::output::{Stream, note, print, print_result, takes_color};
use super::position::{Form, GivenPosition};
use super::progress;
use super::progress::{Log, Waiting};
use super::subject::{PuzzleFile, note_member, show_warnings};
use super::watchdog::{allow_first_solution, allow_grace, catch_interrupt, forget_time};

/// Further errors of a batch show only in their lines of the output.
const MAX_ERRORS_SHOWN: usize = 10;

#[derive(Args)]
pub(super) struct Solve {
    #[command(flatten)]
    file: PuzzleFile,
    #[command(flatten)]
    position: GivenPosition,
    /// Solve each line of this file, or a scramble file or KPuzzle pattern; `-` is standard input
    /// [default: `-`, with no position]
    #[arg(long, short, value_name = "PATH", conflicts_with = "GivenPosition")]
    input: Option<PathBuf>,
    /// Lead to this position, and not to the solved one: a sequence, cycles, each slot's piece, or
    /// a KPuzzle pattern's .json file
    #[arg(long, value_name = "POSITION")]
    to: Option<String>,
    /// Solve only a part of the puzzle, written as in a stage: "solve { DF DR DB DL }"
    #[arg(long, value_name = "GOAL", conflicts_with = "to")]
    goal: Option<String>,
    /// How to read `--to` and the lines of the input [default: as each is written]
    #[arg(long, value_enum)]
    form: Option<Form>,
    /// List every shortest solution; implies `--optimal`
    #[arg(long)]
    all: bool,
    /// List the solutions that are at most this much longer than the shortest; implies `--optimal`
    #[arg(long, value_name = "N", conflicts_with = "all")]
    slack: Option<usize>,
    /// List this many solutions, the shortest first; implies `--optimal`
    #[arg(long, value_name = "N", conflicts_with = "all", value_parser = value_parser!(u32).range(1..))]
    solutions: Option<u32>,
    /// Search for a shortest solution however large the puzzle is
    #[arg(long)]
    optimal: bool,
    /// Solve stage by stage, by the file's method or else a proposed one
    #[arg(long, conflicts_with_all = ["all", "optimal", "to", "goal", "slack", "solutions", "max_depth"])]
    method: bool,
    /// Neither read tables from the cache nor write them to it
    #[arg(long)]
    no_cache: bool,
}

impl Solve {
    pub(super) fn run(&self, common: &Common) -> Result<(), Failure> {
        // A first solution is owed even if reading the puzzle takes all the time.
        allow_grace();
        let metric = common.one_metric("solve")?;
        let (puzzle, target) = self.aim(self.file.load(common)?, common)?;
        let position = self.position.read(&puzzle, common)?;
        let is_listing = self.slack.is_some() || self.solutions.is_some();
        let mut options =
            prepare_solving(common, self.optimal || self.all || is_listing, self.no_cache);
        (options.slack, options.solutions) = (self.slack, self.solutions.map(|it| it as usize));
        options.goal = self.goal.clone();
        (options.metric, options.target) = (metric, target);
        (options.all, options.by_method) = (self.all, self.method);
        let Some(position) = position else {
            options.time = common.time;
            return self.run_batch(puzzle.solver(&options)?, common);
        };
        if self.form.is_some() && self.to.is_none() {
            return Err(Failure::usage(
                "`--form` is for `--to` and `--input`; a position's own flag says its form, so leave it out".into(),
            ));
        }
        let streamed = (is_listing && !common.wants_json()).then(|| print_as_found(&mut options));
        let mut solver = puzzle.solver(&options)?;
        // A person sees the position first. A script gets only the answer.
        if stdout().is_terminal() && !common.wants_json() && !common.quiet {
            print(&if takes_color(&stdout()) {
                position.highlighted()
            } else {
                position.to_string()
            })?;
        }
        let answer = solver.solve(&position)?;
        let mut verdict = Verdict::default();
        verdict.note(Ok(&answer));
        verdict.after(match streamed.is_some_and(|it| it.load(Relaxed)) {
            true => print(&answer.verdict()),
            false => print_result(&answer, common),
        })
    }

    /// The position that `--to` names. A pattern with other pieces replaces the solved one instead.
    fn aim(&self, puzzle: Puzzle, common: &Common) -> Result<(Puzzle, Option<Position>), Failure> {
        let Some(text) = &self.to else { return Ok((puzzle, None)) };
        if text.to_lowercase().ends_with(".json") {
            let (puzzle, target) = puzzle.aimed_at(text)?;
            show_warnings(&puzzle, common);
            return Ok((puzzle, target));
        }
        let target = puzzle.position(self.form().given(text))?;
        note_member(&puzzle, target.puzzle(), common);
        Ok((target.puzzle().clone(), Some(target)))
    }

    fn form(&self) -> puzzengine::Form {
        self.form.map(Into::into).unwrap_or_default()
    }

    fn run_batch(&self, mut solver: Solver, common: &Common) -> Result<(), Failure> {
        let mut batch = match self.input.as_ref().filter(|&path| path != "-") {
            Some(path) => Batch::open(path)?,
            None if self.input.is_none() && stdin().is_terminal() => {
                return Err(Failure::usage(
                    "give a position with `--scramble`, `--cycles` or `--position`, or many with `--input`".into(),
                ));
            }
            None => Batch::new("standard input", Waiting(stdin())),
        };
        batch.form = self.form();
        forget_time();
        let (mut stream, mut verdict, mut printed) =
            (Stream::new(common, "", "results"), Verdict::default(), Ok(()));
        let solved = solver.solve_batch(batch, |lines| {
            for line in lines {
                verdict.note(line.answer.as_ref());
                // In JSON the line itself has all of it.
                if let Err(error) = &line.answer
                    && verdict.errors <= MAX_ERRORS_SHOWN
                    && !common.wants_json()
                {
                    say(error);
                }
            }
            printed = stream.print(lines);
            if printed.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        });
        if verdict.errors > MAX_ERRORS_SHOWN && !common.wants_json() {
            note(&format!("error: {} lines in all have an error", verdict.errors));
        }
        let finished = stream.finish(solved.is_err());
        solved?;
        verdict.after(printed.and(finished))
    }
}

/// The options that `solve` and `play` share. From here on Ctrl-C lets the solver say what it has.
pub(super) fn prepare_solving(common: &Common, optimal: bool, no_cache: bool) -> SolveOptions {
    progress::log(if optimal { Log::Activities } else { Log::Nothing });
    catch_interrupt();
    if !optimal {
        allow_first_solution();
    }
    let mut options = SolveOptions::default();
    options.optimal = optimal;
    options.max_depth = common.max_depth;
    options.time = common.time_left();
    options.cache = Cache::of_user().filter(|_| !no_cache);
    options.control = common.untimed_control();
    options
}

/// Prints each listed solution as it is found. What it gives tells whether any has come.
fn print_as_found(options: &mut SolveOptions) -> Arc<AtomicBool> {
    let has_printed = Arc::new(AtomicBool::new(false));
    let shared = Arc::clone(&has_printed);
    options.control = options.control.clone().with_listener(move |event| {
        let Event::Solution { moves, .. } = event else { return progress::show(event) };
        shared.store(true, Relaxed);
        if let Err(failure) = print(moves) {
            // Nobody reads the rest, and the search might go on for long.
            progress::clear();
            std::process::exit(failure.report().into());
        }
    });
    has_printed
}

/// The worst of the answers so far.
#[derive(Default)]
struct Verdict {
    has_no: bool,
    worst: Option<ErrorKind>,
    errors: usize,
}

impl Verdict {
    fn note(&mut self, answer: Result<&Answer, &Error>) {
        self.has_no |= answer.is_ok_and(|answer| answer.solutions().is_empty());
        self.errors += usize::from(answer.is_err());
        let kind = answer.map_or_else(|error| Some(error.kind()), Answer::stopped);
        self.worst = self.worst.into_iter().chain(kind).max_by_key(|&kind| code_of(kind));
    }

    fn after(self, printed: Result<(), Failure>) -> Result<(), Failure> {
        match (printed, self.worst) {
            (Ok(()) | Err(Failure::ClosedPipe), Some(kind)) => Err(Failure::Said(kind)),
            (printed, _) if self.has_no => Failure::no_after(printed),
            (printed, _) => printed,
        }
    }
}
