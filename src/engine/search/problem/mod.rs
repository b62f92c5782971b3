//! What every search is asked: how far positions are from some goals, by moves that have costs and
//! guards.

mod guards;
mod state_space;

use std::ops::Range;
use std::sync::Arc;

use itertools::Itertools;
use puzzengine_model::{Metric, Position, Puzzle, Sequence, Term, Transformation};

use crate::space::{ReducedPuzzle, Symmetries};

pub(crate) use guards::{Guards, Sight};
pub use state_space::StateSpace;

/// One or two metrics to search on one reduced puzzle. Two ask for their joint table.
#[derive(Clone, Debug)]
pub struct Problem {
    pub reduced: ReducedPuzzle,
    /// The positions at distance 0, in their canonical recoloring.
    pub goals: Vec<Position>,
    pub metrics: Vec<Moves>,
}

/// What the terms of one metric do to a reduced puzzle, what they cost and when they are possible.
#[derive(Clone, Debug)]
pub struct Moves {
    /// In a plain problem they are distinct, and none is the identity.
    pub effects: Vec<Transformation>,
    /// `None` in a plain problem, where each costs 1.
    pub costs: Option<Vec<u32>>,
    /// Those of the terms, and those of their inverses. `None` if nothing is ever blocked.
    guards: Option<[Arc<Guards>; 2]>,
}

/// Whether the table of `metric` is a [plain](Problem::is_plain) problem.
pub fn is_plain(puzzle: &Puzzle, metric: &Metric) -> bool {
    !metric.has_costs() && puzzle.rules.is_empty() && puzzle.also_solved.is_empty()
}

impl Problem {
    /// The goal is the solved position, and `metrics` have neither costs nor guards.
    pub fn plain(reduced: ReducedPuzzle, metrics: Vec<Vec<Transformation>>) -> Self {
        let goals = vec![reduced.coloring.canonical(reduced.coloring.solved.clone())];
        Self { reduced, goals, metrics: metrics.into_iter().map(Moves::from).collect() }
    }

    /// Whether it has one goal, and no costs or guards. Every engine takes such a problem.
    pub fn is_plain(&self) -> bool {
        (0..self.metrics.len()).all(|metric| self.is_plain_in(metric))
    }

    pub(crate) fn is_plain_in(&self, metric: usize) -> bool {
        let Moves { costs, guards, .. } = &self.metrics[metric];
        self.goals.len() == 1 && costs.is_none() && guards.is_none()
    }

    /// With guards, no group says how many positions there are.
    pub fn has_guards(&self) -> bool {
        self.metrics.iter().any(|moves| moves.guards.is_some())
    }

    /// Those that keep all of `metrics`. They are sought only where these are plain.
    pub fn symmetries(&self, metrics: Range<usize>) -> Symmetries {
        match metrics.clone().all(|metric| self.is_plain_in(metric)) {
            true => Symmetries::find(&self.reduced, &self.effects()[metrics]),
            false => self.no_symmetries(),
        }
    }

    pub(crate) fn no_symmetries(&self) -> Symmetries {
        let effects = if self.is_plain() { self.effects() } else { Vec::new() };
        Symmetries::trivial(&self.reduced, &effects)
    }

    /// For each metric, what its terms do.
    pub fn effects(&self) -> Vec<Vec<Transformation>> {
        self.metrics.iter().map(|moves| moves.effects.clone()).collect()
    }
}

impl From<Vec<Transformation>> for Moves {
    fn from(effects: Vec<Transformation>) -> Self {
        Self { effects, costs: None, guards: None }
    }
}

impl Moves {
    /// `terms` of `puzzle` in their order, and how each is written.
    pub fn of(puzzle: &Puzzle, reduced: &ReducedPuzzle, terms: Vec<Term>) -> (Self, Vec<Sequence>) {
        let costs = terms.iter().map(|term| term.cost).collect_vec();
        let (effects, sequences): (_, Vec<_>) =
            terms.into_iter().map(|it| (reduced.restrict(&it.transformation), it.sequence)).unzip();
        let guards = (!puzzle.rules.is_empty()).then(|| {
            let inverses = sequences.iter().map(Sequence::inverse).collect_vec();
            [&sequences, &inverses].map(|terms| Arc::new(Guards::new(puzzle, reduced, terms)))
        });
        (Self { effects, costs: Some(costs), guards }, sequences)
    }

    pub fn with_costs(effects: Vec<Transformation>, costs: Vec<u32>) -> Self {
        Self { effects, costs: Some(costs), guards: None }
    }

    /// The rules let a term be undone just where it could have been done, so the inverses lead from
    /// a position to those from which the terms lead there.
    #[must_use]
    pub fn inverse(self) -> Self {
        Self {
            effects: self.effects.into_iter().map(|effect| effect.inverse()).collect(),
            guards: self.guards.map(|[forwards, backwards]| [backwards, forwards]),
            ..self
        }
    }

    pub fn cost(&self, term: usize) -> usize {
        self.costs.as_ref().map_or(1, |costs| costs[term] as usize)
    }

    /// After so many empty levels, no further one has a position.
    pub(crate) fn greatest_cost(&self) -> usize {
        (0..self.effects.len()).map(|term| self.cost(term)).max().unwrap_or(0)
    }

    pub(crate) fn guards(&self) -> Option<&Arc<Guards>> {
        self.guards.as_ref().map(|[forwards, _]| forwards)
    }
}
