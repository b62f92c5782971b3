//! The steps of a backtrack search, and the test that each choice has to pass.

use std::borrow::Cow;

use num_integer::Integer;
use puzzengine_model::{Coloring, Kind, Piece, Position, Slot, Transformation};

use crate::cells::{Cells, Place};
use crate::chain::Chain;
use crate::level::{Cosets, Level};
use crate::nesting::Nesting;

/// The steps that bring a position to the solved one. Choice 0 of a step changes nothing.
pub(crate) struct Decisions<'a> {
    coloring: &'a Coloring,
    nesting: &'a Nesting,
    steps: Vec<Decision<'a>>,
    /// The end of the chain, which keeps the solved position and so needs no search.
    unseen: &'a [Level],
    /// The cells of the whole group.
    places: Vec<Place>,
    /// For each kind, the number of steps after which it is told from those interchangeable with
    /// it.
    named_after: Vec<usize>,
    /// For each kind, what it passes for until then.
    families: Vec<usize>,
}

struct Decision<'a> {
    action: Action<'a>,
    /// The places whose pieces, after this step, decide whether a choice may succeed.
    watched: Vec<Place>,
    /// The hash of those pieces when solved.
    wanted: u64,
}

enum Action<'a> {
    /// Undoes a representative of a coset.
    Undo(&'a Level),
    /// Exchanges the first of these colors with any of them, and leaves it alone from then on.
    Name(Vec<&'a [Kind]>),
}

impl<'a> Decisions<'a> {
    pub(crate) fn new(coloring: &'a Coloring, chain: &'a Chain, nesting: &'a Nesting) -> Self {
        let shows =
            |each: &Transformation| coloring.apply(&coloring.solved, each) != coloring.solved;
        let last_seen = chain.levels.iter().rposition(|level| level.generators.iter().any(shows));
        let (seen, unseen) = chain.levels.split_at(last_seen.map_or(0, |index| index + 1));
        let actions = actions(coloring, seen, unseen);

        let kinds = coloring.shown_twists.len();
        let (mut named_after, mut families) = (vec![0; kinds], vec![0; kinds]);
        for set in &coloring.interchangeable {
            for (kind, first) in set.iter().flat_map(|color| color.iter().zip(&set[0])) {
                families[kind.index()] = kinds + first.index();
            }
        }
        let mut cells = Cells::new(&chain.twists);
        unseen.iter().flat_map(|level| &level.generators).for_each(|each| cells.add(each));
        let mut steps = Vec::new();
        for (depth, action) in actions.into_iter().enumerate().rev() {
            let mut watched = cells.places().to_vec();
            match &action {
                Action::Undo(level) => {
                    level.generators.iter().for_each(|each| cells.add(each));
                    // The part of a cell that keeps its name holds whatever the others do not.
                    watched.retain(|after| {
                        let before = cells.places()[after.slot.index()];
                        (before.cell, before.modulus) != (after.cell, after.modulus)
                    });
                    watched.shrink_to_fit();
                }
                Action::Name(colors) => {
                    colors[0].iter().for_each(|kind| named_after[kind.index()] = depth + 1);
                }
            }
            steps.push(Decision { action, watched, wanted: 0 });
        }
        steps.reverse();
        let places = cells.places().to_vec();
        let mut all = Self { coloring, nesting, steps, unseen, places, named_after, families };
        for depth in 0..all.len() {
            all.steps[depth].wanted = all.hashes(depth, &coloring.solved, 1)[0].1;
        }
        all
    }

    pub(crate) fn len(&self) -> usize {
        self.steps.len()
    }

    /// Generators of the subgroup that is left after the last step.
    pub(crate) fn unseen(&self) -> impl Iterator<Item = &Transformation> {
        self.unseen.iter().flat_map(|level| &level.generators)
    }

    /// The factor by which a step shrinks the group.
    pub(crate) fn cosets(&self, depth: usize) -> usize {
        match &self.steps[depth].action {
            Action::Undo(level) => level.size(),
            Action::Name(_) => 1,
        }
    }

    /// The slot that a choice takes its piece from or, numbered after the slots, the kind it names.
    pub(crate) fn point(&self, depth: usize, choice: usize) -> usize {
        match &self.steps[depth].action {
            Action::Undo(Level { cosets: Cosets::Slots { orbit, .. }, .. }) if choice > 0 => {
                orbit[choice - 1].index()
            }
            Action::Undo(level) => level.base.index(),
            Action::Name(colors) => self.places.len() + colors[choice][0].index(),
        }
    }

    /// The element that a choice undoes, unless that is the identity.
    pub(crate) fn element(&self, depth: usize, choice: usize) -> Option<Cow<'a, Transformation>> {
        match self.steps[depth].action {
            Action::Undo(level) => level.representative(choice),
            Action::Name(_) => None,
        }
    }

    /// False if `position` has the wrong pieces in some cell or block of the whole group.
    pub(crate) fn may_solve(&self, position: &Position) -> bool {
        let hash = |position| {
            let together = self.nesting.hash(position, |kind| self.label(0, kind));
            together ^ self.hash_places(0, &self.places, position, None)
        };
        hash(position) == hash(&self.coloring.solved)
    }

    /// The choices that may lead from `position` to the solved one.
    pub(crate) fn choices(&self, depth: usize, position: &Position) -> Vec<usize> {
        let hashes = self.hashes(depth, position, usize::MAX).into_iter();
        hashes.filter(|&(_, hash)| hash == self.steps[depth].wanted).map(|(it, _)| it).collect()
    }

    /// The first choice that may lead to solved, or else one picked by what it leaves in the cells.
    pub(crate) fn best_choice(&self, depth: usize, position: &Position) -> usize {
        let hashes = self.hashes(depth, position, usize::MAX).into_iter();
        hashes.min_by_key(|&(_, hash)| hash ^ self.steps[depth].wanted).map_or(0, |(it, _)| it)
    }

    /// `position` after a choice.
    pub(crate) fn take<'p>(
        &self,
        depth: usize,
        position: &'p Position,
        choice: usize,
    ) -> Cow<'p, Position> {
        let pieces = match (&self.steps[depth].action, self.element(depth, choice)) {
            (Action::Undo(_), None) => return Cow::Borrowed(position),
            (Action::Undo(_), Some(element)) => {
                let slots = (0..position.pieces.len()).map(Slot::new);
                slots.map(|slot| self.coloring.piece_before(position, &element, slot)).collect()
            }
            (Action::Name(colors), _) => {
                let mut renamed: Vec<Kind> = (0..self.families.len()).map(Kind::new).collect();
                for (one, other) in colors[0].iter().zip(colors[choice]) {
                    renamed.swap(one.index(), other.index());
                }
                let rename = |piece: &Piece| Piece { kind: renamed[piece.kind.index()], ..*piece };
                position.pieces.iter().map(rename).collect()
            }
        };
        Cow::Owned(Position { pieces })
    }

    /// Up to `limit` choices, each with the hash of what it leaves in the watched places.
    fn hashes(&self, depth: usize, position: &Position, limit: usize) -> Vec<(usize, u64)> {
        let Decision { action, watched, .. } = &self.steps[depth];
        match action {
            Action::Undo(level) => {
                let choices = match level.cosets {
                    Cosets::Slots { .. } => 0..level.size().min(limit),
                    Cosets::Twists { modulus, step } => {
                        let twist = |of: &Position| of.pieces[level.base.index()].twist % modulus;
                        let excess = twist(position) + modulus - twist(&self.coloring.solved);
                        let only = (excess % modulus / step) as usize;
                        only..only + 1
                    }
                };
                let hash = |choice| {
                    let element = level.representative(choice);
                    (choice, self.hash_places(depth, watched, position, element.as_deref()))
                };
                choices.map(hash).collect()
            }
            Action::Name(colors) => {
                let mut of_kind = vec![0u64; self.families.len()];
                for (place, &piece) in watched.iter().zip(&position.pieces) {
                    let sum = &mut of_kind[piece.kind.index()];
                    *sum = sum.wrapping_add(self.hash_piece(depth, place, piece));
                }
                let add = |sum: u64, kind: &Kind| sum.wrapping_add(of_kind[kind.index()]);
                let hash = |color: &&[Kind]| {
                    let label = |kind| match color.iter().position(|&it| it == kind) {
                        Some(place) => colors[0][place].index(),
                        None => self.label(depth, kind),
                    };
                    color.iter().fold(self.nesting.hash(position, label), add)
                };
                colors.iter().take(limit).map(hash).enumerate().collect()
            }
        }
    }

    fn hash_places(
        &self,
        depth: usize,
        places: &[Place],
        position: &Position,
        undone: Option<&Transformation>,
    ) -> u64 {
        places.iter().fold(0, |sum: u64, place| {
            let piece = match undone {
                Some(element) => self.coloring.piece_before(position, element, place.slot),
                None => position.pieces[place.slot.index()],
            };
            sum.wrapping_add(self.hash_piece(depth, place, piece))
        })
    }

    /// What `kind` passes for before the step at `depth`.
    fn label(&self, depth: usize, kind: Kind) -> usize {
        let kind = kind.index();
        if self.named_after[kind] <= depth { kind } else { self.families[kind] }
    }

    /// A hash of all that the steps from `depth` on cannot change about `piece` in `place`.
    fn hash_piece(&self, depth: usize, place: &Place, piece: Piece) -> u64 {
        let label = self.label(depth, piece.kind);
        let mut twist = 0;
        if place.modulus > 1 {
            let modulus = place.modulus.gcd(&self.coloring.shown_twists[piece.kind.index()]);
            twist = (piece.twist + place.modulus - place.offset) % modulus;
        }
        let seed = (u64::from(place.cell) << 42) ^ ((label as u64) << 21) ^ u64::from(twist);
        fastrand::Rng::with_seed(seed).u64(..)
    }
}

/// The `seen` levels that do something, with each color named just before its first slot.
fn actions<'a>(coloring: &'a Coloring, seen: &'a [Level], unseen: &'a [Level]) -> Vec<Action<'a>> {
    let colors = |set: &'a Vec<Vec<Kind>>| set.iter().map(Vec::as_slice).collect();
    let mut unnamed: Vec<Vec<&[Kind]>> = coloring.interchangeable.iter().map(colors).collect();
    let mut actions = Vec::new();
    for (index, level) in seen.iter().chain(unseen).enumerate() {
        let kind = coloring.solved.pieces[level.base.index()].kind;
        for set in &mut unnamed {
            if let Some(found) = set.iter().position(|color| color.contains(&kind)) {
                set.swap(0, found);
                actions.push(Action::Name(set.clone()));
                set.swap_remove(0);
            }
        }
        if index < seen.len() && level.size() > 1 {
            actions.push(Action::Undo(level));
        }
    }
    actions
}
