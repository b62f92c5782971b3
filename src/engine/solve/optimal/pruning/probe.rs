//! Finds a key's cell in each view of the table.
//!
//! Each piece in each slot has a random word for each look and view, and a look's *hash* is the XOR
//! of those of a position. All views lie side by side in one vector, so one pass over the slots
//! gives all their hashes, and no symmetry or inverse is ever applied to a position. A perfect hash
//! then leads from each hash to its value.

use bytemuck::{Pod, Zeroable};
use fastrand::Rng;
use itertools::Itertools;
use puzzengine_model::{Piece, Slot};
use puzzengine_search::keys::Packing;
use puzzengine_search::space::matrix::Shape;
use puzzengine_search::store::prefetch;
use rustc_hash::FxHashMap;

use super::perfect_hash::PerfectHash;
use super::space::{Reduction, Space};
use super::{Design, Subject};
use crate::factor::Factor;

pub(super) const MAX_VIEWS: usize = 8;

/// A word for each view.
#[derive(Clone, Copy, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C, align(64))]
pub(super) struct Lanes([u64; MAX_VIEWS]);

/// The hashes of the first look, and those of the other two in half a word each.
pub(super) type Hashes = [Lanes; 2];

/// A slot's bits in a key, and where its codes begin among the lanes.
struct Field {
    word: usize,
    shift: u32,
    mask: usize,
    first: usize,
}

pub(super) struct Probe {
    /// The slots that each of the [`Hashes`] depends on.
    fields: [Vec<Field>; 2],
    lanes: Vec<Lanes>,
    perfect: [PerfectHash; 3],
    /// By the first look's place.
    reductions: Vec<Reduction>,
    /// For the other two: by place and then by symmetry, the value that this leads to.
    images: [Vec<u16>; 2],
    symmetries: usize,
    seconds: usize,
    /// The cells of a row, with its padding.
    row_cells: usize,
}

/// The random words of one factor, for each of its slots and codes, with a place for each value.
struct Coding {
    words: FxHashMap<(Slot, Piece), u64>,
    perfect: PerfectHash,
    places: Vec<usize>,
}

impl Coding {
    fn new(factor: &Factor, mask: u64, rng: &mut Rng) -> Self {
        let (packing, slots) = (&factor.packing, factor.visible.puzzle_slots());
        loop {
            let (mut words, mut hashes) = (FxHashMap::default(), vec![0; factor.len()]);
            for (own, &slot) in (0..).map(Slot::new).zip(slots) {
                let random = (0..packing.choices(own)).map(|_| rng.u64(..) & mask).collect_vec();
                words.extend(
                    (0..).zip(&random).map(|(code, &it)| ((slot, packing.decode(own, code)), it)),
                );
                let (word, bits) = packing.place(own);
                for (hash, key) in
                    hashes.iter_mut().zip(factor.keys.all().chunks_exact(packing.words()))
                {
                    *hash ^= random[(key[word] >> bits.start) as usize & ((1 << bits.len()) - 1)];
                }
            }
            if let Some(perfect) = PerfectHash::new(&hashes) {
                let places = hashes.into_iter().map(|hash| perfect.place(hash)).collect();
                return Self { words, perfect, places };
            }
        }
    }
}

impl Probe {
    /// For keys in this `packing`. Each view is followed by its inverse, if the puzzle has those.
    pub(super) fn new(
        subject: &Subject,
        design: &Design,
        space: &Space,
        packing: &Packing,
    ) -> Self {
        let (coloring, rng) = (&subject.reduced.coloring, &mut Rng::with_seed(1));
        let masks = [u64::MAX, u32::MAX.into(), u32::MAX.into()];
        let codings = [0, 1, 2].map(|nth| Coding::new(&space.factors[nth], masks[nth], rng));
        let solved = &coloring.solved.pieces;
        let homes: FxHashMap<_, _> = solved.iter().map(|it| it.kind).zip(0..).collect();
        // The piece that has gone from its home to `slot` says what the inverse brings to that home.
        let inverted = |slot: Slot, piece: Piece| {
            let (home, own): (usize, _) = (homes[&piece.kind], solved[slot.index()]);
            let shown = coloring.shown_twists[own.kind.index()];
            let twist = (own.twist + solved[home].twist + shown - piece.twist) % shown;
            (Slot::new(home), Piece { twist, ..own })
        };
        let sides = if subject.has_inverse { &[false, true][..] } else { &[false] };
        let (mut fields, mut lanes) = ([Vec::new(), Vec::new()], Vec::new());
        for slot in (0..solved.len()).map(Slot::new) {
            let hashes = |code: u64| {
                let mut hashes = Hashes::default();
                let piece = packing.decode(slot, code);
                for (lane, (&view, &is_inverse)) in
                    design.views.iter().cartesian_product(sides).enumerate()
                {
                    let (slot, piece) =
                        if is_inverse { inverted(slot, piece) } else { (slot, piece) };
                    let (slot, piece) = subject.symmetries.elements()[view].image(slot, piece);
                    let [first, second, third] = [0, 1, 2].map(|nth| {
                        let seen = (slot, design.looks[nth].piece(piece));
                        codings[nth].words.get(&seen).copied().unwrap_or(0)
                    });
                    (hashes[0].0[lane], hashes[1].0[lane]) = (first, second << 32 | third);
                }
                hashes
            };
            let (all, (word, bits)) =
                ((0..packing.choices(slot)).map(hashes).collect_vec(), packing.place(slot));
            for (half, fields) in fields.iter_mut().enumerate() {
                if all.iter().any(|it| it[half] != Lanes::default()) {
                    let (first, mask) = (lanes.len(), (1 << bits.len()) - 1);
                    fields.push(Field { word, shift: bits.start, mask, first });
                    lanes.extend(all.iter().map(|it| it[half]));
                    lanes.resize(first + mask + 1, Lanes::default());
                }
            }
        }

        let mut reductions = vec![Reduction::default(); codings[0].perfect.places];
        (codings[0].places.iter().zip(&space.reductions))
            .for_each(|(&place, &it)| reductions[place] = it);
        let symmetries = design.group.len();
        let images = [0, 1].map(|nth| {
            let Coding { perfect, places, .. } = &codings[nth + 1];
            let mut images = vec![0; perfect.places * symmetries];
            for (symmetry, of_values) in space.images[nth].iter().enumerate() {
                (places.iter().zip(of_values))
                    .for_each(|(place, &it)| images[place * symmetries + symmetry] = it);
            }
            images
        });
        Self {
            fields,
            lanes,
            perfect: codings.map(|it| it.perfect),
            reductions,
            images,
            symmetries,
            seconds: space.factors[1].len(),
            row_cells: 64 * Shape::stride(space.width()),
        }
    }

    #[inline(always)]
    pub(super) fn hashes(&self, key: &[u64]) -> Hashes {
        let mut hashes = Hashes::default();
        for (hash, fields) in hashes.iter_mut().zip(&self.fields) {
            let mut sum = [0; MAX_VIEWS];
            for field in fields {
                let code = (key[field.word] >> field.shift) as usize & field.mask;
                // SAFETY: each field has lanes for every code that its mask allows.
                let lanes = unsafe { self.lanes.get_unchecked(field.first + code) };
                sum = std::array::from_fn(|lane| sum[lane] ^ lanes.0[lane]);
            }
            *hash = Lanes(sum);
        }
        hashes
    }

    /// The place of the first look's value in a view. It asks for the memory that [`Self::cell`] reads.
    #[inline(always)]
    pub(super) fn place(&self, hashes: &Hashes, view: usize) -> usize {
        let place = self.perfect[0].place(hashes[0].0[view % MAX_VIEWS]);
        prefetch(self.reductions.as_ptr().wrapping_add(place));
        place
    }

    /// The number of the cell that a view shows, counted through all rows.
    #[inline(always)]
    pub(super) fn cell(&self, hashes: &Hashes, view: usize, place: usize) -> usize {
        let (reduction, others) = (self.reductions[place], hashes[1].0[view % MAX_VIEWS]);
        let value = |nth: usize, hash: u64| {
            let place = self.perfect[nth + 1].place(hash);
            usize::from(self.images[nth][place * self.symmetries + reduction.symmetry()])
        };
        let row = reduction.class() * self.seconds + value(0, others >> 32);
        row * self.row_cells + value(1, others & u64::from(u32::MAX))
    }

    pub(super) fn bytes(&self) -> usize {
        let images: usize = self.images.iter().map(|it| size_of_val(&**it)).sum();
        size_of_val(&*self.lanes) + 5 * self.reductions.len() + images
    }
}
