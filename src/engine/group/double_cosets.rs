//! A few elements that stand in for all of a level's Schreier generators, after Sims's way of
//! verifying a chain.
//!
//! Let H be the proven group of the later levels. For one slot c in each of its orbits within this
//! level's orbit, take the representative t, and let Y be H with all the double cosets H t H.
//!
//! 1. If t k is in H t for generators k of H's stabiliser of c, then Y has one coset of H for each
//!    slot.
//! 2. That stabiliser then passes through the inverse of t into H. So Y is closed under this
//!    inverse if one coset in each orbit of the stabiliser stays in Y. Then Y is a group.
//! 3. If the level's generators are in Y, then Y is their group and H is its stabiliser.

use itertools::Itertools;
use puzzengine_model::{Slot, Transformation};

use crate::cells::Cells;
use crate::level::Level;

/// An orbit of H, by one of its slots.
struct Suborbit<'a> {
    slot: Slot,
    /// The first later level with a base in the orbit, which reaches all of it, and the levels
    /// before and after that one. `None` for an orbit of one slot.
    level: Option<(&'a [Level], &'a Level, &'a [Level])>,
}

/// Elements that fix the base of `level` and generate its stabiliser together with the group of
/// `later`, a proven chain, if they are all in that group. `None` where that is no saving, or where
/// the chain does not show the stabilisers that are needed.
pub(crate) fn witnesses(level: &Level, later: &[Level]) -> Option<Vec<Transformation>> {
    let twists = level.generators[0].twists();
    let generators_of =
        |levels: &[Level]| levels.first().map_or(Vec::new(), |it| it.generators.clone());
    let cells = Cells::of(twists, &later.first()?.generators);
    let sizes = level.orbit().iter().counts_by(|&slot| cells.cell(slot));
    if sizes.len().pow(2) > level.size() {
        return None;
    }
    let suborbit = |&slot: &Slot| match sizes[&cells.cell(slot)] {
        1 => Some(Suborbit { slot, level: None }),
        size => {
            let at = later.iter().position(|it| cells.cell(it.base) == cells.cell(slot))?;
            let level = Some((&later[..at], &later[at], &later[at + 1..]));
            (later[at].size() == size).then_some(Suborbit { slot: later[at].base, level })
        }
    };
    let firsts = level.orbit().iter().unique_by(|&&slot| cells.cell(slot));
    let suborbits: Vec<Suborbit> = firsts.map(suborbit).collect::<Option<_>>()?;
    let representative =
        |slot: Slot| match suborbits.iter().find(|it| cells.cell(it.slot) == cells.cell(slot)) {
            Some(Suborbit { slot: first, level: Some((_, within, _)) }) => {
                level.leading_to(*first).then(&within.leading_to(slot))
            }
            _ => level.leading_to(slot),
        };

    let mut members = level.generators.clone();
    for suborbit in &suborbits {
        let mut stabiliser = generators_of(suborbit.level.map_or(later, |(_, _, after)| after));
        let mut cells = Cells::of(twists, &stabiliser);
        if let Some((before, within, _)) = suborbit.level {
            for earlier in before.iter().rev() {
                for &slot in earlier.orbit() {
                    if cells.cell(slot) != cells.cell(earlier.base) {
                        let mut element = earlier.leading_to(slot);
                        within.strip(&mut element);
                        cells.add(&element);
                        stabiliser.push(element);
                    }
                }
            }
        }
        let there = level.leading_to(suborbit.slot);
        members.extend(stabiliser.iter().map(|each| there.then(each)));
        let back = there.inverse();
        let slots = level.orbit().iter().chain([&level.base]).unique_by(|&&slot| cells.cell(slot));
        members.extend(slots.map(|&slot| representative(slot).then(&back)));
    }
    let home =
        |it: &Transformation| it.then(&representative(it.arrival(level.base).slot).inverse());
    Some(members.iter().map(home).collect())
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;
    use itertools::Itertools;
    use puzzengine_model::testing::families::{shuffled, untwisted, wreath};

    use super::*;
    use crate::chain::sift;
    use crate::schreier_sims::schreier_sims;

    #[test]
    fn witnesses_sift_exactly_when_all_schreier_generators_do() {
        let mut verdicts = [0, 0];
        for seed in 0..1500 {
            let rng = &mut Rng::with_seed(seed);
            let shape = [&[7][..], &[3, 3], &[5, 2], &[2, 5], &[3, 2, 3]][rng.usize(..5)];
            let mut moves = (0..3).map(|_| untwisted(&wreath(rng, shape))).collect_vec();
            if rng.u8(..4) == 0 {
                moves[2] = untwisted(&shuffled(rng, shape.iter().product()));
            }
            let chain = schreier_sims(moves[0].twists(), &moves[..2]);
            let Some((level, later)) = chain.levels.split_first() else { continue };
            let mut level = level.clone();
            level.extend(moves[2].clone());
            let Some(elements) = witnesses(&level, later) else { continue };
            let sifts = |mut it: Transformation| {
                level.strip(&mut it) && sift(later, &mut it).is_none() && it.is_identity()
            };
            let slots = level.orbit().iter().chain([&level.base]);
            let mut all = slots.cartesian_product(&level.generators);
            let expected =
                all.all(|(&slot, each)| sifts(level.leading_to(slot).then(each).inverse()));
            assert_eq!(elements.into_iter().all(sifts), expected, "seed {seed}");
            verdicts[usize::from(expected)] += 1;
        }
        assert!(verdicts.iter().all(|&count| count > 50), "{verdicts:?}");
    }
}
