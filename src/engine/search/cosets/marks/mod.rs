//! Finds the positions of one coset that lie near a goal, by meeting in the middle.
//!
//! A solution is an *opening*, and then the solution of a position in a *sphere* around the goals. A
//! mark is that position with the opening undone. Spheres and openings are listed once, and `join`
//! finds the pairs whose mark suits a coset. An opening that starts with one of the subgroup's terms
//! is not needed, since spreading finds its marks.

mod chosen;
mod join;
mod openings;
mod pairing;
mod sphere;
mod task;

pub(super) use join::Marks;
pub(super) use task::Batch;

use std::sync::Arc;

use itertools::Itertools;
use puzzengine_model::{Control, Slot, Stop};
use rustc_hash::FxHashMap;

use super::Coset;
use super::subgroup::Subgroup;
use super::zigzag::Layout;
use crate::engines::DijkstraSearch;
use crate::keys::{KeySet, Packing};
use crate::problem::Problem;
use chosen::Choices;
use openings::{Opener, Openings};
use pairing::Pairing;
use sphere::{Features, Sphere};

/// Openings are made longer while they are at most so many times as many as the near positions.
const OPENINGS_EACH: f64 = 200.0;
/// More than these are slower to go through than a larger sphere.
const MAX_OPENINGS: usize = 12_000_000;
/// What a key takes in its search and in its list, besides its words.
const KEY_BYTES: u64 = 72;

/// The spheres and openings of every level so far.
pub(super) struct Marker {
    features: Features,
    /// The slots in which a mark is tested, in the order of the tests.
    tested: Vec<Slot>,
    opener: Opener,
    choices: Choices,
    near: Half<Sphere>,
    far: Half<Openings>,
    /// For each level, what makes its marks.
    levels: Vec<Vec<Pairing>>,
}

/// One of the two searches that meet.
struct Half<T> {
    search: DijkstraSearch,
    /// It has all keys that cost up to this, when `offset` is added to their costs.
    radius: usize,
    offset: usize,
    /// Its size before the last growth, and the most that it may have. That is 0 once it has failed.
    before: usize,
    most: usize,
    lists: FxHashMap<usize, Arc<T>>,
}

impl<T> Half<T> {
    fn new(problem: Problem, offset: usize, most: usize, control: &Control) -> Self {
        let search = DijkstraSearch::new(problem, most, control);
        Self { search, radius: 0, offset, before: 1, most, lists: FxHashMap::default() }
    }

    fn len(&self) -> f64 {
        self.search.keys().len() as f64
    }

    fn next_len(&self) -> f64 {
        self.len() * self.len() / self.before as f64
    }

    /// False if there is no room.
    fn grow(&mut self, has_free_terms: bool) -> Result<bool, Stop> {
        if self.next_len() > self.most as f64 {
            return Ok(false);
        }
        let before = self.search.keys().len();
        match self.reach(self.radius + 1, has_free_terms) {
            Err(Stop::OutOfMemory) => self.most = 0,
            grown => (self.radius, self.before) = grown.map(|()| (self.radius + 1, before))?,
        }
        Ok(self.most > 0)
    }

    /// Going on from a level finds the next one, but for what free terms make of that.
    fn reach(&mut self, radius: usize, has_free_terms: bool) -> Result<(), Stop> {
        let settled = radius.checked_sub(self.offset + usize::from(!has_free_terms));
        settled.map_or(Ok(()), |depth| self.search.settle(depth as u64))
    }

    /// What `make` makes of the numbers of the keys of this `cost`.
    fn list(&mut self, cost: usize, make: impl FnOnce(&DijkstraSearch, Vec<u32>) -> T) -> Arc<T> {
        let Self { search, offset, lists, .. } = self;
        let list = lists.entry(cost).or_insert_with(|| {
            let numbers = 0..search.keys().len() as u32;
            let has_cost =
                |&it: &u32| search.cost(it).checked_add(*offset as u64) == Some(cost as u64);
            Arc::new(make(search, numbers.filter(has_cost).collect()))
        });
        Arc::clone(list)
    }
}

impl Marker {
    /// Whether its tests can be numbered in 16 bits.
    pub(super) fn suits(problem: &Problem) -> bool {
        let spots: u64 = problem.reduced.twists.iter().map(|&twists| u64::from(twists)).sum();
        let slots = problem.reduced.twists.len() as u64;
        spots * slots + problem.metrics[0].effects.len() as u64 <= u64::from(u16::MAX / 2)
    }

    pub(super) fn new(problem: &Problem, subgroup: &Subgroup, control: &Control) -> Self {
        let (features, tested) = (Features::new(problem), tested_slots(problem, subgroup));
        let (opener, undone, offset) = Opener::new(problem, subgroup);
        let most = |packing: &Packing, more: usize| {
            let each = KEY_BYTES + 2 * KeySet::bytes_each(packing.words()) + more as u64;
            (control.room() / 4 / each) as usize
        };
        let most_near = most(&features.packing, 16 * features.words).max(problem.goals.len());
        let most_far = most(&opener.packing, 4 * tested.len()).min(MAX_OPENINGS);
        let most_far = most_far.max(undone.goals.len());
        let near = Half::new(problem.clone(), 0, most_near, control);
        let far = Half::new(undone, offset, most_far, control);
        let choices = Choices::new(control.room() / 2);
        Self { features, tested, opener, choices, near, far, levels: Vec::new() }
    }

    fn pairs_within(&self, depth: usize) -> f64 {
        let pairings = self.levels[..=depth].iter().flatten();
        pairings.map(|it| it.sphere.len() as f64 * it.openings.len() as f64).sum()
    }

    /// The greatest depth, up to `most`, that fits and has no more than so many `pairs`.
    pub(super) fn deepest(
        &mut self,
        problem: &Problem,
        layout: Option<&Layout>,
        pairs: f64,
        most: usize,
    ) -> Result<usize, Stop> {
        while self.levels.len() <= most {
            let expected = match self.levels.len() {
                len @ 2.. => self.pairs_within(len - 1).powi(2) / self.pairs_within(len - 2),
                _ => 0.0,
            };
            if expected > pairs || !self.add_level(problem, layout)? {
                break;
            }
        }
        let depths = 0..self.levels.len().min(most + 1);
        Ok(depths.rev().find(|&depth| self.pairs_within(depth) <= pairs).unwrap_or(0))
    }

    /// False if there is no room for it.
    fn add_level(&mut self, problem: &Problem, layout: Option<&Layout>) -> Result<bool, Stop> {
        let Self { features, tested, opener, near, far, levels, .. } = self;
        let (level, has_free) = (levels.len(), problem.metrics[0].has_free_terms());
        let has_room = match level {
            0 => near.reach(0, has_free).map(|()| true)?,
            _ if far.next_len() <= OPENINGS_EACH * near.len() => {
                far.grow(has_free)? || near.grow(has_free)?
            }
            _ => near.grow(has_free)? || far.grow(has_free)?,
        };
        // A costly term can lead from outside the radius to well within it.
        let depths = if far.radius == 0 { 1 } else { problem.greatest_cost().max(1) };
        let distances = (0..=near.radius).rev().take(depths);
        let distances = distances.filter(|&it| it < level || far.radius == 0).collect_vec();
        let has_room = has_room
            && match far.reach(level - distances[distances.len() - 1], has_free) {
                Err(Stop::OutOfMemory) => {
                    (far.most, near.most) = (0, 0);
                    false
                }
                reached => reached.map(|()| true)?,
            };
        if has_room {
            let pairing = |distance: usize| {
                let sphere = near.list(distance, |search, numbers| {
                    Sphere::new(problem, features, layout, search, (distance, &numbers))
                });
                let openings = far.list(level - distance, |search, numbers| {
                    let numbers = (distance < level).then_some(&numbers[..]);
                    opener.openings(features, tested, layout, search, numbers)
                });
                pairing::pairing(problem, features, tested, sphere, openings)
            };
            levels.push(distances.into_iter().map(pairing).collect());
        }
        Ok(has_room)
    }

    /// Those of `coset` within `depth`, which has been prepared.
    pub(super) fn marks<'a>(
        &'a self,
        problem: &'a Problem,
        subgroup: &Subgroup,
        coset: &Coset,
        depth: usize,
    ) -> Marks<'a> {
        Marks::new(self, problem, &subgroup.places, &coset.position, depth)
    }
}

/// All but those of each component's largest cell, whose pieces are whichever the others leave. Twists
/// that the subgroup keeps are tested there too.
fn tested_slots(problem: &Problem, Subgroup { places, .. }: &Subgroup) -> Vec<Slot> {
    let of_component = |slots: &[Slot]| {
        let cells = slots.iter().map(|slot| places[slot.index()].cell);
        let sizes = cells.clone().counts();
        let largest = cells.max_by_key(|cell| sizes[cell]).filter(|cell| sizes[cell] > 1);
        let is_tested = |slot: &Slot| {
            let place = places[slot.index()];
            Some(place.cell) != largest || place.modulus > 1
        };
        slots.iter().copied().filter(is_tested).collect_vec()
    };
    problem.reduced.components.iter().flat_map(|it| of_component(&it.slots)).collect()
}
