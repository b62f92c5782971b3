//! Keeps a second run out of a checkpoint's folder.

use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind};
use std::path::Path;
use std::sync::mpsc::{RecvTimeoutError, Sender, channel};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use super::StorageError;
use super::at_offset::write_at;
use super::error::is_unsupported;

const LOCK: &str = "puzzengine.lock";
const LEASE: &str = "puzzengine.lease";
const PAUSE: Duration = Duration::from_millis(100);
/// A process that was killed keeps its lock until its memory has been freed.
const LOCK_PAUSES: u32 = 30;
/// A lease that has not changed for so long is that of a process which was killed.
const LEASE_PAUSES: u32 = 150;
const BEAT: Duration = Duration::from_secs(1);

/// Dropping it frees the folder.
#[expect(dead_code, reason = "the fields are only held")]
pub(super) enum Lock {
    /// The operating system's, which ends with the process.
    System(File),
    Lease(Lease),
}

/// For a file system without locks: a file whose holder keeps changing it. Others watch it, and
/// read no time from it, since the clocks of two machines may differ.
pub(super) struct Lease {
    /// Dropping the sender ends the thread.
    beating: Option<(Sender<()>, JoinHandle<()>)>,
}

impl Lock {
    pub(super) fn take(folder: &Path) -> Result<Self, StorageError> {
        match Self::take_by(File::try_lock, folder, LEASE_PAUSES) {
            Ok(lock) => Ok(lock),
            Err(TryLockError::WouldBlock) => Err(StorageError::Failed(format!(
                "the checkpoint in `{}` is in use by another run; wait for that, or name another folder",
                folder.display()
            ))),
            Err(TryLockError::Error(error)) => {
                Err(StorageError::of("keep a checkpoint in", folder, error))
            }
        }
    }

    fn take_by(
        try_lock: impl Fn(&File) -> Result<(), TryLockError>,
        folder: &Path,
        lease_pauses: u32,
    ) -> Result<Self, TryLockError> {
        // Windows cannot lock a file that is open only for appending.
        let mut options = File::options();
        let file =
            options.read(true).write(true).create(true).truncate(false).open(folder.join(LOCK));
        let file = file.map_err(TryLockError::Error)?;
        for _ in 0..LOCK_PAUSES {
            match try_lock(&file) {
                Err(TryLockError::WouldBlock) => thread::sleep(PAUSE),
                Err(TryLockError::Error(error)) if is_unsupported(&error) => {
                    let lease = Lease::take(&folder.join(LEASE), lease_pauses);
                    return lease.map(Self::Lease).map_err(|error| match error.kind() {
                        ErrorKind::AlreadyExists => TryLockError::WouldBlock,
                        _ => TryLockError::Error(error),
                    });
                }
                taken => return taken.map(|()| Self::System(file)),
            }
        }
        Err(TryLockError::WouldBlock)
    }
}

impl Lease {
    /// Fails with `AlreadyExists` if the lease has a holder that lives.
    fn take(path: &Path, pauses: u32) -> io::Result<Self> {
        if is_abandoned(path, pauses) {
            // If another run has removed it first, that one may also make it first.
            let _ = fs::remove_file(path);
        }
        let (file, path) = (File::create_new(path)?, path.to_owned());
        let (sender, receiver) = channel();
        let beat = move || {
            loop {
                // On a full disk this fails, and so does the search.
                let _ = write_at(&file, &fastrand::u64(..).to_le_bytes(), 0);
                let _ = file.sync_data();
                if receiver.recv_timeout(BEAT) != Err(RecvTimeoutError::Timeout) {
                    break;
                }
            }
            let _ = fs::remove_file(path);
        };
        Ok(Self { beating: Some((sender, thread::Builder::new().spawn(beat)?)) })
    }
}

/// The file is opened for each look, which makes a network file system fetch it anew.
fn is_abandoned(path: &Path, pauses: u32) -> bool {
    let Ok(first) = fs::read(path) else { return false };
    (0..pauses).all(|_| {
        thread::sleep(PAUSE);
        fs::read(path).is_ok_and(|now| now == first)
    })
}

impl Drop for Lease {
    fn drop(&mut self) {
        if let Some((sender, thread)) = self.beating.take() {
            drop(sender);
            let _ = thread.join();
        }
    }
}

#[cfg(all(test, unix))]
mod tests {
    use rustix::io::Errno;

    use super::*;

    /// On a file system that answers each request for a lock with `code`.
    fn take(code: Errno, folder: &Path, pauses: u32) -> Result<Lock, TryLockError> {
        Lock::take_by(|_| Err(TryLockError::Error(code.into())), folder, pauses)
    }

    #[test]
    fn without_locks_a_folder_still_has_one_run_at_a_time() {
        let folder = tempfile::tempdir().unwrap();
        for code in [Errno::NOSYS, Errno::NOLCK, Errno::OPNOTSUPP] {
            let first = take(code, folder.path(), u32::MAX).unwrap();
            assert!(matches!(take(code, folder.path(), u32::MAX), Err(TryLockError::WouldBlock)));
            drop(first);
            assert!(!folder.path().join(LEASE).exists());
        }
    }

    #[test]
    fn the_lease_of_a_killed_run_is_taken_over() {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join(LEASE), "the last beat").unwrap();
        assert!(matches!(take(Errno::NOSYS, folder.path(), 2), Ok(Lock::Lease(_))));
    }

    #[test]
    fn any_other_failure_to_lock_is_an_error() {
        let folder = tempfile::tempdir().unwrap();
        assert!(matches!(take(Errno::IO, folder.path(), 2), Err(TryLockError::Error(_))));
    }
}
