//! What the name under the cursor means.

use std::iter::once;
use std::ops::Range;
use std::sync::Arc;

use lsp_types::{Location, TextDocumentPositionParams};

use super::workspace::{Document, Workspace};
use crate::language::Span;
use crate::language::survey::{Declaration, Sort};
use crate::language::syntax::{Node, Shape, parse_file};

/// A name in a document.
pub(super) struct Mention<'a> {
    pub bytes: Range<usize>,
    pub meaning: Meaning<'a>,
}

pub(super) enum Meaning<'a> {
    /// There are several where a family's `F[k]` is declared.
    Declared(Vec<&'a Declaration>),
    /// Only a place is known: that of a parameter, a loop's variable, a file, or a family's names.
    Place(Span),
}

/// From the top of the file down to a word: each list of nodes, and which of them holds the word.
type Path<'a> = Vec<(&'a [Node], usize)>;

pub(super) fn definition(
    workspace: &Workspace,
    asked: &TextDocumentPositionParams,
) -> Option<Location> {
    let document = workspace.documents.get(&asked.text_document.uri)?;
    match &mention_at(document, document.text.byte(asked.position))?.meaning {
        Meaning::Declared(all) => workspace.locate(&all[0].place),
        Meaning::Place(span) => workspace.locate(span),
    }
}

/// The name at `byte`, or else the one that ends there.
pub(super) fn mention_at(document: &Document, byte: usize) -> Option<Mention<'_>> {
    let (source, survey) = (&document.text.source, &document.survey);
    let nodes = parse_file(source).ok()?;
    let (path, byte) = [byte, byte.saturating_sub(1)]
        .into_iter()
        .find_map(|byte| Some((path_to_word(&nodes, byte)?, byte)))?;
    let &(siblings, index) = path.last()?;
    let word = &siblings[index].span;
    let mention = |meaning| Some(Mention { bytes: word.bytes.clone(), meaning });
    let overlaps = |span: &Span| {
        Arc::ptr_eq(&span.source, source)
            && span.bytes.start < word.bytes.end
            && word.bytes.start < span.bytes.end
    };
    if let Some((_, file)) = survey.includes.iter().find(|(path, _)| overlaps(path)) {
        return mention(Meaning::Place(file.span(0..0)));
    }
    if is_in_arithmetic(&path)
        && let Some(place) =
            loop_variable(&path, word).or_else(|| declared_by("parameter", document, word))
    {
        return mention(Meaning::Place(place));
    }
    let declared = survey.declarations.iter();
    let here: Vec<_> = declared.clone().filter(|it| overlaps(&it.place)).collect();
    if !here.is_empty() {
        return mention(Meaning::Declared(here));
    }
    let indexed = siblings
        .get(index + 1)
        .is_some_and(|next| is_arithmetic(next) && next.span.bytes.start == word.bytes.end);
    let found = sorts(&path)?.iter().find_map(|&sort| {
        let mut candidates = declared.clone().filter(|it| it.sort == sort);
        if indexed {
            let numbered = |rest: &str| rest.starts_with(|c: char| c.is_ascii_digit());
            let first =
                candidates.find(|it| it.name.strip_prefix(word.text()).is_some_and(numbered));
            mention(Meaning::Place(first?.place.clone()))
        } else if sort == Sort::Term {
            term_at(word, byte, &candidates.collect::<Vec<_>>())
        } else {
            mention(Meaning::Declared(vec![candidates.find(|it| it.name == word.text())?]))
        }
    });
    found.or_else(|| mention(Meaning::Place(declared_by("shape", document, word)?)))
}

fn path_to_word(mut nodes: &[Node], byte: usize) -> Option<Path<'_>> {
    let mut path = Vec::new();
    loop {
        let index = nodes.iter().position(|node| node.span.bytes.contains(&byte))?;
        path.push((nodes, index));
        if matches!(nodes[index].shape, Shape::Word | Shape::Quoted) {
            return Some(path);
        }
        nodes = &nodes[index].children;
    }
}

/// The sorts of name that may stand at the end of `path`, the likeliest first.
fn sorts(path: &Path) -> Option<&'static [Sort]> {
    let statement = path.iter().rposition(|&(nodes, at)| nodes[at].shape == Shape::Statement)?;
    let (nodes, index) = path[statement + 1];
    let follows = |text: &str| nodes[..index].iter().any(|node| node.span.text() == text);
    let after_assignment = nodes[..index]
        .windows(2)
        .any(|pair| [pair[0].shape, pair[1].shape] == [Shape::Symbol(':'), Shape::Symbol('=')]);
    Some(match nodes[0].span.text() {
        _ if index == 0 => return None,
        _ if after_assignment => &[Sort::Term],
        "sequence" | "metric" if follows("=") => &[Sort::Term],
        "stage" if nodes[index - 1].span.text() == "using" => &[Sort::Term],
        "phase" => &[Sort::Term],
        "require" if follows("before") => &[Sort::Term],
        "metric" | "parameter" | "for" | "if" => return None,
        "stage" if nodes[index].shape == Shape::Word => return None,
        "colors" | "colours" => &[Sort::Orbit],
        "interchangeable" => &[Sort::Color],
        "button" => &[Sort::Term],
        "paint" => &[Sort::Color, Sort::Slot],
        "bandage" | "forbid" | "require" if !follows("in") => {
            &[Sort::Color, Sort::Slot, Sort::Orbit]
        }
        "move" | "rotation" | "orbit" | "stage" | "ignore" | "show" => &[Sort::Slot, Sort::Orbit],
        _ => &[Sort::Slot, Sort::Orbit, Sort::Color, Sort::Term],
    })
}

/// A word such as `R2U` holds several terms, each the longest name that fits and its amount.
fn term_at<'a>(word: &Span, byte: usize, terms: &[&'a Declaration]) -> Option<Mention<'a>> {
    let mut rest = word.text();
    loop {
        let start = word.bytes.end - rest.len();
        let fitting = terms.iter().filter(|it| rest.starts_with(&it.name));
        let term = *fitting.min_by_key(|it| std::cmp::Reverse(it.name.len()))?;
        rest = rest[term.name.len()..].trim_start_matches(|c: char| c.is_ascii_digit());
        if byte < word.bytes.end - rest.len() {
            let bytes = start..start + term.name.len();
            return Some(Mention { bytes, meaning: Meaning::Declared(vec![term]) });
        }
    }
}

/// With a `,` or `:`, square brackets hold sequences.
fn is_arithmetic(node: &Node) -> bool {
    matches!(node.shape, Shape::Bracket { opener: '[', .. })
        && !node.children.iter().any(|it| matches!(it.shape, Shape::Symbol(',' | ':')))
}

fn is_braces(node: &Node) -> bool {
    matches!(node.shape, Shape::Bracket { opener: '{', .. })
}

/// What stands between the last braces before `nodes[index]` and that node.
fn head(nodes: &[Node], index: usize) -> &[Node] {
    nodes[..index].rsplit(is_braces).next().unwrap_or_default()
}

fn is_in_arithmetic(path: &Path) -> bool {
    let starts_one = |node: &Node| matches!(node.span.text(), "for" | "if" | "parameter");
    path.iter().any(|&(nodes, index)| {
        is_arithmetic(&nodes[index])
            || (!is_braces(&nodes[index]) && head(nodes, index).iter().any(starts_one))
    })
}

/// The `name in` of the nearest loop that the word is a part of.
fn loop_variable(path: &Path, name: &Span) -> Option<Span> {
    path.iter().rev().find_map(|&(nodes, index)| {
        let start = index - head(nodes, index).len();
        let head = &nodes[start..nodes.len().min(index + 2)];
        let ranges = &head[head.iter().position(|node| node.span.text() == "for")?..];
        let declares =
            |pair: &&[Node]| [0, 1].map(|it| pair[it].span.text()) == [name.text(), "in"];
        Some(ranges.windows(2).find(declares)?[0].span.clone())
    })
}

/// `name`, in a statement that starts with `wanted`. The document's own wins over an included one.
fn declared_by(wanted: &str, document: &Document, name: &Span) -> Option<Span> {
    let included = document.survey.includes.iter().map(|(_, file)| file);
    let mut statements = once(&document.text.source)
        .chain(included)
        .flat_map(|it| parse_file(it).unwrap_or_default());
    statements.find_map(|statement| match &statement.children[..] {
        [keyword, declared, ..]
            if keyword.span.text() == wanted && declared.span.text() == name.text() =>
        {
            Some(declared.span.clone())
        }
        _ => None,
    })
}
