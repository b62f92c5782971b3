//! Chooses the way to do a level, and does it.

use itertools::Itertools;
use puzzengine_model::Stop;

use super::MatrixSearch;
use super::cell_list::CellList;
use super::dense::{Pass, Sources};
use super::record::{Recorder, Tally, set_bits};
use super::sparse::Sparse;
use crate::space::matrix::Cell;
use crate::space::matrix::{MapId, Matrix, Row};
use crate::store::SharedWords;

/// Following one link from one listed cell takes as long as following it from so many in a dense
/// pass.
const SPREAD_COST: f64 = 280.0;
const FILL_IN_COST: f64 = 700.0;
const SAMPLED_ROWS: usize = 251;

/// What a usual row has in one metric.
#[derive(Clone, Copy, Default)]
pub(super) struct LinkMix {
    /// The links that are there, and those of them that do not keep the columns.
    links: f64,
    mapped: f64,
}

impl LinkMix {
    pub(super) fn of(matrix: &Matrix, metric: usize) -> Self {
        let rows = (0..SAMPLED_ROWS).map(|nth| (nth * matrix.shape.rows() / SAMPLED_ROWS) as Row);
        let links = rows.cartesian_product(&matrix.metrics[metric].links);
        let maps = links.map(|(row, &link)| matrix.links.of(row)[link].map);
        let beyond = |least: MapId| {
            maps.clone().filter(|&map| map > least).count() as f64 / SAMPLED_ROWS as f64
        };
        Self { links: beyond(MapId::NONE), mapped: beyond(MapId::IDENTITY) }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Way {
    /// Level 0.
    Solved,
    Spread,
    Dense,
    FillIn,
}

impl MatrixSearch<'_> {
    pub(super) fn cheapest_way(&self) -> Way {
        let LinkMix { links, mapped } = self.link_mix;
        let (newest, missing) = (self.newest.cells, self.size.cells - self.reached_cells);
        let pulls = self.schedule.pulls(links, mapped);
        let fits = |cells: u64| cells <= self.size.list_capacity();
        let spread = newest as f64 * links;
        let ways = [
            (Way::Dense, Some(self.size.plane_bytes as f64 * 8.0 * (pulls + 2.0))),
            (
                Way::Spread,
                fits(newest + missing.min(spread as u64)).then_some(spread * SPREAD_COST),
            ),
            (
                Way::FillIn,
                (fits(missing) && self.matrix.exact)
                    .then(|| missing as f64 * links.min(4.0) * FILL_IN_COST),
            ),
        ];
        ways.into_iter()
            .filter_map(|(way, cost)| Some((way, cost?)))
            .min_by(|a, b| a.1.total_cmp(&b.1))
            .map_or(Way::Dense, |(way, _)| way)
    }

    /// Finds the level at `self.depth`, and gives its number of positions.
    pub(super) fn level(&mut self, way: Way) -> Result<u64, Stop> {
        let newest = match way {
            Way::Spread if self.listed.is_none() => {
                let fill =
                    |row, columns: &mut Vec<u16>, (): &mut ()| self.push_newest(row, columns);
                Some(CellList::build(self.matrix.shape.rows(), None, self.control, fill)?.0)
            }
            _ => self.listed.take().filter(|_| way == Way::Spread),
        };
        let (matrix, control) = (&self.matrix, self.control);
        let (shape, followed) = (&matrix.shape, matrix.metrics[self.metric].links.as_slice());
        let recorder = &Recorder::new(
            shape,
            &matrix.weights,
            self.depth,
            self.distances.as_mut(),
            self.first_distances.as_ref(),
        );
        let touched = match way {
            Way::Spread => self.newest.cells * followed.len() as u64,
            Way::FillIn => self.size.cells - self.reached_cells,
            Way::Solved | Way::Dense => 0,
        };
        let is_busy = touched > self.size.plane_bytes / 64;
        let sparse = Sparse { matrix, followed, recorder, is_busy, two_way: self.two_way, control };
        let listed = |(list, tally): (CellList, Tally)| (Some(list), tally);

        (self.listed, self.newest) = match (way, newest) {
            (_, Some(newest)) => listed(sparse.spread(&newest, &mut self.reached)?),
            (Way::FillIn, _) => listed(sparse.fill_in(&mut self.reached)?),
            (Way::Solved, _) => {
                for goal in &matrix.goals {
                    set_bits(&mut self.reached[shape.words(goal.row)], &[goal.column]);
                }
                listed(
                    sparse
                        .list(None, |row, found| found.extend(Cell::columns(&matrix.goals, row)))?,
                )
            }
            (Way::Dense | Way::Spread, None) => {
                std::mem::swap(&mut self.reached, &mut self.earlier);
                let fresh = std::mem::take(&mut self.fresh);
                let sources = Sources { shape, plane: &self.earlier, more: &[], fresh: &fresh };
                let result = &SharedWords::new(&mut self.reached);
                let plain = Pass::plain(matrix, followed, sources, result);
                let plain = Pass { adds: false, recorder: Some(recorder), ..plain };
                let run = |pass: Pass| pass.run(&mut self.workspaces, self.path, control);
                (None, self.schedule.run(plain, run)?)
            }
        };
        self.fresh = recorder.fresh_rows();
        self.reached_cells += self.newest.cells;
        Ok(self.newest.positions)
    }
}
