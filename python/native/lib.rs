//! The compiled part of the Python package. It hands calls to the public library, and results back
//! as the command's JSON. The classes that users see are in `src/puzzengine`.

mod arguments;
mod control;
mod family;
mod job;
mod moves;
mod puzzle;
mod report;
mod solving;

use pyo3::prelude::*;

#[pymodule]
mod _native {
    use std::path::PathBuf;

    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::control::Control;
    #[pymodule_export]
    use crate::family::Family;
    #[pymodule_export]
    use crate::job::Job;
    use crate::job::raised;
    #[pymodule_export]
    use crate::moves::{Position, Sequence};
    #[pymodule_export]
    use crate::puzzle::Puzzle;
    #[pymodule_export]
    use crate::report::Report;
    #[pymodule_export]
    use crate::solving::{Answers, Scrambler, Solver};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    #[pyfunction]
    fn built_in() -> Vec<&'static str> {
        puzzengine::Puzzle::built_in().collect()
    }

    #[pyfunction]
    fn starter(title: &str) -> String {
        puzzengine::starter(title)
    }

    #[pyfunction]
    fn tidy(py: Python, text: &str) -> PyResult<String> {
        py.detach(|| puzzengine::tidy("text", text)).map_err(raised)
    }

    /// The tables in `folder` or else in the user's cache, which are removed if `clear` says so.
    #[pyfunction]
    fn cached(folder: Option<PathBuf>, clear: bool) -> PyResult<Report> {
        let cache = folder.map(puzzengine::Cache::new).or_else(puzzengine::Cache::of_user);
        let cache =
            cache.ok_or_else(|| crate::job::refusal("there is no home folder; name a folder"))?;
        if clear { cache.clear() } else { cache.list() }.map(Report::plain).map_err(raised)
    }
}
