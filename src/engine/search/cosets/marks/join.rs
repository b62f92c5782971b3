//! Finds the pairs of an opening and a near position whose mark has a coset's pieces in the tested
//! slots.
//!
//! An opening turns each test into a feature that the position must have, so 256 positions are tested
//! with one AND for each slot. Openings that agree in their first tests share a task, which first
//! picks out the positions that pass those.

use std::ops::Range;
use std::sync::Arc;

use indexmap::IndexSet;
use itertools::Itertools;
use puzzengine_group::{Place, merged_kinds};
use puzzengine_model::{Control, Piece, Position, Slot, Stop};
use rayon::prelude::*;

use super::chosen::Chosen;
use super::openings::{SORTED_TESTS, undone};
use super::sphere::Features;
use super::{Marker, Openings, Pairing, Sphere};
use crate::engines::kernel::{BAND_ROWS, Bits, Kernel, Vector, VectorPath};
use crate::problem::Problem;

/// The cycles that it takes to put a position into a task's index, to begin a task or an opening, and
/// to look through a band's result.
const INDEXING_CYCLES: f64 = 40.0;
const TASK_CYCLES: f64 = 1000.0;
const BAND_CYCLES: f64 = 4.0;
/// A task tests at most about so many bands, unless its index takes longer.
const TASK_BANDS: f64 = 200_000.0;
/// Pairs are handed on once so many bands have some.
const BATCH_BANDS: usize = 128;

/// The numbers of a position among the chosen and of an opening.
#[derive(Clone, Copy, Default)]
pub(in crate::cosets) struct Pair {
    pub position: u32,
    pub opening: u32,
}

/// Some of a task's marks.
pub(in crate::cosets) struct Batch<'a> {
    pub chosen: &'a Chosen,
    pub openings: &'a Openings,
    pub pairs: &'a [Pair],
}

/// The marks of one coset. Where the tested slots do not tell all, some lie outside it.
pub(in crate::cosets) struct Marks<'a> {
    marker: &'a Marker,
    problem: &'a Problem,
    /// The last level that has marks.
    pub depth: usize,
    /// See [`Marking`](crate::cosets::Marking). It counts positions.
    pub ample: Option<f64>,
    /// For each test and spot, the column of an index that holds its result.
    columns: Vec<u16>,
    /// The columns that follow the features. Each is the union of some of them.
    unions: IndexSet<Vec<usize>>,
}

/// One thread's working space.
#[derive(Default)]
struct Scratch {
    /// The results of bands that have a mark, each with its opening and its first position.
    hits: Vec<Bits>,
    places: Vec<(u32, u32)>,
    /// A word of results, its opening, and its first position among the chosen.
    words: Vec<(u64, u32, u32)>,
    pairs: Vec<Pair>,
}

/// Cuts `openings` into the tasks that make the join quickest.
pub(super) fn pairing(
    problem: &Problem,
    features: &Features,
    tested: &[Slot],
    sphere: Arc<Sphere>,
    openings: Arc<Openings>,
) -> Pairing {
    let (positions, width) = (sphere.len() as f64, tested.len() + 1);
    let chosen = |leading: usize| {
        let passing = tested[..leading].iter().map(|&slot| chance_of_equal(problem, slot));
        positions * passing.product::<f64>()
    };
    let bands = |positions: f64| (positions / BAND_ROWS as f64).ceil();
    let indexing = |leading| INDEXING_CYCLES * chosen(leading) * (features.words / 2) as f64;
    let starts = |leading: usize| {
        let spots = openings.spots.chunks_exact(width).map(move |spots| &spots[..leading]);
        spots.enumerate().dedup_by(|a, b| a.1 == b.1).map(|it| it.0)
    };
    let cycles = |&leading: &usize| {
        let task =
            TASK_CYCLES + bands(positions) * (leading as f64 + BAND_CYCLES) + indexing(leading);
        let opening = bands(chosen(leading)) * ((width - leading) as f64 + BAND_CYCLES);
        (starts(leading).count() as f64 * task + openings.len() as f64 * opening) as u64
    };
    let leading = (0..=tested.len().min(SORTED_TESTS)).min_by_key(cycles).unwrap_or(0);
    let most =
        (TASK_BANDS.max(indexing(leading)) / bands(chosen(leading)).max(1.0)).ceil() as usize;
    let runs = starts(leading).chain([openings.len()]).tuple_windows();
    let tasks = runs
        .flat_map(|(start, end)| (start..end).step_by(most).map(move |it| it..end.min(it + most)));
    let mut tasks = tasks.filter(|_| sphere.len() > 0).collect_vec();
    // The first few are then a fair sample.
    fastrand::Rng::with_seed(0).shuffle(&mut tasks);
    Pairing { sphere, openings, leading, tasks }
}

/// That two random positions have the same in `slot`.
fn chance_of_equal(problem: &Problem, slot: Slot) -> f64 {
    let (reduced, coloring) = (&problem.reduced, &problem.reduced.coloring);
    let slots = reduced.components.iter().map(|it| &it.slots).find(|it| it.contains(&slot));
    let slots = slots.expect("every slot is in a component");
    let kinds = slots.iter().map(|slot| coloring.solved.pieces[slot.index()].kind).sorted();
    let of_kind = kinds.dedup_with_count().map(|(pieces, kind)| {
        (pieces as f64 / slots.len() as f64).powi(2)
            / f64::from(coloring.shown_twists[kind.index()])
    });
    of_kind.sum()
}

impl<'a> Marks<'a> {
    /// For the coset of `position` under a subgroup with these `places`.
    pub(super) fn new(
        marker: &'a Marker,
        problem: &'a Problem,
        places: &[Place],
        position: &Position,
        depth: usize,
    ) -> Self {
        let Marker { features, tested, opener, .. } = marker;
        let (coloring, spots) = (&problem.reduced.coloring, opener.first_spots[places.len()]);
        let (merged, mut unions) = (merged_kinds(coloring), IndexSet::new());
        let look = |place: Place, Piece { kind, twist }: Piece| {
            (
                place.cell,
                merged[kind.index()],
                place.residue(twist, coloring.shown_twists[kind.index()]),
            )
        };
        let present =
            places.iter().zip(&position.pieces).map(|(&at, &it)| look(at, it)).collect_vec();
        let mut columns = vec![0; tested.len() * spots];
        for (&slot, columns) in tested.iter().zip(columns.chunks_exact_mut(spots.max(1))) {
            let pieces =
                (0..features.packing.choices(slot)).map(|it| features.packing.decode(slot, it));
            let allowed = pieces
                .filter(|&it| present.contains(&look(places[slot.index()], it)))
                .collect_vec();
            let component = problem.reduced.components.iter().find(|it| it.slots.contains(&slot));
            for &to in component.iter().flat_map(|it| &it.slots) {
                for twist in 0..problem.reduced.twists[to.index()] {
                    let arrived = |&Piece { kind, twist: own }: &Piece| {
                        let twist = (own + twist) % coloring.shown_twists[kind.index()];
                        features.of_piece(to, Piece { kind, twist })
                    };
                    let column = match allowed.iter().map(arrived).sorted().collect_vec() {
                        one if one.len() == 1 => one[0],
                        several => 64 * features.words + unions.insert_full(several).0,
                    };
                    columns[opener.first_spots[to.index()] + twist as usize] = column as u16;
                }
            }
        }
        Self { marker, problem, depth, ample: None, columns, unions }
    }

    fn tasks(&self, level: usize) -> impl Iterator<Item = (&'a Pairing, &'a Range<usize>)> {
        let pairings = self.marker.levels[..=self.depth].get(level).into_iter().flatten();
        pairings.flat_map(|pairing| pairing.tasks.iter().map(move |task| (pairing, task)))
    }

    /// Hands `receive` the pairs of a `level`, on this thread. Once it gives false, no task is begun.
    pub(in crate::cosets) fn pairs(
        &self,
        level: usize,
        path: VectorPath,
        control: &Control,
        receive: &mut dyn FnMut(&Batch) -> bool,
    ) -> Result<(), Stop> {
        let (scratch, mut wants_more) = (&mut Scratch::default(), true);
        for (pairing, task) in self.tasks(level) {
            let receive = &mut |batch: &Batch| wants_more = receive(batch);
            path.run(Task { marks: self, pairing, openings: task.clone(), scratch, receive });
            control.go_on()?;
            if !wants_more {
                break;
            }
        }
        Ok(())
    }

    pub(in crate::cosets) fn count(&self, level: usize) -> u64 {
        let (mut count, scratch) = (0, &mut Scratch::default());
        for (pairing, task) in self.tasks(level) {
            let receive = &mut |batch: &Batch| count += batch.pairs.len() as u64;
            VectorPath::detect().run(Task {
                marks: self,
                pairing,
                openings: task.clone(),
                scratch,
                receive,
            });
        }
        count
    }

    /// What `find` makes of the marks of a `level`, on all threads. It is handed to `keep` in parts.
    pub(in crate::cosets) fn positions<T: Send>(
        &self,
        level: usize,
        (path, control): (VectorPath, &Control),
        find: &(dyn Fn(Position) -> Option<T> + Sync),
        keep: &mut dyn FnMut(Vec<T>) -> Result<(), Stop>,
    ) -> Result<(), Stop> {
        /// So many tasks for each thread make a part.
        const TASKS_AT_ONCE: usize = 8;
        let Marker { features, opener, .. } = self.marker;
        let of_task = |scratch: &mut Scratch, &(pairing, task): &(&Pairing, &Range<usize>)| {
            let (mut found, mut arrivals) = (Vec::new(), Vec::new());
            let receive = &mut |Batch { chosen, pairs, .. }: &Batch| {
                for pair in pairs.iter().take(if control.go_on().is_ok() { usize::MAX } else { 0 })
                {
                    let [near, far] = [&features.packing, &opener.packing].map(|it| it.words());
                    let position = &pairing.sphere.keys
                        [chosen.numbers[pair.position as usize] as usize * near..][..near];
                    opener.arrivals(
                        &pairing.openings.keys[pair.opening as usize * far..][..far],
                        &mut arrivals,
                    );
                    found.extend(find(undone(
                        self.problem,
                        &features.packing.unpack(position),
                        &arrivals,
                    )));
                }
            };
            path.run(Task { marks: self, pairing, openings: task.clone(), scratch, receive });
            found
        };
        for tasks in
            self.tasks(level).collect_vec().chunks(TASKS_AT_ONCE * rayon::current_num_threads())
        {
            let found: Vec<Vec<T>> = tasks.par_iter().map_init(Scratch::default, of_task).collect();
            control.go_on()?;
            keep(found.into_iter().flatten().collect())?;
        }
        Ok(())
    }
}

struct Task<'t, 'r> {
    marks: &'t Marks<'t>,
    pairing: &'t Pairing,
    openings: Range<usize>,
    scratch: &'t mut Scratch,
    receive: &'t mut (dyn FnMut(&Batch) + 'r),
}

impl Kernel for Task<'_, '_> {
    #[inline(always)]
    fn run<V: Vector>(mut self) {
        let Marks { marker: Marker { features, tested, choices, .. }, columns, unions, .. } =
            self.marks;
        let (Pairing { sphere, openings, leading, .. }, spots) =
            (self.pairing, columns.len() / tested.len().max(1));
        let own = openings.spots[self.openings.start * (tested.len() + 1)..][..*leading]
            .iter()
            .enumerate();
        let wanted = own
            .map(|(test, &spot)| usize::from(columns[test * spots + usize::from(spot)]))
            .collect();
        let (chosen, stride) = (
            &choices.get::<V>(sphere, features, unions, wanted),
            64 * features.words + unions.len(),
        );
        // With a constant number of tests, their columns stay in registers.
        match tested.len() - leading {
            _ if chosen.bands() == 0 => {}
            1 => self.test::<V>(&mut [0; 1], chosen, stride),
            2 => self.test::<V>(&mut [0; 2], chosen, stride),
            3 => self.test::<V>(&mut [0; 3], chosen, stride),
            4 => self.test::<V>(&mut [0; 4], chosen, stride),
            tests => self.test::<V>(&mut vec![0; tests], chosen, stride),
        }
    }
}

impl Task<'_, '_> {
    /// Does the other tests, with room for their columns in `wanted`.
    #[inline(always)]
    fn test<V: Vector>(&mut self, wanted: &mut [usize], chosen: &Chosen, stride: usize) {
        let (bands, index) = (chosen.bands(), &chosen.index);
        let Pairing { openings, leading, .. } = self.pairing;
        let width = leading + wanted.len() + 1;
        let spots = self.marks.columns.len() / (width - 1).max(1);
        let table = &self.marks.columns[leading * spots..];
        let Scratch { hits, places, words, pairs } = self.scratch;
        hits.resize(hits.len().max(BATCH_BANDS + bands), Bits::default());
        places.resize(hits.len(), (0, 0));
        words.resize(5 * hits.len(), (0, 0, 0));
        pairs.resize(words.len(), Pair::default());
        let (index, hits, places) = (&index[..bands * stride], &mut hits[..], &mut places[..]);
        let (mut found, mut filled) = (0, 0);
        let all = openings.spots[self.openings.start * width..self.openings.end * width]
            .chunks_exact(width);
        for (opening, own) in self.openings.clone().zip(all) {
            let (own, outward) = (&own[*leading..][..wanted.len()], usize::from(own[width - 1]));
            for (test, column) in wanted.iter_mut().enumerate() {
                *column = usize::from(table[test * spots + usize::from(own[test])]);
            }
            // Marks are rare, and no branch could tell where. So each result is written, and kept
            // only if it has one: first the bands, and then their words.
            for band in 0..bands {
                // SAFETY: every column is below `stride`. At most `BATCH_BANDS` were found before
                // this opening.
                unsafe {
                    let columns = index.as_ptr().add(band * stride);
                    let (mut passing, mut bits) =
                        (V::load(&*columns.add(outward)), Bits::default());
                    for &column in &*wanted {
                        passing = passing.and(V::load(&*columns.add(column)));
                    }
                    passing.store(&mut bits);
                    passing.store(hits.get_unchecked_mut(found));
                    *places.get_unchecked_mut(found) = (opening as u32, (band * BAND_ROWS) as u32);
                    found += usize::from(bits.0.iter().fold(0, |any, word| any | word) != 0);
                }
            }
            let is_last = opening + 1 == self.openings.end;
            if found <= BATCH_BANDS && !is_last {
                continue;
            }
            filled += split(&hits[..std::mem::take(&mut found)], places, &mut words[filled..]);
            let most = if is_last { 0 } else { BATCH_BANDS };
            while filled > most {
                let kept = take_first_bits(&mut words[..filled], pairs);
                (self.receive)(&Batch { chosen, openings, pairs: &pairs[..filled] });
                filled = kept;
            }
        }
    }
}

/// Puts the words of `hits` that have a bit into `words`, and gives their number.
#[inline(always)]
fn split(hits: &[Bits], places: &[(u32, u32)], words: &mut [(u64, u32, u32)]) -> usize {
    let mut filled = 0;
    assert!(words.len() >= 4 * hits.len());
    for (bits, &(opening, first)) in hits.iter().zip(places) {
        for (nth, &word) in (0..).zip(&bits.0) {
            // SAFETY: no more words are kept than have come before this one.
            unsafe { *words.get_unchecked_mut(filled) = (word, opening, first + 64 * nth) };
            filled += usize::from(word != 0);
        }
    }
    filled
}

/// Makes a pair of each word's first bit, and keeps the words that have more. Gives their number.
#[inline(always)]
fn take_first_bits(words: &mut [(u64, u32, u32)], pairs: &mut [Pair]) -> usize {
    let mut kept = 0;
    for (nth, pair) in pairs[..words.len()].iter_mut().enumerate() {
        let (word, opening, first) = words[nth];
        *pair = Pair { position: first + word.trailing_zeros(), opening };
        words[kept] = (word & (word - 1), opening, first);
        kept += usize::from(word & (word - 1) != 0);
    }
    kept
}
