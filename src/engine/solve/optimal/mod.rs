//! Shortest solutions, proven by trying every length in turn.
//!
//! A round tries one length on all the positions that are still unsolved. It walks forwards from
//! each (`round`), until the terms that remain are within the radius of a perimeter around solved
//! (`perimeter`): it meets in the middle. With a `pruning` table to cut that walk short,
//! it is IDA*. Before each round, `cost_model` weighs what the round would cost against a larger
//! perimeter, a larger pruning table, or the full table (`table`), which needs no rounds.
//!
//! Every way gives the first of the shortest solutions in term order, so the choice cannot be seen.

mod core;
mod cost_model;
mod filter;
mod leaders;
mod perimeter;
mod pruning;
mod reach;
mod round;
mod table;
mod table_cache;
#[cfg(test)]
mod tests;
mod walker;

use std::ops::ControlFlow;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, OnceLock};

use itertools::Itertools;
use num_traits::ToPrimitive;
use puzzengine_group::Group;
use puzzengine_model::lean::LeanSort;
use puzzengine_model::{Coloring, Control, Kind, Piece, Position, Stop, Transformation};
use puzzengine_search::engines::is_two_way;
use puzzengine_search::keys::MoveTable;
use puzzengine_search::space::{ReducedPuzzle, Symmetry};
use puzzengine_search::store::Cache;
use rayon::prelude::*;

use crate::canonical::CanonicalSequences;
use crate::tidy::Tidy;
use cost_model::CostModel;
use perimeter::Perimeter;
use pruning::Pruning;
pub(crate) use reach::Reach;
use round::Round;
use table_cache::TableCache;
use walker::Premoves;

/// Up to so many recolorings of the solved position are each a goal. That is quicker than giving
/// every position its canonical colors, which is what is done where there are more.
const MAX_GOALS: usize = 5040;

/// Where all pieces are told apart, up to so many goals are each a start instead. One goal keeps
/// more symmetries, and lets a position be looked up by its inverse.
const MAX_STARTS: usize = 64;

/// With no room for a perimeter at all, even a small puzzle would take hours.
const LEAST_MEMORY: u64 = 512 << 10;

/// A solution, as the numbers of its terms.
pub(super) type Path = Vec<usize>;

/// A search for shortest solutions, with the tables that it has built so far.
pub(super) struct Optimal {
    reduced: ReducedPuzzle,
    terms: Vec<Transformation>,
    generators: Vec<Transformation>,
    /// What makes each goal from the solved position, which is the first.
    goals: Vec<Transformation>,
    /// What comes before a scramble to make each of its starts.
    preludes: Vec<Transformation>,
    /// How many keys the goals have with their recolorings, times the starts.
    goal_keys: usize,
    positions: f64,
    move_table: Arc<MoveTable>,
    canonical: Arc<CanonicalSequences>,
    perimeter: Perimeter,
    pruning: Option<Pruning>,
    /// Those that keep the goals. They are found when a round is first slow enough.
    symmetries: OnceLock<Vec<Symmetry>>,
    /// Made with the first pruning table, if positions have inverses.
    premoves: Option<Premoves>,
    /// For listing solutions that are not shortest: the tidy sequences, and their premoves.
    tidy: Option<(CanonicalSequences, Option<Premoves>)>,
    table_cache: TableCache,
    costs: CostModel,
    wanted: usize,
    memory: f64,
}

/// What a search is made from.
pub(super) struct Setting<'a> {
    pub coloring: &'a Coloring,
    pub terms: &'a [Transformation],
    /// They generate the same group as the terms, which reaches this many positions.
    pub generators: &'a [Transformation],
    pub positions: &'a num_bigint::BigUint,
    /// Elements of that group, which make further goals from the solved position.
    pub other_goals: &'a [Transformation],
    /// The most solutions that a position needs.
    pub wanted: usize,
    pub memory: u64,
    pub cache: Option<Cache>,
    /// The puzzle's and the metric's, for the cache's list.
    pub names: [&'a str; 2],
}

/// What is known of a position after a search.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Finding {
    /// No solution is shorter.
    pub lower_bound: usize,
    /// Those of that length, in term order; none if the search stopped before.
    pub paths: Vec<Path>,
}

impl Optimal {
    /// `None` if the operating system refuses even a page of memory.
    pub(super) fn new(setting: Setting) -> Option<Self> {
        Self::with_goals(setting, MAX_GOALS)
    }

    fn with_goals(setting: Setting, max_goals: usize) -> Option<Self> {
        let reduced = ReducedPuzzle::new(setting.coloring, setting.generators);
        let restricted =
            |all: &[Transformation]| all.iter().map(|it| reduced.restrict(it)).collect_vec();
        let (terms, generators) = (restricted(setting.terms), restricted(setting.generators));
        let mut goals = vec![Transformation::identity(&reduced.twists)];
        goals.extend(restricted(setting.other_goals));
        let mut preludes = vec![goals[0].clone()];
        if goals.len() <= MAX_STARTS.min(max_goals) && crate::tells_all_apart(&reduced) {
            preludes.extend(goals.drain(1..).map(|goal| goal.inverse()));
        }
        let solved = recolorings(&reduced.coloring, max_goals.div_ceil(goals.len()));
        let move_table_of =
            |terms: &[_]| Arc::new(MoveTable::new(&reduced, terms, solved.is_none()));
        let (move_table, canonical) = rayon::join(
            || move_table_of(&terms),
            || Arc::new(CanonicalSequences::new(&terms, setting.wanted > 1)),
        );

        let (two_way, inverses) =
            (is_two_way(&terms), terms.iter().map(Transformation::inverse).collect_vec());
        let (outward_move_table, outward_canonical) = match (two_way, setting.wanted) {
            (true, 1) => (Arc::clone(&move_table), Arc::clone(&canonical)),
            (true, _) => {
                (Arc::clone(&move_table), Arc::new(CanonicalSequences::new(&terms, false)))
            }
            (false, _) => {
                (move_table_of(&inverses), Arc::new(CanonicalSequences::new(&inverses, false)))
            }
        };
        let solved = solved.unwrap_or_else(|| vec![reduced.coloring.solved.clone()]);
        let key = |(solved, goal)| move_table.key(reduced.coloring.apply(solved, goal));
        let keys = solved.iter().cartesian_product(&goals).map(key).collect_vec();
        let move_table_bytes = move_table.bytes() * if two_way { 1 } else { 2 };
        Some(Self {
            perimeter: Perimeter::new(outward_move_table, outward_canonical, &keys)?,
            table_cache: TableCache::new(
                setting.cache,
                &reduced,
                [&terms, &goals, &generators],
                setting.names,
            ),
            positions: setting.positions.to_f64().unwrap_or(f64::MAX).min(f64::MAX),
            memory: setting.memory.saturating_sub(move_table_bytes).max(LEAST_MEMORY) as f64,
            wanted: setting.wanted,
            goal_keys: keys.len() * preludes.len(),
            pruning: None,
            symmetries: OnceLock::new(),
            premoves: None,
            tidy: None,
            costs: CostModel::default(),
            reduced,
            terms,
            generators,
            goals,
            preludes,
            move_table,
            canonical,
        })
    }

    /// Solves the positions that `scrambles` make, which are in the group of the terms, as far as
    /// that takes at most `max_depth` terms. Tables are sized for `weight` times as many positions.
    pub(super) fn solve(
        &mut self,
        scrambles: &[&Transformation],
        max_depth: usize,
        weight: f64,
        control: &Control,
    ) -> Vec<Finding> {
        let starts: Vec<_> =
            scrambles.par_iter().with_min_len(256).map(|it| self.starts(it)).collect();
        let mut findings = vec![Finding { lower_bound: 0, paths: Vec::new() }; starts.len()];
        let (mut open, mut length) = ((0..starts.len()).collect_vec(), 0);
        while !open.is_empty() && length <= max_depth && control.go_on().is_ok() {
            let unsolved =
                open.iter().flat_map(|&index| &starts[index]).map(|it| &it[..]).collect_vec();
            let leaders = self.leaders(length, &unsolved);
            let table =
                self.prepare(length, (leaders.iter().unique().count(), weight), true, control);
            let (mut solutions, next) = match table {
                Some(table) => {
                    let positions = open
                        .iter()
                        .flat_map(|&index| self.positions(scrambles[index]))
                        .collect_vec();
                    table.solve(&self.terms, &positions, [max_depth, self.wanted], control)
                }
                None => (self.run(length, &unsolved, &leaders, control), length + 1),
            };
            length = length.max(next);
            for (&index, own) in open.iter().zip(solutions.chunks_exact_mut(self.preludes.len())) {
                let mut paths = own.iter_mut().flat_map(std::mem::take).min_set_by_key(Vec::len);
                paths.lean_sort();
                paths.truncate(self.wanted);
                findings[index] =
                    Finding { lower_bound: paths.first().map_or(length, Vec::len), paths };
            }
            open.retain(|&index| findings[index].paths.is_empty());
        }
        findings
    }

    /// A solution of just `length` terms for most of the positions that have one, with no shorter length
    /// tried first. After an interrupt, only for the first few.
    pub(super) fn of_length(
        &mut self,
        scrambles: &[&Transformation],
        length: usize,
        weight: f64,
        control: &Control,
    ) -> Vec<Option<Path>> {
        let starts = scrambles.iter().flat_map(|it| self.starts(it)).collect_vec();
        self.prepare(
            length,
            (starts.len(), weight * self.share_until_first(length)),
            false,
            control,
        );
        let found =
            self.round(length, control).run(&starts.iter().map(Vec::as_slice).collect_vec());
        found
            .chunks_exact(self.preludes.len())
            .map(|own| own.iter().flatten().min().cloned())
            .collect()
    }

    /// The first solutions of `length` of each of `starts`, or after an interrupt of the first few.
    /// One is tried only if its leader has any.
    fn run(
        &mut self,
        length: usize,
        starts: &[&[u64]],
        leaders: &[usize],
        control: &Control,
    ) -> Vec<Vec<Path>> {
        let (round, mut found) = (self.round(length, control), vec![None; starts.len()]);
        let (leading, following): (Vec<_>, Vec<_>) =
            (0..starts.len()).partition(|&it| leaders[it] == it);
        let run = |which: &[usize], found: &mut [Option<Vec<Path>>]| {
            let solutions = round.run(&which.iter().map(|&it| starts[it]).collect_vec());
            which.iter().zip(solutions).for_each(|(&it, paths)| found[it] = Some(paths));
        };
        run(&leading, &mut found);
        let nodes = round.nodes.load(Relaxed) / leading.len();
        let has_some = |&it: &usize| found[leaders[it]].as_ref().is_some_and(|it| !it.is_empty());
        let (hopeful, hopeless): (Vec<_>, Vec<_>) = following.into_iter().partition(has_some);
        hopeless.into_iter().for_each(|it| found[it] = found[leaders[it]].clone());
        run(&hopeful, &mut found);
        self.learn(length, nodes);
        found.into_iter().while_some().collect()
    }

    /// Hands `visit` every solution of `length` in which each term may follow the one before it, in
    /// term order. Tables are sized for so many `later` positions too.
    pub(super) fn stream(
        &mut self,
        scramble: &Transformation,
        (length, later): (usize, usize),
        tidy: &Tidy,
        visit: &mut dyn FnMut(Path) -> ControlFlow<()>,
        control: &Control,
    ) -> Result<(), Stop> {
        self.prepare(length, (self.preludes.len(), 1.0 + later as f64), false, control);
        if self.tidy.is_none() {
            let canonical =
                CanonicalSequences::of_pairs(self.terms.len(), |a, b| tidy.may_follow(a, b));
            let premoves = self.premoves_for(&canonical);
            self.tidy = Some((canonical, premoves));
        }
        let (canonical, premoves) = self.tidy.as_ref().expect("it was just made");
        let round = Round {
            canonical,
            premoves: premoves.as_ref(),
            is_shortest: false,
            wanted: usize::MAX,
            ..self.round(length, control)
        };
        round.stream(&self.starts(scramble), visit)
    }

    /// `None` unless each position has an inverse, at the same distance.
    fn premoves_for(&self, canonical: &CanonicalSequences) -> Option<Premoves> {
        let has_inverse = self.goals.len() == 1
            && crate::tells_all_apart(&self.reduced)
            && is_two_way(&self.terms);
        has_inverse.then(|| Premoves::new(&self.move_table, &self.terms, canonical))?
    }

    fn round<'a>(&'a self, length: usize, control: &'a Control) -> Round<'a> {
        let pruning = self.useful_pruning(length);
        let radius = self.perimeter.radius();
        Round {
            move_table: &self.move_table,
            canonical: &self.canonical,
            perimeter: &self.perimeter,
            pruning,
            premoves: self.premoves.as_ref(),
            length,
            is_shortest: true,
            wanted: self.wanted,
            nanoseconds: self.walk(length, radius, pruning.map(|it| &it.shares)).nanoseconds,
            control,
            nodes: 0.into(),
        }
    }

    /// What `scramble`, of the whole puzzle, makes of the reduced one after each prelude.
    fn positions(&self, scramble: &Transformation) -> impl Iterator<Item = Position> {
        let (coloring, scramble) = (&self.reduced.coloring, self.reduced.restrict(scramble));
        self.preludes.iter().map(move |it| coloring.apply(&coloring.solved, &it.then(&scramble)))
    }

    fn starts(&self, scramble: &Transformation) -> Vec<Vec<u64>> {
        self.positions(scramble).map(|it| self.move_table.key(it)).collect()
    }

    fn group(&self) -> Group {
        Group::new(&self.reduced.twists, &self.generators)
    }
}

/// Every recoloring of the solved position, unless there are over `limit`.
pub(crate) fn recolorings(coloring: &Coloring, limit: usize) -> Option<Vec<Position>> {
    let mut all = vec![coloring.solved.clone()];
    for set in &coloring.interchangeable {
        let orders = set.iter().permutations(set.len());
        let recolored = |(order, position): (Vec<&Vec<Kind>>, &Position)| {
            let mut becomes = (0..coloring.shown_twists.len()).map(Kind::new).collect_vec();
            for (old, &new) in set.iter().flatten().zip(order.into_iter().flatten()) {
                becomes[old.index()] = new;
            }
            let piece = |piece: &Piece| Piece { kind: becomes[piece.kind.index()], ..*piece };
            Position { pieces: position.pieces.iter().map(piece).collect() }
        };
        (1..=set.len())
            .try_fold(all.len(), |count, factor| Some(count * factor).filter(|&it| it <= limit))?;
        all = orders.cartesian_product(&all).map(recolored).collect();
    }
    Some(all)
}
