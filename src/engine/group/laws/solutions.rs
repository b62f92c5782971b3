//! Counts the solutions of polynomial equations exactly, without visiting them all.
//!
//! Along the *straight* directions every polynomial changes at a constant rate, so there the count
//! is linear algebra. Only what is left is enumerated, and for a product of two sums that is the
//! two sums' values.

use itertools::Itertools;
use puzzengine_model::lean::LeanSorted;
use rustc_hash::FxHashMap;

use super::Ratio;
use super::modular::{WorkLimit, add_multiple};
use super::polynomial::{Monomial, Polynomial};
use super::span::Span;

/// The steps that it takes to evaluate `polynomials` once.
pub(super) fn work_for_a_point(polynomials: &[Polynomial]) -> usize {
    8 * polynomials.iter().map(|each| each.terms.len()).sum::<usize>()
}

/// The size of `space`, divided by the number of its members at which every polynomial is zero.
pub(super) fn cut(
    space: &Span,
    polynomials: &[Polynomial],
    budget: &mut WorkLimit,
) -> Option<Ratio> {
    let modulus = space.modulus();
    let point_work = work_for_a_point(polynomials);
    let values = |point: &[u32]| polynomials.iter().map(|each| each.value(point) as u32).collect();
    let straight = straight_directions(space, polynomials, budget)?;
    budget.spend(straight.rows().count() * point_work)?;
    let rates = Span::of(modulus, polynomials.len(), straight.rows().map(|row| values(row)));

    let mut monomials = polynomials.iter().flat_map(|each| each.terms.keys());
    let coefficients = |monomial| {
        polynomials.iter().map(|each| *each.terms.get(monomial).unwrap_or(&0) as u32).collect()
    };
    if monomials.all(|monomial| rates.contains(coefficients(monomial))) {
        // Whatever the values at a point, a straight direction leads from there to zero.
        return Some(rates.size().into());
    }

    let axes: Vec<(&Vec<u32>, u64)> = (0..space.width())
        .filter_map(|at| Some((space.row(at)?, space.choices(at) / straight.choices(at))))
        .filter(|&(_, length)| length > 1)
        .collect();
    let cosets = axes.iter().try_fold(1usize, |all, axis| all.checked_mul(axis.1 as usize))?;
    budget.spend(cosets.checked_mul(point_work + axes.len() * space.width())?)?;
    let solvable = (0..cosets as u64).filter(|&(mut number)| {
        let mut point = vec![0; space.width()];
        for &(row, length) in &axes {
            add_multiple(&mut point, row, number % length, modulus);
            number /= length;
        }
        rates.contains(values(&point))
    });
    Some(Ratio::new(rates.size() * cosets, solvable.count().into()))
}

/// The members of `space` that leave every first difference of every polynomial unchanged.
///
/// A difference changes linearly along the directions that leave all higher differences unchanged,
/// so these are found from the highest order down, by one kernel for each order.
fn straight_directions(
    space: &Span,
    polynomials: &[Polynomial],

    budget: &mut WorkLimit,
) -> Option<Span> {
    let mut straight = space.clone();
    for order in (1..polynomials.iter().map(Polynomial::degree).max()?).rev() {
        let mut differences: FxHashMap<(usize, Monomial), Vec<(Monomial, u64)>> = <_>::default();
        for (number, polynomial) in polynomials.iter().enumerate() {
            for (monomial, &factor) in polynomial.terms.iter().filter(|t| t.0.degree() > order) {
                for (by, rest) in monomial.splits(order) {
                    differences.entry((number, by)).or_default().push((rest, factor));
                }
            }
        }
        let distinct = differences.into_values().lean_sorted().dedup();
        let differences =
            distinct.map(|terms| Polynomial::new(space.modulus(), terms)).collect_vec();
        let (rank, point_work) = (straight.rows().count(), work_for_a_point(&differences));
        budget.spend(rank * (point_work + rank * (differences.len() + space.width()) / 4))?;
        let image =
            |row: &Vec<u32>| differences.iter().map(|each| each.value(row) as u32).collect();
        straight = straight.kernel(straight.rows().map(image).collect());
    }
    Some(straight)
}
