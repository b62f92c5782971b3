//! Draws positions uniformly where rules block moves, so that the group cannot.

use fastrand::Rng;
use itertools::Itertools;

use super::{SolveError, Supervision};
use crate::plan::search_memory;
use crate::puzzle::{Metric, Position, Puzzle, Sequence};
use crate::sweep::{StateSpace, Steps, Sweep, USUAL_POSITIONS};

/// Every position that a metric's terms make from the first solved one.
pub(crate) struct Urn<'a> {
    space: StateSpace<'a>,
    forwards: Steps,
    backwards: Steps,
    sweep: Sweep,
}

impl<'a> Urn<'a> {
    pub(crate) fn new(
        puzzle: &'a Puzzle,
        metric: &Metric,
        memory: Option<u64>,
    ) -> Result<Self, SolveError> {
        let (terms, start) = (metric.terms(puzzle)?, [puzzle.coloring.solved.clone()]);
        let space = StateSpace::new(puzzle, metric.generators(puzzle), &start);
        let (forwards, mut sweep) = (space.forwards(&terms), space.sweep());
        let most = if memory.is_some() { u64::MAX } else { USUAL_POSITIONS };
        // Drawing sorts references to the keys of a level.
        let capacity = most.min(search_memory(memory) / (space.bytes_each() + 8));
        while !sweep.is_whole(&forwards) {
            let advanced = sweep.advance(&forwards, capacity, Supervision::none().interrupt);
            advanced.map_err(|_| SolveError::TooManyToDraw(capacity))?;
        }
        Ok(Self { backwards: space.backwards(&terms), space, forwards, sweep })
    }

    /// `count` positions, each with the terms that make it.
    pub(crate) fn draw(
        &self,
        count: usize,
        rng: &mut Rng,
    ) -> Result<Vec<(Position, Vec<Sequence>)>, SolveError> {
        let ends = self.sweep.counts().iter().scan(0, |end, count| {
            *end += count;
            Some(*end)
        });
        let ends = ends.collect_vec();
        let numbers = (0..count).map(|_| rng.u64(..self.sweep.reached())).enumerate();
        let by_level = numbers.into_group_map_by(|(_, it)| ends.partition_point(|end| end <= it));
        let mut keys = vec![&[][..]; count];
        for (level, drawn) in by_level {
            let all = self.sweep.level(level).sorted_unstable().collect_vec();
            for (place, number) in drawn {
                keys[place] = all[(ends[level] - 1 - number) as usize];
            }
        }
        keys.into_iter().map(|key| self.making(key)).collect()
    }

    fn making(&self, key: &[u64]) -> Result<(Position, Vec<Sequence>), SolveError> {
        let way = self.backwards.descend(key, |key| self.sweep.distance(key), 1).concat();
        let terms =
            way.iter().rev().map(|&term| self.forwards.sequence(term).clone()).collect_vec();
        let all = Sequence::joined(&terms);
        let (puzzle, coloring) = (self.space.puzzle, &self.space.puzzle.coloring);
        let wanted = coloring.canonical(self.space.position(key));
        let made = puzzle.try_apply(&coloring.solved, &all).ok();
        let made = made.filter(|made| coloring.canonical(made.clone()) == wanted);
        made.map(|position| (position, terms)).ok_or(SolveError::Wrong)
    }
}
