//! What every search is asked: how far positions are from some goals, by moves that have costs and
//! guards.

mod guards;
mod state_space;

use std::ops::Range;
use std::sync::Arc;

use itertools::Itertools;
use puzzengine_model::{Guard, Piece, Position, Puzzle, Sequence, Term, Transformation};

use rustc_hash::FxHashSet;

use crate::space::{ReducedPuzzle, Symmetries};
use crate::store::fingerprint;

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
    /// The fingerprint of the rules, as they bear on the terms.
    rules: u128,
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

    /// Whether any term can be blocked.
    pub fn has_guards(&self) -> bool {
        self.metrics.iter().any(|moves| moves.guards.is_some())
    }

    /// Those that keep all of `metrics`, which must be plain.
    pub fn symmetries(&self, metrics: Range<usize>) -> Symmetries {
        Symmetries::find(&self.reduced, &self.effects()[metrics])
    }

    pub(crate) fn no_symmetries(&self) -> Symmetries {
        Symmetries::trivial(&self.reduced, &self.effects())
    }

    /// The greatest cost of a term.
    pub fn greatest_cost(&self) -> usize {
        self.metrics.iter().map(Moves::greatest_cost).max().unwrap_or(0)
    }

    /// For each metric, what its terms do.
    pub fn effects(&self) -> Vec<Vec<Transformation>> {
        self.metrics.iter().map(|moves| moves.effects.clone()).collect()
    }
}

impl From<Vec<Transformation>> for Moves {
    fn from(effects: Vec<Transformation>) -> Self {
        Self { effects, costs: None, guards: None, rules: 0 }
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
        let rules = guards.as_ref().map_or(0, |_| rules_fingerprint(puzzle, &sequences));
        (Self { effects, costs: Some(costs), guards, rules }, sequences)
    }

    pub fn with_costs(effects: Vec<Transformation>, costs: Vec<u32>) -> Self {
        Self { effects, costs: Some(costs), guards: None, rules: 0 }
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

    /// Whether each term can be undone at the same cost, if none is blocked.
    pub(crate) fn is_two_way(&self) -> bool {
        let priced =
            || self.effects.iter().enumerate().map(|(term, effect)| (effect, self.cost(term)));
        let all: FxHashSet<_> = priced().collect();
        priced().all(|(effect, cost)| all.contains(&(&effect.inverse(), cost)))
    }

    /// The terms of each cost. There is at least one list.
    pub(crate) fn by_cost(&self) -> Vec<Vec<usize>> {
        let Some(costs) = &self.costs else { return vec![(0..self.effects.len()).collect()] };
        costs
            .iter()
            .unique()
            .map(|cost| costs.iter().positions(|it| it == cost).collect())
            .collect()
    }

    /// All but the effects.
    pub(crate) fn terms_fingerprint(&self) -> u128 {
        fingerprint((self.costs.as_deref().unwrap_or_default(), self.rules))
    }

    pub(crate) fn has_free_terms(&self) -> bool {
        self.costs.iter().flatten().contains(&0)
    }

    pub(crate) fn guards(&self) -> Option<&Arc<Guards>> {
        self.guards.as_ref().map(|[forwards, _]| forwards)
    }
}

/// Guards name the whole puzzle's slots and kinds, so its solved position has a part in it.
fn rules_fingerprint(puzzle: &Puzzle, terms: &[Sequence]) -> u128 {
    let of_term = |term: &Sequence| {
        let Guard { needed, barred, layers } = puzzle.guard(term);
        let tests = [needed, barred].map(|sets| {
            sets.into_iter().map(|(slot, set)| (slot.index(), Vec::from_iter(set))).collect_vec()
        });
        let layers = layers.iter().map(|slots| slots.iter().map(|slot| slot.index()).collect_vec());
        fingerprint((tests, layers.collect_vec()))
    };
    let pieces = &puzzle.coloring.solved.pieces;
    let seen =
        pieces.iter().map(|piece| puzzle.rules.seen(Piece { twist: 1, ..*piece })).collect_vec();
    fingerprint((terms.iter().map(of_term).collect_vec(), &puzzle.rules.bandages, pieces, seen))
}
