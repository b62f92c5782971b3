//! Sets very many bits all over a plane, without waiting for memory at each.

use crate::store::prefetch;

/// A region's bits stay in the last-level cache while its bucket is emptied.
const REGION_BITS: usize = 1 << 24;
/// The offsets in a line of the cache.
const LINE_OFFSETS: usize = 16;

/// It sorts bits into a bucket for each region, and sets them a bucket at a time.
pub(super) struct Scatter<'a> {
    plane: &'a mut [u64],
    offsets: &'a mut [u32],
    bucket: usize,
    /// For each bucket, where its next offset goes and where it ends.
    cursors: Vec<(usize, usize)>,
}

impl<'a> Scatter<'a> {
    /// The words of the buckets for a plane of so many `words`.
    pub(super) fn words(words: usize) -> usize {
        words.div_ceil(REGION_BITS / 64) * Self::bucket(words) / 2
    }

    /// It takes a bit's offset for each word of its region. It has a line more, so that the buckets do
    /// not compete for the same places in the cache.
    fn bucket(words: usize) -> usize {
        words.min(REGION_BITS / 64).next_multiple_of(2) + LINE_OFFSETS
    }

    pub(super) fn new(plane: &'a mut [u64], buckets: &'a mut [u64]) -> Self {
        let (regions, bucket) = (plane.len().div_ceil(REGION_BITS / 64), Self::bucket(plane.len()));
        let cursors = (0..regions).map(|region| (region * bucket, (region + 1) * bucket)).collect();
        Self { plane, offsets: bytemuck::cast_slice_mut(buckets), bucket, cursors }
    }

    #[inline(always)]
    pub(super) fn set_all(&mut self, bits: &[usize]) {
        for &bit in bits {
            let (next, end) = &mut self.cursors[bit / REGION_BITS];
            prefetch(self.offsets.as_ptr().wrapping_add(*next + 4 * LINE_OFFSETS));
            self.offsets[*next] = (bit % REGION_BITS) as u32;
            *next += 1;
            if next == end {
                self.empty(bit / REGION_BITS);
            }
        }
    }

    #[cold]
    fn empty(&mut self, region: usize) {
        /// So many offsets are asked for before they are set.
        const AHEAD: usize = 48;
        let (start, words) = (region * self.bucket, &mut self.plane[region * REGION_BITS / 64..]);
        let offsets = &self.offsets[start..std::mem::replace(&mut self.cursors[region].0, start)];
        // Memory is read much faster in order.
        let lines = words.len().min(REGION_BITS / 64) / 8;
        if offsets.len() > lines {
            std::hint::black_box(
                words.iter().step_by(8).take(lines).fold(0, |all, word| all | word),
            );
        }
        let (mut later, first) = (offsets.iter().skip(AHEAD), words.as_ptr());
        for &offset in offsets {
            later.next().into_iter().for_each(|&it| prefetch(first.wrapping_add(it as usize / 64)));
            words[offset as usize / 64] |= 1 << (offset % 64);
        }
    }
}

impl Drop for Scatter<'_> {
    fn drop(&mut self) {
        (0..self.cursors.len()).for_each(|region| self.empty(region));
    }
}

#[test]
fn it_sets_just_the_bits_that_it_is_given() {
    let (rng, words) = (&mut fastrand::Rng::with_seed(1), 5 * REGION_BITS / 128 + 8);
    // The first region's bucket fills up several times.
    let bits: Vec<_> = (0..1_000_000)
        .map(|nth| rng.usize(..if nth % 4 > 0 { REGION_BITS } else { 64 * words }))
        .collect();
    let (mut found, mut expected) = (vec![0; words], vec![0u64; words]);
    Scatter::new(&mut found, &mut vec![0; Scatter::words(words)]).set_all(&bits);
    bits.iter().for_each(|bit| expected[bit / 64] |= 1 << (bit % 64));
    assert!(found == expected);
}
