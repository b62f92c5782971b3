//! Covers the cosets, in passes, until each one's bound is the lower bound.
//!
//! A coset is spread until it has passed the lower bound and has few positions left. The solver settles
//! those, and is the only one to raise the lower bound. A coset that was spread beyond the bound keeps
//! its higher one until a later pass does better.

use std::path::Path;

use fastrand::Rng;
use itertools::Itertools;
use puzzengine_model::wording::{counted, grouped};
use puzzengine_model::{Activity, Event};
use puzzengine_search::cosets::{Cosets, Entry, Findings, Record, Way};

use super::farthest::Farthest;
use super::ledger::{Ledger, Remainder};
use super::pass::Pass;
use super::setting::Setting;
use super::{Bounds, DiameterError, Progress, Unfinished};

/// So many random positions and symmetric ones give the first lower bound.
const RANDOM_POSITIONS: usize = 4;
const SYMMETRIC_POSITIONS: f64 = 1000.0;
/// A lower bound that is one short makes cosets many times as hard. So a proof that has covered so many
/// positions, and has as many ahead, tries so many times as many symmetric ones.
const LONG_PROOF: u64 = 10_000_000_000;
const WIDE_HUNT: f64 = 16.0;
/// A subgroup is poor if its first cosets need more than so many terms beyond the lower bound.
const POOR_GAP: usize = 3;
/// Another pass of the same effort is worth while after one that has lowered one in so many bounds.
const GAINFUL: usize = 20;

pub(super) struct Proof<'a> {
    pub setting: &'a Setting<'a>,
    pub cosets: Cosets<'a>,
    pub farthest: Farthest<'a>,
    pub ledger: Ledger,
    record: Record<'a>,
    is_recorded: bool,
}

pub(super) enum Ending {
    Met,
    PartDone,
    /// The subgroup is not worth going on with.
    Poor,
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
        let (classes, own) = (cosets.classes().len(), cosets.terms().to_vec());
        let mut proof = Self {
            setting,
            farthest: Farthest::new(setting, cosets.bytes(control))?,
            ledger: Ledger::new(classes, cosets.room_for_lists()),
            cosets,
            record: setting.record(),
            is_recorded,
        };
        let usable = findings.entries.iter().flat_map(|(terms, entries)| {
            let is_own = *terms == own;
            entries.iter().filter(move |it| is_own || matches!(it, Entry::Shortest { .. }))
        });
        proof.absorb(usable)?;
        Ok(proof)
    }

    pub(super) fn absorb<'e>(
        &mut self,
        entries: impl Iterator<Item = &'e Entry>,
    ) -> Result<(), DiameterError> {
        let problem = self.setting.job.problem();
        let class_of = |way: &Way| {
            self.cosets.class_of(&way.position(problem)).ok_or(DiameterError::Miscounted)
        };
        // Lists come last, so that those of finished cosets take no room.
        let (lists, others): (Vec<_>, Vec<_>) =
            entries.partition(|it| matches!(it, Entry::Waiting(_)));
        for entry in others.into_iter().chain(lists) {
            match entry {
                Entry::Shortest { shortest } => _ = self.farthest.note(shortest),
                Entry::Covered(it) => {
                    let class = class_of(&it.coset)?;
                    self.ledger.add((class, &self.cosets.classes()[class]), it.bound(problem), it);
                }
                Entry::Waiting(it) if it.images != self.cosets.images_fingerprint(&it.waiting) => {}
                Entry::Waiting(it) => self
                    .ledger
                    .keep(class_of(&it.waiting)?, Remainder::of(it, self.cosets.key_words())),
            }
        }
        Ok(())
    }

    /// Takes up the lists in the checkpoint's folder, as far as there is room and time.
    pub(super) fn read_lists(&mut self) -> Result<(), DiameterError> {
        let Setting { request, storage, control, .. } = self.setting;
        let folder = request.analysis.checkpoint.as_deref().filter(|_| storage.ranks.rank() == 0);
        let lines = folder.into_iter().flat_map(Record::lists).filter(|line| !line.is_empty());
        let mut lines = lines.take_while(|_| control.go_on().is_ok());
        loop {
            let line = storage.announce(&lines.next().unwrap_or_default());
            if line.is_empty() {
                return Ok(());
            }
            self.absorb(self.record.entry(self.cosets.terms(), &line).iter())?;
        }
    }

    pub(super) fn is_open(&self, class: usize) -> bool {
        self.ledger.bound(class) > self.farthest.distance
    }

    fn open(&self) -> impl Iterator<Item = usize> {
        (0..self.cosets.classes().len()).filter(|&class| self.is_open(class))
    }

    fn is_due(&self, class: usize, pass: u32) -> bool {
        self.ledger.best[class].is_none_or(|it| it.pass < pass)
    }

    /// Its number and its effort. It is the record's last, unless that has had all classes.
    pub(super) fn first_pass(&self) -> (u32, u32) {
        let Ledger { pass, effort, .. } = self.ledger;
        let is_unfinished = self.open().any(|class| self.ledger.best[class].is_none());
        if is_unfinished { (pass, effort) } else { (pass + 1, effort + u32::from(self.is_part())) }
    }

    fn is_part(&self) -> bool {
        self.setting.request.part.is_some_and(|(_, parts)| parts > 1)
    }

    /// This process's share of the classes of a `pass`, in the order to take them.
    pub(super) fn due(&mut self, pass: u32, effort: u32) -> Result<Vec<usize>, DiameterError> {
        let ((part, parts), ranks) =
            (self.setting.request.part.unwrap_or((1, 1)), self.setting.storage.ranks);
        let is_own = |class: usize| {
            (class % parts, class / parts % ranks.ranks()) == (part - 1, ranks.rank())
        };
        let due = self.open().filter(|&class| is_own(class) && self.is_due(class, pass)).collect();
        self.in_order(due, effort)
    }

    /// Tries random and symmetric positions for the lower bound, and adds the farthest to `entries`.
    /// It takes so many `times` the usual number.
    pub(super) fn hunt(
        &mut self,
        times: f64,
        entries: &mut Vec<Entry>,
    ) -> Result<(), DiameterError> {
        let (Setting { job, control, storage, .. }, rng) = (self.setting, &mut Rng::with_seed(1));
        let most = SYMMETRIC_POSITIONS * times;
        let symmetric =
            job.symmetric_positions(most.min(self.cosets.most_listed() as f64) as usize, control)?;
        let own = symmetric.into_iter().skip(storage.ranks.rank()).step_by(storage.ranks.ranks());
        let positions =
            (0..RANDOM_POSITIONS).map(|_| job.random_position(rng)).chain(own).collect_vec();
        self.farthest.settle(&positions, 0, 0, entries).map(drop)
    }

    pub(super) fn run(&mut self, mut may_give_up: bool) -> Result<Ending, DiameterError> {
        let (Setting { storage, control, .. }, Progress { done, classes, .. }) =
            (self.setting, self.progress());
        if done > 0 {
            let (done, classes) = (grouped(&done.into()), counted(classes, "coset"));
            control.tell(&Event::Note(format!(
                "going on from the record, which has {done} of {classes}"
            )));
        }
        if self.is_part() && self.setting.request.analysis.checkpoint.is_none() {
            control.warn("without `--checkpoint`, a part leaves no record to merge".into());
        }
        self.read_lists()?;
        let ((mut number, mut effort), mut entries) = (self.first_pass(), Vec::new());
        let mut hunted = (done > 0).then_some(effort / 2);
        let mut was_long = self.is_long();
        while self.open().next().is_some() {
            let is_hunt = hunted.replace(effort / 2) != Some(effort / 2);
            let due = if is_hunt { self.hunt(Pass::growth(effort), &mut entries) } else { Ok(()) }
                .and_then(|()| self.due(number, effort));
            let mut pass = Pass::new(number, effort, self.setting.agree_on(due)?.into_iter());
            let queued = |pass: &Pass| {
                storage.ranks.gather(vec![pass.queue.len() as u64]).concat().iter().sum::<u64>()
                    as usize
            };
            let (classes, before) =
                (queued(&pass), self.open().map(|it| (it, self.ledger.bound(it))).collect_vec());
            loop {
                let mut batch = self.batch(&mut pass, &mut entries);
                if !was_long && self.is_long() {
                    was_long = true;
                    batch = batch.and_then(|()| self.hunt(WIDE_HUNT, &mut entries));
                }
                if std::mem::take(&mut may_give_up) {
                    // A record would bind later runs to cosets, so there is none before one has ended.
                    self.setting.agree_on(batch.clone())?;
                    if self.is_poor(&pass) {
                        return Ok(Ending::Poor);
                    }
                }
                self.publish(std::mem::take(&mut entries))?;
                self.setting.agree_on(batch)?;
                let done = classes - queued(&pass);
                let activity = Activity::Cosets {
                    pass: number as usize + 1,
                    done,
                    classes,
                    at_least: self.farthest.distance,
                };
                control.report(activity, done as f64 / classes.max(1) as f64);
                if done == classes {
                    break;
                }
            }
            if self.is_part() && self.open().next().is_some() {
                return Ok(Ending::PartDone);
            }
            let lowered =
                before.iter().filter(|&&(class, bound)| self.ledger.bound(class) < bound).count();
            let is_gainful =
                self.cosets.has_images_elsewhere() && lowered * GAINFUL >= before.len();
            (number, effort) = (number + 1, effort + u32::from(!is_gainful));
        }
        self.folder().into_iter().for_each(|folder| self.record.drop_lists(folder));
        Ok(Ending::Met)
    }

    fn is_long(&self) -> bool {
        let covered = &self.ledger.covered;
        *covered >= LONG_PROOF.into() && self.setting.job.positions() - covered >= LONG_PROOF.into()
    }

    /// Whether the first batch of `pass` has stayed far above the lower bound.
    pub(super) fn is_poor(&self, pass: &Pass) -> bool {
        let most = POOR_GAP * self.setting.job.problem().greatest_cost();
        self.setting.agree(pass.gap.is_some_and(|gap| gap > most))
    }

    /// Lets all ranks learn each one's `entries`, and the first one record them.
    fn publish(&mut self, mut entries: Vec<Entry>) -> Result<(), DiameterError> {
        let Setting { storage, request, .. } = self.setting;
        let terms = self.cosets.terms().to_vec();
        if storage.ranks.ranks() > 1 {
            let all = storage.share(&self.record.lines(&terms, entries.iter()));
            let all = all.iter().flat_map(|it| it.lines()).map(|it| self.record.entry(&terms, it));
            entries = all.collect::<Option<_>>().ok_or(DiameterError::Miscounted)?;
        }
        self.absorb(entries.iter())?;
        let written =
            self.folder().map(|folder| self.record.add((folder, request.part), &terms, &entries));
        Ok(storage.settle(written.unwrap_or(Ok(())))?)
    }

    /// Where this process keeps the record, if it does.
    fn folder(&self) -> Option<&'a Path> {
        let is_writer = self.is_recorded && self.setting.storage.ranks.rank() == 0;
        self.setting.request.analysis.checkpoint.as_deref().filter(|_| is_writer)
    }

    pub(super) fn progress(&self) -> Progress {
        let (Setting { puzzle, job, .. }, classes) = (self.setting, self.cosets.classes());
        let done = self.ledger.best.iter().flatten();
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
            within: done.clone().map(|it| it.bound).max().unwrap_or(0),
            solved: done.clone().map(|it| it.solved).sum(),
            elsewhere: done.map(|it| it.elsewhere).sum(),
            covered: self.ledger.covered.clone(),
        }
    }

    pub(super) fn bounds(&self, unfinished: Option<Unfinished>) -> Result<Bounds, DiameterError> {
        let (Setting { job, request, .. }, progress) = (self.setting, self.progress());
        let upper = (progress.covered == *job.positions()).then_some(progress.within as u64);
        let lower = self.farthest.distance;
        // A position that the solver has proven farther than its coset's bound would show a fault.
        let is_within = |way: &Way| {
            let class = self.cosets.class_of(&way.position(job.problem()));
            class.is_some_and(|class| self.ledger.bound(class) >= lower)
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
