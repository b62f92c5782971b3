//! What is proven of each class of cosets.
//!
//! A position is as far as its symmetric images, which mostly lie in other cosets. So a coset may *rely*
//! on those that earlier passes have bounded, and need not solve a position that has an image there. Its
//! entry has a digest of all that it could rely on, and counts only while the ledger has just those.

use std::collections::BTreeMap;

use itertools::Itertools;
use puzzengine_model::Position;
use puzzengine_search::cosets::{Cosets, Covered, Way};
use puzzengine_search::store::fingerprint;

pub(super) struct Ledger {
    /// For each class, the least bound.
    pub best: Vec<Option<Outcome>>,
    accepted: Vec<Outcome>,
    /// That of the pass which was asked for last.
    support: Support,
    /// The greatest that any entry has.
    pub pass: u32,
    pub effort: u32,
}

#[derive(Clone, Copy)]
pub(super) struct Outcome {
    pub bound: usize,
    pub pass: u32,
    /// The positions that were solved, and those that have an image in another coset.
    pub solved: usize,
    pub elsewhere: usize,
    class: usize,
    name: u64,
}

/// What the cosets of one pass may rely on.
#[derive(Clone, Default)]
pub(super) struct Support {
    pass: u32,
    /// For each class, the least bound of an earlier pass.
    bounds: Vec<usize>,
    /// For each bound, the sum of the names of the cosets that have it.
    sums: BTreeMap<usize, u64>,
}

impl Support {
    /// Whether an image of `position` is known to lie within `level`.
    pub(super) fn has(&self, cosets: &Cosets, position: &Position, level: usize) -> bool {
        self.sums.range(..=level).next().is_some()
            && cosets.classes_of_images(position).any(|class| self.bounds[class] <= level)
    }

    pub(super) fn digest(&self, level: usize) -> String {
        format!(
            "{:016x}",
            self.sums.range(..=level).fold(0, |all: u64, it| all.wrapping_add(*it.1))
        )
    }
}

impl Ledger {
    pub(super) fn new(classes: usize) -> Self {
        Self {
            best: vec![None; classes],
            accepted: Vec::new(),
            support: Support::default(),
            pass: 0,
            effort: 0,
        }
    }

    pub(super) fn support(&mut self, pass: u32) -> &Support {
        if self.support.pass != pass {
            let mut support =
                Support { pass, bounds: vec![usize::MAX; self.best.len()], sums: BTreeMap::new() };
            for earlier in
                self.accepted.iter().filter(|it| it.pass < pass).unique_by(|it| (it.name, it.bound))
            {
                let (bound, sum) = (
                    &mut support.bounds[earlier.class],
                    support.sums.entry(earlier.bound).or_default(),
                );
                (*bound, *sum) = (earlier.bound.min(*bound), sum.wrapping_add(earlier.name));
            }
            self.support = support;
        }
        &self.support
    }

    /// Takes in an entry of this `class` and `bound`. Entries come by rising pass. False if it relies on
    /// other cosets than the ledger has.
    pub(super) fn add(&mut self, class: usize, bound: usize, covered: &Covered) -> bool {
        let &Covered {
            coset: Way { ref terms, goal },
            pass,
            effort,
            spread,
            elsewhere,
            ref relies_on,
            ..
        } = covered;
        if elsewhere > 0 && *relies_on != self.support(pass).digest(spread) {
            return false;
        }
        let name = fingerprint((&terms[..], goal)) as u64;
        let outcome = Outcome { bound, pass, solved: covered.left.len(), elsewhere, class, name };
        self.best[class] = Some(self.best[class].filter(|it| it.bound <= bound).unwrap_or(outcome));
        self.accepted.push(outcome);
        (self.pass, self.effort) = (self.pass.max(pass), self.effort.max(effort));
        true
    }

    pub(super) fn bound(&self, class: usize) -> usize {
        self.best[class].map_or(usize::MAX, |it| it.bound)
    }
}
