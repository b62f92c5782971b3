//! A problem with guards, free terms or several goal orbits, as copies of one plain puzzle.
//!
//! Each shape has a *way* from its root, so a position is a shape and a position of the root. Those
//! of the root are a plain puzzle, the *fibre*. A term then leads from one shape to another and does
//! a loop to the fibre, and along the tree it does nothing there at all.
//!
//! A *sheet* is one copy of the fibre. Shapes that free terms join share a sheet, and the loops of
//! free terms join some of its positions too.

mod building;
mod fibre;

use std::ops::Range;
use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};
use itertools::Itertools;
use puzzengine_group::{Group, Shapes};
use puzzengine_model::{Piece, Position, Slot, Transformation};
use rustc_hash::FxBuildHasher;

use super::{ReducedPuzzle, Renaming, Symmetries, Symmetry};
pub(crate) use fibre::Fibre;

/// Symmetries are tried on each goal orbit, so with more than these none is used.
const MAX_SYMMETRIC_ORBITS: usize = 32;

/// The positions of a problem, sheet by sheet.
pub struct Sheets {
    reduced: ReducedPuzzle,
    fibre: Fibre,
    pub shapes: Arc<Shapes>,
    /// For each shape: its sheet, and its way on the reduced puzzle.
    sheet_of: Vec<u32>,
    ways: Vec<Transformation>,
    pub all: Vec<Sheet>,
    /// What edges and free terms do to the fibre. The identity is first.
    pub loops: IndexSet<Transformation, FxBuildHasher>,
    /// Each is a metric and a cost, and has its own list of edges in each sheet.
    pub tariffs: Vec<(usize, usize)>,
    /// For each metric, whether each term can be undone at the same cost.
    pub two_way: Vec<bool>,
    pub orbits: Vec<FibreOrbit>,
    /// Each goal and all that free terms join to it, as a sheet and a canonical position of the
    /// fibre, with its orbit.
    pub goals: IndexMap<(usize, Position), usize, FxBuildHasher>,
    /// Whether each metric is known to reach all of the positions, and how many they are.
    pub is_counted: bool,
}

pub struct Sheet {
    /// The first stands for all.
    shapes: Vec<usize>,
    /// It undoes that shape's way.
    back: Transformation,
    /// The group of the free terms' loops, as numbers of loops. The identity is first.
    pub free: Vec<u32>,
    /// For each tariff, the ways out. Those that do something to the fibre come first.
    pub edges: Vec<Vec<Edge>>,
}

/// Any free terms and then one that costs, unless another edge leads to the same position.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Edge {
    pub sheet: u32,
    /// The number of its loop.
    pub does: u32,
}

/// The positions of the fibre that some sheets all have, and that no term leads out of.
pub struct FibreOrbit {
    pub sheets: Range<usize>,
    /// A few loops, which generate `group`.
    pub generators: Arc<[Transformation]>,
    pub group: Arc<Group>,
    pub start: Position,
    pub positions: u64,
}

impl Sheets {
    pub fn fibre(&self) -> &ReducedPuzzle {
        &self.fibre.puzzle
    }

    /// Whether there is nothing for a matrix to do: no edge, or no piece that a loop moves.
    pub fn is_idle(&self) -> bool {
        let mut edges = self.all.iter().flat_map(|sheet| &sheet.edges);
        edges.all(Vec::is_empty) || self.fibre().components.is_empty()
    }

    /// Whether free terms join any positions.
    pub fn joins(&self) -> bool {
        self.all.iter().any(|sheet| sheet.free.len() > 1 || sheet.shapes.len() > 1)
    }

    /// The sheet of a position of the reduced puzzle, and its position there.
    pub fn locate(&self, position: &Position) -> Option<(usize, Position)> {
        let shape = self.shapes.find(&self.reduced.expand(position))?;
        let at_root = self.reduced.coloring.apply(position, &self.ways[shape].inverse());
        Some((self.sheet_of[shape] as usize, self.fibre.restrict(&at_root)?))
    }

    /// What lies in `slot` of the reduced puzzle, where `piece` tells the position in `sheet`.
    pub fn piece(
        &self,
        sheet: usize,
        slot: Slot,
        piece: impl Fn(Slot) -> Option<Piece>,
    ) -> Option<Piece> {
        let from = self.all[sheet].back.arrival(slot);
        let Piece { kind, twist } = self.fibre.piece(from.slot, piece)?;
        let shown = self.reduced.coloring.shown_twists[kind.index()];
        Some(Piece { kind, twist: (twist + shown - from.twist % shown) % shown })
    }

    /// The goals with all that free terms make of them, as canonical positions of the reduced puzzle.
    pub fn all_goals(&self) -> impl Iterator<Item = Position> {
        self.goals.keys().flat_map(|(sheet, position)| self.in_each_shape(*sheet, position))
    }

    /// The least of the canonical positions that free terms join to `position`.
    pub fn least_joined(&self, position: &Position) -> Position {
        let (sheet, within) = self.locate(position).expect("the position is one of the problem's");
        let joined = self.joined(sheet, &within).collect_vec();
        joined
            .iter()
            .flat_map(|each| self.in_each_shape(sheet, each))
            .min()
            .expect("it joins itself")
    }

    /// Whether free terms join `position` to the one that [`Self::locate`] gave `located` for.
    pub fn are_joined(&self, position: &Position, (sheet, within): &(usize, Position)) -> bool {
        self.locate(position).filter(|(other, _)| other == sheet).is_some_and(|(_, other)| {
            self.joined(*sheet, within).contains(&self.fibre().coloring.canonical(other))
        })
    }

    /// The sheet that `symmetry` of the reduced puzzle takes `sheet` to, and what it does to the
    /// fibre on the way. `None` if the fibre cannot follow it.
    pub fn follow(
        &self,
        symmetry: &Renaming,
        orbit: usize,
        sheet: usize,
    ) -> Option<(usize, Renaming)> {
        let start = &self.orbits[orbit].start;
        let there = symmetry.before(&self.ways[self.all[sheet].shapes[0]]);
        let shape =
            self.shapes.find(&self.reduced.expand(&there.apply(&self.fibre().expand(start))))?;
        let renaming = self.fibre.follow(&there.after(&self.ways[shape].inverse()), start)?;
        Some((self.sheet_of[shape] as usize, renaming))
    }

    /// For each symmetry that the fibre can follow, what it does there in each orbit. In an orbit's
    /// other sheets it does the same between two loops.
    pub fn renamings(&self, symmetries: &Symmetries) -> Vec<Option<Vec<Renaming>>> {
        let of = |symmetry: &Symmetry| {
            let orbits = self.orbits.iter().enumerate();
            let all =
                orbits.map(|(orbit, it)| Some(self.follow(symmetry, orbit, it.sheets.start)?.1));
            (self.orbits.len() <= MAX_SYMMETRIC_ORBITS).then(|| all.collect())?
        };
        symmetries.elements().iter().map(of).collect()
    }

    /// The orbit that `symmetry` takes `orbit` to.
    pub fn orbit_after(&self, symmetry: &Renaming, orbit: usize) -> Option<usize> {
        let ((sheet, goal), _) = self.goals.iter().find(|&(_, &it)| it == orbit)?;
        let (sheet, image) =
            self.locate(&symmetry.apply(&self.in_each_shape(*sheet, goal).next()?))?;
        self.goals.get(&(sheet, self.fibre().coloring.canonical(image))).copied()
    }

    /// What the free loops of `sheet` make of a position of the fibre.
    fn joined<'a>(
        &'a self,
        sheet: usize,
        position: &'a Position,
    ) -> impl Iterator<Item = Position> {
        let coloring = &self.fibre().coloring;
        let after =
            |&each: &u32| coloring.canonical(coloring.apply(position, &self.loops[each as usize]));
        self.all[sheet].free.iter().map(after)
    }

    fn in_each_shape(
        &self,
        sheet: usize,
        position: &Position,
    ) -> impl Iterator<Item = Position> + use<'_> {
        let (at_root, coloring) = (self.fibre().expand(position), &self.reduced.coloring);
        let in_shape =
            move |&shape: &usize| coloring.canonical(coloring.apply(&at_root, &self.ways[shape]));
        self.all[sheet].shapes.iter().map(in_shape)
    }
}
