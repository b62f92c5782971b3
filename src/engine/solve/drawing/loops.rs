//! Sequences for random positions where rules block moves.

use puzzengine_group::{Effort, Homing, NoShapes, Prospect};
use puzzengine_model::{Control, Metric, Position, Puzzle};
use puzzengine_search::keys::Exits;
use puzzengine_search::problem::{Moves, StateSpace};

use super::{Drawn, replayed};
use crate::by_shapes::CORRIDOR_WORK;
use crate::sliding::{MAX_HASTY_BITS, Sliding};
use crate::{SolveError, corridor};

/// So many scrambles take the work of one long solution.
const SHARE_WITH_RULES: f64 = 256.0;
/// The same for a sliding puzzle.
const SHARE_OF_SLIDING: f64 = 32.0;

/// A random shape, and a random element of the group of the loops.
pub(super) struct Loops {
    pub homing: Homing,
    forwards: Exits,
    sliding: Option<Sliding>,
    solved: Vec<u64>,
}

impl Loops {
    /// `None` if the positions are `few`, the shapes too many, or some shape does not lead back.
    pub(super) fn new(
        puzzle: &Puzzle,
        metric: &Metric,
        few: u64,
        control: &Control,
    ) -> Result<Option<Self>, SolveError> {
        let (terms, solved) = (metric.terms(puzzle)?, &puzzle.coloring.solved);
        let start = std::slice::from_ref(solved);
        let homing = match Homing::new(puzzle, terms.clone(), start, control) {
            Ok(it) if it.shapes().lead_back() && it.shapes().positions() > few.into() => it,
            Err(NoShapes::Stopped(stop)) => return Err(stop.into()),
            _ => return Ok(None),
        };
        let Prospect::Solvable(course) = homing.prospects()(solved) else {
            return Err(SolveError::Wrong);
        };
        homing.prepare(&course, control)?;
        let reduced = StateSpace::new(puzzle, metric.generators(puzzle), start).reduced;
        let forwards = Exits::new(&reduced, &Moves::of(puzzle, &reduced, terms).0);
        let sliding = match homing.shapes().positions().bits() {
            ..=MAX_HASTY_BITS => Sliding::new(puzzle, &homing, start, control)?,
            _ => None,
        };
        Ok(Some(Self {
            sliding,
            solved: forwards.move_table().key(reduced.coloring.solved),
            homing,
            forwards,
        }))
    }

    pub(super) fn making(
        &self,
        puzzle: &Puzzle,
        prospect: &Prospect,
        position: Position,
    ) -> Result<Drawn, SolveError> {
        let Prospect::Solvable(course) = prospect else { return Err(SolveError::Wrong) };
        if let Some(drawn) = self.by_sliding(puzzle, &position) {
            return Ok(drawn);
        }
        let (effort, control) = (Effort::of(1.0 / SHARE_WITH_RULES), &Control::default());
        let terms = self.homing.making(course, effort, control)?.ok_or(SolveError::Wrong)?;
        let end = corridor::end_of(&self.forwards, &self.solved, &terms);
        let (rest, work) = (|key: &[u64]| (key == end).then_some(0), CORRIDOR_WORK * effort.work);
        let way = corridor::shortened(
            &self.forwards,
            (&self.solved, terms),
            rest,
            work as usize,
            control,
        );
        let terms = way.terms.iter().map(|&term| self.homing.terms()[term].sequence.clone());
        replayed(puzzle, terms.collect(), position)
    }

    /// A short solution backwards, if the terms can take each of its slides back.
    fn by_sliding(&self, puzzle: &Puzzle, position: &Position) -> Option<Drawn> {
        let (start, terms) =
            ((self.homing.shapes().find(position)?, position), self.homing.terms());
        let sliding = self.sliding.as_ref()?;
        let hurry = |share| sliding.hurry(start, share, &Control::default());
        let ways =
            [1.0 / SHARE_OF_SLIDING, 1.0].into_iter().map(hurry).find(|it| !it.is_empty())?;
        let undone = |&term: &usize| {
            let inverse = terms[term].sequence.inverse();
            terms.iter().any(|it| it.sequence == inverse).then_some(inverse)
        };
        let back = ways.iter().min_by_key(|it| it.len())?.iter().rev().map(undone);
        replayed(puzzle, back.collect::<Option<_>>()?, position.clone()).ok()
    }
}
