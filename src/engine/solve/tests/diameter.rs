//! Diameters by cosets and by tables on disk, against the oracle.

use std::fs;
use std::path::Path;

use itertools::Itertools;
use puzzengine::testing::{load_puzzle, parse_puzzle, read_listing, read_sequence};
use puzzengine_model::testing::{distances, irregular_puzzle, make_terms_free, random_puzzle};
use puzzengine_model::{Activity, Control, Event, Position, Puzzle};
use puzzengine_search::analysis::{AnalysisOptions, Job};
use puzzengine_search::cosets::{Covered, Entry, Record, Waiting};
use puzzengine_search::store::{Alone, on_ranks};
use puzzengine_solve::diameter::{Bounds, DiameterError, Request, Unfinished, audit, diameter};
use rustc_hash::FxHashMap;

/// Three rings that a rotation turns into each other, so that a coset's images lie in others.
const THREE_RINGS: &str = "
orbit beads { a1..a4 b1..b4 c1..c4 }
move A = (a1..a4 b1)
move B = (b1..b4 c1)
move C = (c1..c4 a1)
color red = a2..a4
color green = b2..b4
color blue = c2..c4
color white = a1 b1 c1
";

fn request(puzzle: &Puzzle, folder: Option<&Path>) -> Request {
    let mut analysis = AnalysisOptions::default();
    analysis.metrics = vec![puzzle.metrics[0].name.clone()];
    (analysis.control, analysis.checkpoint) =
        (Control::default().with_memory(1), folder.map(Into::into));
    Request { analysis, part: None, by_cosets: true }
}

fn oracle(puzzle: &Puzzle) -> FxHashMap<Position, usize> {
    distances(puzzle, &puzzle.metrics[0], &puzzle.goals(), usize::MAX).unwrap()
}

/// The bounds must have met at the oracle's diameter, with antipodes that lie there.
fn assert_exact(puzzle: &Puzzle, bounds: &Bounds) {
    let oracle = oracle(puzzle);
    let expected = oracle.values().copied().max().unwrap();
    assert_eq!(
        (bounds.lower, bounds.upper, bounds.unfinished),
        (expected as u64, Some(expected as u64), None)
    );
    assert!(!bounds.farthest.is_empty());
    for example in &bounds.farthest {
        let read = |text: &str| read_listing(puzzle, text).unwrap();
        let start = example.from.as_deref().map_or(puzzle.coloring.solved.clone(), read);
        let scramble = read_sequence(puzzle, example.scramble.as_ref().unwrap()).unwrap();
        let made = puzzle.coloring.canonical(puzzle.try_apply(&start, &scramble).unwrap());
        assert_eq!(made, puzzle.coloring.canonical(read(&example.position)));
        assert!(puzzle.is_solved(&start) && oracle[&made] == expected);
    }
}

fn is_small(puzzle: &Puzzle, most: u32) -> bool {
    *Job::all(puzzle, &request(puzzle, None).analysis).unwrap()[0].positions() <= most.into()
}

/// Whether it had a subgroup. Its record must pass the check.
fn agrees_by_cosets(puzzle: &Puzzle, seed: u64) -> bool {
    println!("seed {seed}");
    let folder = tempfile::tempdir().unwrap();
    let request = request(puzzle, Some(folder.path()));
    match diameter(puzzle, &request, &Alone) {
        Err(DiameterError::NoSubgroup) => return false,
        bounds => assert_exact(puzzle, &bounds.unwrap()),
    }
    let audit = audit(puzzle, &request, 2, seed).unwrap();
    assert!(audit.holds(), "{:?}", audit.faults);
    true
}

#[test]
fn cosets_agree_on_random_puzzles() {
    let puzzles =
        (0..400).map(|seed| (random_puzzle(seed, 6), seed)).filter(|it| is_small(&it.0, 30_000));
    assert!(puzzles.filter(|(puzzle, seed)| agrees_by_cosets(puzzle, *seed)).count() > 30);
}

#[test]
fn cosets_agree_with_costs_free_terms_and_several_goals() {
    let puzzles = (0..600).filter(|seed| seed & 4 == 0).map(|seed: u64| {
        let mut puzzle = irregular_puzzle(seed);
        if seed.is_multiple_of(3) {
            make_terms_free(&mut puzzle, seed);
        }
        (puzzle, seed)
    });
    let puzzles = puzzles.filter(|it| is_small(&it.0, 10_000));
    assert!(puzzles.filter(|(puzzle, seed)| agrees_by_cosets(puzzle, *seed)).count() > 30);
}

#[test]
fn bounds_that_a_stop_leaves_hold_the_diameter() {
    let mut bounded = 0;
    for seed in 0..120 {
        let puzzle = irregular_puzzle(seed);
        if !is_small(&puzzle, 3000) {
            continue;
        }
        let stopped = Request { by_cosets: false, ..request(&puzzle, None) };
        assert_exact(&puzzle, &diameter(&puzzle, &stopped, &Alone).unwrap());
        stopped.analysis.control.cancel();
        let Bounds { lower, upper, .. } = diameter(&puzzle, &stopped, &Alone).unwrap();
        let expected = oracle(&puzzle).into_values().max().unwrap() as u64;
        assert!(lower <= expected && upper.is_none_or(|upper| expected <= upper), "seed {seed}");
        bounded += usize::from(upper.is_some_and(|upper| upper > lower));
    }
    assert!(bounded > 10, "{bounded}");
}

#[test]
fn under_rules_a_table_that_does_not_fit_goes_to_disk() {
    let bicube = load_puzzle("bicube").unwrap();
    let forced = request(&bicube, None);
    assert!(matches!(diameter(&bicube, &forced, &Alone), Err(DiameterError::Blocked)));
    let puzzle = parse_puzzle("parameter n = 2\nparameter m = 5\ninclude \"8-puzzle\"").unwrap();
    let bounds =
        diameter(&puzzle, &Request { by_cosets: false, ..request(&puzzle, None) }, &Alone).unwrap();
    // OEIS A151944.
    assert_eq!((bounds.lower, bounds.upper), (55, Some(55)));
}

#[test]
fn cosets_agree_where_the_symmetries_are_too_many_to_list() {
    let dials = "orbit dials twist 3 { 1..9 }\nfor i in 1..9 {\n move M[i] = ([i]+1)\n}";
    let swaps = "orbit o { 1..7 }\nfor i in 2..7 {\n move S[i] = (1 [i])\n}";
    for text in [dials, swaps] {
        assert!(agrees_by_cosets(&parse_puzzle(text).unwrap(), 0));
    }
}

/// The diameter of the whole table.
fn by_table(puzzle: &Puzzle) -> u64 {
    let mut request = Request { by_cosets: false, ..request(puzzle, None) };
    request.analysis.control = Control::default();
    let bounds = diameter(puzzle, &request, &Alone).unwrap();
    assert!(bounds.cosets.is_none());
    bounds.upper.unwrap()
}

/// It is interrupted once `is_enough` says so of how many cosets are done, and how many there are.
fn stopping(puzzle: &Puzzle, folder: &Path, is_enough: fn(usize, usize) -> bool) -> Request {
    let mut request = request(puzzle, Some(folder));
    let control = request.analysis.control.clone();
    request.analysis.control = control.clone().with_listener(move |event| {
        if let Event::Progress { activity: Activity::Cosets { done, classes, .. }, .. } = *event
            && is_enough(done, classes)
        {
            control.cancel();
        }
    });
    request
}

#[test]
fn the_lists_of_waiting_cosets_are_taken_up_again() {
    const TELLTALE: usize = 1 << 40;
    let puzzle = parse_puzzle(THREE_RINGS).unwrap();
    let job = Job::all(&puzzle, &request(&puzzle, None).analysis).unwrap().remove(0);
    for ranks in [1, 2] {
        let folder = tempfile::tempdir().unwrap();
        let (folder, terms) = (folder.path(), vec![String::new(); job.sequences().len()]);
        diameter(&puzzle, &stopping(&puzzle, folder, |done, all| done == all), &Alone).unwrap();
        let mut record = Record::new(job.problem(), String::new(), terms);
        let (subgroup, _) =
            record.read(&Record::files(folder).unwrap()).unwrap().entries.pop().unwrap();
        let marked =
            Record::lists(folder).filter_map(|line| match record.entry(&subgroup, &line)? {
                Entry::Waiting(list) => {
                    Some(Entry::Waiting(Waiting { elsewhere: TELLTALE, ..list }))
                }
                _ => None,
            });
        let marked: Vec<_> = marked.collect();
        record.drop_lists(folder);
        record.add((folder, None), &subgroup, &marked).unwrap();
        let resumed = request(&puzzle, Some(folder));
        for bounds in on_ranks(ranks, 1, |ranks| diameter(&puzzle, &resumed, ranks).unwrap()) {
            assert_eq!(bounds.diameter(), Some(by_table(&puzzle)));
            assert!(bounds.cosets.unwrap().elsewhere >= TELLTALE);
        }
        assert_eq!(Record::lists(folder).count(), 0);
    }
}

#[test]
fn parts_ranks_and_a_run_that_was_stopped_all_end_alike() {
    let (puzzle, folder) = (parse_puzzle(THREE_RINGS).unwrap(), tempfile::tempdir().unwrap());
    let expected = by_table(&puzzle);
    let assert_ends = |request: &Request| {
        let bounds = diameter(&puzzle, request, &Alone).unwrap();
        assert_eq!((bounds.lower, bounds.upper), (expected, Some(expected)));
        assert!(audit(&puzzle, request, 5, 0).unwrap().holds());
        bounds.cosets.unwrap()
    };

    let stopped = stopping(&puzzle, &folder.path().join("stopped"), |_, _| true);
    let bounds = diameter(&puzzle, &stopped, &Alone).unwrap();
    assert!(bounds.lower <= expected && bounds.upper.unwrap() > expected);
    assert_eq!(bounds.unfinished, Some(Unfinished::Interrupted));
    let resumed = request(&puzzle, stopped.analysis.checkpoint.as_deref());
    let partial = audit(&puzzle, &resumed, 1, 0).unwrap();
    assert!(
        !partial.holds() && partial.faults.is_empty() && partial.bounds.cosets.unwrap().done > 0
    );
    assert!(assert_ends(&resumed).elsewhere > 0);

    let done = [1, 2, 3].map(|part| {
        let own = folder.path().join(format!("parts/{part}"));
        let bounds = diameter(
            &puzzle,
            &Request { part: Some((part, 3)), ..request(&puzzle, Some(&own)) },
            &Alone,
        )
        .unwrap();
        assert_eq!(bounds.unfinished, Some(Unfinished::Part));
        bounds.cosets.unwrap().done
    });
    assert_eq!(
        assert_ends(&request(&puzzle, Some(&folder.path().join("parts")))).classes,
        done.iter().sum::<usize>()
    );

    let shared = request(&puzzle, Some(&folder.path().join("ranks")));
    for bounds in on_ranks(3, 1, |ranks| diameter(&puzzle, &shared, ranks).unwrap()) {
        assert_eq!((bounds.lower, bounds.upper), (expected, Some(expected)));
    }
    assert_ends(&shared);
}

#[test]
fn the_check_finds_each_kind_of_lie() {
    let (puzzle, honest) = (load_puzzle("pancakes").unwrap(), tempfile::tempdir().unwrap());
    let asked = request(&puzzle, Some(honest.path()));
    diameter(&puzzle, &asked, &Alone).unwrap();
    let job = Job::all(&puzzle, &asked.analysis).unwrap().remove(0);
    let record =
        || Record::new(job.problem(), String::new(), vec![String::new(); job.sequences().len()]);
    let (subgroup, entries) =
        record().read(&Record::files(honest.path()).unwrap()).unwrap().entries.pop().unwrap();
    let faults_after = |change: &dyn Fn(&mut Vec<Entry>)| {
        let (folder, mut entries) = (tempfile::tempdir().unwrap(), entries.clone());
        change(&mut entries);
        record().add((folder.path(), None), &subgroup, &entries).unwrap();
        let audit = audit(&puzzle, &request(&puzzle, Some(folder.path())), usize::MAX, 0).unwrap();
        (!audit.holds()).then(|| audit.faults.join(" "))
    };
    let in_coset = |change: &dyn Fn(&mut Covered)| {
        let fault = faults_after(&|entries| {
            let covered = entries
                .iter_mut()
                .filter_map(|it| if let Entry::Covered(it) = it { Some(it) } else { None });
            change(covered.max_by_key(|it| it.left.len()).unwrap());
        });
        fault.unwrap()
    };
    assert_eq!(faults_after(&|_| {}), None);
    assert_eq!(faults_after(&|entries| _ = entries.pop()), Some(String::new()));
    assert!(in_coset(&|it| it.size += 1).contains("another size"));
    assert!(in_coset(&|it| it.copies += 1).contains("another size"));
    assert!(in_coset(&|it| _ = it.left.pop()).contains("leaves more"));
    assert!(in_coset(&|it| it.spread -= 1).contains("leaves more"));
    assert!(in_coset(&|it| it.left[0].terms.insert(0, 8)).contains("solves none"));
    assert!(
        in_coset(&|it| (it.spread, it.elsewhere, it.left) = (it.marked, 362_880, Vec::new()))
            .contains("leaves more")
    );
    let padded = faults_after(&|entries| {
        let Some(Entry::Shortest { shortest }) =
            entries.iter_mut().rfind(|it| it.covered().is_none())
        else {
            panic!()
        };
        shortest.terms.extend([0, 0]);
    });
    assert!(padded.unwrap().contains("is recorded at distance"));

    let path = honest.path().join("cosets.jsonl");
    fs::write(&path, fs::read_to_string(&path).unwrap().replacen("\"spread\":", "\"spread\":1", 1))
        .unwrap();
    let faults = audit(&puzzle, &asked, 0, 0).unwrap().faults;
    assert!(faults.iter().exactly_one().unwrap().contains("damaged"));
}
