//! `--memory`, `--time`, errors as JSON and progress, in each command that can take long.

use std::fs::{self, File};
use std::io::{Read, read_to_string};
use std::os::fd::{FromRawFd, OwnedFd};
use std::path::Path;
use std::process::Stdio;

use serde_json::Value;
use wait4::Wait4;

use crate::common::{self, run};

/// Its stabiliser chain takes a gigabyte and minutes, and heeds no control.
const SLOW: &str =
    "orbit o { 1..8000 }\nmove A = (1..8000)\nmove B = (1 4001)\nmove C = (1..4)(4001..4004)";

#[test]
fn an_error_is_one_line_of_json_with_its_kind() {
    let files = [
        ("bad.puz", "orbit o { a b }\nmove R = (a c)"),
        ("big.puz", "orbit o { 1..9000 }\nmove A = (1..9000)"),
    ];
    for (words, code, kind) in [
        ("count bad.puz", 2, "input"),
        ("count floppy --metric turn", 2, "input"),
        ("solve floppy --scramble Q", 2, "input"),
        ("count big.puz", 3, "limit"),
        ("algs 3x3x3 --time 0", 3, "time"),
        ("scramble bicube --memory 1", 3, "memory"),
    ] {
        let ended = run(&files, &words.split(' ').chain(["--format=json"]).collect::<Vec<_>>());
        let error = &serde_json::from_str::<Value>(&ended.stderr).unwrap()["error"];
        assert_eq!(
            (ended.code, &ended.stdout[..], &error["kind"]),
            (code, "", &kind.into()),
            "{words}"
        );
        assert_eq!(error["diagnostics"][0]["line"] == 2, words.contains("bad.puz"));
    }
}

#[test]
fn a_search_says_what_it_has_when_the_time_is_up() {
    let table =
        run(&[], &["analyze", "trio", "--max-depth=30", "--time=200ms", "--format=json"]).json(0);
    assert_eq!(table["tables"][0]["stopped"], "time");
    let scramble = "--scramble=R U F' L2 D B R' U2 F D' L B2 U R2 F' D L' B U' F2";
    let proof =
        run(&[], &["solve", "3x3x3", scramble, "--optimal", "--time=200ms", "--format=json"])
            .json(3);
    assert_eq!([&proof["out_of_time"], &proof["solvable"]], [true, true]);
}

#[test]
fn work_that_heeds_no_control_is_ended_under_it() {
    for (words, said) in [
        ("count slow.puz --time=100ms", "the time is up"),
        ("check 8-puzzle --set=n=40 --memory=40M", "the memory is full"),
    ] {
        let ended = run(&[("slow.puz", SLOW)], &words.split(' ').collect::<Vec<_>>());
        assert!(ended.code == 3 && ended.stderr.contains(said), "{ended:?}");
    }
}

#[test]
fn work_that_says_nothing_of_itself_is_not_silent_on_a_terminal() {
    let (mut screen, mut terminal) = (0, 0);
    // SAFETY: it writes two descriptors, which are then owned here, and takes null for the rest.
    let (mut screen, terminal) = unsafe {
        let (name, settings, size) = (std::ptr::null_mut(), std::ptr::null(), std::ptr::null());
        assert_eq!(libc::openpty(&mut screen, &mut terminal, name, settings, size), 0);
        (File::from_raw_fd(screen), OwnedFd::from_raw_fd(terminal))
    };
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("slow.puz"), SLOW).unwrap();
    let mut command = common::command(folder.path());
    command
        .current_dir(folder.path())
        .args(["count", "slow.puz", "--time=20s"])
        .env("TERM", "xterm");
    let mut child = command.stderr(terminal).spawn().unwrap();
    let mut shown = String::new();
    while !shown.contains("working") && !shown.contains("error") {
        let mut bytes = [0; 1000];
        let length = screen.read(&mut bytes).unwrap();
        shown += &String::from_utf8_lossy(&bytes[..length]);
    }
    child.kill().and_then(|()| child.wait()).unwrap();
    assert!(shown.contains("working"), "{shown}");
}

/// Each either answers, or says that the memory is full.
#[test]
#[ignore = "runs each command on a large input"]
fn the_memory_limit_holds_in_every_command() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("lines"), "R F L B R F L B R F\n".repeat(100_000)).unwrap();
    for (words, must_answer) in [
        ("solve floppy --input lines", true),
        ("solve floppy --input lines --format json", true),
        ("scramble floppy --count 200000 --format json", true),
        ("analyze turnstile --metric turn --max-depth 9", true),
        ("analyze 8-puzzle --set n=4", true),
        ("count 8-puzzle --set n=20", true),
        ("count 8-puzzle --set n=30", false),
        ("count top-spin --set n=3000 --set k=5", true),
        ("algs 3x3x3 --max-depth 6", true),
        ("algs 3x3x3", true),
        ("scramble top-spin --set n=300", false),
        ("scramble megaminx", false),
        ("solve megaminx --scramble (UF)9L", false),
        ("method 4x4x4 --time 10s", false),
        ("graph 2x2x2 --max-depth 6", false),
        ("check nxnxn --set n=95", false),
        ("explain nxnxn R --set n=60", false),
        ("draw nxnxn --set n=60", false),
        ("play nxnxn --set n=30", false),
        ("publish 3x3x3 --metric turn --time 20s", false),
        ("convert nxnxn --set n=40 --to puz", false),
    ] {
        assert_within(64, folder.path(), words, must_answer);
    }
}

/// Reading this puzzle fills large blocks and takes many tiny ones, and each limit ends it elsewhere.
#[test]
#[ignore = "reads a large puzzle many times"]
fn the_memory_limit_holds_wherever_it_is_reached() {
    let folder = tempfile::tempdir().unwrap();
    (48..=72)
        .for_each(|limit| assert_within(limit, folder.path(), "check nxnxn --set n=95", false));
}

fn assert_within(mebibytes: u64, folder: &Path, words: &str, must_answer: bool) {
    let mut command = common::command(folder);
    command.current_dir(folder).args(words.split(' '));
    command.args(["--threads=2", &format!("--memory={mebibytes}M")]);
    common::measure::shrink();
    let mut child = command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
    let said = read_to_string(child.stderr.take().unwrap()).unwrap();
    let ended = child.wait4().unwrap();
    assert!(
        ended.status.success() || !must_answer && ended.status.code() == Some(3),
        "{words}: {said}"
    );
    let peak = ended.rusage.maxrss;
    assert!(peak <= mebibytes << 20, "{words} takes {peak} in {mebibytes}M");
}
