//! The processes that share one search.

use puzzengine_search::store::{Alone, Exchange};

/// The processes that share a search. MPI calls each a rank.
///
/// ```
/// let ranks = puzzengine::Ranks::alone();
/// let analysis = puzzengine::Puzzle::load("floppy")?.analyze_on(&ranks, &Default::default())?;
/// assert_eq!((ranks.rank(), ranks.count(), ranks.sent_bytes()), (0, 1, 0));
/// assert_eq!(analysis.tables[0].diameter(), Some(8));
/// # Ok::<(), puzzengine::Error>(())
/// ```
pub struct Ranks(pub(super) Box<dyn Exchange>);

impl Ranks {
    /// Just this process.
    ///
    /// ```
    /// # use puzzengine::*;
    /// let ranks = Ranks::alone();
    /// ```
    pub fn alone() -> Self {
        Self(Box::new(Alone))
    }

    /// Those that `mpirun` or `srun` has started. Dropping this waits for the others to end too.
    #[cfg(feature = "mpi")]
    pub fn start() -> Result<Self, crate::Error> {
        Ok(Self(Box::new(puzzengine_search::store::Mpi::start()?)))
    }

    /// Ends every rank at once with this exit code, for a failure that the others know nothing of.
    #[cfg(feature = "mpi")]
    pub fn abort(code: i32) -> ! {
        puzzengine_search::store::Mpi::abort(code)
    }

    /// This process's number, from 0.
    ///
    /// ```
    /// # use puzzengine::*;
    /// assert_eq!(Ranks::alone().rank(), 0);
    /// ```
    pub fn rank(&self) -> usize {
        self.0.rank()
    }

    /// How many they are.
    ///
    /// ```
    /// # use puzzengine::*;
    /// assert_eq!(Ranks::alone().count(), 1);
    /// ```
    pub fn count(&self) -> usize {
        self.0.ranks()
    }

    /// What all have sent to each other so far. Every rank must ask at the same point.
    ///
    /// ```
    /// # use puzzengine::*;
    /// assert_eq!(Ranks::alone().sent_bytes(), 0);
    /// ```
    pub fn sent_bytes(&self) -> u64 {
        self.0.gather(vec![self.0.sent_bytes()]).concat().into_iter().sum()
    }
}
