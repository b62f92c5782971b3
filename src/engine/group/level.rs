//! One level of a stabiliser chain.

use std::borrow::Cow;

use num_integer::Integer;
use puzzengine_model::{Slot, Transformation};

/// The cosets of the subgroup that also fixes one slot, or the twist in a slot already fixed.
///
/// Twists have levels of their own, which hold one element however many twists there are.
#[derive(Clone, Debug)]
pub(crate) struct Level {
    pub base: Slot,
    pub generators: Vec<Transformation>,
    pub cosets: Cosets,
}

#[derive(Clone, Debug)]
pub(crate) enum Cosets {
    /// Coset 0 is the subgroup. `transversal[i]` is in coset `i + 1` and takes the base to
    /// `orbit[i]`.
    Slots { orbit: Vec<Slot>, transversal: Vec<Transformation> },
    /// Coset `i` twists the base by `i * step`, modulo `modulus`. The one generator is in coset 1.
    Twists { modulus: u32, step: u32 },
}

impl Level {
    pub(crate) fn of_slot(base: Slot) -> Self {
        let cosets = Cosets::Slots { orbit: Vec::new(), transversal: Vec::new() };
        Self { base, generators: Vec::new(), cosets }
    }

    pub(crate) fn of_twist(base: Slot, modulus: u32) -> Self {
        Self { base, generators: Vec::new(), cosets: Cosets::Twists { modulus, step: modulus } }
    }

    /// The number of cosets.
    pub(crate) fn size(&self) -> usize {
        match &self.cosets {
            Cosets::Slots { orbit, .. } => orbit.len() + 1,
            Cosets::Twists { modulus, step } => (modulus / step) as usize,
        }
    }

    /// The other slots that the base can go to.
    pub(crate) fn orbit(&self) -> &[Slot] {
        match &self.cosets {
            Cosets::Slots { orbit, .. } => orbit,
            Cosets::Twists { .. } => &[],
        }
    }

    /// The representative that takes the base to `slot`, which is the base or in its orbit.
    pub(crate) fn leading_to(&self, slot: Slot) -> Transformation {
        let coset = self.orbit().iter().position(|&it| it == slot).map_or(0, |index| index + 1);
        let identity = || Transformation::identity(self.generators[0].twists());
        self.representative(coset).map_or_else(identity, Cow::into_owned)
    }

    /// An element of `coset`, or `None` for the identity in coset 0.
    pub(crate) fn representative(&self, coset: usize) -> Option<Cow<'_, Transformation>> {
        Some(match (&self.cosets, coset.checked_sub(1)?) {
            (Cosets::Slots { transversal, .. }, index) => Cow::Borrowed(&transversal[index]),
            (Cosets::Twists { .. }, 0) => Cow::Borrowed(&self.generators[0]),
            (Cosets::Twists { .. }, _) => Cow::Owned(self.generators[0].power(coset as i64)),
        })
    }

    /// Puts a representative in front of `element`, so that it fixes what this level fixes.
    /// Returns whether there was one.
    pub(crate) fn strip(&self, element: &mut Transformation) -> bool {
        let arrival = element.arrival(self.base);
        let coset = match &self.cosets {
            Cosets::Slots { .. } if arrival.slot == self.base => return true,
            Cosets::Twists { .. } if arrival.twist == 0 => return true,
            Cosets::Slots { orbit, .. } => {
                let source = orbit.iter().position(|&s| element.arrival(s).slot == self.base);
                source.map(|index| index + 1)
            }
            Cosets::Twists { modulus, step } => {
                let missing = (modulus - arrival.twist % modulus) % modulus;
                missing.is_multiple_of(*step).then_some((missing / step) as usize)
            }
        };
        if let Some(representative) = coset.and_then(|coset| self.representative(coset)) {
            *element = representative.then(element);
        }
        coset.is_some()
    }

    /// Adds a generator, and the cosets that it opens. Slots keep their representatives.
    pub(crate) fn extend(&mut self, generator: Transformation) {
        match &mut self.cosets {
            Cosets::Slots { orbit, transversal } => {
                let mut seen = vec![false; generator.arrivals().len()];
                for slot in orbit.iter().chain([&self.base]) {
                    seen[slot.index()] = true;
                }
                self.generators.push(generator);
                let mut coset = 0usize;
                while coset <= orbit.len() {
                    let index = coset.checked_sub(1);
                    for each in &self.generators {
                        let to = each.arrival(index.map_or(self.base, |index| orbit[index])).slot;
                        if !std::mem::replace(&mut seen[to.index()], true) {
                            let there = |index: usize| transversal[index].then(each);
                            transversal.push(index.map_or_else(|| each.clone(), there));
                            orbit.push(to);
                        }
                    }
                    coset += 1;
                }
            }
            Cosets::Twists { modulus, step } => {
                let twist = i64::from(generator.arrival(self.base).twist % *modulus);
                let bezout = twist.extended_gcd(&i64::from(*step));
                let mut combined = generator.power(bezout.x);
                if let Some(old) = self.generators.pop() {
                    combined = combined.then(&old.power(bezout.y));
                }
                self.generators.push(combined);
                *step = bezout.gcd as u32;
            }
        }
    }
}
