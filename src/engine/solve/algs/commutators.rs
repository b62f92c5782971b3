//! Sequences that touch few pieces, built as people build them. Two sequences that share one piece
//! have a 3-cycle as their commutator. Its conjugates are the other 3-cycles, and two of those
//! make a twist or a pair of swaps.

use std::collections::BTreeMap;
use std::collections::hash_map::Entry;
use std::rc::Rc;

use itertools::Itertools;
use puzzengine_model::{Transformation, Twists};
use puzzengine_search::space::ReducedPuzzle;
use rustc_hash::{FxHashMap, FxHashSet};

use super::form::Form;
use super::sparse::Sparse;

/// The slots handled in one round of commutators, and in listing the conjugates of the results.
const ROUND_WORK: usize = 1 << 24;
const CLOSURE_WORK: usize = 1 << 26;
/// The most rounds in which commutators are made of the last round's.
const MAX_ROUNDS: usize = 4;
/// The most words that are listed.
const MAX_WORDS: usize = 1 << 18;
/// About what a listed word takes with its form and its places in the lists, and more for each piece.
const WORD_BYTES: usize = 320;
const PIECE_BYTES: usize = 16;
/// How many of the sparsest words of a component go on to the next round.
const FRONT: usize = 3;
const MAX_REPEATS: usize = 15;

/// A form, and what it does with all pieces told apart.
#[derive(Clone, Debug)]
pub(crate) struct Word {
    pub does: Sparse,
    pub form: Rc<Form>,
    pub length: usize,
}

/// The words that were found for few pieces, shortest first.
pub(super) struct Commutators {
    pub words: Vec<Word>,
    numbers: FxHashMap<Sparse, usize>,
    twists: Twists,
}

struct Builder<'a> {
    twists: &'a Twists,
    /// The terms that have an inverse among the terms, each with what that does.
    terms: Vec<(usize, Word, Transformation)>,
    component_of: Vec<usize>,
    /// For each component, the shortest word that touches it, by the number of pieces.
    fronts: Vec<BTreeMap<usize, Word>>,
    pieces: usize,
    /// For one list of words.
    bytes: usize,
    /// The words on no more than `pieces`, and the length of each.
    results: Vec<Word>,
    lengths: FxHashMap<Sparse, usize>,
}

/// Short words in `terms` that touch few pieces, with no regard for which: the sparsest for each
/// component, and those on up to three pieces. Each round takes so much `work`.
pub(crate) fn sparse_words(
    reduced: &ReducedPuzzle,
    terms: &[Transformation],
    work: usize,
) -> Vec<Word> {
    let mut builder = Builder::new(reduced, terms, 3, usize::MAX);
    builder.build(work);
    builder.fronts.into_iter().flat_map(BTreeMap::into_values).chain(builder.results).collect()
}

impl Commutators {
    /// Words in `terms` that touch at most `pieces`, or three, which alike pieces may show as two.
    /// They are fewer if they would not fit in `bytes`.
    pub(super) fn find(
        reduced: &ReducedPuzzle,
        terms: &[Transformation],
        pieces: usize,
        bytes: usize,
    ) -> Self {
        let mut builder = Builder::new(reduced, terms, pieces.max(3), bytes / 2);
        builder.build(ROUND_WORK);
        let count = CLOSURE_WORK / (builder.terms.len() * builder.pieces).max(1);
        let words = builder.conjugates(&builder.results, count);
        let numbers = words.iter().map(|word| word.does.clone()).zip(0..).collect();
        Self { words, numbers, twists: reduced.twists.clone() }
    }

    /// The shortest product of two of the words that does `wanted`.
    pub(super) fn product_for(&self, wanted: &Sparse) -> Option<Word> {
        let is_near = |word: &&Word| {
            word.does.slots().filter(|slot| !wanted.slots().contains(slot)).nth(1).is_none()
        };
        let completed = self.words.iter().filter(is_near).filter_map(|first| {
            let rest = first.does.inverse(&self.twists).then(wanted, &self.twists);
            Some((first, &self.words[*self.numbers.get(&rest)?]))
        });
        let (first, second) =
            completed.min_by_key(|(first, second)| first.length + second.length)?;
        Some(product(first, second, &self.twists))
    }
}

impl<'a> Builder<'a> {
    fn new(
        reduced: &'a ReducedPuzzle,
        terms: &[Transformation],
        pieces: usize,
        bytes: usize,
    ) -> Self {
        let all: FxHashSet<&Transformation> = terms.iter().collect();
        let two_way = terms.iter().enumerate().filter_map(|(number, term)| {
            let inverse = Some(term.inverse()).filter(|inverse| all.contains(inverse))?;
            let form = Rc::new(Form::Terms(vec![number]));
            Some((number, Word { does: Sparse::of(term), form, length: 1 }, inverse))
        });
        let mut component_of = vec![0; reduced.twists.len()];
        for (index, component) in reduced.components.iter().enumerate() {
            component.slots.iter().for_each(|slot| component_of[slot.index()] = index);
        }
        Self {
            twists: &reduced.twists,
            terms: two_way.collect(),
            component_of,
            fronts: vec![BTreeMap::new(); reduced.components.len()],
            pieces,
            bytes,
            results: Vec::new(),
            lengths: FxHashMap::default(),
        }
    }

    /// Offers repeats and commutators, with so much `work` in each round.
    fn build(&mut self, work: usize) {
        let singles = self.terms.iter().map(|(_, word, _)| word.clone()).collect_vec();
        singles.iter().for_each(|word| self.offer(word.clone()));
        let pairs = singles.iter().tuple_combinations().take(work / self.twists.len() / 64);
        for (first, second) in pairs {
            self.offer_repeats(&product(first, second, self.twists));
        }
        self.commute(&singles, None, work);
        for _ in 1..MAX_ROUNDS {
            let fronts = self.fronts.iter().flat_map(BTreeMap::values).cloned().collect_vec();
            fronts.iter().for_each(|word| self.offer_repeats(word));
            let wanting = self.fronts.iter().filter(|front| front.keys().all(|&count| count > 3));
            let seeds = wanting.flat_map(BTreeMap::values).unique_by(|word| &word.does);
            let seeds = seeds.cloned().collect_vec();
            for seed in &seeds {
                self.commute(std::slice::from_ref(seed), Some(seed), work / seeds.len());
            }
        }
    }

    /// Offers the commutators of the nearest conjugates of `seeds` with each term, and with `also`.
    fn commute(&mut self, seeds: &[Word], also: Option<&Word>, work: usize) {
        let terms = self.terms.iter().map(|(_, word, inverse)| (word.clone(), inverse.clone()));
        let also = also.map(|word| (word.clone(), word.does.dense(self.twists).inverse()));
        let partners = terms.chain(also).collect_vec();
        let pieces = seeds.iter().map(|word| word.does.len()).max().unwrap_or(0);
        for first in self.conjugates(seeds, work / (partners.len() * (pieces + 4)).max(1)) {
            let undone = first.does.inverse(self.twists);
            for (second, inverse) in &partners {
                if let Some(rest) = undone.carried(inverse) {
                    self.offer(Word {
                        does: first.does.then(&rest, self.twists),
                        form: Rc::new(Form::Commutator(first.form.clone(), second.form.clone())),
                        length: 2 * (first.length + second.length),
                    });
                }
            }
        }
    }

    /// Offers the repeats of `word` in which some of its cycles come full circle.
    fn offer_repeats(&mut self, word: &Word) {
        let mut does = word.does.clone();
        for times in 2..=MAX_REPEATS {
            does = does.then(&word.does, self.twists);
            if does.len() < word.does.len() {
                let form = Rc::new(Form::Repeat(word.form.clone(), times));
                self.offer(Word { does: does.clone(), form, length: times * word.length });
            }
        }
    }

    fn offer(&mut self, word: Word) {
        let pieces = word.does.len();
        for component in word.does.slots().map(|slot| self.component_of[slot.index()]).dedup() {
            let front = &mut self.fronts[component];
            let is_beaten = front.range(..=pieces).any(|(_, known)| known.length <= word.length);
            if !is_beaten && front.range(..pieces).count() < FRONT {
                front.insert(pieces, word.clone());
                if front.len() > FRONT {
                    front.pop_last();
                }
            }
        }
        if (1..=self.pieces).contains(&pieces) && self.results.len() < self.most_words(self.pieces)
        {
            let known = self.lengths.entry(word.does.clone()).or_insert(usize::MAX);
            if word.length < *known {
                *known = word.length;
                self.results.push(word);
            }
        }
    }

    fn most_words(&self, pieces: usize) -> usize {
        MAX_WORDS.min(self.bytes / (WORD_BYTES + pieces * PIECE_BYTES))
    }

    /// The shortest `count` of `seeds` and their conjugates, in order of length.
    fn conjugates(&self, seeds: &[Word], count: usize) -> Vec<Word> {
        let pieces = seeds.iter().map(|word| word.does.len()).max().unwrap_or(0);
        let count = count.min(self.most_words(pieces));
        let mut waiting: BTreeMap<usize, Vec<Word>> = BTreeMap::new();
        let mut lengths: FxHashMap<Sparse, usize> = FxHashMap::default();
        seeds.iter().for_each(|seed| waiting.entry(seed.length).or_default().push(seed.clone()));
        let mut words = Vec::new();
        // A word's length is set to 0 when it is listed.
        while let Some((length, level)) = waiting.pop_first() {
            for word in level {
                if words.len() >= count {
                    return words;
                }
                if lengths.insert(word.does.clone(), 0) == Some(0) {
                    continue;
                }
                let terms = if lengths.len() < count { &self.terms[..] } else { &[] };
                for (number, _, inverse) in terms {
                    let Some(does) = word.does.carried(inverse) else { continue };
                    if let Entry::Vacant(entry) = lengths.entry(does) {
                        let form = Rc::new(Form::Conjugate(*number, word.form.clone()));
                        let next = Word { does: entry.key().clone(), form, length: length + 2 };
                        waiting.entry(*entry.insert(next.length)).or_default().push(next);
                    }
                }
                words.push(word);
            }
        }
        words
    }
}

fn product(first: &Word, second: &Word, twists: &Twists) -> Word {
    Word {
        does: first.does.then(&second.does, twists),
        form: Rc::new(Form::Product(first.form.clone(), second.form.clone())),
        length: first.length + second.length,
    }
}
