//! Every way that a command ends without an answer of yes, and its exit code.

use std::backtrace::{Backtrace, BacktraceStatus};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use puzzengine::{Error, ErrorKind};
use serde_json::json;

use super::output::{note, show_diagnostics, write_note};

const ANSWERED: u8 = 0;
const NO: u8 = 1;
const BAD_INPUT: u8 = 2;
pub(super) const OUT_OF_RESOURCES: u8 = 3;
const FAULT: u8 = 4;
const INTERRUPTED: u8 = 130;

pub(super) const EXIT_CODES: [(u8, &str); 6] = [
    (ANSWERED, "Answered. A table that stopped at a limit and says so is an answer."),
    (NO, "The answer is no."),
    (BAD_INPUT, "Bad input or usage."),
    (OUT_OF_RESOURCES, "Memory, time, disk or another resource ran out."),
    (FAULT, "A fault of puzzengine itself, such as a result that failed its own check."),
    (INTERRUPTED, "Stopped by Ctrl-C. A search first prints what it has found."),
];

static IS_JSON: AtomicBool = AtomicBool::new(false);

#[derive(Debug)]
pub(super) enum Failure {
    /// The answer is no, and has been printed.
    No,
    /// There is no answer, and that has yet to be said.
    Failed(Error),
    /// Some errors have been printed, of which this kind is the worst.
    Said(ErrorKind),
    /// Ctrl-C has stopped a search. What it had found has been printed.
    Interrupted,
    /// Whatever was reading standard output has seen enough.
    ClosedPipe,
}

impl Failure {
    /// The exit code is the answer, whether or not anyone reads what was `printed`.
    pub(super) fn no_after(printed: Result<(), Self>) -> Result<(), Self> {
        match printed {
            Ok(()) | Err(Self::ClosedPipe) => Err(Self::No),
            failed => failed,
        }
    }

    /// The arguments ask for something that makes no sense.
    pub(super) fn usage(message: String) -> Self {
        Error::new(ErrorKind::Input, message).into()
    }

    /// The system cannot do its part.
    pub(super) fn storage(message: String) -> Self {
        Error::new(ErrorKind::Storage, message).into()
    }

    /// Says what has not been said yet, and gives the exit code.
    pub(super) fn report(self) -> u8 {
        match self {
            Self::ClosedPipe => ANSWERED,
            Self::No => NO,
            Self::Interrupted => INTERRUPTED,
            Self::Said(kind) => code_of(kind),
            Self::Failed(error) => {
                say(&error);
                code_of(error.kind())
            }
        }
    }
}

/// From now on an error is one line of JSON.
pub(super) fn say_in_json() {
    IS_JSON.store(true, Relaxed);
}

pub(super) fn is_json() -> bool {
    IS_JSON.load(Relaxed)
}

/// Prints an error on standard error.
pub(super) fn say(error: &Error) {
    match error.kind() {
        _ if is_json() => write_note(&json!({ "error": error }).to_string()),
        ErrorKind::Cancelled => {}
        ErrorKind::Fault => write_note(&format!(
            "error: {error}\nPlease report this, with the command and the puzzle's file."
        )),
        _ if error.diagnostics().is_empty() => note(&format!("error: {error}")),
        _ => show_diagnostics(error.diagnostics()),
    }
}

pub(super) fn code_of(kind: ErrorKind) -> u8 {
    match kind {
        ErrorKind::Input => BAD_INPUT,
        ErrorKind::Fault => FAULT,
        ErrorKind::Cancelled => INTERRUPTED,
        _ => OUT_OF_RESOURCES,
    }
}

/// Reports how a command has ended. Whatever else Ctrl-C has led to, a script must learn of it.
pub(super) fn exit_code(outcome: Result<(), Failure>, was_interrupted: bool) -> u8 {
    match outcome.map_or_else(Failure::report, |()| ANSWERED) {
        code if was_interrupted && code != FAULT => INTERRUPTED,
        code => code,
    }
}

/// Makes a panic on any thread `end` the program as a fault, so that no other waits for it.
pub(super) fn end_on_panic(end: fn(i32) -> !) {
    std::panic::set_hook(Box::new(move |panic| {
        // The lock is kept, so that of several threads only one speaks.
        let _speaking = std::io::stderr().lock();
        let trace = Backtrace::capture();
        if trace.status() == BacktraceStatus::Captured {
            write_note(&trace.to_string());
        }
        let version = env!("CARGO_PKG_VERSION");
        end(Failure::from(Error::new(
            ErrorKind::Fault,
            format!("a fault in puzzengine {version}: {panic}"),
        ))
        .report()
        .into())
    }));
}

impl<E: Into<Error>> From<E> for Failure {
    fn from(error: E) -> Self {
        Self::Failed(error.into())
    }
}

#[cfg(test)]
mod tests {
    use std::process::Command;

    use super::*;

    #[test]
    fn a_failed_check_gives_4_even_after_an_interrupt() {
        for was_interrupted in [false, true] {
            let fault = Error::new(ErrorKind::Fault, "on purpose");
            assert_eq!(exit_code(Err(fault.into()), was_interrupted), 4);
        }
    }

    #[test]
    fn an_interrupt_gives_130_however_the_command_took_it() {
        let outcomes = [Ok(()), Err(Failure::No), Err(Failure::ClosedPipe)];
        assert_eq!(outcomes.map(|outcome| exit_code(outcome, true)), [130; 3]);
    }

    /// It runs itself as another process, in which a thread panics.
    #[test]
    fn a_panic_on_any_thread_gives_4() {
        const INSIDE: &str = "PUZZENGINE_TEST_PANICS";
        if std::env::var_os(INSIDE).is_some() {
            end_on_panic(std::process::exit);
            let _ = std::thread::spawn(|| panic!("on purpose")).join();
            return;
        }
        let mut itself = Command::new(std::env::current_exe().unwrap());
        let ended = itself.arg("a_panic_on_any_thread_gives_4").env(INSIDE, "").output().unwrap();
        let said = String::from_utf8(ended.stderr).unwrap();
        assert_eq!(ended.status.code(), Some(4), "{said}");
        for words in ["a fault in puzzengine", "failure.rs", "on purpose", "Please report"] {
            assert!(said.contains(words), "{said}");
        }
    }
}
