//! Makes all the neighbours of a key at once.
//!
//! A key is cut into chunks of up to nine bits. Each value of a chunk has a row, with what every
//! term makes of those slots, so the neighbours are the union of one row for each chunk: a few
//! vector instructions a neighbour.

use bytemuck::{Pod, Zeroable};
use itertools::Itertools;

use crate::puzzle::{Arrival, Coloring, Piece, Position, Slot, Transformation};
use crate::space::{Packing, ReducedPuzzle};

const LINE_WORDS: usize = 8;
/// Larger tables would miss the cache at every look-up.
const MAX_TABLE_BYTES: usize = 8 << 20;

/// A line of the CPU's cache.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
struct CacheLine([u64; LINE_WORDS]);

/// Some terms, ready to act on keys.
pub(crate) struct MoveTable {
    packing: Packing,
    coloring: Coloring,
    method: Method,
    /// Whether a key is always that of the canonical recoloring.
    recolors: bool,
    terms: usize,
}

enum Method {
    Tabulated(Tables),
    /// For each term, the slots that it touches.
    BySlot(Vec<Vec<(Slot, Arrival)>>),
}

struct Tables {
    chunks: Vec<Chunk>,
    rows: Vec<CacheLine>,
    row_blocks: usize,
}

struct Chunk {
    word: usize,
    shift: u32,
    mask: usize,
    first_row: usize,
}

/// One thread's working space.
#[derive(Default)]
pub(crate) struct Scratch(Vec<CacheLine>, Vec<u64>);

impl MoveTable {
    pub(crate) fn new(reduced: &ReducedPuzzle, terms: &[Transformation], recolors: bool) -> Self {
        let packing = Packing::new(&reduced.coloring, &reduced.components);
        let touched = |term: &Transformation| {
            let slots = (0..reduced.twists.len()).map(Slot::new).filter(|&slot| term.touches(slot));
            slots.map(|slot| (slot, term.arrival(slot))).collect()
        };
        let method = Tables::new(&packing, terms)
            .map_or_else(|| Method::BySlot(terms.iter().map(touched).collect()), Method::Tabulated);
        Self { packing, coloring: reduced.coloring.clone(), method, recolors, terms: terms.len() }
    }

    pub(crate) fn words(&self) -> usize {
        self.packing.words()
    }

    pub(super) fn packing(&self) -> &Packing {
        &self.packing
    }

    pub(crate) fn terms(&self) -> usize {
        self.terms
    }

    pub(crate) fn bytes(&self) -> u64 {
        match &self.method {
            Method::Tabulated(tables) => size_of_val(tables.rows.as_slice()) as u64,
            Method::BySlot(terms) => terms.iter().map(|term| size_of_val(&term[..]) as u64).sum(),
        }
    }

    /// About what it takes to make a neighbour and look it up. It depends on the puzzle alone.
    pub(crate) fn nanoseconds(&self) -> f64 {
        let moving = match &self.method {
            Method::Tabulated(_) => 2,
            Method::BySlot(terms) => {
                20 + 20 * terms.iter().map(Vec::len).sum::<usize>() / terms.len().max(1)
            }
        };
        let recoloring =
            if self.recolors { 200 + 25 * self.coloring.solved.pieces.len() } else { 0 };
        (moving + recoloring + 2 * self.words()) as f64
    }

    pub(crate) fn key(&self, position: Position) -> Vec<u64> {
        let position = if self.recolors { self.coloring.canonical(position) } else { position };
        let mut key = vec![0; self.words()];
        self.packing.pack(&position, &mut key);
        key
    }

    /// Appends what each of `terms` makes of `key`. Inlined, so that a caller with keys of a fixed
    /// length gets loops for that length.
    #[inline(always)]
    pub(crate) fn spread(
        &self,
        key: &[u64],
        terms: &[u32],
        scratch: &mut Scratch,
        keys: &mut Vec<u64>,
    ) {
        let (start, words) = (keys.len(), key.len());
        match &self.method {
            Method::Tabulated(tables) => {
                let all = tables.neighbours(key, &mut scratch.0);
                keys.resize(start + terms.len() * words, 0);
                for (neighbour, &term) in keys[start..].chunks_exact_mut(words).zip(terms) {
                    neighbour.copy_from_slice(&all[term as usize * words..][..words]);
                }
            }
            Method::BySlot(touched) => {
                for &term in terms {
                    self.append_moved(key, &touched[term as usize], &mut scratch.1, keys);
                }
            }
        }
        if self.recolors {
            for neighbour in keys[start..].chunks_exact_mut(words) {
                self.packing
                    .pack(&self.coloring.canonical(self.packing.unpack(neighbour)), neighbour);
            }
        }
    }

    fn append_moved(
        &self,
        key: &[u64],
        touched: &[(Slot, Arrival)],
        scratch: &mut Vec<u64>,
        keys: &mut Vec<u64>,
    ) {
        scratch.clear();
        scratch.resize(2 * key.len(), 0);
        let (taken, added) = scratch.split_at_mut(key.len());
        for &(from, to) in touched {
            let piece = self.packing.piece(key, from);
            let twist = (piece.twist + to.twist) % self.coloring.shown_twists[piece.kind.index()];
            self.packing.put(from, piece, taken);
            self.packing.put(to.slot, Piece { twist, ..piece }, added);
        }
        keys.extend((0..key.len()).map(|word| key[word] ^ taken[word] | added[word]));
    }
}

impl Tables {
    fn new(packing: &Packing, terms: &[Transformation]) -> Option<Self> {
        let words = packing.words();
        let (mut first_row, row_blocks) = (0, (terms.len() * words).div_ceil(LINE_WORDS));
        let chunk = |(word, shift, entries): (usize, u32, &[u64])| {
            let chunk = Chunk { word, shift, mask: entries.len() / words - 1, first_row };
            first_row += chunk.mask + 1;
            chunk
        };
        let moving = packing.moving(terms.first()?);
        let chunks = moving.tables(words)?.into_iter().map(chunk).collect_vec();
        if first_row * row_blocks * size_of::<CacheLine>() > MAX_TABLE_BYTES {
            return None;
        }
        let mut rows = vec![CacheLine::zeroed(); first_row * row_blocks];
        for (index, term) in terms.iter().enumerate() {
            let map = packing.moving(term);
            let entries = map.tables(words)?.into_iter().flat_map(|table| table.2.chunks(words));
            for (row, entry) in rows.chunks_mut(row_blocks).zip(entries) {
                bytemuck::cast_slice_mut(row)[index * words..][..words].copy_from_slice(entry);
            }
        }
        Some(Self { chunks, rows, row_blocks })
    }

    /// What every term makes of `key`, one after another.
    #[inline(always)]
    fn neighbours<'s>(&self, key: &[u64], all: &'s mut Vec<CacheLine>) -> &'s [u64] {
        all.resize(self.row_blocks, CacheLine::zeroed());
        for (index, block) in all.iter_mut().enumerate() {
            let mut union = [0; LINE_WORDS];
            for chunk in &self.chunks {
                let row =
                    chunk.first_row + ((key[chunk.word] >> chunk.shift) as usize & chunk.mask);
                let part = &self.rows[row * self.row_blocks + index].0;
                union = std::array::from_fn(|word| union[word] | part[word]);
            }
            *block = CacheLine(union);
        }
        bytemuck::cast_slice(all)
    }
}
