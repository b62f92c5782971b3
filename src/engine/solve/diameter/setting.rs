//! What all ways to a diameter share: the puzzle, the ranks and the folders.

use std::env::temp_dir;
use std::path::PathBuf;
use std::time::Duration;

use itertools::Itertools;
use puzzengine_model::{Control, Event, Metric, Puzzle, Stop};
use puzzengine_search::analysis::{AnalysisError, AnalysisOptions, Job, Table, analyze, parts};
use puzzengine_search::cosets::{Findings, Record};
use puzzengine_search::engines::{Storage, Streaming};
use puzzengine_search::plan::{Engine, Plan, Room};
use puzzengine_search::store::{
    Alone, Checkpoint, Exchange, StorageError, fingerprint, free_bytes,
};

use super::{Bounds, DiameterError, Request};

/// Unless a folder is named, no larger table goes to disk, nor one that would take half of what is free.
const MAX_TEMPORARY_BYTES: u64 = 8 << 30;
/// However little memory is allowed, cosets and tables on disk may take this much. Little could be done
/// in less.
const LEAST_ROOM: u64 = 12 << 20;

#[derive(Clone)]
pub(super) struct Setting<'a> {
    /// The one on which the metric is true.
    pub puzzle: &'a Puzzle,
    pub metric: &'a Metric,
    pub job: &'a Job<'a>,
    pub request: &'a Request,
    pub storage: &'a Storage<'a>,
    /// It has the memory of the rank that has least, so that all choose alike.
    pub control: Control,
    /// What a table in memory may take.
    room: u64,
}

/// Where a table's levels are kept.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Place {
    Memory,
    Disk,
    /// It does not fit, and only its first levels are found.
    Nowhere,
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
        let (part, parts) = request.part.unwrap_or_default();
        let flags = (request.by_cosets, options.checkpoint.is_some(), options.scratch.is_some());
        let storage = Storage::new(ranks);
        storage.check_alike(fingerprint((job.problem().fingerprint(), (part, parts), flags)))?;
        let rooms = ranks.gather(vec![options.limits().room_among(ranks.neighbours())]);
        let room = rooms.into_iter().flatten().min().unwrap_or(0);
        let control = options.limits().with_room(room.max(LEAST_ROOM));
        work(&Setting {
            puzzle: &puzzle,
            metric,
            job: &job,
            request,
            storage: &storage,
            control,
            room,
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
        let task = self.job.task(&self.request.analysis);
        self.agree(task.plans(None, self.room).iter().any(|plan| task.may_fit(plan, self.room)))
    }

    /// Parts may share a folder, and each finds the whole table, so they keep no levels.
    fn keeps_levels(&self) -> bool {
        self.request.analysis.checkpoint.is_some() && self.request.part.is_none()
    }

    /// Where a table goes on disk, if the user has named a place.
    fn table_folder(&self) -> Option<&PathBuf> {
        let AnalysisOptions { checkpoint, scratch, .. } = &self.request.analysis;
        scratch.as_ref().filter(|_| !self.keeps_levels()).or(checkpoint.as_ref())
    }

    /// About how long the table would take on disk, if it can go there.
    pub(super) fn time_on_disk(&self) -> Option<Duration> {
        let (memory, ranks) = (self.control.room(), self.storage.ranks);
        let streaming = Streaming::new(ranks.ranks(), self.keeps_levels(), true);
        let most = match self.table_folder() {
            Some(folder) => free_bytes(folder).unwrap_or(0) + Checkpoint::bytes_in(folder),
            None => MAX_TEMPORARY_BYTES.min(free_bytes(&temp_dir()).unwrap_or(0) / 2),
        };
        let plans = self
            .job
            .task(&self.request.analysis)
            .plans(Some(Engine::Matrix), Room { memory, streaming });
        let fitting = plans
            .iter()
            .filter(|it| it.cost.fits(memory) && it.cost.flow.disk_bytes <= most as f64);
        let own =
            fitting.filter_map(Plan::expected_seconds).take(1).map(|seconds| seconds.ceil() as u64);
        ranks.gather(own.collect())[0].first().copied().map(Duration::from_secs)
    }

    /// The same, with no more than so much `time`.
    pub(super) fn within(&self, time: Duration) -> Self {
        Self { control: self.control.clone().with_time(time), ..self.clone() }
    }

    pub(super) fn table_options(&self, place: Place) -> AnalysisOptions {
        let mut options = self.request.analysis.clone();
        options.checkpoint.take_if(|_| !self.keeps_levels() || place == Place::Nowhere);
        options.scratch = (place == Place::Disk && !self.keeps_levels())
            .then(|| self.table_folder().cloned().unwrap_or_else(temp_dir));
        if place == Place::Disk {
            options.control = self.control.clone();
        } else if !self.puzzle.rules.is_empty() && self.storage.ranks.neighbours() == 1 {
            // Without a limit, a search that may not fit stops early.
            options.memory = Some(self.control.process_bytes());
        }
        options
    }

    /// `None` if the disk has no room for it.
    pub(super) fn by_table(&self, place: Place) -> Result<Option<Bounds>, DiameterError> {
        let options = self.table_options(place);
        if let Some(folder) = options.scratch.as_ref().or(options.checkpoint.as_ref())
            && place == Place::Disk
        {
            self.control.tell(&Event::Note(format!(
                "the table goes to `{}`, as cosets would do no better",
                folder.display()
            )));
        }
        match analyze(self.puzzle, &options, self.storage.ranks) {
            Err(AnalysisError::Storage(error @ StorageError::NoRoom { .. }))
                if place == Place::Disk =>
            {
                self.control.warn(error.to_string());
                Ok(None)
            }
            analysis => Ok(Some(Bounds::of_table(analysis?.tables.remove(0)))),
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
