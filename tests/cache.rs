//! The cache of tables, and the `cache` command.

use std::fs;
use std::path::Path;

use itertools::Itertools;

use crate::common::{self, Run};

/// Its positions are slow to move, so a small table is worth keeping.
const RINGS: &str = "puzzle \"Rings\"\norbit o { 1..66 }\n\
                     move A = (1..40)\nmove B = (20..59)\nmove C = (66..31 1)\nmetric step";
const SCRAMBLE: &str = "A B A C B' A' C A B C' A' B A C' B C";

fn run(cache: &Path, arguments: &[&str]) -> Run {
    common::finish(common::command(cache).args(arguments))
}

fn solve(cache: &Path, text: &str) -> Run {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, text).unwrap();
    let mut solved =
        run(cache, &["solve", file.path().to_str().unwrap(), "--scramble", SCRAMBLE, "--optimal"]);
    assert_eq!(solved.code, 0, "{solved:?}");
    // The rest tells how the search goes on.
    solved.stderr = solved.stderr.lines().filter(|it| it.starts_with("warning")).join("\n");
    solved
}

#[test]
#[ignore = "only a table that is slow to build is kept"]
fn a_table_is_kept_by_meaning_rebuilt_when_damaged_and_cleared() {
    let home = tempfile::tempdir().unwrap();
    let (cache, folder) = (home.path(), home.path().join("puzzengine"));
    assert!(run(cache, &["cache"]).stdout.starts_with("No tables in"));
    let [first, second] = std::thread::scope(|scope| {
        [(); 2].map(|()| scope.spawn(|| solve(cache, RINGS))).map(|racer| racer.join().unwrap())
    });
    assert_eq!((&first.stdout, &first.stderr[..], &second.stderr[..]), (&second.stdout, "", ""));
    let listed = run(cache, &["cache", "list", "--format", "json"]).json(0);
    let [table] = &listed["tables"].as_array().unwrap()[..] else { panic!("{listed}") };
    assert!(run(cache, &["cache"]).stdout.contains("Rings, metric `step`: positions at distance"));

    let path = folder.join(table["file"].as_str().unwrap());
    let whole = fs::read(&path).unwrap();
    fs::write(&path, &whole[..whole.len() / 2]).unwrap();
    let renamed =
        RINGS.replace("\"Rings\"", "\"Hoops\" # the same").replace("orbit o", "orbit beads");
    let rebuilt = solve(cache, &renamed);
    assert!(rebuilt.stderr.starts_with("warning: the cached table"), "{rebuilt:?}");
    let again = solve(cache, RINGS);
    assert_eq!(
        (&rebuilt.stdout, &again.stdout, &again.stderr[..]),
        (&first.stdout, &first.stdout, "")
    );
    assert!(run(cache, &["cache"]).stdout.contains("Hoops"));

    fs::write(folder.join("notes.table"), "mine").unwrap();
    assert!(run(cache, &["cache", "clear"]).stdout.starts_with("Removed 1 table"));
    let left: Vec<_> = fs::read_dir(&folder).unwrap().map(|it| it.unwrap().file_name()).collect();
    assert_eq!(left, ["notes.table"]);
}

#[test]
#[ignore = "only a table that is slow to build is kept"]
fn a_folder_that_cannot_be_written_is_only_a_warning() {
    let not_a_folder = tempfile::NamedTempFile::new().unwrap();
    let solved = solve(not_a_folder.path(), RINGS);
    assert!(solved.stderr.starts_with("warning: cannot cache a table"), "{solved:?}");
    assert_eq!(solved.stderr.lines().count(), 1);
}
