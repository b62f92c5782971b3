//! Solves by meeting in the middle with two sweeps, where terms have costs or rules block them.
//!
//! The sweep from the goals serves all positions. If it has radius `r` and the sweep from the
//! position has radius `f`, then every solution of at most `f + r + 1` has a term that leads from
//! within the second into the first.

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::{Activity, Answer, Settings, SolveError, Supervision, Unsolvable};
use crate::plan::search_memory;
use crate::puzzle::{Metric, Position, Puzzle};
use crate::search::Stop;
use crate::sweep::{StateSpace, Steps, Sweep, Tools};

/// Where a longer solution will do, a sweep that has passed so many positions goes no further.
const GLANCE_POSITIONS: u64 = 300_000;
/// The search goes on beyond a limit of depth while it is this small, to learn if there is a
/// solution.
const DECIDING_POSITIONS: u64 = 1_000_000;

pub(super) struct SweepSolver<'a> {
    space: StateSpace<'a>,
    forwards: Steps,
    backwards: Steps,
    behind: Sweep,
    /// The most positions in both sweeps together.
    capacity: u64,
    /// Whether the group will give a longer solution if this search gives none.
    may_give_up: bool,
    /// Whether to give up long before memory runs out.
    glances: bool,
    has_target: bool,
    faulty_target: Option<Unsolvable>,
    max_depth: Option<usize>,
    wanted: usize,
}

pub(super) enum Swept {
    Answered(Answer),
    /// The search gave up, and the group can solve the position.
    TooFar {
        lower_bound: usize,
    },
}

impl<'a> SweepSolver<'a> {
    pub(super) fn new(
        puzzle: &'a Puzzle,
        metric: &Metric,
        goals: &[Position],
        is_small: bool,
        settings: &Settings,
    ) -> Result<Self, SolveError> {
        let terms = metric.terms(puzzle)?;
        let space = StateSpace::new(puzzle, metric.generators(puzzle), goals);
        let may_give_up = puzzle.rules.is_empty() && !settings.insist;
        Ok(Self {
            forwards: space.forwards(&terms),
            backwards: space.backwards(&terms),
            behind: space.sweep(),
            capacity: search_memory(settings.memory) / space.bytes_each(),
            may_give_up,
            glances: may_give_up && !is_small && settings.max_depth.is_none(),
            has_target: settings.target.is_some(),
            faulty_target: (settings.target.as_ref())
                .and_then(|target| forbidden_piece(puzzle, target))
                .map(|why| Unsolvable::Target(why.into())),
            max_depth: settings.max_depth,
            wanted: settings.wanted(),
            space,
        })
    }

    /// `positions` are those that the terms could take to a goal if nothing blocked them.
    pub(super) fn solve(
        &mut self,
        positions: &[Position],
        watch: Supervision,
    ) -> Result<Vec<Swept>, SolveError> {
        let (puzzle, keys) = (self.space.puzzle, self.space.keys(positions));
        let mut answers = Vec::new();
        for (position, key) in positions.iter().zip(keys) {
            let key = key.ok_or(SolveError::Wrong)?;
            answers.push(match forbidden_piece(puzzle, position).or(self.faulty_target.clone()) {
                Some(why) => Swept::Answered(Answer::Unsolvable(why)),
                None => self.solve_one(&key, positions.len() - answers.len(), watch)?,
            });
        }
        Ok(answers)
    }

    /// `open` positions, this one included, will use the sweep from the goals.
    fn solve_one(
        &mut self,
        key: &[u64],
        open: usize,
        watch: Supervision,
    ) -> Result<Swept, SolveError> {
        let mut ahead = Sweep::new(key.len(), &[key.to_vec()]);
        loop {
            let ways = self.ways(&ahead);
            let length = self.behind.distance(key).or(ways.get(key).copied());
            let seen = ahead.radius() + self.behind.radius() + 1;
            let is_whole = self.behind.is_whole(&self.backwards) || ahead.is_whole(&self.forwards);
            match length {
                Some(length) if length <= seen || is_whole => {
                    return Ok(Swept::Answered(self.answer(key, length, &ways)));
                }
                None if is_whole => {
                    let why = Unsolvable::Blocked { has_target: self.has_target };
                    return Ok(Swept::Answered(Answer::Unsolvable(why)));
                }
                _ => {}
            }

            let is_solvable = length.is_some() || self.space.puzzle.rules.is_empty();
            let not_found = |lower_bound, interrupted| {
                let upper_bound = None;
                Swept::Answered(Answer::NotFound {
                    lower_bound,
                    upper_bound,
                    interrupted,
                    is_solvable,
                })
            };
            let is_worth_deciding = ahead.reached() + self.behind.reached() < DECIDING_POSITIONS;
            if let Some(depth) = self.max_depth.filter(|&depth| depth <= seen)
                && (is_solvable || !is_worth_deciding)
            {
                return Ok(not_found(depth + 1, false));
            }
            match self.grow(&mut ahead, open, watch) {
                Ok(true) => {
                    watch.report(Activity::Round { length: seen + 1, positions: open }, 0.0)
                }
                Err(Stop::Interrupted) => return Ok(not_found(seen + 1, true)),
                _ if self.may_give_up => return Ok(Swept::TooFar { lower_bound: seen + 1 }),
                _ => return Err(SolveError::TooFar { searched_depth: seen }),
            }
        }
    }

    /// Makes one of the sweeps a half larger, unless both have gone as far as they should.
    fn grow(&mut self, ahead: &mut Sweep, open: usize, watch: Supervision) -> Result<bool, Stop> {
        let most = if self.glances { GLANCE_POSITIONS } else { u64::MAX };
        let (near, far) = (ahead.reached(), self.behind.reached());
        // The sweep ahead costs more for its size: it is made for each position, and searched
        // again.
        let is_lagging = far <= 2 * near * open as u64 && (far <= near || far < self.capacity / 16);
        let (sweep, steps, others) = if far < most && (is_lagging || near >= most) {
            (&mut self.behind, &self.backwards, near)
        } else if near < most {
            (ahead, &self.forwards, far)
        } else {
            return Ok(false);
        };
        let enough = most.min(sweep.reached() + sweep.reached().div_ceil(2));
        while sweep.reached() < enough && !sweep.is_whole(steps) {
            sweep.advance(steps, self.capacity.saturating_sub(others), watch.interrupt)?;
        }
        Ok(true)
    }

    /// For the keys of `ahead` from which its levels lead up into the sweep from the goals, the
    /// least cost of going that way. On a shortest solution, that is their distance.
    fn ways(&self, ahead: &Sweep) -> FxHashMap<Vec<u64>, usize> {
        let mut ways = FxHashMap::default();
        for level in (0..=ahead.farthest()).rev().filter(|&level| ahead.counts()[level] > 0) {
            let least = |tools: &mut Tools, key: &[u64]| {
                let exits = self.forwards.exits(key, tools);
                let costs =
                    exits.filter_map(|(_, cost, next)| Some(cost + self.left(next, &ways)?));
                costs.min().map(|least| (key.to_vec(), least))
            };
            let found: Vec<_> =
                ahead.par_level(level).map_init(Tools::default, least).flatten_iter().collect();
            ways.extend(found);
        }
        ways
    }

    fn left(&self, key: &[u64], ways: &FxHashMap<Vec<u64>, usize>) -> Option<usize> {
        self.behind.distance(key).or_else(|| ways.get(key).copied())
    }

    fn answer(&self, key: &[u64], length: usize, ways: &FxHashMap<Vec<u64>, usize>) -> Answer {
        match self.max_depth.filter(|&depth| depth < length) {
            Some(depth) => Answer::NotFound {
                lower_bound: depth + 1,
                upper_bound: None,
                interrupted: false,
                is_solvable: true,
            },
            None => {
                let paths = self.forwards.descend(key, |key| self.left(key, ways), self.wanted);
                Answer::shortest(&paths, length, |term| self.forwards.sequence(term))
            }
        }
    }
}

fn forbidden_piece(puzzle: &Puzzle, position: &Position) -> Option<Unsolvable> {
    let slot = puzzle.slot_name(puzzle.rules.forbidden_slot(position)?);
    Some(Unsolvable::Objection(format!("the piece in {slot} is forbidden there")))
}
