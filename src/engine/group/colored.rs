//! The positions of a coloring: how many the group reaches, and whether it reaches a given one.

use std::borrow::Cow;

use itertools::Itertools;
use num_bigint::BigUint;
use num_integer::Integer;
use puzzengine_model::lean::LeanSorted;
use puzzengine_model::{Arrival, Coloring, Kind, Position, Slot, Transformation};

use crate::Group;
use crate::arrangements::factorial;
use crate::backtrack::Backtrack;
use crate::base::base_for;
use crate::chain::Chain;
use crate::giant::Giant;
use crate::nesting::Nesting;
use crate::quotient::{Quotient, Shadow};
use crate::recoloring::{aligned, exchangeable, recolored};

/// A coloring, with the giants that it allows divided out.
struct Reduced<'a> {
    quotient: Cow<'a, Quotient>,
    shadow: Shadow,
    /// The quotient's chain, on a base that suits the shadow.
    chain: Chain,
    nesting: Nesting,
    /// The sets of colors that a move might exchange.
    exchangeable: Vec<Vec<Vec<Kind>>>,
    /// The number of recolorings among colors that lie wholly in the giants.
    inner_recolorings: BigUint,
}

impl Group {
    /// The number of positions reached from `coloring.solved`, up to recoloring.
    pub fn positions(&self, coloring: &Coloring) -> BigUint {
        if self.tells_all_apart(coloring) {
            return self.order();
        }
        let Reduced { shadow, chain, nesting, inner_recolorings, .. } = self.reduce(coloring);
        Backtrack::new(&shadow.coloring, &chain, &nesting).positions() * &shadow.fiber
            / inner_recolorings
    }

    /// An element that takes `coloring.solved` to `position`, up to recoloring, if there is one.
    pub fn reach(&self, coloring: &Coloring, position: &Position) -> Option<Transformation> {
        self.reacher(coloring)(position)
    }

    /// [`Self::reach`], prepared once for many positions.
    pub fn reacher(
        &self,
        coloring: &Coloring,
    ) -> impl Fn(&Position) -> Option<Transformation> + Sync {
        let reduced = (!self.tells_all_apart(coloring)).then(|| self.reduce(coloring));
        move |position| self.reach_in(coloring, reduced.as_ref(), position)
    }

    fn reach_in(
        &self,
        coloring: &Coloring,
        reduced: Option<&Reduced>,
        position: &Position,
    ) -> Option<Transformation> {
        let position = aligned(coloring, position, &self.regions())?;
        let element = match reduced {
            None => Some(self.only_way_to(coloring, &position)).filter(|it| self.contains(it)),
            Some(reduced) => Self::search_for(coloring, reduced, &position),
        };
        // Neither way looks at the twists in untouched slots.
        let untouched = (0..self.twists.len()).map(Slot::new);
        let mut untouched = untouched.filter(|slot| self.touched.binary_search(slot).is_err());
        element.filter(|_| {
            untouched.all(|it| position.pieces[it.index()] == coloring.solved.pieces[it.index()])
        })
    }

    /// The element for `position`, where each piece is like no other in its region.
    fn only_way_to(&self, coloring: &Coloring, position: &Position) -> Transformation {
        let sorted = |of: &Position| {
            let class =
                |slot: &Slot| (self.places[slot.index()].cell, of.pieces[slot.index()].kind);
            self.touched.iter().copied().lean_sorted_by_key(class)
        };
        let mut arrivals = Transformation::identity(&self.twists).arrivals().to_vec();
        for (from, slot) in sorted(&coloring.solved).zip(sorted(position)) {
            let count = self.twists[slot.index()];
            let gained = position.pieces[slot.index()].twist + count
                - coloring.solved.pieces[from.index()].twist;
            arrivals[from.index()] = Arrival { slot, twist: gained % count };
        }
        Transformation::new(&self.twists, arrivals)
    }

    fn search_for(
        coloring: &Coloring,
        reduced: &Reduced,
        position: &Position,
    ) -> Option<Transformation> {
        let Reduced { quotient, shadow, chain, nesting, exchangeable, .. } = reduced;
        let wanted = quotient.view(coloring, shadow, position)?;
        let element = Backtrack::new(&shadow.coloring, chain, nesting).reach(&wanted)?;
        let reached = shadow.coloring.apply(&shadow.coloring.solved, &element);
        let position = recolored(position, exchangeable, &wanted, &reached);
        Some(quotient.lift(&element, |giant, block, summary| {
            let from = giant.contents(coloring, &coloring.solved, block);
            giant.carry(summary, from, giant.contents(coloring, &position, summary.target))
        }))
    }

    /// For each slot, a number that it shares with just the slots that its piece can get to.
    pub(crate) fn regions(&self) -> Vec<usize> {
        self.places.iter().map(|place| place.cell as usize).collect()
    }

    fn tells_all_apart(&self, coloring: &Coloring) -> bool {
        let kind = |slot: usize| coloring.solved.pieces[slot].kind;
        let slots = || self.touched.iter().map(|slot| slot.index());
        coloring.interchangeable.is_empty()
            && slots().all(|slot| coloring.shown_twists[kind(slot).index()] == self.twists[slot])
            && slots().map(|slot| (self.places[slot].cell, kind(slot))).all_unique()
    }

    fn reduce(&self, coloring: &Coloring) -> Reduced<'_> {
        let exchangeable = exchangeable(coloring, &self.regions());
        let mut is_exchanged = vec![false; coloring.shown_twists.len()];
        exchangeable.iter().flatten().flatten().for_each(|kind| is_exchanged[kind.index()] = true);
        let giants = &self.quotient.giants;
        let blind = giants.iter().filter(|it| is_blind_to_recoloring(it, coloring, &is_exchanged));
        let blind = blind.collect_vec();
        let quotient = if blind.len() == giants.len() {
            Cow::Borrowed(&self.quotient)
        } else {
            let giants = blind.into_iter().cloned().collect();
            Cow::Owned(Quotient::new(&self.twists, &self.touched, giants))
        };

        let mut shadow = quotient.shadow(coloring);
        let mut is_left = vec![false; shadow.coloring.shown_twists.len()];
        shadow.coloring.solved.pieces.iter().for_each(|piece| is_left[piece.kind.index()] = true);
        let mut inner_recolorings = BigUint::from(1u32);
        for mut set in exchangeable.iter().cloned() {
            set.iter_mut().for_each(|color| color.retain(|kind| is_left[kind.index()]));
            if set[0].is_empty() {
                inner_recolorings *= factorial(set.len());
            } else {
                shadow.coloring.interchangeable.push(set);
            }
        }

        let nesting = Nesting::new(self, &quotient);
        let base = base_for(&quotient.twists, &nesting, &shadow.coloring);
        let order = self.order() / quotient.kernel_order();
        // Pure twists in echelon form are mostly still so on the new base, and cost nothing to
        // draw.
        let twisting = self.chain.levels.iter().filter(|level| level.orbit().is_empty());
        let mut known = twisting.flat_map(|level| &level.generators).cloned();
        let chain = Chain::of_order(&quotient.twists, base, &order, |rng| match &quotient {
            Cow::Borrowed(_) => known.next().unwrap_or_else(|| self.chain.random(rng)),
            Cow::Owned(larger) => larger.project(&self.random(rng)),
        });
        Reduced { quotient, shadow, chain, nesting, exchangeable, inner_recolorings }
    }
}

/// Whether no recoloring changes the mix of pieces in a block of `giant`, nor a parity that shows.
fn is_blind_to_recoloring(giant: &Giant, coloring: &Coloring, is_exchanged: &[bool]) -> bool {
    let places = giant.members.iter().flatten();
    let kinds = places.map(|place| coloring.solved.pieces[place.slot.index()].kind.index());
    let mut exchanged = kinds.filter(|&kind| is_exchanged[kind]).peekable();
    exchanged.peek().is_none()
        || (giant.members.len() == 1
            && giant.blocks() == 1
            && exchanged
                .all(|kind| giant.members[0][0].modulus.gcd(&coloring.shown_twists[kind]) == 1)
            && giant.contents(coloring, &coloring.solved, 0).parity().1 == 1)
}
