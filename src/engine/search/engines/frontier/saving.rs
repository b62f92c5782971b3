//! A level in a checkpoint: a chunk for each shard.

use puzzengine_model::Stop;

use super::array::Pool;
use super::sorted_keys::SortedKeys;
use crate::engines::Journal;
use crate::store::{Layer, LevelId};

pub(super) fn save(journal: &Journal, level: LevelId, keys: &SortedKeys) -> Result<(), Stop> {
    journal.keep(level, keys.shards.len(), |shard| &*keys.shards[shard])
}

pub(super) fn load(
    journal: &Journal,
    layer: &Layer,
    width: usize,
    pool: &Pool,
) -> Result<SortedKeys, Stop> {
    let mut buffer = Vec::new();
    let shard = |chunk| {
        let words = layer.read(chunk, &mut buffer).map_err(|error| journal.storage.fail(error))?;
        let mut array = pool.zeroed(words.len())?;
        array.copy_from_slice(words);
        Ok(array)
    };
    Ok(SortedKeys { width, shards: layer.chunks.clone().map(shard).collect::<Result<_, Stop>>()? })
}
