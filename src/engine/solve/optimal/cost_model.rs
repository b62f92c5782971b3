//! Decides what to build before a round. Costs are nanoseconds on one thread.
//!
//! Nobody knows how deep the positions lie, so a table is built only once the search that it would
//! spare has grown as costly as the table. Both grow geometrically, so that is never far from the
//! best that hindsight could do.

use itertools::Itertools;
use puzzengine_model::{Control, Stop};

use super::Optimal;
use super::pruning::{self, Design, Pruning, Shares, Subject};
use super::table::{FullTable, LOOK_UP_NANOSECONDS};
use super::table_cache::NANOSECONDS_TO_LOAD_A_WORD;
use crate::canonical::CanonicalSequences;

/// Beginning a layer, however few nodes it has.
const LAYER_NANOSECONDS: f64 = 60.0;
const ROUND_NANOSECONDS: f64 = 20_000.0;
/// Looking a node up in the pruning table: for itself, and for each slot.
const PROBE_NANOSECONDS: f64 = 10.0;
const PROBE_SLOT_NANOSECONDS: f64 = 0.4;
/// No full table is planned and found faster than this.
const LEAST_TABLE_NANOSECONDS: f64 = 1e7;
const LEAST_TABLE_NANOSECONDS_PER_POSITION: f64 = 0.2;
/// The smallest pruning table has at most so many bytes, and each later one this many times more.
/// The few sizes let runs share them through the cache.
const FIRST_BYTES: f64 = (6 << 20) as f64;
const BYTES_RATIO: f64 = 4.0;
/// The size that the memory allows is rounded down to one of so many in each doubling.
const SIZES_PER_DOUBLING: f64 = 16.0;
/// Choosing a pruning table takes about so long, so it waits for a round that takes longer.
const DESIGN_NANOSECONDS: f64 = 1.5e8;
/// No table is of use on a puzzle with more slots, nor can it follow more twists.
const MAX_PRUNED_SLOTS: usize = 256;
const MAX_PRUNED_TWISTS: u32 = 64;
/// The most of the memory that the perimeter may take, and that it may keep beside a pruning table.
const PERIMETER_SHARE: f64 = 0.75;
const KEPT_SHARE: f64 = 0.03;
const LETDOWN_STEP: f64 = 1.0 / 128.0;
/// The least and the most walks that a position is taken to need.
const LEAST_WALKS: f64 = 0.3;
const MOST_WALKS: f64 = 2.5;

/// What the estimates go by.
#[derive(Default)]
pub(super) struct CostModel {
    /// For each length so far, the number of sequences that a walk would try.
    sequences: Vec<f64>,
    /// What the rounds and their tables are thought to have taken.
    spent: f64,
    table: TableState,
    /// How far the last large round fell short of its pruning table's promise: 0 if not at all, and
    /// 1 if nothing was pruned.
    letdown: f64,
    /// The pruning table that is best for each size that has been looked at.
    designs: Vec<(f64, Option<Design>)>,
    /// The size that the last pruning table was chosen for.
    size: f64,
    /// Set by tests, which choose the way themselves.
    pub is_frozen: bool,
}

#[derive(Default)]
enum TableState {
    #[default]
    Unplanned,
    Planned(Box<FullTable>),
    Impossible,
}

/// What it takes to try every sequence of one length on one position.
#[derive(Clone, Copy)]
pub(super) struct Walk {
    nodes: f64,
    pub nanoseconds: f64,
}

impl Optimal {
    /// Builds what pays for a round of `length` on `open` positions, given that `weight` times as
    /// many are to come. If it `may_tabulate`, gives the full table's plan if that is the better way.
    pub(super) fn prepare(
        &mut self,
        length: usize,
        (open, weight): (usize, f64),
        may_tabulate: bool,
        control: &Control,
    ) -> Option<Box<FullTable>> {
        if self.costs.sequences.len() <= length {
            let counts = self.canonical.counts(&[CanonicalSequences::START]);
            self.costs.sequences = counts.take(2 * length + 8).collect();
        }
        if self.costs.is_frozen {
            return None;
        }
        let load = open as f64 * weight * self.share_walked(length, may_tabulate);
        loop {
            let radius = self.perimeter.radius();
            let [round, after_growth] = [radius, radius + 1].map(|radius| {
                let ways = [None, self.pruning.as_ref().map(|it| &it.shares)];
                load * ways
                    .map(|it| self.walk(length, radius, it).nanoseconds)
                    .into_iter()
                    .fold(f64::MAX, f64::min)
            });
            let room = self.room().min(PERIMETER_SHARE * self.memory - self.perimeter.bytes());
            let growth = self.perimeter.growth(room, &self.table_cache);
            let growth =
                growth.filter(|it| radius < length && it.nanoseconds + after_growth <= round);
            let least = growth.map_or(round, |growth| growth.nanoseconds + after_growth);
            let next = growth.map_or(round + ROUND_NANOSECONDS, |growth| growth.nanoseconds);
            // The full table is not kept, so it serves only these positions.
            let next = next / weight;
            let steps = open as f64 * length as f64;
            if let Some(table) = may_tabulate.then(|| self.table_if_cheaper(next, steps)).flatten()
            {
                return Some(table);
            }
            let built = match (self.better_pruning(length, load, least), growth) {
                (Some((size, design)), _) => {
                    self.costs.spent +=
                        pruning::nanoseconds(design.bytes, self.terms.len()) / weight;
                    // If it fails, the rounds go on without.
                    self.build_pruning(size, &design, control).is_ok() || control.go_on().is_ok()
                }
                (None, Some(growth)) => {
                    self.costs.spent += next;
                    self.perimeter.grow(growth, &self.table_cache, control).is_ok()
                }
                (None, None) => {
                    self.costs.spent += next;
                    false
                }
            };
            if !built {
                return None;
            }
        }
    }

    /// By Korf, Reid and Edelkamp's rule, as many nodes survive as there are sequences, times the
    /// share that the pruning table allows.
    pub(super) fn walk(&self, length: usize, radius: usize, shares: Option<&Shares>) -> Walk {
        let probing = PROBE_NANOSECONDS + PROBE_SLOT_NANOSECONDS * self.reduced.twists.len() as f64;
        let mut walk = Walk { nodes: 0.0, nanoseconds: LAYER_NANOSECONDS };
        for left in radius..length {
            let allowed = shares.map_or(1.0, |it| it.allowed(left + 1));
            let nodes =
                self.costs.sequences[length - left] * allowed.powf(1.0 - self.costs.letdown);
            let is_probed = left > radius && shares.is_some_and(|it| it.is_probed(left));
            let each = self.move_table.nanoseconds() + if is_probed { probing } else { 0.0 };
            walk.nodes += nodes;
            walk.nanoseconds += LAYER_NANOSECONDS + nodes * each;
        }
        walk
    }

    /// The nanoseconds that a position took in the round before that of `length`.
    pub(super) fn last_walk(&self, length: usize) -> f64 {
        let length = length.saturating_sub(1);
        let shares = self.useful_pruning(length).map(|it| &it.shares);
        self.walk(length, self.perimeter.radius(), shares).nanoseconds
    }

    /// The pruning table, if it makes a round of `length` quicker.
    pub(super) fn useful_pruning(&self, length: usize) -> Option<&Pruning> {
        let cost = |shares| self.walk(length, self.perimeter.radius(), shares).nanoseconds;
        self.pruning
            .as_ref()
            .filter(|it| self.costs.is_frozen || cost(Some(&it.shares)) < cost(None))
    }

    /// Notes that a round of `length` made so many `nodes` for each position. The rule takes them to
    /// be random, but little is pruned near solved, where an algorithm or a slowly mixing puzzle
    /// keeps them.
    pub(super) fn learn(&mut self, length: usize, nodes: usize) {
        let is_large = nodes as f64 * self.move_table.nanoseconds() > ROUND_NANOSECONDS;
        let Some(shares) =
            self.useful_pruning(length).filter(|_| is_large).map(|it| it.shares.clone())
        else {
            return;
        };
        self.costs.letdown = 0.0;
        while self.costs.letdown < 1.0 - LETDOWN_STEP
            && self.walk(length, self.perimeter.radius(), Some(&shares)).nodes < nodes as f64
        {
            self.costs.letdown += LETDOWN_STEP;
        }
    }

    /// How many walks a position is expected to need, counted in those of `length`. While most
    /// positions lie deeper there are more to come, and once they have many solutions a walk ends
    /// early.
    fn share_walked(&self, length: usize, ends_early: bool) -> f64 {
        let least = if self.wanted > 1 || !ends_early { 1.0 } else { LEAST_WALKS };
        (self.positions / self.costs.sequences[length]).clamp(least, MOST_WALKS)
    }

    /// About how much of a walk of `length` comes before the first solution of a hard position.
    pub(super) fn share_until_first(&self, length: usize) -> f64 {
        /// Such a position has so many times fewer solutions than a random one.
        const HARDNESS: f64 = 50.0;
        let sequences = self.canonical.counts(&[CanonicalSequences::START]).nth(length);
        (HARDNESS * self.positions / sequences.unwrap_or(1.0)).min(1.0)
    }

    fn room(&self) -> f64 {
        self.memory - self.perimeter.bytes() - self.pruning.as_ref().map_or(0.0, Pruning::bytes)
    }

    /// The full table, if that costs less than all the rounds so far and `next` more. `steps` terms
    /// would have to be read from it.
    fn table_if_cheaper(&mut self, next: f64, steps: f64) -> Option<Box<FullTable>> {
        let reading = steps * (1.0 + self.terms.len() as f64 / 2.0) * LOOK_UP_NANOSECONDS;
        let budget = self.costs.spent + next - reading;
        let least = LEAST_TABLE_NANOSECONDS + LEAST_TABLE_NANOSECONDS_PER_POSITION * self.positions;
        let room = self.room();
        let outgrown = |table: &FullTable| table.bytes() > room;
        self.costs.table = match std::mem::take(&mut self.costs.table) {
            // The engines start from one position.
            TableState::Unplanned if budget > least && self.goals.len() == 1 => {
                let table = FullTable::plan(&self.reduced, &self.terms, self.group(), room as u64);
                table.map_or(TableState::Impossible, |table| TableState::Planned(Box::new(table)))
            }
            TableState::Planned(table) if outgrown(&table) => TableState::Impossible,
            other => other,
        };
        match std::mem::take(&mut self.costs.table) {
            TableState::Planned(table) if table.nanoseconds() < budget => {
                // Should it fail, it is tried again only when the rounds have cost as much once
                // more.
                self.costs.spent = -next - table.nanoseconds();
                Some(table)
            }
            other => {
                self.costs.table = other;
                None
            }
        }
    }

    /// A larger pruning table and the size that it was chosen for, if having it and so many walks
    /// as `load` take less than `least`.
    fn better_pruning(&mut self, length: usize, load: f64, least: f64) -> Option<(f64, Design)> {
        let twists = &self.reduced.twists;
        let is_small =
            twists.len() <= MAX_PRUNED_SLOTS && twists.iter().all(|&it| it <= MAX_PRUNED_TWISTS);
        if least < DESIGN_NANOSECONDS || !is_small {
            return None;
        }
        let room = self.memory * (1.0 - KEPT_SHARE);
        let most = ((room.log2() * SIZES_PER_DOUBLING).floor() / SIZES_PER_DOUBLING).exp2();
        let ladder = std::iter::successors(Some(FIRST_BYTES), |it| Some(it * BYTES_RATIO));
        let sizes = ladder.take_while(|&it| it < most).chain([most]);
        // A table with an entry for each position is not worth its planning.
        let sizes = sizes.filter(|&it| it > self.costs.size && it < self.positions).collect_vec();
        let (terms, cached) = (self.terms.len(), self.table_cache.contents());
        let buildable = sizes.iter().rfind(|&&it| pruning::nanoseconds(it, terms) < least / 2.0);
        let loadable = sizes.iter().rfind(|&&it| {
            it / 8.0 * NANOSECONDS_TO_LOAD_A_WORD < least && cached.contains(&pruning::content(it))
        });
        let sizes = buildable.into_iter().chain(loadable).copied().collect_vec();
        for &size in &sizes {
            if self.costs.designs.iter().all(|it| it.0 != size) {
                self.premoves = self.premoves.take().or_else(|| self.premoves_for(&self.canonical));
                let design = self.subject().design(size);
                self.costs.designs.push((size, design));
            }
        }
        let designs = self.costs.designs.iter().filter(|it| sizes.contains(&it.0));
        let costed = designs.filter_map(|(size, design)| {
            let design = design.as_ref()?;
            let walk = self.walk(length, self.perimeter.radius(), Some(&design.shares));
            let having = self.table_cache.nanoseconds(&design.wanted(*size, terms));
            Some((having + load * walk.nanoseconds, *size, design))
        });
        let best = costed.filter(|it| it.0 < least).min_by(|a, b| a.0.total_cmp(&b.0));
        best.map(|(_, size, design)| (size, design.clone()))
    }

    pub(super) fn subject(&self) -> Subject<'_> {
        /// The sequences of this length and the next show how they multiply.
        const LENGTH: usize = 10;
        let counts = self.canonical.counts(&[CanonicalSequences::START]).skip(LENGTH);
        let growth =
            counts.tuple_windows().next().map_or(1.0, |(short, long)| long / short.max(1.0));
        let lists = [&self.terms[..], &self.generators, &self.goals];
        Subject::new(&self.reduced, lists, self.premoves.is_some(), growth.max(1.1))
    }

    pub(super) fn build_pruning(
        &mut self,
        size: f64,
        design: &Design,
        control: &Control,
    ) -> Result<(), Stop> {
        (self.pruning, self.costs.size) = (None, size);
        self.perimeter.shrink_to(self.memory - design.bytes);
        let (wanted, packing) = (design.wanted(size, self.terms.len()), self.move_table.packing());
        let control = &control.with_room(self.room() as u64);
        let table =
            Pruning::new(&self.subject(), (design, wanted), packing, &self.table_cache, control)?;
        self.pruning = Some(table);
        Ok(())
    }
}
