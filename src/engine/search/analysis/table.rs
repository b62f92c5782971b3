//! Makes a table of the levels that a search has found.

use std::ops::Range;

use itertools::Itertools;
use num_bigint::BigUint;

use super::bound::diameter_at_least;
use super::levels::Run;
use super::{Coverage, Cutoff, Table};
use crate::space::Symmetries;

impl Run<'_> {
    /// Those of this metric alone, which may be more than the job's.
    fn symmetries(&self, metric: usize) -> Symmetries {
        match &self.job.problem.metrics[..] {
            [_] => self.job.symmetries.clone(),
            _ => self.job.problem.symmetries(metric..metric + 1),
        }
    }

    /// Those that put positions into one class, in these metrics together, unless all do.
    pub(super) fn for_classes(&self, places: Range<usize>) -> Option<Symmetries> {
        let problem = &self.job.problem;
        places.clone().all(|metric| problem.is_plain_in(metric)).then_some(())?;
        let metrics = self.job.metrics[places.clone()].iter().map(|it| it.metric).collect_vec();
        Symmetries::for_classes(
            self.scrambler.puzzle,
            &problem.reduced,
            &metrics,
            &problem.effects()[places],
        )
    }

    /// A table with no antipodes, and the symmetries that would put them into classes.
    pub(super) fn bare_table(
        &self,
        metric: usize,
        counts: Vec<u64>,
        cutoff: Option<Cutoff>,
    ) -> (Table, Symmetries) {
        let (symmetries, fewer) = (self.symmetries(metric), self.for_classes(metric..metric + 1));
        let (problem, last) = (&self.job.problem, counts.len() as u64 - 1);
        let total = match problem.has_guards() {
            true => cutoff.is_none().then(|| counts.iter().sum()),
            false => Some(self.job.total.clone()),
        };
        let diameter_at_least = if problem.is_plain_in(metric) {
            diameter_at_least(&counts, &self.job.total, &problem.metrics[metric].effects)
        } else if problem.has_guards() {
            counts.iter().rposition(|&count| count > 0).unwrap_or(0) as u64
        } else {
            last + u64::from(counts.iter().sum::<BigUint>() < self.job.total)
        };
        let table = Table {
            metric: self.job.metrics[metric].metric.name.clone(),
            total,
            coverage: Coverage::Unknown,
            diameter_at_least,
            counts,
            cutoff,
            antipodes: Vec::new(),
            symmetries: symmetries.order(),
            symmetries_complete: symmetries.is_whole(),
            class_symmetries: fewer.as_ref().unwrap_or(&symmetries).order(),
        };
        (table, fewer.unwrap_or(symmetries))
    }
}
