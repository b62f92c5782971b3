//! The effects and their lengths, beside a plain breadth-first search.

use fastrand::Rng;
use itertools::Itertools;
use puzzengine::testing::{parse_puzzle, read_cycles, read_sequence};
use puzzengine_group::{Group, regions, whereabouts};
use puzzengine_model::testing::random_puzzle;
use puzzengine_model::{Control, Metric, Position, Puzzle, Slot, components};
use puzzengine_search::space::{ReducedPuzzle, Symmetries};
use rustc_hash::FxHashMap;

use super::census::{Census, Way};
use super::commutators::Commutators;
use super::effects::Effects;
use super::{Algs, Wanted, find_algs};

const GEAR_CUBE: &str = include_str!("../../../../tests/puzzles/gear-cube.puz");

/// The fewest terms from solved to each position, in its canonical recoloring, if there are few.
fn distances(puzzle: &Puzzle, metric: &Metric, limit: usize) -> Option<FxHashMap<Position, usize>> {
    let (coloring, terms) = (&puzzle.coloring, metric.terms(puzzle).unwrap());
    let mut order = vec![coloring.canonical(coloring.solved.clone())];
    let mut distances = FxHashMap::from_iter([(order[0].clone(), 0)]);
    for next in 0.. {
        let Some(position) = order.get(next).cloned() else { break };
        let distance = distances[&position] + 1;
        for term in &terms {
            let reached = coloring.canonical(coloring.apply(&position, &term.transformation));
            distances.entry(reached).or_insert_with_key(|reached| {
                order.push(reached.clone());
                distance
            });
        }
        (order.len() <= limit).then_some(())?;
    }
    Some(distances)
}

/// `position` in each placing of the interchangeable colors.
fn recolorings(puzzle: &Puzzle, position: &Position) -> Vec<Position> {
    let Some(set) = puzzle.coloring.interchangeable.first() else { return vec![position.clone()] };
    let recolored = |order: Vec<&Vec<_>>| {
        let becomes: FxHashMap<_, _> =
            set.iter().flatten().zip(order.into_iter().flatten()).collect();
        let mut position = position.clone();
        for piece in &mut position.pieces {
            piece.kind = becomes.get(&piece.kind).map_or(piece.kind, |&&kind| kind);
        }
        position
    };
    set.iter().permutations(set.len()).map(recolored).collect()
}

/// Reads each effect and sequence back, and gives the position with the length and whether proven.
fn read_back(puzzle: &Puzzle, algs: &Algs) -> FxHashMap<Position, (usize, bool)> {
    let coloring = &puzzle.coloring;
    let made = |by| coloring.canonical(coloring.apply(&coloring.solved, &by));
    let read = algs.algs.iter().map(|alg| {
        let position = made(read_cycles(puzzle, &alg.effect).unwrap());
        let sequence = read_sequence(puzzle, &alg.sequence.text).unwrap();
        assert_eq!(made(puzzle.effect(&sequence)), position, "{}", puzzle.title);
        (position, (alg.sequence.length, alg.sequence.optimal))
    });
    let read: FxHashMap<_, _> = read.collect();
    assert_eq!(read.len(), algs.algs.len(), "{}", puzzle.title);
    read
}

fn agree_with_the_plain_search(seeds: std::ops::Range<u64>) {
    let (mut compared, mut unproven) = (0, 0);
    for seed in seeds {
        let (puzzle, rng) = (random_puzzle(seed, 5), &mut Rng::with_seed(seed));
        let solved = &puzzle.coloring.solved;
        for metric in &puzzle.metrics {
            let Some(mut expected) = distances(&puzzle, metric, 1500) else { continue };
            let slots = (0..puzzle.twists.len()).map(Slot::new);
            let (within, pieces) =
                (slots.filter(|_| rng.u8(..8) > 0).collect_vec(), rng.usize(1..=8));
            let is_wanted = |position: &Position| {
                let changed = (0..).map(Slot::new).zip(position.pieces.iter().zip(&solved.pieces));
                let changed = changed.filter(|(_, (now, then))| now != then).collect_vec();
                changed.len() <= pieces && changed.iter().all(|(slot, _)| within.contains(slot))
            };
            // An effect moves no piece to where the terms cannot bring it.
            let regions = regions(solved.pieces.len(), &components(&metric.generators(&puzzle)));
            let home = whereabouts(&puzzle.coloring, solved, &regions);
            let is_arrangement =
                |it: &&Position| whereabouts(&puzzle.coloring, it, &regions) == home;
            expected.retain(|it, &mut distance| {
                distance > 0
                    && recolorings(&puzzle, it).iter().filter(is_arrangement).any(is_wanted)
            });
            let mut wanted =
                Wanted { max_pieces: Some(pieces), within: Some(within), ..Wanted::default() };
            let found = read_back(
                &puzzle,
                &find_algs(&puzzle, metric, &wanted, &Control::default()).unwrap(),
            );
            let proven = expected.iter().map(|(it, &distance)| (it.clone(), (distance, true)));
            assert_eq!(found, proven.collect(), "seed {seed}");
            compared += found.len();

            // With no room to search, commutators and the long solver do the work.
            let cramped = Control::default().with_memory(1);
            let found = read_back(&puzzle, &find_algs(&puzzle, metric, &wanted, &cramped).unwrap());
            assert_eq!(found.len(), expected.len(), "seed {seed}");
            for (position, (length, optimal)) in found {
                assert!(
                    length == expected[&position] || (length > expected[&position] && !optimal)
                );
                unproven += usize::from(!optimal);
            }

            wanted.max_depth = Some(2);
            let shallow = find_algs(&puzzle, metric, &wanted, &Control::default()).unwrap();
            let deeper = expected.values().filter(|&&distance| distance > 2).count();
            assert_eq!(
                [shallow.missing.len(), shallow.algs.len()],
                [deeper, expected.len() - deeper]
            );
        }
    }
    assert!(compared > 30 && unproven > 0, "{compared} {unproven}");
}

#[test]
fn random_puzzles_agree_with_the_plain_search() {
    agree_with_the_plain_search(0..20);
}

#[test]
#[ignore = "takes half a minute"]
fn more_random_puzzles_agree_with_the_plain_search() {
    agree_with_the_plain_search(20..120);
}

/// Either way by itself lists the positions that differ from solved in few slots, fewest first.
#[test]
fn dealing_and_walking_each_find_every_effect() {
    let mut compared = 0;
    for seed in 0..150 {
        let (puzzle, rng) = (random_puzzle(seed, 5), &mut Rng::with_seed(seed));
        let Some(all) = distances(&puzzle, &puzzle.metrics[2], 600) else { continue };
        let (coloring, reduced) =
            (&puzzle.coloring, &ReducedPuzzle::new(&puzzle.coloring, &puzzle.generators()));
        let moves = puzzle.generators().iter().map(|it| reduced.restrict(it)).collect_vec();
        let group = Group::new(&reduced.twists, &moves);
        let symmetries = Symmetries::find(reduced, &[moves]);
        let within =
            (0..reduced.twists.len()).filter(|_| rng.u8(..8) > 0).map(Slot::new).collect_vec();

        let free = within.iter().map(|it| reduced.puzzle_slots()[it.index()].index()).collect_vec();
        let regions = regions(puzzle.twists.len(), &components(&puzzle.generators()));
        let home = whereabouts(coloring, &coloring.solved, &regions);
        let pieces = |position: &Position| {
            let pairs = position.pieces.iter().zip(&coloring.solved.pieces);
            let changed = pairs.positions(|(now, then)| now != then).collect_vec();
            let fits = whereabouts(coloring, position, &regions) == home;
            (fits && changed.iter().all(|it| free.contains(it))).then_some(changed.len())
        };
        let fewest =
            |it: Position| Some((recolorings(&puzzle, &it).iter().filter_map(pieces).min()?, it));
        let expected = all.into_keys().filter_map(fewest).sorted().skip(1).collect_vec();

        // Dealing out more pieces takes too long.
        for (way, most) in [(Way::Deal, 3), (Way::Walk, within.len())] {
            let (ways, mut effects) =
                ([way], Effects::new(&reduced.coloring, &symmetries, &within));
            let mut census = Census::new(reduced, &group, &within, &ways);
            assert!((1..=most).all(|pieces| census.extend(&mut effects, pieces).is_continue()));
            let found = effects.list.iter().map(|it| {
                (
                    it.changes.0.len(),
                    coloring.canonical(reduced.expand(&it.changes.position(&reduced.coloring))),
                )
            });
            let expected = expected.iter().filter(|it| it.0 <= most).cloned().collect_vec();
            assert_eq!(found.sorted().collect_vec(), expected, "seed {seed}, {way:?}");
            compared += expected.len();
        }
    }
    assert!(compared > 1000, "{compared}");
}

/// The moves reach fewer than one in 100,000 of the arrangements of the first two.
#[test]
fn a_small_puzzle_gets_its_whole_list() {
    let linked = "orbit g twist 3 { a..l }
        move A = (a+1 b+1 c+1 d+1) (e g) (i j)
        move B = (e+1 f+1 g+1 h+1) (i k) (a b)
        move C = (i+1 j+1 k+1 l+1) (a c) (e f)";
    let ring = "orbit o { 1..70 }\nmove S = (1..70)\nmove X = (1 2)\ncolors o = red*2 grey*68";
    for (text, positions) in [(linked, 31_104), (GEAR_CUBE, 41_472), (ring, 70 * 69 / 2)] {
        let puzzle = parse_puzzle(text).unwrap();
        let metric = puzzle.metric("step").unwrap();
        let all = distances(&puzzle, metric, positions).unwrap();
        assert_eq!(all.len(), positions);
        let is_wanted = |position: &Position| {
            let pairs = position.pieces.iter().zip(&puzzle.coloring.solved.pieces);
            (1..=8).contains(&pairs.filter(|(now, then)| now != then).count())
        };
        let expected =
            all.into_iter().filter(|it| is_wanted(&it.0)).map(|(it, far)| (it, (far, true)));
        let wanted = Wanted { max_pieces: Some(8), ..Wanted::default() };
        let algs = find_algs(&puzzle, metric, &wanted, &Control::default()).unwrap();
        assert_eq!((algs.cut_at, algs.missing.len()), (None, 0));
        assert_eq!(read_back(&puzzle, &algs), expected.collect());
    }
}

/// The Puzzlers' mechanism has pure 3-cycles of its 10 corners and of its 11 edges.
#[test]
fn commutators_give_every_3_cycle_of_two_disks() {
    let puzzle =
        parse_puzzle(include_str!("../../../../puzzles/mechanisms/two-disks.puz")).unwrap();
    let reduced = ReducedPuzzle::new(&puzzle.coloring, &puzzle.generators());
    let terms = reduced.restrict_terms(puzzle.metric("turn").unwrap().terms(&puzzle).unwrap());
    let names = terms.iter().map(|term| puzzle.write_term(&term.sequence)).collect_vec();
    let moves = terms.into_iter().map(|term| term.transformation).collect_vec();
    let words = Commutators::find(&reduced, &moves, 3).words;
    assert_eq!(words.len(), 10 * 9 * 8 / 3 + 11 * 10 * 9 / 3);
    for word in words {
        let sequence = read_sequence(&puzzle, &word.form.write(&names)).unwrap();
        assert_eq!(puzzle.effect(&sequence), word.does.dense(&puzzle.twists));
        assert_eq!(sequence.powers.len(), word.length);
    }
}
