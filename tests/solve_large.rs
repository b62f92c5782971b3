//! `solve` on puzzles that are too large for a proof.

use puzzengine::{Given, Puzzle, SolveOptions};
use serde_json::{Value, json};

use crate::common::run;

/// The length of the solution that `text` gets for a position far from solved, once it is replayed.
fn length(text: &str, flags: &[&str]) -> (u64, String) {
    let scramble = "(R U2 F' L D B2 R' F U L2 D' B R2 U')3";
    let position =
        Puzzle::parse(text).unwrap().position(Given::Scramble(scramble)).unwrap().to_string();
    let run = run(
        &[("p.puz", text)],
        &[&["solve", "p.puz", "--format=json", "--position", &position], flags].concat(),
    );
    let found: Value = run.json(0);
    let both = format!("{scramble} {}", found["solutions"][0].as_str().unwrap());
    assert!(Puzzle::parse(text).unwrap().position(Given::Scramble(&both)).unwrap().is_solved());
    assert_eq!(found["optimal"], json!(false));
    (found["length"].as_u64().unwrap(), run.stderr)
}

#[test]
#[ignore = "takes some seconds"]
fn phases_are_found_or_declared_in_any_metric() {
    let cube = "include \"3x3x3\"\n";
    assert!(length(cube, &[]).0 <= 22 && length(cube, &["--max-depth=20"]).0 <= 20);
    assert!(length(cube, &["--metric=step"]).0 <= 32);
    // Thistlethwaite's chain, whose phases take at most 45 turns together.
    let chain = "phase { U D R L F2 B2 }\nphase { U D R2 L2 F2 B2 }\nphase { U2 D2 R2 L2 F2 B2 }";
    let (declared, warnings) = length(&format!("{cube}{chain}"), &[]);
    assert!(declared <= 45 && warnings.is_empty(), "{declared} {warnings}");
    let (fallen_back, warnings) = length(&format!("{cube}phase {{ U }}"), &[]);
    assert!(fallen_back <= 22 && warnings.contains("a declared phase is too large"), "{warnings}");
}

#[test]
fn a_phase_keeps_to_the_moves_of_the_one_before() {
    for (phases, message) in [
        ("phase { U R2 }\nphase { R }", "the phase before has no `R`"),
        ("phase { (U R) }", "a phase lists moves and their powers"),
        ("phase { }", "this phase lists no moves"),
    ] {
        let error = Puzzle::parse(&format!("include \"3x3x3\"\n{phases}")).unwrap_err();
        assert!(error.to_string().contains(message), "{error}");
    }
}

#[test]
#[ignore = "takes some seconds"]
fn no_solution_is_longer_than_the_scramble() {
    for (name, scramble, length) in [
        ("3x3x3", "R U2 F' L D B2 R' F U L2 D' B R2", 13),
        ("3x3x3", "R U2 x F' L D y B2 R' F U L2 D' B R2 R R'", 13),
        ("4x4x4", "Rw U2 F' L Dw B2 R' Fw U L2 D' B Rw2 U", 14),
        ("megaminx", "R U2 F' L D B2 R' F U L2 D' B R2", 13),
    ] {
        let puzzle = Puzzle::load(name).unwrap();
        let outcome = puzzle.solve(Given::Scramble(scramble), &SolveOptions::default()).unwrap();
        assert!(
            matches!(outcome, puzzengine::Outcome::Solved { length: found, .. } if found <= length),
            "{name}"
        );
    }
}

#[test]
#[ignore = "takes some seconds"]
fn there_is_a_solution_however_short_the_time() {
    for name in ["4x4x4", "megaminx"] {
        length(&format!("include \"{name}\""), &["--time=0", "--metric=step"]);
    }
}
