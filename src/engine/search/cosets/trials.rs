//! Holds every kind of board to a plain search.

use std::ops::ControlFlow;

use itertools::Itertools;
use puzzengine_model::{Control, Position};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{BoardKind, Cosets};
use crate::engines::VectorPath;
use crate::problem::{Moves, Problem};

/// The least cost of each position that `moves` take to one of `starts`, which have a cost already.
fn plain_costs(
    problem: &Problem,
    moves: &Moves,
    starts: impl Iterator<Item = (Position, usize)>,
) -> FxHashMap<Position, usize> {
    let (coloring, undoing) = (&problem.reduced.coloring, moves.clone().inverse());
    let (mut open, mut costs) =
        (std::collections::BTreeMap::<usize, Vec<Position>>::new(), FxHashMap::default());
    starts.for_each(|(position, cost)| open.entry(cost).or_default().push(position));
    while let Some((cost, positions)) = open.pop_first() {
        for position in
            positions.into_iter().filter(|it| !costs.contains_key(it)).unique().collect_vec()
        {
            for (term, effect) in undoing.effects.iter().enumerate() {
                let before = coloring.canonical(coloring.apply(&position, effect));
                open.entry(cost + moves.cost(term)).or_default().push(before);
            }
            costs.insert(position, cost);
        }
    }
    costs
}

/// Checks the list, and what each board leaves of some cosets at each level, with the marks of each of
/// `depths`. Gives the kinds of board that were tried.
pub fn assert_boards_agree(cosets: &mut Cosets, depths: &[usize]) -> Vec<BoardKind> {
    let problem = cosets.problem;
    let distances =
        plain_costs(problem, &problem.metrics[0], problem.goals.iter().map(|it| (it.clone(), 0)));
    let by_class = distances.keys().counts_by(|position| cosets.class_of(position).unwrap());
    let sizes = cosets.classes().iter().map(|it| (it.size * it.copies) as usize);
    assert_eq!(by_class, sizes.enumerate().collect());

    let costs = cosets.terms().iter().map(|&term| problem.metrics[0].cost(term) as u32).collect();
    let (moves, mut tried) =
        (Moves::with_costs(cosets.subgroup.effects.clone(), costs), Vec::new());
    for (nth, &depth) in depths.iter().enumerate() {
        assert_eq!(cosets.deepest(f64::INFINITY, depth), Ok(depth));
        let coset = &cosets.classes()[(cosets.classes().len() - 1) * (nth + 1) / depths.len()];
        assert_eq!(coset.way.position(problem), coset.position);
        let all = plain_costs(problem, &moves, [(coset.position.clone(), 0)].into_iter());
        let marked = all.keys().map(|it| (it.clone(), distances[it])).filter(|it| it.1 <= depth);
        let reached = plain_costs(problem, &moves, marked);
        let last = reached.values().copied().fold(depth + 1, usize::max);
        let marks = cosets.marker.marks(problem, &cosets.subgroup, coset, depth);
        let kinds = [BoardKind::Zigzag, BoardKind::Matrix, BoardKind::Planes, BoardKind::Keys];
        let choices =
            kinds.into_iter().filter_map(|it| cosets.boards.choice(it, problem, coset, 1 << 30));
        for choice in choices {
            for path in VectorPath::all() {
                let means = (path, &Control::default());
                let watched = cosets.boards.spread(
                    problem,
                    &choice,
                    (coset, &marks),
                    means,
                    &mut |level, board| {
                        let mut left = Vec::new();
                        assert!(board.left(usize::MAX, 0, &mut |position, _| left.push(position)));
                        let expected =
                            all.keys().filter(|it| reached.get(*it).is_none_or(|&it| it > level));
                        let (found, expected): (FxHashSet<_>, FxHashSet<_>) =
                            (left.iter().collect(), expected.collect());
                        assert_eq!(
                            left.len(),
                            expected.len(),
                            "{:?}, depth {depth}, level {level}",
                            choice.kind
                        );
                        assert!(
                            found == expected,
                            "{:?}, depth {depth}, level {level}",
                            choice.kind
                        );
                        if level < last {
                            ControlFlow::Continue(())
                        } else {
                            ControlFlow::Break(())
                        }
                    },
                );
                assert_eq!(watched, Ok(()));
            }
            tried.push(choice.kind);
        }
    }
    tried
}
