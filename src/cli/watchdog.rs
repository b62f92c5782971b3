//! Ctrl-C, `--time` and `--memory`, for the work that does not heed its control.
//!
//! Searches stop by themselves and say what they have. A stabiliser chain, a derivation of laws or
//! the reading of a file has nothing to say, so the program is ended under it.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::{LazyLock, Mutex};
use std::time::{Duration, Instant};

use puzzengine::{Control, Error, ErrorKind};

use super::common::Common;
use super::failure::Failure;
use super::{allocator, output, progress};

/// How long work that has been told to stop may take to say what it has.
const GRACE: Duration = Duration::from_secs(2);
const FIRST_SOLUTION: Duration = Duration::from_secs(30);
const TICK: Duration = Duration::from_millis(20);

/// Every control of the command is made from this one, so Ctrl-C cancels them all.
static ROOT: LazyLock<Control> = LazyLock::new(|| Control::default().with_listener(progress::show));
static IS_CAUGHT: AtomicBool = AtomicBool::new(false);
/// When the program is ended, if it is still running then.
static END: Mutex<Option<Instant>> = Mutex::new(None);
static IS_WATCHED: std::sync::Once = std::sync::Once::new();

pub(super) fn control() -> Control {
    ROOT.clone()
}

pub(super) fn start(common: &Common) {
    // If this fails, Ctrl-C ends the program in the system's own way.
    let _ = ctrlc::set_handler(|| {
        if was_interrupted() || !IS_CAUGHT.load(SeqCst) || progress::is_waiting() {
            progress::clear();
            output::try_print_unfinished();
            std::process::exit(Failure::Interrupted.report().into());
        }
        ROOT.cancel();
        end_in(Some(GRACE));
    });
    allocator::limit_resident(common.memory);
    if common.time.is_some() || common.memory.is_some() || progress::is_shown() {
        end_in(common.time);
    }
}

/// From now on the first Ctrl-C only cancels the work. A second one ends the program.
pub(super) fn catch_interrupt() {
    IS_CAUGHT.store(true, SeqCst);
}

pub(super) fn was_interrupted() -> bool {
    ROOT.is_cancelled()
}

/// For work that stops by itself when the time is up, and then needs a moment to answer.
pub(super) fn allow_grace() {
    postpone(GRACE);
}

/// For a solver that owes an answer however short the time, and must build tables for that.
pub(super) fn allow_first_solution() {
    postpone(FIRST_SOLUTION);
}

fn postpone(by: Duration) {
    let mut end = END.lock().expect("no thread has panicked");
    *end = end.and_then(|end| end.checked_add(by));
}

/// For a batch, in which the time is that of each line.
pub(super) fn forget_time() {
    END.lock().expect("no thread has panicked").take_if(|_| !was_interrupted());
}

fn end_in(time: Option<Duration>) {
    *END.lock().expect("no thread has panicked") =
        time.and_then(|it| Instant::now().checked_add(it));
    // Without the thread, the searches still keep to their limits.
    IS_WATCHED.call_once(|| drop(std::thread::Builder::new().stack_size(1 << 18).spawn(watch)));
}

fn watch() {
    loop {
        std::thread::sleep(TICK);
        allocator::check_resident(0);
        progress::tick();
        if END.lock().expect("no thread has panicked").is_some_and(|end| end <= Instant::now()) {
            // What is being written is finished first.
            let mut writing = output::last_word();
            progress::clear();
            output::print_unfinished(&mut writing);
            let failure = match was_interrupted() {
                true => Failure::Interrupted,
                false => {
                    Error::new(ErrorKind::Time, "the time is up; a larger `--time` allows more")
                        .into()
                }
            };
            std::process::exit(failure.report().into());
        }
    }
}
