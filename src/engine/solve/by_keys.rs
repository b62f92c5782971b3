//! Solves by meeting in the middle with two keyed searches, where terms have costs or rules block
//! them.
//!
//! The search from the goals serves all positions. If it has radius `r` and the search from the
//! position has radius `f`, then every solution of at most `f + r + 1` has a term that leads from
//! within the second into the first.

use std::ops::ControlFlow;
use std::sync::Arc;

use puzzengine_model::lean::LeanSort;
use puzzengine_model::{Activity, Control, Metric, Position, Puzzle, Sequence, Stop};
use puzzengine_search::engines::{KeyedSearch, Levels, Search};
use puzzengine_search::keys::{Exits, Tools};
use puzzengine_search::problem::{Moves, StateSpace};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::listing::Visitor;
use crate::{Answer, Settings, SolveError, Unsolvable, corridor};

/// The search goes on beyond a limit of depth while it is this small, to learn if there is a
/// solution.
const DECIDING_POSITIONS: u64 = 1_000_000;
/// A level that would take a search to so many times its reach is given up.
const OVERSHOOT: u64 = 16;
/// The bytes in which a new search follows free terms, before it is known how far it may go.
const FIRST_BYTES: u64 = 1 << 22;
/// A walk that lists solutions may take so many nodes before the search from the goals grows.
const LEAST_LISTING_NODES: u64 = 10_000;

pub(crate) struct KeyedSolver {
    puzzle: Arc<Puzzle>,
    space: StateSpace,
    terms: Vec<Sequence>,
    forwards: Arc<Exits>,
    behind: KeyedSearch,
    goals: Vec<Vec<u64>>,
    greatest_cost: usize,
    has_target: bool,
    pub max_depth: Option<usize>,
    wanted: usize,
}

/// The positions after which each search goes no further.
#[derive(Clone, Copy)]
pub(crate) struct Reach {
    pub ahead: u64,
    pub behind: u64,
}

pub(crate) enum Meeting {
    Answered(Answer),
    /// The search gave up. The end of its reach counts as the end of its memory.
    TooFar {
        lower_bound: usize,
        stop: Stop,
    },
}

impl Reach {
    pub(crate) const ALL: Self = Self::both(u64::MAX);

    pub(crate) const fn both(positions: u64) -> Self {
        Self { ahead: positions, behind: positions }
    }
}

impl KeyedSolver {
    pub(crate) fn new(
        puzzle: &Arc<Puzzle>,
        metric: &Metric,
        goals: &[Position],
        settings: &Settings,
    ) -> Result<Self, SolveError> {
        let terms = metric.terms(puzzle)?;
        let greatest_cost = terms.iter().map(|term| term.cost as usize).max().unwrap_or(0);
        let space = StateSpace::new(puzzle, metric.generators(puzzle), goals);
        let (moves, terms) = Moves::of(puzzle, &space.reduced, terms);
        let forwards = Arc::new(Exits::new(&space.reduced, &moves));
        let control = &starting(&forwards, &Control::default());
        let problem = space.problem(vec![moves]);
        Ok(Self {
            goals: problem.goals.iter().map(|it| forwards.move_table().key(it.clone())).collect(),
            greatest_cost,
            behind: KeyedSearch::new(problem, control),
            forwards,
            has_target: settings.target.is_some(),
            max_depth: settings.max_depth,
            wanted: settings.wanted(),
            puzzle: Arc::clone(puzzle),
            terms,
            space,
        })
    }

    /// `positions` are those that the terms could take to a goal if nothing blocked them.
    pub(crate) fn keys(&self, positions: &[Position]) -> Result<Vec<Vec<u64>>, SolveError> {
        let key = |reduced: Option<_>| {
            Ok(self.forwards.move_table().key(reduced.ok_or(SolveError::Wrong)?))
        };
        self.space.reduce(&self.puzzle, positions).into_iter().map(key).collect()
    }

    /// `open` positions, this one included, will use the search from the goals.
    pub(crate) fn meet(
        &mut self,
        key: &[u64],
        is_solvable: bool,
        reach: Reach,
        open: usize,
        control: &Control,
    ) -> Meeting {
        let mut ahead =
            KeyedSearch::around(key, &self.forwards, &starting(&self.forwards, control));
        (ahead.control, self.behind.control) = (control.clone(), control.clone());
        // Only a search that has left level 0 is known to have all that free terms make of it.
        for (search, most) in [(&mut self.behind, reach.behind), (&mut ahead, reach.ahead)] {
            if !self.forwards.free_terms().is_empty() && search.levels().radius() == 0 {
                search.most = most.saturating_mul(OVERSHOOT);
                if let Err(stop) = search.advance() {
                    return Meeting::TooFar { lower_bound: 0, stop };
                }
            }
        }
        loop {
            let ways = self.ways(ahead.levels());
            let length = self.behind.levels().distance(key).or(ways.get(key).copied());
            let seen = ahead.levels().radius() + self.behind.levels().radius() + 1;
            let is_whole = self.behind.is_whole() || ahead.is_whole();
            match length {
                Some(length) if length <= seen || is_whole => {
                    return Meeting::Answered(self.answer(key, length, &ways));
                }
                None if is_whole => {
                    let why = Unsolvable::Blocked { has_target: self.has_target };
                    return Meeting::Answered(Answer::Unsolvable(why));
                }
                _ => {}
            }

            let is_solvable = is_solvable || length.is_some();
            let is_worth_deciding =
                ahead.levels().reached() + self.behind.levels().reached() < DECIDING_POSITIONS;
            if let Some(depth) = self.max_depth.filter(|&depth| depth <= seen)
                && (is_solvable || !is_worth_deciding)
            {
                let (lower_bound, upper_bound, stopped) = (depth + 1, None, None);
                return Meeting::Answered(Answer::NotFound {
                    lower_bound,
                    upper_bound,
                    stopped,
                    is_solvable,
                });
            }
            if let Err(stop) = self.grow(&mut ahead, reach, open) {
                return Meeting::TooFar { lower_bound: seen + 1, stop };
            }
            control.report(Activity::Round { length: seen + 1, positions: open }, 0.0);
        }
    }

    /// Makes one of the searches a half larger, unless both have gone as far as they should.
    fn grow(&mut self, ahead: &mut KeyedSearch, reach: Reach, open: usize) -> Result<(), Stop> {
        let (near, far) = (ahead.levels().reached(), self.behind.levels().reached());
        // The search ahead costs more for its size: it is made for each position, and searched
        // again.
        let is_lagging =
            far <= 2 * near * open as u64 && (far <= near || far < ahead.capacity() / 16);
        let [is_near_spent, is_far_spent] = [(&*ahead, reach.ahead), (&self.behind, reach.behind)]
            .map(|(search, most)| self.is_spent(search.levels(), most));
        let (search, most, others) = if !is_far_spent && (is_lagging || is_near_spent) {
            (&mut self.behind, reach.behind, near)
        } else if !is_near_spent {
            (ahead, reach.ahead, far)
        } else {
            return Err(Stop::OutOfMemory);
        };
        let reached = search.levels().reached();
        search.most = search.capacity().saturating_sub(others).min(most.saturating_mul(OVERSHOOT));
        while search.levels().reached() < most.min(reached + reached.div_ceil(2))
            && !search.is_whole()
        {
            search.advance()?;
        }
        Ok(())
    }

    /// Whether a search has gone as far as `most`, or free terms would take its next level far past.
    fn is_spent(&self, levels: &Levels, most: u64) -> bool {
        let next = match levels.counts() {
            [.., before, last] if !self.forwards.free_terms().is_empty() => {
                last.saturating_mul(*last) / before.max(&1)
            }
            _ => 0,
        };
        levels.reached().max(next / 2) >= most
    }

    /// Hands `visit` each solution of `key` of this `length` whose every beginning `is_tidy`, in term
    /// order. Between two terms with a cost, free terms take only the first shortest way.
    pub(crate) fn stream(
        &mut self,
        (key, length): (&[u64], usize),
        is_tidy: &dyn Fn(&[usize]) -> bool,
        visit: &mut Visitor,
        control: &Control,
    ) -> Result<(), Stop> {
        self.behind.control = control.clone();
        self.behind.most = self.behind.capacity();
        let (mut visited, mut may_grow) = (0usize, true);
        loop {
            // The search from the goals grows until it is about as large as the walk that it guides.
            let reached = self.behind.levels().reached();
            let most = match may_grow && !self.behind.is_whole() {
                true => LEAST_LISTING_NODES.max(reached),
                false => u64::MAX,
            };
            let mut earlier = visited;
            let mut new = |path| match earlier.checked_sub(1) {
                Some(fewer) => {
                    earlier = fewer;
                    ControlFlow::Continue(())
                }
                None => {
                    visited += 1;
                    visit(path)
                }
            };
            if self.walk((key, length), is_tidy, &mut new, most)? {
                return Ok(());
            }
            while may_grow
                && !self.behind.is_whole()
                && self.behind.levels().reached() < 3 * reached
            {
                may_grow = self.behind.advance().is_ok();
            }
        }
    }

    /// False if the walk has not ended after the `most` nodes.
    fn walk(
        &self,
        (key, length): (&[u64], usize),
        is_tidy: &dyn Fn(&[usize]) -> bool,
        visit: &mut Visitor,
        most: u64,
    ) -> Result<bool, Stop> {
        let (levels, tools) = (self.behind.levels(), &mut Tools::default());
        let beyond = if self.behind.is_whole() { usize::MAX } else { levels.radius() + 1 };
        // Each key to visit, with the cost that is left, the length of the way before it, and its terms.
        let (mut open, mut way, mut nodes) =
            (vec![(key.to_vec(), length, 0, Vec::new())], Vec::new(), 0);
        while let Some((key, left, before, terms)) = open.pop() {
            self.behind.control.go_on()?;
            way.truncate(before);
            if !terms.into_iter().all(|term| {
                way.push(term);
                is_tidy(&way)
            }) {
                continue;
            }
            let (class, first) = (self.forwards.free_class(&key, tools), open.len());
            for member in 0..class.keys.len() {
                let (key, free) = (class.keys.get(member), || class.way_to(member));
                if !self.behind.is_goal(key) {
                    for (term, cost, next) in
                        self.forwards.at(key, tools).filter(|it| (1..=left).contains(&it.1))
                    {
                        if levels.distance(next).unwrap_or(beyond) <= left - cost {
                            open.push((
                                next.to_vec(),
                                left - cost,
                                way.len(),
                                [free(), vec![term]].concat(),
                            ));
                        }
                    }
                } else if left == 0 && visit([way.clone(), free()].concat()).is_break() {
                    return Ok(true);
                }
            }
            open[first..].reverse();
            nodes += class.keys.len() as u64;
            if nodes > most {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// About what it takes to go on from one position, in words of keys.
    pub(crate) fn work_each(&self) -> u64 {
        (self.terms.len() * self.forwards.move_table().words()) as u64
    }

    /// Terms from `key` to a goal that cost no more than `terms` do, for about `work`.
    pub(crate) fn shortened(
        &self,
        key: &[u64],
        terms: Vec<usize>,
        work: usize,
        control: &Control,
    ) -> Vec<usize> {
        let levels = self.behind.levels();
        // Free terms may join too many positions to descend through.
        let is_begun = levels.radius() > 0;
        let rest = |key: &[u64]| match is_begun {
            true => levels.distance(key),
            false => self.behind.is_goal(key).then_some(0),
        };
        let way = corridor::shortened(&self.forwards, (key, terms), rest, work, control);
        let is_goal = |key: &[u64]| self.behind.is_goal(key);
        let last = if is_goal(&way.end) {
            Vec::new()
        } else {
            self.forwards.descend(&way.end, rest, is_goal, 1)
        };
        [way.terms, last.concat()].concat()
    }

    /// For the keys of `ahead` from which its levels lead up into the search from the goals, the
    /// least cost of going that way. On a shortest solution, that is their distance.
    fn ways(&self, ahead: &Levels) -> FxHashMap<Vec<u64>, usize> {
        let mut ways = FxHashMap::default();
        let has_goal = self.goals.iter().any(|goal| ahead.distance(goal).is_some());
        for level in (0..=ahead.farthest()).rev().filter(|&level| ahead.counts()[level] > 0) {
            // A way to a goal outside `ahead` leaves that from one of its last levels.
            if ways.is_empty() && !has_goal && level + self.greatest_cost <= ahead.radius() {
                break;
            }
            let least = |tools: &mut Tools, key: &[u64]| {
                let exits = self.forwards.at(key, tools);
                let costs =
                    exits.filter_map(|(_, cost, next)| Some(cost + self.left(next, &ways)?));
                costs.min().map(|least| (key.to_vec(), least))
            };
            let mut found: Vec<_> =
                ahead.par_level(level).map_init(Tools::default, least).flatten_iter().collect();
            if self.forwards.free_terms().is_empty() {
                ways.extend(found);
                continue;
            }
            found.lean_sort_by_key(|&(_, least)| least);
            for (key, least) in found {
                if !ways.contains_key(&key) {
                    let class = self.forwards.free_class(&key, &mut Tools::default()).keys;
                    ways.extend((0..class.len()).map(|member| (class.get(member).to_vec(), least)));
                }
            }
        }
        ways
    }

    fn left(&self, key: &[u64], ways: &FxHashMap<Vec<u64>, usize>) -> Option<usize> {
        self.behind.levels().distance(key).or_else(|| ways.get(key).copied())
    }

    fn answer(&self, key: &[u64], length: usize, ways: &FxHashMap<Vec<u64>, usize>) -> Answer {
        match self.max_depth.filter(|&depth| depth < length) {
            Some(depth) => Answer::NotFound {
                lower_bound: depth + 1,
                upper_bound: None,
                stopped: None,
                is_solvable: true,
            },
            None => {
                let paths = self.forwards.descend(
                    key,
                    |key| self.left(key, ways),
                    |key| self.behind.is_goal(key),
                    self.wanted,
                );
                Answer::shortest(&paths, length, |term| &self.terms[term])
            }
        }
    }
}

/// What a new search keeps to. Free terms may join more positions than are worth following.
fn starting(exits: &Exits, control: &Control) -> Control {
    if exits.free_terms().is_empty() { control.clone() } else { control.with_room(FIRST_BYTES) }
}
