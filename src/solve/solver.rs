//! Solves many positions of one puzzle in one metric: picks the way, and replays what it finds.

use std::time::Duration;

use itertools::Itertools;
use num_bigint::BigUint;

use super::answer::MAX_SOLUTIONS;
use super::by_group::GroupSolver;
use super::by_sweep::{SweepSolver, Swept};
use super::unsolvable::Judge;
use super::{Answer, SolveError, Supervision, Unsolvable};
use crate::group::{GoalOrbit, Group};
use crate::lean::par_map;
use crate::puzzle::{Metric, Position, Puzzle, Sequence};
use crate::store::Cache;
use crate::sweep::USUAL_POSITIONS;

/// What a solver is asked for, and within which limits.
#[derive(Clone, Debug, Default)]
pub(crate) struct Settings {
    /// Where solutions lead, if not to any solved position.
    pub target: Option<Position>,
    pub max_depth: Option<usize>,
    /// Whether to give every shortest solution. That insists too.
    pub all: bool,
    /// Whether to search for a shortest solution however long that takes.
    pub insist: bool,
    /// How long to spend on shortening each solution that is not proven shortest.
    pub time: Option<Duration>,
    /// The bytes that the process may hold. By default a share of the machine's.
    pub memory: Option<u64>,
    /// How many positions all calls will bring, if that is more than the first does.
    pub expected: usize,
    pub cache: Option<Cache>,
}

impl Settings {
    /// The most solutions to look for. One more than are listed shows that there are more.
    pub(super) fn wanted(&self) -> usize {
        if self.all { MAX_SOLUTIONS + 1 } else { 1 }
    }
}

/// It keeps its tables from call to call. Its answers do not depend on them, nor on which positions
/// come together, but a large batch is much quicker than its positions one by one.
pub(crate) struct Solver<'a> {
    puzzle: &'a Puzzle,
    metric: &'a Metric,
    settings: Settings,
    /// The target in each grip.
    targets: Option<Vec<Position>>,
    group: Group,
    goal_orbits: Vec<GoalOrbit>,
    by_sweep: Option<SweepSolver<'a>>,
    /// That of the goal orbit which was needed last, after its number.
    by_group: Option<(usize, GroupSolver<'a>)>,
    judge: Judge<'a>,
}

impl<'a> Solver<'a> {
    pub(crate) fn new(
        puzzle: &'a Puzzle,
        metric: &'a Metric,
        settings: Settings,
    ) -> Result<Self, SolveError> {
        Self::sweeping_up_to(USUAL_POSITIONS, puzzle, metric, settings)
    }

    /// The full table takes only one goal, so a sweep stands in for it on puzzles that are `small`.
    pub(super) fn sweeping_up_to(
        small: u64,
        puzzle: &'a Puzzle,
        metric: &'a Metric,
        mut settings: Settings,
    ) -> Result<Self, SolveError> {
        settings.insist |= settings.all;
        let goals =
            settings.target.as_ref().map_or_else(|| puzzle.goals(), |it| puzzle.in_every_grip(it));
        let targets = settings
            .target
            .as_ref()
            .map(|_| goals.iter().map(|it| puzzle.coloring.canonical(it.clone())).collect());
        let group = Group::new(&puzzle.twists, &metric.generators(puzzle));
        let goal_orbits = group.goal_orbits(&puzzle.coloring, goals.clone());
        let size: BigUint = goal_orbits.iter().map(|goal_orbit| &goal_orbit.positions).sum();
        let is_small = size <= small.into();
        let sweeps = !puzzle.rules.is_empty()
            || metric.has_costs()
            || (is_small && goal_orbits.len() < goals.len());
        let by_sweep = sweeps
            .then(|| SweepSolver::new(puzzle, metric, &goals, is_small, &settings))
            .transpose()?;
        let judge = Judge::new(puzzle, metric);
        Ok(Self {
            puzzle,
            metric,
            settings,
            targets,
            group,
            goal_orbits,
            by_sweep,
            by_group: None,
            judge,
        })
    }

    /// The group of the metric, and what it joins to the goals.
    pub(super) fn goal_orbits(&self) -> (&Group, &[GoalOrbit]) {
        (&self.group, &self.goal_orbits)
    }

    /// An answer for each of `positions`, found on all threads.
    pub(crate) fn solve(
        &mut self,
        positions: &[Position],
        watch: Supervision,
    ) -> Result<Vec<Answer>, SolveError> {
        let at_goal = |position| self.leads_to_goal(position, &[]).then(Answer::nothing_to_do);
        let mut answers: Vec<Option<Answer>> = par_map(positions, at_goal);
        let mut lower_bounds = vec![1; positions.len()];
        for number in 0..self.goal_orbits.len() {
            let mut open = answers.iter().positions(Option::is_none).collect_vec();
            // A lone solver by the group finds out for itself what lies in its goal orbit.
            if self.by_sweep.is_some() || self.goal_orbits.len() > 1 {
                let reach = self.group.reacher(&self.goal_orbits[number].coloring);
                open.retain(|&index| reach(&positions[index]).is_some());
            }
            if let Some(solver) = &mut self.by_sweep {
                let given = open.iter().map(|&index| positions[index].clone()).collect_vec();
                for (&index, swept) in open.iter().zip(solver.solve(&given, watch)?) {
                    match swept {
                        Swept::Answered(answer) => answers[index] = Some(answer),
                        Swept::TooFar { lower_bound } => lower_bounds[index] = lower_bound.max(1),
                    }
                }
                open.retain(|&index| answers[index].is_none());
            }
            if !open.is_empty() {
                let given = open.iter().map(|&it| (&positions[it], lower_bounds[it])).collect_vec();
                let found = self.by_group(number)?.solve(&given, watch)?;
                open.into_iter().zip(found).for_each(|(index, answer)| answers[index] = answer);
            }
        }

        let replays = |(answer, position): (&Option<Answer>, &Position)| match answer {
            Some(Answer::Solved { solutions, .. }) => {
                solutions.iter().all(|terms| self.leads_to_goal(position, terms))
            }
            _ => true,
        };
        if par_map(answers.iter().zip(positions), replays).contains(&false) {
            return Err(SolveError::Wrong);
        }
        let answer = |(answer, position): (Option<Answer>, &Position)| {
            answer.unwrap_or_else(|| Answer::Unsolvable(self.why_not(position)))
        };
        Ok(answers.into_iter().zip(positions).map(answer).collect())
    }

    fn by_group(&mut self, goal_orbit: usize) -> Result<&mut GroupSolver<'a>, SolveError> {
        let kept = self.by_group.take().filter(|(number, _)| *number == goal_orbit);
        let solver = match kept {
            Some((_, solver)) => solver,
            None => {
                let (place, settings) =
                    ((&self.group, &self.goal_orbits[goal_orbit]), self.settings.clone());
                GroupSolver::new(self.puzzle, self.metric, place, settings)?
            }
        };
        Ok(&mut self.by_group.insert((goal_orbit, solver)).1)
    }

    /// Whether the puzzle's own moves and rules take `position` to the target, or solve it.
    fn leads_to_goal(&self, position: &Position, terms: &[Sequence]) -> bool {
        let (puzzle, coloring) = (self.puzzle, &self.puzzle.coloring);
        let all = Sequence::joined(terms);
        puzzle.try_apply(position, &all).is_ok_and(|reached| match &self.targets {
            Some(targets) => targets.contains(&coloring.canonical(reached)),
            None => puzzle.is_solved(&reached),
        })
    }

    fn why_not(&self, position: &Position) -> Unsolvable {
        self.judge.why(&self.group, position, self.settings.target.as_ref())
    }
}
