//! Moves and rotations that are made from others.

use std::collections::BTreeMap;

use itertools::Itertools;
use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};
use puzzengine_model::{MoveId, Need, Phrase, Placing, Puzzle, Sequence, Slot, Transformation};

use super::diagnostic::{Diagnostic, Diagnostics};
use super::limits::MAX_RULE_WORK;
use super::moves::{Effect, MoveStatement, Moves};
use super::sequence::SequenceReader;
use super::source::Span;

/// Works out what each does, and hands it the rules of its parts. Returns each after its parts.
pub(super) fn derive_moves(
    moves: &mut Moves,
    puzzle: &mut Puzzle,
    diagnostics: &mut Diagnostics,
) -> Vec<MoveId> {
    let mut reader = SequenceReader::new(puzzle, moves.incomplete);
    let mut uses = DiGraph::<Option<Phrase>, ()>::new();
    for each in &moves.statements {
        uses.add_node(match &each.effect {
            Effect::Cycles(_) | Effect::Made { .. } => None,
            Effect::Sequence(nodes) => Some(reader.fixed_phrase(nodes, diagnostics)),
        });
    }
    for user in uses.node_indices() {
        let powers = uses[user].iter().flat_map(|phrase| &phrase.sequence.powers);
        let used = powers.map(|power| NodeIndex::new(power.of.index())).unique().collect_vec();
        uses.extend_with_edges(used.into_iter().map(|used| (user, used)));
    }
    let (mut work, mut order) = (0, Vec::new());
    for circle in kosaraju_scc(&uses) {
        let Some((&first, &last)) = circle.iter().minmax().into_option() else { continue };
        let (of, statement) = (MoveId::new(last.index()), moves.statements[last.index()]);
        if first != last || uses.contains_edge(last, last) {
            let by_way_of = (first != last).then(|| &moves.statements[first.index()].name);
            diagnostics.push(defined_by_itself(statement, by_way_of));
        } else if let Some(phrase) = uses[last].take() {
            if !puzzle.is_rotation(of) && !puzzle.rules.is_empty() && work <= MAX_RULE_WORK {
                let size = puzzle.rules.entries() + puzzle.twists.len();
                work += size * phrase.sequence.powers.len().max(1);
                if work > MAX_RULE_WORK {
                    diagnostics.push(too_much_work(&statement.name));
                } else {
                    inherit_rules(puzzle, of, &statement.name, &phrase.sequence, diagnostics);
                }
            }
            let effect = puzzle.effect(&phrase.sequence);
            let mut all = puzzle.moves.iter_mut().chain(&mut puzzle.rotations);
            all.nth(of.index()).expect("each statement has its move").transformation = effect;
            puzzle.definitions.insert(of, phrase);
            // After an error, a part may be missing or standing in as one that does nothing.
            moves.known[of.index()] = !diagnostics.has_errors();
            order.push(of);
        }
    }
    order
}

fn defined_by_itself(statement: &MoveStatement, by_way_of: Option<&Span>) -> Diagnostic {
    let (name, sort) = (&statement.name, statement.sort());
    let error = Diagnostic::error(name, format!("{sort} `{name}` is defined by itself"));
    match by_way_of {
        Some(other) => error
            .with_related(other, "by way of this one")
            .with_hint("give one of them its cycles, with `=`"),
        None => error.with_hint("the longest name is read first, so write a power as `R^2`"),
    }
}

fn too_much_work(name: &Span) -> Diagnostic {
    let message = format!(
        "following the rules through `{name}` goes past the limit of {MAX_RULE_WORK} steps"
    );
    Diagnostic::error(name, message).with_hint("give it its cycles, with `=`, and its own rules")
}

/// A move needs what its parts need, and turns the pivots that they turn.
fn inherit_rules(
    puzzle: &mut Puzzle,
    of: MoveId,
    name: &Span,
    parts: &Sequence,
    diagnostics: &mut Diagnostics,
) {
    let guard = puzzle.guard(parts);
    if !guard.layers.iter().flatten().all_unique() {
        let message = format!("bandages judge `{name}` as one motion, and not part by part");
        diagnostics.push(Diagnostic::warning(name, message).with_hint(
            "for moves that are done one after another, use a `sequence`, or a bracket in a `metric`",
        ));
    }
    for (slot, pieces) in guard.needed {
        puzzle
            .rules
            .needs
            .push(Need { of, placing: Placing { slot, pieces: Vec::from_iter(pieces) } });
    }
    if puzzle.rules.bandages.is_empty() {
        return;
    }
    let rotations = parts.powers.iter().copied().filter(|power| puzzle.is_rotation(power.of));
    if puzzle.effect(&rotations.collect()).is_identity() {
        // A piece may come back to its place, as one of a swapped pair does in `R R`.
        let layer = |of| puzzle.layer(of).into_iter().positions(|it| it).map(Slot::new).collect();
        let (turned, effect) = (net_turned(puzzle, parts, layer), puzzle.effect(parts));
        let pivots = turned.into_iter().filter(|&slot| !effect.touches(slot));
        puzzle.rules.pivots.extend(pivots.map(|slot| (of, slot)));
        return;
    }
    let pivots = |of| puzzle.rules.pivots.iter().filter(|it| it.0 == of).map(|it| it.1).collect();
    if !net_turned(puzzle, parts, pivots).is_empty() {
        let message =
            format!("it is not clear which pivots `{name}` turns, since it rotates the puzzle");
        diagnostics.push(Diagnostic::error(name, message).with_hint(
            "write its cycles out, or give the pivots a twist and hide it with `ignore twist`",
        ));
    }
}

/// Where the pieces start that the moves of `parts` turn in their `slots`, and do not turn back.
fn net_turned(puzzle: &Puzzle, parts: &Sequence, slots: impl Fn(MoveId) -> Vec<Slot>) -> Vec<Slot> {
    let mut turns: BTreeMap<Slot, i128> = BTreeMap::new();
    let mut back = Transformation::identity(&puzzle.twists);
    for power in &parts.powers {
        if !puzzle.is_rotation(power.of) {
            for slot in slots(power.of) {
                *turns.entry(back.arrival(slot).slot).or_default() += i128::from(power.amount);
            }
        }
        back = puzzle.move_or_rotation(power.of).transformation.power(-power.amount).then(&back);
    }
    turns.into_iter().filter(|&(_, amount)| amount != 0).map(|(slot, _)| slot).collect()
}
