//! Errors and warnings, drawn for people.

use std::collections::HashMap;
use std::fmt::{Debug, Display};
use std::ops::Range;
use std::sync::Arc;

use ariadne::{Color, Config, IndexType, Label, Report, ReportKind};
use puzzengine_model::lean::LeanSort;

use crate::language::{Diagnostic, Severity, Source, Span};

/// A line longer than this is left undrawn, since wrapped underlines point at nothing.
const LONGEST_LINE: usize = 400;

/// Each diagnostic with the lines that it is about, for a terminal.
///
/// ```
/// let error = puzzengine::Puzzle::parse("orbit o { a b }\nmove R = (a c)").unwrap_err();
/// assert!(puzzengine::draw_diagnostics(error.diagnostics(), false).contains("move R = (a c)"));
/// ```
pub fn draw_diagnostics(diagnostics: &[Diagnostic], color: bool) -> String {
    let mut sources = Excerpts::default();
    let mut drawn = Vec::new();
    for diagnostic in diagnostics {
        if !spans(diagnostic).all(can_draw) || {
            spans(diagnostic).for_each(|span| sources.add(&span.source));
            report(diagnostic, color).write(&mut sources, &mut drawn).is_err()
        } {
            drawn.extend(format!("{diagnostic}\n").bytes());
        }
    }
    String::from_utf8_lossy(&drawn).lines().flat_map(|line| [line.trim_end(), "\n"]).collect()
}

/// The texts that the diagnostic at hand is about, by name. Parts of one file share a name.
#[derive(Default)]
struct Excerpts(HashMap<String, (Arc<Source>, ariadne::Source)>);

impl Excerpts {
    fn add(&mut self, source: &Arc<Source>) {
        if self.0.get(&source.name).is_some_and(|(known, _)| Arc::ptr_eq(known, source)) {
            return;
        }
        // Control characters would act on the terminal. Bytes keep their places.
        let is_control = |c: char| c.is_control() && c != '\n' && c != '\t';
        let plain = |c: char| if is_control(c) { "?".repeat(c.len_utf8()) } else { c.into() };
        let text = ariadne::Source::from(source.text.chars().map(plain).collect::<String>());
        let text = text.with_display_line_offset(source.lines_before);
        self.0.insert(source.name.clone(), (Arc::clone(source), text));
    }
}

impl ariadne::Cache<String> for Excerpts {
    type Storage = String;

    fn fetch(&mut self, name: &String) -> Result<&ariadne::Source, impl Debug> {
        self.0.get(name).map(|(_, text)| text).ok_or("no such source")
    }

    fn display<'a>(&self, name: &'a String) -> Option<impl Display + 'a> {
        Some(name)
    }
}

fn spans(diagnostic: &Diagnostic) -> impl Iterator<Item = &Span> {
    [&diagnostic.span].into_iter().chain(diagnostic.related.as_deref().map(|(span, _)| span))
}

fn can_draw(span: &Span) -> bool {
    let (text, bytes) = (&span.source.text, &span.bytes);
    let start = text[..bytes.start].rfind('\n').map_or(0, |newline| newline + 1);
    let end = text[bytes.end..].find('\n').map_or(text.len(), |newline| bytes.end + newline);
    (1..=LONGEST_LINE).contains(&(end - start))
}

fn report(diagnostic: &Diagnostic, color: bool) -> Report<'static, (String, Range<usize>)> {
    let place = |span: &Span| (span.source.name.clone(), span.bytes.clone());
    let (kind, tint) = match diagnostic.severity {
        Severity::Error => (ReportKind::Error, Color::Red),
        Severity::Warning => (ReportKind::Warning, Color::Yellow),
    };
    let mut report = Report::build(kind, place(&diagnostic.span))
        .with_config(Config::default().with_color(color).with_index_type(IndexType::Byte))
        .with_message(&diagnostic.message);
    let related =
        diagnostic.related.as_deref().map(|(span, what)| (span, Color::Blue, what.as_str()));
    let mut labels: Vec<_> =
        [(&diagnostic.span, tint, "here")].into_iter().chain(related).collect();
    // Labels share one excerpt only if they come in the order of the text.
    labels.lean_sort_by_key(|(span, ..)| (span.source.name != diagnostic.file(), span.bytes.start));
    for (span, tint, what) in labels {
        report.add_label(Label::new(place(span)).with_color(tint).with_message(what));
    }
    report.with_helps(diagnostic.hint());
    report.finish()
}
