//! Cuts a stream into the texts of positions, as they come.

use std::io::{self, Read};
use std::ops::Range;
use std::sync::Arc;

use itertools::Itertools;
use puzzengine_model::Puzzle;

use crate::Error;
use crate::language::{Source, Span, code_of, list_number, position_in_address};

/// The most that is held at once: one line, or a file that has to be read whole.
const MAX_BYTES: usize = 256 << 20;

/// Gives a stream's text in pieces of whole lines.
pub(super) struct Lines<'a> {
    pub name: String,
    /// The name as a sentence has it.
    pub described: String,
    reader: Box<dyn Read + 'a>,
    /// What is read into. It is kept, since clearing a new one takes longer than a short read.
    buffer: Vec<u8>,
    /// What has been read and not given out.
    pending: Vec<u8>,
    lines_before: usize,
    /// Whether the last piece ended in a carriage return, to which a line feed may yet belong.
    ended_in_return: bool,
    pub has_ended: bool,
}

impl<'a> Lines<'a> {
    pub(super) fn new(name: String, reader: Box<dyn Read + 'a>) -> Self {
        Self {
            described: name.clone(),
            name,
            reader,
            buffer: Vec::new(),
            pending: Vec::new(),
            lines_before: 0,
            ended_in_return: false,
            has_ended: false,
        }
    }

    /// Waits for at least one further line, and gives all that have come, up to about so many
    /// `bytes`.
    pub(super) fn next(&mut self, bytes: usize) -> Result<Arc<Source>, Error> {
        let end = loop {
            let start = self.read(bytes)?;
            match self.pending[start..].iter().rposition(|byte| b"\r\n".contains(byte)) {
                _ if self.has_ended => break self.pending.len(),
                Some(last) => break start + last + 1,
                None => {}
            }
        };
        let piece: Vec<u8> = self.pending.drain(..end).collect();
        let skipped = usize::from(self.ended_in_return && piece.starts_with(b"\n"));
        self.ended_in_return = piece.ends_with(b"\r");
        // The comments in scramble files are in all sorts of encodings.
        let text = String::from_utf8_lossy(&piece[skipped..]);
        let source = Source::after_lines(self.lines_before, &self.name, &text);
        self.lines_before += source.text.matches('\n').count();
        Ok(source)
    }

    /// Has the next piece begin with `source` again, from this byte on, which begins a line.
    pub(super) fn put_back(&mut self, source: &Source, start: usize) {
        let text = &source.text[start..];
        if !text.is_empty() {
            self.lines_before -= text.matches('\n').count();
            // The text has line feeds. One that is yet to come must find its carriage return.
            let text = match std::mem::take(&mut self.ended_in_return) {
                true => format!("{}\r", &text[..text.len() - 1]),
                false => text.into(),
            };
            self.pending.splice(..0, text.bytes());
        }
    }

    /// All that is left.
    pub(super) fn rest(&mut self, bytes: usize) -> Result<Arc<Source>, Error> {
        while !self.has_ended {
            self.read(bytes)?;
        }
        self.next(bytes)
    }

    /// Reads once, and gives the place where the new bytes begin.
    fn read(&mut self, bytes: usize) -> Result<usize, Error> {
        if self.buffer.len() != bytes {
            self.buffer = vec![0; bytes];
        }
        let start = self.pending.len();
        let length = loop {
            match if self.has_ended { Ok(0) } else { self.reader.read(&mut self.buffer) } {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                read => break read.map_err(|error| self.unreadable(error))?,
            }
        };
        self.has_ended = length == 0;
        self.pending.extend(&self.buffer[..length]);
        if self.lines_before == 0 && self.buffer[..length].contains(&0) {
            return Err(self.unreadable("it is not UTF-8 text; save it with the encoding UTF-8"));
        } else if self.pending.len() > MAX_BYTES {
            return Err(self
                .unreadable(format!("it is past the limit of {} MiB; split it", MAX_BYTES >> 20)));
        }
        Ok(start)
    }

    fn unreadable(&self, why: impl std::fmt::Display) -> Error {
        Error::input(format!("cannot read {}: {why}", self.described))
    }
}

/// The text of one position in a piece, and the number of its line in the stream.
pub(super) struct Entry {
    pub line: usize,
    pub text: Span,
}

impl Entry {
    /// Whether an indented line after it would carry it on.
    pub(super) fn is_numbered(&self, puzzle: &Puzzle) -> bool {
        list_number(puzzle, self.text.text()) > 0
    }

    /// Where its first line begins in the piece.
    pub(super) fn line_start(&self) -> usize {
        self.text.source.text[..self.text.bytes.start].rfind('\n').map_or(0, |end| end + 1)
    }

    /// The same text, in a source of just its own lines. Placing an error there takes no counting.
    pub(super) fn excerpt(&self) -> Span {
        let (Span { source, bytes }, start) = (&self.text, self.line_start());
        let end =
            source.text[bytes.end..].find('\n').map_or(source.text.len(), |it| bytes.end + it);
        let lines = source.text[start..end].trim_start_matches('\u{FEFF}');
        let start = (end - lines.len()).min(bytes.start);
        Source::after_lines(self.line - 1, &source.name, lines)
            .span(bytes.start - start..bytes.end - start)
    }
}

/// The positions of a piece. In a numbered list, an indented line carries on the one before.
pub(super) fn entries(puzzle: &Puzzle, source: &Arc<Source>) -> Vec<Entry> {
    let text = &source.text;
    let is_numbered = |bytes: &Range<usize>| list_number(puzzle, &text[bytes.clone()]) > 0;
    let is_indented = |bytes: &Range<usize>| text[..bytes.start].ends_with([' ', '\t']);
    let is_filled = |(_, bytes): &(usize, Range<usize>)| {
        let line = &text[bytes.clone()];
        !line.starts_with(['#', '/']) && !line.is_empty()
            || !code_of(puzzle, line).trim().is_empty()
            || position_in_address(puzzle, line).is_some()
    };
    let entries = trimmed_lines(text).filter(is_filled).coalesce(|(number, entry), next| {
        match is_indented(&next.1) && !is_numbered(&next.1) && is_numbered(&entry) {
            true => Ok((number, entry.start..next.1.end)),
            false => Err(((number, entry), next)),
        }
    });
    entries
        .map(|(line, bytes)| Entry { line: source.lines_before + line, text: source.span(bytes) })
        .collect()
}

/// Each line's number and bytes, without the quotes and the empty cells that a spreadsheet adds.
fn trimmed_lines(text: &str) -> impl Iterator<Item = (usize, Range<usize>)> {
    let is_padding = |c: char| c.is_whitespace() || ",;\u{FEFF}\u{200B}".contains(c);
    (1..).zip(text.split('\n')).map(move |(number, line)| {
        let line = line.trim_matches(is_padding);
        let line = line.strip_prefix('"').and_then(|it| it.strip_suffix('"')).unwrap_or(line);
        let line = line.trim_matches(is_padding);
        let start = line.as_ptr().addr() - text.as_ptr().addr();
        (number, start..start + line.len())
    })
}
