//! One pass over the cosets whose bounds are above the lower bound.
//!
//! The *effort* of a pass is raised when more passes at the present one would gain little. An odd
//! effort allows more positions to be left, and an even one allows more marks.

use std::collections::VecDeque;
use std::ops::RangeInclusive;
use std::sync::Mutex;

use itertools::Itertools;
use puzzengine_model::lean::{LeanSorted, par_map};
use puzzengine_search::cosets::{BoardKind, Coset, Covered, Entry, Marking, Waiting};

use super::DiameterError;
use super::attempt::{Attempt, Demands};
use super::ledger::Remainder;
use super::proof::Proof;

/// At first a coset may leave so many positions for the solver. Each takes a few milliseconds, and a
/// byte of the record for each term.
const QUOTA: f64 = 32.0;
const QUOTA_GROWTH: f64 = 4.0;
const MARK_GROWTH: f64 = 10.0;
/// A coset is worth so many marks however small it is, and so many tell how hard it is.
const LEAST_MARKS: f64 = 3000.0;
const TELLING_MARKS: f64 = 10_000.0;
/// Where other cosets have the images of what is left, more marks and longer lists trade off. A pass
/// keeps the [`Marking::ample`] cover within this range, at the point where lists get so large a share
/// of the positions. One that is struck off at once takes far less time and no memory.
const COVER: RangeInclusive<f64> = 0.008..=0.2;
const LISTED_SHARE: f64 = 6e-6;
const STRUCK_OFF_WEIGHT: f64 = 0.1;
/// On Trio, twice the cover leaves about 2^8 times fewer. A batch makes up for a third of its miss.
const COVER_EXPONENT: f64 = 1.0 / 24.0;
const MAX_MISS: f64 = 100.0;
const MAX_LISTED: usize = 1 << 23;
/// The solver tries about so many of the last positions to be reached, in all cosets together.
const SUSPECTS: f64 = 256.0;
/// Each lane takes about so many positions between two additions to the record.
const BATCH_POSITIONS: f64 = 2e10;
const MAX_BATCH: usize = 64;

pub(super) struct Pass {
    pub number: u32,
    pub effort: u32,
    /// The classes that have yet to come.
    pub queue: VecDeque<usize>,
    /// The tasks for each lane in the next batch. They start few, while the lower bound is likely to rise.
    each: usize,
    /// The least number of terms by which a coset has passed the lower bound.
    pub gap: Option<usize>,
    cover: f64,
}

impl Pass {
    pub(super) fn new(number: u32, effort: u32, queue: impl Iterator<Item = usize>) -> Self {
        Self {
            number,
            effort,
            queue: queue.collect(),
            each: 1,
            gap: None,
            cover: (COVER.start() * COVER.end()).sqrt(),
        }
    }

    /// Adjusts the cover, after cosets of this `size` in all have left so many positions.
    fn learn(&mut self, size: f64, [listed, struck_off]: [usize; 2]) {
        let share = (listed as f64 + STRUCK_OFF_WEIGHT * struck_off as f64) / size;
        let miss = (share / LISTED_SHARE).clamp(1.0 / MAX_MISS, MAX_MISS);
        self.cover = (self.cover * miss.powf(COVER_EXPONENT)).clamp(*COVER.start(), *COVER.end());
    }

    /// How many times the first pass's marks it allows.
    pub(super) fn growth(effort: u32) -> f64 {
        MARK_GROWTH.powi((effort / 2) as i32)
    }
}

impl Proof<'_> {
    /// The hardest have the fewest marks near the goals. They come first to raise the lower bound, or
    /// last if the others will have reached the images of what they leave.
    ///
    /// Short lists come before long ones, which they shorten. But if this `effort` spreads them anew, the
    /// long ones come first, and mostly spare the others that.
    pub(super) fn in_order(
        &mut self,
        mut classes: Vec<usize>,
        effort: u32,
    ) -> Result<Vec<usize>, DiameterError> {
        let listed = classes.extract_if(.., |class| self.ledger.list(*class).is_some());
        let turn = |&class: &usize| {
            let (list, has_images) = (self.ledger.list(class)?, self.cosets.has_images_elsewhere());
            let len = list.keys.len();
            Some(if has_images && list.is_outdone(effort) { usize::MAX - len } else { len })
        };
        let listed = listed.lean_sorted_by_key(turn).collect_vec();
        let depth = self.deepest(TELLING_MARKS / self.cosets.mean_size())?;
        let (cosets, control) = (&self.cosets, &self.setting.control);
        let sign = if cosets.has_images_elsewhere() { -1.0 } else { 1.0 };
        let nearness = |&class: &usize| {
            cosets.nearness(&cosets.classes()[class], depth, control).map(|it| sign * it)
        };
        let nearness: Vec<f64> = par_map(&classes, nearness).into_iter().try_collect()?;
        let others = classes.into_iter().zip(nearness).lean_sorted_by(|a, b| a.1.total_cmp(&b.1));
        Ok(listed.into_iter().chain(others.map(|it| it.0)).collect())
    }

    /// Marks at the lower bound itself might not be looked at before the level after it.
    fn deepest(&mut self, density: f64) -> Result<usize, DiameterError> {
        Ok(self.cosets.deepest(density, self.farthest.distance.saturating_sub(1))?)
    }

    /// At first, marks take about as long as spreading them.
    fn marking(&mut self, pass: &Pass) -> Result<Marking, DiameterError> {
        let usual = match self.cosets.board_kind() {
            BoardKind::Zigzag => 0.15,
            BoardKind::Matrix | BoardKind::Planes => 0.0002,
            BoardKind::Keys => 0.3,
        };
        let (least, growth) = (LEAST_MARKS / self.cosets.mean_size(), Pass::growth(pass.effort));
        let ample = self.cosets.has_images_elsewhere().then_some(growth * least.max(pass.cover));
        Ok(Marking { depth: self.deepest(growth * least.max(usual))?, ample, is_audit: false })
    }

    /// Does the next few classes of `pass`. What is finished is in `entries`, even after a stop.
    pub(super) fn batch(
        &mut self,
        pass: &mut Pass,
        entries: &mut Vec<Entry>,
    ) -> Result<(), DiameterError> {
        if pass.queue.is_empty() {
            return Ok(());
        }
        let (marking, effort) = (self.marking(pass)?, pass.effort);
        let (lanes, mut classes) = (self.cosets.lanes(), Vec::new());
        while classes.len() < pass.each * lanes
            && let Some(class) = pass.queue.pop_front()
        {
            classes.extend(self.is_open(class).then_some(class));
        }
        pass.each = ((BATCH_POSITIONS / self.cosets.mean_size()) as usize)
            .clamp(1, MAX_BATCH)
            .min(2 * pass.each);

        let quota = QUOTA * QUOTA_GROWTH.powi(effort.div_ceil(2) as i32);
        let worth_listing = if self.cosets.has_images_elsewhere() {
            MAX_LISTED
        } else {
            (QUOTA_GROWTH * quota) as usize
        };
        let demands = Demands {
            setting: self.setting,
            cosets: &self.cosets,
            ledger: &self.ledger,
            effort,
            marking,
            target: self.farthest.distance,
            quota: quota as usize,
            most_listed: worth_listing.min(self.cosets.most_listed()).max(quota as usize),
            suspects: (SUSPECTS * quota / QUOTA / self.cosets.classes().len() as f64).ceil()
                as usize,
        };
        // The largest come first, so that the lanes end together.
        let tasks =
            classes.into_iter().lean_sorted_by_key(|&class| self.cosets.classes()[class].size);
        let tasks = Mutex::new(tasks.collect_vec());
        let next = || tasks.lock().expect("no thread has panicked").pop();
        let attempt = |class: usize| {
            // A coset that has left too many for a list is past a larger quota too.
            let may_gain = effort.is_multiple_of(2)
                || self.cosets.has_images_elsewhere()
                || self.ledger.best[class].is_none();
            let is_due = self.ledger.list(class).map_or(may_gain, |list| list.is_outdone(effort));
            demands.attempt(class, is_due).map(|attempt| (class, attempt))
        };
        let lanes = par_map(0..lanes, |_| std::iter::from_fn(next).map(attempt).collect_vec());
        let (mut attempts, failures): (Vec<_>, Vec<_>) =
            lanes.into_iter().flatten().partition_result();
        for (_, attempt) in attempts.iter_mut().filter(|_| !failures.is_empty()) {
            // The solver would stop too.
            let unsolved = attempt.settled.take_if(|it| !it.keys.is_empty());
            (attempt.waiting, attempt.suspects) = (attempt.waiting.take().or(unsolved), Vec::new());
        }
        let spread = attempts.iter().filter(|it| it.1.was_spread);
        let lists = spread.clone().filter_map(|it| it.1.waiting.as_ref().or(it.1.settled.as_ref()));
        let left = lists
            .fold([0, 0], |[listed, others], it| [listed + it.keys.len(), others + it.elsewhere]);
        if let Some(size) = spread.map(|it| self.cosets.classes()[it.0].size as f64).sum1() {
            pass.learn(size, left);
        }
        self.settle(pass, attempts.into_iter().lean_sorted_by_key(|it| it.0).collect(), entries)?;
        failures.into_iter().next().map_or(Ok(()), Err)
    }

    /// Has the solver do what the `attempts` on some classes have left.
    fn settle(
        &mut self,
        pass: &mut Pass,
        attempts: Vec<(usize, Attempt)>,
        entries: &mut Vec<Entry>,
    ) -> Result<(), DiameterError> {
        let (mut finished, mut suspects, mut levels) = (Vec::new(), Vec::new(), Vec::new());
        for (class, attempt) in attempts {
            suspects.extend(attempt.suspects);
            levels.extend(
                attempt
                    .was_spread
                    .then(|| attempt.settled.as_ref().map_or(usize::MAX, |it| it.spread)),
            );
            finished.extend(
                attempt
                    .settled
                    .filter(|it| it.spread < self.ledger.bound(class))
                    .map(|it| (class, it)),
            );
            match attempt.waiting {
                Some(Remainder { effort, marked, spread, keys, elsewhere })
                    if attempt.was_spread =>
                {
                    let (waiting, keys) =
                        (self.cosets.classes()[class].way.clone(), keys.all().to_vec());
                    entries.push(Entry::Waiting(Waiting {
                        images: self.cosets.images_fingerprint(&waiting),
                        waiting,
                        effort,
                        marked,
                        spread,
                        elsewhere,
                        keys,
                    }));
                }
                shorter => shorter.into_iter().for_each(|list| self.ledger.keep(class, list)),
            }
        }
        let later = pass.queue.len() * QUOTA as usize / 4;
        self.farthest.settle(&suspects, 0, later, entries)?;
        pass.gap = levels
            .into_iter()
            .map(|it| it.saturating_sub(self.farthest.distance))
            .chain(pass.gap)
            .min();
        for (level, group) in
            &finished.into_iter().lean_sorted_by_key(|it| it.1.spread).chunk_by(|it| it.1.spread)
        {
            let group = group.collect_vec();
            let positions =
                group.iter().flat_map(|it| self.cosets.positions(&it.1.keys)).collect_vec();
            let mut ways = self.farthest.settle(&positions, level, later, entries)?.into_iter();
            for (class, Remainder { marked, spread, keys, elsewhere, .. }) in group {
                let (Coset { way, size, copies, .. }, &Pass { number, effort, .. }) =
                    (self.cosets.classes()[class].clone(), &*pass);
                let left = ways.by_ref().take(keys.len()).collect();
                entries.push(Entry::Covered(Covered {
                    coset: way,
                    size,
                    copies,
                    pass: number,
                    effort,
                    marked,
                    spread,
                    left,
                    elsewhere,
                }));
            }
        }
        Ok(())
    }
}
