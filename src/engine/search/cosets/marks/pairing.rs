//! How the openings of one cost are best joined to a sphere.

use std::ops::Range;
use std::sync::Arc;

use itertools::Itertools;
use puzzengine_model::Slot;

use super::openings::{Openings, SORTED_TESTS};
use super::sphere::{Features, Sphere};
use crate::engines::kernel::BAND_ROWS;
use crate::problem::Problem;

/// The cycles that it takes to put a position into a task's index, to begin a task or an opening, and
/// to look through a band's result.
const INDEXING_CYCLES: f64 = 40.0;
const TASK_CYCLES: f64 = 1000.0;
const BAND_CYCLES: f64 = 4.0;
/// A task tests at most about so many bands, unless its index takes longer.
const TASK_BANDS: f64 = 200_000.0;

/// Openings of one cost, and the sphere that they lead to.
pub(super) struct Pairing {
    pub sphere: Arc<Sphere>,
    pub openings: Arc<Openings>,
    /// The first so many tests are done once for a task, whose openings all agree in them.
    pub leading: usize,
    pub tasks: Vec<Range<usize>>,
}

/// Cuts `openings` into the tasks that make the join quickest.
pub(super) fn pairing(
    problem: &Problem,
    features: &Features,
    tested: &[Slot],
    sphere: Arc<Sphere>,
    openings: Arc<Openings>,
) -> Pairing {
    let (positions, width) = (sphere.len() as f64, tested.len() + 1);
    let chosen = |leading: usize| {
        let passing = tested[..leading].iter().map(|&slot| chance_of_equal(problem, slot));
        positions * passing.product::<f64>()
    };
    let bands = |positions: f64| (positions / BAND_ROWS as f64).ceil();
    let indexing = |leading| INDEXING_CYCLES * chosen(leading) * (features.words / 2) as f64;
    let starts = |leading: usize| {
        let spots = openings.spots.chunks_exact(width).map(move |spots| &spots[..leading]);
        spots.enumerate().dedup_by(|a, b| a.1 == b.1).map(|it| it.0)
    };
    let cycles = |&leading: &usize| {
        let task =
            TASK_CYCLES + bands(positions) * (leading as f64 + BAND_CYCLES) + indexing(leading);
        let opening = bands(chosen(leading)) * ((width - leading) as f64 + BAND_CYCLES);
        (starts(leading).count() as f64 * task + openings.len() as f64 * opening) as u64
    };
    let leading = (0..=tested.len().min(SORTED_TESTS)).min_by_key(cycles).unwrap_or(0);
    let most =
        (TASK_BANDS.max(indexing(leading)) / bands(chosen(leading)).max(1.0)).ceil() as usize;
    let runs = starts(leading).chain([openings.len()]).tuple_windows();
    let tasks = runs
        .flat_map(|(start, end)| (start..end).step_by(most).map(move |it| it..end.min(it + most)));
    let mut tasks = tasks.filter(|_| sphere.len() > 0).collect_vec();
    // The first few are then a fair sample.
    fastrand::Rng::with_seed(0).shuffle(&mut tasks);
    Pairing { sphere, openings, leading, tasks }
}

/// That two random positions have the same in `slot`.
fn chance_of_equal(problem: &Problem, slot: Slot) -> f64 {
    let (reduced, coloring) = (&problem.reduced, &problem.reduced.coloring);
    let slots = reduced.components.iter().map(|it| &it.slots).find(|it| it.contains(&slot));
    let slots = slots.expect("every slot is in a component");
    let kinds = slots.iter().map(|slot| coloring.solved.pieces[slot.index()].kind).sorted();
    let of_kind = kinds.dedup_with_count().map(|(pieces, kind)| {
        (pieces as f64 / slots.len() as f64).powi(2)
            / f64::from(coloring.shown_twists[kind.index()])
    });
    of_kind.sum()
}
