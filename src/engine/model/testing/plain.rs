//! The plainest searches, for puzzles with no costs and no rules.

use std::collections::VecDeque;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::{Coloring, Metric, Position, Puzzle, Transformation};

/// Every position that `moves` make from solved, in its canonical recoloring. `None` past `limit`.
pub fn all_positions(
    coloring: &Coloring,
    moves: &[Transformation],
    limit: usize,
) -> Option<FxHashSet<Position>> {
    Some(search(coloring, moves, &coloring.solved, limit)?.into_keys().collect())
}

/// The fewest terms that make each position from solved. `None` past `limit` positions.
pub fn scramble_lengths(
    puzzle: &Puzzle,
    metric: &Metric,
    limit: usize,
) -> Option<FxHashMap<Position, usize>> {
    let terms = metric.terms(puzzle).unwrap().into_iter().map(|term| term.transformation);
    search(&puzzle.coloring, &terms.collect_vec(), &puzzle.coloring.solved, limit)
}

/// The distance to `target` of every position that has one.
pub fn distances_to(
    coloring: &Coloring,
    terms: &[Transformation],
    target: &Position,
) -> FxHashMap<Position, usize> {
    let inverses = terms.iter().map(Transformation::inverse).collect_vec();
    search(coloring, &inverses, target, usize::MAX).expect("there is no limit")
}

fn search(
    coloring: &Coloring,
    moves: &[Transformation],
    start: &Position,
    limit: usize,
) -> Option<FxHashMap<Position, usize>> {
    let mut open = VecDeque::from([coloring.canonical(start.clone())]);
    let mut distances = FxHashMap::from_iter([(open[0].clone(), 0)]);
    while let Some(position) = open.pop_front() {
        let further = distances[&position] + 1;
        for next in moves.iter().map(|it| coloring.canonical(coloring.apply(&position, it))) {
            distances.entry(next).or_insert_with_key(|next| {
                open.push_back(next.clone());
                further
            });
        }
        (distances.len() <= limit).then_some(())?;
    }
    Some(distances)
}

/// `position` in each placing of the interchangeable colors.
pub fn recolorings(puzzle: &Puzzle, position: &Position) -> Vec<Position> {
    puzzle.coloring.interchangeable.iter().fold(vec![position.clone()], |so_far, set| {
        let orders = set.iter().permutations(set.len()).cartesian_product(so_far);
        let recolored = orders.map(|(order, mut position)| {
            let new: FxHashMap<_, _> =
                set.iter().flatten().zip(order.into_iter().flatten()).collect();
            for piece in &mut position.pieces {
                piece.kind = **new.get(&piece.kind).unwrap_or(&&piece.kind);
            }
            position
        });
        recolored.collect()
    })
}
