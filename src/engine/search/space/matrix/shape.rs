//! Where each row lies in a plane of bits.

use std::ops::Range;

/// Rows are padded to a multiple of this many columns.
pub const TILE_COLUMNS: usize = 128;
/// A column is a `u16`, and one value means "none".
pub const MAX_WIDTH: usize = u16::MAX as usize;

/// The number of a row.
pub type Row = u32;

/// One bit of a plane.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Cell {
    pub row: Row,
    pub column: u16,
}

impl Cell {
    /// The columns of those of the `sorted` cells that lie in `row`.
    pub fn columns(sorted: &[Self], row: Row) -> impl Iterator<Item = u16> {
        let later = &sorted[sorted.partition_point(|cell| cell.row < row)..];
        later.iter().take_while(move |cell| cell.row == row).map(|cell| cell.column)
    }
}

/// The rows of a matrix, as runs of rows of one width.
#[derive(Clone, Debug, Default)]
pub struct Shape {
    runs: Vec<Run>,
    rows: usize,
    words: usize,
}

#[derive(Clone, Copy, Debug)]
struct Run {
    first_row: usize,
    first_word: usize,
    width: usize,
    stride: usize,
}

impl Shape {
    pub fn uniform(rows: usize, width: usize) -> Self {
        let mut shape = Self::default();
        shape.push(rows, width);
        shape
    }

    /// Adds `rows` rows of `width` columns.
    pub fn push(&mut self, rows: usize, width: usize) {
        self.runs.push(Run {
            first_row: self.rows,
            first_word: self.words,
            width,
            stride: Self::stride(width),
        });
        self.rows += rows;
        self.words += rows * Self::stride(width);
    }

    /// The same, as a part of the last run if that has this width.
    pub fn extend(&mut self, rows: usize, width: usize) {
        match self.runs.last() {
            Some(last) if last.width == width => {
                self.rows += rows;
                self.words += rows * last.stride;
            }
            _ => self.push(rows, width),
        }
    }

    /// The words that a row of `width` columns takes.
    pub fn stride(width: usize) -> usize {
        width.next_multiple_of(TILE_COLUMNS) / 64
    }

    pub fn rows(&self) -> usize {
        self.rows
    }

    /// The length of a plane. It ends in padding, so that any row can be read as if it were the
    /// widest.
    pub fn plane_words(&self) -> usize {
        self.words + Self::stride(self.max_width())
    }

    pub fn cells(&self) -> u64 {
        self.runs().map(|(rows, width)| rows.len() as u64 * width as u64).sum()
    }

    pub fn max_width(&self) -> usize {
        self.runs.iter().map(|run| run.width).max().unwrap_or(0)
    }

    /// Each run's rows and width.
    pub fn runs(&self) -> impl Iterator<Item = (Range<usize>, usize)> {
        let ends = self.runs.iter().skip(1).map(|run| run.first_row).chain([self.rows]);
        self.runs.iter().zip(ends).map(|(run, end)| (run.first_row..end, run.width))
    }

    #[inline(always)]
    pub fn width(&self, row: Row) -> usize {
        self.run(row).width
    }

    /// The words of a plane that hold `row`.
    #[inline(always)]
    pub fn words(&self, row: Row) -> Range<usize> {
        let run = self.run(row);
        let start = run.first_word + (row as usize - run.first_row) * run.stride;
        start..start + run.stride
    }

    /// The first so many cells that `plane` lacks.
    pub fn missing(&self, plane: &[u64], most: usize) -> Vec<Cell> {
        let mut missing = Vec::new();
        for row in 0..self.rows as Row {
            let (words, width) = (&plane[self.words(row)], self.width(row));
            for (first, &word) in (0..width).step_by(64).zip(words).filter(|it| *it.1 != !0) {
                let lacking =
                    (first..width.min(first + 64)).filter(|it| word >> (it % 64) & 1 == 0);
                missing.extend(lacking.map(|column| Cell { row, column: column as u16 }));
            }
            if missing.len() >= most {
                break;
            }
        }
        missing.truncate(most);
        missing
    }

    /// Whether `plane` has the bit of `cell`.
    #[inline(always)]
    pub fn has(&self, plane: &[u64], cell: Cell) -> bool {
        plane[self.words(cell.row).start + usize::from(cell.column / 64)] >> (cell.column % 64) & 1
            == 1
    }

    pub(super) fn bytes(&self) -> u64 {
        size_of_val(self.runs.as_slice()) as u64
    }

    #[inline(always)]
    fn run(&self, row: Row) -> Run {
        match *self.runs {
            [only] => only,
            _ => self.runs[self.runs.partition_point(|run| run.first_row <= row as usize) - 1],
        }
    }
}
