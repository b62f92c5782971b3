//! Shows on a terminal how far a search has come.

use std::cell::{OnceCell, RefCell};
use std::io::{IsTerminal, stderr};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};
use num_traits::ToPrimitive;

use super::output::note;
use crate::analysis::Event;
use crate::plan::Engine;
use crate::report::{counted, describe_plan, duration};
use crate::search::VectorPath;

/// Work that is over sooner than this shows nothing.
pub(super) const PATIENCE: Duration = Duration::from_millis(300);
const LOG_PATIENCE: Duration = Duration::from_secs(10);
pub(super) const BAR_STEPS: u64 = 1000;

pub(super) struct Progress {
    shown: bool,
    quiet: bool,
    /// Without a terminal, a long search that keeps files or has ranks gives a line for each level.
    logged: bool,
    path: VectorPath,
    started: Instant,
    engine: RefCell<String>,
    bar: OnceCell<ProgressBar>,
}

impl Progress {
    pub(super) fn new(quiet: bool, path: VectorPath, is_large: bool) -> Self {
        let shown = !quiet && stderr().is_terminal();
        Self {
            shown,
            quiet,
            logged: is_large && !quiet && !shown,
            path,
            started: Instant::now(),
            // Every other engine is announced by its plan.
            engine: RefCell::new("sweep engine".into()),
            bar: OnceCell::new(),
        }
    }

    pub(super) fn show(&self, event: Event) {
        match event {
            Event::Note(text) if !self.quiet => match self.bar.get() {
                Some(bar) => bar.println(text),
                None => note(text),
            },
            Event::Level { metric, depth, reached, .. }
                if self.logged && self.started.elapsed() > LOG_PATIENCE =>
            {
                let seconds = self.started.elapsed().as_secs();
                note(&format!("{seconds} s: {}", level_text(metric, depth, reached)));
            }
            _ if !self.shown => {}
            Event::Planned { plan, finishes } => {
                let vectors = if plan.engine() == Engine::Matrix {
                    format!(" ({})", self.path.name())
                } else {
                    String::new()
                };
                self.engine.replace(format!("{} engine{vectors}", plan.engine().name()));
                if plan.cost.expected_seconds() > PATIENCE.as_secs_f64() && finishes {
                    self.bar().println(describe_plan(plan));
                    self.bar().set_message("setting up");
                }
            }
            Event::Level { metric, depth, reached, total }
                if self.bar.get().is_some() || self.started.elapsed() > PATIENCE =>
            {
                let share = reached as f64 / total.to_f64().unwrap_or(f64::INFINITY);
                self.bar().set_position((share * BAR_STEPS as f64) as u64);
                self.bar().set_message(level_text(metric, depth, reached));
            }
            Event::Level { .. } | Event::Note(_) => {}
        }
    }

    pub(super) fn finish(&self) {
        if let Some(bar) = self.bar.get() {
            bar.finish_and_clear();
            note(&format!(
                "searched in {} with the {}",
                duration(self.started.elapsed().as_secs_f64()),
                self.engine.borrow()
            ));
        }
    }

    fn bar(&self) -> &ProgressBar {
        self.bar.get_or_init(new_bar)
    }
}

fn level_text(metric: &str, depth: usize, reached: u64) -> String {
    format!("{metric}: {} within depth {depth}", counted(reached, "position"))
}

pub(super) fn new_bar() -> ProgressBar {
    let style = ProgressStyle::with_template("{spinner} {elapsed:>3} [{bar:24}] {wide_msg}")
        .expect("the template is valid");
    let bar = ProgressBar::new(BAR_STEPS).with_style(style.progress_chars("=> "));
    bar.enable_steady_tick(Duration::from_millis(100));
    bar
}
