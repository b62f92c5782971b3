//! A sliding puzzle: one in which each term moves one tile, and otherwise only gaps.

use itertools::Itertools;
use puzzengine_group::{Homing, Stride};
use puzzengine_model::{Kind, Position, Puzzle, Slot};

const MAX_SHAPES: usize = 4096;
/// A slot's number is a byte, and so is a distance.
const MAX_SLOTS: usize = 255;
const MAX_COST: u32 = 4;

/// A term, as it is in one shape.
#[derive(Clone, Copy)]
pub(super) struct Slide {
    pub term: u32,
    /// The shape at its other end.
    pub shape: u16,
    /// The tile's slots before and after.
    pub from: u8,
    pub to: u8,
    pub cost: u8,
    /// The term that takes it straight back.
    pub undoing: Option<u32>,
}

pub(super) struct Tray {
    pub slots: usize,
    /// For each shape, the slides that leave it in term order, and those that lead to it.
    pub exits: Vec<Vec<Slide>>,
    pub entries: Vec<Vec<Slide>>,
    /// Each tile's slot in the first goal, and its kind.
    pub tiles: Vec<(usize, Kind)>,
    /// Each with its shape.
    pub goals: Vec<(usize, Position)>,
}

impl Tray {
    /// `None` if the puzzle is not of that sort. A gap is a piece that some move needs.
    pub(super) fn new(puzzle: &Puzzle, homing: &Homing, goals: &[Position]) -> Option<Self> {
        let (shapes, coloring, slots) = (homing.shapes(), &puzzle.coloring, puzzle.twists.len());
        let needed = puzzle.rules.needs.iter().flat_map(|need| &need.placing.pieces);
        let gaps = needed.map(|piece| piece.kind).unique().collect_vec();
        let is_small = shapes.count() <= MAX_SHAPES && slots <= MAX_SLOTS;
        let are_cheap = homing.terms().iter().all(|term| (1..=MAX_COST).contains(&term.cost));
        (is_small && are_cheap && !gaps.is_empty() && coloring.interchangeable.is_empty())
            .then_some(())?;

        let goals: Vec<_> =
            goals.iter().filter_map(|it| Some((shapes.find(it)?, it.clone()))).collect();
        let (mut exits, mut entries) =
            (vec![Vec::new(); shapes.count()], vec![Vec::new(); shapes.count()]);
        // Where the gaps lie in each shape that has been met.
        let mut gap_slots = vec![None; shapes.count()];
        let mut open = goals.clone();
        while let Some((shape, position)) = open.pop() {
            let is_gap =
                position.pieces.iter().map(|piece| gaps.contains(&piece.kind)).collect_vec();
            if let Some(known) = &gap_slots[shape] {
                (*known == is_gap).then_some(())?;
                continue;
            }
            for (term, each) in homing.terms().iter().enumerate() {
                let (forwards, effect) = (Stride::forwards(term), &each.transformation);
                for stride in [forwards, forwards.undone()] {
                    let reached = |it| (it, coloring.apply(&position, shapes.effect(stride)));
                    open.extend(shapes.after(shape, stride).map(reached));
                }
                let Some(after) = shapes.after(shape, forwards) else { continue };
                let moved = (0..slots).filter(|&it| !is_gap[it] && effect.touches(Slot::new(it)));
                let from = moved.exactly_one().ok()?;
                let (to, cost) =
                    (effect.arrival(Slot::new(from)).slot.index() as u8, each.cost as u8);
                let undoes = |other: &usize| {
                    shapes.after(after, Stride::forwards(*other)).is_some()
                        && shapes.effect(Stride::forwards(*other))
                            == shapes.effect(forwards.undone())
                };
                let undoing = (0..homing.terms().len()).find(undoes).map(|it| it as u32);
                let slide = Slide {
                    term: term as u32,
                    shape: after as u16,
                    from: from as u8,
                    to,
                    cost,
                    undoing,
                };
                exits[shape].push(slide);
                entries[after].push(Slide { shape: shape as u16, ..slide });
            }
            gap_slots[shape] = Some(is_gap);
        }
        let kinds = goals.first()?.1.pieces.iter().map(|piece| piece.kind);
        let tiles = kinds.enumerate().filter(|(_, kind)| !gaps.contains(kind)).collect();
        Some(Self { slots, exits, entries, tiles, goals })
    }

    /// Shares the tiles out among groups of at most `size`, each of which lie close together when
    /// they are solved. Tiles that get in each other's way are then mostly in one group.
    pub(super) fn partition(&self, size: usize, from_the_end: bool) -> Vec<Vec<usize>> {
        let pairs =
            self.exits.iter().flatten().map(|it| (usize::from(it.from), usize::from(it.to)));
        let pairs: rustc_hash::FxHashSet<_> = pairs.flat_map(|(a, b)| [(a, b), (b, a)]).collect();
        let touch = |a: usize, b: usize| pairs.contains(&(self.tiles[a].0, self.tiles[b].0));
        let (mut left, mut groups) = ((0..self.tiles.len()).collect_vec(), Vec::new());
        while !left.is_empty() {
            let mut group = vec![left.remove(0)];
            while group.len() < size && !left.is_empty() {
                let closeness =
                    |&it: &usize| group.iter().filter(|&&other| touch(it, other)).count();
                let closest = left.iter().map(closeness).collect_vec();
                let closest =
                    closest.iter().positions(|it| Some(it) == closest.iter().max()).collect_vec();
                group.push(left.remove(closest[if from_the_end { closest.len() - 1 } else { 0 }]));
            }
            groups.push(group);
        }
        groups
    }
}
