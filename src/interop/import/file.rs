//! Telling another program's file from a `.puz` file.

use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::sync::Arc;

use super::Dialect;
use super::gap::starts_like_gap;
use super::statements::dialect_by_statements;
use super::words::Words;
use crate::language::{Diagnostic, Source};

const MAX_BYTES: usize = 16 << 20;

/// The text and dialect of the file at `path`, unless it is missing or a `.puz` file.
pub(in crate::interop) fn read_foreign(
    path: &Path,
) -> Result<Option<(Arc<Source>, Dialect)>, Diagnostic> {
    // A pipe can be read only once, so it goes by its name alone.
    if is_puz(path) || !(path.is_file() || named_dialect(path).is_some() && path.exists()) {
        return Ok(None);
    }
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(MAX_BYTES as u64 + 1).read_to_end(&mut bytes))
        .map_err(|error| fault(path, format!("cannot read `{}`: {error}", path.display())))?;
    recognise(path, &bytes)
}

/// The text and dialect of a file's `bytes`, unless it is a `.puz` file.
pub(in crate::interop) fn recognise(
    path: &Path,
    bytes: &[u8],
) -> Result<Option<(Arc<Source>, Dialect)>, Diagnostic> {
    if is_puz(path) {
        return Ok(None);
    }
    // These programs read bytes, so their users' comments are in all sorts of encodings.
    let source = Source::new(path.display().to_string(), &String::from_utf8_lossy(bytes));
    let first = Words::new(&source).next();
    let dialect = match (first.as_ref().map(|word| word.text()), named_dialect(path)) {
        (_, Some(Dialect::Gap)) => Dialect::Gap,
        (_, None) if starts_like_gap(&source) => Dialect::Gap,
        (Some(word), _) if word.starts_with('{') => Dialect::KPuzzle,
        (_, Some(Dialect::KPuzzle)) => Dialect::KPuzzle,
        (Some("Name" | "Set"), named) | (_, named @ Some(_)) => {
            // ksolve++ has no ending of its own.
            match dialect_by_statements(&source) {
                Some(Dialect::KsolvePlusPlus) => Dialect::KsolvePlusPlus,
                found => named.or(found).unwrap_or(Dialect::Twsearch),
            }
        }
        _ => return Ok(None),
    };
    if bytes.len() > MAX_BYTES {
        let limit = MAX_BYTES >> 20;
        return Err(fault(
            path,
            format!("the definition is past the limit of {limit} MiB of text"),
        ));
    } else if bytes.contains(&0) {
        let error = fault(path, "the file is not UTF-8 text".into());
        return Err(error.with_hint("save it with the encoding UTF-8"));
    }
    Ok(Some((source, dialect)))
}

fn is_puz(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("puz"))
}

/// Whether the ending of `path` is that of another program's files.
pub(crate) fn has_foreign_ending(path: &Path) -> bool {
    named_dialect(path).is_some()
}

fn named_dialect(path: &Path) -> Option<Dialect> {
    match path.extension()?.to_ascii_lowercase().to_str()? {
        "tws" => Some(Dialect::Twsearch),
        "def" | "ksolve" => Some(Dialect::Ksolve),
        "gap" | "g" => Some(Dialect::Gap),
        "json" => Some(Dialect::KPuzzle),
        _ => None,
    }
}

fn fault(path: &Path, message: String) -> Diagnostic {
    Diagnostic::error(&Source::new(path.display().to_string(), "").whole(), message)
}
