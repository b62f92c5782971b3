//! The puzzle to search where terms turn the frame.

use std::borrow::Cow;

use itertools::Itertools;
use puzzengine_model::{Frame, Metric, Puzzle, Sequence, TooManyGrips, Transformation};

use crate::Group;

/// What a puzzle can do once there are groups.
pub trait WithGroup: Clone {
    /// The puzzle on which the terms of `metric` are true. It has the same metrics.
    fn for_metric(&self, metric: &Metric) -> Result<Cow<'_, Self>, TooManyGrips>;

    /// [`Puzzle::with_moves`], where `terms` may turn the frame.
    fn restricted(&self, terms: &[Sequence]) -> Result<Self, TooManyGrips>;

    /// Makes a puzzle in hand solved in just the grips that `generators` lead to from the usual
    /// one. The other grips would only repeat its positions.
    fn solve_in_grips_of(&mut self, generators: &[Transformation]) -> Result<(), TooManyGrips>;
}

impl WithGroup for Puzzle {
    fn for_metric(&self, metric: &Metric) -> Result<Cow<'_, Self>, TooManyGrips> {
        if !self.is_regripped_by(metric) {
            return Ok(Cow::Borrowed(self));
        }
        let mut puzzle = self.in_hand()?.into_owned();
        puzzle.solve_in_grips_of(&metric.generators(&puzzle))?;
        Ok(Cow::Owned(puzzle))
    }

    fn restricted(&self, terms: &[Sequence]) -> Result<Self, TooManyGrips> {
        let regrips = terms.iter().any(|term| self.regrip_by(term).is_some());
        let mut puzzle =
            if regrips { self.in_hand()? } else { Cow::Borrowed(self) }.with_moves(terms);
        puzzle.solve_in_grips_of(&puzzle.generators())?;
        Ok(puzzle)
    }

    fn solve_in_grips_of(&mut self, generators: &[Transformation]) -> Result<(), TooManyGrips> {
        let is_in_hand = matches!(self.frame, Frame::InHand { .. });
        if !is_in_hand || super::check_size(&self.twists, generators).is_err() {
            return Ok(());
        }
        let upright = self.goals().into_iter().filter(|it| self.is_frame_home(it)).collect_vec();
        let group = Group::new(&self.twists, generators);
        let all =
            upright.iter().cloned().chain(upright.iter().flat_map(|it| self.in_every_grip(it)));
        let goal_orbits = group.goal_orbits(&self.coloring, all.unique().collect());
        let joined = goal_orbits
            .into_iter()
            .filter(|goal_orbit| upright.contains(&goal_orbit.coloring.solved));
        self.solve_also(
            joined.flat_map(|it| it.other_goals.into_iter().chain([it.coloring.solved])).collect(),
        )
    }
}
