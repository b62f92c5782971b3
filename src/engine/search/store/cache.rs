//! Tables kept on disk, one to a file. docs/solving.md gives the format.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use bytemuck::{Pod, Zeroable};
use etcetera::BaseStrategy;
use itertools::Itertools;
use puzzengine_model::lean::LeanSorted;
use xxhash_rust::xxh3::Xxh3;

use super::Words;

const MAGIC: [u8; 8] = *b"PUZTABLE";
/// Raise it whenever the files, or the meaning of a table's bits, change.
const VERSION: u32 = 1;
const MAX_LABEL_BYTES: usize = 1024;
/// Past this, the oldest tables make way.
const MAX_BYTES: u64 = 4 << 30;
const TABLE_SUFFIX: &str = ".table";
const PARTIAL_SUFFIX: &str = ".partial";
const KEY_DIGITS: usize = 32;

/// A folder of tables. Processes may share it: a file is whole before it gets its name.
#[derive(Clone, Debug)]
pub struct Cache {
    folder: PathBuf,
    max_bytes: u64,
}

/// What a table is, for people. It plays no part in finding the table.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Label {
    pub puzzle: String,
    pub metric: String,
    pub content: String,
}

/// A file of the cache.
#[derive(Clone, Debug)]
pub struct Listed {
    pub path: PathBuf,
    pub bytes: u64,
    /// `None` if it is unfinished, of another version or plainly damaged.
    pub label: Option<Label>,
    modified: Option<SystemTime>,
}

/// The start of a file. Numbers are little-endian.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Header {
    magic: [u8; 8],
    version: [u8; 4],
    label_bytes: [u8; 4],
    key: [u8; 16],
    words: [u8; 8],
    checksum: [u8; 8],
}

impl Cache {
    /// The user's cache, unless the user has no home folder.
    pub fn of_user() -> Option<Self> {
        Some(Self::new(etcetera::choose_base_strategy().ok()?.cache_dir().join("puzzengine")))
    }

    pub fn new(folder: PathBuf) -> Self {
        Self { folder, max_bytes: MAX_BYTES }
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    pub fn path(&self, key: u128) -> PathBuf {
        self.folder.join(format!("{key:0KEY_DIGITS$x}{TABLE_SUFFIX}"))
    }

    /// The table of `len` words under `key`: `None` if there is none, and an error if it is
    /// damaged.
    pub fn load(&self, key: u128, len: usize) -> io::Result<Option<Words>> {
        let path = self.path(key);
        let mut file = match File::open(&path) {
            Err(error) if error.kind() == ErrorKind::NotFound || !path.exists() => return Ok(None),
            opened => opened?,
        };
        let (header, label) = read_start(&mut file)?;
        if header.key != key.to_le_bytes() || header.words != (len as u64).to_le_bytes() {
            return Err(damage("it holds another table"));
        }
        let Some(mut words) = Words::filled_in(len) else { return Ok(None) };
        file.read_exact(bytemuck::cast_slice_mut(&mut words))?;
        if header.checksum != checksum(&label, &words) {
            return Err(damage("its checksum is wrong"));
        }
        Ok(Some(words))
    }

    /// Keeps a table, unless it is larger than the whole cache may be.
    pub fn save(&self, key: u128, label: &Label, words: &[u64]) -> io::Result<()> {
        let Some(room) = self.max_bytes.checked_sub(size_of_val(words) as u64) else {
            return Ok(());
        };
        fs::create_dir_all(&self.folder)?;
        self.trim(room)?;
        let label = label.to_bytes();
        let header = Header {
            magic: MAGIC,
            version: VERSION.to_le_bytes(),
            label_bytes: (label.len() as u32).to_le_bytes(),
            key: key.to_le_bytes(),
            words: (words.len() as u64).to_le_bytes(),
            checksum: checksum(&label, words),
        };
        let mut file = tempfile::Builder::new()
            .prefix(&format!("{key:0KEY_DIGITS$x}."))
            .suffix(PARTIAL_SUFFIX)
            .tempfile_in(&self.folder)?;
        for part in [bytemuck::bytes_of(&header), &label, bytemuck::cast_slice(words)] {
            file.write_all(part)?;
        }
        // There is no need to wait for the disk: the checksum finds what a power cut has left.
        file.persist(self.path(key))?;
        Ok(())
    }

    /// The files that this program has written, by name. Others in the folder are none of its
    /// business.
    pub fn list(&self) -> io::Result<Vec<Listed>> {
        let entries: Vec<_> = match fs::read_dir(&self.folder) {
            Err(error)
                if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) =>
            {
                return Ok(Vec::new());
            }
            entries => entries?.try_collect()?,
        };
        let listed = |entry: fs::DirEntry| {
            let name = entry.file_name();
            let (key, suffix) = name.to_str()?.split_at_checked(KEY_DIGITS)?;
            let is_ours = key.bytes().all(|digit| digit.is_ascii_hexdigit())
                && (suffix == TABLE_SUFFIX || suffix.ends_with(PARTIAL_SUFFIX));
            let metadata = entry.metadata().ok().filter(|it| is_ours && it.is_file())?;
            let start = File::open(entry.path()).and_then(|mut file| read_start(&mut file));
            let start = start.ok().filter(|_| suffix == TABLE_SUFFIX);
            Some(Listed {
                path: entry.path(),
                bytes: metadata.len(),
                label: start.and_then(|(_, label)| Label::from_bytes(&label)),
                modified: metadata.modified().ok(),
            })
        };
        Ok(entries
            .into_iter()
            .filter_map(listed)
            .lean_sorted_by_key(|file| file.path.clone())
            .collect())
    }

    /// Removes what [`Self::list`] gives, and gives that.
    pub fn clear(&self) -> io::Result<Vec<Listed>> {
        let files = self.list()?;
        files.iter().try_for_each(Listed::remove)?;
        Ok(files)
    }

    /// Removes all but the newest files that fit in `room` bytes.
    fn trim(&self, room: u64) -> io::Result<()> {
        let mut bytes = 0;
        for file in self.list()?.iter().lean_sorted_by_key(|file| file.modified).rev() {
            bytes += file.bytes;
            if bytes > room {
                file.remove()?;
            }
        }
        Ok(())
    }
}

impl Listed {
    fn remove(&self) -> io::Result<()> {
        match fs::remove_file(&self.path) {
            // Another process was quicker.
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
            removed => removed,
        }
    }
}

impl Label {
    fn to_bytes(&self) -> Vec<u8> {
        let line = |text: &String| -> String {
            text.chars().filter(|c| !c.is_control()).take(MAX_LABEL_BYTES / 16).collect()
        };
        [&self.puzzle, &self.metric, &self.content].map(line).join("\n").into_bytes()
    }

    fn from_bytes(bytes: &[u8]) -> Option<Self> {
        let lines = str::from_utf8(bytes).ok()?.split('\n').map(String::from);
        let (puzzle, metric, content) = lines.collect_tuple()?;
        Some(Self { puzzle, metric, content })
    }
}

/// The header and the label of a file that is as long as they say.
fn read_start(file: &mut File) -> io::Result<(Header, Vec<u8>)> {
    let (mut header, length) = (Header::zeroed(), file.metadata()?.len());
    if length < size_of::<Header>() as u64 {
        return Err(damage("it is cut short"));
    }
    file.read_exact(bytemuck::bytes_of_mut(&mut header))?;
    let label_bytes = u32::from_le_bytes(header.label_bytes) as usize;
    if header.magic != MAGIC || label_bytes > MAX_LABEL_BYTES {
        return Err(damage("it is not a table"));
    }
    if header.version != VERSION.to_le_bytes() {
        return Err(damage("it has another version of the format"));
    }
    let table_bytes = u128::from(u64::from_le_bytes(header.words)) * size_of::<u64>() as u128;
    if u128::from(length) != (size_of::<Header>() + label_bytes) as u128 + table_bytes {
        return Err(damage("it has the wrong length"));
    }
    let mut label = vec![0; label_bytes];
    file.read_exact(&mut label)?;
    Ok((header, label))
}

fn checksum(label: &[u8], words: &[u64]) -> [u8; 8] {
    let mut hasher = Xxh3::new();
    hasher.update(label);
    hasher.update(bytemuck::cast_slice(words));
    hasher.digest().to_le_bytes()
}

fn damage(what: &str) -> io::Error {
    io::Error::new(ErrorKind::InvalidData, what)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn label() -> Label {
        Label { puzzle: "Ringe ö".into(), metric: "turn".into(), content: "depth 3".into() }
    }

    #[test]
    fn any_changed_or_missing_byte_is_noticed() {
        let folder = tempfile::tempdir().unwrap();
        let (cache, words) = (Cache::new(folder.path().join("new")), [3, 1 << 63, 0]);
        assert!(cache.load(7, 3).unwrap().is_none());
        cache.save(7, &label(), &words).unwrap();
        assert_eq!(*cache.load(7, 3).unwrap().unwrap(), words);
        assert_eq!(cache.list().unwrap()[0].label, Some(label()));
        let whole = fs::read(cache.path(7)).unwrap();
        for place in 0..whole.len() {
            let mut changed = whole.clone();
            changed[place] ^= 0x10;
            for damaged in [&changed, &whole[..place]] {
                fs::write(cache.path(7), damaged).unwrap();
                assert!(cache.load(7, 3).is_err(), "byte {place}");
            }
        }
    }

    #[test]
    fn readers_never_see_half_of_what_racing_writers_write() {
        let folder = tempfile::tempdir().unwrap();
        let (cache, words) = (Cache::new(folder.path().into()), vec![5; 20_000]);
        std::thread::scope(|scope| {
            for _ in 0..4 {
                scope.spawn(|| {
                    for _ in 0..20 {
                        cache.save(1, &label(), &words).unwrap();
                        assert_eq!(*cache.load(1, words.len()).unwrap().unwrap(), *words);
                    }
                });
            }
        });
        assert_eq!(cache.list().unwrap().len(), 1);
    }

    #[test]
    fn the_oldest_tables_make_way() {
        let folder = tempfile::tempdir().unwrap();
        let cache = Cache { folder: folder.path().into(), max_bytes: 20_000 };
        for (key, age) in [(1, 10), (2, 20), (3, 0)] {
            cache.save(key, &label(), &[0; 1000]).unwrap();
            let file = File::options().write(true).open(cache.path(key)).unwrap();
            file.set_modified(SystemTime::now() - std::time::Duration::from_secs(age)).unwrap();
        }
        cache.save(4, &label(), &[0; 3000]).unwrap();
        assert_eq!([1, 2, 3, 4].map(|key| cache.path(key).exists()), [true, false, true, false]);
    }
}
