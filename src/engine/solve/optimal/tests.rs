//! Each way, forced, against the plain search.

use std::sync::{Arc, Mutex};

use fastrand::Rng;
use itertools::Itertools;
use puzzengine::testing::parse_puzzle;
use puzzengine_group::Group;
use puzzengine_model::testing::{distances_to, random_puzzle};
use puzzengine_model::{Coloring, Control, Event, Position, Puzzle, Transformation};
use puzzengine_search::store::Cache;
use rustc_hash::FxHashMap;

use super::table::FullTable;
use super::{CanonicalSequences, MAX_GOALS, Optimal, Path, Setting};

const MEMORY: u64 = 1 << 28;

/// A puzzle in one metric, with some positions and their first solutions by the plain search.
struct Case {
    coloring: Coloring,
    terms: Vec<Transformation>,
    positions: usize,
    wanted: usize,
    scrambles: Vec<Transformation>,
    expected: Vec<Vec<Path>>,
}

impl Case {
    /// `None` if it has over `limit` positions.
    fn new(puzzle: &Puzzle, metric: usize, wanted: usize, limit: u32) -> Option<Self> {
        let terms = puzzle.metrics[metric].terms(puzzle).ok()?;
        let terms = terms.into_iter().map(|term| term.transformation).collect_vec();
        let (coloring, group) = (puzzle.coloring.clone(), Group::new(&puzzle.twists, &terms));
        (group.positions(&coloring) <= limit.into()).then_some(())?;
        let (known, rng) =
            (distances_to(&coloring, &terms, &coloring.solved), &mut Rng::with_seed(1));
        let scrambles = (0..4).map(|_| group.random(rng)).collect_vec();
        let solutions = |scramble| {
            let position = coloring.canonical(coloring.apply(&coloring.solved, scramble));
            first_solutions(&coloring, &terms, &known, &position, wanted)
        };
        let expected = scrambles.iter().map(solutions).collect();
        Some(Self { positions: known.len(), coloring, terms, wanted, scrambles, expected })
    }

    fn depth(&self) -> usize {
        self.expected.iter().map(|paths| paths[0].len()).max().unwrap()
    }

    /// A search that builds nothing by itself.
    fn frozen(&self, max_goals: usize, cache: Option<Cache>) -> Optimal {
        let Self { coloring, terms, wanted, .. } = self;
        let (positions, names) = (&self.positions.into(), ["puzzle", "metric"]);
        let setting = Setting {
            other_goals: &[],
            coloring,
            terms,
            generators: terms,
            positions,
            wanted: *wanted,
            memory: MEMORY,
            cache,
            names,
        };
        let mut optimal = Optimal::with_goals(setting, max_goals).unwrap();
        (optimal.costs.is_frozen, optimal.table_cache.slow_nanoseconds) = (true, 0.0);
        optimal
    }

    #[track_caller]
    fn check(&self, optimal: &mut Optimal, seed: u64) {
        let scrambles = self.scrambles.iter().collect_vec();
        let findings = optimal.solve(&scrambles, self.depth(), 1.0, &Control::default());
        assert_eq!(
            findings.into_iter().map(|it| it.paths).collect_vec(),
            self.expected,
            "seed {seed}"
        );
    }
}

fn first_solutions(
    coloring: &Coloring,
    terms: &[Transformation],
    known: &FxHashMap<Position, usize>,
    position: &Position,
    wanted: usize,
) -> Vec<Path> {
    let mut paths = if known[position] == 0 { vec![Vec::new()] } else { Vec::new() };
    for (number, term) in terms.iter().enumerate() {
        let next = coloring.canonical(coloring.apply(position, term));
        if paths.len() < wanted && known[&next] + 1 == known[position] {
            let rests = first_solutions(coloring, terms, known, &next, wanted - paths.len());
            paths.extend(rests.into_iter().map(|rest| [vec![number], rest].concat()));
        }
    }
    paths
}

/// Every third asks for many solutions.
fn cases(seeds: std::ops::Range<u64>) -> impl Iterator<Item = (u64, Case)> {
    seeds.filter_map(|seed| {
        let (puzzle, wanted) = (random_puzzle(seed, 6), [1, 1, 200][(seed / 3 % 3) as usize]);
        let case = Case::new(&puzzle, (seed / 9 % 3) as usize, wanted, 4000)?;
        (case.terms.len() <= 60).then_some((seed, case))
    })
}

fn grow_to(optimal: &mut Optimal, radius: usize, control: &Control) {
    while optimal.perimeter.radius() < radius {
        let growth = optimal.perimeter.growth(MEMORY as f64, &optimal.table_cache).unwrap();
        optimal.perimeter.grow(growth, &optimal.table_cache, control).unwrap();
    }
}

/// The greatest length, up to `most`, that has few sequences.
fn short_walk(optimal: &Optimal, most: usize, sequences: f64) -> usize {
    let counts = optimal.canonical.counts(&[CanonicalSequences::START]).skip(1).take(most);
    counts.take_while(|&count| count <= sequences).count()
}

#[test]
fn meeting_in_the_middle_finds_the_first_solutions() {
    let mut deep = 0;
    for (seed, case) in cases(0..700) {
        let mut optimal = case.frozen(if seed % 2 == 0 { MAX_GOALS } else { 1 }, None);
        let walk = short_walk(&optimal, case.depth() * (seed as usize % 4) / 3, 5000.0);
        grow_to(&mut optimal, case.depth() - walk, &Control::default());
        case.check(&mut optimal, seed);
        deep += usize::from(case.depth() > 5);
    }
    assert!(deep > 40, "{deep}");
}

#[test]
fn pruning_tables_keep_the_first_solutions() {
    let mut pruned = 0;
    for (seed, case) in cases(700..1400) {
        let mut optimal = case.frozen(MAX_GOALS, None);
        let walk = short_walk(&optimal, case.depth(), 50_000.0);
        grow_to(&mut optimal, case.depth() - walk, &Control::default());
        let entries = case.positions as u64 * 4 / [1, 8, 24][seed as usize % 3];
        optimal.patterns = optimal.build_patterns(entries, &Control::default());
        case.check(&mut optimal, seed);
        let radius = optimal.perimeter.radius();
        pruned += usize::from(optimal.patterns.iter().any(|pattern| pattern.depth() > radius + 1));
    }
    assert!(pruned > 40, "{pruned}");
}

#[test]
fn a_pruning_table_may_have_more_levels_than_codes() {
    let text = "orbit o { 1..60 }\norbit p { a b c }\nmove A = (1..60)\nmove B = (a b c)\n\
                color red = 1\ncolor blue = o except 1\nmetric on = A B";
    let case = Case::new(&parse_puzzle(text).unwrap(), 0, 1, 1000).unwrap();
    let mut optimal = case.frozen(MAX_GOALS, None);
    optimal.patterns = optimal.build_patterns(60, &Control::default());
    assert!(optimal.patterns[0].depth() > 30 && case.depth() > 30);
    case.check(&mut optimal, 0);
}

#[test]
fn the_full_table_gives_the_first_solutions() {
    for (seed, case) in cases(1400..1800).filter(|(_, case)| case.positions > 1) {
        let optimal = case.frozen(MAX_GOALS, None);
        let table =
            FullTable::plan(&optimal.reduced, &optimal.terms, optimal.group(), MEMORY).unwrap();
        let position = |scramble| optimal.position(&optimal.reduced.restrict(scramble));
        let positions = case.scrambles.iter().map(position).collect_vec();
        let limits = [usize::MAX, case.wanted];
        let (found, _) = table.solve(&optimal.terms, &positions, limits, &Control::default());
        assert_eq!(found, case.expected, "seed {seed}");
    }
}

#[test]
fn long_keys_move_slot_by_slot() {
    let text = "orbit o twist 3 { 1..140 }\nmove A = (1+1 2..71)\nmove B = (70..140)\n\
                ignore pieces o except 5\nmetric on = A B' A9";
    let case = Case::new(&parse_puzzle(text).unwrap(), 0, 5, 1000).unwrap();
    let mut optimal = case.frozen(MAX_GOALS, None);
    assert!(optimal.move_table.words() > 4);
    grow_to(&mut optimal, case.depth().saturating_sub(6), &Control::default());
    case.check(&mut optimal, 0);
}

#[test]
fn the_way_that_is_chosen_finds_them_too() {
    for (seed, case) in cases(1800..2200) {
        let mut optimal = case.frozen(MAX_GOALS, None);
        optimal.costs.is_frozen = false;
        case.check(&mut optimal, seed);
    }
}

#[test]
fn cached_tables_serve_again_and_damaged_ones_are_rebuilt() {
    let folder = tempfile::tempdir().unwrap();
    let cache = Cache::new(folder.path().into());
    let text = "orbit o twist 2 { 1..5 }\nmove A = (1+1 2 3)\nmove B = (3 4 5)";
    let case = Case::new(&parse_puzzle(text).unwrap(), 0, 1, 4000).unwrap();
    // The tables that a search builds, and the warnings that it gives.
    let run = || {
        let events = Arc::new(Mutex::new(Vec::new()));
        let heard = Arc::clone(&events);
        let tell = move |event: &Event| heard.lock().unwrap().push(event.clone());
        let (control, mut optimal) =
            (&Control::default().with_listener(tell), case.frozen(1, Some(cache.clone())));
        grow_to(&mut optimal, 2, control);
        optimal.patterns = optimal.build_patterns(100, control);
        case.check(&mut optimal, 0);
        let events = events.lock().unwrap().clone();
        let warnings = events.iter().filter(|event| matches!(event, Event::Warning(_))).count();
        (events.len() > warnings, warnings)
    };
    assert_eq!([run(), run()], [(true, 0), (false, 0)]);
    let files = cache.list().unwrap();
    files.iter().for_each(|file| std::fs::write(&file.path, "damaged").unwrap());
    assert!(files.len() > 2);
    assert_eq!([run(), run()], [(true, files.len()), (false, 0)]);
}
