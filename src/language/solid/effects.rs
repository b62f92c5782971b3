//! What a solid's moves and rotations do to the slots, and which rotations leave it solved.

use std::fmt::Write;

use itertools::Itertools;
use puzzengine_model::{Arrival, LeftOutTurn, Puzzle, Slot, Transformation, Twists};

use super::names::named_faces;
use super::{Notation, Role, Solid, words};
use crate::language::include::Definition;
use crate::language::moves::{Effect, MoveStatement};
use crate::language::notation::NotationStatement;
use crate::language::orbits::Orbits;
use crate::language::statement::Statement;

impl Solid {
    /// Adds the moves, rotations, frame and other names to `definition`, whose `orbits` are known.
    pub(in crate::language) fn add_moves(&mut self, definition: &mut Definition, orbits: &Orbits) {
        let slot = |(piece, name): (usize, &String)| match self.role_of(piece) {
            Role::Declared(_) | Role::Made(..) => orbits.slot_named(name),
            Role::Frame | Role::Omitted => None,
        };
        self.slots = self.names.pieces.iter().enumerate().map(slot).collect();
        if self.only_draws {
            return;
        }
        self.likenesses = self.find_likenesses(orbits);
        let moves = self.turns.iter().map(|turn| {
            let effect =
                self.effect(turn.rotation, self.mechanism.within(&turn.block), &orbits.twists);
            (turn.name.clone(), false, effect)
        });
        let names = words(self.rotations.iter().map(|it| &it.0), &self.span);
        let rotations = names.into_iter().zip(&self.rotations);
        let rotations =
            rotations.map(|(name, it)| (name, true, self.effect(it.1, |_| true, &orbits.twists)));
        let statements =
            moves.chain(rotations).map(|(name, is_rotation, (transformation, pivots))| {
                let effect = Effect::Made { transformation, pivots };
                Statement::Move(MoveStatement { name, is_rotation, is_default: false, effect })
            });
        self.stand_for(statements.collect(), definition);
        let has_frame = definition
            .statements()
            .any(|it| matches!(it, Statement::Notation(NotationStatement::Frame(_))));
        definition.append_text("the cuts' names", &self.notation(orbits, has_frame));
    }

    pub(super) fn role_of(&self, piece: usize) -> &Role {
        &self.roles[self.mechanism.pieces[piece].class]
    }

    /// Each piece that has a slot, with that slot.
    pub(super) fn placed(&self) -> impl Iterator<Item = (usize, Slot)> {
        self.slots.iter().enumerate().filter_map(|(piece, slot)| Some((piece, (*slot)?)))
    }

    /// What `rotation` does to the pieces that it `carries`, and the slots that only spin with it.
    fn effect(
        &self,
        rotation: usize,
        carries: impl Fn(usize) -> bool,
        twists: &Twists,
    ) -> (Transformation, Vec<Slot>) {
        let (mut arrivals, mut pivots) =
            (Transformation::identity(twists).arrivals().to_vec(), Vec::new());
        for (piece, from) in self.placed().filter(|it| carries(it.0)) {
            let (to, twist) = self.mechanism.arrival(piece, rotation, &self.attitudes);
            // After an error, a name may be that of a slot in another orbit.
            let Some(slot) = self.slots[to].filter(|it| twists[it.index()] == twists[from.index()])
            else {
                return (Transformation::identity(twists), Vec::new());
            };
            let twist = twist % twists[slot.index()];
            arrivals[from.index()] = Arrival { slot, twist };
            pivots.extend((slot == from && twist == 0).then_some(slot));
        }
        (Transformation::new(twists, arrivals), pivots)
    }

    /// The statements for the frame, and for the other names of turns and slots.
    fn notation(&self, orbits: &Orbits, has_frame: bool) -> String {
        let mut text = String::new();
        if !has_frame && !self.rotations.is_empty() && self.roles.contains(&Role::Frame) {
            text += "frame centers\n";
        }
        if !self.is_renamed {
            let aliases = Notation(&self.mechanism).aliases(&self.turns, &self.rotations);
            for (name, terms) in aliases.iter().unique_by(|it| &it.0) {
                let _ = writeln!(text, "alias \"{name}\" = {terms}");
            }
        }
        for (piece, slot) in
            self.placed().filter(|it| self.mechanism.pieces[it.0].stickers.len() > 1)
        {
            let spellings = self.mechanism.body.spellings(&named_faces(&self.mechanism, piece));
            let name = orbits.name(slot);
            let is_plain = spellings.iter().any(|it| it.0 == name);
            for (other, face) in spellings.iter().filter(|it| is_plain && it.0 != name) {
                let run = self.mechanism.faces(piece, self.attitudes[piece]);
                let start =
                    run.take(orbits.twists[slot.index()] as usize).position(|it| it == *face);
                let _ = writeln!(text, "alias slot {other} = {name}+{}", start.unwrap_or(0));
            }
        }
        text
    }

    /// Names the pieces of each sort that has several orbits, and those of each move's layers.
    pub(in crate::language) fn declare_regions(&self, orbits: &mut Orbits) {
        let in_order = |slots: &mut dyn Iterator<Item = (usize, Slot)>| {
            slots.map(|it| it.1).sorted().collect_vec()
        };
        for &sort in self.names.sorts.iter().unique() {
            let is_one =
                |it: &(usize, Slot)| self.names.sorts[self.mechanism.pieces[it.0].class] == sort;
            let slots = in_order(&mut self.placed().filter(is_one));
            orbits.regions.extend((!slots.is_empty()).then(|| (sort.into(), slots)));
        }
        for turn in self.turns.iter().filter(|_| !self.only_draws) {
            let is_within = self.mechanism.within(&turn.block);
            let slots = in_order(&mut self.placed().filter(|it| is_within(it.0)));
            orbits.regions.insert(format!("layer_{}", turn.name.text()), slots);
        }
    }

    /// Whether nothing tells how the puzzle is held: neither a frame, nor the pieces that stay in
    /// their places. `puzzle` has its colors and rules.
    pub(in crate::language) fn is_solved_in_any_rotation(&self, puzzle: &Puzzle) -> bool {
        if self.rotations.is_empty()
            || self.roles.contains(&Role::Frame)
            || puzzle.rules.name_slots()
        {
            return false;
        }
        let (coloring, anchors) = (&puzzle.coloring, puzzle.anchors());
        (1..self.mechanism.symmetry.count()).any(|rotation| {
            let (effect, _) = self.effect(rotation, |_| true, &puzzle.twists);
            let rotated = coloring.apply(&coloring.solved, &effect);
            anchors.iter().all(|anchor| anchor.agrees(&rotated, &coloring.solved))
        })
    }

    /// One for each sort of axis that has any.
    pub(in crate::language) fn left_out_turns(&self) -> Vec<LeftOutTurn> {
        let Self { mechanism, turns, .. } = self;
        let grips = turns.iter().filter(|_| !self.only_draws).map(|turn| turn.block.grip).unique();
        let mut unlike: Vec<usize> = Vec::new();
        for grip in grips {
            let way = mechanism.body.grips[grip].direction;
            let is_like = |&other: &usize| {
                let other = mechanism.body.grips[other].direction;
                mechanism
                    .symmetry
                    .matrices
                    .iter()
                    .any(|it| (*it * other).dot(way).abs() > 1.0 - 1e-9)
            };
            if !unlike.iter().any(is_like) {
                unlike.push(grip);
            }
        }
        unlike.into_iter().filter_map(|grip| mechanism.left_out_turn(grip)).collect()
    }

    /// Whether it makes the puzzle's pieces.
    pub(in crate::language) fn is_cut(&self) -> bool {
        !self.only_draws
    }
}
