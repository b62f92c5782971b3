//! Work on other threads, while the calling one waits in Python and so can take Ctrl-C.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Condvar, Mutex, PoisonError};

use puzzengine::{Abort, Error, ErrorKind};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::control::{Control, duration, locked};

/// That of the command's main thread on Linux.
const STACK_BYTES: usize = 8 << 20;
/// Further pools end with their jobs.
const MAX_IDLE_POOLS: usize = 8;

/// Only a thread that holds the interpreter takes this, so a fork never copies it locked.
static IDLE: Mutex<Vec<Pool>> = Mutex::new(Vec::new());

/// Each job has one to itself. In a shared pool, a thread that waits for part of a short job might
/// take up a long one meanwhile.
struct Pool {
    threads: ThreadPool,
    asked_threads: usize,
    abort: Abort,
    /// A forked child has none of its parent's threads.
    process: u32,
}

type Conversion = Box<dyn FnOnce(Python) -> PyResult<Py<PyAny>> + Send>;
type Outcome = (Mutex<Option<Result<Conversion, Error>>>, Condvar);

#[pyclass(frozen, generic, module = "puzzengine._native")]
pub struct Job {
    outcome: Arc<Outcome>,
    pool: Mutex<Option<Pool>>,
}

impl Pool {
    fn take(asked_threads: usize) -> PyResult<Self> {
        let (mut idle, process) = (locked(&IDLE), std::process::id());
        idle.extract_if(.., |it| it.process != process).for_each(std::mem::forget);
        if let Some(nth) = idle.iter().rposition(|it| it.asked_threads == asked_threads) {
            return Ok(idle.remove(nth));
        }
        drop(idle);
        let abort = Abort::default();
        let watched = abort.clone();
        let builder = ThreadPoolBuilder::new().num_threads(asked_threads).stack_size(STACK_BYTES);
        let threads = builder.start_handler(move |_| watched.watch()).build().map_err(|error| {
            let message = format!("cannot start the threads: {error}; try fewer `threads`");
            raised(Error::new(ErrorKind::Memory, message))
        })?;
        Ok(Self { threads, asked_threads, abort, process })
    }

    fn give_back(self) {
        let mut idle = locked(&IDLE);
        if !self.abort.is_triggered() && idle.len() < MAX_IDLE_POOLS {
            idle.push(self);
        }
    }
}

impl Job {
    pub fn start<T: for<'py> IntoPyObject<'py> + Send + 'static>(
        control: &Control,
        work: impl FnOnce() -> Result<T, Error> + Send + 'static,
    ) -> PyResult<Self> {
        let converted = |value: T| Box::new(|py: Python| value.into_py_any(py)) as Conversion;
        Self::spawn(control, Box::new(move || work().map(converted)))
    }

    fn spawn(
        control: &Control,
        work: Box<dyn FnOnce() -> Result<Conversion, Error> + Send>,
    ) -> PyResult<Self> {
        let (pool, outcome) = (Pool::take(control.threads)?, Arc::<Outcome>::default());
        let (shared, abort) = (Arc::clone(&outcome), pool.abort.clone());
        pool.threads.spawn(move || {
            let unwound =
                |panic| Err(if abort.is_triggered() { cancelled() } else { fault(panic) });
            let result = catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(unwound);
            *locked(&shared.0) = Some(result);
            shared.1.notify_all();
        });
        Ok(Self { outcome, pool: Some(pool).into() })
    }
}

#[pymethods]
impl Job {
    /// Whether it has ended within so many `seconds`, in which other Python threads run.
    fn wait(&self, py: Python, seconds: f64) -> bool {
        let (result, ended) = &*self.outcome;
        let has_ended = py.detach(|| {
            let waited =
                ended.wait_timeout_while(locked(result), duration(seconds), |it| it.is_none());
            waited.unwrap_or_else(PoisonError::into_inner).0.is_some()
        });
        locked(&self.pool).take_if(|_| has_ended).into_iter().for_each(Pool::give_back);
        has_ended
    }

    /// Ends what a cancelled control leaves running.
    fn abort(&self) {
        locked(&self.pool).iter().for_each(|pool| pool.abort.trigger());
    }

    /// What it has come to. One that has not ended counts as cancelled.
    fn result(&self, py: Python) -> PyResult<Py<PyAny>> {
        let result = locked(&self.outcome.0).take();
        result.unwrap_or_else(|| Err(cancelled())).map_err(raised)?(py)
    }
}

fn cancelled() -> Error {
    Error::new(ErrorKind::Cancelled, "the work was cancelled")
}

fn fault(panic: Box<dyn Any + Send>) -> Error {
    let text = panic.downcast_ref::<String>().map(String::as_str);
    let text = text.or(panic.downcast_ref::<&str>().copied()).unwrap_or("a panic");
    Error::new(ErrorKind::Fault, format!("this is a fault in puzzengine: {text}"))
}

/// The package's exception for `error`.
pub fn raised(error: impl Into<Error>) -> PyErr {
    let json = crate::report::json(&error.into());
    Python::attach(|py| {
        let made =
            py.import("puzzengine.errors").and_then(|it| it.call_method1("from_json", (json,)));
        made.map_or_else(|failure| failure, PyErr::from_value)
    })
}

pub fn refusal(message: impl ToString) -> PyErr {
    raised(Error::new(ErrorKind::Input, message))
}
