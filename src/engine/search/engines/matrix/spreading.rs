//! Searches of a matrix that have no goals, and are given further cells at each level.

use std::collections::VecDeque;

use puzzengine_model::{Control, Stop};

use super::cell_list::CellList;
use super::dense::{Pass, Sources, Workspace};
use super::record::{count_ones, set_bits};
use super::{MatrixSearch, VectorPath};
use crate::engines::Search;
use crate::problem::Problem;
use crate::space::matrix::{Cell, Matrix};
use crate::store::{SharedWords, Words};

/// For a matrix without symmetry, in its one metric.
pub(crate) trait Spreading {
    /// Goes on to the next level.
    fn spread(&mut self) -> Result<(), Stop>;

    /// Adds `cells`, none of which has been reached, to the present level.
    fn mark(&mut self, cells: Vec<Cell>) -> Result<(), Stop>;

    fn reached(&self) -> (&Matrix<'_>, &[u64]);
}

impl<'a> MatrixSearch<'a> {
    pub(crate) fn empty(
        problem: &'a Problem,
        mut matrix: Matrix<'a>,
        path: VectorPath,
        control: &'a Control,
    ) -> Result<Self, Stop> {
        matrix.goals.clear();
        let mut search = Self::new(problem, matrix, path, control)?;
        search.start(0)?;
        search.distances = None;
        Ok(search)
    }
}

impl Spreading for MatrixSearch<'_> {
    fn spread(&mut self) -> Result<(), Stop> {
        if self.newest.cells == 0 { Ok(()) } else { self.advance().map(drop) }
    }

    fn mark(&mut self, mut cells: Vec<Cell>) -> Result<(), Stop> {
        cells.sort_unstable();
        cells.dedup();
        for cell in &cells {
            set_bits(&mut self.reached[self.matrix.shape.words(cell.row)], &[cell.column]);
            self.fresh[cell.row as usize / 64] |= 1 << (cell.row % 64);
        }
        self.reached_cells += cells.len() as u64;
        self.newest.cells += cells.len() as u64;
        if let Some(listed) = self.listed.as_ref().filter(|_| !cells.is_empty()) {
            let fill = |row, columns: &mut Vec<u16>, (): &mut ()| {
                columns.extend_from_slice(listed.columns(row));
                columns.extend(Cell::columns(&cells, row));
            };
            self.listed =
                Some(CellList::build(self.matrix.shape.rows(), None, self.control, fill)?.0);
        }
        Ok(())
    }

    fn reached(&self) -> (&Matrix<'_>, &[u64]) {
        (&self.matrix, &self.reached)
    }
}

/// Keeps a plane for each level that a term can come from, and makes every level with plain passes.
pub(crate) struct Planes<'a> {
    matrix: Matrix<'a>,
    /// The cells within the present level, within the one before, and so on.
    planes: VecDeque<Words>,
    workspaces: Vec<Workspace>,
    path: VectorPath,
    control: &'a Control,
}

impl<'a> Planes<'a> {
    pub(crate) fn new(
        matrix: Matrix<'a>,
        path: VectorPath,
        control: &'a Control,
    ) -> Result<Self, Stop> {
        let (shape, costs) = (&matrix.shape, matrix.metrics[0].costs.iter().copied());
        let planes = (0..=costs.fold(1, usize::max)).map(|_| Words::zeroed(shape.plane_words()));
        let threads = rayon::current_num_threads().min(shape.rows().div_ceil(16));
        let workspaces = (0..threads).map(|_| Workspace::new(shape.max_width()));
        let both = planes.collect::<Option<_>>().zip(workspaces.collect());
        let (planes, workspaces) = both.ok_or(Stop::OutOfMemory)?;
        Ok(Self { matrix, planes, workspaces, path, control })
    }

    /// Adds to the first plane what the `followed` links pull from the one that lies so far `back`.
    fn pull(&mut self, followed: &[usize], back: usize) -> Result<(), Stop> {
        let shape = &self.matrix.shape;
        let (result, earlier) = self.planes.make_contiguous().split_at_mut(1);
        let sources = Sources { shape, plane: &earlier[back - 1], more: &[], fresh: &[] };
        let result = &SharedWords::new(&mut result[0]);
        let pass = Pass::plain(&self.matrix, followed, sources, result);
        pass.run(&mut self.workspaces, self.path, self.control).map(drop)
    }

    fn copy(&mut self, from: usize, to: usize) {
        let planes = self.planes.make_contiguous().get_disjoint_mut([from, to]);
        let [from, to] = planes.expect("they are two planes");
        to.copy_from_slice(from);
    }
}

impl Spreading for Planes<'_> {
    fn spread(&mut self) -> Result<(), Stop> {
        self.planes.rotate_right(1);
        self.copy(1, 0);
        let paid = self.matrix.metrics[0].by_cost().into_iter().filter(|it| it.0 > 0);
        paid.into_iter().try_for_each(|(cost, links)| self.pull(&links, cost))
    }

    fn mark(&mut self, cells: Vec<Cell>) -> Result<(), Stop> {
        for cell in cells {
            set_bits(&mut self.planes[0][self.matrix.shape.words(cell.row)], &[cell.column]);
        }
        let by_cost = self.matrix.metrics[0].by_cost();
        let Some((_, free)) = by_cost.iter().find(|it| it.0 == 0) else { return Ok(()) };
        // No later level pulls from the last plane.
        let (spare, mut before) = (self.planes.len() - 1, 0);
        while std::mem::replace(&mut before, count_ones(&self.planes[0])) != before {
            self.copy(0, spare);
            self.pull(free, spare)?;
        }
        Ok(())
    }

    fn reached(&self) -> (&Matrix<'_>, &[u64]) {
        (&self.matrix, &self.planes[0])
    }
}
