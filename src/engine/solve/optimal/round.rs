//! Tries every sequence of one length on some positions.
//!
//! A task is a position and a beginning. Tasks are handed out in order and their solutions are put
//! together in order, so the threads have no say in the result.

use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};

use itertools::Itertools;
use puzzengine_model::lean::LeanSorted;
use puzzengine_model::{Activity, Control, Stop, Transformation};
use puzzengine_search::keys::MoveTable;
use puzzengine_search::space::Mover;
use rayon::prelude::*;

use super::Path;
use super::canonical::{CanonicalSequences, Edge};
use super::filter::Probes;
use super::pattern::Pattern;
use super::perimeter::Perimeter;
use super::walker::{Layer, Walker};

/// A position is cut into tasks of about this length, but not into more than so many.
const TASK_NANOSECONDS: f64 = 300_000.0;
const MAX_BEGINNINGS: f64 = 20_000.0;

/// A position that has no shorter solution than the round's length.
pub(super) struct Start {
    pub scramble: Transformation,
    pub key: Vec<u64>,
}

pub(super) struct Round<'a> {
    pub move_table: &'a MoveTable,
    pub canonical: &'a CanonicalSequences,
    pub perimeter: &'a Perimeter,
    pub patterns: &'a [Pattern],
    pub length: usize,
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
    movers: Vec<Mover<'a>>,
    neighbours: Vec<u64>,
}

impl Round<'_> {
    /// The first solutions of each of `starts`. After an interrupt, only of the first few.
    pub(super) fn run(&self, starts: &[&Start]) -> Vec<Vec<Path>> {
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

    fn beginnings(&self) -> Vec<Vec<Edge>> {
        let most = (self.nanoseconds / TASK_NANOSECONDS).min(MAX_BEGINNINGS);
        let counts = self.canonical.counts(&[CanonicalSequences::START]).skip(1);
        let outside = self.length.saturating_sub(self.perimeter.radius() + 1);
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
        Self {
            round,
            walker: Walker::new(round.move_table, round.canonical),
            probes: Probes::default(),
            movers: round.patterns.iter().map(Pattern::mover).collect(),
            neighbours: Vec::new(),
        }
    }

    /// No solution is shorter, so a node on the way lies at exactly the distance that remains.
    fn search(&mut self, start: &Start, beginning: &'a [Edge]) -> Result<Vec<Path>, Stop> {
        let &Round { perimeter, patterns, length, wanted, control, .. } = self.round;
        let (words, mut paths) = (start.key.len(), Vec::new());
        let first = self.walker.start(&start.key, &[CanonicalSequences::START], beginning, length);
        first.ordinals.extend(patterns.iter().map(|pattern| pattern.ordinal(&start.scramble)));
        let mut nodes = 0;
        loop {
            control.go_on()?;
            let remaining = self.walker.remaining();
            if remaining >= perimeter.radius() {
                nodes += self.walker.newest().1.steps.len();
            }
            match perimeter.sphere(remaining) {
                Some(sphere) => self.probes.sift(sphere, self.walker.newest().1, words),
                None if patterns.is_empty() => {}
                None => self.prune(remaining),
            }
            if remaining == 0 {
                let keys = self.walker.newest().1.keys.chunks_exact(words);
                let solved = keys.positions(|key| perimeter.is_goal(key)).collect_vec();
                paths.extend(solved.into_iter().map(|node| self.walker.path(node)));
            }
            if paths.len() >= wanted || !self.walker.advance() {
                self.round.nodes.fetch_add(nodes, Ordering::Relaxed);
                return Ok(paths);
            }
        }
    }

    /// Gives the newest layer its ordinals, and drops the nodes that a pruning table rules out.
    fn prune(&mut self, remaining: usize) {
        let (Round { patterns, canonical, .. }, (parents, layer)) =
            (self.round, self.walker.newest());
        if let Some(Layer { ordinals: parent_ordinals, .. }) = parents {
            let terms = self.round.move_table.terms().len();
            for siblings in layer.steps.chunk_by(|a, b| a.parent == b.parent) {
                let ordinals = &parent_ordinals[siblings[0].parent as usize * patterns.len()..];
                self.neighbours.clear();
                for (mover, &ordinal) in self.movers.iter_mut().zip(ordinals) {
                    mover.append_neighbours(ordinal, &mut self.neighbours);
                }
                for step in siblings {
                    for (pattern, ordinals) in patterns.iter().zip(self.neighbours.chunks(terms)) {
                        let ordinal = ordinals[canonical.term(step.edge)];
                        if remaining <= pattern.depth() {
                            pattern.prefetch(ordinal);
                        }
                        layer.ordinals.push(ordinal);
                    }
                }
            }
        }
        layer.retain(|_, ordinals| {
            patterns
                .iter()
                .zip(ordinals)
                .all(|(pattern, &ordinal)| pattern.allows(ordinal, remaining))
        });
    }
}
