//! Solves the positions of one goal orbit with the help of the group.

use std::sync::Arc;
use std::time::Duration;

use itertools::Itertools;
use puzzengine_group::{GoalOrbit, Group};
use puzzengine_model::lean::par_map;
use puzzengine_model::{
    Activity, Control, Metric, Position, Puzzle, Sequence, Stop, Term, Transformation,
};

use crate::listing::Visitor;
use crate::optimal::{Finding, Optimal, Reach, Setting};
use crate::target::Reframed;
use crate::tidy::Tidy;
use crate::{Answer, Known, LongSolver, Settings, SolveError};

/// To come within a limit of depth, the phases may do so many times their usual work.
const LIMIT_WORK: u64 = 2000;

/// For a puzzle whose moves are always possible. Shortest solutions need terms that each cost 1.
pub(crate) struct GroupSolver {
    puzzle: Arc<Puzzle>,
    metric: Metric,
    pub settings: Settings,
    reframed: Option<Reframed>,
    /// That of the terms, in the frame of the first goal.
    group: Group,
    other_goals: Vec<Transformation>,
    /// `None` if the metric has costs, or too many terms to search with.
    search: Option<(Optimal, Vec<Term>, Reach)>,
    /// Made when a position first needs it.
    long: Option<LongSolver>,
}

/// What is known of a position of the goal orbit.
struct Case {
    /// Its place among those that were given.
    index: usize,
    scramble: Transformation,
    finding: Finding,
    /// The best solution that is not proven shortest.
    longer: Option<Vec<Sequence>>,
}

impl Case {
    fn offer(&mut self, terms: Vec<Sequence>) {
        if self.longer.as_ref().is_none_or(|known| terms.len() < known.len()) {
            self.longer = Some(terms);
        }
    }

    fn upper_bound(&self) -> usize {
        self.longer.as_ref().map_or(usize::MAX, Vec::len)
    }
}

impl GroupSolver {
    /// `group` is that of the metric, and `goal_orbit` one of its goal orbits.
    pub(crate) fn new(
        puzzle: &Arc<Puzzle>,
        metric: &Metric,
        (group, goal_orbit): (&Group, &GoalOrbit),
        mut settings: Settings,
        control: &Control,
    ) -> Result<Self, SolveError> {
        let goal =
            Some(&goal_orbit.coloring.solved).filter(|&goal| *goal != puzzle.coloring.solved);
        let reframed = goal.map(|goal| Reframed::new(puzzle, goal));
        let framed = reframed.as_ref().map_or(puzzle, |reframed| &reframed.puzzle);
        let generators = metric.generators(framed);
        let group = goal.map_or_else(|| group.clone(), |_| Group::new(&puzzle.twists, &generators));
        let reach = (!goal_orbit.other_goals.is_empty()).then(|| group.reacher(&puzzle.coloring));
        let other_goal = |goal: &Position| {
            let goal = reframed.as_ref().map_or_else(|| goal.clone(), |it| it.position(goal));
            reach.as_ref().and_then(|reach| reach(&goal)).ok_or(SolveError::Wrong)
        };
        let other_goals: Vec<_> = goal_orbit.other_goals.iter().map(other_goal).try_collect()?;
        drop(reach);
        let search = match metric.terms(framed) {
            Ok(_) if metric.has_costs() => None,
            Ok(terms) => {
                let optimal = Optimal::new(Setting {
                    coloring: &puzzle.coloring,
                    terms: &terms.iter().map(|term| term.transformation.clone()).collect_vec(),
                    generators: &generators,
                    other_goals: &other_goals,
                    positions: &goal_orbit.positions,
                    wanted: settings.wanted(),
                    memory: control.room(),
                    cache: settings.cache.take(),
                    names: [&puzzle.title, &metric.name],
                });
                let optimal = optimal.ok_or(SolveError::Memory)?;
                let reach = match settings.insist {
                    true => Reach {
                        always: optimal.patient_depth(settings.patience),
                        ..Reach::default()
                    },
                    false => optimal.reach(settings.time),
                };
                Some((optimal, terms, reach))
            }
            Err(error) if settings.insist => return Err(error.into()),
            Err(_) => None,
        };
        let (puzzle, metric) = (Arc::clone(puzzle), metric.clone());
        Ok(Self { puzzle, metric, settings, reframed, group, other_goals, search, long: None })
    }

    /// An answer for each position that lies in the goal orbit, found on all threads. None is solved
    /// yet. The search for shortest solutions keeps to `searching`.
    pub(crate) fn solve(
        &mut self,
        positions: &[&Position],
        (known, later): (Known, usize),
        [searching, control]: [&Control; 2],
    ) -> Result<Vec<Option<Answer>>, SolveError> {
        let case = |(index, scramble): (usize, Option<Transformation>)| {
            let finding = Finding { lower_bound: 1, paths: Vec::new() };
            Some(Case { index, scramble: scramble?, finding, longer: None })
        };
        let mut cases =
            self.scrambles(positions).into_iter().enumerate().filter_map(case).collect_vec();
        let Settings { max_depth, insist, .. } = self.settings;
        let (reach, limit) = (self.reach(), max_depth.unwrap_or(usize::MAX));
        let is_open = |it: &Case| it.finding.paths.is_empty() && it.finding.lower_bound <= limit;
        self.try_enough(&mut cases, later, searching);
        let unsolved = cases.iter_mut().filter(|it| it.longer.is_none()).collect();
        self.search(unsolved, (limit.min(reach.always), later), searching);

        // Even if the time is up there is a first solution, unless only a shortest will do.
        if !insist && cases.iter().any(is_open) {
            let mut open = cases.iter_mut().filter(|it| is_open(it)).collect_vec();
            par_map(&mut open, |case| case.longer = known(case.index));
            let is_near = |it: &Case| it.upper_bound() <= reach.hopeful + 1;
            let is_short =
                |it: &Case| is_near(it) || !reach.is_quick && it.upper_bound() < reach.typical;
            let must_be_proven = limit <= reach.hopeful;
            self.first_solutions(
                open.iter_mut().filter(|it| !is_short(it) && !must_be_proven),
                control,
            )?;
            let is_hopeful = |it: &&mut &mut Case| {
                must_be_proven
                    || is_near(it)
                    || it.upper_bound() < reach.typical.saturating_sub(1)
                    || is_mostly_home(&it.scramble)
            };
            let hopeful = open.iter_mut().filter(is_hopeful).map(|it| &mut **it).collect();
            self.search(hopeful, (limit.min(reach.hopeful), 0), searching);
            let too_long = |it: &&mut &mut Case| is_open(it) && it.upper_bound() > limit;
            if limit <= reach.asked {
                let asked = open.iter_mut().filter(too_long).map(|it| &mut **it).collect();
                self.search(asked, (limit, later), searching);
            }
            open.retain(|it| is_open(it) && it.upper_bound() > it.finding.lower_bound);
            self.first_solutions(open.iter_mut().filter(|it| it.longer.is_none()), control)?;
            self.improve(open, control)?;
        }
        let mut answers = vec![None; positions.len()];
        for case in cases {
            let stopped = control.go_on().err().filter(|_| is_open(&case));
            let index = case.index;
            answers[index] = Some(self.answer(case, stopped));
        }
        Ok(answers)
    }

    /// A solution in phases for each of `positions`, which lie in the goal orbit, if there are phases.
    pub(crate) fn in_phases(
        &mut self,
        positions: &[&Position],
        control: &Control,
    ) -> Result<Vec<Option<Vec<Sequence>>>, SolveError> {
        let scrambles: Option<Vec<_>> = self.scrambles(positions).into_iter().collect();
        let scrambles = scrambles.ok_or(SolveError::Wrong)?;
        let long = self.long()?;
        long.prepare_phases(control);
        Ok(long.in_phases(&scrambles.iter().collect_vec(), 1.0, control))
    }

    /// Hands `visit` every solution of `position` of this length that may be tidy, in term order.
    pub(crate) fn stream(
        &mut self,
        (position, length, later): (&Position, usize, usize),
        tidy: &Tidy,
        visit: &mut Visitor,
        control: &Control,
    ) -> Result<(), Stop> {
        let scramble = self.scrambles(&[position]).remove(0).expect("it has been solved");
        let (optimal, ..) = self.search.as_mut().expect("it has a shortest solution");
        optimal.stream(&scramble, (length, later), tidy, visit, control)
    }

    fn reach(&self) -> Reach {
        self.search.as_ref().map(|it| it.2).unwrap_or_default()
    }

    /// What makes each position in the frame of the first goal, if it lies in the goal orbit.
    fn scrambles(&self, positions: &[&Position]) -> Vec<Option<Transformation>> {
        let reach = self.group.reacher(&self.puzzle.coloring);
        par_map(positions, |&position| match &self.reframed {
            Some(reframed) => reach(&reframed.position(position)),
            None => reach(position),
        })
    }

    /// Looks for solutions of the length that is enough, which are quick to find where they are many.
    fn try_enough(&mut self, cases: &mut [Case], later: usize, control: &Control) {
        let (Some(length @ 1..), Some((optimal, terms, _)), false) =
            (self.settings.enough, &mut self.search, cases.is_empty())
        else {
            return;
        };
        let (scrambles, weight) = (
            cases.iter().map(|it| &it.scramble).collect_vec(),
            1.0 + later as f64 / cases.len() as f64,
        );
        let found = optimal.of_length(&scrambles, length, weight, control);
        for (case, path) in cases.iter_mut().zip(found) {
            case.longer =
                path.map(|path| path.iter().map(|&it| terms[it].sequence.clone()).collect());
        }
    }

    /// Looks for shortest solutions as far as `depth`.
    fn search(
        &mut self,
        mut cases: Vec<&mut Case>,
        (depth, later): (usize, usize),
        control: &Control,
    ) {
        cases.retain(|it| it.finding.paths.is_empty() && it.finding.lower_bound <= depth);
        let Some((optimal, ..)) = self.search.as_mut().filter(|_| !cases.is_empty()) else {
            return;
        };
        let (scrambles, weight) = (
            cases.iter().map(|it| &it.scramble).collect_vec(),
            1.0 + later as f64 / cases.len() as f64,
        );
        let findings = optimal.solve(&scrambles, depth, weight, control);
        for (case, finding) in cases.into_iter().zip(findings) {
            let lower_bound = finding.lower_bound.max(case.finding.lower_bound);
            case.finding = Finding { lower_bound, ..finding };
        }
    }

    fn long(&mut self) -> Result<&mut LongSolver, SolveError> {
        let framed = self.reframed.as_ref().map_or(&self.puzzle, |reframed| &reframed.puzzle);
        Ok(match &mut self.long {
            Some(kept) => kept,
            none => {
                none.insert(LongSolver::new(Arc::clone(framed), &self.metric, &self.other_goals)?)
            }
        })
    }

    fn first_solutions<'c, 'd: 'c>(
        &mut self,
        cases: impl Iterator<Item = &'c mut &'d mut Case>,
        control: &Control,
    ) -> Result<(), SolveError> {
        let cases = cases.collect_vec();
        if cases.is_empty() || control.is_cancelled() {
            return Ok(());
        }
        control.report(Activity::Long { positions: cases.len() }, 0.0);
        match self.long()?.solve(&cases.iter().map(|it| &it.scramble).collect_vec(), control) {
            Ok(found) => cases.into_iter().zip(found).for_each(|(case, terms)| case.offer(terms)),
            Err(_) if control.is_cancelled() || cases.iter().all(|it| it.longer.is_some()) => {}
            Err(error) => return Err(error),
        }
        Ok(())
    }

    /// Spends the time on shorter solutions. Without one, only those past the limit get more work.
    fn improve(&mut self, mut cases: Vec<&mut Case>, control: &Control) -> Result<(), SolveError> {
        let Settings { max_depth, time, .. } = self.settings;
        cases
            .retain(|it| time.is_some() || max_depth.is_some_and(|limit| it.upper_bound() > limit));
        if cases.is_empty() || control.go_on().is_err() {
            return Ok(());
        }
        let (threads, count) = (rayon::current_num_threads(), cases.len());
        let meter = control.meter(Activity::Long { positions: count }, count);
        let long = self.long()?;
        if long.prepare(control).is_err() {
            return Ok(());
        }
        let rounds = count.div_ceil(threads) as u32;
        let share: Option<Duration> =
            time.zip(control.time_left()).map(|(each, left)| each.min(left / rounds));
        par_map(cases, |case| {
            let control = &share.into_iter().fold(control.clone(), Control::with_time);
            let until = match time {
                Some(_) => (case.finding.lower_bound, u64::MAX),
                None => (max_depth.unwrap_or(0), LIMIT_WORK),
            };
            let (best, threads) = (case.upper_bound(), (threads / count).max(1));
            if let Some(terms) = long.improve(&case.scramble, best, until, threads, control) {
                case.offer(terms);
            }
            meter.tick();
        });
        Ok(())
    }

    fn answer(&self, Case { finding, longer, .. }: Case, stopped: Option<Stop>) -> Answer {
        let Finding { lower_bound, paths } = finding;
        let is_allowed =
            |terms: &Vec<_>| self.settings.max_depth.is_none_or(|it| terms.len() <= it);
        match (&self.search, longer) {
            (Some((_, terms, _)), _) if !paths.is_empty() => {
                Answer::shortest(&paths, lower_bound, |term| &terms[term].sequence)
            }
            (_, Some(terms)) if is_allowed(&terms) => {
                let length = terms.len();
                Answer::one(terms, length, length <= lower_bound)
            }
            (_, longer) => Answer::NotFound {
                lower_bound,
                stopped: stopped.filter(|&it| longer.is_none() || it == Stop::Cancelled),
                upper_bound: longer.map(|terms| terms.len()),
                is_solvable: true,
            },
        }
    }
}

/// A position with half of its pieces at home is no random one, and may well lie near.
fn is_mostly_home(scramble: &Transformation) -> bool {
    let slots = scramble.arrivals().len();
    2 * (0..slots).filter(|&it| scramble.touches(puzzengine_model::Slot::new(it))).count() <= slots
}
