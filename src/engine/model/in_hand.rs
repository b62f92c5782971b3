//! A puzzle with slots for its frame, on which every term is a plain transformation.

use std::borrow::Cow;
use std::collections::HashSet;
use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::{
    Anchor, Arrival, Frame, Grips, Kind, Label, Move, Orbit, OrbitId, Piece, PieceKind, Position,
    Puzzle, Slot, SolvedSet, Tint, TooManyGrips, Transformation, sticker_after,
};

/// The slots of a frame.
struct Skeleton {
    names: Vec<String>,
    /// For each rotation, where it takes each slot.
    images: Vec<Vec<usize>>,
    /// The move that turns about each slot. Without any, the first piece alone is marked.
    axes: Vec<usize>,
}

impl Puzzle {
    /// This puzzle with slots for its frame, which is home in every solved position.
    pub fn in_hand(&self) -> Result<Cow<'_, Self>, TooManyGrips> {
        let (added, mut puzzle) = match &self.frame {
            Frame::Fixed | Frame::InHand { .. } => return Ok(Cow::Borrowed(self)),
            _ => (self.twists.len(), self.clone()),
        };
        let anchors = if let Frame::Anchored(anchors, _) = &self.frame {
            anchors.clone()
        } else {
            let grips = self.grips()?;
            let skeleton = self.centers(&grips).unwrap_or_else(|| self.one_slot_each(&grips));
            puzzle.add_frame(&skeleton);
            puzzle.draw_frame(&skeleton.axes, added);
            let slots = (added..puzzle.twists.len()).map(Slot::new);
            slots.map(|slot| Anchor { slot, is_still: true }).collect()
        };
        puzzle.frame = Frame::InHand { anchors, added, grips: puzzle.grips()? };
        Ok(Cow::Owned(puzzle))
    }

    /// [`Self::in_hand`] if a player is known to see the frame, or the layout draws it.
    pub fn with_visible_frame(&self) -> Result<Cow<'_, Self>, TooManyGrips> {
        if self.has_visible_hidden_frame() {
            return self.in_hand();
        }
        let is_drawn = |it: &Cow<Self>| it.layout.stickers.len() > self.layout.stickers.len();
        let may_be_drawn = self.layout.marks.iter().any(|mark| mark.loose);
        let drawn = may_be_drawn.then(|| self.in_hand().ok().filter(is_drawn)).flatten();
        Ok(drawn.unwrap_or(Cow::Borrowed(self)))
    }

    /// [`Self::in_hand`], solved in every grip.
    pub fn in_any_grip(&self) -> Result<Self, TooManyGrips> {
        let mut puzzle = self.in_hand()?.into_owned();
        let goals = [&puzzle.coloring.solved].into_iter().chain(&puzzle.also_solved);
        puzzle.solve_also(goals.flat_map(|goal| puzzle.in_every_grip(goal)).collect())?;
        Ok(puzzle)
    }

    /// Makes `listed` the further solved positions, if the frame has slots.
    pub fn solve_also(&mut self, listed: Vec<Position>) -> Result<(), TooManyGrips> {
        if !matches!(self.frame, Frame::InHand { .. }) {
            return Ok(());
        }
        let set = SolvedSet { listed, any_rotation: false };
        self.set_solved(set).map_err(|error| TooManyGrips { limit: error.limit })?;
        self.solved_set.listed = self.also_solved.clone();
        Ok(())
    }

    /// `position`, and then what it is in each other grip that the rules allow.
    pub fn in_every_grip(&self, position: &Position) -> Vec<Position> {
        let Frame::InHand { grips, .. } = &self.frame else { return vec![position.clone()] };
        let others = grips.keys().skip(1).map(|grip| self.coloring.apply(position, grip));
        let allowed = others.filter(|it| self.rules.forbidden_slot(it).is_none());
        [position.clone()].into_iter().chain(allowed).unique().collect()
    }

    /// What the frame's orbit is called.
    pub fn frame_name(&self) -> String {
        let name = if let Frame::Hidden(Some(name)) = &self.frame { name } else { "frame" };
        unused(name, &self.orbits.iter().map(|orbit| orbit.name.as_str()).collect())
    }

    /// A slot for each of some moves, if the rotations permute those and that tells the grips
    /// apart.
    fn centers(&self, grips: &Grips) -> Option<Skeleton> {
        let numbers: FxHashMap<_, _> =
            self.moves.iter().map(|it| &it.transformation).zip(0usize..).collect();
        let image = |index: usize, by: &Transformation| {
            numbers.get(&self.moves[index].transformation.conjugated(by)).copied()
        };
        let mut seen = HashSet::new();
        let axes = (0..self.moves.len()).find_map(|index| {
            let alike = grips.keys().map(|grip| image(index, grip));
            let alike: Vec<_> = seen.insert(index).then(|| alike.collect::<Option<_>>())??;
            let axes = alike.into_iter().sorted_unstable().dedup().collect_vec();
            seen.extend(&axes);
            let keeps_all = |grip| axes.iter().all(|&axis| image(axis, grip) == Some(axis));
            (!grips.keys().skip(1).any(keeps_all)).then_some(axes)
        })?;
        let images = |rotation: &Move| {
            let slot = |&axis| axes.binary_search(&image(axis, &rotation.transformation)?).ok();
            axes.iter().map(slot).collect()
        };
        let names = axes.iter().map(|&axis| self.moves[axis].name.clone()).collect_vec();
        let images = self.rotations.iter().map(images).collect::<Option<_>>()?;
        // The moves of `--moves`, and those of other tools, may have names that a slot cannot.
        let is_word = |name: &String| name.chars().all(|c| c.is_alphanumeric() || c == '_');
        names.iter().all(is_word).then_some(Skeleton { names, images, axes })
    }

    /// A slot for each grip.
    fn one_slot_each(&self, grips: &Grips) -> Skeleton {
        let images = |rotation: &Move| {
            let next = |grip: &Transformation| grip.then(&rotation.transformation);
            grips.keys().filter_map(|grip| grips.get_index_of(&next(grip))).collect()
        };
        Skeleton {
            names: (1..=grips.len()).map(|nth| format!("grip{nth}")).collect(),
            images: self.rotations.iter().map(images).collect(),
            axes: Vec::new(),
        }
    }

    fn add_frame(&mut self, Skeleton { names, images, axes }: &Skeleton) {
        let (start, orbit) = (self.twists.len(), OrbitId::new(self.orbits.len()));
        let slot_range = start..start + names.len();
        let aliases = self.notation.slots.iter().map(|(name, _)| name);
        let taken = self.slot_names.iter().chain(aliases).map(String::as_str).collect();
        let names = names.iter().map(|name| unused(name, &taken)).collect_vec();
        self.slot_names.extend(names);
        self.orbits.push(Orbit {
            name: self.frame_name(),
            twists: 1,
            slot_range: slot_range.clone(),
        });
        self.twists = self.twists.iter().copied().chain(slot_range.clone().map(|_| 1)).collect();

        for (nth, slot) in slot_range.clone().map(Slot::new).enumerate() {
            if nth < 2 || !axes.is_empty() {
                let label =
                    if nth == 1 && axes.is_empty() { Label::Blank } else { Label::Home(slot) };
                self.kinds.push(PieceKind { orbit, label });
                self.coloring.shown_twists.push(1);
            }
            let piece = Piece { kind: Kind::new(self.kinds.len() - 1), twist: 0 };
            let others = self.also_solved.iter_mut().chain(&mut self.solved_set.listed);
            others.chain([&mut self.coloring.solved]).for_each(|goal| goal.pieces.push(piece));
        }
        let still = (0..slot_range.len()).collect_vec();
        let moves = self.moves.iter_mut().map(|each| (each, &still));
        for (each, images) in moves.chain(self.rotations.iter_mut().zip(images)) {
            let added = images.iter().map(|to| Arrival { slot: Slot::new(start + to), twist: 0 });
            let arrivals = each.transformation.arrivals().iter().copied().chain(added);
            each.transformation = Transformation::new(&self.twists, arrivals.collect());
        }
        self.refresh_compounds();
    }

    /// A loose mark is the sticker of the center whose move turns the face of its color.
    fn draw_frame(&mut self, axes: &[usize], start: usize) {
        let layout = &self.layout;
        let is_turned_by = |tint: &Tint, effect: &Transformation| {
            let all = layout.stickers.iter().flat_map(|(&slot, patches)| {
                let painted = patches.iter().positions(|it| it.tint.as_ref() == Some(tint));
                painted.map(move |nth| (slot, nth, patches.len()))
            });
            let stays_on_face = |(slot, nth, count): (Slot, usize, usize)| {
                let to = effect.arrival(slot);
                let nth = sticker_after(nth, count, to.twist, self.twists[slot.index()]);
                let there = layout.stickers.get(&to.slot).and_then(|it| it[nth].tint.as_ref());
                to.slot != slot && there == Some(tint)
            };
            all.map(stays_on_face).all_equal_value() == Ok(true)
        };
        let mark = |&axis: &usize| {
            let effect = &self.moves[axis].transformation;
            let marks = layout.marks.iter().positions(|mark| {
                mark.loose && mark.patch.tint.as_ref().is_some_and(|it| is_turned_by(it, effect))
            });
            marks.exactly_one().ok()
        };
        let marks: Option<Vec<usize>> = axes.iter().map(mark).collect();
        let Some(marks) = marks.filter(|marks| marks.iter().all_unique()) else { return };
        let layout = Arc::make_mut(&mut self.layout);
        for (slot, &mark) in (start..).zip(&marks) {
            layout.stickers.insert(Slot::new(slot), vec![layout.marks[mark].patch.clone()]);
        }
        let mut numbers = 0..;
        layout.marks.retain(|_| numbers.next().is_some_and(|nth| !marks.contains(&nth)));
    }
}

/// `name`, with as many `_` after it as keep it apart from those that are `taken`.
fn unused(name: &str, taken: &HashSet<&str>) -> String {
    let mut name = name.to_owned();
    while taken.contains(name.as_str()) {
        name.push('_');
    }
    name
}
