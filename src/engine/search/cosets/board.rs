//! What holds one coset while its marks spread, and the choice among the kinds.

use std::ops::ControlFlow;
use std::sync::Mutex;

use itertools::Itertools;
use num_bigint::BigUint;
use puzzengine_group::Group;
use puzzengine_model::lean::LeanSorted;
use puzzengine_model::{Control, Position, Stop};

use super::marks::Marks;
use super::subgroup::{Subgroup, seen_from};
use super::zigzag::{Layout, Zigzag};
use super::{Coset, NoCosets};
use crate::engines::{DijkstraSearch, MatrixSearch, Planes, Spreading, VectorPath};
use crate::keys::{KeySet, Packing};
use crate::plan::{Engine, Plan, Task};
use crate::problem::{Moves, Problem};
use crate::space::Symmetries;
use crate::space::matrix::NoMatrix;
use crate::space::sheets::Fibre;
use crate::store::Words;

/// Up to so many positions, keys are quicker than laying out a matrix.
const FEW_POSITIONS: u64 = 2000;
/// What a key takes in its search, besides its set.
const KEY_BYTES: u64 = 40;

/// A coset's positions, of which some have been reached. All kinds reach the same ones.
pub trait Board {
    /// Levels come in order, from 0.
    fn advance(&mut self, level: usize) -> Result<(), Stop>;

    /// Whether at `most` so many positions have not been reached. `visit` is told that too, and gets all
    /// of them if so, and otherwise up to `some`. They are in their canonical recoloring.
    fn left(&self, most: usize, some: usize, visit: &mut dyn FnMut(Position, bool)) -> bool;
}

/// [`Board::left`], where `missing` gives the first so many and `position` tells what each is.
pub(super) fn visit_left<T>(
    (most, some): (usize, usize),
    missing: impl FnOnce(usize) -> Vec<T>,
    position: impl Fn(T) -> Position,
    visit: &mut dyn FnMut(Position, bool),
) -> bool {
    let missing = missing(most.saturating_add(1));
    let is_all = missing.len() <= most;
    missing
        .into_iter()
        .take(if is_all { most } else { some })
        .for_each(|it| visit(position(it), is_all));
    is_all
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BoardKind {
    /// A bit for each cycle of two moves.
    Zigzag,
    /// The matrix's own search, for terms that each cost 1.
    Matrix,
    /// A plane of the matrix for each cost, with plain dense passes.
    Planes,
    /// Dijkstra's search.
    Keys,
}

impl BoardKind {
    /// What it keeps, in words.
    pub fn name(self) -> &'static str {
        match self {
            Self::Zigzag => "a bit for each cycle of two moves",
            Self::Matrix => "a bit matrix",
            Self::Planes => "a plane of bits for each cost",
            Self::Keys => "a list of positions",
        }
    }
}

/// What the boards of one subgroup share.
pub(super) struct Boards {
    layout: Option<Layout>,
    /// The memory of the zigzags that have ended. Fresh pages take far longer than clearing these.
    pool: Mutex<Vec<Words>>,
    /// The subgroup's terms that do something, each at its least cost.
    moves: Moves,
}

/// A kind of board that suits a coset and fits.
pub(super) struct Choice {
    pub kind: BoardKind,
    pub bytes: u64,
    matrix: Option<Box<(Part, Plan)>>,
}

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

impl Boards {
    pub(super) fn new(problem: &Problem, subgroup: &Subgroup) -> Self {
        let costs = subgroup.terms.iter().map(|&term| problem.metrics[0].cost(term) as u32);
        let moves = cheapest(subgroup.effects.iter().cloned().zip(costs));
        Self { layout: Layout::new(problem, subgroup), pool: Mutex::default(), moves }
    }

    pub(super) fn zigzag(&self) -> Option<&Layout> {
        self.layout.as_ref()
    }

    /// Those for `coset` that fit in `room`, the quickest first.
    pub(super) fn choices<'a>(
        &'a self,
        problem: &'a Problem,
        coset: &'a Coset,
        room: u64,
    ) -> impl Iterator<Item = Choice> + 'a {
        use BoardKind::{Keys, Matrix, Planes, Zigzag as Zig};
        let order = if coset.size <= FEW_POSITIONS {
            [Keys, Zig, Matrix, Planes]
        } else {
            [Zig, Matrix, Planes, Keys]
        };
        order.into_iter().filter_map(move |kind| self.choice(kind, problem, coset, room))
    }

    pub(super) fn choice(
        &self,
        kind: BoardKind,
        problem: &Problem,
        coset: &Coset,
        room: u64,
    ) -> Option<Choice> {
        let is_unit = self.moves.costs.iter().flatten().all(|&cost| cost == 1);
        let (bytes, matrix) = match kind {
            BoardKind::Zigzag => (Zigzag::bytes(self.layout.as_ref()?, coset)?, None),
            BoardKind::Keys => {
                let words =
                    Packing::new(&problem.reduced.coloring, &problem.reduced.components).words();
                (coset.size.saturating_mul(2 * KeySet::bytes_each(words) + KEY_BYTES), None)
            }
            BoardKind::Matrix if !is_unit => return None,
            _ if coset.size / 4 > room || coset.size == 1 => return None,
            BoardKind::Matrix | BoardKind::Planes => {
                let part = Part::new(problem, &self.moves, coset);
                let further = self.moves.greatest_cost().saturating_sub(1) as u64;
                let bytes = |plan: &Plan| {
                    (plan.cost.bytes as u64)
                        .saturating_add(plan.plane_bytes().unwrap_or(0).saturating_mul(further))
                };
                let plans = part.task(&part.plain).plans(Some(Engine::Matrix), room).into_iter();
                let plan = plans
                    .filter(|it| it.has_exact_planes(coset.size))
                    .find(|it| bytes(it) <= room)?;
                (bytes(&plan), Some(Box::new((part, plan))))
            }
        };
        (bytes <= room).then_some(Choice { kind, bytes, matrix })
    }

    /// Spreads `marks`, and shows `watch` each level that has them all.
    pub(super) fn spread(
        &self,
        problem: &Problem,
        choice: &Choice,
        (coset, marks): (&Coset, &Marks),
        (path, control): (VectorPath, &Control),
        watch: &mut dyn FnMut(usize, &dyn Board) -> ControlFlow<()>,
    ) -> Result<(), NoCosets> {
        let pool = || self.pool.lock().expect("no thread has panicked");
        let mut memory = pool().pop().filter(|_| choice.kind == BoardKind::Zigzag);
        let mut board: Box<dyn Board> = match (choice.kind, &self.layout, choice.matrix.as_deref())
        {
            (BoardKind::Zigzag, Some(layout), _) => Box::new(Zigzag::new(
                problem,
                layout,
                (coset, marks),
                &mut memory,
                (path, control),
            )?),
            (kind, _, Some((part, plan))) => {
                let matrix =
                    plan.matrix(&part.task(&part.priced), control).expect("it is a matrix's plan");
                let matrix = matrix.map_err(|error| match error {
                    NoMatrix::Stopped(stop) => NoCosets::Stopped(stop),
                    NoMatrix::Miscounted => NoCosets::Miscounted,
                })?;
                (matrix.shape.cells() == coset.size).then_some(()).ok_or(NoCosets::Miscounted)?;
                let spreading: Box<dyn Spreading> = match kind {
                    BoardKind::Matrix => {
                        Box::new(MatrixSearch::empty(&part.plain, matrix, path, control)?)
                    }
                    _ => Box::new(Planes::new(matrix, path, control)?),
                };
                Box::new(Cells { problem, fibre: &part.fibre, spreading, marks, path, control })
            }
            _ => {
                let (reduced, goals) = (problem.reduced.clone(), vec![coset.position.clone()]);
                let own = Problem { reduced, goals, metrics: vec![self.moves.clone()] };
                let search =
                    DijkstraSearch::new(own, usize::MAX, control).finish()?.without_costs();
                (search.keys().len() as u64 == coset.size)
                    .then_some(())
                    .ok_or(NoCosets::Miscounted)?;
                Box::new(Keys { search, level: 0, marks, path, control })
            }
        };
        for level in 0.. {
            control.go_on()?;
            board.advance(level)?;
            let is_ready = level >= marks.depth + usize::from(choice.kind == BoardKind::Zigzag);
            if is_ready && watch(level, &*board).is_break() {
                break;
            }
        }
        drop(board);
        pool().extend(memory);
        Ok(())
    }
}

/// Each effect but the identity, at the least of its costs.
fn cheapest(priced: impl Iterator<Item = (puzzengine_model::Transformation, u32)>) -> Moves {
    let priced = priced.filter(|it| !it.0.is_identity()).lean_sorted_by_key(|it| it.1);
    let (effects, costs) = priced.unique_by(|it| it.0.clone()).unzip();
    Moves::with_costs(effects, costs)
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

/// A board of a matrix's cells.
struct Cells<'a> {
    problem: &'a Problem,
    fibre: &'a Fibre,
    spreading: Box<dyn Spreading + 'a>,
    marks: &'a Marks<'a>,
    path: VectorPath,
    control: &'a Control,
}

impl Board for Cells<'_> {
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

struct Keys<'a> {
    search: DijkstraSearch,
    level: u64,
    marks: &'a Marks<'a>,
    path: VectorPath,
    control: &'a Control,
}

impl Board for Keys<'_> {
    fn advance(&mut self, level: usize) -> Result<(), Stop> {
        let (search, mut is_marked) = (&self.search, vec![false; self.search.keys().len()]);
        self.marks.positions(
            level,
            (self.path, self.control),
            &|it| search.find(it),
            &mut |found| {
                found.into_iter().for_each(|number| is_marked[number as usize] = true);
                Ok(())
            },
        )?;
        self.level = level as u64;
        is_marked
            .into_iter()
            .positions(|it| it)
            .for_each(|it| self.search.offer(it as u32, self.level));
        self.search.settle(self.level)
    }

    fn left(&self, most: usize, some: usize, visit: &mut dyn FnMut(Position, bool)) -> bool {
        let numbers =
            (0..self.search.keys().len() as u32).filter(|&it| self.search.cost(it) > self.level);
        visit_left(
            (most, some),
            |count| numbers.take(count).collect(),
            |it| self.search.position(it),
            visit,
        )
    }
}
