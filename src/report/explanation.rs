//! What a sequence does.

use std::fmt;

use itertools::Itertools;
use serde::{Serialize, Serializer};

use crate::puzzle::{Metric, Puzzle, Sequence};

/// The answer of `explain`. It displays as text, and serializes as the JSON.
#[derive(Serialize)]
pub(crate) struct Explanation<'a> {
    cycles: String,
    order: String,
    #[serde(serialize_with = "by_metric_name")]
    lengths: Vec<(&'a Metric, Option<u128>)>,
    /// With its brackets written out.
    sequence: String,
    inverse: String,
    /// What it makes of the solved puzzle.
    position: String,
}

impl<'a> Explanation<'a> {
    pub(crate) fn new(
        puzzle: &Puzzle,
        sequence: &Sequence,
        lengths: Vec<(&'a Metric, Option<u128>)>,
    ) -> Self {
        let effect = puzzle.effect(sequence);
        Self {
            cycles: puzzle.write_cycles(&effect),
            order: effect.order().to_string(),
            lengths,
            sequence: puzzle.write_sequence(sequence),
            inverse: puzzle.write_sequence(&sequence.inverse()),
            position: puzzle
                .write_position(&puzzle.coloring.apply(&puzzle.coloring.solved, &effect)),
        }
    }
}

fn by_metric_name<S: Serializer>(
    lengths: &[(&Metric, Option<u128>)],
    out: S,
) -> Result<S::Ok, S::Error> {
    out.collect_map(lengths.iter().map(|(metric, length)| (&metric.name, length)))
}

impl fmt::Display for Explanation<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let lengths = self.lengths.iter().map(|(Metric { name, .. }, length)| match length {
            Some(length) => format!("{length} in {name}"),
            None => format!("cannot be spelt in {name}"),
        });
        for (heading, text) in [
            ("Sequence", &self.sequence),
            ("Inverse", &self.inverse),
            ("Cycles", &self.cycles),
            ("Order", &self.order),
            ("Length", &lengths.format(", ").to_string()),
            ("Position", &self.position),
        ] {
            writeln!(out, "{heading:10}{}", if text.is_empty() { "none" } else { text })?;
        }
        Ok(())
    }
}
