//! Every position in a list, each with a shortest sequence that makes it.

use itertools::Itertools;
use puzzengine_model::{Activity, Control, Metric, Position, Puzzle, Sequence, Stop};
use puzzengine_search::engines::{KeyedSearch, Search, USUAL_POSITIONS};
use puzzengine_search::keys::Exits;
use puzzengine_search::problem::{Moves, StateSpace};
use puzzengine_search::space::ReducedPuzzle;

use super::{Drawn, replayed};
use crate::SolveError;

/// Every position.
pub(super) struct Urn {
    reduced: ReducedPuzzle,
    terms: Vec<Sequence>,
    backwards: Exits,
    search: KeyedSearch,
    /// The keys, level by level, and within each in falling order.
    keys: Vec<u64>,
}

/// Takes `search` to its end, if each position fits with so many bytes beside it.
pub(crate) fn list_all(
    search: &mut KeyedSearch,
    metric: &Metric,
    beside: usize,
) -> Result<(), SolveError> {
    let control = search.control.clone();
    let bytes_each = KeyedSearch::bytes_each(search.move_table().words()) + beside as u64;
    let usual = if control.memory().is_some() { u64::MAX } else { USUAL_POSITIONS };
    search.most = usual.min(control.room() / bytes_each);
    while !search.is_whole() {
        search.advance().map_err(|stop| match stop {
            Stop::OutOfMemory => SolveError::TooManyToDraw(search.most),
            _ => stop.into(),
        })?;
        let (depth, reached) = (search.levels().radius(), search.levels().reached());
        control.report(Activity::Level { metric: metric.name.clone(), depth, reached }, 0.0);
    }
    Ok(())
}

impl Urn {
    pub(super) fn new(
        puzzle: &Puzzle,
        metric: &Metric,
        control: &Control,
    ) -> Result<Self, SolveError> {
        let start = std::slice::from_ref(&puzzle.coloring.solved);
        let space = StateSpace::new(puzzle, metric.generators(puzzle), start);
        let (moves, terms) = Moves::of(puzzle, &space.reduced, metric.terms(puzzle)?);
        // What the inverses solve is what the terms make.
        let inverses = moves.inverse();
        let backwards = Exits::new(&space.reduced, &inverses);
        let mut search = KeyedSearch::new(space.problem(vec![inverses]), control);
        let words = backwards.move_table().words();
        // Each key is held once more, and a reference to it while its level is sorted.
        list_all(&mut search, metric, 8 * words + size_of::<&[u64]>())?;
        let levels = search.levels();
        let mut keys = Vec::with_capacity(levels.reached() as usize * words);
        keys.extend(
            (0..=levels.farthest())
                .flat_map(|it| levels.level(it).sorted_unstable().rev())
                .flatten(),
        );
        Ok(Self { reduced: space.reduced, terms, backwards, search, keys })
    }

    pub(super) fn len(&self) -> usize {
        self.keys.len() / self.backwards.move_table().words()
    }

    /// Keeps the positions for which `keep` holds, given what it takes to make each.
    pub(super) fn retain(&mut self, mut keep: impl FnMut(&Position, usize) -> bool) {
        let (packing, levels) = (self.backwards.move_table().packing(), self.search.levels());
        let (words, mut kept) = (packing.words(), 0);
        for first in (0..self.keys.len()).step_by(words) {
            let key = &self.keys[first..first + words];
            if keep(&self.reduced.expand(&packing.unpack(key)), levels.distance(key).unwrap_or(0)) {
                self.keys.copy_within(first..first + words, kept);
                kept += words;
            }
        }
        self.keys.truncate(kept);
    }

    pub(super) fn making(&self, puzzle: &Puzzle, number: usize) -> Result<Drawn, SolveError> {
        let Self { backwards, search, .. } = self;
        let packing = backwards.move_table().packing();
        let key = &self.keys[number * packing.words()..][..packing.words()];
        let way = backwards.descend(
            key,
            |key| search.levels().distance(key),
            |key| search.is_goal(key),
            1,
        );
        let terms = way.concat().iter().rev().map(|&term| self.terms[term].clone()).collect_vec();
        replayed(puzzle, terms, self.reduced.expand(&packing.unpack(key)))
    }
}
