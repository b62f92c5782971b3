//! One level of a search, as numbered chunks of words that lie in memory or in files.

use std::ops::Range;
use std::sync::{Arc, Mutex};

use bytemuck::{Pod, Zeroable};
use puzzengine_model::lean::LeanSort;
use rayon::prelude::*;
use xxhash_rust::xxh3::xxh3_64;

use super::volume::Stretch;
use super::{StorageError, Volume};

/// Where a chunk lies in its volume. Empty chunks have no entry.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Entry {
    pub chunk: u64,
    pub start: u64,
    pub words: u64,
    /// 0 in memory.
    pub checksum: u64,
    pub positions: u64,
}

/// A chunk is read whole, and checked each time that it comes from a file.
pub struct Layer {
    /// The chunks that it knows, empty ones included.
    pub chunks: Range<usize>,
    /// By rising chunk.
    pub(super) entries: Vec<(Entry, Stretch)>,
}

/// Takes chunks from any thread, in any order.
pub struct LayerWriter {
    chunks: Range<usize>,
    volume: Arc<Volume>,
    entries: Mutex<Vec<(Entry, Stretch)>>,
}

impl Layer {
    pub fn positions(&self) -> u64 {
        self.entries.iter().map(|(entry, _)| entry.positions).sum()
    }

    pub fn bytes(&self) -> u64 {
        self.entries.iter().map(|(entry, _)| 8 * entry.words).sum()
    }

    /// Lets go of every chunk.
    pub fn clear(&mut self) {
        self.entries.clear();
    }

    pub fn chunk_words(&self, chunk: usize) -> usize {
        self.entry(chunk).map_or(0, |(entry, _)| entry.words as usize)
    }

    pub fn is_resident(&self) -> bool {
        self.entries.iter().all(|(_, stretch)| stretch.path().is_none())
    }

    /// The words of `chunk`, unless they lie in a file.
    pub fn resident(&self, chunk: usize) -> Option<&[u64]> {
        self.entry(chunk).map_or(Some(&[]), |(_, stretch)| stretch.resident())
    }

    /// The words of `chunk`, by way of `buffer` if they lie in a file.
    pub fn read<'a>(
        &'a self,
        chunk: usize,
        buffer: &'a mut Vec<u64>,
    ) -> Result<&'a [u64], StorageError> {
        if let Some(words) = self.resident(chunk) {
            return Ok(words);
        }
        let (entry, stretch) = self.entry(chunk).expect("an empty chunk is resident");
        let len = entry.words as usize;
        if buffer.len() < len {
            buffer.reserve_exact(len - buffer.len());
            buffer.resize(len, 0);
        }
        let words = &mut buffer[..len];
        stretch.read(words)?;
        if xxh3_64(bytemuck::cast_slice(words)) != entry.checksum {
            return Err(StorageError::Failed(format!(
                "what was read from `{}` is not what was written",
                stretch.path().expect("it is not in memory").display()
            )));
        }
        Ok(words)
    }

    /// Gives each chunk that is not empty to `visit`, with its number of positions, on all threads.
    pub fn for_each(
        &self,
        visit: impl Fn(usize, &[u64], u64) -> Result<(), StorageError> + Sync,
    ) -> Result<(), StorageError> {
        // Shares that are long enough to be read as runs.
        let share = self.entries.len().div_ceil(rayon::current_num_threads()).max(1);
        self.entries.par_chunks(share).try_for_each(|entries| {
            let mut buffer = Vec::new();
            entries.iter().try_for_each(|(entry, _)| {
                let chunk = entry.chunk as usize;
                visit(chunk, self.read(chunk, &mut buffer)?, entry.positions)
            })
        })
    }

    pub fn copied_to(&self, volume: Volume) -> Result<Self, StorageError> {
        let copy = LayerWriter::new(self.chunks.clone(), Arc::new(volume));
        self.for_each(|chunk, words, positions| copy.put(chunk, words, positions))?;
        Ok(copy.finish())
    }

    fn entry(&self, chunk: usize) -> Option<&(Entry, Stretch)> {
        let found = self.entries.binary_search_by_key(&(chunk as u64), |(entry, _)| entry.chunk);
        found.ok().map(|index| &self.entries[index])
    }
}

impl LayerWriter {
    pub fn new(chunks: Range<usize>, volume: Arc<Volume>) -> Self {
        Self { chunks, volume, entries: Mutex::default() }
    }

    pub fn put(&self, chunk: usize, words: &[u64], positions: u64) -> Result<(), StorageError> {
        if !words.is_empty() {
            let checksum = self.volume.path().map_or(0, |_| xxh3_64(bytemuck::cast_slice(words)));
            let stretch = self.volume.append(words)?;
            let [chunk, start, words] =
                [chunk, stretch.start(), words.len()].map(|number| number as u64);
            let entry = Entry { chunk, start, words, checksum, positions };
            self.entries.lock().expect("no thread has panicked").push((entry, stretch));
        }
        Ok(())
    }

    pub fn finish(self) -> Layer {
        let mut entries = self.entries.into_inner().expect("no thread has panicked");
        entries.lean_sort_by_key(|(entry, _)| entry.chunk);
        Layer { chunks: self.chunks, entries }
    }
}
