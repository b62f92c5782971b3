//! How deep a search goes unasked. It depends on the puzzle and the metric alone, so that the same
//! positions get a proof on every machine.

use super::{CanonicalSequences, Optimal};

/// The nanoseconds, on one thread, that meeting in the middle may take for one position: where most
/// positions are out of reach, where a depth was asked for, and where most are within reach.
const GLANCE: f64 = 1.2e8;
const ASKED: f64 = 1.2e11;
const PATIENT: f64 = 1e12;
/// Shortest solutions are this much longer than the number of sequences alone would make them.
const USUAL_EXCESS: usize = 2;
/// No search goes deeper than twice this unasked, however slowly its sequences multiply.
const MAX_HALF: usize = 5000;

impl Optimal {
    /// The greatest length to try before settling for a longer solution, given the user's limit.
    pub fn reach(&self, max_depth: Option<usize>) -> usize {
        let limit = max_depth.unwrap_or(usize::MAX);
        // The full table is the last resort of a search, and here it is never far off.
        if self.positions * self.move_table.nanoseconds() <= ASKED {
            return max_depth.unwrap_or(2 * MAX_HALF);
        }
        let asked = self.depth_within(ASKED);
        let mut counts =
            self.canonical.counts(&[CanonicalSequences::START]).take(asked + 1 - USUAL_EXCESS);
        if counts.any(|count| count >= self.positions) {
            limit.min(self.depth_within(PATIENT))
        } else if limit <= asked {
            limit
        } else {
            self.depth_within(GLANCE)
        }
    }

    /// The greatest length, from 2, whose two halves can be walked in `nanoseconds`.
    fn depth_within(&self, nanoseconds: f64) -> usize {
        let halves = self.canonical.counts(&[CanonicalSequences::START]).skip(1).take(MAX_HALF);
        let totals = halves.flat_map(|count| [count; 2]).scan(0.0, |total, count| {
            *total += count * self.move_table.nanoseconds();
            Some(*total)
        });
        totals.take_while(|&total| total <= nanoseconds).count().max(2)
    }
}
