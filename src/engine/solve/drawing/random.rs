//! Uniformly random positions, from a group or from shapes.

use fastrand::Rng;
use num_bigint::BigUint;
use puzzengine_group::{GoalOrbit, Group, Shapes};
use puzzengine_model::{Coloring, Position, Transformation};

/// A uniformly random element of `group` among those that leave `coloring` solved. `reach` gives an
/// element for each position of that.
pub(crate) fn random_keeping(
    group: &Group,
    coloring: &Coloring,
    reach: &dyn Fn(&Position) -> Option<Transformation>,
    rng: &mut Rng,
) -> Transformation {
    let element = group.random(rng);
    // The way back must not depend on the recoloring, or it might always undo that too.
    let position = coloring.canonical(coloring.apply(&coloring.solved, &element));
    element.then(&reach(&position).expect("the element reaches it").inverse())
}

/// A uniformly random one of the positions that `shapes` stand for.
pub(crate) fn random_position(shapes: &Shapes, rng: &mut Rng) -> Position {
    let family = by_size(shapes.families(), |family| family.positions(), rng);
    let coloring = &random_goal_orbit(&family.goal_orbits, rng).coloring;
    let element = family.group.random(rng).then(&shapes.way(rng.usize(family.shapes.clone())));
    coloring.apply(&coloring.solved, &element)
}

/// Each is as likely as it is large.
pub(crate) fn random_goal_orbit<'a>(goal_orbits: &'a [GoalOrbit], rng: &mut Rng) -> &'a GoalOrbit {
    by_size(goal_orbits, |it| it.positions.clone(), rng)
}

fn by_size<'a, T>(all: &'a [T], size: impl Fn(&T) -> BigUint, rng: &mut Rng) -> &'a T {
    let [_, _, ..] = all else { return &all[0] };
    let total: BigUint = all.iter().map(&size).sum();
    let (number, mut end) = ((total * rng.u64(..)) >> u64::BITS, BigUint::ZERO);
    let holds = |each: &&T| {
        end += size(each);
        number < end
    };
    all.iter().find(holds).expect("the number is below the total")
}
