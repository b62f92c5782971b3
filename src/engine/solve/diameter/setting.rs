//! What all ways to a diameter share: the puzzle, the ranks and the folders.

use std::path::PathBuf;

use itertools::Itertools;
use num_traits::ToPrimitive;
use puzzengine_model::{Control, Event, Metric, Puzzle, Stop};
use puzzengine_search::analysis::{AnalysisError, AnalysisOptions, Job, Table, analyze, parts};
use puzzengine_search::cosets::{Findings, Record};
use puzzengine_search::engines::Storage;
use puzzengine_search::store::{Alone, Exchange, StorageError, free_bytes};

use super::{Bounds, DiameterError, Request};

/// Unless a folder is named, no table of more positions goes to disk. It takes a few gigabytes.
const MAX_TEMPORARY_POSITIONS: u64 = 30_000_000_000;

pub(super) struct Setting<'a> {
    /// The one on which the metric is true.
    pub puzzle: &'a Puzzle,
    pub metric: &'a Metric,
    pub job: Job<'a>,
    pub request: &'a Request,
    pub storage: Storage<'a>,
    /// It has the memory of the rank that has least, so that all choose alike.
    pub control: Control,
}

/// Where a table's levels are kept.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Place {
    Memory,
    Disk,
}

impl<'a> Setting<'a> {
    pub(super) fn with<T>(
        puzzle: &Puzzle,
        request: &Request,
        ranks: &dyn Exchange,
        work: impl FnOnce(&Setting) -> Result<T, DiameterError>,
    ) -> Result<T, DiameterError> {
        let (puzzle, options) = parts(puzzle, &request.analysis)?.remove(0);
        let (metric, job) =
            (options.chosen_metrics(&puzzle)?[0], Job::all(&puzzle, &options)?.remove(0));
        let asked = (
            job.problem().fingerprint() as u64,
            request.by_cosets.into(),
            request.part.unwrap_or_default(),
        );
        let own = [
            asked.0,
            asked.1,
            asked.2.0 as u64,
            asked.2.1 as u64,
            options.limits().room_among(ranks.neighbours()),
        ];
        let all = ranks.gather(own.into());
        if !all.iter().map(|words| &words[..words.len() - 1]).all_equal() {
            let refusal = "the ranks differ in their puzzle or their flags; give all the same";
            return Err(StorageError::Refused(refusal.into()).into());
        }
        let control = options
            .limits()
            .with_room(all.iter().filter_map(|it| it.last().copied()).min().unwrap_or(0));
        work(&Setting {
            puzzle: &puzzle,
            metric,
            job,
            request,
            storage: Storage::new(ranks),
            control,
        })
    }

    /// What the first rank says.
    pub(super) fn agree(&self, own: bool) -> bool {
        self.storage.ranks.gather(vec![own.into()])[0] == [1]
    }

    /// `own`, unless some rank was stopped. Any other failure is that of all, or ends them all.
    pub(super) fn agree_on<T>(&self, own: Result<T, DiameterError>) -> Result<T, DiameterError> {
        let own: Result<Result<T, DiameterError>, Stop> = match own {
            Err(DiameterError::Stopped(stop)) => Err(stop),
            other => Ok(other),
        };
        self.storage.agree(own)?
    }

    pub(super) fn record(&self) -> Record<'_> {
        let terms = self.job.sequences().iter().map(|term| self.puzzle.write_term(term)).collect();
        Record::new(
            self.job.problem(),
            format!("{} in {}", self.puzzle.title, self.metric.name),
            terms,
        )
    }

    /// What the first rank finds in the checkpoint's folder.
    pub(super) fn findings(&self) -> Result<Findings, DiameterError> {
        let folder =
            self.request.analysis.checkpoint.as_deref().filter(|_| self.storage.ranks.rank() == 0);
        let mut files =
            self.storage.settle(folder.map(Record::files).transpose())?.unwrap_or_default();
        if self.storage.ranks.ranks() > 1 {
            let text = self.storage.announce(&files.iter().map(|file| &file.1).join("\n"));
            files.extend((self.storage.ranks.rank() > 0).then(|| (String::new(), text)));
        }
        Ok(self.record().read(&files)?)
    }

    pub(super) fn table_fits(&self) -> bool {
        let (task, memory) = (self.job.task(&self.request.analysis), self.control.room());
        self.agree(task.plans(None, memory).iter().any(|plan| task.may_fit(plan, memory)))
    }

    /// Where a table would go that does not fit in memory.
    fn disk(&self) -> Option<PathBuf> {
        let AnalysisOptions { checkpoint, scratch, .. } = &self.request.analysis;
        let is_modest = *self.job.positions() <= MAX_TEMPORARY_POSITIONS.into();
        scratch.clone().or(checkpoint.clone()).or_else(|| is_modest.then(std::env::temp_dir))
    }

    /// Whether that may have room. Only the table's plan knows for sure.
    pub(super) fn has_disk(&self) -> bool {
        /// Symmetry and free terms can leave a byte for so many positions.
        const POSITIONS_PER_BYTE: f64 = 256.0;
        let positions = self.job.positions().to_f64().unwrap_or(f64::INFINITY);
        let free = self.disk().and_then(|folder| free_bytes(&folder));
        self.agree(free.is_some_and(|free| positions <= POSITIONS_PER_BYTE * free as f64))
    }

    /// In memory, a table that does not fit gives its first levels.
    pub(super) fn last_resort(&self) -> Place {
        if self.has_disk() { Place::Disk } else { Place::Memory }
    }

    pub(super) fn table_options(&self, place: Place) -> AnalysisOptions {
        let mut options = self.request.analysis.clone();
        // Parts may share a folder, and each finds the whole table.
        options.checkpoint.take_if(|_| self.request.part.is_some() || !self.job_may_end(place));
        options.scratch =
            self.disk().filter(|_| place == Place::Disk && options.checkpoint.is_none());
        if !self.puzzle.rules.is_empty() && self.storage.ranks.neighbours() == 1 {
            // Without a limit, a search that may not fit stops early.
            options.memory = Some(self.control.process_bytes());
        }
        options
    }

    /// Whether the table in this `place` is worth a checkpoint.
    fn job_may_end(&self, place: Place) -> bool {
        place == Place::Disk || self.table_fits()
    }

    pub(super) fn by_table(&self, place: Place) -> Result<Bounds, DiameterError> {
        let options = self.table_options(place);
        if let Some(folder) = options
            .scratch
            .as_ref()
            .or(options.checkpoint.as_ref())
            .filter(|_| place == Place::Disk)
        {
            let note =
                format!("no subgroup serves, so the table's levels go to `{}`", folder.display());
            self.control.tell(&Event::Note(note));
        }
        match analyze(self.puzzle, &options, self.storage.ranks) {
            Err(AnalysisError::Storage(StorageError::NoRoom { .. })) => {
                let mut options = options;
                (options.checkpoint, options.scratch) = (None, None);
                Ok(Bounds::of_table(
                    analyze(self.puzzle, &options, self.storage.ranks)?.tables.remove(0),
                ))
            }
            analysis => Ok(Bounds::of_table(analysis?.tables.remove(0))),
        }
    }

    /// In this process alone.
    pub(super) fn first_levels(
        &self,
        depth: usize,
        control: Control,
    ) -> Result<Table, AnalysisError> {
        let mut options = AnalysisOptions::default();
        (options.metrics, options.antipodes) = (vec![self.metric.name.clone()], 0);
        (options.max_depth, options.control) = (Some(depth), control);
        Ok(analyze(self.puzzle, &options, &Alone)?.tables.remove(0))
    }
}
