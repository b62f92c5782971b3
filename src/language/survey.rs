//! What the formatter and the language server ask of a text.

use std::borrow::Cow;
use std::collections::HashSet;
use std::path::Path;
use std::sync::Arc;

use puzzengine_model::Puzzle;

use super::circles::CirclesStatement;
use super::diagnostic::{Diagnostic, Diagnostics, ReadError};
use super::files::{Disk, Files, Found, too_much_text};
use super::include::Definition;
use super::keyword::Keyword;
use super::limits::MAX_BYTES;
use super::load::assemble;
use super::notation::NotationStatement;
use super::range::Slots;
use super::solid::solid_span;
use super::source::{Source, Span};
use super::statement::Statement;
use super::syntax::{Node, Shape, check_closed, parse_file};

/// All that is known of a file, whether or not it has errors.
pub(crate) struct Survey {
    /// Unless there is an error.
    pub puzzle: Option<Puzzle>,
    pub diagnostics: Vec<Diagnostic>,
    pub declarations: Vec<Declaration>,
    /// The path in each `include`, and the file that it leads to.
    pub includes: Vec<(Span, Arc<Source>)>,
}

/// A name, and the text that declares it: the name itself, a range, or a family's `F[k]`.
pub(crate) struct Declaration {
    pub sort: Sort,
    pub name: String,
    pub place: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Sort {
    Orbit,
    Slot,
    Color,
    /// A move, a rotation, a named sequence or a choice.
    Term,
}

impl Survey {
    /// Reads `source`, which is the file at `path` if it has one.
    pub(crate) fn new(files: &dyn Files, source: &Arc<Source>, path: Option<&Path>) -> Self {
        if source.text.len() > MAX_BYTES {
            let diagnostics = vec![too_much_text(&source.span(0..0))];
            return Self { puzzle: None, diagnostics, declarations: vec![], includes: vec![] };
        }
        let found = path
            .and_then(|it| Some(Found::Path { path: it.into(), identity: files.identify(it)? }));
        let mut diagnostics = Diagnostics::default();
        let definition = Definition::gather(files, source, found.as_ref(), &[], &mut diagnostics);
        let (mut declarations, includes) = (declarations(&definition), definition.included.clone());
        let solid = definition.statements().find_map(solid_span).map(Span::as_written);
        let (puzzle, diagnostics) = match assemble(definition, source, "Untitled", diagnostics) {
            Ok((puzzle, warnings)) => (Some(puzzle), warnings),
            Err(error) => (None, error.diagnostics().to_vec()),
        };
        if let Some((puzzle, solid)) = puzzle.as_ref().zip(solid) {
            declarations.extend(derived_names(puzzle, &declarations, &solid));
        }
        Self { puzzle, diagnostics, declarations, includes }
    }
}

/// The names of `puzzle` that its `solid` gives, since they are not `declared`.
fn derived_names(puzzle: &Puzzle, declared: &[Declaration], solid: &Span) -> Vec<Declaration> {
    let known: HashSet<_> = declared.iter().map(|it| (it.sort, it.name.as_str())).collect();
    let orbits = puzzle.orbits.iter().map(|it| (Sort::Orbit, it.name.as_str()));
    let slots = puzzle.slot_names.iter().map(|it| (Sort::Slot, it.as_str()));
    let terms = puzzle.moves_and_rotations().map(|it| (Sort::Term, it.name.as_str()));
    let derived = orbits.chain(slots).chain(terms).filter(|it| !known.contains(it));
    derived
        .map(|(sort, name)| Declaration { sort, name: name.into(), place: solid.clone() })
        .collect()
}

fn declarations(definition: &Definition) -> Vec<Declaration> {
    let declare = |sort, name: Cow<str>, span: &Span| Declaration {
        sort,
        name: name.into(),
        place: span.as_written(),
    };
    let one = |sort, name: &Span| declare(sort, name.text().into(), name);
    let (mut names, mut disks, mut ranges) = (Vec::new(), Vec::new(), Vec::<&Slots>::new());
    for statement in definition.statements() {
        match statement {
            Statement::Orbit { name, slots, .. } => {
                names.push(one(Sort::Orbit, name));
                ranges.extend(slots);
            }
            Statement::Move(each) => names.push(one(Sort::Term, &each.name)),
            Statement::Sequence { name, .. } => names.push(one(Sort::Term, name)),
            Statement::Notation(NotationStatement::Alias { names: aliases, .. }) => {
                names.extend(aliases.iter().map(|name| one(Sort::Term, name)));
            }
            Statement::Notation(
                NotationStatement::Regrip { name, .. } | NotationStatement::Choice { name, .. },
            ) => {
                names.push(one(Sort::Term, name));
            }
            Statement::Notation(NotationStatement::SlotAlias { names: aliases, .. }) => {
                names.extend(aliases.iter().map(|name| one(Sort::Slot, name)));
            }
            Statement::Color { name, .. } | Statement::Rest { color: name, .. } => {
                names.push(one(Sort::Color, name));
            }
            Statement::Colors { shares, .. } => {
                names.extend(shares.iter().map(|(name, _)| one(Sort::Color, name)));
            }
            Statement::Circles(CirclesStatement::Disk { name, .. }) => {
                disks.push(one(Sort::Term, name));
            }
            Statement::Circles(
                CirclesStatement::Pieces { name, .. } | CirclesStatement::Region { name, .. },
            ) => names.push(one(Sort::Orbit, name)),
            _ => {}
        }
    }
    // A disk that only draws a move comes after that move.
    names.append(&mut disks);
    let slots = ranges
        .iter()
        .flat_map(|range| range.names().map(|name| declare(Sort::Slot, name, &range.span)));
    names.extend(slots.take(super::limits::MAX_SLOTS));
    names
}

/// The text of the file at `path` as it is stored, with its byte-order mark and line ends.
pub(crate) fn read_text(path: &Path) -> Result<String, ReadError> {
    let asked = Source::new(path.display().to_string(), "").whole();
    Ok(Found::read_text(&Disk, path, &asked)?)
}

/// A file's statements and comments, if each statement is in shape. No name is looked up.
pub(crate) fn read_syntax(source: &Arc<Source>) -> Result<Vec<Node>, ReadError> {
    if source.text.len() > MAX_BYTES {
        return Err(too_much_text(&source.span(0..0)).into());
    }
    let (nodes, mut diagnostics) = (parse_file(source)?, Diagnostics::default());
    check_shapes(&nodes, &mut diagnostics);
    Ok(diagnostics.finish(nodes)?.0)
}

/// A family's statement has no shape until it is written out, so only its brackets are checked.
fn check_shapes(nodes: &[Node], diagnostics: &mut Diagnostics) {
    for node in nodes.iter().filter(|node| node.shape == Shape::Statement) {
        let first = node.children[0].span.text();
        let is_known = Keyword::from_word(first).is_some() || matches!(first, "for" | "if");
        if !is_known || !may_be_family(node) {
            Statement::parse(node, diagnostics);
        } else {
            diagnostics.accept(check_closed(&node.children));
        }
    }
}

fn may_be_family(node: &Node) -> bool {
    matches!(node.shape, Shape::Bracket { opener: '[', .. })
        || matches!(node.span.text(), "for" | "if")
        || node.children.iter().any(may_be_family)
}

/// The words that start statements.
#[cfg(test)]
pub(crate) fn keywords() -> impl Iterator<Item = &'static str> {
    Keyword::spellings()
}
