//! One step of the chain, with the coordinates and tables that guide it.

use indexmap::IndexSet;
use itertools::Itertools;
use puzzengine_group::{Cells, Group};
use puzzengine_model::lean::{LeanSort, LeanSorted, par_map};
use puzzengine_model::{Control, Position, Stop};
use puzzengine_search::space::ReducedPuzzle;

use super::atoms::{Atom, Atoms, MAX_FACTOR, SMALL_FACTOR};
use super::chain::bits_of;
use super::coordinate::Coordinate;
use super::table::Table;
use super::turns::{Exponents, Turns};
use crate::canonical::CanonicalSequences;
use crate::factor::{Factor, Look, Mark};

/// The entries of a table: the usual, and the most, for a phase with very many cosets.
const USUAL_ENTRIES: f64 = 4_600_000.0;
const MAX_ENTRIES: f64 = 16_000_000.0;
/// A table that is larger than usual has an entry for so many cosets.
const COSETS_PER_ENTRY: f64 = 4096.0;
/// One of so many sequences that the coordinates accept must truly end in the subgroup.
const MAX_HIDDEN_BITS: f64 = 6.0;
/// A region of up to so many values is one factor.
const WHOLE_REGION: f64 = 500_000.0;
/// What a value of a factor takes for each turn while a table is filled.
const BYTES_PER_MOVE: f64 = 8.0;

/// What a phase will hold, which is quick to work out.
pub(super) struct Outline {
    subgroups: [Exponents; 2],
    /// Together they show all the atoms.
    mains: Vec<Look>,
    /// The first atoms of each of those, alike and apart, which may fill up the table of another.
    parts: Vec<Part>,
    entries: f64,
    subgroup: Option<Group>,
    pub bits: f64,
}

struct Part {
    look: Look,
    main: usize,
    values: f64,
    /// The share of a table with each main look that positions use, since pieces cannot share a slot.
    used: Vec<f64>,
}

pub(super) struct Phase {
    /// Its turns' numbers among all, their costs, and whether each lies in the subgroup.
    pub turns: Vec<usize>,
    pub costs: Vec<usize>,
    pub stay: Vec<bool>,
    pub canonical: CanonicalSequences,
    pub coordinates: Vec<Coordinate>,
    pub tables: Vec<Table>,
    /// The subgroup, unless the coordinates alone tell when a position lies in it.
    pub subgroup: Option<Group>,
}

impl Outline {
    /// For tables of some `bytes` in all. `None` if too much of the step does not show in its orbits.
    pub(super) fn new(
        reduced: &ReducedPuzzle,
        turns: &Turns,
        subgroups: [Exponents; 2],
        bytes: f64,
    ) -> Option<Self> {
        let generators = subgroups.each_ref().map(|it| turns.generators_of(it));
        let cells = generators.each_ref().map(|it| Cells::of(&reduced.twists, it));
        let groups = generators.each_ref().map(|it| Group::new(&reduced.twists, it));
        let counts = |coloring: &_| groups.each_ref().map(|it| bits_of(&it.positions(coloring)));
        let told = |atoms: &Atoms| counts(&atoms.joint().coloring);
        let mut atoms = Atoms::new(reduced, cells.each_ref().map(Cells::places));
        let ([all, within], [mut seen, mut seen_within]) =
            (counts(&reduced.coloring), told(&atoms));
        let bits = all - within;
        // What the orbits do not tell may show in the order of a small region's pieces.
        for region in 0..atoms.regions.len() {
            let marks = atoms.regions[region].iter().map(|&it| (it, Mark::plain(it.index())));
            let whole = Atom { region, is_twists: false, marks: marks.collect() };
            let is_replaced = |it: &Atom| it.region == region && !it.is_twists;
            let has_twists =
                |it: &Atom| is_replaced(it) && it.marks.iter().any(|it| it.1.twists > 1);
            if seen - seen_within > bits - 0.5
                || atoms.size(&[&whole]) > SMALL_FACTOR
                || atoms.all.iter().any(has_twists)
            {
                continue;
            }
            let finer = atoms.all.iter().filter(|it| !is_replaced(it)).cloned().chain([whole]);
            let finer = finer.collect();
            let coarser = std::mem::replace(&mut atoms.all, finer);
            match told(&atoms) {
                [now, within] if now - within > seen - seen_within + 0.5 => {
                    (seen, seen_within) = (now, within);
                }
                _ => atoms.all = coarser,
            }
        }
        let hidden = bits - (seen - seen_within);

        let turn_count = turns.within(&subgroups[0]).len() as f64;
        let most_values = MAX_FACTOR.min(bytes / 2.0 / BYTES_PER_MOVE / turn_count);
        let fitting = atoms.within(most_values);
        let marks = |atoms: &[Atom]| atoms.iter().map(|it| it.marks.len()).sum::<usize>();
        if hidden > MAX_HIDDEN_BITS || marks(&fitting) < marks(&atoms.all) {
            return None;
        }
        let mains = main_factors(&atoms, &fitting, most_values);
        let wanted = (bits.exp2() / COSETS_PER_ENTRY).clamp(USUAL_ENTRIES, MAX_ENTRIES);
        let entries = wanted.min(bytes / 2.0 / mains.len().max(1) as f64);
        let part = |main: usize, own: &[&Atom]| {
            let values = atoms.size(own);
            let used = |other: &Vec<&Atom>| match own[0].is_twists || other[0].is_twists {
                true => 1.0,
                false => (atoms.size(&[own, other].concat()) / values / atoms.size(other)).min(1.0),
            };
            Part { look: atoms.look(own), main, values, used: mains.iter().map(used).collect() }
        };
        let mut parts = Vec::new();
        for (main, all) in mains.iter().enumerate() {
            for end in 1..=all.len() {
                let marks =
                    all[..end].iter().flat_map(|it| &it.marks).map(|it| (it.0, Mark::plain(0)));
                let alike = Atom { marks: marks.collect(), ..all[0].clone() };
                parts.extend((end > 1).then(|| part(main, &[&alike])));
                parts.push(part(main, &all[..end]));
            }
        }
        let mains = mains.iter().map(|it| atoms.look(it)).collect();
        let is_exact = hidden < 0.5 && seen_within == 0.0;
        let [_, subgroup] = groups;
        Some(Self {
            subgroups,
            mains,
            parts,
            entries,
            subgroup: (!is_exact).then_some(subgroup),
            bits,
        })
    }

    pub(super) fn build(
        self,
        reduced: &ReducedPuzzle,
        all: &Turns,
        control: &Control,
    ) -> Result<Phase, Stop> {
        let [turns, staying] = self.subgroups.each_ref().map(|it| all.within(it));
        let stay = turns.iter().map(|turn| staying.contains(turn)).collect_vec();
        let effects = turns.iter().map(|&turn| all.all[turn].effect.clone()).collect_vec();
        let costs = turns.iter().map(|&turn| all.all[turn].cost).collect_vec();
        let moving = [&all.generators_of(&self.subgroups[0])[..], &effects];
        let coordinate = |look: Look| {
            // A sum of twists may be free, though the look's size takes it to be fixed.
            let factor = Factor::new(reduced, look, moving, 2 * MAX_FACTOR as usize, control)?;
            Ok::<_, Stop>(Coordinate::new(factor, &stay))
        };
        let mains: Vec<_> = par_map(self.mains.clone(), coordinate).into_iter().try_collect()?;
        let (members, mut coordinates) = combined(mains, self.entries.sqrt());
        let (pairs, fillers) = self.pairs(&members, &coordinates);
        let looks = fillers
            .iter()
            .map(|it| it.map_or_else(|| Look::blank(reduced), |it| self.parts[it].look.clone()));
        for filler in par_map(looks, coordinate) {
            coordinates.push(filler?);
        }
        let tables = par_map(pairs, |pair| Table::new(&coordinates, pair, &costs, control));
        let mut tables: Vec<_> = tables.into_iter().try_collect()?;
        tables.lean_sort_by_key(|table| std::cmp::Reverse(table.distances().len()));
        let canonical = CanonicalSequences::new(&effects, false);
        Ok(Phase { turns, costs, stay, canonical, coordinates, tables, subgroup: self.subgroup })
    }

    /// For each of `coordinates`, which hold these `members` among the main looks, the partner that
    /// best fills a table. Partners past the coordinates are the parts that come second, or blank.
    fn pairs(
        &self,
        members: &[Vec<usize>],
        coordinates: &[Coordinate],
    ) -> (Vec<[usize; 2]>, IndexSet<Option<usize>>) {
        let (mut pairs, mut fillers) = (Vec::<[usize; 2]>::new(), IndexSet::new());
        for (own, mains) in members.iter().enumerate() {
            let room = self.entries / coordinates[own].len() as f64;
            let used = |part: &Part| mains.iter().map(|&it| part.used[it]).product::<f64>();
            let whole =
                |main: usize| self.parts.iter().rfind(|it| it.main == main).map_or(1.0, used);
            let is_new = |&other: &usize| other != own && !pairs.contains(&[other, own]);
            let others = (0..members.len()).filter(is_new).filter_map(|other| {
                let (values, used) =
                    (coordinates[other].len() as f64, members[other].iter().map(|&it| whole(it)));
                (values <= room).then(|| (values * used.product::<f64>(), Ok(other)))
            });
            // A part of a coordinate that fits as a whole would show nothing new.
            let is_cut = |part: &Part| {
                let holder = members.iter().position(|it| it.contains(&part.main));
                holder.is_some_and(|it| it != own && coordinates[it].len() as f64 > room)
            };
            let parts =
                self.parts.iter().enumerate().filter(|(_, it)| it.values <= room && is_cut(it));
            let parts = parts.map(|(number, part)| (part.values * used(part), Err(Some(number))));
            let is_paired = pairs.iter().any(|pair| pair.contains(&own));
            let larger = |a: &(f64, _), b: &(f64, _)| a.0.total_cmp(&b.0);
            let (other, part) = (others.max_by(larger), parts.max_by(larger));
            // A part serves beside a whole coordinate that leaves much of the room.
            let part = part.filter(|it| other.is_none_or(|other| it.0 > 2.0 * other.0));
            let blank = (!is_paired && other.or(part).is_none()).then_some(Err(None));
            for partner in other.into_iter().chain(part).map(|it| it.1).chain(blank) {
                pairs.push([
                    own,
                    partner.unwrap_or_else(|it| members.len() + fillers.insert_full(it).0),
                ]);
            }
        }
        (pairs, fillers)
    }
}

/// Shares the atoms out among factors. A region's pieces stay together if they fit in one.
fn main_factors<'a>(atoms: &Atoms, all: &'a [Atom], most: f64) -> Vec<Vec<&'a Atom>> {
    let mut mains = all.iter().filter(|it| it.is_twists).map(|it| vec![it]).collect_vec();
    for (_, region) in &all.iter().filter(|it| !it.is_twists).chunk_by(|it| it.region) {
        let region = region.collect_vec();
        let most = if atoms.size(&region) <= most.min(WHOLE_REGION) {
            most
        } else {
            most.min(SMALL_FACTOR)
        };
        let mut rest = &region[..];
        while !rest.is_empty() {
            let fitting =
                (2..=rest.len()).take_while(|&it| atoms.size(&rest[..it]) <= most).count();
            mains.push(rest[..=fitting].to_vec());
            rest = &rest[fitting + 1..];
        }
    }
    mains
}

/// Joins small coordinates into ones of up to so many `values`. With them come the numbers of those
/// that each holds.
fn combined(all: Vec<Coordinate>, values: f64) -> (Vec<Vec<usize>>, Vec<Coordinate>) {
    let (mut members, mut joined) = (Vec::<Vec<usize>>::new(), Vec::<Coordinate>::new());
    let largest_first =
        all.into_iter().enumerate().lean_sorted_by_key(|it| usize::MAX - it.1.len());
    for (number, next) in largest_first.filter(|it| it.1.len() > 1) {
        match joined.iter().position(|it| (it.len() * next.len()) as f64 <= values) {
            Some(place) => {
                members[place].push(number);
                let both = joined.remove(place).times(next);
                joined.insert(place, both);
            }
            None => {
                members.push(vec![number]);
                joined.push(next);
            }
        }
    }
    (members, joined)
}

impl Phase {
    /// The value of each coordinate, unless `position` is not in the phase's group.
    pub(super) fn values(&self, position: &Position) -> Option<Vec<u32>> {
        self.coordinates.iter().map(|it| it.value(position)).collect()
    }

    /// The least cost that leads from `values` into the subgroup.
    pub(super) fn lower_bound(&self, values: &[u32]) -> usize {
        let distance = |table: &Table| {
            let [row, column] = [table.rows, table.columns].map(|it| values[it] as usize);
            table.distances()[row * table.width + column]
        };
        self.tables.iter().map(distance).max().unwrap_or(0).into()
    }
}
