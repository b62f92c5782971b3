//! Chooses the three looks of a table, by how deep their first levels say that it will be.

use fastrand::Rng;
use itertools::Itertools;
use num_traits::ToPrimitive;
use puzzengine_model::lean::{LeanSort, par_map};
use puzzengine_search::keys::{KeySet, MoveTable};
use puzzengine_search::space::matrix::{MAX_WIDTH, Shape};
use rustc_hash::FxHashMap;

use super::candidates::keeps;
use super::probe::MAX_VIEWS;
use super::{Shares, Subject};
use crate::factor::Look;

/// The most values of the look that is reduced by symmetry.
const MAX_REDUCED: f64 = 4_500_000.0;
/// Each of those takes so many bytes while the table is built, and as much time as so many entries.
const BYTES_PER_VALUE: f64 = 56.0;
const ENTRIES_PER_VALUE: f64 = 256.0;
/// A table may use as little as one part in so many of its bytes.
const LEAST_SHARE: f64 = 6.0;
/// The most choices of three that are sized for one group of symmetries.
const MAX_TRIPLES: usize = 3000;
/// One design is measured for so many bytes, within these bounds for each group.
const BYTES_PER_TRIAL: f64 = 4e6;
const TRIALS: [usize; 2] = [3, 48];
/// A trial ends with the first level of so many positions.
const TRIAL_POSITIONS: usize = 4000;
const MAX_TRIAL_LEVELS: usize = 200;
/// So many random positions show how far symmetry reduces a look.
const SAMPLES: usize = 12;

/// A table that could be built.
#[derive(Clone)]
pub(in crate::optimal) struct Design {
    /// The first is reduced by symmetry. With the second it makes the row, and the third is the column.
    pub(super) looks: [Look; 3],
    /// Their numbers of values, by the group.
    pub(super) values: [usize; 3],
    /// The symmetries that keep all three, with the identity first.
    pub(super) group: Vec<usize>,
    /// One symmetry for each way in which the table can see a position.
    pub(super) views: Vec<usize>,
    /// How many positions the three looks have together.
    pub(super) positions: f64,
    pub bytes: f64,
    pub shares: Shares,
}

/// A look, with about how many values it has, and how many classes of symmetric ones.
struct Sized<'a> {
    look: &'a Look,
    values: f64,
    classes: f64,
}

impl Subject<'_> {
    /// The best of the tables that are tried, of at most so many `bytes`. The same always comes.
    pub(in crate::optimal) fn design(&self, bytes: f64) -> Option<Design> {
        let designs = par_map(self.groups(), |group| self.designs(&group, bytes));
        let cost = |design: &Design| design.shares.log_nodes(self.growth);
        designs.into_iter().flatten().min_by(|a, b| cost(a).total_cmp(&cost(b)))
    }

    fn designs(&self, group: &[usize], bytes: f64) -> Vec<Design> {
        let (reduced, rng) = (self.reduced, &mut Rng::with_seed(1));
        let most_values = MAX_REDUCED.min(4.0 * bytes / ENTRIES_PER_VALUE).max(1000.0);
        let (looks, blank) = (self.looks(group, most_values, rng), Look::blank(reduced));
        let coloring = &reduced.coloring;
        let samples =
            (0..SAMPLES).map(|_| coloring.apply(&coloring.solved, &self.group.random(rng)));
        let samples = samples.collect_vec();
        let images = samples.iter().cartesian_product(group);
        let images =
            images.map(|(it, &by)| (it, self.symmetries.elements()[by].apply(it))).collect_vec();
        let sized = looks.iter().chain([&blank]).map(|look| {
            let stays =
                |(before, after): &&(&puzzengine_model::Position, puzzengine_model::Position)| {
                    before
                        .pieces
                        .iter()
                        .zip(&after.pieces)
                        .all(|(&a, &b)| look.piece(a) == look.piece(b))
                };
            let values = look.arrangements(self.cells.places());
            let share = images.iter().filter(stays).count() as f64 / images.len() as f64;
            Sized { look, values, classes: (values * share).max(1.0) }
        });
        let sized = sized.collect_vec();
        let narrow = sized.iter().filter(|it| it.values <= MAX_WIDTH as f64).collect_vec();
        let mut triples = Vec::new();
        let pairs = sized.iter().cartesian_product(&narrow).collect_vec();
        for &(first, &third) in pairs.iter().step_by(pairs.len() / (8 * MAX_TRIPLES) + 1) {
            let size = |second: &Sized| {
                self.bytes([first.values, second.values, third.values], first.classes, group.len())
            };
            let fits = |it: &&&Sized| (bytes / LEAST_SHARE..=bytes).contains(&size(it));
            triples.extend(narrow.iter().filter(fits).map(|&it| ([first, it, third], size(it))));
        }
        rng.shuffle(&mut triples);
        triples.truncate(MAX_TRIPLES);
        // Of those that show the same, the smallest is kept.
        triples.lean_sort_by(|a, b| a.1.total_cmp(&b.1));
        let joined =
            triples.into_iter().map(|(it, _)| (it, Look::joint(reduced, it.map(|it| it.look))));
        let joined = joined.unique_by(|it| it.1.clone());
        let mut joined =
            joined.map(|it| (it.1.arrangements(self.cells.places()), it)).collect_vec();
        joined.lean_sort_by(|a, b| b.0.total_cmp(&a.0));
        joined.truncate(((bytes / BYTES_PER_TRIAL) as usize).clamp(TRIALS[0], TRIALS[1]));

        let mut counts = FxHashMap::default();
        let design = |(_, (triple, joint)): (f64, ([&Sized; 3], Look))| {
            let values = triple
                .map(|it| *counts.entry(it.look.clone()).or_insert_with(|| self.count(it.look)));
            let classes = triple[0].classes * values[0] / triple[0].values;
            let size = self.bytes(values, classes, group.len());
            (size <= bytes && values[1].max(values[2]) <= MAX_WIDTH as f64).then_some(())?;
            Some(self.measured(triple.map(|it| it.look.clone()), values, &joint, size))
        };
        joined.into_iter().filter_map(design).collect()
    }

    fn count(&self, look: &Look) -> f64 {
        self.group.positions(&look.coloring).to_f64().unwrap_or(f64::MAX)
    }

    /// All that a table takes while it is built.
    fn bytes(&self, [first, second, third]: [f64; 3], classes: f64, symmetries: usize) -> f64 {
        let entries = classes * second * (Shape::stride(third as usize) * 64) as f64;
        let terms = self.terms.len() as f64;
        let maps = 4.0 * terms * (third * symmetries as f64 + second + third + classes);
        entries / 4.0 + BYTES_PER_VALUE * first + maps
    }

    fn measured(&self, looks: [Look; 3], values: [f64; 3], joint: &Look, bytes: f64) -> Design {
        let Self { reduced, symmetries, .. } = self;
        let usable = (0..symmetries.order()).filter(|&it| self.keeps_goals[it]).collect_vec();
        let is_kept =
            |&by: &usize| looks.iter().all(|it| keeps(reduced, &symmetries.elements()[by], it));
        let group = usable.iter().copied().filter(is_kept).collect_vec();
        let coset = |&view: &usize| group.iter().map(|&it| symmetries.product(view, it)).min();
        let sides = 1 + usize::from(self.has_inverse);
        let views = usable.iter().copied().unique_by(coset).take(MAX_VIEWS / sides).collect_vec();
        let positions = self.count(joint);
        let shares =
            Shares::expected(&self.first_levels(joint), positions, views.len(), self.has_inverse);
        Design {
            looks,
            values: values.map(|it| it as usize),
            group,
            views,
            positions,
            bytes,
            shares,
        }
    }

    /// How many positions of `look` lie within each of the first distances.
    fn first_levels(&self, look: &Look) -> Vec<f64> {
        let visible = look.visible(self.reduced);
        let pushes = self.terms.iter().map(|it| visible.restrict(&it.inverse())).collect_vec();
        let move_table = MoveTable::new(&visible, &pushes, false);
        let (mut keys, mut done) = (KeySet::new(move_table.words()), 0);
        for goal in &self.goals {
            let pieces =
                visible.puzzle_slots().iter().map(|it| look.piece(goal.pieces[it.index()]));
            keys.add(&move_table.key(puzzengine_model::Position { pieces: pieces.collect() }));
        }
        let mut within = vec![keys.len() as f64];
        while within.len() < 3
            || (1..TRIAL_POSITIONS).contains(&(keys.len() - done))
                && within.len() < MAX_TRIAL_LEVELS
        {
            let newest = std::mem::replace(&mut done, keys.len()) * keys.words();
            keys.add_all(&move_table.spread_all(&keys.all()[newest..]));
            within.push(keys.len() as f64);
        }
        within
    }
}
