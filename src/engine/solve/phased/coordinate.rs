//! A factor as one phase needs it: with its goal, and with no more values than that takes.

use puzzengine_model::Position;
use puzzengine_search::keys::KeySet;

use crate::factor::Factor;

/// Larger factors take long to merge, and seldom shrink.
const MAX_MERGED: usize = 100_000;

pub(super) struct Coordinate {
    factor: Factor,
    /// For each value of the factor, its value here. Empty if they are the same.
    merged: Vec<u32>,
    /// For each value, what each turn makes of it.
    pub moves: Vec<u32>,
    pub is_goal: Vec<bool>,
}

impl Coordinate {
    /// The goal is all that the turns which `stay` in the subgroup make of the solved value.
    pub(super) fn new(mut factor: Factor, stay: &[bool]) -> Self {
        let (moves, mut is_goal) = (std::mem::take(&mut factor.moves), vec![false; factor.len()]);
        let (mut open, mut goals) = (vec![0], 0);
        while let Some(value) = open.pop() {
            if !std::mem::replace(&mut is_goal[value], true) {
                let images = moves[value * stay.len()..].iter().zip(stay);
                open.extend(images.filter(|it| *it.1).map(|it| *it.0 as usize));
                goals += 1;
            }
        }
        let mut coordinate = Self { factor, merged: Vec::new(), moves, is_goal };
        if goals > 1 && coordinate.len() <= MAX_MERGED {
            coordinate.merge(stay.len());
        }
        coordinate
    }

    pub(super) fn len(&self) -> usize {
        self.is_goal.len()
    }

    pub(super) fn value(&self, position: &Position) -> Option<u32> {
        let value = self.factor.value(position)?;
        Some(self.merged.get(value as usize).copied().unwrap_or(value))
    }

    /// Makes values one if the same sequences take them to the goal, by Moore's refinement. Where
    /// all pieces differ, what is left are the cosets.
    fn merge(&mut self, turns: usize) {
        let mut classes: Vec<u32> = self.is_goal.iter().map(|&it| u32::from(it)).collect();
        let mut count = 0;
        loop {
            let mut signatures = KeySet::new(turns + 1);
            let mut signature = Vec::new();
            let refined = self.moves.chunks_exact(turns).zip(&classes).map(|(images, &own)| {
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
        let (mut moves, mut is_goal) = (vec![0; count * turns], vec![false; count]);
        for (value, images) in self.moves.chunks_exact(turns).enumerate() {
            let class = classes[value] as usize;
            is_goal[class] = self.is_goal[value];
            for (place, &image) in moves[class * turns..].iter_mut().zip(images) {
                *place = classes[image as usize];
            }
        }
        (self.merged, self.moves, self.is_goal) = (classes, moves, is_goal);
    }
}
