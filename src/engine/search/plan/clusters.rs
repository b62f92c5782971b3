//! What a table that is too large for this machine would take on others.

use super::{Engine, Method, Plan, Room, Task};
use crate::engines::Streaming;
use crate::space::matrix::Row;

/// No plan is made for machines with more memory than this.
const MOST_MEMORY: u64 = 4 << 40;

/// A search with a checkpoint, on so many machines with so much memory each.
pub struct Cluster {
    pub machines: usize,
    pub memory: u64,
    pub plan: Plan,
}

impl Task<'_> {
    /// For each number of `machines`. They have `memory`, or if that is too little, a power of two
    /// with room to spare. Empty if the puzzle has no matrix that machines could hold.
    pub fn on_clusters(&self, machines: &[usize], memory: u64) -> Vec<Cluster> {
        let on = |ranks, memory| Room { memory, streaming: Streaming::new(ranks, true, false) };
        let is_numbered = |plan: &Plan| match &plan.method {
            Method::Pieces(split) => split.row_values / (split.symmetries as u64) < Row::MAX.into(),
            _ => true,
        };
        let mut plans = self.plans(Some(Engine::Matrix), on(machines[0], memory));
        plans.retain(|plan| plan.cost.fits(MOST_MEMORY) && is_numbered(plan));
        let Some(best) = plans.first() else { return Vec::new() };
        let least = best.cost.bytes as u64;
        let memory = if least <= memory { memory } else { (least + least / 2).next_power_of_two() };
        let cluster = |&machines: &usize| {
            Some(Cluster { machines, memory, plan: self.costed(best, on(machines, memory))? })
        };
        machines.iter().filter_map(cluster).collect()
    }
}
