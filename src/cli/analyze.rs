//! `analyze`: all of `count`, then the distance tables.

use std::path::PathBuf;

use clap::{Args, ValueEnum, value_parser};
use indicatif::HumanCount;
use itertools::Itertools;
use puzzengine::{AnalysisOptions, Cutoff, Engine, Error, Puzzle, Ranks};

use super::allocator::limit_resident;
use super::common::{Common, Format};
use super::count::count;
use super::failure::Failure;
use super::family::Members;
use super::output::{note, print, print_result, takes_color};
use super::progress;
use super::progress::Log;
use super::ranks::with_ranks;
use super::sample::Sampling;
use super::subject::PuzzleFile;
use super::trial::Trial;
use super::watchdog::{allow_grace, catch_interrupt};

#[derive(Args)]
pub(super) struct Analyze {
    #[command(flatten)]
    file: PuzzleFile,
    /// Search only a part of the puzzle, written as in a stage: "solve { DF DR DB DL }"
    #[arg(long, value_name = "GOAL")]
    goal: Option<String>,
    /// List up to this many antipodes and hardest positions, of different classes as far as there are any
    #[arg(long, value_name = "N", default_value_t = 20)]
    antipodes: usize,
    /// Also count the classes of symmetric positions at each distance
    #[arg(long, conflicts_with = "sample")]
    classes: bool,
    /// The way to search
    #[arg(long, value_enum, default_value_t = EngineChoice::Auto)]
    engine: EngineChoice,
    /// Search without using symmetry; the results are the same
    #[arg(long)]
    no_symmetry: bool,
    /// Search without this CPU's vector instructions; the results are the same
    #[arg(long)]
    portable: bool,
    /// Show the engine, memory and time that the search would take, and do not run it
    #[arg(long)]
    plan: bool,
    /// With `--plan`: plan for this many MPI ranks, one on each machine
    #[arg(long, value_name = "N", requires = "plan", value_parser = value_parser!(u16).range(1..))]
    ranks: Option<u16>,
    /// Keep each finished level in this folder; the same command goes on from there
    #[arg(long, value_name = "DIR")]
    checkpoint: Option<PathBuf>,
    /// Keep the levels in temporary files in this folder, for a table larger than memory
    #[arg(long, value_name = "DIR")]
    scratch: Option<PathBuf>,
    /// Search in this process alone, even if `mpirun` or `srun` has started others
    #[arg(long, conflicts_with = "ranks")]
    alone: bool,
    #[command(flatten)]
    sampling: Sampling,
}

#[derive(Clone, Copy, ValueEnum)]
enum EngineChoice {
    /// The one that is expected to be fastest
    Auto,
    /// One bit for each position, moved 256 rows at a time
    #[value(alias = "bit-matrix", alias = "bitmatrix")]
    Matrix,
    /// Two bits for each arrangement, for what does not split
    #[value(alias = "twobit")]
    TwoBit,
    /// Sorted levels, for small spaces and the first levels of huge ones
    Frontier,
    /// A plain hash map, to audit the others with
    #[value(alias = "oracle")]
    Hash,
    /// Every position as a key, for what is sparse under costs, blocked moves or several solved positions
    Keyed,
}

impl Analyze {
    pub(super) fn run(&self, common: &Common) -> Result<(), Failure> {
        if self.plan && ![Format::Text, Format::Json].contains(&common.format) {
            return Err(Failure::usage(
                "`--plan` has no such format; use `--format text` or `--format json`".into(),
            ));
        }
        with_ranks(self.alone, common.quiet, |ranks| self.run_on(ranks, common))
    }

    fn run_on(&self, ranks: &Ranks, common: &Common) -> Result<(), Failure> {
        if ranks.rank() > 0 && (self.plan || self.sampling.sample.is_some()) {
            return Ok(());
        }
        if self.plan {
            // A plan may be for another machine.
            limit_resident(None);
        }
        if common.range().is_some() {
            return self.run_family(ranks, common);
        }
        let options = self.options(common);
        let puzzle =
            self.file.load_part(self.goal.as_deref(), ranks, common)?.as_analyzed(&options)?;
        if ranks.rank() > 0 {
            progress::log(Log::OnlyWarnings);
            catch_interrupt();
            allow_grace();
            puzzle.analyze_on(ranks, &options)?;
            ranks.sent_bytes();
            return Ok(());
        }
        if let Some(size) = self.sampling.sample {
            print(&self.sampling.run(size, &puzzle, common)?.report(common.format.into()))
        } else if self.plan {
            print_result(&puzzle.plan(&options, self.planned_ranks(ranks))?, common)
        } else {
            self.search(&puzzle, &options, ranks, common)
        }
    }

    fn planned_ranks(&self, ranks: &Ranks) -> Option<usize> {
        self.ranks.map(usize::from).or(Some(ranks.count()).filter(|&all| all > 1))
    }

    fn run_family(&self, ranks: &Ranks, common: &Common) -> Result<(), Failure> {
        let memory = common.memory.filter(|_| !self.plan);
        // Ranks must agree on which members they search.
        let trial = Trial::new(&self.file.file, self.goal.as_deref(), memory, common)
            .filter(|_| ranks.count() == 1);
        let members = Members::load(&self.file, trial, common)?;
        let analyzed = |whole: Puzzle| {
            let (part, mut options) =
                (self.goal.as_deref().map(|it| whole.part(it)).transpose()?, self.options(common));
            let member =
                whole.values().iter().map(|(name, value)| format!("{name}={value}")).join(",");
            options.checkpoint = options.checkpoint.map(|folder| folder.join(member));
            Ok::<_, Error>((part.unwrap_or(whole).as_analyzed(&options)?, options))
        };
        if let Some(size) = self.sampling.sample {
            return members
                .list("--sample", |whole| self.sampling.run(size, &analyzed(whole)?.0, common));
        } else if self.plan {
            return members.list("--plan", |whole| {
                analyzed(whole)
                    .and_then(|(puzzle, options)| puzzle.plan(&options, self.planned_ranks(ranks)))
            });
        } else if ranks.rank() > 0 {
            progress::log(Log::OnlyWarnings);
        }
        members.compare(ranks.rank() > 0, |whole| {
            let (puzzle, options) = analyzed(whole)?;
            Ok((count(&puzzle, common)?, puzzle.analyze_on(ranks, &options)?).into())
        })
    }

    fn search(
        &self,
        puzzle: &Puzzle,
        options: &AnalysisOptions,
        ranks: &Ranks,
        common: &Common,
    ) -> Result<(), Failure> {
        allow_grace();
        let count = (common.format != Format::Csv).then(|| count(puzzle, common)).transpose()?;
        catch_interrupt();
        if ranks.count() > 1 || self.checkpoint.is_some() || self.scratch.is_some() {
            progress::log(Log::Levels);
        }
        let analysis = puzzle.analyze_on(ranks, options);
        progress::finish_table();
        let (mut analysis, sent) = (analysis?, ranks.sent_bytes());
        if ranks.count() > 1 && !common.quiet {
            note(&format!("{} ranks sent {} bytes", ranks.count(), HumanCount(sent)));
        }

        // Ctrl-C may have come to another rank.
        let is_cut = analysis.tables.iter().any(|it| it.cutoff == Some(Cutoff::Interrupted));
        analysis.joint_too_large &= !is_cut;
        let report = puzzle.report(&analysis, count.as_ref(), common.format.into());
        let has_color = common.format == Format::Text && takes_color(&std::io::stdout());
        match print(&if has_color { puzzle.highlight(&report) } else { report }) {
            Ok(()) | Err(Failure::ClosedPipe) if is_cut => Err(Failure::Interrupted),
            printed => printed,
        }
    }

    fn options(&self, common: &Common) -> AnalysisOptions {
        let mut options = AnalysisOptions::default();
        options.metrics = common.metric.clone();
        options.max_depth = common.max_depth;
        options.antipodes = self.antipodes;
        options.classes = self.classes;
        options.symmetry = !self.no_symmetry;
        options.portable = self.portable;
        options.checkpoint = self.checkpoint.clone();
        options.scratch = self.scratch.clone();
        options.control = common.control();
        options.engine = match self.engine {
            EngineChoice::Auto => None,
            EngineChoice::Matrix => Some(Engine::Matrix),
            EngineChoice::TwoBit => Some(Engine::TwoBit),
            EngineChoice::Frontier => Some(Engine::Frontier),
            EngineChoice::Hash => Some(Engine::Hash),
            EngineChoice::Keyed => Some(Engine::Keyed),
        };
        options
    }
}
