//! The terms of a reduced puzzle's metrics, as far as their effects can be seen.

use itertools::Itertools;
use num_integer::Integer;
use puzzengine_model::{Arrival, Slot, Transformation};
use rustc_hash::FxHashMap;

use crate::space::ReducedPuzzle;

/// The slots that a term visibly moves or twists, in order, each with where its piece goes.
pub(super) type Effect = Vec<(Slot, Arrival)>;

/// The distinct effects of the terms. Twists that no piece shows must not break a symmetry.
pub(super) struct Terms {
    /// For each slot, the modulus in which some piece of its component shows a twist.
    pub moduli: Vec<u32>,
    pub effects: Vec<Effect>,
    /// For each metric, the effect of each term.
    pub effect_of: Vec<Vec<usize>>,
    /// For each metric, its first term with each effect.
    pub term_with: Vec<Vec<Option<usize>>>,
}

impl Terms {
    pub(super) fn new(reduced: &ReducedPuzzle, metrics: &[Vec<Transformation>]) -> Self {
        let mut moduli = vec![1; reduced.twists.len()];
        for component in &reduced.components {
            let kinds =
                component.slots.iter().map(|at| reduced.coloring.solved.pieces[at.index()].kind);
            let modulus =
                kinds.fold(1, |lcm, kind| reduced.coloring.shown_twists[kind.index()].lcm(&lcm));
            component.slots.iter().for_each(|slot| moduli[slot.index()] = modulus);
        }
        let (mut effects, mut numbers) = (Vec::new(), FxHashMap::default());
        let mut number = |term: &Transformation| {
            let visible = |(from, (to, modulus)): (usize, (&Arrival, &u32))| {
                let (from, to) = (Slot::new(from), Arrival { twist: to.twist % modulus, ..*to });
                (to != Arrival { slot: from, twist: 0 }).then_some((from, to))
            };
            let arrivals = term.arrivals().iter().zip(&moduli).enumerate();
            let effect: Effect = arrivals.filter_map(visible).collect();
            *numbers.entry(effect).or_insert_with_key(|effect| {
                effects.push(effect.clone());
                effects.len() - 1
            })
        };
        let effect_of: Vec<Vec<usize>> =
            metrics.iter().map(|terms| terms.iter().map(&mut number).collect()).collect();
        let firsts = |effect_of: &Vec<usize>| {
            let mut term_with = vec![None; effects.len()];
            effect_of.iter().enumerate().rev().for_each(|(term, &at)| term_with[at] = Some(term));
            term_with
        };
        let term_with = effect_of.iter().map(firsts).collect_vec();
        Self { moduli, effects, effect_of, term_with }
    }

    /// The number of distinct effects.
    pub(super) fn len(&self) -> usize {
        self.effects.len()
    }

    /// For each metric, whether it has a term with this effect.
    pub(super) fn membership(&self, effect: usize) -> impl Iterator<Item = bool> {
        self.term_with.iter().map(move |term_with| term_with[effect].is_some())
    }
}
