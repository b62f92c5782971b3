//! Goals that ask only about some slots: the `?` of ksolve+, and the `Ignore` of ksolve++.
//!
//! Those programs pass over the marked slots when they test a position. Here, pieces that no slot
//! asks for become alike, and hide a twist that no slot asks about. Whatever freedom is left is
//! spelt out as further solved positions.

use std::collections::{BTreeMap, HashSet};

use itertools::Itertools;
use puzzengine_model::{Position, Puzzle, SolvedSet};

use super::legend::{Legend, Seen, UNASKED};
use crate::language::{Diagnostic, Span};

/// What a goal asks of one slot.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Wish {
    /// Whether it wants the piece that it has in the solved position.
    pub piece: bool,
    pub twist: Option<u32>,
}

/// The positions that count as solved in place of the puzzle's own.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct PartialGoal {
    /// Has one of them.
    legend: Legend,
    wishes: Vec<Wish>,
}

/// Why a goal cannot be aimed at.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Obstacle {
    /// A piece that it wants is not among those that are known.
    LacksPiece,
    /// A rule names a piece that is not known, or the puzzle has several solved positions already.
    Clash,
    TooManyPositions,
}

impl Obstacle {
    /// The error at `place`. It calls the marks `what`.
    pub(super) fn explain(self, place: &Span, what: &str) -> Diagnostic {
        let (why, hint) = match self {
            Self::LacksPiece => (
                "a slot with no `?` wants a piece that is not given",
                "a `?` stays on its slot; say which piece is there now, as in `?2`",
            ),
            Self::Clash => (
                "the puzzle has several solved positions, or a rule for a piece that is not given",
                "leave out the `?` marks, or say which piece each stands for, as in `?2`",
            ),
            Self::TooManyPositions => (
                "too many positions would count as solved",
                "mark all the slots of some identical pieces or none, and no piece that a rule names",
            ),
        };
        Diagnostic::error(place, format!("{what} cannot be honoured: {why}")).with_hint(hint)
    }
}

impl Wish {
    pub(super) fn new(solved: Seen, is_piece_free: bool, is_twist_free: bool) -> Self {
        Self { piece: !is_piece_free, twist: (!is_twist_free).then_some(solved.twist) }
    }
}

impl PartialGoal {
    /// The goal of `wishes`, and `pieces` as a position on the way to it. A piece that is not known
    /// has the label [`UNASKED`], and meets no wish for a piece.
    pub(super) fn new(
        (puzzle, legend): (&Puzzle, &Legend),
        wishes: Vec<Wish>,
        mut pieces: Vec<Seen>,
    ) -> Result<(Self, Position), Obstacle> {
        let (mut solved, ruled) = (legend.solved.clone(), super::positions::ruled_slots(puzzle));
        for slots in legend.sets.list.iter().map(|set| set.slots.clone()) {
            let kept = slots.clone().filter(|&slot| wishes[slot].piece || ruled[slot]);
            let kept = kept.map(|slot| solved[slot].label).collect();
            loosen(&mut solved[slots.clone()], &mut pieces[slots.clone()], &wishes[slots], &kept)?;
        }
        if !legend.can_aim_at(puzzle, &solved) {
            return Err(Obstacle::Clash);
        }
        let legend = Legend { solved, comments: Vec::new(), ignored: None, ..legend.clone() };
        let position = legend.position(&legend.coloring(puzzle).1, &pieces);
        let goal = Self { legend, wishes };
        goal.solved_positions(puzzle).ok_or(Obstacle::TooManyPositions)?;
        Ok((goal, position))
    }

    /// `puzzle`, with this goal's positions as the solved ones.
    pub(crate) fn repainted(&self, puzzle: &Puzzle) -> Puzzle {
        let mut own = self.legend.repainted(puzzle);
        let all = self.solved_positions(puzzle).expect("they were counted when the goal was made");
        if all.len() > 1 {
            let listed = all.iter().map(|it| self.legend.position(&own.coloring, it)).collect();
            own.set_solved(SolvedSet { listed, ..SolvedSet::default() })
                .expect("they are within the limit");
        }
        own
    }

    /// Every way to meet the wishes, unless there are more than `puzzle` may have.
    fn solved_positions(&self, puzzle: &Puzzle) -> Option<Vec<Vec<Seen>>> {
        let (solved, mut all) = (&self.legend.solved, vec![(Vec::new(), Stock::new())]);
        for set in &self.legend.sets.list {
            let free = set.slots.clone().filter(|&slot| !self.wishes[slot].piece);
            let stock = stock(free.map(|slot| &solved[slot]));
            all.iter_mut().for_each(|(_, left)| left.clone_from(&stock));
            for slot in set.slots.clone() {
                let (wish, mut longer) = (self.wishes[slot], Vec::new());
                for start in all {
                    let sorts = match wish.piece {
                        true => vec![solved[slot].sort()],
                        false => start.1.keys().copied().collect(),
                    };
                    let choices = sorts.into_iter().flat_map(|(label, shown)| {
                        let twists = wish.twist.map_or(0..shown, |it| it % shown..it % shown + 1);
                        twists.map(move |twist| Seen { label, twist, shown })
                    });
                    // Every start can be finished, so the count only grows.
                    let count = choices.clone().count();
                    puzzle.check_solved_count(longer.len() + count).ok()?;
                    let starts = std::iter::repeat_n(start, count);
                    for (piece, (mut pieces, mut left)) in choices.zip(starts) {
                        if !wish.piece {
                            take(&mut left, piece);
                        }
                        pieces.push(piece);
                        longer.push((pieces, left));
                    }
                }
                all = longer;
            }
        }
        Some(all.into_iter().map(|(pieces, _)| pieces).collect())
    }
}

/// How many pieces there are of each [`Seen::sort`]. No count is 0.
type Stock = BTreeMap<(i64, u32), usize>;

fn stock<'a>(pieces: impl Iterator<Item = &'a Seen>) -> Stock {
    pieces.map(|piece| piece.sort()).counts().into_iter().collect()
}

/// Whether `stock` had such a piece.
fn take(stock: &mut Stock, piece: Seen) -> bool {
    let Some(count) = stock.remove(&piece.sort()) else { return false };
    stock.extend((count > 1).then_some((piece.sort(), count - 1)));
    true
}

/// Makes one set's `solved` a way to meet `wishes` with `pieces`, and takes from both whatever
/// no wish can see. Only the labels that are `kept` stay.
fn loosen(
    solved: &mut [Seen],
    pieces: &mut [Seen],
    wishes: &[Wish],
    kept: &HashSet<i64>,
) -> Result<(), Obstacle> {
    for piece in solved.iter_mut().chain(&mut *pieces).filter(|it| !kept.contains(&it.label)) {
        piece.label = UNASKED;
    }
    let (asked, free): (Vec<_>, Vec<_>) = (0..wishes.len()).partition(|&slot| wishes[slot].piece);
    let mut left = stock(pieces.iter());
    if !asked.iter().all(|&slot| take(&mut left, solved[slot])) {
        return Err(Obstacle::LacksPiece);
    }
    let sees_twist = |slot: &&usize| wishes[**slot].twist.is_some();
    let mut watched: HashSet<_> =
        asked.iter().filter(sees_twist).map(|&slot| solved[slot].sort()).collect();
    if free.iter().any(|slot| sees_twist(&slot)) {
        watched.extend(left.keys());
    }
    // Rules follow a piece by the slot where it starts, so it stays there if it can.
    let empty = free.into_iter().filter(|&slot| !take(&mut left, solved[slot])).collect_vec();
    let spares = left.into_iter().flat_map(|(sort, count)| std::iter::repeat_n(sort, count));
    for (slot, sort) in empty.into_iter().zip(spares) {
        (solved[slot].label, solved[slot].shown) = sort;
    }
    for piece in solved.iter_mut().chain(pieces) {
        piece.shown = if watched.contains(&piece.sort()) { piece.shown } else { 1 };
        piece.twist %= piece.shown;
    }
    Ok(())
}
