//! Times a few cosets, of all degrees of hardness, to tell what a proof would take.

use std::time::{Duration, Instant};

use fastrand::Rng;
use itertools::Itertools;
use puzzengine_search::cosets::Entry;

use super::pass::Pass;
use super::proof::Proof;
use super::{DiameterError, Forecast};

/// Cosets are covered for about so long, or until there are so many.
const TIME: Duration = Duration::from_secs(15);
const MAX_COSETS: usize = 64;

impl Proof<'_> {
    /// `None` if it `may_give_up`, and does.
    pub(super) fn forecast(mut self, may_give_up: bool) -> Result<Option<Forecast>, DiameterError> {
        let (progress, lanes, entries) = (self.progress(), self.cosets.lanes(), &mut Vec::new());
        let (number, effort) = self.first_pass();
        self.read_lists()?;
        self.hunt(Pass::growth(effort), entries)?;
        let due = self.due(number, effort)?;
        let cover = |proof: &mut Self, classes: &[usize], entries: &mut Vec<Entry>| {
            let mut pass = Pass::new(number, effort, classes.iter().copied());
            while !pass.queue.is_empty() {
                proof.batch(&mut pass, entries)?;
            }
            Ok::<_, DiameterError>(pass)
        };
        // The first raise the lower bound, and have the tables built. So their time counts once, and
        // says nothing of the others'.
        let (started, (first, others)) = (Instant::now(), due.split_at(lanes.min(due.len())));
        let pass = cover(&mut self, first, entries)?;
        if may_give_up && self.is_poor(&pass) {
            return Ok(None);
        }
        let evenly = (0..MAX_COSETS)
            .filter_map(|it| others.get((2 * it + 1) * others.len() / (2 * MAX_COSETS)));
        let mut sample = evenly.copied().dedup().collect_vec();
        Rng::with_seed(0).shuffle(&mut sample);
        let (before, started, mut sampled) = (started.elapsed(), Instant::now(), 0);
        while sampled < sample.len() && started.elapsed() < TIME {
            let group = &sample[sampled..sample.len().min(2 * sampled + lanes)];
            cover(&mut self, group, entries)?;
            sampled += group.len();
        }
        let size = |classes: &[usize]| {
            classes.iter().map(|&it| self.cosets.classes()[it].size as f64).sum::<f64>()
        };
        let seconds = before.as_secs_f64()
            + started.elapsed().as_secs_f64() * size(others) / size(&sample[..sampled]).max(1.0);
        self.absorb(entries.iter())?;
        let tried = if sampled > 0 { &sample[..sampled] } else { first };
        let will_meet = |class: usize| {
            let list = self.ledger.list(class).filter(|_| self.cosets.has_images_elsewhere());
            !self.is_open(class) || list.is_some_and(|list| list.spread <= self.farthest.distance)
        };
        let loose = tried.iter().filter(|&&class| !will_meet(class)).count();
        Ok(Some(Forecast::Cosets {
            progress,
            lower: self.farthest.distance,
            sampled: tried.len(),
            loose,
            seconds,
        }))
    }
}
