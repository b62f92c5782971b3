//! A family's members for programs: JSON and CSV.

use indexmap::IndexMap;
use itertools::Itertools;
use puzzengine_model::Value;
use puzzengine_search::analysis::Table;
use serde::Serialize;

use super::family::{Change, FamilyReport, Findings, Member};
use super::parts::csv_text;
use super::{AnalysisJson, CountJson};
use crate::Error;
use crate::api::Choice;

type Parameters<'a> = IndexMap<&'a str, Value>;

#[derive(Serialize)]
pub(crate) struct FamilyJson<'a> {
    members: Vec<MemberJson<'a>>,
    /// Present if a range moves cuts.
    #[serde(skip_serializing_if = "Option::is_none")]
    changes: Option<Vec<ChangeJson<'a>>>,
    /// Where the search for changes gave up.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    stopped_at: Vec<Parameters<'a>>,
}

#[derive(Serialize)]
struct MemberJson<'a> {
    parameters: Parameters<'a>,
    /// The values of the decimal parameter that give this puzzle.
    #[serde(skip_serializing_if = "Option::is_none")]
    range: Option<RangeJson<'a>>,
    #[serde(flatten)]
    answer: Answer<'a>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Answer<'a> {
    Count(CountJson),
    Analysis(AnalysisJson<'a>),
    Failure { error: &'a Error },
}

#[derive(Serialize)]
struct RangeJson<'a> {
    parameter: &'a str,
    from: f64,
    includes_from: bool,
    to: f64,
    includes_to: bool,
}

#[derive(Serialize)]
struct ChangeJson<'a> {
    parameter: &'a str,
    value: Value,
    parameters: Parameters<'a>,
}

fn parameters(values: &Choice) -> Parameters<'_> {
    values.iter().map(|(name, value)| (name.as_str(), *value)).collect()
}

impl FamilyReport {
    pub(crate) fn json(&self) -> FamilyJson<'_> {
        let members = self.members().map(|Member { values, stretch, found }| {
            let range = stretch.zip(self.scanned).map(|(stretch, nth)| {
                let ((from, includes_from), (to, includes_to)) = (stretch.from, stretch.to);
                RangeJson { parameter: &values[nth].0, from, includes_from, to, includes_to }
            });
            let all = found.as_ref().map_or(values, |it| &it.puzzle.parameters);
            let answer = match found {
                Ok(Findings { puzzle, count, analysis }) => {
                    match (CountJson::new(puzzle, count), analysis) {
                        (count, Some(analysis)) => {
                            Answer::Analysis(AnalysisJson::new(Some(count), analysis))
                        }
                        (count, None) => Answer::Count(count),
                    }
                }
                Err(error) => Answer::Failure { error },
            };
            MemberJson { parameters: parameters(all), range, answer }
        });
        let changes = self.changes.iter().map(|Change { values, nth }| ChangeJson {
            parameter: &values[*nth].0,
            value: values[*nth].1,
            parameters: parameters(values),
        });
        FamilyJson {
            members: members.collect(),
            changes: (self.scanned.is_some() || !self.changes.is_empty())
                .then(|| changes.collect()),
            stopped_at: self.stops.iter().map(parameters).collect(),
        }
    }

    /// One record for each member, or for each of its tables. What is not known is empty.
    pub(crate) fn csv(&self) -> String {
        let (has_classes, has_tables) = (self.has_classes(), !self.metrics().is_empty());
        let columns = [
            (self.scanned.is_some(), &["from", "to"][..]),
            (true, &["pieces", "positions"]),
            (has_classes, &["positions_up_to_rotation"]),
            (has_tables, &["metric", "diameter", "diameter_at_least", "mean"]),
            (true, &["note"]),
        ];
        let header = columns.iter().filter(|it| it.0).flat_map(|it| it.1).map(|&it| it.into());
        let header = self.names().into_iter().chain(header).collect_vec();
        let record = |member: &Member, table: Option<&Table>| {
            fn cell(value: Option<impl ToString>) -> String {
                value.map(|it| it.to_string()).unwrap_or_default()
            }
            let found = member.found.as_ref().ok();
            let cells = [
                vec![
                    cell(member.stretch.map(|it| it.from.0)),
                    cell(member.stretch.map(|it| it.to.0)),
                ],
                vec![
                    cell(found.map(|it| it.puzzle.twists.len())),
                    cell(found.and_then(|it| it.count.positions())),
                ],
                vec![cell(found.and_then(Findings::up_to_rotation))],
                vec![
                    cell(table.map(|it| &it.metric)),
                    cell(table.and_then(Table::diameter)),
                    cell(table.map(|it| it.diameter_at_least)),
                    cell(table.and_then(Table::rounded_mean)),
                ],
                vec![cell(member.note(table))],
            ];
            let cells = cells.into_iter().zip(&columns).filter(|it| it.1.0).flat_map(|it| it.0);
            self.varying
                .iter()
                .map(|&nth| member.values[nth].1.to_string())
                .chain(cells)
                .collect_vec()
        };
        let records = self.members().flat_map(|member| {
            member
                .tables()
                .iter()
                .map(Some)
                .pad_using(1, |_| None)
                .map(|table| record(member, table))
        });
        csv_text([header].into_iter().chain(records))
    }
}
