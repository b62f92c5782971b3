//! Where the cycles of a coset lie in two planes, and the transposition that leads from one to the
//! other.

use itertools::Itertools;
use puzzengine_model::{Control, Stop};

use super::layout::Codes;
use super::values::{Seat, Values};
use crate::engines::kernel::{
    BAND_ROWS, Bits, Kernel, Lookahead, RowAddresses, Vector, VectorPath, rows_to_columns,
};
use crate::space::matrix::TILE_COLUMNS;
use crate::store::prefetch;

/// The bits of a cache line.
pub(super) const LINE: usize = 512;
type Line = [Bits; 2];
/// So many lines are asked for before they are written.
const AHEAD: usize = 24;

/// A position, as a value of each side.
pub(super) type Point = [usize; 2];

/// Plane `m` has a bit for each cycle of move `m`. Turn a position until side `m` has the first value
/// of its cycle: that cycle is the bit's *lane*, and the other side's value is its *line*. The plane
/// is a *slab* of all lines for each 512 lanes.
pub(super) struct Grid {
    pub values: [Values; 2],
    pub orders: [usize; 2],
    /// For each plane, the steps back of its move, the steps on of the other move, and each lane of
    /// the other plane: the line in this one.
    lines: [Vec<u32>; 2],
}

impl Grid {
    pub(super) fn new(values: [Values; 2], orders: [usize; 2]) -> Self {
        let lines = [0, 1].map(|plane| {
            let (other, [order, other_order]) =
                (&values[1 - plane], [orders[plane], orders[1 - plane]]);
            let mut lines = vec![0; order * other_order * other.cycles()];
            for lane in 0..other.cycles() {
                for (on, value) in other.round(lane).take(other_order).enumerate() {
                    for back in 0..order {
                        lines[(back * other_order + on) * other.cycles() + lane] =
                            other.seats[value][1].place_after(order - back) as u32;
                    }
                }
            }
            lines
        });
        Self { values, orders, lines }
    }

    pub(super) fn words(&self, plane: usize) -> usize {
        self.values[plane].cycles().div_ceil(LINE) * self.values[1 - plane].len() * LINE / 64
    }

    /// A bit in `plane` of the cycle through `point`.
    #[inline(always)]
    pub(super) fn first_bit(&self, plane: usize, point: Point) -> usize {
        bit(self.orders[plane], self.values[1 - plane].len(), self.seats(plane, point), 0)
    }

    /// Visits all of them. There are several where the lane's cycle is short.
    #[inline(always)]
    pub(super) fn bits(&self, plane: usize, point: Point, mut visit: impl FnMut(usize)) {
        let (seats, order) = (self.seats(plane, point), self.orders[plane]);
        for further in (0..order).step_by(seats.0.length()) {
            visit(bit(order, self.values[1 - plane].len(), seats, further));
        }
    }

    #[inline(always)]
    fn seats(&self, plane: usize, point: Point) -> (Seat, Seat) {
        (
            self.values[plane].seats[point[plane]][0],
            self.values[1 - plane].seats[point[1 - plane]][1],
        )
    }

    /// The positions whose [`Self::first_bit`] in the first plane is `bit`.
    #[inline(always)]
    pub(super) fn own_points(&self, bit: usize) -> impl Iterator<Item = Point> {
        let length = |point: &Point| self.values[0].seats[point[0]][0].length();
        self.points(0, bit).enumerate().take_while(move |it| it.0 < length(&it.1)).map(|it| it.1)
    }

    /// Puts the bits in each plane of the marks that have these `codes` into `bits`.
    #[inline(never)]
    pub(super) fn locate(
        &self,
        codes: &[Codes],
        points: &mut Vec<[[Seat; 2]; 2]>,
        bits: &mut [Vec<usize>; 2],
    ) {
        let [first, second] = &self.values;
        // A short loop lets many of these wait for the cache at once.
        points.clear();
        points.extend(
            codes
                .iter()
                .map(|it| [first.seats[first.value(it[0])], second.seats[second.value(it[1])]]),
        );
        for (plane, bits) in bits.iter_mut().enumerate() {
            let (order, lines) = (self.orders[plane], self.values[1 - plane].len());
            let bit = |seats: &[[Seat; 2]; 2], further| {
                bit(order, lines, (seats[plane][0], seats[1 - plane][1]), further)
            };
            bits.clear();
            bits.extend(points.iter().map(|seats| bit(seats, 0)));
            for seats in points.iter().filter(|seats| seats[plane][0].length() < order) {
                let length = seats[plane][0].length();
                bits.extend((length..order).step_by(length).map(|further| bit(seats, further)));
            }
        }
    }

    /// The positions of the cycle that has this `bit` of `plane`. Those of a short one come again.
    #[inline(always)]
    pub(super) fn points(&self, plane: usize, bit: usize) -> impl Iterator<Item = Point> {
        let other = &self.values[1 - plane];
        let (slab, line) = (bit / LINE / other.len(), bit / LINE % other.len());
        let seat = other.seats[other.orders[1][line] as usize][1];
        let values = self.values[plane].round(slab * LINE + bit % LINE).take(self.orders[plane]);
        values.enumerate().map(move |(steps, own)| {
            let other = other.orders[1][seat.place_after(steps)] as usize;
            if plane == 0 { [own, other] } else { [other, own] }
        })
    }

    /// The bits that `words` of `plane` lack, in every `step`th line.
    pub(super) fn missing<'a>(
        &self,
        plane: usize,
        words: &'a [u64],
        step: usize,
    ) -> impl Iterator<Item = usize> + 'a {
        let (lanes, lines) = (self.values[plane].cycles(), self.values[1 - plane].len());
        let slabs = words.as_chunks::<{ LINE / 64 }>().0.chunks(lines).enumerate();
        slabs.flat_map(move |(slab, all)| {
            let used = |word: usize| (lanes - slab * LINE).saturating_sub(64 * word).min(64);
            let mask: [u64; LINE / 64] =
                std::array::from_fn(|word| ((1u128 << used(word)) - 1) as u64);
            let lacks = move |line: &[u64; LINE / 64]| {
                line.iter().zip(mask).fold(0, |lacking, (word, mask)| lacking | mask & !word) != 0
            };
            let lacking = all.iter().enumerate().step_by(step).filter(move |it| lacks(it.1));
            lacking.flat_map(move |(line, words)| {
                (0..LINE / 64).flat_map(move |word| {
                    let rests = std::iter::successors(Some(mask[word] & !words[word]), |it| {
                        Some(it & it.wrapping_sub(1))
                    });
                    let first = (slab * lines + line) * LINE + 64 * word;
                    rests
                        .take_while(|&it| it != 0)
                        .map(move |it| first + it.trailing_zeros() as usize)
                })
            })
        })
    }

    /// Adds to `target` the other move's cycles that meet one in `source`, which is of `plane`.
    pub(super) fn cross(
        &self,
        plane: usize,
        (source, target): (&[u64], &mut [u64]),
        path: VectorPath,
        control: &Control,
    ) -> Result<(), Stop> {
        let (source, target): (&[Line], &mut [Line]) =
            (bytemuck::cast_slice(source), bytemuck::cast_slice_mut(target));
        let (mut columns, [own, other]) =
            (vec![Bits::default(); 2 * LINE], [plane, 1 - plane].map(|it| &self.values[it]));
        // A slab that is written stays in the cache, while all those that are read pass by.
        for (to, target) in target.chunks_mut(own.len()).enumerate() {
            for (from, source) in source.chunks(other.len()).enumerate() {
                control.go_on()?;
                let steps = (0..self.orders[plane]).cartesian_product(0..self.orders[1 - plane]);
                let tiles = steps
                    .map(|(j, k)| (self.lines(plane, j, k, to), self.lines(1 - plane, k, j, from)));
                path.run(Crossing {
                    source,
                    target,
                    tiles: &tiles.collect_vec(),
                    columns: &mut columns,
                });
            }
        }
        Ok(())
    }

    /// Those of `plane`, for the lanes of one `slab` of the other plane.
    fn lines(&self, plane: usize, back: usize, on: usize, slab: usize) -> &[u32] {
        let lanes = self.values[1 - plane].cycles();
        let all = &self.lines[plane][(back * self.orders[1 - plane] + on) * lanes..][..lanes];
        &all[slab * LINE..lanes.min((slab + 1) * LINE)]
    }
}

/// For a move of this `order` and slabs of so many `lines`, with the lane taken so much `further` round.
#[inline(always)]
fn bit(order: usize, lines: usize, (lane, line): (Seat, Seat), further: usize) -> usize {
    let line = line.place_after(order - lane.phase() - further);
    (lane.number() / LINE * lines + line) * LINE + lane.number() % LINE
}

/// All that one slab gives another.
struct Crossing<'a> {
    source: &'a [Line],
    target: &'a mut [Line],
    /// The lines that are read, and those that get their transpose.
    tiles: &'a [(&'a [u32], &'a [u32])],
    columns: &'a mut [Bits],
}

impl Kernel for Crossing<'_> {
    #[inline(always)]
    fn run<V: Vector>(self) {
        let Self { source, target, tiles, columns } = self;
        let (empty, mut soon) = (Line::default(), Vec::with_capacity(2 * LINE));
        for (nth, &(read, written)) in tiles.iter().enumerate() {
            soon.clear();
            let next = tiles.get(nth + 1).into_iter().flat_map(|it| it.0);
            soon.extend(
                next.map(|&line| source.as_ptr().wrapping_add(line as usize).cast::<u64>()),
            );
            let ask = |line: &u32, target: &[Line]| {
                prefetch(target.as_ptr().wrapping_add(*line as usize))
            };
            let mut ahead = Lookahead::of_lines(&soon);
            for (lines, columns) in read.chunks(BAND_ROWS).zip(columns.chunks_exact_mut(LINE)) {
                let mut rows: RowAddresses = [empty.as_ptr().cast(); BAND_ROWS];
                for (row, &line) in rows.iter_mut().zip(lines) {
                    *row = source[line as usize].as_ptr().cast();
                }
                let columns = &mut columns[..written.len().next_multiple_of(TILE_COLUMNS)];
                // SAFETY: each address is that of a line, which has at least as many bits.
                unsafe { rows_to_columns::<V>(&rows, columns, &mut ahead) };
            }
            written.iter().take(AHEAD).for_each(|line| ask(line, target));
            let (first, second) = columns.split_at(LINE);
            for (lane, (&line, (first, second))) in
                written.iter().zip(first.iter().zip(second)).enumerate()
            {
                let [low, high] = &mut target[line as usize];
                V::load(low).or(V::load(first)).store(low);
                if read.len() > BAND_ROWS {
                    V::load(high).or(V::load(second)).store(high);
                }
                if let Some(line) = written.get(lane + AHEAD) {
                    ask(line, target);
                }
            }
        }
    }
}
