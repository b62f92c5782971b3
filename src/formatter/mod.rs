//! Help in writing `.puz` files: a file to start from, and the formatter.
//!
//! The formatter knows no statement. It changes only white space, and of that neither the line
//! breaks within a statement nor whether a name touches a sign, since those carry meaning.

mod columns;
mod lines;
mod spacing;
#[cfg(test)]
mod tests;

use crate::language::limits::MAX_BYTES;
use crate::language::survey::read_syntax;
use crate::language::{Diagnostic, ReadError, Source};

/// A small puzzle called `title`, with comments on how to make it one's own.
pub(crate) fn starter(title: &str) -> String {
    // A title has no escapes, and takes one line.
    let title = title.replace('"', "'").split_whitespace().collect::<Vec<_>>().join(" ");
    include_str!("starter.puz").replace("TITLE", &title)
}

/// `text`, tidied. Messages call it `name`.
pub(crate) fn format(name: &str, text: &str) -> Result<String, ReadError> {
    let source = Source::new(name, text);
    let nodes = read_syntax(&source)?;
    let mark = if text.starts_with('\u{FEFF}') { "\u{FEFF}" } else { "" };
    let first_line = text.split_inclusive('\n').next().unwrap_or_default();
    let line_end = if first_line.ends_with("\r\n") { "\r\n" } else { "\n" };
    let mut formatted = String::from(mark);
    for line in columns::write(lines::break_into_lines(&source.text, &nodes)) {
        formatted.extend([&line, line_end]);
        if formatted.len() > MAX_BYTES {
            let limit = MAX_BYTES >> 20;
            let message = format!("formatted, the file would be past the limit of {limit} MiB");
            let error = Diagnostic::error(&source.whole().first_character(), message);
            return Err(error.with_hint("leave it as it is").into());
        }
    }
    Ok(formatted)
}
