//! The sequences that a definition names.

use std::collections::HashMap;

use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};

use super::diagnostic::{Diagnostic, Diagnostics};
use super::include::Definition;
use super::orbits::declared_twice;
use super::sequence::{SequenceReader, text_of};
use super::source::Span;
use super::statement::Statement;
use super::syntax::Node;
use crate::lean::LeanSort;
use crate::puzzle::{NamedSequence, Phrase, Puzzle, Sequence};

/// The named sequences, in the order of the text. One with an error is there, and may be empty.
pub(super) fn declare_sequences(
    definition: &Definition,
    puzzle: &Puzzle,
    may_lack_names: bool,
    diagnostics: &mut Diagnostics,
) -> Vec<NamedSequence> {
    let declared = free_names(definition, diagnostics);
    let reader = || {
        SequenceReader::with_names(puzzle, may_lack_names, declared.iter().map(|it| it.0.text()))
    };
    // A first reading, with every name standing for nothing, shows which uses which.
    let mut uses = DiGraph::<(), ()>::new();
    let mut first_reader = reader();
    for _ in &declared {
        uses.add_node(());
    }
    for (user, (_, nodes)) in uses.node_indices().zip(&declared) {
        let mut faults = Diagnostics::default();
        first_reader.sequence(nodes, &mut faults);
        // A misspelt word may start with the sequence's own name, and is no use of it.
        first_reader.used.retain(|&used| used != user.index() || !faults.has_errors());
        uses.extend_with_edges(first_reader.used.drain(..).map(|it| (user, NodeIndex::new(it))));
    }

    let mut reader = reader();
    let mut sequences = vec![Sequence::default(); declared.len()];
    for mut circle in kosaraju_scc(&uses) {
        circle.lean_sort();
        let (last, (name, nodes)) = (circle[circle.len() - 1], declared[circle[0].index()]);
        if circle.len() > 1 || uses.contains_edge(last, last) {
            let closing = declared[last.index()].0;
            let error =
                Diagnostic::error(closing, format!("sequence `{closing}` is defined by itself"))
                    .with_hint("write its moves out, or use only sequences that do not use it");
            diagnostics.push(if circle.len() > 1 {
                error.with_related(name, "by way of this one")
            } else {
                error
            });
        } else {
            sequences[last.index()] = reader.sequence(nodes, diagnostics);
            reader.define(last.index(), sequences[last.index()].clone());
        }
    }
    let named = |(&(name, nodes), sequence): (&(&Span, &[Node]), Sequence)| NamedSequence {
        name: name.text().into(),
        phrase: Phrase { text: text_of(nodes), sequence },
    };
    declared.iter().zip(sequences).map(named).collect()
}

/// The statements whose names mean nothing else yet.
fn free_names<'a>(
    definition: &'a Definition,
    diagnostics: &mut Diagnostics,
) -> Vec<(&'a Span, &'a [Node])> {
    let moves = definition.statements().filter_map(|statement| match statement {
        Statement::Move(each) => Some((each.name.text(), &each.name)),
        _ => None,
    });
    let moves: HashMap<&str, &Span> = moves.collect();
    let mut names: HashMap<&str, &Span> = HashMap::new();
    let mut declared = Vec::new();
    for (statement, depth) in definition.statements_with_depth() {
        let Statement::Sequence { name, nodes } = statement else { continue };
        let text = name.text();
        let stem = text.trim_end_matches(|c: char| c.is_ascii_digit()).len();
        if let Some(owner) = (stem..=text.len()).rev().find_map(|end| moves.get(&text[..end])) {
            // An included file cannot know the moves of other files, so it gives way to them.
            if *depth == 0 || owner.same_source(name) {
                let what = if owner.text() == text { "move" } else { "a power of move" };
                diagnostics.push(
                    Diagnostic::error(name, format!("`{name}` already means {what} `{owner}`"))
                        .with_related(owner, "the move is declared here")
                        .with_hint("give the sequence another name"),
                );
            }
        } else if let Some(first) = names.get(text) {
            diagnostics.push(declared_twice("sequence", text, name, first));
        } else {
            names.insert(text, name);
            declared.push((name, nodes.as_slice()));
        }
    }
    declared
}
