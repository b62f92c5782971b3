//! The beginnings of solutions, as what they do: each is listed once, at its least cost.

use itertools::Itertools;
use puzzengine_model::{Arrival, Coloring, Kind, Piece, Position, Slot, Transformation};
use rayon::prelude::*;

use super::sphere::Features;
use crate::cosets::subgroup::Subgroup;
use crate::cosets::zigzag::{Layout, Shuffle};
use crate::engines::DijkstraSearch;
use crate::keys::Packing;
use crate::problem::Problem;
use crate::space::ReducedPuzzle;

/// Openings are sorted by the spots of so many tests.
pub(super) const SORTED_TESTS: usize = 4;

/// Reads openings from the keys of a search in which all pieces are told apart.
pub(super) struct Opener {
    pub packing: Packing,
    /// For each slot, the piece of each code.
    pieces: Vec<Vec<Piece>>,
    solved: Position,
    /// A *spot* is a slot with a twist. These are the numbers of each slot's first one, and the end.
    pub first_spots: Vec<usize>,
    /// The terms that the search starts from, unless that is the identity.
    first_terms: Vec<usize>,
}

/// Those of one cost.
pub(in crate::cosets) struct Openings {
    pub(super) keys: Vec<u64>,
    /// For each: the spot that it takes each tested slot to, and then the feature which says that
    /// undoing its last term leads outward.
    pub(super) spots: Vec<u16>,
    /// The openings as a zigzag reads them, if there is one.
    pub shuffles: Vec<Shuffle>,
    len: usize,
}

impl Opener {
    /// With it come the problem whose search lists the openings, and what its goals cost.
    pub(super) fn new(problem: &Problem, subgroup: &Subgroup) -> (Self, Problem, usize) {
        let (twists, moves) = (&problem.reduced.twists, &problem.metrics[0]);
        let pieces =
            (0..twists.len()).map(|slot| Piece { kind: Kind::new(slot), twist: 0 }).collect();
        let (solved, shown_twists) = (Position { pieces }, twists.to_vec());
        let coloring = Coloring { solved, shown_twists, interchangeable: Vec::new() };
        let slots = (0..twists.len()).map(Slot::new).collect();
        let reduced =
            ReducedPuzzle::of_slots(&coloring, twists, slots, problem.reduced.components.clone());

        // A search starts at one cost. Where the other terms have several, it takes all sequences.
        let exits = (0..moves.effects.len()).filter(|&term| !subgroup.has(term));
        let exits = exits.unique_by(|&term| (&moves.effects[term], moves.cost(term))).collect_vec();
        let cost = exits.iter().map(|&term| moves.cost(term)).all_equal_value().unwrap_or(0);
        let first_terms = if cost > 0 { exits } else { Vec::new() };
        let opened = |&term: &usize| coloring.apply(&coloring.solved, &moves.effects[term]);
        let goals = if cost > 0 {
            first_terms.iter().map(opened).collect()
        } else {
            vec![coloring.solved.clone()]
        };
        let ends = twists
            .iter()
            .scan(0, |end, &count| Some(*end + count as usize).inspect(|it| *end = *it));
        let packing = Packing::new(&reduced.coloring, &reduced.components);
        let pieces = |slot| (0..packing.choices(slot)).map(|it| packing.decode(slot, it)).collect();
        let opener = Self {
            pieces: packing.slots().map(pieces).collect(),
            packing,
            solved: coloring.solved,
            first_spots: [0].into_iter().chain(ends).collect(),
            first_terms,
        };
        (opener, Problem { reduced, goals, metrics: vec![moves.clone().inverse()] }, cost)
    }

    /// Where the opening with this `key` takes each slot's piece.
    pub(super) fn arrivals(&self, key: &[u64], arrivals: &mut Vec<Arrival>) {
        arrivals.resize(self.solved.pieces.len(), Arrival { slot: Slot::new(0), twist: 0 });
        for slot in self.packing.slots() {
            let Piece { kind, twist } =
                self.pieces[slot.index()][self.packing.code(key, slot) as usize];
            arrivals[kind.index()] = Arrival { slot, twist };
        }
    }

    /// Those of `search` that have these `numbers`, or else the empty one.
    pub(super) fn openings(
        &self,
        features: &Features,
        tested: &[Slot],
        layout: Option<&Layout>,
        search: &DijkstraSearch,
        numbers: Option<&[u32]>,
    ) -> Openings {
        let mut empty = vec![0; self.packing.words()];
        self.packing.pack(&self.solved, &mut empty);
        let key = |number: u32| numbers.map_or(&empty[..], |_| search.keys().get(number as usize));
        let spot = |to: Arrival| (self.first_spots[to.slot.index()] + to.twist as usize) as u16;
        let place = |arrivals: &mut Vec<Arrival>, &number: &u32| {
            self.arrivals(key(number), arrivals);
            let spots = tested.iter().take(SORTED_TESTS).map(|slot| spot(arrivals[slot.index()]));
            (spots.fold(0, |place, spot| place << u16::BITS | u64::from(spot)), number)
        };
        let mut order: Vec<_> =
            numbers.unwrap_or(&[0]).par_iter().map_init(Vec::new, place).collect();
        order.par_sort_unstable();

        let (len, width) = (order.len(), tested.len() + 1);
        let (mut spots, mut shuffles) = (vec![0; len * width], vec![Shuffle::default(); len]);
        let all = (spots.par_chunks_mut(width), &mut shuffles, &order).into_par_iter();
        all.for_each_init(Vec::new, |arrivals, (spots, shuffle, &(_, number))| {
            self.arrivals(key(number), arrivals);
            spots.iter_mut().zip(tested).for_each(|(it, slot)| *it = spot(arrivals[slot.index()]));
            let last = numbers.and_then(|_| {
                search.last_term(number).or_else(|| self.first_terms.get(number as usize).copied())
            });
            spots[tested.len()] =
                last.map_or(features.always, |term| features.outward(term)) as u16;
            *shuffle = layout.map(|layout| layout.shuffle(arrivals)).unwrap_or_default();
        });
        let keys = order.iter().flat_map(|&(_, number)| key(number)).copied().collect();
        Openings { keys, spots, shuffles: layout.map(|_| shuffles).unwrap_or_default(), len }
    }
}

impl Openings {
    pub(in crate::cosets) fn len(&self) -> usize {
        self.len
    }
}

/// `position` before an opening with these `arrivals`.
pub(super) fn undone(problem: &Problem, position: &Position, arrivals: &[Arrival]) -> Position {
    let (coloring, opening) = (
        &problem.reduced.coloring,
        Transformation::new(&problem.reduced.twists, arrivals.to_vec()),
    );
    let piece = |slot| coloring.piece_before(position, &opening, Slot::new(slot));
    Position { pieces: (0..arrivals.len()).map(piece).collect() }
}
