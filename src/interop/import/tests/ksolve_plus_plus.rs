//! The expected values are what the code that ksolve++ 1.0.0 generates was seen to do.

use itertools::Itertools;
use puzzengine_model::Puzzle;

use super::Dialect::{Ksolve, KsolvePlusPlus, Twsearch};
use super::{after, puzzle, read};
use crate::interop::import::recognise;
use crate::interop::{read_scrambles, to_puz};
use crate::language::Source;
use crate::testing::parse_puzzle;

pub(super) const BASE: &str = "Name four\nSet P 4 3\nSolved\nEnd\nMove A\nP\n2 1 3 4\nEnd\n\
                    Move Y\nP\n4 1 2 3\n1 2 0 0\nEnd\n";
/// One of each that changes the puzzle.
pub(super) const STATEMENTS: &str = "MoveCombinations\nB = Y A Y'\nC = Y2 A\nEnd\nUndefineMoves\nY\nEnd\n\
    MoveWeights\nQTM\nB 2\nEnd\nIgnore\nP\n1 1 0 0\n1 0 0 1\nEnd\nForbiddenPairs\nC C'\nEnd";

fn with(statements: &str) -> Puzzle {
    puzzle(&format!("{BASE}{statements}"), KsolvePlusPlus)
}

#[test]
fn its_own_statements_give_it_away() {
    for (name, statements, dialect) in [
        ("p.def", "", Ksolve),
        ("p.def", "PruningTables\nP_p\nEnd", KsolvePlusPlus),
        ("p.def", "# PruningTables\nSet Scrambler 1 1\nScrambler", Ksolve),
        ("p.txt", "UndefineMoves\nEnd", KsolvePlusPlus),
        ("p.txt", "Block\nEnd", Ksolve),
        ("p.txt", "", Twsearch),
    ] {
        let found = recognise(name.as_ref(), format!("{BASE}{statements}").as_bytes());
        assert_eq!(found.unwrap().unwrap().1, dialect, "{name} {statements}");
    }
}

#[test]
fn a_twist_is_for_the_piece_that_arrives() {
    assert_eq!(after(&with(""), "Y"), "P: p4+1 p1+2 p2 p3");
    assert_eq!(after(&puzzle(BASE, Ksolve), "Y"), "P: p4 p1+1 p2+2 p3");
}

#[test]
fn moves_can_be_combined_and_dropped_in_any_order() {
    let combination = "MoveCombinations\nB = Y A Y'\nC = B A\nEnd\n";
    for statements in [
        format!("{combination}UndefineMoves\nY\nEnd"),
        format!("DisallowMoves\nY\nEnd\n{combination}"),
    ] {
        let puzzle = with(&statements);
        assert_eq!(puzzle.moves_and_rotations().map(|it| &it.name).join(" "), "A B C");
        assert_eq!(after(&puzzle, "C"), after(&with(""), "Y A Y' A"));
        let back = parse_puzzle(&to_puz(&puzzle).text).unwrap();
        assert_eq!(back.generators(), puzzle.generators());
    }
}

#[test]
fn weights_make_the_default_metric() {
    for (lines, expected) in [
        ("HTM", "turn: A*1 Y*1 Y'*1 Y2*1"),
        ("Y 3\nQTM", "step: A*1 Y*1 Y'*1"),
        ("UTM", "weights: A*1 Y*1 Y2*2 Y'*3"),
        ("Y2 3\nA 2", "weights: A*2 Y*1 Y2*3 Y'*1"),
        ("QTM\nY 3", "weights: A*1 Y*3 Y2*2 Y'*1"),
    ] {
        let puzzle = with(&format!("MoveWeights\n{lines}\nEnd"));
        let metric = &puzzle.default_metrics()[0];
        let terms = metric.terms(&puzzle).unwrap();
        let terms =
            terms.iter().map(|it| format!("{}*{}", puzzle.write_term(&it.sequence), it.cost));
        assert_eq!(format!("{}: {}", metric.name, terms.format(" ")), expected);
    }
}

#[test]
fn ignore_leaves_slots_out_of_the_goal_and_scrambles_keep_their_numbers() {
    let text =
        BASE.replace("Solved\n", "Solved\nP\n1 1 2 3\n") + "Ignore\nP\n0 1 0 1\n0 0 1 0\nEnd";
    let (puzzle, legend) = read(&text, KsolvePlusPlus).unwrap();
    for (lists, is_solved) in [
        ("1 1 2 3", true),
        ("1 3 2 1\n0 0 2 0", true),
        ("3 1 2 1", false),
        ("1 1 3 2", false),
        ("1 1 2 3\n0 1 0 0", false),
    ] {
        let source = Source::new("s", &format!("Scramble s\nP\n{lists}\nEnd"));
        let (scrambles, _) = read_scrambles(&source, (&puzzle, &legend), &puzzle).unwrap();
        assert_eq!(puzzle.is_solved(&scrambles[0].position.seen), is_solved, "{lists}");
    }
}

#[test]
fn a_depth_holds_for_one_scramble() {
    let (puzzle, legend) = read(BASE, KsolvePlusPlus).unwrap();
    let source = Source::new("s", "MaxDepth 3\nScrambleAlg a\nA\nEnd\nScrambleAlg b\nA\nEnd");
    let (scrambles, _) = read_scrambles(&source, (&puzzle, &legend), &puzzle).unwrap();
    assert_eq!(scrambles.iter().map(|it| it.demands.max_depth).collect_vec(), [Some(3), None]);
}

#[test]
fn what_cannot_be_honoured_is_refused() {
    for (statements, cause) in [
        ("UndefineMoves\nY2\nEnd", "unknown move `Y2`"),
        ("UndefineMoves\nA\nY\nEnd", "leaves no move"),
        ("MoveCombinations\nB=Y A\nEnd", "defines no move"),
        ("MoveCombinations\nA = Y2\nEnd", "declared twice"),
        ("MoveWeights\nY 0\nEnd", "from 1 to 1000"),
        ("MoveWeights\nSTM\nEnd", "gives no weight"),
        ("MoveLimits\nY 1\nEnd", "cannot limit"),
        ("ForbiddenPairs\nA Y\nEnd", "cannot keep `Y` from following `A`"),
        ("Symmetry\nEnd", "unknown keyword `Symmetry`"),
    ] {
        let error = read(&format!("{BASE}{statements}"), KsolvePlusPlus).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}
