//! The join's inner loop, for some openings that agree in their first tests.

use std::ops::Range;

use super::chosen::Chosen;
use super::openings::Openings;
use super::pairing::Pairing;
use super::{Marker, Marks};
use crate::engines::kernel::{BAND_ROWS, Bits, Kernel, Vector};

/// Pairs are handed on once so many bands have some.
const BATCH_BANDS: usize = 128;

/// The numbers of a position among the chosen and of an opening.
#[derive(Clone, Copy, Default)]
pub(in crate::cosets) struct Pair {
    pub position: u32,
    pub opening: u32,
}

/// Some of a task's marks.
pub(in crate::cosets) struct Batch<'a> {
    pub chosen: &'a Chosen,
    pub openings: &'a Openings,
    pub pairs: &'a [Pair],
}

/// One thread's working space.
#[derive(Default)]
pub(super) struct Scratch {
    /// The results of bands that have a mark, each with its opening and its first position.
    hits: Vec<Bits>,
    places: Vec<(u32, u32)>,
    /// A word of results, its opening, and its first position among the chosen.
    words: Vec<(u64, u32, u32)>,
    pairs: Vec<Pair>,
}

pub(super) struct Task<'t, 'r> {
    pub marks: &'t Marks<'t>,
    pub pairing: &'t Pairing,
    pub openings: Range<usize>,
    pub scratch: &'t mut Scratch,
    pub receive: &'t mut (dyn FnMut(&Batch) + 'r),
}

impl Kernel for Task<'_, '_> {
    #[inline(always)]
    fn run<V: Vector>(mut self) {
        let Marks { marker: Marker { features, tested, choices, .. }, columns, unions, .. } =
            self.marks;
        let (Pairing { sphere, openings, leading, .. }, spots) =
            (self.pairing, columns.len() / tested.len().max(1));
        let own = openings.spots[self.openings.start * (tested.len() + 1)..][..*leading]
            .iter()
            .enumerate();
        let wanted = own
            .map(|(test, &spot)| usize::from(columns[test * spots + usize::from(spot)]))
            .collect();
        let (chosen, stride) = (
            &choices.get::<V>(sphere, features, unions, wanted),
            64 * features.words + unions.len(),
        );
        // With a constant number of tests, their columns stay in registers.
        match tested.len() - leading {
            _ if chosen.bands() == 0 => {}
            1 => self.test::<V>(&mut [0; 1], chosen, stride),
            2 => self.test::<V>(&mut [0; 2], chosen, stride),
            3 => self.test::<V>(&mut [0; 3], chosen, stride),
            4 => self.test::<V>(&mut [0; 4], chosen, stride),
            tests => self.test::<V>(&mut vec![0; tests], chosen, stride),
        }
    }
}

impl Task<'_, '_> {
    /// Does the other tests, with room for their columns in `wanted`.
    #[inline(always)]
    fn test<V: Vector>(&mut self, wanted: &mut [usize], chosen: &Chosen, stride: usize) {
        let (bands, index) = (chosen.bands(), &chosen.index);
        let Pairing { openings, leading, .. } = self.pairing;
        let width = leading + wanted.len() + 1;
        let spots = self.marks.columns.len() / (width - 1).max(1);
        let table = &self.marks.columns[leading * spots..];
        let Scratch { hits, places, words, pairs } = self.scratch;
        hits.resize(hits.len().max(BATCH_BANDS + bands), Bits::default());
        places.resize(hits.len(), (0, 0));
        words.resize(5 * hits.len(), (0, 0, 0));
        pairs.resize(words.len(), Pair::default());
        let (index, hits, places) = (&index[..bands * stride], &mut hits[..], &mut places[..]);
        let (mut found, mut filled) = (0, 0);
        let all = openings.spots[self.openings.start * width..self.openings.end * width]
            .chunks_exact(width);
        for (opening, own) in self.openings.clone().zip(all) {
            let (own, outward) = (&own[*leading..][..wanted.len()], usize::from(own[width - 1]));
            for (test, column) in wanted.iter_mut().enumerate() {
                *column = usize::from(table[test * spots + usize::from(own[test])]);
            }
            // Marks are rare, and no branch could tell where. So each result is written, and kept
            // only if it has one: first the bands, and then their words.
            for band in 0..bands {
                // SAFETY: every column is below `stride`. At most `BATCH_BANDS` were found before
                // this opening.
                unsafe {
                    let columns = index.as_ptr().add(band * stride);
                    let (mut passing, mut bits) =
                        (V::load(&*columns.add(outward)), Bits::default());
                    for &column in &*wanted {
                        passing = passing.and(V::load(&*columns.add(column)));
                    }
                    passing.store(&mut bits);
                    passing.store(hits.get_unchecked_mut(found));
                    *places.get_unchecked_mut(found) = (opening as u32, (band * BAND_ROWS) as u32);
                    found += usize::from(bits.0.iter().fold(0, |any, word| any | word) != 0);
                }
            }
            let is_last = opening + 1 == self.openings.end;
            if found <= BATCH_BANDS && !is_last {
                continue;
            }
            filled += split(&hits[..std::mem::take(&mut found)], places, &mut words[filled..]);
            let most = if is_last { 0 } else { BATCH_BANDS };
            while filled > most {
                let kept = take_first_bits(&mut words[..filled], pairs);
                (self.receive)(&Batch { chosen, openings, pairs: &pairs[..filled] });
                filled = kept;
            }
        }
    }
}

/// Puts the words of `hits` that have a bit into `words`, and gives their number.
#[inline(always)]
fn split(hits: &[Bits], places: &[(u32, u32)], words: &mut [(u64, u32, u32)]) -> usize {
    let mut filled = 0;
    assert!(words.len() >= 4 * hits.len());
    for (bits, &(opening, first)) in hits.iter().zip(places) {
        for (nth, &word) in (0..).zip(&bits.0) {
            // SAFETY: no more words are kept than have come before this one.
            unsafe { *words.get_unchecked_mut(filled) = (word, opening, first + 64 * nth) };
            filled += usize::from(word != 0);
        }
    }
    filled
}

/// Makes a pair of each word's first bit, and keeps the words that have more. Gives their number.
#[inline(always)]
fn take_first_bits(words: &mut [(u64, u32, u32)], pairs: &mut [Pair]) -> usize {
    let mut kept = 0;
    for (nth, pair) in pairs[..words.len()].iter_mut().enumerate() {
        let (word, opening, first) = words[nth];
        *pair = Pair { position: first + word.trailing_zeros(), opening };
        words[kept] = (word & (word - 1), opening, first);
        kept += usize::from(word & (word - 1) != 0);
    }
    kept
}
