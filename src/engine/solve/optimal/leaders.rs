//! Starts that a symmetry relates lie equally far from the goals, so the first of them, their
//! *leader*, can show for all that a length is too short. The cases of a stage are full of those.

use itertools::Itertools;
use puzzengine_model::lean::par_map;
use rustc_hash::FxHashMap;

use super::Optimal;

/// Leaders are looked for once a start's walk takes so many nanoseconds for each slot.
const WALK_NANOSECONDS_PER_SLOT: f64 = 2e4;

impl Optimal {
    /// For each of `starts`, the number of its leader in a round of `length`.
    pub(super) fn leaders(&self, length: usize, starts: &[&[u64]]) -> Vec<usize> {
        let least = WALK_NANOSECONDS_PER_SLOT * self.reduced.twists.len() as f64;
        let is_slow = self.costs.is_frozen || self.last_walk(length) > least;
        if starts.len() == 1 || !is_slow {
            return (0..starts.len()).collect();
        }
        let (symmetries, packing) = (
            self.symmetries.get_or_init(|| self.subject().symmetries()),
            self.move_table.packing(),
        );
        let least_image = |&key: &&[u64]| {
            let position = packing.unpack(key);
            symmetries.iter().map(|it| self.move_table.key(it.apply(&position))).min()
        };
        let mut firsts = FxHashMap::default();
        let images = par_map(starts, least_image).into_iter().enumerate();
        images.map(|(number, image)| *firsts.entry(image).or_insert(number)).collect_vec()
    }
}
