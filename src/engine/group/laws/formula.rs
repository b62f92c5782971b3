//! A polynomial as a person would write it: a few sums, and products of them.

use std::collections::BTreeMap;

use itertools::Itertools;
use puzzengine_model::Position;
use puzzengine_model::lean::LeanSort;

use super::modular::divide;
use super::polynomial::{Monomial, Polynomial, Terms};
use super::reading::Reading;
use super::scene::Scene;

/// The most terms that a substitution may expand to.
const MAX_EXPANSION: usize = 1 << 19;
/// How many sums are tried for each set of slots, before the terms are left as they are.
const MAX_TRIES: usize = 6;

/// Readings in ascending order, each with its weight.
pub(super) type Sum = Vec<(usize, u64)>;

/// An ordinary polynomial. Its variables are the readings, and after them the `sums`.
#[derive(Clone, Debug)]
pub(super) struct Formula {
    pub modulus: u64,
    pub sums: Vec<Sum>,
    pub terms: Terms,
    /// The number of readings.
    pub first_sum: usize,
}

impl Formula {
    pub(super) fn new(polynomial: &Polynomial, readings: &[Reading], scene: &Scene) -> Self {
        let (modulus, all) = [1, 2, 3, 6]
            .into_iter()
            .find_map(|scale| expanded(polynomial, scale))
            .expect("6 clears every denominator");
        let (mut linear, terms): (Terms, Terms) =
            all.into_iter().partition(|term| term.0.degree() == 1);
        let mut formula = Self { modulus, sums: Vec::new(), terms, first_sum: readings.len() };
        let twists = (0..readings.len()).filter_map(|at| Some((at, readings[at].slot()?)));
        let (mut by_orbit, mut by_component) = (BTreeMap::new(), BTreeMap::new());
        for (at, (slot, unit)) in twists {
            let orbit = scene.puzzle.orbit_of(slot).slot_range.start;
            by_orbit.entry((orbit, unit)).or_insert_with(Vec::new).push(at);
            by_component.entry((readings[at].component, unit)).or_insert_with(Vec::new).push(at);
        }
        for group in by_component.values().filter(|group| group.len() > 1) {
            formula.factor(group);
        }
        for group in by_orbit.values() {
            formula.gather(&mut linear, group, false);
        }
        for group in by_component.values() {
            formula.gather(&mut linear, group, polynomial.degree() > 1 && group.len() > 2);
        }
        formula.terms.extend(linear);
        formula
    }

    /// The variable that stands for `sum`.
    fn variable(&mut self, sum: Sum) -> usize {
        self.first_sum
            + self.sums.iter().position(|known| *known == sum).unwrap_or_else(|| {
                self.sums.push(sum);
                self.sums.len() - 1
            })
    }

    /// Turns the `linear` terms in `group` into one sum, if they are all alike or may be
    /// `weighted`.
    fn gather(&mut self, linear: &mut Terms, group: &[usize], weighted: bool) {
        let weight = |&at: &usize| Some((at, *linear.get(&Monomial::of(at))?));
        let mut sum: Sum = group.iter().filter_map(weight).collect();
        let alike = sum.len() == group.len() && sum.iter().map(|term| term.1).all_equal();
        if sum.len() > 1 && (alike || weighted) {
            let factor = if alike { sum[0].1 } else { 1 };
            for (at, weight) in &mut sum {
                linear.remove(&Monomial::of(*at));
                *weight /= factor;
            }
            let variable = self.variable(sum);
            self.terms.insert(Monomial::of(variable), factor);
        }
    }

    /// Replaces readings of `group` by sums of them, for as long as that leaves fewer products. The
    /// plain sum is tried first, and then the sums by which the other factors are multiplied.
    fn factor(&mut self, group: &[usize]) {
        let plain: Sum = group.iter().map(|&at| (at, 1)).collect();
        loop {
            let mut multipliers = BTreeMap::<Monomial, Sum>::new();
            for (monomial, &factor) in &self.terms {
                for (single, rest) in monomial.splits(1) {
                    for (exponent, at) in monomial.powers().filter(|p| Monomial::of(p.1) == single)
                    {
                        let weight = factor * exponent as u64 % self.modulus;
                        if weight != 0 && group.binary_search(&at).is_ok() {
                            multipliers.entry(rest).or_default().push((at, weight));
                        }
                    }
                }
            }
            let multipliers = multipliers.into_values().filter_map(|sum| self.primitive(sum));
            let mut tries = [plain.clone()].into_iter().chain(multipliers).unique().take(MAX_TRIES);
            let shorter = |sum: Sum| {
                let terms = self.substituted(&sum)?;
                (terms.len() < self.terms.len()).then_some((sum, terms))
            };
            let Some((sum, terms)) = tries.find_map(shorter) else { return };
            self.terms = terms;
            self.sums.push(sum);
        }
    }

    /// `sum` divided by one of its weights, if one divides all.
    fn primitive(&self, mut sum: Sum) -> Option<Sum> {
        sum.lean_sort();
        let divided = |&(_, by): &(usize, u64)| -> Option<Sum> {
            sum.iter().map(|&(at, weight)| Some((at, divide(weight, by, self.modulus)?))).collect()
        };
        sum.iter().find_map(divided).filter(|sum| sum.len() > 1)
    }

    /// The terms, with the next variable standing for `sum` in place of a reading of weight 1.
    fn substituted(&self, sum: &Sum) -> Option<Terms> {
        let modulus = self.modulus;
        let (replaced, _) = *sum.iter().find(|term| term.1 == 1)?;
        let others =
            sum.iter().filter(|term| term.0 != replaced).map(|&(at, by)| (at, modulus - by));
        let value: Sum = others.chain([(self.first_sum + self.sums.len(), 1)]).collect();
        let exponent =
            |monomial: &Monomial| monomial.variables().filter(|&at| at == replaced).count();
        let sizes = self.terms.keys().map(|each| value.len().saturating_pow(exponent(each) as u32));
        (sizes.fold(0, usize::saturating_add) <= MAX_EXPANSION).then_some(())?;
        let mut terms = Terms::new();
        for (monomial, &factor) in &self.terms {
            let rest = monomial.variables().filter(|&at| at != replaced).collect();
            let mut products: Vec<(Monomial, u64)> = vec![(rest, factor)];
            for _ in 0..exponent(monomial) {
                let pairs = products.iter().cartesian_product(&value);
                products = pairs
                    .map(|(a, b)| (a.0.times(Monomial::of(b.0)), a.1 * b.1 % modulus))
                    .collect();
            }
            add_terms(&mut terms, products, modulus);
        }
        Some(terms)
    }

    pub(super) fn value(&self, readings: &[Reading], position: &Position) -> Option<u64> {
        let modulus = self.modulus;
        let variable = |at: usize| match at.checked_sub(self.first_sum) {
            None => Some(readings[at].value(position)? % modulus),
            Some(sum) => self.sums[sum].iter().try_fold(0, |total, &(at, weight)| {
                Some((total + readings[at].value(position)? * weight) % modulus)
            }),
        };
        self.terms.iter().try_fold(0, |total, (monomial, &factor)| {
            let product = monomial
                .variables()
                .try_fold(factor, |so_far, at| Some(so_far * variable(at)? % modulus));
            Some((total + product?) % modulus)
        })
    }
}

fn add_terms(terms: &mut Terms, more: impl IntoIterator<Item = (Monomial, u64)>, modulus: u64) {
    for (monomial, factor) in more {
        let total = (terms.remove(&monomial).unwrap_or(0) + factor) % modulus;
        if total != 0 {
            terms.insert(monomial, total);
        }
    }
}

/// `scale` times `polynomial` and its modulus, in ordinary powers, if no fraction is needed.
fn expanded(polynomial: &Polynomial, scale: u64) -> Option<(u64, Terms)> {
    /// The coefficients of x, x² and x³ in x, x(x − 1) and x(x − 1)(x − 2).
    const FALLING: [&[i64]; 3] = [&[1], &[-1, 1], &[2, -3, 1]];
    let modulus = polynomial.modulus * scale;
    let mut terms = Terms::new();
    for (monomial, &factor) in &polynomial.terms {
        let denominator = monomial.powers().flat_map(|power| 1..=power.0 as u64).product();
        let mut products =
            vec![(Monomial::default(), divide(factor * scale, denominator, modulus)? as i64)];
        for (exponent, at) in monomial.powers() {
            let powers = (1..).zip(FALLING[exponent - 1]);
            let powers = powers.map(|(power, by)| (std::iter::repeat_n(at, power).collect(), by));
            let pairs = powers.cartesian_product(&products);
            products =
                pairs.map(|((power, by), done)| (done.0.times(power), done.1 * by)).collect();
        }
        let reduced =
            products.into_iter().map(|(each, by)| (each, by.rem_euclid(modulus as i64) as u64));
        add_terms(&mut terms, reduced, modulus);
    }
    Some((modulus, terms))
}
