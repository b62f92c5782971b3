//! Each way, forced, against the plain search.

use std::sync::{Arc, Mutex};

use fastrand::Rng;
use itertools::Itertools;
use puzzengine::testing::parse_puzzle;
use puzzengine::testing::small::{cube, top_spin};
use puzzengine_group::Group;
use puzzengine_model::testing::{distances_to, random_puzzle};
use puzzengine_model::{Coloring, Control, Event, Position, Puzzle, Transformation};
use puzzengine_search::engines::VectorPath;
use puzzengine_search::store::Cache;
use rustc_hash::FxHashMap;

use super::pruning::Pruning;
use super::table::FullTable;
use super::{CanonicalSequences, MAX_GOALS, Optimal, Path, Setting};

const MEMORY: u64 = 1 << 28;

/// A puzzle in one metric, with some positions and their first solutions by the plain search.
pub(super) struct Case {
    coloring: Coloring,
    terms: Vec<Transformation>,
    generators: Vec<Transformation>,
    other_goals: Vec<Transformation>,
    positions: usize,
    wanted: usize,
    scrambles: Vec<Transformation>,
    expected: Vec<Vec<Path>>,
}

impl Case {
    /// `None` if it has over `limit` positions.
    fn new(puzzle: &Puzzle, metric: usize, wanted: usize, limit: u32) -> Option<Self> {
        Self::with_goals(puzzle, metric, [wanted, 0], limit)
    }

    /// With so many `others` among the goals.
    pub(super) fn with_goals(
        puzzle: &Puzzle,
        metric: usize,
        [wanted, others]: [usize; 2],
        limit: u32,
    ) -> Option<Self> {
        let terms = puzzle.metrics[metric].terms(puzzle).ok()?;
        let terms = terms.into_iter().map(|term| term.transformation).collect_vec();
        let (coloring, group) = (puzzle.coloring.clone(), Group::new(&puzzle.twists, &terms));
        (group.positions(&coloring) <= limit.into()).then_some(())?;
        let (mut known, rng) =
            (distances_to(&coloring, &terms, &coloring.solved), &mut Rng::with_seed(1));
        let made = |element: &_| coloring.canonical(coloring.apply(&coloring.solved, element));
        let other_goals = (0..others).map(|_| group.random(rng)).unique_by(made);
        let other_goals = other_goals.filter(|it| known[&made(it)] > 0).collect_vec();
        for goal in &other_goals {
            for (position, distance) in distances_to(&coloring, &terms, &made(goal)) {
                known.entry(position).and_modify(|it| *it = distance.min(*it));
            }
        }
        let mut scrambles = (0..4).map(|_| group.random(rng)).collect_vec();
        // Two alike share a leader.
        scrambles.push(scrambles[0].clone());
        let solutions = |it| first_solutions(&coloring, &terms, &known, &made(it), wanted);
        let (expected, generators) = (scrambles.iter().map(solutions).collect(), terms.clone());
        Some(Self {
            positions: known.len(),
            coloring,
            terms,
            generators,
            other_goals,
            wanted,
            scrambles,
            expected,
        })
    }

    fn depth(&self) -> usize {
        self.expected.iter().map(|paths| paths[0].len()).max().unwrap()
    }

    /// A search that builds nothing by itself.
    pub(super) fn frozen(&self, max_goals: usize, cache: Option<Cache>) -> Optimal {
        let Self { coloring, terms, generators, other_goals, wanted, .. } = self;
        let (positions, names) = (&self.positions.into(), ["puzzle", "metric"]);
        let setting = Setting {
            other_goals,
            coloring,
            terms,
            generators,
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

/// Every third asks for many solutions, and every fifth has several goals.
pub(super) fn cases(seeds: std::ops::Range<u64>) -> impl Iterator<Item = (u64, Case)> {
    seeds.filter_map(|seed| {
        let (puzzle, wanted) = (random_puzzle(seed, 6), [1, 1, 200][(seed / 3 % 3) as usize]);
        let others = if seed % 5 == 0 { 2 } else { 0 };
        let case = Case::with_goals(&puzzle, (seed / 9 % 3) as usize, [wanted, others], 4000)?;
        (case.terms.len() <= 60).then_some((seed, case))
    })
}

fn grow_to(optimal: &mut Optimal, radius: usize, control: &Control) {
    while optimal.perimeter.radius() < radius {
        let growth = optimal.perimeter.growth(MEMORY as f64, &optimal.table_cache).unwrap();
        optimal.perimeter.grow(growth, &optimal.table_cache, control).unwrap();
    }
}

/// The best pruning table of at most so many `bytes`, if there is one.
fn prune_with<'a>(
    optimal: &'a mut Optimal,
    bytes: f64,
    control: &Control,
) -> Option<&'a mut Pruning> {
    optimal.premoves = optimal.premoves_for(&optimal.canonical);
    let design = optimal.subject().design(bytes)?;
    optimal.build_pruning(bytes, &design, control).unwrap();
    optimal.pruning.as_mut()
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
    let (mut pruned, paths) = ([0; 2], VectorPath::all());
    for (seed, case) in cases(700..1100).filter(|(_, case)| case.positions > 50) {
        let mut optimal = case.frozen(MAX_GOALS, None);
        let walk = short_walk(&optimal, case.depth(), 50_000.0);
        grow_to(&mut optimal, case.depth() - walk, &Control::default());
        let (radius, bytes) = (optimal.perimeter.radius(), [3e3, 2e4, 1e5][seed as usize % 3]);
        let Some(table) = prune_with(&mut optimal, bytes, &Control::default()) else { continue };
        table.path = paths[seed as usize % paths.len()];
        pruned[usize::from(table.shares.has_inverse)] +=
            usize::from(table.shares.depth > radius + 1);
        case.check(&mut optimal, seed);
    }
    assert!(pruned.iter().all(|&count| count > 5), "{pruned:?}");
}

#[test]
fn symmetric_views_and_both_ends_keep_the_first_solutions() {
    let puzzles = [
        top_spin(8, ""),
        cube("ignore pieces edges\ncolor all = corners\nmetric turn"),
        cube("ignore pieces corners\ncolor all = edges\nmetric step"),
        cube("metric slices = (U D') (U' D) (F B') (F' B) (R L') (R' L)"),
        cube("metric halves = U2 D2 F2 R2"),
    ];
    let mut views = Vec::new();
    for (puzzle, demands) in puzzles.iter().cartesian_product([[1, 0], [300, 0], [3, 2]]) {
        let Some(case) = Case::with_goals(puzzle, 0, demands, 50_000) else { continue };
        for bytes in [2e4, 1e5, 4e5] {
            let mut optimal = case.frozen(MAX_GOALS, None);
            let walk = short_walk(&optimal, case.depth(), 1e6);
            grow_to(&mut optimal, case.depth() - walk, &Control::default());
            let table = prune_with(&mut optimal, bytes, &Control::default());
            views.extend(table.map(|it| (it.shares.views > 1, it.shares.has_inverse)));
            case.check(&mut optimal, bytes as u64);
        }
    }
    assert!(views.contains(&(true, true)) && views.len() > 15, "{views:?}");
}

#[test]
fn a_cached_table_is_not_taken_for_one_that_other_generators_number() {
    let folder = tempfile::tempdir().unwrap();
    let mut case = Case::new(&top_spin(7, ""), 0, 1, 6000).unwrap();
    for _ in 0..2 {
        let mut optimal = case.frozen(MAX_GOALS, Some(Cache::new(folder.path().into())));
        prune_with(&mut optimal, 5e4, &Control::default()).unwrap();
        case.check(&mut optimal, 0);
        case.generators.reverse();
    }
}

#[test]
fn the_full_table_gives_the_first_solutions() {
    for (seed, case) in
        cases(1400..1800).filter(|(_, case)| case.positions > 1 && case.other_goals.is_empty())
    {
        let optimal = case.frozen(MAX_GOALS, None);
        let table =
            FullTable::plan(&optimal.reduced, &optimal.terms, optimal.group(), MEMORY).unwrap();
        let positions = case.scrambles.iter().flat_map(|it| optimal.positions(it)).collect_vec();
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
        prune_with(&mut optimal, 2e4, control).unwrap();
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
