//! The matrix's tables, against those that are filled cell by cell.

use fastrand::Rng;
use itertools::Itertools;
use puzzengine_model::Control;
use puzzengine_model::testing::random_puzzle;
use puzzengine_search::space::ReducedPuzzle;

use super::coordinate::Coordinate;
use super::table::{FAR, fill_by_matrix, fill_plainly};
use super::turns::Turns;
use crate::factor::{Factor, Look, Mark};

#[test]
fn the_matrix_fills_a_table_as_the_plain_search_does() {
    let (mut deep, control) = ([0; 2], &Control::default());
    for seed in 0..300 {
        let (puzzle, rng) = (random_puzzle(seed, 6), &mut Rng::with_seed(seed));
        let mut reduced = ReducedPuzzle::new(&puzzle.coloring, &puzzle.generators());
        reduced.coloring.interchangeable.clear();
        let generators = puzzle.generators().iter().map(|it| reduced.restrict(it)).collect_vec();
        let has_costs = seed % 2 == 1;
        let price = |it: puzzengine_model::Power| {
            if has_costs { 1 + (it.of.index() + it.amount as usize) % 3 } else { 1 }
        };
        let Some(turns) = Turns::new(&generators, price).filter(|it| it.all.len() < 60) else {
            continue;
        };
        let (effects, costs): (Vec<_>, Vec<_>) =
            turns.all.iter().map(|it| (it.effect.clone(), it.cost)).unzip();
        let stay = turns.all.iter().map(|it| it.power.of.index() == 1).collect_vec();
        let mut coordinate = || {
            let marks = reduced
                .coloring
                .shown_twists
                .iter()
                .map(|_| Mark::plain(rng.usize(..4)))
                .collect_vec();
            let look = Look::new(&reduced, |kind| marks[kind.index()]);
            let factor = Factor::new(&reduced, look, [&generators, &effects], 300, control);
            factor.ok().map(|it| Coordinate::new(it, &stay))
        };
        let (Some(rows), Some(columns)) = (coordinate(), coordinate()) else { continue };
        let [mut plain, mut fast] = [(); 2].map(|()| vec![FAR; rows.len() * columns.len()]);
        fill_plainly(&mut plain, [&rows, &columns], &costs, control).unwrap();
        fill_by_matrix(&mut fast, [&rows, &columns], &costs, control).unwrap();
        assert_eq!(plain, fast, "seed {seed}");
        deep[usize::from(has_costs)] += usize::from(plain.iter().any(|it| (3..FAR).contains(it)));
    }
    assert!(deep.iter().all(|&count| count > 10), "{deep:?}");
}
