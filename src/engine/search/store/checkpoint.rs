//! A folder that keeps the finished levels of one analysis, so that it can be taken up again.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use itertools::Itertools;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::error::sync;
use super::lock::Lock;
use super::{LevelFiles, StorageError};

/// That of the files. Those of every released version must stay readable.
pub(super) const VERSION: u64 = 1;
/// The release that fixed how the engines number positions. Checkpoints depend on that, and those
/// in `tests/checkpoints` show any change.
pub const NUMBERING: &str = "0.1.0";
const MANIFEST: &str = "puzzengine.checkpoint";
const PARTIAL_SUFFIX: &str = ".partial";

pub struct Checkpoint {
    folder: PathBuf,
    /// The files that were there when it was opened.
    names: Vec<String>,
    /// Only the first rank has these.
    owned: Option<(Lock, Mutex<Manifest>)>,
}

/// Whose checkpoint a folder is.
#[derive(Clone, Serialize, Deserialize)]
pub struct Identity {
    /// For people.
    pub description: String,
    pub fingerprint: u128,
}

#[derive(Serialize, Deserialize)]
struct Manifest {
    version: u64,
    identity: Identity,
    /// How each search is laid out, by its fingerprint.
    searches: BTreeMap<String, serde_json::Value>,
}

impl Checkpoint {
    /// Takes `folder` for this process, unless it is in use or belongs to another analysis.
    pub fn claim(folder: &Path, identity: Identity) -> Result<Self, StorageError> {
        let failure = |error| StorageError::of("keep a checkpoint in", folder, error);
        fs::create_dir_all(folder).map_err(failure)?;
        // Before the lock's file is made, and again once no other process can write.
        Manifest::read(folder, &identity)?;
        let lock = Lock::take(folder)?;
        let manifest = Manifest::read(folder, &identity)?;
        let manifest = match manifest {
            Some(manifest) => manifest,
            None => {
                let new = Manifest { version: VERSION, identity, searches: BTreeMap::new() };
                new.write(folder).map(|()| new)?
            }
        };
        let checkpoint = Self { owned: Some((lock, Mutex::new(manifest))), ..Self::join(folder)? };
        let is_left_over = |name: &&String| {
            name.strip_suffix(PARTIAL_SUFFIX).is_some_and(|name| name.ends_with(".level"))
        };
        for name in checkpoint.names.iter().filter(is_left_over) {
            fs::remove_file(folder.join(name)).map_err(failure)?;
        }
        Ok(checkpoint)
    }

    /// For a later rank, once the first has claimed the folder.
    pub fn join(folder: &Path) -> Result<Self, StorageError> {
        let list = || -> io::Result<Vec<String>> {
            fs::create_dir_all(folder)?;
            fs::read_dir(folder)?
                .filter_map_ok(|entry| entry.file_name().into_string().ok())
                .collect()
        };
        let names =
            list().map_err(|error| StorageError::of("keep a checkpoint in", folder, error))?;
        Ok(Self { folder: folder.into(), names, owned: None })
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// Whether this is the folder that the first rank has claimed, and not one on another disk.
    pub fn is_shared(&self) -> bool {
        self.names.iter().any(|name| name == MANIFEST)
    }

    /// The bytes of the levels that are already there.
    pub fn level_bytes(&self) -> u64 {
        let levels = self.names.iter().filter(|name| name.ends_with(".level"));
        levels.filter_map(|name| Some(fs::metadata(self.folder.join(name)).ok()?.len())).sum()
    }

    /// [`Self::level_bytes`] of a folder, which need not exist.
    pub fn bytes_in(folder: &Path) -> u64 {
        folder.is_dir().then(|| Self::join(folder).ok()).flatten().map_or(0, |it| it.level_bytes())
    }

    pub fn levels(&self, key: u128) -> LevelFiles {
        LevelFiles::list(&self.folder, key, &self.names)
    }

    /// What was last noted of a search.
    pub fn noted<T: DeserializeOwned>(&self, search: u128) -> Option<T> {
        let manifest = self.owned.as_ref()?.1.lock().expect("no thread has panicked");
        T::deserialize(manifest.searches.get(&format!("{search:032x}"))?).ok()
    }

    pub fn note(&self, search: u128, value: &impl Serialize) -> Result<(), StorageError> {
        let Some((_, manifest)) = &self.owned else { return Ok(()) };
        let mut manifest = manifest.lock().expect("no thread has panicked");
        let value = serde_json::to_value(value).expect("a note has only strings as keys");
        if manifest.searches.insert(format!("{search:032x}"), value.clone()) == Some(value) {
            return Ok(());
        }
        manifest.write(&self.folder)
    }
}

impl Manifest {
    fn write(&self, folder: &Path) -> Result<(), StorageError> {
        let text = serde_json::to_string(self).expect("a manifest has only strings as keys");
        let partial = Partial::create(folder.join(MANIFEST))?;
        writeln!(&partial.file, "{text}\n{:016x}", xxh3_64(text.as_bytes()))
            .map_err(|error| partial.failure(error))?;
        partial.persist(true).map(drop)
    }

    fn read(folder: &Path, identity: &Identity) -> Result<Option<Self>, StorageError> {
        #[derive(Deserialize)]
        struct Versioned {
            version: u64,
        }

        let (path, shown) = (folder.join(MANIFEST), folder.display());
        let bytes = match fs::read(&path) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
            read => read.map_err(|error| StorageError::of("read", &path, error))?,
        };
        let damaged = || {
            StorageError::Failed(format!(
                "`{}` is damaged; delete it, and the levels beside it are still used where they fit",
                path.display()
            ))
        };
        let text = str::from_utf8(&bytes).ok().and_then(|text| text.split_once('\n'));
        let (text, _) = text
            .filter(|(text, sum)| *sum == format!("{:016x}\n", xxh3_64(text.as_bytes())))
            .ok_or_else(damaged)?;
        if serde_json::from_str::<Versioned>(text).map_err(|_| damaged())?.version != VERSION {
            return Err(StorageError::Refused(format!(
                "the checkpoint in `{shown}` was made by another version of puzzengine; use that one, or name another folder"
            )));
        }
        let manifest: Self = serde_json::from_str(text).map_err(|_| damaged())?;
        if manifest.identity.fingerprint != identity.fingerprint {
            return Err(StorageError::Refused(format!(
                "the checkpoint in `{shown}` is of another puzzle or metric: {}; give the same definition and flags as then, or name another folder",
                manifest.identity.description.escape_debug()
            )));
        }
        Ok(Some(manifest))
    }
}

/// A file under a name of its own until it is whole. Dropping it before that removes it.
pub(super) struct Partial {
    pub file: File,
    /// The name that it will have.
    pub path: PathBuf,
    temporary: tempfile::TempPath,
}

impl Partial {
    pub(super) fn create(path: PathBuf) -> Result<Self, StorageError> {
        let mut name = path.clone().into_os_string();
        name.push(PARTIAL_SUFFIX);
        let failure = |error| StorageError::of("write to", &path, error);
        let file = File::create(&name).map_err(failure)?;
        let temporary = tempfile::TempPath::try_from_path(name).map_err(failure)?;
        Ok(Self { file, path, temporary })
    }

    pub(super) fn failure(&self, error: io::Error) -> StorageError {
        StorageError::of("write to", &self.path, error)
    }

    /// Gives it its name. With `wait`, only once the disk has it.
    pub(super) fn persist(self, wait: bool) -> Result<PathBuf, StorageError> {
        if wait {
            sync(&self.file).map_err(|error| self.failure(error))?;
        }
        let Self { path, temporary, .. } = self;
        temporary
            .persist(&path)
            .map_err(|failed| StorageError::of("write to", &path, failed.error))?;
        Ok(path)
    }
}
