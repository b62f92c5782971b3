//! What the moves do to the readings, and the polynomials that they keep.
//!
//! A move permutes the readings and adds constants to them. A polynomial is kept when, with that
//! put in, every coefficient is as before. Those are linear equations, and solving them is the
//! proof.

use rustc_hash::FxHashMap;

use super::modular::WorkLimit;
use super::polynomial::{Monomial, Polynomial};
use super::span::Span;

/// The most monomials that one search lists.
const MAX_MONOMIALS: usize = 200_000;
/// The most orbits of monomials. The elimination keeps a square matrix of this side.
const MAX_UNKNOWNS: usize = 2_500;

/// What a move does: a variable gains its shift, and then becomes another variable.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct AffineMap {
    /// What each variable becomes. Empty if all stay.
    pub targets: Vec<usize>,
    /// The shifts that are not zero, by ascending variable.
    pub shifts: Vec<(usize, u64)>,
}

impl AffineMap {
    fn target(&self, variable: usize) -> usize {
        *self.targets.get(variable).unwrap_or(&variable)
    }

    fn image(&self, monomial: Monomial) -> Monomial {
        monomial.variables().map(|variable| self.target(variable)).collect()
    }

    /// The monomials up to `degree` with their values at the shift, by ascending degree. By
    /// Vandermonde's identity, a shifted monomial is the sum of its divisors, each times the value
    /// of its cofactor.
    fn cofactors(&self, degree: usize, modulus: u64) -> Vec<(Monomial, u64)> {
        let valued = |local: Monomial| {
            let monomial = local.variables().map(|nth| self.shifts[nth].0).collect();
            (monomial, local.value(|nth| self.shifts[nth].1, modulus))
        };
        let all =
            (1..=degree).flat_map(|each| Monomial::all((0..self.shifts.len()).collect(), each));
        all.map(valued).filter(|&(_, value)| value != 0).collect()
    }
}

/// The moves' effect on variables that count modulo powers of one prime.
pub(super) struct Action {
    pub prime: u64,
    /// The largest of `periods`.
    pub modulus: u64,
    pub periods: Vec<u64>,
    pub steps: Vec<AffineMap>,
}

/// A coefficient, as a sum of multiples of the unknowns.
type Form = Vec<(usize, u64)>;

/// The monomials by falling degree, in orbits. The coefficient of an orbit's first monomial is an
/// unknown, and fixes the others along a spanning tree.
#[derive(Default)]
struct Orbits {
    /// Each monomial, with the earlier one and the step that lead to it.
    monomials: Vec<(Monomial, Option<(Monomial, usize)>)>,
    index: FxHashMap<Monomial, usize>,
    roots: Vec<Monomial>,
}

impl Action {
    /// Generators of the polynomials up to `degree` that every step keeps, short ones first.
    pub(super) fn invariants(
        &self,
        degree: usize,
        budget: &mut WorkLimit,
    ) -> Option<Vec<Polynomial>> {
        let modulus = self.modulus;
        let orbits = self.orbits(degree, budget)?;
        let unknowns = Some(orbits.roots.len()).filter(|&count| count <= MAX_UNKNOWNS)?;
        // The steps keep a function of residues only if adding a period changes nothing.
        let wraps = orbits.roots.iter().filter(|root| root.degree() == 1);
        let wraps = wraps.flat_map(|root| root.variables()).map(|variable| AffineMap {
            targets: Vec::new(),
            shifts: vec![(variable, self.periods[variable])],
        });
        let steps: Vec<AffineMap> = self.steps.iter().cloned().chain(wraps).collect();
        budget
            .spend(steps.iter().map(|step| 8 * monomial_count(step.shifts.len(), degree)).sum())?;
        let cofactors: Vec<_> = steps.iter().map(|step| step.cofactors(degree, modulus)).collect();

        // What the coefficient of the image of `monomial` must be, for `step` to keep the whole.
        let needed = |forms: &[Form], monomial: Monomial, step: usize, budget: &mut WorkLimit| {
            let mut sum = vec![0; unknowns];
            let mut work = unknowns;
            let mut add = |monomial, factor: u64| {
                let form = &forms[orbits.index[&monomial]];
                work += 16 + 4 * form.len();
                for &(unknown, weight) in form {
                    sum[unknown] = ((u64::from(sum[unknown]) + factor * weight) % modulus) as u32;
                }
            };
            if monomial.degree() > 0 {
                add(monomial, 1);
            }
            let fits = |each: &&(Monomial, u64)| each.0.degree() + monomial.degree() <= degree;
            for &(cofactor, value) in cofactors[step].iter().take_while(fits) {
                add(steps[step].image(monomial.times(cofactor)), modulus - value);
            }
            budget.spend(work).map(|()| sum)
        };

        let mut forms: Vec<Form> = Vec::new();
        let mut roots = 0..;
        for &(monomial, source) in &orbits.monomials {
            forms.push(match source {
                None => vec![(roots.next()?, 1)],
                Some((from, _)) if monomial.degree() == degree => {
                    forms[orbits.index[&from]].clone()
                }
                Some((from, step)) => {
                    let dense = needed(&forms, from, step, budget)?.into_iter().map(u64::from);
                    dense.enumerate().filter(|&(_, weight)| weight != 0).collect()
                }
            });
        }

        let mut equations = Span::new(modulus, unknowns);
        let lower = orbits.monomials.iter().map(|each| each.0).filter(|m| m.degree() < degree);
        for monomial in lower.chain([Monomial::default()]) {
            for (number, step) in steps.iter().enumerate() {
                let mut equation = needed(&forms, monomial, number, budget)?;
                let image = orbits.index.get(&step.image(monomial));
                for &(unknown, weight) in image.into_iter().flat_map(|&nth| &forms[nth]) {
                    let entry = &mut equation[unknown];
                    *entry = ((u64::from(*entry) + modulus - weight) % modulus) as u32;
                }
                equations.insert(equation);
                budget.spend(equations.take_work() / 4)?;
            }
        }

        budget.spend(unknowns * unknowns * (equations.rows().count() + 1) / 4)?;
        let solutions = equations.null_space();
        budget
            .spend(solutions.rows().count() * forms.iter().map(|f| 8 + f.len()).sum::<usize>())?;
        let expand = |solution: &[u32]| {
            let share =
                |&(unknown, weight): &(usize, u64)| weight * u64::from(solution[unknown]) % modulus;
            let factors = forms.iter().map(|form| form.iter().map(share).sum::<u64>() % modulus);
            Polynomial::new(modulus, orbits.monomials.iter().map(|each| each.0).zip(factors))
        };
        let generators = solutions.generators(self.prime, |solution| {
            let polynomial = expand(solution);
            (polynomial.degree(), polynomial.terms.len())
        });
        Some(generators.iter().map(|solution| expand(solution)).collect())
    }

    fn orbits(&self, degree: usize, budget: &mut WorkLimit) -> Option<Orbits> {
        let count = monomial_count(self.periods.len(), degree);
        let permuting: Vec<_> =
            self.steps.iter().enumerate().filter(|(_, step)| !step.targets.is_empty()).collect();
        (count <= MAX_MONOMIALS).then_some(())?;
        budget.spend(16 * count * (permuting.len() + 1))?;
        let mut orbits = Orbits::default();
        let variables = || (0..self.periods.len()).collect();
        for root in (1..=degree).rev().flat_map(|each| Monomial::all(variables(), each)) {
            let mut next = orbits.monomials.len();
            if orbits.add(root, None) {
                orbits.roots.push(root);
            }
            while let Some(&(monomial, _)) = orbits.monomials.get(next) {
                for &(number, step) in &permuting {
                    orbits.add(step.image(monomial), Some((monomial, number)));
                }
                next += 1;
            }
        }
        Some(orbits)
    }

    /// The least span that holds the origin and that no step leads out of.
    pub(super) fn hull(&self, budget: &mut WorkLimit) -> Option<Span> {
        let width = self.periods.len();
        let vector = |entries: &mut dyn Iterator<Item = (usize, u64)>| {
            let mut vector = vec![0; width];
            entries.for_each(|(variable, value)| vector[variable] = (value % self.modulus) as u32);
            vector
        };
        let wraps = self.periods.iter().enumerate().filter(|&(_, &period)| period < self.modulus);
        let mut open: Vec<_> = wraps
            .map(|(variable, &period)| vector(&mut [(variable, period)].into_iter()))
            .collect();
        for step in &self.steps {
            open.push(vector(&mut step.shifts.iter().map(|&(from, by)| (step.target(from), by))));
        }
        let mut hull = Span::new(self.modulus, width);
        while let Some(member) = open.pop() {
            if hull.insert(member.clone()) {
                for step in self.steps.iter().filter(|step| !step.targets.is_empty()) {
                    let values = member.iter().map(|&value| u64::from(value));
                    budget.spend(width)?;
                    open.push(vector(&mut step.targets.iter().copied().zip(values)));
                }
            }
            budget.spend(hull.take_work() / 4)?;
        }
        Some(hull)
    }
}

impl Orbits {
    /// Lists `monomial`, and tells whether it is new.
    fn add(&mut self, monomial: Monomial, source: Option<(Monomial, usize)>) -> bool {
        let next = self.monomials.len();
        let new = *self.index.entry(monomial).or_insert(next) == next;
        if new {
            self.monomials.push((monomial, source));
        }
        new
    }
}

/// The number of monomials up to `degree`, or some huge number if it is huge.
fn monomial_count(variables: usize, degree: usize) -> usize {
    (1..=degree).fold(1, |count, nth| (count * (variables + nth) / nth).min(1 << 32))
}
