//! A threaded search that leaves four bits for each ordinal, in a table that the caller keeps.
//!
//! Code 0 is for all that lie beyond the last level found, and codes 1 to 15 for the last levels.
//! In a deep search, code 1 gathers all the earlier ones too.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use puzzengine_model::{Control, Position, Stop};
use rayon::prelude::*;

use super::Search;
use crate::problem::Problem;
use crate::space::{Indexing, OrdinalMoves};
use crate::store::prefetch;

pub const CODES: usize = 16;
pub const WORD_ORDINALS: u64 = 16;
const LOW_BITS: u64 = 0x1111_1111_1111_1111;
const TASK_WORDS: usize = 1 << 10;
/// So many neighbours wait for memory together.
const MARKED_AT_ONCE: usize = 256;
/// The tables of moves may have an entry for every so many ordinals.
pub const ORDINALS_PER_MOVE_ENTRY: u64 = 4;

/// For one metric with neither costs nor guards.
pub struct FourBitSearch<'a> {
    table: &'a [AtomicU64],
    indexing: &'a Indexing,
    goals: Vec<u64>,
    inverses: OrdinalMoves,
    /// The number of ordinals with each code from 1.
    counts: Vec<u64>,
    depth: usize,
    control: &'a Control,
}

impl<'a> FourBitSearch<'a> {
    /// `table` holds zeros, and has room for every ordinal. It can be started once.
    pub fn new(
        problem: &Problem,
        indexing: &'a Indexing,
        table: &'a [AtomicU64],
        control: &'a Control,
    ) -> Self {
        let inverses = problem.metrics[0].clone().inverse().effects;
        let inverses =
            OrdinalMoves::new(indexing, &inverses, indexing.size() / ORDINALS_PER_MOVE_ENTRY);
        let goals = problem.goals.iter().map(|goal| indexing.ordinal(goal)).collect();
        Self { table, indexing, goals, inverses, counts: Vec::new(), depth: 0, control }
    }

    /// The number of ordinals with each code from 1.
    pub fn counts(&self) -> &[u64] {
        &self.counts
    }
}

impl Search for FourBitSearch<'_> {
    fn start(&mut self, _: usize) -> Result<(), Stop> {
        self.counts =
            vec![self.goals.iter().filter(|&&goal| mark(self.table, goal, 1)).count() as u64];
        Ok(())
    }

    fn advance(&mut self) -> Result<u64, Stop> {
        if self.counts.len() == CODES - 1 {
            // Every code above 1 goes down by one.
            self.table.par_iter().with_min_len(TASK_WORDS).for_each(|word| {
                let codes = word.load(Relaxed);
                word.store(codes - nonzero(codes & !LOW_BITS), Relaxed);
            });
            let second = self.counts.remove(1);
            self.counts[0] += second;
        }
        let count =
            spread(self.table, self.indexing, &self.inverses, self.counts.len(), self.control)?;
        self.counts.push(count);
        self.depth += 1;
        Ok(count)
    }

    fn may_lie_at(&self, position: &Position, distance: usize) -> Option<bool> {
        let ordinal = self.indexing.ordinal(position);
        let wanted = self.counts.len().checked_sub(self.depth.checked_sub(distance)?)?;
        let code = code_in(self.table[(ordinal / WORD_ORDINALS) as usize].load(Relaxed), ordinal);
        (wanted > 1 || distance == 0 && self.depth < self.counts.len()).then_some(code == wanted)
    }
}

/// The code of the level at `depth`, while it is the last.
#[inline]
pub fn code_of_level(depth: usize) -> usize {
    (depth + 1).min(CODES - 1)
}

#[inline(always)]
pub fn code_in(word: u64, ordinal: u64) -> usize {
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

/// Gives the next code to the unseen neighbours of the ordinals that have `code`, and counts them.
fn spread(
    table: &[AtomicU64],
    indexing: &Indexing,
    inverses: &OrdinalMoves,
    code: usize,
    control: &Control,
) -> Result<u64, Stop> {
    let task = |(task, words): (usize, &[AtomicU64])| {
        control.go_on()?;
        let (mut mover, mut neighbours, mut count) = (inverses.mover(indexing), Vec::new(), 0);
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
            if neighbours.len() >= MARKED_AT_ONCE || index + 1 == words.len() {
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
