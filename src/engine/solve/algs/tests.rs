//! Each way to find effects, by itself.

use fastrand::Rng;
use itertools::Itertools;
use puzzengine::testing::{parse_puzzle, read_sequence};
use puzzengine_group::{Group, regions, whereabouts};
use puzzengine_model::testing::{random_puzzle, recolorings, scramble_lengths};
use puzzengine_model::{Position, Slot, components};
use puzzengine_search::space::{ReducedPuzzle, Symmetries};

use super::census::{Census, Way};
use super::commutators::Commutators;
use super::effects::Effects;

/// Either way by itself lists the positions that differ from solved in few slots, fewest first.
#[test]
fn dealing_and_walking_each_find_every_effect() {
    let mut compared = 0;
    for seed in 0..150 {
        let (puzzle, rng) = (random_puzzle(seed, 5), &mut Rng::with_seed(seed));
        let Some(all) = scramble_lengths(&puzzle, &puzzle.metrics[2], 600) else { continue };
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

/// The Puzzlers' mechanism has pure 3-cycles of its 10 corners and of its 11 edges.
#[test]
fn commutators_give_every_3_cycle_of_two_disks() {
    let puzzle =
        parse_puzzle(include_str!("../../../../puzzles/mechanisms/two-disks.puz")).unwrap();
    let reduced = ReducedPuzzle::new(&puzzle.coloring, &puzzle.generators());
    let terms = reduced.restrict_terms(puzzle.metric("turn").unwrap().terms(&puzzle).unwrap());
    let names = terms.iter().map(|term| puzzle.write_term(&term.sequence)).collect_vec();
    let moves = terms.into_iter().map(|term| term.transformation).collect_vec();
    let words = Commutators::find(&reduced, &moves, 3, usize::MAX).words;
    assert_eq!(words.len(), 10 * 9 * 8 / 3 + 11 * 10 * 9 / 3);
    for word in words {
        let sequence = read_sequence(&puzzle, &word.form.write(&names)).unwrap();
        assert_eq!(puzzle.effect(&sequence), word.does.dense(&puzzle.twists));
        assert_eq!(sequence.powers.len(), word.length);
    }
}
