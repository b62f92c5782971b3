//! Fills a table breadth first, in its own two bits for each cell.
//!
//! While it is filled, a row is two halves. Before a level, the first half has the cells that are
//! reached, and the second those that were reached a level earlier. New cells go into the second half,
//! where the first tells them apart. So the two bits then give four distances: at most the last
//! level less two, the one before the last, the last, and beyond.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};

use itertools::Itertools;
use puzzengine_model::{Activity, Control, Position, Stop};
use puzzengine_search::engines::Puller;
use puzzengine_search::space::matrix::{Links, Shape};
use puzzengine_search::store::Words;
use rayon::prelude::*;

use super::shares::goes_on;
use super::space::{Reduction, Space};

/// A table begins with its last depth, and the shares of its positions within the last three levels.
pub(super) const HEAD_WORDS: usize = 8;
/// Pushing a cell along a term takes as long as pulling so many.
pub(super) const PUSH_COST: u64 = 500;
/// A batch of rows that pull has about so many words, and at least so many rows for each thread.
const BATCH_WORDS: usize = 1 << 18;
const LEAST_BATCH_ROWS: usize = 512;

pub(super) struct Filler<'a> {
    pub space: &'a Space,
    pub terms: usize,
    /// How many of the cells are positions.
    pub cells: f64,
    pub push_cost: u64,
    pub control: &'a Control,
}

impl Filler<'_> {
    pub(super) fn fill(&self, words: &mut Words, goals: &[Position]) -> Result<(), Stop> {
        let Self { space, control, .. } = *self;
        let (stride, entries) =
            (Shape::stride(space.width()), (space.rows() * space.width()) as u64);
        let is_used = (0..space.rows()).map(|_| AtomicBool::new(false)).collect_vec();
        let (mut newest, mut puller) = (0, None);
        for [first, second, third] in goals.iter().map(|goal| space.values(goal)) {
            let cells = (&words.atomic()[HEAD_WORDS..], &is_used[..]);
            newest += self.mark(cells, (space.reductions[first], second), [third].into_iter());
        }
        let (mut reached, mut within) = (newest, vec![newest as f64 / self.cells]);
        while goes_on(&within) {
            control.report(Activity::Pattern { entries }, within[within.len() - 1]);
            let rows = words[HEAD_WORDS..].par_chunks_mut(2 * stride).zip(&is_used);
            rows.filter(|it| it.1.load(Relaxed)).for_each(|(row, _)| {
                let (first, second) = row.split_at_mut(stride);
                first.iter_mut().zip(second).for_each(|(a, b)| (*a, *b) = (*a | *b, *a));
            });
            newest = if newest.saturating_mul(self.push_cost) < entries {
                self.push((&words.atomic()[HEAD_WORDS..], &is_used))?
            } else {
                is_used.iter().for_each(|it| it.store(true, Relaxed));
                self.pull(puller.get_or_insert_with(|| self.puller()), &mut words[HEAD_WORDS..])?
            };
            reached += newest;
            within.push(reached as f64 / self.cells);
        }
        // A cell's two bits go side by side, so that a look-up waits for one line of memory.
        words[HEAD_WORDS..].par_chunks_mut(2 * stride).for_each_init(Vec::new, |halves, row| {
            halves.clear();
            halves.extend_from_slice(row);
            for (word, pair) in row.chunks_exact_mut(2).enumerate() {
                (pair[0], pair[1]) = (halves[word], halves[stride + word]);
            }
        });
        words[0] = within.len() as u64 - 1;
        (words[1..4].iter_mut().zip(within.iter().rev()))
            .for_each(|(word, it)| *word = it.min(1.0).to_bits());
        Ok(())
    }

    /// Makes cells new unless they are reached, and counts those. A class whose kept value has
    /// symmetries holds each position in several cells.
    #[inline]
    fn mark(
        &self,
        (words, is_used): (&[AtomicU64], &[AtomicBool]),
        (reduction, second): (Reduction, usize),
        columns: impl Iterator<Item = usize> + Clone,
    ) -> u64 {
        let (space, class, mut count) = (self.space, reduction.class(), 0);
        let stride = Shape::stride(space.width());
        let second = usize::from(space.images[0][reduction.symmetry()][second]);
        let reducing = &space.images[1][reduction.symmetry()];
        for &symmetry in &space.stabilisers[class] {
            let row = space.row(class, second, symmetry.into());
            is_used[row].store(true, Relaxed);
            for column in columns.clone() {
                let column = space.images[1][usize::from(symmetry)][usize::from(reducing[column])];
                let (word, bit) = (2 * stride * row + usize::from(column / 64), 1 << (column % 64));
                if (words[word].load(Relaxed) | words[word + stride].load(Relaxed)) & bit == 0 {
                    count += u64::from(words[word + stride].fetch_or(bit, Relaxed) & bit == 0);
                }
            }
        }
        count
    }

    fn push(&self, cells @ (words, is_used): (&[AtomicU64], &[AtomicBool])) -> Result<u64, Stop> {
        let space = self.space;
        let (stride, seconds) = (Shape::stride(space.width()), space.factors[1].len());
        let of_class = |class: usize| {
            self.control.go_on()?;
            let (mut count, mut newest) = (0, Vec::new());
            for second in (0..seconds).filter(|it| is_used[class * seconds + it].load(Relaxed)) {
                let (first_half, second_half) =
                    words[2 * stride * (class * seconds + second)..][..2 * stride].split_at(stride);
                newest.clear();
                for (word, (reached, earlier)) in first_half.iter().zip(second_half).enumerate() {
                    let mut bits = reached.load(Relaxed) & !earlier.load(Relaxed);
                    while bits != 0 {
                        newest.push(64 * word + bits.trailing_zeros() as usize);
                        bits &= bits - 1;
                    }
                }
                for turn in (space.turns - self.terms..space.turns).filter(|_| !newest.is_empty()) {
                    let moved =
                        |&it: &usize| space.factors[2].moves[it * space.turns + turn] as usize;
                    count += self.mark(
                        cells,
                        space.moved([class, second], turn),
                        newest.iter().map(moved),
                    );
                }
            }
            Ok(count)
        };
        (0..space.stabilisers.len()).into_par_iter().map(of_class).sum()
    }

    /// It has a map for each term and then each symmetry.
    fn puller(&self) -> Puller {
        let space = self.space;
        let map = |(term, images): (usize, &Vec<u16>)| {
            let moved = space.factors[2].moves.iter().skip(term).step_by(space.turns);
            moved.map(|&column| images[column as usize]).collect()
        };
        Puller::new(
            space.width(),
            (0..self.terms).cartesian_product(&space.images[1]).map(map).collect(),
        )
    }

    fn pull(&self, puller: &Puller, words: &mut [u64]) -> Result<u64, Stop> {
        let Self { space, terms, control, .. } = *self;
        let (stride, seconds) = (Shape::stride(space.width()), space.factors[1].len());
        let least = LEAST_BATCH_ROWS * rayon::current_num_threads();
        let batch = (BATCH_WORDS / stride.max(terms)).next_multiple_of(least).min(space.rows());
        let mut links = Links::new(batch, terms).ok_or(Stop::OutOfMemory)?;
        let (mut pulled, followed, mut count) =
            (vec![0; batch * stride], (0..terms).collect_vec(), 0);
        for first in (0..space.rows()).step_by(batch) {
            let rows = first..space.rows().min(first + batch);
            let lists = links.all_mut().par_chunks_mut(terms).zip(rows.clone()).with_min_len(256);
            lists.for_each(|(links, row)| {
                let place = [row / seconds, row % seconds];
                for (term, link) in links.iter_mut().enumerate() {
                    let (reduction, second) = space.moved(place, term);
                    let source = space.row(reduction.class(), second, reduction.symmetry());
                    *link = puller
                        .link(source as u32, term * space.images[1].len() + reduction.symmetry());
                }
            });
            let pulled = &mut pulled[..rows.len() * stride];
            puller.pull((&links, &followed), (words, 2 * stride), pulled, control)?;
            let targets = words[2 * stride * first..].par_chunks_mut(2 * stride);
            let add = |(row, pulled): (&mut [u64], &mut [u64])| {
                let (reached, second) = row.split_at_mut(stride);
                let new = pulled
                    .iter_mut()
                    .zip(reached)
                    .map(|(it, reached)| std::mem::take(it) & !*reached);
                let count = |(new, word): (u64, &mut u64)| {
                    *word |= new;
                    u64::from(new.count_ones())
                };
                new.zip(second).map(count).sum::<u64>()
            };
            count +=
                targets.zip(pulled.par_chunks_mut(stride)).with_min_len(64).map(add).sum::<u64>();
        }
        Ok(count)
    }
}
