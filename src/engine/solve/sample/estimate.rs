//! What the distances of some random positions say about all of them.

use num_bigint::BigUint;
use puzzengine_search::analysis::Coverage;

/// A normal variable lies within so many standard deviations of its mean 95% of the time.
const Z: f64 = 1.959_964;

/// The exact distances of positions that were drawn uniformly and independently.
#[derive(Clone, Debug)]
pub struct Sample {
    pub metric: String,
    pub seed: u64,
    /// The positions that they were drawn from.
    pub total: BigUint,
    pub coverage: Coverage,
    /// How many lay at distance 0, 1, 2 and so on. The last is not 0.
    pub counts: Vec<u64>,
}

/// A figure for all positions, with a 95% confidence interval.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Estimate {
    pub value: f64,
    pub low: f64,
    pub high: f64,
}

impl Sample {
    pub fn size(&self) -> u64 {
        self.counts.iter().sum()
    }

    /// The greatest distance seen. The diameter is no less.
    pub fn farthest(&self) -> usize {
        self.counts.len() - 1
    }

    pub fn mean(&self) -> f64 {
        self.sum(|distance| distance) / self.size() as f64
    }

    /// The standard error of the mean. One position gives none.
    pub fn mean_error(&self) -> Option<f64> {
        let (size, mean) = (self.size() as f64, self.mean());
        let squares = self.sum(|distance| (distance - mean) * (distance - mean));
        (size > 1.0).then(|| (squares / (size - 1.0) / size).sqrt())
    }

    /// The share of all positions that lie at `distance`. Its interval is Wilson's score interval,
    /// which holds up where few positions were seen, or none.
    pub fn share(&self, distance: usize) -> Estimate {
        let (size, seen) =
            (self.size() as f64, self.counts.get(distance).map_or(0.0, |&it| it as f64));
        let (middle, spread) = (seen + Z * Z / 2.0, seen * (size - seen) / size + Z * Z / 4.0);
        let end =
            |sign: f64| ((middle + sign * Z * spread.sqrt()) / (size + Z * Z)).clamp(0.0, 1.0);
        Estimate { value: seen / size, low: end(-1.0), high: end(1.0) }
    }

    fn sum(&self, of: impl Fn(f64) -> f64) -> f64 {
        (0..).zip(&self.counts).map(|(distance, &count)| of(distance.into()) * count as f64).sum()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The expected figures are from Python's `statistics.stdev`, and from solving
    /// (81/263 - p)² = Z² p (1 - p) / 263 by bisection.
    #[test]
    fn errors_are_the_textbook_ones() {
        let sample = Sample {
            metric: String::new(),
            seed: 0,
            total: 1u32.into(),
            coverage: puzzengine_search::analysis::Coverage::All,
            counts: vec![0, 81, 180, 2],
        };
        let (share, unseen) = (sample.share(1), sample.share(4));
        let found =
            [sample.mean(), sample.mean_error().unwrap(), share.low, share.high, unseen.high];
        for (found, expected) in
            found.into_iter().zip([1.6996198, 0.0293284, 0.2552885, 0.3662096, 0.014396])
        {
            assert!((found - expected).abs() < 1e-6, "{found}");
        }
    }
}
