//! Numbers a reduced puzzle's positions from 0, with few gaps.
//!
//! An ordinal is a number in mixed radix. Its digits are grouped into parts, on each of which a
//! move acts without regard to the others.

use itertools::Itertools;
use num_integer::Integer;
use puzzengine_model::lean::{LeanSort, LeanSorted};
use puzzengine_model::{Coloring, Kind, Piece, Position, Slot, Transformation};

use super::ReducedPuzzle;
use super::ordinal_arrangement::Arrangement;
use super::ordinal_twisting::Twisting;

/// No machine holds two bits for more ordinals than this.
const MAX_SIZE: u64 = 1 << 44;
/// Small parts are joined up to this size, since a move costs a look-up for each part.
const JOINED_SIZE: u64 = 1 << 10;

/// A numbering of the positions that some terms reach, and of some that they do not.
#[derive(Clone, Debug)]
pub struct Indexing {
    pub(super) coloring: Coloring,
    /// The most significant comes first.
    pub(super) parts: Vec<Part>,
    /// For each interchangeable set, what fixes its recoloring.
    pivots: Vec<Pivot>,
    size: u64,
}

#[derive(Clone, Debug)]
pub(super) struct Part {
    digits: Vec<Digit>,
    pub size: u64,
    /// Whether the interchangeable colors lie here.
    pub recolors: bool,
}

#[derive(Clone, Debug)]
enum Digit {
    Arrangement(Arrangement),
    Twisting(Twisting),
}

/// A ranked position has the colors of a set in the order in which their first kinds first appear.
#[derive(Clone, Debug)]
struct Pivot {
    /// The component of those kinds.
    slots: Vec<Slot>,
    /// For each kind of the reduced puzzle, the color whose first kind it is.
    color_of: Vec<Option<usize>>,
}

impl Indexing {
    /// Leaves out recolorings, and what breaks a component's own law of parity or of twists. `None`
    /// if the ordinals are too many to hold on any machine.
    pub fn new(reduced: &ReducedPuzzle, metrics: &[Vec<Transformation>]) -> Option<Self> {
        let coloring = &reduced.coloring;
        let terms = metrics.iter().flatten().collect_vec();
        let first_kinds = |set: &Vec<Vec<Kind>>| set.iter().map(|color| color[0]).collect_vec();
        let ordered = coloring.interchangeable.iter().map(first_kinds).collect_vec();
        let mut is_recolored = vec![false; coloring.shown_twists.len()];
        for kind in coloring.interchangeable.iter().flatten().flatten() {
            is_recolored[kind.index()] = true;
        }
        let kind_in = |slot: &Slot| coloring.solved.pieces[slot.index()].kind;

        let (mut parts, mut recolored, mut size) = (Vec::new(), Vec::new(), 1u64);
        for component in &reduced.components {
            let recolors = component.slots.iter().any(|slot| is_recolored[kind_in(slot).index()]);
            let twisting = Twisting::new(coloring, component, &terms, recolors)?;
            let even_under = (!recolors).then_some(&*terms);
            let arrangement = Arrangement::new(coloring, component, &ordered, even_under)?;
            size = size.checked_mul(arrangement.size)?.checked_mul(twisting.size)?;
            if size > MAX_SIZE {
                return None;
            }
            let mut digits = vec![Digit::Arrangement(arrangement)];
            if twisting.ignores_kinds {
                parts.push(Part::new(vec![Digit::Twisting(twisting)], false));
            } else {
                digits.push(Digit::Twisting(twisting));
            }
            if recolors { recolored.extend(digits) } else { parts.push(Part::new(digits, false)) }
        }
        parts.push(Part::new(recolored, true));

        let pivot = |kinds: &Vec<Kind>| {
            let mut color_of = vec![None; coloring.shown_twists.len()];
            kinds.iter().enumerate().for_each(|(color, kind)| color_of[kind.index()] = Some(color));
            let mut components = reduced.components.iter().map(|component| &component.slots);
            let slots = components.find(|slots| slots.iter().any(|at| kind_in(at) == kinds[0]))?;
            Some(Pivot { slots: slots.clone(), color_of })
        };
        let pivots = ordered.iter().map(pivot).collect::<Option<_>>()?;
        Some(Self { coloring: coloring.clone(), parts: joined(parts), pivots, size })
    }

    /// The number of ordinals.
    pub fn size(&self) -> u64 {
        self.size
    }

    /// What the indexing's own tables take.
    pub fn bytes(&self) -> u64 {
        let bytes = |digit: &Digit| match digit {
            Digit::Arrangement(arrangement) => arrangement.bytes(),
            Digit::Twisting(_) => 0,
        };
        self.parts.iter().flat_map(|part| &part.digits).map(bytes).sum()
    }

    /// The ordinal of a reachable position, in any recoloring.
    pub fn ordinal(&self, position: &Position) -> u64 {
        let mut recoloring = self.no_recoloring();
        self.recolor(|slot| position.pieces[slot.index()].kind, &mut recoloring);
        let kind_in = |slot: Slot| recoloring[position.pieces[slot.index()].kind.index()];
        let twist_in = |slot: Slot| position.pieces[slot.index()].twist;
        self.parts.iter().fold(0, |ordinal, part| {
            ordinal * part.size + part.ordinal(&self.coloring, kind_in, twist_in)
        })
    }

    /// The position of `ordinal`, in its canonical recoloring.
    pub fn position(&self, mut ordinal: u64) -> Position {
        let mut position = self.coloring.solved.clone();
        for part in self.parts.iter().rev() {
            part.position_at(&self.coloring, ordinal % part.size, &mut position.pieces);
            ordinal /= part.size;
        }
        self.coloring.canonical(position)
    }

    pub(super) fn no_recoloring(&self) -> Vec<Kind> {
        (0..self.coloring.shown_twists.len()).map(Kind::new).collect()
    }

    /// Writes what each interchangeable kind must become before a position is ranked.
    #[inline(always)]
    pub(super) fn recolor(&self, kind_in: impl Fn(Slot) -> Kind, recoloring: &mut [Kind]) {
        for (set, pivot) in self.coloring.interchangeable.iter().zip(&self.pivots) {
            // An `Arrangement` has fewer than 32 kinds.
            let (mut seen, mut next) = (0u32, 0);
            for color in pivot.slots.iter().filter_map(|&at| pivot.color_of[kind_in(at).index()]) {
                if seen & (1 << color) == 0 {
                    for (old, &new) in set[color].iter().zip(&set[next]) {
                        recoloring[old.index()] = new;
                    }
                    (seen, next) = (seen | (1 << color), next + 1);
                }
            }
        }
    }
}

/// The parts that have more than one value, largest first, with the small ones joined.
fn joined(mut parts: Vec<Part>) -> Vec<Part> {
    parts.retain(|part| part.size > 1);
    parts.lean_sort_by_key(|part| part.size);
    let join = |one: Part, other: Part| {
        if one.size * other.size > JOINED_SIZE {
            return Err((one, other));
        }
        Ok(Part::new([one.digits, other.digits].concat(), one.recolors || other.recolors))
    };
    let parts = parts.into_iter().coalesce(join);
    parts.lean_sorted_by_key(|part| std::cmp::Reverse(part.size)).collect()
}

impl Part {
    fn new(digits: Vec<Digit>, recolors: bool) -> Self {
        Self { size: digits.iter().map(Digit::size).product(), digits, recolors }
    }

    #[inline(always)]
    pub(super) fn ordinal(
        &self,
        coloring: &Coloring,
        kind_in: impl Fn(Slot) -> Kind,
        twist_in: impl Fn(Slot) -> u32,
    ) -> u64 {
        let mut ordinal = 0;
        for digit in self.digits.iter().rev() {
            ordinal *= digit.size();
            ordinal += match digit {
                Digit::Arrangement(arrangement) => arrangement.ordinal(&kind_in),
                Digit::Twisting(twisting) => twisting.ordinal(&coloring.shown_twists, |slot| {
                    Piece { kind: kind_in(slot), twist: twist_in(slot) }
                }),
            };
        }
        ordinal
    }

    /// Sets this part's share of `pieces`, which must hold some position of the reduced puzzle.
    pub(super) fn position_at(&self, coloring: &Coloring, mut ordinal: u64, pieces: &mut [Piece]) {
        for digit in &self.digits {
            let value;
            (ordinal, value) = ordinal.div_rem(&digit.size());
            match digit {
                Digit::Arrangement(arrangement) => arrangement.position_at(value, pieces),
                Digit::Twisting(twisting) => {
                    twisting.position_at(&coloring.shown_twists, value, pieces)
                }
            }
        }
    }
}

impl Digit {
    fn size(&self) -> u64 {
        match self {
            Self::Arrangement(arrangement) => arrangement.size,
            Self::Twisting(twisting) => twisting.size,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::space::OrdinalMoves;
    use puzzengine_model::testing::random_puzzle;

    #[test]
    fn ordinals_number_positions_and_move_as_they_do() {
        for seed in 0..1000 {
            let puzzle = random_puzzle(seed, 7);
            let reduced = ReducedPuzzle::new(&puzzle.coloring, &puzzle.generators());
            let terms = puzzle.generators().iter().map(|each| reduced.restrict(each)).collect_vec();
            let Some(indexing) = Indexing::new(&reduced, std::slice::from_ref(&terms)) else {
                continue;
            };
            let (coloring, rng) = (&reduced.coloring, &mut fastrand::Rng::with_seed(seed));
            let solved = indexing.position(indexing.ordinal(&coloring.solved));
            assert_eq!(solved, coloring.canonical(coloring.solved.clone()), "seed {seed}");
            let moves = OrdinalMoves::new(&indexing, &terms, (seed % 2) << 15);
            let mut mover = moves.mover(&indexing);
            for _ in 0..10 {
                let ordinal = rng.u64(..indexing.size());
                let position = indexing.position(ordinal);
                assert_eq!(indexing.ordinal(&position), ordinal, "seed {seed}");
                let mut neighbours = Vec::new();
                mover.append_neighbours(ordinal, &mut neighbours);
                let expected =
                    terms.iter().map(|term| coloring.canonical(coloring.apply(&position, term)));
                let found = neighbours.iter().map(|&ordinal| indexing.position(ordinal));
                assert_eq!(found.collect_vec(), expected.collect_vec(), "seed {seed}");
            }
        }
    }
}
