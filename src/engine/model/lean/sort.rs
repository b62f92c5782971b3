//! Stable sorts.

use std::cmp::Ordering;
use std::vec::IntoIter;

/// As the slice's own methods. Each key is made once.
pub trait LeanSort<T>: AsMut<[T]> {
    fn lean_sort(&mut self)
    where
        T: Ord,
    {
        self.lean_sort_by(T::cmp);
    }

    fn lean_sort_by(&mut self, compare: impl Fn(&T, &T) -> Ordering) {
        let items = self.as_mut();
        let sources = sources(items.len(), &|a, b| compare(&items[a], &items[b]));
        permute(sources, &mut |a, b| items.swap(a, b));
    }

    fn lean_sort_by_key<K: Ord>(&mut self, key: impl FnMut(&T) -> K) {
        let items = self.as_mut();
        let keys: Vec<K> = items.iter().map(key).collect();
        permute(sources(keys.len(), &|a, b| keys[a].cmp(&keys[b])), &mut |a, b| items.swap(a, b));
    }
}

impl<T> LeanSort<T> for [T] {}

/// As the methods of itertools.
pub trait LeanSorted: Iterator + Sized {
    fn lean_sorted(self) -> IntoIter<Self::Item>
    where
        Self::Item: Ord,
    {
        self.lean_sorted_by(Ord::cmp)
    }

    fn lean_sorted_by(
        self,
        compare: impl Fn(&Self::Item, &Self::Item) -> Ordering,
    ) -> IntoIter<Self::Item> {
        let mut items: Vec<_> = self.collect();
        items.lean_sort_by(compare);
        items.into_iter()
    }

    fn lean_sorted_by_key<K: Ord>(self, key: impl FnMut(&Self::Item) -> K) -> IntoIter<Self::Item> {
        let mut items: Vec<_> = self.collect();
        items.lean_sort_by_key(key);
        items.into_iter()
    }
}

impl<I: Iterator> LeanSorted for I {}

/// For each place in the order, the index of the item that belongs there.
fn sources(count: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let mut indices: Vec<usize> = (0..count).collect();
    indices.sort_by(|&a, &b| compare(a, b));
    indices
}

/// Brings each item to its place, a cycle at a time.
fn permute(mut sources: Vec<usize>, swap: &mut dyn FnMut(usize, usize)) {
    for start in 0..sources.len() {
        let mut place = start;
        loop {
            let source = std::mem::replace(&mut sources[place], place);
            if source == start {
                break;
            }
            swap(place, source);
            place = source;
        }
    }
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;

    use super::*;

    #[test]
    fn sorts_as_the_standard_library_does() {
        let mut rng = fastrand::Rng::with_seed(1);
        for count in 0..200 {
            let items = (0..count).map(|_| (rng.u8(..9), rng.u8(..))).collect_vec();
            let all = || items.iter().copied();
            assert!(all().lean_sorted().eq(all().sorted()));
            assert!(all().lean_sorted_by_key(|it| it.0).eq(all().sorted_by_key(|it| it.0)));
        }
    }
}
