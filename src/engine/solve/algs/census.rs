//! Finds every effect on few pieces, in whichever of two ways suits the puzzle.
//!
//! Where moves reach a fair share of all arrangements, it is quickest to deal each one out and ask
//! the group about it. Where they reach hardly any, it is quicker to walk through the group.

use std::ops::ControlFlow::{self, Break, Continue};

use itertools::Itertools;
use puzzengine_group::{Group, arrangements};
use puzzengine_model::lean::LeanSort;
use puzzengine_model::{Position, Slot, Transformation};
use puzzengine_search::space::ReducedPuzzle;

use super::deal::Dealer;
use super::effects::{Changes, Effects, Limit};
use super::walk::Walk;

/// The walk goes first where there are more arrangements than this for each position.
const MAX_DEALT_EACH: u32 = 1000;
/// The most arrangements that are remembered.
const MAX_ARRANGEMENTS: usize = 1 << 20;
/// The most questions to the group, times the square of the slots.
const MAX_QUESTION_WORK: usize = 1 << 28;

#[derive(Clone, Copy, Debug)]
pub(super) enum Way {
    Deal,
    Walk,
}

pub(super) struct Census<'a> {
    reduced: &'a ReducedPuzzle,
    group: &'a Group,
    within: &'a [Slot],
    /// Those that have work left, the one in use first.
    ways: &'a [Way],
    dealer: Dealer<'a>,
    reaches: Box<dyn Fn(&Position) -> bool + 'a>,
    questions: usize,
    walk: Option<Walk<'a>>,
}

impl Way {
    /// Both ways, the likelier first. `group` is that of `generators`.
    pub(super) fn both(
        reduced: &ReducedPuzzle,
        group: &Group,
        generators: &[Transformation],
    ) -> [Self; 2] {
        match arrangements(&reduced.coloring, generators)
            > group.positions(&reduced.coloring) * MAX_DEALT_EACH
        {
            true => [Self::Walk, Self::Deal],
            false => [Self::Deal, Self::Walk],
        }
    }
}

impl<'a> Census<'a> {
    /// `within` is in ascending order.
    pub(super) fn new(
        reduced: &'a ReducedPuzzle,
        group: &'a Group,
        within: &'a [Slot],
        ways: &'a [Way],
    ) -> Self {
        let (dealer, reach) = (Dealer::new(reduced, within), group.reacher(&reduced.coloring));
        let reaches = Box::new(move |position: &Position| reach(position).is_some());
        Self { reduced, group, within, ways, dealer, reaches, questions: 0, walk: None }
    }

    /// Adds the effects on just so many `pieces`, and breaks off at a limit. Ask for fewer first.
    pub(super) fn extend(&mut self, effects: &mut Effects, pieces: usize) -> ControlFlow<Limit> {
        while let [way, others @ ..] = self.ways {
            let flow = match way {
                Way::Deal => self.deal(effects, pieces),
                Way::Walk => self.walk(effects, pieces),
            };
            let Break(Limit::Work) = flow else { return flow };
            self.ways = others;
        }
        Break(Limit::Work)
    }

    fn deal(&mut self, effects: &mut Effects, pieces: usize) -> ControlFlow<Limit> {
        let coloring = &self.reduced.coloring;
        self.dealer.deal(pieces, &mut |changes| {
            if effects.knows(changes) {
                return Continue(());
            }
            self.questions += 1;
            if effects.known() > MAX_ARRANGEMENTS
                || self.questions.saturating_mul(coloring.solved.pieces.len().pow(2))
                    > MAX_QUESTION_WORK
            {
                return Break(Limit::Work);
            }
            effects.enter(changes, (self.reaches)(&changes.position(coloring)))
        })
    }

    fn walk(&mut self, effects: &mut Effects, pieces: usize) -> ControlFlow<Limit> {
        self.walk =
            self.walk.take().or_else(|| Walk::new(&self.reduced.coloring, self.group, self.within));
        let Some(walk) = &mut self.walk else { return Break(Limit::Work) };
        let (mut found, flow) = walk.effects(pieces);
        // In the dealer's order, so that each class has the same first effect either way.
        let slots = |changes: &Changes| changes.0.iter().map(|&(slot, _)| slot).collect_vec();
        found.lean_sort_by_key(|changes| (slots(changes), changes.clone()));
        for changes in &found {
            if !effects.knows(changes) {
                effects.enter(changes, true)?;
            }
        }
        flow
    }
}
