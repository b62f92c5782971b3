//! A family's members in one table, for people.

use std::sync::Arc;

use itertools::Itertools;
use num_bigint::BigUint;
use puzzengine_model::wording::{grouped, list};
use puzzengine_model::{Puzzle, Value};
use puzzengine_search::analysis::{Analysis, Cutoff, Table};
use puzzengine_search::count::Count;

use super::count::left_out_words;
use super::html::{Plot, family_html};
use super::parts::{Part, bar, unbroken};
use super::summary::brief_count;
use crate::Error;
use crate::api::{Choice, Stretch, simple_near};

pub(crate) struct FamilyReport {
    pub title: String,
    /// The places, among each member's values, of the parameters with a list or a range.
    pub varying: Vec<usize>,
    /// That of the decimal parameter with a range.
    pub scanned: Option<usize>,
    pub members: Vec<Arc<Member>>,
    pub changes: Vec<Change>,
    /// Where a search for changes gave up.
    pub stops: Vec<Choice>,
}

pub(crate) struct Member {
    pub values: Choice,
    pub stretch: Option<Stretch>,
    pub found: Result<Findings, Error>,
}

pub(crate) struct Findings {
    pub puzzle: Arc<Puzzle>,
    pub count: Count,
    pub analysis: Option<Analysis>,
}

/// The puzzle changes as the `nth` parameter passes or reaches its value here.
#[derive(PartialEq)]
pub(crate) struct Change {
    pub values: Choice,
    pub nth: usize,
}

impl FamilyReport {
    pub(super) fn members(&self) -> impl Iterator<Item = &Member> + Clone {
        self.members.iter().map(Arc::as_ref)
    }

    pub(crate) fn parts(&self) -> Vec<Part> {
        let start = [Part::Title(self.title.clone()), Part::Heading("Members".into())];
        let grid = Part::Grid { cells: self.cells(), bars: true };
        start
            .into_iter()
            .chain([grid])
            .chain(self.remarks().into_iter().map(Part::Sentence))
            .collect()
    }

    pub(crate) fn html(&self) -> String {
        let labels = self
            .members()
            .map(|it| self.varying.iter().map(|&nth| written(it.values[nth].1)).join(", "));
        let (labels, across) = (labels.collect_vec(), self.names().join(", "));
        let plot = |what: String, series: Vec<(&'static str, Vec<Option<f64>>)>| Plot {
            what,
            across: across.clone(),
            labels: labels.clone(),
            series,
        };
        let digits =
            self.members().map(|it| Some(log10(it.found.as_ref().ok()?.count.positions()?)));
        let mut plots =
            vec![plot("Positions, as powers of 10".into(), vec![("Positions", digits.collect())])];
        for metric in self.metrics() {
            let of_tables = |figure: fn(&Table) -> Option<f64>| {
                self.members().map(|it| figure(it.table(metric)?)).collect()
            };
            let series = vec![
                ("Diameter", of_tables(|it| Some(it.diameter()? as f64))),
                ("Mean", of_tables(Table::mean)),
            ];
            plots.push(plot(format!("Diameter and mean in metric {metric}"), series));
        }
        family_html(&self.title, &plots, &self.cells(), &self.remarks())
    }

    pub(super) fn names(&self) -> Vec<String> {
        self.varying.iter().map(|&nth| self.members[0].values[nth].0.clone()).collect()
    }

    pub(super) fn metrics(&self) -> Vec<&str> {
        self.members()
            .flat_map(Member::tables)
            .map(|table| table.metric.as_str())
            .unique()
            .collect()
    }

    /// Whether rotations join some positions of some member.
    pub(super) fn has_classes(&self) -> bool {
        let mut found = self.members().filter_map(|it| it.found.as_ref().ok());
        found.any(|it| {
            it.up_to_rotation().is_some_and(|classes| Some(classes) != it.count.positions())
        })
    }

    /// The header and a row for each member. The bars show the first diameter, or else the digits of the count.
    fn cells(&self) -> Vec<Vec<String>> {
        let (metrics, has_classes) = (self.metrics(), self.has_classes());
        let mut header = self.names();
        header.extend(["Pieces", "Positions"].map(String::from));
        header.extend(has_classes.then(|| "Up to rotation".into()));
        header.extend(
            metrics.iter().flat_map(|metric| [format!("Diameter, {metric}"), "Mean".into()]),
        );
        header.push(String::new());
        let height = |member: &Member| match metrics.first() {
            Some(metric) => Some(member.table(metric)?.diameter()? as u64),
            None => Some((100.0 * log10(member.found.as_ref().ok()?.count.positions()?)) as u64),
        };
        let most = self.members().filter_map(height).max().unwrap_or(0).max(1);
        let row = |member: &Member| {
            let mut row = self.varying.iter().map(|&nth| self.value(member, nth)).collect_vec();
            if let Ok(found @ Findings { puzzle, count, .. }) = &member.found {
                let least = if count.positions().is_none() { "≥ " } else { "" };
                row.extend([
                    grouped(&puzzle.twists.len().into()),
                    format!("{least}{}", brief_count(count.positions_at_least())),
                ]);
                row.extend(
                    has_classes.then(|| found.up_to_rotation().map_or("–".into(), brief_count)),
                );
                row.extend(metrics.iter().flat_map(|metric| match member.table(metric) {
                    Some(table) if let Some(mean) = table.mean() => {
                        [table.diameter_at_least.to_string(), format!("{mean:.2}")]
                    }
                    Some(table) => [format!("≥ {}", table.diameter_at_least), "–".into()],
                    None => ["–".into(), "–".into()],
                }));
            }
            row.resize(header.len() - 1, "–".into());
            // Half as long as a table's bars, since the rows are wide.
            row.push(bar(height(member).unwrap_or(0), 2 * most));
            row
        };
        let rows = self.members().map(row).collect_vec();
        [header].into_iter().chain(rows).collect()
    }

    /// One value, or all that a member stands for.
    fn value(&self, member: &Member, nth: usize) -> String {
        let (name, value) = &member.values[nth];
        let Some(Stretch { from, to, .. }) =
            member.stretch.filter(|it| self.scanned == Some(nth) && it.from != it.to)
        else {
            return written(*value);
        };
        let [low, high] = [from, to].map(|it| written(Value::Decimal(it.0)));
        let [above, below] = [from, to].map(|it| if it.1 { '≤' } else { '<' });
        format!("{low} {above} {name} {below} {high}")
    }

    fn remarks(&self) -> Vec<String> {
        let described = |values: &Choice, but: Option<usize>| {
            let shown = self.varying.iter().filter(|&&nth| Some(nth) != but);
            shown
                .map(|&nth| unbroken(&format!("{} = {}", values[nth].0, written(values[nth].1))))
                .join(", ")
        };
        let by_others = self.changes.chunk_by(|a, b| {
            described(&a.values, Some(a.nth)) == described(&b.values, Some(b.nth))
        });
        let changes = by_others.map(|changes| {
            let Change { values, nth } = &changes[0];
            let others = Some(described(values, Some(*nth))).filter(|it| !it.is_empty());
            let start = others.map_or("The".into(), |others| format!("With {others}, the"));
            let all = changes.iter().map(|it| written(it.values[*nth].1)).collect_vec();
            format!("{start} puzzle changes at {} = {}.", values[*nth].0, list(&all))
        });
        let mut remarks = changes.collect_vec();
        if self.scanned.is_some() {
            let found = if remarks.is_empty() {
                "No change of the puzzle was found. Changes are"
            } else {
                "These values are"
            };
            remarks.push(format!("{found} sought by trial, to about 6 digits; a change that soon reverts may be missed."));
        }
        let stops = self.stops.iter().map(|it| {
            format!(
                "The search for changes stopped at {}, so the table ends there.",
                described(it, None)
            )
        });
        remarks.extend(stops);
        let label = |member: &Member| {
            let value = |&nth: &usize| match self.value(member, nth) {
                range if range.contains(' ') => range,
                value => format!("{} = {value}", member.values[nth].0),
            };
            let label = self.varying.iter().map(value).join(", ");
            if self.varying.len() > 1 { format!("({label})") } else { label }
        };
        let noted = self.members().filter_map(|it| Some((it.note(None)?, label(it)))).collect_vec();
        for same in noted.chunk_by(|a, b| a.0 == b.0) {
            remarks.push(format!(
                "For {}: {}.",
                list(&same.iter().map(|it| unbroken(&it.1)).collect_vec()),
                same[0].0
            ));
        }
        for jumbles in [true, false] {
            let has_one = |it: &&Member| {
                it.found.iter().flat_map(|it| &it.puzzle.left_out).any(|it| it.jumbles == jumbles)
            };
            let members =
                self.members().filter(has_one).map(|it| unbroken(&label(it))).collect_vec();
            let which = if members.len() == self.members.len() {
                "all members".into()
            } else {
                list(&members)
            };
            let (what, without) = left_out_words(jumbles);
            remarks.extend((!members.is_empty()).then(|| {
                format!("For {which}: the cuts would {what}, and are taken without {without}.")
            }));
        }
        remarks
    }
}

impl Member {
    pub(super) fn tables(&self) -> &[Table] {
        self.found.as_ref().ok().and_then(|it| it.analysis.as_ref()).map_or(&[], |it| &it.tables)
    }

    fn table(&self, metric: &str) -> Option<&Table> {
        self.tables().iter().find(|table| table.metric == metric)
    }

    /// What is lacking in its count, or else in the `given` table or any.
    pub(super) fn note(&self, given: Option<&Table>) -> Option<String> {
        let found = match &self.found {
            Ok(found) => found,
            Err(error) => {
                let Some(first) =
                    error.diagnostics().iter().find(|it| it.severity() == crate::Severity::Error)
                else {
                    return Some(error.to_string());
                };
                return Some([first.message()].into_iter().chain(first.hint()).join("; "));
            }
        };
        let of_table = |table: &Table| match table.cutoff {
            Some(Cutoff::Depth) => Some("the table stops at the depth that was asked for"),
            Some(Cutoff::Size { .. } | Cutoff::UnknownSize | Cutoff::Memory) => {
                Some("the table does not fit in memory, so the diameter is a lower bound")
            }
            Some(Cutoff::Time) => Some("the time was up, so the diameter is a lower bound"),
            Some(_) => Some("the search was stopped"),
            None => {
                table.coverage.differs().then_some("a metric's positions are not just the puzzle's")
            }
        };
        let of_tables = given.map_or(self.tables(), std::slice::from_ref).iter().find_map(of_table);
        of_tables
            .or(found
                .count
                .positions()
                .is_none()
                .then_some("the count's search stopped before its end"))
            .map(String::from)
    }
}

impl Findings {
    /// With no rotations, that is all positions.
    pub(super) fn up_to_rotation(&self) -> Option<&BigUint> {
        let all = self.count.positions()?;
        if self.puzzle.rotations.is_empty() {
            Some(all)
        } else {
            self.count.positions_up_to_rotation(&self.puzzle)
        }
    }
}

/// A decimal in at most seven places, or else as the fraction or root that it is.
pub(super) fn written(value: Value) -> String {
    let Value::Decimal(exact) = value else { return value.to_string() };
    let short: f64 = format!("{exact:.6e}").parse().unwrap_or(exact);
    let simple = simple_near(exact, 1e-12).filter(|_| short != exact);
    simple.map_or(short.to_string(), |(_, text)| text)
}

fn log10(number: &BigUint) -> f64 {
    let digits = number.to_string();
    let lead = digits.len().min(15);
    digits[..lead].parse::<f64>().unwrap_or(1.0).log10() + (digits.len() - lead) as f64
}
