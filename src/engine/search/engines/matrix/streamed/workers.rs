//! Shares out work among threads that each have buffers of their own.

use std::sync::atomic::{AtomicUsize, Ordering};

use puzzengine_model::Stop;
use puzzengine_model::lean::par_map;

/// Gives each of `0..count` to one of `workers`, in rising order, so that files are read and
/// written nearly in sequence.
pub(super) fn share_out<H: Send>(
    workers: &mut [H],
    count: usize,
    work: impl Fn(&mut H, usize) -> Result<(), Stop> + Sync,
) -> Result<(), Stop> {
    let next = AtomicUsize::new(0);
    let needed = workers.len().min(count);
    let outcomes = par_map(&mut workers[..needed], |worker| {
        let indices = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
        let done =
            indices.take_while(|&index| index < count).try_for_each(|index| work(worker, index));
        done.inspect_err(|_| next.store(count, Ordering::Relaxed))
    });
    outcomes.into_iter().collect()
}
