//! The sequences that a definition names, and its aliases.

use std::collections::{HashMap, HashSet};

use itertools::Itertools;
use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};
use puzzengine_model::lean::LeanSort;
use puzzengine_model::{AMOUNT, NamedSequence, Phrase, Puzzle, Sequence};

use super::diagnostic::{Diagnostic, Diagnostics};
use super::include::Definition;
use super::layout::winners;
use super::notation::{self, NotationStatement};
use super::orbits::declared_twice;
use super::sequence::{SequenceReader, text_of};
use super::source::Span;
use super::statement::Statement;
use super::syntax::Node;

/// A name and what it stands for.
type Declared<'a> = (&'a Span, &'a [Node]);

/// The statements of a puzzle's named sequences, and then those of its aliases.
pub(super) struct Named<'a> {
    declared: Vec<Declared<'a>>,
    sequence_count: usize,
    /// Those that do not use themselves, each after all that it uses.
    order: Vec<usize>,
}

impl<'a> Named<'a> {
    /// Gives `puzzle` its named sequences and aliases, in the order of the text, as plain moves and
    /// rotations. One with an error is there, and may be empty.
    ///
    /// Included aliases may need default rotations that are gone, and included sequences too may need
    /// moves that a solid has lost. Such names go too.
    pub(super) fn declare(
        definition: &'a Definition,
        puzzle: &mut Puzzle,
        (may_lack_names, lacks_defaults, is_narrowed): (bool, bool, bool),
        diagnostics: &mut Diagnostics,
    ) -> Self {
        let mut sequences = free_names(definition, diagnostics);
        let mut aliases = free_aliases(definition, puzzle, &sequences, diagnostics);
        let mut may_drop_more = lacks_defaults || is_narrowed;
        while may_drop_more {
            let names = sequences.iter().chain(&aliases).map(|it| it.0.0.text());
            let (mut reader, before) =
                (SequenceReader::with_names(puzzle, false, names), sequences.len() + aliases.len());
            let mut stays = |&((_, nodes), depth): &(Declared, usize)| {
                let faults = &mut Diagnostics::default();
                reader.sequence(nodes, faults);
                depth == 0 || !faults.has_errors()
            };
            sequences.retain(|it| !is_narrowed || stays(it));
            aliases.retain(stays);
            may_drop_more = sequences.len() + aliases.len() < before;
        }
        let sequence_count = sequences.len();
        let declared = sequences.into_iter().chain(aliases).map(|(each, _)| each).collect();
        let mut named = Self { declared, sequence_count, order: Vec::new() };
        named.sort(puzzle, may_lack_names, diagnostics);
        named.read(puzzle, may_lack_names, HashMap::new(), diagnostics);
        named
    }

    /// Makes a compound turn of each alias, and each sequence with a rotation, that is one motion.
    /// The puzzle must have no error, and its moves must be final.
    pub(super) fn find_compounds(&self, puzzle: &mut Puzzle, diagnostics: &mut Diagnostics) {
        let all = puzzle.sequences_and_aliases().cloned().collect_vec();
        // Several names often have the same parts.
        let (mut turns, mut by_parts) = (HashMap::new(), HashMap::new());
        for (index, NamedSequence { name, phrase }) in all.iter().enumerate() {
            let (parts, is_alias) =
                (&phrase.sequence, index >= self.sequence_count && !name.contains(AMOUNT));
            let rotates = || !puzzle.effect(&puzzle.rotations_of(parts)).is_identity();
            if parts.powers.len() > 1 && !parts.is_open() && (is_alias || rotates()) {
                let power =
                    by_parts.entry(parts).or_insert_with(|| puzzle.name_compound(name, parts));
                turns.extend(power.map(|power| (index, power.into())));
            }
        }
        if !turns.is_empty() {
            self.read(puzzle, false, turns, diagnostics);
        }
    }

    fn reader<'b>(&'b self, puzzle: &'b Puzzle, may_lack_names: bool) -> SequenceReader<'b> {
        let names = self.declared.iter().map(|it| it.0.text());
        SequenceReader::with_names(puzzle, may_lack_names, names)
    }

    fn sort(&mut self, puzzle: &Puzzle, may_lack_names: bool, diagnostics: &mut Diagnostics) {
        // A first reading, with every name standing for nothing, shows which uses which.
        let (mut uses, mut reader) =
            (DiGraph::<(), ()>::new(), self.reader(puzzle, may_lack_names));
        for _ in &self.declared {
            uses.add_node(());
        }
        for (user, (_, nodes)) in uses.node_indices().zip(&self.declared) {
            let mut faults = Diagnostics::default();
            reader.sequence(nodes, &mut faults);
            // A misspelt word may start with the sequence's own name, and is no use of it.
            reader.used.retain(|&used| used != user.index() || !faults.has_errors());
            uses.extend_with_edges(reader.used.drain(..).map(|it| (user, NodeIndex::new(it))));
        }
        for mut circle in kosaraju_scc(&uses) {
            circle.lean_sort();
            let (first, last) = (circle[0], circle[circle.len() - 1]);
            if first == last && !uses.contains_edge(last, last) {
                self.order.push(last.index());
                continue;
            }
            let (name, sort) = (self.declared[last.index()].0, self.sort_of(last.index()));
            let error = Diagnostic::error(name, format!("{sort} `{name}` is defined by itself"))
                .with_hint("write its moves out, or use only sequences that do not use it");
            diagnostics.push(match first == last {
                true => error,
                false => error.with_related(self.declared[first.index()].0, "by way of this one"),
            });
        }
    }

    fn sort_of(&self, index: usize) -> &'static str {
        if index < self.sequence_count { "sequence" } else { "alias" }
    }

    /// Reads all but those that are `known`.
    fn read(
        &self,
        puzzle: &mut Puzzle,
        may_lack_names: bool,
        mut known: HashMap<usize, Sequence>,
        diagnostics: &mut Diagnostics,
    ) {
        let mut reader = self.reader(puzzle, may_lack_names);
        for &index in &self.order {
            let read = || reader.sequence(self.declared[index].1, diagnostics);
            let sequence = known.entry(index).or_insert_with(read).clone();
            reader.define(index, sequence);
        }
        let named = |(index, &(name, nodes)): (usize, &Declared)| NamedSequence {
            name: name.text().into(),
            phrase: Phrase {
                text: text_of(nodes),
                sequence: known.remove(&index).unwrap_or_default(),
            },
        };
        puzzle.sequences = self.declared.iter().enumerate().map(named).collect();
        puzzle.notation.aliases = puzzle.sequences.split_off(self.sequence_count);
    }
}

/// The `move` and `rotation` statements, by name.
fn moves_of(definition: &Definition) -> HashMap<&str, &Span> {
    let moves = definition.statements().filter_map(|statement| match statement {
        Statement::Move(each) => Some((each.name.text(), &each.name)),
        _ => None,
    });
    moves.collect()
}

/// Whether the `sort` of thing that is declared as `name` may have it, since it means no move.
fn is_no_move(
    moves: &HashMap<&str, &Span>,
    (sort, name, depth): (&str, &Span, usize),
    diagnostics: &mut Diagnostics,
) -> bool {
    let text = name.text();
    let stem = text.trim_end_matches(|c: char| c.is_ascii_digit() || c == AMOUNT).len();
    let Some(owner) = (stem..=text.len()).rev().find_map(|end| moves.get(&text[..end])) else {
        return true;
    };
    // An included file cannot know the moves of other files, so it gives way to them.
    if depth == 0 || owner.same_source(name) {
        let what = if owner.text() == text { "move" } else { "a power of move" };
        diagnostics.push(
            Diagnostic::error(name, format!("`{name}` already means {what} `{owner}`"))
                .with_related(owner, "the move is declared here")
                .with_hint(format!("give the {sort} another name")),
        );
    }
    false
}

/// The `sequence` statements whose names mean nothing else yet, each with its depth.
fn free_names<'a>(
    definition: &'a Definition,
    diagnostics: &mut Diagnostics,
) -> Vec<(Declared<'a>, usize)> {
    let moves = moves_of(definition);
    let mut names: HashMap<&str, &Span> = HashMap::new();
    let mut declared = Vec::new();
    for (statement, depth) in definition.statements_with_depth() {
        let Statement::Sequence { name, nodes } = statement else { continue };
        if !is_no_move(&moves, ("sequence", name, *depth), diagnostics) {
            continue;
        } else if let Some(first) = names.get(name.text()) {
            diagnostics.push(declared_twice("sequence", name.text(), name, first));
        } else {
            names.insert(name.text(), name);
            declared.push(((name, nodes.as_slice()), *depth));
        }
    }
    declared
}

/// The same for aliases. An included one gives way to every other name.
fn free_aliases<'a>(
    definition: &'a Definition,
    puzzle: &Puzzle,
    sequences: &[(Declared, usize)],
    diagnostics: &mut Diagnostics,
) -> Vec<(Declared<'a>, usize)> {
    let moves = moves_of(definition);
    let regrips = puzzle.notation.regrips.iter().map(|it| it.name.as_str());
    let choices = puzzle.notation.choices.iter().map(|it| it.name.as_str());
    let others = regrips.chain(choices).chain(puzzle.spelled_names().map(|(name, _)| name));
    let taken: HashSet<&str> = sequences.iter().map(|it| it.0.0.text()).chain(others).collect();
    let mut declared = Vec::new();
    for (statement, depth) in notation::statements(definition) {
        let NotationStatement::Alias { names, nodes } = statement else { continue };
        for name in names {
            if taken.contains(name.text()) && depth == 0 {
                let error = Diagnostic::error(name, format!("`{name}` already means some moves"));
                diagnostics.push(error.with_hint("give the alias another name"));
            } else if !taken.contains(name.text())
                && is_no_move(&moves, ("alias", name, depth), diagnostics)
            {
                declared.push((name.text(), name, depth, ((name, nodes.as_slice()), depth)));
            }
        }
    }
    winners("alias", declared, diagnostics).into_iter().map(|(_, alias)| alias).collect()
}
