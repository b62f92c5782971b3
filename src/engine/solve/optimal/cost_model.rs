//! Decides what to build before a round. Costs are nanoseconds on one thread.
//!
//! Nobody knows how deep the positions lie, so a table is built only once the search that it would
//! spare has grown as costly as the table. Both grow geometrically, so that is never far from the
//! best that hindsight could do.

use puzzengine_model::Control;
use puzzengine_model::lean::LeanSort;

use super::pattern::{self, Pattern};
use super::table::{FullTable, LOOK_UP_NANOSECONDS};
use super::{CanonicalSequences, Optimal, coarse};

/// Beginning a layer, however few nodes it has.
const LAYER_NANOSECONDS: f64 = 60.0;
const ROUND_NANOSECONDS: f64 = 20_000.0;
/// Following and looking up one ordinal.
const ORDINAL_NANOSECONDS: f64 = 8.0;
/// No full table is planned and found faster than this.
const LEAST_TABLE_NANOSECONDS: f64 = 1e7;
const LEAST_TABLE_NANOSECONDS_PER_POSITION: f64 = 0.2;
/// The first pruning tables have so many entries, and each later set this many times more.
const FIRST_ENTRIES: f64 = 65_536.0;
const ENTRIES_RATIO: f64 = 8.0;
const USUAL_PATTERNS: f64 = 4.0;
/// Pruning tables repay their look-ups only if they see this many sequences further than the
/// perimeter.
const WORTHWHILE_LEAD: f64 = 50.0;
/// A round that costs this many times its estimate discredits the pruning tables.
const LETDOWN: f64 = 4.0;
const MAX_LETDOWNS: i32 = 8;
/// The share of the memory that the perimeter may take, the rest being kept for pruning tables.
const PERIMETER_SHARE: f64 = 0.75;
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
    /// How often the pruning tables have cut far less than they promised. Each halves their credit.
    letdowns: i32,
    /// The size of the latest pruning tables. They are kept here while they do not pay.
    entries: f64,
    idle: Vec<Pattern>,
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

impl Optimal {
    /// Builds what pays for a round of `length` on `open` positions, given that `weight` times as
    /// many are to come. Gives the full table's plan if that is the better way.
    pub(super) fn prepare(
        &mut self,
        length: usize,
        open: usize,
        weight: f64,
        control: &Control,
    ) -> Option<Box<FullTable>> {
        if self.costs.sequences.len() <= length {
            let counts = self.canonical.counts(&[CanonicalSequences::START]);
            self.costs.sequences = counts.take(2 * length + 8).collect();
        }
        if self.costs.is_frozen {
            return None;
        }
        let load = open as f64 * weight * self.share_walked(length);
        loop {
            let radius = self.perimeter.radius();
            let round = load * self.walk_nanoseconds(length, radius, &self.patterns);
            let saved = round - load * self.walk_nanoseconds(length, radius + 1, &self.patterns);
            let room = self.room().min(PERIMETER_SHARE * self.memory - self.perimeter.bytes());
            let growth = self.perimeter.growth(room, &self.table_cache);
            let growth = growth.filter(|growth| radius < length && growth.nanoseconds <= saved);
            let next = growth.map_or(round + ROUND_NANOSECONDS, |growth| growth.nanoseconds);
            // The full table is not kept, so it serves only these positions.
            let next = next / weight;
            if let Some(table) = self.table_if_cheaper(next, open as f64 * length as f64) {
                return Some(table);
            }
            let built = match growth {
                Some(growth) => self.perimeter.grow(growth, &self.table_cache, control).is_ok(),
                None => self.enlarge_patterns(round, control),
            };
            self.choose_patterns(length);
            if growth.is_some() || !built {
                self.costs.spent += next;
            }
            if !built {
                return None;
            }
        }
    }

    /// What it takes to try every sequence of `length` on one position, by Korf, Reid and
    /// Edelkamp's rule: as many nodes survive as there are sequences, times the share that the
    /// tables allow.
    pub(super) fn walk_nanoseconds(
        &self,
        length: usize,
        radius: usize,
        patterns: &[Pattern],
    ) -> f64 {
        let each = self.move_table.nanoseconds() + ORDINAL_NANOSECONDS * patterns.len() as f64;
        let (outside, credit) = (length.saturating_sub(radius), 0.5f64.powi(self.costs.letdowns));
        let layer = |depth: usize| {
            let allowed = patterns.iter().map(|it| it.share_allowed(length - depth + 1));
            let each = if depth == outside { self.move_table.nanoseconds() } else { each };
            LAYER_NANOSECONDS
                + self.costs.sequences[depth] * allowed.product::<f64>().powf(credit) * each
        };
        LAYER_NANOSECONDS + (1..=outside).map(layer).sum::<f64>()
    }

    /// Notes that a round of `length` made so many `nodes` for each position. The rule takes them
    /// to be random, but a puzzle that mixes slowly keeps them near solved, where little is pruned.
    pub(super) fn learn(&mut self, length: usize, nodes: usize) {
        let taken = nodes as f64 * self.move_table.nanoseconds() - ROUND_NANOSECONDS;
        while !self.patterns.is_empty()
            && self.costs.letdowns < MAX_LETDOWNS
            && taken
                > LETDOWN * self.walk_nanoseconds(length, self.perimeter.radius(), &self.patterns)
        {
            self.costs.letdowns += 1;
        }
    }

    /// How many walks a position is expected to need, counted in those of `length`. While most
    /// positions lie deeper there are more to come, and once they have many solutions a walk ends
    /// early.
    fn share_walked(&self, length: usize) -> f64 {
        let least = if self.wanted > 1 { 1.0 } else { LEAST_WALKS };
        (self.positions / self.costs.sequences[length]).clamp(least, MOST_WALKS)
    }

    fn room(&self) -> f64 {
        let patterns = self.patterns.iter().chain(&self.costs.idle).map(Pattern::bytes);
        self.memory - self.perimeter.bytes() - patterns.sum::<f64>()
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

    /// Builds the next larger pruning tables, if they cost well under `round` and tables that this
    /// round could afford promise to see further than the perimeter.
    fn enlarge_patterns(&mut self, round: f64, control: &Control) -> bool {
        let entries = FIRST_ENTRIES.max(self.costs.entries * ENTRIES_RATIO);
        let affordable = f64::min(
            round / 2.0 / pattern::NANOSECONDS_PER_ENTRY,
            (self.memory - self.perimeter.bytes()) / pattern::BYTES_PER_ENTRY,
        ) / USUAL_PATTERNS;
        if entries > affordable.min(self.positions) {
            return false;
        }
        let known = self.patterns.iter().chain(&self.costs.idle);
        if let Some(depth) = known.map(|it| it.depth_with(affordable.min(self.positions))).max() {
            let lead = depth.saturating_sub(self.perimeter.radius());
            if self.costs.sequences.get(lead).is_some_and(|&count| count < WORTHWHILE_LEAD) {
                return false;
            }
        }
        self.costs.entries = entries;
        self.patterns.clear();
        self.costs.idle.clear();
        self.costs.idle = self.build_patterns(entries as u64, control);
        control.go_on().is_ok()
    }

    pub(super) fn build_patterns(&self, entries: u64, control: &Control) -> Vec<Pattern> {
        let build = |coarse| {
            Pattern::new(
                coarse,
                &self.terms,
                &self.generators,
                &self.goals,
                &self.table_cache,
                control,
            )
            .ok()
        };
        coarse::choose(&self.reduced, &self.generators, entries)
            .into_iter()
            .map_while(build)
            .collect()
    }

    /// Uses as many of the pruning tables, deepest first, as make a round of `length` cheapest.
    fn choose_patterns(&mut self, length: usize) {
        let mut all = std::mem::take(&mut self.costs.idle);
        all.append(&mut self.patterns);
        all.lean_sort_by_key(|pattern| std::cmp::Reverse(pattern.depth()));
        let cost =
            |count: &usize| self.walk_nanoseconds(length, self.perimeter.radius(), &all[..*count]);
        let best = (0..=all.len()).min_by(|a, b| cost(a).total_cmp(&cost(b)));
        self.costs.idle = all.split_off(best.unwrap_or_default());
        self.patterns = all;
    }
}
