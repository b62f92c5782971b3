//! Solves many positions of one puzzle in one metric: picks the way, and replays what it finds.

use std::sync::Arc;
use std::time::Duration;

use itertools::Itertools;
use num_bigint::BigUint;
use puzzengine_group::{GoalOrbit, Group};
use puzzengine_model::lean::par_map;
use puzzengine_model::{Control, Metric, Position, Puzzle, Sequence, Term};
use puzzengine_search::engines::USUAL_POSITIONS;
use puzzengine_search::store::Cache;

use crate::answer::MAX_SOLUTIONS;
use crate::by_group::GroupSolver;
use crate::by_shapes::{Fate, ShapeSolver};
use crate::listing::Lister;
use crate::tidy::Tidy;
use crate::undoing::prices;
use crate::unsolvable::Judge;
use crate::{Answer, Listing, SolveError, Unsolvable};

/// The full table of so many positions takes some seconds.
const MAX_TABULATED: u64 = 20_000_000_000;

/// For the position of this number: terms that may solve it, such as its scramble's inverse. The
/// answer is never longer than those, if they do.
pub type Known<'a> = &'a (dyn Fn(usize) -> Option<Vec<Sequence>> + Sync);

/// What a solver is asked for, and within which limits.
#[derive(Clone, Debug, Default)]
pub struct Settings {
    /// Where solutions lead, if not to any solved position.
    pub target: Option<Position>,
    pub max_depth: Option<usize>,
    /// Whether to give every shortest solution. That insists too.
    pub all: bool,
    /// Which solutions to list by rising length. That insists too.
    pub listing: Option<Listing>,
    /// Whether to search for a shortest solution however long that takes.
    pub insist: bool,
    /// With this, a solver that insists gives up on lengths that meeting in the middle would take so
    /// many nanoseconds for. It holds where terms have neither costs nor rules.
    pub patience: Option<f64>,
    /// With this, a solver that insists may give a solution of just this length without a proof.
    pub enough: Option<usize>,
    /// The time for each position. A proof may take half of it, and the rest goes to shortening a
    /// solution.
    pub time: Option<Duration>,
    pub cache: Option<Cache>,
}

impl Settings {
    /// The most solutions to look for. One more than are listed shows that there are more.
    pub(crate) fn wanted(&self) -> usize {
        if self.all { MAX_SOLUTIONS + 1 } else { 1 }
    }
}

/// It keeps its tables from call to call. Its answers do not depend on them, nor on which positions
/// come together, but a large batch is much quicker than its positions one by one.
pub struct Solver {
    puzzle: Arc<Puzzle>,
    metric: Metric,
    settings: Settings,
    /// The target in each grip.
    targets: Option<Arc<[Position]>>,
    group: Group,
    goal_orbits: Vec<GoalOrbit>,
    by_shapes: Option<ShapeSolver>,
    /// That of the goal orbit which was needed last, after its number.
    by_group: Option<(usize, GroupSolver)>,
    /// Made when solutions are first listed.
    tidy: Option<Arc<(Vec<Term>, Tidy)>>,
    judge: Judge,
}

impl Solver {
    pub fn new(
        shared: Arc<Puzzle>,
        metric: &Metric,
        settings: Settings,
    ) -> Result<Self, SolveError> {
        Self::keyed_up_to(USUAL_POSITIONS, shared, metric, settings)
    }

    /// The full table takes only one goal, so a keyed search stands in for it on puzzles that are
    /// `small`. With rules or costs, only those are always searched to the end.
    pub fn keyed_up_to(
        small: u64,
        shared: Arc<Puzzle>,
        metric: &Metric,
        mut settings: Settings,
    ) -> Result<Self, SolveError> {
        let puzzle = &*shared;
        settings.insist |= settings.all || settings.listing.is_some();
        let goals =
            settings.target.as_ref().map_or_else(|| puzzle.goals(), |it| puzzle.in_every_grip(it));
        let targets = settings
            .target
            .as_ref()
            .map(|_| goals.iter().map(|it| puzzle.coloring.canonical(it.clone())).collect());
        let group = Group::new(&puzzle.twists, &metric.generators(puzzle));
        let goal_orbits = group.goal_orbits(&puzzle.coloring, goals.clone());
        let size: BigUint = GoalOrbit::total(&goal_orbits);
        let is_small = size <= small.into();
        let needs_keys = !puzzle.rules.is_empty()
            || metric.has_costs()
            || (is_small && goal_orbits.len() < goals.len());
        let by_shapes = needs_keys
            .then(|| ShapeSolver::new(&shared, metric, goals, small, &settings))
            .transpose()?;
        let judge = Judge::new(Arc::clone(&shared), metric);
        Ok(Self {
            puzzle: shared,
            metric: metric.clone(),
            settings,
            targets,
            group,
            goal_orbits,
            by_shapes,
            by_group: None,
            tidy: None,
            judge,
        })
    }

    pub(crate) fn is_tabulable(&self) -> bool {
        self.by_shapes.is_none() && GoalOrbit::total(&self.goal_orbits) <= MAX_TABULATED.into()
    }

    /// An answer for each of `positions`, found on all threads. Tables are sized for so many
    /// `later` ones too.
    pub fn solve(
        &mut self,
        positions: &[Position],
        later: usize,
        control: &Control,
    ) -> Result<Vec<Answer>, SolveError> {
        self.solve_knowing(positions, (&|_| None, later), control)
    }

    /// The same, where some solutions are `known`.
    pub fn solve_knowing(
        &mut self,
        positions: &[Position],
        (known, later): (Known, usize),
        control: &Control,
    ) -> Result<Vec<Answer>, SolveError> {
        let goals = Goals { puzzle: Arc::clone(&self.puzzle), targets: self.targets.clone() };
        let within = |share: u32| {
            let time =
                self.settings.time.map(|each| each.saturating_mul(positions.len() as u32) / share);
            time.into_iter().fold(control.clone(), Control::with_time)
        };
        let (searching, control) = (&within(1 + u32::from(!self.settings.insist)), &within(1));
        let known: Known = if control.is_cancelled() { &|_| None } else { known };
        let at_goal = |position| goals.are_reached(position, &[]).then(Answer::nothing_to_do);
        let mut answers: Vec<Option<Answer>> = par_map(positions, at_goal);
        for number in 0..self.goal_orbits.len() {
            let mut open = answers.iter().positions(Option::is_none).collect_vec();
            // A lone solver by the group finds out for itself what lies in its goal orbit.
            if self.by_shapes.is_some() || self.goal_orbits.len() > 1 {
                let reach = self.group.reacher(&self.goal_orbits[number].coloring);
                open.retain(|&index| reach(&positions[index]).is_some());
            }
            if open.is_empty() {
                continue;
            }
            let (given, controls) =
                (open.iter().map(|&it| &positions[it]).collect_vec(), [searching, control]);
            let known =
                &|nth: usize| known(open[nth]).filter(|terms| goals.are_reached(given[nth], terms));
            let mut found = match &mut self.by_shapes {
                Some(solver) => {
                    let fates = solver.solve(
                        &given.iter().copied().cloned().collect_vec(),
                        later,
                        controls,
                    )?;
                    self.settle(fates, (number, &given), known, control)?
                }
                None => self.by_group(number, control)?.solve(&given, (known, later), controls)?,
            };
            for (nth, (answer, position)) in found.iter_mut().zip(&given).enumerate() {
                let later = later + given.len() - nth - 1;
                answer
                    .iter_mut()
                    .try_for_each(|it| self.list(it, (position, later), &goals, control))?;
            }
            open.into_iter().zip(found).for_each(|(index, answer)| answers[index] = answer);
        }

        let replays = |(answer, position): (&Option<Answer>, &Position)| match answer {
            Some(Answer::Solved { solutions, .. }) => {
                solutions.iter().all(|terms| goals.are_reached(position, terms))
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

    fn by_group(
        &mut self,
        goal_orbit: usize,
        control: &Control,
    ) -> Result<&mut GroupSolver, SolveError> {
        let kept = self.by_group.take().filter(|(number, _)| *number == goal_orbit);
        let solver = match kept {
            Some((_, solver)) => solver,
            None => {
                let (place, settings) =
                    ((&self.group, &self.goal_orbits[goal_orbit]), self.settings.clone());
                GroupSolver::new(&self.puzzle, &self.metric, place, settings, control)?
            }
        };
        Ok(&mut self.by_group.insert((goal_orbit, solver)).1)
    }

    /// The answers for the `fates` of `positions` in the goal orbit of this `number`. One that is not
    /// proven gives way to a cheaper solution that is `known`, or that phases find.
    fn settle(
        &mut self,
        fates: Vec<Fate>,
        (number, positions): (usize, &[&Position]),
        known: Known,
        control: &Control,
    ) -> Result<Vec<Option<Answer>>, SolveError> {
        let is_unproven = |fate: &Fate| matches!(fate, Fate::Unproven { .. });
        let unproven = fates.iter().positions(is_unproven).map(|it| positions[it]).collect_vec();
        let mut phased = match self.puzzle.rules.is_empty() && !unproven.is_empty() {
            true => self.by_group(number, control)?.in_phases(&unproven, control)?.into_iter(),
            false => Vec::new().into_iter(),
        };
        let price = prices(&self.metric);
        let answer = |(nth, fate)| match fate {
            Fate::Answered(answer) => answer,
            Fate::Unproven { terms, length, lower_bound } => {
                let others = phased.next().flatten().into_iter().chain(known(nth));
                let all = [(length, terms)].into_iter().chain(others.map(|it| (price(&it), it)));
                let (length, terms) = all.min_by_key(|it| it.0).expect("there is one");
                Answer::one(terms, length, length <= lower_bound)
            }
            Fate::Refused(prospect) => {
                let target = self.settings.target.as_ref();
                Answer::Unsolvable(self.judge.why_blocked(&prospect, positions[nth], target))
            }
        };
        Ok(fates.into_iter().enumerate().map(answer).map(Some).collect())
    }

    /// Puts the list that is asked for in place of a shortest solution, which was found last.
    fn list(
        &mut self,
        answer: &mut Answer,
        (position, later): (&Position, usize),
        goals: &Goals,
        control: &Control,
    ) -> Result<(), SolveError> {
        let (Some(listing), Answer::Solved { solutions, length, .. }) =
            (self.settings.listing, &mut *answer)
        else {
            return Ok(());
        };
        let shortest = (solutions.swap_remove(0), *length);
        let (terms, tidy) = &*self.tidy()?;
        let (max_depth, is_goal) = (self.settings.max_depth, &|it: &Position| goals.has(it));
        let lister =
            Lister { puzzle: &goals.puzzle, terms, tidy, listing, max_depth, is_goal, control };
        *answer = lister.list(position, shortest, |length, is_possible, visit| {
            match (&mut self.by_shapes, &mut self.by_group) {
                (Some(solver), _) => solver.stream(
                    (position, length),
                    &|it| tidy.allows(it, is_possible),
                    visit,
                    control,
                ),
                (None, Some((_, solver))) => {
                    solver.stream((position, length, later), tidy, visit, control)
                }
                (None, None) => unreachable!("one of them has solved it"),
            }
        });
        Ok(())
    }

    /// The metric's terms, and how they go together.
    pub(crate) fn tidy(&mut self) -> Result<Arc<(Vec<Term>, Tidy)>, SolveError> {
        if self.tidy.is_none() {
            let terms = self.metric.terms(&self.puzzle)?;
            let tidy = Tidy::new(&terms)?;
            self.tidy = Some(Arc::new((terms, tidy)));
        }
        Ok(self.tidy.clone().expect("it was just made"))
    }

    /// Changes the limits of a solver that insists. Its tables stay.
    pub(crate) fn limit(&mut self, max_depth: Option<usize>, listing: Option<Listing>) {
        (self.settings.max_depth, self.settings.listing) = (max_depth, listing);
        self.by_shapes.iter_mut().for_each(|it| it.limit_depth(max_depth));
        self.by_group.iter_mut().for_each(|it| it.1.settings.max_depth = max_depth);
    }

    /// Changes the length that is `enough`. Its tables stay.
    pub(crate) fn be_content_with(&mut self, enough: Option<usize>) {
        self.settings.enough = enough;
        self.by_group.iter_mut().for_each(|it| it.1.settings.enough = enough);
    }

    fn why_not(&self, position: &Position) -> Unsolvable {
        self.judge.why(&self.group, position, self.settings.target.as_ref())
    }
}

/// Where solutions lead.
struct Goals {
    puzzle: Arc<Puzzle>,
    targets: Option<Arc<[Position]>>,
}

impl Goals {
    fn has(&self, position: &Position) -> bool {
        match &self.targets {
            Some(targets) => targets.contains(&self.puzzle.coloring.canonical(position.clone())),
            None => self.puzzle.is_solved(position),
        }
    }

    /// Whether the puzzle's own moves and rules take `position` to one.
    fn are_reached(&self, position: &Position, terms: &[Sequence]) -> bool {
        self.puzzle.try_apply(position, &Sequence::joined(terms)).is_ok_and(|end| self.has(&end))
    }
}
