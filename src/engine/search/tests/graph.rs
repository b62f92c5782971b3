use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;
use puzzengine::testing::parse_puzzle;
use puzzengine_model::testing::{all_positions, random_puzzle};
use puzzengine_model::{Control, Position, Puzzle};
use puzzengine_search::graph::Graph;

/// Compares the graph with one made by trying every term on every position that the moves reach.
fn check(puzzle: &Puzzle, max_depth: Option<usize>) -> Option<usize> {
    let (terms, coloring) = (puzzle.default_metrics()[0].terms(puzzle).unwrap(), &puzzle.coloring);
    let mut all = BTreeSet::new();
    for solved in puzzle.also_solved.iter().chain([&coloring.solved]) {
        let coloring = puzzengine_model::Coloring { solved: solved.clone(), ..coloring.clone() };
        all.extend(all_positions(&coloring, &puzzle.generators(), 400)?);
    }
    all.retain(|position| puzzle.rules.forbidden_slot(position).is_none());
    let edges = all.iter().cartesian_product(0..terms.len()).filter_map(|(from, term)| {
        Some((from, coloring.canonical(puzzle.try_apply(from, &terms[term].sequence).ok()?), term))
    });
    let mut edges = edges.collect_vec();
    let mut distances: BTreeMap<&Position, usize> =
        all.iter().filter(|it| puzzle.is_solved(it)).map(|it| (it, 0)).collect();
    for _ in 0..all.len() {
        let before = distances.clone();
        for (from, to, term) in &edges {
            let by_term = before.get(to).map(|rest| rest + terms[*term].cost as usize);
            if let Some(by_term) = by_term.filter(|&it| max_depth.is_none_or(|most| it <= most)) {
                distances.entry(from).and_modify(|it| *it = by_term.min(*it)).or_insert(by_term);
            }
        }
        if distances == before {
            break;
        }
    }
    edges.retain(|(from, to, _)| distances.contains_key(from) && distances.contains_key(to));

    let graph = Graph::new(puzzle, &puzzle.metrics[0], max_depth, &Control::default()).unwrap();
    assert_eq!(BTreeMap::from_iter(graph.nodes.iter().map(|(it, far)| (it, *far))), distances);
    let node = |index: usize| &graph.nodes[index].0;
    let found = graph.edges.iter().map(|it| (node(it.from), node(it.to).clone(), it.term));
    assert_eq!(BTreeSet::from_iter(found), BTreeSet::from_iter(edges));
    Some(graph.nodes.len())
}

#[test]
fn the_graph_is_that_of_a_plain_search() {
    let depth = |seed: u64| seed.is_multiple_of(3).then_some(2);
    assert!((0..80).filter_map(|seed| check(&random_puzzle(seed, 4), depth(seed))).count() > 20);
}

#[test]
fn rules_costs_and_solved_sets_are_honoured() {
    let ring = "orbit o { a..e }\nmove R = (a b c)\nmove L = (c d e)\nmove S = (a b)\n";
    for rest in [
        "bandage a b",
        "forbid a in d\nmetric oneway = R L S",
        "require a in a before L\nmetric effort = R*3 R' L*2 (S L)*4",
        "solved also = (a e)\nmetric effort = R*5 L*2 S*7",
    ] {
        let puzzle = parse_puzzle(&format!("{ring}{rest}")).unwrap();
        assert!(check(&puzzle, None) > Some(5) && check(&puzzle, Some(4)).is_some(), "{rest}");
    }
}
