//! Times this build beside another build of puzzengine, which `BASELINE` names.

use std::ffi::OsString;
use std::fmt::Debug;
use std::path::Path;

use crate::measure::Measured;

pub const OURS: &str = env!("CARGO_BIN_EXE_puzzengine");
/// Each build runs for about so long, within these numbers of runs.
const SECONDS: f64 = 3.0;
const RUNS: [usize; 2] = [3, 101];

pub struct Baseline(OsString);

impl Baseline {
    /// If there is one, this prints the head of the table.
    pub fn named() -> Option<Self> {
        let binary = std::env::var_os("BASELINE")?;
        println!("| Case | Baseline | This build | Ratio |\n| --- | ---: | ---: | ---: |");
        Some(Self(binary))
    }

    /// Prints a row of medians. The builds take turns, so that a busy host slows both alike.
    pub fn compare<Answer: PartialEq + Debug>(
        &self,
        name: &str,
        run: impl Fn(&Path) -> Measured,
        answer: impl Fn(&Measured) -> Answer,
    ) {
        let both = || {
            let runs = [self.0.as_ref(), OURS.as_ref()].map(&run);
            assert_eq!(answer(&runs[0]), answer(&runs[1]), "{name}");
            runs.map(|run| run.seconds)
        };
        let mut times = vec![both()];
        let count = ((SECONDS / times[0][0]) as usize).clamp(RUNS[0], RUNS[1]) | 1;
        times.resize_with(count, both);
        let [theirs, ours] = [0, 1].map(|build| {
            times.sort_by(|a, b| a[build].total_cmp(&b[build]));
            times[count / 2][build]
        });
        println!("| {name} | {theirs:.4} s | {ours:.4} s | {:.3} |", ours / theirs);
    }
}
