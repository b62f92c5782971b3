//! One iteration of IDA* on a sliding puzzle.

use std::ops::ControlFlow::{self, Break, Continue};

use itertools::Itertools;
use puzzengine_model::{Control, Position};

use super::table::Table;
use super::tray::{Slide, Tray};
use super::{PARTITIONS, Sliding};
use crate::listing::Visitor;

/// So many nodes are visited between two questions to the control.
const BATCH: u64 = 1 << 16;

/// The weight of the tables' sums with which every solution is found.
pub(super) const FAIR_WEIGHT: usize = 4;

/// A tile's table in one partition, and the value of its digit there.
#[derive(Clone, Copy)]
struct Digit<'a> {
    table: usize,
    distances: &'a [u8],
    weight: usize,
}

pub(super) struct Walk<'a> {
    tray: &'a Tray,
    digits: Vec<[Digit<'a>; PARTITIONS]>,
    /// The tile in each slot. Where a gap lies it means nothing.
    board: [u8; 256],
    /// For each table: its cell less the shape, and the distance there.
    cells: Vec<(usize, usize)>,
    shape: usize,
    /// For each partition, the sum of its distances.
    sums: [usize; PARTITIONS],
    path: Vec<usize>,
    /// With more than is fair, nodes seem further than they are, and a walk hurries to any solution.
    pub weight: usize,
    /// The least by which a node was too far.
    pub excess: usize,
    /// It stops when none are left.
    pub nodes_left: u64,
    control: &'a Control,
}

impl<'a> Walk<'a> {
    pub(super) fn new(
        Sliding { tray, partitions, .. }: &'a Sliding,
        (shape, position): (usize, &Position),
        nodes_left: u64,
        control: &'a Control,
    ) -> Self {
        // Tiles that are alike are told apart in any way, since each may end in any of their homes.
        let mut of_kind = position.pieces.iter().map(|it| it.kind).zip(0..).into_group_map();
        let slot = |(_, kind): &(usize, _)| of_kind.get_mut(kind).and_then(Vec::pop).unwrap_or(0);
        let (slots, mut board): (Vec<usize>, _) = (tray.tiles.iter().map(slot).collect(), [0; 256]);
        slots.iter().zip(0..=u8::MAX).for_each(|(&slot, tile)| board[slot] = tile);
        let unset = Digit { table: 0, distances: &[], weight: 0 };
        let (mut digits, mut cells, mut sums) =
            (vec![[unset; PARTITIONS]; slots.len()], Vec::new(), [0; PARTITIONS]);
        for (partition, tables) in partitions.iter().enumerate() {
            for each @ Table { tiles, weights, .. } in tables {
                let (distances, mut cell) = (each.distances(), 0);
                for (&tile, &weight) in tiles.iter().zip(weights) {
                    digits[tile][partition] = Digit { table: cells.len(), distances, weight };
                    cell += slots[tile] * weight;
                }
                cells.push((cell, distances[cell + shape].into()));
                sums[partition] += usize::from(distances[cell + shape]);
            }
        }
        Self {
            tray,
            digits,
            board,
            cells,
            shape,
            sums,
            path: Vec::new(),
            weight: FAIR_WEIGHT,
            excess: 0,
            nodes_left,
            control,
        }
    }

    pub(super) fn lower_bound(&self) -> usize {
        self.sums.into_iter().max().unwrap_or(0)
    }

    /// Hands `visit` the sequences of this `cost` that bring each tile to a slot of its kind, but
    /// for those that take a slide straight back. It breaks if `visit` does, or if it must stop.
    pub(super) fn run(&mut self, cost: usize, visit: &mut Visitor) -> ControlFlow<()> {
        self.excess = usize::MAX;
        self.descend(self.shape, self.sums, cost, None, visit)
    }

    fn descend(
        &mut self,
        shape: usize,
        sums: [usize; PARTITIONS],
        left: usize,
        undoing: Option<u32>,
        visit: &mut Visitor,
    ) -> ControlFlow<()> {
        if self.nodes_left == 0
            || (self.nodes_left.is_multiple_of(BATCH) && self.control.go_on().is_err())
        {
            self.nodes_left = 0;
            return Break(());
        }
        self.nodes_left -= 1;
        if left == 0 || (self.weight > FAIR_WEIGHT && sums == [0; PARTITIONS]) {
            self.excess = 1;
            return visit(self.path.clone());
        }
        'slides: for &Slide { term, shape: after, from, to, cost, undoing: back } in
            &self.tray.exits[shape]
        {
            if undoing == Some(term) {
                continue;
            }
            let (tile, after, cost) =
                (self.board[usize::from(from)], usize::from(after), usize::from(cost));
            let digits = self.digits[usize::from(tile)];
            let (mut sums, mut cells) = (sums, [(0, 0); PARTITIONS]);
            // The other tables' distances stay lower bounds, since this slide costs them nothing.
            for ((digit, sum), changed) in digits.iter().zip(&mut sums).zip(&mut cells) {
                let (cell, distance) = self.cells[digit.table];
                let cell = cell + usize::from(to) * digit.weight - usize::from(from) * digit.weight;
                *changed = (cell, digit.distances[cell + after].into());
                *sum = *sum + changed.1 - distance;
                let needed = *sum * self.weight / FAIR_WEIGHT + cost;
                if needed > left {
                    self.excess = self.excess.min(needed - left);
                    continue 'slides;
                }
            }
            let swap = |own: &mut Self, cells: &mut [(usize, usize); PARTITIONS]| {
                digits
                    .iter()
                    .zip(cells)
                    .for_each(|(it, cell)| std::mem::swap(&mut own.cells[it.table], cell));
            };
            swap(self, &mut cells);
            self.board[usize::from(to)] = tile;
            self.path.push(term as usize);
            let flow = self.descend(after, sums, left - cost, back, visit);
            self.path.pop();
            self.board[usize::from(from)] = tile;
            swap(self, &mut cells);
            flow?;
        }
        Continue(())
    }
}
