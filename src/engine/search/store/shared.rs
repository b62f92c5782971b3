//! A plane that several threads write at once, each to rows of its own.

use std::marker::PhantomData;
use std::ops::Range;

/// A `&mut [u64]` that can be handed out in parts which the compiler cannot see are disjoint.
pub struct SharedWords<'a> {
    start: *mut u64,
    len: usize,
    borrow: PhantomData<&'a mut [u64]>,
}

// SAFETY: the only access is through `part`, whose callers keep to disjoint words.
unsafe impl Sync for SharedWords<'_> {}

impl<'a> SharedWords<'a> {
    pub fn new(words: &'a mut [u64]) -> Self {
        Self { start: words.as_mut_ptr(), len: words.len(), borrow: PhantomData }
    }

    /// # Safety
    /// No other part that overlaps `range` may be in use while this one is.
    #[inline]
    pub unsafe fn part(&self, range: Range<usize>) -> &'a mut [u64] {
        assert!(range.start <= range.end && range.end <= self.len);
        // SAFETY: the range lies within the borrowed words, and the caller has it alone.
        unsafe { std::slice::from_raw_parts_mut(self.start.add(range.start), range.len()) }
    }

    /// Where a word lies, for a prefetch.
    pub fn address(&self, word: usize) -> *const u64 {
        self.start.wrapping_add(word)
    }
}
