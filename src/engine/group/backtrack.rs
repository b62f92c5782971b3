//! Backtrack search for the elements of a group that take one coloring to another.
//!
//! A position is brought to the solved one down a chain: each step picks the piece for one more
//! slot, untwists it, or decides which color stands for an interchangeable one. Two things prune
//! the search, and both only drop what cannot succeed:
//!
//! - What is left of the group keeps pieces within its cells, so every cell must already hold the
//!   right pieces. A step compares a hash of the cells that it splits off.
//! - A position that failed is remembered by where a greedy descent takes it. Any other that is
//!   taken to the same place is in the same orbit, and fails too. So a parity that shows only at
//!   the last slot costs one descent for each choice, and not a walk of the whole tree.

use std::borrow::Cow;

use num_bigint::BigUint;
use petgraph::unionfind::UnionFind;
use puzzengine_model::{Coloring, Position, Transformation};
use rustc_hash::FxHashSet;

use crate::chain::Chain;
use crate::nesting::Nesting;
use crate::steps::Decisions;

/// The most pieces, over all remembered failures, before they are forgotten.
const MAX_REMEMBERED_PIECES: usize = 1 << 24;

pub(crate) struct Backtrack<'a> {
    coloring: &'a Coloring,
    chain: &'a Chain,
    steps: Decisions<'a>,
    /// For each depth, the greedy descents of positions that cannot be solved from there.
    failures: Vec<FxHashSet<Position>>,
    remembered_pieces: usize,
}

impl<'a> Backtrack<'a> {
    /// `chain` must be on [`super::base::base_for`] this coloring, and each of the coloring's
    /// interchangeable kinds must have a piece.
    pub(crate) fn new(coloring: &'a Coloring, chain: &'a Chain, nesting: &'a Nesting) -> Self {
        let steps = Decisions::new(coloring, chain, nesting);
        let failures = vec![FxHashSet::default(); steps.len()];
        Self { coloring, chain, steps, failures, remembered_pieces: 0 }
    }

    /// An element that takes the solved position to a recoloring of `position`.
    pub(crate) fn reach(&mut self, position: &Position) -> Option<Transformation> {
        self.steps.may_solve(position).then(|| self.solve(0, position))?
    }

    /// The index of the subgroup that keeps the solved position, up to recoloring. That subgroup is
    /// found from the last step up, with one search for each orbit of the part already known.
    pub(crate) fn positions(&mut self) -> BigUint {
        let solved = &self.coloring.solved;
        let slots = solved.pieces.len();
        let mut orbits = UnionFind::new(slots + self.coloring.shown_twists.len());
        let join = |orbits: &mut UnionFind<usize>, symmetry: &Transformation| {
            let kind = |slot: usize| slots + solved.pieces[slot].kind.index();
            for (from, to) in symmetry.arrivals().iter().enumerate() {
                orbits.union(from, to.slot.index());
                orbits.union(kind(from), kind(to.slot.index()));
            }
        };
        self.steps.unseen().for_each(|symmetry| join(&mut orbits, symmetry));

        let (mut cosets, mut symmetries) = (BigUint::from(1u32), BigUint::from(1u32));
        for depth in (0..self.steps.len()).rev() {
            cosets *= self.steps.cosets(depth);
            let choices = self.steps.choices(depth, solved);
            let home = self.steps.point(depth, 0);
            let mut failed = FxHashSet::default();
            for &choice in &choices {
                let orbit = orbits.find_mut(self.steps.point(depth, choice));
                if orbit != orbits.find_mut(home) && !failed.contains(&orbit) {
                    match self.solve_after(depth, solved, choice, true) {
                        Some(symmetry) => join(&mut orbits, &symmetry),
                        None => drop(failed.insert(orbit)),
                    }
                }
            }
            let kept = |&&choice: &&usize| orbits.equiv(home, self.steps.point(depth, choice));
            symmetries *= choices.iter().filter(kept).count();
        }
        cosets / symmetries
    }

    fn solve(&mut self, depth: usize, position: &Position) -> Option<Transformation> {
        if *position == self.coloring.solved {
            return Some(Transformation::identity(&self.chain.twists));
        }
        if depth == self.steps.len() {
            return None;
        }
        let choices = self.steps.choices(depth, position);
        let remember = choices.len() > 1;
        choices.into_iter().find_map(|choice| self.solve_after(depth, position, choice, remember))
    }

    fn solve_after(
        &mut self,
        depth: usize,
        position: &Position,
        choice: usize,
        remember: bool,
    ) -> Option<Transformation> {
        puzzengine_model::control::unwind_if_aborted();
        let next = self.steps.take(depth, position, choice);
        let descent =
            (remember && !self.failures[depth].is_empty()).then(|| self.descend(depth + 1, &next));
        if descent.as_ref().is_some_and(|end| self.failures[depth].contains(end)) {
            return None;
        }
        if let Some(rest) = self.solve(depth + 1, &next) {
            return Some(match self.steps.element(depth, choice) {
                Some(element) => rest.then(&element),
                None => rest,
            });
        }
        if remember {
            self.remembered_pieces += next.pieces.len();
            if self.remembered_pieces > MAX_REMEMBERED_PIECES {
                self.failures.fill(FxHashSet::default());
                self.remembered_pieces = 0;
            }
            let end = descent.unwrap_or_else(|| self.descend(depth + 1, &next));
            self.failures[depth].insert(end);
        }
        None
    }

    /// A position in the same orbit, under the steps from `depth` on, and often the same one for
    /// the whole orbit.
    fn descend(&self, depth: usize, position: &Position) -> Position {
        let mut position = Cow::Borrowed(position);
        for depth in depth..self.steps.len() {
            let choice = self.steps.best_choice(depth, &position);
            if choice != 0 {
                position = Cow::Owned(self.steps.take(depth, &position, choice).into_owned());
            }
        }
        position.into_owned()
    }
}
