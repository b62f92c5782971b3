//! The limits of a call, and the news that its work leaves for the calling thread.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use puzzengine::{Activity, Event};
use pyo3::prelude::*;
use serde_json::{Value, json};

use crate::job::refusal;

#[pyclass(frozen, module = "puzzengine._native")]
pub struct Control {
    pub shared: Arc<puzzengine::Control>,
    /// 0 for one on each core.
    pub threads: usize,
    news: Arc<Mutex<Vec<Event>>>,
}

impl Control {
    pub fn limits(&self) -> puzzengine::Control {
        puzzengine::Control::clone(&self.shared)
    }
}

#[pymethods]
impl Control {
    /// Unless it `is_watched`, only warnings are kept.
    #[new]
    fn new(
        memory: Option<&str>,
        seconds: Option<f64>,
        threads: usize,
        is_watched: bool,
    ) -> PyResult<Self> {
        let news = Arc::<Mutex<Vec<Event>>>::default();
        let shared = Arc::clone(&news);
        let mut limits = puzzengine::Control::default().with_listener(move |event| {
            if is_watched || matches!(event, Event::Warning(_) | Event::Shortfall(_)) {
                add(&mut locked(&shared), event);
            }
        });
        if let Some(text) = memory {
            let bytes = parse_size::Config::new().with_binary().parse_size(text).ok();
            limits = limits.with_memory(bytes.filter(|&it| it > 0).ok_or_else(|| {
                refusal("give `memory` in bytes, or as a size such as \"500M\" or \"2G\"")
            })?);
        }
        let limits = seconds.map(duration).into_iter().fold(limits, puzzengine::Control::with_time);
        Ok(Self { shared: limits.into(), threads, news })
    }

    fn cancel(&self) {
        self.shared.cancel();
    }

    fn is_cancelled(&self) -> bool {
        self.shared.is_cancelled()
    }

    /// Each event since the last call, as JSON.
    fn news(&self) -> Vec<String> {
        let news = std::mem::take(&mut *locked(&self.news));
        news.iter().map(|event| described(event).to_string()).collect()
    }
}

/// A time too long to hold is no limit.
pub fn duration(seconds: f64) -> Duration {
    Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX)
}

/// An aborted job may have left `mutex` poisoned, but never with its value half changed.
pub fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Of one activity, only the latest share is worth a call.
fn add(news: &mut Vec<Event>, event: &Event) {
    news.pop_if(|last| {
        matches!((&*last, event), (Event::Progress { activity: old, .. }, Event::Progress { activity, .. }) if old == activity)
    });
    news.push(event.clone());
}

fn described(event: &Event) -> Value {
    let text = event.to_string();
    match event {
        Event::Progress { activity: Activity::Level { metric, depth, reached }, share } => {
            json!({ "kind": "level", "text": text, "share": share, "metric": metric, "depth": depth, "reached": reached })
        }
        Event::Progress { share, .. } => json!({ "kind": "step", "text": text, "share": share }),
        Event::Planned { .. } => json!({ "kind": "plan", "text": text }),
        Event::Solution { .. } => json!({ "kind": "solution", "text": text }),
        Event::Warning(text) | Event::Shortfall(text) => json!({ "kind": "warning", "text": text }),
        _ => json!({ "kind": "note", "text": text }),
    }
}
