//! A part of a puzzle as a puzzle of its own, which every solver and table takes.
//!
//! Its pieces are those of the goals' view, told apart further where a rule does so. Its solved
//! positions are all those in which the goals hold.

use indexmap::IndexMap;
use itertools::Itertools;
use puzzengine_model::{
    Coloring, Control, Frame, Kind, Label, Piece, PieceKind, Position, Puzzle, Rules, Slot,
    SolvedSet,
};
use rustc_hash::FxHashMap;

use super::MethodError;
use super::mechanism::Mechanism;
use super::milestone::{Milestone, Span};
use super::view::coloring_of_classes;
use crate::optimal::recolorings;

/// The most solved positions of a puzzle.
const MAX_GOALS: usize = 10_000;

pub struct Partial {
    pub puzzle: Puzzle,
    /// For each slot, the first of its region; and for each region and kind, the kind here.
    regions: Vec<Slot>,
    seen_as: FxHashMap<(Slot, Kind), Kind>,
}

impl Partial {
    /// The part that all the stages of `puzzle` ask for.
    pub fn of_stages(puzzle: &Puzzle, control: &Control) -> Result<Self, MethodError> {
        let mechanism = &Mechanism::new(puzzle, control)?;
        Self::new(mechanism, &Milestone::after(mechanism, &puzzle.stages), control)
    }

    pub(super) fn new(
        mechanism: &Mechanism,
        milestone: &Milestone,
        control: &Control,
    ) -> Result<Self, MethodError> {
        let (whole, view) = (mechanism.puzzle, &milestone.view);
        let viewed = |slot: Slot| view.coloring.solved.pieces[slot.index()].kind;
        let role = |slot: Slot| role(&whole.rules, mechanism.kind(slot));
        let mut coloring = coloring_of_classes(mechanism, |slot| {
            let kind = mechanism.kind(slot);
            let shown = match whole.rules.twist_matters.contains(&kind) {
                true => whole.coloring.shown_twists[kind.index()],
                false => view.coloring.shown_twists[viewed(slot).index()],
            };
            ((viewed(slot), role(slot)), shown)
        });
        // Rules may tell colors apart, so with those each recoloring of a goal is a goal.
        if whole.rules.is_empty() {
            coloring.interchangeable = view.coloring.interchangeable.clone();
        }
        let seen = |slot: Slot| coloring.solved.pieces[slot.index()].kind;
        let seen_as: FxHashMap<_, _> = mechanism
            .slots()
            .map(|it| ((mechanism.region(it), mechanism.kind(it)), seen(it)))
            .collect();
        let kinds = mechanism.slots().into_group_map_by(|&slot| seen(slot));
        let kind = |number: usize| {
            let slots = &kinds[&Kind::new(number)];
            let own = &whole.kinds[mechanism.kind(slots[0]).index()];
            let label = match slots.iter().map(|&it| mechanism.kind(it)).all_equal() {
                _ if view.members[viewed(slots[0]).index()].is_empty()
                    && role(slots[0]).is_empty() =>
                {
                    Label::Blank
                }
                true => own.label.clone(),
                false => Label::Home(slots[0]),
            };
            PieceKind { label, ..own.clone() }
        };
        let puzzle = Puzzle {
            kinds: (0..coloring.shown_twists.len()).map(kind).collect(),
            rules: renamed(&whole.rules, &seen_as),
            also_solved: Vec::new(),
            stages: Vec::new(),
            fallback: None,
            // Where terms turn the frame, it has slots and a goal like any other piece.
            frame: Frame::Fixed,
            coloring,
            ..whole.clone()
        };
        let mut partial = Self { puzzle, regions: mechanism.regions.clone(), seen_as };
        let goals = partial.positions(mechanism, [milestone; 2], MAX_GOALS, control);
        control.go_on()?;
        let listed = goals.ok_or(MethodError::TooManyGoals(MAX_GOALS))?.into_keys().collect();
        let set = SolvedSet { listed, any_rotation: false };
        partial.puzzle.set_solved(set).map_err(|_| MethodError::TooManyGoals(MAX_GOALS))?;
        Ok(partial)
    }

    /// `position` of the whole puzzle as it shows here, unless a piece has left its region.
    pub fn see(&self, position: &Position) -> Option<Position> {
        let coloring = &self.puzzle.coloring;
        let piece = |(piece, &region): (&Piece, &Slot)| {
            let kind = *self.seen_as.get(&(region, piece.kind))?;
            Some(Piece { kind, twist: piece.twist % coloring.shown_twists[kind.index()] })
        };
        let pieces = position.pieces.iter().zip(&self.regions).map(piece).collect::<Option<_>>()?;
        Some(coloring.canonical(Position { pieces }))
    }

    /// Its positions at a `milestone`, each with one of the whole puzzle that shows so. It was made
    /// for the `own` one. `None` if there are over the `most`.
    pub(super) fn positions(
        &self,
        mechanism: &Mechanism,
        [milestone, own]: [&Milestone; 2],
        most: usize,
        control: &Control,
    ) -> Option<IndexMap<Position, Position>> {
        let (whole, view) = (&mechanism.puzzle.coloring, &own.view.coloring);
        let keeps_colors = self.puzzle.coloring.interchangeable == view.interchangeable;
        let exact = &match keeps_colors {
            true => view.clone(),
            false => Coloring { interchangeable: Vec::new(), ..view.clone() },
        };
        let (reach, mut found, mut done) = (mechanism.group.reacher(exact), IndexMap::new(), 0);
        for Span { shape, starts, generators } in milestone.spans(&own.view, control).ok()? {
            let way = mechanism.way(shape);
            for start in starts {
                let solved = view.apply(&start, &way.inverse());
                let all = match keeps_colors {
                    true => vec![solved],
                    false => recolorings(&Coloring { solved, ..view.clone() }, most)?,
                };
                for element in all.iter().filter_map(&reach) {
                    let example = whole.apply(&whole.solved, &element.then(&way));
                    found.entry(self.see(&example)?).or_insert(example);
                }
            }
            while let Some((_, example)) = found.get_index(done) {
                (found.len() <= most && control.go_on().is_ok()).then_some(())?;
                for next in generators.iter().map(|it| whole.apply(example, it)).collect_vec() {
                    found.entry(self.see(&next)?).or_insert(next);
                }
                done += 1;
            }
        }
        Some(found)
    }
}

/// All that the rules say of `kind`: its bandages, and each placing that names it with the twist there.
pub(super) fn role(rules: &Rules, kind: Kind) -> Vec<(usize, Option<u32>)> {
    let bandages = rules.bandages.iter().positions(|it| it.contains(&kind)).map(|it| (it, None));
    let placings = rules.placings().enumerate().flat_map(|(number, placing)| {
        placing.pieces.iter().filter(|it| it.kind == kind).map(move |it| (number, Some(it.twist)))
    });
    bandages.chain(placings).collect()
}

fn renamed(rules: &Rules, seen_as: &FxHashMap<(Slot, Kind), Kind>) -> Rules {
    let images = seen_as.iter().map(|(&(_, old), &new)| (old, new)).sorted().into_group_map();
    let kinds = |kind: &Kind| images.get(kind).into_iter().flatten().copied();
    let mut rules = rules.clone();
    for bandage in &mut rules.bandages {
        *bandage = bandage.iter().flat_map(kinds).unique().collect();
    }
    for placing in
        rules.forbidden.iter_mut().chain(rules.needs.iter_mut().map(|it| &mut it.placing))
    {
        let pieces = |&piece: &Piece| kinds(&piece.kind).map(move |kind| Piece { kind, ..piece });
        placing.pieces = placing.pieces.iter().flat_map(pieces).sorted().dedup().collect();
    }
    rules.twist_matters = rules.twist_matters.iter().flat_map(kinds).collect();
    rules
}
