//! Where bits live: in memory, in files and on other ranks.

mod at_offset;
mod cache;
mod checkpoint;
mod error;
mod exchange;
mod fingerprint;
mod layer;
mod level_files;
mod lock;
#[cfg(feature = "mpi")]
mod mpi;
mod shared;
mod volume;
mod words;

#[cfg(feature = "mpi")]
pub use self::mpi::Mpi;
pub use cache::{Cache, Label, Listed};
pub use checkpoint::{Checkpoint, Identity, NUMBERING};
pub use error::StorageError;
pub(crate) use error::sync;
#[cfg(feature = "testing")]
pub use exchange::on_ranks;
pub use exchange::{Alone, Exchange};
pub use fingerprint::{Encode, fingerprint};
pub use layer::{Layer, LayerWriter};
pub use level_files::{LevelFiles, LevelId, Unfinished};
pub use shared::SharedWords;
pub use volume::{Volume, free_bytes};
pub use words::{Words, prefetch, prefetch_beyond};
