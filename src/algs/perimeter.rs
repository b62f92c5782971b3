//! The positions within some moves of one position, each with the way there.

use std::ops::Range;

use hashbrown::HashTable;
use hashbrown::hash_table::Entry;

use crate::puzzle::{Coloring, Position, Transformation};
use crate::space::{KeyMap, Packing};
use crate::sweep::hash;

/// What some terms do to keys, which are of positions in their canonical recoloring.
pub(super) struct Steps<'a> {
    coloring: &'a Coloring,
    packing: &'a Packing,
    maps: Vec<KeyMap<'a>>,
}

pub(super) struct Perimeter<'a> {
    steps: &'a Steps<'a>,
    /// One after another, nearest first.
    keys: Vec<u64>,
    /// For each key, the key that it was reached from, and by which term.
    origins: Vec<(u32, u32)>,
    numbers: HashTable<u32>,
    /// The numbers of the farthest keys.
    frontier: Range<usize>,
}

impl<'a> Steps<'a> {
    pub(super) fn new(
        coloring: &'a Coloring,
        packing: &'a Packing,
        terms: &'a [Transformation],
    ) -> Self {
        Self { coloring, packing, maps: terms.iter().map(|term| packing.moving(term)).collect() }
    }

    fn take(&self, term: usize, key: &[u64], result: &mut [u64]) {
        self.maps[term].apply(key, result);
        if !self.coloring.interchangeable.is_empty() {
            self.packing.pack(&self.coloring.canonical(self.packing.unpack(result)), result);
        }
    }
}

impl<'a> Perimeter<'a> {
    pub(super) fn around(centre: Position, steps: &'a Steps<'a>) -> Self {
        let mut key = vec![0; steps.packing.words()];
        steps.packing.pack(&steps.coloring.canonical(centre), &mut key);
        let (keys, origins, numbers) = (Vec::new(), Vec::new(), HashTable::new());
        let mut perimeter = Self { steps, keys, origins, numbers, frontier: 0..1 };
        perimeter.insert(&key, (0, 0));
        perimeter
    }

    /// The most bytes that a position takes, while the tables double.
    pub(super) fn bytes_each(words: usize) -> usize {
        2 * (8 * words + 8) + 16
    }

    pub(super) fn len(&self) -> usize {
        self.origins.len()
    }

    pub(super) fn frontier_len(&self) -> usize {
        self.frontier.len()
    }

    /// Adds the positions that are one term farther out.
    pub(super) fn grow(&mut self) {
        let mut next = vec![0; self.steps.packing.words()];
        for from in self.frontier.clone() {
            for term in 0..self.steps.maps.len() {
                self.steps.take(term, self.key(from), &mut next);
                self.insert(&next, (from as u32, term as u32));
            }
        }
        self.frontier = self.frontier.end..self.len();
    }

    /// The terms that lead from the centre of `other` to that of this perimeter, whose steps are
    /// their inverses, if one step beyond this perimeter's frontier lies in `other`.
    pub(super) fn meet(&self, other: &Self) -> Option<Vec<usize>> {
        let mut next = vec![0; self.steps.packing.words()];
        for from in self.frontier.clone() {
            for term in 0..self.steps.maps.len() {
                self.steps.take(term, self.key(from), &mut next);
                let is_next = |&number: &u32| other.key(number as usize) == next;
                if let Some(&there) = other.numbers.find(hash(&next), is_next) {
                    let mut terms: Vec<usize> = other.way_back(there as usize).collect();
                    terms.reverse();
                    terms.push(term);
                    terms.extend(self.way_back(from));
                    return Some(terms);
                }
            }
        }
        None
    }

    /// The terms that led to a key, the last one first.
    fn way_back(&self, mut number: usize) -> impl Iterator<Item = usize> {
        std::iter::from_fn(move || {
            let (from, term) = self.origins[number];
            (std::mem::replace(&mut number, from as usize) > 0).then_some(term as usize)
        })
    }

    fn key(&self, number: usize) -> &[u64] {
        let words = self.steps.packing.words();
        &self.keys[number * words..][..words]
    }

    fn insert(&mut self, key: &[u64], origin: (u32, u32)) {
        let stored = |&number: &u32| &self.keys[number as usize * key.len()..][..key.len()];
        let entry = self.numbers.entry(hash(key), |it| stored(it) == key, |it| hash(stored(it)));
        if let Entry::Vacant(entry) = entry {
            entry.insert(self.origins.len() as u32);
            self.origins.push(origin);
            self.keys.extend(key);
        }
    }
}
