//! What `analyze` prints, and the unusual puzzles that every engine must get right.

use serde_json::{Value, json};

use crate::common::run;

const ENGINES: [&str; 5] = ["auto", "matrix", "two-bit", "frontier", "hash"];

/// The analysis of `text`, which must be the same from every engine.
fn analysis(text: &str, flags: &[&str]) -> Value {
    let with = |engine| {
        run(
            &[("p.puz", text)],
            &[&["analyze", "p.puz", "--format=json", "--engine", engine], flags].concat(),
        )
        .json(0)
    };
    let expected = with("hash");
    ENGINES.into_iter().for_each(|engine| assert_eq!(with(engine), expected, "{engine}"));
    expected
}

/// The figures are Jaap Scherphuis's.
#[test]
fn text_and_markdown_of_novice() {
    for format in ["text", "markdown"] {
        let printed = run(&[], &["analyze", "novice", "--antipodes=3", "--format", format]).stdout;
        for figure in [
            "97,020 positions",
            "30,236",
            "Diameter 13, mean 8.3522",
            "Diameter 18, mean 12.53",
            "10,398",
        ] {
            assert!(printed.contains(figure), "{figure}");
        }
        insta::assert_snapshot!(format!("novice_{format}"), printed);
    }
}

/// OEIS A080615.
#[test]
fn json_and_csv_of_floppy() {
    let files = [("p.puz", include_str!("published/floppy.puz"))];
    let printed =
        run(&files, &["analyze", "p.puz", "--metric=turn", "--metric=step", "--format=json"]);
    assert_eq!(printed.json(0)["tables"][1]["counts"], json!([1, 4, 10, 24, 53, 64, 31, 4, 1]));
    insta::assert_snapshot!("floppy_json", printed.stdout);
    insta::assert_snapshot!(
        "floppy_csv",
        run(&files, &["analyze", "p.puz", "--format=csv"]).stdout
    );
}

#[test]
fn the_bytes_do_not_depend_on_the_way() {
    let with = |flag| run(&[], &["analyze", "novice", "--format=json", flag]).stdout;
    let expected = with("--engine=hash");
    assert!(expected.contains("hardest"));
    for flag in [
        "--engine=matrix",
        "--engine=two-bit",
        "--engine=frontier",
        "--threads=1",
        "--threads=7",
        "--no-symmetry",
        "--portable",
    ] {
        assert_eq!(with(flag), expected, "{flag}");
    }
}

#[test]
fn a_one_way_distance_is_the_way_back_to_solved() {
    let puzzle = "orbit o { a b c d }\nmove X = (a b c d)\nmove Y = (a b c)\ncolors o = red grey*3\nmetric on = X Y";
    // From c and d one move reaches a, and b needs two. Outwards from a it would be 1, 1, 1, 1.
    let table = &analysis(puzzle, &[])["tables"][0];
    assert_eq!(table["counts"], json!([1, 2, 1]));
    assert_eq!(table["antipodes"][0]["position"], "o: grey red grey grey");
}

#[test]
fn a_metric_may_reach_only_a_subgroup() {
    let found = analysis(
        "orbit o { 1..4 }\nmove A = (1..4)\nmove B = (1 2)\nmetric half = A2 B\nmetric turn",
        &[],
    );
    assert_eq!(
        [&found["positions"], &found["tables"][0]["total"], &found["tables"][1]["total"]],
        ["24", "8", "24"]
    );
    assert_eq!(found["tables"][0]["counts"], json!([1, 2, 2, 2, 1]));
    assert_eq!(found.get("joint"), None);
}

#[test]
#[ignore = "takes some seconds"]
fn slots_twists_and_diameters_may_pass_255() {
    let ring = "orbit ring { 1..601 }\nmove A = (1..601)\ncolors ring = red grey*600\nmetric step";
    let dial = "orbit dial twist 601 { d }\nmove A = (d+1)\nmetric step";
    for puzzle in [ring, dial] {
        assert_eq!(
            analysis(puzzle, &[])["tables"][0]["counts"],
            json!([vec![1], vec![2; 300]].concat())
        );
    }
    let dials = "orbit dials twist 300 { a b }\nmove A = (a+1)\nmove B = (b+1)\nmetric on = A B\nmetric step";
    let found = analysis(dials, &["--antipodes=1"]);
    assert_eq!(
        found["tables"][0]["counts"],
        json!((1..=300).chain((1..300).rev()).collect::<Vec<_>>())
    );
    assert_eq!(found["joint"]["counts"][2][598], 1);
}

#[test]
fn a_puzzle_with_one_position_has_one_level() {
    for puzzle in ["orbit o { a b }", "orbit o { a b }\nmove A = (a b)\ncolor red = a b"] {
        let table = &analysis(puzzle, &[])["tables"][0];
        assert_eq!(
            [&table["counts"], &table["diameter"], &table["complete"]],
            [&json!([1]), &json!(0), &json!(true)]
        );
    }
}

#[test]
fn a_depth_limit_gives_exact_levels_and_no_diameter() {
    let found = run(&[], &["analyze", "dualcircle", "--max-depth=4", "--format=json"]).json(0);
    let table = &found["tables"][0];
    assert_eq!(table["counts"], json!([1, 10, 50, 250, 1249]));
    assert_eq!(
        [&table["complete"], &table["diameter"], &table["mean"]],
        [&json!(false), &Value::Null, &Value::Null]
    );
    assert_eq!(found["tables"][1]["counts"], json!([1, 4, 12, 34, 96]));
    assert_eq!(found.get("joint"), None);
    let whole =
        run(&[], &["analyze", "novice", "--max-depth=13", "--metric=turn", "--format=json"])
            .json(0);
    assert_eq!(whole["tables"][0]["diameter"], 13);
}

#[test]
fn titles_stay_text_in_markdown() {
    let puzzle = "puzzle \"<b>|x\"\norbit o { a b }\nmove A = (a b)\nmetric turn \"*big* [x](y)\"";
    let printed = run(&[("p.puz", puzzle)], &["analyze", "p.puz", "--format=markdown"]).stdout;
    assert!(
        printed.contains(r"# \<b\>\|x") && printed.contains(r"## \*big\* \[x\](y)"),
        "{printed}"
    );
}
