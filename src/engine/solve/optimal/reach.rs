//! How deep a search goes unasked. It depends on the puzzle and the metric alone, so that the same
//! positions get a proof on every machine.

use std::time::Duration;

use itertools::Itertools;

use super::Optimal;
use crate::canonical::CanonicalSequences;

/// The nanoseconds, on one thread, that meeting in the middle may take for one position: before the
/// phases of a puzzle that has quick ones, where most positions are out of reach, where most are
/// within reach and for the rest of those, and where a depth was asked for.
const PEEK: f64 = 1e5;
const GLANCE: f64 = 1.2e8;
const USUAL: f64 = 5e9;
const PATIENT: f64 = 2e10;
const ASKED: f64 = 1.2e11;
/// Up to so many positions, a solution in phases takes far less than a glance.
const MAX_QUICK: f64 = 1e21;
/// Shortest solutions are this much longer than the number of sequences alone would make them.
const USUAL_EXCESS: usize = 2;
/// No search goes deeper than twice this unasked, however slowly its sequences multiply.
const MAX_HALF: usize = 5000;

/// Greatest lengths to try before settling for a longer solution.
#[derive(Clone, Copy, Default)]
pub(crate) struct Reach {
    /// For every position.
    pub always: usize,
    /// For one that shows signs of lying that near.
    pub hopeful: usize,
    /// For one that has no solution yet within the user's limit.
    pub asked: usize,
    /// Very few positions have a shorter solution than this.
    pub typical: usize,
    /// Whether a longer solution is quick to find.
    pub is_quick: bool,
}

impl Optimal {
    /// A proof may also take half of the `time`.
    pub fn reach(&self, time: Option<Duration>) -> Reach {
        let counts = self.canonical.counts(&[CanonicalSequences::START]).take(2 * MAX_HALF);
        let typical = counts.take_while(|&count| count < self.positions && count > 0.0).count();
        let is_quick = self.positions <= MAX_QUICK;
        if self.is_tabulable_in(ASKED) {
            let most = 2 * MAX_HALF;
            return Reach { always: most, hopeful: most, asked: usize::MAX, typical, is_quick };
        }
        let always = match typical + USUAL_EXCESS <= self.depth_within(USUAL) {
            true => self.depth_within(PATIENT),
            false => self.depth_within(if is_quick { PEEK } else { GLANCE }),
        };
        let granted = time.map_or(0.0, |it| 1e9 * it.as_secs_f64() / 2.0);
        let hopeful = always.max(self.depth_within(GLANCE.max(granted)));
        Reach { always, hopeful, asked: self.depth_within(ASKED), typical, is_quick }
    }

    /// The greatest length to try for a solver that insists, with so much `patience`.
    pub fn patient_depth(&self, patience: Option<f64>) -> usize {
        patience
            .filter(|&it| !self.is_tabulable_in(it))
            .map_or(usize::MAX, |it| self.depth_within(it))
    }

    /// The full table is the last resort of a search, and then it is never far off.
    fn is_tabulable_in(&self, nanoseconds: f64) -> bool {
        self.positions * self.move_table.nanoseconds() <= nanoseconds
    }

    /// The greatest length, from 2, whose two halves can be walked in `nanoseconds`.
    fn depth_within(&self, nanoseconds: f64) -> usize {
        let counts = || self.canonical.counts(&[CanonicalSequences::START]).skip(1).take(MAX_HALF);
        // Each further term goes to the cheaper side. That of the goals starts from all of them.
        let sides = counts().merge(counts().map(|count| count * self.goal_keys as f64));
        let totals = sides.scan(0.0, |total, count| {
            *total += count * self.move_table.nanoseconds();
            Some(*total)
        });
        totals.take_while(|&total| total <= nanoseconds).count().max(2)
    }
}
