//! A table's cells, against the plain search of what its looks show.

use itertools::Itertools;
use puzzengine::testing::small::cube;
use puzzengine_model::testing::distances_to;
use puzzengine_model::{Control, Position};
use puzzengine_search::space::matrix::Shape;

use super::{HEAD_WORDS, Pruning, Space};
use crate::factor::Look;
use crate::optimal::MAX_GOALS;
use crate::optimal::tests::{Case, cases};

/// The symmetries of the table that was checked, if there is one of that size.
fn check(case: &Case, bytes: f64) -> Option<usize> {
    let (optimal, control) = (case.frozen(MAX_GOALS, None), &Control::default());
    let (subject, coloring) = (&optimal.subject(), &optimal.reduced.coloring);
    let design = &subject.design(bytes)?;
    let [pushed, pulled] = [0, u64::MAX].map(|push_cost| {
        let (wanted, packing) = (design.wanted(bytes, 1), optimal.move_table.packing());
        Pruning::filled(
            subject,
            (design, wanted),
            packing,
            (&optimal.table_cache, push_cost),
            control,
        )
        .unwrap()
    });
    assert_eq!(pushed.words[..], pulled.words[..]);

    let look = Look::joint(subject.reduced, design.looks.each_ref());
    let seen = |position: &Position| {
        let pieces = position.pieces.iter().map(|&it| look.piece(it)).collect();
        look.coloring.canonical(Position { pieces })
    };
    let from_goals =
        subject.goals.iter().map(|it| distances_to(&look.coloring, subject.terms, &seen(it)));
    let (from_goals, space) =
        (from_goals.collect_vec(), Space::new(subject, design, control).unwrap());
    for position in distances_to(coloring, subject.terms, &coloring.solved).keys() {
        let distance = from_goals.iter().map(|it| it[&seen(position)]).min().unwrap();
        let [first, second, third] = space.values(position);
        let reduction = space.reductions[first];
        let row = space.row(reduction.class(), second, reduction.symmetry());
        let column = usize::from(space.images[1][reduction.symmetry()][third]);
        let pair =
            &pulled.words[HEAD_WORDS + 2 * (row * Shape::stride(space.width()) + column / 64)..];
        let bits = 2 * (pair[0] >> (column % 64) & 1) + (pair[1] >> (column % 64) & 1);
        assert_eq!(bits as usize, (pulled.shares.depth + 1).saturating_sub(distance).min(3));
    }
    Some(design.group.len())
}

#[test]
fn pushing_and_pulling_give_each_cell_its_distance() {
    let tables = cases(3000..3250)
        .filter_map(|(seed, case)| check(&case, [3e3, 2e4, 1e5][seed as usize % 3]));
    let symmetries = tables.collect_vec();
    assert!(symmetries.iter().filter(|&&it| it > 1).count() > 15, "{symmetries:?}");
}

#[test]
fn so_they_do_with_the_symmetries_of_a_cube() {
    let puzzle = cube("metric slices = (U D') (U' D) (F B') (F' B) (R L') (R' L)");
    let case = Case::with_goals(&puzzle, 0, [1, 0], 1000).unwrap();
    let symmetries = [2e4, 1e5, 4e5].into_iter().filter_map(|bytes| check(&case, bytes));
    assert!(symmetries.max() > Some(4));
}
