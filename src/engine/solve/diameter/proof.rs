//! Covers the cosets, in passes, until each one's bound is the lower bound.
//!
//! A coset is spread until it has passed the lower bound and has few positions left. The solver settles
//! those, and is the only one to raise the lower bound. A coset that was spread beyond the bound is
//! marked a level deeper if that may help. Otherwise it keeps its higher bound until the next pass,
//! which allows more marks and more positions left.

use std::collections::VecDeque;
use std::ops::ControlFlow;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use fastrand::Rng;
use itertools::Itertools;
use num_bigint::BigUint;
use puzzengine_model::lean::{LeanSorted, par_map};
use puzzengine_model::wording::{counted, grouped};
use puzzengine_model::{Activity, Event, Position};
use puzzengine_search::cosets::{BoardKind, Cosets, Covered, Entry, Findings, Record};

use super::farthest::Farthest;
use super::pace::Pace;
use super::setting::Setting;
use super::{Bounds, DiameterError, Forecast, Progress, Unfinished};

/// In the first pass a coset may leave so many positions. Each takes a few milliseconds and a few
/// bytes of the record.
const QUOTA: usize = 48;
/// Marks may be so many times as dense as usual. Each pass allows as many times more of them, and of
/// positions left.
const EFFORT: f64 = 10.0;
/// A level more of marks seldom leaves fewer than one in so many of the positions.
const HOPE: usize = 4000;
/// So many of the last positions that spreading reaches beyond the lower bound go to the solver too.
const SUSPECTS: usize = 8;
/// A coset is worth so many marks however small it is, and so many tell how hard it is.
const LEAST_MARKS: f64 = 3000.0;
const TELLING_MARKS: f64 = 500.0;
/// So many random positions give the first lower bound.
const RANDOM_POSITIONS: usize = 4;
/// Each lane takes about so many positions between two additions to the record.
const BATCH_POSITIONS: u64 = 30_000_000_000;
const MAX_BATCH: u64 = 64;
/// A subgroup is poor if its first cosets need more than so many terms beyond the lower bound.
const POOR_GAP: usize = 3;
/// A forecast covers cosets in groups of a few, for so long or until it has so many.
const FORECAST_TIME: Duration = Duration::from_secs(10);
const FORECAST_COSETS: usize = 32;

pub(super) struct Proof<'a> {
    setting: &'a Setting<'a>,
    pub cosets: Cosets<'a>,
    pub farthest: Farthest<'a>,
    record: Record<'a>,
    is_recorded: bool,
    /// For each class, the best that is known.
    results: Vec<Option<Outcome>>,
}

#[derive(Clone, Copy)]
struct Outcome {
    bound: usize,
    /// The last that has tried it.
    pass: u32,
    left: usize,
}

pub(super) enum Ending {
    Met,
    PartDone,
    /// The subgroup is not worth going on with.
    Poor,
}

/// A class, and the depth of its marks.
#[derive(Clone, Copy)]
struct Task {
    class: usize,
    depth: usize,
}

/// What spreading has made of a task.
#[derive(Default)]
struct Attempt {
    /// The level at which few were left, unless none came soon enough.
    level: Option<usize>,
    left: Vec<Position>,
    suspects: Vec<Position>,
    /// Whether so few were left at the lower bound that more marks may reach them.
    has_hope: bool,
}

/// One pass over some classes.
struct Pass {
    number: u32,
    waiting: VecDeque<usize>,
    /// Tasks that are to be done again, deeper.
    again: Vec<Task>,
    pace: Pace,
    /// The least number of terms by which a coset has passed the lower bound.
    gap: usize,
}

impl Pass {
    fn new(number: u32, waiting: impl Iterator<Item = usize>) -> Self {
        Self {
            number,
            waiting: waiting.collect(),
            again: Vec::new(),
            pace: Pace::default(),
            gap: usize::MAX,
        }
    }

    fn len(&self) -> usize {
        self.waiting.len() + self.again.len()
    }

    fn effort(&self) -> f64 {
        EFFORT.powi(self.number as i32)
    }
}

impl<'a> Proof<'a> {
    /// It goes on from `findings`, with the subgroup that has most of them.
    pub(super) fn new(
        setting: &'a Setting<'a>,
        findings: &Findings,
        is_recorded: bool,
    ) -> Result<Self, DiameterError> {
        let Setting { job, control, .. } = setting;
        if job.problem().has_guards() {
            return Err(DiameterError::Blocked);
        }
        let cosets = match findings.entries.iter().max_by_key(|it| it.1.len()) {
            Some((terms, _)) => Cosets::of_terms(job, terms, control)?,
            None => Cosets::choose(job, control)?,
        };
        if findings.entries.len() > 1 {
            control.warn("the record has several subgroups, as when parts differ in `--memory`; only the cosets of one are used".into());
        }
        let farthest = Farthest::new(setting, cosets.bytes(control))?;
        let results = vec![None; cosets.classes().len()];
        let mut proof =
            Self { setting, cosets, farthest, record: setting.record(), is_recorded, results };
        for (terms, entries) in &findings.entries {
            let is_own = terms == proof.cosets.terms();
            for entry in entries.iter().filter(|it| is_own || matches!(it, Entry::Shortest { .. }))
            {
                proof.absorb(entry)?;
            }
        }
        Ok(proof)
    }

    fn absorb(&mut self, entry: &Entry) -> Result<(), DiameterError> {
        let problem = self.setting.job.problem();
        match entry {
            Entry::Shortest { shortest } => _ = self.farthest.note(shortest),
            Entry::Covered(covered) => {
                let class = self.cosets.class_of(&covered.coset.position(problem));
                let known = &mut self.results[class.ok_or(DiameterError::Miscounted)?];
                let new = Outcome {
                    bound: covered.bound(problem),
                    pass: covered.pass,
                    left: covered.left.len(),
                };
                let best = known.filter(|it| it.bound <= new.bound).unwrap_or(new);
                *known =
                    Some(Outcome { pass: known.map_or(0, |it| it.pass).max(new.pass), ..best });
            }
        }
        Ok(())
    }

    fn is_open(&self, class: usize) -> bool {
        self.results[class].is_none_or(|it| it.bound > self.farthest.distance)
    }

    /// The first pass that some open class has not had.
    fn next_pass(&self) -> Option<u32> {
        let open = (0..self.results.len()).filter(|&class| self.is_open(class));
        open.map(|class| self.results[class].map_or(0, |it| it.pass + 1)).min()
    }

    /// The classes of this part that are due in a `pass`, the hardest first.
    fn due(&mut self, pass: u32) -> Result<Vec<usize>, DiameterError> {
        let (part, parts) = self.setting.request.part.unwrap_or((1, 1));
        let is_due = |&class: &usize| {
            self.is_open(class) && self.results[class].is_none_or(|it| it.pass < pass)
        };
        let due = (part - 1..self.results.len()).step_by(parts).filter(is_due).collect_vec();
        let depth =
            self.cosets.deepest(TELLING_MARKS / self.cosets.mean_size(), self.most_depth())?;
        let (cosets, control) = (&self.cosets, &self.setting.control);
        let nearness = |&class: &usize| {
            control.go_on().map(|()| cosets.nearness(&cosets.classes()[class], depth))
        };
        let nearness: Vec<f64> = par_map(&due, nearness).into_iter().try_collect()?;
        Ok(due
            .into_iter()
            .zip(nearness)
            .lean_sorted_by(|a, b| a.1.total_cmp(&b.1))
            .map(|it| it.0)
            .collect())
    }

    /// Marks at the lower bound itself would not be looked at before the level after it.
    fn most_depth(&self) -> usize {
        self.farthest.distance.saturating_sub(1)
    }

    /// The density of marks that take about as long as spreading them, times `effort`.
    fn density(&self, effort: f64) -> f64 {
        let usual = match self.cosets.board_kind() {
            BoardKind::Zigzag => 0.03,
            BoardKind::Matrix | BoardKind::Planes => 0.001,
            BoardKind::Keys => 0.3,
        };
        effort * f64::max(usual, LEAST_MARKS / self.cosets.mean_size())
    }

    /// Gives the lower bound a start, and adds its position to `entries`.
    fn begin(&mut self, entries: &mut Vec<Entry>) -> Result<(), DiameterError> {
        let (job, rng) = (&self.setting.job, &mut Rng::with_seed(1));
        let wanted = if self.farthest.witnesses.is_empty() { RANDOM_POSITIONS } else { 0 };
        let positions = (0..wanted).map(|_| job.random_position(rng)).collect_vec();
        self.farthest.settle(&positions, 0, entries).map(drop)
    }

    pub(super) fn run(&mut self, mut may_give_up: bool) -> Result<Ending, DiameterError> {
        let Setting { storage, control, request, .. } = self.setting;
        let (rank, ranks) = (storage.ranks.rank(), storage.ranks.ranks());
        let Progress { done, classes, .. } = self.progress();
        if done > 0 {
            let (done, classes) = (grouped(&done.into()), counted(classes, "coset"));
            control.tell(&Event::Note(format!(
                "going on from the record, which has {done} of {classes}"
            )));
        }
        let (mut entries, mut least_pass) = (Vec::new(), 0);
        let begun = self.begin(&mut entries);
        self.setting.agree_on(begun)?;
        while let Some(number) = self.next_pass().map(|next| next.max(least_pass)) {
            let due = self.due(number);
            let due = self.setting.agree_on(due)?;
            let (classes, mut pass) =
                (due.len(), Pass::new(number, due.into_iter().skip(rank).step_by(ranks)));
            // Batches start small, while the lower bound is likely to rise.
            let full = (BATCH_POSITIONS / self.progress().largest).clamp(1, MAX_BATCH) as usize;
            for each in std::iter::successors(Some(1), |each| Some(full.min(2 * each))) {
                let done = self.batch(&mut pass, each * self.cosets.lanes(), &mut entries);
                let all = storage.ranks.gather(vec![pass.len() as u64, self.is_poor(&pass).into()]);
                if std::mem::take(&mut may_give_up) && all.iter().any(|words| words[1] == 1) {
                    return self.setting.agree_on(done).map(|()| Ending::Poor);
                }
                self.publish(std::mem::take(&mut entries))?;
                self.setting.agree_on(done)?;
                let done = classes - all.iter().map(|words| words[0] as usize).sum::<usize>();
                let activity = Activity::Cosets { done, classes, at_least: self.farthest.distance };
                control.report(activity, done as f64 / classes.max(1) as f64);
                if done == classes {
                    break;
                }
            }
            if request.part.is_some_and(|(_, parts)| parts > 1) && self.next_pass().is_some() {
                return Ok(Ending::PartDone);
            }
            least_pass = number + 1;
        }
        Ok(Ending::Met)
    }

    fn is_poor(&self, pass: &Pass) -> bool {
        pass.gap != usize::MAX && pass.gap > POOR_GAP * self.setting.job.problem().greatest_cost()
    }

    /// Lets all ranks learn each one's `entries`, and the first one record them.
    fn publish(&mut self, entries: Vec<Entry>) -> Result<(), DiameterError> {
        let Setting { storage, request, .. } = self.setting;
        let terms = self.cosets.terms().to_vec();
        let all = storage.share(&self.record.lines(&terms, &entries));
        let all: Option<Vec<_>> =
            all.iter().flat_map(|it| it.lines()).map(|it| self.record.entry(&terms, it)).collect();
        let all = all.ok_or(DiameterError::Miscounted)?;
        all.iter().try_for_each(|entry| self.absorb(entry))?;
        let is_writer = self.is_recorded && storage.ranks.rank() == 0 && !all.is_empty();
        let folder = request.analysis.checkpoint.as_deref().filter(|_| is_writer);
        let written =
            folder.map(|it| self.record.add(&Record::path(it, request.part), &terms, &all));
        Ok(storage.settle(written.unwrap_or(Ok(())))?)
    }

    /// Does up to so many tasks of `pass`. What is finished is in `entries`, even after a stop.
    fn batch(
        &mut self,
        pass: &mut Pass,
        size: usize,
        entries: &mut Vec<Entry>,
    ) -> Result<(), DiameterError> {
        let usual = self.cosets.deepest(self.density(pass.effort()), self.most_depth())?;
        let may_save =
            usual > 0 && self.cosets.density(usual) > self.density(pass.effort()) / EFFORT;
        let mut tasks = std::mem::take(&mut pass.again);
        while tasks.len() < size
            && let Some(class) = pass.waiting.pop_front()
        {
            if self.is_open(class) {
                tasks.push(Task {
                    class,
                    depth: usual - usize::from(may_save && pass.pace.saves_a_level()),
                });
            }
        }
        let (quota, lanes) = ((QUOTA as f64 * pass.effort()) as usize, self.cosets.lanes());
        // The longest come first, so that the lanes end together.
        let tasks = tasks
            .into_iter()
            .lean_sorted_by_key(|it| (it.depth, self.cosets.classes()[it.class].size));
        let queue = Mutex::new(tasks.collect_vec());
        let next = || queue.lock().expect("no thread has panicked").pop();
        let (cosets, setting, target) = (&self.cosets, self.setting, self.farthest.distance);
        let lane = |_| {
            std::iter::from_fn(next)
                .map(|task| (task, attempt(cosets, setting, task, target, quota)))
                .collect_vec()
        };
        let (mut attempts, mut failure) = (Vec::new(), Ok(()));
        for (task, attempt) in
            par_map(0..lanes, lane).into_iter().flatten().lean_sorted_by_key(|it| it.0.class)
        {
            match attempt {
                Ok(attempt) => attempts.push((task, attempt)),
                Err(error) => failure = Err(error),
            }
        }
        if failure.is_err() {
            attempts.retain(|(_, it)| {
                it.level.is_some() && it.left.is_empty() && it.suspects.is_empty()
            });
        }

        let positions = attempts
            .iter()
            .flat_map(|(_, it)| it.left.iter().chain(&it.suspects))
            .cloned()
            .collect_vec();
        let mut ways = self.farthest.settle(&positions, pass.len(), entries)?.into_iter();
        for (Task { class, depth }, Attempt { level, left, suspects, has_hope }) in attempts {
            let mut left = ways.by_ref().take(left.len() + suspects.len()).collect_vec();
            left.truncate(left.len() - suspects.len());
            let gap = level.map_or(usize::MAX - 1, |it| it.saturating_sub(self.farthest.distance));
            pass.gap = pass.gap.min(gap);
            if depth < usual {
                pass.pace.learn(gap == 0);
            }
            // A bound that has just risen may leave far fewer.
            let is_hopeful =
                has_hope || level.is_none() || depth < usual || self.farthest.distance > target;
            let most = (depth + 1).min(self.most_depth());
            if gap > 0
                && is_hopeful
                && self.cosets.deepest(self.density(EFFORT * pass.effort()), most)? > depth
            {
                pass.again.push(Task { class, depth: depth + 1 });
            } else if let Some(spread) = level {
                let coset = &self.cosets.classes()[class];
                let (size, copies, pass) = (coset.size, coset.copies, pass.number);
                entries.push(Entry::Covered(Covered {
                    coset: coset.way.clone(),
                    size,
                    copies,
                    pass,
                    marked: depth,
                    spread,
                    left,
                }));
            }
        }
        failure
    }

    /// Times a few cosets of all degrees of hardness. `None` if it `may_give_up`, and does.
    pub(super) fn forecast(mut self, may_give_up: bool) -> Result<Option<Forecast>, DiameterError> {
        let (progress, lanes, entries) = (self.progress(), self.cosets.lanes(), &mut Vec::new());
        self.begin(entries)?;
        let number = self.next_pass().unwrap_or(0);
        let due = self.due(number)?;
        let finish = |proof: &mut Self, classes: &[usize], entries: &mut Vec<Entry>| {
            let mut pass = Pass::new(number, classes.iter().copied());
            while pass.len() > 0 {
                proof.batch(&mut pass, classes.len(), entries)?;
            }
            Ok::<_, DiameterError>(pass)
        };
        // The hardest raise the lower bound, and have the tables built.
        let first = finish(&mut self, &due[..lanes.min(due.len())], entries)?;
        if may_give_up && self.is_poor(&first) {
            return Ok(None);
        }
        let mut sample = (0..FORECAST_COSETS)
            .filter_map(|it| due.get((2 * it + 1) * due.len() / (2 * FORECAST_COSETS)))
            .copied()
            .dedup()
            .collect_vec();
        Rng::with_seed(0).shuffle(&mut sample);
        let (started, mut sampled) = (Instant::now(), 0);
        entries.clear();
        while sampled < sample.len() && (sampled == 0 || started.elapsed() < FORECAST_TIME) {
            let group = &sample[sampled..sample.len().min(2 * sampled + lanes)];
            finish(&mut self, group, entries)?;
            sampled += group.len();
        }
        let size = |classes: &[usize]| {
            classes.iter().map(|&it| self.cosets.classes()[it].size as f64).sum::<f64>()
        };
        let seconds =
            started.elapsed().as_secs_f64() * size(&due) / size(&sample[..sampled]).max(1.0);
        entries.iter().try_for_each(|entry| self.absorb(entry))?;
        let loose = sample[..sampled].iter().filter(|&&class| self.is_open(class)).count();
        Ok(Some(Forecast::Cosets {
            progress,
            lower: self.farthest.distance,
            sampled,
            loose,
            seconds,
        }))
    }

    pub(super) fn progress(&self) -> Progress {
        let (Setting { puzzle, job, .. }, classes) = (self.setting, self.cosets.classes());
        let done = classes
            .iter()
            .zip(&self.results)
            .filter_map(|(coset, result)| Some((coset, (*result)?)));
        Progress {
            subgroup: self
                .cosets
                .terms()
                .iter()
                .map(|&it| puzzle.write_term(&job.sequences()[it]))
                .collect(),
            board: self.cosets.board_kind(),
            cosets: classes.iter().map(|it| it.copies).sum(),
            classes: classes.len(),
            largest: classes.iter().map(|it| it.size).max().unwrap_or(1),
            done: done.clone().count(),
            within: done.clone().map(|it| it.1.bound).max().unwrap_or(0),
            left: done.clone().map(|it| it.1.left).sum(),
            covered: done.map(|(coset, _)| BigUint::from(coset.size) * coset.copies).sum(),
        }
    }

    pub(super) fn bounds(&self, unfinished: Option<Unfinished>) -> Result<Bounds, DiameterError> {
        let (Setting { job, request, .. }, progress) = (self.setting, self.progress());
        let upper = (progress.covered == *job.positions()).then_some(progress.within as u64);
        let lower = self.farthest.distance;
        // A position that the solver has proven farther than its coset's bound would show a fault.
        let is_within = |way: &puzzengine_search::cosets::Way| {
            let class = self.cosets.class_of(&way.position(job.problem()));
            class.is_some_and(|class| self.results[class].is_none_or(|it| it.bound >= lower))
        };
        let has_met = upper == Some(lower as u64);
        if !self.farthest.witnesses.iter().all(is_within) || (unfinished.is_none() && !has_met) {
            return Err(DiameterError::Miscounted);
        }
        Ok(Bounds {
            upper,
            farthest: job.examples(&self.farthest.witnesses, request.analysis.antipodes)?,
            cosets: Some(progress),
            ..self.setting.bounds(lower, unfinished.filter(|_| !has_met))
        })
    }
}

/// Spreads a coset to the `target` level, and on until no more than `quota` positions are left.
fn attempt(
    cosets: &Cosets,
    setting: &Setting,
    task: Task,
    target: usize,
    quota: usize,
) -> Result<Attempt, DiameterError> {
    let (mut attempt, hope) =
        (Attempt::default(), quota.saturating_mul(HOPE).min(quota.saturating_add(1 << 20)));
    let last = 2 * target + 8 * setting.job.problem().greatest_cost();
    cosets.cover(
        &cosets.classes()[task.class],
        (task.depth, false),
        &setting.control,
        &mut |level, board| {
            let (allowed, counted) = match level.cmp(&target) {
                std::cmp::Ordering::Less => (0, 1),
                std::cmp::Ordering::Equal => (quota, hope),
                std::cmp::Ordering::Greater => (quota, quota.saturating_add(1)),
            };
            let mut left = board.left(counted, allowed);
            attempt.has_hope |= level == target && left.count < hope;
            if left.count <= allowed {
                (attempt.level, attempt.left) = (Some(level), left.positions);
                return ControlFlow::Break(());
            }
            left.positions.truncate(SUSPECTS);
            attempt.suspects = left.positions;
            if level < last { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        },
    )?;
    Ok(attempt)
}
