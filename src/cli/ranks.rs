//! The processes that a launcher, such as `mpirun` or `srun`, has started for one search.

use puzzengine::Ranks;

use super::failure::Failure;
use super::output::note;

/// Where Open MPI, MPICH, MVAPICH and `srun` give the number of processes. Slurm comes last, since
/// the others start their daemons with it. `SLURM_NTASKS` is of no use: a batch script has it too.
const SIZES: [&str; 4] =
    ["OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "MV2_COMM_WORLD_SIZE", "SLURM_STEP_NUM_TASKS"];
/// Where a launcher that gives no number tells a process its place.
const PLACES: [&str; 3] = ["PMIX_RANK", "PMI_RANK", "SLURM_PROCID"];

/// Gives `work` the ranks that were started, unless it is to be done `alone`. If it fails on one, all end.
pub(super) fn with_ranks(
    alone: bool,
    quiet: bool,
    work: impl FnOnce(&Ranks) -> Result<(), Failure>,
) -> Result<(), Failure> {
    if alone {
        return work(&Ranks::alone());
    }
    #[cfg(feature = "mpi")]
    if SIZES[..3].iter().chain(&PLACES[..2]).any(|name| number(name).is_some()) {
        return with_mpi(work);
    }
    refuse_company()?;
    // PMIx does not tell the first process whether there are more. Any others have refused.
    if !quiet && size().is_none() && number("PMIX_RANK").is_some() {
        note(&format!("warning: this process searches alone, since {OBSTACLE}"));
    }
    work(&Ranks::alone())
}

#[cfg(feature = "mpi")]
fn with_mpi(work: impl FnOnce(&Ranks) -> Result<(), Failure>) -> Result<(), Failure> {
    let ranks = Ranks::start()?;
    if ranks.count() == 1 {
        // An MPI library that does not know the launcher makes each process a world of its own.
        return refuse_company().and_then(|()| work(&ranks));
    }
    // MPI's own memory comes on top of `--memory`.
    super::allocator::limit_resident(None);
    super::failure::end_on_panic(Ranks::abort);
    match work(&ranks) {
        // The ranks agree on an interrupt, so they end together.
        done @ (Ok(()) | Err(Failure::Interrupted)) => done,
        Err(failure) => {
            // Most failures are those of all ranks, and the first one says it for all.
            if ranks.rank() > 0 {
                std::thread::sleep(std::time::Duration::from_secs(5));
            }
            Ranks::abort(failure.report().into())
        }
    }
}

const OBSTACLE: &str = if cfg!(feature = "mpi") {
    "MPI does not join the processes; use this MPI library's own launcher, or `srun --mpi=pmix`"
} else {
    "this build has no MPI; build with `--features mpi`"
};

/// For a process that has no other ranks. Its fellows would each repeat its work, in its folders.
fn refuse_company() -> Result<(), Failure> {
    let evidence = match size() {
        Some(size) => Some(size).filter(|&(_, size)| size > 1),
        None => PLACES.into_iter().filter_map(number).find(|&(_, place)| place > 0),
    };
    let Some((name, value)) = evidence else { return Ok(()) };
    Err(Failure::usage(format!(
        "a launcher has started several processes ({name}={value}), but {OBSTACLE}. Or start only \
         one, or give `--alone` if each has a search of its own"
    )))
}

fn size() -> Option<(&'static str, u64)> {
    SIZES.into_iter().find_map(number)
}

fn number(name: &'static str) -> Option<(&'static str, u64)> {
    Some((name, std::env::var(name).ok()?.trim().parse().ok()?))
}
