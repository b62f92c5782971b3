//! The ranks that `mpirun` or `srun` has started.

use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering};

use mpi::Threading;
use mpi::environment::Universe;
use mpi::point_to_point::send_receive_into;
use mpi::traits::{Communicator, Equivalence};

use super::{Exchange, StorageError};

/// Dropping this waits for the other ranks to end too.
pub struct Mpi {
    /// The lock keeps calls from different threads apart.
    universe: Mutex<Universe>,
    rank: usize,
    ranks: usize,
    neighbours: usize,
    sent_bytes: AtomicU64,
}

impl Mpi {
    pub fn start() -> Result<Self, StorageError> {
        let started = mpi::initialize_with_threading(Threading::Serialized);
        let (universe, _) = started
            .filter(|&(_, provided)| provided >= Threading::Serialized)
            .ok_or_else(|| {
                StorageError::Failed(
                    "this MPI library does not allow threads; use one with MPI_THREAD_SERIALIZED"
                        .into(),
                )
            })?;
        let world = universe.world();
        let [rank, ranks, neighbours] = [world.rank(), world.size(), world.split_shared(0).size()]
            .map(|number| number as usize);
        Ok(Self {
            universe: Mutex::new(universe),
            rank,
            ranks,
            neighbours,
            sent_bytes: AtomicU64::new(0),
        })
    }

    /// Ends every rank at once, for a failure that the others know nothing of.
    pub fn abort(code: i32) -> ! {
        mpi::topology::SimpleCommunicator::world().abort(code)
    }
}

impl Exchange for Mpi {
    fn rank(&self) -> usize {
        self.rank
    }

    fn ranks(&self) -> usize {
        self.ranks
    }

    fn neighbours(&self) -> usize {
        self.neighbours
    }

    fn sent_bytes(&self) -> u64 {
        self.sent_bytes.load(Ordering::Relaxed)
    }

    fn shift(&self, ahead: usize, sent: &[u64], received: &mut [u64]) -> usize {
        self.sent_bytes.fetch_add(size_of_val(sent) as u64, Ordering::Relaxed);
        let universe = self.universe.lock().expect("no thread has panicked");
        let world = universe.world();
        let [to, from] = [ahead, self.ranks - ahead]
            .map(|places| world.process_at_rank(((self.rank + places) % self.ranks) as i32));
        send_receive_into(sent, &to, received, &from).count(u64::equivalent_datatype()) as usize
    }
}
