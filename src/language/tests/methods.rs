use itertools::Itertools;
use puzzengine_model::{Aim, Puzzle};

use super::puzzle;
use crate::interop::to_puz;
use crate::language::{read_sequence, read_terms};

const START: &str =
    "orbit o twist 2 { a..d using solve }\nmove R = (a..d)\nmove U = (d+1 using solve)\n";

fn written(puzzle: &Puzzle, text: &str) -> String {
    puzzle.write_sequence(&read_sequence(puzzle, text).unwrap())
}

#[test]
fn named_sequences_are_terms_in_any_order() {
    let puzzle = puzzle(&format!(
        "metric m = twice R\nsequence twice = Rock2 # again\n{START}sequence Rock = [R,\n U], \n R"
    ));
    assert_eq!(written(&puzzle, "twice"), "R U R' U' R R U R' U' R");
    assert_eq!(written(&puzzle, "RRock'U"), "R R' U R U' R' U");
    assert_eq!(written(&puzzle, "[U: Rock]"), "U R U R' U' R U'");
    assert_eq!(read_terms(&puzzle, "", "twice Rock").unwrap().len(), 2);
    assert_eq!(puzzle.metric("m").unwrap().terms(&puzzle).unwrap()[0].sequence.powers.len(), 10);
}

#[test]
#[ignore = "takes seconds unoptimised"]
fn a_long_chain_of_names_needs_no_stack() {
    let chain = (0..20_000).map(|nth| format!("sequence s{nth} = s{}'\n", nth + 1)).join("");
    assert_eq!(written(&puzzle(&format!("{START}{chain}sequence s20000 = R U")), "s0"), "R U");
}

#[test]
fn a_stage_reserves_no_word() {
    let puzzle = puzzle(&format!(
        "{START}sequence stage = R U\nstage \"One\" =\n  using {{ stage' # why\n R2 }},
         solve {{ using solve }} orient {{ o except a..c }}"
    ));
    let [stage] = &puzzle.stages[..] else { panic!() };
    let goals = stage
        .goals
        .iter()
        .map(|goal| (goal.aim, goal.slots.iter().map(|slot| slot.index()).collect_vec()));
    assert_eq!(goals.collect_vec(), [(Aim::Solve, vec![4, 5]), (Aim::Orient, vec![3, 4, 5])]);
    assert!(stage.using.iter().flatten().map(|term| &term.text).eq(["stage'", "R2"]));
}

#[test]
fn an_included_method_gives_way_to_the_including_file() {
    let titles =
        |text: &str| puzzle(text).stages.into_iter().map(|stage| stage.title).collect_vec();
    assert_eq!(titles("include \"turnstile\"\nignore pieces c1 edges").len(), 3);
    assert_eq!(titles("include \"turnstile\"\nstage \"Mine\" = solve { c1 }"), ["Mine"]);
    let own = puzzle("include \"turnstile\"\nmove swap = (c1 c2)\nmetric m = swap");
    assert_eq!(written(&own, "swap"), "swap");
}

#[test]
fn a_written_file_keeps_sequences_and_stages() {
    let long = format!(
        "sequence long = {}\nsequence deep = {}",
        "R U ".repeat(60),
        "[R: U R U R] ".repeat(20)
    );
    let stages = "stage “a \"b\"” = gather { a c } place { o } using { long (R U)' [deep, R] }\nstage \"\" = match { a..d }";
    for given in [
        puzzle(&format!("{START}{long}\n{stages}")),
        puzzle("include \"turnstile\""),
        puzzle("include \"dualcircle\""),
    ] {
        let read = puzzle(&to_puz(&given).text);
        let meanings = |of: &Puzzle| {
            of.sequences
                .iter()
                .map(|each| (each.name.clone(), each.phrase.sequence.clone()))
                .collect_vec()
        };
        assert_eq!((meanings(&read), &read.stages), (meanings(&given), &given.stages));
    }
}
