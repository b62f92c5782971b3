//! The solved side of meeting in the middle: for each distance up to a radius, a filter of the
//! positions that lie there.

use std::sync::Arc;

use puzzengine_model::{Activity, Control, Stop};
use puzzengine_search::keys::MoveTable;
use puzzengine_search::store::{Words, fingerprint};
use rayon::prelude::*;

use super::core::Core;
use super::filter::Probes;
use super::table_cache::{TableCache, Wanted};
use super::walker::Walker;
use crate::canonical::CanonicalSequences;

/// The bits for each key of a sphere. Where there are many terms, a stray key has more chances
/// to go on, so it needs more.
const BITS: f64 = 16.0;
const BITS_WITH_MANY_TERMS: f64 = 32.0;
const MANY_TERMS: usize = 64;
/// What the last sphere may be cut down to, to fit in memory.
const LEAST_BITS: f64 = 6.0;
/// The core takes in a level that is this small, or this much smaller than the next sphere.
const SMALL_LEVEL: f64 = 256.0;
const CORE_RATIO: f64 = 100.0;
/// Beginning a sphere, and what adding a key costs beside making and looking up one.
const SPHERE_NANOSECONDS: f64 = 20_000.0;
const FILLING_FACTOR: f64 = 1.5;
/// The keys that are worth a task.
const TASK_KEYS: f64 = 30_000.0;

/// The positions near solved.
pub(super) struct Perimeter {
    /// The inverses of the terms, which lead outwards.
    move_table: Arc<MoveTable>,
    canonical: Arc<CanonicalSequences>,
    core: Core,
    spheres: Vec<Words>,
    /// The most keys that the next sphere would be given.
    next_size: f64,
    /// Whether the last sphere was cut down, so that no other may follow.
    is_full: bool,
}

/// What the next sphere would take.
#[derive(Clone, Copy)]
pub(super) struct Growth {
    words: usize,
    is_cut: bool,
    pub nanoseconds: f64,
}

impl Perimeter {
    /// A perimeter of radius 0.
    pub(super) fn new(
        move_table: Arc<MoveTable>,
        canonical: Arc<CanonicalSequences>,
        goals: &[Vec<u64>],
    ) -> Option<Self> {
        let mut first = Words::zeroed(goals.len())?;
        Probes::default().add(first.atomic(), &goals.concat(), move_table.words());
        let (core, spheres) = (Core::new(&move_table, goals), Vec::new());
        let mut perimeter =
            Self { move_table, canonical, core, spheres, next_size: 0.0, is_full: false };
        perimeter.push(first);
        Some(perimeter)
    }

    pub(super) fn radius(&self) -> usize {
        self.spheres.len() - 1
    }

    /// For each distance within the radius, a filter that passes every position there.
    pub(super) fn spheres(&self) -> &[Words] {
        &self.spheres
    }

    /// Gives up its outer spheres until it takes no more than `bytes`, as far as it can.
    pub(super) fn shrink_to(&mut self, bytes: f64) {
        while self.bytes() > bytes && self.radius() > self.core.depth() {
            self.spheres.pop();
            (self.next_size, self.is_full) = (self.count(self.spheres.len()), false);
        }
    }

    pub(super) fn is_goal(&self, key: &[u64]) -> bool {
        self.core.is_goal(key)
    }

    pub(super) fn bytes(&self) -> f64 {
        let spheres: usize = self.spheres.iter().map(|sphere| size_of_val(&**sphere)).sum();
        spheres as f64 + self.core.bytes_with(0.0)
    }

    /// The next sphere, if it fits in `room` bytes.
    pub(super) fn growth(&self, room: f64, table_cache: &TableCache) -> Option<Growth> {
        let keys = self.next_size;
        let room = room - self.core.bytes_with(keys / CORE_RATIO) + self.core.bytes_with(0.0);
        let wanted =
            if self.move_table.terms().len() > MANY_TERMS { BITS_WITH_MANY_TERMS } else { BITS };
        let bits = (8.0 * room / keys).floor().min(wanted);
        if self.is_full || bits < LEAST_BITS {
            return None;
        }
        let words = (keys * bits / 64.0) as usize + 1;
        let nanoseconds = table_cache.nanoseconds(&self.wanted(words));
        Some(Growth { words, is_cut: bits < wanted, nanoseconds })
    }

    pub(super) fn grow(
        &mut self,
        growth: Growth,
        table_cache: &TableCache,
        control: &Control,
    ) -> Result<(), Stop> {
        let wanted = self.wanted(growth.words);
        let distance = self.spheres.len();
        while self.core.depth() < distance
            && self.count(self.core.depth() + 1) <= SMALL_LEVEL.max(self.next_size / CORE_RATIO)
        {
            self.core.advance(&self.canonical, control)?;
        }
        let sphere =
            table_cache.fetch(&wanted, control, |sphere| self.fill(sphere, distance, control));
        self.is_full = growth.is_cut || sphere.as_ref().is_err_and(|&it| it == Stop::OutOfMemory);
        self.push(sphere?);
        Ok(())
    }

    fn wanted(&self, words: usize) -> Wanted {
        Wanted {
            content: format!("positions at distance {}", self.spheres.len()),
            variant: fingerprint((self.spheres.len(), words)),
            words,
            nanoseconds: SPHERE_NANOSECONDS
                + FILLING_FACTOR * self.next_size * self.move_table.nanoseconds(),
        }
    }

    fn push(&mut self, sphere: Words) {
        self.spheres.push(sphere);
        self.next_size = self.count(self.spheres.len());
    }

    /// The number of sequences from the frontier of the core to `distance`.
    fn count(&self, distance: usize) -> f64 {
        let mut counts = self.canonical.counts(self.core.frontier().1);
        counts.nth(distance - self.core.depth()).unwrap_or_default()
    }

    fn fill(&self, sphere: &mut Words, distance: usize, control: &Control) -> Result<(), Stop> {
        let (sphere, words) = (sphere.atomic(), self.move_table.words());
        let (keys, edges) = self.core.frontier();
        let share = (edges.len() as f64 * TASK_KEYS / self.next_size.max(1.0)) as usize + 1;
        let meter = control.meter(Activity::Sphere { distance }, edges.len().div_ceil(share));
        let tasks = keys.par_chunks(share * words).zip(edges.par_chunks(share));
        let tools = || (Walker::new(&self.move_table, &self.canonical), Probes::default());
        tasks.try_for_each_init(tools, |(walker, probes), (keys, edges)| {
            walker.start(keys, edges, &[], distance - self.core.depth());
            loop {
                control.go_on()?;
                if walker.remaining() == 0 {
                    probes.add(sphere, &walker.newest().keys, words);
                }
                if !walker.advance() {
                    meter.tick();
                    return Ok(());
                }
            }
        })
    }
}
