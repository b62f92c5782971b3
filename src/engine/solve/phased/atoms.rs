//! What a step from a group to a subgroup asks of the pieces.
//!
//! The subgroup's orbits are smaller than the group's, so the pieces of each must gather there. It
//! may also keep twists that the group changes. Each such demand is an *atom*, and a factor shows
//! some atoms.

use itertools::Itertools;
use num_integer::Integer;
use petgraph::unionfind::UnionFind;
use puzzengine_group::Place;
use puzzengine_model::Kind;
use puzzengine_model::lean::LeanSorted;
use puzzengine_search::space::ReducedPuzzle;

use crate::factor::{Look, Mark};

/// The most values of a factor.
pub(super) const MAX_FACTOR: f64 = 3_000_000.0;
/// The most values of a region's twists. Past that, each piece goes with its own.
const MAX_TWISTS: f64 = 250_000.0;
/// Up to so many values, a factor is quick to make and leaves room for a partner in a table.
pub(super) const SMALL_FACTOR: f64 = 50_000.0;

#[derive(Clone)]
pub(super) struct Atom {
    /// Kinds share a region if the group can take them to one slot.
    pub region: usize,
    /// Whether it is the twists of a whole region, whatever the pieces are.
    pub is_twists: bool,
    pub marks: Vec<(Kind, Mark)>,
}

pub(super) struct Atoms<'a> {
    reduced: &'a ReducedPuzzle,
    /// Those of the group.
    places: &'a [Place],
    pub all: Vec<Atom>,
    /// The kinds of each region.
    pub regions: Vec<Vec<Kind>>,
}

impl<'a> Atoms<'a> {
    pub(super) fn new(reduced: &'a ReducedPuzzle, [larger, smaller]: [&'a [Place]; 2]) -> Self {
        let coloring = &reduced.coloring;
        let mut homes = vec![Vec::new(); coloring.shown_twists.len()];
        let mut joined = UnionFind::<usize>::new(larger.len());
        for (slot, piece) in coloring.solved.pieces.iter().enumerate() {
            homes[piece.kind.index()].push(slot);
            joined.union(slot, larger[slot].cell as usize);
            joined.union(slot, homes[piece.kind.index()][0]);
        }
        let kinds = (0..homes.len()).map(Kind::new);
        let regions = kinds.into_group_map_by(|kind| joined.find(homes[kind.index()][0]));
        let regions = regions.into_values().lean_sorted().collect_vec();

        let mut all = Vec::new();
        for (region, kinds) in regions.iter().enumerate() {
            let cells = |kind: Kind| homes[kind.index()].iter().map(|&slot| smaller[slot].cell);
            // Pieces of a kind that lies in several cells are not free to trade places with others.
            let likeness = |&&kind: &&Kind| cells(kind).all_equal_value().map_err(|_| kind);
            let classes = kinds.iter().into_group_map_by(likeness).into_values().lean_sorted();
            let twisted = |class: usize, kind: Kind| {
                let slot = homes[kind.index()][0];
                let mark = Mark::twisted(class, coloring, smaller[slot]);
                let is_new = mark.twists > larger[slot].modulus.gcd(&mark.twists);
                if is_new { mark } else { Mark::plain(class) }
            };
            let slots: usize = kinds.iter().map(|kind| homes[kind.index()].len()).sum();
            let twists = kinds.iter().map(|&kind| twisted(0, kind).twists).all_equal_value();
            let is_small = |twists: u32| f64::from(twists).powi(slots as i32 - 1) <= MAX_TWISTS;
            let by_slot = twists.is_ok_and(|twists| twists > 1 && is_small(twists));
            if by_slot {
                let marks = kinds.iter().map(|&kind| (kind, twisted(homes.len(), kind))).collect();
                all.push(Atom { region, is_twists: true, marks });
            }
            let atom = |class: Vec<&Kind>| {
                let first = class[0].index();
                let mark = |kind| if by_slot { Mark::plain(first) } else { twisted(first, kind) };
                let marks = class.into_iter().map(|&kind| (kind, mark(kind))).collect();
                Atom { region, is_twists: false, marks }
            };
            let mut atoms = classes.map(atom).collect_vec();
            // The largest class is home once all the others are.
            let pieces =
                |it: &Atom| it.marks.iter().map(|it| homes[it.0.index()].len()).sum::<usize>();
            let is_plain = |it: &Atom| it.marks.iter().all(|it| it.1.twists == 1);
            let implied = atoms.iter().positions(is_plain).max_by_key(|&it| pieces(&atoms[it]));
            implied.into_iter().for_each(|place| drop(atoms.remove(place)));
            all.extend(atoms);
        }
        Self { reduced, places: larger, all, regions }
    }

    /// The look of `atoms`, of which no two mark one kind.
    pub(super) fn look(&self, atoms: &[&Atom]) -> Look {
        let mut marks = vec![Mark::BLANK; self.reduced.coloring.shown_twists.len()];
        atoms.iter().flat_map(|it| &it.marks).for_each(|&(kind, mark)| marks[kind.index()] = mark);
        Look::new(self.reduced, |kind| marks[kind.index()])
    }

    /// About how many values that look has.
    pub(super) fn size(&self, atoms: &[&Atom]) -> f64 {
        self.look(atoms).arrangements(self.places)
    }

    /// The look of all the atoms.
    pub(super) fn joint(&self) -> Look {
        let (twists, places): (Vec<_>, Vec<_>) = self.all.iter().partition(|it| it.is_twists);
        Look::joint(self.reduced, &[self.look(&twists), self.look(&places)])
    }

    /// The most bits that they tell.
    pub(super) fn bits(&self) -> f64 {
        self.joint().arrangements(self.places).log2()
    }

    /// The bits by which atoms are too large for a factor, so that it can follow only a part.
    pub(super) fn oversize_bits(&self) -> f64 {
        let large = self.all.iter().filter(|atom| !atom.is_twists && atom.marks.len() > 3);
        large.map(|atom| 4.0 * (self.size(&[atom]) / MAX_FACTOR).log2().max(0.0)).sum()
    }

    /// The atoms, with those cut in parts that have over `most` values.
    pub(super) fn within(&self, most: f64) -> Vec<Atom> {
        let (mut open, mut fitting) = (self.all.iter().rev().cloned().collect_vec(), Vec::new());
        while let Some(mut atom) = open.pop() {
            if self.size(&[&atom]) <= most {
                fitting.push(atom);
            } else if atom.marks.len() > 1 && !atom.is_twists {
                let mut marks = atom.marks.split_off(atom.marks.len() / 2);
                let class = marks[0].0.index();
                marks.iter_mut().for_each(|(_, mark)| mark.class = class);
                open.extend([Atom { marks, ..atom }, atom]);
            }
        }
        fitting
    }
}
