//! A level in a checkpoint: each of its blocks as its number, a mask of its words, and those.

use std::sync::Mutex;

use puzzengine_model::Stop;

use super::cells::Cells;
use super::level::words_of;
use crate::engines::Journal;
use crate::store::LevelId;

const BLOCKS_PER_CHUNK: usize = 256;

pub(super) fn save(
    journal: &Journal,
    level: LevelId,
    cells: &Cells,
    blocks: &[usize],
) -> Result<(), Stop> {
    let chunks: Vec<&[usize]> = blocks.chunks(BLOCKS_PER_CHUNK).collect();
    journal.keep(level, chunks.len(), |chunk| {
        let mut halves: Vec<u32> = Vec::new();
        for &block in chunks[chunk] {
            let bits = || words_of(block).map(|word| cells.level(word, level.depth));
            let mask = bits().rev().fold(0, |mask, bits| mask << 1 | u32::from(bits != 0));
            halves.extend([block as u32, ((block as u64) >> 32) as u32, mask]);
            halves.extend(bits().filter(|&bits| bits != 0));
        }
        let join =
            |pair: &[u32]| pair.iter().rev().fold(0, |word, &half| word << 32 | u64::from(half));
        halves.chunks(2).map(join).collect::<Vec<u64>>()
    })
}

/// Marks the level in `cells` and gives its blocks, if the checkpoint has it.
pub(super) fn load(
    journal: &Journal,
    level: LevelId,
    cells: &Cells,
) -> Result<Option<Vec<usize>>, Stop> {
    let Some(layer) = journal.find(level, None) else { return Ok(None) };
    let all = Mutex::new(Vec::new());
    let marked = layer.for_each(|_, words, _| {
        let mut halves = words.iter().flat_map(|&word| [word as u32, (word >> 32) as u32]);
        let mut blocks = Vec::new();
        while let (Some(low), Some(high), Some(mask)) =
            (halves.next(), halves.next(), halves.next())
        {
            let block = (u64::from(high) << 32 | u64::from(low)) as usize;
            let filled = words_of(block).zip(0..).filter(|(_, bit)| mask >> bit & 1 == 1);
            filled
                .zip(&mut halves)
                .for_each(|((word, _), bits)| cells.mark_all(word, bits, level.depth));
            blocks.push(block);
        }
        all.lock().expect("no thread has panicked").extend(blocks);
        Ok(())
    });
    marked.map_err(|error| journal.storage.fail(error))?;
    let mut blocks: Vec<usize> = all.into_inner().expect("no thread has panicked");
    blocks.sort_unstable();
    Ok(Some(blocks))
}
