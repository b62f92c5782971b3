//! What is proven of each class of cosets.
//!
//! A position is as far as its symmetric images, which mostly lie in other cosets. Spreading seldom
//! leaves them all. So a coset that has left too many positions *waits* with a list of them, and each
//! is struck off as soon as any of its images has been reached.

use num_bigint::BigUint;
use puzzengine_model::Position;
use puzzengine_search::cosets::{Coset, Cosets, Covered, Waiting};
use puzzengine_search::keys::KeySet;

pub(super) struct Ledger {
    /// For each class: its least bound, and what it has left at a lower level.
    pub best: Vec<Option<Outcome>>,
    lists: Vec<Option<Remainder>>,
    /// The positions in the classes that have a bound.
    pub covered: BigUint,
    /// The bytes that further lists may take.
    room: u64,
    /// The greatest that any entry has.
    pub pass: u32,
    pub effort: u32,
}

#[derive(Clone, Copy)]
pub(super) struct Outcome {
    pub bound: usize,
    pub pass: u32,
    /// The positions that were solved, and those that were struck off.
    pub solved: usize,
    pub elsewhere: usize,
}

/// Every position of a coset lies within `spread`, unless it or an image is listed here.
pub(super) struct Remainder {
    pub effort: u32,
    pub marked: usize,
    pub spread: usize,
    /// That of each position's least image.
    pub keys: KeySet,
    /// The number of those that have been struck off.
    pub elsewhere: usize,
}

impl Remainder {
    pub(super) fn of(waiting: &Waiting, words: usize) -> Self {
        let &Waiting { effort, marked, spread, elsewhere, ref keys, .. } = waiting;
        let mut remainder = Self { effort, marked, spread, keys: KeySet::new(words), elsewhere };
        remainder.keys.add_all(keys);
        remainder
    }

    /// Whether a pass of this `effort` has more marks than the one that made it.
    pub(super) fn is_outdone(&self, effort: u32) -> bool {
        self.effort / 2 < effort / 2
    }
}

impl Ledger {
    pub(super) fn new(classes: usize, room: u64) -> Self {
        let lists = (0..classes).map(|_| None).collect();
        Self { best: vec![None; classes], lists, covered: BigUint::ZERO, room, pass: 0, effort: 0 }
    }

    pub(super) fn bound(&self, class: usize) -> usize {
        self.best[class].map_or(usize::MAX, |it| it.bound)
    }

    pub(super) fn list(&self, class: usize) -> Option<&Remainder> {
        self.lists[class].as_ref()
    }

    /// Takes in the entry of a `class` that has this `bound`.
    pub(super) fn add(&mut self, (class, coset): (usize, &Coset), bound: usize, covered: &Covered) {
        let &Covered { pass, effort, elsewhere, ref left, .. } = covered;
        if self.best[class].is_none() {
            self.covered += BigUint::from(coset.size) * coset.copies;
        }
        if bound < self.bound(class) {
            self.best[class] = Some(Outcome { bound, pass, solved: left.len(), elsewhere });
        }
        (self.pass, self.effort) = (self.pass.max(pass), self.effort.max(effort));
        self.room +=
            self.lists[class].take_if(|it| it.spread >= bound).map_or(0, |it| it.keys.bytes());
    }

    /// Keeps the list of a `class`, if it tells more than is known and there is room.
    pub(super) fn keep(&mut self, class: usize, list: Remainder) {
        let rank = |list: &Remainder| (list.spread, list.keys.len());
        let room = self.room + self.list(class).map_or(0, |it| it.keys.bytes());
        if let Some(known) = self.lists[class].as_mut().filter(|it| rank(it) <= rank(&list)) {
            known.effort = known.effort.max(list.effort);
        } else if list.spread < self.bound(class) && list.keys.bytes() <= room {
            self.room = room - list.keys.bytes();
            self.lists[class] = Some(list);
        }
    }

    /// Adds `position` to `list`, unless an image is known to lie within the list's level.
    pub(super) fn sift(&self, cosets: &Cosets, position: &Position, list: &mut Remainder) {
        let (mut classes, level, before) = (Vec::new(), list.spread, list.keys.len());
        let mut least = position.clone();
        for image in cosets.images(position) {
            let class = cosets.class_of(&image).expect("the terms reach every image");
            if self.bound(class) <= level {
                list.elsewhere += 1;
                return;
            }
            classes.push(class);
            least = least.min(image);
        }
        let key = cosets.key(&least);
        let mut others = classes.into_iter().filter_map(|class| self.list(class));
        if !others.any(|other| other.spread <= level && other.keys.find(&key).is_none()) {
            list.keys.add(&key);
        }
        list.elsewhere += usize::from(list.keys.len() == before);
    }
}
