//! The layout that disks give, also to a puzzle whose moves are declared by hand.

use std::collections::BTreeMap;

use itertools::Itertools;
use puzzengine_model::circles::Mechanism;
use puzzengine_model::{Layout, Mark, Patch, Puzzle, Slot, Tint, Transformation, components};

use super::Disks;
use crate::language::diagnostic::{Diagnostic, Diagnostics};

/// For each of the puzzle's slots, the cut one where it lies and how far it is turned.
type Fit = BTreeMap<Slot, (usize, f64)>;

impl Disks {
    /// Gives a sticker to each slot that the disks turn. Their other pieces become loose marks.
    pub(in crate::language) fn draw(
        &self,
        puzzle: &Puzzle,
        layout: &mut Layout,
        diagnostics: &mut Diagnostics,
    ) {
        let Some(mechanism) = self.mechanism.as_ref().filter(|_| !diagnostics.has_errors()) else {
            return;
        };
        let as_cut =
            |slot: usize| (Slot::new(slot), (slot, mechanism.slots[slot].patch.placement.degrees));
        let fit = match self.slots {
            Some(count) => (0..count).map(as_cut).collect(),
            None => self.fit(mechanism, puzzle, diagnostics),
        };
        let mut is_spare = vec![true; mechanism.slots.len()];
        for (slot, (cut, degrees)) in fit {
            let mut patch = mechanism.slots[cut].patch.clone();
            (patch.placement.degrees, is_spare[cut]) = (degrees, false);
            layout.stickers.insert(slot, vec![patch]);
        }
        for cut in is_spare.into_iter().positions(|is_spare| is_spare) {
            let orbit = &mechanism.orbits[mechanism.orbit_of(cut)];
            let name = orbit.is_hub().then(|| self.hub_name(mechanism, orbit));
            let tint = name.filter(|name| layout.paints.contains_key(&(name.clone(), None)));
            let patch = Patch { tint: tint.map(Tint::Named), ..mechanism.slots[cut].patch.clone() };
            layout.marks.push(Mark { patch, loose: true });
        }
        let buttons = self.names.iter().zip(&self.disks);
        let buttons =
            buttons.unique_by(|(_, it)| [it.rim.centre.x, it.rim.centre.y].map(f64::to_bits));
        layout.buttons.extend(buttons.map(|(name, disk)| (name.text().into(), disk.rim.centre)));
    }

    /// Finds, for each set of slots that the disks' moves connect, cut pieces that move alike.
    fn fit(&self, mechanism: &Mechanism, puzzle: &Puzzle, diagnostics: &mut Diagnostics) -> Fit {
        let named = |name: &str| puzzle.moves_and_rotations().find(|each| each.name == name);
        let moves =
            self.names.iter().filter_map(|name| Some(named(name.text())?.transformation.clone()));
        let moves = moves.collect_vec();
        let (mut fit, mut is_free) = (Fit::new(), vec![true; mechanism.orbits.len()]);
        for component in components(&moves) {
            let first = component.slots[0];
            let Some(disk) = moves.iter().position(|each| each.touches(first)) else { continue };
            let orbits = mechanism.orbits.iter().zip(&is_free);
            let candidates =
                orbits.filter(|(it, is_free)| **is_free && it.slots.len() == component.slots.len());
            let found = candidates
                .flat_map(|(orbit, _)| orbit.slots.clone())
                .find_map(|cut| Some((cut, self.follow(mechanism, &moves, first, cut)?)));
            let Some((cut, found)) = found else {
                let message = format!(
                    "the disks cut no piece that moves as the one in `{}` does",
                    puzzle.slot_name(first)
                );
                let hint = "check each disk's place, radius and direction against its move; a turn is clockwise unless it is negative";
                diagnostics.push(Diagnostic::warning(&self.names[disk], message).with_hint(hint));
                continue;
            };
            is_free[mechanism.orbit_of(cut)] = false;
            fit.extend(found);
        }
        fit
    }

    /// Where the moves say that the other slots lie if `first` lies at `cut`, unless they disagree.
    fn follow(
        &self,
        mechanism: &Mechanism,
        moves: &[Transformation],
        first: Slot,
        cut: usize,
    ) -> Option<Fit> {
        let twists = moves[0].twists()[first.index()];
        // Twists can be drawn as turns only if the piece's shape allows them.
        let is_symmetric = mechanism.orbits[mechanism.orbit_of(cut)].twists.is_multiple_of(twists);
        let per_twist = if is_symmetric { 360.0 / f64::from(twists) } else { 0.0 };
        let mut fit = Fit::from([(first, (cut, mechanism.slots[cut].patch.placement.degrees))]);
        let mut waiting = vec![first];
        while let Some(slot) = waiting.pop() {
            let (cut, degrees) = fit[&slot];
            for (disk, each) in moves.iter().enumerate() {
                if !each.touches(slot) && !mechanism.slots[cut].disks.contains(&disk) {
                    continue;
                }
                mechanism.slots[cut].disks.contains(&disk).then_some(())?;
                let (to, lands) = (
                    each.arrival(slot),
                    mechanism.turns[disk].arrival(Slot::new(cut)).slot.index(),
                );
                let degrees =
                    degrees + self.disks[disk].degrees() - per_twist * f64::from(to.twist);
                let place = fit.entry(to.slot).or_insert_with(|| {
                    waiting.push(to.slot);
                    (lands, degrees.rem_euclid(360.0))
                });
                (place.0 == lands).then_some(())?;
            }
        }
        Some(fit)
    }
}
