//! A scramble's inverse, as a solution in the terms of a metric.
//!
//! A scramble may rotate the puzzle, and a solution goes on from the grip in which it ends. So each
//! move is undone by the term that turns the same pieces in the grip of that moment.

use std::sync::Arc;

use itertools::Itertools;
use num_traits::ToPrimitive;
use puzzengine_model::lean::LeanSorted;
use puzzengine_model::{Arrival, Metric, MoveId, Power, Puzzle, Sequence, Term, Transformation};
use rustc_hash::FxHashMap;

use crate::spelling::Alphabet;
use crate::tidy::merged;

/// A generator of a higher order has only its first powers looked up, and the others are repeats.
const MAX_POWERS: i64 = 64;
/// The most of those repeats.
const MAX_REPEATS: u64 = 10_000;

/// Undoes scrambles of a puzzle as it is declared, with the terms of one that searches work on.
pub struct Undoer {
    declared: Arc<Puzzle>,
    /// The cheapest first.
    terms: Vec<Term>,
    generators: Vec<Transformation>,
    /// The powers of the generators, by what they do to the declared slots.
    powers: FxHashMap<Vec<Arrival>, Power>,
    grips: Vec<Transformation>,
    has_rules: bool,
}

impl Undoer {
    /// `None` if `metric`, which is of `played`, has too many terms.
    pub fn new(declared: &Arc<Puzzle>, played: &Puzzle, metric: &Metric) -> Option<Self> {
        let terms =
            metric.terms(played).ok()?.into_iter().lean_sorted_by_key(|it| it.cost).collect_vec();
        let (generators, slots) = (Alphabet::new(&terms).generators(), declared.twists.len());
        let mut powers = FxHashMap::default();
        for (of, generator) in (0..).map(MoveId::new).zip(&generators) {
            let order = generator.order().to_i64().unwrap_or(i64::MAX);
            for amount in (1..order.min(MAX_POWERS)).chain([-1]) {
                let effect = generator.power(amount).arrivals()[..slots].to_vec();
                powers.entry(effect).or_insert(Power { of, amount });
            }
        }
        let usual = || vec![Transformation::identity(&declared.twists)];
        let grips = declared.grips().map_or_else(|_| usual(), |it| it.keys().cloned().collect());
        let has_rules = !played.rules.is_empty();
        Some(Self { declared: Arc::clone(declared), terms, generators, powers, grips, has_rules })
    }

    /// Terms that undo `scramble` up to a rotation, if the metric has them. Nothing in them cancels.
    /// Whether they solve the position and obey the rules is for the solver to see.
    pub fn undo(&self, scramble: &Sequence) -> Option<Vec<Sequence>> {
        let declared = &self.declared;
        let scramble = declared.settled(&declared.coloring.solved, scramble).ok()?;
        let (mut word, mut grip) = (Sequence::default(), self.grips[0].clone());
        let mut open = scramble.powers;
        while let Some(power) = open.pop() {
            let effect = declared.move_or_rotation(power.of).transformation.power(-power.amount);
            // The puzzle is the true one turned by `grip`, and will be that turned by `next`.
            let seen = grip.inverse().then(&effect);
            if declared.is_rotation(power.of) {
                grip = seen.inverse();
                continue;
            }
            let term = |next: &Transformation| {
                let effect = seen.then(next);
                let power = self.powers.get(effect.arrivals());
                (power.is_some() || effect.is_identity()).then(|| (power, next.clone()))
            };
            let found = [&grip].into_iter().chain(&self.grips).find_map(term);
            if let Some((power, next)) = found {
                word.powers.extend(power);
                grip = next;
            } else if declared.compound(power.of).is_some() {
                open.extend(declared.expanded(&power.into()).powers);
            } else {
                let repeats =
                    Some(power.amount.unsigned_abs()).filter(|it| (2..MAX_REPEATS).contains(it))?;
                open.extend((0..repeats).map(|_| Power { amount: power.amount.signum(), ..power }));
            }
        }
        let may_pass =
            |a: &Transformation, b: &Transformation| !self.has_rules && a.commutes_with(b);
        Alphabet::new(&self.terms).spell(&merged(
            &word,
            |of| &self.generators[of.index()],
            may_pass,
        ))
    }
}

/// The metric of the inverses of `metric`'s terms. What makes a position is the inverse of what
/// solves it there.
pub(crate) fn inverse_metric(metric: &Metric, terms: &[Term]) -> Metric {
    let inverses = terms.iter().map(|term| (term.sequence.inverse(), term.cost));
    Metric { rule: puzzengine_model::MetricRule::of(inverses.collect()), ..metric.clone() }
}

/// What terms cost in `metric`.
pub(crate) fn prices(metric: &Metric) -> impl Fn(&[Sequence]) -> usize + Send + Sync + use<> {
    let listed = metric.rule.allowed().filter(|_| metric.has_costs()).unwrap_or_default();
    let costs: FxHashMap<_, _> =
        listed.into_iter().lean_sorted_by_key(|it| u32::MAX - it.1).collect();
    move |terms| terms.iter().map(|term| costs.get(term).map_or(1, |&it| it as usize)).sum()
}
