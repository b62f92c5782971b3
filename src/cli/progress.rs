//! Shows on standard error what long work is doing.

use std::io::{self, IsTerminal, Read, stderr};
use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};
use puzzengine::{Activity, Event};

use super::common::Common;
use super::output::write_note;

/// Work that is over sooner than this shows nothing.
const PATIENCE: Duration = Duration::from_millis(300);
/// The same for work that tells nothing of itself, and for the levels of a table in a log.
const SILENT_PATIENCE: Duration = Duration::from_secs(1);
const LOG_PATIENCE: Duration = Duration::from_secs(10);
const BAR_STEPS: u64 = 1000;

/// What gets a line where there is no terminal.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Log {
    #[default]
    Nothing,
    /// Each level of a table, once the search has taken long.
    Levels,
    Activities,
    /// Not even a terminal gets more: a later rank says only what is wrong with its own files.
    OnlyWarnings,
}

#[derive(Default)]
struct Progress {
    is_quiet: bool,
    has_bar: bool,
    log: Log,
    /// Since when the program has been at work. `None` while it waits for input.
    busy_since: Option<Instant>,
    bar: Option<ProgressBar>,
    activity: Option<Activity>,
    engine: Option<String>,
    warnings: Vec<String>,
}

static PROGRESS: LazyLock<Mutex<Progress>> = LazyLock::new(Mutex::default);

/// A stream that may keep the program waiting. That is no work, so nothing is shown meanwhile.
pub(super) struct Waiting<R>(pub R);

fn progress() -> MutexGuard<'static, Progress> {
    PROGRESS.lock().unwrap_or_else(PoisonError::into_inner)
}

pub(super) fn start(common: &Common, may_show_bar: bool) {
    let has_bar = may_show_bar && !common.quiet && stderr().is_terminal();
    *progress() = Progress {
        is_quiet: common.quiet,
        has_bar,
        busy_since: Some(Instant::now()),
        ..Progress::default()
    };
}

pub(super) fn log(log: Log) {
    let mut progress = progress();
    progress.has_bar &= log != Log::OnlyWarnings;
    progress.log = log;
}

pub(super) fn is_shown() -> bool {
    progress().has_bar
}

pub(super) fn is_waiting() -> bool {
    progress().busy_since.is_none()
}

pub(super) fn show(event: &Event) {
    progress().show(event);
}

/// Shows that work goes on, even if it has said nothing.
pub(super) fn tick() {
    let mut progress = progress();
    if progress.has_bar && progress.busy() > SILENT_PATIENCE {
        progress.bar();
    }
}

/// The bar, for whoever has to write beside it.
pub(super) fn bar() -> Option<ProgressBar> {
    progress().bar.clone()
}

/// Takes the bar away for good.
pub(super) fn clear() {
    let mut progress = progress();
    progress.has_bar = false;
    progress.bar.take().iter().for_each(ProgressBar::finish_and_clear);
}

/// [`clear`], and says how long a table took if that was shown.
pub(super) fn finish_table() {
    let mut progress = progress();
    if let Some(engine) = progress.engine.take().filter(|_| progress.bar.is_some()) {
        progress
            .say(&format!("searched in {:.1} s with the {engine}", progress.busy().as_secs_f64()));
    }
    drop(progress);
    clear();
}

impl Progress {
    fn busy(&self) -> Duration {
        self.busy_since.map_or(Duration::ZERO, |since| since.elapsed())
    }

    fn show(&mut self, event: &Event) {
        match event {
            Event::Solution { .. } => {}
            // Meaning is never dropped in silence, even with `--quiet`.
            Event::Shortfall(text) => self.say(text),
            _ if self.is_quiet => {}
            Event::Warning(text) if self.warnings.contains(text) => {}
            Event::Warning(text) => {
                self.warnings.push(text.clone());
                self.say(&event.to_string());
            }
            _ if self.log == Log::OnlyWarnings => {}
            Event::Planned { engine, plan, seconds } => {
                self.engine = Some(engine.clone());
                if self.has_bar && seconds.is_some_and(|it| it > PATIENCE.as_secs_f64()) {
                    self.say(plan);
                    self.bar().set_message("setting up");
                }
            }
            Event::Progress { activity, share } => self.advance(activity, *share),
            _ => self.say(&event.to_string()),
        }
    }

    fn advance(&mut self, activity: &Activity, share: f64) {
        // The long solver is silent until it has a solution.
        let is_due = self.bar.is_some()
            || self.busy() > PATIENCE
            || matches!(activity, Activity::Long { .. });
        if !is_due || self.activity.as_ref() == Some(activity) && !self.has_bar {
            return;
        }
        let is_new = self.activity.replace(activity.clone()).as_ref() != Some(activity);
        if self.has_bar {
            self.bar().set_position((share * BAR_STEPS as f64) as u64);
            if is_new {
                self.bar().set_message(activity.to_string());
            }
        } else if self.log == Log::Activities {
            self.say(&activity.to_string());
        } else if self.log == Log::Levels && self.busy() > LOG_PATIENCE {
            self.say(&format!("{} s: {activity}", self.busy().as_secs()));
        }
    }

    fn say(&self, text: &str) {
        self.bar.as_ref().map_or_else(|| write_note(text), |bar| bar.suspend(|| write_note(text)));
    }

    fn bar(&mut self) -> &ProgressBar {
        self.bar.get_or_insert_with(|| {
            let style =
                ProgressStyle::with_template("{spinner} {elapsed:>3} [{bar:24}] {wide_msg}");
            let style = style.expect("the template is valid").progress_chars("=> ");
            let bar = ProgressBar::new(BAR_STEPS).with_style(style).with_message("working");
            if bar.is_hidden() {
                // This terminal cannot redraw a line.
                write_note("working…");
            }
            bar.enable_steady_tick(Duration::from_millis(100));
            bar
        })
    }
}

impl<R: Read> Read for Waiting<R> {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        let (begun, since) = (Instant::now(), progress().busy_since.take());
        progress()
            .bar
            .take_if(|_| io::stdin().is_terminal())
            .iter()
            .for_each(ProgressBar::finish_and_clear);
        let read = self.0.read(bytes);
        // Input that was ready has made no pause in the work.
        progress().busy_since =
            since.filter(|_| begun.elapsed() < PATIENCE).or(Some(Instant::now()));
        read
    }
}
