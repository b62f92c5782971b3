//! Writing a file whole or not at all.

use std::fs::{File, Metadata};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use super::failure::Failure;

/// As many as Linux follows.
const MAX_LINKS: usize = 40;

/// Whatever happens, the file has all of its old text or all of `text`. A symbolic link stays a
/// link, and a device, a pipe or an open descriptor is written as it is.
pub(super) fn save(path: &Path, text: &str) -> Result<(), Failure> {
    let _writing = super::output::last_word();
    write(path, text).map_err(|error| {
        let message = format!("cannot write `{}`: {error}", path.display());
        match error.kind() {
            ErrorKind::BrokenPipe => Failure::ClosedPipe,
            ErrorKind::NotFound
            | ErrorKind::IsADirectory
            | ErrorKind::NotADirectory
            | ErrorKind::InvalidFilename
            | ErrorKind::PermissionDenied
            | ErrorKind::ReadOnlyFilesystem => Failure::usage(message),
            _ => Failure::storage(message),
        }
    })
}

fn write(path: &Path, text: &str) -> io::Result<()> {
    let old = match path.metadata() {
        Err(error) if error.kind() == ErrorKind::NotFound => None,
        found => Some(found?),
    };
    match behind_links(path) {
        Some(file) if old.as_ref().is_none_or(Metadata::is_file) => replace(&file, old, text),
        // Appending keeps what `>>` is to keep.
        _ => File::options().append(true).open(path)?.write_all(text.as_bytes()),
    }
}

/// The name that `path` leads to, which need not exist yet. `None` for a descriptor such as
/// `/dev/stdout`, whose holder would not see a file that took its name.
fn behind_links(path: &Path) -> Option<PathBuf> {
    let descriptors = Path::new("/dev/fd").canonicalize().ok();
    let mut path = path.to_owned();
    for _ in 0..MAX_LINKS {
        if descriptors.is_some() && folder_of(&path).canonicalize().ok() == descriptors {
            return None;
        }
        let Ok(target) = path.read_link() else { break };
        path = folder_of(&path).join(target);
    }
    Some(path)
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| *folder != "").unwrap_or(Path::new("."))
}

fn replace(path: &Path, old: Option<Metadata>, text: &str) -> io::Result<()> {
    if let Some(old) = &old {
        if old.permissions().readonly() {
            return Err(io::Error::new(ErrorKind::PermissionDenied, "it is read-only"));
        }
        // A rename asks only the folder for leave.
        File::options().write(true).open(path)?;
    }
    // A file made in the plain way has the user's usual permissions.
    let mut new = tempfile::Builder::new()
        .make_in(folder_of(path), |name| File::create_new(name))
        .map_err(|error| match error.kind() {
            ErrorKind::NotFound => io::Error::new(error.kind(), "make its folder first"),
            ErrorKind::PermissionDenied => io::Error::new(error.kind(), "its folder is read-only"),
            _ => error,
        })?;
    if let Some(old) = old {
        keep_owner(new.as_file(), &old);
        new.as_file().set_permissions(old.permissions())?;
    }
    new.as_file_mut().write_all(text.as_bytes())?;
    new.as_file().sync_all()?;
    new.persist(path)?;
    Ok(())
}

/// As far as the system allows: only root may give a file away.
#[cfg(unix)]
fn keep_owner(new: &File, old: &Metadata) {
    use std::os::unix::fs::{MetadataExt, fchown};
    let _ = fchown(new, None, Some(old.gid()));
    let _ = fchown(new, Some(old.uid()), None);
}

#[cfg(not(unix))]
fn keep_owner(_: &File, _: &Metadata) {}
