//! How many cells each row still lacks, so that the last levels can pass over the rows that are
//! full.

use std::ops::Range;
use std::sync::atomic::{AtomicU16, Ordering};

use crate::space::matrix::{Row, Shape};

/// Those of one rank's rows. Levels that come from a checkpoint are not taken off, which costs only
/// time.
pub(super) struct Vacancies {
    first_row: Row,
    counts: Vec<AtomicU16>,
}

impl Vacancies {
    pub(super) fn new(shape: &Shape, rows: Range<Row>) -> Self {
        let count = |row| AtomicU16::new(shape.width(row) as u16);
        Self { first_row: rows.start, counts: rows.map(count).collect() }
    }

    /// Notes so many new `cells`. One thread has `row` at a time.
    #[inline]
    pub(super) fn fill(&self, row: Row, cells: u64) {
        let count = &self.counts[(row - self.first_row) as usize];
        count.store(count.load(Ordering::Relaxed) - cells as u16, Ordering::Relaxed);
    }

    #[inline]
    pub(super) fn is_open(&self, row: Row) -> bool {
        self.counts[(row - self.first_row) as usize].load(Ordering::Relaxed) > 0
    }

    pub(super) fn open_rows(&self) -> u64 {
        self.counts.iter().filter(|count| count.load(Ordering::Relaxed) > 0).count() as u64
    }
}
