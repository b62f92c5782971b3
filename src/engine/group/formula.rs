//! A count written as a product: as a person would derive it, or in primes.

use std::fmt;

use itertools::Itertools;
use num_bigint::BigUint;
use num_integer::Integer;
use num_traits::{One, Pow, Zero};
use puzzengine_model::lean::LeanSorted;
use puzzengine_model::{Coloring, Kind, Piece, Position};

use crate::arrangements::factorial;
use crate::part::Part;
use crate::recoloring::exchangeable;
use crate::{Action, Group};

/// Numbers above this are written in primes.
const MAX_PLAIN: u32 = 1_000_000;
/// The divisors up to this are tried on every count, which factors any number of 32 bits.
const MAX_TRIED: u32 = 1 << 16;

/// A product over a product, which displays as `10! · 11! / (2!^5 · 6!)`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Formula {
    numerator: Product,
    denominator: Product,
}

/// Distinct bases, each with its exponent, in the order in which they came up.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
struct Product(Vec<(Base, usize)>);

#[derive(Clone, Debug, PartialEq, Eq)]
enum Base {
    Number(BigUint),
    Factorial(usize),
}

impl Group {
    /// `positions`, which is the count for `coloring`, as a person would derive it: the ways to
    /// place and twist each component's pieces, over the ways to exchange alike pieces and colors,
    /// over what the laws exclude. Where the laws exclude more than they leave, it is given in
    /// primes.
    pub fn formula(&self, coloring: &Coloring, positions: &BigUint) -> Formula {
        let mut formula = Formula::default();
        for (number, part) in self.parts.iter().enumerate() {
            if part.leader == number && part.slots.len() > 1 {
                self.add_placings(&mut formula, coloring, part);
            }
            for slot in &part.slots {
                let shown =
                    coloring.shown_twists[coloring.solved.pieces[slot.index()].kind.index()];
                let reached = shown / shown.gcd(&self.places[slot.index()].modulus);
                formula.numerator.push(Base::Number(reached.into()), 1);
            }
        }
        for set in exchangeable(coloring, &self.regions()) {
            formula.denominator.push(Base::Factorial(set.len()), 1);
        }
        let (above, below) = (positions * formula.denominator.value(), formula.numerator.value());
        let common = above.gcd(&below);
        let (missing, excess) = (above / &common, below / common);
        if excess > *positions || missing > MAX_PLAIN.into() {
            return self.prime_factors(positions);
        }
        self.add_number(&mut formula.numerator, missing);
        self.add_number(&mut formula.denominator, excess);
        formula
    }

    /// `count` as a product of primes in ascending order. A count of this group's elements,
    /// positions or arrangements has no prime above the slots and twists. Of a sum of such counts,
    /// the last factor is what small primes leave.
    pub fn prime_factors(&self, count: &BigUint) -> Formula {
        let mut candidates = (2..=self.twists.len() as u32).collect_vec();
        for &twists in self.twists.iter().unique() {
            let divisors = (1..=twists.isqrt()).filter(|&divisor| twists.is_multiple_of(divisor));
            candidates.extend(divisors.flat_map(|divisor| [divisor, twists / divisor]));
        }
        let (mut formula, mut rest) = (Formula::default(), count.clone());
        let candidates = candidates.into_iter().filter(|&it| it > 1).lean_sorted();
        for candidate in candidates.merge(2..=MAX_TRIED).dedup() {
            if rest.is_one() {
                break;
            }
            puzzengine_model::control::unwind_if_aborted();
            let mut exponent = 0;
            while !rest.is_zero() && (&rest % candidate).is_zero() {
                rest /= candidate;
                exponent += 1;
            }
            formula.numerator.push(Base::Number(candidate.into()), exponent);
        }
        formula.numerator.push(Base::Number(rest), 1);
        formula
    }

    /// The ways to place the pieces of `leader`, each joined to its partners in lockstep.
    fn add_placings(&self, formula: &mut Formula, coloring: &Coloring, leader: &Part) {
        let mut bundles = vec![Vec::new(); leader.slots.len()];
        for member in self.parts.iter().filter(|part| part.leader == leader.leader) {
            for (bundle, slot) in bundles.iter_mut().zip(member.aligned_slots()) {
                bundle.push(coloring.solved.pieces[slot.index()].kind);
            }
        }
        let alike = bundles.iter().counts();
        if alike.len() == 1 {
            return;
        }
        if let Action::Symmetric | Action::Alternating = self.action(leader) {
            formula.numerator.push(Base::Factorial(bundles.len()), 1);
            for bundle in bundles.iter().unique() {
                formula.denominator.push(Base::Factorial(alike[bundle]), 1);
            }
        } else {
            let kinds = bundles.iter().unique().lean_sorted().collect_vec();
            let kind = |bundle| Kind::new(kinds.partition_point(|&other| other < bundle));
            let pieces = bundles.iter().map(|it| Piece { kind: kind(it), twist: 0 }).collect();
            let (solved, shown_twists) = (Position { pieces }, vec![1; kinds.len()]);
            let coloring = Coloring { solved, shown_twists, interchangeable: Vec::new() };
            self.add_number(&mut formula.numerator, self.of_part(leader).positions(&coloring));
        }
    }

    fn add_number(&self, product: &mut Product, number: BigUint) {
        if number <= MAX_PLAIN.into() {
            return product.push(Base::Number(number), 1);
        }
        for (prime, exponent) in self.prime_factors(&number).numerator.0 {
            product.push(prime, exponent);
        }
    }
}

impl Product {
    fn push(&mut self, base: Base, exponent: usize) {
        let is_one = match &base {
            Base::Number(number) => number.is_one(),
            Base::Factorial(of) => *of < 2,
        };
        match self.0.iter_mut().find(|(known, _)| *known == base) {
            Some((_, known)) => *known += exponent,
            None if is_one || exponent == 0 => {}
            None => self.0.push((base, exponent)),
        }
    }

    fn value(&self) -> BigUint {
        let power = |(base, exponent): &(Base, usize)| match base {
            Base::Number(number) => Pow::pow(number, *exponent),
            Base::Factorial(of) => factorial(*of).pow(*exponent),
        };
        self.0.iter().map(power).product()
    }
}

impl fmt::Display for Product {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        if self.0.is_empty() {
            return write!(out, "1");
        }
        for (index, (base, exponent)) in self.0.iter().enumerate() {
            let separator = if index == 0 { "" } else { " · " };
            match base {
                Base::Number(number) => write!(out, "{separator}{number}")?,
                Base::Factorial(of) => write!(out, "{separator}{of}!")?,
            }
            if *exponent > 1 {
                write!(out, "^{exponent}")?;
            }
        }
        Ok(())
    }
}

impl fmt::Display for Formula {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Self { numerator, denominator } = self;
        match denominator.0.len() {
            0 => write!(out, "{numerator}"),
            1 => write!(out, "{numerator} / {denominator}"),
            _ => write!(out, "{numerator} / ({denominator})"),
        }
    }
}
