//! The engines and whole analyses, against the oracle.
//!
//! As unit tests, these would have all of the engines optimised a second time.

mod analysis;
mod cosets;
mod frontier;
mod graph;
mod irregular;
mod matrix;
mod small_engines;
mod two_bit;

use puzzengine::testing::parse_puzzle;
use puzzengine::testing::small::{cube, dials};
use puzzengine_search::engines::agreement::problem_of;
use puzzengine_search::problem::Problem;

/// Problems past the bounds of the random ones: hundreds of slots, twists and levels, keys of many
/// words, and more symmetries than can be listed.
fn unusual_problems() -> Vec<Problem> {
    let parsed = |text: &str| parse_puzzle(text).unwrap();
    let ring =
        "orbit o { 1..300 }\nmove A = (1..300)\nmetric on = A\ncolor red = 1\ncolor blue = rest";
    let gears =
        "orbit o twist 300 { a }\norbit p twist 7 { b }\nmove A = (a+1) (b+1)\nmetric on = A";
    vec![
        problem_of(&parsed(ring), &["on", "step"]),
        problem_of(&parsed(gears), &["step", "on"]),
        problem_of(&dials(5, 3), &["turn", "step"]),
        problem_of(&cube("ignore pieces edges corners except a e"), &["turn", "step"]),
        problem_of(&cube("ignore pieces edges\ncolor all = corners"), &["turn", "step"]),
        problem_of(&cube("metric slices = (U D') (F B') (R L')"), &["slices"]),
    ]
}
