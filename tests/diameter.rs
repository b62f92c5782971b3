//! `diameter`, as a user runs it.

use std::fs;
use std::path::Path;

use serde_json::{Value, json};
use tempfile::tempdir;

use crate::common::{Run, run, run_in};

const BURNT: &str = include_str!("../benches/puzzles/burnt-pancakes.puz");
const PANCAKES: [&str; 5] = ["diameter", "pancakes", "--set=n=9", "--cosets", "--checkpoint=kept"];

fn bounds(json: &Value) -> Value {
    json!([json["lower_bound"], json["upper_bound"], json["diameter"]])
}

fn pancakes(folder: &Path, more: &[&str]) -> Run {
    run_in(folder, &[&PANCAKES, more, &["--format=json"]].concat())
}

#[test]
fn a_table_that_fits_gives_the_antipodes_of_analyze() {
    let found = run(&[], &["diameter", "rashkey", "--metric=step", "--format=json"]).json(0);
    let table =
        &run(&[], &["analyze", "rashkey", "--metric=step", "--format=json"]).json(0)["tables"][0];
    assert_eq!(bounds(&found), json!([table["diameter"], table["diameter"], table["diameter"]]));
    assert_eq!([&found["metric"], &found["antipodes"]], [&table["metric"], &table["antipodes"]]);
    assert!(found["cosets"].is_null() && found["stopped"].is_null());
}

#[test]
fn cosets_give_published_diameters() {
    // OEIS A058986 and A078941, and Jaap Scherphuis for the others.
    for (puzzle, diameter) in
        [("pancakes", 11), ("burnt.puz", 15), ("skewb", 11), ("floppy", 8), ("novice", 13)]
    {
        let found =
            run(&[("burnt.puz", BURNT)], &["diameter", puzzle, "--cosets", "--format=json"])
                .json(0);
        assert_eq!(bounds(&found), json!([diameter, diameter, diameter]), "{puzzle}");
        assert_eq!(found["cosets"]["covered"], found["total"]);
        let scramble =
            format!("--scramble={}", found["antipodes"][0]["scramble"].as_str().unwrap());
        let solved = run(
            &[("burnt.puz", BURNT)],
            &["solve", puzzle, &scramble, "--optimal", "--format=json"],
        );
        assert_eq!(solved.json(0)["length"], diameter, "{puzzle}");
    }
}

#[test]
fn cosets_take_rotations_slices_and_parts() {
    let slices = "include \"3x3x3\"\nmetric slices = M2 E2 S2 U2";
    let loose = "include \"floppy\"\nmetric dear = R*1 F*2 L*3 B*0";
    for words in [
        &["slices.puz", "--metric=slices"][..],
        &["loose.puz", "--metric=dear"],
        &["3x3x3", "--goal=solve { DF DR DB DL }"],
    ] {
        let files = [("slices.puz", slices), ("loose.puz", loose)];
        let of =
            |command: &[&str]| run(&files, &[command, words, &["--format=json"]].concat()).json(0);
        assert_eq!(
            of(&["diameter", "--cosets"])["diameter"],
            of(&["analyze"])["tables"][0]["diameter"].as_u64().unwrap()
        );
    }
}

#[test]
fn a_puzzle_past_all_ways_gets_bounds() {
    let found = run(&[], &["diameter", "3x3x3", "--memory=200M", "--format=json"]).json(0);
    // Rokicki, Kociemba, Davidson and Dethridge proved 20.
    assert!(found["lower_bound"].as_u64() <= Some(20) && found["upper_bound"].as_u64() >= Some(20));
    assert_eq!(
        json!([found["diameter"], found["stopped"], found["antipodes"]]),
        json!([null, "size", []])
    );
    let stopped = run(&[], &["diameter", "trio", "--time=300ms", "--format=json"]).json(0);
    assert_eq!(json!([stopped["diameter"], stopped["stopped"]]), json!([null, "time"]));
}

#[test]
fn parts_merge_however_their_files_are_put_together() {
    let folder = tempdir().unwrap();
    for part in ["--part=1/2", "--part=2/2"] {
        let found = pancakes(folder.path(), &[part]).json(0);
        assert_eq!(found["stopped"] == "part", part == "--part=1/2" || found["diameter"].is_null());
    }
    let [first, second] =
        [1, 2].map(|it| folder.path().join(format!("kept/cosets-{it}-of-2.jsonl")));
    let text = [&first, &second].map(|path| fs::read_to_string(path).unwrap()).concat();
    fs::remove_file(second).unwrap();
    fs::write(first, format!("\u{feff}{}", text.replace('\n', "\r\n"))).unwrap();
    let merged = pancakes(folder.path(), &[]);
    assert!(
        merged.stderr.contains("which has 9 of 9 cosets") && !merged.stderr.contains("warning"),
        "{merged:?}"
    );
    assert_eq!(merged.json(0)["diameter"], 10);
    assert_eq!(pancakes(folder.path(), &["--check"]).json(0)["holds"], true);
}

#[test]
fn a_line_that_was_cut_short_is_done_again() {
    let (folder, path) = (tempdir().unwrap(), "kept/cosets.jsonl");
    pancakes(folder.path(), &[]).json(0);
    let text = fs::read_to_string(folder.path().join(path)).unwrap();
    fs::write(folder.path().join(path), &text[..text.len() - 20]).unwrap();
    assert_eq!(pancakes(folder.path(), &["--check"]).json(1)["holds"], false);
    assert_eq!(pancakes(folder.path(), &[]).json(0)["diameter"], 10);
    assert_eq!(pancakes(folder.path(), &["--check"]).json(0)["diameter"], 10);
}

#[test]
fn a_check_names_the_place_of_a_header_that_was_changed() {
    let folder = tempdir().unwrap();
    pancakes(folder.path(), &[]).json(0);
    let path = folder.path().join("kept/cosets.jsonl");
    fs::write(&path, fs::read_to_string(&path).unwrap().replace("\":", "\": ")).unwrap();
    let checked = pancakes(folder.path(), &["--check"]);
    assert_eq!(checked.code, 2);
    assert!(checked.stderr.contains("cosets.jsonl:1` on; its lines have checksums"), "{checked:?}");
}

#[test]
fn what_makes_no_sense_is_refused() {
    let folder = tempdir().unwrap();
    pancakes(folder.path(), &[]).json(0);
    fs::write(folder.path().join("file"), "").unwrap();
    for (words, said) in [
        ("floppy --checkpoint=kept", "another puzzle or metric: 9 pancakes in turn"),
        ("floppy --checkpoint=empty --check", "has no record"),
        ("floppy --checkpoint=file --cosets", "name a folder"),
        ("floppy --part=0/2", "from 1"),
        ("floppy --part=3/2", "from 1"),
        ("floppy --metric=turn --metric=step", "one metric"),
        ("floppy --metric=leap", "leap"),
        ("bicube --cosets", "leave out `--cosets`"),
    ] {
        let refused = run_in(
            folder.path(),
            &["diameter"].into_iter().chain(words.split(' ')).collect::<Vec<_>>(),
        );
        assert!(refused.code == 2 && refused.stderr.contains(said), "{words}: {refused:?}");
    }
}

#[test]
fn a_plan_samples_cosets_and_records_nothing() {
    let folder = tempdir().unwrap();
    let plan = pancakes(folder.path(), &["--plan"]).json(0);
    assert_eq!(json!([plan["cosets"]["count"], plan["cosets"]["largest"]]), json!([9, 40320]));
    assert!(plan["expected_seconds"].as_f64() > Some(0.0) && !folder.path().join("kept").exists());
}

#[test]
#[ignore = "takes a minute"]
fn in_a_small_memory_it_agrees_with_the_published_tables() {
    for (words, diameter, by_cosets) in [
        ("turnstile --metric=turn --memory=96M", 17, false),
        ("turnstile --metric=step --memory=96M", 26, false),
        ("pancakes --set=n=12 --memory=96M --cosets", 14, true),
    ] {
        let found = run(
            &[],
            &["diameter", "--format=json"].into_iter().chain(words.split(' ')).collect::<Vec<_>>(),
        )
        .json(0);
        assert_eq!(
            (&found["diameter"], found["cosets"].is_object()),
            (&diameter.into(), by_cosets),
            "{words}"
        );
    }
}

#[test]
#[ignore = "solves three positions at distance 17"]
fn the_record_of_trio_holds() {
    let record = concat!("--checkpoint=", env!("CARGO_MANIFEST_DIR"), "/proofs/trio-turn");
    let found = run(&[], &["diameter", "trio", record, "--check", "--sample=0", "--format=json"]);
    let found = found.json(0);
    assert_eq!(bounds(&found), json!([17, 17, 17]));
    assert_eq!([&found["holds"], &found["sum"]], [&json!(true), &json!("18937818900000")]);
}
