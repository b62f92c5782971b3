//! Looks for laws, the cheapest first, until they leave nothing to explain.

use std::sync::Arc;

use itertools::Itertools;
use num_integer::gcd;
use num_traits::{One, Zero};
use puzzengine_model::lean::LeanSorted;

use super::Ratio;
use super::formula::Formula;
use super::law::{Law, Rule};
use super::modular::{WorkLimit, primes};
use super::polynomial::{MAX_DEGREE, Polynomial};
use super::reading::Reading;
use super::readings::Readings;
use super::scene::Scene;
use super::system::{Finding, System};
use super::wording::Wording;

/// The steps for the linear laws of one prime: enough for a grid of 45 × 45 lights.
const LINEAR_WORK: u64 = 4_000_000_000;
/// The steps for each later stage and prime. A step takes a nanosecond or less.
pub(super) const STAGE_WORK: u64 = 200_000_000;
/// Laws of different primes are joined only up to this modulus, which keeps products in 64 bits.
const MAX_JOINED_MODULUS: u64 = 1 << 28;

/// The note under a law that holds a sum to 0, and not to whatever value it has.
pub(super) const LINKED: &str = "a move keeps the value 0, but may change other values";

/// The laws found so far.
pub(super) struct Derivation {
    readings: Readings,
    systems: Vec<System>,
    findings: Vec<Finding>,
    /// The arrangements that obey them, divided by the positions. `None` if they cannot be counted.
    pub left: Option<Ratio>,
}

impl Derivation {
    /// `ratio` is the arrangements divided by the positions, and `work` the steps for a stage.
    pub(super) fn new(scene: &Scene, ratio: &Ratio, work: u64) -> Self {
        let readings = Readings::new(scene);
        let free =
            readings.orientations.iter().fold(ratio.clone(), |left, rule| left / rule.factor());
        let mut this = Self { readings, systems: Vec::new(), findings: Vec::new(), left: None };
        this.find_sums(&free);
        if this.is_open() && this.readings.add_classes(scene, &mut WorkLimit(work)) {
            this.find_sums(&free);
        }
        this.stage(|system, _| system.linked_sums(&mut WorkLimit(work)).into_iter().collect());
        for degree in 2..=MAX_DEGREE {
            this.stage(|system, left| system.products(degree, left, &mut WorkLimit(work)));
        }
        this
    }

    fn is_open(&self) -> bool {
        self.left.as_ref().is_some_and(|left| !left.is_one())
    }

    /// Starts afresh, with the linear laws of every prime.
    fn find_sums(&mut self, ratio: &Ratio) {
        (self.systems, self.findings, self.left) = (Vec::new(), Vec::new(), Some(ratio.clone()));
        let moduli = self.readings.list.iter().map(|reading| reading.modulus).lean_sorted().dedup();
        for prime in moduli.flat_map(primes).lean_sorted().dedup() {
            if self.is_open() {
                let mut system = System::new(&self.readings, prime);
                self.record(system.sums(&mut WorkLimit(LINEAR_WORK)));
                self.systems.push(system);
            }
        }
    }

    /// Runs `find` for each prime that divides what is left.
    fn stage(&mut self, find: impl Fn(&mut System, &Ratio) -> Vec<Finding>) {
        for number in 0..self.systems.len() {
            let system = &mut self.systems[number];
            if let Some(left) =
                self.left.as_ref().filter(|it| (it.numer() % system.prime()).is_zero())
            {
                let found = find(system, left);
                self.record(found);
            }
        }
    }

    fn record(&mut self, found: Vec<Finding>) {
        for finding in found {
            self.left = self.left.take().zip(finding.factor.as_ref()).map(|(left, by)| left / by);
            // A factor depends on the earlier laws of its prime, so a law must not pass those.
            let apart = |known: &&mut Finding| {
                gcd(known.polynomials[0].modulus, finding.polynomials[0].modulus) == 1
            };
            let passable = self.findings.iter_mut().rev().take_while(apart);
            match passable.filter(|known| are_halves(known, &finding)).last() {
                Some(known) => {
                    known.polynomials[0] = known.polynomials[0].combined(&finding.polynomials[0]);
                    known.factor = known.factor.take().zip(finding.factor).map(|(a, b)| a * b);
                }
                None => self.findings.push(finding),
            }
        }
    }

    /// The rules of orientation, and then the equations in the order in which they were counted.
    pub(super) fn laws(self, scene: &Scene) -> Vec<Law> {
        let wording = || Wording::new(scene, &self.readings);
        let mut laws = Vec::new();
        for rule in self.readings.orientations.iter().filter(|rule| !rule.factor().is_one()) {
            let (statement, definitions) = wording().orientation(rule);
            let (factor, rule) = (Some(rule.factor()), Rule::Orientation(Arc::clone(rule)));
            laws.push(Law { statement, definitions, factor, rule });
        }
        let readings: Arc<[Reading]> = self.readings.list.as_slice().into();
        for Finding { polynomials, factor, linked } in self.findings {
            let formulas =
                polynomials.iter().map(|it| Formula::new(it, &readings, scene)).collect_vec();
            let (statement, mut definitions) = wording().equations(&formulas);
            definitions.extend(linked.then(|| LINKED.into()));
            let rule = Rule::Zero(formulas, Arc::clone(&readings));
            laws.push(Law { statement, definitions, factor, rule });
        }
        laws
    }
}

/// Whether two laws of different primes read as one, because their leading terms are alike.
fn are_halves(known: &Finding, new: &Finding) -> bool {
    let unlinked = !known.linked && !new.linked;
    let (known, new) = (&known.polynomials[0], &new.polynomials[0]);
    let top = |of: &Polynomial| of.top().map(|term| term.0).collect_vec();
    unlinked && known.modulus * new.modulus <= MAX_JOINED_MODULUS && top(known) == top(new)
}
