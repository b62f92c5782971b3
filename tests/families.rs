//! Several members of a family in one call.

use itertools::Itertools;
use serde_json::{Value, json};

use crate::common::{Run, run};

const DISKS: &str =
    "parameter r = 0.7\ndisk L at (0, 0) radius [r] turn 60\ndisk R at (1, 0) radius [r] turn 60";

fn with(text: &str, command: &str) -> Run {
    run(&[("p.puz", text)], &command.split(' ').collect_vec())
}

fn each(report: &Value, list: &str, pointer: &str) -> Value {
    report[list].as_array().unwrap().iter().map(|it| it.pointer(pointer).cloned()).collect()
}

/// The diameters are OEIS A058986.
#[test]
fn each_member_has_its_usual_answer() {
    let report = with("", "analyze pancakes --set n=2..7 --format json").json(0);
    assert_eq!(each(&report, "members", "/tables/0/diameter"), json!([1, 3, 4, 5, 7, 8]));
    for command in [
        "count",
        "analyze",
        "analyze --plan",
        "analyze --sample 5",
        "analyze --moves F2,F3 --max-depth 2",
    ] {
        let mut members =
            with("", &format!("{command} pancakes --set n=4,5 --format json")).json(0);
        let member = members["members"][1].as_object_mut().unwrap();
        assert_eq!(member.remove("parameters"), Some(json!({ "n": 5 })));
        let alone = with("", &format!("{command} pancakes --set n=5 --format json")).json(0);
        assert_eq!(member.keys().collect_vec(), alone.as_object().unwrap().keys().collect_vec());
        assert!(command.ends_with("plan") || Some(&*member) == alone.as_object(), "{command}");
    }
}

#[test]
fn a_member_that_does_not_fit_says_so_and_the_rest_go_on() {
    let command = "analyze pancakes --set n=1,30,5 --memory 40M";
    let report = with("", &format!("{command} --format json")).json(0);
    assert_eq!(each(&report, "members", "/error/kind"), json!(["input", null, null]));
    assert_eq!(each(&report, "members", "/tables/0/complete"), json!([null, false, true]));
    let text = with("", command).stdout;
    assert!(
        text.contains("For n = 30: the table does not fit") && text.contains("must be at least 2"),
        "{text}"
    );
}

/// Reading and counting do not stop by themselves, as searches do.
#[test]
#[ignore = "takes some seconds"]
fn a_member_that_cannot_even_be_counted_says_so_and_the_rest_go_on() {
    let limits = [("--time 1s", "time"), ("--memory 56M", "memory")];
    for (limit, kind) in &limits[..if cfg!(target_os = "linux") { 2 } else { 1 }] {
        for command in ["count", "analyze --max-depth 1"] {
            let words = format!("{command} nxnxn --set n=2,95,3 {limit} --format json");
            let report = with("", &words).json(0);
            assert_eq!(each(&report, "members", "/error/kind"), json!([null, kind, null]));
            assert_eq!(report["members"][2]["positions"], "43252003274489856000");
        }
    }
}

#[test]
fn formats() {
    let reports = ["text", "markdown", "csv"].map(|format| {
        with("", &format!("analyze cuboid --set a=1 --set b=1..2 --set c=1,3 --format {format}"))
            .stdout
    });
    insta::assert_snapshot!(reports.join("\n"));
}

/// Two disks 1 apart touch at a radius of 1/2. Three neighbours of the lattice meet at 1/√3, and two
/// that are √3 apart touch at half of that.
#[test]
fn a_radius_changes_the_puzzle_where_cuts_meet() {
    let report = with(DISKS, "count p.puz --set r=0.4..0.9 --format json").json(0);
    let root = 3f64.sqrt();
    assert_eq!(each(&report, "changes", "/value"), json!([0.5, root / 3.0, root / 2.0]));
    assert_eq!(report["members"][0]["range"]["includes_to"], true);
    for member in report["members"].as_array().unwrap() {
        let alone = with(
            DISKS,
            &format!("count p.puz --set r={} --format json", member["parameters"]["r"]),
        );
        assert_eq!(member["positions"], alone.json(0)["positions"]);
    }
}

/// Corner cuts of a cube reach the middles of its edges at a depth of 1/6, those of its faces at 1/3,
/// and its centre at 1/2.
#[test]
fn a_depth_changes_the_puzzle_where_cuts_meet() {
    let text = "parameter d = 0.25\nparameter k = 0\nsolid cube\ncut vertices depth [d] + [k]/12";
    let report = with(text, "count p.puz --set d=0.1..0.6 --format json").json(0);
    assert_eq!(each(&report, "changes", "/value"), json!([1.0 / 6.0, 1.0 / 3.0, 0.5]));
    let whole = with(&text.replace("/12", "/20"), "count p.puz --set k=0..3 --format json").json(0);
    assert_eq!(each(&whole, "changes", "/value"), json!([2]));
}

#[test]
fn decimals_in_arithmetic() {
    let text = "puzzle \"[r] [2*r] [n/2] [n/2.0] [sqrt(n + 1)]\"\nparameter r = 1.0/4 in 0..1\nparameter n = 3
        orbit a { 1 2 }\nif 3 * 0.1 == 0.3 and r < 0.5 { move R = (1 2) }";
    let title = |flags: &str| {
        with(text, &format!("count p.puz --format json{flags}")).json(0)["puzzle"].clone()
    };
    assert_eq!(title(""), "0.25 0.5 1 1.5 2.0");
    assert_eq!(title(" --set r=1/8"), "0.125 0.25 1 1.5 2.0");
    assert_eq!(title(" --set r=0"), "0.0 0.0 1 1.5 2.0");
}

#[test]
fn refusals() {
    let two = "parameter r = 0.5\nparameter s = 0.5\nparameter n = 2\norbit a { 1 2 }\nif n == 3 { for i in 1..r { move R = (1 2) } }";
    for (command, words) in [
        ("solve pancakes --set n=4..5 --scramble F2", "works on one member"),
        ("count pancakes --set n=5..4", "n=4..5"),
        ("count pancakes --set n=4..", "give a name and a number"),
        ("count pancakes --set n=2..99999999999", "over 1000 members"),
        ("count pancakes --set m=4..5", "unknown parameter `m`"),
        ("count pancakes --set n=4.5", "is a whole number"),
        ("count pancakes --set n=4..5 --set n=6", "two values"),
        ("count pancakes --format csv", "no format `csv`"),
        ("count helicopter --set depth=0,25", "depth=0.25"),
        ("analyze pancakes --set n=4..5 --metric none", "unknown metric"),
        ("count p.puz --set r=0..1 --set s=0.1..0.2", "only one decimal"),
        ("count p.puz --set n=3", "a loop counts in whole numbers"),
    ] {
        let ended = with(two, command);
        assert!(ended.code == 2 && ended.stderr.contains(words), "{command}: {ended:?}");
    }
}

#[test]
fn each_member_has_its_own_checkpoint() {
    let folder = tempfile::tempdir().unwrap();
    let arguments = ["analyze", "pancakes", "--set", "n=5..6", "--checkpoint", "kept"];
    let [first, again] = [(); 2].map(|()| crate::common::run_in(folder.path(), &arguments));
    assert_eq!((first.code, &first.stdout), (0, &again.stdout), "{}", first.stderr);
    assert!(folder.path().join("kept/n=6").is_dir());
}
