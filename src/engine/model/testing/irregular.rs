//! Random puzzles with costs, solved sets and rules, and the plainest search of them.

use std::collections::BTreeSet;

use fastrand::Rng;
use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::testing::random_puzzle;
use crate::*;

/// Bits 0, 1 and 2 of the seed give costs, further solved positions and rules.
pub fn irregular_puzzle(seed: u64) -> Puzzle {
    let (mut puzzle, rng) = (random_puzzle(seed / 8, 4), &mut Rng::with_seed(seed));
    if seed & 1 != 0 {
        let terms = puzzle.metrics[rng.usize(..2)].terms(&puzzle).unwrap().into_iter();
        let priced = terms.map(|term| (term.sequence, [1, 1, 2, 3, 7][rng.usize(..5)]));
        puzzle.metrics[0].rule = MetricRule::of(priced.collect());
    }
    if seed & 2 != 0 {
        let listed = (0..rng.usize(1..=3)).map(|_| random_position(&puzzle, rng)).collect();
        puzzle.set_solved(SolvedSet { listed, any_rotation: false }).unwrap();
    }
    if seed & 4 != 0 {
        add_rules(&mut puzzle, rng);
    }
    puzzle
}

fn add_rules(puzzle: &mut Puzzle, rng: &mut Rng) {
    let pieces = puzzle.coloring.solved.pieces.clone();
    for _ in 0..rng.usize(1..=2) {
        let mut rules = puzzle.rules.clone();
        let kinds = (0..2).map(|_| pieces[rng.usize(..pieces.len())].kind).unique().collect_vec();
        let placing = Placing { slot: Slot::new(rng.usize(..pieces.len())), kinds: kinds.clone() };
        match rng.usize(..3) {
            0 => rules.bandages.push(kinds),
            1 => rules.forbidden.push(placing),
            _ => {
                rules.needs.push(Need { of: MoveId::new(rng.usize(..puzzle.moves.len())), placing })
            }
        }
        if rules.unequal_colors(&puzzle.coloring).is_none()
            && puzzle.goals().iter().all(|goal| rules.forbidden_slot(goal).is_none())
        {
            puzzle.rules = rules;
        }
    }
}

/// Mostly one that the moves would reach if none were blocked, and otherwise any arrangement.
pub fn random_position(puzzle: &Puzzle, rng: &mut Rng) -> Position {
    let (coloring, goals) = (&puzzle.coloring, puzzle.goals());
    let mut position = goals[rng.usize(..goals.len())].clone();
    for _ in 0..rng.usize(..20) {
        position = coloring
            .apply(&position, &puzzle.moves[rng.usize(..puzzle.moves.len())].transformation);
    }
    if rng.usize(..3) == 0 {
        let orbit = &puzzle.orbits[rng.usize(..puzzle.orbits.len())];
        rng.shuffle(&mut position.pieces[orbit.slot_range.clone()]);
        let piece = &mut position.pieces[orbit.slot_range.start];
        piece.twist = rng.u32(..coloring.shown_twists[piece.kind.index()]);
    }
    position
}

/// The least cost of taking each position to one of `goals`, unless there are over `limit`.
///
/// It steps back without the rules, and then asks them about the step forwards.
pub fn distances(
    puzzle: &Puzzle,
    metric: &Metric,
    goals: &[Position],
    limit: usize,
) -> Option<FxHashMap<Position, usize>> {
    let (coloring, terms) = (&puzzle.coloring, metric.terms(puzzle).unwrap());
    let mut open: BTreeSet<_> =
        goals.iter().map(|goal| (0, coloring.canonical(goal.clone()))).collect();
    let mut distances = FxHashMap::default();
    while let Some((distance, position)) = open.pop_first() {
        if distances.contains_key(&position) || puzzle.rules.forbidden_slot(&position).is_some() {
            continue;
        }
        for term in &terms {
            let before =
                coloring.canonical(coloring.apply(&position, &term.transformation.inverse()));
            if !distances.contains_key(&before) && puzzle.try_apply(&before, &term.sequence).is_ok()
            {
                open.insert((distance + term.cost as usize, before));
            }
        }
        distances.insert(position, distance);
        if distances.len() > limit {
            return None;
        }
    }
    Some(distances)
}
