//! Times puzzles from cuts and from GAP's generators beside the same puzzles written out, and checks
//! that they agree. Times are of whole processes.

use std::path::Path;
use std::process::Command;
use std::time::Instant;

use serde_json::Value;

/// The two take turns, so that a busy host slows both alike.
const RUNS: usize = 15;

fn main() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    println!("| Case | Written | Derived | Ratio |\n| --- | ---: | ---: | ---: |");

    std::fs::write(folder.join("cube.puz"), "solid cube\ncut faces into 20").unwrap();
    let counts = ["count nxnxn --set n=20", "count cube.puz"].map(|it| answer(folder, it));
    assert_eq!(counts[0]["positions"], counts[1]["positions"]);
    compare(folder, "`check`, 20x20x20 from cuts", ["check nxnxn --set n=20", "check cube.puz"]);

    for (name, puzzle, flags) in [
        ("Dual Circle", "dualcircle", ""),
        ("Skewb", "skewb", ""),
        ("3x3x3 to depth 6", "3x3x3", " --max-depth 6"),
    ] {
        let generators = run(folder, &format!("convert {puzzle} --to gap")).0;
        std::fs::write(folder.join("puzzle.gap"), generators).unwrap();
        let commands =
            [puzzle, "puzzle.gap"].map(|it| format!("analyze {it} --metric turn{flags}"));
        let tables =
            commands.each_ref().map(|it| answer(folder, it)["tables"][0]["counts"].clone());
        assert_eq!(tables[0], tables[1], "{name}");
        compare(
            folder,
            &format!("`analyze`, {name} from generators"),
            commands.each_ref().map(|it| &**it),
        );
    }
}

fn compare(folder: &Path, name: &str, commands: [&str; 2]) {
    let mut times = [(); RUNS].map(|()| commands.map(|command| run(folder, command).1));
    let [written, derived] = [0, 1].map(|nth| {
        times.sort_by(|a, b| a[nth].total_cmp(&b[nth]));
        times[RUNS / 2][nth]
    });
    println!("| {name} | {written:.0} ms | {derived:.0} ms | {:.2} |", derived / written);
}

fn answer(folder: &Path, command: &str) -> Value {
    serde_json::from_str(&run(folder, &format!("{command} --format json")).0).unwrap()
}

/// What it prints, and the milliseconds that it takes.
fn run(folder: &Path, command: &str) -> (String, f64) {
    let start = Instant::now();
    let mut puzzengine = Command::new(env!("CARGO_BIN_EXE_puzzengine"));
    let output = puzzengine.current_dir(folder).args(command.split(' ')).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    (String::from_utf8(output.stdout).unwrap(), start.elapsed().as_secs_f64() * 1e3)
}
