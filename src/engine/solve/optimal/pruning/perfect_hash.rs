//! Gives each of a known set of hashes a place of its own, by hashing and displacing.
//!
//! The hashes fall into small buckets. Each bucket has a *pilot*, chosen so that its hashes land on
//! free places, so a look-up is one load and two multiplications. The method is Pibiri and Trani's.

use itertools::Itertools;

const BUCKET_SIZE: usize = 4;
/// One place in so many is spare, so that the last buckets find room soon.
const SPARE: usize = 6;
const SPREAD: u64 = 0x9E37_79B9_7F4A_7C15;
const MIX: u64 = 0xD6E8_FEB8_6659_FD93;

pub(super) struct PerfectHash {
    pilots: Vec<u16>,
    pub places: usize,
}

impl PerfectHash {
    /// `None` if two of `hashes` are equal, or as good as.
    pub(super) fn new(hashes: &[u64]) -> Option<Self> {
        let places = hashes.len() + hashes.len() / SPARE + 1;
        let mut made = Self { pilots: vec![0; hashes.len().div_ceil(BUCKET_SIZE)], places };
        let mut sorted = hashes.iter().map(|it| it.wrapping_mul(SPREAD)).collect_vec();
        sorted.sort_unstable();
        let mut buckets = sorted.chunk_by(|&a, &b| made.bucket(a) == made.bucket(b)).collect_vec();
        buckets.sort_by_key(|bucket| std::cmp::Reverse(bucket.len()));
        let mut is_taken = vec![false; places];
        for bucket in buckets {
            let fits = |&pilot: &u16| {
                let places = || bucket.iter().map(|&it| made.displaced(it, pilot));
                let is_free = |(nth, place): (usize, usize)| {
                    !is_taken[place] && !places().take(nth).contains(&place)
                };
                places().enumerate().all(is_free)
            };
            let (pilot, number) = ((0..=u16::MAX).find(fits)?, made.bucket(bucket[0]));
            bucket.iter().for_each(|&it| is_taken[made.displaced(it, pilot)] = true);
            made.pilots[number] = pilot;
        }
        Some(made)
    }

    #[inline(always)]
    pub(super) fn place(&self, hash: u64) -> usize {
        let spread = hash.wrapping_mul(SPREAD);
        self.displaced(spread, self.pilots[self.bucket(spread)])
    }

    #[inline(always)]
    fn bucket(&self, spread: u64) -> usize {
        (((spread >> 32) * self.pilots.len() as u64) >> 32) as usize
    }

    #[inline(always)]
    fn displaced(&self, spread: u64, pilot: u16) -> usize {
        let mixed = (spread ^ u64::from(pilot).wrapping_mul(SPREAD)).wrapping_mul(MIX);
        (((mixed >> 32) * self.places as u64) >> 32) as usize
    }
}
