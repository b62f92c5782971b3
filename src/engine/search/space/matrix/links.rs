//! For each row, the rows that it pulls from.

use bytemuck::{Pod, Zeroable};

use super::{MapId, Row};
use crate::store::Words;

/// A row to pull from, and how its columns line up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Link {
    pub source: Row,
    pub map: MapId,
}

/// The same number of links for each row.
pub struct Links {
    words: Words,
    per_row: usize,
}

impl Links {
    /// Links that are not there yet, and cost no memory until they are written. `None` if the
    /// operating system refuses.
    pub fn new(rows: usize, per_row: usize) -> Option<Self> {
        Some(Self { words: Words::zeroed(rows.checked_mul(per_row)?)?, per_row })
    }

    pub fn per_row(&self) -> usize {
        self.per_row
    }

    #[inline]
    pub fn of(&self, row: Row) -> &[Link] {
        bytemuck::cast_slice(&self.words[row as usize * self.per_row..][..self.per_row])
    }

    pub(super) fn words(&self) -> &[u64] {
        &self.words
    }

    pub fn all_mut(&mut self) -> &mut [Link] {
        bytemuck::cast_slice_mut(&mut self.words)
    }

    pub fn bytes(&self) -> u64 {
        size_of_val(&*self.words) as u64
    }
}

/// A number to sort rows by, so that neighbours in the order tend to have the same `labels`: first
/// by `major`, which is below `majors`, then by as many labels as there is room for.
pub fn likeness(major: usize, majors: usize, labels: impl ExactSizeIterator<Item = u32>) -> u64 {
    let mut free = u64::BITS - majors.next_power_of_two().ilog2().max(1);
    let bits = (free / labels.len().max(1) as u32).clamp(4, 24);
    let mut key = (major as u64) << free;
    for label in labels.take((free / bits) as usize) {
        free -= bits;
        // Small labels stay apart, and large ones seldom meet.
        let folded = label ^ (label >> bits).wrapping_mul(0x9E37_79B1) >> (u32::BITS - bits);
        key |= u64::from(folded & ((1 << bits) - 1)) << free;
    }
    key
}
