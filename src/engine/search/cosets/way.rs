//! A solution, which also stands for the position that it solves.

use puzzengine_model::Position;

use crate::problem::Problem;

/// Terms are written as digits in this base.
const RADIX: usize = 36;

/// The numbers of some terms of a problem's one metric, and of the goal at which they end.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Way {
    pub terms: Vec<usize>,
    pub goal: usize,
}

impl Way {
    /// `None` unless `terms` take `position` to a goal.
    pub fn solving(problem: &Problem, position: &Position, terms: Vec<usize>) -> Option<Self> {
        let (coloring, effects) = (&problem.reduced.coloring, &problem.metrics[0].effects);
        let end = terms.iter().fold(position.clone(), |at, &it| coloring.apply(&at, &effects[it]));
        let end = coloring.canonical(end);
        Some(Self { terms, goal: problem.goals.iter().position(|goal| *goal == end)? })
    }

    /// The position that it solves, in its canonical recoloring.
    pub fn position(&self, problem: &Problem) -> Position {
        let (coloring, effects) = (&problem.reduced.coloring, &problem.metrics[0].effects);
        let undo = |at: Position, &term: &usize| coloring.apply(&at, &effects[term].inverse());
        coloring.canonical(self.terms.iter().rev().fold(problem.goals[self.goal].clone(), undo))
    }

    pub fn cost(&self, problem: &Problem) -> usize {
        self.terms.iter().map(|&term| problem.metrics[0].cost(term)).sum()
    }

    /// Each term with as many digits as the last one needs. A later goal than the first follows a colon.
    pub(super) fn written(&self, problem: &Problem) -> String {
        let places = (0..digits(problem) as u32).rev();
        let digit = |term: usize, place| {
            char::from_digit((term / RADIX.pow(place) % RADIX) as u32, RADIX as u32)
        };
        let terms = self.terms.iter();
        let terms: String =
            terms.flat_map(|&term| places.clone().filter_map(move |it| digit(term, it))).collect();
        if self.goal == 0 { terms } else { format!("{terms}:{}", self.goal) }
    }

    pub(super) fn read(text: &str, problem: &Problem) -> Option<Self> {
        let (terms, goal) = text.split_once(':').unwrap_or((text, "0"));
        let term = |digits: &[u8]| {
            let term = usize::from_str_radix(str::from_utf8(digits).ok()?, RADIX as u32).ok()?;
            (term < problem.metrics[0].effects.len()).then_some(term)
        };
        Some(Self {
            terms: terms.as_bytes().chunks(digits(problem)).map(term).collect::<Option<_>>()?,
            goal: goal.parse().ok().filter(|&goal| goal < problem.goals.len())?,
        })
    }
}

fn digits(problem: &Problem) -> usize {
    problem.metrics[0].effects.len().saturating_sub(1).max(1).ilog(RADIX) as usize + 1
}
