use itertools::Itertools;
use puzzengine::testing::{parse_puzzle, read_listing, read_sequence};
use puzzengine_model::Control;
use puzzengine_model::testing::{distances, irregular_puzzle};
use puzzengine_search::analysis::{AnalysisOptions, Cutoff, analyze};
use puzzengine_search::count::Count;
use puzzengine_search::store::Alone;

fn agree_with_the_oracle(seeds: std::ops::Range<u64>, limit: usize) {
    let (mut tried, mut joints) = (0, 0);
    for seed in seeds.clone() {
        let puzzle = irregular_puzzle(seed);
        let search = |metric| distances(&puzzle, metric, &puzzle.goals(), limit);
        let Some(oracles) = puzzle.metrics.iter().map(search).collect::<Option<Vec<_>>>() else {
            continue;
        };
        tried += 1;
        let count = Count::new(&puzzle, false, &Control::default()).unwrap();
        assert_eq!(count.positions(), Some(&oracles[1].len().into()), "seed {seed}");
        assert!(count.positions_at_least() <= count.arrangements(), "seed {seed}");
        for position in oracles[1].keys().sorted().step_by(17) {
            assert_eq!(count.objection(&puzzle, position), None, "seed {seed}");
        }

        let analysis = analyze(&puzzle, &AnalysisOptions::default(), &Alone).unwrap();
        for (table, oracle) in analysis.tables.iter().zip_eq(&oracles) {
            let (sizes, diameter) = (oracle.values().counts(), *oracle.values().max().unwrap());
            let counts = (0..=diameter).map(|it| sizes.get(&it).map_or(0, |&size| size as u64));
            assert_eq!(table.counts, counts.collect_vec(), "seed {seed}");
            assert_eq!(table.total, Some(oracle.len().into()), "seed {seed}");
            assert_eq!(table.antipodes.len(), sizes[&diameter].min(20), "seed {seed}");
            for example in &table.antipodes {
                let read = |text: &str| read_listing(&puzzle, text).unwrap();
                let start = example.from.as_deref().map_or(puzzle.coloring.solved.clone(), read);
                let scramble = read_sequence(&puzzle, example.scramble.as_ref().unwrap()).unwrap();
                let made = puzzle.coloring.canonical(puzzle.try_apply(&start, &scramble).unwrap());
                assert_eq!(made, puzzle.coloring.canonical(read(&example.position)), "seed {seed}");
                assert!(puzzle.is_solved(&start) && oracle[&made] == diameter, "seed {seed}");
            }
        }

        let same =
            |&(a, b): &(usize, usize)| oracles[a].keys().sorted().eq(oracles[b].keys().sorted());
        let pair = (0..3).tuple_combinations().find(same);
        assert_eq!(analysis.joint.is_some(), pair.is_some(), "seed {seed}");
        if let Some((joint, (first, second))) = analysis.joint.zip(pair) {
            joints += 1;
            let cells = oracles[second].iter().map(|(it, &row)| (row, oracles[first][it])).counts();
            for (row, counts) in joint.counts.iter().enumerate() {
                for (column, &count) in counts.iter().enumerate() {
                    assert_eq!(
                        count as usize,
                        *cells.get(&(row, column)).unwrap_or(&0),
                        "seed {seed}"
                    );
                }
            }
            let unbeaten = |cell: &&(usize, usize)| {
                !cells.keys().any(|it| it != *cell && it.0 >= cell.0 && it.1 >= cell.1)
            };
            let hardest = cells.keys().filter(unbeaten).sorted().rev();
            let hardest = hardest.flat_map(|&cell| vec![cell; cells[&cell]]).take(20).collect_vec();
            let found = joint.hardest.iter().map(|it| (it.row, it.column)).collect_vec();
            assert_eq!(found, hardest, "seed {seed}");
        }
    }
    assert!(tried > seeds.count() / 4 && joints > tried / 2, "{tried} tried, {joints} joint");
}

#[test]
fn counts_and_tables_agree_with_the_oracle() {
    agree_with_the_oracle(0..400, 400);
}

#[test]
#[ignore = "half a minute"]
fn counts_and_tables_agree_with_the_oracle_on_more_and_larger_puzzles() {
    agree_with_the_oracle(400..800, 4000);
}

#[test]
fn a_table_with_rules_that_is_cut_off_has_no_total() {
    let text = "orbit ring { 1..10 }\nmove Turn = (1..10)\nmove Swap = (1 2)\nforbid 1 in 5";
    let puzzle = parse_puzzle(text).unwrap();
    let table = |max_depth, memory| {
        let mut options = AnalysisOptions::default();
        (options.max_depth, options.memory) = (max_depth, memory);
        analyze(&puzzle, &options, &Alone).unwrap().tables.remove(0)
    };
    let (shallow, cramped) = (table(Some(3), None), table(None, Some(1)));
    assert_eq!((shallow.cutoff, shallow.total), (Some(Cutoff::Depth), None));
    assert_eq!((cramped.cutoff, cramped.total), (Some(Cutoff::Memory), None));
    assert_eq!(shallow.counts, cramped.counts[..4]);

    let count = Count::new(&puzzle, false, &Control::default().with_memory(1)).unwrap();
    assert!(count.positions().is_none() && !count.laws_are_complete());
}
