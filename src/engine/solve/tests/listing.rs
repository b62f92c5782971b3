//! Lists of solutions and scrambles with demands, against the oracle.

use std::sync::Arc;

use fastrand::Rng;
use itertools::Itertools;
use puzzengine_model::testing::{distances, irregular_puzzle, random_position};
use puzzengine_model::{Control, Position, Puzzle, Sequence, Slot, Term};
use puzzengine_solve::{Answer, Demands, Listing, Scrambler, Settings, SolveError, Solver};
use rustc_hash::FxHashMap;

const MAX_WALKS: usize = 3000;

struct Oracle<'a> {
    puzzle: &'a Puzzle,
    terms: Vec<Term>,
    distances: FxHashMap<Position, usize>,
}

impl Oracle<'_> {
    /// Adds every way on from `path` that costs at most `left` and ends at the first goal it meets.
    fn walks(&self, at: &Position, path: &mut Vec<usize>, left: usize, all: &mut Vec<Vec<usize>>) {
        match self.distances.get(&self.puzzle.coloring.canonical(at.clone())) {
            Some(0) => return all.push(path.clone()),
            Some(&distance) if distance <= left && all.len() < MAX_WALKS => {}
            _ => return,
        }
        for (number, term) in self.terms.iter().enumerate().filter(|it| it.1.cost as usize <= left)
        {
            let Ok(next) = self.puzzle.try_apply(at, &term.sequence) else { continue };
            path.push(number);
            self.walks(&next, path, left - term.cost as usize, all);
            path.pop();
        }
    }

    /// Whether some term can be moved forwards past those that it commutes with, to where it
    /// cancels, merges or comes before a later one, and the rules allow the result.
    fn is_wasteful(&self, start: &Position, path: &[usize]) -> bool {
        let effect = |term: usize| &self.terms[term].transformation;
        (0..path.len()).tuple_combinations().any(|(first, second)| {
            let (a, b, between) = (path[first], path[second], &path[first + 1..second]);
            let is_possible = |middle: &[usize]| {
                let other = [&path[..first], middle, between].concat();
                let other = Sequence::joined(other.iter().map(|&it| &self.terms[it].sequence));
                self.puzzle.try_apply(start, &other).is_ok()
            };
            let (both, cost) = (effect(a).then(effect(b)), self.terms[a].cost + self.terms[b].cost);
            let merged =
                self.terms.iter().position(|it| it.transformation == both && it.cost <= cost);
            let shortens = match both.is_identity() {
                true => is_possible(&[]),
                false => merged.is_some_and(|it| is_possible(&[it])),
            };
            between.iter().all(|&it| effect(it).commutes_with(effect(b)))
                && (shortens || a > b && effect(a).commutes_with(effect(b)) && is_possible(&[b, a]))
        })
    }

    fn cost(&self, path: &[usize]) -> usize {
        path.iter().map(|&it| self.terms[it].cost as usize).sum()
    }
}

#[test]
fn a_list_has_just_the_tidy_solutions_by_rising_length() {
    let mut longer = [0; 8];
    for seed in 0..1600 {
        let (puzzle, rng) = (&irregular_puzzle(seed), &mut Rng::with_seed(!seed));
        let metric = &puzzle.metrics[if seed & 1 != 0 { 0 } else { rng.usize(..3) }];
        let Some(distances) = distances(puzzle, metric, &puzzle.goals(), 400) else { continue };
        let oracle = Oracle { puzzle, terms: metric.terms(puzzle).unwrap(), distances };
        let (start, slack) = (random_position(puzzle, rng), rng.usize(..4));
        let distance = oracle.distances.get(&puzzle.coloring.canonical(start.clone()));
        let (Some(&distance @ 1..12), mut all) = (distance, Vec::new()) else { continue };
        oracle.walks(&start, &mut Vec::new(), distance + slack, &mut all);
        let is_whole = all.len() < MAX_WALKS;
        all.retain(|it| !oracle.is_wasteful(&start, it));
        all.sort_by_key(|it| oracle.cost(it));
        // Where the tidier way passes through a goal, the first shortest solution stands in.
        if !is_whole || all.first().is_none_or(|it| oracle.cost(it) > distance) {
            continue;
        }
        let count = (seed % 3 == 0).then(|| rng.usize(1..=all.len()));
        all.truncate(count.unwrap_or(usize::MAX));
        let listing = Listing { slack: count.is_none().then_some(slack), count, tells: false };
        let settings = Settings { listing: Some(listing), ..Settings::default() };
        let small = if rng.bool() { 0 } else { u64::MAX };
        let mut solver =
            Solver::keyed_up_to(small, Arc::new(puzzle.clone()), metric, settings).unwrap();
        let answer = solver.solve(&[start], 0, &Control::default()).unwrap().remove(0);
        let Answer::Solved { solutions, lengths, .. } = answer else { panic!("seed {seed}") };
        let spelled = |path: &Vec<usize>| {
            path.iter().map(|&it| oracle.terms[it].sequence.clone()).collect_vec()
        };
        assert_eq!(solutions, all.iter().map(spelled).collect_vec(), "seed {seed}");
        assert_eq!(lengths, all.iter().map(|it| oracle.cost(it)).collect_vec(), "seed {seed}");
        longer[seed as usize % 8] += usize::from(lengths.last() > Some(&distance));
    }
    assert!(longer.iter().all(|&count| count > 3), "{longer:?}");
}

#[test]
fn scrambles_keep_their_distance_and_leave_the_other_slots() {
    let mut seen = [0; 2];
    for seed in 0..240 {
        let (puzzle, rng) = (&irregular_puzzle(seed), &mut Rng::with_seed(!seed));
        let (metric, coloring) = (&puzzle.metrics[0], &puzzle.coloring);
        let Some(distances) = distances(puzzle, metric, &puzzle.goals(), 400) else { continue };
        let kept = (seed / 8 % 2 == 0).then(|| rng.usize(..puzzle.twists.len()));
        let only = kept
            .map(|kept| (0..puzzle.twists.len()).filter(|&it| it != kept).map(Slot::new).collect());
        let min_distance =
            if kept.is_some() { 0 } else { distances.values().max().unwrap().div_ceil(2) };
        let (demands, shared) = (Demands { min_distance, only }, Arc::new(puzzle.clone()));
        let mut scrambler = Scrambler::new(shared, metric, demands, &Control::default()).unwrap();
        let drawn = match scrambler.draw(5, rng) {
            // The positions that lie so far from a goal may be those that the first does not reach.
            Err(SolveError::TooRare { .. }) if seed & 6 != 0 => continue,
            drawn => drawn.unwrap_or_else(|error| panic!("seed {seed}: {error}")),
        };
        for (position, terms) in drawn {
            assert_eq!(
                puzzle.try_apply(&coloring.solved, &Sequence::joined(&terms)).ok().as_ref(),
                Some(&position)
            );
            let distance = distances.get(&coloring.canonical(position.clone()));
            assert!(distance.is_none_or(|&it| it >= min_distance), "seed {seed}");
            if let Some(slot) = kept.filter(|_| coloring.interchangeable.is_empty()) {
                assert_eq!(position.pieces[slot], coloring.solved.pieces[slot], "seed {seed}");
            }
        }
        seen[usize::from(kept.is_some())] += 1;
    }
    assert!(seen.iter().all(|&count| count > 50), "{seen:?}");
}
