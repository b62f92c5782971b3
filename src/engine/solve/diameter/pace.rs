//! Chooses how deep to mark a coset at first. Cosets come from the hardest to the easiest, so a level
//! less than usual is tried now and then, and kept to while it is mostly enough.

/// One coset in so many is such a trial.
const TRIAL_EVERY: usize = 16;
/// How much a trial counts in the share of successes, and how much one of a run of such cosets does.
const TRIAL_WEIGHT: f64 = 1.0 / 4.0;
const RUN_WEIGHT: f64 = 1.0 / 16.0;
/// A run begins above the first share and ends below the second: a failure is done twice.
const GOOD: f64 = 0.7;
const BAD: f64 = 0.5;

#[derive(Default)]
pub(super) struct Pace {
    is_in_run: bool,
    successes: f64,
    asked: usize,
}

impl Pace {
    /// Whether the next coset gets a level less.
    pub(super) fn saves_a_level(&mut self) -> bool {
        self.asked += 1;
        self.is_in_run || self.asked.is_multiple_of(TRIAL_EVERY)
    }

    /// Notes whether that was enough for one.
    pub(super) fn learn(&mut self, was_enough: bool) {
        let (weight, least) = if self.is_in_run { (RUN_WEIGHT, BAD) } else { (TRIAL_WEIGHT, GOOD) };
        self.successes += weight * (f64::from(was_enough) - self.successes);
        self.is_in_run = self.successes > least;
    }
}
