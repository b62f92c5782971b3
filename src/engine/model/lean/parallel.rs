//! A map on all threads.

use std::sync::Mutex;

use rayon::prelude::*;

/// What `map` gives for each of `items`, in their order.
pub fn par_map<T: Send, U: Send>(
    items: impl IntoIterator<Item = T>,
    map: impl Fn(T) -> U + Sync,
) -> Vec<U> {
    const UNSHARED: &str = "each place is used by one thread";
    let places: Vec<_> = items.into_iter().map(|item| Mutex::new((Some(item), None))).collect();
    for_each_index(places.len(), &|index| {
        let (item, result) = &mut *places[index].lock().expect(UNSHARED);
        *result = item.take().map(&map);
    });
    places.into_iter().map(|place| place.into_inner().expect(UNSHARED).1.expect(UNSHARED)).collect()
}

fn for_each_index(count: usize, visit: &(dyn Fn(usize) + Sync)) {
    (0..count).into_par_iter().for_each(visit);
}
