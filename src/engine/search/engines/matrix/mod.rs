//! The bit-matrix search: one bit for each position, moved 256 rows at a time.
//!
//! A plane holds the cells within `d` terms. Each level is done in the cheapest of three ways:
//! spreading from a list of the newest cells, a dense pass over all rows into a second plane, or
//! testing a list of the cells that are still missing.

mod cell_list;
mod cycles;
mod dense;
mod kernel;
mod level;
mod listing;
mod memory;
mod puller;
mod record;
mod row_order;
mod schedule;
mod sparse;
mod spreading;
mod stabilisers;
mod stages;
mod streamed;
mod unions;
mod vector;

#[cfg(feature = "testing")]
mod sheet_trials;
#[cfg(feature = "testing")]
mod trials;

pub use memory::{MatrixSize, comfortable_bytes};
pub use puller::Puller;
pub(crate) use spreading::{Planes, Spreading};
pub use streamed::{LIST_DENSITY, StreamSize, StreamedSearch, Streaming};
pub use unions::power_families;
pub use vector::VectorPath;
#[cfg(feature = "testing")]
pub use {
    sheet_trials::assert_sheets_agree,
    streamed::trials::{assert_ranks_stop_together, assert_streams_agree},
    trials::assert_splits_agree,
};

/// The kernel, for those who lay out their own bits.
pub(crate) mod parts {
    pub(crate) use super::cell_list::for_each_bit;
    pub(crate) use super::dense::add;
    pub(crate) use super::kernel::{BAND_ROWS, Lookahead, RowAddresses, rows_to_columns};
    pub(crate) use super::vector::{Bits, Kernel, Vector, VectorPath};
}

use puzzengine_model::lean::par_map;
use puzzengine_model::{Control, Position, Stop};

use super::Search;
use crate::engines::Census;
use crate::engines::TableSearch;
use crate::problem::Problem;
use crate::space::matrix::{Cell, Matrix, Row};
use crate::store::Words;
use cell_list::{CellList, push_columns};
use dense::Workspace;
use level::{LinkMix, Way};
use record::{Distances, Tally};
use schedule::Schedule;
use stabilisers::Stabilisers;

/// A search over the cells of a matrix.
pub struct MatrixSearch<'a> {
    problem: &'a Problem,
    matrix: Matrix<'a>,
    size: MatrixSize,
    control: &'a Control,
    path: VectorPath,
    workspaces: Vec<Workspace>,
    /// The cells within `depth` terms.
    reached: Words,
    /// After a dense level, the cells within one term fewer.
    earlier: Words,
    /// The newest level, unless it is the difference of the two planes.
    listed: Option<CellList>,
    /// A bit for each row that has a cell of the newest level.
    fresh: Vec<u64>,
    link_mix: LinkMix,
    metric: usize,
    two_way: bool,
    depth: usize,
    reached_cells: u64,
    newest: Tally,
    schedule: Schedule,
    distances: Option<Distances>,
    first_distances: Option<Distances>,
    /// Lets a test choose the way of each level.
    choose_way: fn(&Self) -> Way,
}

impl<'a> MatrixSearch<'a> {
    pub fn new(
        problem: &'a Problem,
        matrix: Matrix<'a>,
        path: VectorPath,
        control: &'a Control,
    ) -> Result<Self, Stop> {
        let shape = &matrix.shape;
        let size = MatrixSize {
            rows: shape.rows() as u64,
            cells: shape.cells(),
            plane_bytes: 8 * shape.plane_words() as u64,
            max_width: shape.max_width(),
        };
        if matrix.bytes() + size.working_bytes() > control.room() {
            return Err(Stop::OutOfMemory);
        }
        let plane = || Words::filled_in(shape.plane_words()).ok_or(Stop::OutOfMemory);
        let workspaces: Option<_> =
            (0..size.workspaces()).map(|_| Workspace::new(size.max_width)).collect();
        Ok(Self {
            workspaces: workspaces.ok_or(Stop::OutOfMemory)?,
            reached: plane()?,
            earlier: plane()?,
            problem,
            matrix,
            size,
            control,
            path,
            listed: None,
            fresh: Vec::new(),
            link_mix: LinkMix::default(),
            metric: 0,
            two_way: false,
            depth: 0,
            reached_cells: 0,
            newest: Tally::default(),
            schedule: Schedule::Plain,
            distances: None,
            first_distances: None,
            choose_way: Self::cheapest_way,
        })
    }

    /// Whether the present metric's distances are needed for a joint table.
    fn must_keep_distances(&self) -> bool {
        self.problem.metrics.len() > 1 && self.metric == 0
    }

    fn held_bytes(&self) -> u64 {
        let planes: usize =
            self.distances.iter().chain(&self.first_distances).map(|kept| kept.planes.len()).sum();
        self.matrix.bytes()
            + self.size.working_bytes()
            + planes as u64 * self.size.plane_bytes
            + self.schedule.bytes()
    }

    /// The bytes left for what the search could do without.
    fn spare_bytes(&self) -> u64 {
        let positions = self.size.cells * self.matrix.symmetries.len() as u64;
        let first =
            if self.must_keep_distances() { &self.distances } else { &self.first_distances };
        let comfortable =
            comfortable_bytes(positions, first.as_ref().map_or(0, |kept| kept.planes.len()));
        comfortable.min(self.control.room()).saturating_sub(self.held_bytes())
    }

    /// Gives the distances as many planes as `distance` needs, or else gives them up.
    fn make_room_for(&mut self, distance: usize) {
        let Some(kept) = &self.distances else { return };
        if kept.code(distance) >> kept.planes.len() == 0 {
            return;
        }
        let fits = if self.must_keep_distances() {
            if self.held_bytes() + self.size.plane_bytes > self.control.room() {
                self.schedule = Schedule::Plain;
            }
            self.held_bytes() + self.size.plane_bytes <= self.control.room()
        } else {
            self.size.plane_bytes <= self.spare_bytes()
        };
        match (fits.then(|| Words::filled_in(self.reached.len())).flatten(), &mut self.distances) {
            (Some(plane), Some(kept)) => kept.planes.push(plane),
            _ => self.distances = None,
        }
    }

    fn count_newest(&self, row: Row) -> u64 {
        match &self.listed {
            Some(listed) => listed.columns(row).len() as u64,
            None => {
                let words = self.matrix.shape.words(row);
                let both = self.reached[words.clone()].iter().zip(&self.earlier[words]);
                both.map(|(now, before)| u64::from((now & !before).count_ones())).sum()
            }
        }
    }

    fn push_newest(&self, row: Row, columns: &mut Vec<u16>) {
        if let Some(listed) = &self.listed {
            columns.extend_from_slice(listed.columns(row));
        } else {
            let words = self.matrix.shape.words(row);
            let both = self.reached[words.clone()].iter().zip(&self.earlier[words]);
            push_columns(both.map(|(now, before)| now & !before), columns);
        }
    }
}

impl Search for MatrixSearch<'_> {
    fn start(&mut self, metric: usize) -> Result<(), Stop> {
        if metric > 0 {
            self.first_distances = Some(self.distances.take().ok_or(Stop::OutOfMemory)?);
            self.reached.clear();
        }
        (self.metric, self.depth, self.reached_cells, self.schedule) =
            (metric, 0, 0, Schedule::Plain);
        let terms = &self.problem.metrics[metric].effects;
        self.schedule = Schedule::new(&self.matrix, metric, terms, self.spare_bytes());
        self.link_mix = LinkMix::of(&self.matrix, metric);
        self.two_way = self.matrix.metrics[metric].two_way;
        let modulo_three = self.two_way && !self.must_keep_distances();
        self.distances = Some(Distances { planes: Vec::new(), modulo_three });
        self.level(Way::Solved).map(drop)
    }

    fn advance(&mut self) -> Result<u64, Stop> {
        if self.reached_cells == self.size.cells {
            return Ok(0);
        }
        self.depth += 1;
        self.make_room_for(self.depth);
        self.level((self.choose_way)(self))
    }

    fn may_lie_at(&self, position: &Position, distance: usize) -> Option<bool> {
        let (kept, shape) = (self.distances.as_ref()?, &self.matrix.shape);
        let cell = self.matrix.cell(position)?;
        Some(shape.has(&self.reached, cell) && kept.code_at(shape, cell) == kept.code(distance))
    }
}

impl TableSearch for MatrixSearch<'_> {
    fn newest_by_first_distance(&self) -> Vec<u64> {
        self.newest.by_first_distance.clone()
    }

    fn newest_positions(&self, first_distance: Option<usize>, limit: usize) -> Vec<Position> {
        listing::least_positions(
            &self.matrix,
            &self.problem.reduced.coloring,
            limit,
            |row, columns| {
                self.push_newest(row, columns);
                if let (Some(wanted), Some(first)) = (first_distance, &self.first_distances) {
                    columns.retain(|&column| {
                        first.code_at(&self.matrix.shape, Cell { row, column }) == wanted
                    });
                }
            },
        )
    }

    fn newest_stabilisers(&self, census: &Census) -> u64 {
        const TASK_ROWS: usize = 256;
        let (stabilisers, rows) = (
            Stabilisers::new(&self.matrix, census, &self.problem.reduced),
            self.matrix.shape.rows(),
        );
        let of_row = |row: Row| {
            stabilisers.of_row(row, self.count_newest(row), || {
                let mut columns = Vec::new();
                self.push_newest(row, &mut columns);
                columns
            })
        };
        let of_task =
            |first: usize| (first..rows).take(TASK_ROWS).map(|row| of_row(row as Row)).sum::<u64>();
        par_map((0..rows).step_by(TASK_ROWS), of_task).into_iter().sum()
    }
}
