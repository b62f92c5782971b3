//! Takes a table from the cache if it is there, and puts it there if it was slow to build.

use puzzengine_model::{Control, Stop, Transformation};
use puzzengine_search::space::ReducedPuzzle;
use puzzengine_search::store::{Cache, Label, Words, fingerprint};

/// A table is kept if it is expected to take this long on one thread.
const SLOW_NANOSECONDS: f64 = 2e8;
pub(super) const NANOSECONDS_TO_LOAD_A_WORD: f64 = 4.0;

/// The tables of one reduced puzzle and metric.
pub(super) struct TableCache {
    cache: Option<Cache>,
    meaning: u128,
    puzzle: String,
    metric: String,
    pub slow_nanoseconds: f64,
}

/// A table that a search could use.
pub(super) struct Wanted {
    pub content: String,
    /// Tells it from all other tables of the puzzle and metric.
    pub variant: u128,
    pub words: usize,
    /// What building it would take.
    pub nanoseconds: f64,
}

impl TableCache {
    /// `names` are the puzzle's and the metric's.
    pub(super) fn new(
        cache: Option<Cache>,
        reduced: &ReducedPuzzle,
        terms_and_goals: [&[Transformation]; 3],
        names: [&str; 2],
    ) -> Self {
        // Another release may number positions in another way.
        let program = (env!("CARGO_PKG_VERSION"), cfg!(target_endian = "little"));
        let meaning = fingerprint((program, &reduced.twists, &reduced.coloring, terms_and_goals));
        let [puzzle, metric] = names.map(String::from);
        Self { cache, meaning, puzzle, metric, slow_nanoseconds: SLOW_NANOSECONDS }
    }

    /// What the cache says that it holds for a puzzle of this name. It may be of other moves.
    pub(super) fn contents(&self) -> Vec<String> {
        let listed = self.cache.iter().flat_map(|cache| cache.list().unwrap_or_default());
        let labels = listed.filter_map(|it| it.label).filter(|it| it.puzzle == self.puzzle);
        labels.map(|label| label.content).collect()
    }

    /// What [`Self::fetch`] is expected to take.
    pub(super) fn nanoseconds(&self, wanted: &Wanted) -> f64 {
        match self.place(wanted) {
            Some((cache, key)) if cache.path(key).exists() => {
                wanted.words as f64 * NANOSECONDS_TO_LOAD_A_WORD
            }
            _ => wanted.nanoseconds,
        }
    }

    /// The table, which `fill` makes out of zeros unless it is in the cache.
    pub(super) fn fetch(
        &self,
        wanted: &Wanted,
        control: &Control,
        fill: impl FnOnce(&mut Words) -> Result<(), Stop>,
    ) -> Result<Words, Stop> {
        let (place, warn) = (self.place(wanted), |text| control.warn(text));
        if let Some((cache, key)) = place {
            match cache.load(key, wanted.words) {
                Ok(Some(words)) => return Ok(words),
                Ok(None) => {}
                Err(error) => warn(format!(
                    "the cached table `{}` is damaged ({error}), so it is rebuilt",
                    cache.path(key).display()
                )),
            }
        }
        let mut words = Words::filled_in(wanted.words).ok_or(Stop::OutOfMemory)?;
        fill(&mut words)?;
        if let Some((cache, key)) = place {
            let [puzzle, metric, content] =
                [&self.puzzle, &self.metric, &wanted.content].map(String::clone);
            if let Err(error) = cache.save(key, &Label { puzzle, metric, content }, &words) {
                warn(format!("cannot cache a table in `{}`: {error}", cache.folder().display()));
            }
        }
        Ok(words)
    }

    fn place(&self, wanted: &Wanted) -> Option<(&Cache, u128)> {
        let cache = self.cache.as_ref().filter(|_| wanted.nanoseconds >= self.slow_nanoseconds)?;
        Some((cache, fingerprint((self.meaning, wanted.variant))))
    }
}
