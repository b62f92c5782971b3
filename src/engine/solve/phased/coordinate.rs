//! One factor or a few as a phase needs them: with their goal, and with no more values than that takes.

use itertools::Itertools;
use puzzengine_model::Position;
use puzzengine_search::keys::KeySet;

use crate::factor::Factor;

/// Larger factors take long to merge, and seldom shrink.
const MAX_MERGED: usize = 100_000;

pub(super) struct Coordinate {
    /// A value has a digit for each, the first being the highest.
    digits: Vec<Digit>,
    /// For each value, what each turn makes of it.
    pub moves: Vec<u32>,
    /// For each value, whether it is in the goal.
    goals: Vec<bool>,
    has_one_goal: bool,
}

struct Digit {
    factor: Factor,
    /// For each value of the factor, its digit. Empty if they are the same.
    merged: Vec<u32>,
    base: u32,
}

impl Coordinate {
    /// The goal is all that the turns which `stay` in the subgroup make of the solved value.
    pub(super) fn new(mut factor: Factor, stay: &[bool]) -> Self {
        let (mut moves, mut goals) = (std::mem::take(&mut factor.moves), vec![false; factor.len()]);
        let (mut open, mut merged) = (vec![0], Vec::new());
        while let Some(value) = open.pop() {
            if !std::mem::replace(&mut goals[value], true) {
                let images = moves[value * stay.len()..].iter().zip(stay);
                open.extend(images.filter(|it| *it.1).map(|it| *it.0 as usize));
            }
        }
        if goals[1..].contains(&true) && goals.len() <= MAX_MERGED {
            merged = merge(&mut moves, &mut goals, stay.len());
        }
        let (base, has_one_goal) = (goals.len() as u32, !goals[1..].contains(&true));
        Self { digits: vec![Digit { factor, merged, base }], moves, goals, has_one_goal }
    }

    /// Both at once.
    pub(super) fn times(mut self, other: Self) -> Self {
        let (turns, base) = (self.moves.len() / self.len(), other.len() as u32);
        let pairs =
            self.moves.chunks_exact(turns).cartesian_product(other.moves.chunks_exact(turns));
        let moves =
            pairs.flat_map(|(high, low)| high.iter().zip(low).map(|(high, low)| high * base + low));
        let goals = self.goals.iter().cartesian_product(&other.goals).map(|(a, b)| a & b);
        (self.moves, self.goals) = (moves.collect(), goals.collect());
        self.has_one_goal &= other.has_one_goal;
        self.digits.extend(other.digits);
        self
    }

    pub(super) fn len(&self) -> usize {
        self.goals.len()
    }

    /// The solved value is 0.
    #[inline(always)]
    pub(super) fn is_goal(&self, value: u32) -> bool {
        value == 0 || (!self.has_one_goal && self.goals[value as usize])
    }

    pub(super) fn value(&self, position: &Position) -> Option<u32> {
        self.digits.iter().try_fold(0, |higher, Digit { factor, merged, base }| {
            let value = factor.value(position)?;
            Some(higher * base + merged.get(value as usize).copied().unwrap_or(value))
        })
    }
}

/// Makes values one if the same sequences take them to the goal, by Moore's refinement, and gives
/// the new number of each. Where all pieces differ, what is left are the cosets.
fn merge(moves: &mut Vec<u32>, goals: &mut Vec<bool>, turns: usize) -> Vec<u32> {
    let (mut classes, mut count) = (goals.iter().map(|&it| u32::from(it)).collect_vec(), 0);
    loop {
        let (mut signatures, mut signature) = (KeySet::new(turns + 1), Vec::new());
        let refined = moves.chunks_exact(turns).zip(&classes).map(|(images, &own)| {
            signature.clear();
            signature.extend(images.iter().map(|&it| u64::from(classes[it as usize])));
            signature.push(own.into());
            signatures.add(&signature)
        });
        classes = refined.collect();
        if std::mem::replace(&mut count, signatures.len()) == count {
            break;
        }
    }
    let (mut merged_moves, mut merged_goals) = (vec![0; count * turns], vec![false; count]);
    for ((images, &class), &is_goal) in moves.chunks_exact(turns).zip(&classes).zip(&*goals) {
        merged_goals[class as usize] = is_goal;
        for (place, &image) in merged_moves[class as usize * turns..].iter_mut().zip(images) {
            *place = classes[image as usize];
        }
    }
    (*moves, *goals) = (merged_moves, merged_goals);
    classes
}
