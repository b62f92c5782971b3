//! Puzzles from lists of permutations, beside a plain search of the lists.

use std::collections::HashMap;

use fastrand::Rng;
use itertools::Itertools;
use puzzengine::*;

fn applied(generator: &[usize], list: &[usize]) -> Vec<usize> {
    generator.iter().map(|&source| list[source]).collect()
}

fn inverted(generator: &[usize]) -> Vec<usize> {
    (0..generator.len()).sorted_by_key(|&point| generator[point]).collect()
}

/// The fewest of `generators` that make each list of `start`.
fn distances(generators: &[Vec<usize>], start: &[usize]) -> HashMap<Vec<usize>, usize> {
    let (mut found, mut level) = (HashMap::from([(start.to_vec(), 0)]), vec![start.to_vec()]);
    for depth in 1.. {
        let next = level.iter().cartesian_product(generators).map(|(list, it)| applied(it, list));
        level = next.unique().filter(|list| !found.contains_key(list)).collect();
        if level.is_empty() {
            break;
        }
        found.extend(level.iter().map(|list| (list.clone(), depth)));
    }
    found
}

fn growth(distances: &HashMap<Vec<usize>, usize>) -> Vec<u64> {
    distances.values().counts().into_iter().sorted().map(|it| it.1 as u64).collect()
}

/// Pieces with twists, perhaps each twice over, among points that stay, all in a random order.
fn random_group(rng: &mut Rng) -> Permutations {
    let (pieces, twists) = [(5, 1), (3, 2), (2, 3), (2, 4), (1, 6)][rng.usize(..5)];
    let (moved, copies) = (pieces * twists, rng.usize(1..=2));
    let mut points = (0..moved * copies + rng.usize(..2)).collect_vec();
    rng.shuffle(&mut points);
    let mut given = Permutations::default();
    for _ in 0..rng.usize(1..=3) {
        let (mut sources, mut generator) =
            ((0..pieces).collect_vec(), (0..points.len()).collect_vec());
        rng.shuffle(&mut sources);
        for (piece, source) in sources.into_iter().enumerate() {
            let gained = rng.usize(..twists);
            for (copy, twist) in (0..copies).cartesian_product(0..twists) {
                let point = |piece, twist| points[copy * moved + piece * twists + twist % twists];
                generator[point(piece, twist)] = point(source, twist + gained);
            }
        }
        given.generators.push(generator);
    }
    given.goal = rng.bool().then(|| points.iter().map(|_| rng.usize(..3)).collect());
    given
}

#[test]
fn tables_lists_and_solutions_agree_with_a_plain_search() {
    let (rng, mut tried) = (&mut Rng::with_seed(19), 0);
    for _ in 0..150 {
        let given = random_group(rng);
        if given.generators.iter().all(|it| it.is_sorted()) {
            continue;
        }
        let puzzle = Puzzle::from_permutations(&given).unwrap();
        let goal = given.goal.clone().unwrap_or_else(|| (0..given.generators[0].len()).collect());
        let inverses = given.generators.iter().map(|it| inverted(it)).collect_vec();
        let (to_goal, from_goal) =
            (distances(&inverses, &goal), distances(&given.generators, &goal));
        let mut options = AnalysisOptions::default();
        options.metrics = vec!["generators".into(), "inverses".into()];
        let tables = puzzle.analyze(&options).unwrap().tables;
        assert_eq!(tables[0].counts, growth(&to_goal), "{given:?}");
        assert_eq!(tables[1].counts, growth(&from_goal), "{given:?}");
        tried += usize::from(tables[0].counts != tables[1].counts);

        let (terms, mut solver) =
            (puzzle.terms(None).unwrap(), puzzle.solver(&Default::default()).unwrap());
        let (mut list, mut position) = (goal.clone(), puzzle.solved());
        for _ in 0..6 {
            let nth = rng.usize(..terms.len());
            (list, position) =
                (applied(&given.generators[nth], &list), position.apply(&terms[nth]).unwrap());
            assert_eq!(position.to_list().unwrap(), list, "{given:?}");
            assert_eq!(puzzle.position_of_list(&list).unwrap(), position, "{given:?}");
        }
        for _ in 0..4 {
            let solution = puzzle.position_of_list(&list).ok().and_then(|position| {
                assert_eq!(position.to_list().unwrap(), list, "{given:?}");
                solver.solve(&position).unwrap().sequence().unwrap()
            });
            assert_eq!(
                solution.map(|it| it.powers().len()),
                to_goal.get(&list).copied(),
                "{given:?}"
            );
            let (one, other) = (rng.usize(..list.len()), rng.usize(..list.len()));
            list.swap(one, other);
        }
    }
    assert!(tried > 0, "no case told the two directions apart");
}

#[test]
fn each_name_reads_back_as_its_generator() {
    let names = [
        "U", "U'", "U^2", "V'", "(0,1)", "1,0,2", "a b", "-f0", "U", "", "R1", "7up", "ü", "x#",
        "g4", "a+1", "a..b", "/", "U2",
    ];
    let mut given = Permutations::default();
    given.names = names.map(String::from).into();
    given.generators = vec![vec![1, 2, 3, 4, 0], vec![4, 0, 1, 2, 3], vec![2, 3, 4, 0, 1]];
    given.generators.extend((0..5).permutations(5).skip(1).take(names.len() - 3));
    let puzzle = Puzzle::from_permutations(&given).unwrap();
    let written = puzzle.terms(None).unwrap().iter().map(Sequence::to_string).collect_vec();
    assert_eq!(written[..8], ["U", "U'", "U^2", "Vi", "g4", "g5", "a_b", "-f0"]);
    let again = Puzzle::parse(&puzzle.export(FileFormat::Puz).unwrap().text).unwrap();
    for ((text, generator), term) in
        written.iter().zip_eq(&given.generators).zip_eq(again.terms(None).unwrap())
    {
        let position = puzzle.position(Given::Scramble(text)).unwrap();
        assert_eq!(&position.to_list().unwrap(), generator, "{text}");
        assert_eq!(again.solved().apply(&term).unwrap().to_string(), position.to_string());
    }
}

#[test]
fn what_is_no_permutation_or_no_position_is_refused_with_its_cause() {
    let made = |generators: &[&[usize]], goal: Option<&[usize]>| {
        let mut given = Permutations::default();
        (given.generators, given.goal) =
            (generators.iter().map(|it| it.to_vec()).collect(), goal.map(Into::into));
        Puzzle::from_permutations(&given)
    };
    let apart = made(&[&[1, 0, 2, 3, 4], &[0, 1, 3, 2, 4]], None).unwrap();
    for (error, cause) in [
        (made(&[], None).unwrap_err(), "at least one generator"),
        (made(&[&[0, 1]], None).unwrap_err(), "no generator moves"),
        (made(&[&[1, 2]], None).unwrap_err(), "generator 0 has the entry 2; points count from 0"),
        (made(&[&[1, 0], &[1, 1]], None).unwrap_err(), "generator 1 has the entry 1 twice"),
        (made(&[&[1, 0], &[0]], None).unwrap_err(), "give all the same length"),
        (made(&[&[1, 0]], Some(&[0])).unwrap_err(), "the goal has 1 entries"),
        (apart.position_of_list(&[0, 1]).unwrap_err(), "the list has 2 entries"),
        (apart.position_of_list(&[0, 0, 2, 3, 4]).unwrap_err(), "no rearrangement"),
        (apart.position_of_list(&[4, 1, 2, 3, 0]).unwrap_err(), "none changes entry 4"),
        (apart.position_of_list(&[2, 1, 0, 3, 4]).unwrap_err(), "to the points [0, 1]"),
        (Puzzle::load("floppy").unwrap().solved().to_list().unwrap_err(), "from permutations"),
    ] {
        assert!(error.kind() == ErrorKind::Input && error.to_string().contains(cause), "{error}");
    }
}
