//! Puzzles and positions as lists of numbers, as CayleyPy and SymPy hold them.

use std::collections::HashMap;

use itertools::Itertools;
use puzzengine_model::{
    Metric, MetricRule, Move, MoveId, Piece, Position, Power, Puzzle, Sequence, Transformation,
};

use super::legend::{Legend, Seen};
use super::points::{MAX_GENERATORS, Points, check_size, looks, move_names, past};
use crate::Permutations;
use crate::language::limits::MAX_NAME;

/// A message names at most so many points.
const MAX_NAMED: usize = 20;

/// What the entries of a list stand for in its puzzle.
pub(crate) struct Listing {
    points: Points,
    goal: Vec<usize>,
}

impl Listing {
    /// The puzzle of `given`, and the way to read its lists.
    pub(crate) fn new(given: &Permutations) -> Result<(Puzzle, Self), String> {
        let goal = checked_goal(given)?;
        let is_moved = |&point: &usize| given.generators.iter().any(|it| it[point] != point);
        let moved = (0..goal.len()).filter(is_moved).map(|point| point as u32).collect_vec();
        if moved.is_empty() {
            return Err("no generator moves a point; give one such as [1, 0, 2]".into());
        }
        let mut numbers = vec![0; goal.len()];
        moved.iter().zip(0..).for_each(|(&point, number)| numbers[point as usize] = number);
        // A list says where each entry comes from, and a move where each goes.
        let images = |sources: &Vec<usize>| {
            let mut images = vec![0; moved.len()];
            for (&to, number) in moved.iter().zip(0..) {
                images[numbers[sources[to as usize]]] = number;
            }
            images
        };
        let images = given.generators.iter().map(images).collect_vec();
        let listing = Self { points: Points::new(moved, &images)?, goal };

        let mut puzzle = listing.points.puzzle(&given.title);
        let effects = images.iter().map(|it| listing.points.transformation(&puzzle.twists, it));
        let (moves, terms) = moves_and_terms(&given.names, &effects.collect_vec());
        puzzle.moves = moves;
        let inverses = terms.iter().map(Sequence::inverse).collect();
        let metric = |(name, terms): (&str, _)| Metric {
            name: name.into(),
            title: None,
            rule: MetricRule::Listed(terms),
        };
        puzzle.metrics.splice(0..0, [("generators", terms), ("inverses", inverses)].map(metric));
        puzzle.default_metric_count = 1;
        let solved = (0..puzzle.orbits.len()).flat_map(|it| listing.looks(it, &[&listing.goal]));
        (puzzle.kinds, puzzle.coloring) =
            Legend { solved: solved.collect(), ..Legend::default() }.coloring(&puzzle);
        puzzle.settle_frame(None);
        Ok((puzzle, listing))
    }

    /// The pieces that each of `lists` has in one orbit, list after list.
    fn looks(&self, orbit: usize, lists: &[&[usize]]) -> Vec<Seen> {
        let Points { orbits, labels, .. } = &self.points;
        looks(lists.iter().flat_map(|list| {
            let color = move |point: u32| list[labels[point as usize] as usize];
            orbits[orbit].each().map(move |piece| (piece, color))
        }))
    }

    /// The position of `puzzle` that has the colors of `list`.
    pub(crate) fn read(&self, puzzle: &Puzzle, list: &[usize]) -> Result<Position, String> {
        let (size, labels) = (self.goal.len(), &self.points.labels);
        if list.len() != size {
            return Err(format!("the list has {} entries, and the goal has {size}", list.len()));
        } else if list.iter().counts() != self.goal.iter().counts() {
            return Err(
                "the list is no rearrangement of the goal; give the same entries in another order"
                    .into(),
            );
        }
        let is_fixed = |&point: &usize| labels.binary_search(&(point as u32)).is_err();
        if let Some(point) = (0..size).filter(|&it| list[it] != self.goal[it]).find(is_fixed) {
            return Err(format!("no moves make this list: none changes entry {point}"));
        }
        let (solved, mut pieces) = (&puzzle.coloring.solved.pieces, Vec::new());
        for (nth, orbit) in puzzle.orbits.iter().enumerate() {
            let looks = self.looks(nth, &[&self.goal, list]);
            let (at_goal, given) = looks.split_at(orbit.slot_range.len());
            let mut left = at_goal.iter().counts_by(|it| it.label);
            for (seen, places) in given.iter().zip(self.points.orbits[nth].each()) {
                let Some(count @ 1..) = left.get_mut(&seen.label) else {
                    let all = places.iter().flatten().map(|&it| labels[it as usize]).sorted();
                    let all = all.take(MAX_NAMED).collect_vec();
                    return Err(format!(
                        "no moves make this list: none bring its entries to the points {all:?}"
                    ));
                };
                *count -= 1;
                let kind = solved[orbit.slot_range.start + seen.label as usize].kind;
                pieces.push(Piece { kind, twist: seen.twist });
            }
        }
        Ok(Position { pieces })
    }

    /// The colors that `position` has.
    pub(crate) fn write(&self, puzzle: &Puzzle, position: &Position) -> Vec<usize> {
        let mut homes = HashMap::new();
        for (piece, places) in puzzle.coloring.solved.pieces.iter().zip(self.points.pieces()) {
            // The first of a kind lies untwisted.
            homes.entry(piece.kind).or_insert(places);
        }
        let label = |&point: &u32| self.points.labels[point as usize] as usize;
        let mut list = self.goal.clone();
        for (piece, places) in position.pieces.iter().zip(self.points.pieces()) {
            let twisted = places.iter().cycle().skip(piece.twist as usize);
            for (from, to) in
                homes[&piece.kind].iter().zip(twisted).flat_map(|it| it.0.iter().zip(it.1))
            {
                list[label(to)] = self.goal[label(from)];
            }
        }
        list
    }
}

/// The goal, once the generators are known to be permutations of its points.
fn checked_goal(given: &Permutations) -> Result<Vec<usize>, String> {
    let Permutations { generators, names, goal, .. } = given;
    let Some(size) = generators.first().map(Vec::len) else {
        return Err("give at least one generator, such as [1, 0, 2]".into());
    };
    check_size(size, generators.len())?;
    if generators.len() > MAX_GENERATORS {
        return Err(past(&format!("{MAX_GENERATORS} generators")));
    } else if !names.is_empty() && names.len() != generators.len() {
        let counts = format!("{} for {}", names.len(), generators.len());
        return Err(format!("give one name for each generator, and not {counts}"));
    }
    for (nth, generator) in generators.iter().enumerate() {
        let mut is_seen = vec![false; size];
        let fault = if generator.len() != size {
            format!(
                "has {} entries, and the first has {size}; give all the same length",
                generator.len()
            )
        } else if let Some(entry) = generator.iter().find(|&&it| it >= size) {
            format!("has the entry {entry}; points count from 0, so the last is {}", size - 1)
        } else if let Some(entry) =
            generator.iter().find(|&&it| std::mem::replace(&mut is_seen[it], true))
        {
            format!("has the entry {entry} twice, so it is no permutation")
        } else {
            continue;
        };
        return Err(format!("generator {nth} {fault}"));
    }
    match goal {
        Some(goal) if goal.len() != size => {
            Err(format!("the goal has {} entries, and each generator has {size}", goal.len()))
        }
        _ => Ok(goal.clone().unwrap_or_else(|| (0..size).collect())),
    }
}

/// The moves, and each generator as a power of one. A generator is a move of its own, unless it is
/// called as the power of another that it is, such as `U'` or `U^2`.
fn moves_and_terms(names: &[String], effects: &[Transformation]) -> (Vec<Move>, Vec<Sequence>) {
    // Of two with one name, the first keeps it.
    let numbers: HashMap<&str, usize> =
        names.iter().enumerate().rev().map(|(nth, name)| (name.as_str(), nth)).collect();
    let as_power = |nth: usize| {
        let name = names.get(nth)?;
        let inverse = name.strip_suffix('\'').map(|base| (base, "-1"));
        let (base, amount) = inverse.or(name.rsplit_once('^'))?;
        let (of, amount) = (*numbers.get(base)?, amount.parse().ok().filter(|&it| it != 0)?);
        (!base.contains(['\'', '^']) && effects[of].power(amount) == effects[nth])
            .then_some((of, amount))
    };
    let powers = (0..effects.len()).map(|nth| as_power(nth).unwrap_or((nth, 1))).collect_vec();
    let own = (0..effects.len()).filter(|&nth| powers[nth].0 == nth).collect_vec();
    // Respelling and telling apart make a name longer.
    let written =
        |nth: usize| names.get(nth).filter(|it| it.len() < MAX_NAME / 2).map_or("", |it| it);
    let moves = move_names(own.iter().map(|&nth| (nth, written(nth)))).into_iter().zip(&own);
    let term =
        |(of, amount)| Power { of: MoveId::new(own.partition_point(|&it| it < of)), amount }.into();
    (
        moves.map(|(name, &nth)| Move { name, transformation: effects[nth].clone() }).collect(),
        powers.into_iter().map(term).collect(),
    )
}
