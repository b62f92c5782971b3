use std::sync::Arc;

use puzzengine_search::engines::agreement::*;
use puzzengine_search::engines::{DijkstraSearch, KeyedSearch, KeyedTables, TreeSearch};
use puzzengine_search::keys::MoveTable;

#[test]
fn the_keyed_search_agrees_with_the_oracle() {
    on_any_threads((0..30).flat_map(|seed| random_problems(seed, 5, 1000)), |problem| {
        assert!(assert_agrees(
            problem,
            &mut KeyedTables::new(KeyedSearch::new(problem.clone(), &UNLIMITED))
        ));
    });
}

#[test]
fn dijkstras_search_agrees_with_the_oracle() {
    for mut problem in (0..30).flat_map(|seed| random_problems(seed, 5, 1000)) {
        problem.metrics.truncate(1);
        assert_same_levels(
            &problem,
            &mut DijkstraSearch::new(problem.clone(), usize::MAX, &UNLIMITED),
        );
    }
}

#[test]
fn the_tree_agrees_with_the_oracle_and_its_ways_lead_to_their_keys() {
    for problem in (0..30).flat_map(|seed| random_problems(seed, 5, 1000)) {
        let (coloring, pushes) =
            (&problem.reduced.coloring, problem.metrics[0].clone().inverse().effects);
        let table = Arc::new(MoveTable::canonical(usize::MAX, &problem.reduced, &pushes));
        let mut search = TreeSearch::new(&table, &[table.key(coloring.solved.clone())], &UNLIMITED);
        assert_same_levels(&problem, &mut search);
        for number in 0..search.keys().len() {
            let way: Vec<_> = search.way_back(number).collect();
            let end = way
                .iter()
                .rfold(coloring.solved.clone(), |at, &term| coloring.apply(&at, &pushes[term]));
            assert_eq!(table.key(end), search.keys().get(number));
        }
    }
}
