//! What a solver says of one position.

use std::fmt;

use puzzengine_model as model;
use serde::{Serialize, Serializer};

use crate::report::{SolveReport, StagedReport};
use crate::{Error, ErrorKind, Puzzle, Sequence};

/// What became of a position, in brief.
///
/// ```
/// # use puzzengine::*;
/// let outcome = Puzzle::load("floppy")?.solve(Given::Cycles("(R+1)"), &Default::default())?;
/// assert!(matches!(outcome, Outcome::Unsolvable { .. }));
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Outcome {
    /// Sequences that have been replayed, and do solve it.
    #[non_exhaustive]
    Solved {
        /// At least one.
        solutions: Vec<String>,
        /// The length of the first in the metric. Only a list with slack has longer ones.
        length: usize,
        /// Whether that is proven the least.
        optimal: bool,
    },
    /// No solution within the greatest length was found. There is a longer one, unless rules block
    /// it.
    #[non_exhaustive]
    NotFound {
        /// No solution has this length or less. On a large puzzle it may be short of the limit.
        searched_depth: usize,
    },
    /// No sequence solves it.
    #[non_exhaustive]
    Unsolvable {
        /// Why not, in words.
        reason: String,
    },
}

/// A solution, or why none is given. It prints and serialises as `solve` does.
///
/// ```
/// use puzzengine::{Given, Puzzle};
///
/// let puzzle = Puzzle::load("floppy")?;
/// let position = puzzle.position(Given::Scramble("R F"))?;
/// let answer = puzzle.solver(&Default::default())?.solve(&position)?;
/// assert_eq!(answer.to_string(), "F R\n2 moves in metric `turn`, shortest");
/// assert_eq!((answer.solutions(), answer.stopped()), (&["F R".to_owned()][..], None));
/// assert!(position.apply(&answer.sequence()?.expect("it has a solution"))?.is_solved());
/// # Ok::<(), puzzengine::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Answer {
    pub(super) puzzle: Puzzle,
    pub(super) report: SolveReport,
    /// Those of the first solution, for a page to step through.
    pub(super) terms: Vec<model::Sequence>,
    pub(super) has_target: bool,
}

impl Answer {
    /// The solutions, which have been replayed. One that has nothing to do is an empty text.
    ///
    /// ```
    /// # use puzzengine::*;
    /// let puzzle = Puzzle::load("floppy")?;
    /// let position = puzzle.position(Given::Scramble("R F"))?;
    /// let answer = puzzle.solver(&Default::default())?.solve(&position)?;
    /// assert_eq!(answer.solutions(), ["F R"]);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn solutions(&self) -> &[String] {
        self.report.solutions()
    }

    /// The last line of what it prints: the length, and whether that is proven the least.
    ///
    /// ```
    /// # use puzzengine::*;
    /// let puzzle = Puzzle::load("floppy")?;
    /// let answer = puzzle.solver(&Default::default())?.solve(&puzzle.position(Given::Scramble("R F"))?)?;
    /// assert_eq!(answer.verdict(), "2 moves in metric `turn`, shortest");
    /// # Ok::<(), Error>(())
    /// ```
    pub fn verdict(&self) -> String {
        self.report.verdict()
    }

    /// The first solution, if there is one.
    ///
    /// ```
    /// # use puzzengine::*;
    /// let puzzle = Puzzle::load("floppy")?;
    /// let position = puzzle.position(Given::Scramble("R F"))?;
    /// let answer = puzzle.solver(&Default::default())?.solve(&position)?;
    /// assert_eq!(answer.sequence()?, Some(puzzle.sequence("F R")?));
    /// # Ok::<(), Error>(())
    /// ```
    pub fn sequence(&self) -> Result<Option<Sequence>, Error> {
        self.solutions().first().map(|text| self.puzzle.sequence(text)).transpose()
    }

    /// What ended the search before it had a solution: [`ErrorKind::Cancelled`] or
    /// [`ErrorKind::Time`].
    ///
    /// ```
    /// # use puzzengine::*;
    /// let puzzle = Puzzle::load("floppy")?;
    /// let position = puzzle.position(Given::Scramble("R F"))?;
    /// let answer = puzzle.solver(&Default::default())?.solve(&position)?;
    /// assert_eq!(answer.stopped(), None);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn stopped(&self) -> Option<ErrorKind> {
        match self.report {
            SolveReport::NotFound { interrupted: true, .. } => Some(ErrorKind::Cancelled),
            SolveReport::NotFound { out_of_time: true, .. } => Some(ErrorKind::Time),
            _ => None,
        }
    }

    /// The answer in brief, to match on. A method that gets stuck has not found a solution.
    ///
    /// ```
    /// # use puzzengine::*;
    /// let puzzle = Puzzle::load("floppy")?;
    /// let position = puzzle.position(Given::Scramble("R F"))?;
    /// let answer = puzzle.solver(&Default::default())?.solve(&position)?;
    /// assert!(matches!(answer.outcome(), Outcome::Solved { length: 2, optimal: true, .. }));
    /// # Ok::<(), Error>(())
    /// ```
    pub fn outcome(&self) -> Outcome {
        let solutions = self.solutions().to_vec();
        match self.report {
            SolveReport::Solved { length, optimal, .. } => {
                Outcome::Solved { solutions, length, optimal }
            }
            SolveReport::Staged(StagedReport { length: Some(length), .. }) => {
                Outcome::Solved { solutions, length: length as usize, optimal: length == 0 }
            }
            SolveReport::Staged(_) => Outcome::NotFound { searched_depth: 0 },
            SolveReport::NotFound { searched_depth, .. } => {
                Outcome::NotFound { searched_depth: searched_depth.unwrap_or(0) }
            }
            SolveReport::Unsolvable { ref reason, .. } => {
                Outcome::Unsolvable { reason: reason.clone() }
            }
        }
    }
}

impl fmt::Display for Answer {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.report.text(self.has_target))
    }
}

impl Serialize for Answer {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        self.report.serialize(out)
    }
}
