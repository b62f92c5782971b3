//! Python's arguments as the library's options and values.

use std::path::PathBuf;

use puzzengine::{
    AnalysisOptions, Cache, CountOptions, DiameterOptions, Engine, Error, Form, Format, Value,
};
use pyo3::exceptions::{PyOverflowError, PyTypeError};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::control::Control;
use crate::job::refusal;
use crate::moves::Position;

/// Keyword arguments, by the names of the library's fields.
pub type Given<'py> = Bound<'py, PyDict>;

/// Sets each of these fields of `$options` to the argument of its name, if that is given.
macro_rules! fill {
    ($options:ident, $given:ident: $($field:ident),*) => {
        $(if $given.contains(stringify!($field))? {
            $options.$field = $crate::arguments::get($given, stringify!($field))?;
        })*
    };
}
pub(crate) use fill;

/// One that is not given is `None`.
pub fn get<'py, T: FromPyObjectOwned<'py>>(given: &Given<'py>, name: &str) -> PyResult<T> {
    let py = given.py();
    let value = given.get_item(name)?.unwrap_or_else(|| py.None().into_bound(py));
    value.extract().map_err(|error: T::Error| match error.into() {
        error if error.is_instance_of::<PyOverflowError>(py) => {
            refusal(format!("`{name}` has a number that is negative or too large"))
        }
        error if error.is_instance_of::<PyTypeError>(py) => {
            PyTypeError::new_err(format!("argument '{name}': {}", error.value(py)))
        }
        error => error,
    })
}

/// What the word given as `name` stands for.
pub fn chosen<T: Copy>(name: &str, word: &str, choices: &[(&str, T)]) -> PyResult<T> {
    choices.iter().find(|it| it.0 == word).map(|it| it.1).ok_or_else(|| {
        let words: Vec<_> = choices.iter().map(|it| format!("\"{}\"", it.0)).collect();
        refusal(format!("`{name}` cannot be \"{word}\" here; choose from {}", words.join(", ")))
    })
}

pub const FORMATS: [(&str, Format); 5] = [
    ("text", Format::Text),
    ("json", Format::Json),
    ("csv", Format::Csv),
    ("markdown", Format::Markdown),
    ("html", Format::Html),
];

pub fn form(word: &str) -> PyResult<Form> {
    let forms = [
        ("any", Form::Any),
        ("scramble", Form::Scramble),
        ("cycles", Form::Cycles),
        ("position", Form::Position),
    ];
    chosen("form", word, &forms)
}

/// The argument `cache`: whether to use the user's, as by default, or a folder.
pub fn cache(given: &Given) -> PyResult<Option<Cache>> {
    match get::<bool>(given, "cache") {
        _ if !given.contains("cache")? => Ok(Cache::of_user()),
        Ok(is_wanted) => Ok(is_wanted.then(Cache::of_user).flatten()),
        Err(_) => Ok(get::<Option<PathBuf>>(given, "cache")?.map(Cache::new)),
    }
}

pub fn position(given: &Given, name: &str) -> PyResult<Option<puzzengine::Position>> {
    Ok(get::<Option<Py<Position>>>(given, name)?.map(|it| it.get().0.clone()))
}

pub fn count_options(limits: puzzengine::Control, brief: bool) -> CountOptions {
    let mut options = CountOptions::default();
    (options.brief, options.control) = (brief, limits);
    options
}

pub fn analysis_options(control: &Control, given: &Given) -> PyResult<AnalysisOptions> {
    let mut options = AnalysisOptions::default();
    fill!(options, given: metrics, max_depth, antipodes, classes, symmetry, portable, checkpoint, scratch);
    let engines = [Engine::Matrix, Engine::TwoBit, Engine::Frontier, Engine::Hash, Engine::Keyed];
    let engine = |word: String| chosen("engine", &word, &engines.map(|it| (it.name(), it)));
    options.engine = get::<Option<String>>(given, "engine")?.map(engine).transpose()?;
    options.control = control.limits();
    Ok(options)
}

pub fn diameter_options(control: &Control, given: &Given) -> PyResult<DiameterOptions> {
    let mut options = DiameterOptions::default();
    fill!(options, given: metric, antipodes, cosets, checkpoint, scratch, part);
    options.control = control.limits();
    Ok(options)
}

/// A parameter's value.
#[derive(FromPyObject, IntoPyObject)]
pub enum Number {
    Whole(i64),
    Decimal(f64),
}

impl From<Number> for Value {
    fn from(number: Number) -> Self {
        match number {
            Number::Whole(it) => Self::Whole(it),
            Number::Decimal(it) => Self::Decimal(it),
        }
    }
}

impl From<Value> for Number {
    fn from(value: Value) -> Self {
        value.whole().map_or(Self::Decimal(value.decimal()), Self::Whole)
    }
}

/// A position that may be yet to be read.
#[derive(FromPyObject)]
pub enum Question {
    Read(Py<Position>),
    Text(String),
}

impl Question {
    pub fn read(&self, puzzle: &puzzengine::Puzzle) -> Result<puzzengine::Position, Error> {
        match self {
            Self::Read(position) => Ok(position.get().0.clone()),
            Self::Text(text) => Ok(puzzle.position(Form::Any.given(text))?),
        }
    }
}
