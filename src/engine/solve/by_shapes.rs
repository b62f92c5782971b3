//! Solves where rules block moves, terms have costs, or a small puzzle has several goals.
//!
//! The shapes decide whether there is a solution. A keyed search looks for a shortest one, and if
//! that would take long, words in the loops give one that a corridor then shortens.

use std::sync::Arc;
use std::time::{Duration, Instant};

use itertools::Itertools;
use num_bigint::BigUint;
use puzzengine_group::{Course, Effort, Homing, NoShapes, NoWords, Prospect};
use puzzengine_model::lean::par_map;
use puzzengine_model::{Activity, Control, Metric, Position, Puzzle, Sequence, Stop};
use rustc_hash::FxHashMap;

use crate::by_keys::{KeyedSolver, Meeting, Reach};
use crate::listing::Visitor;
use crate::optimal::Finding;
use crate::sliding::{MAX_HASTY_BITS, Sliding};
use crate::unsolvable::forbidden_piece;
use crate::{Answer, Settings, SolveError, Unsolvable};

/// Listing shapes may take a while, so a search of this many positions comes before it.
const PEEK_POSITIONS: u64 = 10_000;
/// Where a longer solution will do, each search ends once it has passed so many positions.
const GLANCE_POSITIONS: u64 = 300_000;
/// With rules, most terms are tried in vain. Then each search also ends after so much work.
const GLANCE_WORK: u64 = 2_000_000;
/// On a puzzle of up to so many positions, searches of that many mostly meet.
const MEDIUM_PUZZLE: u64 = 10_000_000_000;
const MEDIUM_POSITIONS: u64 = 4_000_000;
/// Unasked, additive tables look for a shortest solution on a puzzle with up to so many bits in its count.
const MAX_SLIDING_BITS: u64 = 46;
/// The usual work for corridors: a tenth of a second.
pub(crate) const CORRIDOR_WORK: f64 = 1.5e7;

pub(crate) struct ShapeSolver {
    puzzle: Arc<Puzzle>,
    metric: Metric,
    goals: Vec<Position>,
    settings: Settings,
    /// A puzzle of up to so many positions is searched to the end.
    small: u64,
    keyed: KeyedSolver,
    /// Made when a position first needs it. It holds `None` if the shapes are too many.
    homing: Option<Option<Homing>>,
    /// The same for additive tables. It holds `None` if they are of no use.
    sliding: Option<Option<Sliding>>,
    /// In place of the usual: how far searches go, and the share of work for a longer solution.
    pub thrift: Option<(Reach, f64)>,
}

/// What becomes of a position.
pub(crate) enum Fate {
    Answered(Answer),
    /// These terms solve it, and none that cost less than the bound do.
    Unproven {
        terms: Vec<Sequence>,
        length: usize,
        lower_bound: usize,
    },
    /// The shapes show that it has no solution.
    Refused(Prospect),
}

/// A solvable position that the keyed search has given up on.
struct Far {
    position: Position,
    key: Vec<u64>,
    course: Course,
    lower_bound: usize,
}

impl ShapeSolver {
    pub(crate) fn new(
        puzzle: &Arc<Puzzle>,
        metric: &Metric,
        goals: Vec<Position>,
        small: u64,
        settings: &Settings,
    ) -> Result<Self, SolveError> {
        Ok(Self {
            keyed: KeyedSolver::new(puzzle, metric, &goals, settings)?,
            puzzle: Arc::clone(puzzle),
            metric: metric.clone(),
            goals,
            settings: settings.clone(),
            small,
            homing: None,
            sliding: None,
            thrift: None,
        })
    }

    /// `positions` are those that the terms could take to a goal if nothing blocked them. The
    /// search for shortest solutions keeps to `searching`, if there is another to give.
    pub(crate) fn solve(
        &mut self,
        positions: &[Position],
        later: usize,
        [searching, control]: [&Control; 2],
    ) -> Result<Vec<Fate>, SolveError> {
        let (keys, mut fates) = (self.keyed.keys(positions)?, Vec::new());
        for (position, key) in positions.iter().zip(&keys) {
            let open = later + positions.len() - fates.len();
            fates.push(self.peek(position, key, open, searching).map(Fate::Answered));
        }
        let open = fates.iter().positions(Option::is_none).collect_vec();
        let prospects = self.prospects(open.iter().map(|&it| &positions[it]).collect(), control)?;

        let is_solvable = |it: &Prospect| matches!(it, Prospect::Solvable(_));
        let solvable = open.iter().zip(&prospects).filter(|it| is_solvable(it.1)).map(|it| *it.0);
        let mut slid = self.slide(positions, &solvable.collect_vec(), later, searching);

        let (mut far, reach) = (Vec::new(), self.reach());
        for (nth, (&index, prospect)) in open.iter().zip(prospects).enumerate() {
            let is_solvable = is_solvable(&prospect);
            let course = match prospect {
                Prospect::Solvable(course) => Some(course).filter(|_| !self.settings.insist),
                Prospect::Open => None,
                refusal => {
                    fates[index] = Some(Fate::Refused(refusal));
                    continue;
                }
            };
            let (reach, control) =
                if course.is_some() { (reach, searching) } else { (Reach::ALL, control) };
            let (key, sharing) = (&keys[index], later + open.len() - nth);
            let is_solvable = is_solvable || self.puzzle.rules.is_empty();
            let meeting = slid.remove(&index);
            let meeting = meeting
                .unwrap_or_else(|| self.keyed.meet(key, is_solvable, reach, sharing, control));
            let answer = match (meeting, course) {
                (Meeting::Answered(answer), _) => answer,
                (Meeting::TooFar { lower_bound, stop }, Some(course))
                    if stop != Stop::Cancelled =>
                {
                    let (position, key) = (positions[index].clone(), key.clone());
                    far.push((index, Far { position, key, course, lower_bound }));
                    continue;
                }
                (Meeting::TooFar { lower_bound, stop: Stop::OutOfMemory }, _) => {
                    return Err(SolveError::TooFar {
                        searched_depth: lower_bound.saturating_sub(1),
                    });
                }
                (Meeting::TooFar { lower_bound, stop }, _) => Answer::NotFound {
                    lower_bound,
                    upper_bound: None,
                    stopped: Some(stop),
                    is_solvable,
                },
            };
            fates[index] = Some(Fate::Answered(answer));
        }

        let (indices, far): (Vec<_>, Vec<_>) = far.into_iter().unzip();
        for ((index, far), answer) in
            indices.into_iter().zip(&far).zip(self.long_answers(&far, control)?)
        {
            fates[index] = Some(self.within_depth(far, answer, control));
        }
        Ok(fates.into_iter().flatten().collect())
    }

    /// The answer, if it needs no shapes: a piece is forbidden, or a solution is near.
    fn peek(
        &mut self,
        position: &Position,
        key: &[u64],
        open: usize,
        control: &Control,
    ) -> Option<Answer> {
        let forbidden = |position| forbidden_piece(&self.puzzle, position);
        let target = || Some(Unsolvable::Target(forbidden(self.settings.target.as_ref()?)?.into()));
        if let Some(why) = forbidden(position).or_else(target) {
            return Some(Answer::Unsolvable(why));
        }
        let reach = self.homing.is_none().then_some(Reach::both(PEEK_POSITIONS.min(self.small)))?;
        match self.keyed.meet(key, true, reach, open, control) {
            Meeting::Answered(answer @ Answer::Solved { .. }) => Some(answer),
            _ => None,
        }
    }

    /// What additive tables find for the positions of these `indices`, if the puzzle is a large
    /// sliding one.
    fn slide(
        &mut self,
        positions: &[Position],
        indices: &[usize],
        later: usize,
        control: &Control,
    ) -> FxHashMap<usize, Meeting> {
        let Self { puzzle, goals, settings, sliding, .. } = self;
        let Some(Some(homing)) = self.homing.as_ref().filter(|_| !indices.is_empty()) else {
            return FxHashMap::default();
        };
        let size = homing.shapes().positions();
        let is_within = |bits: u64| settings.insist || size.bits() <= bits;
        if sliding.is_none() {
            *sliding = match size > self.small.into()
                && is_within(MAX_HASTY_BITS)
                && self.thrift.is_none()
            {
                true => Sliding::new(puzzle, homing, goals, control).ok(),
                false => Some(None),
            };
        }
        let Some(Some(sliding)) = sliding.as_mut().filter(|_| is_within(MAX_SLIDING_BITS)) else {
            return FxHashMap::default();
        };
        let start =
            |&index: &usize| Some((homing.shapes().find(&positions[index])?, &positions[index]));
        let Some(starts) = indices.iter().map(start).collect::<Option<Vec<_>>>() else {
            return FxHashMap::default();
        };
        let terms = homing.terms();
        let limit = settings.max_depth.unwrap_or(usize::MAX);
        let insists = settings.insist;
        let findings =
            sliding.solve(&starts, (limit, settings.wanted()), (insists, later), control);
        let meeting = |Finding { lower_bound, paths }| match paths[..] {
            [] if lower_bound > limit => Meeting::Answered(Answer::NotFound {
                lower_bound: limit + 1,
                upper_bound: None,
                stopped: None,
                is_solvable: true,
            }),
            [] => Meeting::TooFar {
                lower_bound,
                stop: control.go_on().err().unwrap_or(Stop::OutOfMemory),
            },
            _ => Meeting::Answered(Answer::shortest(&paths, lower_bound, |it| &terms[it].sequence)),
        };
        indices.iter().copied().zip(findings.into_iter().map(meeting)).collect()
    }

    /// Hands `visit` at least those solutions of `position` of this `length` whose every beginning
    /// `is_tidy`, in term order.
    pub(crate) fn stream(
        &mut self,
        (position, length): (&Position, usize),
        is_tidy: &dyn Fn(&[usize]) -> bool,
        visit: &mut Visitor,
        control: &Control,
    ) -> Result<(), Stop> {
        let shape = self.homing().and_then(|homing| homing.shapes().find(position));
        if let (Some(Some(sliding)), Some(shape)) = (&self.sliding, shape) {
            return sliding.stream((shape, position), length, visit, control);
        }
        let keys = self.keyed.keys(std::slice::from_ref(position)).expect("it has been solved");
        self.keyed.stream((&keys[0], length), is_tidy, visit, control)
    }

    pub(crate) fn limit_depth(&mut self, max_depth: Option<usize>) {
        (self.settings.max_depth, self.keyed.max_depth) = (max_depth, max_depth);
    }

    fn prospects(
        &mut self,
        positions: Vec<&Position>,
        control: &Control,
    ) -> Result<Vec<Prospect>, SolveError> {
        if self.homing.is_none() && !positions.is_empty() {
            // Even if the time is up there is a first solution.
            let control = &if self.settings.insist { control.clone() } else { control.untimed() };
            match Homing::new(&self.puzzle, self.metric.terms(&self.puzzle)?, &self.goals, control)
            {
                // The search that follows says so.
                Err(NoShapes::Stopped(_)) => {}
                made => self.homing = Some(made.ok()),
            }
        }
        Ok(match self.homing() {
            Some(homing) if !positions.is_empty() => par_map(positions, homing.prospects()),
            _ => vec![Prospect::Open; positions.len()],
        })
    }

    pub(crate) fn work_each(&self) -> u64 {
        self.keyed.work_each()
    }

    fn homing(&self) -> Option<&Homing> {
        self.homing.as_ref()?.as_ref()
    }

    /// How far the searches go where a longer solution will do.
    fn reach(&self) -> Reach {
        let size: BigUint = self.homing().map(|it| it.shapes().positions()).unwrap_or_default();
        match self.thrift {
            Some((reach, _)) => reach,
            None if size <= self.small.into() => Reach::ALL,
            None if size <= MEDIUM_PUZZLE.into() && self.small > 0 => Reach::both(MEDIUM_POSITIONS),
            None if self.small == 0 => Reach::both(0),
            None if self.puzzle.rules.is_empty() => Reach::both(GLANCE_POSITIONS),
            None => Reach::both((GLANCE_WORK / self.work_each().max(1)).min(GLANCE_POSITIONS)),
        }
    }

    fn long_answers(&self, far: &[Far], control: &Control) -> Result<Vec<Fate>, SolveError> {
        let Some(homing) = self.homing().filter(|_| !far.is_empty()) else { return Ok(Vec::new()) };
        let meter = control.meter(Activity::Long { positions: far.len() }, far.len());
        let prepared = far.iter().try_for_each(|it| homing.prepare(&it.course, &control.untimed()));
        let rounds = far.len().div_ceil(rayon::current_num_threads()) as u32;
        let time =
            self.settings.time.zip(control.time_left()).map(|(each, left)| each.min(left / rounds));
        let time = time.or(control.time_left().filter(Duration::is_zero));
        let answer = |far: &Far| {
            let found = prepared.clone().and_then(|()| self.long_terms(homing, far, time, control));
            meter.tick();
            let lower_bound = far.lower_bound;
            let (terms, length) = match found {
                Err(NoWords::Stopped(Stop::Cancelled)) => {
                    let (upper_bound, stopped) = (None, Some(Stop::Cancelled));
                    return Ok(Fate::Answered(Answer::NotFound {
                        lower_bound,
                        upper_bound,
                        stopped,
                        is_solvable: true,
                    }));
                }
                found => found?,
            };
            let terms = terms.iter().map(|&term| homing.terms()[term].sequence.clone()).collect();
            Ok(match length <= lower_bound {
                true => Fate::Answered(Answer::one(terms, length, true)),
                false => Fate::Unproven { terms, length, lower_bound },
            })
        };
        par_map(far, answer).into_iter().collect()
    }

    /// Terms and their cost. With no `time`, the work is fixed and so is the answer. With it, ever
    /// larger searches run until it is up.
    fn long_terms(
        &self,
        homing: &Homing,
        far: &Far,
        time: Option<Duration>,
        control: &Control,
    ) -> Result<(Vec<usize>, usize), NoWords> {
        /// With a time, the first solution gets so small a share of the usual work.
        const FIRST_SHARE: f64 = 1.0 / 64.0;
        let deadline = time.and_then(|time| Instant::now().checked_add(time));
        let control = &time.into_iter().fold(control.untimed(), Control::with_time);
        let cost = |terms: &Vec<usize>| -> usize {
            terms.iter().map(|&term| homing.terms()[term].cost as usize).sum()
        };
        let attempt = |effort: Effort| {
            let terms = homing.solve(&far.course, effort, &control.untimed())?;
            let terms = match (&self.sliding, homing.shapes().find(&far.position)) {
                (Some(Some(sliding)), Some(shape)) => {
                    let hasty = sliding.hurry((shape, &far.position), effort.work, control);
                    hasty.into_iter().chain([terms]).min_by_key(cost).expect("there is one")
                }
                _ => terms,
            };
            let work = (CORRIDOR_WORK * effort.work) as usize;
            let terms = self.keyed.shortened(&far.key, terms, work, control);
            let length = cost(&terms);
            Ok::<_, NoWords>((terms, length))
        };
        let usual = self.thrift.map_or(1.0, |(_, share)| share);
        let mut best = attempt(Effort::of(if deadline.is_some() { FIRST_SHARE } else { usual }))?;
        for variant in (0..).take_while(|_| deadline.is_some() && control.go_on().is_ok()) {
            // The first of these is the search that runs when no time is given.
            let work = usual * (1 + variant / 2) as f64;
            match attempt(Effort { work, variant, deadline }) {
                _ if best.1 <= far.lower_bound => break,
                Ok(found) if found.1 < best.1 => best = found,
                _ => {}
            }
        }
        Ok(best)
    }

    /// `fate`, unless its solution is too long. Then the search for a shortest one goes on.
    fn within_depth(&mut self, far: &Far, fate: Fate, control: &Control) -> Fate {
        let (Fate::Unproven { length, .. } | Fate::Answered(Answer::Solved { length, .. })) = fate
        else {
            return fate;
        };
        if self.settings.max_depth.is_none_or(|depth| length <= depth) {
            return fate;
        }
        let reach = self.thrift.map_or(Reach::ALL, |(reach, _)| reach);
        Fate::Answered(match self.keyed.meet(&far.key, true, reach, 1, control) {
            Meeting::Answered(answer) => answer,
            Meeting::TooFar { lower_bound, stop } => Answer::NotFound {
                lower_bound,
                upper_bound: Some(length),
                stopped: Some(stop).filter(|&stop| stop != Stop::OutOfMemory),
                is_solvable: true,
            },
        })
    }
}
