//! The equations modulo the powers of one prime. Those of different primes are independent.

use fastrand::Rng;
use itertools::Itertools;
use num_traits::One;
use puzzengine_model::lean::LeanSort;

use super::Ratio;
use super::action::{Action, AffineMap};
use super::modular::{WorkLimit, add_multiple, part};
use super::polynomial::Polynomial;
use super::readings::Readings;
use super::solutions::{cut, work_for_a_point};
use super::span::{Span, thin_out};

/// A polynomial that is zero on this many random solutions of the linear laws is passed over.
const SAMPLES: usize = 64;

/// A law, as polynomials in the readings that are all zero.
pub(super) struct Finding {
    pub polynomials: Vec<Polynomial>,
    /// By how much it divides the solutions of the earlier laws, if they could be counted.
    pub factor: Option<Ratio>,
    /// Moves keep the polynomials zero together, but may change other values.
    pub linked: bool,
}

/// The laws found so far for one prime.
pub(super) struct System {
    action: Action,
    /// The reading that each variable stands for.
    readings: Vec<usize>,
    linear: Span,
    nonlinear: Vec<Polynomial>,
    /// By how much `nonlinear` divides the solutions of `linear`.
    nonlinear_factor: Ratio,
}

impl System {
    pub(super) fn new(all: &Readings, prime: u64) -> Self {
        let period = |reading: usize| part(all.list[reading].modulus, prime);
        let readings = (0..all.list.len()).filter(|&reading| period(reading) > 1).collect_vec();
        let variable = |reading: usize| readings.binary_search(&reading).ok();
        let restrict = |step: &AffineMap| {
            let targets = readings.iter().filter_map(|&from| variable(*step.targets.get(from)?));
            let shifts = step.shifts.iter().map(|&(reading, by)| (reading, by % period(reading)));
            let shifts = shifts.filter(|&(_, by)| by != 0);
            let targets = targets.collect_vec();
            AffineMap {
                targets: if targets.is_sorted() { Vec::new() } else { targets },
                shifts: shifts.filter_map(|(reading, by)| Some((variable(reading)?, by))).collect(),
            }
        };
        let steps = all.steps.iter().map(restrict).filter(|step| *step != AffineMap::default());
        let steps = steps.unique().collect();
        let periods = readings.iter().map(|&reading| period(reading)).collect_vec();
        let modulus = periods.iter().copied().max().unwrap_or(prime);
        Self {
            linear: Span::new(modulus, readings.len()),
            action: Action { prime, modulus, periods, steps },
            readings,
            nonlinear: Vec::new(),
            nonlinear_factor: Ratio::one(),
        }
    }

    pub(super) fn prime(&self) -> u64 {
        self.action.prime
    }

    /// The sums that no move changes.
    pub(super) fn sums(&mut self, budget: &mut WorkLimit) -> Vec<Finding> {
        let dense = |polynomial: Polynomial| {
            let mut row = vec![0; self.readings.len()];
            for (monomial, factor) in polynomial.terms {
                monomial.variables().for_each(|variable| row[variable] = factor as u32);
            }
            row
        };
        let invariants = self.action.invariants(1, budget).unwrap_or_default();
        let rows = self.simplest(invariants.into_iter().map(dense).collect());
        rows.into_iter().filter_map(|row| self.impose(vec![row], false)).collect()
    }

    /// The sums that stay zero together, though a move may turn one into another.
    pub(super) fn linked_sums(&mut self, budget: &mut WorkLimit) -> Option<Finding> {
        budget.spend(self.readings.len().pow(3) / 4)?;
        let hull = self.action.hull(budget)?;
        self.impose(self.simplest(hull.null_space().generators(self.prime(), |_| ())), true)
    }

    fn simplest(&self, mut rows: Vec<Vec<u32>>) -> Vec<Vec<u32>> {
        thin_out(&mut rows, self.action.modulus);
        rows.lean_sort_by_key(|row| {
            let used = row.iter().positions(|&factor| factor != 0).collect_vec();
            (used.len(), used)
        });
        rows
    }

    /// Makes one law of those `rows` that say something new.
    fn impose(&mut self, mut rows: Vec<Vec<u32>>, linked: bool) -> Option<Finding> {
        let before = self.linear.size();
        rows.retain(|row| self.linear.insert(row.clone()));
        let tidy =
            |row: &Vec<u32>| Polynomial::linear(self.action.modulus, row).tidied(&self.readings);
        let factor = Some((self.linear.size() / before).into());
        (!rows.is_empty()).then(|| Finding {
            polynomials: rows.iter().map(tidy).collect(),
            factor,
            linked,
        })
    }

    /// The laws of this degree, until they divide by `wanted` or one of them cannot be counted.
    pub(super) fn products(
        &mut self,
        degree: usize,
        wanted: &Ratio,
        budget: &mut WorkLimit,
    ) -> Vec<Finding> {
        let mut candidates = self.action.invariants(degree, budget).unwrap_or_default();
        candidates.retain(|candidate| candidate.degree() == degree);
        if candidates.is_empty() || budget.spend(self.readings.len().pow(3) / 4).is_none() {
            return Vec::new();
        }
        let space = self.linear.null_space();
        let samples = random_members(&space);
        let goal = &self.nonlinear_factor * wanted;
        let mut found = Vec::new();
        for candidate in candidates {
            let alone = std::slice::from_ref(&candidate);
            if budget.spend(SAMPLES * work_for_a_point(alone)).is_none() {
                break;
            }
            let broken = |point: &&Vec<u32>| candidate.value(point) != 0;
            let mut witnesses = samples.iter().filter(broken).peekable();
            if witnesses.peek().is_none() {
                continue;
            }
            let together = [&self.nonlinear[..], alone].concat();
            let total = cut(&space, &together, budget);
            let is_new = match &total {
                Some(total) => *total != self.nonlinear_factor,
                None => witnesses.any(|at| self.nonlinear.iter().all(|law| law.value(at) == 0)),
            };
            if is_new {
                let factor = total.as_ref().map(|total| total / &self.nonlinear_factor);
                found.push(Finding {
                    polynomials: vec![candidate.tidied(&self.readings)],
                    factor,
                    linked: false,
                });
                let Some(total) = total.filter(|total| *total != goal) else { break };
                (self.nonlinear, self.nonlinear_factor) = (together, total);
            }
        }
        found
    }
}

fn random_members(space: &Span) -> Vec<Vec<u32>> {
    let mut rng = Rng::with_seed(0);
    let member = |_| {
        let mut point = vec![0; space.width()];
        for row in space.rows() {
            add_multiple(&mut point, row, rng.u64(..space.modulus()), space.modulus());
        }
        point
    };
    (0..SAMPLES).map(member).collect()
}
