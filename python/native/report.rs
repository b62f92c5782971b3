//! A result of the library, in each format that the command has for it.

use std::fmt::Display;

use pulldown_cmark::{Alignment, Event, Options, Parser, Tag};
use puzzengine::{Analysis, Count, Format, Puzzle};
use pyo3::prelude::*;
use serde::Serialize;

use crate::arguments::{FORMATS, chosen};

type Writer = Box<dyn Fn(Format) -> String + Send + Sync>;

#[pyclass(frozen, module = "puzzengine._native")]
pub struct Report {
    /// It is made by the job, since some of its figures take time.
    #[pyo3(get)]
    json: String,
    formats: &'static [Format],
    write: Writer,
}

const ALL: &[Format] = &[Format::Text, Format::Json, Format::Csv, Format::Markdown, Format::Html];

impl Report {
    /// One in text and JSON alone.
    pub fn plain(result: impl Display + Serialize + Send + Sync + 'static) -> Self {
        let json = json(&result);
        Self { json, formats: &ALL[..2], write: Box::new(move |_| result.to_string()) }
    }

    pub fn in_all_formats(write: impl Fn(Format) -> String + Send + Sync + 'static) -> Self {
        Self { json: write(Format::Json), formats: ALL, write: Box::new(write) }
    }

    pub fn of_count(count: Count) -> Self {
        let json = json(&count);
        let write = move |format| match format {
            Format::Markdown => count.markdown(),
            _ => count.to_string(),
        };
        Self {
            json,
            formats: &[Format::Text, Format::Json, Format::Markdown],
            write: Box::new(write),
        }
    }

    pub fn of_analysis(puzzle: Puzzle, (count, analysis): (Count, Analysis)) -> Self {
        Self::in_all_formats(move |format| puzzle.report(&analysis, Some(&count), format))
    }

    fn choices(&self) -> Vec<(&'static str, Format)> {
        FORMATS.into_iter().filter(|it| self.formats.contains(&it.1)).collect()
    }
}

#[pymethods]
impl Report {
    #[getter]
    fn formats(&self) -> Vec<&'static str> {
        self.choices().into_iter().map(|it| it.0).collect()
    }

    fn write(&self, py: Python, format: &str) -> PyResult<String> {
        Ok(match chosen("format", format, &self.choices())? {
            Format::Json => self.json.clone(),
            format => py.detach(|| (self.write)(format)),
        })
    }
}

pub fn json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("reports have only strings as keys")
}

/// A report as a piece of HTML for a notebook, whose own styles then apply to it.
#[pyfunction]
pub fn markdown_as_html(markdown: &str) -> String {
    // Notebooks set a cell to the right unless it says otherwise.
    let left = |it| if it == Alignment::None { Alignment::Left } else { it };
    let events = Parser::new_ext(markdown, Options::ENABLE_TABLES).map(|event| match event {
        Event::Html(text) | Event::InlineHtml(text) => Event::Text(text),
        Event::Start(Tag::Table(columns)) => {
            Event::Start(Tag::Table(columns.into_iter().map(left).collect()))
        }
        event => event,
    });
    let mut html = String::new();
    pulldown_cmark::html::push_html(&mut html, events);
    html
}
