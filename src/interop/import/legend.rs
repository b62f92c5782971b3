//! What the names and numbers of a definition stand for in its puzzle.

use std::collections::{BTreeMap, HashMap, HashSet};

use itertools::Itertools;
use puzzengine_model::{Coloring, Kind, Label, OrbitId, Piece, PieceKind, Position, Puzzle, Slot};

use super::Dialect;
use super::goal::Wish;
use super::sets::{Set, Sets};
use crate::interop::names::make_distinct;

/// The label of the pieces that a scramble's goal does not ask about.
pub(super) const UNASKED: i64 = i64::MIN;

/// All that is needed, beside the puzzle, to read its scramble files.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Legend {
    /// `None` for a `.puz` file.
    pub(super) dialect: Option<Dialect>,
    pub(super) sets: Sets,
    /// What the file calls the piece with label 0.
    pub(super) first: i64,
    /// The piece in each slot of the solved position.
    pub(super) solved: Vec<Seen>,
    /// What the puzzle asks of each slot, if an `Ignore` makes that less than `solved` says.
    pub(super) ignored: Option<Vec<Wish>>,
    /// The file's names for the moves that have another in the puzzle, and those others.
    pub(super) renamed: Vec<(String, String)>,
    /// The file's comments, each with its `#`.
    pub comments: Vec<String>,
}

/// A piece as the formats write it. Two of one set are identical if `label` and `shown` agree.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Seen {
    /// Counted from 0.
    pub label: i64,
    pub twist: u32,
    pub shown: u32,
}

impl Legend {
    /// Whether it comes from another program's file.
    pub(crate) fn is_foreign(&self) -> bool {
        self.dialect.is_some()
    }

    /// The legend for a `.puz` file: each orbit's pieces are numbered as they first appear.
    pub(crate) fn of(puzzle: &Puzzle) -> Self {
        let (mut sets, mut solved) = (Sets::default(), Vec::new());
        for orbit in &puzzle.orbits {
            sets.push(&orbit.name, orbit.slot_range.len(), orbit.twists);
            let labels = puzzle.coloring.labels(orbit.slots());
            solved.extend(orbit.slots().zip(labels).map(|(slot, label)| {
                let Piece { kind, twist } = puzzle.coloring.solved.pieces[slot.index()];
                Seen {
                    label: label as i64,
                    twist,
                    shown: puzzle.coloring.shown_twists[kind.index()],
                }
            }));
        }
        Self { sets, first: 1, solved, ..Self::default() }
    }

    /// Takes over the numbers of an `included` file's pieces, in each set whose pieces are still
    /// told apart as they are there. Its scramble files then keep their meaning.
    pub(crate) fn adopt(&mut self, included: &Self) {
        for theirs in &included.sets.list {
            let Some(ours) = self.sets.get(&theirs.name) else { continue };
            let ours = &mut self.solved[ours.slots.clone()];
            let theirs = &included.solved[theirs.slots.clone()];
            let pairs = ours.iter().zip(theirs).map(|(a, b)| (a.label, b.label));
            let pairs = pairs.unique().collect_vec();
            let is_one_to_one = pairs.iter().map(|it| it.0).all_unique()
                && pairs.iter().map(|it| it.1).all_unique();
            if ours.len() == theirs.len() && is_one_to_one {
                ours.iter_mut().zip(theirs).for_each(|(ours, theirs)| ours.label = theirs.label);
            }
        }
    }

    /// The kinds and look of this solved position. Identical pieces get a color such as `EDGES_3`.
    pub(super) fn coloring(&self, puzzle: &Puzzle) -> (Vec<PieceKind>, Coloring) {
        let (mut kinds, mut shown_twists, mut pieces) = (Vec::new(), Vec::new(), Vec::new());
        let mut colors: Vec<(usize, String)> = Vec::new();
        for (index, orbit) in puzzle.orbits.iter().enumerate() {
            let solved = &self.solved[orbit.slot_range.clone()];
            let counts = solved.iter().counts_by(|piece| (piece.label, piece.shown));
            let mut known: HashMap<(i64, u32), Kind> = HashMap::new();
            for (slot, &Seen { label, twist, shown }) in orbit.slots().zip(solved) {
                let kind = *known.entry((label, shown)).or_insert_with(|| {
                    if counts[&(label, shown)] > 1 {
                        let color = format!("{}_{}", orbit.name.to_uppercase(), label + self.first);
                        let color = if label == UNASKED { "any".into() } else { color };
                        colors.push((kinds.len(), color.replace('-', "m")));
                    }
                    kinds.push(PieceKind { orbit: OrbitId::new(index), label: Label::Home(slot) });
                    shown_twists.push(shown);
                    Kind::new(kinds.len() - 1)
                });
                pieces.push(Piece { kind, twist });
            }
        }
        let slot_names: HashSet<&str> = puzzle.slot_names.iter().map(String::as_str).collect();
        let (colored, names): (Vec<_>, _) = colors.into_iter().unzip();
        for (kind, name) in
            colored.into_iter().zip(make_distinct(names, |it| slot_names.contains(it)))
        {
            kinds[kind].label = Label::Color(name);
        }
        (kinds, Coloring { solved: Position { pieces }, shown_twists, interchangeable: Vec::new() })
    }

    /// A sequence in the file's names for the moves, put into the puzzle's.
    pub(super) fn with_new_names(&self, text: &str) -> String {
        let renamed = |word: &str| {
            let readings = self.renamed.iter().filter_map(|(old, new)| {
                let amount = word.strip_prefix(old)?;
                let rest = amount.trim_end().trim_start_matches(|c: char| c.is_ascii_digit());
                matches!(rest, "" | "'").then(|| (amount.len(), format!("{new}{amount}")))
            });
            readings.min().map_or_else(|| word.into(), |(_, word)| word)
        };
        text.split_inclusive(char::is_whitespace).map(renamed).collect()
    }

    /// For each label of `set`, in ascending order, the slots where its pieces start.
    pub(super) fn homes(&self, set: &Set) -> BTreeMap<i64, Vec<Slot>> {
        let homes = set.slots.clone().map(|slot| (self.solved[slot].label, Slot::new(slot)));
        homes.into_group_map().into_iter().collect()
    }
}
