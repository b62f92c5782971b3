//! A number that all positions of one orbit share, and that mostly tells orbits apart.
//!
//! It sums up what lies in each cell. Then it goes down the chain, and brings the rarest piece that
//! can get there to each level's slot. Of alike pieces it follows all, for as long as they are few.

use std::hash::{DefaultHasher, Hash, Hasher};

use itertools::Itertools;
use num_integer::Integer;
use puzzengine_model::{Coloring, Kind, Position, Transformation};

use crate::Group;
use crate::level::{Cosets, Level};
use crate::recoloring::renamed;

/// The most positions that are followed down the chain.
const MAX_FOLLOWED: usize = 32;

/// A piece of a quotient, as it looks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Look {
    pub label: u64,
    pub twist: u32,
    /// The number of twists that show.
    pub shown: u32,
}

pub(crate) fn digest(of: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    of.hash(&mut hasher);
    hasher.finish()
}

impl Group {
    /// A number that all positions of one orbit share. `merged` is [`crate::merged_kinds`] of the
    /// coloring.
    pub fn fingerprint(&self, coloring: &Coloring, merged: &[Kind], position: &Position) -> u64 {
        let position = renamed(position, merged);
        let lying = self.places.iter().zip(&position.pieces).map(|(place, piece)| {
            let shown = coloring.shown_twists[piece.kind.index()];
            digest((place.cell, piece.kind, place.residue(piece.twist, shown)))
        });
        let mut fingerprint = lying.fold(0, u64::wrapping_add);
        let mut followed = vec![self.quotient.looks(coloring, &position)];
        for level in self.chain.levels.iter().filter(|level| level.size() > 1) {
            let outcomes = followed.iter().flat_map(|looks| outcomes(level, looks));
            let mut sizes = rustc_hash::FxHashMap::default();
            outcomes.for_each(|(seen, _, cosets)| *sizes.entry(seen).or_insert(0) += cosets);
            let rarest = sizes.into_iter().map(|(seen, size)| (size, seen)).min();
            let (size, rarest) = rarest.expect("a level has a coset");
            fingerprint = digest((fingerprint, size, rarest));
            if size > MAX_FOLLOWED {
                return fingerprint;
            }
            followed = followed.iter().flat_map(|looks| settled(level, looks, rarest)).collect();
        }
        digest((fingerprint, followed.iter().min()))
    }
}

/// What undoing the level's cosets can make of its slot: a label or the least twist, with the first
/// coset that does so, and the number of evenly spaced ones that do.
fn outcomes(level: &Level, looks: &[Look]) -> Vec<(u64, usize, usize)> {
    let Look { twist, shown, .. } = looks[level.base.index()];
    match level.cosets {
        Cosets::Slots { ref orbit, .. } => {
            let slots = [&level.base].into_iter().chain(orbit).enumerate();
            slots.map(|(coset, slot)| (looks[slot.index()].label, coset, 1)).collect()
        }
        Cosets::Twists { step, .. } => {
            let bezout = i64::from(step).extended_gcd(&shown.into());
            let (period, (steps, least)) =
                (i64::from(shown) / bezout.gcd, i64::from(twist).div_rem(&bezout.gcd));
            let coset = (steps * bezout.x).rem_euclid(period) as usize;
            vec![(least as u64, coset, level.size() / period as usize)]
        }
    }
}

/// `looks` with each coset undone that leaves `wanted` in the level's slot.
fn settled(level: &Level, looks: &[Look], wanted: u64) -> Vec<Vec<Look>> {
    let fitting = outcomes(level, looks).into_iter().filter(|it| it.0 == wanted);
    let cosets = fitting
        .flat_map(|(_, first, cosets)| (0..cosets).map(move |n| first + n * level.size() / cosets));
    let undo = |coset| level.representative(coset).map_or(looks.to_vec(), |it| undone(looks, &it));
    cosets.map(undo).collect_vec()
}

fn undone(looks: &[Look], element: &Transformation) -> Vec<Look> {
    let before = element.arrivals().iter().map(|to| {
        let look = looks[to.slot.index()];
        Look { twist: (look.twist + look.shown - to.twist % look.shown) % look.shown, ..look }
    });
    before.collect()
}
