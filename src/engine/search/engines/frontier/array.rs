//! Arrays of words that are paid for out of a budget before they are made.

use std::ops::{Deref, DerefMut};
use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use puzzengine_model::Stop;

use crate::store::Words;

/// Longer arrays bypass the allocator, which may keep what is freed.
const MAX_HEAP_WORDS: usize = 1 << 12;
/// What the structures that point to a block take.
const OVERHEAD_BYTES: u64 = 256;
const PAGE_BYTES: u64 = 4096;

/// The bytes that may still be taken.
#[derive(Clone)]
pub(super) struct Pool(Arc<AtomicU64>);

/// Bytes that go back to their budget when this is dropped.
pub(super) struct Loan {
    pool: Pool,
    bytes: u64,
}

pub(super) struct Array {
    medium: Medium,
    _loan: Loan,
}

enum Medium {
    Heap(Vec<u64>),
    Mapped(Words),
}

impl Pool {
    pub(super) fn new(bytes: u64) -> Self {
        Self(Arc::new(AtomicU64::new(bytes)))
    }

    pub(super) fn left(&self) -> u64 {
        self.0.load(Relaxed)
    }

    pub(super) fn borrow(&self, bytes: u64) -> Result<Loan, Stop> {
        let taken = self.0.fetch_update(Relaxed, Relaxed, |left| left.checked_sub(bytes));
        taken.map(|_| Loan { pool: self.clone(), bytes }).map_err(|_| Stop::OutOfMemory)
    }

    pub(super) fn zeroed(&self, len: usize) -> Result<Array, Stop> {
        let bytes = (len * size_of::<u64>()) as u64 + OVERHEAD_BYTES;
        if len <= MAX_HEAP_WORDS {
            return Ok(Array { _loan: self.borrow(bytes)?, medium: Medium::Heap(vec![0; len]) });
        }
        let loan = self.borrow(bytes + PAGE_BYTES)?;
        let words = Words::zeroed(len).ok_or(Stop::OutOfMemory)?;
        Ok(Array { medium: Medium::Mapped(words), _loan: loan })
    }
}

impl Drop for Loan {
    fn drop(&mut self) {
        self.pool.0.fetch_add(self.bytes, Relaxed);
    }
}

impl Deref for Array {
    type Target = [u64];

    #[inline]
    fn deref(&self) -> &[u64] {
        match &self.medium {
            Medium::Heap(words) => words,
            Medium::Mapped(words) => words,
        }
    }
}

impl DerefMut for Array {
    fn deref_mut(&mut self) -> &mut [u64] {
        match &mut self.medium {
            Medium::Heap(words) => words,
            Medium::Mapped(words) => words,
        }
    }
}
