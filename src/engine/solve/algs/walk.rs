//! Finds effects by walking through the group, for puzzles that reach few of their arrangements.
//!
//! Each step applies one of the group's factors, and so settles one more slot. The walk turns back
//! as soon as the remaining factors must leave too many slots changed.

use std::ops::ControlFlow::{self, Break, Continue};

use itertools::Itertools;
use puzzengine_group::Group;
use puzzengine_model::{Coloring, Kind, Position, Slot, Transformation, components};
use rustc_hash::FxHashSet;
use xxhash_rust::xxh3::xxh3_128;

use super::effects::{Changes, Limit, MAX_EFFECTS};

/// The most positions that all walks look at, times the slots.
const MAX_WORK: usize = 1 << 29;
/// The most positions that one walk remembers. Past that it may repeat itself.
const MAX_SEEN: usize = 1 << 21;

pub(super) struct Walk<'a> {
    coloring: &'a Coloring,
    factors: Vec<Vec<Transformation>>,
    /// Before each list of factors, and after the last.
    freedoms: Vec<Freedom>,
    may_change: Vec<bool>,
    /// Whether several ways lead to one position, as they do where pieces look alike.
    has_repeats: bool,
    /// No effect that is yet to be found is on fewer pieces.
    least_pieces: usize,
    work: usize,
}

/// What the remaining factors can still do.
struct Freedom {
    settled: Vec<Slot>,
    /// The slots that trade pieces. In each set, those that may not change come first.
    mixing: Vec<Vec<Slot>>,
}

/// One walk, for the effects on just so many pieces.
struct Round {
    pieces: usize,
    found: Vec<Changes>,
    /// Fingerprints of positions, each with its depth.
    seen: FxHashSet<u128>,
    /// For each kind, a count that is 0 between uses.
    spare: Vec<usize>,
}

impl<'a> Walk<'a> {
    /// `None` if the group is too large. `within` is in ascending order.
    pub(super) fn new(coloring: &'a Coloring, group: &Group, within: &[Slot]) -> Option<Self> {
        let factors = group.factors()?;
        let slots = || (0..coloring.solved.pieces.len()).map(Slot::new);
        let may_change = slots().map(|slot| within.binary_search(&slot).is_ok()).collect_vec();
        let (all, mut done) = (factors.concat(), 0);
        let freedom = |passed: usize| {
            done += passed;
            let rest = &all[done..];
            let ordered =
                |slots: Vec<Slot>| slots.into_iter().sorted_by_key(|it| may_change[it.index()]);
            Freedom {
                settled: slots().filter(|&it| !rest.iter().any(|each| each.touches(it))).collect(),
                mixing: components(rest)
                    .into_iter()
                    .map(|it| ordered(it.slots).collect())
                    .collect(),
            }
        };
        let freedoms = [0].into_iter().chain(factors.iter().map(Vec::len)).map(freedom).collect();
        let has_repeats =
            !coloring.interchangeable.is_empty() || group.positions(coloring) < group.order();
        Some(Self {
            coloring,
            factors,
            freedoms,
            may_change,
            has_repeats,
            least_pieces: 0,
            work: 0,
        })
    }

    /// The effects on just so many `pieces`, or those found before a limit. Ask for fewer first.
    pub(super) fn effects(&mut self, pieces: usize) -> (Vec<Changes>, ControlFlow<Limit>) {
        if pieces < self.least_pieces {
            return (Vec::new(), Continue(()));
        }
        self.least_pieces = usize::MAX;
        let spare = vec![0; self.coloring.shown_twists.len()];
        let mut round = Round { pieces, found: Vec::new(), seen: FxHashSet::default(), spare };
        let flow = self.recolor(0, &self.coloring.solved, &mut round);
        (round.found, flow)
    }

    /// Walks from each recoloring of `start` in the interchangeable sets from this one on.
    fn recolor(&mut self, set: usize, start: &Position, round: &mut Round) -> ControlFlow<Limit> {
        let Some(colors) = self.coloring.interchangeable.get(set) else {
            return self.visit(0, start, round);
        };
        let mut becomes = (0..self.coloring.shown_twists.len()).map(Kind::new).collect_vec();
        for order in colors.iter().permutations(colors.len()) {
            for (old, &new) in colors.iter().flatten().zip(order.into_iter().flatten()) {
                becomes[old.index()] = new;
            }
            let mut start = start.clone();
            start.pieces.iter_mut().for_each(|piece| piece.kind = becomes[piece.kind.index()]);
            self.recolor(set + 1, &start, round)?;
        }
        Continue(())
    }

    fn visit(
        &mut self,
        depth: usize,
        position: &Position,
        round: &mut Round,
    ) -> ControlFlow<Limit> {
        self.work += position.pieces.len();
        if self.work > MAX_WORK {
            return Break(Limit::Work);
        }
        let Some(least) = self.least_changes(depth, position, &mut round.spare) else {
            return Continue(());
        };
        if least > round.pieces {
            self.least_pieces = self.least_pieces.min(least);
            return Continue(());
        }
        if self.has_repeats && !round.is_new(depth, position) {
            return Continue(());
        }
        if depth == self.factors.len() {
            round.found.extend(
                (least == round.pieces).then(|| Changes::in_position(self.coloring, position)),
            );
            return if round.found.len() > MAX_EFFECTS {
                Break(Limit::Effects)
            } else {
                Continue(())
            };
        }
        self.visit(depth + 1, position, round)?;
        for nth in 0..self.factors[depth].len() {
            self.visit(
                depth + 1,
                &self.coloring.apply(position, &self.factors[depth][nth]),
                round,
            )?;
        }
        Continue(())
    }

    /// The slots that stay changed whatever the factors from `depth` on do. `None` if one of them
    /// may not change.
    fn least_changes(
        &self,
        depth: usize,
        position: &Position,
        spare: &mut [usize],
    ) -> Option<usize> {
        let Freedom { settled, mixing } = &self.freedoms[depth];
        let (now, solved) = (&position.pieces, &self.coloring.solved.pieces);
        let (mut changes, mut is_allowed) = (0, true);
        let mut change = |slot: &Slot| {
            changes += 1;
            is_allowed &= self.may_change[slot.index()];
        };
        settled.iter().filter(|it| now[it.index()] != solved[it.index()]).for_each(&mut change);
        for slots in mixing {
            slots.iter().for_each(|slot| spare[now[slot.index()].kind.index()] += 1);
            for slot in slots {
                match &mut spare[solved[slot.index()].kind.index()] {
                    0 => change(slot),
                    left => *left -= 1,
                }
            }
            slots.iter().for_each(|slot| spare[now[slot.index()].kind.index()] = 0);
        }
        is_allowed.then_some(changes)
    }
}

impl Round {
    fn is_new(&mut self, depth: usize, position: &Position) -> bool {
        let pieces = position.pieces.iter().flat_map(|it| [it.kind.index() as u32, it.twist]);
        let words = pieces.chain([depth as u32]).collect_vec();
        let fingerprint = xxh3_128(bytemuck::cast_slice(&words));
        match self.seen.len() < MAX_SEEN {
            true => self.seen.insert(fingerprint),
            false => !self.seen.contains(&fingerprint),
        }
    }
}
