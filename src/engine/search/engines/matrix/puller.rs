//! The dense pass, for tables that lay out their own rows.

use puzzengine_model::{Control, Stop};

use super::dense::{Pass, Sources, Workspace};
use super::kernel::BAND_ROWS;
use super::vector::VectorPath;
use crate::space::matrix::{ColumnMap, ColumnMaps, Link, Links, MapId, Row, Shape};
use crate::store::SharedWords;

/// Pulls bits along links, between rows of one width.
pub struct Puller {
    width: usize,
    maps: ColumnMaps,
    ids: Vec<MapId>,
}

impl Puller {
    /// Each of `maps` is a permutation of the columns: for each, the one that it pulls from.
    pub fn new(width: usize, maps: Vec<Box<[u16]>>) -> Self {
        let mut stored = ColumnMaps::new();
        let ids = stored.add(maps.into_iter().map(|map| ColumnMap::new(map, width)).collect());
        Self { width, maps: stored, ids }
    }

    /// The link to the row `source`, by the map of this number.
    #[inline]
    pub fn link(&self, source: Row, map: usize) -> Link {
        Link { source, map: self.ids[map] }
    }

    /// Adds to each row of `result` what its `followed` links pull from `plane`. There a row begins
    /// at every `spacing` words.
    pub fn pull(
        &self,
        (links, followed): (&Links, &[usize]),
        (plane, spacing): (&[u64], usize),
        result: &mut [u64],
        control: &Control,
    ) -> Result<(), Stop> {
        let rows = result.len() / Shape::stride(self.width);
        let threads = rayon::current_num_threads().min(rows.div_ceil(BAND_ROWS)).max(1);
        let workspaces: Option<Vec<_>> = (0..threads).map(|_| Workspace::new(self.width)).collect();
        let shape = &Shape::uniform(plane.len() / spacing, 64 * spacing);
        let pass = Pass {
            shape: &Shape::uniform(rows, self.width),
            order: None,
            links,
            followed,
            maps: &self.maps,
            sources: Sources { shape, plane, more: &[], fresh: &[] },
            result: &SharedWords::new(result),
            adds: true,
            recorder: None,
        };
        pass.run(&mut workspaces.ok_or(Stop::OutOfMemory)?, VectorPath::detect(), control).map(drop)
    }
}
