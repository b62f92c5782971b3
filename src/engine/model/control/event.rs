//! What long work says while it runs.

use std::fmt;

use crate::wording::{counted, grouped};

/// News from work that is under way. It displays as words for a user.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Event {
    /// An engine has been chosen for a table.
    Planned {
        /// Such as `matrix engine (AVX2)`.
        engine: String,
        /// Its layout, memory and time, in words.
        plan: String,
        /// An estimate. `None` if the table may not be finished.
        seconds: Option<f64>,
    },
    /// The work has come so far.
    Progress {
        /// What it is doing.
        activity: Activity,
        /// How much of that is done, from 0 to 1.
        share: f64,
    },
    /// A solver that lists solutions has found the next one.
    Solution {
        /// Its moves, which have been replayed.
        moves: String,
        /// Its length in the metric.
        length: usize,
    },
    /// Something that is worth knowing, such as that a checkpoint is resumed.
    Note(String),
    /// Something is wrong, though the answer is not affected.
    Warning(String),
    /// The answers will fall short of what a scramble file asks for, as these warnings say.
    Shortfall(String),
}

/// Work that may take long. It displays as a few words.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Activity {
    /// Finding the levels of a table.
    Level {
        /// The metric's name.
        metric: String,
        /// The last level found.
        depth: usize,
        /// The positions within it.
        reached: u64,
    },
    /// Listing the positions at a distance from solved, for the solver.
    Sphere {
        /// That distance.
        distance: usize,
    },
    /// Filling a pruning table.
    Pattern {
        /// Its size.
        entries: u64,
    },
    /// Finding a level of the full table, for the solver.
    Table {
        /// The last level found.
        distance: usize,
    },
    /// Trying a length on the positions that have no shorter solution.
    Round {
        /// That length.
        length: usize,
        /// How many they are.
        positions: usize,
    },
    /// Listing the solutions of one length.
    Listing {
        /// That length.
        length: usize,
    },
    /// Finding solutions that need not be shortest.
    Long {
        /// How many positions need one.
        positions: usize,
    },
    /// Listing the effects that algorithms can have.
    Effects {
        /// On so many pieces.
        pieces: usize,
    },
    /// Trying a length on the effects that have no shorter algorithm.
    Algorithms {
        /// That length.
        length: usize,
    },
    /// Finding algorithms for the cases of a stage.
    Cases {
        /// How many they are.
        cases: usize,
    },
    /// Covering cosets, to bound a diameter.
    Cosets {
        /// The number of the pass over them, from 1.
        pass: usize,
        /// How many classes of symmetric cosets it has done.
        done: usize,
        /// How many it has in all.
        classes: usize,
        /// The lower bound so far.
        at_least: usize,
    },
    /// Working on a stage of a method.
    Stage {
        /// It counts from 1.
        number: usize,
    },
}

impl fmt::Display for Event {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Planned { plan: text, .. } | Self::Note(text) | Self::Shortfall(text) => {
                out.write_str(text)
            }
            Self::Solution { moves, .. } => out.write_str(moves),
            Self::Progress { activity, .. } => activity.fmt(out),
            Self::Warning(text) => write!(out, "warning: {text}"),
        }
    }
}

impl fmt::Display for Activity {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let of = |&positions: &usize| match positions {
            ..=1 => String::new(),
            _ => format!(" for {}", counted(positions, "position")),
        };
        match self {
            Self::Level { metric, depth, reached } => {
                write!(out, "{metric}: {} within depth {depth}", counted(*reached, "position"))
            }
            Self::Sphere { distance } => {
                write!(out, "listing the positions at distance {distance}")
            }
            Self::Pattern { entries } => {
                write!(out, "filling a pruning table of {} entries", grouped(&(*entries).into()))
            }
            Self::Table { distance } => write!(out, "finding the full table: depth {distance}"),
            Self::Round { length, positions } => {
                write!(out, "none is shorter than {length}; trying {length}{}", of(positions))
            }
            Self::Listing { length } => write!(out, "listing the solutions of length {length}"),
            Self::Long { positions } => write!(out, "finding a short solution{}", of(positions)),
            Self::Effects { pieces } => {
                write!(out, "listing the effects on {}", counted(*pieces, "piece"))
            }
            Self::Algorithms { length } => write!(out, "trying sequences of length {length}"),
            Self::Cases { cases } => write!(out, "solving {}", counted(*cases, "case")),
            Self::Cosets { pass, done, classes, at_least } => {
                let (done, all) = (grouped(&(*done).into()), counted(*classes, "coset"));
                write!(out, "pass {pass}: {done} of {all}; the diameter is at least {at_least}")
            }
            Self::Stage { number } => write!(out, "working on stage {number}"),
        }
    }
}
