//! Cuts the rows into chunks, and deals those out to ranks and blocks.

use std::ops::Range;

use itertools::Itertools;

use crate::space::matrix::{Row, Shape};

/// A chunk is what is read, written and checked as one. Its size depends on the rows alone, so that
/// a checkpoint serves any memory and any number of ranks.
pub(super) struct Grid {
    pub shape: Shape,
    /// Each chunk's first row, and the end of the last.
    bounds: Vec<Row>,
    ranks: usize,
    /// How many blocks each rank's share is found in.
    pub blocks: usize,
}

impl Grid {
    /// A row's record takes at most this many words.
    pub(super) fn record_words(width: usize) -> usize {
        Shape::stride(width) + 1
    }

    /// Chunks have at most `chunk_words`, and blocks `block_words`, or else one row and one chunk.
    pub(super) fn new(shape: Shape, chunk_words: usize, block_words: usize, ranks: usize) -> Self {
        let (mut bounds, mut filled) = (vec![0], 0);
        for (mut rows, width) in shape.runs() {
            let each = Self::record_words(width);
            while !rows.is_empty() {
                if filled > 0 && filled + each > chunk_words {
                    bounds.push(rows.start as Row);
                    filled = 0;
                }
                let taken = ((chunk_words - filled) / each).clamp(1, rows.len());
                (rows.start, filled) = (rows.start + taken, filled + taken * each);
            }
        }
        bounds.push(shape.rows() as Row);
        let blocks =
            (bounds.len() - 1).div_ceil(ranks).div_ceil((block_words / chunk_words).max(1));
        Self { shape, bounds, ranks, blocks }
    }

    /// The chunks of one rank.
    pub(super) fn share(&self, rank: usize) -> Range<usize> {
        part(0..self.bounds.len() - 1, rank, self.ranks)
    }

    pub(super) fn block(&self, rank: usize, block: usize) -> Range<usize> {
        part(self.share(rank), block, self.blocks)
    }

    pub(super) fn rows(&self, chunks: Range<usize>) -> Range<Row> {
        self.bounds[chunks.start]..self.bounds[chunks.end]
    }

    pub(super) fn chunk_of(&self, row: Row) -> usize {
        self.bounds.partition_point(|&first| first <= row) - 1
    }

    /// Where the rows of `chunks` lie in a plane.
    pub(super) fn words(&self, chunks: Range<usize>) -> Range<usize> {
        let rows = self.rows(chunks);
        if rows.is_empty() {
            return 0..0;
        }
        self.shape.words(rows.start).start..self.shape.words(rows.end - 1).end
    }

    /// The most words that a level has in `chunks`.
    pub(super) fn layer_words(&self, chunks: Range<usize>) -> usize {
        self.words(chunks.clone()).len() + self.rows(chunks).len()
    }

    /// Some rising `rows`, chunk by chunk.
    pub(super) fn by_chunk<'r>(&self, mut rows: &'r [Row]) -> Vec<(usize, &'r [Row])> {
        let next = || {
            let chunk = self.chunk_of(*rows.first()?);
            let within;
            (within, rows) =
                rows.split_at(rows.partition_point(|&row| row < self.bounds[chunk + 1]));
            Some((chunk, within))
        };
        std::iter::from_fn(next).collect_vec()
    }
}

fn part(whole: Range<usize>, index: usize, parts: usize) -> Range<usize> {
    let bound = |index: usize| whole.start + whole.len() * index / parts;
    bound(index)..bound(index + 1)
}
