//! Estimates a distance table from random positions that are solved optimally.

mod estimate;

pub use estimate::{Estimate, Sample};

use std::sync::Arc;

use fastrand::Rng;
use itertools::Itertools;
use num_bigint::BigUint;
use puzzengine_group::GoalOrbit;
use puzzengine_model::{Control, Metric, Puzzle};
use puzzengine_search::analysis::Coverage;

use super::{Answer, Settings, SolveError, Solver};

/// So many positions are drawn and solved together.
const BATCH: usize = 1 << 14;

/// The distances of `size` positions, drawn uniformly from those that `metric`
/// reaches. The puzzle has no rules that block moves.
///
/// A stop gives no sample: the positions that were solved by then would be the nearer ones.
pub fn sample(
    puzzle: &Puzzle,
    metric: &Metric,
    (size, seed): (usize, u64),
    settings: Settings,
    control: &Control,
) -> Result<Sample, SolveError> {
    let rng = &mut Rng::with_seed(seed);
    let (mut left, mut counts) = (size, Vec::new());
    let mut solver =
        Solver::new(Arc::new(puzzle.clone()), metric, Settings { insist: true, ..settings })?;
    let total: BigUint = GoalOrbit::total(solver.goal_orbits().1);
    while left > 0 {
        let (group, goal_orbits) = solver.goal_orbits();
        let draw = |_| {
            let coloring = &by_size(goal_orbits, &total, rng).coloring;
            coloring.apply(&coloring.solved, &group.random(rng))
        };
        let positions = (0..left.min(BATCH)).map(draw).collect_vec();
        left -= positions.len();
        for answer in solver.solve(&positions, left, control)? {
            let Answer::Solved { length, .. } = answer else {
                return Err(control.go_on().err().map_or(SolveError::Wrong, Into::into));
            };
            counts.resize(counts.len().max(length + 1), 0);
            counts[length] += 1;
        }
    }
    let coverage = Coverage::unblocked(puzzle, metric, &total);
    Ok(Sample { metric: metric.name.clone(), seed, total, coverage, counts })
}

/// A random goal orbit, each as likely as it is large.
fn by_size<'r>(goal_orbits: &'r [GoalOrbit], total: &BigUint, rng: &mut Rng) -> &'r GoalOrbit {
    let [_, _, ..] = goal_orbits else { return &goal_orbits[0] };
    let (number, mut end) = ((total * rng.u64(..)) >> u64::BITS, BigUint::ZERO);
    let holds = |goal_orbit: &&GoalOrbit| {
        end += &goal_orbit.positions;
        number < end
    };
    goal_orbits.iter().find(holds).expect("the number is below the total")
}
