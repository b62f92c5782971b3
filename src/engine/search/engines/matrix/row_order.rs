//! An order of rows in which each occurs once, so that threads may write them side by side.

use std::ops::Deref;

use rayon::prelude::*;

use crate::space::matrix::Row;

/// So many rows are worth a task.
pub(super) const TASK_ROWS: usize = 4096;

/// A permutation of the rows. Sorting is the only way to make one.
pub(super) struct RowOrder(Vec<Row>);

impl RowOrder {
    pub(super) fn sorted_by_key(rows: usize, key: impl Fn(Row) -> u64 + Sync) -> Self {
        let rows = (0..rows as Row).into_par_iter().with_min_len(TASK_ROWS);
        let mut keyed: Vec<(u64, Row)> = rows.map(|row| (key(row), row)).collect();
        keyed.par_sort_unstable();
        Self(keyed.into_iter().map(|(_, row)| row).collect())
    }
}

impl Deref for RowOrder {
    type Target = [Row];

    #[inline]
    fn deref(&self) -> &[Row] {
        &self.0
    }
}
