//! What terms do to ordinals: by table for the parts that are small, and by arithmetic for the
//! rest.

use itertools::Itertools;
use num_integer::Integer;
use puzzengine_model::{Arrival, Kind, Piece, Slot, Transformation};
use rayon::prelude::*;

use super::Indexing;
use super::ordinal::Part;

/// The rows of a table that one task fills.
const ROWS_PER_TASK: usize = 256;

/// Some terms, ready to act on the ordinals of one [`Indexing`].
pub struct OrdinalMoves {
    /// For each term and slot: where its piece comes from, and the twist that it gains.
    sources: Vec<Vec<Arrival>>,
    /// For each part that has a table: a row for each value, with what each term makes of it.
    tables: Vec<Option<Vec<u32>>>,
}

/// One thread's means to move ordinals. It is quickest on ordinals in ascending order.
pub struct Mover<'a> {
    moves: &'a OrdinalMoves,
    indexing: &'a Indexing,
    pieces: Vec<Piece>,
    recoloring: Vec<Kind>,
    /// The latest ordinal with its last part set to 0, and what each term makes of its other parts.
    base: Option<u64>,
    moved_base: Vec<u64>,
}

impl OrdinalMoves {
    /// The tables take at most `table_bytes`.
    pub fn new(indexing: &Indexing, terms: &[Transformation], mut table_bytes: u64) -> Self {
        let sources = |term: &Transformation| {
            let source = |to: &Arrival| Arrival { twist: term.arrival(to.slot).twist, ..*to };
            term.inverse().arrivals().iter().map(source).collect()
        };
        let sources = terms.iter().map(sources).collect();
        let mut moves = Self { sources, tables: vec![None; indexing.parts.len()] };
        for (index, part) in indexing.parts.iter().enumerate().rev() {
            let bytes = part.size.saturating_mul((terms.len() * size_of::<u32>()) as u64);
            if (1..=table_bytes).contains(&bytes) && u32::try_from(part.size).is_ok() {
                table_bytes -= bytes;
                moves.tables[index] = Some(moves.tabulate(indexing, part));
            }
        }
        moves
    }

    fn tabulate(&self, indexing: &Indexing, part: &Part) -> Vec<u32> {
        let terms = self.sources.len();
        let mut table = vec![0; part.size as usize * terms];
        table.par_chunks_mut(ROWS_PER_TASK * terms).enumerate().for_each(|(task, rows)| {
            let (mut mover, mut moved) = (self.mover(indexing), vec![0; terms]);
            for (value, row) in (task * ROWS_PER_TASK..).zip(rows.chunks_mut(terms)) {
                moved.fill(0);
                mover.add_computed(part, value as u64, 1, &mut moved);
                row.iter_mut().zip(&moved).for_each(|(entry, &value)| *entry = value as u32);
            }
        });
        table
    }

    pub fn terms(&self) -> usize {
        self.sources.len()
    }

    /// `indexing` is the one that these moves were made for.
    pub fn mover<'a>(&'a self, indexing: &'a Indexing) -> Mover<'a> {
        Mover {
            moves: self,
            indexing,
            pieces: indexing.coloring.solved.pieces.clone(),
            recoloring: indexing.no_recoloring(),
            base: None,
            moved_base: Vec::new(),
        }
    }
}

impl Mover<'_> {
    /// Appends what each term makes of `ordinal`.
    #[inline]
    pub fn append_neighbours(&mut self, ordinal: u64, neighbours: &mut Vec<u64>) {
        let last_size = self.indexing.parts.last().map_or(1, |part| part.size);
        let base = match self.base {
            Some(base) if ordinal.wrapping_sub(base) < last_size => base,
            _ => self.rebase(ordinal / last_size, last_size),
        };
        let start = neighbours.len();
        neighbours.extend_from_slice(&self.moved_base);
        if let Some(last) = self.indexing.parts.len().checked_sub(1) {
            self.add(last, ordinal - base, 1, &mut neighbours[start..]);
        }
    }

    fn rebase(&mut self, mut upper: u64, mut stride: u64) -> u64 {
        let base = upper * stride;
        let mut moved = std::mem::take(&mut self.moved_base);
        moved.clear();
        moved.resize(self.moves.terms(), 0);
        for (index, part) in self.indexing.parts.iter().enumerate().dropping_back(1).rev() {
            let value;
            (upper, value) = upper.div_rem(&part.size);
            self.add(index, value, stride, &mut moved);
            stride *= part.size;
        }
        (self.base, self.moved_base) = (Some(base), moved);
        base
    }

    /// Adds to each term's sum `stride` times what the term makes of `value` in one part.
    #[inline(always)]
    fn add(&mut self, part: usize, value: u64, stride: u64, sums: &mut [u64]) {
        match &self.moves.tables[part] {
            Some(table) => {
                let row = &table[value as usize * sums.len()..];
                sums.iter_mut().zip(row).for_each(|(sum, &to)| *sum += u64::from(to) * stride);
            }
            None => self.add_computed(&self.indexing.parts[part], value, stride, sums),
        }
    }

    fn add_computed(&mut self, part: &Part, value: u64, stride: u64, sums: &mut [u64]) {
        let coloring = &self.indexing.coloring;
        part.position_at(coloring, value, &mut self.pieces);
        let pieces = &*self.pieces;
        for (sum, sources) in sums.iter_mut().zip(&self.moves.sources) {
            let kind_in = |slot: Slot| pieces[sources[slot.index()].slot.index()].kind;
            let twist_in = |slot: Slot| {
                let from = sources[slot.index()];
                let Piece { kind, twist } = pieces[from.slot.index()];
                (twist + from.twist) % coloring.shown_twists[kind.index()]
            };
            let moved = if part.recolors {
                self.indexing.recolor(kind_in, &mut self.recoloring);
                part.ordinal(coloring, |slot| self.recoloring[kind_in(slot).index()], twist_in)
            } else {
                part.ordinal(coloring, kind_in, twist_in)
            };
            *sum += moved * stride;
        }
    }
}
