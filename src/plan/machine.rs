//! The memory that a search may use.

use sysinfo::System;

/// What the program holds besides its search: code, the puzzle and its group.
const BASE_BYTES: u64 = 15 << 20;
const BYTES_PER_THREAD: u64 = 256 << 10;
/// Enough for the first few levels of anything.
const LEAST_SEARCH_BYTES: u64 = 256 << 10;

/// The bytes left for an engine when the process may hold `limit`: by default three quarters of
/// what the machine or its container has, and no more than is available.
pub(crate) fn search_memory(limit: Option<u64>) -> u64 {
    rank_memory(limit, 1)
}

/// The limit that leaves `bytes` for an engine, with a few threads.
pub(crate) fn limit_for(bytes: u64) -> u64 {
    bytes.saturating_add(BASE_BYTES + 4 * BYTES_PER_THREAD)
}

/// The same as [`search_memory`] for one of so many `neighbours`, which share the machine's default.
pub(crate) fn rank_memory(limit: Option<u64>, neighbours: usize) -> u64 {
    let limit = limit.unwrap_or_else(|| {
        let mut system = System::new();
        system.refresh_memory();
        let total =
            system.cgroup_limits().map_or(system.total_memory(), |limits| limits.total_memory);
        (total / 4 * 3).min(system.available_memory()) / neighbours as u64
    });
    let base = BASE_BYTES + BYTES_PER_THREAD * rayon::current_num_threads() as u64;
    limit.saturating_sub(base).max(LEAST_SEARCH_BYTES)
}
