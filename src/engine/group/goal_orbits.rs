//! How several solved positions divide up what the moves reach.

use itertools::Itertools;
use num_bigint::BigUint;
use puzzengine_model::{Arrival, Coloring, Position, Puzzle, Slot, Transformation, Twists};

use crate::Group;

/// The positions that a group joins to one goal.
#[derive(Clone, Debug)]
pub struct GoalOrbit {
    /// The puzzle's coloring, with that goal as its solved position.
    pub coloring: Coloring,
    /// The other goals that lie in the goal orbit.
    pub other_goals: Vec<Position>,
    pub positions: BigUint,
}

impl GoalOrbit {
    /// The positions of all of them together.
    pub fn total(orbits: &[Self]) -> BigUint {
        orbits.iter().map(|orbit| &orbit.positions).sum()
    }
}

impl Group {
    /// The distinct goal orbits of `goals`, in the order of their first goals.
    pub fn goal_orbits(&self, coloring: &Coloring, mut goals: Vec<Position>) -> Vec<GoalOrbit> {
        let mut goal_orbits = Vec::new();
        while !goals.is_empty() {
            let coloring = Coloring { solved: goals.remove(0), ..coloring.clone() };
            let mut other_goals = Vec::new();
            if !goals.is_empty() {
                let reach = self.reacher(&coloring);
                (other_goals, goals) = goals.into_iter().partition(|goal| reach(goal).is_some());
            }
            goal_orbits.push(GoalOrbit {
                positions: self.positions(&coloring),
                coloring,
                other_goals,
            });
        }
        goal_orbits
    }
}

/// `generators`, and as many more as it takes to lead from the first solved position to all
/// `goals`, with their group. What that group keeps holds in every goal orbit.
pub fn spanning(
    puzzle: &Puzzle,
    mut generators: Vec<Transformation>,
    goals: &[Position],
) -> (Vec<Transformation>, Group) {
    let mut rotations = puzzle.solved_set.any_rotation.then_some(&puzzle.rotations);
    loop {
        let group = Group::new(&puzzle.twists, &generators);
        let reach = group.reacher(&puzzle.coloring);
        let missed = goals.iter().find(|goal| reach(goal).is_none());
        drop(reach);
        match (missed, rotations.take()) {
            (None, _) => return (generators, group),
            (_, Some(all)) => generators.extend(all.iter().map(|it| it.transformation.clone())),
            (Some(goal), None) => {
                generators.push(carrier(&puzzle.twists, &puzzle.coloring.solved, goal));
            }
        }
    }
}

/// A transformation that takes one arrangement of some pieces to another, and touches only the
/// slots in which they differ.
pub fn carrier(twists: &Twists, from: &Position, to: &Position) -> Transformation {
    let differing = || (0..twists.len()).filter(|&slot| from.pieces[slot] != to.pieces[slot]);
    let by_kind = |of: &Position| differing().sorted_by_key(|&slot| of.pieces[slot].kind);
    let mut arrivals = Transformation::identity(twists).arrivals().to_vec();
    for (start, end) in by_kind(from).zip(by_kind(to)) {
        let gained = to.pieces[end].twist + twists[end] - from.pieces[start].twist;
        arrivals[start] = Arrival { slot: Slot::new(end), twist: gained % twists[end] };
    }
    Transformation::new(twists, arrivals)
}
