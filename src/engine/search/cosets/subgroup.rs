//! Subgroups that some of the terms make, and the search for a good one.

use fastrand::Rng;
use itertools::Itertools;
use num_traits::ToPrimitive;
use puzzengine_group::{Cells, Group, Place};
use puzzengine_model::{Coloring, Control, Position, Slot, Stop, Transformation};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Coset, MAX_COSETS, Way};
use crate::analysis::Job;
use crate::problem::Problem;
use crate::space::Symmetry;

/// The search builds at most about so many groups.
const MAX_GROUPS: usize = 2000;
/// If leaving some terms out makes the same group, so many further sets are left out too.
const MAX_FURTHER_CUTS: usize = 3;
/// Of a term of a higher order, only the inverse is looked for among the terms.
const MAX_ORDER: usize = 256;

pub(super) struct Subgroup {
    /// The numbers of all the terms that lie in it, in ascending order.
    pub terms: Vec<usize>,
    pub effects: Vec<Transformation>,
    pub group: Group,
    pub places: Vec<Place>,
}

impl Subgroup {
    pub(super) fn new(problem: &Problem, generators: &[usize]) -> Self {
        let (twists, all) = (&problem.reduced.twists, &problem.metrics[0].effects);
        let of = |terms: &[usize]| terms.iter().map(|&term| all[term].clone()).collect_vec();
        let group = Group::new(twists, &of(generators));
        let terms = all.iter().positions(|effect| group.contains(effect)).collect_vec();
        let effects = of(&terms);
        Self { places: Cells::of(twists, &effects).places().to_vec(), terms, effects, group }
    }

    pub(super) fn has(&self, term: usize) -> bool {
        self.terms.binary_search(&term).is_ok()
    }

    /// That of `position`, which `way` solves, as if it had no symmetric copies.
    pub(super) fn coset(&self, problem: &Problem, position: Position, way: Way) -> Coset {
        let size = self.group.positions(&seen_from(problem, &position));
        Coset { position, way, size: size.to_u64().unwrap_or(u64::MAX), copies: 1 }
    }

    /// Those of the job's symmetries that turn its terms into each other. They are never sought apart:
    /// where not all are listed, a position's images must still lie in each coset of their classes.
    pub(super) fn symmetries<'a>(&self, job: &'a Job) -> Vec<&'a Symmetry> {
        let (reduced, all) = (&job.problem().reduced, job.symmetries());
        let sample = job.random_position(&mut Rng::with_seed(0));
        let keeps = |symmetry: &Symmetry| {
            let later = self.effects.iter().map(|effect| symmetry.after(effect));
            let by_image = later.into_group_map_by(|both| both.apply(&sample));
            self.effects.iter().map(|effect| symmetry.before(effect)).all(|both| {
                by_image
                    .get(&both.apply(&sample))
                    .into_iter()
                    .flatten()
                    .any(|it| it.does_as(&both, reduced))
            })
        };
        let kept = all.subgroup_within(&all.elements().iter().map(keeps).collect_vec());
        kept.into_iter().map(|number| &all.elements()[number]).collect()
    }

    /// Whether it takes `position` to `other`.
    pub(super) fn joins(&self, problem: &Problem, position: &Position, other: &Position) -> bool {
        self.group.reach(&seen_from(problem, position), other).is_some()
    }
}

/// The problem's coloring, with `position` as the solved one.
pub(super) fn seen_from(problem: &Problem, position: &Position) -> Coloring {
    Coloring { solved: position.clone(), ..problem.reduced.coloring.clone() }
}

/// Proper subgroups, those with the most terms first: the more sequences a subgroup has of each
/// length, the farther a mark spreads.
pub(super) struct Candidates<'a> {
    problem: &'a Problem,
    samples: Vec<Position>,
    positions: f64,
    /// Sets of terms that are worth leaving out together.
    cuts: Vec<Vec<usize>>,
    /// The terms whose subgroups have yet to be put into `open`.
    parent: Vec<usize>,
    open: Vec<(Subgroup, Coset)>,
    /// The terms that lie in the group of each set that has been tried.
    closures: FxHashMap<Vec<usize>, Vec<usize>>,
    seen: FxHashSet<Vec<usize>>,
}

impl<'a> Candidates<'a> {
    /// `samples` are random ones of so many `positions`.
    pub(super) fn new(problem: &'a Problem, samples: Vec<Position>, positions: f64) -> Self {
        let parent = (0..problem.metrics[0].effects.len()).collect_vec();
        let (seen, closures) = (FxHashSet::from_iter([parent.clone()]), FxHashMap::default());
        let cuts = cuts(problem);
        Self { problem, samples, positions, cuts, parent, open: Vec::new(), closures, seen }
    }

    /// The next one, and the largest of the samples' cosets. Its way is left empty.
    pub(super) fn next(&mut self, control: &Control) -> Result<Option<(Subgroup, Coset)>, Stop> {
        let parent = std::mem::take(&mut self.parent);
        let cuts = self.cuts.iter().filter(|cut| cut.iter().any(|term| parent.contains(term)));
        let cuts = cuts.cloned().collect_vec();
        for first in 0..cuts.len() {
            let mut terms = parent.clone();
            for cut in cuts.iter().cycle().skip(first).take(1 + MAX_FURTHER_CUTS) {
                control.go_on()?;
                terms.retain(|term| !cut.contains(term));
                if self.offer(&terms).is_none_or(|closure| *closure != parent) {
                    break;
                }
            }
        }
        let best = self.open.iter().position_max_by_key(|(it, coset)| (it.terms.len(), coset.size));
        let best = best.map(|best| self.open.remove(best));
        self.parent = best.as_ref().map(|it| it.0.terms.clone()).unwrap_or_default();
        Ok(best)
    }

    /// Makes a candidate of the group of `terms`, and gives all the terms that lie in that.
    fn offer(&mut self, terms: &[usize]) -> Option<&Vec<usize>> {
        if !self.closures.contains_key(terms)
            && !terms.is_empty()
            && self.closures.len() < MAX_GROUPS
        {
            let subgroup = Subgroup::new(self.problem, terms);
            self.closures.insert(terms.to_vec(), subgroup.terms.clone());
            if self.seen.insert(subgroup.terms.clone()) {
                let coset = |sample: &Position| {
                    subgroup.coset(self.problem, sample.clone(), Way { terms: Vec::new(), goal: 0 })
                };
                let largest = self.samples.iter().map(coset).max_by_key(|it| it.size)?;
                if largest.size > 1 && self.positions <= MAX_COSETS as f64 * largest.size as f64 {
                    self.open.push((subgroup, largest));
                }
            }
        }
        self.closures.get(terms)
    }
}

/// The terms that touch each slot, and the powers of each term that are no powers of one of them.
fn cuts(problem: &Problem) -> Vec<Vec<usize>> {
    let effects = &problem.metrics[0].effects;
    let slots = (0..problem.reduced.twists.len()).map(Slot::new);
    let touching = slots.map(|slot| effects.iter().positions(|it| it.touches(slot)).collect_vec());
    let numbers = effects.iter().zip(0..).into_group_map();
    let among = |powers: &mut dyn Iterator<Item = Transformation>| {
        powers.filter_map(|it| numbers.get(&it)).flatten().copied().sorted().dedup().collect_vec()
    };
    let of_term = |effect: &Transformation| match effect.order().to_usize() {
        Some(order @ ..=MAX_ORDER) => {
            let other_than = |step: usize| {
                let amounts = (1..order).filter(|amount| !amount.is_multiple_of(step));
                among(&mut amounts.map(|amount| effect.power(amount as i64)))
            };
            (2..=order).rev().filter(|&step| order.is_multiple_of(step)).map(other_than).collect()
        }
        _ => vec![among(&mut [effect.clone(), effect.inverse()].into_iter())],
    };
    effects.iter().flat_map(of_term).chain(touching).unique().collect()
}
