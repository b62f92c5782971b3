use std::sync::Arc;

use fastrand::Rng;
use puzzengine_model::Control;
use puzzengine_model::testing::random_puzzle;

use super::LongSolver;
use super::shortening::Views;

#[test]
fn a_solution_of_a_symmetric_image_is_turned_back() {
    let mut turned = 0;
    for seed in 0..150 {
        let puzzle = random_puzzle(seed, 6);
        for metric in &puzzle.metrics {
            let (solver, coloring) = (
                LongSolver::new(Arc::new(puzzle.clone()), metric, &Control::default()).unwrap(),
                &puzzle.coloring,
            );
            let (views, element) =
                (Views::new(&solver), solver.group.random(&mut Rng::with_seed(seed)));
            for nth in 1..4 {
                let terms = views.solve(&solver.reduced.restrict(&element), 2, nth, None).unwrap();
                solver
                    .replayed(terms, &coloring.apply(&coloring.solved, &element), &coloring.solved)
                    .unwrap();
            }
            turned += usize::from(views.count() > 1);
        }
    }
    assert!(turned > 50, "{turned}");
}
