//! The distinct maps of columns that a matrix uses.

use std::borrow::Cow;
use std::hash::BuildHasher;

use bytemuck::{Pod, Zeroable};
use hashbrown::HashTable;
use puzzengine_model::lean::par_map;
use puzzengine_model::{Control, Stop};
use rustc_hash::FxBuildHasher;

use crate::store::fingerprint;

/// Products that would take more than this together are not stored, but made when they are needed.
const MAX_PRODUCT_BYTES: usize = 32 << 20;

/// The number of a column map.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Pod, Zeroable)]
#[repr(transparent)]
pub struct MapId(pub u32);

impl MapId {
    /// A link that is not there.
    pub const NONE: Self = Self(0);
    /// Every column stays, at any width.
    pub const IDENTITY: Self = Self(1);

    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// For each column of a row, the column of the source row that it pulls from.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ColumnMap {
    /// Each is below `source_width` and occurs once, or is [`Self::NO_COLUMN`].
    sources: Box<[u16]>,
    source_width: usize,
    /// If some column pulls from none: the others, as (column, source).
    pairs: Option<Box<[(u16, u16)]>>,
    /// In place of the sources: two permutations, of which the first is done first.
    factors: Option<[MapId; 2]>,
}

impl ColumnMap {
    pub const NO_COLUMN: u16 = u16::MAX;

    pub(crate) fn new(sources: Box<[u16]>, source_width: usize) -> Self {
        let beyond = |found: bool, &source: &u16| found | (usize::from(source) >= source_width);
        let pairs = sources.iter().fold(false, beyond).then(|| {
            let pairs = (0..u16::MAX).zip(sources.iter().copied());
            pairs.filter(|&(_, source)| usize::from(source) < source_width).collect()
        });
        Self { sources, source_width, pairs, factors: None }
    }

    #[inline]
    pub fn sources(&self) -> &[u16] {
        &self.sources
    }

    /// The columns of the row that pulls.
    pub fn width(&self) -> usize {
        if self.factors.is_some() { self.source_width } else { self.sources.len() }
    }

    /// What tells it from other maps in a checkpoint.
    pub(super) fn identity(&self) -> u128 {
        match self.factors {
            Some([first, second]) => fingerprint((first.0, second.0)),
            None => fingerprint(self.sources()),
        }
    }

    pub fn source_width(&self) -> usize {
        self.source_width
    }

    /// `None` if every source is below [`Self::source_width`].
    pub fn pairs(&self) -> Option<&[(u16, u16)]> {
        self.pairs.as_deref()
    }

    /// Those of the [pairs](Self::pairs) whose column is `first` or later.
    #[inline]
    pub fn pairs_from(&self, first: usize) -> &[(u16, u16)] {
        let pairs = self.pairs().unwrap_or_default();
        &pairs[pairs.partition_point(|&(column, _)| usize::from(column) < first)..]
    }

    fn is_identity(&self) -> bool {
        self.source_width == self.sources.len()
            && (0..u16::MAX).zip(&self.sources).all(|(a, &b)| a == b)
    }

    pub(super) fn inverse(&self) -> Self {
        let mut columns = vec![Self::NO_COLUMN; self.source_width];
        for (column, &source) in (0..u16::MAX).zip(&self.sources) {
            if let Some(place) = columns.get_mut(usize::from(source)) {
                *place = column;
            }
        }
        Self::new(columns.into(), self.sources.len())
    }

    fn fingerprint(&self) -> u64 {
        FxBuildHasher.hash_one(&self.sources)
    }
}

/// Column maps, each stored once.
pub struct ColumnMaps {
    maps: Vec<ColumnMap>,
    inverses: Vec<MapId>,
    by_content: HashTable<(u64, MapId)>,
    bytes: u64,
}

impl ColumnMaps {
    pub(crate) fn new() -> Self {
        Self {
            maps: vec![ColumnMap::default(); 2],
            inverses: vec![MapId::NONE, MapId::IDENTITY],
            by_content: HashTable::new(),
            bytes: 0,
        }
    }

    pub(crate) fn len(&self) -> usize {
        self.maps.len()
    }

    /// It has no sources if it is [`MapId::NONE`], [`MapId::IDENTITY`] or a product that is not stored.
    #[inline]
    pub fn get(&self, id: MapId) -> &ColumnMap {
        &self.maps[id.index()]
    }

    /// The same with the sources of such a product.
    #[inline]
    pub fn spelt_out(&self, id: MapId) -> Cow<'_, ColumnMap> {
        self.get(id)
            .factors
            .map_or(Cow::Borrowed(self.get(id)), |factors| Cow::Owned(self.product(factors)))
    }

    #[inline(never)]
    fn product(&self, factors: [MapId; 2]) -> ColumnMap {
        let [first, second] = factors.map(|id| self.get(id).sources());
        let sources = first.iter().map(|&column| second[usize::from(column)]).collect();
        ColumnMap { sources, source_width: second.len(), pairs: None, factors: None }
    }

    #[inline]
    pub fn inverse(&self, id: MapId) -> MapId {
        self.inverses[id.index()]
    }

    /// Appends where `id` takes each of `columns`, if anywhere. In a pass of their own, these
    /// look-ups wait for memory together.
    #[inline(always)]
    pub fn apply_to_all(&self, id: MapId, columns: &[u16], results: &mut Vec<u16>) {
        if id == MapId::IDENTITY {
            return results.extend_from_slice(columns);
        }
        let ColumnMap { sources, pairs, factors, .. } = self.get(id);
        if factors.is_some() {
            return results.extend(columns.iter().filter_map(|&column| self.apply(id, column)));
        }
        let mapped = columns.iter().map(|&column| sources[usize::from(column)]);
        match pairs {
            None => results.extend(mapped),
            Some(_) => results.extend(mapped.filter(|&source| source != ColumnMap::NO_COLUMN)),
        }
    }

    /// Where `id` takes `column`.
    #[inline]
    pub fn apply(&self, id: MapId, column: u16) -> Option<u16> {
        let map = self.get(id);
        if let Some(factors) = map.factors {
            return Some(
                factors.iter().fold(column, |at, &id| self.get(id).sources[usize::from(at)]),
            );
        }
        let source = map.sources.get(usize::from(column)).copied();
        source
            .or((id == MapId::IDENTITY).then_some(column))
            .filter(|&to| to != ColumnMap::NO_COLUMN)
    }

    /// Whether each map of `group` takes `column` to itself or to a later one.
    #[inline]
    pub(crate) fn is_first(&self, group: &[MapId], column: u16) -> bool {
        group.iter().all(|&map| self.apply(map, column) >= Some(column))
    }

    pub(super) fn bytes(&self) -> u64 {
        self.bytes
    }

    /// Adds `maps` and their inverses, and gives the numbers of the former.
    pub(crate) fn add(&mut self, maps: Vec<ColumnMap>) -> Vec<MapId> {
        let ids = self.intern(maps);
        let new = self.inverses.len()..self.maps.len();
        let inverses = self.intern(par_map(&self.maps[new.clone()], ColumnMap::inverse));
        self.inverses.resize(self.maps.len(), MapId::NONE);
        for (index, inverse) in new.zip(inverses) {
            self.inverses[index] = inverse;
            self.inverses[inverse.index()] = MapId(index as u32);
        }
        ids
    }

    /// The same for the product of each of `pairs`, which are stored permutations of one width.
    pub(super) fn add_products(
        &mut self,
        pairs: &[[MapId; 2]],
        control: &Control,
    ) -> Result<Vec<MapId>, Stop> {
        let source_width = pairs.first().map_or(0, |pair| self.get(pair[0]).source_width);
        let (stored, each) = (4 * source_width * pairs.len(), 2 * size_of::<ColumnMap>());
        if stored <= MAX_PRODUCT_BYTES {
            control.hold(self.bytes + stored as u64)?;
            return Ok(self.add(par_map(pairs, |&pair| self.product(pair))));
        }
        self.bytes += (2 * each * pairs.len()) as u64;
        control.hold(self.bytes)?;
        let add = |&[first, second]: &[MapId; 2]| {
            let (id, undone) =
                (self.maps.len() as u32, [self.inverse(second), self.inverse(first)]);
            let product = |factors| ColumnMap {
                source_width,
                factors: Some(factors),
                ..ColumnMap::default()
            };
            self.maps.extend([[first, second], undone].map(product));
            self.inverses.extend([MapId(id + 1), MapId(id)]);
            MapId(id)
        };
        Ok(pairs.iter().map(add).collect())
    }

    fn intern(&mut self, maps: Vec<ColumnMap>) -> Vec<MapId> {
        let fingerprints = par_map(&maps, ColumnMap::fingerprint);
        let id = |(map, fingerprint): (ColumnMap, u64)| {
            if map.is_identity() {
                return MapId::IDENTITY;
            }
            let same = |&(_, id): &(u64, MapId)| self.maps[id.index()] == map;
            let entry = self.by_content.entry(fingerprint, same, |&(fingerprint, _)| fingerprint);
            let stored = entry.or_insert_with(|| {
                let pairs = map.pairs().map_or(0, size_of_val);
                self.bytes +=
                    (size_of_val(map.sources()) + pairs + 3 * size_of::<ColumnMap>()) as u64;
                self.maps.push(map);
                (fingerprint, MapId(self.maps.len() as u32 - 1))
            });
            stored.get().1
        };
        maps.into_iter().zip(fingerprints).map(id).collect()
    }
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;

    use super::*;

    #[test]
    fn products_that_are_not_stored_do_the_same() {
        const WIDTH: usize = 3000;
        let (rng, mut maps) = (&mut fastrand::Rng::with_seed(1), ColumnMaps::new());
        let shuffled = |_| {
            let mut sources = (0..WIDTH as u16).collect_vec();
            rng.shuffle(&mut sources);
            ColumnMap::new(sources.into(), WIDTH)
        };
        let ids = maps.add((0..60).map(shuffled).collect());
        let pairs = ids.iter().cartesian_product(&ids).map(|(&a, &b)| [a, b]).collect_vec();
        let products = maps.add_products(&pairs, &Control::default()).unwrap();
        for ([first, second], product) in pairs.into_iter().zip(products).step_by(97) {
            assert!(maps.get(product).sources().is_empty());
            let (column, mut applied) = (rng.u16(..WIDTH as u16), Vec::new());
            let expected = maps.apply(second, maps.apply(first, column).unwrap()).unwrap();
            maps.apply_to_all(product, &[column], &mut applied);
            assert_eq!(applied, [expected]);
            assert_eq!(maps.spelt_out(product).sources()[usize::from(column)], expected);
            assert_eq!(maps.apply(maps.inverse(product), expected), Some(column));
        }
    }
}
