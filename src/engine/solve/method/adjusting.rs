//! Adjusting moves: those that are free before and after an algorithm, and the cases that they join.

use indexmap::IndexMap;
use itertools::Itertools;
use petgraph::unionfind::UnionFind;
use puzzengine_model::lean::LeanSorted;
use puzzengine_model::{Kind, Piece, Position, Puzzle, Sequence, Transformation};

use super::MethodError;
use crate::target::renaming;
use crate::tidy::merged;

/// Each adjustment is another start and another goal for every case.
const MAX_ADJUSTMENTS: usize = 256;

/// All that the adjusting moves make, each by its fewest. The first does nothing.
pub(super) struct Adjustments<'a> {
    /// The part of the puzzle that the stage is about.
    puzzle: &'a Puzzle,
    pub all: IndexMap<Transformation, Sequence>,
}

impl<'a> Adjustments<'a> {
    pub(super) fn new(puzzle: &'a Puzzle, moves: &[Sequence]) -> Result<Self, MethodError> {
        let steps = moves.iter().flat_map(|it| [it.clone(), it.inverse()]).collect_vec();
        let mut all =
            IndexMap::from([(Transformation::identity(&puzzle.twists), Sequence::default())]);
        let (mut next, may_pass) = (0, |a: &Transformation, b: &Transformation| a.commutes_with(b));
        while let Some((done, way)) = all.get_index(next).map(|it| (it.0.clone(), it.1.clone())) {
            for step in &steps {
                let longer = || {
                    let effect = |of| &puzzle.move_or_rotation(of).transformation;
                    merged(&Sequence::joined([&way, step]), effect, may_pass)
                };
                all.entry(done.then(&puzzle.effect(step))).or_insert_with(longer);
            }
            if all.len() > MAX_ADJUSTMENTS {
                return Err(MethodError::TooManyAdjustments(MAX_ADJUSTMENTS));
            }
            next += 1;
        }
        Ok(Self { puzzle, all })
    }

    /// What each adjustment that the rules allow makes of `position`, after the adjustment.
    pub(super) fn of(&self, position: &Position) -> impl Iterator<Item = (&Sequence, Position)> {
        self.all.values().filter_map(|way| {
            Some((way, self.puzzle.coloring.canonical(self.puzzle.try_apply(position, way).ok()?)))
        })
    }

    /// The numbers of the `cases` that adjustments join, but for those that they finish.
    ///
    /// An adjustment after an algorithm is one before the scramble. That renames the pieces, if it
    /// takes those that are alike to others that are.
    pub(super) fn classes<T>(&self, cases: &IndexMap<Position, T>) -> Vec<Vec<usize>> {
        let (puzzle, coloring) = (self.puzzle, &self.puzzle.coloring);
        let renamed = |renaming: &[Piece], position: &Position| {
            let piece = |old: &Piece| {
                let Piece { kind, twist } = renaming[old.kind.index()];
                Piece { kind, twist: (twist + old.twist) % coloring.shown_twists[kind.index()] }
            };
            coloring.canonical(Position { pieces: position.pieces.iter().map(piece).collect() })
        };
        let renamings = self.all.iter().filter_map(|(effect, way)| {
            let (renaming, back) = (renaming(coloring, effect)?, way.inverse());
            let stays_goal = |goal: &Position| {
                puzzle
                    .try_apply(&renamed(&renaming, goal), &back)
                    .is_ok_and(|it| puzzle.is_solved(&it))
            };
            let keeps_roles = |(old, new): (usize, &Piece)| {
                let role = |kind| super::partial::role(&puzzle.rules, kind);
                role(Kind::new(old)) == role(new.kind)
            };
            let is_fit = puzzle.goals().iter().all(stays_goal)
                && renaming.iter().enumerate().all(keeps_roles);
            is_fit.then_some(renaming)
        });
        let (renamings, mut joined) =
            (renamings.collect_vec(), UnionFind::<usize>::new(cases.len() + 1));
        let mut is_met = vec![false; cases.len()];
        for (number, case) in cases.keys().enumerate() {
            if is_met[number] && puzzle.rules.is_empty() {
                continue;
            }
            for renamed in renamings.iter().map(|it| renamed(it, case)) {
                for (_, adjusted) in self.of(&renamed) {
                    if let Some(other) = cases.get_index_of(&adjusted) {
                        joined.union(number, other);
                        is_met[other] = true;
                    }
                    if puzzle.is_solved(&adjusted) {
                        joined.union(number, cases.len());
                    }
                }
            }
        }
        let open = (0..cases.len()).filter(|&it| !joined.equiv(it, cases.len()));
        open.into_group_map_by(|&it| joined.find(it)).into_values().lean_sorted().collect()
    }
}
