//! The files in which a checkpoint keeps the levels of one search. docs/large-searches.md gives
//! the format.

use std::collections::HashMap;
use std::fs;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use bytemuck::{Pod, Zeroable};
use itertools::Itertools;

use super::at_offset::write_at;
use super::checkpoint::{Partial, VERSION};
use super::layer::Entry;
use super::volume::Stretch;
use super::{Layer, LayerWriter, StorageError, Volume, fingerprint};

const MAGIC: u64 = u64::from_ne_bytes(*b"PUZLEVEL");
const HEADER_WORDS: usize = size_of::<Header>() / 8;
/// A level that took less is not waited for. After a power cut its checksums fail, and it is found
/// anew.
const WORTH_WAITING: Duration = Duration::from_secs(2);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct LevelId {
    pub metric: usize,
    pub depth: usize,
}

/// A level has a file for each rank that wrote it. Any ranks can read those.
pub struct LevelFiles {
    folder: PathBuf,
    key: u128,
    /// The chunks of each file that was there at the start.
    listed: HashMap<LevelId, Vec<Range<usize>>>,
}

#[derive(Clone, Copy, PartialEq, Pod, Zeroable)]
#[repr(C)]
struct Header {
    magic: u64,
    version: u64,
    /// Of the search, the level and the range of chunks.
    identity: [u64; 2],
    /// Where the entries begin. They end the file.
    index: u64,
    /// Of the entries, which have those of the chunks.
    checksum: u64,
}

impl LevelFiles {
    /// The files of the search whose puzzle, metrics and layout have the fingerprint `key`.
    pub(super) fn list(folder: &Path, key: u128, names: &[String]) -> Self {
        let mut files = Self { folder: folder.into(), key, listed: HashMap::new() };
        let prefix = files.prefix();
        let parse = |name: &String| {
            let numbers = name.strip_prefix(&prefix)?.strip_suffix(".level")?.split(['.', '-']);
            let (metric, depth, first, end) = numbers.map(|it| it.parse().ok()).collect_tuple()?;
            Some((LevelId { metric: metric?, depth: depth? }, first?..end?))
        };
        files.listed = names.iter().filter_map(parse).into_group_map();
        files
    }

    /// How many levels had a file at the start.
    pub fn levels(&self) -> usize {
        self.listed.len()
    }

    /// The `wanted` chunks of a level, or all that its one file has. `None` if some are not there,
    /// and an error if some are damaged.
    pub fn find(
        &self,
        level: LevelId,
        wanted: Option<Range<usize>>,
    ) -> Result<Option<Layer>, StorageError> {
        let listed = self.listed.get(&level).map_or(&[][..], Vec::as_slice);
        let Some(chunks) = wanted.or_else(|| listed.first().cloned()) else { return Ok(None) };
        let (mut layer, mut next) =
            (Layer { chunks: chunks.clone(), entries: Vec::new() }, chunks.start);
        while next < chunks.end {
            // The file that this rank would write comes first, since that is the one that it
            // repairs.
            let covering = listed.iter().filter(|file| file.contains(&next));
            let Some(file) = covering.max_by_key(|&file| (*file == chunks, file.end)) else {
                return Ok(None);
            };
            let (volume, used) =
                (Arc::new(Volume::closed(&self.path(level, file))), next..file.end.min(chunks.end));
            let entries = self.read_index(level, file, &volume)?.into_iter();
            let entries = entries.filter(|entry| used.contains(&(entry.chunk as usize)));
            layer.entries.extend(
                entries.map(|entry| (entry, Stretch::of_file(&volume, entry.start, entry.words))),
            );
            next = used.end;
        }
        layer.for_each(|_, _, _| Ok(()))?;
        Ok(Some(layer))
    }

    /// Begins the file for some `chunks` of a level. It has its name only once it is whole.
    pub fn begin(
        &self,
        level: LevelId,
        chunks: Range<usize>,
    ) -> Result<(LayerWriter, Unfinished), StorageError> {
        let partial = Partial::create(self.path(level, &chunks))?;
        let file = partial.file.try_clone().map_err(|error| partial.failure(error))?;
        let volume = Arc::new(Volume::open(file, &partial.path, HEADER_WORDS));
        let unfinished = Unfinished {
            partial,
            volume: Arc::clone(&volume),
            identity: self.identity(level, &chunks),
            begun: Instant::now(),
        };
        Ok((LayerWriter::new(chunks, volume), unfinished))
    }

    fn read_index(
        &self,
        level: LevelId,
        chunks: &Range<usize>,
        volume: &Volume,
    ) -> Result<Vec<Entry>, StorageError> {
        let path = self.path(level, chunks);
        let damage = |what: &str| StorageError::Failed(format!("`{}` {what}", path.display()));
        let bytes =
            fs::metadata(&path).map_err(|error| StorageError::of("read", &path, error))?.len();
        if bytes < size_of::<Header>() as u64 {
            return Err(damage("is cut short"));
        }
        let mut header = [Header::zeroed()];
        volume.read(0, bytemuck::cast_slice_mut(&mut header))?;
        let ([header], entry_bytes) = (header, size_of::<Entry>() as u64);
        let count = bytes
            .checked_sub(header.index.saturating_mul(8))
            .filter(|rest| rest % entry_bytes == 0);
        let count =
            count.map(|rest| (rest / entry_bytes) as usize).filter(|&count| count <= chunks.len());
        let mut entries =
            vec![Entry::zeroed(); count.ok_or_else(|| damage("has the wrong length"))?];
        volume.read(header.index as usize, bytemuck::cast_slice_mut(&mut entries))?;
        if header != Header::new(self.identity(level, chunks), header.index, &entries) {
            return Err(damage("is damaged"));
        }
        Ok(entries)
    }

    fn identity(&self, level: LevelId, chunks: &Range<usize>) -> u128 {
        fingerprint((self.key, level.metric, level.depth, chunks))
    }

    fn prefix(&self) -> String {
        format!("{:016x}.", self.key as u64)
    }

    fn path(&self, LevelId { metric, depth }: LevelId, chunks: &Range<usize>) -> PathBuf {
        let (prefix, Range { start, end }) = (self.prefix(), chunks);
        self.folder.join(format!("{prefix}{metric}.{depth}.{start}-{end}.level"))
    }
}

impl Header {
    fn new(identity: u128, index: u64, entries: &[Entry]) -> Self {
        let checksum = fingerprint((index, bytemuck::cast_slice::<Entry, u64>(entries))) as u64;
        Self { magic: MAGIC, version: VERSION, identity: bytemuck::cast(identity), index, checksum }
    }
}

/// A level's file while it is being written. Dropping this removes the file.
pub struct Unfinished {
    partial: Partial,
    volume: Arc<Volume>,
    identity: u128,
    begun: Instant,
}

impl Unfinished {
    /// Ends the file with the index of `layer`, and gives the layer as it lies there.
    pub fn commit(self, mut layer: Layer) -> Result<Layer, StorageError> {
        let Self { partial, volume, identity, begun } = self;
        let entries = layer.entries.iter().map(|&(entry, _)| entry).collect_vec();
        let index = volume.append(bytemuck::cast_slice(&entries))?.start();
        let header = Header::new(identity, index as u64, &entries);
        write_at(&partial.file, bytemuck::bytes_of(&header), 0)
            .map_err(|error| partial.failure(error))?;
        let closed = Arc::new(Volume::closed(&partial.persist(begun.elapsed() > WORTH_WAITING)?));
        for (entry, stretch) in &mut layer.entries {
            *stretch = Stretch::of_file(&closed, entry.start, entry.words);
        }
        Ok(layer)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const LEVEL: LevelId = LevelId { metric: 1, depth: 7 };

    fn write(folder: &Path, chunks: Range<usize>) {
        let (writer, file) = LevelFiles::list(folder, 5, &[]).begin(LEVEL, chunks.clone()).unwrap();
        chunks
            .rev()
            .for_each(|chunk| writer.put(chunk, &vec![chunk as u64; chunk % 3], 10).unwrap());
        file.commit(writer.finish()).unwrap();
    }

    fn listed(folder: &Path, key: u128) -> LevelFiles {
        let names =
            fs::read_dir(folder).unwrap().map(|it| it.unwrap().file_name().into_string().unwrap());
        LevelFiles::list(folder, key, &names.collect_vec())
    }

    #[test]
    fn chunks_are_found_in_whichever_files_have_them() {
        let folder = tempfile::tempdir().unwrap();
        [0..4, 4..6, 7..9].into_iter().for_each(|chunks| write(folder.path(), chunks));
        let files = listed(folder.path(), 5);
        let layer = files.find(LEVEL, Some(2..6)).unwrap().unwrap();
        let chunks = (1..6).map(|chunk| layer.read(chunk, &mut Vec::new()).unwrap().to_vec());
        assert_eq!(chunks.collect_vec(), [vec![], vec![2, 2], vec![], vec![4], vec![5, 5]]);
        assert_eq!(layer.positions(), 30);
        assert!(files.find(LEVEL, Some(5..8)).unwrap().is_none());
        // A search whose files have the same names.
        assert!(listed(folder.path(), 5 + (1 << 64)).find(LEVEL, Some(0..4)).is_err());
    }

    #[test]
    fn any_changed_or_missing_byte_is_noticed() {
        let folder = tempfile::tempdir().unwrap();
        write(folder.path(), 0..3);
        let files = listed(folder.path(), 5);
        let path = files.path(LEVEL, &(0..3));
        let whole = fs::read(&path).unwrap();
        for place in 0..whole.len() {
            let mut changed = whole.clone();
            changed[place] ^= 1 << (place % 8);
            for damaged in [&changed, &whole[..place]] {
                fs::write(&path, damaged).unwrap();
                assert!(files.find(LEVEL, None).is_err(), "byte {place}");
            }
        }
    }
}
