//! Levels that go cell by cell, while the newest cells or the missing ones are few.
//!
//! As in a dense level, a row is only ever written by the thread that has it, so there are no
//! atomics.

use puzzengine_model::{Control, Stop};

use super::cell_list::{CellList, push_columns};
use super::record::{Recorder, Tally, set_bits};
use crate::space::matrix::{Link, MapId, Matrix, Row};
use crate::store::{SharedWords, prefetch_beyond};

/// A source's cells are two look-ups that miss the cache. Each is begun so many rows before the
/// next.
const ROWS_AHEAD: Row = 3;
/// The lists of fewer rows stay in the cache.
const CACHED_ROWS: usize = 20_000;

/// What a sparse level works with.
pub(super) struct Sparse<'a> {
    pub matrix: &'a Matrix<'a>,
    pub followed: &'a [usize],
    pub recorder: &'a Recorder<'a>,
    /// Whether the rows that pull from a row are among those that it pulls from.
    pub two_way: bool,
    /// Whether the level touches most cache lines of a plane, so that all are worth fetching early.
    pub is_busy: bool,
    pub control: &'a Control,
}

impl Sparse<'_> {
    /// Adds to `reached` the cells that one term takes into `newest`.
    pub(super) fn spread(
        &self,
        newest: &CellList,
        reached: &mut [u64],
    ) -> Result<(CellList, Tally), Stop> {
        let (Matrix { shape, links, maps, .. }, reached) = (self.matrix, SharedWords::new(reached));
        let sources = |row| self.followed.iter().map(move |&link| links.of(row)[link].source);
        let among = self.two_way.then(|| newest.around(sources)).flatten();
        let looks_ahead = shape.rows() > CACHED_ROWS && newest.is_widespread();
        self.list(among.as_deref(), |row, found| {
            if looks_ahead && shape.rows() as Row - row > 2 * ROWS_AHEAD {
                sources(row + 2 * ROWS_AHEAD).for_each(|source| newest.prefetch_bounds(source));
                sources(row + ROWS_AHEAD).for_each(|source| newest.prefetch_columns(source));
            }
            if self.is_busy {
                prefetch_beyond(reached.address(shape.words(row).start), shape.words(row).len());
            }
            let (links, start) = (links.of(row), found.len());
            for &link in self.followed {
                let Link { source, map } = links[link];
                let arrivals = newest.columns(source);
                if !arrivals.is_empty() && map != MapId::NONE {
                    maps.apply_to_all(maps.inverse(map), arrivals, found);
                }
            }
            // SAFETY: each row is given to this closure once.
            let bits = unsafe { reached.part(shape.words(row)) };
            let mut end = start;
            for index in start..found.len() {
                // Whether a cell is new cannot be predicted, so there is no branch on it.
                let column = found[index];
                let (word, bit) = (&mut bits[usize::from(column / 64)], 1 << (column % 64));
                found[end] = column;
                end += usize::from(*word & bit == 0);
                *word |= bit;
            }
            found.truncate(end);
        })
    }

    /// Adds to `reached` those of the missing cells that one term takes into it.
    pub(super) fn fill_in(&self, reached: &mut [u64]) -> Result<(CellList, Tally), Stop> {
        let Matrix { shape, links, maps, .. } = self.matrix;
        let (list, tally) = self.list(None, |row, found| {
            let (bits, width) = (&reached[shape.words(row)], shape.width(row));
            let mut settled = found.len();
            let (whole, last) = (width / 64, (1 << (width % 64)) - 1);
            let last = bits.get(whole).map(|word| !word & last);
            push_columns(bits[..whole].iter().map(|word| !word).chain(last), found);
            for &link in self.followed {
                let Link { source, map } = links.of(row)[link];
                if settled == found.len() {
                    break;
                }
                let source = &reached[shape.words(source)];
                let open = settled..found.len();
                for index in open {
                    let near = maps
                        .apply(map, found[index])
                        .map_or(0, |to| source[usize::from(to / 64)] >> (to % 64) & 1);
                    found.swap(settled, index);
                    settled += near as usize;
                }
            }
            found.truncate(settled);
        })?;
        let reached = SharedWords::new(reached);
        CellList::build(shape.rows(), None, self.control, |row, _, (): &mut ()| {
            // SAFETY: each row is given to this closure once.
            set_bits(unsafe { reached.part(shape.words(row)) }, list.columns(row));
        })?;
        Ok((list, tally))
    }

    /// Lists and records the columns that `find` appends for each row, or for those `among`.
    pub(super) fn list(
        &self,
        among: Option<&[u64]>,
        find: impl Fn(Row, &mut Vec<u16>) + Sync,
    ) -> Result<(CellList, Tally), Stop> {
        let (list, tallies) =
            CellList::build(self.matrix.shape.rows(), among, self.control, |row, found, tally| {
                if self.is_busy {
                    let words = self.matrix.shape.words(row);
                    let planes = self.recorder.addresses(words.start);
                    planes.for_each(|plane| prefetch_beyond(plane, words.len()));
                }
                let start = found.len();
                find(row, found);
                if found.len() > start {
                    // SAFETY: each row is given to this closure once.
                    unsafe { self.recorder.add_columns(row, &found[start..], tally) };
                }
            })?;
        Ok((list, tallies.into_iter().fold(Tally::default(), Tally::merge)))
    }
}
