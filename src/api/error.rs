//! One error for everything, with its cause as a type.

use puzzengine_group::{GroupTooLarge, NoShapes, NoWords};
use puzzengine_model::wording::bytes;
use puzzengine_model::{Blocked, Stop, TooManyGrips, TooManyTerms};
use puzzengine_search::graph::GraphError;
use puzzengine_solve::SolveError;
use puzzengine_solve::diameter::DiameterError;
use puzzengine_solve::method::MethodError;
use serde::Serialize;

use crate::interop::Refusal;
use crate::page::TooLargeToPlay;
use crate::{AnalysisError, CountError, Diagnostic, ReadError, SolvingError, StorageError};

/// Why there is no answer. Every other error of this crate converts to it.
///
/// ```
/// use puzzengine::{ErrorKind, Puzzle};
///
/// let error = Puzzle::load("floppy")?.sequence("R Q").unwrap_err();
/// assert_eq!((error.kind(), error.diagnostics()[0].column()), (ErrorKind::Input, 3));
/// # Ok::<(), puzzengine::Error>(())
/// ```
#[derive(Clone, Debug, Serialize, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    kind: ErrorKind,
    message: String,
    diagnostics: Vec<Diagnostic>,
}

/// The cause of an [`Error`].
///
/// ```
/// # use puzzengine::*;
/// let mut options = AlgsOptions::default();
/// options.control.cancel();
/// assert_eq!(Puzzle::load("floppy")?.algs(&options).unwrap_err().kind(), ErrorKind::Cancelled);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ErrorKind {
    /// A text has errors, or what is asked makes no sense.
    Input,
    /// The work needs more memory than it may have.
    Memory,
    /// The time is up.
    Time,
    /// The work was cancelled.
    Cancelled,
    /// A file could not be written or read back.
    Storage,
    /// The puzzle or the answer is past a fixed limit.
    Limit,
    /// A result has failed puzzengine's own check.
    Fault,
}

impl Error {
    /// An error with no place in a text.
    ///
    /// ```
    /// # use puzzengine::*;
    /// assert_eq!(Error::new(ErrorKind::Input, "no such lesson").to_string(), "no such lesson");
    /// ```
    pub fn new(kind: ErrorKind, message: impl ToString) -> Self {
        Self { kind, message: message.to_string(), diagnostics: Vec::new() }
    }

    pub(crate) fn input(message: impl ToString) -> Self {
        Self::new(ErrorKind::Input, message)
    }

    /// Its cause.
    ///
    /// ```
    /// # use puzzengine::*;
    /// assert_eq!(Puzzle::load("floppy")?.sequence("Q").unwrap_err().kind(), ErrorKind::Input);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// Where a text has errors: those, with its warnings.
    ///
    /// ```
    /// # use puzzengine::*;
    /// let error = Puzzle::load("floppy")?.sequence("Q").unwrap_err();
    /// assert_eq!(error.diagnostics()[0].message(), "unknown move `Q`");
    /// # Ok::<(), Error>(())
    /// ```
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }
}

impl From<ReadError> for Error {
    fn from(error: ReadError) -> Self {
        Self { diagnostics: error.diagnostics().into(), ..Self::input(error) }
    }
}

impl From<SolvingError> for Error {
    fn from(error: SolvingError) -> Self {
        match error {
            SolvingError::Unreadable(error) => error.into(),
            SolvingError::UnknownMetric(_) => Self::input(error),
            SolvingError::Stopped(error) => error,
        }
    }
}

impl From<StorageError> for Error {
    fn from(error: StorageError) -> Self {
        match error {
            StorageError::Refused(text) => Self::input(text),
            StorageError::NoRoom { folder, needed_bytes, free_bytes, .. } => {
                let [needed, free] = [needed_bytes, free_bytes].map(|it| bytes(it as f64));
                let folder = folder.display();
                Self::new(
                    ErrorKind::Storage,
                    format!(
                        "the search needs about {needed} of disk, and `{folder}` has room for {free}; make room, name another folder, or find the first levels with `--max-depth`"
                    ),
                )
            }
            _ => Self::new(ErrorKind::Storage, error),
        }
    }
}

impl From<AnalysisError> for Error {
    fn from(error: AnalysisError) -> Self {
        match error {
            AnalysisError::UnknownMetric(_) | AnalysisError::Conflict(_) => Self::input(error),
            AnalysisError::Miscounted(_) => Self::new(ErrorKind::Fault, error),
            AnalysisError::Storage(error) => error.into(),
            _ => Self::new(ErrorKind::Limit, error),
        }
    }
}

#[doc(hidden)]
impl From<DiameterError> for Error {
    fn from(error: DiameterError) -> Self {
        match error {
            DiameterError::Analysis(error) => error.into(),
            DiameterError::Solver(error) => error.into(),
            DiameterError::Stopped(stop) => stop.into(),
            DiameterError::NoSubgroup => Self::new(ErrorKind::Limit, error),
            DiameterError::Blocked | DiameterError::NoRecord(_) | DiameterError::NoHeader(_) => {
                Self::input(error)
            }
            DiameterError::Miscounted => Self::new(ErrorKind::Fault, error),
        }
    }
}

/// For errors whose text is all that there is to keep, each with the way to tell its kind.
macro_rules! kinds {
    ($($source:ty: $error:pat => $kind:expr;)*) => {$(
        #[doc(hidden)]
        impl From<$source> for Error {
            fn from(error: $source) -> Self {
                let $error = &error;
                Self::new($kind, &error)
            }
        }
    )*};
}

kinds! {
    Blocked: _ => ErrorKind::Input;
    Refusal: _ => ErrorKind::Input;
    TooLargeToPlay: _ => ErrorKind::Input;
    TooManyGrips: _ => ErrorKind::Input;
    CountError: _ => ErrorKind::Limit;
    GroupTooLarge: _ => ErrorKind::Limit;
    TooManyTerms: _ => ErrorKind::Limit;
    Stop: stop => kind_of(*stop);
    GraphError: error => match error {
        GraphError::Stopped(stop) => kind_of(*stop),
        _ => ErrorKind::Limit,
    };
    SolveError: error => kind_of_solving(error);
    MethodError: error => match error {
        MethodError::Stopped(stop) | MethodError::Words(NoWords::Stopped(stop)) | MethodError::Shapes(NoShapes::Stopped(stop)) => kind_of(*stop),
        MethodError::NoSmallStage(_) | MethodError::StageTooLarge(_) => ErrorKind::Memory,
        MethodError::Solver(error) => kind_of_solving(error),
        MethodError::Unspelled { .. } | MethodError::TooManyAdjustments(_) => ErrorKind::Input,
        MethodError::Wrong => ErrorKind::Fault,
        _ => ErrorKind::Limit,
    };
}

fn kind_of_solving(error: &SolveError) -> ErrorKind {
    match error {
        SolveError::Stopped(stop)
        | SolveError::Tables(NoWords::Stopped(stop))
        | SolveError::Shapes(NoShapes::Stopped(stop)) => kind_of(*stop),
        SolveError::Memory | SolveError::TooFar { .. } | SolveError::TooManyToDraw(_) => {
            ErrorKind::Memory
        }
        SolveError::NoneSoFar { .. } | SolveError::TooRare { .. } => ErrorKind::Input,
        SolveError::Wrong => ErrorKind::Fault,
        _ => ErrorKind::Limit,
    }
}

fn kind_of(stop: Stop) -> ErrorKind {
    match stop {
        Stop::OutOfMemory => ErrorKind::Memory,
        Stop::OutOfTime => ErrorKind::Time,
        Stop::Cancelled => ErrorKind::Cancelled,
        Stop::Storage => ErrorKind::Storage,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failed_check_is_a_fault() {
        let faults: [Error; 3] = [
            SolveError::Wrong.into(),
            MethodError::Wrong.into(),
            AnalysisError::Miscounted("turn".into()).into(),
        ];
        assert_eq!(faults.map(|fault| fault.kind()), [ErrorKind::Fault; 3]);
    }
}
