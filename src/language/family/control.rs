//! `for` and `if`, around statements or within one.

use std::sync::Arc;

use super::Fault;
use super::arithmetic::is_true;
use super::expansion::Expander;
use super::origin::{Round, rounds};
use crate::language::cursor::Cursor;
use crate::language::diagnostic::Diagnostic;
use crate::language::limits::MAX_NESTING;
use crate::language::syntax::{Node, Shape};

pub(in crate::language) const CONTROL_USAGE: &str =
    "write `for i in 1..n { … }`, or `if i < n { … } else { … }`";

const TESTS: &str = "a test is made with `==`, `!=`, `<`, `<=`, `and`, `or` and `not`";

/// What to do with the nodes between the braces.
pub(super) type Body = fn(&mut Expander, &[Node]) -> Result<(), Fault>;

pub(super) fn is_braces(node: &Node) -> bool {
    matches!(node.shape, Shape::Bracket { opener: '{', .. })
}

pub(super) fn is_control_word(node: &Node) -> bool {
    matches!(node.span.text(), "for" | "if")
}

impl Expander {
    /// Reads a `for` or an `if`, and does `body` as often as it says.
    pub(super) fn control(&mut self, cursor: &mut Cursor, body: Body) -> Result<(), Fault> {
        if cursor.take_word("for").is_some() {
            let head = cursor.clone();
            let braces = skip_to_braces(cursor)?;
            return self.repeat(head, braces, body);
        }
        let mut done = false;
        loop {
            let conditional = cursor.take_word("if").is_some();
            let mut head = cursor.clone();
            let braces = skip_to_braces(cursor)?;
            self.spend(&head.rest()[..head.rest().len() - cursor.rest().len() - 1], &braces.span)?;
            if !done {
                done = !conditional || is_true(self.scope.evaluate(&mut head)?);
                head.take_bracket('{').ok_or_else(|| head.expected("`{`").with_hint(TESTS))?;
                if done {
                    body(self, &braces.children)?;
                }
            }
            let mut after = cursor.clone();
            let goes_on = after.take_word("else").and(after.peek());
            if !conditional || !goes_on.is_some_and(|it| is_braces(it) || it.span.text() == "if") {
                return Ok(());
            }
            *cursor = after;
        }
    }

    /// Runs through the ranges that are left in `head`, the first of them slowest.
    fn repeat(&mut self, mut head: Cursor, braces: &Node, body: Body) -> Result<(), Fault> {
        let start = head.rest();
        let variable =
            head.name("the loop's variable").map_err(|error| error.with_hint(CONTROL_USAGE))?;
        self.scope.check_new(&variable)?;
        head.take_word("in").ok_or_else(|| head.expected("`in`").with_hint(CONTROL_USAGE))?;
        let first = self.scope.evaluate_whole(&mut head)?;
        head.take(Shape::Dots).ok_or_else(|| head.expected("`..`").with_hint(CONTROL_USAGE))?;
        let last = self.scope.evaluate_whole(&mut head)?;
        let span = variable.through(head.last);
        self.spend(&start[..start.len() - head.rest().len()], &span)?;
        let count = (i128::from(last) - i128::from(first) + 1).max(0);
        self.spend_steps(count.try_into().unwrap_or(usize::MAX), &span)?;
        if rounds(&self.scope.round).count() == MAX_NESTING {
            let message = format!("loops are nested past the limit of {MAX_NESTING}");
            return Err(Some(
                Diagnostic::error(&span, message).with_hint("write some of them out"),
            ));
        }
        let (outer, innermost) = (self.scope.round.clone(), head.peek().is_some_and(is_braces));
        for value in first..=last {
            let round = Round { variable: variable.clone(), value, outer: outer.clone() };
            self.scope.round = Some(Arc::new(round));
            if innermost {
                body(self, &braces.children)
            } else {
                self.repeat(head.clone(), braces, body)
            }?;
        }
        self.scope.round = outer;
        Ok(())
    }
}

fn skip_to_braces<'a>(cursor: &mut Cursor<'a>) -> Result<&'a Node, Diagnostic> {
    while cursor.take_if(|node| !is_braces(node)).is_some() {}
    let hint = || format!("{CONTROL_USAGE}, with the `{{` on the same line");
    cursor.take_bracket('{').ok_or_else(|| cursor.expected("`{`").with_hint(hint()))
}
