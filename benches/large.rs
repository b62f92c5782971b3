//! Times two searches in memory, in files and on MPI ranks, beside what `--plan` expects of each.
//!
//! The ranks need `--features mpi` and Open MPI. Arguments choose cases by part of their name.

#[path = "../tests/common/measure.rs"]
mod measure;

use std::process::Command;
use std::time::Duration;

use measure::measure;
use serde_json::Value;

const BINARY: &str = env!("CARGO_BIN_EXE_puzzengine");
/// How the names of their cases begin, and their arguments.
const SEARCHES: [(&str, &[&str]); 2] = [
    ("Turn", &["analyze", "turnstile", "--metric=turn", "--format=json"]),
    ("Joint", &["analyze", "turnstile", "--format=json"]),
];
const RUNS: usize = 3;
/// A virtual machine hands freed memory back to its host within seconds, and pays to get it again.
/// Without a pause, only the runs that take all their memory at once would be spared that.
const PAUSE: Duration = Duration::from_secs(4);

/// A name, the number of ranks or 0 for no MPI, and flags.
const CASES: [(&str, usize, &[&str]); 9] = [
    ("in memory", 0, &["--threads=2"]),
    ("scratch in 256M", 0, &["--threads=2", "--scratch=files", "--memory=256M"]),
    ("scratch in 128M", 0, &["--threads=2", "--scratch=files", "--memory=128M"]),
    ("scratch in 64M", 0, &["--threads=2", "--scratch=files", "--memory=64M"]),
    ("checkpoint", 0, &["--threads=2", "--checkpoint=files"]),
    ("1 rank", 1, &["--threads=1"]),
    ("2 ranks", 2, &["--threads=1"]),
    ("3 ranks", 3, &["--threads=1"]),
    ("4 ranks", 4, &["--threads=1"]),
];

struct Run {
    seconds: f64,
    /// Of the largest process.
    peak_bytes: f64,
    read_bytes: f64,
    written_bytes: f64,
    /// What was read and did not come from the page cache.
    fetched_bytes: f64,
    sent_bytes: f64,
    found: Value,
}

fn main() {
    let wanted: Vec<String> =
        std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    let is_wanted = |name: &str| wanted.is_empty() || wanted.iter().any(|part| name.contains(part));
    println!("Figures in brackets are the plan's.\n");
    println!("| Case | Time | Ratio | Memory | Read | Not from the cache | Written | Sent |");
    println!("| --- | ---: | ---: | ---: | ---: | ---: | ---: | ---: |");
    SEARCHES.into_iter().for_each(|(title, search)| compare(title, search, is_wanted));
}

/// Prints a row for the first case, and for each other that `is_wanted`.
fn compare(title: &str, search: &[&str], is_wanted: impl Fn(&str) -> bool) {
    let mut first: Option<Run> = None;
    for (case, ranks, flags) in CASES {
        let (name, flags) = (format!("{title}, {case}"), &[search, flags].concat());
        if first.is_some() && !(is_wanted(&name) && (ranks == 0 || cfg!(feature = "mpi"))) {
            continue;
        }
        let mut runs: Vec<Run> = (0..RUNS).map(|_| run(ranks, flags)).collect();
        runs.sort_by(|a, b| a.seconds.total_cmp(&b.seconds));
        let (median, plan) = (runs.swap_remove(RUNS / 2), plan(ranks, flags));
        let in_memory = first.as_ref().unwrap_or(&median);
        assert!(median.found == in_memory.found, "{name} gives another result");
        let beside = |bytes: f64, field: &str| match plan[field].as_f64().unwrap() {
            0.0 => String::new(),
            planned => format!("{:.2} GB ({:.2})", bytes / 1e9, planned / 1e9),
        };
        println!(
            "| {name} | {:.1} s ({:.1}) | {:.2} | {:.0} MiB | {} | {:.0} MB | {} | {} |",
            median.seconds,
            plan["expected_seconds"].as_f64().unwrap(),
            median.seconds / in_memory.seconds,
            median.peak_bytes / f64::from(1 << 20),
            beside(median.read_bytes, "read_bytes"),
            median.fetched_bytes / 1e6,
            beside(median.written_bytes, "written_bytes"),
            beside(median.sent_bytes, "sent_bytes"),
        );
        first.get_or_insert(median);
    }
}

fn plan(ranks: usize, flags: &[&str]) -> Value {
    let mut command = Command::new(BINARY);
    command.args(flags).args(["--plan", &format!("--ranks={}", ranks.max(1))]);
    let plan: Value = serde_json::from_str(&measure(&mut command).stdout).unwrap();
    plan["searches"][0]["choice"].clone()
}

fn run(ranks: usize, flags: &[&str]) -> Run {
    let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    let mut command = Command::new(if ranks > 0 { "mpirun" } else { BINARY });
    if ranks > 0 {
        command.args(["--allow-run-as-root", "--oversubscribe", "--bind-to", "none"]);
        command.args(["--mca", "pml", "ob1", "-n", &ranks.to_string(), BINARY]);
    }
    let log = tempfile::NamedTempFile::new().unwrap();
    command.current_dir(&folder).args(flags).stderr(log.reopen().unwrap());
    std::thread::sleep(PAUSE);
    let before = transfers();
    let measured = measure(&mut command);
    let after = transfers();
    let [read_bytes, written_bytes, fetched_bytes] =
        [0, 1, 2].map(|each| after[each] - before[each]);

    let log = std::fs::read_to_string(log).unwrap();
    let sent = log.split_once("ranks sent ").and_then(|(_, rest)| rest.split(' ').next());
    let found: Value = serde_json::from_str(&measured.stdout).unwrap();
    Run {
        seconds: measured.seconds,
        peak_bytes: measured.peak_bytes as f64,
        read_bytes,
        written_bytes,
        fetched_bytes,
        sent_bytes: sent.map_or(0.0, |sent| sent.replace(',', "").parse().unwrap()),
        found,
    }
}

/// What Linux has counted for this process and its children that have ended.
fn transfers() -> [f64; 3] {
    let text = std::fs::read_to_string("/proc/self/io").unwrap_or_default();
    ["rchar: ", "wchar: ", "read_bytes: "].map(|name| {
        let count = text.lines().find_map(|line| line.strip_prefix(name));
        count.map_or(f64::NAN, |count| count.parse().unwrap())
    })
}
