//! The positions nearest to solved, held exactly. Spheres further out are filled from its frontier,
//! so they are spared most of the sequences that lead to the same position.

use hashbrown::HashTable;
use hashbrown::hash_table::Entry;

use super::canonical::{CanonicalSequences, Edge};
use crate::sweep::hash;
use crate::sweep::{MoveTable, Scratch};

/// A breadth-first search in term order, so each position is found by its first sequence, and the
/// grammar allows that sequence to go on to all that lie behind it.
pub(super) struct Core {
    words: usize,
    /// Level by level.
    keys: Vec<u64>,
    numbers: HashTable<u32>,
    goals: usize,
    /// The last edge of each position of the newest level.
    frontier: Vec<Edge>,
    depth: usize,
}

impl Core {
    pub(super) fn new(goals: &[Vec<u64>]) -> Self {
        let (words, keys, numbers) = (goals[0].len(), Vec::new(), HashTable::new());
        let mut core = Self { words, keys, numbers, goals: 0, frontier: Vec::new(), depth: 0 };
        goals.iter().for_each(|goal| core.add(goal, CanonicalSequences::START));
        core.goals = core.frontier.len();
        core
    }

    pub(super) fn depth(&self) -> usize {
        self.depth
    }

    /// The newest level's keys and edges.
    pub(super) fn frontier(&self) -> (&[u64], &[Edge]) {
        (&self.keys[self.keys.len() - self.frontier.len() * self.words..], &self.frontier)
    }

    pub(super) fn is_goal(&self, key: &[u64]) -> bool {
        let is_it = |&number: &u32| key_at(&self.keys, self.words, number) == key;
        self.numbers.find(hash(key), is_it).is_some_and(|&number| (number as usize) < self.goals)
    }

    /// The most that it takes with `more` further positions, its lists having room to spare.
    pub(super) fn bytes_with(&self, more: f64) -> f64 {
        (self.numbers.len() as f64 + more) * (16 * self.words + 20) as f64
    }

    pub(super) fn advance(&mut self, move_table: &MoveTable, canonical: &CanonicalSequences) {
        let (mut scratch, mut neighbours) = (Scratch::default(), Vec::new());
        let frontier = std::mem::take(&mut self.frontier);
        for (number, last) in ((self.numbers.len() - frontier.len()) as u32..).zip(frontier) {
            let (key, edges) = (key_at(&self.keys, self.words, number), canonical.after(last));
            neighbours.clear();
            move_table.spread(key, canonical.terms(edges.clone()), &mut scratch, &mut neighbours);
            for (key, edge) in neighbours.chunks_exact(self.words).zip(edges) {
                self.add(key, Edge(edge));
            }
        }
        self.depth += 1;
    }

    fn add(&mut self, key: &[u64], edge: Edge) {
        let (known, next) =
            (|&number: &u32| key_at(&self.keys, self.words, number), self.numbers.len());
        let entry = self.numbers.entry(hash(key), |it| known(it) == key, |it| hash(known(it)));
        if let Entry::Vacant(entry) = entry {
            entry.insert(next as u32);
            self.keys.extend_from_slice(key);
            self.frontier.push(edge);
        }
    }
}

fn key_at(keys: &[u64], words: usize, number: u32) -> &[u64] {
    &keys[number as usize * words..][..words]
}
