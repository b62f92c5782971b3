//! The least few of many positions, so that every engine lists the same ones.

use std::collections::BTreeSet;

use puzzengine_model::Position;

/// Keeps the least `limit` distinct positions that it is offered.
#[derive(Clone, Debug)]
pub struct Least {
    limit: usize,
    kept: BTreeSet<Position>,
}

impl Least {
    pub fn new(limit: usize) -> Self {
        Self { limit, kept: BTreeSet::new() }
    }

    /// Once the list is full, the position that a newcomer has to be less than.
    pub fn bar(&self) -> Option<&Position> {
        self.kept.last().filter(|_| self.kept.len() >= self.limit)
    }

    pub fn offer(&mut self, position: &Position) {
        if self.bar().is_none_or(|bar| position < bar) {
            self.kept.insert(position.clone());
            if self.kept.len() > self.limit {
                self.kept.pop_last();
            }
        }
    }

    pub fn merge(mut self, other: Self) -> Self {
        other.kept.iter().for_each(|position| self.offer(position));
        self
    }

    pub fn into_sorted(self) -> Vec<Position> {
        self.kept.into_iter().collect()
    }
}
