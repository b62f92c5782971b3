//! What a sequence does.

use std::fmt;

use itertools::Itertools;
use num_bigint::BigUint;
use num_traits::{One, Zero};
use puzzengine_model::{Puzzle, Sequence, Transformation};
use serde::{Serialize, Serializer};

/// What a sequence does. It prints and serialises as `explain` does, and
/// [`Sequence::explain`](crate::Sequence::explain) makes it.
///
/// ```
/// # use puzzengine::*;
/// let explanation = Puzzle::load("floppy")?.sequence("R F")?.explain(&[])?;
/// assert_eq!(serde_json::to_value(explanation)?["order"], "6");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Serialize)]
pub struct Explanation {
    cycles: String,
    order: String,
    /// How often it must be done until the solved puzzle looks as it did.
    visible_order: String,
    #[serde(serialize_with = "by_metric_name")]
    lengths: Vec<(String, Option<u128>)>,
    /// With its brackets written out.
    sequence: String,
    inverse: String,
    /// What it makes of the solved puzzle.
    position: String,
}

impl Explanation {
    /// If it `has_choices`, the sequence is written with the names of those.
    pub(crate) fn new(
        puzzle: &Puzzle,
        (sequence, has_choices): (&Sequence, bool),
        lengths: Vec<(String, Option<u128>)>,
    ) -> Self {
        let effect = puzzle.effect(sequence);
        let write = if has_choices { Puzzle::write_scramble } else { Puzzle::write_spelled };
        Self {
            cycles: puzzle.write_cycles(&effect),
            order: effect.order().to_string(),
            visible_order: visible_order(puzzle, &effect).to_string(),
            lengths,
            sequence: write(puzzle, sequence),
            inverse: write(puzzle, &sequence.inverse()),
            position: puzzle
                .write_position(&puzzle.coloring.apply(&puzzle.coloring.solved, &effect)),
        }
    }
}

/// The repeats that leave the puzzle as it looks are the multiples of a divisor of the order.
fn visible_order(puzzle: &Puzzle, effect: &Transformation) -> BigUint {
    let coloring = &puzzle.coloring;
    let solved = coloring.canonical(coloring.solved.clone());
    let looks_alike = |times: &BigUint| {
        let square = |done: Transformation, bit| match times.bit(bit) {
            true => done.then(&done).then(effect),
            false => done.then(&done),
        };
        let repeated =
            (0..times.bits()).rev().fold(Transformation::identity(&puzzle.twists), square);
        coloring.canonical(coloring.apply(&solved, &repeated)) == solved
    };
    let (mut order, mut rest) = (effect.order(), effect.order());
    for prime in 2u32.. {
        if rest.is_one() {
            break;
        }
        let mut may_fall = true;
        while (&rest % prime).is_zero() {
            rest /= prime;
            may_fall = may_fall && looks_alike(&(&order / prime));
            if may_fall {
                order /= prime;
            }
        }
    }
    order
}

fn by_metric_name<S: Serializer>(
    lengths: &[(String, Option<u128>)],
    out: S,
) -> Result<S::Ok, S::Error> {
    out.collect_map(lengths.iter().map(|(metric, length)| (metric, length)))
}

impl fmt::Display for Explanation {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let lengths = self.lengths.iter().map(|(name, length)| match length {
            Some(length) => format!("{length} in {name}"),
            None => format!("cannot be spelt in {name}"),
        });
        let order = match self.order == self.visible_order {
            true => self.order.clone(),
            false => format!("{}, and {} as it looks", self.order, self.visible_order),
        };
        for (heading, text) in [
            ("Sequence", &self.sequence),
            ("Inverse", &self.inverse),
            ("Cycles", &self.cycles),
            ("Order", &order),
            ("Length", &lengths.format(", ").to_string()),
            ("Position", &self.position),
        ] {
            writeln!(out, "{heading:10}{}", if text.is_empty() { "none" } else { text })?;
        }
        Ok(())
    }
}
