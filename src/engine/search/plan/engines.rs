//! Sets up the engine that a plan names.

use std::sync::LazyLock;

use num_traits::ToPrimitive;
use puzzengine_model::{Control, Stop};

use super::cost::Form;
use super::{Method, Plan, Task};
use crate::engines::{
    FrontierSearch, HashSearch, Journal, KeyedSearch, KeyedTables, MatrixSearch, Storage,
    StreamedSearch, TableSearch, TwoBitSearch, USUAL_POSITIONS, VectorPath,
};
use crate::space::Symmetries;
use crate::space::matrix::{Matrix, NoMatrix, Views};
use crate::store::Alone;

/// Why an engine was not set up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NotStarted {
    Stopped(Stop),
    /// Its layout disagrees with the count from the group.
    Miscounted,
}

impl From<Stop> for NotStarted {
    fn from(stop: Stop) -> Self {
        Self::Stopped(stop)
    }
}

impl Plan {
    /// For one process that keeps no files.
    pub fn set_up<'a>(
        &self,
        task: &Task<'a>,
        path: VectorPath,
        control: &'a Control,
    ) -> Result<Box<dyn TableSearch + 'a>, NotStarted> {
        static IN_MEMORY: LazyLock<Storage> = LazyLock::new(|| Storage::new(&Alone));
        self.set_up_at(&IN_MEMORY, task, path, control)
    }

    /// With several ranks, all set up a matrix together, and only the first sets up another engine.
    pub(crate) fn set_up_at<'a>(
        &self,
        storage: &'a Storage<'a>,
        task: &Task<'a>,
        path: VectorPath,
        control: &'a Control,
    ) -> Result<Box<dyn TableSearch + 'a>, NotStarted> {
        let &Task { problem, symmetries, .. } = task;
        let journal = |symmetries: &Symmetries| {
            Journal::open(storage, problem, (self.engine().name(), symmetries.order()))
        };
        let matrix = match &self.method {
            Method::Pieces(_) | Method::Slots(_) => self.matrix(task, control).expect("it has one"),
            Method::TwoBit(indexing) => {
                let mut search = TwoBitSearch::new(problem, indexing.clone(), control)?;
                search.journal = journal(symmetries);
                return Ok(Box::new(search));
            }
            Method::Frontier { is_symmetric } => {
                let symmetries = if *is_symmetric { symmetries } else { &problem.no_symmetries() };
                let mut search = FrontierSearch::new(problem, symmetries, control);
                search.journal = journal(symmetries);
                return Ok(Box::new(search));
            }
            Method::Hash => return Ok(Box::new(HashSearch::new(problem, control))),
            Method::Keyed => {
                let mut search = KeyedSearch::new(problem.clone(), control);
                search.most = if task.is_capped(control) { USUAL_POSITIONS } else { u64::MAX };
                let mut search = KeyedTables::new(search);
                search.journal = journal(symmetries);
                return Ok(Box::new(search));
            }
        };
        let matrix = storage.agree(match matrix {
            Ok(matrix) => Ok(matrix),
            Err(NoMatrix::Stopped(stop)) => Err(stop),
            Err(NoMatrix::Miscounted) => return Err(NotStarted::Miscounted),
        })?;
        Ok(match self.cost.form {
            Form::Planes => Box::new(MatrixSearch::new(problem, matrix, path, control)?),
            Form::Layers | Form::ComputedLinks => {
                Box::new(StreamedSearch::new(problem, matrix, path, control, storage)?)
            }
        })
    }

    /// Whether it is a matrix of whole planes in memory, with a cell for each of so many `positions`
    /// and no other.
    pub(crate) fn has_exact_planes(&self, positions: u64) -> bool {
        self.cost.form == Form::Planes
            && match &self.method {
                Method::Pieces(_) => true,
                Method::Slots(cut) => cut.size.cells.round() as u64 == positions,
                _ => false,
            }
    }

    /// `None` for the other engines.
    pub(crate) fn matrix<'a>(
        &self,
        task: &Task<'a>,
        control: &Control,
    ) -> Option<Result<Matrix<'a>, NoMatrix>> {
        let &Task { problem, group, symmetries, sheets, .. } = task;
        let stores_links = self.cost.form != Form::ComputedLinks;
        Some(match &self.method {
            Method::Pieces(sized) => match sheets {
                Some(sheets) => {
                    let views = Views::new(sheets.fibre(), &sized.split);
                    Matrix::of_sheet_pieces(views, sheets, symmetries, stores_links, control)
                }
                None => {
                    let views = Views::new(&problem.reduced, &sized.split);
                    let size = [sized.row_values as usize, sized.width];
                    Matrix::of_pieces(
                        views,
                        problem,
                        (group, symmetries),
                        size,
                        stores_links,
                        control,
                    )
                }
            },
            Method::Slots(cut) => match sheets {
                Some(sheets) => Matrix::of_sheet_slots(sheets, &cut.split, symmetries, control),
                None => {
                    let positions = task.positions.to_u64().unwrap_or(u64::MAX);
                    let asked = (&*problem.metrics, &*problem.goals);
                    let mut symmetries = cut.split.symmetries(symmetries);
                    symmetries.truncate(cut.symmetries.get());
                    Matrix::of_slots(
                        &problem.reduced,
                        &cut.split,
                        asked,
                        symmetries,
                        positions,
                        control,
                    )
                }
            },
            _ => return None,
        })
    }
}
