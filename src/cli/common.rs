//! The flags that commands share. `flags.rs` says which command takes which.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use clap::{Args, ValueEnum, value_parser};
use itertools::Itertools;
use puzzengine::{Control, Setting, Value};

use super::failure::Failure;
use super::{allocator, watchdog};

#[derive(Args)]
#[command(next_help_heading = "Common options")]
pub(super) struct Common {
    /// The form of the output; csv, markdown and html are for `analyze`, `cases` and the `count` of a range
    #[arg(long, global = true, value_enum, default_value_t = Format::Text)]
    pub format: Format,
    /// Use this metric, and not the puzzle's default ones; may be repeated
    #[arg(long, global = true, value_name = "NAME")]
    pub metric: Vec<String>,
    /// Make these the puzzle's only moves, such as "U R2"
    #[arg(long, global = true, value_name = "TERMS")]
    pub moves: Option<String>,
    /// Give a parameter of a family its value, such as n=8, or for `count` and `analyze` a range, such as n=4..12; may be repeated
    #[arg(long, global = true, value_name = "NAME=N")]
    pub set: Vec<Setting>,
    /// Search no deeper than this
    #[arg(long, global = true, value_name = "N")]
    pub max_depth: Option<usize>,
    /// The number of threads [default: one for each core]
    #[arg(long, global = true, value_name = "N", value_parser = value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// The most memory to use, such as 500M or 2G [default: a share of the machine's]
    #[arg(long, global = true, value_name = "SIZE", value_parser = parse_size)]
    pub memory: Option<u64>,
    /// The most time to take, such as 10s or 2m; in `solve`, for each position, and with a range, for each member
    #[arg(long, global = true, value_name = "TIME", value_parser = parse_time)]
    pub time: Option<Duration>,
    #[arg(skip = Mutex::new(Instant::now()))]
    started: Mutex<Instant>,
    /// Print no progress, timings or warnings
    #[arg(long, short, global = true)]
    pub quiet: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub(super) enum Format {
    Text,
    Json,
    Csv,
    Markdown,
    Html,
}

impl Common {
    pub(super) fn start_threads(&self) -> Result<(), Failure> {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(self.threads.map_or(0, usize::from));
        // As one of the pool, the main thread does not sleep and wake around each short parallel
        // step.
        let started = pool.use_current_thread().build_global();
        started.map_err(|error| {
            Failure::storage(format!(
                "cannot start the threads: {error}; try a smaller `--threads`"
            ))
        })
    }

    /// For a command that prints only text or JSON: whether it is JSON.
    pub(super) fn wants_json(&self) -> bool {
        self.format == Format::Json
    }

    /// The first setting that chooses several members of a family.
    pub(super) fn range(&self) -> Option<&Setting> {
        self.set.iter().find(|setting| setting.only_value().is_none())
    }

    pub(super) fn values(&self) -> Vec<(String, Value)> {
        self.set.iter().filter_map(|it| Some((it.name().into(), it.only_value()?))).collect()
    }

    /// For a `command` that works in one metric: the one asked for, if any is.
    pub(super) fn one_metric(&self, command: &str) -> Result<Option<String>, Failure> {
        self.metric.iter().unique().cloned().at_most_one().map_err(|_| {
            Failure::usage(format!("`{command}` works in one metric; give `--metric` once"))
        })
    }

    /// Ctrl-C, the progress, `--memory` and `--time`, which counts from the start of the program.
    pub(super) fn control(&self) -> Control {
        self.time_left().into_iter().fold(self.untimed_control(), Control::with_time)
    }

    pub(super) fn untimed_control(&self) -> Control {
        let memory = self.memory.map(|bytes| bytes.saturating_sub(allocator::excess()));
        memory.into_iter().fold(watchdog::control(), Control::with_memory)
    }

    pub(super) fn time_left(&self) -> Option<Duration> {
        self.time.map(|time| {
            time.saturating_sub(self.started.lock().expect("no thread has panicked").elapsed())
        })
    }

    /// Gives the whole of `--time` again.
    pub(super) fn restart_clock(&self) {
        *self.started.lock().expect("no thread has panicked") = Instant::now();
    }
}

impl From<Format> for puzzengine::Format {
    fn from(format: Format) -> Self {
        match format {
            Format::Text => Self::Text,
            Format::Json => Self::Json,
            Format::Csv => Self::Csv,
            Format::Markdown => Self::Markdown,
            Format::Html => Self::Html,
        }
    }
}

/// Bytes, from a size such as `2G`, `1.5 GiB` or `500mb`. Each unit is 1024 of the one before.
fn parse_size(text: &str) -> Result<u64, String> {
    let bytes = parse_size::Config::new().with_binary().parse_size(text).ok();
    bytes.filter(|&bytes| bytes > 0).ok_or_else(|| "give a size such as 500M or 2G".into())
}

/// A time such as `10`, `1.5s`, `200ms` or `2 min`. A bare number is seconds.
fn parse_time(text: &str) -> Result<Duration, String> {
    let text = text.to_lowercase();
    let time = match text.trim_end_matches('s').trim().parse() {
        Ok(seconds) => Duration::try_from_secs_f64(seconds).ok(),
        Err(_) => humantime::parse_duration(&text).ok(),
    };
    time.ok_or_else(|| "give a time such as 10s or 2m".into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes_are_read_as_people_write_them() {
        for (text, bytes) in [
            ("2G", 2 << 30),
            ("1.5 GiB", 3 << 29),
            ("500mb", 500 << 20),
            ("64k", 65_536),
            ("1000", 1000),
        ] {
            assert_eq!(parse_size(text), Ok(bytes), "{text}");
        }
        for text in ["", "G", "0", "-1G", "2X", "inf", "NaN", "1,5G"] {
            assert!(parse_size(text).is_err(), "{text}");
        }
    }

    #[test]
    fn times_are_read_as_people_write_them() {
        for (text, millis) in [("10", 10_000), ("1.5s", 1500), ("250ms", 250), ("2 min", 120_000)] {
            assert_eq!(parse_time(text), Ok(Duration::from_millis(millis)), "{text}");
        }
        for text in ["", "s", "-1", "2 ages", "inf", "1,5s", "1e30"] {
            assert!(parse_time(text).is_err(), "{text}");
        }
    }
}
