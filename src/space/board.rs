//! The part of a puzzle that a search has to follow.

use itertools::Itertools;

use crate::group::{exchangeable, regions};
use crate::lean::LeanSorted;
use crate::puzzle::{
    Arrival, Component, Kind, Look, Piece, Position, Slot, Term, Transformation, Twists, components,
};

/// A puzzle cut down to the slots whose look some moves can change, with slots and kinds numbered
/// afresh. Each kind lies in one component, and every recoloring keeps each kind in its component.
#[derive(Clone, Debug)]
pub(crate) struct Board {
    pub look: Look,
    pub twists: Twists,
    /// Every slot is in one.
    pub components: Vec<Component>,
    puzzle_slots: Vec<Slot>,
    puzzle_kinds: Vec<Kind>,
    puzzle_solved: Position,
}

impl Board {
    pub(crate) fn new(look: &Look, moves: &[Transformation]) -> Self {
        let pieces = &look.solved.pieces;
        let mut changing = components(moves);
        changing.retain(|component| {
            let first = pieces[component.slots[0].index()];
            look.shown_twists[first.kind.index()] > 1
                || component.slots.iter().any(|slot| pieces[slot.index()] != first)
        });
        let mut component_of: Vec<Option<usize>> = vec![None; pieces.len()];
        for (index, component) in changing.iter().enumerate() {
            component.slots.iter().for_each(|slot| component_of[slot.index()] = Some(index));
        }
        let kept = || component_of.iter().enumerate().filter_map(|(slot, &at)| Some((slot, at?)));
        let puzzle_slots: Vec<Slot> = kept().map(|(slot, _)| Slot::new(slot)).collect();

        let kinds: Vec<(Kind, usize)> =
            kept().map(|(slot, at)| (pieces[slot].kind, at)).lean_sorted().dedup().collect();
        let piece = |(slot, at): (usize, usize)| {
            let Piece { kind, twist } = pieces[slot];
            Piece { kind: Kind::new(kinds.partition_point(|&other| other < (kind, at))), twist }
        };
        let board_look = Look {
            solved: Position { pieces: kept().map(piece).collect() },
            shown_twists: kinds.iter().map(|(kind, _)| look.shown_twists[kind.index()]).collect(),
            interchangeable: exchangeable_colors(look, &changing, &kinds),
        };
        let twists = kept().map(|(_, at)| changing[at].twists).collect();
        for slot in changing.iter_mut().flat_map(|component| &mut component.slots) {
            *slot = Slot::new(puzzle_slots.partition_point(|other| other < slot));
        }
        Self {
            look: board_look,
            twists,
            components: changing,
            puzzle_slots,
            puzzle_kinds: kinds.iter().map(|&(kind, _)| kind).collect(),
            puzzle_solved: look.solved.clone(),
        }
    }

    /// What a product of the board's moves does to the board's slots.
    pub(crate) fn restrict(&self, transformation: &Transformation) -> Transformation {
        let arrivals = self.puzzle_slots.iter().map(|&from| {
            let Arrival { slot, twist } = transformation.arrival(from);
            let slot = Slot::new(self.puzzle_slots.partition_point(|&other| other < slot));
            Arrival { slot, twist }
        });
        Transformation::new(&self.twists, arrivals.collect())
    }

    /// What `terms` do to the board. Those that do nothing, or what an earlier one does, are left out.
    pub(crate) fn restrict_terms(&self, terms: Vec<Term>) -> Vec<Term> {
        let on_board =
            |term: Term| Term { transformation: self.restrict(&term.transformation), ..term };
        let terms = terms.into_iter().map(on_board);
        let terms = terms.filter(|term| !term.transformation.is_identity());
        terms.unique_by(|term| term.transformation.clone()).collect()
    }

    /// For each slot of the board, that slot of the whole puzzle. They ascend.
    pub(crate) fn puzzle_slots(&self) -> &[Slot] {
        &self.puzzle_slots
    }

    /// The position of the whole puzzle.
    pub(crate) fn expand(&self, position: &Position) -> Position {
        let mut whole = self.puzzle_solved.clone();
        for (slot, &Piece { kind, twist }) in self.puzzle_slots.iter().zip(&position.pieces) {
            whole.pieces[slot.index()] = Piece { kind: self.puzzle_kinds[kind.index()], twist };
        }
        whole
    }
}

/// The sets of colors that can really trade places, in the board's kinds.
fn exchangeable_colors(
    look: &Look,
    changing: &[Component],
    board_kinds: &[(Kind, usize)],
) -> Vec<Vec<Vec<Kind>>> {
    let on_board = |kind: &Kind| {
        let start = board_kinds.partition_point(|(other, _)| other < kind);
        (start..board_kinds.partition_point(|(other, _)| other <= kind)).map(Kind::new)
    };
    let color = |kinds: &Vec<Kind>| kinds.iter().flat_map(on_board).collect();
    let sets = exchangeable(look, &regions(look.solved.pieces.len(), changing));
    sets.iter().map(|set| set.iter().map(color).collect()).collect()
}
