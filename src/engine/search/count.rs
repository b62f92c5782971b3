//! The size of a puzzle, and its laws. Only a puzzle whose moves can be blocked needs a search.

use num_bigint::BigUint;
use num_traits::ToPrimitive;
use puzzengine_group::laws::{Law, Laws, Verdict};
use puzzengine_group::{GoalOrbit, Group, GroupTooLarge, arrangements, check_size};
use puzzengine_model::{Activity, Control, Metric, Move, Position, Puzzle, Stop, TooManyTerms};

use crate::engines::{KeyedSearch, Search, USUAL_POSITIONS};
use crate::problem::{Moves, StateSpace};

/// Whoever asks for only the first levels does not want to wait for a search of them all.
const BRIEF_POSITIONS: u64 = 250_000;

/// The size of a puzzle, and the laws that limit it.
#[derive(Clone, Debug)]
pub struct Count {
    pub group: Group,
    pub laws: Laws,
    /// What the group reaches from the solved positions, if no move is blocked.
    pub goal_orbits: Vec<GoalOrbit>,
    /// The puzzle that the laws are of, if it needs more moves to join the solved positions.
    spanning: Option<Puzzle>,
    group_order: BigUint,
    arrangements: BigUint,
    positions: BigUint,
    is_searched: bool,
    /// Why a search ended early.
    pub stop: Option<Stop>,
}

/// Why there is no count.
///
/// ```
/// # use puzzengine::*;
/// let ring = Puzzle::parse("orbit o { 1..9000 }\nmove A = (1..9000)")?;
/// assert!(matches!(ring.count(), Err(CountError::GroupTooLarge(_))));
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum CountError {
    /// The group of the moves is too large to build.
    #[error(transparent)]
    GroupTooLarge(#[from] GroupTooLarge),
    /// The count needs a search, and the moves have too many powers for one. The text says so.
    #[error("{0}")]
    TooManyTerms(String),
}

impl Count {
    /// Where rules block moves it searches: briefly if that is asked for, or else until the memory
    /// of `control` is full, if it has a limit. A search that is stopped gives a lower bound.
    pub fn new(puzzle: &Puzzle, is_brief: bool, control: &Control) -> Result<Self, CountError> {
        check_size(&puzzle.twists, &puzzle.generators())?;
        let mut count = Count::ignoring_rules(puzzle);
        if !puzzle.rules.is_empty() {
            let searched = count.search(puzzle, is_brief, control);
            searched.map_err(|error| CountError::TooManyTerms(error.to_string()))?;
        }
        Ok(count)
    }

    /// The count if every move were always possible.
    pub fn ignoring_rules(puzzle: &Puzzle) -> Self {
        let group = Group::new(&puzzle.twists, &puzzle.generators());
        let goal_orbits = group.goal_orbits(&puzzle.coloring, puzzle.goals());
        let positions: BigUint = GoalOrbit::total(&goal_orbits);
        let (mut spanning, mut spanned) = (None, positions.clone());
        if goal_orbits.len() > 1 {
            let (generators, wider) =
                puzzengine_group::spanning(puzzle, puzzle.generators(), &puzzle.also_solved);
            let unnamed = |transformation| Move { name: String::new(), transformation };
            let moves = generators.into_iter().map(unnamed).collect();
            spanning = Some(Puzzle { moves, ..puzzle.clone() });
            spanned = wider.positions(&puzzle.coloring);
        }
        let subject = spanning.as_ref().unwrap_or(puzzle);
        let arrangements = arrangements(&puzzle.coloring, &subject.generators());
        let mut laws = Laws::derive(subject, &arrangements, &spanned);
        laws.verdict.narrow(&spanned, &positions, "the choice of solved positions");
        Self {
            group_order: group.order(),
            group,
            laws,
            goal_orbits,
            spanning,
            arrangements,
            positions,
            is_searched: false,
            stop: None,
        }
    }

    /// Cuts the count down to what the rules allow.
    fn search(
        &mut self,
        puzzle: &Puzzle,
        is_brief: bool,
        control: &Control,
    ) -> Result<(), TooManyTerms> {
        // A power can pass over a forbidden place, so `step` may reach less.
        let [turn, step] = Metric::built_in();
        let metric = if puzzle.rules.forbidden.is_empty() { step } else { turn };
        let space = StateSpace::new(puzzle, puzzle.generators(), &puzzle.goals());
        let mut problem = space.problem(Vec::new());
        drop(space);
        problem.metrics.push(Moves::of(puzzle, &problem.reduced, metric.terms(puzzle)?).0);
        // The group has its own copy of the moves, which counts where there are thousands.
        let copies = puzzle.moves.iter().map(|it| size_of_val(it.transformation.arrivals()) as u64);
        let mut search = KeyedSearch::new(problem, &control.less(copies.sum()));
        if is_brief {
            search.most = BRIEF_POSITIONS;
        } else if control.memory().is_none() && self.positions > search.capacity().into() {
            search.most = USUAL_POSITIONS;
        }
        while !search.is_whole() && self.stop.is_none() {
            self.stop = search.advance().err();
            let (depth, reached) = (search.levels().radius(), search.levels().reached());
            let share = reached as f64 / self.positions.to_f64().unwrap_or(f64::INFINITY);
            control.report(Activity::Level { metric: metric.name.clone(), depth, reached }, share);
        }

        let found = search.levels().reached().into();
        self.is_searched = true;
        if self.stop.is_none() {
            self.laws.verdict.narrow(&self.positions, &found, "the rules that block moves");
        } else {
            self.laws.verdict = Verdict::Undecided;
        }
        self.positions = found;
        Ok(())
    }

    /// The piece or law that keeps `position` of `puzzle` from being solved, if one does.
    pub fn objection(&self, puzzle: &Puzzle, position: &Position) -> Option<String> {
        self.laws.objection(self.spanning.as_ref().unwrap_or(puzzle), position)
    }

    pub fn group_order(&self) -> &BigUint {
        &self.group_order
    }

    pub fn arrangements(&self) -> &BigUint {
        &self.arrangements
    }

    pub fn positions(&self) -> Option<&BigUint> {
        self.stop.is_none().then_some(&self.positions)
    }

    pub fn positions_at_least(&self) -> &BigUint {
        &self.positions
    }

    pub fn is_searched(&self) -> bool {
        self.is_searched
    }

    pub fn laws(&self) -> &[Law] {
        &self.laws.list
    }

    pub fn laws_are_complete(&self) -> bool {
        self.laws.verdict == Verdict::Complete
    }
}
