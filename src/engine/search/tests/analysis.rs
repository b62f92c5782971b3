//! Whole analyses of random puzzles: every engine, as the planner sets it up, against the oracle.

use puzzengine_model::Control;
use puzzengine_model::testing::{all_positions, random_puzzle};
use puzzengine_search::analysis::{AnalysisOptions, analyze};
use puzzengine_search::count::Count;
use puzzengine_search::plan::Engine;
use puzzengine_search::store::{Alone, Exchange, on_ranks};

fn engines_agree(seeds: std::ops::Range<u64>, max_positions: usize) {
    let pools = [1, 2, 7]
        .map(|threads| rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap());
    let (mut compared, mut joint) = (0, 0);
    for seed in seeds {
        let puzzle = random_puzzle(seed, 6);
        let Some(positions) = all_positions(&puzzle.coloring, &puzzle.generators(), max_positions)
        else {
            continue;
        };
        let run = |engine, variant: usize| {
            let mut options = AnalysisOptions::default();
            (options.engine, options.memory) = (engine, Some(1 << 30));
            (options.symmetry, options.portable) = (variant % 4 < 3, variant % 2 == 1);
            pools[variant % 3].install(|| analyze(&puzzle, &options, &Alone).unwrap())
        };
        let expected = run(Some(Engine::Hash), 0);
        assert_eq!(
            expected.tables[1].counts.iter().sum::<u64>(),
            positions.len() as u64,
            "seed {seed}"
        );
        for (index, engine) in [
            None,
            Some(Engine::Matrix),
            Some(Engine::TwoBit),
            Some(Engine::Frontier),
            Some(Engine::Keyed),
        ]
        .into_iter()
        .enumerate()
        {
            // Ordinals are of arrangements, which may be too many to hold or to scan in a test.
            if engine != Some(Engine::TwoBit)
                || *Count::new(&puzzle, false, &Control::default()).unwrap().arrangements()
                    < 1_000_000u32.into()
            {
                assert_eq!(run(engine, seed as usize + index), expected, "seed {seed}, {engine:?}");
            }
        }
        let folder = tempfile::tempdir().unwrap();
        let engine = [Engine::Matrix, Engine::Frontier, Engine::TwoBit][seed as usize % 3];
        let is_small = *Count::new(&puzzle, false, &Control::default()).unwrap().arrangements()
            < 1_000_000u32.into();
        if seed % 8 == 0 && (engine != Engine::TwoBit || is_small) {
            let half = Some(expected.tables[0].counts.len() / 2);
            for (turn, max_depth) in [half, None, None].into_iter().enumerate() {
                let mut options = AnalysisOptions::default();
                (options.engine, options.memory) = (Some(engine), Some(1 << 30));
                (options.checkpoint, options.max_depth) = (Some(folder.path().into()), max_depth);
                let on_rank = |ranks: &dyn Exchange| analyze(&puzzle, &options, ranks).unwrap();
                let found =
                    on_ranks(1 + (seed as usize / 3 + turn) % 3, 1 + turn, on_rank).remove(0);
                assert!(
                    max_depth.is_some() || found == expected,
                    "seed {seed}, {engine:?} resumed"
                );
            }
        }
        for table in &expected.tables {
            let mut options = AnalysisOptions::default();
            options.metrics = vec![table.metric.clone()];
            options.max_depth = Some(table.counts.len() / 3);
            let cut = &analyze(&puzzle, &options, &Alone).unwrap().tables[0];
            assert!(table.counts.starts_with(&cut.counts), "seed {seed}");
            assert!(cut.diameter_at_least <= table.diameter_at_least, "seed {seed}");
        }
        compared += 1;
        joint += usize::from(expected.joint.is_some());
    }
    assert!(compared >= 20 && joint == compared);
}

#[test]
fn engines_agree_on_random_puzzles() {
    engines_agree(0..150, 3000);
}

#[test]
#[ignore = "thousands of puzzles"]
fn engines_agree_on_many_random_puzzles() {
    engines_agree(150..4500, 5000);
}
