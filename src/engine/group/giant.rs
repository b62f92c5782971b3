//! Slots whose pieces can be arranged at will, but for a parity and a sum of twists.

use fastrand::Rng;
use itertools::Itertools;
use num_bigint::BigUint;
use num_integer::Integer;
use num_traits::Pow;
use puzzengine_model::{Arrival, Coloring, Kind, Position, Slot, Transformation};

use crate::arrangements::{factorial, multinomial};
use crate::cells::Place;

/// Blocks of equal size, in each of which the group holds every even permutation and every
/// twisting that sums to zero, with all else left alone. Mostly there is one block: a component.
///
/// Components in lockstep make one giant, in which a piece is a tuple of theirs. Only the first of
/// them twists. Its twists are counted from the offsets of its places, in units of their modulus.
#[derive(Clone, Debug)]
pub(crate) struct Giant {
    /// The number of slots in a block.
    pub size: usize,
    /// The number of twists that a piece can have in one slot.
    pub twists: u32,
    /// The places of each component, block by block, with partners at the same index.
    pub members: Vec<Vec<Place>>,
    /// The slots of the first member in ascending order, each with its index there.
    indices: Vec<(Slot, usize)>,
}

/// What an element does to a block, up to what the group can do within it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Summary {
    pub target: usize,
    pub is_odd: bool,
    pub twist: u32,
}

/// A piece of a giant, as it looks.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Bundle {
    /// For each member, the kind and the part of its twist that can never change.
    pub class: Vec<(Kind, u32)>,
    /// Where it is in its block.
    index: usize,
    twist: u32,
    shown_twists: u32,
}

/// The pieces of a block, sorted by class.
pub(crate) struct Contents(pub Vec<Bundle>);

impl Giant {
    pub(crate) fn new(size: usize, members: Vec<Vec<Place>>, twists: u32) -> Self {
        let indices = members[0].iter().map(|place| place.slot).zip(0..).sorted().collect();
        Self { size, twists, members, indices }
    }

    pub(crate) fn blocks(&self) -> usize {
        self.indices.len() / self.size
    }

    /// The slots of a block in the first member.
    pub(crate) fn slots(&self, block: usize) -> impl Iterator<Item = Slot> {
        self.members[0][block * self.size..][..self.size].iter().map(|place| place.slot)
    }

    /// The number of elements that act only here and have a trivial summary on every block.
    pub(crate) fn order(&self) -> BigUint {
        let twistings = BigUint::from(self.twists).pow(self.size - 1);
        (factorial(self.size) / 2u32 * twistings).pow(self.blocks())
    }

    fn index_of(&self, slot: Slot) -> usize {
        self.indices[self.indices.partition_point(|&(other, _)| other < slot)].1
    }

    /// Whether `element`, which keeps the group's cells, keeps blocks and partners together.
    pub(crate) fn is_kept_by(&self, element: &Transformation) -> bool {
        let target = |place: &Place| element.arrival(place.slot).slot;
        let targets = self.members[0].iter().map(|it| self.index_of(target(it))).collect_vec();
        let follows = |member: &Vec<Place>| {
            member.iter().zip(&targets).all(|(from, &to)| target(from) == member[to].slot)
        };
        targets.chunks(self.size).all(|block| block.iter().map(|to| to / self.size).all_equal())
            && self.members.iter().all(follows)
    }

    pub(crate) fn summary(&self, element: &Transformation, block: usize) -> Summary {
        let places = &self.members[0];
        let (mut targets, mut target, mut twist) = (Vec::with_capacity(self.size), 0, 0);
        for from in &places[block * self.size..][..self.size] {
            let arrival = element.arrival(from.slot);
            let to = self.index_of(arrival.slot);
            targets.push(to % self.size);
            target = to / self.size;
            twist += i64::from(arrival.twist + from.offset) - i64::from(places[to].offset);
        }
        let twist = (twist / i64::from(places[0].modulus)).rem_euclid(self.twists.into()) as u32;
        Summary { target, is_odd: is_odd(targets), twist }
    }

    /// For each index in a block a target and a twist, uniformly among those with this `summary`.
    pub(crate) fn shuffle(&self, summary: Summary, rng: &mut Rng) -> Vec<(usize, u32)> {
        let mut routes = (0..self.size).map(|to| (to, rng.u32(..self.twists))).collect_vec();
        rng.shuffle(&mut routes);
        if is_odd(routes.iter().map(|&(to, _)| to).collect()) != summary.is_odd {
            routes.swap(0, 1);
        }
        let others: i64 = routes[1..].iter().map(|&(_, twist)| i64::from(twist)).sum();
        routes[0].1 = (i64::from(summary.twist) - others).rem_euclid(self.twists.into()) as u32;
        routes
    }

    /// Targets and twists with this `summary` that make the pieces of `from` look like `to`. The
    /// summary must take the parity and the sum that show in `from` to those in `to`.
    pub(crate) fn carry(
        &self,
        summary: Summary,
        from: Contents,
        to: Contents,
    ) -> Vec<(usize, u32)> {
        let (from, mut to) = (from.0, to.0);
        let parity = |pieces: &[Bundle]| is_odd(pieces.iter().map(|it| it.index).collect());
        if (parity(&from) != parity(&to)) != summary.is_odd
            && let Some(alike) = to.windows(2).position(|pair| pair[0].class == pair[1].class)
        {
            to.swap(alike, alike + 1);
        }
        let count = i64::from(self.twists);
        let needed = |(from, to): (&Bundle, &Bundle)| i64::from(to.twist) - i64::from(from.twist);
        let needed = from.iter().zip(&to).map(needed).collect_vec();
        // Each piece takes on hidden twists, so that those after it can make up the rest of the
        // sum.
        let mut later = vec![count; self.size];
        for index in (1..self.size).rev() {
            later[index - 1] = later[index].gcd(&from[index].shown_twists.into());
        }
        let mut missing = (i64::from(summary.twist) - needed.iter().sum::<i64>()) % count;
        let mut routes = vec![(0, 0); self.size];
        for (index, piece) in from.iter().enumerate() {
            let shown = i64::from(piece.shown_twists);
            let bezout = shown.extended_gcd(&later[index]);
            let hidden = missing / bezout.gcd * bezout.x % count * shown % count;
            missing = (missing - hidden) % count;
            let twist = (needed[index] + hidden).rem_euclid(count) as u32;
            routes[piece.index] = (to[index].index, twist);
        }
        routes
    }

    /// Sets the arrivals of a block's slots, in every member, to follow `routes` into block
    /// `target`.
    pub(crate) fn write(
        &self,
        (block, target): (usize, usize),
        routes: &[(usize, u32)],
        twists: &[u32],
        arrivals: &mut [Arrival],
    ) {
        for member in &self.members {
            for (from, &(to, steps)) in member[block * self.size..].iter().zip(routes) {
                let to = member[target * self.size + to];
                let count = u64::from(twists[to.slot.index()]);
                let turned = u64::from(steps) * u64::from(to.modulus) + u64::from(to.offset);
                let twist = ((turned + count - u64::from(from.offset)) % count) as u32;
                arrivals[from.slot.index()] = Arrival { slot: to.slot, twist };
            }
        }
    }

    pub(crate) fn contents(
        &self,
        coloring: &Coloring,
        position: &Position,
        block: usize,
    ) -> Contents {
        let split = |place: &Place| {
            let piece = position.pieces[place.slot.index()];
            let shown = i64::from(coloring.shown_twists[piece.kind.index()]);
            let twist = (i64::from(piece.twist) - i64::from(place.offset)).rem_euclid(shown);
            let bezout = i64::from(place.modulus).extended_gcd(&shown);
            let (steps, fixed) = twist.div_rem(&bezout.gcd);
            let shown = shown / bezout.gcd;
            ((piece.kind, fixed as u32), (steps * bezout.x).rem_euclid(shown) as u32, shown as u32)
        };
        let bundle = |index| {
            let at = block * self.size + index;
            let (first, twist, shown_twists) = split(&self.members[0][at]);
            let others = self.members[1..].iter().map(|member| split(&member[at]).0);
            Bundle {
                class: [first].into_iter().chain(others).collect(),
                index,
                twist,
                shown_twists,
            }
        };
        Contents((0..self.size).map(bundle).sorted_unstable().collect())
    }
}

impl Contents {
    /// The parity, and the number of values of it that show.
    pub(crate) fn parity(&self) -> (u32, u32) {
        if self.0.windows(2).any(|pair| pair[0].class == pair[1].class) {
            return (0, 1);
        }
        (is_odd(self.0.iter().map(|piece| piece.index).collect()).into(), 2)
    }

    /// The sum of the twists, and the number of values of it that show.
    pub(crate) fn twist_sum(&self) -> (u32, u32) {
        let shown = self.0.iter().fold(0, |shown, piece| piece.shown_twists.gcd(&shown));
        (self.0.iter().fold(0, |sum, piece| (sum + piece.twist) % shown), shown)
    }

    /// The number of ways that these pieces can look with this parity and this sum.
    pub(crate) fn positions(&self) -> BigUint {
        let classes = self.0.chunk_by(|a, b| a.class == b.class);
        let twistings = |alike: &[Bundle]| BigUint::from(alike[0].shown_twists).pow(alike.len());
        multinomial(classes.clone().map(<[_]>::len)) * classes.map(twistings).product::<BigUint>()
            / self.parity().1
            / self.twist_sum().1
    }
}

fn is_odd(mut targets: Vec<usize>) -> bool {
    let mut is_odd = false;
    for index in 0..targets.len() {
        while targets[index] != index {
            let other = targets[index];
            targets.swap(index, other);
            is_odd = !is_odd;
        }
    }
    is_odd
}
