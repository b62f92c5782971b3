//! Times `puzzengine solve` on large puzzles, beside programs that are written for one of them.
//! Every solution is replayed, and shortest lengths are compared.
//!
//! - `MIN2PHASE` is a command that reads a scramble from each line, and prints min2phase's solution.
//! - `VCUBE` names vcube's `vc-optimal`.
//! - `BASELINE` names another build of puzzengine, for the puzzles that have no peer here.
//! - `PUZZLES` lists the files of further such puzzles, with spaces between them.
//!
//! Arguments choose cases by part of their name, such as `cold` or `megaminx`.

#[path = "../tests/common/measure.rs"]
mod measure;

use std::path::Path;
use std::process::Command;
use std::{env, fs};

use itertools::Itertools;
use measure::{Measured, measure};
use puzzengine::{Given, Position, Puzzle, ScrambleOptions};
use serde_json::Value;
use tempfile::{NamedTempFile, TempDir, tempdir};

const OURS: &str = env!("CARGO_BIN_EXE_puzzengine");
/// It allows a table of the size that vcube has with `-c 304`.
const OPTIMAL: [&str; 2] = ["--optimal", "--memory=2G"];
/// Positions of a puzzle that has no peer.
const FEW: usize = 10;

/// Some positions of one puzzle.
struct Batch {
    puzzle: Puzzle,
    file: String,
    scrambles: Vec<String>,
}

/// A run, with the length of each solution.
struct Solved {
    run: Measured,
    lengths: Vec<usize>,
}

fn main() {
    let wanted = env::args().skip(1).filter(|word| !word.starts_with('-')).collect_vec();
    let is_wanted = |name: &str| wanted.is_empty() || wanted.iter().any(|part| name.contains(part));
    println!(
        "| Case | Peer | puzzengine | Our CPU | Our time |\n| --- | --- | --- | ---: | ---: |"
    );
    if is_wanted("phases") {
        let batch = Batch::random("3x3x3", 1000);
        let peer = env::var("MIN2PHASE").ok().map(|command| batch.by_peer(&command, 0));
        print_row("1,000 random 3x3x3, phases", peer, batch.by(OURS, &[], &tempdir().unwrap()));
    }
    if let Some(binary) = env::var_os("VCUBE") {
        beside_vcube(binary.as_ref(), is_wanted);
    }
    if is_wanted("15-puzzle") {
        let file = NamedTempFile::with_suffix(".puz").unwrap();
        fs::write(&file, "include \"8-puzzle\"\nparameter n = 4").unwrap();
        let batch = Batch::random(file.path().to_str().unwrap(), 100);
        print_row(
            "100 random 15-puzzles",
            None,
            batch.by(OURS, &["--optimal"], &tempdir().unwrap()),
        );
    }
    let further = env::var("PUZZLES").unwrap_or_default();
    let files = ["4x4x4", "megaminx"].into_iter().chain(further.split_whitespace());
    for file in files.filter(|it| is_wanted(it)) {
        let batch = Batch::random(file, FEW);
        let cold = |binary: &str| batch.by(binary, &[], &tempdir().unwrap());
        let name = format!("{FEW} random {}", Path::new(file).file_stem().unwrap().display());
        print_row(&name, env::var("BASELINE").ok().map(|it| cold(&it)), cold(OURS));
    }
}

/// The cases run in this order, and each leaves its tables for the next.
fn beside_vcube(binary: &Path, is_wanted: impl Fn(&str) -> bool) {
    // It keeps its table beside itself.
    let (folder, cache) = (tempdir().unwrap(), tempdir().unwrap());
    fs::copy(binary, folder.path().join("vcube")).unwrap();
    let command = format!("{}/vcube -c 304 -w 2 --ordered", folder.path().display());
    let compare = |name: &str, batch: &Batch| {
        let (peer, ours) = (batch.by_peer(&command, 3), batch.by(OURS, &OPTIMAL, &cache));
        assert_eq!(peer.lengths, ours.lengths, "{name}");
        print_row(name, Some(peer), ours);
    };
    if is_wanted("cold") || is_wanted("warm") {
        compare("Five 16-move positions, cold", &Batch::walks(16, 5));
    }
    if is_wanted("warm") {
        // Only a deep position makes the largest table pay.
        Batch::random("3x3x3", 1).by(OURS, &OPTIMAL, &cache);
        compare("Forty 16-move positions, warm", &Batch::walks(16, 40));
        compare("Six random positions, warm", &Batch::random("3x3x3", 6));
    }
}

fn print_row(name: &str, peer: Option<Solved>, ours: Solved) {
    let figures = |Solved { run, lengths }: &Solved| {
        let mean = lengths.iter().sum::<usize>() as f64 / lengths.len() as f64;
        let Measured { seconds, cpu_seconds, peak_bytes, .. } = run;
        format!(
            "{mean:.2} moves, {seconds:.1} s, {cpu_seconds:.1} s of CPU, {} MiB",
            peak_bytes >> 20
        )
    };
    let ratios = peer.as_ref().map_or(" | ".into(), |Solved { run, .. }| {
        format!(
            "{:.2} | {:.2}",
            ours.run.cpu_seconds / run.cpu_seconds,
            ours.run.seconds / run.seconds
        )
    });
    println!(
        "| {name} | {} | {} | {ratios} |",
        peer.as_ref().map(figures).unwrap_or_default(),
        figures(&ours)
    );
}

impl Batch {
    fn random(file: &str, count: usize) -> Self {
        let (puzzle, mut options) = (Puzzle::load(file).unwrap(), ScrambleOptions::default());
        options.seed = 1;
        let drawn = puzzle.scrambler(&options).unwrap().draw(count).unwrap();
        let scrambles = drawn.iter().map(|it| it.sequence().unwrap().to_string()).collect();
        Self { puzzle, file: file.into(), scrambles }
    }

    /// Random turns of a cube, of which none cancel.
    fn walks(length: usize, count: usize) -> Self {
        let rng = &mut fastrand::Rng::with_seed(1);
        let mut walk = || {
            let mut faces = vec![rng.usize(..6)];
            while faces.len() < length {
                let (last, next) = (faces[faces.len() - 1], rng.usize(..6));
                faces.extend((last / 2 != next / 2 || last < next).then_some(next));
            }
            let turn = |face: usize| {
                format!("{}{}", &"UDRLFB"[face..=face], ["", "2", "'"][rng.usize(..3)])
            };
            faces.into_iter().map(turn).join(" ")
        };
        let scrambles = (0..count).map(|_| walk()).collect();
        Self { puzzle: Puzzle::load("3x3x3").unwrap(), file: "3x3x3".into(), scrambles }
    }

    fn positions(&self) -> impl Iterator<Item = Position> {
        self.scrambles.iter().map(|it| self.puzzle.position(Given::Scramble(it)).unwrap())
    }

    /// It is given the positions, since a scramble would give a solution away.
    fn by(&self, binary: &str, flags: &[&str], cache: &TempDir) -> Solved {
        let input = NamedTempFile::new().unwrap();
        fs::write(&input, self.positions().join("\n")).unwrap();
        let mut command = Command::new(binary);
        command.env("XDG_CACHE_HOME", cache.path()).arg("solve").arg(&self.file).args(flags);
        let run = measure(
            command.args(["--threads=2", "--format=json", "--quiet", "--input"]).arg(input.path()),
        );
        let json: Value = serde_json::from_str(&run.stdout).unwrap();
        let results = json["results"].as_array().unwrap();
        assert!(!flags.contains(&"--optimal") || results.iter().all(|it| it["optimal"] == true));
        self.replay(results.iter().map(|it| it["solutions"][0].as_str().unwrap()));
        Solved {
            lengths: results.iter().map(|it| it["length"].as_u64().unwrap() as usize).collect(),
            run,
        }
    }

    /// Each line that `command` prints has so many `fields` before its solution.
    fn by_peer(&self, command: &str, fields: usize) -> Solved {
        let input = NamedTempFile::new().unwrap();
        fs::write(&input, self.scrambles.join("\n") + "\n").unwrap();
        let script = format!("exec {command} < \"$0\" 2> /dev/null");
        let run = measure(Command::new("sh").args(["-c", &script]).arg(input.path()));
        let solutions =
            run.stdout.lines().map(|it| it.split_whitespace().skip(fields).collect_vec());
        self.replay(solutions.clone().map(|it| it.join(" ")));
        Solved { lengths: solutions.map(|it| it.len()).collect(), run }
    }

    fn replay(&self, solutions: impl Iterator<Item = impl AsRef<str>>) {
        for (position, solution) in self.positions().zip_eq(solutions) {
            let sequence = self.puzzle.sequence(solution.as_ref()).unwrap();
            assert!(position.apply(&sequence).unwrap().is_solved(), "{position}");
        }
    }
}
