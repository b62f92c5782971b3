//! One table of a family's members.

use std::fmt;
use std::sync::Arc;

use itertools::Itertools;
use serde::{Serialize, Serializer};

use super::scan::outline;
use super::{Family, Origin};
use crate::api::analysis::json;
use crate::report::{Change, FamilyReport, Findings, Member, markdown, text};
use crate::{Analysis, Count, Error, ErrorKind, Format, Puzzle};

/// What was found out about one member: its [`Count`], or that and its [`Analysis`].
///
/// ```
/// # use puzzengine::*;
/// let puzzle = Puzzle::load("floppy")?;
/// let study = Study::from((puzzle.count()?, puzzle.analyze(&Default::default())?));
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Study(Count, Option<Analysis>);

impl From<Count> for Study {
    fn from(count: Count) -> Self {
        Self(count, None)
    }
}

impl From<(Count, Analysis)> for Study {
    fn from((count, analysis): (Count, Analysis)) -> Self {
        Self(count, Some(analysis))
    }
}

/// A family's members side by side. It prints and serialises as `count` and `analyze` do with a range.
///
/// ```
/// # use puzzengine::*;
/// let family = Family::load("pancakes", &["n=4..5".parse()?], &Control::default())?;
/// let table = family.compare(|it| Ok((it.count()?, it.analyze(&Default::default())?).into()))?;
/// assert!(table.to_string().contains("Diameter"));
/// # Ok::<(), Error>(())
/// ```
pub struct Comparison(FamilyReport);

impl Family {
    /// Does `study` for each member. One that cannot be read or does not fit says so in the table,
    /// and the rest go on. It is an error only if all are bad input, or on a fault of puzzengine's.
    /// A cancel ends the table early.
    ///
    /// ```
    /// # use puzzengine::*;
    /// let family = Family::load("pancakes", &["n=1..2".parse()?], &Control::default())?;
    /// let table = family.compare(|puzzle| Ok(puzzle.count()?.into()))?;
    /// assert!(table.to_string().contains("must be at least 2"));
    /// # Ok::<(), Error>(())
    /// ```
    pub fn compare(
        &self,
        study: impl FnMut(&Puzzle) -> Result<Study, Error>,
    ) -> Result<Comparison, Error> {
        self.compare_stepwise(study, drop)
    }

    /// The same, and hands the table `so_far` over after each member.
    ///
    /// ```
    /// # use puzzengine::*;
    /// let family = Family::load("pancakes", &["n=3..4".parse()?], &Control::default())?;
    /// let mut lines = Vec::new();
    /// let so_far = |table: Comparison| lines.push(table.report(Format::Csv).lines().count());
    /// family.compare_stepwise(|puzzle| Ok(puzzle.count()?.into()), so_far)?;
    /// assert_eq!(lines, [2, 3]);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn compare_stepwise(
        &self,
        mut study: impl FnMut(&Puzzle) -> Result<Study, Error>,
        mut so_far: impl FnMut(Comparison),
    ) -> Result<Comparison, Error> {
        let (mut members, mut outlines) = (Vec::new(), Vec::new());
        for ((values, puzzle), (_, stretch)) in self.members().zip(&self.members) {
            outlines
                .push(puzzle.as_ref().ok().map(Puzzle::model).filter(|it| it.is_cut).map(outline));
            let found = match puzzle.and_then(|puzzle| study(&puzzle)) {
                Err(error) if error.kind() == ErrorKind::Fault => return Err(error),
                found => found.map(|Study(count, analysis)| Findings {
                    puzzle: count.puzzle.0.played.clone(),
                    count: count.found,
                    analysis,
                }),
            };
            members.push(Arc::new(Member { values: values.to_vec(), stretch: *stretch, found }));
            so_far(self.comparison(&members, &outlines));
            if self.control.is_cancelled() {
                break;
            }
        }
        let bad = members
            .iter()
            .map(|it| it.found.as_ref().err().filter(|it| it.kind() == ErrorKind::Input));
        if let Some(first) = bad.collect::<Option<Vec<_>>>().and_then(|all| all.first().copied()) {
            return Err(first.clone());
        }
        Ok(self.comparison(&members, &outlines))
    }

    fn comparison(&self, members: &[Arc<Member>], outlines: &[Option<u64>]) -> Comparison {
        let name = match &self.origin {
            Origin::File(path, _) => path.file_stem().unwrap_or_default().to_string_lossy(),
            Origin::Text(_) => "Family".into(),
        };
        let varying = self.settings.iter().positions(|it| it.only_value().is_none()).collect_vec();
        Comparison(FamilyReport {
            title: format!("{name}, {}", self.settings.iter().format(", ")),
            changes: self
                .scanned
                .or(varying.last().copied())
                .map(|nth| changes(members, outlines, nth))
                .unwrap_or_default(),
            varying,
            scanned: self.scanned,
            stops: self.stops.clone(),
            members: members.to_vec(),
        })
    }
}

/// Where the `nth` parameter changes the puzzle. A whole one has such values only if it moves cuts,
/// and some of its steps change nothing.
fn changes(members: &[Arc<Member>], outlines: &[Option<u64>], nth: usize) -> Vec<Change> {
    let has_others_alike = |one: &Member, next: &Member| {
        one.values
            .iter()
            .zip(&next.values)
            .enumerate()
            .all(|(place, (a, b))| place == nth || a == b)
    };
    let steps = members
        .iter()
        .map(Arc::as_ref)
        .zip(outlines)
        .tuple_windows()
        .filter(|(a, b)| has_others_alike(a.0, b.0));
    let (same, different): (Vec<_>, Vec<_>) =
        steps.partition(|(a, b)| a.0.stretch.is_none() && a.1.is_some() && a.1 == b.1);
    let change = |(_, (member, _)): ((&Member, _), (&Member, _))| {
        let mut values = member.values.clone();
        match member.stretch {
            Some(stretch) => values[nth].1 = crate::Value::Decimal(stretch.from.0),
            None if same.is_empty() => return None,
            None => {}
        }
        Some(Change { values, nth })
    };
    different.into_iter().filter_map(change).dedup().collect()
}

impl Comparison {
    /// The table. As text it has bars, and as HTML charts.
    ///
    /// ```
    /// # use puzzengine::*;
    /// let family = Family::load("pancakes", &["n=3..5".parse()?], &Control::default())?;
    /// assert!(family.compare(|it| Ok(it.count()?.into()))?.report(Format::Html).contains("<svg"));
    /// # Ok::<(), Error>(())
    /// ```
    pub fn report(&self, format: Format) -> String {
        match format {
            Format::Text => text(self.0.parts()),
            Format::Markdown => markdown(self.0.parts()),
            Format::Json => json(self),
            Format::Csv => self.0.csv(),
            Format::Html => self.0.html(),
        }
    }
}

impl fmt::Display for Comparison {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.report(Format::Text))
    }
}

impl Serialize for Comparison {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        self.0.json().serialize(out)
    }
}
