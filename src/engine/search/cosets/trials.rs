//! Holds the list of cosets and every kind of board to a plain search.

use std::collections::BTreeMap;
use std::ops::ControlFlow;

use itertools::Itertools;
use puzzengine_model::{Control, Position};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Board, BoardKind, Coset, Cosets};
use crate::engines::VectorPath;
use crate::problem::{Moves, Problem};

type Costs = FxHashMap<Position, usize>;

/// The least cost, up to `most`, of each position that `moves` take to one of `starts`, which have a
/// cost already.
fn plain_costs(problem: &Problem, moves: &Moves, starts: Costs, most: usize) -> Costs {
    let (coloring, undoing) = (&problem.reduced.coloring, moves.clone().inverse());
    let (mut open, mut costs) = (BTreeMap::<usize, Vec<Position>>::new(), Costs::default());
    starts.into_iter().for_each(|(position, cost)| open.entry(cost).or_default().push(position));
    while let Some((cost, positions)) = open.pop_first() {
        for position in positions {
            if costs.contains_key(&position) {
                continue;
            }
            for (term, effect) in
                undoing.effects.iter().enumerate().filter(|it| cost + moves.cost(it.0) <= most)
            {
                let before = coloring.canonical(coloring.apply(&position, effect));
                open.entry(cost + moves.cost(term))
                    .or_default()
                    .extend(Some(before).filter(|it| !costs.contains_key(it)));
            }
            costs.insert(position, cost);
        }
    }
    costs
}

fn distances(problem: &Problem, most: usize) -> Costs {
    plain_costs(
        problem,
        &problem.metrics[0],
        problem.goals.iter().map(|it| (it.clone(), 0)).collect(),
        most,
    )
}

/// Each class must have as many positions as it says, and with the distances of its own coset.
pub fn assert_classes_agree(cosets: &Cosets) {
    let (problem, all) = (cosets.problem, distances(cosets.problem, usize::MAX));
    let by_class =
        all.iter().map(|(it, &distance)| (cosets.class_of(it).unwrap(), distance)).counts();
    let of_class = |(class, coset): (usize, &Coset)| {
        assert_eq!(coset.way.position(problem), coset.position);
        let own = members(cosets, coset).0.into_keys().counts_by(|position| all[&position]);
        assert_eq!(own.values().sum::<usize>() as u64, coset.size);
        own.into_iter()
            .map(move |(distance, count)| ((class, distance), count * coset.copies as usize))
            .collect_vec()
    };
    assert_eq!(by_class, cosets.classes().iter().enumerate().flat_map(of_class).collect());
}

/// Those of `coset`, and the subgroup's terms.
fn members(cosets: &Cosets, coset: &Coset) -> (Costs, Moves) {
    let costs =
        cosets.terms().iter().map(|&term| cosets.problem.metrics[0].cost(term) as u32).collect();
    let moves = Moves::with_costs(cosets.subgroup.effects.clone(), costs);
    (
        plain_costs(
            cosets.problem,
            &moves,
            Costs::from_iter([(coset.position.clone(), 0)]),
            usize::MAX,
        ),
        moves,
    )
}

/// Checks what each board leaves of a `class` at each level, with the marks within `depth`. Gives the
/// kinds of board that suit it.
pub fn assert_boards_agree(cosets: &mut Cosets, class: usize, depth: usize) -> Vec<BoardKind> {
    assert_eq!(cosets.deepest(f64::INFINITY, depth), Ok(depth));
    let (problem, coset) = (cosets.problem, &cosets.classes()[class]);
    let ((all, moves), mut marked) = (members(cosets, coset), distances(problem, depth));
    marked.retain(|position, _| all.contains_key(position));
    let reached = plain_costs(problem, &moves, marked, usize::MAX);
    let last = reached.values().copied().fold(depth + 1, usize::max);
    let marks = cosets.marker.marks(problem, &cosets.subgroup, coset, depth);
    let kinds = [BoardKind::Zigzag, BoardKind::Matrix, BoardKind::Planes, BoardKind::Keys];
    let choices = kinds
        .into_iter()
        .filter_map(|it| cosets.boards.choice(it, problem, coset, 1 << 30))
        .collect_vec();
    for (choice, path) in choices.iter().cartesian_product(VectorPath::all()) {
        let watch = &mut |level: usize, board: &dyn Board| {
            let (mut left, case) = (FxHashSet::default(), (choice.kind, path, depth, level));
            let is_left = |it: &Position| {
                all.contains_key(it) && reached.get(it).is_none_or(|&it| it > level)
            };
            let expected = all.len() - reached.values().filter(|&&it| it <= level).count();
            assert!(
                board.left(expected, 0, &mut |it, _| assert!(
                    is_left(&it) && left.insert(it),
                    "{case:?}"
                )),
                "{case:?}"
            );
            assert_eq!(left.len(), expected, "{case:?}");
            assert!(expected == 0 || !board.left(expected - 1, 0, &mut |_, _| {}), "{case:?}");
            if level < last { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        };
        let means = (path, &Control::default());
        assert_eq!(cosets.boards.spread(problem, choice, (coset, &marks), means, watch), Ok(()));
    }
    choices.iter().map(|choice| choice.kind).collect()
}
