//! Which subgroups a zigzag suits, and how it reads a mark.

use itertools::Itertools;
use num_traits::ToPrimitive;
use puzzengine_model::{Arrival, Slot, Transformation};

use crate::cosets::marks::Batch;
use crate::cosets::subgroup::Subgroup;
use crate::engines::{VectorPath, power_families};
use crate::keys::Packing;
use crate::problem::Problem;

/// The most slots in the component of a side, and in half of a side.
pub(super) const LANES: usize = 16;
const HALF: usize = LANES / 2;
/// The fourth power of this fits in a signed lane of 16 bits.
const MAX_KINDS: u64 = 13;
/// The most codes that half of a side may have.
const MAX_CODES: u64 = 1 << 18;
pub(super) const MAX_ORDER: usize = 15;

/// The piece in each slot of the first side's component, plus 16 times that in the second's.
pub(in crate::cosets) type Spread = [u8; LANES];
/// For each lane, where an opening takes its slot: that of the first side, plus 16 times the second's.
pub(in crate::cosets) type Shuffle = [u8; LANES];
/// For each side, the codes of its halves.
pub(super) type Codes = [[u32; 2]; 2];

/// For a subgroup of all the powers of two moves, which mix two sets of slots that show no twists.
pub(in crate::cosets) struct Layout {
    pub(super) sides: [Side; 2],
    /// A generator of each move's powers, and its order.
    pub(super) moves: [(Transformation, usize); 2],
}

/// A set of slots that the subgroup mixes. Each half has a *code*, with a digit for each piece.
pub(super) struct Side {
    component: Vec<Slot>,
    pub halves: [Vec<Slot>; 2],
    pub kinds: u32,
}

impl Side {
    /// Each slot, after its lane.
    pub(super) fn lanes(&self) -> impl Iterator<Item = (usize, Slot)> {
        let [first, second] = &self.halves;
        (0..).zip(first).chain((HALF..).zip(second)).map(|(lane, &slot)| (lane, slot))
    }

    /// Those of the halves, where `piece` tells what is in each lane.
    #[inline]
    pub(super) fn codes(&self, piece: impl Fn(usize) -> u8) -> [u32; 2] {
        [0, 1].map(|half| {
            let lanes = (HALF * half..HALF * half + self.halves[half].len()).rev();
            lanes.fold(0, |code, lane| code * self.kinds + u32::from(piece(lane)))
        })
    }

    /// The pieces of one `half` that has this `code`, each after its lane.
    pub(super) fn pieces(&self, half: usize, code: u32) -> impl Iterator<Item = (usize, u8)> {
        let digits = std::iter::successors(Some(code), |rest| Some(rest / self.kinds));
        (HALF * half..).zip(digits.map(|it| (it % self.kinds) as u8)).take(self.halves[half].len())
    }
}

impl Layout {
    pub(in crate::cosets) fn new(problem: &Problem, subgroup: &Subgroup) -> Option<Self> {
        let (reduced, Subgroup { terms, effects, places, .. }) = (&problem.reduced, subgroup);
        let is_plain = terms.iter().all(|&term| problem.metrics[0].cost(term) == 1)
            && !problem.metrics[0].has_free_terms()
            && reduced.coloring.interchangeable.is_empty()
            && reduced.coloring.shown_twists.iter().all(|&shown| shown == 1);
        let families = Some(power_families(effects)).filter(|_| is_plain)?;
        (families.iter().map(Vec::len).sum::<usize>() == effects.len()).then_some(())?;
        let moves = families.iter().map(|powers| (effects[powers[0]].clone(), powers.len() + 1));
        let moves: [_; 2] = moves.collect_array()?;

        let packing = Packing::new(&reduced.coloring, &reduced.components);
        let sizes = places.iter().map(|place| place.cell).counts();
        let side = |component: &Vec<Slot>| {
            let cell = |slot: &Slot| places[slot.index()].cell;
            let mixed = component.iter().copied().filter(|it| sizes[&cell(it)] > 1).collect_vec();
            let (kinds, (first, second)) =
                (packing.choices(*mixed.first()?), mixed.split_at(mixed.len() / 2));
            let suits = mixed.iter().map(cell).all_equal()
                && component.len() <= LANES
                && kinds <= MAX_KINDS
                && kinds.pow(second.len() as u32) <= MAX_CODES;
            let (component, halves) = (component.clone(), [first.to_vec(), second.to_vec()]);
            Some(kinds.to_u32().filter(|_| suits).map(|kinds| Side { component, halves, kinds }))
        };
        let sides: Option<Vec<_>> =
            reduced.components.iter().filter_map(|it| side(&it.slots)).collect();
        let sides = sides?.into_iter().collect_array()?;
        moves.iter().all(|it| it.1 <= MAX_ORDER).then_some(Self { sides, moves })
    }

    pub(in crate::cosets) fn spread(&self, packing: &Packing, key: &[u64]) -> Spread {
        let piece = |side: &Side, nth: usize| {
            side.component.get(nth).map_or(0, |&it| packing.code(key, it) as u8)
        };
        std::array::from_fn(|nth| piece(&self.sides[0], nth) | piece(&self.sides[1], nth) << 4)
    }

    pub(in crate::cosets) fn shuffle(&self, arrivals: &[Arrival]) -> Shuffle {
        let mut shuffle = Shuffle::default();
        for (side, shift) in self.sides.iter().zip([0, 4]) {
            for (lane, slot) in side.lanes() {
                let to = side.component.iter().position(|&it| it == arrivals[slot.index()].slot);
                shuffle[lane] |= (to.expect("a piece stays in its component") as u8) << shift;
            }
        }
        shuffle
    }

    /// Puts the codes of each pair's mark into `codes`.
    pub(super) fn read(&self, batch: &Batch, path: VectorPath, codes: &mut Vec<Codes>) {
        let (spreads, shuffles, pairs) =
            (&batch.chosen.spreads, &batch.openings.shuffles, batch.pairs);
        codes.resize(pairs.len(), Codes::default());
        #[cfg(target_arch = "x86_64")]
        if path != VectorPath::PORTABLE {
            // SAFETY: every other path has AVX2.
            return unsafe { self.read_with_avx2(batch, codes) };
        }
        let _ = path;
        for (codes, pair) in codes.iter_mut().zip(pairs) {
            let (spread, shuffle) =
                (&spreads[pair.position as usize], &shuffles[pair.opening as usize]);
            *codes = [0, 1].map(|side| {
                let nibble = |byte: u8| byte >> (4 * side) & 15;
                self.sides[side].codes(|lane| nibble(spread[usize::from(nibble(shuffle[lane]))]))
            });
        }
    }

    /// One shuffle undoes the opening, and three multiplications join the digits by twos.
    #[cfg(target_arch = "x86_64")]
    #[target_feature(enable = "avx2")]
    fn read_with_avx2(&self, batch: &Batch, codes: &mut [Codes]) {
        use std::arch::x86_64::*;

        use bytemuck::cast;

        let bytes: __m256i = cast(self.sides.each_ref().map(|side| {
            let mut weights = [0; LANES];
            side.lanes()
                .for_each(|(lane, _)| weights[lane] = side.kinds.pow(lane as u32 % 2) as u8);
            weights
        }));
        let [twos, fours]: [__m256i; 2] = [2, 4].map(|digits| {
            cast(self.sides.each_ref().map(|side| [[1, side.kinds.pow(digits) as u16]; 4]))
        });
        let (shifts, nibble): (__m256i, _) = (cast([0u64, 0, 4, 4]), _mm256_set1_epi8(15));
        let both = |bytes: [u8; LANES]| {
            _mm256_and_si256(
                _mm256_srlv_epi64(_mm256_broadcastsi128_si256(cast(bytes)), shifts),
                nibble,
            )
        };
        let (spreads, shuffles) = (&batch.chosen.spreads[..], &batch.openings.shuffles[..]);
        for (codes, pair) in codes.iter_mut().zip(batch.pairs) {
            let pieces = _mm256_shuffle_epi8(
                both(spreads[pair.position as usize]),
                both(shuffles[pair.opening as usize]),
            );
            let quarters = _mm256_madd_epi16(_mm256_maddubs_epi16(pieces, bytes), twos);
            let halves = _mm256_madd_epi16(_mm256_packus_epi32(quarters, quarters), fours);
            *codes = cast(_mm256_castsi256_si128(_mm256_permute4x64_epi64::<0b1000>(halves)));
        }
    }
}
