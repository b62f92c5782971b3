//! Tries the sequences of one cost in one phase, depth first.

use std::ops::ControlFlow;

use super::phase::Phase;
use super::turns::MAX_TURNS;
use crate::canonical::{CanonicalSequences, Edge};

/// So many nodes are visited between two calls that only ask whether to go on.
const PAUSE_NODES: u64 = 1 << 10;

pub(super) struct Walk<'a> {
    phase: &'a Phase,
    /// The values of the coordinates at each depth.
    values: Vec<u32>,
    /// In the phase's own numbers.
    path: Vec<u8>,
    pub nodes: u64,
}

/// It hears of each sequence that takes all coordinates to their goals, and now and then of none.
/// With each comes the count of nodes.
pub(super) type Visitor<'a> = dyn FnMut(Option<&[u8]>, u64) -> ControlFlow<()> + 'a;

impl<'a> Walk<'a> {
    pub(super) fn new(phase: &'a Phase) -> Self {
        Self { phase, values: Vec::new(), path: Vec::new(), nodes: 0 }
    }

    /// The tables must allow `cost` from `values`.
    pub(super) fn run(
        &mut self,
        values: &[u32],
        cost: usize,
        visit: &mut Visitor,
    ) -> ControlFlow<()> {
        self.values.clear();
        self.values.extend(values);
        self.path.clear();
        match cost {
            0 => visit(Some(&[]), self.nodes),
            _ => self.descend(CanonicalSequences::START, cost, visit),
        }
    }

    fn descend(&mut self, edge: Edge, left: usize, visit: &mut Visitor) -> ControlFlow<()> {
        let Phase { canonical, coordinates, tables, costs, stay, subgroup, .. } = self.phase;
        let first = self.path.len() * coordinates.len();
        let values = &self.values[first..];
        // A sequence that is in the subgroup has ended, and what follows is the next phase's.
        if subgroup.is_none()
            && coordinates.iter().zip(values).all(|(it, &at)| it.is_goal[at as usize])
        {
            return ControlFlow::Continue(());
        }
        let images = |values: &[u32], number: usize| {
            &coordinates[number].moves[values[number] as usize * costs.len()..][..costs.len()]
        };
        let edges = canonical.after(edge);
        let turns = canonical.terms(edges.clone());
        // The places among `turns` of those that no table has ruled out.
        let (mut open, mut count) = ([0u8; MAX_TURNS + 1], 0);
        for (place, &turn) in turns.iter().enumerate() {
            open[count & MAX_TURNS] = place as u8;
            count += usize::from(costs[turn as usize] + usize::from(stay[turn as usize]) <= left);
        }
        for table in tables {
            let (rows, columns) = (images(values, table.rows), images(values, table.columns));
            let (distances, mut kept) = (table.distances(), 0);
            for nth in 0..count {
                let place = open[nth & MAX_TURNS];
                let turn = turns[usize::from(place)] as usize;
                let distance =
                    distances[rows[turn] as usize * table.width + columns[turn] as usize];
                open[kept & MAX_TURNS] = place;
                kept += usize::from(usize::from(distance) + costs[turn] <= left);
            }
            count = kept;
        }
        self.nodes += 1;
        if self.nodes.is_multiple_of(PAUSE_NODES) {
            visit(None, self.nodes)?;
        }
        for &place in &open[..count] {
            let turn = turns[usize::from(place)] as usize;
            self.path.push(turn as u8);
            if costs[turn] == left {
                visit(Some(&self.path), self.nodes)?;
            } else {
                self.values.truncate(first + coordinates.len());
                for number in 0..coordinates.len() {
                    self.values.push(images(&self.values[first..], number)[turn]);
                }
                self.descend(Edge(edges.start + u32::from(place)), left - costs[turn], visit)?;
            }
            self.path.pop();
        }
        ControlFlow::Continue(())
    }
}
