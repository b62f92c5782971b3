//! The size of a puzzle, and its laws. Only a puzzle whose moves can be blocked needs a search.

use std::sync::atomic::AtomicBool;

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use crate::group::{GoalOrbit, Group, GroupTooLarge, arrangements, check_size};
use crate::invariant::{Law, Laws, Verdict};
use crate::plan::search_memory;
use crate::puzzle::{Metric, Move, Position, Puzzle, TooManyTerms};
use crate::sweep::{StateSpace, USUAL_POSITIONS};

/// Whoever asks for only the first levels does not want to wait for a search of them all.
const BRIEF_POSITIONS: u64 = 250_000;

/// The size of a puzzle, and the laws that limit it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Count {
    pub(crate) group: Group,
    pub(crate) laws: Laws,
    /// What the group reaches from the solved positions, if no move is blocked.
    pub(crate) goal_orbits: Vec<GoalOrbit>,
    /// The puzzle that the laws are of, if it needs more moves to join the solved positions.
    spanning: Option<Puzzle>,
    group_order: BigUint,
    arrangements: BigUint,
    positions: BigUint,
    is_searched: bool,
    is_exact: bool,
}

/// Why there is no count.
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

impl Puzzle {
    /// Counts the positions and derives the laws.
    ///
    /// That takes no search, unless rules can block a move. Such a search stops at twenty million
    /// positions if it is not sure to fit in memory.
    ///
    /// ```
    /// let count = puzzengine::Puzzle::load("dualcircle")?.count()?;
    /// assert_eq!(count.positions(), Some(&362_797_056u32.into()));
    /// assert_eq!(count.arrangements().to_string(), "2176782336");
    ///
    /// let [law] = count.laws() else { panic!("there is one law") };
    /// assert_eq!((law.modulus(), law.degree()), (6, 2));
    /// assert!(law.to_string().starts_with("V(red) + V(blue) − S(red)·S(blue) = 0 (mod 6)"));
    /// assert!(count.laws_are_complete());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn count(&self) -> Result<Count, CountError> {
        self.count_within(None, false)
    }

    /// With `memory`, a search goes on until that many bytes are full, unless it `is_brief`.
    pub(crate) fn count_within(
        &self,
        memory: Option<u64>,
        is_brief: bool,
    ) -> Result<Count, CountError> {
        check_size(&self.twists, &self.generators())?;
        let mut count = Count::ignoring_rules(self);
        if !self.rules.is_empty() {
            let searched = count.search(self, memory, is_brief);
            searched.map_err(|error| CountError::TooManyTerms(error.to_string()))?;
        }
        Ok(count)
    }
}

impl Count {
    /// The count if every move were always possible.
    pub(crate) fn ignoring_rules(puzzle: &Puzzle) -> Self {
        let group = Group::new(&puzzle.twists, &puzzle.generators());
        let goal_orbits = group.goal_orbits(&puzzle.coloring, puzzle.goals());
        let positions: BigUint = goal_orbits.iter().map(|goal_orbit| &goal_orbit.positions).sum();
        let (mut spanning, mut spanned) = (None, positions.clone());
        if goal_orbits.len() > 1 {
            let (generators, wider) = puzzle.spanning(puzzle.generators(), &puzzle.also_solved);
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
            is_exact: true,
        }
    }

    /// Cuts the count down to what the rules allow.
    fn search(
        &mut self,
        puzzle: &Puzzle,
        memory: Option<u64>,
        is_brief: bool,
    ) -> Result<(), TooManyTerms> {
        // A power can pass over a forbidden place, so `step` may reach less.
        let [turn, step] = Metric::built_in();
        let terms = if puzzle.rules.forbidden.is_empty() { step } else { turn }.terms(puzzle)?;
        let space = StateSpace::new(puzzle, puzzle.generators(), &puzzle.goals());
        let (steps, mut sweep) = (space.backwards(&terms), space.sweep());
        let mut capacity = search_memory(memory) / space.bytes_each();
        if is_brief {
            capacity = capacity.min(BRIEF_POSITIONS);
        } else if memory.is_none() && self.positions.to_u64().is_none_or(|most| most > capacity) {
            capacity = capacity.min(USUAL_POSITIONS);
        }
        let never = &AtomicBool::new(false);
        while !sweep.is_whole(&steps) && sweep.advance(&steps, capacity, never).is_ok() {}

        let found = sweep.reached().into();
        (self.is_searched, self.is_exact) = (true, sweep.is_whole(&steps));
        if self.is_exact {
            self.laws.verdict.narrow(&self.positions, &found, "the rules that block moves");
        } else {
            self.laws.verdict = Verdict::Undecided;
        }
        self.positions = found;
        Ok(())
    }

    /// The piece or law that keeps `position` of `puzzle` from being solved, if one does.
    pub(crate) fn objection(&self, puzzle: &Puzzle, position: &Position) -> Option<String> {
        self.laws.objection(self.spanning.as_ref().unwrap_or(puzzle), position)
    }

    /// The order of the group that the moves generate, with all pieces told apart.
    pub fn group_order(&self) -> &BigUint {
        &self.group_order
    }

    /// The positions, as they look, that one gets by taking the puzzle apart and putting each
    /// piece, with any twist, into any slot that the moves can bring it to.
    pub fn arrangements(&self) -> &BigUint {
        &self.arrangements
    }

    /// The arrangements that the moves reach from any solved position. `None` if they had to be
    /// counted by search, and were too many.
    pub fn positions(&self) -> Option<&BigUint> {
        self.is_exact.then_some(&self.positions)
    }

    /// The positions, or else those that the search found before it stopped.
    pub fn positions_at_least(&self) -> &BigUint {
        &self.positions
    }

    /// Whether the positions were counted by search, since rules block moves and they form no
    /// group.
    pub fn is_searched(&self) -> bool {
        self.is_searched
    }

    /// Laws that every position obeys. Each excludes an arrangement that the earlier ones allow.
    pub fn laws(&self) -> &[Law] {
        &self.laws.list
    }

    /// Whether it is proven that an arrangement which obeys every law can be reached.
    pub fn laws_are_complete(&self) -> bool {
        self.laws.verdict == Verdict::Complete
    }
}
