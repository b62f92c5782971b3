//! Makes a table of the levels that a search has found.

use num_bigint::BigUint;

use super::bound::diameter_at_least;
use super::levels::Run;
use super::{Coverage, Cutoff, Table};
use crate::space::Symmetries;

/// The symmetries of one metric.
pub(super) struct MetricSymmetries {
    all: Symmetries,
    /// Those that put positions into one class, unless all do.
    fewer: Option<Symmetries>,
}

impl MetricSymmetries {
    pub(super) fn for_classes(&self) -> &Symmetries {
        self.fewer.as_ref().unwrap_or(&self.all)
    }
}

impl Run<'_> {
    /// Those of this metric alone, which may be more than the job's.
    pub(super) fn symmetries(&self, metric: usize) -> MetricSymmetries {
        let all = match &self.job.problem.metrics[..] {
            [_] => self.job.symmetries.clone(),
            _ => self.job.keeping(metric..metric + 1, None),
        };
        MetricSymmetries { all, fewer: self.job.for_classes(metric..metric + 1) }
    }

    /// A table with no antipodes and no classes.
    pub(super) fn bare_table(
        &self,
        metric: usize,
        counts: Vec<u64>,
        cutoff: Option<Cutoff>,
        symmetries: &MetricSymmetries,
    ) -> Table {
        let (problem, last) = (&self.job.problem, counts.len() as u64 - 1);
        let (reach, found) = (&self.job.metrics[metric].reach, counts.iter().sum::<BigUint>());
        let diameter_at_least = match &reach.total {
            Some(total) if problem.is_plain_in(metric) => {
                diameter_at_least(&counts, total, &problem.metrics[metric].effects)
            }
            Some(total) if found < *total => last + 1,
            _ => counts.iter().rposition(|&count| count > 0).unwrap_or(0) as u64,
        };
        Table {
            metric: self.job.metrics[metric].metric.name.clone(),
            total: reach.total.clone().or(cutoff.is_none().then_some(found)),
            has_free_terms: reach.has_free_terms(),
            coverage: Coverage::Unknown,
            diameter_at_least,
            counts,
            classes: None,
            cutoff,
            antipodes: Vec::new(),
            symmetries: symmetries.all.order(),
            symmetries_complete: symmetries.all.is_whole(),
            class_symmetries: symmetries.for_classes().order(),
        }
    }
}
