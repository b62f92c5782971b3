//! All positions that some moves join to some goals, as positions of one reduced puzzle.

use std::sync::OnceLock;

use puzzengine_group::{Group, spanning};
use puzzengine_model::{Position, Puzzle, Transformation};

use super::{Moves, Problem};
use crate::space::ReducedPuzzle;

/// Where the searches of one puzzle take place.
pub struct StateSpace {
    pub reduced: ReducedPuzzle,
    goals: Vec<Position>,
    /// They lead from the first solved position to all the others in the space.
    generators: Vec<Transformation>,
    group: OnceLock<Group>,
}

impl StateSpace {
    /// For terms that are products of `generators`.
    pub fn new(puzzle: &Puzzle, generators: Vec<Transformation>, goals: &[Position]) -> Self {
        if matches!(goals, [only] if *only == puzzle.coloring.solved) {
            let reduced = ReducedPuzzle::new(&puzzle.coloring, &generators);
            let goals = vec![reduced.coloring.canonical(reduced.coloring.solved.clone())];
            return Self { reduced, goals, generators, group: OnceLock::new() };
        }
        let (generators, group) = spanning(puzzle, generators, goals);
        let reduced = ReducedPuzzle::new(&puzzle.coloring, &generators);
        let space = Self { reduced, goals: Vec::new(), generators, group: group.into() };
        Self { goals: space.reduce(puzzle, goals).into_iter().flatten().collect(), ..space }
    }

    /// Each of the `positions` of `puzzle` on the reduced puzzle, unless it lies outside the space.
    pub fn reduce(&self, puzzle: &Puzzle, positions: &[Position]) -> Vec<Option<Position>> {
        let group = self.group.get_or_init(|| Group::new(&puzzle.twists, &self.generators));
        let (reach, coloring) = (group.reacher(&puzzle.coloring), &self.reduced.coloring);
        let reduce = |position| {
            let element = self.reduced.restrict(&reach(position)?);
            Some(coloring.canonical(coloring.apply(&coloring.solved, &element)))
        };
        positions.iter().map(reduce).collect()
    }

    pub fn problem(&self, metrics: Vec<Moves>) -> Problem {
        Problem { reduced: self.reduced.clone(), goals: self.goals.clone(), metrics }
    }
}
