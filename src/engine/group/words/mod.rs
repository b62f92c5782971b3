//! Tables of short words, which give a sequence for any element of a group.

mod beam;
mod circuit;
mod filling;
mod homing;
mod letters;
mod routes;
mod sparse;
mod tables;
mod word;

use fastrand::Rng;
use puzzengine_model::{
    Arrival, Coloring, Control, Piece, Power, Sequence, Slot, Stop, Transformation,
};

use super::Group;
use tables::{Table, Tables, few_slots_that_decide};
use word::{Alphabet, Speller, Word};

pub use beam::Beam;
pub use circuit::{Circuit, RoundTrip};
pub use homing::{Course, Effort, Homing, Prospect};
pub use routes::Routes;

/// The most generators, since each pair of them is compared.
const MAX_GENERATORS: usize = 1 << 12;
/// The most terms in a sequence.
pub const MAX_TERMS: usize = 1_000_000;
/// The most work for a beam search when no time is given: a fraction of a second.
const MAX_USUAL_WORK: usize = 1 << 28;
/// The most work for trying other beginnings of one sequence.
const MAX_EFFORT: usize = 1 << 26;
/// Below that, the work is the fifth power of the bits of the group's order, over this.
const EFFORT_DIVISOR: usize = 4000;

/// Why there are no tables of short words.
#[derive(Clone, Debug, thiserror::Error)]
pub enum NoWords {
    #[error("this puzzle is too large for the tables that turn a position into a sequence")]
    TooLarge,
    #[error("the solution found has over {0} terms in this metric; try `--metric turn`")]
    TooLong(usize),
    #[error(transparent)]
    Stopped(#[from] Stop),
}

/// Sequences for the elements of a group: short ones, but seldom the shortest. Their moves are
/// numbered as the generators are, and their length is the number of their powers.
#[derive(Debug)]
pub struct ShortWords {
    alphabet: Alphabet,
    tables: Vec<Table>,
    /// Whether they bring every piece home, and not only those that one coloring needs.
    is_whole: bool,
    /// The bits in the number of products of their words: the group's order, if they are whole.
    bits: usize,
}

impl ShortWords {
    /// `generators` must generate `group`.
    pub fn new(
        group: &Group,
        generators: &[Transformation],
        control: &Control,
    ) -> Result<Self, NoWords> {
        Self::for_coloring(group, generators, None, control)
    }

    /// The same, but for a [`Beam`] that solves `coloring`. Where nearly all its pieces are alike,
    /// the tables are for the others alone, and far smaller.
    pub fn for_coloring(
        group: &Group,
        generators: &[Transformation],
        coloring: Option<&Coloring>,
        control: &Control,
    ) -> Result<Self, NoWords> {
        if generators.len() > MAX_GENERATORS {
            return Err(NoWords::TooLarge);
        }
        let alphabet = Alphabet::new(&group.twists, generators);
        Self::in_alphabet(group, generators, alphabet, coloring, control)
    }

    /// The turns of `alphabet` must generate `group`, as `generators` do.
    fn in_alphabet(
        group: &Group,
        generators: &[Transformation],
        alphabet: Alphabet,
        coloring: Option<&Coloring>,
        control: &Control,
    ) -> Result<Self, NoWords> {
        let few = coloring.and_then(|coloring| few_slots_that_decide(group, coloring));
        let mut tables = match &few {
            Some(slots) => Tables::for_slots(group, slots, control)?,
            None => Tables::new(group, generators, control)?,
        };
        filling::fill(&mut tables, group, &alphabet.speller(), control)?;
        Ok(Self { alphabet, tables: tables.tables, is_whole: few.is_none(), bits: tables.bits })
    }

    /// The work that a beam search for one solution is worth.
    pub fn usual_work(&self) -> usize {
        self.bits.saturating_pow(5).min(MAX_USUAL_WORK)
    }

    /// Every element has a word that costs no more than this, at the `price` of each power.
    pub fn greatest_cost(&self, price: impl Fn(Power) -> Option<u64>) -> Option<u64> {
        let of_word =
            |word: &Word| word.powers.iter().try_fold(0u64, |sum, &it| sum.checked_add(price(it)?));
        let of_table = |table: &Table| {
            table.entries.iter().try_fold(0, |most, it| Some(of_word(&it.1)?.max(most)))
        };
        let sum = self.tables.iter().try_fold(0u64, |sum, table| sum.checked_add(of_table(table)?));
        sum.filter(|_| self.is_whole)
    }

    /// A sequence that does `element`, if that is in the group.
    pub fn word(&self, element: &Transformation) -> Option<Sequence> {
        let start = Word { element: element.inverse(), powers: Vec::new() };
        let solved = self.shortest(&start, usize::MAX, |speller, mut word, limit| {
            for table in &self.tables {
                if let Some(key) = table.key(word.element.arrival(table.base)) {
                    word =
                        Some(speller.join(&word, table.get(key)?)).filter(|it| it.len() < limit)?;
                }
            }
            (!self.is_whole || word.element.is_identity()).then_some(word)
        })?;
        Some(Sequence { powers: solved.powers })
    }

    /// A sequence that takes `coloring.solved` to where `element` does, if that is in the group.
    /// Where pieces are alike or twists hidden, it is mostly much shorter than [`Self::word`].
    pub fn word_for_coloring(
        &self,
        coloring: &Coloring,
        element: &Transformation,
    ) -> Option<Sequence> {
        let exact = self.word(element)?;
        let wanted = coloring.apply(&coloring.solved, element);
        let found =
            self.shortest(&self.alphabet.empty, exact.powers.len(), |speller, mut word, limit| {
                let mut position = coloring.apply(&coloring.solved, &word.element);
                for table in &self.tables {
                    let goal = wanted.pieces[table.base.index()];
                    let fits = |Arrival { slot, twist }: Arrival| {
                        let Piece { kind, twist: found } = position.pieces[slot.index()];
                        let shown = coloring.shown_twists[kind.index()].min(table.modulus);
                        kind == goal.kind && (goal.twist + twist) % shown == found % shown
                    };
                    if !fits(home(table.base)) {
                        let entries = table.entries.iter().filter(|&&(from, _)| fits(from));
                        let entry =
                            entries.map(|(_, entry)| entry).min_by_key(|entry| entry.len())?;
                        position = coloring.apply(&position, &entry.element);
                        word = Some(speller.join(&word, entry)).filter(|it| it.len() < limit)?;
                    }
                }
                (position == wanted).then_some(word)
            });
        Some(found.map_or(exact, |word| Sequence { powers: word.powers }))
    }

    /// The shortest word under `limit` that `finish` makes of `start`, with a few turns added
    /// first.
    fn shortest(
        &self,
        start: &Word,
        mut limit: usize,
        finish: impl Fn(&Speller, Word, usize) -> Option<Word>,
    ) -> Option<Word> {
        let (speller, turns) = (self.alphabet.speller(), &self.alphabet.turns);
        let rng = &mut Rng::with_seed(1);
        let effort = (self.bits.saturating_pow(5) / EFFORT_DIVISOR).min(MAX_EFFORT);
        let mut best = None;
        for attempt in 0.. {
            let mut word = start.clone();
            if attempt > 0 {
                if speller.work() >= effort || limit <= 1 {
                    break;
                }
                // Each turn in its turn, and then more of them as the shorter beginnings run out.
                word = speller.join(&word, &turns[attempt % turns.len()]);
                for _ in 0..(attempt - 1).max(1).ilog(turns.len().max(2)) {
                    word = speller.join(&word, &turns[rng.usize(..turns.len())]);
                }
            }
            if let Some(found) = finish(&speller, word, limit).filter(|it| it.len() < limit) {
                limit = found.len();
                best = Some(found);
            }
        }
        best
    }
}

fn home(slot: Slot) -> Arrival {
    Arrival { slot, twist: 0 }
}
