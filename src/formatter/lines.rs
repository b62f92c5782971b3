//! A syntax tree as lines of tokens, each with what decides its column.

use textwrap::core::display_width;

use super::spacing::has_space_before;
use crate::language::syntax::{Node, Shape};

/// A word, a sign, one end of a bracket, or a comment.
pub(super) struct Token<'a> {
    pub text: &'a str,
    pub width: usize,
    /// The spaces that belong before it, after the token before or the line's indent.
    pub spaces: usize,
    /// The spaces that were written beyond those.
    pub extra: usize,
    /// Where it was written.
    column: usize,
}

pub(super) struct Line<'a> {
    pub follows_blank: bool,
    pub indent: Indent,
    pub tokens: Vec<Token<'a>>,
}

/// Where a line starts, in terms of an earlier one.
#[derive(Clone, Copy)]
pub(super) enum Indent {
    None,
    Like {
        line: usize,
    },
    Within {
        line: usize,
    },
    /// This many spaces past the end of a token.
    After {
        line: usize,
        token: usize,
        spaces: usize,
    },
    /// Under the last token of the line before.
    Under,
}

/// The lines of `text`, of which `nodes` is the tree.
pub(super) fn break_into_lines<'a>(text: &'a str, nodes: &'a [Node]) -> Vec<Line<'a>> {
    let mut breaker = Breaker { text, lines: Vec::new(), read: 0, column: 0 };
    for node in nodes {
        breaker.node(node, 0, Indent::None);
    }
    breaker.lines
}

struct Breaker<'a> {
    text: &'a str,
    lines: Vec<Line<'a>>,
    /// The byte and the column at which the last token ended.
    read: usize,
    column: usize,
}

impl<'a> Breaker<'a> {
    /// Adds `node` after `spaces`, or at `indent` if it starts a line.
    fn node(&mut self, node: &'a Node, spaces: usize, indent: Indent) {
        let (start, text) = (node.span.bytes.start, node.span.text());
        match node.shape {
            Shape::Comment => self.comment(start, text.trim_end(), indent),
            Shape::Statement => self.statement(&node.children, spaces, indent),
            Shape::Bracket { opener, .. } => {
                self.token(start, &text[..1], spaces, indent);
                let line = self.lines.len() - 1;
                let padding = usize::from(opener == '{' && !node.children.is_empty());
                self.list(&node.children, padding);
                let last = text.len() - 1;
                self.token(start + last, &text[last..], padding, Indent::Like { line });
            }
            _ => self.token(start, text, spaces, indent),
        }
    }

    /// What follows a statement's `=` is a list, like the content of a bracket.
    fn statement(&mut self, nodes: &'a [Node], spaces: usize, indent: Indent) {
        self.node(&nodes[0], spaces, indent);
        let within = Indent::Within { line: self.lines.len() - 1 };
        let is_control = matches!(nodes[0].span.text(), "for" | "if");
        for (index, node) in nodes.iter().enumerate().skip(1) {
            self.node(node, has_space_before(nodes, index).into(), within);
            let ends_sign = || index + 1 == nodes.len() || has_space_before(nodes, index + 1);
            if node.shape == Shape::Symbol('=') && !is_control && ends_sign() {
                return self.list(&nodes[index + 1..], 1);
            }
        }
    }

    /// Adds what the last token opens. Its lines start under its first item if that is on the
    /// opener's line, and else one level in.
    fn list(&mut self, nodes: &'a [Node], padding: usize) {
        let Some(first) = nodes.first() else { return };
        let line = self.lines.len() - 1;
        let hangs = !matches!(first.shape, Shape::Comment | Shape::Statement)
            && !self.text[self.read..first.span.bytes.start].contains('\n');
        let (indent, margin) = if hangs {
            let token = self.lines[line].tokens.len() - 1;
            (Indent::After { line, token, spaces: padding }, Some(self.column + padding))
        } else {
            (Indent::Within { line }, None)
        };
        let mut started = Vec::new();
        for (index, node) in nodes.iter().enumerate() {
            let spaces = if index == 0 { padding } else { has_space_before(nodes, index).into() };
            let is_item = !matches!(node.shape, Shape::Comment | Shape::Statement);
            if is_item && self.text[self.read..node.span.bytes.start].contains('\n') {
                started.push(self.lines.len());
            }
            self.node(node, spaces, indent);
        }
        let leftmost = started.iter().map(|&line| self.lines[line].tokens[0].column).min();
        let margin = margin.or(leftmost).unwrap_or_default();
        for line in started {
            let first = &mut self.lines[line].tokens[0];
            first.extra = first.column.saturating_sub(margin);
        }
    }

    /// A comment keeps its distance from the code before it, or its place under such a comment.
    fn comment(&mut self, start: usize, text: &'a str, indent: Indent) {
        let gap = &self.text[self.read..start];
        let written = gap.rsplit('\n').next().unwrap_or_default().chars().count();
        let goes_on = gap.matches('\n').count() == 1
            && self.lines.last().is_some_and(|above| {
                let last = &above.tokens[above.tokens.len() - 1];
                let trails = above.tokens.len() > 1 || matches!(above.indent, Indent::Under);
                trails && last.text.starts_with('#') && last.column == written
            });
        self.token(start, text, written.max(1), if goes_on { Indent::Under } else { indent });
    }

    fn token(&mut self, start: usize, text: &'a str, mut spaces: usize, indent: Indent) {
        let gap = &self.text[self.read..start];
        let breaks = gap.matches('\n').count();
        let written = gap.rsplit('\n').next().unwrap_or_default().chars().count();
        let mut extra = written.saturating_sub(spaces);
        // Where no space belongs, as just inside `( )`, none makes a column either.
        if spaces == 0 {
            extra = 0;
        }
        if breaks > 0 || self.lines.is_empty() {
            let follows_blank = breaks > 1 && !self.lines.is_empty();
            self.lines.push(Line { follows_blank, indent, tokens: Vec::new() });
            (self.column, spaces, extra) = (0, 0, 0);
        }
        let (column, width) = (self.column + written, display_width(text));
        let line = self.lines.len() - 1;
        self.lines[line].tokens.push(Token { text, width, spaces, extra, column });
        (self.read, self.column) = (start + text.len(), column + width);
    }
}
