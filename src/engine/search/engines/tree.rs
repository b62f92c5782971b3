//! A breadth-first search on one thread that keeps the way to each position.
//!
//! It tries keys and terms in their order, so each way is the first of the shortest ones.

use std::ops::Range;
use std::sync::Arc;

use puzzengine_model::{Control, Position, Stop};

use super::Search;
use crate::keys::{KeySet, MoveTable, Scratch};

/// For one metric with neither costs nor guards. It is started when it is made.
pub struct TreeSearch {
    /// What leads away from the goals.
    outward: Arc<MoveTable>,
    /// Nearest first.
    keys: KeySet,
    /// For each key, the number of the key that it was reached from, and by which term.
    origins: Vec<(u32, u32)>,
    /// The numbers of the keys of each level.
    levels: Vec<Range<usize>>,
    pub control: Control,
}

impl TreeSearch {
    /// Many searches can share one table, which is why it takes no whole problem.
    pub fn new(outward: &Arc<MoveTable>, goals: &[Vec<u64>], control: &Control) -> Self {
        let mut keys = KeySet::new(outward.words());
        goals.iter().for_each(|goal| _ = keys.add(goal));
        let (origins, first) = (vec![(0, 0); keys.len()], 0..keys.len());
        Self {
            outward: Arc::clone(outward),
            keys,
            origins,
            levels: vec![first],
            control: control.clone(),
        }
    }

    /// The most bytes that a position takes, while the lists double.
    pub fn bytes_each(words: usize) -> usize {
        8 * words + KeySet::bytes_each(words) as usize + 2 * size_of::<(u32, u32)>()
    }

    pub fn keys(&self) -> &KeySet {
        &self.keys
    }

    pub fn depth(&self) -> usize {
        self.levels.len() - 1
    }

    /// The numbers of the keys of the newest level.
    pub fn frontier(&self) -> Range<usize> {
        self.levels[self.depth()].clone()
    }

    pub fn is_goal(&self, number: usize) -> bool {
        self.levels[0].contains(&number)
    }

    /// The number of the key before this one, and the term that leads on from there.
    pub fn origin(&self, number: usize) -> (usize, usize) {
        let (from, term) = self.origins[number];
        (from as usize, term as usize)
    }

    /// The terms that led to a key, the last one first.
    pub fn way_back(&self, mut number: usize) -> impl Iterator<Item = usize> {
        std::iter::from_fn(move || {
            let (from, term) = self.origin(number);
            (!self.is_goal(std::mem::replace(&mut number, from))).then_some(term)
        })
    }
}

impl Search for TreeSearch {
    fn start(&mut self, _: usize) -> Result<(), Stop> {
        let goals: Vec<_> = self.levels[0].clone().map(|it| self.keys.get(it).to_vec()).collect();
        *self = Self::new(&self.outward, &goals, &self.control);
        Ok(())
    }

    /// A level that stops may be tried again.
    fn advance(&mut self) -> Result<u64, Stop> {
        let (scratch, mut neighbours) = (&mut Scratch::default(), Vec::new());
        for from in self.frontier() {
            self.control.go_on()?;
            neighbours.clear();
            self.outward.spread(
                self.keys.get(from),
                self.outward.terms(),
                scratch,
                &mut neighbours,
            );
            for (key, term) in neighbours.chunks_exact(self.keys.words()).zip(0..) {
                if self.keys.add(key) as usize == self.origins.len() {
                    self.origins.push((from as u32, term));
                }
            }
        }
        self.levels.push(self.frontier().end..self.keys.len());
        Ok(self.frontier().len() as u64)
    }

    fn may_lie_at(&self, position: &Position, distance: usize) -> Option<bool> {
        let number = self.keys.find(&self.outward.key(position.clone()));
        let level = self.levels.get(distance)?;
        Some(number.is_some_and(|number| level.contains(&(number as usize))))
    }
}
