use std::sync::Arc;

use fastrand::Rng;
use puzzengine_group::Group;
use puzzengine_model::testing::random_puzzle;
use puzzengine_model::{Control, Sequence};

use super::LongSolver;
use super::shortening::Views;

#[test]
fn a_solution_of_a_symmetric_image_is_turned_back() {
    let mut turned = 0;
    for seed in 0..150 {
        let puzzle = random_puzzle(seed, 6);
        for metric in &puzzle.metrics {
            let (coloring, rng) = (&puzzle.coloring, &mut Rng::with_seed(seed));
            let mut solver =
                LongSolver::new(Arc::new(puzzle.clone()), metric, &[]).unwrap().without_phases();
            solver.prepare(&Control::default()).unwrap();
            let element = Group::new(&puzzle.twists, &metric.generators(&puzzle)).random(rng);
            let views = Views::new(&solver);
            for nth in 1..4 {
                let terms = views.solve(&solver.reduced.restrict(&element), 2, nth, None).unwrap();
                let both = element.then(&puzzle.effect(&Sequence::joined(&terms)));
                assert!(puzzle.is_solved(&coloring.apply(&coloring.solved, &both)), "seed {seed}");
            }
            turned += usize::from(views.count() > 1);
        }
    }
    assert!(turned > 50, "{turned}");
}
