//! The board for a subgroup of two moves with all their powers, such as two disks.
//!
//! A position is within one more term just if its cycle under either move has a reached position. So
//! the board keeps a bit for each cycle, not for each position, and sequences go back and forth between
//! the two moves. Where the positions are all arrangements of two sets of slots, the way from one
//! move's cycles to the other's is a single transposition.

mod grid;
mod layout;
mod scatter;
mod values;

pub(super) use layout::{Layout, Shuffle, Spread};

use itertools::Itertools;
use puzzengine_model::{Control, Position, Stop};

use super::board::visit_left;
use super::marks::{Batch, Marks};
use super::{Board, Coset};
use crate::engines::VectorPath;
use crate::keys::Packing;
use crate::problem::Problem;
use crate::store::{Words, prefetch};
use grid::{Grid, LINE};
use scatter::Scatter;
use values::{MAX_VALUES, Values};

/// Cycles are taken one by one while fewer than one in so many are new, or are missing.
const LIST_RATIO: usize = 600;
/// The missing ones are counted in one line of so many.
const SAMPLED_LINES: usize = 61;
/// A bit is set once so many more have been asked for.
const DELAY: usize = 32;
/// The tables for each value, besides those of the moves' orders.
const VALUE_BYTES: u64 = 64;

pub(super) struct Zigzag<'a> {
    layout: &'a Layout,
    packing: Packing,
    start: &'a Position,
    marks: &'a Marks<'a>,
    grid: Grid,
    /// For each move, the cycles that have a position of an earlier level.
    planes: [&'a mut [u64]; 2],
    /// The first plane, as it was at some earlier level.
    spare: &'a mut [u64],
    buckets: [&'a mut [u64]; 2],
    /// What the marks so far would make of the present level, if no two sequences met.
    cover: f64,
    /// The bits that the last level has set, while those are few.
    newest: Option<[Vec<usize>; 2]>,
    path: VectorPath,
    control: &'a Control,
}

impl<'a> Zigzag<'a> {
    /// `None` unless `coset` has every arrangement of both sides.
    pub(super) fn bytes(layout: &Layout, coset: &Coset) -> Option<u64> {
        let values = layout.sides.each_ref().map(|side| Values::count(side, &coset.position));
        let fits = values.iter().all(|&it| it <= MAX_VALUES) && values[0] * values[1] == coset.size;
        let plane = |own: usize| {
            // Short cycles are few.
            let lanes = values[own] * 9 / 8 / layout.moves[own].1 as u64 + LINE as u64;
            lanes * values[1 - own] / 8
                + values[own] * (VALUE_BYTES + 4 * layout.moves[1 - own].1 as u64)
        };
        fits.then(|| (5 * plane(0) + 3 * plane(1)) * 5 / 8)
    }

    pub(super) fn new(
        problem: &Problem,
        layout: &'a Layout,
        (coset, marks): (&'a Coset, &'a Marks<'a>),
        memory: &'a mut Option<Words>,
        (path, control): (VectorPath, &'a Control),
    ) -> Result<Self, Stop> {
        let (start, reduced) = (&coset.position, &problem.reduced);
        let packing = Packing::new(&reduced.coloring, &reduced.components);
        let values = [0, 1].map(|side| Values::new(layout, side, &packing, start));
        let grid = Grid::new(values, layout.moves.each_ref().map(|it| it.1));
        let [first, second] = [0, 1].map(|plane| grid.words(plane));
        let sizes = [first, second, first, Scatter::words(first), Scatter::words(second)];
        match memory.take().filter(|used| used.len() >= sizes.iter().sum()) {
            Some(used) => memory.insert(used)[..2 * first + second].fill(0),
            None => *memory = Words::zeroed(sizes.iter().sum()),
        }
        let mut rest = &mut memory.as_mut().ok_or(Stop::OutOfMemory)?[..];
        let [first, second, spare, buckets @ ..] =
            sizes.map(|size| rest.split_off_mut(..size).expect("there is room for all"));
        let (planes, newest) = ([first, second], Some(Default::default()));
        Ok(Self {
            layout,
            packing,
            start,
            marks,
            grid,
            planes,
            spare,
            buckets,
            cover: 0.0,
            newest,
            path,
            control,
        })
    }

    /// The most bits that are worth a list.
    fn few(&self) -> usize {
        (self.planes[0].len() + self.planes[1].len()) * 32 / LIST_RATIO + 64
    }

    /// Adds the cycles that meet one of the `newest`.
    fn spread(&mut self, newest: [Vec<usize>; 2]) -> [Vec<usize>; 2] {
        [0, 1].map(|plane| {
            let mut bits = Vec::new();
            for point in newest[1 - plane].iter().flat_map(|&it| self.grid.points(1 - plane, it)) {
                self.grid.bits(plane, point, |bit| bits.push(bit));
            }
            keep_new(self.planes[plane], &mut bits);
            bits
        })
    }

    /// The missing cycles of `plane` that meet one of the other, if few are missing.
    fn fill_in(&self, plane: usize) -> Option<Vec<usize>> {
        let (words, most) = (&*self.planes[plane], self.few() / SAMPLED_LINES);
        let is_few = self.grid.missing(plane, words, SAMPLED_LINES).nth(most).is_none();
        let meets = |&bit: &usize| {
            self.grid
                .points(plane, bit)
                .any(|it| has(self.planes[1 - plane], self.grid.first_bit(1 - plane, it)))
        };
        is_few.then(|| self.grid.missing(plane, words, 1).filter(meets).collect())
    }

    /// Adds the cycles that meet any other.
    fn cross(&mut self) -> Result<(), Stop> {
        let [first_bits, second_bits] = [0, 1].map(|plane| self.fill_in(plane));
        let Self { grid, planes: [first, second], spare, path, control, .. } = self;
        if first_bits.is_none() {
            grid.cross(1, (second, spare), *path, control)?;
        }
        match second_bits {
            Some(mut bits) => keep_new(second, &mut bits),
            None => grid.cross(0, (first, second), *path, control)?,
        }
        match first_bits {
            Some(mut bits) => keep_new(first, &mut bits),
            None => std::mem::swap(first, spare),
        }
        Ok(())
    }

    /// Adds the cycles of the marks of `level`.
    fn mark(&mut self, level: usize) -> Result<(), Stop> {
        let few = self.few();
        let Self { layout, marks, grid, planes, buckets, cover, newest, path, control, .. } = self;
        let growth = grid.orders.iter().map(|&order| (order - 1) as f64).product::<f64>().sqrt();
        let later = marks.depth.saturating_sub(level) as i32;
        let ample = marks.ample.map_or(f64::INFINITY, |ample| ample / growth.powi(later));
        *cover *= growth;
        if *cover >= ample {
            return Ok(());
        }
        let (mut codes, mut points, mut bits) = (Vec::new(), Vec::new(), Default::default());
        let mut locate = |batch: &Batch, bits: &mut [Vec<usize>; 2]| {
            layout.read(batch, *path, &mut codes);
            grid.locate(&codes, &mut points, bits);
            *cover += batch.pairs.len() as f64;
            *cover < ample
        };
        newest.take_if(|lists| lists.iter().any(|it| it.len() > few));
        if newest.is_some() {
            return marks.pairs(level, *path, control, &mut |batch| {
                let wants_more = locate(batch, &mut bits);
                for (plane, bits) in bits.iter_mut().enumerate() {
                    keep_new(planes[plane], bits);
                    newest.iter_mut().for_each(|lists| lists[plane].extend(&*bits));
                }
                newest.take_if(|lists| lists[0].len() > few);
                wants_more
            });
        }
        let mut scatters =
            planes.iter_mut().zip(buckets).map(|(plane, it)| Scatter::new(plane, it)).collect_vec();
        marks.pairs(level, *path, control, &mut |batch| {
            let wants_more = locate(batch, &mut bits);
            scatters.iter_mut().zip(&bits).for_each(|(scatter, bits)| scatter.set_all(bits));
            wants_more
        })
    }
}

/// Sets `bits`, and keeps those that were not set before.
fn keep_new(words: &mut [u64], bits: &mut Vec<usize>) {
    let mut kept = 0;
    for nth in 0..bits.len() {
        prefetch(words.as_ptr().wrapping_add(bits[(nth + DELAY).min(bits.len() - 1)] / 64));
        let bit = bits[nth];
        bits[kept] = bit;
        kept += usize::from(words[bit / 64] >> (bit % 64) & 1 == 0);
        words[bit / 64] |= 1 << (bit % 64);
    }
    bits.truncate(kept);
}

impl Board for Zigzag<'_> {
    /// A mark's cycles are reached a level after it, which is soon enough: nobody looks before that.
    fn advance(&mut self, level: usize) -> Result<(), Stop> {
        let Some(before) = level.checked_sub(1) else { return Ok(()) };
        let few = self.few();
        match self.newest.take().filter(|lists| lists.iter().all(|it| it.len() <= few)) {
            Some(newest) => self.newest = Some(self.spread(newest)),
            None => self.cross()?,
        }
        self.mark(before)
    }

    fn left(&self, most: usize, some: usize, visit: &mut dyn FnMut(Position, bool)) -> bool {
        let missing = |count: usize| {
            let (mut cycles, mut found) = (self.grid.missing(0, self.planes[0], 1), Vec::new());
            let (mut points, mut bits) = (Vec::new(), Vec::new());
            while found.len() < count {
                points.clear();
                cycles
                    .by_ref()
                    .take(DELAY)
                    .for_each(|bit| points.extend(self.grid.own_points(bit)));
                if points.is_empty() {
                    break;
                }
                bits.clear();
                bits.extend(points.iter().map(|&point| self.grid.first_bit(1, point)));
                bits.iter()
                    .for_each(|bit| prefetch(self.planes[1].as_ptr().wrapping_add(bit / 64)));
                let lacking = points.iter().zip(&bits).filter(|it| !has(self.planes[1], *it.1));
                found.extend(lacking.map(|it| it.0.map(|value| value as u32)));
            }
            found
        };
        let position = |point: [u32; 2]| {
            let mut position = self.start.clone();
            for ((side, values), value) in
                self.layout.sides.iter().zip(&self.grid.values).zip(point)
            {
                for (lane, slot) in side.lanes() {
                    position.pieces[slot.index()] =
                        self.packing.decode(slot, values.pieces[value as usize][lane].into());
                }
            }
            position
        };
        visit_left((most, some), missing, position, visit)
    }
}

fn has(words: &[u64], bit: usize) -> bool {
    words[bit / 64] >> (bit % 64) & 1 == 1
}
