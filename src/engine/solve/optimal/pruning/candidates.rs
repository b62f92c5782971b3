//! Groups of symmetries that a table could be reduced by, and looks that each of them keeps.

use fastrand::Rng;
use itertools::Itertools;
use puzzengine_group::Cells;
use puzzengine_model::lean::LeanSorted;
use puzzengine_model::{Kind, Piece, Slot};
use puzzengine_search::space::{ReducedPuzzle, Symmetry};

use super::Subject;
use crate::factor::{Look, Mark};

/// The most groups, the most subgroups of moves that suggest looks, and the most looks that are
/// tried for one set of components.
const MAX_GROUPS: usize = 5;
const MAX_SUBGROUPS: usize = 32;
const MAX_TRIES: usize = 1500;
const SAMPLED_TRIES: usize = 300;

impl Subject<'_> {
    /// All symmetries, those that keep an axis or a slot, and none. An axis is the terms that
    /// commute with one.
    pub(super) fn groups(&self) -> Vec<Vec<usize>> {
        let within = |keeps: &dyn Fn(&Symmetry) -> bool| {
            let elements = self.symmetries.elements().iter().zip(&self.keeps_goals);
            let allowed = elements.map(|(it, &keeps_goals)| keeps_goals && keeps(it));
            self.symmetries.subgroup_within(&allowed.collect_vec())
        };
        let of_axes = self.generators.iter().take(MAX_SUBGROUPS).map(|generator| {
            let axis = self.terms.iter().map(|it| it.commutes_with(generator)).collect_vec();
            within(&|it| (0..axis.len()).all(|term| axis[term] == axis[it.term(0, term)]))
        });
        let of_slots = self
            .reduced
            .components
            .iter()
            .map(|component| within(&|it| it.slot(component.slots[0]) == component.slots[0]));
        let all = [within(&|_| true), vec![0]].into_iter().chain(of_axes).chain(of_slots);
        let largest_first = all.unique_by(Vec::len).lean_sorted_by_key(|it| usize::MAX - it.len());
        largest_first.take(MAX_GROUPS).collect()
    }

    /// Looks of up to so many `values`, which `group` keeps. Each shows the pieces of components
    /// that the group joins: apart, or by the orbits of some of the moves, with twists or without.
    pub(super) fn looks(&self, group: &[usize], values: f64, rng: &mut Rng) -> Vec<Look> {
        let (reduced, coloring) = (self.reduced, &self.reduced.coloring);
        let elements = group.iter().map(|&it| &self.symmetries.elements()[it]).collect_vec();
        let subgroups = self.subgroups(&elements, rng);
        let mut homes = vec![0; coloring.shown_twists.len()];
        (coloring.solved.pieces.iter().enumerate())
            .for_each(|(slot, it)| homes[it.kind.index()] = slot);
        // Kinds that a recoloring exchanges must look alike, so they all go by the first.
        let mut leaders = (0..homes.len()).map(Kind::new).collect_vec();
        for set in &coloring.interchangeable {
            let followers = set.iter().flat_map(|color| color.iter().zip(&set[0]));
            followers.for_each(|(kind, &leader)| leaders[kind.index()] = leader);
        }
        let options = |orbit: &Vec<Kind>| {
            let place = |cells: &Cells, kind: Kind| cells.places()[homes[kind.index()]];
            let each = |of: &dyn Fn(Kind) -> usize| orbit.iter().map(|&it| of(it)).collect_vec();
            let by_cells = subgroups.iter().map(|cells| {
                let first = |kind| {
                    orbit.iter().find(|&&it| place(cells, it).cell == place(cells, kind).cell)
                };
                each(&|kind| first(kind).map_or(0, |it| it.index()))
            });
            let merged = [each(&|_| Mark::BLANK.class), each(&|_| orbit[0].index())];
            let gauges = subgroups.iter().map(|cells| {
                let mark = |&kind: &Kind| Mark::twisted(0, coloring, place(cells, kind));
                orbit.iter().map(mark).map(|it| (it.twists, it.offset)).collect_vec()
            });
            let gauges =
                [vec![(1, 0); orbit.len()]].into_iter().chain(gauges).unique().collect_vec();
            let marks = |(classes, gauge): (Vec<usize>, &Vec<(u32, u32)>)| {
                let mark = |(class, &(twists, offset))| Mark { class, twists, offset };
                orbit.iter().copied().zip(classes.into_iter().zip(gauge).map(mark)).collect_vec()
            };
            merged
                .into_iter()
                .chain(by_cells)
                .unique()
                .cartesian_product(&gauges)
                .map(marks)
                .collect_vec()
        };

        let orbit_of = |kind: Kind| elements.iter().map(|it| leaders[it.kind(kind).index()]).min();
        let family_of = |slot: Slot| {
            let component = reduced.components.iter().find(|it| it.slots.contains(&slot));
            let slots = component.into_iter().flat_map(|it| &it.slots);
            slots.cartesian_product(&elements).map(|(&slot, it)| it.slot(slot)).min()
        };
        let orbits = leaders.iter().copied().unique().into_group_map_by(|&it| orbit_of(it));
        let orbits = orbits.into_values().lean_sorted();
        let families = orbits.into_group_map_by(|it| family_of(Slot::new(homes[it[0].index()])));
        let mut looks = Vec::new();
        for family in families.into_values().lean_sorted() {
            let options = family.iter().map(options).collect_vec();
            let choices = choices(&options.iter().map(Vec::len).collect_vec(), rng);
            looks.extend(choices.into_iter().map(|choice| {
                let mut marks = vec![Mark::BLANK; homes.len()];
                for &(kind, mark) in options.iter().zip(choice).flat_map(|(all, nth)| &all[nth]) {
                    marks[kind.index()] = mark;
                }
                Look::new(reduced, |kind| marks[leaders[kind.index()].index()])
            }));
        }
        let fits = |look: &Look| (1.5..=values).contains(&look.arrangements(self.cells.places()));
        let is_kept = |look: &Look| elements.iter().all(|it| keeps(reduced, it, look));
        looks.into_iter().unique().filter(fits).filter(is_kept).collect()
    }

    /// The orbits of subgroups that `elements` keep, the trivial one first.
    fn subgroups(&self, elements: &[&Symmetry], rng: &mut Rng) -> Vec<Cells> {
        let class_of = |&term: &usize| elements.iter().map(|it| it.term(0, term)).min();
        let classes = (0..self.terms.len()).into_group_map_by(class_of).into_values().lean_sorted();
        let classes = classes.collect_vec();
        let are_few = classes.len() <= MAX_SUBGROUPS.ilog2() as usize;
        let subgroup = |nth: usize| {
            let share = if nth == 0 { 0.0 } else { rng.f64() / 2.0 };
            let mut is_in =
                |class: usize| if are_few { nth >> class & 1 == 1 } else { rng.f64() < share };
            let chosen = classes.iter().enumerate().filter(|it| is_in(it.0)).flat_map(|it| it.1);
            Cells::of(&self.reduced.twists, &chosen.map(|&it| self.terms[it].clone()).collect_vec())
        };
        (0..if are_few { 1 << classes.len() } else { MAX_SUBGROUPS }).map(subgroup).collect()
    }
}

/// One option from each list of these `lengths`: in every way if those are few. Otherwise a run of
/// neighbours gets its last options, or random ones, and the rest one of the first, which are blank.
fn choices(lengths: &[usize], rng: &mut Rng) -> Vec<Vec<usize>> {
    if lengths.iter().fold(1usize, |all, &it| all.saturating_mul(it)) <= MAX_TRIES {
        return lengths.iter().map(|&it| 0..it).multi_cartesian_product().collect();
    }
    let choice = |_| {
        let (first, run) = (rng.usize(..lengths.len()), rng.usize(..=lengths.len().min(10)));
        let (inside, outside, is_mixed) = (rng.usize(..3), rng.usize(..3) / 2, rng.usize(..4) == 0);
        let option = |(nth, &length): (usize, &usize)| match (nth + first) % lengths.len() < run {
            true if is_mixed => rng.usize(..length),
            true => length.saturating_sub(1 + inside),
            false => outside.min(length - 1),
        };
        lengths.iter().enumerate().map(option).collect()
    };
    (0..SAMPLED_TRIES).map(choice).collect()
}

/// Whether pieces that are alike in `look` still are after `symmetry`. It twists all pieces of a
/// slot alike, so one slot of each component tells.
pub(super) fn keeps(reduced: &ReducedPuzzle, symmetry: &Symmetry, look: &Look) -> bool {
    let coloring = &reduced.coloring;
    reduced.components.iter().all(|component| {
        let kinds = component.slots.iter().map(|slot| coloring.solved.pieces[slot.index()].kind);
        let pieces = kinds.flat_map(|kind| {
            (0..coloring.shown_twists[kind.index()]).map(move |twist| Piece { kind, twist })
        });
        let images =
            pieces.map(|it| (look.piece(it), look.piece(symmetry.image(component.slots[0], it).1)));
        images.lean_sorted().dedup().tuple_windows().all(|(a, b)| a.0 != b.0)
    })
}
