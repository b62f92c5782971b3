//! Why there are no bounds.

use puzzengine_model::Stop;
use puzzengine_search::analysis::AnalysisError;
use puzzengine_search::cosets::NoCosets;
use puzzengine_search::store::StorageError;

use crate::SolveError;

#[derive(Clone, Debug, thiserror::Error)]
pub enum DiameterError {
    #[error(transparent)]
    Analysis(#[from] AnalysisError),
    #[error(transparent)]
    Solver(SolveError),
    #[error(transparent)]
    Stopped(#[from] Stop),
    #[error(
        "no subgroup of this metric's terms has cosets that are few enough and fit in memory; give a \
         larger `--memory`, or leave out `--cosets`"
    )]
    NoSubgroup,
    #[error("where rules block moves, a subgroup has no cosets to speak of; leave out `--cosets`")]
    Blocked,
    #[error("`{0}` has no record of cosets; name the folder that `--checkpoint` was given")]
    NoRecord(String),
    #[error(
        "no header of the record can be read, from `{0}` on; its lines have checksums, so use the file \
         as it was written, not an edited or reformatted copy"
    )]
    NoHeader(String),
    #[error("the cosets disagree with the group, which is a fault in puzzengine")]
    Miscounted,
}

impl From<StorageError> for DiameterError {
    fn from(error: StorageError) -> Self {
        AnalysisError::from(error).into()
    }
}

impl From<SolveError> for DiameterError {
    fn from(error: SolveError) -> Self {
        match error {
            SolveError::Stopped(stop) => stop.into(),
            SolveError::Memory | SolveError::TooFar { .. } => Stop::OutOfMemory.into(),
            _ => Self::Solver(error),
        }
    }
}

impl From<NoCosets> for DiameterError {
    fn from(error: NoCosets) -> Self {
        match error {
            NoCosets::NoSubgroup => Self::NoSubgroup,
            NoCosets::Stopped(stop) => stop.into(),
            NoCosets::Miscounted => Self::Miscounted,
        }
    }
}
