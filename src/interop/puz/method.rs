//! The `sequence`, `stage` and `phase` statements.

use itertools::Itertools;
use puzzengine_model::{Phrase, Puzzle, Stage};

use super::lists::{Lists, quoted, with_phrase};
use crate::interop::wrap::wrap;

pub(super) fn method_paragraphs(lists: &Lists, first_sequence: usize) -> [Vec<String>; 2] {
    let sequences = lists.puzzle.sequences[first_sequence..].iter();
    let sequences =
        sequences.map(|each| with_phrase(&format!("sequence {} =", each.name), &each.phrase));
    let stages = lists.puzzle.stages.iter().map(|each| stage_statement(lists, each));
    [sequences.collect(), stages.collect()]
}

pub(super) fn phase_statements(puzzle: &Puzzle) -> Vec<String> {
    let statement =
        |terms: &Vec<Phrase>| wrap("phase {", terms.iter().map(|it| it.text.clone()), "") + " }";
    puzzle.phases.iter().map(statement).collect()
}

fn stage_statement(lists: &Lists, stage: &Stage) -> String {
    let goals = stage.goals.iter().map(|goal| (goal.aim.word(), lists.with_orbits(&goal.slots)));
    let terms = stage.using.iter().map(|terms| terms.iter().map(|term| term.text.clone()));
    let clauses = goals.chain(terms.map(|terms| ("using", terms.collect())));
    let clauses = clauses.map(|(word, list)| wrap(&format!("  {word} {{"), list, "") + " }");
    format!("stage {} =\n{}", quoted(&stage.title), clauses.format(",\n"))
}
