//! Orders the rows of a dense pass so that a band needs few column maps.
//!
//! A band pays for each different map among the links of one pull. With many symmetries or
//! recolorings no order suits all links at once. Then each link gets a pass and an order of its
//! own, at the price of transposing the result back each time.

use itertools::Itertools;
use puzzengine_model::Stop;
use puzzengine_model::lean::par_map;
use rayon::prelude::*;

use super::dense::Pass;
use super::kernel::BAND_ROWS;
use super::record::Tally;
use super::row_order::{RowOrder, TASK_ROWS};
use crate::space::matrix::{Link, Links, MapId, Row, likeness};

/// One more pass costs a row as much as so many more maps in a pull.
const PASS_COST: usize = 14;
const SAMPLED_BANDS: usize = 16;

/// Some of each row's links, with the rows in an order that suits them.
pub(super) struct Stage {
    pub order: RowOrder,
    pub links: Links,
    all: Vec<usize>,
}

/// The links of some rows, as a function of the row and the link's number.
pub(super) struct LinkTable<F> {
    pub rows: usize,
    pub per_row: usize,
    /// How many column maps there are.
    pub maps: usize,
    pub link: F,
}

impl<F: Fn(Row, usize) -> Link + Sync> LinkTable<F> {
    /// One stage for `links`. `None` if the operating system refuses the memory.
    pub(super) fn stage(&self, links: &[usize]) -> Option<Stage> {
        let key = |row: Row| {
            let later = links[1..].iter().map(|&link| (self.link)(row, link).map.0);
            likeness((self.link)(row, links[0]).map.index(), self.maps, later)
        };
        let order = RowOrder::sorted_by_key(self.rows, key);
        let mut table = Links::new(self.rows, links.len())?;
        table.all_mut().par_chunks_mut(links.len()).zip(&*order).with_min_len(TASK_ROWS).for_each(
            |(places, &row)| {
                places
                    .iter_mut()
                    .zip(links)
                    .for_each(|(place, &link)| *place = (self.link)(row, link));
            },
        );
        Some(Stage { order, links: table, all: (0..links.len()).collect() })
    }

    /// A stage for each link, if that is faster than one pass in which `row_at` gives the order.
    pub(super) fn separate_stages(&self, row_at: impl Fn(usize) -> Row) -> Option<Vec<Stage>> {
        let bands = self.rows.div_ceil(BAND_ROWS);
        let sampled = (0..bands).step_by(bands.div_ceil(SAMPLED_BANDS)).collect_vec();
        let (mut together, mut apart) = (0, 0);
        for link in 0..self.per_row {
            let maps_of = |&band: &usize| {
                let maps = (band * BAND_ROWS..self.rows)
                    .take(BAND_ROWS)
                    .map(|place| (self.link)(row_at(place), link).map);
                maps.filter(|&map| map > MapId::IDENTITY).sorted_unstable().dedup().collect_vec()
            };
            let maps = sampled.iter().flat_map(maps_of).collect_vec();
            together += maps.len();
            apart += (PASS_COST + 1) * sampled.len()
                + maps.iter().unique().count() * sampled.len() / bands;
        }
        (apart < together + PASS_COST * sampled.len() && self.per_row > 1)
            .then(|| par_map(0..self.per_row, |link| self.stage(&[link])).into_iter().collect())?
    }

    /// The most that separate stages hold.
    pub(super) fn separate_bytes(&self) -> u64 {
        (self.rows * (12 * self.per_row + 16 * rayon::current_num_threads().min(self.per_row)))
            as u64
    }
}

impl Stage {
    /// `pass` with this stage's links, for rows that are numbered in its order.
    pub(super) fn in_place_of<'a>(&'a self, pass: Pass<'a>) -> Pass<'a> {
        Pass { links: &self.links, followed: &self.all, ..pass }
    }

    pub(super) fn bytes(&self) -> u64 {
        self.links.bytes() + size_of_val(&*self.order) as u64
    }
}

/// Does the work of `whole` in `stages`, each of which is given to `run`.
pub(super) fn run_stages(
    stages: &[Stage],
    whole: Pass,
    run: &mut impl FnMut(Pass) -> Result<Tally, Stop>,
) -> Result<Tally, Stop> {
    stages.iter().enumerate().try_fold(Tally::default(), |_, (index, stage)| {
        let recorder = whole.recorder.filter(|_| index + 1 == stages.len());
        run(Pass {
            order: Some(&stage.order),
            adds: index > 0,
            recorder,
            ..stage.in_place_of(whole)
        })
    })
}
