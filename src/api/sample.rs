//! An estimate of each table, from random positions.

use std::fmt;

use puzzengine_solve::{Sample, Settings, sample};
use serde::{Serialize, Serializer};

use super::analysis::json;
use crate::report::{
    SamplesJson, count_parts, markdown, report_html, samples_csv, samples_parts, text,
};
use crate::{Cache, Control, Count, Error, Format, Puzzle};

/// What to sample. Start from the default and set fields.
///
/// ```
/// # use puzzengine::*;
/// let mut options = SampleOptions::default();
/// options.seed = 7;
/// let samples = Puzzle::load("floppy")?.sample(50, &options)?;
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct SampleOptions {
    /// The names of the metrics. Empty for the puzzle's default ones.
    pub metrics: Vec<String>,
    /// The same seed draws the same positions.
    pub seed: u64,
    /// Where to keep the solver's tables, if anywhere.
    pub cache: Option<Cache>,
    /// A stop gives an error, since the positions that were solved by then are the nearer ones.
    pub control: Control,
}

/// The exact distances of random positions, in each metric. [`Puzzle::sample`] makes it.
///
/// ```
/// # use puzzengine::*;
/// let samples = Puzzle::load("floppy")?.sample(50, &Default::default())?;
/// println!("{}", samples.report(Format::Text));
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Samples {
    count: Count,
    pub(super) samples: Vec<Sample>,
}

impl Puzzle {
    /// Solves so many uniformly random positions optimally, to estimate a table that is too large.
    ///
    /// ```
    /// let samples = puzzengine::Puzzle::load("floppy")?.sample(50, &Default::default())?;
    /// assert_eq!(samples.counts("turn").map(|counts| counts.iter().sum()), Some(50u64));
    /// assert!(samples.report(puzzengine::Format::Json).contains("\"estimate\": true"));
    /// # Ok::<(), puzzengine::Error>(())
    /// ```
    pub fn sample(&self, size: usize, options: &SampleOptions) -> Result<Samples, Error> {
        self.searchable()?;
        if size == 0 {
            return Err(Error::input("a sample needs a position"));
        }
        let puzzle = self.playing(self.model().steadied().into_owned());
        let draw = |metric| {
            let settings =
                Settings { cache: options.cache.clone().map(|it| it.0), ..Settings::default() };
            Ok(sample(
                &*puzzle.in_metric(metric)?,
                metric,
                (size, options.seed),
                settings,
                &options.control,
            )?)
        };
        let samples: Result<_, Error> =
            puzzle.chosen_metrics(&options.metrics)?.into_iter().map(draw).collect();
        Ok(Samples { samples: samples?, count: puzzle.count()? })
    }
}

impl Samples {
    /// How many lay at distance 0, 1, 2 and so on, in the metric of this name.
    ///
    /// ```
    /// # use puzzengine::*;
    /// let samples = Puzzle::load("floppy")?.sample(50, &Default::default())?;
    /// assert_eq!(samples.counts("turn").map(|counts| counts.iter().sum()), Some(50u64));
    /// # Ok::<(), Error>(())
    /// ```
    pub fn counts(&self, metric: &str) -> Option<&[u64]> {
        Some(&self.samples.iter().find(|sample| sample.metric == metric)?.counts)
    }

    /// All that `analyze --sample` says: the count, and each estimate with its interval.
    ///
    /// ```
    /// # use puzzengine::*;
    /// let samples = Puzzle::load("floppy")?.sample(50, &Default::default())?;
    /// assert!(samples.report(Format::Csv).starts_with("metric,"));
    /// # Ok::<(), Error>(())
    /// ```
    pub fn report(&self, format: Format) -> String {
        let (Self { count, samples }, puzzle) = (self, self.count.puzzle.model());
        let parts = || {
            count_parts(puzzle, &count.found)
                .into_iter()
                .chain(samples_parts(puzzle, samples))
                .collect()
        };
        match format {
            Format::Text => text(parts()),
            Format::Markdown => markdown(parts()),
            Format::Json => json(self),
            Format::Csv => samples_csv(samples),
            Format::Html => report_html(
                puzzle,
                count_parts(puzzle, &count.found),
                samples_parts(puzzle, samples),
            ),
        }
    }
}

impl fmt::Display for Samples {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.report(Format::Text))
    }
}

impl Serialize for Samples {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        SamplesJson::new(self.count.json(), &self.samples).serialize(out)
    }
}
