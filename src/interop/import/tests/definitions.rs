use itertools::Itertools;
use puzzengine_model::Puzzle;

use super::Dialect::{KPuzzle, Ksolve, Twsearch};
use super::{DEF, JSON, TWS, after, puzzle};
use crate::interop::to_puz;
use crate::language::{read_scramble, read_sequence};

/// A KPuzzle with one orbit `A` of 4 pieces and 5 twists. `M` and `N` are its moves' names.
fn kpuzzle([m, n]: [&str; 2], derived: &str) -> String {
    format!(
        r#"{{ "orbits": [{{ "orbitName": "A", "numPieces": 4, "numOrientations": 5 }}],
        "defaultPattern": {{ "A": {{ "pieces": [0,1,2,3], "orientation": [0,0,0,0] }} }},
        "moves": {{ "{m}": {{ "A": {{ "permutation": [1,2,0,3], "orientationDelta": [2,4,1,0] }} }},
                    "{n}": {{ "A": {{ "permutation": [0,1,3,2], "orientationDelta": [0,0,1,3] }} }} }},
        "derivedMoves": {{ {derived} }} }}"#
    )
}

/// The positions are those that twsearch, ksolve+ and cubing.js were seen to reach.
#[test]
fn each_dialect_permutes_and_twists_as_its_own_program_does() {
    let (set, old, new) = (
        "Set A 4 5\n",
        "Solved\nEnd\nMove M\nA\n2 3 1 4\n1 2 4 0\nEnd\nMove N\nA\n1 2 4 3\n0 0 3 1\nEnd",
        "StartState\nEnd\nMoveTransformation M\nA\n1 2 0 3\n2 4 1 0\nEnd\nMove N\nA\n1 2 4 3\n0 0 3 1\nEnd",
    );
    for (text, dialect) in [
        (format!("{set}{old}"), Twsearch),
        (format!("{set}{new}"), Twsearch),
        (format!("{set}{old}").replace('\n', " "), Ksolve),
        (format!("{set}{old}").replace(' ', "\r"), Ksolve),
        (kpuzzle(["M", "N"], ""), KPuzzle),
    ] {
        let puzzle = puzzle(&text, dialect);
        for (scramble, pieces, twists) in [
            ("M", "2314", "2410"),
            ("M N", "2341", "2414"),
            ("N M", "2413", "2013"),
            ("M'", "3124", "4310"),
            ("[M, N]", "4213", "0014"),
        ] {
            let found = read_scramble(&puzzle, scramble).unwrap().0.seen.pieces;
            assert_eq!(found.iter().map(|it| it.kind.index() + 1).join(""), pieces, "{text}");
            assert_eq!(found.iter().map(|it| it.twist).join(""), twists, "{text}");
        }
    }
}

#[test]
fn each_format_becomes_a_tidy_puz_file() {
    let texts = [(TWS, Twsearch), (DEF, Ksolve), (JSON, KPuzzle)].map(|(text, dialect)| {
        let export = to_puz(&puzzle(text, dialect));
        export.losses.iter().map(|loss| format!("# {loss}\n")).join("") + &export.text
    });
    insta::assert_snapshot!(texts.join("----\n"));
}

fn names(puzzle: &Puzzle) -> [String; 3] {
    [
        puzzle.moves.iter().map(|it| &it.name).join(" "),
        puzzle.rotations.iter().map(|it| &it.name).join(" "),
        puzzle.sequences.iter().map(|it| &it.name).join(" "),
    ]
}

#[test]
fn the_dialect_decides_what_is_a_generator() {
    assert_eq!(names(&puzzle(TWS, Twsearch)), ["L xx R", "Fv", "both"]);
    assert_eq!(names(&puzzle(TWS, Ksolve)), ["L xx Fv R", "", "both"]);
    let of = |moves, derived| names(&puzzle(&kpuzzle(moves, derived), KPuzzle));
    assert_eq!(of(["x", "y"], ""), ["x y", "", ""]);
    assert_eq!(of(["rv", "Rwv"], ""), ["rv", "Rwv", ""]);
    assert_eq!(of(["M", "turn"], r#""y2": "turn", "M": "_""#), ["M", "turn", "y2"]);
    assert_eq!(of(["M", "N"], r#""P": "M N", "Q": "M'", "R": "N N' M""#), ["M N P", "", "Q R"]);
}

#[test]
fn derived_moves_take_all_the_notation_of_cubing_js() {
    for (moves, alg, meant) in [
        (["M", "N"], r"[M2', N]2' . (M N)0 // M\n[N: M]", "[M2', N]2' [N: M]"),
        (["U_SQ_", "D_SQ_"], "(1, -3) (0,2)", "U_SQ_ D_SQ_3' D_SQ_2"),
        (["_SLASH_", "N"], "/ N/", "_SLASH_ N _SLASH_"),
        (["UR_PLUS_", "R_PLUSPLUS_"], "UR3+ R-- UR1- R++", "UR_PLUS_3 [R_PLUSPLUS_': UR_PLUS_']"),
        (["2-3Rw", "M2"], "2-3Rw2 M2'", "2-3Rw2 M2'"),
        (["M", "M2"], "M2 M", "M^3"),
    ] {
        let puzzle = puzzle(&kpuzzle(moves, &format!(r#""Q": "{alg}""#)), KPuzzle);
        assert_eq!(after(&puzzle, "Q"), after(&puzzle, meant), "{alg}");
    }
}

#[test]
fn a_sequence_may_use_what_comes_later_and_names_may_end_in_digits() {
    let text = "Set A 5 1\nSolved\nEnd\nMoveSequence S Q2 A12',A1\nMoveAlias Q A1,B2\n\
                Move A1\nA\n2 3 4 5 1\nEnd\nMove B\nA\n2 3 4 1 5\nEnd";
    let puzzle = puzzle(text, Twsearch);
    assert_eq!(after(&puzzle, "S"), after(&puzzle, "(A1 B2)2 A1^-2 A1"));
}

#[test]
fn a_twist_that_changes_nothing_marks_a_piece_as_turning() {
    let is_possible = |text: &str, scramble: &str| {
        let puzzle = puzzle(text, Ksolve);
        puzzle
            .try_apply(&puzzle.coloring.solved, &read_sequence(&puzzle, scramble).unwrap())
            .is_ok()
    };
    assert!(is_possible(DEF, "L x") && !is_possible(DEF, "L' x"));
    assert!(!is_possible(&DEF.replace("HUB 1 1\nEnd", "HUB 1 0\nEnd"), "L"));
}

#[test]
fn illegal_counts_the_sorts_of_piece_without_gaps() {
    let text = "Set A 3 1\nStartState\nA\n0 4 7\nEnd\nMove R\nA\n2 3 1\nEnd\nIllegal A 1 2";
    let puzzle = puzzle(text, Twsearch);
    assert!(read_scramble(&puzzle, "R").is_err());
    assert_eq!(after(&puzzle, "R2"), "A: a2 a0 a1");
}

#[test]
fn slots_and_colors_get_names_that_differ() {
    let text = "# edges are all alike\n# C2: up down\n# C: up left\n\
                Set Edges 3 1\nSet C 2 1\nSet C2 2 1\nSet Corner-2 1 1\nSet rest 1 1\n\
                Solved\nEdges\n7 7 2\nEnd\nMove R\nEnd";
    assert_eq!(
        after(&puzzle(text, Twsearch), ""),
        "Edges: EDGES_7 EDGES_7 e3; C: c1 c2; C2: up down; Corner_2: co1; rest_: r1"
    );
}
