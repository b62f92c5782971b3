//! What holds one coset while its marks spread, and the choice among the kinds.

use std::ops::ControlFlow;
use std::sync::Mutex;

use itertools::Itertools;
use puzzengine_model::lean::LeanSorted;
use puzzengine_model::{Control, Position, Stop, Transformation};

use super::key_board::KeyBoard;
use super::marks::Marks;
use super::matrix_board::MatrixPlan;
use super::subgroup::Subgroup;
use super::zigzag::{Layout, Zigzag};
use super::{Coset, NoCosets};
use crate::engines::VectorPath;
use crate::problem::{Moves, Problem};
use crate::store::Words;

/// Up to so many positions, keys are quicker than laying out a matrix.
const FEW_POSITIONS: u64 = 2000;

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
    matrix: Option<Box<MatrixPlan>>,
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
            BoardKind::Keys => (KeyBoard::bytes(problem, coset), None),
            BoardKind::Matrix if !is_unit => return None,
            BoardKind::Matrix | BoardKind::Planes => {
                let plan = MatrixPlan::new(problem, &self.moves, coset, room)?;
                (plan.bytes, Some(Box::new(plan)))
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
        let (means, marked) = ((path, control), (coset, marks));
        let mut board: Box<dyn Board> = match (choice.kind, &self.layout, &choice.matrix) {
            (BoardKind::Zigzag, Some(layout), _) => {
                Box::new(Zigzag::new(problem, layout, marked, &mut memory, means)?)
            }
            (kind, _, Some(plan)) => Box::new(plan.board(kind, problem, marks, means)?),
            _ => Box::new(KeyBoard::new(problem, &self.moves, marked, means)?),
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
pub(super) fn cheapest(priced: impl Iterator<Item = (Transformation, u32)>) -> Moves {
    let priced = priced.filter(|it| !it.0.is_identity()).lean_sorted_by_key(|it| it.1);
    let (effects, costs) = priced.unique_by(|it| it.0.clone()).unzip();
    Moves::with_costs(effects, costs)
}
