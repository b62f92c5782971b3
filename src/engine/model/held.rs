//! A position in whichever grip it is held.

use itertools::Itertools;

use crate::{Blocked, Frame, Piece, Position, Puzzle, Sequence, Transformation};

/// What a player sees.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Held {
    pub seen: Position,
    /// What the rotations have done, if that is something and the slots may not show it.
    pub grip: Option<Transformation>,
}

impl From<Position> for Held {
    fn from(seen: Position) -> Self {
        Self { seen, grip: None }
    }
}

impl Puzzle {
    /// What `scramble` makes of the solved puzzle, which starts in the usual grip.
    pub fn scrambled(&self, scramble: &Sequence) -> Result<Held, Blocked> {
        let seen = match self.rules.is_empty() && !scramble.is_open() {
            true => self.coloring.apply(&self.coloring.solved, &self.effect(scramble)),
            false => self.try_apply(&self.coloring.solved, scramble)?,
        };
        let is_shown = matches!(self.frame, Frame::InHand { .. });
        Ok(Held { seen, grip: self.regrip_by(scramble).filter(|_| !is_shown) })
    }

    /// `held` as a position. Unless this puzzle is in hand, the grip is lost.
    pub fn hold(&self, Held { seen, grip }: &Held) -> Position {
        let Frame::InHand { added, grips, .. } = &self.frame else { return seen.clone() };
        let mut position = match grip {
            None if seen.pieces.len() == self.twists.len() => return seen.clone(),
            None => self.coloring.solved.clone(),
            Some(grip) => {
                let is_it = |it: &&Transformation| it.arrivals().starts_with(grip.arrivals());
                let whole = grips.keys().find(is_it).expect("the rotations make it");
                self.coloring.apply(&self.coloring.solved, whole)
            }
        };
        position.pieces[..*added].copy_from_slice(&seen.pieces[..*added]);
        position
    }

    /// The reverse of [`Self::hold`], unless no grip has the frame as `position` does.
    pub fn let_go(&self, mut position: Position, without: &Self) -> Option<Held> {
        let Frame::InHand { added, grips, .. } = &self.frame else { return Some(position.into()) };
        let frame = position.pieces.split_off(*added);
        let has_it =
            |it: &&_| self.coloring.apply(&self.coloring.solved, it).pieces[*added..] == frame;
        let grip = grips.keys().find(has_it)?.arrivals()[..*added].to_vec();
        let grip = Some(Transformation::new(&without.twists, grip)).filter(|it| !it.is_identity());
        Some(Held { seen: position, grip })
    }

    /// The grip that `held` is in. `None` if the pieces leave that open, or the puzzle is in hand.
    pub fn grip_of(&self, Held { seen, grip }: &Held) -> Option<Transformation> {
        let usual = || Transformation::identity(&self.twists);
        let (anchors, grips) = match &self.frame {
            Frame::InHand { .. } => return None,
            Frame::Fixed => return Some(usual()),
            Frame::Hidden(_) => return Some(grip.clone().unwrap_or_else(usual)),
            Frame::Anchored(anchors, grips) => (anchors, grips),
        };
        let agrees = |grip: &&Transformation| {
            let solved = self.coloring.apply(&self.coloring.solved, grip);
            anchors.iter().all(|anchor| anchor.agrees(&solved, seen))
        };
        let mut fitting = grips.keys().filter(agrees);
        match fitting.next() {
            // It has no solution in any grip.
            None => Some(usual()),
            Some(first) if grip.is_none() && first.is_identity() => Some(usual()),
            Some(first) => fitting.next().is_none().then(|| first.clone()),
        }
    }

    /// A position that the same moves solve as solve `held`, if there is one.
    ///
    /// The pieces are renamed as if the puzzle had been built in the grip in which it is held.
    /// That needs a puzzle whose colors are alike from every side.
    pub fn upright(&self, held: &Held) -> Option<Position> {
        self.renamed_from(&self.grip_of(held)?, &held.seen)
    }

    /// For a puzzle in hand: the grip that `position` shows, with the rotations that undo it.
    pub fn shown_grip(&self, position: &Position) -> Option<(&Transformation, &Sequence)> {
        let Frame::InHand { anchors, grips, .. } = &self.frame else { return None };
        let agrees = |grip: &&Transformation| {
            let solved = self.coloring.apply(&self.coloring.solved, grip);
            anchors.iter().all(|anchor| anchor.agrees(&solved, position))
        };
        let grip = grips.keys().find(agrees)?;
        Some((grip, grips.get(&grip.inverse())?))
    }

    /// What is `seen` in `grip`, with the pieces renamed so that this is the usual one.
    pub fn renamed_from(&self, grip: &Transformation, seen: &Position) -> Option<Position> {
        let coloring = &self.coloring;
        if grip.is_identity() {
            return Some(seen.clone());
        } else if !self.rules.is_empty() || !coloring.interchangeable.is_empty() {
            return None;
        }
        let shown = |piece: Piece| coloring.shown_twists[piece.kind.index()];
        // For each kind, the kind that it becomes and the twist that it gains.
        let mut renaming = vec![None; coloring.shown_twists.len()];
        let turned_back = coloring.apply(&coloring.solved, &grip.inverse());
        for (&old, &new) in coloring.solved.pieces.iter().zip_eq(&turned_back.pieces) {
            let twist = (new.twist + shown(old) - old.twist) % shown(old);
            let change = Piece { kind: new.kind, twist };
            if shown(old) != shown(new)
                || *renaming[old.kind.index()].get_or_insert(change) != change
            {
                return None;
            }
        }
        let renamed = |position: &Position| {
            let piece = |&old: &Piece| {
                let new: Piece = renaming[old.kind.index()]?;
                Some(Piece { kind: new.kind, twist: (old.twist + new.twist) % shown(old) })
            };
            Some(Position { pieces: position.pieces.iter().map(piece).collect::<Option<_>>()? })
        };
        let stays_solved =
            |goal| renamed(&coloring.apply(goal, grip)).is_some_and(|goal| self.is_solved(&goal));
        let is_one_for_one = renaming.iter().flatten().map(|new| new.kind).all_unique();
        (is_one_for_one && self.also_solved.iter().all(stays_solved)).then(|| renamed(seen))?
    }
}
