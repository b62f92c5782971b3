//! Metrics that are alike from every side, whose tables need one grip only.

use std::borrow::Cow;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::{Anchor, Arrival, Frame, Metric, MetricRule, Position, Puzzle, Sequence, Term};

impl Puzzle {
    /// This puzzle, with a rotation back after each term of those metrics in which that changes no
    /// distance. Their positions are then the puzzle's own, and not those in each grip.
    pub fn steadied(&self) -> Cow<'_, Self> {
        let mut puzzle = Cow::Borrowed(self);
        // A rule may allow a term and forbid what it is from another side.
        if !self.rules.is_empty() || matches!(self.frame, Frame::InHand { .. }) {
            return puzzle;
        }
        for (nth, metric) in self.metrics.iter().enumerate() {
            if self.is_regripped_by(metric)
                && let Some(rule) = self.in_hand().ok().and_then(|it| it.steady_rule(metric))
            {
                puzzle.to_mut().metrics[nth].rule = rule;
            }
        }
        puzzle
    }

    /// The puzzle must be in hand.
    fn steady_rule(&self, metric: &Metric) -> Option<MetricRule> {
        let Frame::InHand { anchors, grips, .. } = &self.frame else { return None };
        let terms = metric.terms(self).ok()?;
        let costs: FxHashMap<_, _> = terms.iter().map(|it| (&it.transformation, it.cost)).collect();
        let mut regrips = terms.iter().filter_map(|it| self.regrip_by(&it.sequence)).unique();
        let is_alike_from_every_side = regrips.all(|grip| {
            costs.iter().all(|(effect, cost)| costs.get(&effect.conjugated(&grip)) == Some(cost))
        });

        let shows_its_grip = |goal: &Position| {
            let mut turned = grips.keys().skip(1).map(|it| self.coloring.apply(goal, it));
            self.is_frame_home(goal) && !turned.any(|it| self.is_frame_home(&it))
        };
        let steady = |Term { sequence, cost, .. }: &Term| {
            let sequence = match self.regrip_by(sequence) {
                Some(_) => Sequence::joined([sequence, &self.rotations_of(sequence).inverse()]),
                None => sequence.clone(),
            };
            let effect = self.effect(&sequence);
            let keeps_frame =
                anchors.iter().all(|it| it.arrival(&effect) == Arrival { slot: it.slot, twist: 0 });
            keeps_frame.then_some((sequence, *cost))
        };
        let may_be_recolored = |anchor: &Anchor| {
            let kind = self.coloring.solved.pieces[anchor.slot.index()].kind;
            self.coloring.interchangeable.iter().flatten().flatten().contains(&kind)
        };
        let is_grip_shown =
            self.goals().iter().all(shows_its_grip) && !anchors.iter().any(may_be_recolored);
        if !is_alike_from_every_side || !is_grip_shown {
            return None;
        }
        // Of terms that now do the same, as `R` and `L x` on a cube with no core, the first stays.
        let plain_first = terms.iter().sorted_by_key(|it| self.regrip_by(&it.sequence).is_some());
        plain_first.map(steady).collect::<Option<_>>().map(MetricRule::of)
    }
}
