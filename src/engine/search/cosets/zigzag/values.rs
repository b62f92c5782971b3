//! The arrangements of one side's pieces, and their cycles under both moves.

use itertools::Itertools;
use puzzengine_model::{Position, Transformation};
use rustc_hash::FxHashMap;

use super::layout::{LANES, Layout, Side};
use crate::keys::Packing;

/// The most values that a seat can number.
pub(super) const MAX_VALUES: u64 = 1 << 24;

/// Where a value lies in the cycles of a move: a number, the length of its cycle, and its phase there.
#[derive(Clone, Copy, Default)]
pub(super) struct Seat(u32);

/// A side's *own* move is the one with its number. A *value* is the number of an arrangement.
pub(super) struct Values {
    /// A value is the offset of the first half's code plus the rank of the second's.
    offsets: Vec<u32>,
    ranks: Vec<u32>,
    /// For each value, the piece in each lane.
    pub pieces: Vec<[u8; LANES]>,
    /// For each value: its seat under the own move, with the number of its cycle; and under the other,
    /// with the place of that cycle in `orders`.
    pub seats: Vec<[Seat; 2]>,
    /// Under both, the values cycle by cycle.
    pub orders: [Vec<u32>; 2],
    /// Where each cycle of the own move begins there, and the end.
    starts: Vec<u32>,
}

impl Seat {
    #[inline(always)]
    pub(super) fn number(self) -> usize {
        self.0 as usize >> 8
    }

    #[inline(always)]
    pub(super) fn length(self) -> usize {
        self.0 as usize >> 4 & 15
    }

    #[inline(always)]
    pub(super) fn phase(self) -> usize {
        self.0 as usize & 15
    }

    /// Under the other move: the place of the value that lies so many `steps` on, up to 15.
    #[inline(always)]
    pub(super) fn place_after(self, steps: usize) -> usize {
        static REMAINDERS: [[u8; 32]; 16] = {
            let (mut table, mut entry) = ([[0; 32]; 16], 32);
            while entry < 16 * 32 {
                table[entry / 32][entry % 32] = (entry % 32 % (entry / 32)) as u8;
                entry += 1;
            }
            table
        };
        self.number() + usize::from(REMAINDERS[self.length()][(self.phase() + steps) % 32])
    }
}

impl Values {
    /// The number of arrangements of what `position` has in `side`.
    pub(super) fn count(side: &Side, position: &Position) -> u64 {
        let kinds = side.lanes().map(|(_, slot)| position.pieces[slot.index()].kind);
        let factorial = |number: usize| (1..=number as u64).product::<u64>();
        let alike = kinds.counts().into_values().map(factorial);
        factorial(side.lanes().count()) / alike.product::<u64>()
    }

    /// Those of what `position` has in the side with the number `own`.
    pub(super) fn new(layout: &Layout, own: usize, packing: &Packing, position: &Position) -> Self {
        let side = &layout.sides[own];
        // A byte counts the pieces of each kind.
        let mix = |piece: u8| 1u128 << (8 * piece);
        let all =
            side.lanes().map(|(_, it)| mix(packing.encode(it, position.pieces[it.index()]) as u8));
        let (all, mix_of) = (all.sum::<u128>(), |half, code| {
            side.pieces(half, code).map(|it| mix(it.1)).sum::<u128>()
        });
        let codes = |half: usize| 0..side.kinds.pow(side.halves[half].len() as u32);

        let mut seconds = FxHashMap::<u128, Vec<[u8; LANES]>>::default();
        let rank = |code| {
            let (alike, mut pieces) = (seconds.entry(mix_of(1, code)).or_default(), [0; LANES]);
            side.pieces(1, code).for_each(|(lane, piece)| pieces[lane] = piece);
            alike.push(pieces);
            alike.len() as u32 - 1
        };
        let (ranks, mut pieces) = (codes(1).map(rank).collect(), Vec::new());
        let offset = |code| {
            let (offset, mut first) = (pieces.len() as u32, [0; LANES]);
            side.pieces(0, code).for_each(|(lane, piece)| first[lane] = piece);
            let fitting = seconds.get(&all.wrapping_sub(mix_of(0, code))).into_iter().flatten();
            pieces.extend(fitting.map(|second| std::array::from_fn(|it| first[it] | second[it])));
            offset
        };
        let (offsets, orders) = (codes(0).map(offset).collect(), Default::default());
        let seats = vec![Default::default(); pieces.len()];
        let mut values = Self { offsets, ranks, pieces, seats, orders, starts: Vec::new() };
        values.seat(side, &layout.moves[own].0, 0);
        values.seat(side, &layout.moves[1 - own].0, 1);
        values
    }

    /// Finds the cycles of `turn`, which is the own move if `role` is 0.
    fn seat(&mut self, side: &Side, turn: &Transformation, role: usize) {
        let mut sources = [0; LANES];
        for ((from, slot), (to, there)) in
            side.lanes().cartesian_product(side.lanes().collect_vec())
        {
            if turn.arrival(slot).slot == there {
                sources[to] = from;
            }
        }
        let turned = |pieces: &[u8; LANES]| self.value(side.codes(|lane| pieces[sources[lane]]));
        let (next, mut order) = (self.pieces.iter().map(turned).collect_vec(), Vec::new());
        for first in 0..next.len() {
            if self.seats[first][role].length() > 0 {
                continue;
            }
            let start = order.len();
            let cycle =
                std::iter::successors(Some(first), |&it| Some(next[it]).filter(|&it| it != first));
            order.extend(cycle.map(|value| value as u32));
            let (number, length) =
                (if role == 0 { self.starts.len() } else { start }, order.len() - start);
            for (phase, &value) in order[start..].iter().enumerate() {
                self.seats[value as usize][role] = Seat((number << 8 | length << 4 | phase) as u32);
            }
            self.starts.extend((role == 0).then_some(start as u32));
        }
        self.starts.extend((role == 0).then_some(order.len() as u32));
        self.orders[role] = order;
    }

    #[inline(always)]
    pub(super) fn value(&self, [first, second]: [u32; 2]) -> usize {
        (self.offsets[first as usize] + self.ranks[second as usize]) as usize
    }

    pub(super) fn len(&self) -> usize {
        self.pieces.len()
    }

    /// The number of the own move's cycles.
    pub(super) fn cycles(&self) -> usize {
        self.starts.len() - 1
    }

    /// The values of one of those, round and round.
    #[inline(always)]
    pub(super) fn round(&self, cycle: usize) -> impl Iterator<Item = usize> {
        let values = &self.orders[0][self.starts[cycle] as usize..self.starts[cycle + 1] as usize];
        values.iter().cycle().map(|&value| value as usize)
    }
}
