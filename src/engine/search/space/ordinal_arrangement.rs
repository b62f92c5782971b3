//! The digit of an ordinal that says how one component's pieces are arranged.

use itertools::Itertools;
use puzzengine_model::lean::LeanSorted;
use puzzengine_model::{Coloring, Component, Kind, Piece, Slot, Transformation};

/// The most entries in the table of one [`Arrangement`].
const MAX_OFFSETS: usize = 1 << 22;

/// Numbers the orders of a component's kinds lexicographically.
///
/// A state is the number of pieces of each kind that are still to be placed, in mixed radix. The
/// ordinal is a sum of one offset for each slot, and no offset's address depends on another's
/// value.
#[derive(Clone, Debug)]
pub(super) struct Arrangement {
    slots: Vec<Slot>,
    kinds: Vec<Kind>,
    /// For each kind of the reduced puzzle: its column in `offsets`, and what placing it takes off
    /// the row.
    letters: Vec<(usize, usize)>,
    /// A row for each state: how many ways to go on start with a lesser kind than the column's.
    offsets: Vec<u64>,
    /// Where all pieces differ and no term is odd: the parity of every order that can be reached.
    parity: Option<bool>,
    pub size: u64,
}

impl Arrangement {
    /// Each list of `ordered` that lies here has kinds that must first appear in that order.
    /// `terms` are `None` if recoloring may change the parity. `None` if the orders are too many.
    pub(super) fn new(
        coloring: &Coloring,
        component: &Component,
        ordered: &[Vec<Kind>],
        terms: Option<&[&Transformation]>,
    ) -> Option<Self> {
        let solved = component.slots.iter().map(|slot| coloring.solved.pieces[slot.index()].kind);
        let (counts, kinds): (Vec<usize>, Vec<Kind>) =
            solved.clone().lean_sorted().dedup_with_count().unzip();
        let (mut letters, mut len) = (vec![(0, 0); coloring.shown_twists.len()], kinds.len());
        for (column, (kind, count)) in kinds.iter().zip(&counts).enumerate() {
            letters[kind.index()] = (column, len);
            len = len.checked_mul(count + 1).filter(|&len| len <= MAX_OFFSETS)?;
        }
        let mut follows = vec![None; kinds.len()];
        for (earlier, later) in ordered.iter().flat_map(|list| list.iter().tuple_windows()) {
            if let Ok(column) = kinds.binary_search(later) {
                follows[column] = Some(letters[earlier.index()].0);
            }
        }

        let (mut offsets, mut ways) = (vec![0; len], vec![1u64; len / kinds.len()]);
        let strides = kinds.iter().map(|kind| letters[kind.index()].1 / kinds.len()).collect_vec();
        let mut left = vec![0; kinds.len()];
        for (state, row) in offsets.chunks_mut(kinds.len()).enumerate().skip(1) {
            let carried = left.iter().zip(&counts).take_while(|(left, all)| left == all).count();
            left[..carried].fill(0);
            left[carried] += 1;
            let mut total = 0u64;
            for (column, offset) in row.iter_mut().enumerate() {
                *offset = total;
                if left[column] > 0 && follows[column].is_none_or(|at| left[at] < counts[at]) {
                    total = total.checked_add(ways[state - strides[column]])?;
                }
            }
            ways[state] = total;
        }

        let is_even = |term: &&Transformation| {
            !is_odd(&component.slots.iter().map(|&slot| term.arrival(slot).slot).collect_vec())
        };
        let all_differ = kinds.len() == component.slots.len() && kinds.len() > 1;
        let parity = (all_differ && terms.is_some_and(|terms| terms.iter().all(is_even)))
            .then(|| is_odd(&solved.collect_vec()));
        let size = ways[ways.len() - 1] >> u32::from(parity.is_some());
        Some(Self { slots: component.slots.clone(), kinds, letters, offsets, parity, size })
    }

    pub(super) fn bytes(&self) -> u64 {
        (size_of_val(&*self.offsets) + size_of_val(&*self.letters)) as u64
    }

    #[inline(always)]
    pub(super) fn ordinal(&self, kind_in: impl Fn(Slot) -> Kind) -> u64 {
        let (mut ordinal, mut row) = (0, self.offsets.len() - self.kinds.len());
        for &slot in &self.slots[..self.slots.len() - 1] {
            let (column, step) = self.letters[kind_in(slot).index()];
            ordinal += self.offsets[row + column];
            row -= step;
        }
        // Orders 2n and 2n + 1 differ by a swap of the last two pieces.
        ordinal >> u32::from(self.parity.is_some())
    }

    /// Sets the kinds in this component.
    pub(super) fn position_at(&self, ordinal: u64, pieces: &mut [Piece]) {
        let mut rest = ordinal << u32::from(self.parity.is_some());
        let mut row = self.offsets.len() - self.kinds.len();
        let (mut placed, mut inversions) = (0u32, 0);
        for slot in &self.slots {
            let offsets = &self.offsets[row..row + self.kinds.len()];
            let column = offsets.iter().filter(|&&offset| offset <= rest).count() - 1;
            rest -= offsets[column];
            row -= self.letters[self.kinds[column].index()].1;
            pieces[slot.index()].kind = self.kinds[column];
            // Each kind at least doubles the table, so there are fewer than 32.
            inversions ^= placed >> column;
            placed |= 1 << column;
        }
        if let (Some(odd), [.., one, other]) = (self.parity, &*self.slots)
            && odd != (inversions.count_ones() % 2 == 1)
        {
            let kind = pieces[one.index()].kind;
            pieces[one.index()].kind = std::mem::replace(&mut pieces[other.index()].kind, kind);
        }
    }
}

/// Whether an odd number of swaps sorts `items`.
fn is_odd(items: &[impl Ord]) -> bool {
    items.iter().tuple_combinations().filter(|(earlier, later)| earlier > later).count() % 2 == 1
}
