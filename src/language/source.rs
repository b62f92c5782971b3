//! Texts, and places in them.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use super::family::Origin;

/// A text, under the name by which messages call it.
#[derive(Debug)]
pub(crate) struct Source {
    pub name: String,
    /// Without a byte-order mark, and with `\n` for every line end.
    pub text: String,
    /// The lines of its file that come before it, if it is only a part.
    pub lines_before: usize,
    /// Where it comes from, if it is a family's statement written out.
    pub(super) origin: Option<Origin>,
}

impl Source {
    pub(crate) fn new(name: impl Into<String>, text: &str) -> Arc<Self> {
        Self::after_lines(0, name, text)
    }

    pub(crate) fn after_lines(
        lines_before: usize,
        name: impl Into<String>,
        text: &str,
    ) -> Arc<Self> {
        const LINE_ENDS: [char; 6] = ['\r', '\x0B', '\x0C', '\u{85}', '\u{2028}', '\u{2029}'];
        let mut text = text.trim_start_matches('\u{FEFF}').replace("\r\n", "\n");
        // Seeking one character at a time is many times quicker than replacing any of them.
        if LINE_ENDS.iter().any(|&end| text.contains(end)) {
            text = text.replace(LINE_ENDS, "\n");
        }
        Arc::new(Self { name: name.into(), text, lines_before, origin: None })
    }

    pub(crate) fn span(self: &Arc<Self>, bytes: Range<usize>) -> Span {
        Span { source: Arc::clone(self), bytes }
    }

    pub(crate) fn whole(self: &Arc<Self>) -> Span {
        self.span(0..self.text.len())
    }
}

/// A stretch of a source. It displays as its text, cut short if that is long.
#[derive(Clone)]
pub(crate) struct Span {
    pub source: Arc<Source>,
    pub bytes: Range<usize>,
}

impl Span {
    pub(crate) fn text(&self) -> &str {
        &self.source.text[self.bytes.clone()]
    }

    /// The line and column of the start, from 1. A column is a character.
    pub(crate) fn line_and_column(&self) -> (usize, usize) {
        let before = &self.source.text[..self.bytes.start];
        (
            1 + self.source.lines_before + before.matches('\n').count(),
            1 + self.line_before().chars().count(),
        )
    }

    /// What comes before this span on its line.
    pub(super) fn line_before(&self) -> &str {
        self.source.text[..self.bytes.start].rsplit('\n').next().unwrap_or_default()
    }

    /// Whether the text from the start of this span on starts with `signs`.
    pub(super) fn opens(&self, signs: &str) -> bool {
        self.source.text[self.bytes.start..].starts_with(signs)
    }

    /// From the start of this span to the end of `last`.
    pub(crate) fn through(&self, last: &Self) -> Self {
        self.source.span(self.bytes.start..last.bytes.end)
    }

    /// The part that `bytes` select from [`Self::text`].
    pub(crate) fn part(&self, bytes: Range<usize>) -> Self {
        self.source.span(self.bytes.start + bytes.start..self.bytes.start + bytes.end)
    }

    pub(crate) fn first_character(&self) -> Self {
        self.part(0..self.text().chars().next().map_or(0, char::len_utf8))
    }

    /// The text without its comments, and with one space for each gap. It must hold no quotes.
    pub(super) fn on_one_line(&self) -> String {
        let lines = self.text().lines().filter_map(|line| line.split('#').next());
        lines.flat_map(str::split_whitespace).collect::<Vec<_>>().join(" ")
    }

    pub(super) fn same_source(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.as_written().source, &other.as_written().source)
    }
}

impl fmt::Display for Span {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        const SHOWN: usize = 60;
        let mut characters = self.text().chars();
        for character in characters.by_ref().take(SHOWN) {
            if character.is_control() {
                write!(out, "{}", character.escape_debug())?;
            } else {
                write!(out, "{character}")?;
            }
        }
        characters.next().map_or(Ok(()), |_| out.write_str("…"))
    }
}

impl fmt::Debug for Span {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}[{:?}]", self.source.name, self.bytes)
    }
}
