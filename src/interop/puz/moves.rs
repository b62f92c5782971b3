//! The `move`, `rotation` and `metric` statements.

use itertools::Itertools;
use puzzengine_model::{Arrival, Frame, Metric, MoveId, Phrase, Puzzle, Sequence, Slot};

use super::lists::{Lists, quoted, with_phrase};
use crate::interop::wrap::wrap;

/// The rotations, and then the moves.
pub(super) fn move_paragraphs(lists: &Lists) -> [Vec<String>; 2] {
    let puzzle = lists.puzzle;
    let pivots = puzzle.rules.pivots.iter().copied().unique().into_group_map();
    let statement = |(index, keyword)| {
        let of = MoveId::new(index);
        let start = format!("{keyword} {}", puzzle.move_or_rotation(of).name);
        // With its frame as an orbit, a rotation within a move would be read as an oversight.
        let is_plain = |it: &&Phrase| {
            !matches!(puzzle.frame, Frame::InHand { .. })
                || puzzle.regrip_by(&it.sequence).is_none()
        };
        match puzzle.definitions.get(&of).filter(is_plain) {
            Some(phrase) => with_phrase(&format!("{start} :="), phrase),
            None => with_cycles(lists, &start, of, pivots.get(&of).map_or(&[], Vec::as_slice)),
        }
    };
    let (moves, all) = (puzzle.moves.len(), puzzle.moves_and_rotations().count());
    let rotation =
        if puzzle.notation.has_default_rotations { "default rotation" } else { "rotation" };
    [(moves..all, rotation), (0..moves, "move")]
        .map(|(ids, keyword)| ids.map(|index| statement((index, keyword))).collect())
}

fn with_cycles(lists: &Lists, start: &str, of: MoveId, pivots: &[Slot]) -> String {
    let effect = &lists.puzzle.move_or_rotation(of).transformation;
    let pivots = pivots.iter().filter(|&&slot| !effect.touches(slot));
    let mut cycles = effect.cycles();
    cycles.extend(pivots.map(|&slot| vec![Arrival { slot, twist: 0 }]));
    if cycles.is_empty() {
        return format!("{start} = ()");
    }
    let cycles = cycles.iter().map(|cycle| format!("({})", cycle_words(lists, cycle).join(" ")));
    // A break leaves a bracket open or comes before a `(`, so the statement goes on. Only a long
    // cycle is broken.
    const LONG: usize = 60;
    let words = cycles.flat_map(|cycle| match cycle.len() {
        ..LONG => vec![cycle],
        _ => cycle.split(' ').map(String::from).collect(),
    });
    wrap(&format!("{start} ="), words, "")
}

fn cycle_words(lists: &Lists, cycle: &[Arrival]) -> Vec<String> {
    let runs = cycle.chunk_by(|a, b| a.twist == 0 && b.twist == 0);
    let words = runs.flat_map(|run| match run[0] {
        Arrival { twist: 0, .. } => lists.with_ranges(run.iter().map(|to| to.slot)),
        Arrival { slot, twist } => {
            let twist = shortest_twist(twist, lists.puzzle.twists[slot.index()]);
            vec![format!("{}{twist:+}", lists.puzzle.slot_name(slot))]
        }
    });
    words.collect()
}

/// `-1` for 2 of 3.
fn shortest_twist(twist: u32, twists: u32) -> i64 {
    i64::from(twist) - i64::from(if 2 * twist > twists { twists } else { 0 })
}

pub(super) fn metric_statements(puzzle: &Puzzle) -> Vec<String> {
    let declared = Some(puzzle.default_metrics()).filter(|it| **it != Metric::built_in());
    declared.unwrap_or_default().iter().map(|metric| metric_statement(puzzle, metric)).collect()
}

fn metric_statement(puzzle: &Puzzle, metric: &Metric) -> String {
    let title = metric.title.as_ref().map_or(String::new(), |title| format!(" {}", quoted(title)));
    let start = format!("metric {}{title}", metric.name);
    let Some(terms) = metric.rule.list() else { return start };
    let term = |(term, cost): (&Sequence, u32)| {
        let text = if term.powers.is_empty() { "()".into() } else { puzzle.write_term(term) };
        if cost == 1 { text } else { format!("{text}*{cost}") }
    };
    wrap(&format!("{start} ="), terms.into_iter().map(term), ",")
}
