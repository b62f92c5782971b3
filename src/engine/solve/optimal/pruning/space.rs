//! Numbers the cells of a table, and moves them.
//!
//! Of the first look's values, one is kept from each *class* of symmetric ones. The symmetry that
//! leads to it is applied to the other two looks as well.

use itertools::Itertools;
use puzzengine_model::lean::par_map;
use puzzengine_model::{Control, Piece, Position, Slot, Stop, Transformation};
use puzzengine_search::engines::is_two_way;
use puzzengine_search::keys::{KeyMap, MoveTable};
use puzzengine_search::space::Symmetry;

use super::{Design, Subject};
use crate::factor::Factor;

/// A class, and the place in the design's group of a symmetry that leads to its kept value.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Reduction(u32);

impl Reduction {
    const UNKNOWN: Self = Self(u32::MAX);

    #[inline(always)]
    pub(super) fn class(self) -> usize {
        self.0 as usize >> 8
    }

    #[inline(always)]
    pub(super) fn symmetry(self) -> usize {
        self.0 as usize & 255
    }
}

pub(super) struct Space {
    pub factors: [Factor; 3],
    /// The terms, and then their inverses unless those are terms too.
    pub turns: usize,
    /// For each value of the first factor.
    pub reductions: Vec<Reduction>,
    /// For each class: the symmetries that fix its kept value, and what each turn makes of that.
    pub stabilisers: Vec<Vec<u8>>,
    pub class_moves: Vec<Reduction>,
    /// For the second factor and the third: what each symmetry makes of each value.
    pub images: [Vec<Vec<u16>>; 2],
}

impl Space {
    pub(super) fn new(subject: &Subject, design: &Design, control: &Control) -> Result<Self, Stop> {
        let Subject { reduced, terms, generators, symmetries, .. } = subject;
        let inverses = terms.iter().map(Transformation::inverse);
        let mut turns = terms.to_vec();
        turns.extend(inverses.take(if is_two_way(terms) { 0 } else { terms.len() }));
        let factors = par_map(0..3, |nth| {
            let (look, values) = (design.looks[nth].clone(), design.values[nth]);
            let moving = [*generators, if nth == 0 { &[] } else { &turns[..] }];
            let factor = Factor::new(reduced, look, moving, values, control)?;
            assert_eq!(factor.len(), values, "a look has as many values as the group gives it");
            Ok(factor)
        });
        let factors: Vec<Factor> = factors.into_iter().collect::<Result<_, Stop>>()?;
        let factors: [Factor; 3] = factors.try_into().ok().expect("they are three");
        let group = design.group.iter().map(|&it| &symmetries.elements()[it]).collect_vec();
        let images = [&factors[1], &factors[2]].map(|factor| {
            par_map(&group, |symmetry| {
                let (keys, mut images) = (&factor.keys, vec![0; factor.keys.all().len()]);
                renaming(factor, symmetry).apply_to_all(keys.words(), keys.all(), &mut images);
                keys.find_all(&images).into_iter().map(|it| it as u16).collect()
            })
        });

        let first = &factors[0];
        let place = |element: usize| design.group.iter().position(|&it| it == element);
        let undoing =
            design.group.iter().filter_map(|&it| place(symmetries.inverse(it))).collect_vec();
        let renamings = group.iter().map(|it| renaming(first, it)).collect_vec();
        let mut reductions = vec![Reduction::UNKNOWN; first.len()];
        let (mut kept, mut stabilisers) = (Vec::new(), Vec::new());
        let mut keys = vec![0; group.len() * first.keys.words()];
        for value in 0..first.len() {
            if reductions[value] != Reduction::UNKNOWN {
                continue;
            }
            control.go_on()?;
            for (renaming, image) in renamings.iter().zip(keys.chunks_exact_mut(first.keys.words()))
            {
                renaming.apply(first.keys.get(value), image);
            }
            let images = first.keys.find_all(&keys);
            for (&image, &back) in images.iter().zip(&undoing).rev() {
                reductions[image as usize] = Reduction((stabilisers.len() << 8 | back) as u32);
            }
            let fixing = images.iter().positions(|&image| image as usize == value);
            stabilisers.push(fixing.map(|it| it as u8).collect());
            kept.extend_from_slice(first.keys.get(value));
        }
        drop(renamings);
        let restricted = turns.iter().map(|it| first.visible.restrict(it)).collect_vec();
        let move_table = MoveTable::new(&first.visible, &restricted, false);
        let moved = kept.chunks(first.keys.words() << 10).map(|it| move_table.spread_all(it));
        let moved = moved.flat_map(|keys| first.keys.find_all(&keys));
        let class_moves = moved.map(|value| reductions[value as usize]).collect();
        Ok(Self { factors, turns: turns.len(), reductions, stabilisers, class_moves, images })
    }

    pub(super) fn rows(&self) -> usize {
        self.stabilisers.len() * self.factors[1].len()
    }

    pub(super) fn width(&self) -> usize {
        self.factors[2].len()
    }

    /// The values of a position that the terms reach.
    pub(super) fn values(&self, position: &Position) -> [usize; 3] {
        self.factors.each_ref().map(|it| it.value(position).expect("the terms reach it") as usize)
    }

    /// What `turn` makes of the class and the second value of `row`, before any symmetry.
    #[inline]
    pub(super) fn moved(&self, [class, second]: [usize; 2], turn: usize) -> (Reduction, usize) {
        let second = self.factors[1].moves[second * self.turns + turn];
        (self.class_moves[class * self.turns + turn], second as usize)
    }

    /// The row of a class and a second value, once `symmetry` is applied to the latter.
    #[inline]
    pub(super) fn row(&self, class: usize, second: usize, symmetry: usize) -> usize {
        class * self.factors[1].len() + usize::from(self.images[0][symmetry][second])
    }
}

/// What `symmetry`, which keeps the look, does to the keys of `factor`.
fn renaming<'a>(factor: &'a Factor, symmetry: &'a Symmetry) -> KeyMap<'a> {
    let (look, slots) = (&factor.look, factor.visible.puzzle_slots());
    factor.packing.mapping(move |slot, seen| {
        let (kind, mark) =
            look.seen_as.iter().find_position(|it| it.kind == seen.kind).expect("it shows");
        let shown = look.coloring.shown_twists[seen.kind.index()];
        let twist = (seen.twist + shown - mark.twist) % shown;
        let piece = Piece { kind: puzzengine_model::Kind::new(kind), twist };
        let (to, piece) = symmetry.image(slots[slot.index()], piece);
        (Slot::new(slots.partition_point(|&other| other < to)), look.piece(piece))
    })
}
