//! Proves that a group holds every even permutation of a block, and every twisting of it that sums
//! to zero, with all other pieces left alone.
//!
//! Jordan's theorem gives the even permutations of the block, whatever happens elsewhere. Call
//! another component or block a rival. If the elements that keep a rival's pieces in place move any
//! piece of the block, then they are a normal subgroup and so give all its even permutations. That
//! holds when the alternating group cannot be a composition factor of the rival, or when one
//! element shows it: a Jordan prime divides a cycle's length in the block and none in the rival.
//! The alternating group is perfect, so commutators then keep all rivals still and untwisted at
//! once.
//!
//! Last, an element that twists two pieces of the block by amounts that differ by d, and moves
//! none, has commutators with those that twist any two pieces by d and -d.

use itertools::Itertools;
use num_bigint::BigUint;
use num_integer::Integer;
use num_traits::ToPrimitive;
use puzzengine_model::lean::LeanSorted;
use puzzengine_model::{Slot, Transformation};

use crate::cells::Place;
use crate::giant::Giant;
use crate::jordan::{dividing, jordan_primes, tries};
use crate::mixer::Mixer;
use crate::part::Part;

/// The giants of the group of `generators` that could be proven.
pub(crate) fn giants(
    generators: &[Transformation],
    parts: &[Part],
    places: &[Place],
) -> Vec<Giant> {
    let claim = |number| Claim::new(number, generators[0].twists(), parts, places);
    let mut claims = (0..parts.len()).filter_map(claim).collect_vec();
    let open = claims.iter().filter(|claim| !claim.is_proven());
    if let Some(draws) = open.map(|it| 2 * tries(it.giant.size) * it.giant.blocks()).max() {
        let mut mixer = Mixer::thorough(generators);
        for _ in 0..draws {
            let cycles = cycle_of_each_slot(mixer.draw());
            claims.iter_mut().filter(|it| !it.is_proven()).for_each(|it| it.learn(&cycles));
            if claims.iter().all(Claim::is_proven) {
                break;
            }
        }
    }
    claims.into_iter().filter(Claim::is_proven).map(|claim| claim.giant).collect()
}

/// A giant, and what is left to prove about its first block. The others are conjugate to that.
struct Claim {
    giant: Giant,
    primes: Vec<usize>,
    rivals: Vec<Vec<Slot>>,
    /// The least difference of twists that is proven, and the one claimed.
    proven_step: u32,
    step: u32,
    twists: u32,
}

#[derive(Clone, Copy)]
struct Cycle {
    length: usize,
    twist: u64,
}

impl Claim {
    fn new(number: usize, twists: &[u32], parts: &[Part], places: &[Place]) -> Option<Self> {
        let part = &parts[number];
        let size = part.giant_size.filter(|_| part.leader == number)?;
        let twists_of = |part: &Part| twists[part.slots[0].index()];
        let step_of = |part: &Part| places[part.slots[0].index()].modulus;
        let is_rigid = |part: &&Part| step_of(part) == twists_of(part);
        let members = parts.iter().filter(|each| each.leader == number);
        let members = members.lean_sorted_by_key(is_rigid).collect_vec();
        if !members[1..].iter().all(is_rigid) {
            return None;
        }
        let block_of = |&index: &usize| part.block_systems.first().map(|system| system[index]);
        let by_block = (0..part.slots.len()).lean_sorted_by_key(block_of).collect_vec();
        let row = |member: &&Part| {
            by_block.iter().map(|&at| places[member.slots[member.partners[at]].index()]).collect()
        };
        let (step, twists) = (step_of(members[0]), twists_of(members[0]));
        let giant = Giant::new(size, members.iter().map(row).collect(), twists / step);

        let may_share = |other: &Part| match other.giant_size {
            Some(theirs) => theirs == size || other.slots.len() / theirs >= size,
            None => other.slots.len() >= size,
        };
        let others = parts.iter().enumerate().filter(|&(n, it)| n != number && it.leader == n);
        let others = others.filter(|(_, other)| may_share(other)).map(|(_, it)| it.slots.clone());
        let blocks = (1..giant.blocks()).map(|block| giant.slots(block).collect());
        let rivals = others.chain(blocks).collect();
        let primes = jordan_primes(size, giant.blocks());
        Some(Self { giant, primes, rivals, proven_step: twists, step, twists })
    }

    fn is_proven(&self) -> bool {
        self.rivals.is_empty() && self.proven_step == self.step
    }

    fn learn(&mut self, cycles: &[Cycle]) {
        let own = || self.giant.slots(0).map(|slot| cycles[slot.index()]);
        let lengths = own().map(|cycle| cycle.length).lean_sorted().dedup().collect_vec();
        if let Some(prime) = lengths.iter().find_map(|&length| dividing(&self.primes, length)) {
            let shares = |slot: &Slot| cycles[slot.index()].length.is_multiple_of(prime);
            self.rivals.retain(|rival| rival.iter().any(shares));
        }
        if self.proven_step != self.step {
            // The twists of the least power that moves no piece of the block.
            let count = u64::from(self.twists);
            let power = lengths.iter().fold(BigUint::from(1u32), |all, &it| all.lcm(&it.into()));
            let laps = |&length: &usize| (&power / length % count).to_u64().unwrap_or(0);
            let laps = lengths.iter().map(laps).collect_vec();
            let twist = |cycle: Cycle| {
                cycle.twist % count * laps[lengths.partition_point(|&it| it < cycle.length)] % count
            };
            let differences = own().map(twist).tuple_windows().map(|(a, b)| a.abs_diff(b) as u32);
            self.proven_step = differences.fold(self.proven_step, |step, it| step.gcd(&it));
        }
    }
}

fn cycle_of_each_slot(element: &Transformation) -> Vec<Cycle> {
    let mut of_slot = vec![Cycle { length: 1, twist: 0 }; element.arrivals().len()];
    for cycle in element.cycles() {
        let twist = cycle.iter().map(|to| u64::from(to.twist)).sum();
        for to in &cycle {
            of_slot[to.slot.index()] = Cycle { length: cycle.len(), twist };
        }
    }
    of_slot
}
