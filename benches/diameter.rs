//! Times `diameter` by cosets beside the whole table, and checks both against published diameters.
//!
//! Arguments choose cases by part of their name. The long ones run only if they are chosen.

#[path = "../tests/common/measure.rs"]
mod measure;

use std::process::Command;

use measure::{Measured, measure};
use serde_json::Value;

const BINARY: &str = env!("CARGO_BIN_EXE_puzzengine");
const BURNT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/puzzles/burnt-pancakes.puz");

/// What a case's cosets are timed beside.
#[derive(Clone, Copy, PartialEq)]
enum Table {
    InMemory,
    OnDisk,
    /// Its table takes too much disk, and its cosets many minutes.
    Skipped,
}

/// A name, the puzzle, and its diameter: from OEIS A058986 and A078941, or else from its table.
const CASES: [(&str, &[&str], u64, Table); 5] = [
    ("12 pancakes", &["pancakes", "--set=n=12"], 14, Table::InMemory),
    ("trio-simple", &["trio-simple"], 15, Table::OnDisk),
    ("14 pancakes", &["pancakes", "--set=n=14"], 16, Table::Skipped),
    ("11 burnt pancakes", &[BURNT, "--set=n=11"], 19, Table::Skipped),
    ("15 pancakes", &["pancakes", "--set=n=15"], 17, Table::Skipped),
];

fn run(arguments: &[&[&str]]) -> (Measured, Value) {
    let folder = tempfile::tempdir().unwrap();
    let mut command = Command::new(BINARY);
    command.current_dir(folder.path()).args(arguments.concat());
    let run = measure(command.args(["--metric=turn", "--format=json", "--quiet"]));
    let json = serde_json::from_str(&run.stdout).unwrap();
    (run, json)
}

fn main() {
    let chosen: Vec<String> = std::env::args().skip(1).filter(|it| !it.starts_with('-')).collect();
    println!("| Puzzle | Diameter | Cosets | Time | CPU | Memory | Whole table | Ratio |");
    println!("| --- | ---: | ---: | ---: | ---: | ---: | ---: | ---: |");
    for (name, puzzle, diameter, table) in CASES {
        let is_usual = chosen.is_empty() && table != Table::Skipped;
        if !is_usual && !chosen.iter().any(|part| name.contains(part)) {
            continue;
        }
        let (ours, found) = run(&[&["diameter", "--cosets"], puzzle]);
        assert_eq!(found["diameter"], diameter, "{name}");
        let beside = (table != Table::Skipped).then(|| {
            let disk = (table == Table::OnDisk).then_some("--scratch=files");
            let (whole, found) = run(&[&["analyze"], puzzle, disk.as_slice()]);
            assert_eq!(found["tables"][0]["diameter"], diameter, "{name}");
            format!("{:.1} s | {:.2}", whole.seconds, ours.seconds / whole.seconds)
        });
        println!(
            "| {name} | {diameter} | {} | {:.1} s | {:.0} s | {} MiB | {} |",
            found["cosets"]["count"],
            ours.seconds,
            ours.cpu_seconds,
            ours.peak_bytes >> 20,
            beside.unwrap_or("|".into())
        );
    }
}
