//! Finds the pieces and their twists among the points of a permutation group.
//!
//! A map between points that commutes with every generator shows points that always move together.
//! Within an orbit, such a map is a twist of all pieces at once, and its cycles are the pieces. From
//! one orbit to another, it pairs stickers of one piece that no move exchanges.

use std::collections::HashMap;
use std::hash::BuildHasher;

use itertools::Itertools;
use rustc_hash::{FxBuildHasher, FxHashSet};

/// After so many steps, no more maps are sought. That gives more pieces, but the same puzzle.
const MAX_STEPS: usize = 1 << 27;

/// The pieces of one orbit.
pub(super) struct Pieces {
    pub twists: usize,
    /// Piece by piece and twist by twist, the points that move as one.
    places: Vec<Vec<u32>>,
}

impl Pieces {
    pub(super) fn count(&self) -> usize {
        self.places.len() / self.twists
    }

    pub(super) fn each(&self) -> impl Iterator<Item = &[Vec<u32>]> {
        self.places.chunks(self.twists)
    }
}

struct Finder<'a> {
    generators: &'a [Vec<u32>],
    /// For each point, a hash of the lengths of its cycles, which every map keeps.
    marks: Vec<u64>,
    /// Where the map that is being tried takes each point.
    map: Vec<Option<u32>>,
    steps: usize,
}

/// Each generator has the image of each point, counted from 0.
pub(super) fn find_pieces(generators: &[Vec<u32>], most_twists: usize) -> Vec<Pieces> {
    let marks = marks(generators);
    let mut finder = Finder { generators, map: vec![None; marks.len()], marks, steps: 0 };
    // Each orbit's first points, each with those that it is paired with.
    let mut joined: Vec<Vec<Vec<u32>>> = Vec::new();
    let mut by_marks: HashMap<Vec<u64>, Vec<usize>> = HashMap::new();
    for orbit in orbits(generators) {
        let alike = by_marks
            .entry(orbit.iter().map(|&it| finder.marks[it as usize]).sorted().collect())
            .or_default();
        let paired = alike.iter().find_map(|&nth| {
            let firsts = joined[nth].iter().map(|points| points[0]).collect_vec();
            let (start, candidates) = finder.candidates(&firsts, &orbit);
            Some((nth, candidates.into_iter().find_map(|to| finder.map_of(&firsts, start, to))?))
        });
        if let Some((nth, images)) = paired {
            joined[nth].iter_mut().zip(images).for_each(|(points, image)| points.push(image));
        } else {
            alike.push(joined.len());
            joined.push(orbit.into_iter().map(|point| vec![point]).collect());
        }
    }
    joined.into_iter().map(|places| finder.twisted(places, most_twists)).collect()
}

/// Each is sorted.
fn orbits(generators: &[Vec<u32>]) -> Vec<Vec<u32>> {
    let mut is_seen = vec![false; generators[0].len()];
    let mut orbits = Vec::new();
    for first in 0..is_seen.len() {
        let (mut orbit, mut waiting) = (Vec::new(), vec![first as u32]);
        while let Some(point) = waiting.pop() {
            if !std::mem::replace(&mut is_seen[point as usize], true) {
                orbit.push(point);
                waiting.extend(
                    generators
                        .iter()
                        .map(|it| it[point as usize])
                        .filter(|&it| !is_seen[it as usize]),
                );
            }
        }
        orbit.sort_unstable();
        orbits.extend(Some(orbit).filter(|it| !it.is_empty()));
    }
    orbits
}

fn marks(generators: &[Vec<u32>]) -> Vec<u64> {
    let mut marks = vec![0; generators[0].len()];
    for (nth, images) in generators.iter().enumerate() {
        let mut is_seen = vec![false; marks.len()];
        for start in (0..marks.len()).filter(|&it| images[it] as usize != it) {
            let onwards = std::iter::successors(Some(start), |&it| Some(images[it] as usize));
            let cycle =
                onwards.take_while(|&it| !std::mem::replace(&mut is_seen[it], true)).collect_vec();
            cycle
                .iter()
                .for_each(|&it| marks[it] = FxBuildHasher.hash_one((marks[it], nth, cycle.len())));
        }
    }
    marks
}

impl Finder<'_> {
    /// The point of `from` with the rarest mark, and those of `to` that have its mark.
    fn candidates(&mut self, from: &[u32], to: &[u32]) -> (u32, Vec<u32>) {
        self.steps += from.len();
        if self.steps > MAX_STEPS {
            return (from[0], Vec::new());
        }
        let mark = |point: &u32| self.marks[*point as usize];
        let counts = from.iter().counts_by(mark);
        let start = *from.iter().min_by_key(|it| counts[&mark(it)]).unwrap_or(&from[0]);
        (start, to.iter().copied().filter(|it| mark(it) == mark(&start)).collect())
    }

    /// The images of the `orbit`'s points under the map that takes `start` to `image`, if there is one.
    fn map_of(&mut self, orbit: &[u32], start: u32, image: u32) -> Option<Vec<u32>> {
        let (mut reached, mut done, mut fits) = (vec![start], 0, self.steps <= MAX_STEPS);
        self.map[start as usize] = Some(image);
        while fits && let Some(&point) = reached.get(done) {
            let image = self.map[point as usize].unwrap_or(point);
            for generator in self.generators {
                let (next, its_image) = (generator[point as usize], generator[image as usize]);
                let known = self.map[next as usize].get_or_insert_with(|| {
                    reached.push(next);
                    its_image
                });
                fits &= *known == its_image
                    && self.marks[next as usize] == self.marks[its_image as usize];
            }
            done += 1;
        }
        self.steps += done * self.generators.len();
        let images =
            fits.then(|| orbit.iter().filter_map(|&point| self.map[point as usize]).collect());
        reached.into_iter().for_each(|point| self.map[point as usize] = None);
        images
    }

    /// An orbit's `places` as the pieces with the most twists. They are sorted by their first points.
    fn twisted(&mut self, places: Vec<Vec<u32>>, most_twists: usize) -> Pieces {
        let points = places.iter().map(|it| it[0]).collect_vec();
        let index = |point: u32| points.partition_point(|&it| it < point);
        let (start, candidates) = self.candidates(&points, &points);
        let (mut best, mut twists, mut tried) = (points.clone(), 1, FxHashSet::from_iter([start]));
        for &image in &candidates {
            // The powers of a map have no longer cycles than it has.
            let is_new = twists < candidates.len() && tried.insert(image);
            let Some(map) = is_new.then(|| self.map_of(&points, start, image)).flatten() else {
                continue;
            };
            let cycle = std::iter::successors(Some(image), |&it| Some(map[index(it)]))
                .take_while(|&it| it != start);
            let length = 1 + cycle.inspect(|&it| _ = tried.insert(it)).count();
            if (twists + 1..=most_twists).contains(&length) {
                (best, twists) = (map, length);
            }
        }
        let (mut left, mut places) = (places, Vec::new());
        for first in 0..left.len() {
            let cycle = std::iter::successors(Some(first), |&it| Some(index(best[it])));
            places.extend(
                cycle.map(|it| std::mem::take(&mut left[it])).take_while(|it| !it.is_empty()),
            );
        }
        Pieces { twists, places }
    }
}
