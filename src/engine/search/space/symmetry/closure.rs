//! Lists a small permutation group, with its multiplication table.

use rustc_hash::FxHashMap;

/// A group whose elements are numbered breadth first from the identity.
pub(super) struct Closure {
    /// For each element after the identity: an earlier one, and the generator that leads from
    /// there.
    pub origins: Vec<(usize, usize)>,
    /// For each element, its product with each generator.
    steps: Vec<Vec<usize>>,
}

impl Closure {
    pub(super) fn trivial() -> Self {
        Self { origins: Vec::new(), steps: vec![Vec::new()] }
    }

    /// `None` if the group has more than `max_order` elements.
    pub(super) fn new(generators: &[&[u32]], max_order: usize) -> Option<Self> {
        let degree = generators.first().map_or(0, |generator| generator.len());
        let mut elements: Vec<Vec<u32>> = vec![(0..).take(degree).collect()];
        let mut numbers = FxHashMap::from_iter([(elements[0].clone(), 0)]);
        let (mut origins, mut steps) = (Vec::new(), Vec::new());
        while steps.len() < elements.len() {
            let from = steps.len();
            let step = |(index, generator): (usize, &&[u32])| {
                let product =
                    elements[from].iter().map(|&point| generator[point as usize]).collect();
                *numbers.entry(product).or_insert_with_key(|product| {
                    elements.push(product.clone());
                    origins.push((from, index));
                    elements.len() - 1
                })
            };
            steps.push(generators.iter().enumerate().map(step).collect());
            if elements.len() > max_order {
                return None;
            }
        }
        Some(Self { origins, steps })
    }

    /// Row by row: the row's element, followed by the column's.
    pub(super) fn products(&self) -> Vec<usize> {
        let mut products = Vec::new();
        for first in 0..self.steps.len() {
            let row = products.len();
            products.push(first);
            for &(parent, generator) in &self.origins {
                products.push(self.steps[products[row + parent]][generator]);
            }
        }
        products
    }
}
