//! `new` and `fmt`.

use std::fs::{self, File, Permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt, symlink};

use crate::common::{command, finish, run_in};

const UNTIDY: &str = "orbit p{a b}  # two\nmove R=(a b)";
const TIDY: &str = "orbit p { a b }  # two\nmove R = (a b)\n";

#[test]
fn new_makes_a_clean_file_and_never_overwrites() {
    let folder = tempfile::tempdir().unwrap();
    let run = |arguments: &[&str]| run_in(folder.path(), arguments);
    assert_eq!(run(&["new", "gears.v2"]).code, 0);
    let checked = run(&["check", "gears.v2.puz", "--format", "json"]).json(0);
    assert_eq!(checked["diagnostics"], serde_json::json!([]));
    assert_eq!(run(&["count", "gears.v2.puz", "--format", "json"]).json(0)["puzzle"], "gears.v2");

    fs::write(folder.path().join("mine.puz"), UNTIDY).unwrap();
    for name in ["mine", "mine.puz", "nowhere/mine", ".", "folder/"] {
        assert_eq!(run(&["new", name]).code, 2, "{name}");
    }
    assert_eq!(fs::read_to_string(folder.path().join("mine.puz")).unwrap(), UNTIDY);
    assert!(run(&["new"]).stdout.contains("puzzle \"My puzzle\""));
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2);
}

#[test]
fn fmt_changes_only_what_it_may() {
    let folder = tempfile::tempdir().unwrap();
    let run = |arguments: &[&str]| run_in(folder.path(), arguments);
    let path = |name| folder.path().join(name);
    let text = |name| fs::read_to_string(path(name)).unwrap();
    let broken = "orbit p{a b";
    for (name, text) in [("a.puz", UNTIDY), ("b.puz", TIDY), ("c.puz", broken), ("d.tws", UNTIDY)] {
        fs::write(path(name), text).unwrap();
    }
    fs::set_permissions(path("a.puz"), Permissions::from_mode(0o640)).unwrap();
    symlink("a.puz", path("link.puz")).unwrap();

    let checked = run(&["fmt", "--check", "a.puz", "b.puz"]);
    assert_eq!((checked.code, checked.stdout.as_str()), (1, "a.puz: needs formatting\n"));
    assert_eq!(
        run(&["fmt", "--check", "a.puz", "--format", "json"]).json(1)["changed"][0],
        "a.puz"
    );
    assert_eq!(text("a.puz"), UNTIDY);

    let inode = path("b.puz").metadata().unwrap().ino();
    let formatted = run(&["fmt", "c.puz", "d.tws", "missing.puz", ".", "link.puz", "b.puz"]);
    assert_eq!((formatted.code, formatted.stdout.as_str()), (2, "link.puz: formatted\n"));
    for cause in ["no closing `}`", "is for .puz files", "missing.puz", "is a folder"] {
        assert!(formatted.stderr.contains(cause), "{}", formatted.stderr);
    }
    assert_eq!(["a.puz", "c.puz", "d.tws"].map(text), [TIDY, broken, UNTIDY]);
    assert!(path("link.puz").is_symlink());
    assert_eq!(path("a.puz").metadata().unwrap().mode() & 0o777, 0o640);
    assert_eq!(path("b.puz").metadata().unwrap().ino(), inode);
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 5);
    assert_eq!(run(&["fmt", "--check", "a.puz", "b.puz"]).code, 0);
}

#[test]
fn fmt_is_a_filter_too() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("input");
    fs::write(&path, UNTIDY).unwrap();
    let run = finish(command(folder.path()).args(["fmt", "-"]).stdin(File::open(&path).unwrap()));
    assert_eq!((run.code, run.stdout.as_str()), (0, TIDY));
}
