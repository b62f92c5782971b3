//! Tries every sequence of one length on some positions.
//!
//! A task is a position and a beginning. Tasks are handed out in order and their solutions are put
//! together in order, so the threads have no say in the result.

use std::ops::ControlFlow;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};

use itertools::Itertools;
use puzzengine_model::lean::LeanSorted;
use puzzengine_model::{Activity, Control, Stop};
use puzzengine_search::keys::MoveTable;
use rayon::prelude::*;

use super::Path;
use super::filter::Probes;
use super::perimeter::Perimeter;
use super::pruning::{Probing, Pruning};
use super::walker::{Premoves, Walker};
use crate::canonical::{CanonicalSequences, Edge};

/// A position is cut into tasks of about this length, but not into more than so many.
const TASK_NANOSECONDS: f64 = 300_000.0;
const MAX_BEGINNINGS: f64 = 50_000.0;
/// Solutions are handed on after so many tasks for each thread.
const TASKS_AT_ONCE: usize = 16;

pub(super) struct Round<'a> {
    pub move_table: &'a MoveTable,
    pub canonical: &'a CanonicalSequences,
    pub perimeter: &'a Perimeter,
    pub pruning: Option<&'a Pruning>,
    /// They are used if the pruning table sees inverses.
    pub premoves: Option<&'a Premoves>,
    pub length: usize,
    /// Whether the positions have no shorter solution.
    pub is_shortest: bool,
    /// The most solutions that a position needs.
    pub wanted: usize,
    /// What one position is expected to take.
    pub nanoseconds: f64,
    pub control: &'a Control,
    /// The nodes that the walks have made outside the perimeter.
    pub nodes: AtomicUsize,
}

type ByBeginning = Vec<(usize, Vec<Path>)>;

/// What the threads share.
struct Queue {
    position: usize,
    beginning: usize,
    /// For each position: how many solutions it has, and those of each beginning.
    found: Vec<(usize, ByBeginning)>,
    /// The first position of which a task was interrupted.
    unfinished: usize,
}

/// One thread's means to do tasks.
struct Worker<'a> {
    round: &'a Round<'a>,
    walker: Walker<'a>,
    probes: Probes,
    probing: Probing,
}

impl Round<'_> {
    /// The first solutions of each of `starts`. After an interrupt, only of the first few.
    pub(super) fn run(&self, starts: &[&[u64]]) -> Vec<Vec<Path>> {
        if starts.is_empty() {
            return Vec::new();
        }
        let beginnings = self.beginnings();
        let found = starts.iter().map(|_| (0, Vec::new())).collect();
        let queue =
            Mutex::new(Queue { position: 0, beginning: 0, found, unfinished: starts.len() });
        let lock = || queue.lock().expect("no thread has panicked");
        let activity = Activity::Round { length: self.length, positions: starts.len() };
        let work = |_| {
            let (mut worker, mut told) = (Worker::new(self), None);
            loop {
                let Some((position, beginning)) = lock().next(beginnings.len(), self.wanted) else {
                    return;
                };
                let done = position * beginnings.len() + beginning;
                let thousandths = 1000 * done / (starts.len() * beginnings.len());
                if told.replace(thousandths) != Some(thousandths) {
                    self.control.report(activity.clone(), thousandths as f64 / 1000.0);
                }
                match worker.search(starts[position], &beginnings[beginning]) {
                    Ok(paths) if paths.is_empty() => {}
                    Ok(paths) => {
                        let (count, found) = &mut lock().found[position];
                        *count += paths.len();
                        found.push((beginning, paths));
                    }
                    Err(_) => {
                        let mut queue = lock();
                        queue.unfinished = queue.unfinished.min(position);
                    }
                }
            }
        };
        let worth = (starts.len() as f64 * self.nanoseconds / TASK_NANOSECONDS) as usize;
        (0..worth.clamp(1, rayon::current_num_threads())).into_par_iter().for_each(work);

        let Queue { found, unfinished, .. } = queue.into_inner().expect("no thread has panicked");
        let in_order = |(_, found): (usize, ByBeginning)| {
            found.into_iter().lean_sorted().flat_map(|(_, paths)| paths).take(self.wanted).collect()
        };
        found.into_iter().take(unfinished).map(in_order).collect()
    }

    /// Hands `visit` every solution of any of `starts`, in term order and soon after it is found.
    pub(super) fn stream(
        &self,
        starts: &[Vec<u64>],
        visit: &mut dyn FnMut(Path) -> ControlFlow<()>,
    ) -> Result<(), Stop> {
        let (beginnings, at_once) =
            (self.beginnings(), TASKS_AT_ONCE * rayon::current_num_threads());
        let activity = Activity::Listing { length: self.length };
        let meter = self.control.meter(activity, beginnings.len().div_ceil(at_once));
        for tasks in beginnings.chunks(at_once) {
            let search = |worker: &mut Worker, beginning: &Vec<Edge>| -> Result<Vec<Path>, Stop> {
                starts.iter().map(|start| worker.search(start, beginning)).flatten_ok().collect()
            };
            let found: Vec<_> = tasks.par_iter().map_init(|| Worker::new(self), search).collect();
            for paths in found {
                if paths?.into_iter().lean_sorted().try_for_each(&mut *visit).is_break() {
                    return Ok(());
                }
            }
            meter.tick();
        }
        Ok(())
    }

    fn beginnings(&self) -> Vec<Vec<Edge>> {
        let most = (self.nanoseconds / TASK_NANOSECONDS).min(MAX_BEGINNINGS);
        let counts = self.canonical.counts(&[CanonicalSequences::START]).skip(1);
        // Near the pruning table's depth, the walk should be free to choose its end.
        let near =
            self.pruning.map_or(0, |it| it.shares.depth + 1).max(self.perimeter.radius() + 1);
        let outside = self.length.saturating_sub(near);
        let length = counts.take(outside).take_while(|&count| count > 0.0 && count <= most).count();
        self.canonical.sequences(length)
    }
}

impl Queue {
    /// The next task. A position that has its solutions needs no later beginning.
    fn next(&mut self, beginnings: usize, wanted: usize) -> Option<(usize, usize)> {
        if self.beginning == beginnings || self.found.get(self.position)?.0 >= wanted {
            (self.position, self.beginning) = (self.position + 1, 0);
        }
        self.beginning += 1;
        (self.position < self.unfinished).then_some((self.position, self.beginning - 1))
    }
}

impl<'a> Worker<'a> {
    fn new(round: &'a Round<'a>) -> Self {
        let mut walker = Walker::new(round.move_table, round.canonical);
        let sees_inverses = round.pruning.is_some_and(|it| it.shares.has_inverse);
        let premoves = round.premoves.filter(|_| sees_inverses);
        walker.two_ended = premoves.map(|it| (it, round.perimeter.radius()));
        Self { round, walker, probes: Probes::default(), probing: Probing::default() }
    }

    fn search(&mut self, start: &[u64], beginning: &[Edge]) -> Result<Vec<Path>, Stop> {
        let &Round { perimeter, pruning, length, wanted, control, .. } = self.round;
        let (words, mut paths, mut nodes) = (start.len(), Vec::new(), 0);
        let is_in_order = self.walker.two_ended.is_none();
        self.walker.start(start, &[CanonicalSequences::START], beginning, length);
        loop {
            control.go_on()?;
            let (remaining, spheres) = (self.walker.remaining(), perimeter.spheres());
            let layer = self.walker.newest();
            if remaining >= perimeter.radius() {
                nodes += layer.steps.len();
            }
            match (spheres.get(remaining), pruning.filter(|it| it.shares.is_probed(remaining))) {
                // A node on a shortest way lies at exactly the distance that remains.
                (Some(sphere), _) if self.round.is_shortest => {
                    self.probes.sift(sphere, layer, words)
                }
                (Some(_), _) => self.probes.sift_all(&spheres[..=remaining], layer, words),
                (None, Some(pruning)) => pruning.prune(layer, remaining, &mut self.probing),
                (None, None) => {}
            }
            if remaining == 0 {
                let keys = layer.keys.chunks_exact(words);
                let solved = keys.positions(|key| perimeter.is_goal(key)).collect_vec();
                paths.extend(solved.into_iter().map(|node| self.walker.path(node)));
            }
            if (paths.len() >= wanted && is_in_order) || !self.walker.advance() {
                self.round.nodes.fetch_add(nodes, Ordering::Relaxed);
                return Ok(paths.into_iter().lean_sorted().collect());
            }
        }
    }
}
