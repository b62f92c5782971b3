//! Lists solutions by rising length, past the shortest.

use std::ops::ControlFlow::{self, Break, Continue};

use num_traits::ToPrimitive;
use puzzengine_model::{Control, Event, Position, Puzzle, Sequence, Stop, Term};

use crate::answer::MAX_SOLUTIONS;
use crate::tidy::Tidy;
use crate::{Answer, TermWriter};

/// A small puzzle may have no further solutions, which no search of one length can show. So the
/// list ends after as many lengths without one as the shortest solution and the longest cycle of a
/// term take together, times this.
const GAP_FACTOR: usize = 2;
const MAX_CYCLE: usize = 1000;

/// Which solutions to list. With both limits, the first that is reached ends the list.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Listing {
    /// By how much they may be longer than the shortest.
    pub slack: Option<usize>,
    /// How many.
    pub count: Option<usize>,
    /// Whether the control is told of each as it is found.
    pub tells: bool,
}

/// Hears of solutions, as the numbers of their terms.
pub(crate) type Visitor<'a> = dyn FnMut(Vec<usize>) -> ControlFlow<()> + 'a;

pub(crate) struct Lister<'a> {
    pub puzzle: &'a Puzzle,
    pub terms: &'a [Term],
    pub tidy: &'a Tidy,
    pub listing: Listing,
    pub max_depth: Option<usize>,
    pub is_goal: &'a dyn Fn(&Position) -> bool,
    pub control: &'a Control,
}

impl Lister<'_> {
    /// The solutions of `position`, of which `shortest` is one. `round` must give at least the tidy
    /// ones of one length, in term order. It is told which terms are possible from the position.
    pub(crate) fn list(
        &self,
        position: &Position,
        (shortest, first): (Vec<Sequence>, usize),
        mut round: impl FnMut(usize, &dyn Fn(&[usize]) -> bool, &mut Visitor) -> Result<(), Stop>,
    ) -> Answer {
        let Self { puzzle, terms, listing, control, .. } = *self;
        let is_possible = |path: &[usize]| {
            let all = || Sequence::joined(path.iter().map(|&term| &terms[term].sequence));
            puzzle.rules.is_empty() || puzzle.try_apply(position, &all()).is_ok()
        };
        let cycle = |it: &Term| {
            it.transformation.order().to_usize().unwrap_or(MAX_CYCLE) * it.cost as usize
        };
        let gap = GAP_FACTOR * (first + terms.iter().map(cycle).max().unwrap_or(0).min(MAX_CYCLE));
        let limits =
            listing.slack.map(|it| first.saturating_add(it)).into_iter().chain(self.max_depth);
        let (last, wanted) =
            (limits.min().unwrap_or(usize::MAX), listing.count.unwrap_or(usize::MAX));
        let (mut solutions, mut lengths, mut truncated) = (Vec::new(), Vec::new(), false);
        let (writer, mut length) = (&mut TermWriter::new(puzzle), first);
        let mut add = |solution: Vec<Sequence>, length: usize, lengths: &mut Vec<usize>| {
            if listing.tells {
                control.tell(&Event::Solution { moves: writer.write(&solution), length });
            }
            solutions.push(solution);
            lengths.push(length);
        };
        while length <= last && lengths.len() < wanted && !truncated {
            let stopped = round(length, &is_possible, &mut |path| {
                if !self.tidy.accepts(&path, &is_possible)
                    || !self.ends_at_first_goal(position, &path)
                {
                    return Continue(());
                } else if lengths.len() == MAX_SOLUTIONS {
                    truncated = true;
                    return Break(());
                }
                add(
                    path.iter().map(|&term| terms[term].sequence.clone()).collect(),
                    length,
                    &mut lengths,
                );
                if lengths.len() < wanted { Continue(()) } else { Break(()) }
            });
            if lengths.is_empty() {
                add(shortest.clone(), first, &mut lengths);
            }
            let is_dry = length < last && length > lengths[lengths.len() - 1] + gap;
            truncated |= stopped.is_err() || is_dry;
            length += 1;
        }
        Answer::Solved { solutions, length: first, lengths, optimal: true, truncated }
    }

    /// Whether `path` leads to a goal, and passes none before.
    fn ends_at_first_goal(&self, position: &Position, path: &[usize]) -> bool {
        let mut at = position.clone();
        let mut are_goals = path.iter().map(|&term| {
            at = self.puzzle.coloring.apply(&at, &self.terms[term].transformation);
            (self.is_goal)(&at)
        });
        are_goals.position(|it| it).is_some_and(|place| place + 1 == path.len())
    }
}
