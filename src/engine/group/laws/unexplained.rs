//! Finds the pieces in which laws leave a ratio unexplained, by trying the moves on fewer pieces.

use itertools::Itertools;
use num_traits::One;
use puzzengine_model::{Component, Transformation};

use super::Ratio;
use super::derivation::{Derivation, STAGE_WORK};
use super::scene::Scene;
use crate::{Group, arrangements};

/// A bound on the cubes of the numbers of slots, added up over the trials.
const MAX_WORK: usize = 4_000_000;
/// The most components that are tried for whether the ratio stays without them.
const MAX_CLEARED: usize = 64;

/// Names components that, by themselves, leave all of `ratio` unexplained.
pub(super) fn locate(scene: &Scene, ratio: &Ratio) -> Vec<String> {
    let mut work = MAX_WORK;
    let mut left_in = |chosen: &[&Component]| {
        let slots: usize = chosen.iter().map(|each| each.slots.len()).sum();
        work = work.checked_sub(slots.saturating_pow(3) + 16 * scene.puzzle.twists.len())?;
        left_among(scene, chosen)
    };
    let mut suspects = scene.components.iter().collect_vec();
    if suspects.len() > 1 {
        // Most often each component that is at fault is so by itself.
        let (mut alone, mut product) = (Vec::new(), Ratio::one());
        for component in suspects.iter().filter(|each| each.slots.len() > 1) {
            if let Some(left) = left_in(&[component]).filter(|left| !left.is_one()) {
                alone.push(*component);
                product *= left;
            }
            if product == *ratio {
                return names(scene, &alone);
            }
        }
        let cleared = scene.components.iter().rev().take(MAX_CLEARED);
        for component in cleared.filter(|each| !alone.contains(each)) {
            let others = suspects.iter().copied().filter(|&each| each != component).collect_vec();
            if !others.is_empty() && left_in(&others).as_ref() == Some(ratio) {
                suspects = others;
            }
        }
    }
    names(scene, &suspects)
}

/// The ratio that laws leave when the moves act on `chosen` only.
fn left_among(scene: &Scene, chosen: &[&Component]) -> Option<Ratio> {
    let puzzle = scene.puzzle;
    let restrict = |each: &Transformation| {
        let mut arrivals = Transformation::identity(&puzzle.twists).arrivals().to_vec();
        for &slot in chosen.iter().flat_map(|component| &component.slots) {
            arrivals[slot.index()] = each.arrival(slot);
        }
        Transformation::new(&puzzle.twists, arrivals)
    };
    let generators = scene.generators.iter().map(restrict).collect_vec();
    let all = arrangements(&puzzle.coloring, &generators);
    if all.is_one() {
        return Some(Ratio::one());
    }
    let ratio =
        Ratio::new(all, Group::new(&puzzle.twists, &generators).positions(&puzzle.coloring));
    // There may be many trials, so each gets a share of the work.
    Derivation::new(&Scene::new(puzzle, &generators), &ratio, STAGE_WORK / 16).left
}

/// An orbit's name stands for its components, where they are all there.
fn names(scene: &Scene, components: &[&Component]) -> Vec<String> {
    let orbit = |component: &Component| &scene.puzzle.orbit_of(component.slots[0]).name;
    let of_orbit = |alike: &[&Component]| {
        let slots = alike.iter().flat_map(|each| each.slots.iter().copied()).collect_vec();
        if scene.names.fills_orbit(&slots) {
            vec![scene.name(&slots)]
        } else {
            alike.iter().map(|each| scene.name(&each.slots)).collect()
        }
    };
    components.chunk_by(|a, b| orbit(a) == orbit(b)).flat_map(of_orbit).collect()
}
