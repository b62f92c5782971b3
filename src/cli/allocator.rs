//! The heap, which ends the program with the exit code for a resource when it runs out, or would
//! pass `--memory`.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::io::{Write, stderr};
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use super::failure::{OUT_OF_RESOURCES, is_json};

/// The program itself takes over half of this, so all but searches may take it whatever `--memory` says.
const LEAST_LIMIT: u64 = 32 << 20;
/// The heap and the stacks, once a puzzle of a usual size has been read, at most.
const USUAL_BYTES: u64 = 4 << 20;
/// The code for which a search leaves room. Linux may bring nearly all code into memory, run or not.
const USUAL_CODE_BYTES: u64 = 12 << 20;
/// Places in the line of proc_pid_statm(5): all that is in memory, the part that is from files, and
/// the size of the code.
const RESIDENT: usize = 1;
const SHARED: usize = 2;
const CODE: usize = 3;
/// A thread asks the system what the process holds each time that it has taken its share of what
/// was left, or at least so much.
const CHECKED_BYTES: usize = 64 << 10;
/// The system's allocator takes up to this much more for a block, which is most of a small one.
const BLOCK_BYTES: usize = 32;
/// This is kept free for what grows between two checks: code that is paged in, and blocks that were
/// granted earlier and are only now filled.
const RESERVE_BYTES: u64 = 1 << 20;

/// The bytes of `--memory`, or 0.
static LIMIT: AtomicU64 = AtomicU64::new(0);
/// What this build has in code beyond the usual.
static MORE_CODE: AtomicU64 = AtomicU64::new(0);
/// What counts against the limit though another process holds it.
static ELSEWHERE: AtomicU64 = AtomicU64::new(0);
/// The parts into which what is left is shared out. Mapped tables grow unseen, hence several each.
static SHARES: AtomicU64 = AtomicU64::new(1);
const SHARES_PER_THREAD: u64 = 16;

thread_local! {
    static ALLOWANCE: Cell<usize> = const { Cell::new(0) };
}

/// The system's allocator. Rust's own answer to a refusal is to abort, which looks like a crash.
pub struct Allocator;

// SAFETY: each call goes to the system's allocator unchanged, and none unwinds.
unsafe impl GlobalAlloc for Allocator {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        count(layout.size() + BLOCK_BYTES);
        // SAFETY: the caller's promises are the same.
        granted(unsafe { System.alloc(layout) })
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        count(layout.size() + BLOCK_BYTES);
        // SAFETY: the caller's promises are the same.
        granted(unsafe { System.alloc_zeroed(layout) })
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        count(size.saturating_sub(layout.size()));
        // SAFETY: the caller's promises are the same.
        granted(unsafe { System.realloc(block, layout, size) })
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: the caller's promises are the same.
        unsafe { System.dealloc(block, layout) }
    }
}

#[inline]
fn granted(block: *mut u8) -> *mut u8 {
    if block.is_null() {
        run_out(
            "the system refuses more memory; raise its limit, such as `ulimit -v`, or give a \
             smaller `--memory` or fewer `--threads`",
        );
    }
    block
}

/// Holds the process to `bytes` as the system sees it. Only Linux tells that without allocating.
pub(super) fn limit_resident(bytes: Option<u64>) {
    SHARES.store(SHARES_PER_THREAD * rayon::current_num_threads() as u64, Relaxed);
    let code = bytes.and_then(|_| held(CODE)).unwrap_or(0);
    MORE_CODE.store(code.saturating_sub(USUAL_CODE_BYTES), Relaxed);
    LIMIT.store(bytes.unwrap_or(0), Relaxed);
}

/// For a trial: so many `bytes` are held by the process that asked for it.
pub(super) fn share_limit(bytes: u64) {
    ELSEWHERE.store(bytes, Relaxed);
}

/// The heap in use and the stacks.
pub(super) fn own_bytes() -> u64 {
    trim();
    held(RESIDENT).zip(held(SHARED)).map_or(0, |(resident, shared)| resident.saturating_sub(shared))
}

fn trim() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: it only hands free pages back to the system.
    unsafe {
        libc::malloc_trim(0)
    };
}

/// What the process already holds beyond the usual, as after reading a large puzzle, if it has a
/// limit. It is rounded, so that the same command makes the same plan.
pub(super) fn excess() -> u64 {
    if LIMIT.load(Relaxed) <= LEAST_LIMIT {
        return 0;
    }
    held(RESIDENT).zip(held(SHARED)).map_or(0, |(resident, shared)| {
        let own = resident.saturating_sub(shared);
        own.saturating_sub(USUAL_BYTES).next_multiple_of(USUAL_BYTES) + MORE_CODE.load(Relaxed)
    })
}

#[inline]
fn count(bytes: usize) {
    if LIMIT.load(Relaxed) > 0 {
        match ALLOWANCE.get().checked_sub(bytes) {
            Some(left) => ALLOWANCE.set(left),
            None => check_resident(bytes),
        }
    }
}

/// Ends the program if so many `more` bytes would take it past its limit.
pub(super) fn check_resident(more: usize) {
    let Some(limit) = Some(LIMIT.load(Relaxed)).filter(|&limit| limit > 0) else { return };
    let limit = limit.max(LEAST_LIMIT + MORE_CODE.load(Relaxed));
    let wanted = more as u64 + RESERVE_BYTES + ELSEWHERE.load(Relaxed);
    let find_left = || limit.checked_sub(held(RESIDENT).unwrap_or(0) + wanted);
    // Reading the figure must not come back here.
    ALLOWANCE.set(CHECKED_BYTES);
    let left = find_left().or_else(|| {
        trim();
        find_left()
    });
    let Some(left) = left else { run_out("the memory is full; a larger `--memory` allows more") };
    ALLOWANCE.set(CHECKED_BYTES.max((left / SHARES.load(Relaxed)) as usize));
}

/// A figure of proc_pid_statm(5), in bytes.
#[cfg_attr(not(target_os = "linux"), allow(unused_variables))]
fn held(place: usize) -> Option<u64> {
    cfg_select! {
        target_os = "linux" => {
            let (mut file, mut line) = (std::fs::File::open("/proc/self/statm").ok()?, [0; 128]);
            let length = std::io::Read::read(&mut file, &mut line).ok()?;
            let pages: u64 = str::from_utf8(&line[..length]).ok()?.split(' ').nth(place)?.parse().ok()?;
            Some(pages * rustix::param::page_size() as u64)
        }
        _ => None,
    }
}

/// `message` needs no escapes in JSON. Nothing here allocates.
#[cold]
fn run_out(message: &str) -> ! {
    // The lock is kept, so that of several threads only one speaks.
    let mut out = stderr().lock();
    let _ = match is_json() {
        true => writeln!(
            out,
            r#"{{"error":{{"diagnostics":[],"kind":"memory","message":"{message}"}}}}"#
        ),
        false => writeln!(out, "error: {message}"),
    };
    // SAFETY: it has no conditions. `exit` would run destructors, which may allocate.
    unsafe { libc::_exit(OUT_OF_RESOURCES.into()) }
}

/// glibc reserves 64 MiB of addresses for each thread's arena, and `ulimit -v` counts them all.
/// This keeps those to a sixteenth of the limit. It must come before any thread starts.
pub(super) fn limit_arenas() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    if let Some(limit) = rustix::process::getrlimit(rustix::process::Resource::As).current {
        const ARENA_BYTES: u64 = 64 << 20;
        let arenas = i32::try_from(1 + limit / 16 / ARENA_BYTES).unwrap_or(i32::MAX);
        // SAFETY: it only sets a number.
        unsafe { libc::mallopt(libc::M_ARENA_MAX, arenas) };
    }
}
