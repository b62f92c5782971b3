//! Counts by distance, which threads keep apart and then add up.

/// How many positions lie at each distance, up to the greatest that was met.
#[derive(Default)]
pub(super) struct Tally(Vec<u64>);

impl Tally {
    #[inline]
    pub(super) fn add(&mut self, distance: usize, count: u64) {
        if distance >= self.0.len() {
            self.0.resize(distance + 1, 0);
        }
        self.0[distance] += count;
    }

    pub(super) fn merge(self, other: Self) -> Self {
        let (mut longer, shorter) =
            if self.0.len() < other.0.len() { (other, self) } else { (self, other) };
        longer.0.iter_mut().zip(shorter.0).for_each(|(sum, count)| *sum += count);
        longer
    }

    pub(super) fn into_counts(self) -> Vec<u64> {
        self.0
    }
}
