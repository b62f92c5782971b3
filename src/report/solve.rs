//! What `solve` says.

use itertools::Itertools;
use puzzengine_model::wording::{counted, grouped};
use puzzengine_model::{Metric, Stop};
use puzzengine_solve::{Answer, TermWriter, Unsolvable};
use serde::Serialize;

use super::StagedReport;

/// Which solutions were asked for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Asked {
    One,
    AllShortest,
    /// By rising length.
    Listing,
}

/// An answer, which serializes as the command's JSON.
#[derive(Clone, Debug, Serialize)]
#[serde(untagged)]
pub(crate) enum SolveReport {
    Solved {
        solvable: bool,
        metric: String,
        optimal: bool,
        length: usize,
        solutions: Vec<String>,
        /// Where longer ones were asked for too: the length of each.
        #[serde(skip_serializing_if = "Option::is_none")]
        lengths: Option<Vec<usize>>,
        /// Where several were asked for: whether none is missing.
        #[serde(skip_serializing_if = "Option::is_none")]
        complete: Option<bool>,
    },
    NotFound {
        /// Null if that is not known.
        solvable: Option<bool>,
        metric: String,
        solutions: [String; 0],
        /// No solution has this length or less. It may be short of the depth that was asked for.
        searched_depth: Option<usize>,
        #[serde(skip_serializing_if = "Option::is_none")]
        max_depth: Option<usize>,
        #[serde(skip_serializing_if = "Option::is_none")]
        upper_bound: Option<usize>,
        #[serde(skip_serializing_if = "std::ops::Not::not")]
        interrupted: bool,
        #[serde(skip_serializing_if = "std::ops::Not::not")]
        out_of_time: bool,
    },
    Unsolvable {
        solvable: bool,
        reason: String,
    },
    Staged(StagedReport),
}

impl SolveReport {
    pub(crate) fn new(
        answer: &Answer,
        writer: &mut TermWriter,
        metric: &Metric,
        max_depth: Option<usize>,
        asked: Asked,
    ) -> Self {
        let metric = metric.name.clone();
        match *answer {
            Answer::Solved { ref solutions, length, ref lengths, optimal, truncated } => {
                Self::Solved {
                    solvable: true,
                    metric,
                    optimal,
                    length,
                    solutions: solutions.iter().map(|terms| writer.write(terms)).collect(),
                    lengths: (asked == Asked::Listing).then(|| lengths.clone()),
                    complete: (asked != Asked::One).then_some(!truncated),
                }
            }
            Answer::NotFound { lower_bound, upper_bound, stopped, is_solvable } => Self::NotFound {
                solvable: is_solvable.then_some(true),
                metric,
                solutions: [],
                searched_depth: lower_bound.checked_sub(1),
                max_depth,
                upper_bound,
                interrupted: stopped == Some(Stop::Cancelled),
                out_of_time: stopped == Some(Stop::OutOfTime),
            },
            Answer::Unsolvable(ref why) => Self::unsolvable(why),
        }
    }

    pub(crate) fn unsolvable(why: &Unsolvable) -> Self {
        Self::Unsolvable { solvable: false, reason: why.reason(grouped) }
    }

    /// None if there is no solution, and an empty one if nothing is to do.
    pub(crate) fn solutions(&self) -> &[String] {
        match self {
            Self::Solved { solutions, .. } | Self::Staged(StagedReport { solutions, .. }) => {
                solutions
            }
            Self::NotFound { .. } | Self::Unsolvable { .. } => &[],
        }
    }

    /// Each solution has a line to itself, and they come first.
    pub(crate) fn text(&self, has_target: bool) -> String {
        match self {
            Self::Solved { solutions, .. } if solutions[0].is_empty() => {
                if has_target { "Already at the target." } else { "Already solved." }.into()
            }
            Self::Solved { solutions, .. } => {
                format!("{}\n{}", solutions.join("\n"), self.verdict())
            }
            Self::NotFound { solvable: None, .. } => format!("Undecided: {}.", self.verdict()),
            Self::NotFound { .. } => format!("Solvable, but {}.", self.verdict()),
            Self::Unsolvable { reason, .. } => format!("Cannot be solved: {reason}."),
            Self::Staged(staged) => staged.text(),
        }
    }

    /// What is said beside each solution.
    pub(crate) fn verdicts(&self) -> Vec<String> {
        match self {
            Self::Solved { lengths: Some(lengths), length: least, metric, complete, .. } => {
                let verdict = |(nth, length): (usize, &usize)| {
                    let is_cut = *complete == Some(false) && nth + 1 == lengths.len();
                    format!(
                        "{} in metric `{metric}`{}{}",
                        counted(*length, "move"),
                        if length == least { ", shortest" } else { "" },
                        if is_cut { "; the list may lack some" } else { "" },
                    )
                };
                lengths.iter().enumerate().map(verdict).collect()
            }
            _ => vec![self.verdict(); self.solutions().len()],
        }
    }

    /// All but the solutions, on one line.
    pub(crate) fn verdict(&self) -> String {
        let moves = |count: usize| counted(count, "move");
        match *self {
            Self::Solved { ref metric, lengths: Some(ref lengths), complete, .. } => {
                let runs = lengths.iter().dedup_with_count();
                let runs = runs.map(|(count, &length)| {
                    format!("{} of {}", grouped(&count.into()), moves(length))
                });
                let end = if complete == Some(true) { "" } else { "; the list may lack some" };
                format!(
                    "{} in metric `{metric}`: {}{end}",
                    counted(lengths.len(), "solution"),
                    runs.format(", ")
                )
            }
            Self::Solved { ref metric, optimal, length, ref solutions, complete, .. } => {
                let listed = counted(solutions.len(), "shortest solution");
                let proof = match complete {
                    Some(true) => listed,
                    Some(false) => format!("only the first {listed}"),
                    None if optimal => "shortest".into(),
                    None => "not proven shortest".into(),
                };
                format!("{} in metric `{metric}`, {proof}", moves(length))
            }
            Self::NotFound { searched_depth: None, .. } => "the search was stopped at once".into(),
            Self::NotFound {
                ref metric,
                searched_depth: Some(depth),
                max_depth,
                upper_bound,
                interrupted,
                out_of_time,
                ..
            } => {
                let ruled_out =
                    format!("there is no solution within {} in metric `{metric}`", moves(depth));
                match max_depth.zip(upper_bound) {
                    Some((limit, known)) if depth < limit => format!(
                        "no solution within {} was found, only one of {known}. One may exist: \
                         {ruled_out}, and `--optimal` searches further",
                        moves(limit)
                    ),
                    _ if interrupted => format!("the search was interrupted: {ruled_out}"),
                    _ if out_of_time => format!("the time was up: {ruled_out}"),
                    _ => ruled_out,
                }
            }
            Self::Unsolvable { ref reason, .. } => format!("cannot be solved: {reason}"),
            Self::Staged(ref staged) => staged.verdict(),
        }
    }
}
