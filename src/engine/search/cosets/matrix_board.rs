//! The boards that lay a coset out as the matrix of a puzzle of its own.

use num_bigint::BigUint;
use puzzengine_group::Group;
use puzzengine_model::{Control, Position, Stop};

use super::board::{cheapest, visit_left};
use super::marks::Marks;
use super::subgroup::seen_from;
use super::{Board, BoardKind, Coset, NoCosets};
use crate::engines::{MatrixSearch, Planes, Spreading, VectorPath};
use crate::plan::{Engine, Plan, Task};
use crate::problem::{Moves, Problem};
use crate::space::Symmetries;
use crate::space::matrix::NoMatrix;
use crate::space::sheets::Fibre;

/// A coset as a puzzle of its own.
struct Part {
    fibre: Fibre,
    /// With every cost as 1, and with the true ones.
    plain: Problem,
    priced: Problem,
    group: Group,
    symmetries: Symmetries,
    size: BigUint,
}

pub(super) struct MatrixPlan {
    part: Part,
    plan: Plan,
    pub bytes: u64,
}

impl Part {
    fn new(problem: &Problem, moves: &Moves, coset: &Coset) -> Self {
        let fibre = Fibre::new(&seen_from(problem, &coset.position), &moves.effects);
        let restricted = moves.effects.iter().map(|effect| fibre.puzzle.restrict(effect));
        let moves = cheapest(restricted.zip(moves.costs.iter().flatten().copied()));
        let plain = Problem::plain(fibre.puzzle.clone(), vec![moves.effects.clone()]);
        Self {
            group: Group::new(&fibre.puzzle.twists, &moves.effects),
            symmetries: plain.no_symmetries(),
            priced: Problem { metrics: vec![moves], ..plain.clone() },
            size: coset.size.into(),
            plain,
            fibre,
        }
    }

    fn task<'a>(&'a self, problem: &'a Problem) -> Task<'a> {
        Task::plain(problem, &self.group, &self.symmetries, &self.size)
    }
}

impl MatrixPlan {
    /// The quickest that fits in `room`. `moves` are the subgroup's.
    pub(super) fn new(problem: &Problem, moves: &Moves, coset: &Coset, room: u64) -> Option<Self> {
        (coset.size > 1 && coset.size / 4 <= room).then_some(())?;
        let (part, further_planes) =
            (Part::new(problem, moves, coset), moves.greatest_cost().saturating_sub(1) as u64);
        let bytes = |plan: &Plan| {
            (plan.cost.bytes as u64)
                .saturating_add(plan.plane_bytes().unwrap_or(0).saturating_mul(further_planes))
        };
        let plans = part.task(&part.plain).plans(Some(Engine::Matrix), room).into_iter();
        let plan =
            plans.filter(|it| it.has_exact_planes(coset.size)).find(|it| bytes(it) <= room)?;
        Some(Self { bytes: bytes(&plan), part, plan })
    }

    pub(super) fn board<'a>(
        &'a self,
        kind: BoardKind,
        problem: &'a Problem,
        marks: &'a Marks<'a>,
        (path, control): (VectorPath, &'a Control),
    ) -> Result<impl Board + 'a, NoCosets> {
        let Self { part, plan, .. } = self;
        let matrix = match plan.matrix(&part.task(&part.priced), control) {
            Some(Ok(matrix)) if part.size == matrix.shape.cells().into() => matrix,
            Some(Err(NoMatrix::Stopped(stop))) => return Err(stop.into()),
            _ => return Err(NoCosets::Miscounted),
        };
        let spreading: Box<dyn Spreading> = match kind {
            BoardKind::Matrix => Box::new(MatrixSearch::empty(&part.plain, matrix, path, control)?),
            _ => Box::new(Planes::new(matrix, path, control)?),
        };
        Ok(MatrixBoard { problem, fibre: &part.fibre, spreading, marks, path, control })
    }
}

struct MatrixBoard<'a> {
    problem: &'a Problem,
    fibre: &'a Fibre,
    spreading: Box<dyn Spreading + 'a>,
    marks: &'a Marks<'a>,
    path: VectorPath,
    control: &'a Control,
}

impl Board for MatrixBoard<'_> {
    fn advance(&mut self, level: usize) -> Result<(), Stop> {
        if level > 0 {
            self.spreading.spread()?;
        }
        let (fibre, (matrix, reached)) = (self.fibre, self.spreading.reached());
        let (coloring, slots) = (&fibre.puzzle.coloring, fibre.puzzle.twists.len());
        let cell = |mark: Position| {
            let mark = coloring.canonical(fibre.restrict(&mark)?);
            let cell = matrix.cell(&mark).filter(|&it| !matrix.shape.has(reached, it))?;
            // A numbering may take for granted a law that only the coset's own positions obey.
            (coloring.canonical(matrix.position(cell, slots)) == mark).then_some(cell)
        };
        let mut cells = Vec::new();
        self.marks.positions(level, (self.path, self.control), &cell, &mut |found| {
            // The same cell may come very often.
            if cells.len() + found.len() > cells.capacity() {
                cells.sort_unstable();
                cells.dedup();
            }
            cells.extend(found);
            self.control.hold(size_of_val(&cells[..]) as u64)
        })?;
        self.spreading.mark(cells)
    }

    fn left(&self, most: usize, some: usize, visit: &mut dyn FnMut(Position, bool)) -> bool {
        let ((matrix, reached), inner) = (self.spreading.reached(), &self.fibre.puzzle);
        let position = |cell| {
            let position = inner.expand(&matrix.position(cell, inner.twists.len()));
            self.problem.reduced.coloring.canonical(position)
        };
        visit_left((most, some), |count| matrix.shape.missing(reached, count), position, visit)
    }
}
