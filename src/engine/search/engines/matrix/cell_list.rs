//! A few cells of a matrix, listed by row.

use puzzengine_model::{Control, Stop};
use rayon::prelude::*;

use crate::space::matrix::Row;
use crate::store::prefetch;

const BLOCK_ROWS: usize = 256;

/// Cells, in blocks of rows that threads fill on their own.
pub(super) struct CellList {
    blocks: Vec<ListedRows>,
    /// A bit for each row that has a cell. Most look-ups end here, in the cache.
    occupied: Vec<u64>,
}

#[derive(Default)]
struct ListedRows {
    /// Where each row's columns begin, and where the last one's end. Empty if there are no columns.
    bounds: Box<[u32]>,
    columns: Box<[u16]>,
}

impl CellList {
    /// The list of the columns that `fill` appends for each row, and the `T`s that it kept
    /// meanwhile. Each row is given to `fill` once, or if `among` is given, each row whose bit is
    /// set there.
    pub(super) fn build<T: Default + Send>(
        rows: usize,
        among: Option<&[u64]>,
        control: &Control,
        fill: impl Fn(Row, &mut Vec<u16>, &mut T) + Sync,
    ) -> Result<(Self, Vec<T>), Stop> {
        let mut list =
            Self { blocks: Vec::new(), occupied: vec![0; rows.next_multiple_of(BLOCK_ROWS) / 64] };
        list.blocks.resize_with(rows.div_ceil(BLOCK_ROWS), ListedRows::default);
        let blocks = (&mut list.blocks, list.occupied.par_chunks_mut(BLOCK_ROWS / 64))
            .into_par_iter()
            .enumerate();
        let kept = blocks.try_fold(
            <(T, Vec<u16>)>::default,
            |(mut kept, mut columns), (index, (block, occupied))| {
                control.go_on()?;
                columns.clear();
                let among = among.map(|among| &among[index * BLOCK_ROWS / 64..][..BLOCK_ROWS / 64]);
                if among.is_some_and(|among| among.iter().all(|&word| word == 0)) {
                    return Ok((kept, columns));
                }
                let mut bounds = [0; BLOCK_ROWS + 1];
                for (offset, row) in (index * BLOCK_ROWS..rows).take(BLOCK_ROWS).enumerate() {
                    if among.is_none_or(|among| among[offset / 64] >> (offset % 64) & 1 == 1) {
                        fill(row as Row, &mut columns, &mut kept);
                        occupied[offset / 64] |=
                            u64::from(columns.len() as u32 > bounds[offset]) << (offset % 64);
                    }
                    bounds[offset + 1] = columns.len() as u32;
                }
                if !columns.is_empty() {
                    *block =
                        ListedRows { bounds: bounds.into(), columns: columns.as_slice().into() };
                }
                Ok((kept, columns))
            },
        );
        let kept = kept.map(|done| done.map(|(kept, _)| kept)).collect::<Result<_, Stop>>()?;
        Ok((list, kept))
    }

    /// Whether more than one row in 16 has a cell.
    pub(super) fn is_widespread(&self) -> bool {
        let rows: usize = self.occupied.iter().map(|word| word.count_ones() as usize).sum();
        rows > 4 * self.occupied.len()
    }

    /// A bit for each row that `neighbours` gives for a row with a cell. `None` if so many rows
    /// have one that this would save nothing.
    pub(super) fn around<I: Iterator<Item = Row>>(
        &self,
        neighbours: impl Fn(Row) -> I,
    ) -> Option<Vec<u64>> {
        if self.is_widespread() {
            return None;
        }
        let mut around = vec![0; self.occupied.len()];
        for_each_bit(self.occupied.iter().copied(), |row| {
            neighbours(row as Row).for_each(|row| around[row as usize / 64] |= 1 << (row % 64));
        });
        Some(around)
    }

    /// The first of the two steps that bring the columns of `row` into the cache.
    #[inline]
    pub(super) fn prefetch_bounds(&self, row: Row) {
        let ListedRows { bounds, .. } = &self.blocks[row as usize / BLOCK_ROWS];
        prefetch(bounds.as_ptr().wrapping_add(row as usize % BLOCK_ROWS));
    }

    #[inline]
    pub(super) fn prefetch_columns(&self, row: Row) {
        let ListedRows { bounds, columns } = &self.blocks[row as usize / BLOCK_ROWS];
        if let Some(&[first, end, ..]) = bounds.get(row as usize % BLOCK_ROWS..) {
            prefetch(columns.as_ptr().wrapping_add(first as usize));
            prefetch(columns.as_ptr().wrapping_add(end as usize));
        }
    }

    #[inline]
    pub(super) fn columns(&self, row: Row) -> &[u16] {
        let row = row as usize;
        if self.occupied[row / 64] >> (row % 64) & 1 == 0 {
            return &[];
        }
        let ListedRows { bounds, columns } = &self.blocks[row / BLOCK_ROWS];
        &columns[bounds[row % BLOCK_ROWS] as usize..bounds[row % BLOCK_ROWS + 1] as usize]
    }
}

/// Appends the column of each bit that is set in `words`.
#[inline]
pub(super) fn push_columns(words: impl Iterator<Item = u64>, columns: &mut Vec<u16>) {
    for_each_bit(words, |column| columns.push(column as u16));
}

#[inline]
pub(crate) fn for_each_bit(words: impl Iterator<Item = u64>, mut visit: impl FnMut(usize)) {
    for (index, mut word) in words.enumerate() {
        while word != 0 {
            visit(64 * index + word.trailing_zeros() as usize);
            word &= word - 1;
        }
    }
}
