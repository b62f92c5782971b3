//! A result of the library, in each format that the command has for it.

use std::fmt::Display;
use std::sync::Arc;

use pulldown_cmark::{Alignment, Event, HeadingLevel, Options, Parser, Tag, TagEnd};
use puzzengine::{Analysis, Count, Format, Puzzle};
use pyo3::prelude::*;
use serde::Serialize;

use crate::arguments::{FORMATS, chosen};

#[pyclass(frozen, module = "puzzengine._native")]
pub struct Report {
    /// It is made by the job, since some of its figures take time.
    #[pyo3(get)]
    json: String,
    formats: &'static [Format],
    write: Box<dyn Fn(Format) -> String + Send + Sync>,
    /// The Markdown for a notebook, if that is less than all.
    excerpt: Option<Box<dyn Fn() -> String + Send + Sync>>,
}

const ALL: &[Format] = &[Format::Text, Format::Json, Format::Markdown, Format::Csv, Format::Html];
/// A notebook's own headings come above those of a result.
const HEADINGS_ABOVE: usize = 2;

impl Report {
    /// One in text and JSON alone.
    pub fn plain(result: impl Display + Serialize + Send + Sync + 'static) -> Self {
        let json = json(&result);
        Self {
            json,
            formats: &ALL[..2],
            write: Box::new(move |_| result.to_string()),
            excerpt: None,
        }
    }

    pub fn in_all_formats(write: impl Fn(Format) -> String + Send + Sync + 'static) -> Self {
        Self { json: write(Format::Json), formats: ALL, write: Box::new(write), excerpt: None }
    }

    pub fn of_count(count: Count) -> Self {
        let json = json(&count);
        let write = move |format| match format {
            Format::Markdown => count.markdown(),
            _ => count.to_string(),
        };
        Self { json, formats: &ALL[..3], write: Box::new(write), excerpt: None }
    }

    /// A notebook gets the tables without the count's sections, which would push them out of sight.
    pub fn of_analysis(puzzle: Puzzle, (count, analysis): (Count, Analysis)) -> Self {
        let write = Arc::new(move |format, is_whole: bool| {
            puzzle.report(&analysis, is_whole.then_some(&count), format)
        });
        let shared = Arc::clone(&write);
        Self {
            excerpt: Some(Box::new(move || shared(Format::Markdown, false))),
            ..Self::in_all_formats(move |format| write(format, true))
        }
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

    /// A piece of HTML, to which a notebook's own styles apply. `None` if it is only text.
    fn markup(&self, py: Python) -> Option<String> {
        let whole = || (self.write)(Format::Markdown);
        let markup = || as_html(&self.excerpt.as_ref().map_or_else(whole, |write| write()));
        self.formats.contains(&Format::Markdown).then(|| py.detach(markup))
    }
}

pub fn json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("reports have only strings as keys")
}

fn as_html(markdown: &str) -> String {
    let lower =
        |it| HeadingLevel::try_from(it as usize + HEADINGS_ABOVE).unwrap_or(HeadingLevel::H6);
    // Notebooks set a cell to the right unless it says otherwise.
    let left = |it| if it == Alignment::None { Alignment::Left } else { it };
    let events = Parser::new_ext(markdown, Options::ENABLE_TABLES).map(|event| match event {
        Event::Html(text) | Event::InlineHtml(text) => Event::Text(text),
        Event::Start(Tag::Table(columns)) => {
            Event::Start(Tag::Table(columns.into_iter().map(left).collect()))
        }
        Event::Start(Tag::Heading { level, id, classes, attrs }) => {
            Event::Start(Tag::Heading { level: lower(level), id, classes, attrs })
        }
        Event::End(TagEnd::Heading(level)) => Event::End(TagEnd::Heading(lower(level))),
        event => event,
    });
    let mut html = String::new();
    pulldown_cmark::html::push_html(&mut html, events);
    html
}
