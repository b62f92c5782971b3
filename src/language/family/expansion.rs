//! Writing a family's statements out.

use std::mem::take;
use std::sync::Arc;

use super::Fault;
use super::arithmetic::Scope;
use super::control::{is_braces, is_control_word};
use super::origin::{Origin, Token, loop_values};
use crate::language::cursor::{Cursor, is_number};
use crate::language::diagnostic::{Diagnostic, Diagnostics};
use crate::language::keyword::Keyword;
use crate::language::layout::LayoutKeyword;
use crate::language::limits::{MAX_BYTES, MAX_EXPANSION_STEPS};
use crate::language::source::{Source, Span};
use crate::language::syntax::{Node, Shape, check_closed, parse_fragment};

/// Writes out the statements of one puzzle, within one limit on them all.
pub(in crate::language) struct Expander {
    pub(super) scope: Scope,
    /// The statement that is being written.
    text: String,
    tokens: Vec<Token>,
    finished: Vec<Arc<Source>>,
    steps: usize,
    bytes: usize,
}

impl Expander {
    pub(in crate::language) fn new(scope: Scope) -> Self {
        let (text, tokens, finished, steps, bytes) = Default::default();
        Self { scope, text, tokens, finished, steps, bytes }
    }

    /// Whether `statement` has anything to write out.
    pub(in crate::language) fn applies_to(&self, statement: &Node) -> bool {
        let (first, nodes) = (&statement.children[0], &statement.children);
        let is_known = Keyword::from_word(first.span.text()).is_some();
        is_control_word(first)
            || (is_known && self.has_work(nodes, names_in(nodes)) && check_closed(nodes).is_ok())
    }

    /// The plain statements that `statement` stands for, unless it has an error.
    pub(in crate::language) fn expand(
        &mut self,
        statement: &Node,
        diagnostics: &mut Diagnostics,
    ) -> Option<impl Iterator<Item = Node> + use<>> {
        let closed = check_closed(&statement.children).map_err(Some);
        let written = closed.and_then(|()| self.statements(std::slice::from_ref(statement)));
        let (sources, round) = (take(&mut self.finished), self.scope.round.take());
        if let Err(fault) = written {
            (self.text, self.tokens) = Default::default();
            let mut error = fault?;
            error.message += &loop_values(&round);
            diagnostics.push(error);
            return None;
        }
        Some(sources.into_iter().map(|source| Node {
            children: parse_fragment(&source).expect("its brackets are those of the file"),
            span: source.whole(),
            shape: Shape::Statement,
        }))
    }

    /// `title`, with a value for each bracket that holds arithmetic on names. Other brackets stay.
    pub(in crate::language) fn title(&self, title: &str) -> String {
        let filled = |part: &str| {
            let (start, inside) = part.strip_suffix(']')?.rsplit_once('[')?;
            let source = Source::new("title", inside);
            let on_names = !self.scope.is_empty() && inside.contains(char::is_alphabetic);
            let nodes = on_names.then(|| parse_fragment(&source).ok())??;
            let value = self.scope.evaluate_all(&mut Cursor::new(&nodes, &source.whole())).ok()?;
            Some(format!("{start}{value}"))
        };
        title.split_inclusive(']').map(|part| filled(part).unwrap_or_else(|| part.into())).collect()
    }

    /// The first `names` of the nodes are names, even if they read `for` or `if`.
    fn has_work(&self, nodes: &[Node], names: usize) -> bool {
        let last_braces = nodes.iter().rposition(is_braces).unwrap_or_default();
        nodes.iter().enumerate().any(|(index, node)| match node.shape {
            Shape::Word => (names..last_braces).contains(&index) && is_control_word(node),
            Shape::Quoted | Shape::Prose => {
                !self.scope.is_empty() && node.span.text().contains('[')
            }
            _ => self.is_arithmetic(node) || self.has_work(&node.children, 0),
        })
    }

    /// Outside a family, `[R U]` is more likely a commutator that lacks its comma.
    fn is_arithmetic(&self, node: &Node) -> bool {
        let is_name = |node: &Node| node.shape == Shape::Word && !is_number(node.span.text());
        let has_two_names = || node.children.iter().filter(|it| is_name(it)).count() > 1;
        matches!(node.shape, Shape::Bracket { opener: '[', .. })
            && !node.children.iter().any(|it| matches!(it.shape, Shape::Symbol(',' | ':' | '\'')))
            && !(self.scope.is_empty() && has_two_names())
    }

    fn statements(&mut self, nodes: &[Node]) -> Result<(), Fault> {
        for node in nodes {
            self.spend_steps(1, &node.span)?;
            let Some(first) = node.children.first() else { continue };
            if is_control_word(first) {
                let cursor = &mut Cursor::inside(node);
                self.spend_steps(node.children.len(), &first.span)?;
                self.control(cursor, Self::statements)?;
                if cursor.peek().is_some() {
                    let error = cursor.expected("the end of the line");
                    return Err(Some(error.with_hint("give each statement a line of its own")));
                }
            } else if Keyword::from_word(first.span.text()).is_some_and(Keyword::is_fixed) {
                let message = format!("`{}` cannot stand within `for` or `if`", first.span);
                return Err(Some(
                    Diagnostic::error(&first.span, message).with_hint("move it out of the braces"),
                ));
            } else {
                self.write(&node.children, names_in(&node.children))?;
                let file = Arc::clone(&node.span.source);
                let (name, text) = (file.name.clone(), take(&mut self.text));
                let origin = Some(Origin { file, tokens: take(&mut self.tokens) });
                self.finished.push(Arc::new(Source { name, text, lines_before: 0, origin }));
            }
        }
        Ok(())
    }

    /// Writes nodes on one line, with a space for each gap. See [`Self::has_work`] for `names`.
    fn write(&mut self, nodes: &[Node], names: usize) -> Result<(), Fault> {
        let last_braces = nodes.iter().rposition(is_braces).unwrap_or_default();
        let mut index = 0;
        while let Some(node @ Node { span, shape, children }) = nodes.get(index) {
            self.spend_steps(1, span)?;
            let before = nodes[..index].last();
            let touched = before.filter(|before| before.span.bytes.end == span.bytes.start);
            if before.is_some() && touched.is_none() {
                self.space();
            }
            match shape {
                Shape::Comment => {}
                Shape::Word if (names..last_braces).contains(&index) && is_control_word(node) => {
                    let cursor = &mut Cursor::new(&nodes[index..], span);
                    self.control(cursor, |this, body| {
                        this.space();
                        this.write(body, 0).map(|()| this.space())
                    })?;
                    index = nodes.len() - cursor.rest().len() - 1;
                }
                Shape::Bracket { .. } if self.is_arithmetic(node) => {
                    self.write_value(node, touched)?
                }
                Shape::Bracket { opener, closer } => {
                    self.push(&opener.to_string(), &span.first_character())?;
                    self.write(children, 0)?;
                    let end = span.part(span.bytes.len() - 1..span.bytes.len());
                    self.push(&String::from_iter(closer), &end)?;
                }
                Shape::Quoted | Shape::Prose => self.push(&self.title(span.text()), span)?,
                _ => self.push(span.text(), span)?,
            }
            index += 1;
        }
        Ok(())
    }

    /// Writes a bracket's value. If that is negative, it merges with a sign that it `touches`.
    fn write_value(&mut self, node: &Node, touches: Option<&Node>) -> Result<(), Fault> {
        self.spend(&node.children, &node.span)?;
        let value = self.scope.evaluate_all(&mut Cursor::inside(node))?;
        if value.decimal() >= 0.0 {
            return self.push(&value.to_string(), &node.span);
        }
        let takes_twists = ["move ", "rotation ", "default ", "solved ", "twisted "]
            .iter()
            .any(|it| self.text.starts_with(it));
        let text = match touches.map(|before| before.shape) {
            Some(Shape::Symbol(sign @ ('+' | '-'))) => {
                self.text.truncate(self.tokens.pop().map_or(0, |sign| sign.start));
                let plus = if self.text.ends_with('^') { "" } else { "+" };
                format!("{}{}", if sign == '+' { "-" } else { plus }, &value.to_string()[1..])
            }
            Some(Shape::Symbol('^')) => value.to_string(),
            // Anywhere else, the minus would be read as a twist or would break a name.
            None | Some(Shape::Symbol(_)) if !takes_twists => value.to_string(),
            _ => {
                let message = format!("`{}` is {value}, and cannot be negative here", node.span);
                return Err(Some(Diagnostic::error(&node.span, message).with_hint(
                    "wrap an index with `%`, as in `c[(i-1) % n]`; write a power as `R^[k]`, and a twist as `a+[k]`",
                )));
            }
        };
        self.push(&text, &node.span)
    }

    fn space(&mut self) {
        if !self.text.ends_with(' ') {
            self.text.push(' ');
        }
    }

    fn push(&mut self, text: &str, from: &Span) -> Result<(), Fault> {
        let (start, round) = (self.text.len(), self.scope.round.clone());
        self.tokens.push(Token { start, from: from.bytes.clone(), round });
        self.text += text;
        self.bytes += text.len();
        self.check_limits(from)
    }

    /// Counts the work of reading `nodes`.
    pub(super) fn spend(&mut self, nodes: &[Node], span: &Span) -> Result<(), Fault> {
        self.spend_steps(nodes.len(), span)?;
        nodes.iter().try_for_each(|node| self.spend(&node.children, span))
    }

    pub(super) fn spend_steps(&mut self, steps: usize, span: &Span) -> Result<(), Fault> {
        // Each statement starts here, and the limit is reported only once.
        self.check_limits(span).map_err(|_| None)?;
        self.steps = self.steps.saturating_add(steps);
        self.check_limits(span)
    }

    fn check_limits(&self, span: &Span) -> Result<(), Fault> {
        let limit = if self.steps > MAX_EXPANSION_STEPS {
            format!("{MAX_EXPANSION_STEPS} steps")
        } else if self.bytes > MAX_BYTES {
            format!("{} MiB of text", MAX_BYTES >> 20)
        } else {
            return Ok(());
        };
        let error = Diagnostic::error(
            span,
            format!("written out, the family is past the limit of {limit}"),
        );
        Err(Some(error.with_hint(
            "choose smaller values, or use ranges such as `c1..c[n]` in place of loops",
        )))
    }
}

/// How many words at the start of a statement are its keyword and the name that it declares.
fn names_in(statement: &[Node]) -> usize {
    use Keyword::{Bandage, Forbid, Interchangeable, Layout, Require, Twisted};
    let starts_list = matches!(
        Keyword::from_word(statement[0].span.text()),
        Some(
            Twisted | Interchangeable | Bandage | Forbid | Require | Layout(LayoutKeyword::Sticker)
        )
    );
    // A slot may be called `for` or `if`, but then no `in` or braces come so soon after it.
    let is_loop = statement.get(3).is_some_and(|it| it.span.text() == "in");
    let is_test = statement.get(1).is_some_and(|it| it.span.text() == "if")
        && statement.get(2).is_some_and(|it| it.span.text() != "in");
    if starts_list && (is_loop || is_test) { 1 } else { 2 }
}
