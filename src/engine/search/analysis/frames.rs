//! Metrics whose terms turn the frame have positions of their own, so each is searched apart.

use std::borrow::Cow;

use puzzengine_group::WithGroup;
use puzzengine_model::Puzzle;

use super::{AnalysisError, AnalysisOptions};

/// A puzzle, and the options that choose the metrics which are true on it.
type Part<'a> = (Cow<'a, Puzzle>, AnalysisOptions);

/// One part for each set of the chosen metrics that have the same slots and solved positions.
pub fn parts<'a>(
    puzzle: &'a Puzzle,
    options: &AnalysisOptions,
) -> Result<Vec<Part<'a>>, AnalysisError> {
    let mut parts: Vec<Part> = Vec::new();
    let steadied = puzzle.steadied();
    for metric in options.chosen_metrics(&steadied)? {
        let own = match &steadied {
            Cow::Borrowed(_) => puzzle.for_metric(metric),
            Cow::Owned(puzzle) => puzzle.for_metric(metric).map(|it| Cow::Owned(it.into_owned())),
        };
        let own = own.map_err(|error| AnalysisError::Conflict(error.to_string()))?;
        let is_alike =
            |other: &Puzzle| other.coloring == own.coloring && other.also_solved == own.also_solved;
        if let Some((_, options)) = parts.iter_mut().find(|(other, _)| is_alike(other)) {
            options.metrics.push(metric.name.clone());
            continue;
        }
        // A checkpoint's folder holds one puzzle.
        let checkpoint = options.checkpoint.as_ref();
        let checkpoint =
            checkpoint.map(|it| if parts.is_empty() { it.clone() } else { it.join(&metric.name) });
        let metrics = vec![metric.name.clone()];
        parts.push((own, AnalysisOptions { metrics, checkpoint, ..options.clone() }));
    }
    Ok(parts)
}
