//! Results go to standard output, and everything else to standard error.

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};
use std::sync::{Mutex, MutexGuard, PoisonError};

use puzzengine::{Diagnostic, draw_diagnostics};
use serde::Serialize;

use super::common::Common;
use super::failure::Failure;
use super::progress;

/// Held by whoever writes. It has what to print if the program is ended before its next result.
static WRITING: Mutex<Option<Unfinished>> = Mutex::new(None);

type Unfinished = Box<dyn FnOnce() -> String + Send>;

/// Prints results as they come: as lines, or as the last list of a JSON object. There each has a
/// line to itself, after a comma unless it is the first, so that a reader need not wait for the
/// end.
pub(super) struct Stream {
    /// What comes before the first result in JSON.
    opening: Option<String>,
    is_begun: bool,
}

/// While this is held, no result is being written.
pub(super) fn last_word() -> MutexGuard<'static, Option<Unfinished>> {
    WRITING.lock().unwrap_or_else(PoisonError::into_inner)
}

pub(super) fn keep_unfinished(result: impl FnOnce() -> String + Send + 'static) {
    *last_word() = Some(Box::new(result));
}

/// For a thread that is about to end the program, and holds `writing` until then.
pub(super) fn print_unfinished(writing: &mut Option<Unfinished>) {
    if let Some(result) = writing.take() {
        let _ = write_lines(io::stdout().lock(), &result());
    }
}

/// The same, unless a result is being written.
pub(super) fn try_print_unfinished() {
    if let Ok(mut writing) = WRITING.try_lock() {
        print_unfinished(&mut writing);
    }
}

/// Prints a result, and ends its last line if that is still open.
pub(super) fn print(text: &str) -> Result<(), Failure> {
    let mut writing = last_word();
    *writing = None;
    let written = beside_bar(|| write_lines(io::stdout().lock(), text));
    written.map_err(|error| match error.kind() {
        io::ErrorKind::BrokenPipe => Failure::ClosedPipe,
        _ => Failure::storage(format!("cannot write the output: {error}")),
    })
}

pub(super) fn print_json(value: &impl Serialize) -> Result<(), Failure> {
    print(&json(value))
}

pub(super) fn json(value: &impl Serialize) -> String {
    serde_json::to_string_pretty(value).expect("reports have only strings as keys")
}

/// Prints a result as text or as JSON.
pub(super) fn print_result(
    result: &(impl Display + Serialize),
    common: &Common,
) -> Result<(), Failure> {
    if common.wants_json() { print_json(result) } else { print(&result.to_string()) }
}

impl Stream {
    /// `fields` are the JSON's earlier ones, each with its comma, and `list` is the name of the
    /// last.
    pub(super) fn new(common: &Common, fields: &str, list: &str) -> Self {
        Self {
            opening: common.wants_json().then(|| format!("{{{fields}\"{list}\": [\n")),
            is_begun: false,
        }
    }

    pub(super) fn print(&mut self, results: &[impl Display + Serialize]) -> Result<(), Failure> {
        let mut text = String::new();
        for result in results {
            match &self.opening {
                Some(opening) => {
                    text.extend(if self.is_begun { ["", ","] } else { [opening, " "] });
                    text +=
                        &serde_json::to_string(result).expect("reports have only strings as keys");
                }
                None => text += &result.to_string(),
            }
            text.push('\n');
            self.is_begun = true;
        }
        print(&text)
    }

    /// Closes the JSON, unless the work has `failed` before it began.
    pub(super) fn finish(self, failed: bool) -> Result<(), Failure> {
        match self.opening {
            Some(_) if self.is_begun => print("]}"),
            Some(opening) if !failed => print(&(opening + "]}")),
            _ => Ok(()),
        }
    }
}

/// Prints on standard error.
pub(super) fn note(text: &str) {
    beside_bar(|| write_note(text));
}

/// The same with no regard for a bar. If it fails, there is nowhere left to say so.
pub(super) fn write_note(text: &str) {
    let _ = write_lines(io::stderr().lock(), text);
}

pub(super) fn show_diagnostics(diagnostics: &[Diagnostic]) {
    note(&draw_diagnostics(diagnostics, takes_color(&io::stderr())));
}

pub(super) fn takes_color(stream: &impl IsTerminal) -> bool {
    stream.is_terminal()
        && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
        && std::env::var_os("TERM").is_none_or(|value| value != "dumb")
}

fn beside_bar<T>(write: impl FnOnce() -> T) -> T {
    match progress::bar() {
        Some(bar) => bar.suspend(write),
        None => write(),
    }
}

fn write_lines(mut out: impl Write, text: &str) -> io::Result<()> {
    let end = if text.is_empty() || text.ends_with('\n') { "" } else { "\n" };
    write!(out, "{text}{end}")?;
    out.flush()
}
