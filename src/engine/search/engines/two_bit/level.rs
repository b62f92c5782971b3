//! The two ways to find a level: push from the one before, or let each unseen ordinal look for it.
//!
//! Both gather many neighbours before they read a cell, so that the cache misses overlap.

use std::ops::Range;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use puzzengine_model::{Control, Stop};
use rayon::prelude::*;

use super::cells::{Cells, WORD_ORDINALS, ordinals};
use crate::space::{Indexing, OrdinalMoves};

/// A level is listed as the blocks that it meets, so that a small one costs no full scan.
pub(super) const BLOCK_WORDS: usize = 32;
pub(super) const BLOCK_ORDINALS: u64 = BLOCK_WORDS as u64 * WORD_ORDINALS;
/// Fewer blocks are not worth handing to another thread.
pub(super) const BLOCKS_PER_TASK: usize = 16;
const NEIGHBOURS_AT_ONCE: usize = 512;

pub(super) fn words_of(block: usize) -> Range<usize> {
    block * BLOCK_WORDS..(block + 1) * BLOCK_WORDS
}

/// The step from the level at `depth` to the next. Each way returns that one's blocks, in order.
pub(super) struct Expansion<'a> {
    pub indexing: &'a Indexing,
    pub cells: &'a Cells,
    pub control: &'a Control,
    pub depth: usize,
}

impl Expansion<'_> {
    /// `listed` has a flag for each block. They are all clear before and after.
    pub(super) fn push(
        &self,
        inverses: &OrdinalMoves,
        newest: &[usize],
        listed: &[AtomicBool],
    ) -> Result<Vec<usize>, Stop> {
        let start = || (inverses.mover(self.indexing), Vec::new(), Vec::new());
        let tasks = newest.par_iter().with_min_len(BLOCKS_PER_TASK);
        let lists = tasks.try_fold(start, |(mut mover, mut neighbours, mut found), &block| {
            self.control.go_on()?;
            for word in words_of(block) {
                for ordinal in ordinals(word, self.cells.level(word, self.depth)) {
                    mover.append_neighbours(ordinal, &mut neighbours);
                    if neighbours.len() >= NEIGHBOURS_AT_ONCE {
                        self.mark_unseen(&mut neighbours, listed, &mut found);
                    }
                }
            }
            Ok((mover, neighbours, found))
        });
        let finished = lists.map(|list| {
            let (_, mut neighbours, mut found) = list?;
            self.mark_unseen(&mut neighbours, listed, &mut found);
            Ok(found)
        });
        let mut blocks = finished.try_reduce(Vec::new, joined)?;
        blocks.par_sort_unstable();
        blocks.iter().for_each(|&block| listed[block].store(false, Relaxed));
        Ok(blocks)
    }

    /// Empties `neighbours` into the next level, and adds the blocks that it first meets to
    /// `found`.
    fn mark_unseen(
        &self,
        neighbours: &mut Vec<u64>,
        listed: &[AtomicBool],
        found: &mut Vec<usize>,
    ) {
        let mut unseen = 0;
        for index in 0..neighbours.len() {
            let ordinal = neighbours[index];
            neighbours[unseen] = ordinal;
            unseen += usize::from(self.cells.is_unseen(ordinal));
        }
        for &ordinal in &neighbours[..unseen] {
            self.cells.mark(ordinal, self.depth + 1);
            let block = (ordinal / BLOCK_ORDINALS) as usize;
            if !listed[block].load(Relaxed) && !listed[block].swap(true, Relaxed) {
                found.push(block);
            }
        }
        neighbours.clear();
    }

    /// There must be a term.
    pub(super) fn pull(&self, terms: &OrdinalMoves, blocks: usize) -> Result<Vec<usize>, Stop> {
        // No term leads from an unseen ordinal to an old one, so the newest level's bit is proof
        // enough.
        let any_newest = |ordinals: &[u64]| {
            ordinals
                .iter()
                .fold(false, |any, &ordinal| any | self.cells.is_within(ordinal, self.depth))
        };
        let start = || (terms.mover(self.indexing), Vec::new(), Vec::new());
        let tasks = (0..blocks).into_par_iter().with_min_len(BLOCKS_PER_TASK);
        let lists = tasks.try_fold(start, |(mut mover, mut neighbours, mut found), block| {
            self.control.go_on()?;
            let mut is_met = false;
            for word in words_of(block) {
                let unseen = self.cells.unseen(word);
                neighbours.clear();
                ordinals(word, unseen)
                    .for_each(|ordinal| mover.append_neighbours(ordinal, &mut neighbours));
                let mut bits = 0;
                for (ordinal, neighbours) in
                    ordinals(word, unseen).zip(neighbours.chunks(terms.terms()))
                {
                    bits |= u32::from(any_newest(neighbours)) << (ordinal % WORD_ORDINALS);
                }
                if bits != 0 {
                    self.cells.mark_all(word, bits, self.depth + 1);
                    is_met = true;
                }
            }
            found.extend(is_met.then_some(block));
            Ok((mover, neighbours, found))
        });
        lists.map(|list| Ok(list?.2)).try_reduce(Vec::new, joined)
    }
}

fn joined(mut blocks: Vec<usize>, later: Vec<usize>) -> Result<Vec<usize>, Stop> {
    blocks.extend(later);
    Ok(blocks)
}
