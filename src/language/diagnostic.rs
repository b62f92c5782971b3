//! Errors and warnings, as plain data.

use std::collections::HashSet;
use std::fmt;
use std::ops::Range;

use itertools::Itertools;
use puzzengine_model::lean::LeanSort;
use serde::ser::{Serialize, SerializeStruct, Serializer};

use super::limits::MAX_DIAGNOSTICS;
use super::source::Span;

/// Whether a diagnostic stops the input from being used.
///
/// ```
/// # use puzzengine::*;
/// let error = Puzzle::parse("orbit o { a b }\nmove R = (a c)").unwrap_err();
/// assert!(error.diagnostics().iter().any(|it| it.severity() == Severity::Error));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Severity {
    /// The input has no meaning.
    Error,
    /// The input is valid, but probably not what was meant.
    Warning,
}

/// Something wrong with the input, and where.
///
/// ```
/// # use puzzengine::*;
/// let error = Puzzle::parse("orbit o { a b }\nmove R = (a c)").unwrap_err();
/// assert!(error.diagnostics()[0].to_string().contains(":2:13: error: "));
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Diagnostic {
    pub(crate) severity: Severity,
    pub(crate) span: Span,
    pub(crate) message: String,
    /// Another place that is part of the cause, and what is there.
    pub(crate) related: Option<Box<(Span, String)>>,
    pub(crate) hint: Option<String>,
    /// In a family, the cause may be a name that should stand in square brackets.
    pub(super) may_lack_brackets: bool,
}

impl Diagnostic {
    /// Whether this is an error or a warning.
    ///
    /// ```
    /// # use puzzengine::*;
    /// let error = Puzzle::parse("orbit o { a b }\nmove R = (a c)").unwrap_err();
    /// assert_eq!(error.diagnostics()[0].severity(), Severity::Error);
    /// ```
    pub fn severity(&self) -> Severity {
        self.severity
    }

    /// The file, as it was named.
    ///
    /// ```
    /// # use puzzengine::*;
    /// let error = Puzzle::load("floppy")?.with_moves("Q").unwrap_err();
    /// assert_eq!(error.diagnostics()[0].file(), "--moves");
    /// # Ok::<(), Error>(())
    /// ```
    pub fn file(&self) -> &str {
        &self.span.source.name
    }

    /// The line, from 1.
    ///
    /// ```
    /// # use puzzengine::*;
    /// let error = Puzzle::parse("orbit o { a b }\nmove R = (a c)").unwrap_err();
    /// assert_eq!(error.diagnostics()[0].line(), 2);
    /// ```
    pub fn line(&self) -> usize {
        self.span.line_and_column().0
    }

    /// The column in characters, from 1.
    ///
    /// ```
    /// # use puzzengine::*;
    /// let error = Puzzle::parse("orbit o { a b }\nmove R = (a c)").unwrap_err();
    /// assert_eq!(error.diagnostics()[0].column(), 13);
    /// ```
    pub fn column(&self) -> usize {
        self.span.line_and_column().1
    }

    /// What is wrong.
    ///
    /// ```
    /// # use puzzengine::*;
    /// let error = Puzzle::parse("orbit o { a b }\nmove R = (a c)").unwrap_err();
    /// assert_eq!(error.diagnostics()[0].message(), "unknown slot `c`");
    /// ```
    pub fn message(&self) -> &str {
        &self.message
    }

    /// A way forward.
    ///
    /// ```
    /// # use puzzengine::*;
    /// let error = Puzzle::load("floppy")?.sequence("Q").unwrap_err();
    /// assert_eq!(error.diagnostics()[0].hint(), Some("the moves are R, F, L, B"));
    /// # Ok::<(), Error>(())
    /// ```
    pub fn hint(&self) -> Option<&str> {
        self.hint.as_deref()
    }

    pub(crate) fn error(span: &Span, message: impl Into<String>) -> Self {
        let (span, message) = (span.clone(), message.into());
        Self {
            severity: Severity::Error,
            span,
            message,
            related: None,
            hint: None,
            may_lack_brackets: false,
        }
    }

    pub(crate) fn warning(span: &Span, message: impl Into<String>) -> Self {
        Self { severity: Severity::Warning, ..Self::error(span, message) }
    }

    pub(super) fn maybe_for_lack_of_brackets(self) -> Self {
        Self { may_lack_brackets: true, ..self }
    }

    pub(crate) fn with_hint(self, hint: impl Into<String>) -> Self {
        Self { hint: Some(hint.into()), ..self }
    }

    pub(crate) fn with_related(self, span: &Span, what: impl Into<String>) -> Self {
        Self { related: Some(Box::new((span.clone(), what.into()))), ..self }
    }
}

impl fmt::Display for Severity {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(match self {
            Self::Error => "error",
            Self::Warning => "warning",
        })
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}", self.file())?;
        if !self.span.source.text.is_empty() {
            write!(out, ":{}:{}", self.line(), self.column())?;
        }
        write!(out, ": {}: {}", self.severity, self.message)?;
        self.hint().map_or(Ok(()), |hint| write!(out, "\n  hint: {hint}"))
    }
}

impl Serialize for Diagnostic {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let mut fields = out.serialize_struct("Diagnostic", 6)?;
        fields.serialize_field("severity", &self.severity.to_string())?;
        fields.serialize_field("file", self.file())?;
        fields.serialize_field("line", &self.line())?;
        fields.serialize_field("column", &self.column())?;
        fields.serialize_field("message", self.message())?;
        fields.serialize_field("hint", &self.hint())?;
        fields.end()
    }
}

/// A text could not be read. It displays as its diagnostics, one after another.
///
/// ```
/// # use puzzengine::*;
/// let error = Puzzle::parse("orbit o { a b }\nmove R = (a c)").unwrap_err();
/// assert!(error.to_string().contains("unknown slot `c`"));
/// ```
#[derive(Clone, Debug, thiserror::Error)]
#[error("{}", .diagnostics.iter().format("\n"))]
#[non_exhaustive]
pub struct ReadError {
    diagnostics: Vec<Diagnostic>,
}

impl ReadError {
    /// Every error and warning, in the order of the text. At least one is an error.
    ///
    /// ```
    /// # use puzzengine::*;
    /// let error = Puzzle::parse("orbit o { a b }\nmove R = (a c)").unwrap_err();
    /// assert_eq!(error.diagnostics().len(), 1);
    /// ```
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }
}

impl From<Diagnostic> for ReadError {
    fn from(error: Diagnostic) -> Self {
        Self { diagnostics: vec![error] }
    }
}

/// The diagnostics found so far.
#[derive(Default)]
pub(crate) struct Diagnostics {
    /// The names of the family's parameters.
    pub(super) parameters: Vec<String>,
    /// Nobody will read the hints, so none is worth a search.
    pub(super) is_unread: bool,
    kept: Vec<Diagnostic>,
    errors: usize,
    hints: usize,
    warnings: usize,
    /// The places in families that are already blamed, and whether by an error.
    blamed: HashSet<(String, Range<usize>, bool)>,
}

impl Diagnostics {
    pub(crate) fn push(&mut self, mut diagnostic: Diagnostic) {
        if diagnostic.may_lack_brackets
            && !diagnostic.hint().is_some_and(|hint| hint.starts_with("did you mean"))
            && let Some(hint) = diagnostic.span.bracket_hint(&self.parameters)
        {
            diagnostic.hint = Some(hint);
        }
        if diagnostic.span.source.origin.is_some() {
            let end = diagnostic.message.find("; did you").unwrap_or(diagnostic.message.len());
            diagnostic.message.insert_str(end, &diagnostic.span.loop_values());
            diagnostic.span = diagnostic.span.as_written();
            let is_error = diagnostic.severity == Severity::Error;
            let place = (diagnostic.file().into(), diagnostic.span.bytes.clone(), is_error);
            // Of a fault that repeats with its loop, the first is enough.
            if !self.blamed.insert(place) {
                return;
            }
        }
        if let Some((span, what)) = diagnostic.related.as_deref_mut() {
            *what += &span.loop_values();
            *span = span.as_written();
        }
        let Diagnostic { severity, span, .. } = &diagnostic;
        let count = match severity {
            Severity::Error => &mut self.errors,
            Severity::Warning => &mut self.warnings,
        };
        *count += 1;
        if *count <= MAX_DIAGNOSTICS {
            self.kept.push(diagnostic);
        } else if *count == MAX_DIAGNOSTICS + 1 {
            let message = format!("over {MAX_DIAGNOSTICS} {severity}s; the others are not shown");
            self.kept.push(Diagnostic { severity: *severity, ..Diagnostic::error(span, message) });
        }
    }

    /// Reports an error whose hint takes a search, which is skipped once errors are not shown.
    pub(crate) fn push_with_hint(&mut self, error: Diagnostic, hint: impl FnOnce() -> String) {
        self.hints += 1;
        self.push(if self.errors.max(self.hints - 1) < MAX_DIAGNOSTICS {
            error.with_hint(hint())
        } else {
            error
        });
    }

    /// Reports the error, if there is one.
    pub(crate) fn accept<T>(&mut self, result: Result<T, Diagnostic>) -> Option<T> {
        result.map_err(|error| self.push(error)).ok()
    }

    pub(super) fn wants_advice(&self) -> bool {
        !self.is_unread
    }

    pub(crate) fn has_errors(&self) -> bool {
        self.errors > 0
    }

    /// `value` with the warnings, unless there was an error.
    pub(crate) fn finish<T>(self, value: T) -> Result<(T, Vec<Diagnostic>), ReadError> {
        Ok((value, self.into_warnings()?))
    }

    fn into_warnings(mut self) -> Result<Vec<Diagnostic>, ReadError> {
        self.kept.lean_sort_by(|a, b| {
            (a.file(), a.span.bytes.start).cmp(&(b.file(), b.span.bytes.start))
        });
        if self.has_errors() { Err(ReadError { diagnostics: self.kept }) } else { Ok(self.kept) }
    }
}
