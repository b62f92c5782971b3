//! Terms that turn the frame, against a cube in space.

use fastrand::Rng;
use serde_json::json;

use super::oracle::{Cube, levels, powers, walk};
use super::{json, on, solutions};

const CUBE: &str = "include \"3x3x3\"\n";
const SLICE_METRIC: &str = "metric stm = U U2 U' D D2 D' R R2 R' L L2 L' F F2 F' B B2 B',
    M M2 M' E E2 E' S S2 S'\n";
const M_AND_U: &str = "metric mu = U U2 U' M M2 M'\n";

/// A user's own cube, which says nothing of a frame or a notation.
fn own_cube() -> String {
    include_str!("cube.puz").into()
}

/// Solves seeded scrambles of `names`, and gives each solution once it has solved the cube.
#[track_caller]
fn solved(
    definition: &str,
    size: i32,
    (names, length): (&str, usize),
    flags: &[&str],
) -> Vec<String> {
    let rng = &mut Rng::with_seed(length as u64);
    let scrambles: Vec<_> = (0..6).map(|_| walk(names, length, rng)).collect();
    let found = solutions(definition, &scrambles.join("\n"), flags);
    assert_eq!(found.len(), scrambles.len());
    for (scramble, solution) in scrambles.iter().zip(&found) {
        assert!(Cube::after(size, scramble).then(solution).is_solved(), "{scramble} + {solution}");
    }
    found
}

#[test]
fn solutions_in_subgroups_solve_the_cube_and_use_its_names() {
    for definition in ["3x3x3", &own_cube()] {
        for (names, length) in
            [("U M", 30), ("M E S", 30), ("U Rw", 6), ("Uw Rw F", 4), ("U R y", 4)]
        {
            for solution in solved(definition, 3, (names, length), &["--moves", names]) {
                let mut used =
                    solution.split_whitespace().map(|it| it.trim_end_matches(['2', '\'']));
                assert!(used.all(|it| names.split(' ').any(|name| name == it)), "{solution}");
            }
        }
    }
    solved("2x2x2", 2, ("U L D", 5), &["--moves", "U L D"]);
    solved("4x4x4", 4, ("2R U 3Uw", 3), &["--moves", "2R U 3Uw"]);
    solved("nxnxn", 5, ("M U Rw", 3), &["--moves", "M U Rw"]);
}

#[test]
fn a_scramble_may_use_any_layers_and_end_in_any_grip() {
    solved("2x2x2", 2, ("U R F D L B x y z", 12), &[]);
    solved("3x3x3", 3, ("U r Fw M E S 2R 3Rw x y z", 3), &[]);
    solved(&own_cube(), 3, ("U Rw M E S x y z", 3), &[]);
    solved("4x4x4", 4, ("U r Lw 2R 3F 3Rw x y", 2), &[]);
    solved("nxnxn", 5, ("U r 3Rw 4Uw 3F 4R M x y", 1), &[]);
    solved("3x3x3", 3, ("U M", 9), &["--moves", "U M"]);
    assert_eq!(solutions("3x3x3", "M\nF y M\n", &["--moves", "U M L"]), ["M'", "M' L'"]);
}

#[test]
fn metrics_and_moves_that_hold_a_rotation_are_true() {
    let slices = "move M := R L' x'\nmove E := U D' y'\nmove S := B F' z";
    for (definition, flags) in [
        (format!("{CUBE}{SLICE_METRIC}"), &["--metric", "stm"][..]),
        (own_cube() + SLICE_METRIC, &["--metric", "stm"]),
        (format!("{CUBE}{slices}"), &[]),
        ("3x3x3".into(), &["--moves", "U D R L F B M E S"]),
    ] {
        solved(&definition, 3, ("U R M E S", 3), flags);
        // Its corners and edges are home, and four centers are not.
        let [dots] = &solutions(&definition, "M2 E M2 E'", flags)[..] else { panic!() };
        assert!(Cube::after(3, "M2 E M2 E'").then(dots).is_solved(), "{dots}");
        assert_eq!(dots.split(' ').count(), 4, "{dots}");
    }
}

#[test]
fn counts_and_tables_follow_the_centers() {
    for definition in ["3x3x3", &own_cube()] {
        assert_eq!(json(definition, "count", &["--moves", "U M"])["positions"], "184320");
        let table =
            &json(definition, "analyze", &["--moves", "M E S", "--metric", "turn"])["tables"][0];
        assert_eq!(table["counts"], json!(levels("M E S", 99)));
    }
    let with_metrics = format!("{CUBE}{M_AND_U}{SLICE_METRIC}");
    assert_eq!(json(&with_metrics, "count", &[])["positions"], "43252003274489856000");
    let tables = &json(&with_metrics, "analyze", &["--max-depth", "2"])["tables"];
    let counts = [0, 2, 3].map(|nth| &tables[nth]["counts"]);
    // The start of Tomas Rokicki's table of slice turns.
    let slice_turns = [1, 27, 501];
    assert_eq!(counts, [&json!([1, 18, 243]), &json!(levels("U M", 2)), &json!(slice_turns)]);
}

#[test]
fn a_metric_that_is_alike_from_every_side_counts_one_grip() {
    let counts = |puzzle: &str, names: &str| {
        let terms = powers(names).join(" ");
        let definition = format!("include \"{puzzle}\"\nmetric own = {terms}");
        json(&definition, "analyze", &["--metric", "own", "--max-depth", "3"])["tables"][0]["counts"]
            .clone()
    };
    // The published table of the Pocket Cube in face turns.
    assert_eq!(counts("2x2x2", "U D R L F B"), json!([1, 9, 54, 321]));
    // `U` from another side is no term here, so the four grips of `x` stay apart.
    assert_eq!(counts("3x3x3", "U R L M")[0], 4);
    // No rotation of the solved cube is in reach, so the grips change no figure.
    assert_eq!(counts("3x3x3", "M E S"), json!(levels("M E S", 3)));
    let all = json("3x3x3", "analyze", &["--moves", "U D R L F B M E S", "--max-depth", "2"]);
    assert_eq!(all["tables"][0]["counts"], json!([1, 27, 501].map(|count| 24 * count)));
}

#[test]
fn a_random_position_reads_back_with_its_centers() {
    let drawn = json("3x3x3", "scramble", &["--moves", "U M", "--count", "8", "--seed", "1"]);
    let drawn = drawn["scrambles"].as_array().unwrap();
    let positions: Vec<_> = drawn.iter().map(|it| it["position"].as_str().unwrap()).collect();
    assert!(positions.iter().any(|it| !it.ends_with("centers: U R F D L B")));
    for (each, solution) in
        drawn.iter().zip(solutions("3x3x3", &positions.join("\n"), &["--moves", "U M"]))
    {
        assert!(Cube::after(3, each["scramble"].as_str().unwrap()).then(&solution).is_solved());
    }
}

#[test]
fn a_slice_turn_is_one_power_with_its_own_name() {
    for definition in ["3x3x3", &own_cube()] {
        for (sequence, turns, steps) in
            [("M2 U M2 U2 M2 U M2", 11, 20), ("Rw2", 1, 2), ("M'", 2, 2)]
        {
            let told = json(definition, "explain", &[sequence]);
            assert_eq!(
                (&told["sequence"], &told["lengths"]),
                (&json!(sequence), &json!({"turn": turns, "step": steps}))
            );
        }
        assert_eq!(json(definition, "explain", &["M2 E M2 E'"])["order"], "2");
    }
    let named = format!("{CUBE}sequence swap = M2 U M2\nmetric quarters = U U' M M' R R'");
    let lengths = |sequence| json(&named, "explain", &[sequence])["lengths"].clone();
    assert_eq!(lengths("swap'"), json!({"turn": 5, "step": 9, "quarters": 5}));
    assert_eq!(lengths("Lw")["quarters"], 1);
}

#[test]
fn a_puzzle_with_blank_pieces_is_solved_in_the_hand() {
    let cross = format!("{CUBE}ignore pieces corners edges except DF DR DB DL");
    assert_eq!(solutions(&cross, "D x2\nU x2\nD\nRw", &[]), ["U'", "", "D'", "L'"]);
    let staged = format!("{cross}\nstage \"Cross\" = solve {{ DF DR DB DL }} using {{ D }}");
    let [solution] = &solutions(&staged, "D x2", &["--method"])[..] else { panic!() };
    assert_eq!(solution, "x2 D'");
}

#[test]
fn a_position_outside_a_subgroup_gets_its_reason() {
    for (position, reason) in [
        (["--scramble", "M R"], "no sequence brings piece"),
        (["--cycles", "(UF+1)"], "the twists of edges add up to 0"),
    ] {
        let refused = on("3x3x3", "solve", &[&position[..], &["--moves", "U M"]].concat());
        assert!(refused.code == 1 && refused.stdout.contains(reason), "{refused:?}");
    }
}

#[test]
fn a_target_is_reached_in_any_grip() {
    assert_eq!(solutions("3x3x3", "U\nU x", &["--to", "U R y"]), ["R", "R"]);
    assert_eq!(solutions("3x3x3", "U", &["--to", "U M", "--moves", "U M"]), ["M"]);
}

#[test]
fn bandages_judge_a_slice_as_one_layer() {
    let bandaged = format!("{CUBE}bandage UF UFL");
    assert_eq!(on(&bandaged, "solve", &["--scramble", "M"]).code, 2);
    solved(&bandaged, 3, ("Lw R E", 1), &["--max-depth", "2"]);
    assert_eq!(solutions(&bandaged, "U Lw2 E", &["--moves", "U Lw E"]), ["E' Lw2 U'"]);
}

#[test]
fn a_stage_ends_with_the_centers_home() {
    let edges = format!(
        "{CUBE}ignore pieces corners edges except UF UB DF DB
         stage \"Slice\" = solve {{ UF UB DF DB }} using {{ M U2 }}"
    );
    // The slice's edges are home, and its centers are half a turn out.
    let scramble = "U2 M2 U2 M2 U2 M U2 M2 U2 M U2";
    let scramble = format!("{scramble} M' U2 M2 U2 M'");
    let [solution] = &solutions(&edges, &scramble, &["--method"])[..] else { panic!() };
    let cube = Cube::after(3, &scramble).then(solution);
    for face in [0, 2, 3, 5].map(|face| &cube.facelets[9 * face..]) {
        assert!(face[1] == face[4] && face[4] == face[7], "{solution}");
    }
}

#[test]
fn a_stage_may_use_its_sequences_from_every_side() {
    let corners = format!(
        "{CUBE}ignore pieces edges\nsequence cycle = x R' U R' D2 R U' R' D2 R2
         stage \"Bottom\" = solve {{ DFR DLF DBL DRB }} orient {{ corners }} using {{ U }}
         stage \"Top\" = solve {{ corners }} using {{ cycle y }}"
    );
    let scramble = "y x R' U R' D2 R U' R' D2 R2 x' y'";
    let [solution] = &solutions(&corners, scramble, &["--method"])[..] else { panic!() };
    assert!(Cube::after(3, scramble).then(solution).is_solved(), "{solution}");
    let turns = solution.split(' ').filter(|it| it.starts_with(char::is_uppercase));
    assert_eq!(turns.count(), 9, "{solution}");
}

/// The colors of a net's square stickers and loose marks, from the top left on.
fn colors(svg: &str) -> Vec<String> {
    let middle = |path: &str| {
        let outline = path.split("d=\"M").nth(1)?.split('"').next()?;
        let numbers = outline.split(['L', 'Z', ' ']).filter_map(|it| it.parse::<f64>().ok());
        let numbers: Vec<f64> = numbers.collect();
        let mean = |first| (numbers.iter().skip(first).step_by(2).sum::<f64>() / 4.0) as i64;
        Some(((mean(1), mean(0)), path.split("fill=\"").nth(1)?[..7].to_owned()))
    };
    let mut all: Vec<_> = svg.split("<path").filter_map(middle).collect();
    all.sort();
    all.into_iter().map(|it| it.1).collect()
}

#[test]
fn a_picture_shows_the_cube_in_the_hand() {
    let rows = |faces: &'static [usize]| {
        (0..3).flat_map(move |row| faces.iter().map(move |face| 9 * face + 3 * row))
    };
    let net = rows(&[0]).chain(rows(&[4, 2, 1, 5])).chain(rows(&[3])).flat_map(|at| at..at + 3);
    let net: Vec<usize> = net.collect();
    for definition in ["3x3x3", &own_cube()] {
        let palette = colors(&on(definition, "draw", &["--view", "net"]).stdout);
        let color = |letter| {
            &palette[net.iter().position(|&at| Cube::after(3, "").facelets[at] == letter).unwrap()]
        };
        for scramble in ["Rw U", "M2 E M2 E'", "y F S'"] {
            let cube = Cube::after(3, scramble);
            let expected: Vec<_> = net.iter().map(|&at| color(cube.facelets[at]).clone()).collect();
            assert_eq!(
                colors(&on(definition, "draw", &["--view", "net", "--scramble", scramble]).stdout),
                expected
            );
        }
    }
}

#[test]
fn an_export_has_the_real_slice_or_says_that_it_has_none() {
    for format in ["tws", "gap", "kpuzzle"] {
        let export = on("3x3x3", "convert", &["--to", format]);
        assert!(export.stderr.contains("(`M`, `E`, `S`, `Uw`"), "{}", export.stderr);
        assert!(!export.stdout.contains("Uw\"") && !export.stdout.contains("MoveAlias"));
    }
    for (format, name) in [("tws", "mu.tws"), ("kpuzzle", "mu.json"), ("puz", "mu.puz")] {
        let export = on("3x3x3", "convert", &["--to", format, "--moves", "U M"]).stdout;
        let count = crate::common::run(
            &[(name, &export)],
            &["count", name, "--moves", "U M", "--format", "json"],
        );
        assert_eq!(count.json(0)["positions"], "184320", "{format}");
    }
}

#[test]
fn a_move_that_holds_a_rotation_needs_to_know_of_the_frame() {
    let told = on(&(own_cube().replace("sequence M  =", "move M :=")), "check", &[]).stderr;
    assert!(told.contains("move `M` holds a rotation") && told.contains("frame centers"), "{told}");
    let told = on(&format!("{CUBE}move M = (UF+1 DF+1 DB+1 UB+1)"), "check", &[]).stderr;
    assert!(told.contains("write `move M := R L' x'`"), "{told}");
}
