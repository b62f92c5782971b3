//! Ends the work that heeds no control, by unwinding its threads.

use std::cell::RefCell;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

/// Until this is set, a check costs one load.
static IS_ANY_TRIGGERED: AtomicBool = AtomicBool::new(false);

thread_local! {
    static WATCHED: RefCell<Option<Abort>> = const { RefCell::new(None) };
}

/// Ends work that a cancelled [`Control`](crate::Control) leaves running, such as building a group.
///
/// The threads that watch it unwind as in a panic, but print nothing. So the program must be built
/// with `panic = "unwind"`, catch that, and drop any solver or scrambler that was in use.
#[derive(Clone, Debug, Default)]
pub struct Abort(Arc<AtomicBool>);

impl Abort {
    /// Makes this thread heed it. For a pool of rayon's, call this in its `start_handler`.
    ///
    /// ```
    /// # use puzzengine_model as puzzengine;
    /// let abort = puzzengine::Abort::default();
    /// let pool = rayon::ThreadPoolBuilder::new().start_handler(move |_| abort.watch()).build();
    /// ```
    pub fn watch(&self) {
        WATCHED.set(Some(self.clone()));
    }

    /// Ends the work of those threads, now and later.
    ///
    /// ```
    /// # use puzzengine_model as puzzengine;
    /// let abort = puzzengine::Abort::default();
    /// abort.clone().trigger();
    /// assert!(abort.is_triggered());
    /// ```
    pub fn trigger(&self) {
        self.0.store(true, Relaxed);
        IS_ANY_TRIGGERED.store(true, Relaxed);
    }

    /// Whether [`Self::trigger`] has been called.
    ///
    /// ```
    /// # use puzzengine_model as puzzengine;
    /// assert!(!puzzengine::Abort::default().is_triggered());
    /// ```
    pub fn is_triggered(&self) -> bool {
        self.0.load(Relaxed)
    }
}

/// For loops that may run for seconds and have no control to ask.
#[inline]
pub fn unwind_if_aborted() {
    if IS_ANY_TRIGGERED.load(Relaxed) {
        unwind_if_watched();
    }
}

#[cold]
fn unwind_if_watched() {
    if WATCHED.with_borrow(|it| it.as_ref().is_some_and(Abort::is_triggered))
        && !std::thread::panicking()
    {
        std::panic::resume_unwind(Box::new("the work was aborted"));
    }
}
