//! How a caller limits, watches and stops long work.

mod abort;
mod cgroup;
mod event;
mod machine;

use std::fmt;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

pub use abort::{Abort, unwind_if_aborted};
pub use event::{Activity, Event};
pub use machine::{base_bytes, limit_for, planned_memory};

/// A meter tells of so many parts of its work.
const METER_PARTS: usize = 1000;

type Listener = Arc<dyn Fn(&Event) + Send + Sync>;

/// Limits the memory and the time of long work, cancels it, and hears how far it is. A clone
/// cancels the same work, so another thread can hold one.
#[derive(Clone, Default)]
pub struct Control {
    memory: Option<u64>,
    /// What `memory` leaves for an engine. Asking the machine takes time, so it is asked once.
    room: OnceLock<u64>,
    deadline: Option<Instant>,
    is_cancelled: Arc<AtomicBool>,
    listener: Option<Listener>,
}

/// Why work ended early.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, thiserror::Error)]
pub enum Stop {
    #[error("the memory is full; a larger `--memory` allows more")]
    OutOfMemory,
    #[error("the time is up; a larger `--time` allows more")]
    OutOfTime,
    #[error("the work was cancelled")]
    Cancelled,
    /// A file or another rank has failed. The search's storage has the reason.
    #[error("the storage of a search has failed")]
    Storage,
}

/// Counts the tasks of an activity.
pub struct Meter<'a> {
    control: &'a Control,
    activity: Activity,
    tasks: usize,
    done: AtomicUsize,
}

impl Control {
    /// The most bytes that the process may hold. By default that is three quarters of what the
    /// system allows it.
    ///
    /// ```
    /// # use puzzengine_model as puzzengine;
    /// let control = puzzengine::Control::default().with_memory(500 << 20);
    /// assert_eq!(control.memory(), Some(500 << 20));
    /// ```
    #[must_use]
    pub fn with_memory(self, bytes: u64) -> Self {
        Self { memory: Some(bytes), room: OnceLock::new(), ..self }
    }

    /// Work stops once so much time has passed from now, or earlier if it already had a limit.
    ///
    /// ```
    /// # use std::time::Duration;
    /// # use puzzengine_model as puzzengine;
    /// let control = puzzengine::Control::default().with_time(Duration::ZERO);
    /// assert_eq!(control.time_left(), Some(Duration::ZERO));
    /// ```
    #[must_use]
    pub fn with_time(self, time: Duration) -> Self {
        let deadlines = self.deadline.into_iter().chain(Instant::now().checked_add(time));
        Self { deadline: deadlines.min(), ..self }
    }

    /// `listener` hears of progress and of warnings. Any thread may call it.
    ///
    /// ```
    /// # use puzzengine_model as puzzengine;
    /// let control = puzzengine::Control::default().with_listener(|event| eprintln!("{event}"));
    /// ```
    #[must_use]
    pub fn with_listener(self, listener: impl Fn(&Event) + Send + Sync + 'static) -> Self {
        Self { listener: Some(Arc::new(listener)), ..self }
    }

    /// Stops all work, now and later, that has this control or a clone of it.
    ///
    /// ```
    /// # use puzzengine_model as puzzengine;
    /// let control = puzzengine::Control::default();
    /// control.clone().cancel();
    /// assert!(control.is_cancelled());
    /// ```
    pub fn cancel(&self) {
        self.is_cancelled.store(true, Relaxed);
    }

    /// Whether [`Self::cancel`] has been called.
    ///
    /// ```
    /// # use puzzengine_model::*;
    /// assert!(!Control::default().is_cancelled());
    /// ```
    pub fn is_cancelled(&self) -> bool {
        self.is_cancelled.load(Relaxed)
    }

    /// What [`Self::with_memory`] has set.
    ///
    /// ```
    /// # use puzzengine_model::*;
    /// assert_eq!(Control::default().memory(), None);
    /// ```
    pub fn memory(&self) -> Option<u64> {
        self.memory
    }

    /// What is left of the time that [`Self::with_time`] has set.
    ///
    /// ```
    /// # use puzzengine_model::*;
    /// assert_eq!(Control::default().time_left(), None);
    /// ```
    pub fn time_left(&self) -> Option<Duration> {
        self.deadline.map(|deadline| deadline.saturating_duration_since(Instant::now()))
    }
}

/// The engines' side.
#[doc(hidden)]
impl Control {
    /// Engines ask this often enough to stop within a moment.
    #[inline]
    pub fn go_on(&self) -> Result<(), Stop> {
        if self.is_cancelled.load(Relaxed) {
            Err(Stop::Cancelled)
        } else if self.deadline.is_some_and(|deadline| deadline <= Instant::now()) {
            Err(Stop::OutOfTime)
        } else {
            Ok(())
        }
    }

    /// Whether to go on to hold `bytes` in all.
    pub fn hold(&self, bytes: u64) -> Result<(), Stop> {
        self.go_on()?;
        if bytes > self.room() { Err(Stop::OutOfMemory) } else { Ok(()) }
    }

    /// The bytes that an engine may hold at any one time.
    pub fn room(&self) -> u64 {
        *self.room.get_or_init(|| machine::room(self.memory, 1))
    }

    /// The same for one of so many processes on this machine.
    pub fn room_among(&self, processes: usize) -> u64 {
        if processes > 1 { machine::room(self.memory, processes) } else { self.room() }
    }

    /// The bytes that the whole process may hold.
    pub fn process_bytes(&self) -> u64 {
        machine::shared_memory(self.memory, 1)
    }

    pub fn with_room(&self, bytes: u64) -> Self {
        Self { room: bytes.into(), ..self.clone() }
    }

    /// For work that goes on while `bytes` are held.
    pub fn less(&self, bytes: u64) -> Self {
        self.with_room(self.room().saturating_sub(bytes))
    }

    /// For work that is done even if the time is up.
    pub fn untimed(&self) -> Self {
        Self { deadline: None, ..self.clone() }
    }

    pub fn tell(&self, event: &Event) {
        self.listener.iter().for_each(|listener| listener(event));
    }

    /// `share`, from 0 to 1, of `activity` is done.
    pub fn report(&self, activity: Activity, share: f64) {
        self.tell(&Event::Progress { activity, share });
    }

    pub fn warn(&self, warning: String) {
        self.tell(&Event::Warning(warning));
    }

    pub fn meter(&self, activity: Activity, tasks: usize) -> Meter<'_> {
        self.report(activity.clone(), 0.0);
        Meter { control: self, activity, tasks, done: AtomicUsize::new(0) }
    }
}

impl Meter<'_> {
    /// Notes that a task is done.
    pub fn tick(&self) {
        let done = self.done.fetch_add(1, Relaxed) + 1;
        if done.is_multiple_of(self.tasks / METER_PARTS + 1) {
            self.control.report(self.activity.clone(), done as f64 / self.tasks as f64);
        }
    }
}

impl fmt::Debug for Control {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_struct("Control")
            .field("memory", &self.memory)
            .field("time_left", &self.time_left())
            .field("is_cancelled", &self.is_cancelled())
            .finish_non_exhaustive()
    }
}
