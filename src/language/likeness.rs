//! Which pieces look alike, and how many of their twists show, given what their stickers show.

use std::collections::HashMap;
use std::hash::Hash;

/// How one piece of an orbit compares with the others.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Likeness {
    /// The first piece that looks like it, which may be itself.
    pub first: usize,
    /// The twist that this first piece needs to look as it does.
    pub twist: u32,
    /// After so many twists it looks the same again.
    pub shown: u32,
}

/// Each piece is given by what it shows at each place that a twist cycles.
pub(crate) fn likenesses<T: Ord + Hash>(pieces: &[Vec<T>]) -> Vec<Likeness> {
    let mut firsts: HashMap<Vec<&T>, (usize, usize)> = HashMap::new();
    let compared = pieces.iter().enumerate().map(|(nth, places)| {
        let (start, shown) = least_start(places);
        let look = places.iter().cycle().skip(start).take(shown).collect();
        let (first, its_start) = *firsts.entry(look).or_insert((nth, start));
        Likeness { first, twist: ((start + shown - its_start) % shown) as u32, shown: shown as u32 }
    });
    compared.collect()
}

/// The first place from which `ring` reads least, and its period. Of two starts that read alike for a
/// while, the greater is ruled out with all that it has passed, so this takes linear time.
fn least_start<T: Ord>(ring: &[T]) -> (usize, usize) {
    let (size, mut starts, mut alike) = (ring.len(), [0, 1], 0);
    while starts[0].max(starts[1]) < size && alike < size {
        let [one, other] = starts.map(|start| &ring[(start + alike) % size]);
        if one == other {
            alike += 1;
            continue;
        }
        let greater = usize::from(one < other);
        starts[greater] += std::mem::take(&mut alike) + 1;
        starts[greater] += usize::from(starts[0] == starts[1]);
    }
    let repeats = |&period: &usize| size % period == 0 && ring[period..] == ring[..size - period];
    let period = (1..size).find(repeats).unwrap_or(size);
    (starts[0].min(starts[1]) % period, period)
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;

    use super::*;

    #[test]
    fn it_agrees_with_trying_every_twist() {
        let mut rng = fastrand::Rng::with_seed(18);
        for _ in 0..300 {
            let twists = rng.usize(1..=6);
            let pieces =
                (0..8).map(|_| (0..twists).map(|_| rng.u8(..2)).collect_vec()).collect_vec();
            let twisted = |piece: usize, twist: usize| {
                let mut places = pieces[piece].clone();
                places.rotate_right(twist % twists);
                places
            };
            for (nth, found) in likenesses(&pieces).into_iter().enumerate() {
                let mut ways = (0..pieces.len()).cartesian_product(0..twists);
                let (first, twist) = ways.find(|&(it, by)| twisted(it, by) == pieces[nth]).unwrap();
                let shown = (1..).find(|&by| twisted(nth, by) == pieces[nth]).unwrap();
                assert_eq!(found, Likeness { first, twist: twist as u32, shown: shown as u32 });
            }
        }
    }
}
