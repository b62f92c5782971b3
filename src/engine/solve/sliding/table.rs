//! The least that the slides of some tiles cost, from each shape and each placing of those tiles.

use itertools::Itertools;
use puzzengine_model::{Control, Stop};
use puzzengine_search::store::Words;

use super::tray::Tray;

const UNREACHED: u8 = u8::MAX;
/// So many cells are spread between two questions to the control.
const BATCH: usize = 1 << 16;

/// A cell's number has the shape as its lowest digit, and then each tile's slot.
pub(super) struct Table {
    pub tiles: Vec<usize>,
    /// For each tile, the value of its digit.
    pub weights: Vec<usize>,
    words: Words,
}

impl Table {
    /// It must have fewer than 2^32 cells.
    pub(super) fn new(tray: &Tray, tiles: Vec<usize>, control: &Control) -> Result<Self, Stop> {
        let (shapes, slots) = (tray.exits.len(), tray.slots);
        let weights = (0..tiles.len() as u32).map(|nth| shapes * slots.pow(nth)).collect_vec();
        let cells = shapes * slots.pow(tiles.len() as u32);
        let mut words = Words::zeroed(cells.div_ceil(8)).ok_or(Stop::OutOfMemory)?;
        let distances: &mut [u8] = bytemuck::cast_slice_mut(&mut words);
        distances.fill(UNREACHED);
        // The cells that wait at each distance. A slide of another tile adds to the present list.
        let mut waiting = vec![Vec::new(); usize::from(UNREACHED)];
        for (shape, goal) in &tray.goals {
            let homes = |&tile: &usize| {
                goal.pieces.iter().positions(move |it| it.kind == tray.tiles[tile].1)
            };
            for homes in tiles
                .iter()
                .map(homes)
                .multi_cartesian_product()
                .filter(|it| it.iter().all_unique())
            {
                let cell =
                    shape + homes.iter().zip(&weights).map(|(slot, it)| slot * it).sum::<usize>();
                distances[cell] = 0;
                waiting[0].push(cell as u32);
            }
        }
        let (mut places, mut done) = (vec![0; tiles.len()], 0usize);
        for distance in 0..UNREACHED {
            while let Some(cell) = waiting[usize::from(distance)].pop() {
                done += 1;
                if done.is_multiple_of(BATCH) {
                    control.go_on()?;
                }
                if distances[cell as usize] != distance {
                    continue;
                }
                let (shape, mut rest) = ((cell % shapes as u32) as usize, cell / shapes as u32);
                for place in &mut places {
                    (*place, rest) = ((rest % slots as u32) as u8, rest / slots as u32);
                }
                for slide in &tray.entries[shape] {
                    let (mut before, mut far) =
                        (cell as usize - shape + usize::from(slide.shape), distance);
                    if let Some(nth) = places.iter().position(|&it| it == slide.to) {
                        before += usize::from(slide.from) * weights[nth];
                        before -= usize::from(slide.to) * weights[nth];
                        far = far.saturating_add(slide.cost).min(UNREACHED - 1);
                    }
                    if far < distances[before] {
                        distances[before] = far;
                        waiting[usize::from(far)].push(before as u32);
                    }
                }
            }
            waiting[usize::from(distance)] = Vec::new();
        }
        Ok(Self { tiles, weights, words })
    }

    #[inline(always)]
    pub(super) fn distances(&self) -> &[u8] {
        bytemuck::cast_slice(&self.words)
    }
}
