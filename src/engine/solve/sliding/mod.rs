//! Shortest solutions of sliding puzzles, by IDA* with additive tables, as Korf and Felner found them.
//!
//! Each term moves one tile (`tray`). A `table` counts only the slides of its own few tiles, so the
//! tables of a *partition* of the tiles add up to a lower bound. Two partitions are asked (`walk`).

mod table;
mod tray;
mod walk;

use std::ops::ControlFlow::{Break, Continue};

use itertools::Itertools;
use puzzengine_group::Homing;
use puzzengine_model::lean::par_map;
use puzzengine_model::{Activity, Coloring, Control, Position, Puzzle, Stop, Transformation};

use crate::listing::Visitor;
use crate::optimal::Finding;
use table::Table;
use tray::Tray;
use walk::{FAIR_WEIGHT, Walk};

const PARTITIONS: usize = 2;
/// The most cells of the first tables, and the nodes after which a search gives up unasked.
const FIRST_CELLS: f64 = 1.2e6;
const USUAL_NODES: u64 = 20_000_000;
/// The weights that are tried for a short solution, and the nodes for them all.
const WEIGHTS: [usize; 5] = [16, 10, 8, 6, 5];
const HASTY_NODES: f64 = 2e7;
/// Past so many bits in the count of positions, even the greatest weight finds none in time.
pub(crate) const MAX_HASTY_BITS: u64 = 90;
/// A cell takes so many bytes while its table is filled, and as long as so many nodes.
const BYTES_PER_CELL: f64 = 1.5;
const NODES_PER_CELL: f64 = 0.5;

pub(crate) struct Sliding {
    tray: Tray,
    coloring: Coloring,
    effects: Vec<Transformation>,
    partitions: Vec<Vec<Table>>,
    /// The most tiles in one table.
    size: usize,
}

/// A position that can be solved, with its shape.
pub(crate) type Start<'a> = (usize, &'a Position);

impl Sliding {
    /// `None` if the puzzle is not a sliding one, or too large for a table of two tiles.
    pub(crate) fn new(
        puzzle: &Puzzle,
        homing: &Homing,
        goals: &[Position],
        control: &Control,
    ) -> Result<Option<Self>, Stop> {
        let Some(tray) = Tray::new(puzzle, homing, goals) else { return Ok(None) };
        let effects = homing.terms().iter().map(|it| it.transformation.clone()).collect();
        let coloring = puzzle.coloring.clone();
        let mut sliding = Self { tray, coloring, effects, partitions: Vec::new(), size: 0 };
        let fits =
            |&size: &usize| sliding.cells(size) <= FIRST_CELLS && sliding.fits(size, control);
        let Some(size) = (2..=sliding.tray.tiles.len()).take_while(fits).last() else {
            return Ok(None);
        };
        sliding.build(size, control)?;
        Ok(Some(sliding))
    }

    fn cells(&self, size: usize) -> f64 {
        self.tray.exits.len() as f64 * (self.tray.slots as f64).powi(size as i32)
    }

    fn all_cells(&self, size: usize) -> f64 {
        (PARTITIONS * (self.tray.tiles.len() / size + 1)) as f64 * self.cells(size)
    }

    fn fits(&self, size: usize, control: &Control) -> bool {
        self.cells(size) < f64::from(u32::MAX)
            && self.all_cells(size) * BYTES_PER_CELL < control.room() as f64 / 2.0
    }

    fn build(&mut self, size: usize, control: &Control) -> Result<(), Stop> {
        control.report(Activity::Pattern { entries: self.cells(size) as u64 }, 0.0);
        let groups = [false, true].map(|it| self.tray.partition(size, it));
        let tables = par_map(groups.concat(), |tiles| Table::new(&self.tray, tiles, control));
        let mut tables: Vec<Table> = tables.into_iter().try_collect()?;
        let second = tables.split_off(groups[0].len());
        (self.partitions, self.size) = (vec![tables, second], size);
        Ok(())
    }

    /// The tables see no twists, and with several goals each may have reached another.
    fn solves(&self, position: &Position, path: &[usize]) -> bool {
        let step = |at: Position, &term: &usize| self.coloring.apply(&at, &self.effects[term]);
        let end = path.iter().fold(position.clone(), step);
        self.tray.goals.iter().any(|(_, goal)| *goal == end)
    }

    /// The first `wanted` shortest solutions of each start within `max_depth`. If it `insists`, tables grow as they pay for so many `later` positions too.
    /// Otherwise a fixed amount of work is done.
    pub(crate) fn solve(
        &mut self,
        starts: &[Start],
        (max_depth, wanted): (usize, usize),
        (insists, later): (bool, usize),
        control: &Control,
    ) -> Vec<Finding> {
        let mut findings = vec![Finding { lower_bound: 0, paths: Vec::new() }; starts.len()];
        loop {
            let larger = Some(self.size + 1)
                .filter(|&it| it <= self.tray.tiles.len() && self.fits(it, control));
            let worth =
                |size| NODES_PER_CELL * self.all_cells(size) / (starts.len() + later) as f64;
            let nodes =
                if insists { larger.map_or(u64::MAX, |it| worth(it) as u64) } else { USUAL_NODES };
            let is_open = |it: &Finding| it.paths.is_empty() && it.lower_bound <= max_depth;
            let open = findings.iter().filter(|it| is_open(it)).count();
            let length = findings.iter().filter(|it| is_open(it)).map(|it| it.lower_bound).min();
            let meter = control
                .meter(Activity::Round { length: length.unwrap_or(0), positions: open }, open);
            // What easy positions leave of their work goes to the hard ones.
            let nodes = if insists {
                nodes.saturating_mul((starts.len() / open.max(1)) as u64)
            } else {
                nodes
            };
            par_map(
                findings.iter_mut().zip(starts).filter(|it| is_open(it.0)),
                |(finding, &start)| {
                    let mut walk = Walk::new(self, start, nodes, control);
                    finding.lower_bound = finding.lower_bound.max(walk.lower_bound());
                    while is_open(finding) {
                        _ = walk.run(finding.lower_bound, &mut |path| {
                            finding.paths.extend(self.solves(start.1, &path).then_some(path));
                            if finding.paths.len() < wanted { Continue(()) } else { Break(()) }
                        });
                        if walk.nodes_left == 0 {
                            finding.paths.clear();
                            break;
                        } else if finding.paths.is_empty() {
                            finding.lower_bound = finding.lower_bound.saturating_add(walk.excess);
                        }
                    }
                    meter.tick();
                },
            );
            let still_open = findings.iter().filter(|it| is_open(it)).count();
            let is_over = !insists || still_open == 0 || control.go_on().is_err();
            let larger = larger.filter(|_| 2 * still_open > open);
            if is_over || larger.is_some_and(|it| self.build(it, control).is_err()) {
                return findings;
            }
        }
    }

    /// A few ways to solve a start that cost little, by weighted IDA* with this `share` of the usual work.
    pub(crate) fn hurry(&self, start: Start, share: f64, control: &Control) -> Vec<Vec<usize>> {
        // It heads for where the tables are content, and that must be solved.
        if self.tray.goals.len() > 1 || self.coloring.shown_twists.iter().any(|&it| it > 1) {
            return Vec::new();
        }
        let mut walk = Walk::new(self, start, (HASTY_NODES * share) as u64, control);
        let with_weight = |weight: usize| {
            walk.weight = weight;
            let (mut cost, mut found) = (walk.lower_bound() * weight / FAIR_WEIGHT, None);
            while found.is_none() && walk.nodes_left > 0 && cost < usize::MAX {
                _ = walk.run(cost, &mut |path| {
                    found = self.solves(start.1, &path).then_some(path);
                    if found.is_some() { Break(()) } else { Continue(()) }
                });
                cost = cost.saturating_add(walk.excess);
            }
            found
        };
        WEIGHTS.into_iter().map_while(with_weight).collect()
    }

    /// Hands `visit` the sequences of one `length` that may solve `start`.
    pub(crate) fn stream(
        &self,
        start: Start,
        length: usize,
        visit: &mut Visitor,
        control: &Control,
    ) -> Result<(), Stop> {
        _ = Walk::new(self, start, u64::MAX, control).run(length, visit);
        control.go_on()
    }
}
