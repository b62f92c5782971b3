//! A part of a puzzle as a puzzle of its own, which every solver and table takes.
//!
//! Its pieces are those of the goals' view, told apart further where a rule does so. Its solved
//! positions are all those in which the goals hold.

use indexmap::IndexMap;
use itertools::Itertools;
use puzzengine_model::{
    Control, Frame, Kind, Label, Piece, PieceKind, Position, Puzzle, Rules, Slot, SolvedSet,
};
use rustc_hash::FxHashMap;

use super::MethodError;
use super::mechanism::Mechanism;
use super::milestone::{Milestone, Span};
use super::view::{View, coloring_of_classes};

/// The most solved positions of a puzzle.
const MAX_GOALS: usize = 10_000;

pub struct Partial {
    pub puzzle: Puzzle,
    view: View,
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
        let seen = |slot: Slot| coloring.solved.pieces[slot.index()].kind;
        let seen_as: FxHashMap<_, _> = mechanism
            .slots()
            .map(|it| ((mechanism.region(it), mechanism.kind(it)), seen(it)))
            .collect();
        let kinds = mechanism.slots().into_group_map_by(|&slot| seen(slot));
        // Rules may tell apart the colors that a `match` exchanges. Then each way is a goal.
        coloring.interchangeable = match whole.rules.is_empty() {
            true => view.coloring.interchangeable.clone(),
            false => whole
                .coloring
                .interchangeable
                .iter()
                .filter_map(|it| as_seen(it, &seen_as))
                .collect(),
        };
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
        let members = |number: usize| {
            let slots = &kinds[&Kind::new(number)];
            let asked_for = view.members[viewed(slots[0]).index()].iter().copied();
            asked_for.filter(|&kind| slots.iter().any(|&it| mechanism.kind(it) == kind)).collect()
        };
        let members = (0..coloring.shown_twists.len()).map(members).collect();
        let own_view = View { coloring: coloring.clone(), members, follows_some: false };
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
        let mut partial =
            Self { puzzle, view: own_view, regions: mechanism.regions.clone(), seen_as };
        let goals = partial.positions(mechanism, milestone, MAX_GOALS, control);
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

    /// Its positions at a `milestone`, each with one of the whole puzzle that shows so. `None` if
    /// there are over the `most`.
    pub(super) fn positions(
        &self,
        mechanism: &Mechanism,
        milestone: &Milestone,
        most: usize,
        control: &Control,
    ) -> Option<IndexMap<Position, Position>> {
        let (whole, view) = (&mechanism.puzzle.coloring, &self.view.coloring);
        let (reach, mut found, mut done) = (mechanism.group.reacher(view), IndexMap::new(), 0);
        for Span { shape, starts, generators } in milestone.spans(&self.view, control).ok()? {
            let way = mechanism.way(shape);
            for start in starts {
                let element = reach(&view.apply(&start, &way.inverse()))?;
                let example = whole.apply(&whole.solved, &element.then(&way));
                found.entry(self.see(&example)?).or_insert(example);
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

/// A set of interchangeable colors in the kinds of the part, unless they all look alike there.
fn as_seen(set: &[Vec<Kind>], seen_as: &FxHashMap<(Slot, Kind), Kind>) -> Option<Vec<Vec<Kind>>> {
    let regions = seen_as.keys().map(|it| it.0).sorted().dedup();
    let kinds = |(region, nth): (Slot, usize)| -> Option<Vec<Kind>> {
        set.iter().map(|color| seen_as.get(&(region, color[nth])).copied()).collect()
    };
    let all = regions.cartesian_product(0..set[0].len()).filter_map(kinds);
    let all = all.filter(|it| it.iter().all_unique()).collect_vec();
    let color = |nth: usize| all.iter().map(|it| it[nth]).collect();
    (!all.is_empty()).then(|| (0..set.len()).map(color).collect())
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
