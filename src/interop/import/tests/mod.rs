mod definitions;
mod faults;
mod fuzz;
mod ksolve_plus_plus;
mod round_trips;
mod scrambles;

use puzzengine_model::Puzzle;

use super::{Dialect, Legend, import};
use crate::language::{ReadError, Source, read_scramble};

const TWS: &str = "\
# Two wheels that share a bead.
Name Wheels
# BEADS: north east hub south west
Set BEADS 5 3
Set PINS 4 2

Solved
BEADS
1 2 3 4 5
0 ? 0 0 1
PINS
1 1 3 3
End

Move L
BEADS
3 1 2 4 5
1 0 2 0 0
PINS
2 3 1 4
End

MoveTransformation xx
BEADS
0 1 4 2 3
0 0 1 0 0
End

Move Fv
BEADS
5 4 3 2 1
PINS
4 3 2 1
End

MoveSequence R Fv L Fv
MoveAlias both L,R'
Illegal BEADS 3 5
";

const DEF: &str = "\
Name Two wheels  # and a strap
Set BEADS 5 3
Set PINS 4 2
Set HUB 1 1
Solved BEADS 1 2 3
4 5 PINS 1 1 3 3 End
Move L
BEADS 3 1 2 4 5 1 0 2 0 0
HUB 1 1
End
Move x
BEADS 1 2 5 3 4
End
Move P
PINS 2 3 4 1 1 0 0 0
End
Block
BEADS
1
HUB
1
End
Ignore BEADS 1 1 0 0 0 End
ParallelMoves L P End
";

const JSON: &str = r#"{
  "name": "Dials",
  "orbits": [
    { "orbitName": "DIALS", "numPieces": 3, "numOrientations": 4 },
    { "orbitName": "PINS", "numPieces": 2, "numOrientations": 1 }
  ],
  "defaultPattern": {
    "DIALS": { "pieces": [0, 0, 1], "orientation": [0, 1, 0], "orientationMod": [0, 0, 2] },
    "PINS": { "pieces": [1, 0], "orientation": [0, 0] }
  },
  "moves": {
    "U": {
      "DIALS": { "permutation": [1, 0, 2], "orientationDelta": [1, 0, 0] },
      "PINS": { "permutation": [1, 0], "orientationDelta": [0, 0] }
    },
    "y": {
      "DIALS": { "permutation": [1, 2, 0], "orientationDelta": [0, 0, 0] },
      "PINS": { "permutation": [0, 1], "orientationDelta": [0, 0] }
    }
  },
  "derivedMoves": { "2-3Rw": "[Uv: U]", "Uv": "y", "F": "([U, 2-3Rw2'] . U)2' // why not" }
}"#;

fn read(text: &str, dialect: Dialect) -> Result<(Puzzle, Legend), ReadError> {
    Ok(import(&Source::new("p", text), dialect, "p")?.0)
}

#[track_caller]
fn puzzle(text: &str, dialect: Dialect) -> Puzzle {
    read(text, dialect).unwrap_or_else(|error| panic!("{text}\n{error}")).0
}

/// The position that `scramble` makes.
fn after(puzzle: &Puzzle, scramble: &str) -> String {
    let (held, _) = read_scramble(puzzle, scramble).unwrap();
    puzzle.write_position(&puzzle.upright(&held).unwrap_or(held.seen))
}
