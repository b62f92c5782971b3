//! A set of rows, in which each finds its place without a search.

use super::super::cell_list::for_each_bit;
use crate::space::matrix::Row;

pub(super) struct RowSet {
    /// A bit for each row.
    words: Vec<u64>,
    /// For each word, the members before it.
    before: Vec<u32>,
}

impl RowSet {
    /// `members` are below `rows`, and may repeat.
    pub(super) fn new(rows: usize, members: impl Iterator<Item = Row>) -> Self {
        let mut words = vec![0u64; rows.div_ceil(64)];
        members.for_each(|row| words[row as usize / 64] |= 1 << (row % 64));
        let count =
            |sum: &mut u32, word: &u64| Some(std::mem::replace(sum, *sum + word.count_ones()));
        Self { before: words.iter().scan(0, count).collect(), words }
    }

    /// How many members are less than `row`.
    #[inline]
    pub(super) fn place(&self, row: Row) -> u32 {
        let (word, below) = (row as usize / 64, (1 << (row % 64)) - 1);
        self.before[word] + (self.words[word] & below).count_ones()
    }

    /// In rising order.
    pub(super) fn members(&self) -> Vec<Row> {
        let mut members = Vec::new();
        for_each_bit(self.words.iter().copied(), |row| members.push(row as Row));
        members.shrink_to_fit();
        members
    }
}
