//! The folder in which a solver keeps its tables from run to run.

use std::io;
use std::path::PathBuf;

use puzzengine_search::store;

use crate::{CacheReport, Error, ErrorKind};

/// A folder of tables that were slow to build.
///
/// ```
/// let folder = std::env::temp_dir().join("puzzengine-example");
/// let mut options = puzzengine::SolveOptions::default();
/// options.cache = Some(puzzengine::Cache::new(&folder));
/// assert!(puzzengine::Cache::new(folder).list()?.to_string().starts_with("No tables"));
/// # Ok::<(), puzzengine::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Cache(pub(super) store::Cache);

impl Cache {
    /// The cache in `folder`, which is made when a table is first kept.
    ///
    /// ```
    /// # use puzzengine::*;
    /// let cache = Cache::new("tables");
    /// ```
    pub fn new(folder: impl Into<PathBuf>) -> Self {
        Self(store::Cache::new(folder.into()))
    }

    /// The one that the command uses. `None` if the user has no home folder.
    ///
    /// ```
    /// # use puzzengine::*;
    /// let mut options = SolveOptions::default();
    /// options.cache = Cache::of_user();
    /// ```
    pub fn of_user() -> Option<Self> {
        store::Cache::of_user().map(Self)
    }

    /// Its tables.
    ///
    /// ```
    /// # use puzzengine::*;
    /// println!("{}", Cache::new("tables").list()?);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn list(&self) -> Result<CacheReport, Error> {
        Ok(CacheReport::new(&self.0, self.0.list().map_err(self.failure("list"))?, false))
    }

    /// Removes its tables, and nothing else in the folder.
    ///
    /// ```no_run
    /// # use puzzengine::*;
    /// println!("{}", Cache::new("tables").clear()?);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn clear(&self) -> Result<CacheReport, Error> {
        Ok(CacheReport::new(&self.0, self.0.clear().map_err(self.failure("clear"))?, true))
    }

    fn failure(&self, verb: &str) -> impl Fn(io::Error) -> Error {
        let folder = self.0.folder().display();
        move |error| Error::new(ErrorKind::Storage, format!("cannot {verb} `{folder}`: {error}"))
    }
}
