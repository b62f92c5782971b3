//! Bounds the distances of a puzzle that is too large for a table, one coset at a time.
//!
//! A `subgroup` is made of some of the terms, and a *coset* is all that they make of one position.
//! The cosets are `list`ed, with one for each class of symmetric ones. In a coset, the positions that
//! lie near a goal are *marked* (`marks`), and the subgroup's terms *spread* them on a `board`. What
//! that does not reach is *left* for a solver, and the `record` keeps the results.
//!
//! No term may be blocked.

mod board;
mod key_board;
mod list;
mod marks;
mod matrix_board;
mod record;
mod subgroup;
pub(crate) mod symmetric;
#[cfg(feature = "testing")]
pub mod trials;
mod way;
mod zigzag;

pub use board::{Board, BoardKind};
pub use list::Coset;
pub use record::{Covered, Entry, Findings, Record, Waiting};
pub use way::Way;

use std::ops::ControlFlow;

use fastrand::Rng;
use itertools::Itertools;
use num_traits::ToPrimitive;
use puzzengine_model::{Control, Position, Stop};

use crate::analysis::Job;
use crate::engines::VectorPath;
use crate::keys::{KeySet, Packing};
use crate::problem::Problem;
use crate::space::Symmetries;
use crate::store::fingerprint;
use board::Boards;
use list::CosetList;
use marks::Marker;
use subgroup::{Candidates, Subgroup};

/// The most cosets, with symmetric ones counted apart.
pub const MAX_COSETS: u64 = 1 << 20;
/// So many random positions tell how large a subgroup's cosets are.
const SAMPLED_POSITIONS: usize = 4;
/// The cosets of so many subgroups are listed before the search for one is given up.
const MAX_LISTINGS: usize = 4;
/// The share of the memory that the list of cosets may take.
const LIST_SHARE: f64 = 0.4;
/// Of the rest, those of the boards, the marks and the positions that are left. The solver has what
/// they do not need.
const BOARD_SHARE: f64 = 0.5;
const MARK_SHARE: f64 = 0.25;
const LEFT_SHARE: f64 = 0.05;

/// The cosets of one subgroup, with all that it takes to cover them.
pub struct Cosets<'a> {
    problem: &'a Problem,
    symmetries: &'a Symmetries,
    packing: Packing,
    subgroup: Subgroup,
    list: CosetList,
    boards: Boards,
    marker: Marker,
    positions: f64,
    /// The bytes of all the boards that are in use at once, and those of the largest.
    room: u64,
    board_bytes: u64,
    /// The bytes for the positions that are left.
    list_room: u64,
    /// That which the largest coset gets.
    kind: BoardKind,
}

/// Which positions of a coset to mark.
#[derive(Clone, Copy)]
pub struct Marking {
    /// Those within this distance.
    pub depth: usize,
    /// A board may leave out the rest once its marks, spread to that distance, would cover this share
    /// of the coset if no two sequences met.
    pub ample: Option<f64>,
    /// Whether to take another kind of board than usual if there is one, and all the boards' memory.
    pub is_audit: bool,
}

/// Why there are no cosets, or no result for one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NoCosets {
    /// No subgroup has cosets that are both small and few enough.
    NoSubgroup,
    Stopped(Stop),
    /// They disagree with the group: a fault in this program.
    Miscounted,
}

impl From<Stop> for NoCosets {
    fn from(stop: Stop) -> Self {
        Self::Stopped(stop)
    }
}

impl<'a> Cosets<'a> {
    /// Those of the subgroup with the most terms that fits. `job` has one metric.
    pub fn choose(job: &'a Job, control: &Control) -> Result<Self, NoCosets> {
        let (problem, room) = (job.problem(), share(control, BOARD_SHARE));
        let positions = job.positions().to_f64().unwrap_or(f64::INFINITY);
        // No board takes less than half a bit for a position.
        let is_hopeless = positions > 16.0 * room as f64 * MAX_COSETS as f64;
        if is_hopeless || problem.has_guards() || !Marker::suits(problem) {
            return Err(NoCosets::NoSubgroup);
        }
        let rng = &mut Rng::with_seed(0);
        let samples = (0..SAMPLED_POSITIONS).map(|_| job.random_position(rng)).collect();
        let (mut candidates, mut listings) = (Candidates::new(problem, samples, positions), 0);
        while listings < MAX_LISTINGS
            && let Some((subgroup, sample)) = candidates.next(control)?
        {
            let boards = Boards::new(problem, &subgroup);
            if boards.choices(problem, &sample, room).next().is_some() {
                listings += 1;
                match Self::of(job, subgroup, boards, control) {
                    Err(NoCosets::NoSubgroup | NoCosets::Stopped(Stop::OutOfMemory)) => {}
                    listed => return listed,
                }
            }
        }
        Err(NoCosets::NoSubgroup)
    }

    /// Those of the subgroup that the `terms` with these numbers make.
    pub fn of_terms(job: &'a Job, terms: &[usize], control: &Control) -> Result<Self, NoCosets> {
        let subgroup = Subgroup::new(job.problem(), terms);
        let boards = Boards::new(job.problem(), &subgroup);
        Self::of(job, subgroup, boards, control)
    }

    fn of(
        job: &'a Job,
        subgroup: Subgroup,
        boards: Boards,
        control: &Control,
    ) -> Result<Self, NoCosets> {
        let list = CosetList::new(job, &subgroup, &control.with_room(share(control, LIST_SHARE)))?;
        let control = &control.less(list.bytes);
        let (problem, room) = (job.problem(), share(control, BOARD_SHARE));
        let largest = list.classes.iter().max_by_key(|it| it.size).expect("there is a goal");
        let choice = boards.choices(problem, largest, room).next();
        let (kind, board_bytes) = choice.map(|it| (it.kind, it.bytes)).ok_or(Stop::OutOfMemory)?;
        let marker =
            Marker::new(problem, &subgroup, &control.with_room(share(control, MARK_SHARE)));
        let positions = job.positions().to_f64().unwrap_or(f64::INFINITY);
        // Long lists are of use only where other cosets have the images, and they get what the boards leave.
        let spare = room.saturating_sub(2 * board_bytes * rayon::current_num_threads() as u64);
        let list_room =
            share(control, LEFT_SHARE) + if list.has_images_elsewhere { spare / 2 } else { 0 };
        let (symmetries, packing) = (
            job.symmetries(),
            Packing::new(&problem.reduced.coloring, &problem.reduced.components),
        );
        Ok(Self {
            problem,
            symmetries,
            packing,
            subgroup,
            list,
            boards,
            marker,
            positions,
            room,
            board_bytes,
            list_room,
            kind,
        })
    }

    /// The numbers of the subgroup's terms.
    pub fn terms(&self) -> &[usize] {
        &self.subgroup.terms
    }

    /// One coset of each class of symmetric ones.
    pub fn classes(&self) -> &[Coset] {
        &self.list.classes
    }

    /// The number of the class that has `position`, which the terms must reach.
    pub fn class_of(&self, position: &Position) -> Option<usize> {
        self.list.class_of(self.problem, &self.subgroup, position)
    }

    /// Whether some symmetries do not keep the subgroup, and so scatter a coset among the others.
    pub fn has_images_elsewhere(&self) -> bool {
        self.list.has_images_elsewhere
    }

    /// What each symmetry of the whole puzzle makes of `position`, with the identity first.
    pub fn images<'p>(&'p self, position: &'p Position) -> impl Iterator<Item = Position> + 'p {
        self.symmetries.images(&self.problem.reduced.coloring, position)
    }

    /// A hash of the images of the position that `way` solves.
    pub fn images_fingerprint(&self, way: &Way) -> u64 {
        let position = way.position(self.problem);
        fingerprint(self.images(&position).map(|it| self.key(&it)).sorted().concat()) as u64
    }

    /// The bytes for lists of the positions that cosets have left.
    pub fn room_for_lists(&self) -> u64 {
        self.list_room / 2
    }

    /// The most positions that a lane may go through at once.
    pub fn most_listed(&self) -> usize {
        (self.list_room / 2 / self.lanes() as u64 / (3 * KeySet::bytes_each(self.key_words())))
            as usize
    }

    pub fn key_words(&self) -> usize {
        self.packing.words()
    }

    pub fn key(&self, position: &Position) -> Vec<u64> {
        let mut key = vec![0; self.key_words()];
        self.packing.pack(position, &mut key);
        key
    }

    pub fn positions<'k>(&'k self, keys: &'k KeySet) -> impl Iterator<Item = Position> + 'k {
        keys.all().chunks_exact(self.key_words()).map(|key| self.packing.unpack(key))
    }

    /// The coset that has the position which `way` solves.
    pub fn coset_of(&self, way: Way) -> Coset {
        self.subgroup.coset(self.problem, way.position(self.problem), way)
    }

    pub fn mean_size(&self) -> f64 {
        self.positions / self.classes().iter().map(|it| it.copies).sum::<u64>() as f64
    }

    /// The board that the largest coset gets.
    pub fn board_kind(&self) -> BoardKind {
        self.kind
    }

    /// How many cosets can be covered at once.
    pub fn lanes(&self) -> usize {
        // A smaller coset may have a worse layout, so each has a margin.
        let fitting = self.room / (2 * self.board_bytes).max(1);
        (fitting as usize).clamp(1, rayon::current_num_threads())
    }

    /// The memory that the cosets may take.
    pub fn bytes(&self, control: &Control) -> u64 {
        let boards = self.room.min(2 * self.board_bytes * self.lanes() as u64);
        boards + self.list_room + share(control, MARK_SHARE) + self.list.bytes
    }

    /// The greatest depth, up to `most`, whose marks fit in memory and are no denser than `density`.
    /// It is then prepared.
    pub fn deepest(&mut self, density: f64, most: usize) -> Result<usize, Stop> {
        self.marker.deepest(self.problem, self.boards.zigzag(), density * self.positions, most)
    }

    /// About how many marks within `depth` each position of `coset` gets. Those with few are hard.
    pub fn nearness(&self, coset: &Coset, depth: usize, control: &Control) -> Result<f64, Stop> {
        let marks = self.marker.marks(self.problem, &self.subgroup, coset, depth);
        let count: Result<u64, Stop> = (0..=depth).map(|level| marks.count(level, control)).sum();
        Ok(count? as f64 / coset.size as f64)
    }

    /// Marks the positions of `coset` that lie near, and spreads them. `watch` sees the board
    /// at each later level, and perhaps at that one, until it has seen enough.
    pub fn cover(
        &self,
        coset: &Coset,
        Marking { depth, ample, is_audit: audit }: Marking,
        control: &Control,
        watch: &mut dyn FnMut(usize, &dyn Board) -> ControlFlow<()>,
    ) -> Result<BoardKind, NoCosets> {
        let Self { problem, subgroup, boards, .. } = self;
        let room = self.room / if audit { 1 } else { self.lanes() as u64 };
        let mut choices =
            boards.choices(problem, coset, room).take(1 + usize::from(audit)).collect_vec();
        let is_same = audit && choices.len() == 1;
        let choice = choices.pop().ok_or(Stop::OutOfMemory)?;
        let path = if is_same { VectorPath::PORTABLE } else { VectorPath::detect() };
        let mut marks = self.marker.marks(problem, subgroup, coset, depth);
        marks.ample = ample.map(|share| share * coset.size as f64);
        boards.spread(
            problem,
            &choice,
            (coset, &marks),
            (path, &control.with_room(room)),
            watch,
        )?;
        Ok(choice.kind)
    }
}

fn share(control: &Control, share: f64) -> u64 {
    (control.room() as f64 * share) as u64
}
