//! Makes all the neighbours of a key at once.
//!
//! A key is cut into chunks of up to nine bits. Each value of a chunk has a row, with what every
//! term makes of those slots, so the neighbours are the union of one row for each chunk: a few
//! vector instructions a neighbour.

use bytemuck::{Pod, Zeroable};
use itertools::Itertools;
use puzzengine_model::{Arrival, Coloring, Kind, Piece, Position, Slot, Transformation};

use crate::engines::VectorPath;
use crate::keys::{KeyMap, Packing};
use crate::space::ReducedPuzzle;

const LINE_WORDS: usize = 8;
/// Larger tables would miss the cache at every look-up.
pub(super) const MAX_TABLE_BYTES: usize = 8 << 20;

/// Rough costs of a neighbour: for each word from tables, for each slot that is moved without them,
/// and for a recoloring and each of its slots.
const WORD_NANOSECONDS: usize = 2;
const SLOT_NANOSECONDS: usize = 20;
const RECOLORING_NANOSECONDS: usize = 200;
const RECOLORING_SLOT_NANOSECONDS: usize = 25;

/// A line of the CPU's cache.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
struct CacheLine([u64; LINE_WORDS]);

/// Some terms, ready to act on keys.
pub struct MoveTable {
    packing: Packing,
    coloring: Coloring,
    method: Method,
    /// Whether a key is always that of the canonical recoloring.
    recolors: bool,
    /// For each term, whether it can change the order in which colors first appear.
    reorders: Vec<bool>,
    all: Vec<u32>,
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
    path: VectorPath,
}

struct Chunk {
    word: usize,
    shift: u32,
    mask: usize,
    first_row: usize,
}

/// One thread's working space.
#[derive(Default)]
pub struct Scratch(Vec<CacheLine>, Vec<u64>);

impl MoveTable {
    pub fn new(reduced: &ReducedPuzzle, terms: &[Transformation], recolors: bool) -> Self {
        Self::within(MAX_TABLE_BYTES, reduced, terms, recolors)
    }

    /// For keys in their canonical recoloring. It goes slot by slot if tables would take more than
    /// `max_bytes`.
    pub fn canonical(max_bytes: usize, reduced: &ReducedPuzzle, terms: &[Transformation]) -> Self {
        Self::within(max_bytes, reduced, terms, !reduced.coloring.interchangeable.is_empty())
    }

    pub(crate) fn within(
        max_bytes: usize,
        reduced: &ReducedPuzzle,
        terms: &[Transformation],
        recolors: bool,
    ) -> Self {
        let packing = Packing::new(&reduced.coloring, &reduced.components);
        let touched = |term: &Transformation| {
            let slots = (0..reduced.twists.len()).map(Slot::new).filter(|&slot| term.touches(slot));
            slots.map(|slot| (slot, term.arrival(slot))).collect()
        };
        let method = Tables::new(&packing, terms, Packing::moving, max_bytes)
            .map_or_else(|| Method::BySlot(terms.iter().map(touched).collect()), Method::Tabulated);
        let deciding = (0..deciding_slots(reduced)).map(Slot::new);
        let reorders =
            |term: &Transformation| deciding.clone().any(|it| term.arrival(it).slot != it);
        Self {
            packing,
            coloring: reduced.coloring.clone(),
            method,
            recolors,
            reorders: terms.iter().map(reorders).collect(),
            all: (0..terms.len() as u32).collect(),
        }
    }

    /// The table of doing each of `terms` before all that has been done to a position, in which no
    /// two pieces may be alike. `None` if it would be too large.
    pub fn premoving(&self, terms: &[Transformation]) -> Option<Self> {
        let Coloring { solved, shown_twists, .. } = &self.coloring;
        let renamed = |term: &Transformation| {
            let mut becomes = vec![solved.pieces[0]; shown_twists.len()];
            for (new, to) in solved.pieces.iter().zip(term.arrivals()) {
                let (old, shown) = (solved.pieces[to.slot.index()], shown_twists[new.kind.index()]);
                let twist = (new.twist + to.twist + shown - old.twist) % shown;
                becomes[old.kind.index()] = Piece { twist, ..*new };
            }
            let shown_twists = shown_twists.clone();
            move |slot, old: Piece| {
                let new = becomes[old.kind.index()];
                let twist = (old.twist + new.twist) % shown_twists[new.kind.index()];
                (slot, Piece { twist, ..new })
            }
        };
        let tables = Tables::new(
            &self.packing,
            terms,
            |packing, term| packing.mapping(renamed(term)),
            MAX_TABLE_BYTES,
        )?;
        Some(Self {
            packing: self.packing.clone(),
            coloring: self.coloring.clone(),
            method: Method::Tabulated(tables),
            recolors: false,
            reorders: Vec::new(),
            all: (0..terms.len() as u32).collect(),
        })
    }

    #[inline]
    pub fn words(&self) -> usize {
        self.packing.words()
    }

    pub fn packing(&self) -> &Packing {
        &self.packing
    }

    /// The number of each term.
    #[inline]
    pub fn terms(&self) -> &[u32] {
        &self.all
    }

    pub fn bytes(&self) -> u64 {
        match &self.method {
            Method::Tabulated(tables) => size_of_val(tables.rows.as_slice()) as u64,
            Method::BySlot(terms) => terms.iter().map(|term| size_of_val(&term[..]) as u64).sum(),
        }
    }

    /// About what it takes to make a neighbour and look it up. It depends on the puzzle alone.
    pub fn nanoseconds(&self) -> f64 {
        let moving = match &self.method {
            Method::Tabulated(_) => WORD_NANOSECONDS,
            Method::BySlot(terms) => {
                let slots: usize = terms.iter().map(Vec::len).sum();
                SLOT_NANOSECONDS + SLOT_NANOSECONDS * slots / terms.len().max(1)
            }
        };
        let recoloring = if self.recolors {
            RECOLORING_NANOSECONDS + RECOLORING_SLOT_NANOSECONDS * self.coloring.solved.pieces.len()
        } else {
            0
        };
        (moving + recoloring + WORD_NANOSECONDS * self.words()) as f64
    }

    pub fn key(&self, position: Position) -> Vec<u64> {
        let position = if self.recolors { self.coloring.canonical(position) } else { position };
        let mut key = vec![0; self.words()];
        self.packing.pack(&position, &mut key);
        key
    }

    /// Appends what each of `terms` makes of `key`. Inlined, so that a caller with keys of a fixed
    /// length gets loops for that length.
    #[inline(always)]
    pub fn spread(&self, key: &[u64], terms: &[u32], scratch: &mut Scratch, keys: &mut Vec<u64>) {
        let (start, words) = (keys.len(), key.len());
        match &self.method {
            Method::Tabulated(tables) => {
                let all = tables.neighbours(key, &mut scratch.0);
                if words == 1 {
                    keys.extend(terms.iter().map(|&term| all[term as usize]));
                } else {
                    keys.resize(start + terms.len() * words, 0);
                    for (neighbour, &term) in keys[start..].chunks_exact_mut(words).zip(terms) {
                        neighbour.copy_from_slice(&all[term as usize * words..][..words]);
                    }
                }
            }
            Method::BySlot(touched) => {
                for &term in terms {
                    self.append_moved(key, &touched[term as usize], &mut scratch.1, keys);
                }
            }
        }
        if self.recolors {
            let neighbours = keys[start..].chunks_exact_mut(words).zip(terms);
            for (neighbour, _) in neighbours.filter(|it| self.reorders[*it.1 as usize]) {
                self.packing
                    .pack(&self.coloring.canonical(self.packing.unpack(neighbour)), neighbour);
            }
        }
    }

    /// What each term makes of each of `keys`: all images of the first key, then those of the next.
    pub fn spread_all(&self, keys: &[u64]) -> Vec<u64> {
        let (scratch, mut all) =
            (&mut Scratch::default(), Vec::with_capacity(keys.len() * self.all.len()));
        keys.chunks_exact(self.words())
            .for_each(|key| self.spread(key, &self.all, scratch, &mut all));
        all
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

/// Every interchangeable color has shown itself within so many of the first slots.
fn deciding_slots(ReducedPuzzle { coloring, components, .. }: &ReducedPuzzle) -> usize {
    let first_component_end = |set: &Vec<Vec<Kind>>| {
        let holds = |slot: &Slot| set[0].contains(&coloring.solved.pieces[slot.index()].kind);
        let holding = components.iter().filter(|component| component.slots.iter().any(holds));
        holding
            .filter_map(|component| component.slots.iter().max())
            .min()
            .map(|last| last.index() + 1)
    };
    coloring.interchangeable.iter().filter_map(first_component_end).max().unwrap_or(0)
}

impl Tables {
    fn new(
        packing: &Packing,
        terms: &[Transformation],
        map_of: impl for<'a> Fn(&'a Packing, &'a Transformation) -> KeyMap<'a>,
        max_bytes: usize,
    ) -> Option<Self> {
        (max_bytes > 0).then_some(())?;
        let words = packing.words();
        let (mut first_row, row_blocks) = (0, (terms.len() * words).div_ceil(LINE_WORDS));
        let chunk = |(word, shift, entries): (usize, u32, &[u64])| {
            let chunk = Chunk { word, shift, mask: entries.len() / words - 1, first_row };
            first_row += chunk.mask + 1;
            chunk
        };
        let moving = map_of(packing, terms.first()?);
        let chunks = moving.tables(words)?.into_iter().map(chunk).collect_vec();
        if first_row * row_blocks * size_of::<CacheLine>() > max_bytes {
            return None;
        }
        let mut rows = vec![CacheLine::zeroed(); first_row * row_blocks];
        for (index, term) in terms.iter().enumerate() {
            let map = map_of(packing, term);
            let entries = map.tables(words)?.into_iter().flat_map(|table| table.2.chunks(words));
            for (row, entry) in rows.chunks_mut(row_blocks).zip(entries) {
                bytemuck::cast_slice_mut(row)[index * words..][..words].copy_from_slice(entry);
            }
        }
        Some(Self { chunks, rows, row_blocks, path: VectorPath::detect() })
    }

    /// What every term makes of `key`, one after another.
    #[inline(always)]
    fn neighbours<'s>(&self, key: &[u64], all: &'s mut Vec<CacheLine>) -> &'s [u64] {
        all.resize(self.row_blocks, CacheLine::zeroed());
        // For so few lines, a call costs more than wider vectors save.
        match &mut all[..] {
            [one] => [*one] = self.union(key, 0),
            [first, second] => [*first, *second] = self.union(key, 0),
            more => self.unite(key, more),
        }
        bytemuck::cast_slice(all)
    }

    /// It takes as many lines at a time as the vector registers hold.
    #[inline(never)]
    fn unite(&self, key: &[u64], all: &mut [CacheLine]) {
        self.path.enable(
            #[inline(always)]
            || {
                let (fours, rest) = all.as_chunks_mut::<4>();
                for (nth, lines) in fours.iter_mut().enumerate() {
                    *lines = self.union(key, 4 * nth);
                }
                let first = 4 * fours.len();
                match rest.len() {
                    0 => {}
                    1 => rest.copy_from_slice(&self.union::<1>(key, first)),
                    2 => rest.copy_from_slice(&self.union::<2>(key, first)),
                    _ => rest.copy_from_slice(&self.union::<3>(key, first)),
                }
            },
        );
    }

    /// That of so many lines of each chunk's row, from the `first` on.
    #[inline(always)]
    fn union<const LINES: usize>(&self, key: &[u64], first: usize) -> [CacheLine; LINES] {
        let mut union = [CacheLine::zeroed(); LINES];
        for chunk in &self.chunks {
            let row = chunk.first_row + ((key[chunk.word] >> chunk.shift) as usize & chunk.mask);
            let parts = &self.rows[row * self.row_blocks + first..][..LINES];
            for (line, part) in union.iter_mut().zip(parts) {
                line.0 = std::array::from_fn(|word| line.0[word] | part.0[word]);
            }
        }
        union
    }
}
