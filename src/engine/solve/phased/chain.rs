//! Chooses the chain of subgroups.
//!
//! Subgroups are visited from the whole group down, each with one generator restricted a step more
//! than its parent. Each notes the cheapest chain that leads to it, and the most promising go on.

use itertools::Itertools;
use num_traits::ToPrimitive;
use puzzengine_group::{Cells, Group};
use puzzengine_model::lean::{LeanSort, par_map};
use puzzengine_model::{Control, Stop};
use puzzengine_search::space::ReducedPuzzle;
use rustc_hash::{FxHashMap, FxHashSet};

use super::atoms::Atoms;
use super::turns::{Exponents, Turns};

/// The subgroups of one depth that go on, and the work for all of them in slots squared.
const MAX_WIDTH: usize = 24;
const WORK: usize = 16_000_000;
/// A phase takes so many turns more than its number of cosets alone would need.
const OVERHEAD: f64 = 2.0;
/// Up to so many bits in its number of cosets, a phase can try many solutions. Each further bit
/// halves them, and one phase past the most would take seconds.
const EASY_BITS: f64 = 33.0;
const MAX_BITS: f64 = 45.0;
/// A phase that a definition declares may take minutes.
pub(super) const MAX_DECLARED_BITS: f64 = 52.0;
/// The turns that the square of those further bits is taken to lose.
const STRAIN: f64 = 0.03;
/// A step's orbits may leave so many of its bits unexplained.
const MAX_HIDDEN_BITS: f64 = 9.0;

pub(super) struct Planner<'a> {
    reduced: &'a ReducedPuzzle,
    turns: &'a Turns,
    /// The bits of a subgroup's count of positions. Those with the same orbits are taken to be equal.
    sizes: FxHashMap<Orbits, f64>,
    /// Steps that no phase can take, as their ends' bits tell them apart.
    pub barred: FxHashSet<[u64; 2]>,
}

/// For each slot: the first slot of its orbit, and how many twists the subgroup keeps apart there.
type Orbits = Vec<(u32, u32)>;

struct Node {
    exponents: Exponents,
    cells: Cells,
    bits: f64,
    /// The bits that a turn takes away.
    pace: f64,
    /// The turns of the best chain that leads here, and the subgroup before this one in it.
    length: f64,
    parent: usize,
}

/// What tells one step from those that are unlike it.
pub(super) fn step_key(bits: [f64; 2]) -> [u64; 2] {
    bits.map(|bits| (bits * 1024.0).round() as u64)
}

pub(super) fn bits_of(count: &num_bigint::BigUint) -> f64 {
    count.to_f64().filter(|it| it.is_finite()).map_or(count.bits() as f64, f64::log2)
}

impl<'a> Planner<'a> {
    pub(super) fn new(reduced: &'a ReducedPuzzle, turns: &'a Turns) -> Self {
        Self { reduced, turns, sizes: FxHashMap::default(), barred: FxHashSet::default() }
    }

    /// The subgroups from the whole group to the trivial one, each with its bits. `None` if some
    /// step of every chain is too large.
    pub(super) fn chain(
        &mut self,
        control: &Control,
    ) -> Result<Option<Vec<(Exponents, f64)>>, Stop> {
        let (orders, slots) = (&self.turns.orders, self.reduced.twists.len());
        let width = (WORK / (slots * orders.len()).pow(2).max(1)).clamp(2, MAX_WIDTH);
        let mut nodes = self.nodes(vec![vec![1; orders.len()]]);
        nodes[0].length = 0.0;
        let mut newest = 0..1;
        while !newest.is_empty() {
            control.go_on()?;
            let children = nodes[newest].iter().flat_map(|node| children(&node.exponents, orders));
            let mut children = self.nodes(children.unique().collect());
            children.iter_mut().for_each(|child| self.attach(child, &nodes));
            children.retain(|child| child.length.is_finite() && child.bits > 0.0);
            children.lean_sort_by(|a, b| a.promise().total_cmp(&b.promise()));
            // Symmetric subgroups have the same figures.
            let figures = |it: &Node| (step_key([it.bits, it.length]), step_key([it.pace; 2]));
            let first = nodes.len();
            nodes.extend(children.into_iter().unique_by(figures).take(width));
            newest = first..nodes.len();
        }
        let mut end = self.nodes(vec![orders.clone()]).remove(0);
        self.attach(&mut end, &nodes);
        let before = |node: &&Node| nodes.get(node.parent);
        let chain = std::iter::successors(Some(&end), before).collect_vec();
        let chain = chain.into_iter().rev().map(|node| (node.exponents.clone(), node.bits));
        Ok(end.length.is_finite().then(|| chain.collect()))
    }

    fn nodes(&mut self, subgroups: Vec<Exponents>) -> Vec<Node> {
        let (ReducedPuzzle { twists, coloring, .. }, turns) = (self.reduced, self.turns);
        let cells = subgroups.iter().map(|it| Cells::of(twists, &turns.generators_of(it)));
        let cells = cells.collect_vec();
        let orbits = cells.iter().map(orbits_of).collect_vec();
        let unknown = orbits.iter().zip(&subgroups).filter(|it| !self.sizes.contains_key(it.0));
        let sizes = par_map(unknown.unique_by(|it| it.0), |(orbits, exponents)| {
            let group = Group::new(twists, &turns.generators_of(exponents));
            (orbits.clone(), bits_of(&group.positions(coloring)))
        });
        self.sizes.extend(sizes);
        let node = |((exponents, cells), orbits): ((Exponents, Cells), Orbits)| Node {
            bits: self.sizes[&orbits],
            pace: turns.growth(&exponents).max(1.5).log2(),
            length: f64::INFINITY,
            parent: usize::MAX,
            exponents,
            cells,
        };
        subgroups.into_iter().zip(cells).zip(orbits).map(node).collect()
    }

    /// Gives `node` the best of the earlier ones as its parent.
    fn attach(&self, node: &mut Node, earlier: &[Node]) {
        let holds = |larger: &Node| {
            node.exponents.iter().zip(&larger.exponents).all(|(own, it)| own.is_multiple_of(*it))
                && larger.bits - node.bits <= MAX_BITS
                && !self.barred.contains(&step_key([larger.bits, node.bits]))
        };
        let parents = earlier.iter().enumerate().filter(|(_, larger)| holds(larger));
        let mut parents = parents.map(|(at, it)| (it.length_with(node, 0.0), at)).collect_vec();
        parents.lean_sort_by(|a, b| a.0.total_cmp(&b.0));
        for (least, parent) in parents {
            if least >= node.length {
                break;
            }
            let larger = &earlier[parent];
            let atoms = Atoms::new(self.reduced, [larger.cells.places(), node.cells.places()]);
            let length = larger.length_with(node, atoms.oversize_bits());
            if length < node.length && larger.bits - node.bits <= atoms.bits() + MAX_HIDDEN_BITS {
                (node.length, node.parent) = (length, parent);
            }
        }
    }
}

impl Node {
    /// That of the chain which goes on from here to `smaller`, in a step that is so many bits
    /// `harder` than its size.
    fn length_with(&self, smaller: &Self, harder: f64) -> f64 {
        let bits = self.bits - smaller.bits;
        let strain = STRAIN * (bits + harder - EASY_BITS).max(0.0).powi(2);
        match bits + harder {
            ..=MAX_BITS => self.length + bits / self.pace + OVERHEAD + strain,
            _ => f64::INFINITY,
        }
    }

    /// About the length of a whole chain through it.
    fn promise(&self) -> f64 {
        self.length + self.bits / self.pace + OVERHEAD * self.bits / EASY_BITS
    }
}

/// The subgroups in which one exponent is a prime times as large.
fn children(exponents: &[usize], orders: &[usize]) -> impl Iterator<Item = Exponents> {
    exponents.iter().zip(orders).enumerate().flat_map(move |(place, (&exponent, &order))| {
        let left = order / exponent;
        let is_prime = |&it: &usize| (2..it).all(|below| it % below != 0);
        (2..=left).filter(move |it| left.is_multiple_of(*it)).filter(is_prime).map(move |prime| {
            let mut child = exponents.to_vec();
            child[place] *= prime;
            child
        })
    })
}

fn orbits_of(cells: &Cells) -> Orbits {
    let mut firsts = FxHashMap::default();
    let places = cells.places().iter().zip(0..);
    places.map(|(place, slot)| (*firsts.entry(place.cell).or_insert(slot), place.modulus)).collect()
}
