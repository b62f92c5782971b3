//! The rows of the next level that are in memory, while all threads add to them.

use std::ops::{Deref, DerefMut, Range};
use std::sync::atomic::{AtomicU8, Ordering};

use super::grid::Grid;
use crate::space::matrix::{Row, Shape};
use crate::store::{SharedWords, prefetch};

/// A row's words are all 0.
const BLANK: u8 = 0;
const HELD: u8 = 1;
const WRITTEN: u8 = 2;

pub(super) struct RowBlock<'a> {
    pub shape: &'a Shape,
    first_row: Row,
    first_word: usize,
    words: SharedWords<'a>,
    states: Vec<AtomicU8>,
}

/// A row that one thread has to itself.
pub(super) struct HeldRow<'a> {
    words: &'a mut [u64],
    state: &'a AtomicU8,
}

impl<'a> RowBlock<'a> {
    /// `words` are all 0.
    pub(super) fn new(grid: &'a Grid, chunks: Range<usize>, words: &'a mut [u64]) -> Self {
        let rows = grid.rows(chunks.clone());
        Self {
            shape: &grid.shape,
            first_row: rows.start,
            first_word: grid.words(chunks).start,
            words: SharedWords::new(words),
            states: rows.map(|_| AtomicU8::new(BLANK)).collect(),
        }
    }

    #[inline(always)]
    pub(super) fn is_blank(&self, row: Row) -> bool {
        self.states[(row - self.first_row) as usize].load(Ordering::Relaxed) == BLANK
    }

    /// Where `row` lies, for a prefetch.
    #[inline(always)]
    pub(super) fn address(&self, row: Row) -> *const u64 {
        self.words.address(self.shape.words(row).start - self.first_word)
    }

    /// Asks for what [`Self::hold`] will touch.
    #[inline(always)]
    pub(super) fn prefetch_state(&self, row: Row) {
        prefetch(&self.states[(row - self.first_row) as usize]);
    }

    /// `None` while `row` is held, by this thread or another.
    #[inline(always)]
    pub(super) fn hold(&self, row: Row) -> Option<HeldRow<'_>> {
        let state = &self.states[(row - self.first_row) as usize];
        if state.swap(HELD, Ordering::Acquire) == HELD {
            return None;
        }
        // SAFETY: this thread is the one that set this row's state.
        Some(HeldRow { words: unsafe { self.row(row) }, state })
    }

    /// The words of `row`, without the cost of holding it.
    ///
    /// # Safety
    /// Nothing else may use `row` meanwhile.
    #[inline(always)]
    pub(super) unsafe fn row(&self, row: Row) -> &'a mut [u64] {
        let Range { start, end } = self.shape.words(row);
        // SAFETY: rows do not overlap, and the caller has this one alone.
        unsafe { self.words.part(start - self.first_word..end - self.first_word) }
    }
}

impl Drop for HeldRow<'_> {
    #[inline(always)]
    fn drop(&mut self) {
        self.state.store(WRITTEN, Ordering::Release);
    }
}

impl Deref for HeldRow<'_> {
    type Target = [u64];

    #[inline(always)]
    fn deref(&self) -> &[u64] {
        self.words
    }
}

impl DerefMut for HeldRow<'_> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [u64] {
        self.words
    }
}
