//! `count` and `analyze` for several members of a family.

use std::cell::RefCell;
use std::collections::HashSet;
use std::fmt::Display;
use std::sync::Arc;

use indexmap::IndexMap;
use itertools::Itertools;
use puzzengine::{Diagnostic, Error, ErrorKind, Family, Puzzle, Study, Value};
use serde::Serialize;

use super::common::{Common, Format};
use super::failure::Failure;
use super::output::{json, keep_unfinished, print, show_diagnostics};
use super::subject::{PuzzleFile, with_moves};
use super::trial::Trial;
use super::watchdog::{catch_interrupt, forget_time, was_interrupted};

/// One run through the members that `--set` chooses. `--time` is for each of them.
pub(super) struct Members<'a> {
    family: Family,
    common: &'a Common,
    /// The file, line and hint of each warning that has been shown.
    warned: RefCell<HashSet<(String, usize, Option<String>)>>,
}

impl<'a> Members<'a> {
    pub(super) fn load(
        file: &PuzzleFile,
        trial: Option<Trial>,
        common: &'a Common,
    ) -> Result<Self, Failure> {
        forget_time();
        catch_interrupt();
        let family = Family::load(&file.file, &common.set, &common.control())?;
        Ok(Self {
            family: family.with_check(move |values| trial.iter().try_for_each(|it| it.run(values))),
            common,
            warned: RefCell::default(),
        })
    }

    /// Prints one table, unless this process `is_silent`.
    pub(super) fn compare(
        &self,
        is_silent: bool,
        study: impl Fn(Puzzle) -> Result<Study, Error>,
    ) -> Result<(), Failure> {
        let format = self.common.format.into();
        let table = self.family.compare_stepwise(
            |member| study(self.begin(member.clone())?),
            |so_far| {
                if !is_silent {
                    keep_unfinished(move || so_far.report(format));
                }
            },
        )?;
        if is_silent { Ok(()) } else { print(&table.report(format)) }
    }

    /// Prints what `flag` asks of each, one after another.
    pub(super) fn list<T: Display + Serialize + Send + Sync + 'static>(
        &self,
        flag: &str,
        answer: impl Fn(Puzzle) -> Result<T, Error>,
    ) -> Result<(), Failure> {
        if ![Format::Text, Format::Json].contains(&self.common.format) {
            return Err(Failure::usage(format!(
                "for several members, `{flag}` has only `--format text` and `--format json`"
            )));
        }
        let (mut entries, wants_json) = (Vec::new(), self.common.wants_json());
        for (values, member) in self.family.members().take_while(|_| !was_interrupted()) {
            let (answer, error) = match member.and_then(|it| answer(self.begin(it)?)) {
                Err(error) if error.kind() == ErrorKind::Fault => return Err(error.into()),
                Err(error) => (None, Some(error)),
                Ok(answer) => (Some(answer), None),
            };
            let parameters = values.iter().cloned().collect();
            entries.push(Arc::new(Entry { parameters, answer, error }));
            let so_far = entries.clone();
            keep_unfinished(move || listed(&so_far, wants_json));
        }
        if entries
            .iter()
            .all(|it| it.error.as_ref().is_some_and(|it| it.kind() == ErrorKind::Input))
            && let Some(error) = entries.first().and_then(|it| it.error.clone())
        {
            return Err(error.into());
        }
        print(&listed(&entries, wants_json))
    }

    fn begin(&self, member: Puzzle) -> Result<Puzzle, Error> {
        self.common.restart_clock();
        let is_new = |it: &&Diagnostic| {
            self.warned.borrow_mut().insert((
                it.file().into(),
                it.line(),
                it.hint().map(String::from),
            ))
        };
        if !self.common.quiet {
            show_diagnostics(&member.warnings().iter().filter(is_new).cloned().collect_vec());
        }
        with_moves(member, self.common)
    }
}

#[derive(Serialize)]
struct Entry<T> {
    parameters: IndexMap<String, Value>,
    #[serde(flatten)]
    answer: Option<T>,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<Error>,
}

fn listed<T: Display + Serialize>(entries: &[Arc<Entry<T>>], wants_json: bool) -> String {
    let entries = entries.iter().map(Arc::as_ref);
    if wants_json {
        return json(&IndexMap::from([("members", entries.collect_vec())]));
    }
    let paragraph = |Entry { parameters, answer, error }: &Entry<T>| {
        let heading = parameters.iter().map(|(name, value)| format!("{name} = {value}")).join(", ");
        let text =
            answer.iter().map(T::to_string).chain(error.iter().map(Error::to_string)).join("");
        format!("{heading}\n{}\n", text.trim_end())
    };
    entries.map(paragraph).join("\n")
}
