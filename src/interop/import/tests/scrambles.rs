use std::collections::HashSet;

use fastrand::Rng;
use itertools::Itertools;
use puzzengine_model::{Position, Puzzle};

use super::Dialect::{self, KPuzzle, Ksolve, Twsearch};
use super::{DEF, JSON, TWS, after, read};
use crate::interop::{Target, read_scrambles, read_target};
use crate::language::Source;

pub(super) const FOR_TWS: &str = "\
Scramble old
BEADS
3 1 2 4 5
2 1 ? 0 1
PINS
1 3 1 3
End
ScrambleState new
BEADS
2 0 1 3 4
2 1 ? 0 1
PINS
0 2 0 2
End
# The same again.
ScrambleAlg by-moves
  L
End
CPOS 8139D0202
";

pub(super) const FOR_DEF: &str = "\
MaxDepth 9 QTM Slack 1
Scramble two of them
BEADS 1 2 ?4 ?5 3 0 0 ? ? 0
PINS ? ? 3 3
End
HTM MoveLimits End
RandomScramble
End
";

pub(super) const PATTERN: &str = r#"{
  "DIALS": { "pieces": [0, 0, 1], "orientation": [2, 0, 0], "orientationMod": [0, 0, 2] },
  "PINS": { "pieces": [0, 1], "orientation": [0, 0] }
}"#;

/// Each scramble on a line, or else the errors.
fn outcome((definition, dialect): (&str, Dialect), text: &str) -> String {
    let (puzzle, legend) = read(definition, dialect).unwrap();
    match read_scrambles(&Source::new("s", text), (&puzzle, &legend), &puzzle) {
        Err(error) => error.to_string(),
        Ok((scrambles, _)) => scrambles
            .into_iter()
            .map(|it| {
                let own = it.demands.goal.map_or(puzzle.clone(), |goal| goal.repainted(&puzzle));
                own.write_position(&it.position.seen)
            })
            .join("\n"),
    }
}

#[test]
fn every_way_to_write_a_position_gives_the_same() {
    let turned = after(&read(TWS, Twsearch).unwrap().0, "L");
    assert_eq!(outcome((TWS, Twsearch), FOR_TWS), [turned.as_str(); 4].join("\n"));
    let turned = after(&read(JSON, KPuzzle).unwrap().0, "U");
    assert_eq!(outcome((JSON, KPuzzle), PATTERN), turned);
    let saved = format!(r#"{{ "experimentalPuzzleName": "Dials", "patternData": {PATTERN} }}"#);
    assert_eq!(outcome((JSON, KPuzzle), &saved), turned);
}

#[test]
fn a_set_that_is_left_out_has_no_twists_even_if_it_has_when_solved() {
    let position = outcome((TWS, Twsearch), "Scramble none\nEnd");
    assert!(position.starts_with("BEADS: north east hub south west;"), "{position}");
}

#[test]
fn a_sequence_may_use_the_names_of_the_file() {
    let text = "Set A 3 1\nSolved\nEnd\nMove (1,0)\nA\n2 3 1\nEnd\nMove F'\nA\n2 1 3\nEnd";
    let scrambles = "ScrambleAlg a\n(1,0)\nEnd\nScrambleAlg b\n(1,0)' F'\nEnd";
    assert_eq!(outcome((text, Twsearch), scrambles), "A: a2 a3 a1\nA: a1 a3 a2");
}

#[test]
fn settings_last_until_they_are_changed() {
    let (puzzle, legend) = read(DEF, Ksolve).unwrap();
    let text = FOR_DEF.replace("?4 ?5 3", "?4 ?5 ?3").replace("? ? 0\n", "? ? ?\n");
    let (scrambles, warnings) =
        read_scrambles(&Source::new("s", &text), (&puzzle, &legend), &puzzle).unwrap();
    let seen = scrambles.iter().map(|it| {
        (
            it.line,
            it.name.as_deref(),
            it.demands.metric,
            it.demands.max_depth,
            it.demands.goal.is_some(),
        )
    });
    assert_eq!(
        seen.collect_vec(),
        [
            (2, Some("two of them"), Some("step"), Some(9), true),
            (7, None, Some("turn"), Some(9), false)
        ]
    );
    assert!(warnings.is_empty() && scrambles.iter().all(|it| it.demands.slack == Some(1)));
}

fn distance(puzzle: &Puzzle, from: Position, is_goal: impl Fn(&Position) -> bool) -> Option<usize> {
    let (mut seen, mut level) = (HashSet::from([from.clone()]), vec![from]);
    (0..)
        .map_while(|_| {
            let found = (!level.is_empty()).then(|| level.iter().any(&is_goal));
            let next = level.iter().cartesian_product(&puzzle.moves);
            let next = next.map(|(from, each)| puzzle.coloring.apply(from, &each.transformation));
            level = next.filter(|it| seen.insert(it.clone())).collect();
            found
        })
        .position(|found| found)
}

/// ksolve+ skips the marked slots when it tests for the goal, which is done here in the same way.
#[test]
fn question_marks_mean_what_they_do_in_ksolve() {
    let rng = &mut Rng::with_seed(1);
    for round in 0..300 {
        let mut labels = [[1, 2, 3, 4], [1, 2, 2, 4], [2, 1, 2, 1]][round % 3];
        let moves = "Move L A 2 3 1 4 1 0 0 0 End Move R A 1 2 4 3 End";
        let text = format!("Set A 4 2 Solved A {} 0 1 0 0 End {moves}", labels.iter().join(" "));
        let (puzzle, legend) = read(&text, Ksolve).unwrap();
        rng.shuffle(&mut labels);
        let numbers = labels.into_iter().chain([(); 4].map(|()| rng.u8(..2))).collect_vec();
        let marks = [(); 8].map(|()| rng.u8(..3) == 0);
        let scramble = |marks: [bool; 8]| {
            let cells = numbers
                .iter()
                .zip(marks)
                .map(|(it, marked)| format!("{}{it}", &"?"[..marked.into()]));
            let source = Source::new("s", &format!("Scramble\nA {} End", cells.format(" ")));
            read_scrambles(&source, (&puzzle, &legend), &puzzle).unwrap().0.remove(0)
        };
        let meets_goal = |position: &Position| {
            position.pieces.iter().zip(&puzzle.coloring.solved.pieces).enumerate().all(
                |(slot, (is, should))| {
                    (marks[slot] || is.kind == should.kind)
                        && (marks[slot + 4] || is.twist == should.twist)
                },
            )
        };
        let marked = scramble(marks);
        let own = marked.demands.goal.map_or(puzzle.clone(), |goal| goal.repainted(&puzzle));
        assert_eq!(
            distance(&own, marked.position.seen, |it| own.is_solved(it)),
            distance(&puzzle, scramble([false; 8]).position.seen, meets_goal),
            "{text}: {numbers:?} {marks:?}"
        );
    }
}

#[test]
fn a_target_with_other_pieces_becomes_the_solved_position() {
    let (puzzle, legend) = read(JSON, KPuzzle).unwrap();
    let target = |text: &str| read_target(&Source::new("t", text), &puzzle, &legend).unwrap().0;
    assert!(matches!(target(PATTERN), Target::Position(_)));
    let Target::Solved(coarse) = target(&PATTERN.replace("[0, 1]", "[0, 0]")) else { panic!() };
    assert_eq!(
        after(&coarse.repainted(&puzzle), ""),
        "DIALS: DIALS_0+2 DIALS_0 d2; PINS: PINS_0 PINS_0"
    );
}

#[test]
fn faults() {
    let said = [
        outcome(
            (TWS, Twsearch),
            &FOR_TWS.replace("1 3 1 3", "1 3 3 3").replace("  L", "  L Q").replace("0202", "020"),
        ),
        outcome(
            (TWS, Twsearch),
            "Scramble a\nBEADS\n1 2 3 4 5\n? ? 0 0 0\nEnd\nScrambleAlg b\nxx\nEnd\nScrambel c\nEnd",
        ),
        outcome(
            (DEF, Ksolve),
            "Scramble a\nBEADS ?2 ?1 4 3 5 End\nMaxDepth deep\nScrambleAlg b\nL",
        ),
        outcome((DEF, Ksolve), "Scramble a\nBEADS 1 ? 2 4 5 End\nScramble b\nBEADS 1 ?4 3 4 5 End"),
        outcome((DEF, Ksolve), "Scramble a\nBEADS ? ? 4 3 5 End\nScrambleAlg L x\nEnd"),
        outcome((DEF, Ksolve), "MoveLimits L* 2 End\nStartDepth 5\nRandomScramble\nL\nEnd"),
        outcome((JSON, KPuzzle), &PATTERN.replace("[0, 0, 2]", "[1, 1, 2]")),
        outcome((JSON, KPuzzle), &PATTERN.replace("PINS", "Pins")),
    ];
    insta::assert_snapshot!(said.join("\n\n"));
}
