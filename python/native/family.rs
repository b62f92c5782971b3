//! Several members of a family at once.

use std::path::PathBuf;

use puzzengine::{Error, Setting, Study, Value};
use pyo3::prelude::*;

use crate::arguments::{Given, Number, analysis_options, count_options, get};
use crate::control::{Control, duration};
use crate::job::{Job, raised};
use crate::puzzle::studied;
use crate::report::{Report, json};

/// A family is read anew by each job, since it keeps the control that it was read with.
#[pyclass(frozen, module = "puzzengine._native")]
#[derive(Clone)]
pub struct Family {
    path: PathBuf,
    /// In place of the file.
    text: Option<String>,
    settings: Vec<Setting>,
}

/// As `--set` takes them, or listed.
#[derive(FromPyObject)]
enum Values {
    Written(String),
    Listed(Vec<Number>),
}

impl Family {
    fn read(&self, limits: &puzzengine::Control) -> Result<puzzengine::Family, Error> {
        match &self.text {
            Some(text) => puzzengine::Family::parse(text, &self.settings, limits),
            None => puzzengine::Family::load(&self.path, &self.settings, limits),
        }
    }

    /// The table of what `study` finds for each member, and each report that it gives. A member has
    /// the whole of the `time`, and only the `moves` if there are any.
    fn compare(
        &self,
        (control, given): (&Control, &Given),
        study: impl Fn(&puzzengine::Puzzle, puzzengine::Control) -> Result<(Study, Report), Error>
        + Send
        + 'static,
    ) -> PyResult<Job> {
        let (family, limits) = (self.clone(), control.limits());
        let time = get::<Option<f64>>(given, "time")?.map(duration);
        let moves = get::<Option<String>>(given, "moves")?;
        Job::start(control, move || {
            let timed = || time.into_iter().fold(limits.clone(), puzzengine::Control::with_time);
            let mut reports = Vec::new();
            let table = family.read(&timed())?.compare(|whole| {
                let puzzle = moves.as_deref().map(|it| whole.with_moves(it)).transpose()?;
                let (found, report) = study(puzzle.as_ref().unwrap_or(whole), timed())?;
                reports.push(report);
                Ok(found)
            })?;
            Ok((Report::in_all_formats(move |format| table.report(format)), reports))
        })
    }
}

#[pymethods]
impl Family {
    #[new]
    fn new(path: PathBuf, text: Option<String>, settings: Vec<(String, Values)>) -> PyResult<Self> {
        let setting = |(name, values): (String, Values)| match values {
            Values::Written(text) => format!("{name}={text}").parse().map_err(raised),
            Values::Listed(all) => Ok(Setting::listed(&name, all.into_iter().map(Value::from))),
        };
        Ok(Self {
            path,
            text,
            settings: settings.into_iter().map(setting).collect::<PyResult<_>>()?,
        })
    }

    /// The values of each member's settings.
    fn members(&self, control: &Control) -> PyResult<Job> {
        let (family, limits) = (self.clone(), control.limits());
        Job::start(control, move || {
            Ok(family.read(&limits)?.choices().map(|it| json(&it)).collect::<Vec<_>>())
        })
    }

    fn count(&self, control: &Control, given: &Given) -> PyResult<Job> {
        let brief = get(given, "brief")?;
        self.compare((control, given), move |puzzle, limits| {
            let count = puzzle.count_with(&count_options(limits, brief))?;
            Ok((count.clone().into(), Report::of_count(count)))
        })
    }

    fn analyze(&self, control: &Control, given: &Given) -> PyResult<Job> {
        let (options, goal) =
            (analysis_options(control, given)?, get::<Option<String>>(given, "goal")?);
        self.compare((control, given), move |whole, limits| {
            let mut options = options.clone();
            let values: Vec<_> =
                whole.values().iter().map(|(name, it)| format!("{name}={it}")).collect();
            options.checkpoint = options.checkpoint.map(|folder| folder.join(values.join(",")));
            options.control = limits;
            let part = goal.as_deref().map(|it| whole.part(it)).transpose()?;
            let puzzle = part.as_ref().unwrap_or(whole).as_analyzed(&options)?;
            let found = studied(&puzzle, &options)?;
            Ok((found.clone().into(), Report::of_analysis(puzzle, found)))
        })
    }
}
