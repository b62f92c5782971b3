//! Permutes the columns of 256 rows at once.
//!
//! A *band* is 256 rows and a *tile* is 128 of its columns. Transposing a tile turns each column
//! into one vector with a bit for each row, and then a column map is a plain table look-up that
//! moves 256 positions at a time.
//!
//! A vector's low half serves rows 0 to 127 and its high half the others, so that no instruction
//! crosses between halves. Each half is transposed in two passes: 8 × 8 bits within the bytes of 8
//! rows (9 instructions a vector, or 4 with GFNI), then 16 × 16 bytes (4 instructions).
//!
//! The kernel takes row addresses and knows nothing of where rows live. Everything is inlined into
//! one caller for each kind of vector, and has no closures, which would not get its CPU features.

use std::borrow::Cow;

use super::vector::{Bits, Kernel, Vector, shuffle};
use crate::space::matrix::{ColumnMap, TILE_COLUMNS};

pub(crate) const BAND_ROWS: usize = 256;
const HALF: usize = BAND_ROWS / 2;
const TILE_WORDS: usize = TILE_COLUMNS / 64;
const LINE_WORDS: usize = 8;
/// One cache line of each row of a band, which fits in the first-level cache.
const STRIP_COLUMNS: usize = 64 * LINE_WORDS;

const STRIP_TILES: usize = STRIP_COLUMNS / TILE_COLUMNS;
/// The CPU fetches rows of so many words by itself, if they are read from end to end. A band of
/// them that was fetched early would push the present one out of the second-level cache.
const LONG_ROW_WORDS: usize = 140;

/// The first word of each row of a band.
pub(crate) type RowAddresses = [*const u64; BAND_ROWS];

/// The cache lines that are needed next. They are fetched a few at a time while the present rows
/// are worked on.
#[derive(Default)]
pub(crate) struct Lookahead<'a> {
    lines: &'a [*const u64],
}

impl<'a> Lookahead<'a> {
    #[inline(always)]
    pub(crate) fn of_lines(lines: &'a [*const u64]) -> Self {
        Self { lines }
    }

    /// Lists the lines of `rows` in `buffer`.
    #[inline(always)]
    pub(super) fn new(
        rows: &[*const u64],
        row_words: usize,
        buffer: &'a mut Vec<*const u64>,
    ) -> Self {
        const LINE_BYTES: usize = 8 * LINE_WORDS;
        if row_words >= LONG_ROW_WORDS {
            return Self::default();
        }
        let most = row_words.div_ceil(LINE_WORDS) + 1;
        buffer.resize(rows.len() * most, std::ptr::null());
        let mut count = 0;
        for row in rows {
            let offset = row.addr() % LINE_BYTES;
            for (line, place) in buffer[count..count + most].iter_mut().enumerate() {
                *place = row.wrapping_byte_sub(offset).wrapping_add(line * LINE_WORDS);
            }
            count += (offset + 8 * row_words).div_ceil(LINE_BYTES);
        }
        Self { lines: &buffer[..count] }
    }

    #[inline(always)]
    fn fetch<V: Vector, const LINES: usize>(&mut self) {
        if let Some((now, later)) = self.lines.split_first_chunk::<LINES>() {
            for &line in now {
                V::prefetch(line);
            }
            self.lines = later;
        }
    }
}

/// Fills `columns`, which is whole tiles, from `rows`.
///
/// # Safety
/// Each row must be readable for `columns.len() / 64` words.
#[inline(always)]
pub(crate) unsafe fn rows_to_columns<V: Vector>(
    rows: &RowAddresses,
    columns: &mut [Bits],
    ahead: &mut Lookahead,
) {
    let is_long = columns.len() / 64 >= LONG_ROW_WORDS;
    let all = columns.as_chunks_mut::<TILE_COLUMNS>().0;
    let at_once = if is_long { all.len() } else { STRIP_TILES };
    for (strip, tiles) in all.chunks_mut(at_once).enumerate() {
        for group in 0..HALF / 8 {
            for (index, tile) in (strip * at_once..).zip(&mut *tiles) {
                let mut eight = [V::load(&Bits::default()); 8];
                for (row, vector) in (8 * group..).zip(&mut eight) {
                    let word = index * TILE_WORDS;
                    // SAFETY: the tile lies within the words that the caller vouches for.
                    *vector = unsafe {
                        V::from_halves(
                            &*rows[row].add(word).cast(),
                            &*rows[HALF + row].add(word).cast(),
                        )
                    };
                }
                for (nth, vector) in V::rows_to_bytes(eight).into_iter().enumerate() {
                    vector.store(&mut tile[V::place(group, nth)]);
                }
                ahead.fetch::<V, 3>();
            }
        }
        transpose_bytes::<V>(tiles, ahead);
    }
}

/// Writes the band that `columns` holds as 256 rows, one after another. `columns` is left all 0.
#[inline(always)]
pub(super) fn columns_to_rows<V: Vector>(columns: &mut [Bits], rows: &mut [u64]) {
    let all = columns.as_chunks_mut::<TILE_COLUMNS>().0;
    let (rows, per_row) = (rows.as_chunks_mut::<TILE_WORDS>().0, all.len());
    let (low, high) = rows[..BAND_ROWS * per_row].split_at_mut(HALF * per_row);
    for (strip, tiles) in all.chunks_mut(STRIP_TILES).enumerate() {
        transpose_bytes::<V>(tiles, &mut Lookahead::default());
        for group in 0..HALF / 8 {
            for (index, tile) in (strip * STRIP_TILES..).zip(&mut *tiles) {
                // Left to itself, the compiler keeps 16 addresses, and has no registers for them.
                let mut place = std::hint::black_box(8 * group * per_row + index);
                for vector in take_rows::<V>(tile, group) {
                    // SAFETY: the row is below `HALF`, and `index` is below `per_row`.
                    unsafe {
                        vector.store_halves(
                            low.get_unchecked_mut(place),
                            high.get_unchecked_mut(place),
                        );
                    }
                    place += per_row;
                }
            }
        }
    }
}

/// One `group` of rows of a tile whose bytes are transposed. They are cleared there.
#[inline(always)]
fn take_rows<V: Vector>(tile: &mut [Bits; TILE_COLUMNS], group: usize) -> [V; 8] {
    let mut eight = [V::load(&Bits::default()); 8];
    for (nth, vector) in eight.iter_mut().enumerate() {
        *vector = V::load(&std::mem::take(&mut tile[V::place(group, nth)]));
    }
    V::bytes_to_rows(eight)
}

/// Adds to `rows`, of `width` columns, what `parts` pull from `columns`. It goes a strip at a time,
/// so that nothing is written but the rows.
///
/// # Safety
/// Each row must be writable for `width` columns in whole tiles, by this thread alone.
#[inline(always)]
pub(super) unsafe fn add_to_rows<V: Vector>(
    columns: &[Bits],
    parts: &[Part],
    (rows, width): (&[*mut u64; BAND_ROWS], usize),
    ahead: &mut Lookahead,
) {
    let mut strip = [Bits::default(); STRIP_COLUMNS];
    for first in (0..width).step_by(STRIP_COLUMNS) {
        let count = STRIP_COLUMNS.min(width - first);
        gather::<V>(columns, parts, (first, width), &mut strip[..count], &mut Lookahead::default());
        let tiles = &mut strip.as_chunks_mut::<TILE_COLUMNS>().0[..count.div_ceil(TILE_COLUMNS)];
        transpose_bytes::<V>(tiles, ahead);
        let soon = (first + 3 * STRIP_COLUMNS - 1).min(width - 1) / 64;
        for group in 0..HALF / 8 {
            for (index, tile) in tiles.iter_mut().enumerate() {
                for (row, vector) in (8 * group..).zip(take_rows::<V>(tile, group)) {
                    let word = first / 64 + index * TILE_WORDS;
                    // SAFETY: the tile lies within the words that the caller vouches for.
                    unsafe {
                        let [low, high]: [*mut [u64; TILE_WORDS]; 2] =
                            [rows[row].add(word).cast(), rows[HALF + row].add(word).cast()];
                        V::from_halves(&*low, &*high)
                            .or(vector)
                            .store_halves(&mut *low, &mut *high);
                    }
                }
                for row in (16 * group + 4 * index..).take(4) {
                    V::prefetch(rows[row].wrapping_add(soon));
                }
            }
        }
    }
}

/// Transposes 16 × 16 bytes in each half of the vectors that share their place in each group.
#[inline(always)]
fn transpose_bytes<V: Vector>(tiles: &mut [[Bits; TILE_COLUMNS]], ahead: &mut Lookahead) {
    for tile in tiles {
        for nth in 0..8 {
            let mut sixteen = [V::load(&Bits::default()); 16];
            for (index, vector) in sixteen.iter_mut().enumerate() {
                *vector = V::load(&tile[V::place(index, nth)]);
            }
            sixteen = shuffle(shuffle(shuffle(shuffle(sixteen))));
            for (index, vector) in sixteen.into_iter().enumerate() {
                vector.store(&mut tile[V::place(index, nth)]);
            }
            ahead.fetch::<V, 4>();
        }
    }
}

/// A column map, and the rows of the band that it is for.
pub(super) struct Part<'a> {
    pub map: Cow<'a, ColumnMap>,
    pub rows: Bits,
}

/// `gathered[c] |= columns[map[first + c]]`, in each part's rows, which have `width` columns. A row
/// in no part must be empty.
#[inline(always)]
pub(super) fn gather<V: Vector>(
    columns: &[Bits],
    parts: &[Part],
    (first, width): (usize, usize),
    gathered: &mut [Bits],
    ahead: &mut Lookahead,
) {
    struct Gather<'a, 'b>(&'a [Bits], &'a [Part<'a>], usize, &'a mut [Bits], &'a mut Lookahead<'b>);
    impl Kernel for Gather<'_, '_> {
        #[inline(always)]
        fn run<V: Vector>(self) {
            let Self(columns, mut rest, first, gathered, ahead) = self;
            while let [part, ..] = rest {
                let whole =
                    rest.iter().take(4).take_while(|part| part.map.pairs().is_none()).count();
                // SAFETY: these maps have no `pairs`, so their sources are below the width that is checked below.
                unsafe {
                    match whole {
                        0 => gather_pairs::<V>(columns, part, first, gathered),
                        1 => gather_whole::<V, 1>(columns, rest, first, gathered, ahead),
                        2 => gather_whole::<V, 2>(columns, rest, first, gathered, ahead),
                        3 => gather_whole::<V, 3>(columns, rest, first, gathered, ahead),
                        _ => gather_whole::<V, 4>(columns, rest, first, gathered, ahead),
                    }
                }
                rest = &rest[whole.max(1)..];
            }
        }
    }
    for part in parts {
        assert!(part.map.source_width() <= columns.len() && part.map.sources().len() == width);
    }
    // Many parts take several passes, which are better made while a strip is in the cache.
    let at_once = if parts.len() > 4 { STRIP_COLUMNS } else { gathered.len().max(1) };
    for (strip, gathered) in gathered.chunks_mut(at_once).enumerate() {
        V::run_apart(Gather(columns, parts, first + strip * at_once, gathered, ahead));
    }
}

/// # Safety
/// Every source of the first `COUNT` maps must be an index of `columns`.
#[inline(always)]
unsafe fn gather_whole<V: Vector, const COUNT: usize>(
    columns: &[Bits],
    parts: &[Part],
    first: usize,
    gathered: &mut [Bits],
    ahead: &mut Lookahead,
) {
    // Pointers, since a loop over slices keeps a test for null at each column.
    let mut maps = [(parts[0].map.sources().as_ptr(), V::load(&parts[0].rows)); COUNT];
    for (entry, part) in maps.iter_mut().zip(&parts[..COUNT]) {
        *entry = (part.map.sources()[first..][..gathered.len()].as_ptr(), V::load(&part.rows));
    }
    const RUN: usize = 16;
    for (run, places) in gathered.chunks_mut(RUN).enumerate() {
        for (column, place) in (RUN * run..).zip(places) {
            let mut sum = V::load(place);
            for (sources, rows) in maps {
                // SAFETY: each map has an entry for each column, and the caller vouches for those.
                let source = unsafe { columns.get_unchecked(usize::from(*sources.add(column))) };
                sum = sum.or(V::load(source).and(rows));
            }
            sum.store(place);
        }
        ahead.fetch::<V, 4>();
    }
}

#[inline(always)]
fn gather_pairs<V: Vector>(columns: &[Bits], part: &Part, first: usize, gathered: &mut [Bits]) {
    let rows = V::load(&part.rows);
    for &(column, source) in part.map.pairs_from(first) {
        let Some(place) = gathered.get_mut(usize::from(column) - first) else { break };
        V::load(place).or(V::load(&columns[usize::from(source)]).and(rows)).store(place);
    }
}

#[cfg(test)]
mod tests {
    use super::super::vector::VectorPath;
    use super::*;

    fn transposes_bit_for_bit<V: Vector, const WORDS: usize>() {
        let mut rng = fastrand::Rng::with_seed(1);
        let band: Vec<u64> = (0..BAND_ROWS * WORDS).map(|_| rng.u64(..)).collect();
        let rows = std::array::from_fn(|row| band[row * WORDS..].as_ptr());
        let mut columns = vec![Bits::default(); WORDS * 64];
        // SAFETY: each row has `WORDS` words.
        unsafe { rows_to_columns::<V>(&rows, &mut columns, &mut Lookahead::default()) };
        for (row, column) in itertools::iproduct!(0..BAND_ROWS, 0..WORDS * 64) {
            let expected = band[row * WORDS + column / 64] >> (column % 64) & 1;
            assert_eq!(columns[column].0[row / 64] >> (row % 64) & 1, expected);
        }
        let mut back = vec![0; band.len()];
        columns_to_rows::<V>(&mut columns, &mut back);
        assert_eq!(back, band);
        assert!(columns.iter().all(|&column| column == Bits::default()));
    }

    #[test]
    fn each_vector_path_transposes_bit_for_bit() {
        struct Check;
        impl Kernel for Check {
            fn run<V: Vector>(self) {
                transposes_bit_for_bit::<V, { 5 * TILE_WORDS }>();
                transposes_bit_for_bit::<V, LONG_ROW_WORDS>();
            }
        }
        VectorPath::all().into_iter().for_each(|path| path.run(Check));
    }
}
