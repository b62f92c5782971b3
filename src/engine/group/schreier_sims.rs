//! A proven stabiliser chain from generators alone.
//!
//! The proof of a level is that all its Schreier generators, or the few elements that stand in for
//! them, sift through the later levels. Random elements are handed down first only because a few of
//! them generate most groups, and the cost grows with the generators.
//!
//! The levels for slots come first. What they leave are pure twists, which commute, so these need
//! no Schreier generators: only elimination, and closing under conjugation by the moves.

use puzzengine_model::{Slot, Transformation, Twists};

use crate::cells::Cells;
use crate::chain::{Chain, sift};
use crate::double_cosets::witnesses;
use crate::level::Level;
use crate::mixer::Mixer;

/// Orbits smaller than this have too few Schreier generators for a short cut to pay.
const MIN_SHORT_CUT: usize = 6;

/// The chain of the group that `generators` generate.
pub(crate) fn schreier_sims(twists: &Twists, generators: &[Transformation]) -> Chain {
    let twisted = twists.iter().enumerate().filter(|&(_, &count)| count > 1);
    let permuting = generators.iter().filter(|each| moves_a_piece(each));
    let mut builder = Builder {
        placing: Vec::new(),
        twisting: twisted.map(|(slot, &count)| Level::of_twist(Slot::new(slot), count)).collect(),
        conjugators: permuting.map(|each| (each.inverse(), each)).collect(),
    };
    builder.absorb(0, generators.to_vec());
    let mut levels = builder.placing;
    levels.append(&mut builder.twisting);
    levels.retain(|level| level.size() > 1);
    Chain { twists: twists.clone(), levels }
}

struct Builder<'a> {
    placing: Vec<Level>,
    twisting: Vec<Level>,
    /// The generators that move a piece, each after its inverse.
    conjugators: Vec<(Transformation, &'a Transformation)>,
}

impl Builder<'_> {
    /// Makes the levels from `depth` on a proven chain that also holds `elements`. Returns whether
    /// the levels for slots grew.
    fn absorb(&mut self, depth: usize, mut elements: Vec<Transformation>) -> bool {
        elements.retain(|element| {
            let mut residue = element.clone();
            let placed =
                sift(&self.placing[depth..], &mut residue).is_none() && !moves_a_piece(&residue);
            if placed {
                self.absorb_twists(residue);
            }
            !placed
        });
        let Some(first) = elements.first() else { return false };
        if depth == self.placing.len() {
            // The smallest orbit finishes one block before the next is begun.
            let base = Cells::of(first.twists(), &elements).least_mobile();
            self.placing.extend(base.map(Level::of_slot));
        }
        let level = &mut self.placing[depth];
        let (old_cosets, old_generators) = (level.size(), level.generators.len());
        elements.into_iter().for_each(|element| level.extend(element));
        self.absorb_samples(depth);
        if !self.absorb_witnesses(depth) {
            self.absorb_schreier_generators(depth, old_cosets, old_generators);
        }
        true
    }

    /// Hands random elements of the stabiliser at `depth` down, until they bring nothing new.
    fn absorb_samples(&mut self, depth: usize) {
        let mut mixer = Mixer::new(&self.placing[depth].generators, 2);
        // A level that starts too small has to be proven again, with all below it, when it grows.
        let slots = self.placing[depth].generators[0].arrivals().len();
        let mut count = if depth + 1 == self.placing.len() { (slots / 16).clamp(2, 8) } else { 1 };
        loop {
            let sample = |_| {
                let mut element = mixer.draw().clone();
                self.placing[depth].strip(&mut element);
                element
            };
            let samples = (0..count).map(sample).collect();
            if !self.absorb(depth + 1, samples) {
                return;
            }
            count = 1;
        }
    }

    /// Tries to prove the level at `depth` without its Schreier generators. Returns whether it did.
    fn absorb_witnesses(&mut self, depth: usize) -> bool {
        while self.placing[depth].size() >= MIN_SHORT_CUT {
            let Some(elements) = witnesses(&self.placing[depth], &self.placing[depth + 1..]) else {
                break;
            };
            if !elements.into_iter().any(|element| self.absorb(depth + 1, vec![element])) {
                return true;
            }
        }
        false
    }

    /// Hands down the Schreier generators that involve a new coset or a new generator.
    fn absorb_schreier_generators(&mut self, depth: usize, old_cosets: usize, old: usize) {
        for coset in 0..self.placing[depth].size() {
            let first = if coset < old_cosets { old } else { 0 };
            for index in first..self.placing[depth].generators.len() {
                let level = &self.placing[depth];
                let generator = &level.generators[index];
                let mut element = match level.representative(coset) {
                    Some(representative) => representative.then(generator).inverse(),
                    None => generator.inverse(),
                };
                level.strip(&mut element);
                if !element.is_identity() {
                    self.absorb(depth + 1, vec![element]);
                }
            }
        }
    }

    /// Adds a pure twist and all its conjugates, keeping the twist levels in Howell form.
    fn absorb_twists(&mut self, twist: Transformation) {
        let mut open = vec![(twist, true)];
        while let Some((mut twist, is_new)) = open.pop() {
            let Some(stuck) = sift(&self.twisting, &mut twist) else { continue };
            if is_new {
                let conjugates = self.conjugators.iter();
                open.extend(conjugates.map(|(back, forth)| (back.then(&twist).then(forth), true)));
            }
            // The level's new generator replaces two, and its last power leaves the base alone.
            let level = &mut self.twisting[stuck];
            open.extend(level.generators.iter().map(|old| (old.clone(), false)));
            level.extend(twist.clone());
            open.push((level.generators[0].power(level.size() as i64), false));
            open.push((twist, false));
        }
    }
}

fn moves_a_piece(element: &Transformation) -> bool {
    element.arrivals().iter().enumerate().any(|(from, to)| to.slot.index() != from)
}
