//! A scramble that is given slot by slot, perhaps with `?` marks.

use std::collections::HashSet;

use itertools::Itertools;
use puzzengine_model::lean::LeanSorted;
use puzzengine_model::{Position, Puzzle};

use super::Dialect;
use super::goal::{PartialGoal, Wish};
use super::legend::{Legend, Seen, UNASKED};
use super::positions::{check_pieces, show_as_solved};
use super::sets::Lists;
use crate::language::{Diagnostic, Diagnostics, Span};

/// What a block has said so far.
pub(super) struct State<'a> {
    legend: &'a Legend,
    /// What the block calls the piece with label 0.
    first: i64,
    pieces: Vec<Seen>,
    wishes: Vec<Wish>,
    /// Whether a `?` asks for less than the solved position.
    is_marked: bool,
}

impl<'a> State<'a> {
    pub(super) fn new(legend: &'a Legend, first: i64) -> Self {
        let mut pieces = legend.solved.clone();
        // twsearch gives a set that is left out no twists, even if it has some when solved.
        if legend.dialect == Some(Dialect::Twsearch) {
            pieces.iter_mut().for_each(|piece| piece.twist = 0);
        }
        let all = || legend.solved.iter().map(|&piece| Wish::new(piece, false, false)).collect();
        let wishes = legend.ignored.clone().unwrap_or_else(all);
        Self { legend, first, pieces, wishes, is_marked: false }
    }

    /// Takes in one set. As in ksolve+, a `?` leaves its slot out of the goal.
    pub(super) fn take(
        &mut self,
        lists: &Lists,
        warnings: &mut Diagnostics,
    ) -> Result<(), Diagnostic> {
        let Lists { set, pieces: cells, twists } = lists;
        let solved = &self.legend.solved[set.slots.clone()];
        let pieces = &mut self.pieces[set.slots.clone()];
        let labels = labels(lists, solved, self.first);
        for (piece, (label, twist)) in pieces.iter_mut().zip(labels.into_iter().zip(twists)) {
            *piece = Seen { label, twist: set.twist(twist), shown: set.twists };
        }
        show_as_solved(pieces, solved);

        let mut is_marked = false;
        for (nth, wish) in self.wishes[set.slots.clone()].iter_mut().enumerate() {
            // As in twsearch, a `?` may also just go with a piece that shows no twist.
            let frees_twist = twists[nth].queried && (pieces[nth].shown > 1 || cells[nth].queried);
            wish.piece &= !cells[nth].queried;
            wish.twist = wish.twist.filter(|_| !frees_twist);
            is_marked |= cells[nth].queried || frees_twist;
        }
        self.is_marked |= is_marked;
        if is_marked && self.legend.dialect == Some(Dialect::Twsearch) {
            let message = format!("`{}` has a `?` that the solved position lacks", set.name);
            return Err(Diagnostic::error(&lists.span(), message)
                .with_hint("in twsearch, `?` goes only with the pieces that hide their twist"));
        }
        // A number after a `?` is only a hint, but no piece can be there more often than it exists.
        let is_spare = |label: i64| {
            solved.iter().zip(cells).all(|(home, cell)| home.label != label || cell.queried)
        };
        let (stock, seen) =
            (solved.iter().counts_by(|it| it.label), pieces.iter().counts_by(|it| it.label));
        let fits = |(&label, count): (&i64, &usize)| match stock.get(&label) {
            Some(most) => count <= most || is_spare(label),
            None => label == UNASKED,
        };
        if cells.iter().any(|cell| cell.queried) && seen.iter().all(fits) {
            warn_of_marked_pieces(lists, (pieces, solved), self.first, warnings);
            return Ok(());
        }
        let known = pieces.iter().copied().filter(|it| it.label != UNASKED).collect_vec();
        check_pieces((set, &lists.span()), &known, solved, self.first)
    }

    /// The position, and its goal unless that is the puzzle's own. Errors are put at `heading`.
    pub(super) fn finish(
        self,
        puzzle: &Puzzle,
        heading: &Span,
    ) -> Result<(Position, Option<PartialGoal>), Diagnostic> {
        let Self { legend, pieces, wishes, .. } = self;
        if !self.is_marked {
            return Ok((legend.position(&puzzle.coloring, &pieces), None));
        }
        let is_met = pieces.iter().zip(&legend.solved).zip(&wishes).all(|((is, home), wish)| {
            (!wish.piece || is.label == home.label)
                && wish.twist.is_none_or(|twist| twist % is.shown == is.twist)
        });
        match PartialGoal::new((puzzle, legend), wishes, pieces) {
            Ok((goal, position)) => Ok((position, Some(goal))),
            Err(_) if is_met => Ok((puzzle.coloring.solved.clone(), None)),
            Err(obstacle) => Err(obstacle.explain(heading, "the `?` marks of this scramble")),
        }
    }
}

/// Marks that split identical pieces, and leave other pieces unmarked than they ask for, were
/// perhaps meant to go with the pieces.
fn warn_of_marked_pieces(
    lists: &Lists,
    (pieces, solved): (&[Seen], &[Seen]),
    first: i64,
    warnings: &mut Diagnostics,
) {
    let labels = |list: &[Seen], marked: bool| {
        let slots = list.iter().zip(&lists.pieces).filter(|(_, cell)| cell.queried == marked);
        slots.map(|(piece, _)| piece.label).collect::<HashSet<_>>()
    };
    let (given, wanted) = (labels(pieces, false), labels(solved, false));
    if given != wanted && !wanted.is_disjoint(&labels(solved, true)) {
        let goal = solved.iter().zip(&lists.pieces).map(|(home, cell)| match cell.queried {
            true => "?".into(),
            false => (home.label + first).to_string(),
        });
        let message = format!("the goal is `{}`, since a `?` stays on its slot", goal.format(" "));
        warnings.push(Diagnostic::warning(&lists.span(), message).with_hint(
            "to bring some pieces home, mark the other slots, and say what is in each, as in `?2`",
        ));
    }
}

/// The label of each piece. Where some pieces are identical, a list may instead number all of them,
/// by the slots where they start. No such list fits the labels, so there is no doubt which is
/// meant.
fn labels(Lists { pieces, .. }: &Lists, solved: &[Seen], first: i64) -> Vec<i64> {
    let written = pieces.iter().map(|cell| cell.value.map_or(UNASKED, |it| it - first));
    let by_slot = !solved.iter().map(|it| it.label).all_unique()
        && written.clone().lean_sorted().eq(0..solved.len() as i64);
    written.map(|label| if by_slot { solved[label as usize].label } else { label }).collect()
}
