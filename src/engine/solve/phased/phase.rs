//! One step of the chain, with the coordinates and tables that guide it.

use indexmap::IndexSet;
use itertools::Itertools;
use puzzengine_group::{Cells, Group};
use puzzengine_model::lean::{LeanSort, par_map};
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
/// What a value of a factor takes for each turn while a table is filled.
const BYTES_PER_MOVE: f64 = 16.0;

/// What a phase will hold, which is quick to work out.
pub(super) struct Outline {
    subgroups: [Exponents; 2],
    looks: IndexSet<Look>,
    pairs: Vec<[usize; 2]>,
    subgroup: Option<Group>,
    pub bits: f64,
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
        let mut looks: IndexSet<Look> = mains.iter().map(|it| atoms.look(it)).collect();
        let mut pairs: Vec<[usize; 2]> = Vec::new();
        for main in &mains {
            let own = looks.insert_full(atoms.look(main)).0;
            let is_new = |other: &Look| {
                let other = looks.get_index_of(other);
                !pairs
                    .iter()
                    .any(|it| it.contains(&own) && other.is_some_and(|at| it.contains(&at)))
            };
            let partner = partner(&atoms, main, &mains, entries, is_new);
            let is_paired = pairs.iter().any(|pair| pair.contains(&own));
            if let Some(partner) = partner.or((!is_paired).then(|| Look::blank(reduced))) {
                pairs.push([own, looks.insert_full(partner).0]);
            }
        }
        let is_exact = hidden < 0.5 && seen_within == 0.0;
        let [_, subgroup] = groups;
        Some(Self { subgroups, looks, pairs, subgroup: (!is_exact).then_some(subgroup), bits })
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
        let coordinates = par_map(self.looks, |look| {
            // A sum of twists may be free, though the look's size takes it to be fixed.
            let factor = Factor::new(reduced, look, moving, 4 * MAX_FACTOR as usize, control)?;
            Ok(Coordinate::new(factor, &stay))
        });
        let coordinates: Vec<_> = coordinates.into_iter().collect::<Result<_, Stop>>()?;
        let tables = par_map(self.pairs, |pair| Table::new(&coordinates, pair, &costs, control));
        let mut tables: Vec<_> = tables.into_iter().try_collect()?;
        tables.lean_sort_by_key(|table| std::cmp::Reverse(table.distances().len()));
        let canonical = CanonicalSequences::new(&effects, false);
        Ok(Phase { turns, costs, stay, canonical, coordinates, tables, subgroup: self.subgroup })
    }
}

/// Shares the atoms out among factors. A region's pieces stay together if they fit in one.
fn main_factors<'a>(atoms: &Atoms, all: &'a [Atom], most: f64) -> Vec<Vec<&'a Atom>> {
    let mut mains = all.iter().filter(|it| it.is_twists).map(|it| vec![it]).collect_vec();
    for (_, region) in &all.iter().filter(|it| !it.is_twists).chunk_by(|it| it.region) {
        let region = region.collect_vec();
        let most = if atoms.size(&region) <= most / 2.0 { most } else { most.min(SMALL_FACTOR) };
        let mut rest = &region[..];
        while !rest.is_empty() {
            let fitting =
                (2..=rest.len()).take_while(|&it| atoms.size(&rest[..it]) <= most).count();
            mains.push(rest[..=fitting].to_vec());
            rest = &rest[fitting + 1..];
        }
    }
    mains.retain(|main| atoms.size(main) > 1.0);
    mains
}

/// The look that best fills a table of some `entries` beside `main`: another main factor, or the
/// first atoms of one.
fn partner(
    atoms: &Atoms,
    main: &[&Atom],
    mains: &[Vec<&Atom>],
    entries: f64,
    is_new: impl Fn(&Look) -> bool,
) -> Option<Look> {
    /// A whole factor is worth so much more, since it needs no coordinate of its own.
    const WHOLE: f64 = 4.0;
    let size = atoms.size(main);
    let others = mains.iter().filter(|other| !std::ptr::eq(other[0], main[0]));
    let beginnings = others.flat_map(|other| (1..=other.len()).map(move |end| (other, end)));
    let scored = beginnings.filter_map(|(other, end)| {
        let (part, look) = (&other[..end], atoms.look(&other[..end]));
        (atoms.size(part) * size <= entries && is_new(&look)).then_some(())?;
        // Pieces of one region cannot share a slot, so some of the entries are not used.
        let overlaps = !part[0].is_twists && !main[0].is_twists;
        let used =
            if overlaps { atoms.size(&[main, part].concat()) } else { size * atoms.size(part) };
        Some((used * if end == other.len() { WHOLE } else { 1.0 }, look))
    });
    scored.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, look)| look)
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
