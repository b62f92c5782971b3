//! One pass over the cosets whose bounds are above the lower bound.
//!
//! The *effort* of a pass is raised when more passes at the present one would gain little. An odd
//! effort allows more positions to be left, and an even one allows more marks.

use std::collections::VecDeque;
use std::sync::Mutex;

use itertools::Itertools;
use puzzengine_model::Position;
use puzzengine_model::lean::{LeanSorted, par_map};
use puzzengine_search::cosets::{BoardKind, Covered, Entry};

use super::DiameterError;
use super::attempt::{Attempt, Remainder, Terms};
use super::proof::Proof;

/// At first a coset may leave so many positions for the solver. Each takes a few milliseconds, and a
/// byte of the record for each term.
const QUOTA: f64 = 32.0;
const QUOTA_GROWTH: f64 = 4.0;
const MARK_GROWTH: f64 = 10.0;
/// A coset is worth so many marks however small it is, and so many tell how hard it is.
const LEAST_MARKS: f64 = 3000.0;
const TELLING_MARKS: f64 = 1000.0;
/// The most positions of one coset that are kept, where other cosets may come to have their images.
const MAX_KEPT: usize = 1 << 19;
/// The solver tries about so many of the last positions to be reached, in all cosets together.
const SUSPECTS: f64 = 256.0;
/// Each lane takes about so many positions between two additions to the record.
const BATCH_POSITIONS: f64 = 2e10;
const MAX_BATCH: usize = 64;

pub(super) struct Pass {
    pub number: u32,
    pub effort: u32,
    pub waiting: VecDeque<usize>,
    /// The tasks for each lane in the next batch. They start few, while the lower bound is likely to rise.
    each: usize,
    /// The least number of terms by which a coset has passed the lower bound.
    pub gap: Option<usize>,
}

/// What this process remembers of a class from pass to pass.
#[derive(Default)]
pub(super) struct Memory {
    kept: Option<Remainder>,
    /// The depth of the marks and the most positions kept, when it was last spread.
    tried: Option<(usize, usize)>,
}

impl Pass {
    pub(super) fn new(number: u32, effort: u32, waiting: impl Iterator<Item = usize>) -> Self {
        Self { number, effort, waiting: waiting.collect(), each: 1, gap: None }
    }

    /// How many times the first pass's marks it allows.
    pub(super) fn growth(effort: u32) -> f64 {
        MARK_GROWTH.powi((effort / 2) as i32)
    }
}

impl Proof<'_> {
    /// `classes`, with those first that have the fewest marks near the goals.
    pub(super) fn hardest_first(
        &mut self,
        classes: Vec<usize>,
    ) -> Result<Vec<usize>, DiameterError> {
        let depth = self.deepest(TELLING_MARKS / self.cosets.mean_size())?;
        let (cosets, control) = (&self.cosets, &self.setting.control);
        let nearness = |&class: &usize| {
            control.go_on().map(|()| cosets.nearness(&cosets.classes()[class], depth))
        };
        let nearness: Vec<f64> = par_map(&classes, nearness).into_iter().try_collect()?;
        Ok(classes
            .into_iter()
            .zip(nearness)
            .lean_sorted_by(|a, b| a.1.total_cmp(&b.1))
            .map(|it| it.0)
            .collect())
    }

    /// Marks at the lower bound itself might not be looked at before the level after it.
    fn deepest(&mut self, density: f64) -> Result<usize, DiameterError> {
        Ok(self.cosets.deepest(density, self.farthest.distance.saturating_sub(1))?)
    }

    /// The density of marks that take about as long as spreading them.
    fn usual_density(&self) -> f64 {
        let usual = match self.cosets.board_kind() {
            BoardKind::Zigzag => 0.08,
            BoardKind::Matrix | BoardKind::Planes => 0.002,
            BoardKind::Keys => 0.3,
        };
        f64::max(usual, LEAST_MARKS / self.cosets.mean_size())
    }

    /// Does the next few classes of `pass`. What is finished is in `entries`, even after a stop.
    pub(super) fn batch(
        &mut self,
        pass: &mut Pass,
        entries: &mut Vec<Entry>,
    ) -> Result<(), DiameterError> {
        let depth = self.deepest(self.usual_density() * Pass::growth(pass.effort))?;
        let (lanes, mut tasks) = (self.cosets.lanes(), Vec::new());
        while tasks.len() < pass.each * lanes
            && let Some(class) = pass.waiting.pop_front()
        {
            tasks.extend(self.is_open(class).then_some(class));
        }
        pass.each = ((BATCH_POSITIONS / self.cosets.mean_size()) as usize)
            .clamp(1, MAX_BATCH)
            .min(2 * pass.each);

        let quota = QUOTA * QUOTA_GROWTH.powi(pass.effort.div_ceil(2) as i32);
        let worth_keeping = if self.cosets.has_images_elsewhere() {
            MAX_KEPT
        } else {
            (QUOTA_GROWTH * quota) as usize
        };
        let terms = Terms {
            setting: self.setting,
            cosets: &self.cosets,
            support: self.ledger.support(pass.number),
            depth,
            target: self.farthest.distance,
            quota: quota as usize,
            most_kept: worth_keeping.min(self.cosets.most_listed()),
            suspects: (SUSPECTS * quota / QUOTA / self.memories.len() as f64).ceil() as usize,
        };
        // The largest come first, so that the lanes end together.
        let tasks = tasks
            .into_iter()
            .lean_sorted_by_key(|&class| self.cosets.classes()[class].size)
            .map(|class| {
                let Memory { kept, tried } = std::mem::take(&mut self.memories[class]);
                let is_due = tried.is_none_or(|(marked, most)| {
                    marked < depth || kept.is_none() && most < terms.quota
                });
                self.memories[class].tried =
                    if is_due { Some((depth, terms.most_kept.max(terms.quota))) } else { tried };
                self.kept_words -= kept.as_ref().map_or(0, |it| it.keys.len());
                (class, kept, is_due)
            });
        let queue = Mutex::new(tasks.collect_vec());
        let next = || queue.lock().expect("no thread has panicked").pop();
        let lane = |_| {
            let attempt = |(class, kept, is_due)| {
                terms.attempt(class, kept, is_due).map(|it| (class, is_due, it))
            };
            std::iter::from_fn(next).map(attempt).collect_vec()
        };
        let (mut attempts, failures): (Vec<_>, Vec<_>) =
            par_map(0..lanes, lane).into_iter().flatten().partition_result();
        if !failures.is_empty() {
            // The solver would stop too.
            attempts.retain(|it| it.2.settled.as_ref().is_some_and(|it| it.count == 0));
            attempts.iter_mut().for_each(|it| it.2.suspects.clear());
        }
        self.settle(pass, attempts.into_iter().lean_sorted_by_key(|it| it.0).collect(), entries)?;
        failures.into_iter().next().map_or(Ok(()), Err)
    }

    /// Has the solver do what `attempts` have left. Each comes with its class and whether it was spread.
    fn settle(
        &mut self,
        pass: &mut Pass,
        attempts: Vec<(usize, bool, Attempt)>,
        entries: &mut Vec<Entry>,
    ) -> Result<(), DiameterError> {
        let later = pass.waiting.len() * QUOTA as usize / 4;
        let suspects = attempts.iter().flat_map(|it| &it.2.suspects).cloned().collect_vec();
        self.farthest.settle(&suspects, 0, later, entries)?;
        let mut finished = Vec::new();
        for (class, was_spread, Attempt { settled, kept, .. }) in attempts {
            let gap = settled
                .as_ref()
                .map_or(usize::MAX, |it| it.spread.saturating_sub(self.farthest.distance));
            pass.gap = pass.gap.into_iter().chain(was_spread.then_some(gap)).min();
            let words = kept.as_ref().map_or(0, |it| it.keys.len());
            if self.kept_words + words <= self.cosets.most_kept_words() {
                (self.memories[class].kept, self.kept_words) = (kept, self.kept_words + words);
            } else {
                self.memories[class].tried = None;
            }
            finished.extend(
                settled.filter(|it| it.spread < self.ledger.bound(class)).map(|it| (class, it)),
            );
        }
        for (level, group) in
            &finished.into_iter().lean_sorted_by_key(|it| it.1.spread).chunk_by(|it| it.1.spread)
        {
            let group = group.collect_vec();
            let positions: Vec<Position> =
                group.iter().flat_map(|it| self.cosets.unpack(&it.1.keys)).collect();
            let mut ways = self.farthest.settle(&positions, level, later, entries)?.into_iter();
            for (class, Remainder { marked, spread, count, elsewhere, .. }) in group {
                let coset = &self.cosets.classes()[class];
                entries.push(Entry::Covered(Covered {
                    coset: coset.way.clone(),
                    size: coset.size,
                    copies: coset.copies,
                    pass: pass.number,
                    effort: pass.effort,
                    marked,
                    spread,
                    left: ways.by_ref().take(count).collect(),
                    elsewhere,
                    relies_on: if elsewhere > 0 {
                        self.ledger.support(pass.number).digest(spread)
                    } else {
                        String::new()
                    },
                }));
            }
        }
        Ok(())
    }
}
