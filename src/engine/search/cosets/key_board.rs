//! The board for small cosets: Dijkstra's search over a list of their positions.

use itertools::Itertools;
use puzzengine_model::{Control, Position, Stop};

use super::board::visit_left;
use super::marks::Marks;
use super::{Board, Coset, NoCosets};
use crate::engines::{DijkstraSearch, VectorPath};
use crate::keys::{KeySet, Packing};
use crate::problem::{Moves, Problem};

/// What a key takes in its search, besides its set.
const KEY_BYTES: u64 = 40;

pub(super) struct KeyBoard<'a> {
    search: DijkstraSearch,
    level: u64,
    marks: &'a Marks<'a>,
    path: VectorPath,
    control: &'a Control,
}

impl<'a> KeyBoard<'a> {
    pub(super) fn bytes(problem: &Problem, coset: &Coset) -> u64 {
        let words = Packing::new(&problem.reduced.coloring, &problem.reduced.components).words();
        coset.size.saturating_mul(2 * KeySet::bytes_each(words) + KEY_BYTES)
    }

    /// `moves` are the subgroup's.
    pub(super) fn new(
        problem: &Problem,
        moves: &Moves,
        (coset, marks): (&Coset, &'a Marks<'a>),
        (path, control): (VectorPath, &'a Control),
    ) -> Result<Self, NoCosets> {
        let (reduced, goals) = (problem.reduced.clone(), vec![coset.position.clone()]);
        let own = Problem { reduced, goals, metrics: vec![moves.clone()] };
        let search = DijkstraSearch::new(own, usize::MAX, control).finish()?.without_costs();
        let is_whole = search.keys().len() as u64 == coset.size;
        is_whole
            .then_some(Self { search, level: 0, marks, path, control })
            .ok_or(NoCosets::Miscounted)
    }
}

impl Board for KeyBoard<'_> {
    fn advance(&mut self, level: usize) -> Result<(), Stop> {
        let (search, mut is_marked) = (&self.search, vec![false; self.search.keys().len()]);
        self.marks.positions(
            level,
            (self.path, self.control),
            &|it| search.find(it),
            &mut |found| {
                found.into_iter().for_each(|number| is_marked[number as usize] = true);
                Ok(())
            },
        )?;
        self.level = level as u64;
        is_marked
            .into_iter()
            .positions(|it| it)
            .for_each(|it| self.search.offer(it as u32, self.level));
        self.search.settle(self.level)
    }

    fn left(&self, most: usize, some: usize, visit: &mut dyn FnMut(Position, bool)) -> bool {
        let numbers =
            (0..self.search.keys().len() as u32).filter(|&it| self.search.cost(it) > self.level);
        visit_left(
            (most, some),
            |count| numbers.take(count).collect(),
            |it| self.search.position(it),
            visit,
        )
    }
}
