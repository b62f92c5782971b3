//! God's algorithm: the distance tables of a puzzle, their joint table and the hardest positions.

mod bound;
mod coverage;
mod examples;
mod frames;
mod general;
mod job;
mod joint;
mod levels;
mod options;
mod results;
mod storage;
#[cfg(test)]
mod tests;

pub use options::{AnalysisError, AnalysisOptions};
pub(crate) use options::{Event, Supervision};
pub use results::{Analysis, Coverage, Cutoff, Example, Hardest, Joint, Table};

use std::sync::atomic::AtomicBool;

use examples::Scrambler;
pub(crate) use frames::parts;
pub(crate) use general::{Survey, needs_sweep};
pub(crate) use job::Job;
pub(crate) use storage::refuse_for_sweep;

use crate::lean::LeanSort;
use crate::puzzle::Puzzle;
use crate::search::VectorPath;
use crate::store::Alone;

impl Puzzle {
    /// Searches the puzzle breadth first, in each metric, on the threads of rayon's current pool.
    ///
    /// A search that reaches a limit gives the levels that it finished, and says so.
    ///
    /// ```
    /// use puzzengine::{AnalysisOptions, Puzzle};
    ///
    /// let analysis = Puzzle::load("novice")?.analyze(&AnalysisOptions::default())?;
    /// assert_eq!(analysis.tables[0].metric, "turn");
    /// assert_eq!(analysis.tables[0].diameter(), Some(13));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn analyze(&self, options: &AnalysisOptions) -> Result<Analysis, AnalysisError> {
        options.check()?;
        let interrupt = &AtomicBool::new(false);
        // From within the pool, short parallel steps need not wake the caller.
        rayon::scope(|_| {
            analyze(
                self,
                options,
                Supervision { interrupt, path: VectorPath::detect(), ranks: &Alone, tell: &|_| () },
            )
        })
    }
}

pub(crate) fn analyze(
    puzzle: &Puzzle,
    options: &AnalysisOptions,
    supervision: Supervision,
) -> Result<Analysis, AnalysisError> {
    let (mut tables, mut joint, mut is_any_too_large) = (Vec::new(), None, false);
    for (part, options) in parts(puzzle, options)? {
        let analysis = analyze_part(&part, &options, supervision)?;
        tables.extend(analysis.tables);
        joint = joint.or(analysis.joint);
        is_any_too_large |= analysis.joint_too_large;
    }
    let metrics = options.chosen_metrics(puzzle)?;
    tables.lean_sort_by_key(|table| metrics.iter().position(|it| it.name == table.metric));
    let joint_too_large = joint.is_none() && is_any_too_large;
    let are_finished = tables.iter().all(|table| table.cutoff.is_none());
    let metrics_apart = tables.len() > 1 && are_finished && joint.is_none() && !joint_too_large;
    Ok(Analysis { tables, joint, joint_too_large, metrics_apart })
}

/// For metrics that are true on `puzzle` as it stands.
fn analyze_part(
    puzzle: &Puzzle,
    options: &AnalysisOptions,
    supervision: Supervision,
) -> Result<Analysis, AnalysisError> {
    let metrics = options.chosen_metrics(puzzle)?;
    let mut analysis = match metrics.iter().find(|metric| needs_sweep(puzzle, metric)) {
        Some(metric) => {
            storage::refuse_for_sweep(metric, options, supervision.ranks.ranks())?;
            general::analyze(puzzle, &metrics, options, supervision)?
        }
        None => by_engines(puzzle, options, supervision)?,
    };
    coverage::cover(puzzle, &metrics, &mut analysis.tables, options);
    Ok(analysis)
}

/// For metrics that need no sweep.
fn by_engines(
    puzzle: &Puzzle,
    options: &AnalysisOptions,
    supervision: Supervision,
) -> Result<Analysis, AnalysisError> {
    let scrambler = Scrambler::new(puzzle);
    let (mut tables, mut joint) = (Vec::new(), None);
    let mut joint_too_large = false;
    let jobs = Job::all(puzzle, options)?;
    let storage = storage::open(puzzle, &jobs, options, supervision.ranks)?;
    for job in jobs {
        let outcome = levels::run(&job, &scrambler, options, supervision, &storage)?;
        let complete = outcome.tables.iter().filter(|(_, table)| table.cutoff.is_none());
        joint_too_large |= complete.count() == 2 && outcome.joint.is_none();
        tables.extend(outcome.tables);
        joint = joint.or(outcome.joint);
    }
    tables.lean_sort_by_key(|&(place, _)| place);
    Ok(Analysis {
        tables: tables.into_iter().map(|(_, table)| table).collect(),
        joint,
        joint_too_large,
        metrics_apart: false,
    })
}
