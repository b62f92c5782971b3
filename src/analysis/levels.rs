//! Drives an engine level by level, and checks it against the group.

use std::ops::Range;

use itertools::Itertools;
use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::bound::diameter_at_least;
use super::examples::{Level, Scrambler, classify};
use super::joint::JointBuilder;
use super::storage::check_room;
use super::{
    AnalysisError, AnalysisOptions, Coverage, Cutoff, Event, Job, Joint, Supervision, Table,
};
use crate::plan::{Engine, NotStarted, Plan, Room, Task, rank_memory};
use crate::search::{Limits, Problem, Search, Stop, Storage};
use crate::space::Symmetries;

/// A puzzle that does not fit stops before a level that is expected to pass this many positions,
/// so that its table is the same on every machine.
const PREVIEW_POSITIONS: u128 = 10_000_000;
/// The same for a table whose levels hardly grow.
const PREVIEW_LEVELS: usize = 1000;

/// A job's tables, each with its place among those asked for.
#[derive(Default)]
pub(super) struct Outcome {
    pub tables: Vec<(usize, Table)>,
    pub joint: Option<Joint>,
}

struct Run<'a> {
    job: &'a Job<'a>,
    scrambler: &'a Scrambler<'a>,
    options: &'a AnalysisOptions,
    supervision: Supervision<'a>,
    storage: &'a Storage<'a>,
    task: &'a Task<'a>,
    limits: Limits<'a>,
    /// If no plan fits: the least memory that one would.
    needed_bytes: Option<u64>,
}

impl From<Stop> for Cutoff {
    fn from(stop: Stop) -> Self {
        match stop {
            Stop::Interrupted => Self::Interrupted,
            Stop::OutOfMemory => Self::Memory,
        }
    }
}

pub(super) fn run(
    job: &Job,
    scrambler: &Scrambler,
    options: &AnalysisOptions,
    supervision: Supervision,
    storage: &Storage,
) -> Result<Outcome, AnalysisError> {
    let own = vec![rank_memory(options.memory, storage.ranks.neighbours())];
    let memory = storage.ranks.gather(own).concat().into_iter().min().expect("there is a rank");
    let limits = Limits { memory, interrupt: supervision.interrupt };
    let task = &job.task(options);
    let plans = task.plans(options.engine, Room { memory, streaming: storage.streaming() });
    let mut this =
        Run { job, scrambler, options, supervision, storage, task, limits, needed_bytes: None };
    let mut outcome = None;
    for plan in task.to_try(&plans, options.engine, memory, storage)? {
        check_room(storage, &plan)?;
        storage.settle(plan.remember(task, storage))?;
        outcome = this.attempt(&plan)?;
        if outcome.is_some() {
            break;
        }
    }
    if outcome.is_none() && job.metrics.len() == 1 {
        this.needed_bytes = Some(task.least_bytes(&plans, memory));
        outcome = this
            .attempt(&task.first_levels(options.engine))?
            .or_else(|| Some(this.not_begun(Stop::OutOfMemory)));
    }
    // What could not be done jointly is done alone, which takes less memory.
    let mut outcome = outcome.unwrap_or_default();
    for metric in outcome.tables.len()..job.metrics.len() {
        outcome
            .tables
            .extend(run(&job.only(metric), scrambler, options, supervision, storage)?.tables);
    }
    Ok(outcome)
}

impl Run<'_> {
    /// `None` if the plan turns out not to fit.
    fn attempt(&self, plan: &Plan) -> Result<Option<Outcome>, AnalysisError> {
        let (storage, is_shared) = (self.storage, plan.engine() == Engine::Matrix);
        self.tell(Event::Planned { plan, finishes: self.needed_bytes.is_none() });
        let searched = (is_shared || storage.ranks.rank() == 0).then(|| {
            match plan.set_up_at(storage, self.task, self.supervision.path, self.limits) {
                Ok(mut search) => self.tables(search.as_mut()).map(Some),
                Err(NotStarted::Stopped(Stop::OutOfMemory)) => Ok(None),
                Err(NotStarted::Stopped(stop)) => Ok(Some(self.not_begun(stop))),
                Err(NotStarted::Miscounted) => Err(self.miscounted(0)),
            }
        });
        self.tell_notes();
        // After a failure of storage, nothing that the search said counts.
        storage.settle(Ok(()))?;
        let outcome = searched.transpose()?.flatten();
        // The other ranks go on as if they had found as many tables as the first.
        let tables =
            storage.ranks.gather(outcome.iter().map(|it| it.tables.len() as u64).collect());
        Ok(tables[0].first().map(|&tables| {
            outcome.unwrap_or_else(|| {
                let mut stand_in = self.not_begun(Stop::Interrupted);
                stand_in.tables.truncate(tables as usize);
                stand_in
            })
        }))
    }

    fn tell_notes(&self) {
        self.storage
            .take_notes()
            .iter()
            .for_each(|note| (self.supervision.tell)(Event::Note(note)));
    }

    fn tell(&self, event: Event) {
        self.tell_notes();
        (self.supervision.tell)(event);
    }

    /// The first metric's table, and the second's too if the engine can go on to the joint table.
    fn tables(&self, search: &mut dyn Search) -> Result<Outcome, AnalysisError> {
        let job = self.job;
        if let Err(stop) = search.start(0) {
            return Ok(self.not_begun(stop));
        }
        let first = self.table(search, 0, None)?;
        let mut outcome = Outcome::default();
        if job.metrics.len() > 1 && first.cutoff.is_none() {
            if job.metrics[0].sequences == job.metrics[1].sequences {
                let second = Table { metric: job.metrics[1].metric.name.clone(), ..first.clone() };
                outcome.joint = JointBuilder::diagonal(&first, &second);
                outcome.tables.push((job.metrics[1].place, second));
            } else if search.start(1).is_ok() {
                let mut joint = JointBuilder::new(&first.counts, self.options.antipodes);
                let is_late = search.is_streamed();
                let second = self.table(search, 1, (!is_late).then_some(&mut joint))?;
                if second.cutoff.is_none()
                    && (!is_late || self.revisit(search, &second, &mut joint)?)
                {
                    if !joint.adds_up() {
                        return Err(self.miscounted(1));
                    }
                    outcome.joint = joint
                        .finish(job, self.for_classes(0..2).as_ref().unwrap_or(&job.symmetries));
                }
                outcome.tables.push((job.metrics[1].place, second));
            }
        }
        outcome.tables.insert(0, (job.metrics[0].place, first));
        Ok(outcome)
    }

    /// Fills `joint` once the `second` metric has ended. False if the levels were not all kept.
    fn revisit(
        &self,
        search: &mut dyn Search,
        second: &Table,
        joint: &mut JointBuilder,
    ) -> Result<bool, AnalysisError> {
        for distance in 0..second.counts.len() {
            if search.revisit(distance).is_err() {
                return Ok(false);
            }
            joint.add(&Level { job: self.job, search, metric: 1, distance }, self.scrambler)?;
        }
        Ok(true)
    }

    fn table(
        &self,
        search: &mut dyn Search,
        metric: usize,
        mut joint: Option<&mut JointBuilder>,
    ) -> Result<Table, AnalysisError> {
        let (job, total) = (self.job, &self.job.total);
        let (mut counts, mut reached) = (vec![1], 1);
        loop {
            let level = Level { job, search, metric, distance: counts.len() - 1 };
            self.tell(Event::Level {
                metric: &job.metrics[metric].metric.name,
                depth: level.distance,
                reached,
                total,
            });
            if let Some(joint) = &mut joint {
                joint.add(&level, self.scrambler)?;
            }
            if total.to_u64() == Some(reached) {
                let positions = search.newest_positions(None, self.options.antipodes);
                let mut antipodes = self.scrambler.examples(&level, &positions)?;
                if search.advance().is_ok_and(|beyond| beyond > 0) {
                    return Err(self.miscounted(metric));
                }
                let (table, symmetries) = self.bare_table(metric, counts, None);
                let listed = positions.iter().zip(&mut antipodes);
                classify(listed, &job.problem.reduced.coloring, &symmetries);
                return Ok(Table { antipodes, ..table });
            }
            let cutoff = match self
                .planned_cutoff(&counts)
                .map_or_else(|| search.advance().map_err(Cutoff::from), Err)
            {
                Ok(count) if count == 0 || BigUint::from(reached) + count > *total => {
                    return Err(self.miscounted(metric));
                }
                Ok(count) => {
                    counts.push(count);
                    reached += count;
                    continue;
                }
                Err(Cutoff::Memory) => self
                    .needed_bytes
                    .map_or(Cutoff::Memory, |needed_bytes| Cutoff::Size { needed_bytes }),
                Err(cutoff) => cutoff,
            };
            return Ok(self.bare_table(metric, counts, Some(cutoff)).0);
        }
    }

    /// Why not to go on after `counts`, even with memory to spare.
    fn planned_cutoff(&self, counts: &[u64]) -> Option<Cutoff> {
        if let Some(max_depth) = self.options.max_depth {
            return (counts.len() > max_depth).then_some(Cutoff::Depth);
        }
        let (&[.., before, last], needed_bytes) = (counts, self.needed_bytes?) else { return None };
        let expected = u128::from(last) * u128::from(last) / u128::from(before);
        let is_enough = u128::from(counts.iter().sum::<u64>()) + expected > PREVIEW_POSITIONS
            || counts.len() > PREVIEW_LEVELS;
        is_enough.then_some(Cutoff::Size { needed_bytes })
    }

    /// Those of this metric alone, which may be more than the job's.
    fn symmetries(&self, metric: usize) -> Symmetries {
        match &self.job.problem.metrics[..] {
            [_] => self.job.symmetries.clone(),
            metrics => Symmetries::find(&self.job.problem.reduced, &metrics[metric..=metric]),
        }
    }

    /// Those that put positions into one class, in these metrics together, unless all do.
    fn for_classes(&self, places: Range<usize>) -> Option<Symmetries> {
        let Problem { reduced, metrics: terms } = &self.job.problem;
        let metrics = self.job.metrics[places.clone()].iter().map(|it| it.metric).collect_vec();
        Symmetries::for_classes(self.scrambler.puzzle, reduced, &metrics, &terms[places])
    }

    /// A table with no antipodes, and the symmetries that would put them into classes.
    fn bare_table(
        &self,
        metric: usize,
        counts: Vec<u64>,
        cutoff: Option<Cutoff>,
    ) -> (Table, Symmetries) {
        let (symmetries, fewer) = (self.symmetries(metric), self.for_classes(metric..metric + 1));
        let table = Table {
            metric: self.job.metrics[metric].metric.name.clone(),
            total: Some(self.job.total.clone()),
            coverage: Coverage::Unknown,
            diameter_at_least: diameter_at_least(
                &counts,
                &self.job.total,
                &self.job.problem.metrics[metric],
            ),
            counts,
            cutoff,
            antipodes: Vec::new(),
            symmetries: symmetries.order(),
            symmetries_complete: symmetries.is_whole(),
            class_symmetries: fewer.as_ref().unwrap_or(&symmetries).order(),
        };
        (table, fewer.unwrap_or(symmetries))
    }

    fn not_begun(&self, stop: Stop) -> Outcome {
        let table = |metric| self.bare_table(metric, vec![1], Some(stop.into())).0;
        let tables =
            self.job.metrics.iter().enumerate().map(|(metric, each)| (each.place, table(metric)));
        Outcome { tables: tables.collect(), joint: None }
    }

    fn miscounted(&self, metric: usize) -> AnalysisError {
        AnalysisError::Miscounted(self.job.metrics[metric].metric.name.clone())
    }
}
