//! What each engine would cost, and the choice among them.

mod clusters;
mod cost;
mod cuts;
mod engines;
mod layout;
mod rates;
mod splits;
mod streaming;

pub use clusters::Cluster;
pub use engines::NotStarted;
pub use streaming::{DISK_RATE, Flow, NETWORK_RATE};

use std::fmt;

use num_bigint::BigUint;
use num_traits::ToPrimitive;
use puzzengine_group::Group;
use puzzengine_model::Control;
use puzzengine_model::control::limit_for;
use puzzengine_model::lean::LeanSort;
use puzzengine_model::wording::{bytes, duration};

use crate::engines::{KeyedSearch, Streaming, USUAL_POSITIONS};
use crate::keys::Packing;
use crate::problem::Problem;
use crate::space::matrix::Shape;
use crate::space::{Indexing, Symmetries};
use cost::{Cost, SLOWDOWN, Workload};
use cuts::SizedCut;
use splits::SizedSplit;

/// A way to search.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Engine {
    /// One bit for each position, in a matrix that moves 256 rows at a time.
    Matrix,
    /// Two bits for each arrangement, one position at a time.
    TwoBit,
    /// Sorted lists of the last levels. It needs no room for the whole space.
    Frontier,
    /// A plain hash map, to audit the others with.
    Hash,
    /// Every position as a key. It alone takes costs, blocked moves and several solved positions.
    Keyed,
}

/// What a plan is made from.
pub struct Task<'a> {
    pub problem: &'a Problem,
    /// The group of the problem's terms.
    pub group: &'a Group,
    /// The symmetries that the search may use.
    pub symmetries: &'a Symmetries,
    pub positions: &'a BigUint,
    pub max_depth: Option<usize>,
}

/// What a search has to run in.
#[derive(Clone, Copy)]
pub struct Room {
    /// The bytes of each rank.
    pub memory: u64,
    /// Where a matrix keeps its levels, if not as planes in memory.
    pub streaming: Option<Streaming>,
}

impl From<u64> for Room {
    fn from(memory: u64) -> Self {
        Self { memory, streaming: None }
    }
}

/// One way to do a task, with what it is expected to take.
#[derive(Clone)]
pub struct Plan {
    method: Method,
    pub cost: Cost,
}

#[derive(Clone)]
enum Method {
    Pieces(SizedSplit),
    Slots(SizedCut),
    TwoBit(Indexing),
    Frontier,
    Hash,
    Keyed,
}

impl Engine {
    /// The name that `--engine` takes.
    ///
    /// ```
    /// # use puzzengine::*;
    /// assert_eq!(Engine::Matrix.name(), "matrix");
    /// ```
    pub fn name(self) -> &'static str {
        match self {
            Self::Matrix => "matrix",
            Self::TwoBit => "two-bit",
            Self::Frontier => "frontier",
            Self::Hash => "hash",
            Self::Keyed => "keyed",
        }
    }

    pub(crate) fn supports(self, problem: &Problem) -> bool {
        self == Self::Keyed || problem.is_plain()
    }
}

impl Plan {
    pub fn engine(&self) -> Engine {
        match self.method {
            Method::Pieces(_) | Method::Slots(_) => Engine::Matrix,
            Method::TwoBit(_) => Engine::TwoBit,
            Method::Frontier => Engine::Frontier,
            Method::Hash => Engine::Hash,
            Method::Keyed => Engine::Keyed,
        }
    }

    /// The time to tell a user. `None` for a keyed search, which has no model.
    pub fn expected_seconds(&self) -> Option<f64> {
        (self.engine() != Engine::Keyed).then_some(self.cost.seconds * SLOWDOWN)
    }

    /// The size of one plane of a bit matrix.
    pub fn plane_bytes(&self) -> Option<u64> {
        match &self.method {
            Method::Pieces(split) => Some(
                split.row_values.div_ceil(split.symmetries as u64)
                    * 8
                    * Shape::stride(split.width) as u64,
            ),
            Method::Slots(cut) => Some((cut.size.cells / 8.0) as u64),
            Method::TwoBit(_) | Method::Frontier | Method::Hash | Method::Keyed => None,
        }
    }

    /// How the positions are laid out.
    pub fn layout(&self) -> String {
        match &self.method {
            Method::Pieces(split) => split.to_string(),
            Method::Slots(cut) => cut.to_string(),
            Method::TwoBit(indexing) => format!("{} numbered arrangements", indexing.size()),
            Method::Frontier => "sorted levels".into(),
            Method::Hash => "a hash map".into(),
            Method::Keyed => "one position at a time".into(),
        }
    }
}

impl fmt::Display for Plan {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Cost { bytes: memory, flow, .. } = self.cost;
        write!(out, "{}, {}: needs ", self.engine().name(), self.layout())?;
        let Some(seconds) = self.expected_seconds() else {
            return write!(out, "at most {}", bytes(memory.round()));
        };
        write!(out, "about {}", bytes(memory.round()))?;
        for (amount, what) in [(flow.disk_bytes, "of disk"), (flow.sent_bytes, "of traffic")] {
            if amount.round() > 0.0 {
                write!(out, ", {} {what}", bytes(amount.round()))?;
            }
        }
        write!(out, " and {}", duration(seconds))
    }
}

impl Task<'_> {
    /// The keyed search is too slow to be weighed against the others, so it runs only if it must.
    fn is_keyed(&self, only: Option<Engine>) -> bool {
        only == Some(Engine::Keyed) || !only.unwrap_or(Engine::Matrix).supports(self.problem)
    }

    /// Its bytes are a bound, since guards may let it meet far fewer positions.
    fn keyed(&self) -> Plan {
        let held = self.positions * self.keyed_bytes_each() * self.problem.metrics.len();
        let bytes = held.to_u64().unwrap_or(u64::MAX) as f64;
        Plan { method: Method::Keyed, cost: Cost { seconds: 0.0, bytes, flow: Flow::default() } }
    }

    fn keyed_bytes_each(&self) -> u64 {
        let reduced = &self.problem.reduced;
        KeyedSearch::bytes_each(Packing::new(&reduced.coloring, &reduced.components).words())
    }

    /// Whether a keyed search stops at [`USUAL_POSITIONS`]: it is not sure to fit, nobody has asked
    /// it to go on, and the memory would hold more.
    pub(crate) fn is_capped(&self, control: &Control) -> bool {
        let capacity = control.room() / self.keyed_bytes_each();
        let is_asked =
            self.max_depth.is_some() || (self.problem.has_guards() && control.memory().is_some());
        *self.positions > capacity.into() && !is_asked && USUAL_POSITIONS < capacity
    }

    /// Whether `plan` is worth starting in `memory`. Only a search tells what guards leave.
    pub fn may_fit(&self, plan: &Plan, memory: u64) -> bool {
        plan.cost.fits(memory) || self.problem.has_guards()
    }

    /// The ways to finish the task, best first, whether or not they fit in `room`.
    pub fn plans(&self, only: Option<Engine>, room: impl Into<Room>) -> Vec<Plan> {
        let room @ Room { memory, streaming } = room.into();
        if self.is_keyed(only) {
            return vec![self.keyed()];
        }
        let work = Workload::of(self, room);
        let allowed = |engine| only.is_none_or(|only| only == engine);
        // With nothing to move there is nothing to lay out.
        if only == Some(Engine::Hash) || work.positions == 1.0 {
            return vec![Plan { method: Method::Hash, cost: work.hash() }];
        }
        let mut plans = Vec::new();
        if allowed(Engine::Frontier) {
            plans.push(Plan { method: Method::Frontier, cost: work.frontier() });
        }
        let could_hold = streaming.is_some()
            || work.positions / 4.0 / self.symmetries.order() as f64 <= memory as f64;
        if let Some(positions) = self.positions.to_u64().filter(|_| could_hold) {
            let to_beat = |plans: &[Plan]| {
                plans.iter().map(|plan| work.rank(plan.cost, memory)).fold(f64::INFINITY, f64::min)
            };
            if allowed(Engine::Matrix) {
                let found = splits::promising(self, &work, positions, memory, to_beat(&plans));
                plans.extend(
                    found
                        .into_iter()
                        .map(|(split, cost)| Plan { method: Method::Pieces(split), cost }),
                );
                let cut = cuts::best(self, &work, memory, to_beat(&plans));
                plans.extend(cut.map(|(cut, cost)| Plan { method: Method::Slots(cut), cost }));
            }
            // Making an indexing takes time too, so not where it cannot win.
            if allowed(Engine::TwoBit) && work.two_bit_seconds(work.positions) < to_beat(&plans) {
                let indexing = Indexing::new(&self.problem.reduced, &self.problem.effects());
                plans.extend(indexing.map(|indexing| Plan {
                    cost: work.two_bit(self.problem, &indexing),
                    method: Method::TwoBit(indexing),
                }));
            }
        }
        plans.lean_sort_by(|a, b| work.rank(a.cost, memory).total_cmp(&work.rank(b.cost, memory)));
        plans
    }

    /// The limit on memory that the whole table would need, given that none of `plans` could be
    /// done in `memory`.
    pub fn least_bytes(&self, plans: &[Plan], memory: u64) -> u64 {
        if let [keyed @ Plan { method: Method::Keyed, .. }] = plans {
            return limit_for(keyed.cost.bytes as u64);
        }
        let two_bits_each = (self.positions / 4u32).to_u64().unwrap_or(u64::MAX);
        let planned =
            plans.iter().map(|plan| plan.cost.bytes as u64).filter(|&bytes| bytes > memory);
        let least = planned.chain(Some(two_bits_each).filter(|&bytes| bytes > memory)).min();
        limit_for(least.unwrap_or(memory.saturating_mul(2)))
    }

    /// The way to find the first levels of a task that cannot be finished.
    pub fn first_levels(&self, only: Option<Engine>) -> Plan {
        if self.is_keyed(only) {
            return self.keyed();
        }
        let work = Workload::of(self, 0.into());
        match only {
            Some(Engine::Hash) => Plan { method: Method::Hash, cost: work.hash() },
            _ => Plan { method: Method::Frontier, cost: work.frontier() },
        }
    }
}
