//! Polynomials in the binomial basis, where the monomial x·x·y stands for C(x, 2)·y.
//!
//! In this basis each function has one spelling, so nothing like 3x² + 3x mod 6, which is always
//! zero, can pose as a law.

use std::collections::BTreeMap;

use itertools::Itertools;
use num_integer::Integer;

use super::modular::{choose, combine, normalizer};

pub(super) const MAX_DEGREE: usize = 3;

/// Variables in ascending order, with repeats. Monomials of lower degree sort first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Monomial {
    degree: u32,
    variables: [u32; MAX_DEGREE],
}

impl FromIterator<usize> for Monomial {
    fn from_iter<I: IntoIterator<Item = usize>>(variables: I) -> Self {
        let mut monomial = Self::default();
        for variable in variables {
            monomial.variables[monomial.degree()] = variable as u32;
            monomial.degree += 1;
        }
        monomial.variables[..monomial.degree as usize].sort_unstable();
        monomial
    }
}

impl Monomial {
    pub(super) fn of(variable: usize) -> Self {
        Self::from_iter([variable])
    }

    /// Every monomial of this degree in `variables`.
    pub(super) fn all(variables: Vec<usize>, degree: usize) -> impl Iterator<Item = Self> {
        variables.into_iter().combinations_with_replacement(degree).map(Self::from_iter)
    }

    pub(super) fn degree(self) -> usize {
        self.degree as usize
    }

    pub(super) fn variables(self) -> impl Iterator<Item = usize> + Clone {
        self.variables.into_iter().take(self.degree()).map(|variable| variable as usize)
    }

    /// Each variable once, after its exponent.
    pub(super) fn powers(self) -> impl Iterator<Item = (usize, usize)> {
        self.variables().dedup_with_count()
    }

    pub(super) fn times(self, other: Self) -> Self {
        self.variables().chain(other.variables()).collect()
    }

    /// Each way to write this as a product whose first factor has `degree`.
    pub(super) fn splits(self, degree: usize) -> Vec<(Self, Self)> {
        let pick = |mask: u32| -> Self {
            let picked = self.variables().enumerate().filter(|(nth, _)| mask >> nth & 1 == 1);
            picked.map(|(_, variable)| variable).collect()
        };
        let masks = (0..1u32 << self.degree).filter(|mask| mask.count_ones() as usize == degree);
        masks.map(|mask| (pick(mask), pick(!mask))).sorted().dedup().collect()
    }

    pub(super) fn value(self, point: impl Fn(usize) -> u64, modulus: u64) -> u64 {
        self.powers().fold(1, |product, (exponent, variable)| {
            product * choose(point(variable), exponent, modulus) % modulus
        })
    }
}

/// The coefficients that are not zero.
pub(super) type Terms = BTreeMap<Monomial, u64>;

/// A function from whole numbers to residues that is zero at the origin.
#[derive(Clone, Debug)]
pub(super) struct Polynomial {
    pub modulus: u64,
    pub terms: Terms,
}

impl Polynomial {
    pub(super) fn new(modulus: u64, terms: impl IntoIterator<Item = (Monomial, u64)>) -> Self {
        Self { modulus, terms: terms.into_iter().filter(|&(_, factor)| factor != 0).collect() }
    }

    pub(super) fn linear(modulus: u64, coefficients: &[u32]) -> Self {
        let term = |(variable, &factor)| (Monomial::of(variable), u64::from(factor));
        Self::new(modulus, coefficients.iter().enumerate().map(term))
    }

    pub(super) fn degree(&self) -> usize {
        self.terms.keys().next_back().map_or(0, |monomial| monomial.degree())
    }

    /// The terms of the highest degree.
    pub(super) fn top(&self) -> impl Iterator<Item = (Monomial, u64)> {
        let degree = self.degree();
        let terms = self.terms.iter().map(|(&monomial, &factor)| (monomial, factor));
        terms.filter(move |(monomial, _)| monomial.degree() == degree)
    }

    pub(super) fn value(&self, point: &[u32]) -> u64 {
        let term = |(monomial, factor): (&Monomial, &u64)| {
            monomial.value(|variable| point[variable].into(), self.modulus) * factor % self.modulus
        };
        let present = self.terms.iter().filter(|term| term.0.variables().all(|at| point[at] != 0));
        present.map(term).sum::<u64>() % self.modulus
    }

    /// The same equation over the least modulus, with each variable renamed. It is scaled so that a
    /// sum starts with 1, and a product is subtracted. The modulus must be a prime power.
    pub(super) fn tidied(&self, names: &[usize]) -> Self {
        let common = self.terms.values().fold(self.modulus, |common, factor| common.gcd(factor));
        let modulus = self.modulus / common;
        let lead = self.top().map(|(_, factor)| factor / common).min_by_key(|f| f.gcd(&modulus));
        let unit = lead.map_or(1, |lead| normalizer(lead, modulus));
        let unit = if self.degree() > 1 { modulus - unit } else { unit };
        let term = |(monomial, factor): (&Monomial, &u64)| {
            (monomial.variables().map(|old| names[old]).collect(), factor / common * unit % modulus)
        };
        Self::new(modulus, self.terms.iter().map(term))
    }

    /// One equation that says as much as this and `other`, whose moduli are coprime.
    pub(super) fn combined(&self, other: &Self) -> Self {
        let residue = |of: &Self, monomial| (*of.terms.get(&monomial).unwrap_or(&0), of.modulus);
        let term =
            |&monomial| (monomial, combine(residue(self, monomial), residue(other, monomial)));
        Self::new(
            self.modulus * other.modulus,
            self.terms.keys().chain(other.terms.keys()).map(term),
        )
    }
}
