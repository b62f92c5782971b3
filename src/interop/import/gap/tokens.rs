//! The words and signs of GAP's language.

use std::sync::Arc;

use crate::language::{Source, Span};

const PROMPT: &str = "gap>";

/// Each name, number, string and sign, without the comments. Of a pasted session, only what
/// follows the prompts counts.
pub(super) fn tokens(source: &Arc<Source>) -> impl Iterator<Item = Span> {
    let (text, mut at) = (source.text.as_str(), 0);
    let is_session = text.lines().any(|line| line.trim_start().starts_with(PROMPT));
    let mut is_new_line = true;
    std::iter::from_fn(move || {
        loop {
            let rest = &text[at..];
            let line = || rest.find('\n').unwrap_or(rest.len());
            let first = rest.chars().next()?;
            let skipped = match first {
                _ if first.is_whitespace() => first.len_utf8(),
                _ if is_session && is_new_line => [PROMPT, ">"]
                    .iter()
                    .find(|it| rest.starts_with(**it))
                    .map_or_else(line, |it| it.len()),
                '#' => line(),
                '\\' if rest[1..].starts_with('\n') => 1,
                _ => 0,
            };
            is_new_line = first == '\n' || is_new_line && first.is_whitespace();
            if skipped == 0 {
                let start = at;
                at += length(rest, first);
                return Some(source.span(start..at));
            }
            at += skipped;
        }
    })
}

fn length(text: &str, first: char) -> usize {
    let is_in_word = |c: char| c.is_alphanumeric() || c == '_' || c == '@';
    if text.starts_with(":=") || text.starts_with("..") {
        return 2;
    } else if first != '"' && !is_in_word(first) {
        return first.len_utf8();
    }
    // GAP breaks a long line anywhere, after a backslash.
    let mut characters = text.char_indices().skip(1);
    while let Some((at, character)) = characters.next() {
        match character {
            '\\' if first == '"' || text[at + 1..].starts_with('\n') => _ = characters.next(),
            '"' if first == '"' => return at + 1,
            '\n' => return at,
            _ if first != '"' && !is_in_word(character) => return at,
            _ => {}
        }
    }
    text.len()
}

/// The token without the breaks of its line.
pub(super) fn unbroken(token: &Span) -> String {
    token.text().replace("\\\n", "")
}

/// Whether the text starts with an assignment, as no other format does.
pub(in crate::interop::import) fn starts_like_gap(source: &Arc<Source>) -> bool {
    tokens(source).nth(1).is_some_and(|second| second.text() == ":=")
}
