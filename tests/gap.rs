//! GAP's files of generators.

use std::collections::HashSet;

use itertools::Itertools;
use puzzengine::{AnalysisOptions, FileFormat, Given, Puzzle, ReadError};

use crate::common::run;

const TWIDDLE: &str = "A:=(1,2,5,4);\nB:=(2,3,6,5);\nGen:=[A,B];\nip:=[[1,2],[3],[4],[5],[6]];\n";

fn read(text: &str) -> Result<Puzzle, ReadError> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("p.gap"), text).unwrap();
    Puzzle::load(folder.path().join("p.gap"))
}

fn steps(puzzle: &Puzzle, max_depth: usize) -> Vec<u64> {
    let mut options = AnalysisOptions::default();
    (options.metrics, options.max_depth, options.antipodes) =
        (vec!["step".into()], Some(max_depth), 0);
    puzzle.analyze(&options).unwrap().tables.remove(0).counts
}

/// Each is the same group, PGL(2,5), as GAP reads it.
#[test]
fn as_people_write_them() {
    for (text, moves) in [
        (TWIDDLE, "A B"),
        (
            "\u{feff}M_M_A := ( 1, 2,\r\n 5, 4 );; M_B := (2,3,6,5);; # two\r\nGen := [ M_M_A, M_B, ];",
            "A B",
        ),
        (
            "G := Group((1,2,5,4), (2,3,6,5));\nSize(G);\nPrint(\"#;\\\"\", Size(G), \"\\n\");\nquit;",
            "g1 g2",
        ),
        (
            "gap> G := Group(\n> (1,2,5,4),\n> (2,3,6,5) );\n<permutation group with 2 generators>\ngap> Size(G);\n120",
            "g1 g2",
        ),
        ("a := PermList([2,5,3,1,4,6]); c := (1,3)(4,6); b := (a^c)^-1; gens := [a, b];", "a b"),
        ("a := (1,2)*(1,5)*(1,4); b := Inverse((2,5,6,3));", "a b"),
        ("[ (1,2,5,4), (2,3,6,5) ]", "g1 g2"),
        ("Gen := [ (1000000,2,5,4), (2,3,6\\\n0,5)(7) ];", "g1 g2"),
    ] {
        let puzzle = read(text).unwrap();
        assert_eq!(puzzle.count().unwrap().group_order(), &120u32.into(), "{text}");
        assert_eq!(puzzle.moves().join(" "), moves);
    }
}

#[test]
fn every_command_takes_one() {
    let files = [
        ("t.gap", TWIDDLE),
        ("t.txt", TWIDDLE),
        ("less.puz", "include \"t.gap\"\nignore pieces 3..6"),
    ];
    let output = |command: &str| {
        let ended = run(&files, &command.split(' ').collect_vec());
        assert_eq!(ended.code, 0, "{command}: {}", ended.stderr);
        ended.stdout
    };
    assert!(output("count t.txt").contains("120 positions"));
    assert!(output("count less.puz").contains("15 positions"));
    assert!(output("solve t.gap --scramble AB").starts_with("B' A'\n"));
    for command in [
        "check", "analyze", "diameter", "scramble", "algs", "method", "draw", "play", "publish",
        "graph",
    ] {
        output(&format!("{command} t.gap"));
    }
}

#[test]
fn stickers_become_pieces_with_twists() {
    for (name, slots) in
        [("3x3x3", 20), ("megaminx", 50), ("dualcircle", 12), ("fto", 42), ("clock", 14)]
    {
        let written = Puzzle::load(name).unwrap();
        let puzzle = read(&written.export(FileFormat::Gap).unwrap().text).unwrap();
        assert!(puzzle.slots().len() <= slots, "{name}");
        assert_eq!((puzzle.title(), puzzle.moves()), (written.title(), written.moves()));
        let orders = [&puzzle, &written].map(|it| it.count().unwrap().group_order().clone());
        assert_eq!(orders[0], orders[1], "{name}");
    }
}

#[test]
fn a_position_is_given_by_its_points() {
    let puzzle = read("M_R := (1,4,7)(2,5,8)(3,6,9); M_T := (1,2,3); Gen := [M_R, M_T];").unwrap();
    assert_eq!(puzzle.slots(), ["1", "4", "7"]);
    let position = |given| puzzle.position(given);
    assert_eq!(
        position(Given::Cycles("(1,4,7)(2,5,8)(3,6,9)")).unwrap(),
        position(Given::Scramble("M_R")).unwrap()
    );
    assert_eq!(
        position(Given::Cycles("(1,5,8,2,6,9,3,4,7)")).unwrap(),
        position(Given::Scramble("T R")).unwrap()
    );
    assert!(position(Given::Cycles("(1,4)(2,6)")).is_err());
}

/// With one point listed for each piece, GAP's stabiliser of `ip` leaves the others free.
#[test]
fn a_listed_point_may_stand_for_its_piece() {
    let positions = |ip: &str| {
        let puzzle =
            read(&format!("Gen := [(1,3,5)(2,4,6), (1,3)(2,4), (1,2)]; ip := {ip};")).unwrap();
        puzzle.count().unwrap().positions().unwrap().to_string()
    };
    assert_eq!(
        ["[[1,3,5]]", "[[1,3]]", "[[1..6]]", "[[1,3..5],[2,4..6]]"].map(positions),
        ["8", "48", "1", "8"]
    );
}

/// Random groups of twisted and paired pieces, with their points shuffled and colored at random.
#[test]
fn the_tables_are_those_of_a_plain_search_of_the_points() {
    let mut rng = fastrand::Rng::with_seed(18);
    for _ in 0..60 {
        let (pieces, twists, copies) = (rng.usize(1..=4), rng.usize(1..=4), rng.usize(1..=2));
        let size = pieces * twists * copies;
        let mut numbers = (0..size).collect_vec();
        rng.shuffle(&mut numbers);
        let mut generator = || {
            let mut slots = (0..pieces).map(|slot| (slot, rng.usize(..twists))).collect_vec();
            rng.shuffle(&mut slots);
            let mut images = vec![0; size];
            for (copy, piece, twist) in itertools::iproduct!(0..copies, 0..pieces, 0..twists) {
                let point = |piece: usize, twist: usize| {
                    numbers[(copy * pieces + piece) * twists + twist % twists]
                };
                images[point(piece, twist)] = point(slots[piece].0, twist + slots[piece].1);
            }
            images
        };
        let generators = [generator(), generator()];
        let colors = (0..size).map(|_| rng.usize(..3)).collect_vec();
        let list = |points: &mut dyn Iterator<Item = usize>| {
            format!("[{}]", points.map(|it| it + 1).join(","))
        };
        let text = format!(
            "Gen := [{}]; ip := [{}];",
            generators
                .iter()
                .map(|it| format!("PermList({})", list(&mut it.iter().copied())))
                .join(", "),
            (0..3).map(|color| list(&mut colors.iter().positions(|&it| it == color))).join(", ")
        );
        if generators.iter().all(|it| it.is_sorted()) {
            assert!(read(&text).is_err());
            continue;
        }
        let inverses =
            generators.clone().map(|it| (0..size).sorted_by_key(|&from| it[from]).collect_vec());
        let (mut seen, mut level, mut counts) =
            (HashSet::from([colors.clone()]), vec![colors], Vec::new());
        while !level.is_empty() && counts.len() <= 6 {
            counts.push(level.len() as u64);
            let next = level.iter().cartesian_product(generators.iter().chain(&inverses));
            level = next
                .map(|(old, step)| step.iter().map(|&it| old[it]).collect_vec())
                .filter(|it| seen.insert(it.clone()))
                .collect();
        }
        assert_eq!(steps(&read(&text).unwrap(), 6), counts, "{text}");
    }
}

#[test]
fn faults() {
    let deep = format!("A := {}", "[".repeat(5000));
    let reports = [
        "",
        "Gen := [()];",
        "A := (1,2,1);",
        "A := (1,2)(2,3);",
        "A := (1,2\nB := (3,4);",
        "A := (1,2)\nB := (3,4);",
        "A := (1,-2);",
        "A := (1,99999999999999999999);",
        "A := (1,2); Gen := [A, a];",
        "Gen := [[2,1,3]];",
        "Gen := [PermList([0,1,2])];",
        "Gen := [(1,2)]; ip := [[1,2],[2]];",
        "Gen := [(1,2)]; ip := [[1..4000000000]];",
        "G := SymmetricGroup(5);",
        "Gen := [(1,2)]; Add(Gen, (2,3));",
        "Gen := [(1,2)]; Gen[1] := (2,3);",
        "Gen := []; for i in [1..3] do Add(Gen, (i,i+1)); od;",
        &deep,
    ]
    .map(|text| {
        let error = read(text).unwrap_err();
        let found = &error.diagnostics()[0];
        let start: String = text.chars().take(60).collect();
        format!(
            "{start}\n  {}:{}: {}\n    {}",
            found.line(),
            found.column(),
            found.message(),
            found.hint().unwrap_or("-")
        )
    });
    insta::assert_snapshot!(reports.join("\n\n"));
}
