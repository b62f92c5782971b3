//! The cost model: what each engine takes on a task, at the rates in `rates`.

use itertools::Itertools;
use num_traits::ToPrimitive;
use puzzengine_model::Transformation;

use super::cuts::SizedCut;
use super::rates::*;
use super::splits::SizedSplit;
use super::streaming::Flow;
use super::{Room, Task};
use crate::engines::{
    MatrixSize, StreamSize, Streaming, TwoBitSearch, comfortable_bytes, is_two_way, power_families,
};
use crate::keys::Packing;
use crate::problem::Problem;
use crate::space::Indexing;
use crate::space::matrix::{Shape, SlotSplitSize};

/// Users are told the time on a 2 GHz Xeon, which takes so many times as long as that server.
pub(super) const SLOWDOWN: f64 = 2.5;

/// An estimate of what a search takes.
#[derive(Clone, Copy, Debug)]
pub struct Cost {
    pub seconds: f64,
    pub bytes: f64,
    pub flow: Flow,
}

/// What the cost of every engine depends on.
pub(super) struct Workload {
    pub positions: f64,
    /// The positions within the depth limit.
    pub visited: f64,
    /// The distinct terms of all metrics.
    terms: f64,
    pub metrics: Vec<MetricLoad>,
    symmetries: f64,
    recolorings: f64,
    key_words: f64,
    /// What it takes to move one position of a reduced puzzle with too many slots for tables.
    untabulated: f64,
    pub threads: f64,
    pub memory: f64,
    streaming: Option<Streaming>,
}

pub(super) struct MetricLoad {
    pub terms: f64,
    /// The moves whose powers share their work, the planes that their unions take, and the other
    /// terms.
    pub families: f64,
    pub unions: f64,
    pub alone: f64,
    pub growth: f64,
    pub levels: f64,
    dense_levels: f64,
    pub two_way: bool,
}

/// What a matrix takes wherever its levels lie.
pub(super) struct MatrixLoad {
    /// Nanoseconds.
    pub set_up: f64,
    pub levels: f64,
    /// The bytes of the matrix itself, and the most while it is built.
    pub tables: f64,
    pub building: f64,
    pub size: MatrixSize,
    /// The most that a row has in one metric.
    pub links: f64,
    pub shares_powers: bool,
}

impl Cost {
    pub fn fits(&self, memory: u64) -> bool {
        self.bytes <= memory as f64
    }
}

impl MetricLoad {
    /// Those of one row in a dense level.
    fn pulls(&self) -> f64 {
        self.alone + FAMILY_PULLS * self.families
    }
}

impl Workload {
    pub(super) fn of(task: &Task, Room { memory, streaming }: Room) -> Self {
        let (reduced, metrics) = (&task.problem.reduced, &task.problem.effects());
        let positions = task.positions.to_f64().unwrap_or(f64::MAX).min(1e200);
        let load = |terms: &Vec<Transformation>| {
            let families = power_families(terms);
            let shared: usize = families.iter().map(Vec::len).sum();
            let count = terms.len() as f64;
            let siblings = families.first().map_or(1, Vec::len) as f64;
            // Growth near the peak is well below that of the first levels.
            let growth = (PEAK_GROWTH_SHARE * (count - siblings)).max(LEAST_GROWTH);
            let levels = positions.log(growth) + 2.0;
            MetricLoad {
                terms: count,
                alone: count - shared as f64,
                families: families.len() as f64,
                unions: streaming.map_or(0.0, |_| StreamSize::unions_of(terms)),
                growth,
                two_way: streaming.is_some() && is_two_way(terms),
                levels,
                dense_levels: levels.min(PEAK_LEVELS + DENSE_FROM.log(growth) * DENSE_STRETCH),
            }
        };
        let most_terms = metrics.iter().map(Vec::len).max().unwrap_or(0) as f64;
        let factorial = |colors: usize| (1..=colors).map(|factor| factor as f64).product::<f64>();
        let key_words = Packing::new(&reduced.coloring, &reduced.components).words() as f64;
        Self {
            positions,
            visited: task.max_depth.map_or(positions, |depth| {
                positions.min((depth as f64 + 1.0) * most_terms.powf(depth as f64))
            }),
            terms: metrics.iter().flatten().unique().count() as f64,
            metrics: metrics.iter().map(load).collect(),
            symmetries: task.symmetries.order() as f64,
            recolorings: reduced
                .coloring
                .interchangeable
                .iter()
                .map(|set| factorial(set.len()))
                .product(),
            key_words,
            untabulated: if key_words > TABULATED_WORDS {
                UNTABULATED_SLOT * reduced.twists.len() as f64
            } else {
                0.0
            },
            threads: rayon::current_num_threads() as f64,
            memory: memory as f64,
            streaming,
        }
    }

    fn is_joint(&self) -> bool {
        self.metrics.len() > 1
    }

    fn all_terms(&self) -> f64 {
        self.metrics.iter().map(|metric| metric.terms).sum()
    }

    pub(super) fn most_terms(&self) -> f64 {
        self.metrics.iter().map(|metric| metric.terms).fold(1.0, f64::max)
    }

    pub(super) fn cost(&self, nanoseconds: f64, bytes: f64) -> Cost {
        let seconds = nanoseconds * 1e-9 / self.threads.min(1.0 + nanoseconds / THREAD_WORTH);
        Cost { seconds, bytes, flow: Flow::default() }
    }

    fn matrix(&self, load: MatrixLoad) -> Cost {
        if let Some(streaming) = self.streaming {
            return self.streamed(streaming, load);
        }
        let searching = load.tables + load.size.needed_bytes(self.is_joint());
        self.cost(load.set_up + load.levels, searching.max(load.building))
    }

    /// Lower is better: the time, unless the memory is more than it should be.
    pub(super) fn rank(&self, cost: Cost, memory: u64) -> f64 {
        let comfortable = comfortable_bytes(
            self.positions as u64,
            if self.is_joint() { DISTANCE_BITS as usize } else { 0 },
        );
        let beyond = |bytes: u64| (cost.bytes / bytes as f64).max(1.0);
        cost.seconds
            * beyond(comfortable).powi(3)
            * if cost.fits(memory) { 1.0 } else { UNFITTING_PENALTY * beyond(memory) }
    }

    pub(super) fn hash(&self) -> Cost {
        Cost {
            seconds: self.visited * self.all_terms() * HASH_SECONDS,
            bytes: self.visited * (HASH_BYTES + HASH_WORD_BYTES * self.key_words),
            flow: Flow::default(),
        }
    }

    pub(super) fn frontier(&self) -> Cost {
        let each = FRONTIER_WORD * self.key_words
            + 2.0 * self.untabulated
            + if self.recolorings > 1.0 { FRONTIER_RECOLORING } else { 0.0 };
        let kept = if self.is_joint() { FRONTIER_JOINT_KEPT } else { FRONTIER_KEPT };
        let bytes = self.visited * 8.0 * self.key_words * kept / self.symmetries;
        self.cost(self.visited * self.all_terms() * each / self.symmetries.cbrt(), bytes)
    }

    pub(super) fn two_bit_seconds(&self, ordinals: f64) -> f64 {
        let scans: f64 =
            self.metrics.iter().map(|metric| metric.levels * ordinals / TWO_BIT_WORD).sum();
        let each = self.untabulated
            + if self.recolorings > 1.0 { TWO_BIT_RECOLORED } else { TWO_BIT_NEIGHBOUR };
        self.cost(TWO_BIT_START + scans + self.visited * self.all_terms() * each, 0.0).seconds
    }

    pub(super) fn two_bit(&self, problem: &Problem, indexing: &Indexing) -> Cost {
        let bytes = TwoBitSearch::memory(
            problem,
            indexing,
            if self.is_joint() { DISTANCE_BITS } else { 0 },
        );
        Cost {
            seconds: self.two_bit_seconds(indexing.size() as f64),
            bytes: bytes as f64,
            flow: Flow::default(),
        }
    }

    pub(super) fn piece_matrix(&self, split: &SizedSplit) -> Cost {
        let (symmetries, width) = (split.symmetries as f64, split.width as f64);
        let (rows, classes) = ((split.row_values as f64 / symmetries).ceil(), split.classes);
        let links = rows * self.terms;
        let labels = symmetries * self.recolorings;
        let maps = links.min(classes * self.terms * labels);
        let steps = classes * (self.terms + symmetries + self.recolorings - 1.0);
        // Between many classes, most steps reorder the columns as an earlier one did.
        let reorderings = steps / classes.sqrt();
        let products = maps.min(reorderings * labels);
        let reduce = if self.recolorings > 1.0 { IMAGE_RECOLORED } else { IMAGE };
        let far = if rows > CACHED_ROWS { LINK_MISS } else { 0.0 };
        let set_up = MATRIX_START
            + links * (LINK + far + (reduce + self.untabulated) * symmetries)
            + rows * ROW
            + (steps * (STEP_COLUMN + self.untabulated)
                + reorderings * REORDERING_COLUMN
                + products * PRODUCT_COLUMN)
                * width
            + maps * MAP;
        let tables = rows * ROW_BYTES
            + links * LINK_BYTES
            + classes * width * 8.0 * self.key_words
            + (reorderings + products) * (2.0 * width + MAP_BYTES);
        let building = tables
            + rows * BUILDING_ROW_BYTES
            + links * BUILDING_LINK_BYTES
            + classes * self.terms * labels * BUILDING_ROUTE_BYTES;

        let parts = ((1.0 + BAND * classes / rows) * labels.powf(MAPS_EXPONENT))
            .min(rows)
            .min(PASS_MAPS + BAND * products / self.terms / rows)
            .min(BAND);
        let padded = 64.0 * Shape::stride(split.width) as f64;
        let pull = (rows / BAND).ceil().max(self.threads)
            * (padded * cache_slowdown(padded) * (PULL_COLUMN + PULL_MAP * parts))
            + rows * PULL_ROW;
        let level = |metric: &MetricLoad| {
            metric.dense_levels * (metric.pulls() + 2.0) * pull
                + metric.levels * rows * (SPARSE_ROW + SPARSE_LINK * metric.terms)
        };
        let size = MatrixSize {
            rows: rows as u64,
            cells: (rows * width) as u64,
            plane_bytes: (rows * padded / 8.0) as u64,
            max_width: split.width,
        };
        let (levels, links) = (self.metrics.iter().map(level).sum(), self.most_terms());
        self.matrix(MatrixLoad {
            set_up,
            levels,
            tables,
            building,
            size,
            links,
            shares_powers: true,
        })
    }

    pub(super) fn slot_matrix(&self, cut: &SizedCut) -> Cost {
        let SlotSplitSize { classes, rows, columns, max_width, cells } = cut.size;
        let sums = |of: fn(f64) -> f64| {
            cut.crossings.iter().map(move |terms| terms.iter().copied().map(of).sum::<f64>())
        };
        let links = rows * sums(|ways| ways).fold(0.0, f64::max);
        let routes = sums(|ways| ways * ways).fold(0.0, f64::max);
        let set_up = MATRIX_START
            + rows * CUT_ROW
            + links * CUT_LINK
            + routes * (columns * CUT_ROUTE_COLUMN + classes * CUT_ROUTE);
        let tables = rows * CUT_ROW_BYTES
            + links * CUT_LINK_BYTES
            + columns * CUT_COLUMN_BYTES
            + routes * (columns * CUT_ROUTE_COLUMN_BYTES + classes * CUT_ROUTE_BYTES);

        let padded = cells + rows * 64.0;
        let vectors = padded / BAND + columns / 2.0;
        let pull = vectors * CUT_PULL_VECTOR * cache_slowdown(cells / rows) + rows * CUT_PULL_ROW;
        // A term that takes nothing across the cut seldom needs its columns mapped.
        let pulls = sums(|ways| if ways > 1.0 { ways + 1.0 } else { CUT_UNMAPPED_PULLS });
        let level = |(metric, pulls): (&MetricLoad, f64)| {
            metric.dense_levels * (pulls + 2.0) * pull
                + metric.levels * rows * (SPARSE_ROW + CUT_SPARSE_LINK * pulls)
        };
        let size = MatrixSize {
            rows: rows as u64,
            cells: cells as u64,
            plane_bytes: (padded / 8.0) as u64,
            max_width: max_width as usize,
        };
        let (levels, links) = (self.metrics.iter().zip(pulls).map(level).sum(), links / rows);
        self.matrix(MatrixLoad {
            set_up,
            levels,
            tables,
            building: 0.0,
            size,
            links,
            shares_powers: false,
        })
    }
}

/// Past the second-level cache, a band's two buffers slow down.
fn cache_slowdown(width: f64) -> f64 {
    (width / CACHED_WIDTH).clamp(1.0, UNCACHED_FACTOR).sqrt()
}
