//! A pruning table: for each position of a coarser coloring, four bits that bound its distance.
//!
//! The last levels of a breadth-first search cost the most and prune the least, so it stops near
//! the middle. Code 0 is for all that lie beyond, and codes 1 to 15 for the last levels found; in a
//! deep search, code 1 gathers all the earlier ones too.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use itertools::Itertools;
use num_traits::ToPrimitive;
use rayon::prelude::*;

use super::coarse::Coarse;
use super::table_cache::{TableCache, Wanted};
use super::{Activity, Supervision};
use crate::group::Group;
use crate::puzzle::Transformation;
use crate::search::Stop;
use crate::space::{Mover, OrdinalMoves};
use crate::store::{Words, fingerprint, prefetch};

const CODES: usize = 16;
const WORD_ORDINALS: u64 = 16;
const LOW_BITS: u64 = 0x1111_1111_1111_1111;
/// A table begins with its last depth, and the number of ordinals with each code from 1.
const HEAD_WORDS: usize = CODES;
const TASK_WORDS: usize = 1 << 10;
/// No level is begun that is expected to take the table past this share of the positions.
const MAX_SHARE: f64 = 0.7;
pub(super) const NANOSECONDS_PER_ENTRY: f64 = 12.0;
/// With the tables of its moves.
pub(super) const BYTES_PER_ENTRY: f64 = 0.75;

/// A pruning table, with the means to follow ordinals through a search.
pub(super) struct Pattern {
    coarse: Coarse,
    moves: OrdinalMoves,
    words: Words,
    positions: f64,
}

impl Pattern {
    pub(super) fn new(
        coarse: Coarse,
        terms: &[Transformation],
        generators: &[Transformation],
        goals: &[Transformation],
        table_cache: &TableCache,
        watch: Supervision,
    ) -> Result<Self, Stop> {
        let (reduced, entries) = (&coarse.reduced, coarse.indexing.size());
        let restricted =
            |all: &[Transformation]| all.iter().map(|it| reduced.restrict(it)).collect_vec();
        let (terms, group) =
            (restricted(terms), Group::new(&reduced.twists, &restricted(generators)));
        let positions = group.positions(&reduced.coloring).to_f64().unwrap_or(f64::MAX);
        let wanted = Wanted {
            content: format!("pruning table of {entries} entries"),
            variant: fingerprint((&reduced.coloring, &terms)),
            words: HEAD_WORDS + entries.div_ceil(WORD_ORDINALS) as usize,
            nanoseconds: entries as f64 * NANOSECONDS_PER_ENTRY,
        };
        let moves =
            |terms: &[Transformation]| OrdinalMoves::new(&coarse.indexing, terms, entries / 4);
        let words = table_cache.fetch(&wanted, watch, |words| {
            let inverses = terms.iter().map(Transformation::inverse).collect_vec();
            let goals = goals.iter().map(|goal| coarse.ordinal(goal));
            fill(words, &coarse, goals, &moves(&inverses), positions, watch)
        })?;
        Ok(Self { moves: moves(&terms), coarse, words, positions })
    }

    pub(super) fn bytes(&self) -> f64 {
        self.coarse.indexing.size() as f64 * BYTES_PER_ENTRY
    }

    /// The ordinal of the position that `scramble` makes.
    pub(super) fn ordinal(&self, scramble: &Transformation) -> u64 {
        self.coarse.ordinal(scramble)
    }

    pub(super) fn mover(&self) -> Mover<'_> {
        self.moves.mover(&self.coarse.indexing)
    }

    /// The last level found. Nothing is pruned that has more terms left than this.
    pub(super) fn depth(&self) -> usize {
        self.words[0] as usize
    }

    #[inline(always)]
    pub(super) fn prefetch(&self, ordinal: u64) {
        prefetch(self.words.as_ptr().wrapping_add(HEAD_WORDS + (ordinal / WORD_ORDINALS) as usize));
    }

    /// False only if `ordinal` takes more than `terms` terms to solve.
    #[inline(always)]
    pub(super) fn allows(&self, ordinal: u64, terms: usize) -> bool {
        let code = || code_in(self.words[HEAD_WORDS + (ordinal / WORD_ORDINALS) as usize], ordinal);
        terms > self.depth() || (1..=self.last_code(terms)).contains(&code())
    }

    /// The share of all positions that [`Self::allows`].
    pub(super) fn share_allowed(&self, terms: usize) -> f64 {
        if terms > self.depth() {
            return 1.0;
        }
        self.words[1..=self.last_code(terms)].iter().sum::<u64>() as f64 / self.positions
    }

    /// The depth that a table of `entries` would have, if its levels went on growing as the last
    /// did.
    pub(super) fn depth_with(&self, entries: f64) -> usize {
        let last = self.depth();
        let growth = self.share_allowed(last) / self.share_allowed(last.saturating_sub(1));
        last + (entries / self.coarse.indexing.size() as f64).log(growth.max(1.1)).round() as usize
    }

    /// The greatest code of an ordinal within `terms` terms, which are at most the depth.
    #[inline(always)]
    fn last_code(&self, terms: usize) -> usize {
        code_of_level(self.depth()).saturating_sub(self.depth() - terms).max(1)
    }
}

/// The code of the level at `depth`, while it is the last.
fn code_of_level(depth: usize) -> usize {
    (depth + 1).min(CODES - 1)
}

#[inline(always)]
fn code_in(word: u64, ordinal: u64) -> usize {
    (word >> (ordinal % WORD_ORDINALS * 4)) as usize % CODES
}

/// The low bit of each code of `word` that is not 0.
fn nonzero(word: u64) -> u64 {
    (word | word >> 1 | word >> 2 | word >> 3) & LOW_BITS
}

/// The low bit of each code of `word` that is `code`.
fn matching(word: u64, code: usize) -> u64 {
    nonzero(word ^ (code as u64 * LOW_BITS)) ^ LOW_BITS
}

fn fill(
    words: &mut Words,
    coarse: &Coarse,
    goals: impl Iterator<Item = u64>,
    inverses: &OrdinalMoves,
    positions: f64,
    watch: Supervision,
) -> Result<(), Stop> {
    let table = &words.atomic()[HEAD_WORDS..];
    let activity = Activity::Pattern { entries: coarse.indexing.size() };
    let goals = goals.filter(|&goal| mark(table, goal, 1)).count() as u64;
    let (mut counts, mut depth, mut reached, mut expected) = (vec![goals], 0, goals as f64, 0.0);
    while depth == 0 || (reached + expected < MAX_SHARE * positions && expected > 0.0) {
        watch.report(activity, reached / positions);
        if counts.len() == CODES - 1 {
            // Every code above 1 goes down by one.
            table.par_iter().with_min_len(TASK_WORDS).for_each(|word| {
                let codes = word.load(Relaxed);
                word.store(codes - nonzero(codes & !LOW_BITS), Relaxed);
            });
            let second = counts.remove(1);
            counts[0] += second;
        }
        let newest = counts[counts.len() - 1] as f64;
        let count = spread(table, coarse, inverses, counts.len(), watch)?;
        counts.push(count);
        (depth, reached) = (depth + 1, reached + count as f64);
        // Some of what the next level would reach is in it twice.
        let unseen = positions - reached;
        expected = unseen * -(-(count as f64).powi(2) / newest / positions).exp_m1();
    }
    words[0] = depth;
    words[1..=counts.len()].copy_from_slice(&counts);
    Ok(())
}

/// Gives the next code to the unseen neighbours of the ordinals that have `code`, and counts them.
fn spread(
    table: &[AtomicU64],
    coarse: &Coarse,
    inverses: &OrdinalMoves,
    code: usize,
    watch: Supervision,
) -> Result<u64, Stop> {
    let task = |(task, words): (usize, &[AtomicU64])| {
        watch.go_on()?;
        let (mut mover, mut neighbours, mut count) =
            (inverses.mover(&coarse.indexing), Vec::new(), 0);
        for (index, word) in words.iter().enumerate() {
            let first = (task * TASK_WORDS + index) as u64 * WORD_ORDINALS;
            let mut found = matching(word.load(Relaxed), code);
            while found != 0 {
                mover.append_neighbours(
                    first + u64::from(found.trailing_zeros() / 4),
                    &mut neighbours,
                );
                found &= found - 1;
            }
            if neighbours.len() >= 256 || index + 1 == words.len() {
                let place =
                    |ordinal: &u64| table.as_ptr().wrapping_add((ordinal / WORD_ORDINALS) as usize);
                neighbours.iter().map(place).for_each(prefetch);
                count +=
                    neighbours.drain(..).filter(|&ordinal| mark(table, ordinal, code + 1)).count();
            }
        }
        Ok(count as u64)
    };
    table.par_chunks(TASK_WORDS).enumerate().map(task).sum()
}

/// Gives `ordinal` its code if it has none. Threads that race here all give the same code, and one
/// wins.
#[inline(always)]
fn mark(table: &[AtomicU64], ordinal: u64, code: usize) -> bool {
    let word = &table[(ordinal / WORD_ORDINALS) as usize];
    code_in(word.load(Relaxed), ordinal) == 0
        && code_in(word.fetch_or((code as u64) << (ordinal % WORD_ORDINALS * 4), Relaxed), ordinal)
            == 0
}
