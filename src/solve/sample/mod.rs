//! Estimates a distance table from random positions that are solved optimally.

mod estimate;

pub(crate) use estimate::{Estimate, Sample};

use fastrand::Rng;
use itertools::Itertools;
use num_bigint::BigUint;

use super::{Answer, Settings, SolveError, Solver, Supervision};
use crate::analysis::Coverage;
use crate::group::GoalOrbit;
use crate::puzzle::{Metric, Puzzle};

/// So many positions are drawn and solved together.
const BATCH: usize = 1 << 14;

/// The distances of `settings.expected` positions, drawn uniformly from those that `metric`
/// reaches. The puzzle has no rules that block moves.
///
/// An interrupt gives `None`: the positions that were solved by then would be the nearer ones.
pub(crate) fn sample(
    puzzle: &Puzzle,
    metric: &Metric,
    seed: u64,
    settings: Settings,
    watch: Supervision,
) -> Result<Option<Sample>, SolveError> {
    let rng = &mut Rng::with_seed(seed);
    let (mut left, mut counts) = (settings.expected, Vec::new());
    let mut solver = Solver::new(puzzle, metric, Settings { insist: true, ..settings })?;
    let total: BigUint =
        solver.goal_orbits().1.iter().map(|goal_orbit| &goal_orbit.positions).sum();
    while left > 0 {
        let (group, goal_orbits) = solver.goal_orbits();
        let draw = |_| {
            let coloring = &by_size(goal_orbits, &total, rng).coloring;
            coloring.apply(&coloring.solved, &group.random(rng))
        };
        let positions = (0..left.min(BATCH)).map(draw).collect_vec();
        left -= positions.len();
        for answer in solver.solve(&positions, watch)? {
            let Answer::Solved { length, .. } = answer else { return Ok(None) };
            counts.resize(counts.len().max(length + 1), 0);
            counts[length] += 1;
        }
    }
    let coverage = Coverage::unblocked(puzzle, metric, &total);
    Ok(Some(Sample { metric: metric.name.clone(), seed, total, coverage, counts }))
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
