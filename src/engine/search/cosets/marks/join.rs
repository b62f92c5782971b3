//! Finds the pairs of an opening and a near position whose mark has a coset's pieces in the tested
//! slots.
//!
//! An opening turns each test into a feature that the position must have, so 256 positions are tested
//! with one AND for each slot. Openings that agree in their first tests share a task, which first
//! picks out the positions that pass those.

use std::ops::Range;

use indexmap::IndexSet;
use itertools::Itertools;
use puzzengine_group::{Place, merged_kinds};
use puzzengine_model::{Control, Piece, Position, Stop};
use rayon::prelude::*;

use super::Marker;
use super::openings::undone;
use super::pairing::Pairing;
use super::task::{Batch, Scratch, Task};
use crate::engines::VectorPath;
use crate::problem::Problem;

/// The marks of one coset. Where the tested slots do not tell all, some lie outside it.
pub(in crate::cosets) struct Marks<'a> {
    pub(super) marker: &'a Marker,
    problem: &'a Problem,
    /// The last level that has marks.
    pub depth: usize,
    /// See [`Marking`](crate::cosets::Marking). It counts positions.
    pub ample: Option<f64>,
    /// For each test and spot, the column of an index that holds its result.
    pub(super) columns: Vec<u16>,
    /// The columns that follow the features. Each is the union of some of them.
    pub(super) unions: IndexSet<Vec<usize>>,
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

    pub(in crate::cosets) fn count(&self, level: usize, control: &Control) -> Result<u64, Stop> {
        let mut count = 0;
        self.pairs(level, VectorPath::detect(), control, &mut |batch| {
            count += batch.pairs.len() as u64;
            true
        })?;
        Ok(count)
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
