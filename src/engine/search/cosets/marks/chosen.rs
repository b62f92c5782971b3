//! The positions of a sphere that pass a task's first tests, with an index of their own.
//!
//! Making that takes about as long as the task itself, and many cosets begin with the same tests. So it
//! is kept while there is room.

use std::sync::{Arc, Mutex};

use indexmap::IndexSet;
use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::sphere::{Features, Sphere};
use crate::cosets::zigzag::Spread;
use crate::engines::kernel::{BAND_ROWS, Bits, Vector, add, for_each_bit};

/// What a kept choice takes besides its lists.
const CHOICE_BYTES: usize = 300;

pub(in crate::cosets) struct Chosen {
    /// Their numbers in the sphere.
    pub(super) numbers: Vec<u32>,
    /// For each band, a vector for each feature and for each union of them.
    pub(super) index: Vec<Bits>,
    pub spreads: Vec<Spread>,
}

/// A sphere, by its distance, and the features that are asked for.
type Tests = (usize, Vec<usize>);

/// Those that have been made, and the bytes for more.
pub(super) struct Choices(Mutex<(FxHashMap<Tests, Arc<Chosen>>, u64)>);

impl Choices {
    pub(super) fn new(room: u64) -> Self {
        Self(Mutex::new((FxHashMap::default(), room)))
    }

    /// The positions that have each of these `columns`: a feature, or one of the `unions` after those.
    #[inline(always)]
    pub(super) fn get<V: Vector>(
        &self,
        sphere: &Sphere,
        features: &Features,
        unions: &IndexSet<Vec<usize>>,
        mut columns: Vec<usize>,
    ) -> Arc<Chosen> {
        columns.sort_unstable();
        let (tests, kept) =
            ((sphere.distance, columns), || self.0.lock().expect("no thread has panicked"));
        // Unions differ from coset to coset.
        if let Some(known) = unions.is_empty().then(|| kept().0.get(&tests).cloned()).flatten() {
            V::prefetch_words(known.index.as_ptr().cast(), known.index.len().min(2048) * 4);
            V::prefetch_words(known.spreads.as_ptr().cast(), known.spreads.len().min(4096) * 2);
            return known;
        }
        let chosen = Arc::new(Chosen::new::<V>(sphere, features, unions, &tests.1));
        let bytes = size_of_val(&*chosen.numbers)
            + size_of_val(&*chosen.index)
            + size_of_val(&*chosen.spreads);
        let (all, room) = &mut *kept();
        if let Some(rest) =
            room.checked_sub((bytes + CHOICE_BYTES) as u64).filter(|_| unions.is_empty())
        {
            *room = rest;
            all.insert(tests, Arc::clone(&chosen));
        }
        chosen
    }
}

impl Chosen {
    #[inline(always)]
    fn new<V: Vector>(
        sphere: &Sphere,
        features: &Features,
        unions: &IndexSet<Vec<usize>>,
        columns: &[usize],
    ) -> Self {
        let (first_union, mut passing) =
            (64 * features.words, sphere.having(features.always).to_vec());
        for &column in columns {
            let mut having = vec![0; passing.len()];
            let any_of = column
                .checked_sub(first_union)
                .map_or(std::slice::from_ref(&column), |it| &unions[it]);
            any_of.iter().for_each(|&feature| add(&mut having, sphere.having(feature)));
            passing.iter_mut().zip(having).for_each(|(word, having)| *word &= having);
        }
        let mut numbers =
            Vec::with_capacity(passing.iter().map(|it| it.count_ones() as usize).sum());
        for_each_bit(passing.into_iter(), |number| numbers.push(number as u32));
        let (stride, mut index) = (first_union + unions.len(), Vec::new());
        sphere.index_of::<V>(&numbers, (features.words, stride), &mut index);
        for band in index.chunks_exact_mut(stride) {
            for (place, any_of) in (first_union..).zip(unions) {
                let mut union = V::load(&Bits::default());
                for &feature in any_of {
                    union = union.or(V::load(&band[feature]));
                }
                union.store(&mut band[place]);
            }
        }
        // The size of a kept one is taken from its length, so it has no spare room.
        let spread = numbers.iter().take(sphere.spreads.len());
        let spreads = spread.map(|&it| sphere.spreads[it as usize]).collect_vec();
        Self { numbers, index, spreads }
    }

    pub(super) fn bands(&self) -> usize {
        self.numbers.len().div_ceil(BAND_ROWS)
    }
}
