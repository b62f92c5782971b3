//! Positions as a few words.
//!
//! Each slot has a field of as many bits as the pieces of its component need. Earlier slots take
//! earlier words and higher bits, so keys sort as their positions do.

mod key_map;
mod sparse_map;

pub use key_map::KeyMap;

use std::ops::Range;

use itertools::Itertools;
use puzzengine_model::lean::LeanSorted;
use puzzengine_model::{Coloring, Component, Piece, Position, Slot};

/// How the positions of one coloring become keys.
#[derive(Clone, Debug)]
pub struct Packing {
    fields: Vec<Field>,
    alphabets: Vec<Alphabet>,
    alphabet_of_slot: Vec<usize>,
    shown_twists: Vec<u32>,
    words: usize,
}

#[derive(Clone, Copy, Debug)]
struct Field {
    word: usize,
    shift: u32,
    bits: u32,
}

/// The pieces that can lie in a component: each kind untwisted, with the code that it has then.
#[derive(Clone, Debug)]
struct Alphabet {
    kinds: Vec<(Piece, u64)>,
    len: u64,
    /// The code of the kind with the most pieces, and how many of the component's may differ from it.
    commonest: u64,
    others: usize,
}

impl Field {
    #[inline]
    fn read(self, key: &[u64]) -> u64 {
        (key[self.word] >> self.shift) & ((1 << self.bits) - 1)
    }
}

impl Packing {
    /// Every slot of `coloring` must lie in one of `components`.
    pub fn new(coloring: &Coloring, components: &[Component]) -> Self {
        let mut alphabet_of_slot = vec![0; coloring.solved.pieces.len()];
        let mut alphabets = Vec::new();
        for component in components {
            let mut alphabet =
                Alphabet { kinds: Vec::new(), len: 0, commonest: 0, others: component.slots.len() };
            let kinds =
                component.slots.iter().map(|slot| coloring.solved.pieces[slot.index()].kind);
            for (pieces, kind) in kinds.lean_sorted().dedup_with_count() {
                let others = component.slots.len() - pieces;
                if others < alphabet.others && coloring.shown_twists[kind.index()] == 1 {
                    (alphabet.commonest, alphabet.others) = (alphabet.len, others);
                }
                alphabet.kinds.push((Piece { kind, twist: 0 }, alphabet.len));
                alphabet.len += u64::from(coloring.shown_twists[kind.index()]);
            }
            component
                .slots
                .iter()
                .for_each(|slot| alphabet_of_slot[slot.index()] = alphabets.len());
            alphabets.push(alphabet);
        }
        let (mut word, mut free) = (0, u64::BITS);
        let field = |&alphabet: &usize| {
            let bits = alphabets[alphabet].len.next_power_of_two().ilog2();
            if bits > free {
                (word, free) = (word + 1, u64::BITS);
            }
            free -= bits;
            Field { word, shift: if bits == 0 { 0 } else { free }, bits }
        };
        let fields = alphabet_of_slot.iter().map(field).collect();
        let shown_twists = coloring.shown_twists.clone();
        Self { fields, alphabets, alphabet_of_slot, shown_twists, words: word + 1 }
    }

    /// The length of a key: at least 1.
    pub fn words(&self) -> usize {
        self.words
    }

    pub fn pack(&self, position: &Position, key: &mut [u64]) {
        key.fill(0);
        for (slot, &piece) in position.pieces.iter().enumerate() {
            self.put(Slot::new(slot), piece, key);
        }
    }

    pub fn unpack(&self, key: &[u64]) -> Position {
        let piece = |slot| self.piece(key, Slot::new(slot));
        Position { pieces: (0..self.fields.len()).map(piece).collect() }
    }

    pub fn piece(&self, key: &[u64], slot: Slot) -> Piece {
        self.decode(slot, self.code(key, slot))
    }

    /// What `slot`'s field holds.
    #[inline]
    pub(crate) fn code(&self, key: &[u64], slot: Slot) -> u64 {
        self.fields[slot.index()].read(key)
    }

    /// Gives each of `numbers` one more digit: the code that its one of `keys` has in `slot`.
    pub(crate) fn append_digits(&self, keys: &[u64], slot: Slot, numbers: &mut [u64]) {
        let (field, base) = (self.fields[slot.index()], self.choices(slot));
        for (number, key) in numbers.iter_mut().zip(keys.chunks_exact(self.words)) {
            *number = *number * base + field.read(key);
        }
    }

    pub(crate) fn slots(&self) -> impl Iterator<Item = Slot> + use<> {
        (0..self.fields.len()).map(Slot::new)
    }

    /// The word of `slot`'s field, and its bits there.
    pub fn place(&self, slot: Slot) -> (usize, Range<u32>) {
        let Field { word, shift, bits } = self.fields[slot.index()];
        (word, shift..shift + bits)
    }

    /// The code that `slot` has most often.
    fn commonest(&self, slot: Slot) -> u64 {
        self.alphabet(slot).commonest
    }

    /// The kinds that can lie in `slot`, each untwisted and with its code. Its twists follow that.
    pub(crate) fn first_codes(&self, slot: Slot) -> &[(Piece, u64)] {
        &self.alphabet(slot).kinds
    }

    /// The bits of `slot`'s field, within its word.
    pub fn field_mask(&self, slot: Slot) -> u64 {
        let field = self.fields[slot.index()];
        ((1 << field.bits) - 1) << field.shift
    }

    /// The number of different things that can lie in `slot`.
    pub fn choices(&self, slot: Slot) -> u64 {
        self.alphabet(slot).len
    }

    fn alphabet(&self, slot: Slot) -> &Alphabet {
        &self.alphabets[self.alphabet_of_slot[slot.index()]]
    }

    /// Adds `piece` to `key`, whose field for `slot` must be 0.
    pub fn put(&self, slot: Slot, piece: Piece, key: &mut [u64]) {
        let field = self.fields[slot.index()];
        key[field.word] |= self.encode(slot, piece) << field.shift;
    }

    #[inline]
    pub(crate) fn encode(&self, slot: Slot, piece: Piece) -> u64 {
        let kinds = &self.alphabet(slot).kinds;
        let (_, first) = kinds[kinds.partition_point(|(known, _)| known.kind < piece.kind)];
        first + u64::from(piece.twist)
    }

    /// The piece that has this `code` in `slot`'s field.
    pub fn decode(&self, slot: Slot, code: u64) -> Piece {
        let kinds = &self.alphabet(slot).kinds;
        let (piece, first) = kinds[kinds.partition_point(|&(_, first)| first <= code) - 1];
        Piece { twist: (code - first) as u32, ..piece }
    }
}
