//! Lists the arrangements that differ from solved in few slots, whether or not moves reach them.

use std::ops::ControlFlow::{self, Break, Continue};

use itertools::Itertools;
use puzzengine_model::{Coloring, Piece, Slot};
use puzzengine_search::space::ReducedPuzzle;

use super::effects::{Changes, Limit};

/// The most steps in all deals.
const MAX_STEPS: usize = 1 << 25;

type Taker<'t> = dyn FnMut(&Changes) -> ControlFlow<Limit> + 't;

pub(super) struct Dealer<'a> {
    coloring: &'a Coloring,
    within: &'a [Slot],
    /// For each kind, the component in which it lies.
    components: Vec<usize>,
    /// No arrangement changes more slots.
    most_pieces: usize,
    steps: usize,
}

impl<'a> Dealer<'a> {
    /// `within` is in ascending order.
    pub(super) fn new(reduced: &'a ReducedPuzzle, within: &'a [Slot]) -> Self {
        let coloring = &reduced.coloring;
        let (mut components, mut most_pieces) = (vec![0; coloring.shown_twists.len()], 0);
        for (index, component) in reduced.components.iter().enumerate() {
            let kinds =
                component.slots.iter().map(|it| coloring.solved.pieces[it.index()].kind.index());
            kinds.clone().for_each(|kind| components[kind] = index);
            // A plain piece shows a change only by making way for one of another kind.
            let plain = kinds.filter(|&kind| coloring.shown_twists[kind] == 1).counts();
            let (all, alike) = (component.slots.len(), plain.into_values().max().unwrap_or(0));
            most_pieces += all.min(2 * (all - alike));
        }
        Self { coloring, within, components, most_pieces, steps: 0 }
    }

    /// Gives `take` each arrangement that changes just so many `pieces`: by slots, then by pieces.
    pub(super) fn deal(&mut self, pieces: usize, take: &mut Taker) -> ControlFlow<Limit> {
        if pieces > self.most_pieces {
            return Continue(());
        }
        self.choose(self.within, pieces, &mut Vec::new(), take)
    }

    /// Fills `slots` up to so many `pieces` from `rest`, in each way.
    fn choose(
        &mut self,
        rest: &[Slot],
        pieces: usize,
        slots: &mut Vec<Slot>,
        take: &mut Taker,
    ) -> ControlFlow<Limit> {
        let coloring = self.coloring;
        let own = |slot: &Slot| coloring.solved.pieces[slot.index()];
        let Some(later) = (pieces - slots.len()).checked_sub(1) else {
            let spare = &mut slots.iter().map(own).sorted().collect();
            return self.arrange(slots, spare, &mut Changes::default(), take);
        };
        for (nth, slot) in rest.iter().enumerate().take(rest.len().saturating_sub(later)) {
            self.spend(1)?;
            let alike = 1 + slots.iter().filter(|it| own(it).kind == own(slot).kind).count();
            if coloring.shown_twists[own(slot).kind.index()] > 1 || 2 * alike <= pieces {
                slots.push(*slot);
                self.choose(&rest[nth + 1..], pieces, slots, take)?;
                slots.pop();
            }
        }
        Continue(())
    }

    /// Deals the `spare` pieces to `slots` in each way that leaves none of them looking solved.
    fn arrange(
        &mut self,
        slots: &[Slot],
        spare: &mut Vec<Piece>,
        changes: &mut Changes,
        take: &mut Taker,
    ) -> ControlFlow<Limit> {
        self.spend(1 + slots.len())?;
        let Some((&slot, rest)) = slots.split_first() else { return take(changes) };
        let own = self.coloring.solved.pieces[slot.index()];
        for index in 0..spare.len() {
            let kind = spare[index].kind;
            let fits = self.components[kind.index()] == self.components[own.kind.index()];
            if !fits || (index > 0 && spare[index - 1].kind == kind) {
                continue;
            }
            let taken = spare.remove(index);
            let twisted =
                (0..self.coloring.shown_twists[kind.index()]).map(|twist| Piece { kind, twist });
            for piece in twisted.filter(|&piece| piece != own) {
                changes.0.push((slot, piece));
                self.arrange(rest, spare, changes, take)?;
                changes.0.pop();
            }
            spare.insert(index, taken);
        }
        Continue(())
    }

    fn spend(&mut self, steps: usize) -> ControlFlow<Limit> {
        self.steps += steps;
        if self.steps > MAX_STEPS { Break(Limit::Work) } else { Continue(()) }
    }
}
