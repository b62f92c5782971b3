//! Positions as the formats write them, and goals that ask for less than the solved position.

use std::collections::{BTreeMap, HashMap, HashSet};

use itertools::Itertools;

use super::legend::{Legend, Seen, UNASKED};
use super::sets::{Lists, Set};
use crate::language::{Diagnostic, Span};
use crate::lean::LeanSorted;
use crate::puzzle::{Kind, Look, Piece, Position, Puzzle};

/// A scramble's pieces, and the solved position that it is to reach.
pub(super) struct Task {
    pub pieces: Vec<Seen>,
    pub goal: Vec<Seen>,
}

impl Legend {
    /// The position of `pieces`, in which each set has passed [`check_pieces`]. `look` is this
    /// legend's.
    pub(super) fn position(&self, look: &Look, pieces: &[Seen]) -> Position {
        let mut position = look.solved.clone();
        for set in &self.sets.list {
            let homes: HashMap<_, _> =
                set.slots.clone().map(|slot| (self.solved[slot].sort(), slot)).collect();
            for slot in set.slots.clone() {
                let kind = look.solved.pieces[homes[&pieces[slot].sort()]].kind;
                position.pieces[slot] = Piece { kind, twist: pieces[slot].twist };
            }
        }
        position
    }

    /// Whether `puzzle` keeps its meaning if only `goal` is to be reached, slot for slot.
    pub(super) fn can_aim_at(&self, puzzle: &Puzzle, goal: &[Seen]) -> bool {
        let rules = &puzzle.rules;
        let placings = rules.forbidden.iter().chain(rules.needs.iter().map(|need| &need.placing));
        let ruled = rules.bandages.iter().chain(placings.map(|it| &it.kinds)).flatten();
        let ruled: HashSet<Kind> = ruled.copied().collect();
        let is_kept = |(piece, (old, new)): (&Piece, (&Seen, &Seen))| {
            old.label == new.label || !ruled.contains(&piece.kind)
        };
        puzzle.also_solved.is_empty()
            && puzzle.look.interchangeable.is_empty()
            && puzzle.look.solved.pieces.iter().zip(self.solved.iter().zip(goal)).all(is_kept)
    }

    /// `puzzle` with this legend's solved position. A rule stays with the slots where its pieces
    /// start.
    pub(crate) fn repainted(&self, puzzle: &Puzzle) -> Puzzle {
        let (kinds, look) = self.coloring(puzzle);
        let pairs = puzzle.look.solved.pieces.iter().zip(&look.solved.pieces);
        let new_kinds: HashMap<Kind, Kind> = pairs.map(|(old, new)| (old.kind, new.kind)).collect();
        let mut rules = puzzle.rules.clone();
        let placings =
            rules.forbidden.iter_mut().chain(rules.needs.iter_mut().map(|it| &mut it.placing));
        for kind in rules.bandages.iter_mut().chain(placings.map(|it| &mut it.kinds)).flatten() {
            *kind = new_kinds[kind];
        }
        Puzzle { kinds, look, rules, solved_set: Default::default(), ..puzzle.clone() }
    }
}

impl Seen {
    /// What identical pieces have in common.
    pub(super) fn sort(self) -> (i64, u32) {
        (self.label, self.shown)
    }
}

/// Has each of `pieces` show no more of its twist than the piece of its label does in `solved`.
pub(super) fn show_as_solved(pieces: &mut [Seen], solved: &[Seen]) {
    let shown = solved.iter().map(|it| it.sort()).unique().into_group_map();
    for piece in pieces {
        if let Some(&[shown]) = shown.get(&piece.label).map(Vec::as_slice)
            && piece.shown.is_multiple_of(shown)
        {
            *piece = Seen { label: piece.label, twist: piece.twist % shown, shown };
        }
    }
}

/// Checks that `pieces` are those of `solved` in some order. Messages count labels from `first`.
pub(super) fn check_pieces(
    (set, place): (&Set, &Span),
    pieces: &[Seen],
    solved: &[Seen],
    first: i64,
) -> Result<(), Diagnostic> {
    let mut surplus: BTreeMap<i64, isize> = BTreeMap::new();
    for (list, step) in [(pieces, 1), (solved, -1)] {
        list.iter().for_each(|piece| *surplus.entry(piece.label + first).or_default() += step);
    }
    let faults =
        [("too few of", -1), ("too many of", 1)].into_iter().filter_map(|(fault, sign)| {
            let labels = surplus.iter().filter(|(_, count)| count.signum() == sign).map(|it| it.0);
            Some(format!("{fault} {}", labels.take(12).join(", "))).filter(|it| !it.ends_with(' '))
        });
    let sorts = |list: &[Seen]| list.iter().map(|it| it.sort()).lean_sorted().collect_vec();
    let fault = match faults.format("; ").to_string() {
        faults if !faults.is_empty() => format!("has the wrong pieces: {faults}"),
        _ if sorts(pieces) != sorts(solved) => "hides twists that show when it is solved".into(),
        _ => return Ok(()),
    };
    Err(Diagnostic::error(place, format!("`{}` {fault}", set.name)).with_hint(format!(
        "a position has the pieces of the solved puzzle, here numbered from {first}"
    )))
}

impl Task {
    /// Takes in one set of a ksolve+ scramble, where a `?` leaves its slot out of the goal.
    ///
    /// The pieces that belong in such slots become alike, or hide their twist. That says the same
    /// unless some of them are told apart only by their slot, and then the result is `false`.
    pub(super) fn take(&mut self, lists: &Lists, solved: &[Seen], first: i64) -> bool {
        let Lists { set, pieces, twists } = lists;
        let solved = &solved[set.slots.clone()];
        let homes = solved.iter().zip(pieces).map(|(home, cell)| (home.label, cell.queried));
        let is_free = homes.into_grouping_map().reduce(|all, _, one| all && one);
        let shown: HashMap<i64, u32> = solved.iter().map(|it| it.sort()).collect();
        for (nth, slot) in set.slots.clone().enumerate() {
            let label = pieces[nth].value.map(|label| label - first);
            // As in twsearch, a `?` may also just go with a piece that shows no twist.
            let hides = twists[nth].queried && label.and_then(|it| shown.get(&it)) != Some(&1);
            let label = label.filter(|it| is_free.get(it) != Some(&true)).unwrap_or(UNASKED);
            self.pieces[slot] = Seen { label, twist: set.twist(&twists[nth]), shown: set.twists };
            let goal = &mut self.goal[slot];
            goal.label = if pieces[nth].queried { UNASKED } else { goal.label };
            (goal.twist, goal.shown) = if hides { (0, 1) } else { (goal.twist, goal.shown) };
        }
        let goal = &self.goal[set.slots.clone()];
        show_as_solved(&mut self.pieces[set.slots.clone()], goal);
        let sorts = goal.iter().map(|it| it.sort()).unique().counts_by(|(label, _)| label);
        goal.iter().zip(solved).all(|(new, old)| new == old || sorts[&new.label] == 1)
    }
}

/// Whether the slots that `lists` asks about are as in `solved`.
pub(super) fn meets_goal(
    Lists { set, pieces, twists }: &Lists,
    solved: &[Seen],
    first: i64,
) -> bool {
    set.slots.clone().zip(pieces.iter().zip(twists)).all(|(slot, (piece, twist))| {
        let home = solved[slot];
        (piece.queried || piece.value == Some(home.label + first))
            && (twist.queried || set.twist(twist) % home.shown == home.twist)
    })
}
