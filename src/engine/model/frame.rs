//! What a rotation does besides carrying the pieces.
//!
//! The *frame* is the part of a puzzle that rotations carry and moves do not, such as a cube's
//! centers. A *grip* is a way to hold it: any product of rotations. The puzzle is solved in every
//! grip, as long as the pieces agree with the frame. Most work needs no frame, since the moves
//! leave it alone. Where a term turns it, the work is done on [`Puzzle::in_hand`].

use std::sync::Arc;

use indexmap::IndexMap;
use itertools::Itertools;
use rustc_hash::FxBuildHasher;

use crate::{Arrival, MoveId, Position, Power, Puzzle, Sequence, Slot, Transformation};

/// Grips, each with the first of the shortest sequences that lead to it. The usual one is first.
pub type Grips = IndexMap<Transformation, Sequence, FxBuildHasher>;

/// How a puzzle's grip is known.
#[derive(Clone, Debug)]
pub enum Frame {
    /// There is no grip to speak of: a rotation carries the pieces as a move does.
    Fixed,
    /// It has no slots. A `frame` statement gives it this name.
    Hidden(Option<String>),
    /// These slots, whose pieces no move takes away, are the frame.
    Anchored(Vec<Anchor>, Arc<Grips>),
    /// It has slots, the `anchors`. Those that were added for it start at `added`.
    InHand { anchors: Vec<Anchor>, added: usize, grips: Arc<Grips> },
}

/// A slot whose piece stays in it under every move.
#[derive(Clone, Copy, Debug)]
pub struct Anchor {
    pub slot: Slot,
    /// No move twists the piece either.
    pub is_still: bool,
}

impl Anchor {
    /// Whether two positions show the same grip here.
    pub fn agrees(self, one: &Position, other: &Position) -> bool {
        let [one, other] = [one, other].map(|it| it.pieces[self.slot.index()]);
        one.kind == other.kind && (!self.is_still || one.twist == other.twist)
    }

    /// Where `effect` takes this slot's piece, with no twist that a move could give it too.
    pub(crate) fn arrival(self, effect: &Transformation) -> Arrival {
        let to = effect.arrival(self.slot);
        if self.is_still { to } else { Arrival { twist: 0, ..to } }
    }
}

/// The rotations make too many grips to follow.
#[derive(Clone, Debug, thiserror::Error)]
#[error(
    "the rotations make too many ways to hold the puzzle, past the limit of {limit}; check their \
     cycles, or declare them as moves"
)]
pub struct TooManyGrips {
    pub(crate) limit: usize,
}

impl Puzzle {
    /// Decides what the frame is. The moves, rules and solved positions must be final.
    pub fn settle_frame(&mut self, declared: Option<String>) {
        // A rule that names slots ties them to the table, unless the definition says otherwise.
        let is_fixed = self.rules.name_slots() && declared.is_none();
        self.frame = if self.rotations.is_empty() || self.solved_set.any_rotation || is_fixed {
            Frame::Fixed
        } else if declared.is_some() {
            Frame::Hidden(declared)
        } else {
            self.anchored_frame().unwrap_or(Frame::Hidden(None))
        };
    }

    pub fn anchors(&self) -> Vec<Anchor> {
        let anchor = |slot: Slot| {
            let arrivals = || self.moves.iter().map(|each| each.transformation.arrival(slot));
            let is_still = arrivals().all(|to| to.twist == 0);
            arrivals().all(|to| to.slot == slot).then_some(Anchor { slot, is_still })
        };
        (0..self.twists.len()).map(Slot::new).filter_map(anchor).collect()
    }

    /// The pieces that the moves hold still are the frame if a move in any grip is a move in the
    /// usual one and a change of grip, as `L` is `R x'`. Where no move needs such a change, there
    /// may be a core besides, unless those pieces tell all grips apart.
    fn anchored_frame(&self) -> Option<Frame> {
        let anchors = self.anchors();
        let grips = Some(&anchors).filter(|it| !it.is_empty()).and_then(|_| self.grips().ok())?;
        let on_anchors =
            |effect: &Transformation| anchors.iter().map(|it| it.arrival(effect)).collect_vec();
        let by_anchors = grips.keys().into_group_map_by(|it| on_anchors(it));
        let moves = self.steps();
        let change_of_grip = |(each, rotation): (&super::Move, &super::Move)| {
            let turned = each.transformation.conjugated(&rotation.transformation);
            let mut fitting = by_anchors.get(&on_anchors(&turned))?.iter();
            fitting.find(|grip| moves.contains(&turned.then(&grip.inverse())))
        };
        let pairs = self.moves.iter().cartesian_product(&self.rotations);
        let changes: Vec<_> = pairs.map(change_of_grip).collect::<Option<_>>()?;
        let is_frame =
            by_anchors.len() == grips.len() || changes.iter().any(|it| !it.is_identity());
        is_frame.then(|| Frame::Anchored(anchors, grips))
    }

    /// All that the rotations make.
    pub fn grips(&self) -> Result<Arc<Grips>, TooManyGrips> {
        if let Frame::Anchored(_, grips) | Frame::InHand { grips, .. } = &self.frame {
            return Ok(Arc::clone(grips));
        }
        let rotations = (0..self.rotations.len()).map(|nth| MoveId::new(self.moves.len() + nth));
        self.grips_by(&rotations.map(|of| Power { of, amount: 1 }.into()).collect_vec())
            .map(Arc::new)
    }

    /// All that `rotations` make.
    pub fn grips_by(&self, rotations: &[Sequence]) -> Result<Grips, TooManyGrips> {
        let both_ways = rotations.iter().flat_map(|it| [it.clone(), it.inverse()]);
        let steps = both_ways.map(|step| (self.effect(&step), step)).collect_vec();
        let mut grips = Grips::default();
        grips.insert(Transformation::identity(&self.twists), Sequence::default());
        let mut next = 0;
        while let Some((grip, way)) = grips.get_index(next).map(|it| (it.0.clone(), it.1.clone())) {
            for (effect, step) in &steps {
                grips.entry(grip.then(effect)).or_insert_with(|| way.then_merging(step));
            }
            self.check_solved_count(grips.len()).map_err(|it| TooManyGrips { limit: it.limit })?;
            next += 1;
        }
        Ok(grips)
    }

    /// The rotations of `sequence`, those within compound turns included.
    pub fn rotations_of(&self, sequence: &Sequence) -> Sequence {
        let powers = self.expanded(sequence).powers.into_iter();
        powers.filter(|power| self.is_rotation(power.of)).collect()
    }

    pub fn holds_rotation(&self, sequence: &Sequence) -> bool {
        !self.rotations_of(sequence).powers.is_empty()
    }

    /// The grip in which `sequence` ends, unless that is the one in which it starts.
    pub fn regrip_by(&self, sequence: &Sequence) -> Option<Transformation> {
        if matches!(self.frame, Frame::Fixed) {
            return None;
        }
        let rotations = Some(self.rotations_of(sequence)).filter(|it| !it.powers.is_empty())?;
        Some(self.effect(&rotations)).filter(|grip| !grip.is_identity())
    }

    /// Whether the frame of a puzzle in hand lies in `position` as it does in the usual grip.
    pub fn is_frame_home(&self, position: &Position) -> bool {
        let Frame::InHand { anchors, .. } = &self.frame else { return true };
        anchors.iter().all(|anchor| anchor.agrees(position, &self.coloring.solved))
    }

    /// Whether the frame has no slots, but a player is known to see it.
    pub fn has_visible_hidden_frame(&self) -> bool {
        let is_slice =
            |it: &super::Compound| !it.turns.powers.is_empty() && !it.rotation.powers.is_empty();
        match &self.frame {
            Frame::Hidden(name) => name.is_some() || self.notation.compounds.iter().any(is_slice),
            _ => false,
        }
    }
}
