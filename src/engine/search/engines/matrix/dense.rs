//! A level in which every row pulls from all its links, a band at a time.

use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering};

use puzzengine_model::lean::par_map;
use puzzengine_model::{Control, Stop};

use super::kernel::{
    BAND_ROWS, Lookahead, Part, RowAddresses, columns_to_rows, gather, rows_to_columns,
};
use super::record::{Recorder, Tally};
use super::row_order::RowOrder;
use super::vector::{Bits, Kernel, Vector, VectorPath};
use crate::space::matrix::{ColumnMaps, Link, Links, MapId, Matrix, Row, Shape};
use crate::store::{SharedWords, Words};

/// A workspace's words for each column: four for a pull's, four for those gathered so far, and one
/// for the empty row, which needs only a bit.
const BUFFER_WORDS: usize = 9;
/// Its bytes for each column in the list of cache lines to fetch: a band has half a line in a
/// column, each takes an address, and the list has room to grow.
const LOOKAHEAD_BYTES: usize = 6;

/// One pass over some rows, each of which gets the union of what it pulls.
#[derive(Clone, Copy)]
pub(super) struct Pass<'a> {
    /// The rows that are written.
    pub shape: &'a Shape,
    /// The rows in the order of `links`, if that is not their own.
    pub order: Option<&'a RowOrder>,
    pub links: &'a Links,
    /// Which of each row's links to follow.
    pub followed: &'a [usize],
    pub maps: &'a ColumnMaps,
    pub sources: Sources<'a>,
    pub result: &'a SharedWords<'a>,
    /// Whether `result` holds what an earlier pass pulled.
    pub adds: bool,
    /// With this, each row also keeps what it had in the first source plane, and the rest is
    /// recorded.
    pub recorder: Option<&'a Recorder<'a>>,
}

impl<'a> Pass<'a> {
    /// Adds to each row of `result` what the `followed` ones of the matrix's own links pull.
    pub(super) fn plain(
        Matrix { shape, links, maps, .. }: &'a Matrix,
        followed: &'a [usize],
        sources: Sources<'a>,
        result: &'a SharedWords<'a>,
    ) -> Self {
        Self {
            shape,
            order: None,
            links,
            followed,
            maps,
            sources,
            result,
            adds: true,
            recorder: None,
        }
    }
}

/// Some rows of a pass, all of one width.
struct Band {
    rows: Range<usize>,
    width: usize,
}

/// The bands that one thread has taken.
struct Share<'a> {
    pass: &'a Pass<'a>,
    bands: &'a [Band],
    workspace: &'a mut Workspace,
    tally: &'a mut Tally,
}

impl Kernel for Share<'_> {
    #[inline(always)]
    fn run<V: Vector>(self) {
        self.pass.bands::<V>(self.bands, self.workspace, self.tally);
    }
}

/// The planes that links lead to. Row numbers run on from the first into the second.
#[derive(Clone, Copy)]
pub(super) struct Sources<'a> {
    pub shape: &'a Shape,
    pub plane: &'a [u64],
    /// Rows of the one width that `shape` then has.
    pub more: &'a [u64],
    /// A bit for each row of `plane` that the last level added to. The others have nothing new to
    /// give. Rows beyond its end count as such.
    pub fresh: &'a [u64],
}

/// What one thread needs to work on a band.
pub(super) struct Workspace {
    /// A pull's columns, those gathered so far, which are all 0 between bands, and one empty row.
    buffers: Words,
    padded_width: usize,
    /// For each column map, where it is among the parts of the present pull.
    part_of_map: Vec<u16>,
}

/// What the rows of a band get from one of their links.
struct Pull<'a> {
    band: Range<usize>,
    rows: RowAddresses,
    source_words: usize,
    parts: Vec<Part<'a>>,
}

impl Sources<'_> {
    /// The map of `link`, or none if its source has nothing new.
    #[inline(always)]
    fn map(&self, Link { source, map }: Link) -> MapId {
        let word = self.fresh.get(source as usize / 64);
        if word.is_none_or(|word| word >> (source % 64) & 1 == 1) { map } else { MapId::NONE }
    }

    #[inline(always)]
    fn row(&self, row: Row, words: usize) -> &[u64] {
        match (row as usize).checked_sub(self.shape.rows()) {
            None => &self.plane[self.shape.words(row).start..][..words],
            Some(later) => &self.more[later * words..][..words],
        }
    }
}

impl Workspace {
    pub(super) fn new(max_width: usize) -> Option<Self> {
        let padded_width = Shape::stride(max_width) * 64;
        Some(Self {
            buffers: Words::zeroed(BUFFER_WORDS * padded_width)?,
            padded_width,
            part_of_map: Vec::new(),
        })
    }

    /// The buffers, and a list of cache lines.
    pub(super) fn bytes(max_width: usize) -> u64 {
        ((8 * BUFFER_WORDS + LOOKAHEAD_BYTES) * Shape::stride(max_width) * 64) as u64
    }
}

impl<'a> Pass<'a> {
    pub(super) fn run(
        &self,
        workspaces: &mut [Workspace],
        path: VectorPath,
        control: &Control,
    ) -> Result<Tally, Stop> {
        let bands_of = |(rows, width): (Range<usize>, usize)| {
            rows.clone()
                .step_by(BAND_ROWS)
                .map(move |first| Band { rows: first..rows.end.min(first + BAND_ROWS), width })
        };
        let bands: Vec<Band> = self.shape.runs().flat_map(bands_of).collect();
        // A thread takes several bands at once, so that it knows which rows to fetch next.
        let shares: Vec<&[Band]> =
            bands.chunks((bands.len() / workspaces.len() / 32).clamp(1, 16)).collect();
        let next = AtomicUsize::new(0);
        let work = |workspace: &mut Workspace| {
            workspace.part_of_map.resize(self.maps.len(), 0);
            let mut tally = Tally::default();
            while let Some(bands) = shares.get(next.fetch_add(1, Ordering::Relaxed)) {
                control.go_on()?;
                path.run(Share { pass: self, bands, workspace, tally: &mut tally });
            }
            Ok(tally)
        };
        par_map(workspaces, work)
            .into_iter()
            .try_fold(Tally::default(), |all, own: Result<_, Stop>| Ok(all.merge(own?)))
    }

    #[inline(always)]
    fn bands<V: Vector>(&self, bands: &[Band], workspace: &mut Workspace, tally: &mut Tally) {
        let Workspace { buffers, padded_width, part_of_map } = workspace;
        let (columns, rest) = buffers.split_at_mut(4 * *padded_width);
        let (gathered, empty_row) = rest.split_at_mut(4 * *padded_width);
        let all_links =
            bands.iter().flat_map(|band| self.followed.iter().map(move |&link| (band, link)));
        let mut pulls = all_links
            .filter_map(|(band, link)| self.pull(band.rows.clone(), link, empty_row, part_of_map));
        let (mut next, mut lines) = (pulls.next(), Vec::new());

        for band in bands {
            let stride = Shape::stride(band.width);
            let gathered: &mut [Bits] = bytemuck::cast_slice_mut(&mut gathered[..stride * 256]);
            let mut transposed = false;
            while let Some(pull) = next.take_if(|pull| pull.band == band.rows) {
                next = pulls.next();
                let mut ahead = match &next {
                    Some(next) => {
                        Lookahead::new(&next.rows[..next.band.len()], next.source_words, &mut lines)
                    }
                    None => Lookahead::default(),
                };
                let columns: &mut [Bits] =
                    bytemuck::cast_slice_mut(&mut columns[..pull.source_words * 256]);
                // SAFETY: `pull` took each address from a slice of `source_words` words.
                unsafe { rows_to_columns::<V>(&pull.rows, columns, &mut ahead) };
                transposed = true;
                gather::<V>(
                    columns,
                    &pull.parts,
                    (0, band.width),
                    &mut gathered[..band.width],
                    &mut ahead,
                );
            }
            // Where few rows have a link, its pass leaves most bands as they are.
            if !transposed && self.adds && self.recorder.is_none() && !self.copies(band) {
                continue;
            }
            let rows = &mut columns[..BAND_ROWS * stride];
            if transposed {
                columns_to_rows::<V>(gathered, rows);
            } else {
                rows.fill(0);
            }
            let rows_ahead = (256 / stride).clamp(1, 16);
            for (index, pulled) in band.rows.clone().zip(rows.chunks_exact_mut(stride)) {
                if index + rows_ahead < band.rows.end {
                    self.prefetch::<V>(index + rows_ahead, stride);
                }
                self.finish(index, pulled, tally);
            }
        }
    }

    /// Whether any row of `band` has a link that keeps the columns.
    fn copies(&self, band: &Band) -> bool {
        let copies = |links: &[Link]| {
            self.followed.iter().any(|&link| self.sources.map(links[link]) == MapId::IDENTITY)
        };
        band.rows.clone().any(|index| copies(self.links.of(index as Row)))
    }

    /// The rows that need their columns mapped, grouped by map. `None` if there are none.
    fn pull(
        &self,
        band: Range<usize>,
        link: usize,
        empty_row: &[u64],
        part_of_map: &mut [u16],
    ) -> Option<Pull<'a>> {
        let (mut parts, mut ids): (Vec<Part>, Vec<MapId>) = (Vec::new(), Vec::new());
        let mut sources = [None; BAND_ROWS];
        // Neighbours mostly share a map, so a part's rows are collected a run at a time.
        let mut add_run = |map: MapId, word: usize, rows: u64| {
            if map > MapId::IDENTITY {
                let part = &mut part_of_map[map.index()];
                if ids.get(usize::from(*part)) != Some(&map) {
                    *part = ids.len() as u16;
                    ids.push(map);
                    parts.push(Part { map: self.maps.spelt_out(map), rows: Bits::default() });
                }
                parts[usize::from(*part)].rows.0[word] |= rows;
            }
        };
        for (word, sources) in sources[..band.len()].chunks_mut(64).enumerate() {
            let (mut run_map, mut run) = (MapId::NONE, 0);
            for (bit, place) in sources.iter_mut().enumerate() {
                let link = self.links.of((band.start + 64 * word + bit) as Row)[link];
                let (source, map) = (link.source, self.sources.map(link));
                if map != run_map {
                    add_run(run_map, word, run);
                    (run_map, run) = (map, 0);
                }
                run |= 1 << bit;
                *place = (map > MapId::IDENTITY).then_some(source);
            }
            add_run(run_map, word, run);
        }
        let source_words = Shape::stride(parts.iter().map(|part| part.map.source_width()).max()?);
        let mut rows = [empty_row[..source_words].as_ptr(); BAND_ROWS];
        for (address, source) in rows.iter_mut().zip(sources) {
            if let Some(source) = source {
                *address = self.sources.row(source, source_words).as_ptr();
            }
        }
        Some(Pull { band, rows, source_words, parts })
    }

    #[inline(always)]
    fn target(&self, index: usize) -> Row {
        self.order.map_or(index as Row, |order| order[index])
    }

    /// Asks for all that `finish` will touch. The CPU follows a long row by itself once it has
    /// begun.
    #[inline(always)]
    fn prefetch<V: Vector>(&self, index: usize, stride: usize) {
        let words = stride.min(128) + 7;
        let links = self.links.of(index as Row);
        for &link in self.followed {
            if self.sources.map(links[link]) == MapId::IDENTITY {
                V::prefetch_words(self.sources.row(links[link].source, stride).as_ptr(), words);
            }
        }
        let start = self.shape.words(self.target(index)).start;
        V::prefetch_words(self.result.address(start), words);
        if let Some(recorder) = self.recorder {
            V::prefetch_words(&self.sources.plane[start], words);
            for plane in recorder.addresses(start) {
                V::prefetch_words(plane, words);
            }
        }
    }

    /// Adds the links that keep the columns, and writes the row.
    #[inline(always)]
    fn finish(&self, index: usize, pulled: &mut [u64], tally: &mut Tally) {
        let links = self.links.of(index as Row);
        for &link in self.followed {
            if self.sources.map(links[link]) == MapId::IDENTITY {
                let source = self.sources.row(links[link].source, pulled.len());
                add(pulled, source);
            }
        }
        let row = self.target(index);
        let words = self.shape.words(row);
        // SAFETY: no order repeats a row, so each is in one band, and each band is taken by one
        // thread.
        let result = unsafe { self.result.part(words.clone()) };
        if self.adds {
            add(pulled, result);
        }
        let Some(recorder) = self.recorder else {
            result.copy_from_slice(pulled);
            return;
        };
        for ((word, result), had) in pulled.iter_mut().zip(result).zip(&self.sources.plane[words]) {
            *result = *word | had;
            *word &= !had;
        }
        // SAFETY: as above, no other thread has this row.
        unsafe { recorder.add_bits(row, pulled, tally) };
    }
}

#[inline(always)]
pub(crate) fn add(row: &mut [u64], more: &[u64]) {
    for (word, more) in row.iter_mut().zip(more) {
        *word |= more;
    }
}
