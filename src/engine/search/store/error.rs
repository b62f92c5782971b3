//! Why a search could not keep or find its levels.

use std::io;
use std::path::{Path, PathBuf};

/// A problem with a checkpoint, with scratch files or with another rank. The text says what to do.
///
/// ```no_run
/// # use puzzengine::*;
/// let mut options = AnalysisOptions::default();
/// options.checkpoint = Some("kept".into());
/// if let Err(AnalysisError::Storage(StorageError::NoRoom { needed_bytes, .. })) =
///     Puzzle::load("trio-simple")?.analyze(&options)
/// {
///     eprintln!("the search needs {needed_bytes} bytes of disk");
/// }
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum StorageError {
    /// A folder is not fit for this search, and has been left alone.
    #[error("{0}")]
    Refused(String),
    /// A file could not be written or read back, or a checkpoint is in use.
    #[error("{0}")]
    Failed(String),
    /// A search was not begun, since its files are not expected to fit.
    #[error("the search needs about {needed_bytes} bytes in `{}`, which has room for {free_bytes}", folder.display())]
    #[non_exhaustive]
    NoRoom {
        /// Where the files would lie.
        folder: PathBuf,
        /// An estimate, for all ranks that write there.
        needed_bytes: u64,
        /// With what a checkpoint there already holds.
        free_bytes: u64,
    },
}

impl StorageError {
    /// The failure to `verb` what is at `path`.
    pub(crate) fn of(verb: &str, path: &Path, error: io::Error) -> Self {
        use io::ErrorKind::*;
        let text = format!("cannot {verb} `{}`: {error}", path.display());
        match error.kind() {
            StorageFull | QuotaExceeded | FileTooLarge => {
                Self::Failed(format!("{text}; make room, and run the same command again"))
            }
            AlreadyExists | NotADirectory => Self::Refused(format!("{text}; name a folder")),
            _ => Self::Failed(text),
        }
    }
}

/// Whether the file system lacks what it was asked for, such as locks.
pub(super) fn is_unsupported(error: &io::Error) -> bool {
    #[cfg(unix)]
    {
        use rustix::io::Errno;
        // NFS without its lock daemon gives `NOLCK`, and `fsync` gives `INVAL`.
        let lacks = [Errno::NOLCK, Errno::NOTSUP, Errno::OPNOTSUPP, Errno::INVAL];
        if Errno::from_io_error(error).is_some_and(|code| lacks.contains(&code)) {
            return true;
        }
    }
    error.kind() == io::ErrorKind::Unsupported
}

/// Waits until the disk has what was written to `file`.
pub(crate) fn sync(file: &std::fs::File) -> io::Result<()> {
    match file.sync_all() {
        // Some network file systems cannot be asked. The checksums find what is then lost.
        Err(error) if is_unsupported(&error) => Ok(()),
        synced => synced,
    }
}
