//! Why no sequence solves a position.

use std::sync::{Arc, OnceLock};

use num_bigint::BigUint;
use puzzengine_group::laws::Verdict;
use puzzengine_group::{GoalOrbit, Group};
use puzzengine_model::wording::list;
use puzzengine_model::{Metric, Position, Puzzle};
use puzzengine_search::count::Count;

/// The first reason that applies.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Unsolvable {
    /// A piece is where it cannot get to, or a law is broken, as this says.
    Objection(String),
    /// It obeys the laws, but is not among the positions. The laws leave these pieces unexplained.
    Excluded { pieces: Vec<String> },
    /// The moves solve it, but the metric's terms reach only some of the positions.
    OutsideMetric { metric: String, reached: BigUint, positions: BigUint },
    /// It can be solved, but the target cannot, for this reason.
    Target(Box<Unsolvable>),
    /// Neither it nor the target can be solved, and no sequence joins them.
    Apart,
    /// It and the target can both be solved, but not to the same solved position.
    Divided,
    /// It can be solved, but not to the first solved position, where a method leads.
    Elsewhere,
    /// Only the rules that block moves are in the way.
    Blocked { has_target: bool },
}

/// Finds reasons. The laws are derived only once one is needed.
pub(crate) struct Judge {
    puzzle: Arc<Puzzle>,
    metric: String,
    /// What the metric joins to the puzzle's solved positions.
    goal_orbits: OnceLock<Vec<GoalOrbit>>,
    count: OnceLock<Count>,
}

impl Judge {
    pub(crate) fn new(puzzle: Arc<Puzzle>, metric: &Metric) -> Self {
        Self {
            puzzle,
            metric: metric.name.clone(),
            goal_orbits: OnceLock::new(),
            count: OnceLock::new(),
        }
    }

    /// Why the terms do not lead from `position` to `target`, given that they do not. `group`
    /// is theirs.
    pub(crate) fn why(
        &self,
        group: &Group,
        position: &Position,
        target: Option<&Position>,
    ) -> Unsolvable {
        let goal_orbits = self.goal_orbits(group);
        let is_reached = |position| is_in_any(group, goal_orbits, position);
        match target.map(|target| (target, is_reached(target), is_reached(position))) {
            None | Some((_, true, false)) => self.why_not_solved(goal_orbits, position),
            Some((target, false, true)) => {
                Unsolvable::Target(Box::new(self.why_not_solved(goal_orbits, target)))
            }
            Some((_, false, false)) => Unsolvable::Apart,
            Some((_, true, true)) => Unsolvable::Divided,
        }
    }

    fn goal_orbits(&self, group: &Group) -> &[GoalOrbit] {
        self.goal_orbits
            .get_or_init(|| group.goal_orbits(&self.puzzle.coloring, self.puzzle.goals()))
    }

    fn why_not_solved(&self, goal_orbits: &[GoalOrbit], position: &Position) -> Unsolvable {
        let count = self.count.get_or_init(|| Count::ignoring_rules(&self.puzzle));
        if let Some(objection) = count.objection(&self.puzzle, position) {
            return Unsolvable::Objection(objection);
        }
        if is_in_any(&count.group, &count.goal_orbits, position) {
            let metric = self.metric.clone();
            if !self.puzzle.rules.is_empty() {
                return Unsolvable::Objection(format!(
                    "the terms of metric `{metric}` would not solve it even if nothing blocked them"
                ));
            }
            let reached = GoalOrbit::total(goal_orbits);
            let positions = count.positions_at_least().clone();
            return Unsolvable::OutsideMetric { metric, reached, positions };
        }
        match &count.laws.verdict {
            Verdict::Unexplained { pieces, .. } => Unsolvable::Excluded { pieces: pieces.clone() },
            _ => Unsolvable::Excluded { pieces: Vec::new() },
        }
    }
}

fn is_in_any(group: &Group, goal_orbits: &[GoalOrbit], position: &Position) -> bool {
    goal_orbits.iter().any(|goal_orbit| group.reach(&goal_orbit.coloring, position).is_some())
}

impl Unsolvable {
    /// The reason in words, with counts as `number` writes them.
    pub fn reason(&self, number: fn(&BigUint) -> String) -> String {
        match self {
            Self::Objection(objection) => objection.clone(),
            Self::Excluded { pieces } => {
                let within = format!(" (the laws leave {} unexplained)", list(pieces));
                let within = if pieces.is_empty() { "" } else { &within };
                format!(
                    "it breaks no law that was found, but the group of the moves excludes it{within}"
                )
            }
            Self::OutsideMetric { metric, reached, positions } => format!(
                "the terms of metric `{metric}` reach only {} of the {} positions, and not this one; \
                 metric `turn` solves it",
                number(reached),
                number(positions)
            ),
            Self::Target(why) => format!("the target is out of reach: {}", why.reason(number)),
            Self::Apart => "no sequence leads from it to the target, and neither of them can be \
                            reached from solved"
                .into(),
            Self::Divided => "no sequence leads from it to the target: they belong to different \
                              solved positions"
                .into(),
            Self::Elsewhere => "a method leads to the first solved position, and from here only \
                                another can be reached; leave out `--method`"
                .into(),
            Self::Blocked { has_target } => format!(
                "the rules block every way to {}, as a search to the end shows",
                if *has_target { "the target" } else { "a solved position" }
            ),
        }
    }
}

/// For each position, why `metric` cannot take it to the first solved position, if it cannot.
pub fn refusals(
    puzzle: &Puzzle,
    metric: &Metric,
    positions: &[Position],
) -> Vec<Option<Unsolvable>> {
    let judge = Judge::new(Arc::new(puzzle.clone()), metric);
    let group = &Group::new(&puzzle.twists, &metric.generators(puzzle));
    let goal_orbits = judge.goal_orbits(group);
    let reach = group.reacher(&puzzle.coloring);
    let why = |position| match is_in_any(group, &goal_orbits[1..], position) {
        true => Unsolvable::Elsewhere,
        false => judge.why(group, position, None),
    };
    positions.iter().map(|position| reach(position).is_none().then(|| why(position))).collect()
}
