//! Finds the rows of a piece split: one for each set of row values that symmetry and recoloring
//! relate.

use std::cmp::Ordering;
use std::hint::select_unpredictable;
use std::sync::Mutex;

use puzzengine_model::lean::LeanSort;
use puzzengine_model::{Control, Kind, Stop, Transformation};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::{Link, Links, MapId, NoMatrix, Row, Views};
use crate::keys::{KeyMap, KeySet, MISSING};
use crate::space::Symmetry;

/// Threads look up the neighbours of this many rows, and then the new ones are numbered.
const BLOCK_ROWS: usize = 8192;
const TASK_ROWS: usize = 128;
/// The bytes of a row and of a link while they are found. Links are held twice while they are put
/// in order.
pub(super) const FINDING_ROW_BYTES: u64 = 48;
pub(super) const FINDING_LINK_BYTES: u64 = 17;

/// Takes a row value to the one that is kept: the least of its images.
pub(super) struct Reducer<'a> {
    views: &'a Views<'a>,
    symmetries: Vec<KeyMap<'a>>,
    /// The recolorings that were needed, numbered as they came.
    recolorings: Mutex<FxHashMap<Vec<Kind>, u32>>,
}

/// The rows, in the order in which they were found.
pub(super) struct Rows {
    pub keys: KeySet,
    pub weights: Vec<u16>,
    /// In place of a map, each link has its label: `recoloring * symmetries + symmetry`.
    pub links: Links,
    /// For each row but the first, the earlier row and the term that led to it.
    pub found_by: Vec<(Row, u32)>,
}

impl<'a> Reducer<'a> {
    pub(super) fn new(views: &'a Views<'a>, symmetries: &[&'a Symmetry]) -> Self {
        let key_map =
            |&each: &&'a Symmetry| views.rows.following(move |slot, piece| each.image(slot, piece));
        Self {
            views,
            symmetries: symmetries.iter().map(key_map).collect(),
            recolorings: Mutex::default(),
        }
    }

    /// The least image of each of `keys`.
    fn reduce(&self, keys: &[u64]) -> Reduced {
        let (rows, words) = (&self.views.rows, self.views.rows.packing.words());
        let count = keys.len() / words;
        let has_colors = !rows.coloring.interchangeable.is_empty();
        let recolor = |keys: &mut [u64]| {
            for key in keys.chunks_exact_mut(words).filter(|_| has_colors) {
                rows.packing.pack(&rows.coloring.canonical(rows.packing.unpack(key)), key);
            }
        };
        let mut least =
            Reduced { keys: keys.to_vec(), labels: vec![0; count], ways: vec![1; count] };
        recolor(&mut least.keys);
        let mut images = vec![0; keys.len()];
        for (label, symmetry) in (1..).zip(&self.symmetries[1..]) {
            symmetry.apply_to_all(words, keys, &mut images);
            recolor(&mut images);
            least.offer(&images, label);
        }
        for (key, label) in keys.chunks_exact(words).zip(&mut least.labels).filter(|_| has_colors) {
            self.symmetries[*label as usize].apply(key, &mut images[..words]);
            let recoloring = self.views.recoloring(&rows.packing.unpack(&images[..words]));
            let mut known = self.recolorings.lock().expect("no thread has panicked");
            let next = known.len() as u32;
            *label += *known.entry(recoloring).or_insert(next) * self.symmetries.len() as u32;
        }
        least
    }

    /// The recolorings of the labels of `rows`, by number. None if no colors are interchangeable.
    ///
    /// They are renumbered in sorted order, so that every run and every rank gets the same matrix.
    pub(super) fn into_recolorings(self, rows: &mut Rows) -> Vec<Vec<Kind>> {
        let mut known: Vec<_> =
            self.recolorings.into_inner().expect("no thread has panicked").into_iter().collect();
        known.lean_sort();
        let mut numbers = vec![0; known.len()];
        (0..).zip(&known).for_each(|(new, &(_, old))| numbers[old as usize] = new);
        if !known.is_empty() {
            let (order, used) =
                (self.symmetries.len() as u32, rows.keys.len() * rows.links.per_row());
            for Link { map: MapId(label), .. } in &mut rows.links.all_mut()[..used] {
                *label = numbers[(*label / order) as usize] * order + *label % order;
            }
        }
        known.into_iter().map(|(recoloring, _)| recoloring).collect()
    }
}

/// Keys that are kept. Each has the label of the way there, and the number of symmetries that lead
/// there.
struct Reduced {
    keys: Vec<u64>,
    labels: Vec<u32>,
    ways: Vec<u32>,
}

impl Reduced {
    fn offer(&mut self, images: &[u64], symmetry: u32) {
        let words = self.keys.len() / self.labels.len();
        let notes = self.labels.iter_mut().zip(&mut self.ways);
        let note = |order: Ordering, (label, ways): (&mut u32, &mut u32)| {
            *label = select_unpredictable(order.is_lt(), symmetry, *label);
            *ways = select_unpredictable(order.is_lt(), 1, *ways + u32::from(order.is_eq()));
        };
        if words == 1 {
            for ((least, image), notes) in self.keys.iter_mut().zip(images).zip(notes) {
                note(image.cmp(least), notes);
                *least = *image.min(least);
            }
            return;
        }
        for ((least, image), notes) in
            self.keys.chunks_exact_mut(words).zip(images.chunks_exact(words)).zip(notes)
        {
            note(image.cmp(least), notes);
            if image < least {
                least.copy_from_slice(image);
            }
        }
    }
}

/// A link whose source had no number yet when a thread looked.
struct Unnumbered {
    link: usize,
    ways: usize,
}

impl Rows {
    /// Searches the row view breadth first. By the group, it has `values` values.
    pub(super) fn find(
        reducer: &Reducer,
        terms: &[Transformation],
        values: usize,
        control: &Control,
    ) -> Result<Self, NoMatrix> {
        let (view, order) = (&reducer.views.rows, reducer.symmetries.len());
        let (words, per_row) = (view.packing.words(), terms.len());
        let moves: Vec<KeyMap> = terms.iter().map(|term| view.packing.moving(term)).collect();
        let bytes_each =
            KeySet::bytes_each(words) + FINDING_ROW_BYTES + FINDING_LINK_BYTES * per_row as u64;
        let most_rows = values.min((control.room() / bytes_each) as usize).min(Row::MAX as usize);
        let expected = (values / order + values / order / 16).clamp(1, most_rows.max(1));
        let mut rows = Self {
            keys: KeySet::with_capacity(words, expected),
            weights: vec![1],
            links: Links::new(most_rows, per_row).ok_or(NoMatrix::Stopped(Stop::OutOfMemory))?,
            found_by: Vec::with_capacity(expected),
        };
        rows.keys.add(&reducer.reduce(&view.key(&reducer.views.reduced.coloring.solved)).keys);

        let mut done = 0;
        while done < rows.weights.len() {
            control.hold(rows.keys.len() as u64 * bytes_each)?;
            if rows.keys.len() > most_rows {
                return Err(if most_rows == values {
                    NoMatrix::Miscounted
                } else {
                    NoMatrix::Stopped(Stop::OutOfMemory)
                });
            }
            let end = rows.keys.len().min(done + BLOCK_ROWS);
            let links = &mut rows.links.all_mut()[done * per_row..end * per_row];
            let tasks = links.par_chunks_mut(TASK_ROWS * per_row).enumerate();
            let unnumbered: Vec<_> = tasks
                .map(|(task, links)| {
                    look_up(reducer, &moves, &rows.keys, done + task * TASK_ROWS, links)
                })
                .collect();
            for (missed, keys) in unnumbered {
                for (Unnumbered { link, ways }, key) in
                    missed.into_iter().zip(keys.chunks_exact(words))
                {
                    rows.links.all_mut()[link].source = rows.keys.add(key);
                    if rows.keys.len() > rows.weights.len() {
                        rows.weights.push((order / ways) as u16);
                        rows.found_by.push(((link / per_row) as Row, (link % per_row) as u32));
                    }
                }
            }
            done = end;
        }
        let found: usize = rows.weights.iter().map(|&weight| usize::from(weight)).sum();
        if found == values { Ok(rows) } else { Err(NoMatrix::Miscounted) }
    }
}

/// Fills in the links of the rows from `first` on. Gives those that lead to new rows, with the
/// keys.
fn look_up(
    reducer: &Reducer,
    moves: &[KeyMap],
    keys: &KeySet,
    first: usize,
    links: &mut [Link],
) -> (Vec<Unnumbered>, Vec<u64>) {
    let (words, count) = (keys.words(), links.len() / moves.len());
    let mut moved = vec![0; links.len() * words];
    for (each, moved) in moves.iter().zip(moved.chunks_exact_mut(count * words)) {
        each.apply_to_all(words, &keys.all()[first * words..][..count * words], moved);
    }
    let reduced = reducer.reduce(&moved);
    let found = keys.find_all(&reduced.keys);
    let (mut missed, mut missed_keys) = (Vec::new(), Vec::new());
    for (row, links) in links.chunks_exact_mut(moves.len()).enumerate() {
        for (term, link) in links.iter_mut().enumerate() {
            let index = term * count + row;
            *link = Link { source: found[index], map: MapId(reduced.labels[index]) };
            if link.source == MISSING {
                missed.push(Unnumbered {
                    link: (first + row) * moves.len() + term,
                    ways: reduced.ways[index] as usize,
                });
                missed_keys.extend_from_slice(&reduced.keys[index * words..][..words]);
            }
        }
    }
    (missed, missed_keys)
}
