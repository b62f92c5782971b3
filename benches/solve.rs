//! Times `puzzengine solve` beside `twsearch -s`, both from cold, and checks that their lengths agree.
//!
//! `TWSEARCH` names twsearch's binary, and `TWSEARCH_SECONDS` the most that one run of it may take.
//! Or `BASELINE` names another build of puzzengine, to compare with that.
//! Arguments choose cases by part of their name, such as `Trio` or `1000`.

#[path = "common/baseline.rs"]
mod baseline;
#[path = "../tests/common/measure.rs"]
mod measure;

use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::time::{Duration, Instant};

use baseline::{Baseline, OURS};
use itertools::Itertools;
use measure::{Measured, measure};
use serde_json::Value;

const DEFAULT_SECONDS: u64 = 100;
/// A random walk of so many turns ends at a position that is as good as uniform.
const WALK: usize = 1000;

struct Case {
    name: &'static str,
    file: &'static str,
    moves: &'static [&'static str],
    /// That of every move.
    order: usize,
    positions: usize,
    /// twsearch's `-M`: the quickest of those tried, since its start takes longer the more it has.
    peer_megabytes: usize,
}

const DUAL_CIRCLE: Case = Case {
    name: "Dual Circle",
    file: "dualcircle",
    moves: &["R", "B"],
    order: 6,
    positions: 1,
    peer_megabytes: 4,
};
const TURNSTILE: Case =
    Case { name: "Turnstile", file: "turnstile", moves: &["L", "R"], ..DUAL_CIRCLE };
const CUBE_UR: Case = Case {
    name: "Cube, U and R",
    file: "tests/published/cube-ur.puz",
    moves: &["U", "R"],
    order: 4,
    ..DUAL_CIRCLE
};
const CASES: [Case; 7] = [
    DUAL_CIRCLE,
    Case { positions: 1000, peer_megabytes: 32, ..DUAL_CIRCLE },
    TURNSTILE,
    Case { positions: 1000, peer_megabytes: 64, ..TURNSTILE },
    CUBE_UR,
    Case { positions: 1000, peer_megabytes: 16, ..CUBE_UR },
    Case {
        name: "Trio",
        file: "trio",
        moves: &["L", "R", "U"],
        order: 6,
        positions: 20,
        peer_megabytes: 1024,
    },
];

fn main() {
    let cap = std::env::var("TWSEARCH_SECONDS").map_or(DEFAULT_SECONDS, |it| it.parse().unwrap());
    let wanted = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect_vec();
    let is_wanted = |case: &&Case| {
        let name = format!("{} {}", case.name, case.positions);
        wanted.is_empty() || wanted.iter().any(|part| name.contains(part))
    };
    if let Some(baseline) = Baseline::named() {
        for case in CASES.iter().filter(is_wanted) {
            let input = tempfile::NamedTempFile::new().unwrap();
            case.write_scrambles(input.path());
            let name = format!("{}, {}", case.name, case.positions);
            baseline.compare(&name, |binary| case.solve(binary, input.path()), solutions);
        }
        return;
    }
    let Some(twsearch) = std::env::var_os("TWSEARCH") else {
        eprintln!(
            "Set TWSEARCH to the path of a twsearch binary, or BASELINE to another puzzengine."
        );
        std::process::exit(1);
    };

    println!(
        "| Puzzle | Positions | Mean length | twsearch | Its `-M` | puzzengine | Ratio | Memory |"
    );
    println!("| --- | ---: | ---: | ---: | ---: | ---: | ---: | ---: |");
    for case in CASES.iter().filter(is_wanted) {
        let folder = tempfile::tempdir().unwrap();
        let (input, puzzle) = (folder.path().join("input"), folder.path().join("puzzle.tws"));
        case.write_scrambles(&input);
        fs::write(
            &puzzle,
            cold(OURS.as_ref(), &["convert", case.file, "--to=tws", "--quiet"]).stdout,
        )
        .unwrap();

        let ours = median(|| case.solve(OURS.as_ref(), &input), |run| run.seconds);
        let lengths = solutions(&ours).iter().map(Vec::len).collect_vec();
        let peer = || case.peer(twsearch.as_ref(), &puzzle, &input, Duration::from_secs(cap));
        let (seconds, found) = median(peer, |run| run.0);
        assert_eq!(found, lengths[..found.len()], "{}", case.name);
        let (more, checked) = match found.len() < lengths.len() {
            true => ("more than ", format!(" ({} solved)", found.len())),
            false => ("", String::new()),
        };
        println!(
            "| {} | {} | {:.2} | {more}{seconds:.3} s{checked} | {} | {:.3} s | {more}{:.1} | {} MB |",
            case.name,
            case.positions,
            lengths.iter().sum::<usize>() as f64 / lengths.len() as f64,
            case.peer_megabytes,
            ours.seconds,
            seconds / ours.seconds,
            ours.peak_bytes / 1_000_000,
        );
    }
}

impl Case {
    /// Random positions, each as a short sequence so that reading them takes neither side long.
    fn write_scrambles(&self, path: &Path) {
        let rng = &mut fastrand::Rng::with_seed(1);
        let mut turn = || {
            format!("{}{}", self.moves[rng.usize(..self.moves.len())], rng.usize(1..=self.order))
        };
        let walks = (0..self.positions).map(|_| (0..WALK).map(|_| turn()).join(" ")).join("\n");
        fs::write(path, walks).unwrap();
        let half_turn = (self.order / 2).to_string();
        let inverse = |turn: &String| match turn.strip_suffix('\'') {
            Some(forwards) => forwards.into(),
            None if turn.ends_with(&half_turn) => turn.clone(),
            None => format!("{turn}'"),
        };
        let line = |solution: &Vec<String>| solution.iter().rev().map(inverse).join(" ") + "\n";
        fs::write(path, solutions(&self.solve(OURS.as_ref(), path)).iter().map(line).join(""))
            .unwrap();
    }

    fn solve(&self, binary: &Path, input: &Path) -> Measured {
        let input = format!("--input={}", input.display());
        cold(binary, &["solve", self.file, &input, "--metric=turn", "--threads=2", "--format=json"])
    }

    /// The seconds that twsearch took, and the lengths that it had found by then.
    fn peer(
        &self,
        twsearch: &Path,
        puzzle: &Path,
        input: &Path,
        cap: Duration,
    ) -> (f64, Vec<usize>) {
        let mut command = Command::new(twsearch);
        command.args(["-s", "-t", "2", "--nowrite", "-M", &self.peer_megabytes.to_string()]);
        command.arg("--cachedir").arg(puzzle.parent().unwrap()).arg(puzzle);
        let start = Instant::now();
        let mut child =
            command.stdin(File::open(input).unwrap()).stdout(Stdio::piped()).spawn().unwrap();
        let (output, (ended, end)) =
            (BufReader::new(child.stdout.take().unwrap()), mpsc::channel());
        let reader = std::thread::spawn(move || {
            let length = |line: String| {
                // Its threads may each find one.
                let (_, rest) = line.strip_prefix("Found ")?.split_once(" max depth ")?;
                rest.split(' ').next()?.parse().ok()
            };
            let lengths: Vec<usize> =
                output.lines().map(Result::unwrap).filter_map(length).collect();
            ended.send(()).unwrap();
            lengths
        });
        let in_time = end.recv_timeout(cap).is_ok();
        let seconds = start.elapsed().as_secs_f64();
        child.kill().and_then(|()| child.wait()).unwrap();
        let lengths = reader.join().unwrap();
        assert!(!in_time || lengths.len() == self.positions, "twsearch failed on {}", self.name);
        (seconds, lengths)
    }
}

/// Runs puzzengine with an empty cache.
fn cold(binary: &Path, arguments: &[&str]) -> Measured {
    let (cache, mut command) = (tempfile::tempdir().unwrap(), Command::new(binary));
    command.current_dir(env!("CARGO_MANIFEST_DIR")).env("XDG_CACHE_HOME", cache.path());
    measure(command.args(arguments))
}

/// The middle one of fifteen short runs or of three longer ones, or else one long run.
fn median<Run>(run: impl Fn() -> Run, seconds: fn(&Run) -> f64) -> Run {
    let mut runs = vec![run()];
    let count = match seconds(&runs[0]) {
        ..0.3 => 15,
        ..8.0 => 3,
        _ => 1,
    };
    runs.resize_with(count, run);
    runs.sort_by(|a, b| seconds(a).total_cmp(&seconds(b)));
    runs.swap_remove(count / 2)
}

/// The turns of each solution, which must be proven shortest.
fn solutions(run: &Measured) -> Vec<Vec<String>> {
    let json: Value = serde_json::from_str(&run.stdout).unwrap();
    let turns = |result: &Value| {
        assert_eq!(result["optimal"], true);
        result["solutions"][0].as_str().unwrap().split_whitespace().map(String::from).collect()
    };
    json["results"].as_array().unwrap().iter().map(turns).collect()
}
