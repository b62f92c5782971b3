//! The keys of all positions that some moves join to some goals.

use itertools::Itertools;

use super::{Steps, Sweep};
use crate::group::Group;
use crate::puzzle::{Position, Puzzle, Term, Transformation};
use crate::space::{Packing, ReducedPuzzle};

/// Where the sweeps of one puzzle take place. They all share its keys.
pub(crate) struct StateSpace<'a> {
    pub puzzle: &'a Puzzle,
    reduced: ReducedPuzzle,
    packing: Packing,
    /// It leads from the first solved position to all that have a key.
    group: Group,
    goals: Vec<Vec<u64>>,
}

impl<'a> StateSpace<'a> {
    /// For terms that are products of `generators`.
    pub(crate) fn new(
        puzzle: &'a Puzzle,
        generators: Vec<Transformation>,
        goals: &[Position],
    ) -> Self {
        let (generators, group) = puzzle.spanning(generators, goals);
        let reduced = ReducedPuzzle::new(&puzzle.coloring, &generators);
        let packing = Packing::new(&reduced.coloring, &reduced.components);
        let space = Self { puzzle, reduced, packing, group, goals: Vec::new() };
        Self { goals: space.keys(goals).into_iter().flatten().collect(), ..space }
    }

    /// The key of each position, unless it is plain that it cannot get to a goal.
    pub(crate) fn keys(&self, positions: &[Position]) -> Vec<Option<Vec<u64>>> {
        let (reach, coloring) = (self.group.reacher(&self.puzzle.coloring), &self.reduced.coloring);
        let key = |position| {
            let restricted =
                coloring.apply(&coloring.solved, &self.reduced.restrict(&reach(position)?));
            let mut key = vec![0; self.packing.words()];
            self.packing.pack(&coloring.canonical(restricted), &mut key);
            Some(key)
        };
        positions.iter().map(key).collect()
    }

    pub(crate) fn position(&self, key: &[u64]) -> Position {
        self.reduced.expand(&self.packing.unpack(key))
    }

    /// The bytes that a sweep takes for each position.
    pub(crate) fn bytes_each(&self) -> u64 {
        Sweep::bytes_each(self.packing.words())
    }

    /// A sweep whose first level is the goals.
    pub(crate) fn sweep(&self) -> Sweep {
        Sweep::new(self.packing.words(), &self.goals)
    }

    pub(crate) fn forwards(&self, terms: &[Term]) -> Steps {
        Steps::new(self.puzzle, &self.reduced, terms.to_vec())
    }

    /// The rules let a term be undone just where it could have been done, so the inverses lead from
    /// a position to those from which the terms lead there.
    pub(crate) fn backwards(&self, terms: &[Term]) -> Steps {
        let inverse = |term: &Term| Term {
            sequence: term.sequence.inverse(),
            transformation: term.transformation.inverse(),
            cost: term.cost,
        };
        Steps::new(self.puzzle, &self.reduced, terms.iter().map(inverse).collect_vec())
    }
}
