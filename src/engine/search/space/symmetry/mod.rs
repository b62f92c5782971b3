//! The symmetries of a reduced puzzle, found from its moves: renamings of slots, twists and colors
//! that keep the solved coloring and the terms. Rotations and mirror images are among them.
//!
//! `encoding` states the reduced puzzle and its terms as a colored hypergraph, whose automorphisms
//! are exactly the symmetries. `hypergraph` finds generators of those, and `closure` lists the
//! group.

mod classes;
mod closure;
mod element;
mod encoding;
mod hypergraph;
mod irregular;
mod renaming;
mod terms;
#[cfg(test)]
mod tests;

use itertools::Itertools;
use puzzengine_model::{Coloring, Position, Transformation};

use super::ReducedPuzzle;
use closure::Closure;
use encoding::Encoding;
use hypergraph::Vertex;
use terms::Terms;

pub use element::Symmetry;
pub use irregular::Irregular;
pub use renaming::Renaming;

/// The most symmetries that are listed.
const MAX_ORDER: usize = 256;

/// A group of symmetries of a reduced puzzle and its metrics.
///
/// Two maps that do the same to every term and goal do the same to every reachable position, so they are
/// one symmetry. On positions that cannot be reached, a product may differ from its factors done
/// one after the other.
#[derive(Clone, Debug)]
pub struct Symmetries {
    elements: Vec<Symmetry>,
    /// Row by row, the index of each product.
    products: Vec<usize>,
    is_whole: bool,
}

impl Symmetries {
    /// The symmetries that keep the terms of each of `metrics`, or a subgroup where there are very
    /// many or they take too long to find.
    pub fn find(reduced: &ReducedPuzzle, metrics: &[Vec<Transformation>]) -> Self {
        Self::of_terms(reduced, &Terms::new(reduced, metrics), true)
    }

    /// Unless it `is_colored`, only the maps of slots and twists mean anything.
    fn of_terms(reduced: &ReducedPuzzle, terms: &Terms, is_colored: bool) -> Self {
        let none = || Self::generated(reduced, terms, Vec::new(), false);
        let Some(encoding) = Encoding::new(reduced, terms, is_colored) else { return none() };
        let too_many = |maps: &[Vec<Vertex>]| {
            let effects = maps.iter().map(|map| &map[..terms.len()]).collect_vec();
            Closure::new(&effects, MAX_ORDER).is_none()
        };
        let found = encoding.graph.automorphisms(terms.len(), too_many);
        let generators = found.generators.iter().map(|map| encoding.symmetry(map)).collect();
        let is_whole = found.are_all && encoding.has_all_units;
        let group = Self::generated(reduced, terms, generators, is_whole);
        let coloring = &reduced.coloring;
        let holds = |each: &Symmetry| each.fixes(&coloring.solved) && each.holds(coloring, terms);
        if !is_colored || group.elements.iter().all(holds) { group } else { none() }
    }

    /// The identity alone.
    pub fn trivial(reduced: &ReducedPuzzle, metrics: &[Vec<Transformation>]) -> Self {
        Self::generated(reduced, &Terms::new(reduced, metrics), Vec::new(), false)
    }

    /// As much of the group of `generators` as can be listed.
    fn generated(
        reduced: &ReducedPuzzle,
        terms: &Terms,
        generators: Vec<Symmetry>,
        are_all: bool,
    ) -> Self {
        let then =
            |first: &Symmetry, second: &Symmetry| first.then(second, &reduced.coloring, terms);
        let (mut kept, mut is_whole) = (Vec::<Symmetry>::new(), are_all);
        let mut closure = Closure::trivial();
        for generator in &generators {
            // A small power of a generator may fit where the generator does not.
            let next = |power: &Symmetry| Some(then(power, generator));
            for power in std::iter::successors(Some(generator.clone()), next).take(8) {
                let maps = kept.iter().chain([&power]).map(Symmetry::effect_images).collect_vec();
                if let Some(larger) = Closure::new(&maps, MAX_ORDER) {
                    closure = larger;
                    kept.push(power);
                    break;
                }
                is_whole = false;
            }
        }
        let degree = kept.first().map_or(terms.len(), |each| each.effect_images().len());
        let identity = Renaming::identity(&reduced.coloring);
        let mut elements = vec![Symmetry::new(identity, (0..).take(degree).collect(), terms)];
        for &(parent, generator) in &closure.origins {
            elements.push(then(&elements[parent], &kept[generator]));
        }
        Self { elements, products: closure.products(), is_whole }
    }

    /// The identity comes first.
    pub fn elements(&self) -> &[Symmetry] {
        &self.elements
    }

    /// What each element makes of `position`, in its canonical recoloring.
    pub fn images<'a>(
        &'a self,
        coloring: &'a Coloring,
        position: &'a Position,
    ) -> impl Iterator<Item = Position> + 'a {
        self.elements.iter().map(|it| coloring.canonical(it.apply(position)))
    }

    pub fn order(&self) -> usize {
        self.elements.len()
    }

    /// Whether it is proven that the reduced puzzle has no further symmetries.
    pub fn is_whole(&self) -> bool {
        self.is_whole
    }

    /// The element that does `first`, and then `second`.
    pub fn product(&self, first: usize, second: usize) -> usize {
        self.products[first * self.order() + second]
    }

    /// A large subgroup of the elements that are `allowed`, with the identity first.
    pub fn subgroup_within(&self, allowed: &[bool]) -> Vec<usize> {
        let (mut kept, mut generators) = (vec![0], Vec::new());
        for candidate in (0..self.order()).filter(|&index| allowed[index]) {
            if kept.contains(&candidate) {
                continue;
            }
            generators.push(candidate);
            let (mut larger, mut next) = (kept.clone(), 0);
            let mut is_listed = vec![false; self.order()];
            larger.iter().for_each(|&element| is_listed[element] = true);
            while let Some(&element) = larger.get(next).filter(|&&element| allowed[element]) {
                let products = generators.iter().map(|&generator| self.product(element, generator));
                larger.extend(products.filter(|&it| !std::mem::replace(&mut is_listed[it], true)));
                next += 1;
            }
            if next == larger.len() {
                kept = larger;
            } else {
                generators.pop();
            }
        }
        kept
    }

    pub fn inverse(&self, element: usize) -> usize {
        let undoes = |&other: &usize| self.product(element, other) == 0;
        (0..self.order()).find(undoes).expect("the elements are a group")
    }
}
