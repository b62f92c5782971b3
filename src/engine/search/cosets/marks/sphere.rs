//! The positions at one distance from the goals, with an index of what each has in each slot.

use itertools::Itertools;
use puzzengine_model::{Piece, Slot, Transformation};
use rayon::prelude::*;

use crate::cosets::zigzag::{Layout, Spread};
use crate::engines::DijkstraSearch;
use crate::engines::kernel::{
    BAND_ROWS, Bits, Kernel, Lookahead, Vector, VectorPath, rows_to_columns,
};
use crate::keys::{MoveTable, Packing};
use crate::problem::Problem;
use crate::space::matrix::Shape;

/// Numbers all that a test can ask of a position: whether a slot has a piece, and whether undoing a
/// term leads farther from the goals.
pub(super) struct Features {
    pub packing: Packing,
    /// That of each slot's first piece.
    first: Vec<usize>,
    first_outward: usize,
    /// One that every position has.
    pub always: usize,
    /// A position's features take so many words.
    pub words: usize,
    outward: MoveTable,
}

pub(super) struct Sphere {
    pub(super) distance: usize,
    pub(super) keys: Vec<u64>,
    /// A row of bits for each position, and then an empty one.
    pub(super) features: Vec<u64>,
    /// For each feature, a bit for each position, in whole bands.
    pub(super) index: Vec<Bits>,
    /// The positions as a zigzag reads them, if there is one.
    pub spreads: Vec<Spread>,
    len: usize,
}

impl Features {
    pub(super) fn new(problem: &Problem) -> Self {
        let (reduced, effects) = (&problem.reduced, &problem.metrics[0].effects);
        let packing = Packing::new(&reduced.coloring, &reduced.components);
        let (mut first, mut first_outward) = (Vec::new(), 0);
        for slot in packing.slots() {
            first.push(first_outward);
            first_outward += packing.choices(slot) as usize;
        }
        let undoing = effects.iter().map(Transformation::inverse).collect_vec();
        let (always, outward) =
            (first_outward + effects.len(), MoveTable::canonical(1 << 18, reduced, &undoing));
        Self { packing, first, first_outward, always, words: Shape::stride(always + 1), outward }
    }

    pub(super) fn of_piece(&self, slot: Slot, piece: Piece) -> usize {
        self.first[slot.index()] + self.packing.encode(slot, piece) as usize
    }

    pub(super) fn outward(&self, term: usize) -> usize {
        self.first_outward + term
    }
}

impl Sphere {
    /// Of the keys of `search` that lie at `distance`, which have these `numbers`.
    pub(super) fn new(
        problem: &Problem,
        all: &Features,
        layout: Option<&Layout>,
        search: &DijkstraSearch,
        (distance, numbers): (usize, &[u32]),
    ) -> Self {
        let (packing, key) = (&all.packing, |number: &u32| search.keys().get(*number as usize));
        // Positions that pass the same tests then tend to share cache lines.
        let numbers =
            &numbers.iter().copied().sorted_unstable_by_key(|it| key(it)[0]).collect_vec();
        let mut features = vec![0; (numbers.len() + 1) * all.words];
        features.par_chunks_mut(all.words).zip(numbers).for_each(|(row, number)| {
            let neighbours = search.keys().find_all(&all.outward.spread_all(key(number)));
            let leads_out = |&(term, &found): &(usize, &u32)| {
                let farther = search.cost(*number) + problem.metrics[0].cost(term) as u64;
                found == crate::keys::MISSING || search.cost(found) >= farther
            };
            let outward =
                neighbours.iter().enumerate().filter(leads_out).map(|it| all.outward(it.0));
            let pieces = packing
                .slots()
                .map(|it| all.first[it.index()] + packing.code(key(number), it) as usize);
            pieces.chain(outward).chain([all.always]).for_each(|it| row[it / 64] |= 1 << (it % 64));
        });
        let spread =
            |layout: &Layout| numbers.iter().map(|it| layout.spread(packing, key(it))).collect();
        let mut sphere = Self {
            distance,
            keys: numbers.iter().flat_map(key).copied().collect(),
            features,
            index: Vec::new(),
            spreads: layout.map(spread).unwrap_or_default(),
            len: numbers.len(),
        };

        struct Indexing<'a>(&'a Sphere, usize, &'a mut Vec<Bits>);
        impl Kernel for Indexing<'_> {
            #[inline(always)]
            fn run<V: Vector>(self) {
                let Self(sphere, words, index) = self;
                let everyone = (0..sphere.len as u32).collect_vec();
                sphere.index_of::<V>(&everyone, (words, 64 * words), index);
            }
        }
        let mut index = Vec::new();
        VectorPath::detect().run(Indexing(&sphere, all.words, &mut index));
        let of_feature = |feature| index.iter().skip(feature).step_by(64 * all.words).copied();
        sphere.index = (0..=all.always).flat_map(of_feature).collect();
        sphere
    }

    pub(super) fn len(&self) -> usize {
        self.len
    }

    /// The bits of one `feature`.
    #[inline]
    pub(super) fn having(&self, feature: usize) -> &[u64] {
        let bands = self.len.div_ceil(BAND_ROWS);
        bytemuck::cast_slice(&self.index[feature * bands..][..bands])
    }

    /// Makes the index of just the `chosen` positions, with `stride` vectors for each band. The last
    /// band is filled up with positions that have no feature.
    #[inline(always)]
    pub(super) fn index_of<V: Vector>(
        &self,
        chosen: &[u32],
        (words, stride): (usize, usize),
        index: &mut Vec<Bits>,
    ) {
        let needed = chosen.len().div_ceil(BAND_ROWS) * stride;
        index.resize(index.len().max(needed), Bits::default());
        for (band, columns) in chosen.chunks(BAND_ROWS).zip(index.chunks_exact_mut(stride)) {
            let mut rows = [self.features[self.len * words..][..words].as_ptr(); BAND_ROWS];
            for (row, &position) in rows.iter_mut().zip(band) {
                *row = self.features[position as usize * words..][..words].as_ptr();
                V::prefetch(*row);
            }
            // SAFETY: each address is that of a slice of `words` words.
            unsafe {
                rows_to_columns::<V>(&rows, &mut columns[..64 * words], &mut Lookahead::default())
            };
        }
    }
}
