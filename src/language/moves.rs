//! The moves and rotations that a definition declares.

use std::collections::{HashMap, HashSet};

use puzzengine_model::lean::LeanSort;
use puzzengine_model::{Move, MoveId, Puzzle, Slot, Transformation};
use rustc_hash::FxHashMap;

use super::circles::Disks;
use super::cursor::Cursor;
use super::cycles::{Cycle, parse_cycle, transformation};
use super::diagnostic::{Diagnostic, Diagnostics};
use super::include::Definition;
use super::keyword::Keyword;
use super::limits::MAX_SLOT_MOVES;
use super::notation::NotationKeyword;
use super::orbits::{Orbits, declared_twice};
use super::source::Span;
use super::statement::{Statement, not_an_amount};
use super::syntax::{Node, Shape};

/// A `move` or `rotation` statement, before its names are looked up.
#[derive(Debug)]
pub(super) struct MoveStatement {
    pub name: Span,
    pub is_rotation: bool,
    /// It is a rotation that gives way to those of other files.
    pub is_default: bool,
    pub effect: Effect,
}

/// What follows `=` or `:=`.
#[derive(Debug)]
pub(super) enum Effect {
    Cycles(Vec<Cycle>),
    Sequence(Vec<Node>),
    /// Cuts have given it. The `pivots` turn with it, though they stay as they were.
    Made {
        transformation: Transformation,
        pivots: Vec<Slot>,
    },
}

impl MoveStatement {
    pub(super) fn parse(keyword: Keyword, cursor: &mut Cursor) -> Result<Self, Diagnostic> {
        let (is_rotation, is_default) = (keyword != Keyword::Move, keyword == Keyword::Default);
        if is_default {
            cursor.words(&["rotation"])?;
        }
        let sort = if is_rotation { "rotation" } else { "move" };
        let name = not_an_amount(cursor.name(&format!("the {sort}'s name"))?, sort)?;
        if cursor.peek().is_some_and(|next| next.shape == Shape::Symbol('\'')) {
            return Err(cursor.expected("`=`").with_hint(
                "a name has only letters, digits and `_`; a move's inverse needs no statement",
            ));
        }
        Ok(Self { name, is_rotation, is_default, effect: Effect::parse(cursor)? })
    }

    pub(super) fn sort(&self) -> &'static str {
        if self.is_rotation { "rotation" } else { "move" }
    }
}

impl Effect {
    /// Reads `= CYCLES` or `:= SEQUENCE`.
    pub(super) fn parse(cursor: &mut Cursor) -> Result<Self, Diagnostic> {
        let shapes = cursor.peek().map(|_| cursor.rest().iter().map(|node| node.shape).take(2));
        let from_moves = shapes.is_some_and(|it| it.eq([Shape::Symbol(':'), Shape::Symbol('=')]));
        if from_moves {
            cursor.take(Shape::Symbol(':'));
        }
        cursor.take(Shape::Symbol('=')).ok_or_else(|| cursor.expected("`=`"))?;
        if from_moves {
            cursor.take_sequence("a sequence").map(Self::Sequence)
        } else {
            cursor.one_or_more(parse_cycle).map(Self::Cycles)
        }
    }
}

/// The statements of a puzzle's moves and rotations.
#[derive(Default)]
pub(super) struct Moves<'a> {
    /// In the order of their ids.
    pub statements: Vec<&'a MoveStatement>,
    /// Whether what each does is known. Until then, and after an error, it does nothing.
    pub known: Vec<bool>,
    /// Some names were lost to an error, so an unknown one proves nothing.
    pub incomplete: bool,
}

impl<'a> Moves<'a> {
    /// Gives `puzzle` its moves and rotations. Those that are made from others do nothing yet.
    pub(super) fn declare(
        definition: &'a Definition,
        orbits: &Orbits,
        puzzle: &mut Puzzle,
        diagnostics: &mut Diagnostics,
    ) -> Self {
        let declared = definition.statements().filter_map(|statement| match statement {
            Statement::Move(each) => Some(each),
            _ => None,
        });
        let declared: Vec<_> = declared.collect();
        let slots = orbits.twists.len();
        let most = MAX_SLOT_MOVES / slots.max(1);
        if let Some(each) = declared.get(most) {
            let message =
                format!("the puzzle is past the limit of {most} moves for its {slots} slots");
            let hint = format!("slots times moves may be at most {MAX_SLOT_MOVES}");
            diagnostics.push(Diagnostic::error(&each.name, message).with_hint(hint));
            return Self { incomplete: true, ..Self::default() };
        }

        let mut names: HashMap<&str, &Span> = HashMap::new();
        let mut read = Vec::new();
        for each @ MoveStatement { name, effect, .. } in declared {
            let effect = match effect {
                Effect::Cycles(cycles) => transformation(cycles, orbits, diagnostics),
                Effect::Sequence(_) => None,
                Effect::Made { transformation, .. } => Some(transformation.clone()),
            };
            if let Some(first) = names.get(name.text()) {
                diagnostics.push(declared_twice(each.sort(), name.text(), name, first));
            } else {
                names.insert(name.text(), name);
                read.push((each, effect));
            }
        }
        read.lean_sort_by_key(|(each, _)| each.is_rotation);
        puzzle.notation.has_default_rotations = read.iter().any(|(each, _)| each.is_default);
        let names = [
            NotationKeyword::Alias,
            NotationKeyword::Regrip,
            NotationKeyword::Choice,
            NotationKeyword::Spelling,
        ];
        let sorts =
            [Keyword::Move, Keyword::Rotation, Keyword::Default, Keyword::Sequence, Keyword::Slide];
        let sorts = [&sorts[..], &names.map(Keyword::Notation)].concat();
        let mut moves =
            Self { incomplete: sorts.iter().any(|&it| definition.may_lack(it)), ..Self::default() };
        for (each, effect) in read {
            moves.statements.push(each);
            moves.known.push(effect.is_some());
            let list = if each.is_rotation { &mut puzzle.rotations } else { &mut puzzle.moves };
            let transformation = effect.unwrap_or_else(|| Transformation::identity(&orbits.twists));
            list.push(Move { name: each.name.text().into(), transformation });
        }
        moves
    }

    pub(super) fn warn_of_idle_ones(
        &self,
        puzzle: &Puzzle,
        disks: &Disks,
        diagnostics: &mut Diagnostics,
    ) {
        let needy: HashSet<MoveId> = puzzle.rules.needs.iter().map(|need| need.of).collect();
        let mut by_effect = FxHashMap::default();
        for (index, each) in
            self.statements.iter().enumerate().filter(|&(index, _)| self.known[index])
        {
            let (of, name, sort) = (MoveId::new(index), &each.name, each.sort());
            let effect = &puzzle.move_or_rotation(of).transformation;
            if effect.is_identity() {
                let warning = Diagnostic::warning(name, format!("{sort} `{name}` does nothing"));
                diagnostics.push(warning.with_hint(match each.effect {
                    _ if disks.make(name) => "its disk has only omitted hubs; let it overlap another, or leave out `omit`",
                    Effect::Cycles(_) => {
                        "a cycle needs two slots, as in `(a b)`, or a twist, as in `(a+1)`"
                    }
                    Effect::Sequence(_) => "its terms cancel out",
                    Effect::Made { .. } => "its layers hold no piece that it changes; omit less, or leave it out of `moves`",
                }));
            } else if !(needy.contains(&of)
                || each.is_rotation && matches!(each.effect, Effect::Made { .. }))
                && let Some(earlier) = by_effect.insert((sort, effect), name)
            {
                diagnostics.push(
                    Diagnostic::warning(
                        name,
                        format!("{sort} `{name}` does the same as `{earlier}`"),
                    )
                    .with_related(earlier, "the same cycles")
                    .with_hint(match disks.make(name) {
                        true => "if it began as a copy, change its place, radius or turn",
                        false if matches!(each.effect, Effect::Made { .. }) => {
                            "their layers differ only in omitted pieces; leave one out of `moves`"
                        }
                        false => "if it began as a copy, change its cycles",
                    }),
                );
            }
        }
    }
}
