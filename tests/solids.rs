//! Puzzles from a solid and its cuts.

use itertools::Itertools;
use num_bigint::BigUint;
use puzzengine::{AnalysisOptions, FileFormat, Given, Puzzle};
use serde_json::json;

use crate::common::run;

#[track_caller]
fn cut(text: &str) -> Puzzle {
    let puzzle = Puzzle::parse(&text.replace("; ", "\n")).unwrap();
    assert!(puzzle.warnings().is_empty(), "{text}: {:?}", puzzle.warnings());
    puzzle
}

fn positions(puzzle: &Puzzle) -> BigUint {
    puzzle.count().unwrap().positions().unwrap().clone()
}

fn up_to_rotation(puzzle: &Puzzle) -> BigUint {
    puzzle.count().unwrap().positions_up_to_rotation().unwrap().clone()
}

fn levels(puzzle: &Puzzle, max_depth: Option<usize>) -> Vec<u64> {
    let mut options = AnalysisOptions::default();
    (options.metrics, options.max_depth, options.antipodes) = (vec!["turn".into()], max_depth, 0);
    puzzle.analyze(&options).unwrap().tables.remove(0).counts
}

fn factorial(n: u32) -> BigUint {
    (1..=n).product()
}

fn power(base: u32, exponent: u32) -> BigUint {
    BigUint::from(base).pow(exponent)
}

#[test]
fn the_built_in_solids_have_their_counts() {
    let count = |name| up_to_rotation(&Puzzle::load(name).unwrap());
    assert_eq!(count("helicopter").to_string(), "493694233804800000");
    assert_eq!(count("fto").to_string(), "31408133379194880000000");
    // A Megaminx's corners, one of which is held.
    assert_eq!(count("kilominx"), factorial(19) / 2u32 * power(3, 18));
    // A Megaminx, with wings and two orbits of centers that are alike in fives.
    let megaminx = factorial(20) * power(3, 19) * factorial(30) * power(2, 27);
    let centers = factorial(60) / factorial(5).pow(12);
    assert_eq!(count("gigaminx"), megaminx * factorial(60) / 2u32 * centers.pow(2));
}

#[test]
fn the_cuboids_hold_the_other_built_in_ones() {
    let cuboid =
        |[a, b, c]: [i64; 3]| Puzzle::load_with("cuboid", &[("a", a), ("b", b), ("c", c)]).unwrap();
    for (sides, name) in [([3, 3, 1], "floppy"), ([1, 3, 3], "floppy"), ([2, 2, 2], "2x2x2")] {
        assert_eq!(levels(&cuboid(sides), None), levels(&Puzzle::load(name).unwrap(), None));
    }
    assert_eq!(positions(&cuboid([3, 3, 2])), 406_425_600u32.into());
    assert_eq!(positions(&cuboid([3, 3, 3])).to_string(), "43252003274489856000");
    assert_eq!(cuboid([2, 3, 4]).moves(), ["U2", "R2", "F2", "Uw2", "3Uw2", "Fw2"]);
}

#[test]
fn cubes_from_cuts_are_those_of_the_family() {
    for n in 2..=7 {
        let (cube, family) = (
            cut(&format!("solid cube; cut faces into {n}")),
            Puzzle::load_with("nxnxn", &[("n", n)]).unwrap(),
        );
        assert_eq!(positions(&cube), positions(&family), "{n}");
        // A mirrored slice would have the same counts.
        let scramble = match n {
            2 => "R U x F",
            3 => "Rw U M' y S F2 E",
            _ => "Rw 2U 3F' y 3Lw D2 2-3Bw m Uw' z e",
        };
        let colors = [&cube, &family].map(|puzzle| {
            let picture = puzzle
                .position(Given::Scramble(scramble))
                .unwrap()
                .draw(&Default::default())
                .unwrap();
            crate::pictures::colors_by_place(&picture)
        });
        assert_eq!(colors[0], colors[1], "{n}");
    }
}

/// The group's order and the first levels, from the generators that cubing.js 0.63 gives.
#[test]
fn figures_of_puzzle_geometry() {
    for (text, order, published) in [
        ("solid cube; cut vertices at 0", "37791360", [1, 16, 208, 2280]),
        ("solid cube; cut edges at 0.707106781186547", "11848661611315200000", [1, 12, 90, 572]),
        ("solid cube; cut edges at 0", "310224200866619719680000", [1, 12, 126, 1125]),
        ("solid tetrahedron; cut edges at 0.346184634065199", "5308416", [1, 6, 27, 120]),
        (
            "solid dodecahedron; cut faces at 0",
            "338614404853905491534363492352000000",
            [1, 48, 2016, 81000],
        ),
        ("solid octahedron; cut faces at 0", "1658880", [1, 16, 208, 2280]),
        (
            "solid octahedron; cut faces at 0.333333333333333",
            "158260810061489362698240000000",
            [1, 16, 208, 2688],
        ),
        (
            "solid octahedron; cut vertices at 0.577350269189626",
            "2009078326886400",
            [1, 18, 243, 3240],
        ),
        (
            "solid icosahedron; cut vertices at 0.84",
            "17383611420651753218789112545280000000000000000000",
            [1, 48, 1536, 43520],
        ),
        (
            "solid cube; cut faces at 0; cut vertices at 0.577350269189626",
            "620448401733239439360000",
            [1, 34, 979, 27178],
        ),
    ] {
        let puzzle = cut(&format!("{text}; omit rotations"));
        assert_eq!(puzzle.count().unwrap().group_order().to_string(), order, "{text}");
        assert_eq!(levels(&puzzle, Some(published.len() - 1)), published, "{text}");
    }
}

#[test]
fn a_puzzle_with_no_frame_is_solved_however_it_is_held() {
    for (text, scramble) in [
        ("solid cube; cut faces into 2", "U D'"),
        ("solid cuboid 3 3 2; cut sides into 3; cut U into 2", "U D'"),
        ("solid octahedron; cut faces into 3", "U 2U D' T"),
        ("solid prism 5; cut sides depth 0.2; cut U into 2", "U D' Fv"),
        ("solid cube; cut faces into 3; ignore pieces centers", "U 2U D'"),
    ] {
        assert!(cut(text).position(Given::Scramble(scramble)).unwrap().is_solved(), "{text}");
    }
    let domino = cut("solid cuboid 3 3 2; cut sides into 3; cut U into 2");
    assert_eq!(up_to_rotation(&domino), 406_425_600u32.into());
    let cube = cut("solid cube; cut faces into 3");
    assert!(!cube.position(Given::Scramble("M E M' E'")).unwrap().is_solved());
}

#[test]
fn other_statements_work_on_top() {
    let cube = |more: &str| positions(&cut(&format!("solid cube; cut faces into 3; {more}")));
    let whole: BigUint = "43252003274489856000".parse().unwrap();
    assert_eq!(cube("moves U R"), 73_483_200u32.into());
    assert_eq!(cube("moves U2 R2 F2 D2 L2 B2"), 663_552u32.into());
    assert_eq!(
        cube("moves U M"),
        positions(&Puzzle::load("3x3x3").unwrap().with_moves("U M").unwrap())
    );
    assert_eq!(cube("show twist mod 4 = centers"), &whole * 2048u32);
    assert_eq!(cube("orbit axles twist 4 { U R F D L B }"), &whole * 2048u32);
    assert_eq!(cube("hold DBL"), whole);
    assert_eq!(cube("omit edges"), 88_179_840u32.into());
    assert_eq!(
        cube("region top = layer_U & edges; ignore pieces corners edges except top"),
        190_080u32.into()
    );
    // Four edges with a white sticker, in any slots and either way round.
    assert_eq!(cube("omit corners; colors faces = white red*5"), (495u32 * 16).into());
    assert_eq!(positions(&cut("include \"3x3x3\"; omit edges")), 88_179_840u32.into());

    let bandages = include_str!("../puzzles/bicube.puz")
        .lines()
        .filter(|it| it.starts_with("bandage"))
        .join("; ");
    assert_eq!(cube(&bandages), 1_108_800u32.into());
}

#[test]
fn a_bandage_joins_one_of_identical_pieces() {
    let puzzle = cut("solid cube; cut faces into 4; bandage Ufr Ufl");
    assert!(puzzle.position(Given::Scramble("Rw")).is_err());
    assert!(puzzle.position(Given::Scramble("Fw")).is_ok());
}

#[test]
fn turns_that_are_left_out_are_reported() {
    for (cuts, expected) in [
        (
            "solid cube\ncut edges depth 1/4",
            json!([{ "about": "UR", "degrees": 70.53, "jumbles": true }]),
        ),
        (
            "solid cuboid 2 2 4\ncut sides into 2\ncut U into 4",
            json!([{ "about": "R", "degrees": 90.0, "jumbles": false }]),
        ),
        ("solid cube\ncut faces into 5", json!(null)),
        ("solid octahedron\ncut faces into 3", json!(null)),
        ("solid dodecahedron\ncut faces depth 1/2", json!(null)),
    ] {
        let count = run(&[("p.puz", cuts)], &["count", "p.puz", "--format", "json"]).json(0);
        assert_eq!(count["left_out_turns"], expected, "{cuts}");
    }
}

#[test]
fn converting_writes_it_out() {
    for text in [
        "include \"fto\"",
        "include \"kilominx\"",
        "include \"cuboid\"",
        "solid tetrahedron; cut vertices into 4",
        "solid prism 3; cut sides depth 0.2; cut U into 3",
        "solid octahedron; cut vertices depth 1/4; colors faces = red*2 blue*2 red*2 white*2",
        "solid cube; cut faces into 3; bandage U UF; moves U R",
    ] {
        let puzzle = cut(text);
        let written = puzzle.export(FileFormat::Puz).unwrap().text;
        assert!(!written.contains("\nsolid ") && !written.contains("\ncut "), "{written}");
        let again = cut(&written.replace("; ", ";"));
        assert_eq!(
            (positions(&again), levels(&again, Some(2))),
            (positions(&puzzle), levels(&puzzle, Some(2))),
            "{text}"
        );
    }
}

#[test]
fn included_solids_stand_side_by_side() {
    let files = [
        ("two.puz", "include \"2x2x2\"\nmoves U R"),
        ("both.puz", "include \"dino\"\ninclude \"2x2x2\""),
        ("deeper.puz", "include \"dino\"\ninclude \"two.puz\""),
    ];
    // The products of the published counts.
    for (file, cubes) in [("both.puz", 3_674_160u64), ("deeper.puz", 29_160)] {
        let count = run(&files, &["count", file, "--format=json"]).json(0);
        assert_eq!(count["positions"], (19_958_400 * cubes).to_string(), "{file}");
    }
}

#[test]
fn slivers_are_written_out_too() {
    for text in [
        "solid cube\ncut faces depth 1/2+0.0000004",
        "solid cube\ncut vertices depth 1/3+0.0000007",
        "solid prism 6 height 0.5\ncut faces depth 1/2+0.00000018",
    ] {
        let puzzle = Puzzle::parse(text).unwrap();
        let written = Puzzle::parse(&puzzle.export(FileFormat::Puz).unwrap().text).unwrap();
        assert_eq!(positions(&written), positions(&puzzle), "{text}");
    }
}

#[test]
fn a_choice_of_moves_draws_no_hint_at_rotations() {
    assert_eq!(cut("solid cube; cut faces into 2; moves U").rotation_hint(&[]), None);
}

#[test]
#[ignore = "takes seconds"]
fn too_many_pieces_are_refused_with_a_value_that_works() {
    for (form, grips) in [("cube", "faces"), ("icosahedron", "edges")] {
        let with =
            |layers: &str| Puzzle::parse(&format!("solid {form}\ncut {grips} into {layers}"));
        let error = with("1000000").unwrap_err();
        let hint = error.diagnostics()[0].hint().unwrap();
        let layers = hint.split("`into ").nth(1).unwrap().split('`').next().unwrap();
        assert!(with(layers).is_ok(), "{hint}");
    }
}

#[test]
fn diagnostics() {
    let reports = crate::pictures::diagnostics(
        "",
        &[
            "solid cub",
            "solid cube",
            "solid prism 2",
            "solid cuboid 1 1 9000",
            "cut faces into 3",
            "orbit a { 1 2 }\nmove R = (1 2)\nmoves R",
            "solid cube\nsolid cube\ncut faces into 2",
            "solid cube\ncut face into 2",
            "solid cube\ncut faces 1/3",
            "solid cube\ncut faces depth 1.5",
            "solid cube\ncut faces depth [1/3]",
            "solid cube\ncut vertices at 2",
            "parameter d = 0.3\nsolid cube\ncut faces depth d",
            "solid cube\ncut U R depth 1/3\ncut URF depth 1/3",
            "solid cuboid 1 2 3\ncut edges depth 1/4",
            "solid octahedron\ncut faces depth 0.333",
            "solid octahedron\ncut faces depth 0.33340",
            "solid cube\ncut faces into 3\nmoves U Q",
            "solid cube\ncut faces into 3\nmoves U M\nhold UF",
            "solid cube\ncut faces into 3\nhold UD",
            "solid cube\ncut faces into 3\nomit wings",
            "solid cube\ncut faces into 2\nomit corners",
            "solid cube\ncut faces into 2\norbit c twist 3 { URF UFL }",
            "solid cube\ncut faces into 3\norbit c twist 3 { URF UF }",
            "solid cube\ncut faces into 2\norbit c { URF UFL ULB UBR DFR DLF DBL DRB }",
            "solid cube\ncut faces into 2\ncolors faces = red blue",
            "solid cube\ncut faces into 2\ncolors faces = red*5 blu",
            "solid cube\ncut faces into 2\nregion top = y > 0",
            "solid cube\ncut faces into 2\nmove U = (URF UFL)",
            "solid cube\ncut faces into 2\nfold { (0, 0) to (1, 1, 1), (1, 0) to (1, 1), (0, 1) to (1, 0, 1) }",
            "solid cube\ncut faces into 2\nfold { (0, 0) to (1, 1, 1), (1, 0) to (1, 1, 0), (2, 0) to (1, 0, 1) }",
        ],
    );
    insta::assert_snapshot!(reports);
}
