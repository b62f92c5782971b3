//! The engines, behind one interface.

#[cfg(feature = "testing")]
pub mod agreement;
mod census;
mod dijkstra;
mod engine;
mod frontier;
mod hash;
mod journal;
mod keyed;
mod least;
mod matrix;
mod storage;
mod tally;
mod tree;
mod two_bit;
mod two_way;

pub use census::Census;
pub use dijkstra::DijkstraSearch;
pub use engine::{Search, TableSearch};
pub use frontier::FrontierSearch;
pub use hash::HashSearch;
pub(crate) use journal::Journal;
pub use keyed::{KeyedSearch, KeyedTables, Levels, USUAL_POSITIONS};
pub(crate) use least::Least;
pub(crate) use matrix::parts as kernel;
pub(crate) use matrix::{
    LIST_DENSITY, MatrixSearch, MatrixSize, Planes, Spreading, StreamSize, StreamedSearch,
    comfortable_bytes, power_families,
};
pub use matrix::{Puller, Streaming, VectorPath};
#[cfg(feature = "testing")]
pub use matrix::{
    assert_ranks_stop_together, assert_sheets_agree, assert_splits_agree, assert_streams_agree,
};
pub use storage::Storage;
pub use tree::TreeSearch;
pub use two_bit::TwoBitSearch;
pub use two_way::is_two_way;
