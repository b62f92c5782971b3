//! `list`: the built-in puzzles.

use indexmap::IndexMap;
use itertools::Itertools;
use puzzengine::Puzzle;
use serde_json::json;

use super::common::Common;
use super::failure::Failure;
use super::output::{print, print_json};

pub(super) fn run(common: &Common) -> Result<(), Failure> {
    // An include finds the built-in puzzle, whatever files there are.
    let puzzles: Vec<_> = Puzzle::built_in()
        .map(|name| Puzzle::parse(&format!("include \"{name}\"")).map(|puzzle| (name, puzzle)))
        .try_collect()?;
    if common.wants_json() {
        let entries = puzzles.iter().map(|(name, puzzle)| {
            let parameters: IndexMap<_, _> = puzzle.values().iter().cloned().collect();
            json!({ "name": name, "title": puzzle.title(), "parameters": parameters })
        });
        return print_json(&json!({ "puzzles": entries.collect_vec() }));
    }
    let width = Puzzle::built_in().map(str::len).max().unwrap_or_default();
    let line = |(name, puzzle): &(&str, Puzzle)| {
        let settings = puzzle.values().iter().map(|(name, value)| format!("--set {name}={value}"));
        match { settings }.join(" ").as_str() {
            "" => format!("{name:width$}  {}", puzzle.title()),
            settings => format!("{name:width$}  {}  ({settings})", puzzle.title()),
        }
    };
    print(&puzzles.iter().map(line).join("\n"))
}
