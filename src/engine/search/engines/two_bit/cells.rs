//! Two bits for each ordinal, and further planes for distances, which all threads write at once.
//!
//! A word has the cells of 32 ordinals: the bits of even levels in its low half, and of odd levels
//! in its high half. An unseen ordinal has neither bit, an ordinal of the newest or the next level
//! has that level's bit, and an older one has both.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use puzzengine_model::Stop;

use crate::store::Words;

/// The ordinals in one word of cells.
pub(super) const WORD_ORDINALS: u64 = 32;

/// Words that threads share. Every access is relaxed: the end of a parallel pass orders them.
struct SharedWords {
    _owner: Words,
    start: std::ptr::NonNull<AtomicU64>,
    len: usize,
}

// SAFETY: the pointer stands for a `&[AtomicU64]` into memory that the value owns.
unsafe impl Send for SharedWords {}
// SAFETY: as for `Send`.
unsafe impl Sync for SharedWords {}

impl SharedWords {
    fn zeroed(len: usize) -> Result<Self, Stop> {
        let mut words = Words::zeroed(len).ok_or(Stop::OutOfMemory)?;
        let start = std::ptr::NonNull::from(&mut *words).cast();
        Ok(Self { _owner: words, start, len })
    }

    #[inline(always)]
    fn word(&self, index: usize) -> &AtomicU64 {
        // SAFETY: the mapping holds `len` words from the start of a page, stays where it is while
        // `_owner` lives, and is reached in no other way.
        let words = unsafe { std::slice::from_raw_parts(self.start.as_ptr(), self.len) };
        &words[index]
    }
}

pub(super) struct Cells(SharedWords);

/// Some of the low bits of each ordinal's distance, a plane for each bit.
#[derive(Default)]
pub(super) struct Distances {
    planes: Vec<SharedWords>,
}

/// Where a word keeps the bits of the level at `depth`.
fn shift(depth: usize) -> u64 {
    depth as u64 % 2 * WORD_ORDINALS
}

fn word_of(ordinal: u64) -> usize {
    (ordinal / WORD_ORDINALS) as usize
}

/// The ordinals that `bits` marks in a word.
pub(super) fn ordinals(word: usize, bits: u32) -> impl Iterator<Item = u64> {
    let rest = std::iter::successors(Some(bits), |rest| Some(rest & rest.wrapping_sub(1)));
    let first = word as u64 * WORD_ORDINALS;
    rest.take_while(|&rest| rest != 0).map(move |rest| first + u64::from(rest.trailing_zeros()))
}

impl Cells {
    /// The ordinals from `size` to the end of the words count as old, so that no level takes them.
    pub(super) fn new(size: u64, words: usize) -> Result<Self, Stop> {
        let cells = Self(SharedWords::zeroed(words)?);
        (size..words as u64 * WORD_ORDINALS)
            .for_each(|ordinal| cells.retire(word_of(ordinal), 1 << (ordinal % WORD_ORDINALS)));
        Ok(cells)
    }

    #[inline(always)]
    pub(super) fn is_unseen(&self, ordinal: u64) -> bool {
        (self.0.word(word_of(ordinal)).load(Relaxed) >> (ordinal % WORD_ORDINALS))
            & (1 << WORD_ORDINALS | 1)
            == 0
    }

    /// Whether `ordinal` lies in the newest level, which is at `depth`, or in an older one.
    #[inline(always)]
    pub(super) fn is_within(&self, ordinal: u64, depth: usize) -> bool {
        (self.0.word(word_of(ordinal)).load(Relaxed) >> (ordinal % WORD_ORDINALS + shift(depth)))
            & 1
            == 1
    }

    pub(super) fn unseen(&self, word: usize) -> u32 {
        let cells = self.0.word(word).load(Relaxed);
        !(cells | cells >> WORD_ORDINALS) as u32
    }

    /// The ordinals of a word that lie in the newest or the next level, whichever is at `depth`.
    pub(super) fn level(&self, word: usize, depth: usize) -> u32 {
        let cells = self.0.word(word).load(Relaxed).rotate_right(shift(depth) as u32);
        (cells & !(cells >> WORD_ORDINALS)) as u32
    }

    /// Puts an unseen ordinal into the next level, which is at `depth`.
    #[inline(always)]
    pub(super) fn mark(&self, ordinal: u64, depth: usize) {
        self.0
            .word(word_of(ordinal))
            .fetch_or(1 << (ordinal % WORD_ORDINALS + shift(depth)), Relaxed);
    }

    /// Like [`Self::mark`], for a word that no other thread writes.
    pub(super) fn mark_all(&self, word: usize, bits: u32, depth: usize) {
        set_alone(self.0.word(word), u64::from(bits) << shift(depth));
    }

    /// Makes some ordinals old, in a word that no other thread writes.
    pub(super) fn retire(&self, word: usize, bits: u32) {
        set_alone(self.0.word(word), u64::from(bits) << WORD_ORDINALS | u64::from(bits));
    }
}

impl Distances {
    pub(super) fn planes(&self) -> usize {
        self.planes.len()
    }

    /// `words` is the even number of words of cells.
    pub(super) fn add_plane(&mut self, words: usize) -> Result<(), Stop> {
        self.planes.push(SharedWords::zeroed(words / 2)?);
        Ok(())
    }

    /// Gives a distance to some ordinals of a word of cells. Each even word and the next one must
    /// be left to one thread.
    pub(super) fn record(&self, word: usize, bits: u32, distance: usize) {
        for (_, plane) in self.planes.iter().enumerate().filter(|(bit, _)| distance >> bit & 1 == 1)
        {
            set_alone(plane.word(word / 2), u64::from(bits) << (word as u64 % 2 * WORD_ORDINALS));
        }
    }

    /// The distance of `ordinal`, modulo 2 to the number of planes.
    pub(super) fn get(&self, ordinal: u64) -> usize {
        let bit = |plane: &SharedWords| {
            plane.word((ordinal / 64) as usize).load(Relaxed) >> (ordinal % 64) & 1
        };
        self.planes.iter().rev().fold(0, |distance, plane| distance << 1 | bit(plane) as usize)
    }
}

fn set_alone(word: &AtomicU64, bits: u64) {
    word.store(word.load(Relaxed) | bits, Relaxed);
}
