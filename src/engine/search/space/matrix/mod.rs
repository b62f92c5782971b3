//! Positions as the cells of a matrix on which a move is a choice of row and a map of columns.
//!
//! There are two ways to get one: by what is seen of the pieces ([`PieceSplit`]), and by cutting
//! the slots in two ([`SlotSplit`]). The search knows only the [`Matrix`] that either gives.

mod classes;
mod column_maps;
mod links;
mod piece_matrix;
mod piece_split;
mod rows;
mod shape;
mod slot_matrix;
mod slot_split;
mod view;

pub use column_maps::{ColumnMap, ColumnMaps, MapId};
pub use links::{Link, Links, likeness};
pub use piece_split::{PieceSplit, TwistShare};
pub use shape::{Cell, MAX_WIDTH, Row, Shape, TILE_COLUMNS};
pub use slot_split::{SlotSplit, SlotSplitSize};
pub use view::Views;

use itertools::Itertools;
use puzzengine_model::lean::LeanSorted;
use puzzengine_model::{Piece, Position, Slot, Stop, Transformation};
use rustc_hash::FxHashMap;

use crate::space::Symmetry;
use crate::store::fingerprint;

/// The positions of a reduced puzzle as cells, and its terms as links between rows.
pub struct Matrix<'a> {
    pub shape: Shape,
    /// For each row, the number of rows that it stands for under symmetry.
    pub weights: Vec<u16>,
    /// Cell `c` of a row is one term away from cell `map[c]` of each of its links' sources.
    pub links: Links,
    /// For each metric, which of a row's links are its own.
    pub metric_links: Vec<Vec<usize>>,
    pub maps: ColumnMaps,
    /// The symmetries that relate the rows that are left out to those that are kept. The identity
    /// is first.
    pub symmetries: Vec<&'a Symmetry>,
    /// Where each term has one link: for each link, the symmetry that was applied after the term.
    pub link_symmetries: Option<Vec<u8>>,
    /// Whether every cell is a position that can be reached.
    pub exact: bool,
    pub numbering: Box<dyn Numbering + 'a>,
}

/// Which position a cell is.
pub trait Numbering: Sync {
    /// The cell of `position`, or of a symmetric one.
    fn cell(&self, position: &Position) -> Option<Cell>;

    /// What `cell` has in `slot`, with interchangeable colors as they fall.
    fn piece(&self, cell: Cell, slot: Slot) -> Piece;

    /// What every cell of `row` has in `slot`, if the row settles that.
    fn row_piece(&self, row: Row, slot: Slot) -> Option<Piece>;

    /// The memory that the numbering holds.
    fn bytes(&self) -> u64;
}

/// Why a matrix was not built.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NoMatrix {
    Stopped(Stop),
    /// The rows and columns do not multiply out to the count from the group: a fault in this
    /// program.
    Miscounted,
}

impl From<Stop> for NoMatrix {
    fn from(stop: Stop) -> Self {
        Self::Stopped(stop)
    }
}

impl Matrix<'_> {
    /// The memory that the matrix holds, which is without any plane of bits.
    pub fn bytes(&self) -> u64 {
        let symmetries = self.link_symmetries.as_ref().map_or(0, Vec::len);
        let own = (self.weights.len() * size_of::<u16>() + symmetries) as u64;
        own + self.shape.bytes() + self.links.bytes() + self.maps.bytes() + self.numbering.bytes()
    }

    /// Gives back the memory of the links, for a search that has made its own tables of them.
    pub fn forget_links(&mut self) {
        if let Some(none) = Links::new(0, self.links.per_row()) {
            (self.links, self.link_symmetries) = (none, None);
        }
    }

    /// Tells apart matrices whose cells do not mean the same.
    pub fn fingerprint(&self) -> u128 {
        let maps =
            (0..self.maps.len() as u32).map(|id| fingerprint(self.maps.get(MapId(id)).sources()));
        let runs = self.shape.runs().collect_vec();
        fingerprint((runs, &self.weights, self.links.words(), maps.collect_vec()))
    }
}

/// The terms of all metrics, each once, and which of them each metric has. Those of a shorter
/// metric come first, since rows are ordered to suit the first links best.
fn distinct_terms(metrics: &[Vec<Transformation>]) -> (Vec<Transformation>, Vec<Vec<usize>>) {
    let terms =
        metrics.iter().lean_sorted_by_key(|terms| terms.len()).flatten().unique().collect_vec();
    let numbers: FxHashMap<&Transformation, usize> = terms.iter().copied().zip(0..).collect();
    let of_metrics =
        metrics.iter().map(|own| own.iter().map(|term| numbers[term]).collect()).collect();
    (terms.into_iter().cloned().collect(), of_metrics)
}
