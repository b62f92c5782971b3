//! The memory that a search may use.

use std::path::Path;

use sysinfo::System;

use super::cgroup;

/// What the program holds besides its search: code, the puzzle and its group.
const BASE_BYTES: u64 = 19 << 20;
const BYTES_PER_THREAD: u64 = 256 << 10;
/// Enough for the first few levels of anything.
const LEAST_SEARCH_BYTES: u64 = 256 << 10;
/// What a machine that tells nothing is taken to have.
const ASSUMED_BYTES: u64 = 2 << 30;

/// The bytes of a machine or of a control group.
#[derive(Clone, Copy)]
pub(super) struct Supply {
    pub total: u64,
    pub available: u64,
}

/// The bytes that are left for an engine, given the user's `limit` for the process. So many
/// `neighbours` share the machine's default.
pub(super) fn room(limit: Option<u64>, neighbours: usize) -> u64 {
    for_engine(shared_memory(limit, neighbours))
}

/// The same for a plan, whose `limit` may be that of another machine.
pub fn planned_memory(limit: Option<u64>) -> u64 {
    limit.map_or_else(|| room(None, 1), for_engine)
}

/// The limit that leaves `bytes` for an engine, with a few threads.
pub fn limit_for(bytes: u64) -> u64 {
    bytes.saturating_add(BASE_BYTES + 4 * BYTES_PER_THREAD)
}

fn for_engine(limit: u64) -> u64 {
    limit.saturating_sub(base_bytes()).max(LEAST_SEARCH_BYTES)
}

/// What this process needs besides an engine.
pub fn base_bytes() -> u64 {
    BASE_BYTES + BYTES_PER_THREAD * rayon::current_num_threads() as u64
}

pub(super) fn shared_memory(limit: Option<u64>, neighbours: usize) -> u64 {
    let default = || {
        let supplies = cgroup::supplies(Path::new("/")).into_iter();
        supplies.map(Supply::share).fold(Supply::of_machine().share(), u64::min) / neighbours as u64
    };
    // A user may count on swap, but nothing gets past `ulimit`. That counts what is only reserved
    // too, hence the margin.
    limit.unwrap_or_else(default).min(addresses().map_or(u64::MAX, three_quarters))
}

fn three_quarters(bytes: u64) -> u64 {
    bytes / 4 * 3
}

impl Supply {
    /// What a process takes unasked.
    fn share(self) -> u64 {
        three_quarters(self.total).min(self.available)
    }

    fn of_machine() -> Self {
        let mut system = System::new();
        system.refresh_memory();
        Self::reported(system.total_memory(), system.available_memory())
    }

    /// sysinfo gives 0 for what it could not find out, as where there is no `/proc`.
    fn reported(total: u64, available: u64) -> Self {
        let total = if total > 0 { total } else { installed().unwrap_or(ASSUMED_BYTES) };
        Self { total, available: if available > 0 { available } else { total / 2 } }
    }
}

/// The machine's memory, by a system call that needs no `/proc`.
fn installed() -> Option<u64> {
    cfg_select! {
        target_os = "linux" => {
            let machine = rustix::system::sysinfo();
            (machine.totalram as u64).checked_mul(machine.mem_unit.into()).filter(|&it| it > 0)
        }
        _ => None,
    }
}

/// What `ulimit -v` and `ulimit -d` leave, after libraries and stacks that count against them
/// without being in memory.
#[cfg(unix)]
fn addresses() -> Option<u64> {
    use rustix::process::{Resource, getrlimit};

    // Places in the line of proc_pid_statm(5).
    const MAPPED: usize = 0;
    const RESIDENT: usize = 1;
    const DATA: usize = 5;
    let left = |resource, counted: usize| {
        let limit = getrlimit(resource).current?;
        let figures = std::fs::read_to_string("/proc/self/statm").unwrap_or_default();
        let pages = |place| figures.split(' ').nth(place).and_then(|it| it.parse().ok());
        let idle = pages(counted).unwrap_or(0u64).saturating_sub(pages(RESIDENT).unwrap_or(0));
        Some(limit.saturating_sub(idle * rustix::param::page_size() as u64))
    };
    [left(Resource::As, MAPPED), left(Resource::Data, DATA)].into_iter().flatten().min()
}

#[cfg(not(unix))]
fn addresses() -> Option<u64> {
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_default_is_three_quarters_and_no_more_than_is_available() {
        assert_eq!(Supply::reported(8000, 7000).share(), 6000);
        assert_eq!(Supply::reported(8000, 1000).share(), 1000);
    }

    #[test]
    fn a_figure_of_0_is_not_believed() {
        assert_eq!(Supply::reported(8000, 0).share(), 4000);
        assert!(Supply::reported(0, 0).share() > 100 << 20);
    }
}
