//! Finds every coset, by random steps out of those that are known, until their sizes add up to the
//! count.

use std::ops::RangeInclusive;

use fastrand::Rng;
use itertools::Itertools;
use num_bigint::BigUint;
use num_traits::ToPrimitive;
use puzzengine_group::{arrangements, merged_kinds};
use puzzengine_model::lean::par_map;
use puzzengine_model::{Control, Kind, Piece, Position, Transformation};
use rustc_hash::FxHashMap;

use super::subgroup::{Subgroup, seen_from};
use super::{MAX_COSETS, NoCosets, Way};
use crate::analysis::Job;
use crate::keys::hash;
use crate::problem::Problem;
use crate::space::Symmetry;

/// A walk within a coset takes up to so many of the subgroup's terms between two tries to step out.
const WALK_TERMS: usize = 4;
/// Each round's walks are longer. The last cosets to be found are small, and are mostly next to other
/// small ones, so a walk's length goes inversely with its coset's size, within this range.
const WALK_WEIGHTS: RangeInclusive<f64> = 0.125..=16.0;
/// So many cosets are stepped out of at once.
const BATCH: usize = 256;
/// What a coset takes besides its position.
const COSET_BYTES: usize = 400;

/// All that a subgroup makes of one position.
#[derive(Clone, Debug)]
pub struct Coset {
    pub position: Position,
    /// It solves that position.
    pub way: Way,
    pub size: u64,
    /// The number of cosets that symmetries make of it, itself included.
    pub copies: u64,
}

pub(super) struct CosetList {
    pub classes: Vec<Coset>,
    pub bytes: u64,
    /// Whether some symmetries do not keep the subgroup.
    pub has_images_elsewhere: bool,
    /// Every coset, by a number that its positions share.
    by_fingerprint: FxHashMap<u64, Vec<Member>>,
    /// The class of the cosets that have the same in each cell, if they are all of one. It is far quicker.
    by_pattern: FxHashMap<u64, Option<usize>>,
    merged: Vec<Kind>,
    cosets: u64,
    positions: BigUint,
}

/// One coset of a class.
struct Member {
    position: Position,
    class: usize,
    /// Whether it has every arrangement with its fingerprint, which spares asking the group.
    is_whole: bool,
}

impl CosetList {
    /// The order of its classes depends on the problem and the subgroup alone.
    pub(super) fn new(job: &Job, subgroup: &Subgroup, control: &Control) -> Result<Self, NoCosets> {
        let (problem, symmetries) = (job.problem(), &subgroup.symmetries(job));
        let mut list = Self {
            classes: Vec::new(),
            bytes: 0,
            has_images_elsewhere: symmetries.len() < job.symmetries().order(),
            by_fingerprint: FxHashMap::default(),
            by_pattern: FxHashMap::default(),
            merged: merged_kinds(&problem.reduced.coloring),
            cosets: 0,
            positions: BigUint::ZERO,
        };
        let undoing = problem.metrics[0].effects.iter().map(Transformation::inverse).collect_vec();
        let exits = (0..undoing.len()).filter(|&term| !subgroup.has(term)).collect_vec();
        let goals = problem.goals.iter().cloned().zip(0..);
        let mut found = goals.map(|(it, goal)| (it, Way { terms: Vec::new(), goal })).collect_vec();
        let (mut next, mut round) = (0, 1);
        loop {
            for (position, way) in found {
                list.add(problem, subgroup, symmetries, position, way);
                control.hold(list.bytes)?;
            }
            if list.positions == *job.positions() {
                return Ok(list);
            } else if list.positions > *job.positions() || exits.is_empty() {
                return Err(NoCosets::Miscounted);
            } else if list.cosets > MAX_COSETS {
                return Err(NoCosets::NoSubgroup);
            } else if next == list.classes.len() {
                (next, round) = (0, round + 1);
            }
            control.go_on()?;
            let mean_size = list.positions.to_f64().unwrap_or(f64::MAX) / list.cosets as f64;
            let steps = |class: usize| {
                let (from, coloring) = (&list.classes[class], &problem.reduced.coloring);
                let rng = &mut Rng::with_seed((round << 32) + class as u64);
                let weight = mean_size / from.size as f64;
                let weight = weight.clamp(*WALK_WEIGHTS.start(), *WALK_WEIGHTS.end());
                let tries = exits.len() * (1 + ((round - 1) as f64 * weight) as usize);
                let (mut here, mut walk) = (from.position.clone(), Vec::new());
                let step = |&exit: &usize| {
                    let length = rng.usize(..=WALK_TERMS);
                    for &term in (0..length).filter_map(|_| rng.choice(&subgroup.terms)) {
                        here = coloring.apply(&here, &undoing[term]);
                        walk.push(term);
                    }
                    let position = coloring.canonical(coloring.apply(&here, &undoing[exit]));
                    list.find(problem, subgroup, &position).is_none().then(|| {
                        let terms =
                            [&exit].into_iter().chain(walk.iter().rev()).chain(&from.way.terms);
                        (position, Way { terms: terms.copied().collect(), goal: from.way.goal })
                    })
                };
                exits.iter().cycle().take(tries).filter_map(step).collect_vec()
            };
            let batch = next..list.classes.len().min(next + BATCH);
            next = batch.end;
            found = par_map(batch, steps).concat();
        }
    }

    /// Adds the class of `position`, if that is new.
    fn add(
        &mut self,
        problem: &Problem,
        subgroup: &Subgroup,
        symmetries: &[&Symmetry],
        position: Position,
        way: Way,
    ) {
        if self.find(problem, subgroup, &position).is_some() {
            return;
        }
        let (coloring, class) = (&problem.reduced.coloring, self.classes.len());
        let mut coset = Coset { copies: 0, ..subgroup.coset(problem, position, way) };
        let is_whole = coloring.interchangeable.is_empty()
            && arrangements(&seen_from(problem, &coset.position), &subgroup.effects)
                == coset.size.into();
        for symmetry in symmetries {
            let position = coloring.canonical(symmetry.apply(&coset.position));
            if self.find(problem, subgroup, &position).is_none() {
                self.bytes += (COSET_BYTES + 2 * size_of::<Piece>() * position.pieces.len()) as u64;
                let fingerprint = subgroup.group.fingerprint(coloring, &self.merged, &position);
                let pattern = self.pattern(problem, subgroup, &position);
                self.by_pattern.entry(pattern).or_insert(Some(class)).take_if(|it| *it != class);
                let alike = self.by_fingerprint.entry(fingerprint).or_default();
                alike.push(Member { position, class, is_whole });
                coset.copies += 1;
            }
        }
        self.cosets += coset.copies;
        self.positions += BigUint::from(coset.size) * coset.copies;
        self.classes.push(coset);
    }

    fn pattern(&self, problem: &Problem, subgroup: &Subgroup, position: &Position) -> u64 {
        let lying = subgroup.places.iter().zip(&position.pieces).map(|(place, piece)| {
            let residue = match problem.reduced.coloring.shown_twists[piece.kind.index()] {
                1 => 0,
                shown => place.residue(piece.twist, shown),
            };
            let kind = self.merged[piece.kind.index()].index() as u64;
            hash(&[u64::from(place.cell) << 40 ^ kind << 20 ^ u64::from(residue)])
        });
        lying.fold(0, u64::wrapping_add)
    }

    fn alike(&self, problem: &Problem, subgroup: &Subgroup, position: &Position) -> &[Member] {
        let fingerprint =
            subgroup.group.fingerprint(&problem.reduced.coloring, &self.merged, position);
        self.by_fingerprint.get(&fingerprint).map_or(&[], Vec::as_slice)
    }

    fn find(&self, problem: &Problem, subgroup: &Subgroup, position: &Position) -> Option<usize> {
        let holds = |member: &&Member| {
            member.is_whole || subgroup.joins(problem, &member.position, position)
        };
        Some(self.alike(problem, subgroup, position).iter().find(holds)?.class)
    }

    /// For a position that the terms reach, once all cosets are listed.
    pub(super) fn class_of(
        &self,
        problem: &Problem,
        subgroup: &Subgroup,
        position: &Position,
    ) -> Option<usize> {
        if let &Some(class) = self.by_pattern.get(&self.pattern(problem, subgroup, position))? {
            return Some(class);
        }
        match self.alike(problem, subgroup, position) {
            [only] => Some(only.class),
            _ => self.find(problem, subgroup, position),
        }
    }
}
