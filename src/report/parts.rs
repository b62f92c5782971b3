//! A report for people, as a list of parts. Text, Markdown and HTML each lay those out.

use puzzengine_model::Puzzle;
use serde::Serialize;

const BAR_CELLS: u128 = 40;
/// Stands for a space until the lines are laid out.
pub(super) const NO_BREAK: &str = "\u{a0}";

pub(crate) enum Part {
    Title(String),
    Heading(String),
    Sentence(String),
    /// A sentence or an entry of a numbered list, with lines under it.
    Item {
        number: Option<usize>,
        text: String,
        details: Vec<String>,
    },
    /// Headers, which a terminal does not show, and rows of words.
    Table(&'static [&'static str], Vec<Vec<String>>),
    /// A header and rows of numbers. With `bars`, the last column is those.
    Grid {
        cells: Vec<Vec<String>>,
        bars: bool,
    },
    /// Positions under one caption, each with its scramble and a note on that.
    Positions(String, Vec<[String; 3]>),
}

/// `text`, marked so that it stays on one line.
pub(super) fn unbroken(text: &str) -> String {
    text.replace(' ', NO_BREAK)
}

pub(super) fn csv_text(records: impl Iterator<Item = impl Serialize>) -> String {
    let mut writer = csv::Writer::from_writer(Vec::new());
    records.for_each(|record| writer.serialize(record).expect("a vector takes any record"));
    String::from_utf8(writer.into_inner().expect("a vector takes any record"))
        .expect("the fields are text")
}

pub(super) fn heading(puzzle: &Puzzle, metric: &str) -> String {
    match puzzle.metric(metric).and_then(|metric| metric.title.as_ref()) {
        Some(title) => format!("{title} (metric {metric})"),
        None => format!("Metric {metric}"),
    }
}

pub(super) fn bar(count: u64, most: u64) -> String {
    let eighths = (8 * BAR_CELLS * u128::from(count) / u128::from(most)) as usize;
    "█".repeat(eighths / 8) + ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"][eighths % 8]
}
