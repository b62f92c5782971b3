//! An analysis for programs: JSON and CSV.

use indexmap::IndexMap;
use puzzengine_search::analysis::{Analysis, Cutoff, Example, Hardest, Joint, Table};
use serde::Serialize;

use super::CountJson;
use super::coverage::{CoverageCsv, CoverageJson};
use super::parts::csv_text;

/// The fields of `count`, then the tables.
#[derive(Serialize)]
pub(crate) struct AnalysisJson<'a> {
    #[serde(flatten)]
    count: Option<CountJson>,
    tables: Vec<TableJson<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    joint: Option<JointJson<'a>>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    joint_too_large: bool,
}

#[derive(Serialize)]
struct TableJson<'a> {
    metric: &'a str,
    complete: bool,
    stopped: Option<&'static str>,
    total: Option<String>,
    #[serde(flatten)]
    coverage: CoverageJson,
    counts: &'a [u64],
    #[serde(skip_serializing_if = "Option::is_none")]
    classes: Option<&'a [u64]>,
    diameter: Option<usize>,
    diameter_at_least: u64,
    mean: Option<f64>,
    symmetries: usize,
    symmetries_complete: bool,
    class_symmetries: usize,
    antipodes: Vec<ExampleJson<'a>>,
}

#[derive(Serialize)]
struct JointJson<'a> {
    rows: &'a str,
    columns: &'a str,
    counts: &'a [Vec<u64>],
    hardest: Vec<HardestJson<'a>>,
}

#[derive(Serialize)]
pub(super) struct ExampleJson<'a> {
    position: &'a str,
    scramble: Option<&'a str>,
    /// The solved position that the scramble starts from, if that is not the first.
    #[serde(skip_serializing_if = "Option::is_none")]
    from: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    optimal: Option<bool>,
    class: usize,
    class_size: usize,
    class_complete: bool,
}

#[derive(Serialize)]
struct HardestJson<'a> {
    #[serde(flatten)]
    example: ExampleJson<'a>,
    /// The metric in which the scramble is proven shortest, if there is one.
    optimal_in: Option<&'a str>,
    distances: IndexMap<&'a str, usize>,
}

impl<'a> AnalysisJson<'a> {
    pub(crate) fn new(count: Option<CountJson>, analysis: &'a Analysis) -> Self {
        Self {
            count,
            tables: analysis.tables.iter().map(table).collect(),
            joint: analysis.joint.as_ref().map(joint),
            joint_too_large: analysis.joint_too_large,
        }
    }
}

fn table(table: &Table) -> TableJson<'_> {
    TableJson {
        metric: &table.metric,
        complete: table.cutoff.is_none(),
        stopped: table.cutoff.map(|cutoff| match cutoff {
            Cutoff::Depth => "depth",
            Cutoff::Size { .. } | Cutoff::UnknownSize => "size",
            Cutoff::Memory => "memory",
            Cutoff::Time => "time",
            _ => "interrupt",
        }),
        total: table.total.as_ref().map(ToString::to_string),
        coverage: CoverageJson::new(&table.coverage),
        counts: &table.counts,
        classes: table.classes.as_deref(),
        diameter: table.diameter(),
        diameter_at_least: table.diameter_at_least,
        mean: table.rounded_mean(),
        symmetries: table.symmetries,
        symmetries_complete: table.symmetries_complete,
        class_symmetries: table.class_symmetries,
        antipodes: table.antipodes.iter().map(example).collect(),
    }
}

fn joint<'a>(joint: &'a Joint) -> JointJson<'a> {
    let hardest = |hardest: &'a Hardest| HardestJson {
        example: ExampleJson { optimal: None, ..example(&hardest.example) },
        optimal_in: hardest.example.optimal.then_some(&joint.rows),
        distances: [(joint.columns.as_str(), hardest.column), (joint.rows.as_str(), hardest.row)]
            .into(),
    };
    JointJson {
        rows: &joint.rows,
        columns: &joint.columns,
        counts: &joint.counts,
        hardest: joint.hardest.iter().map(hardest).collect(),
    }
}

pub(super) fn example(example: &Example) -> ExampleJson<'_> {
    ExampleJson {
        position: &example.position,
        scramble: example.scramble.as_deref(),
        from: example.from.as_deref(),
        optimal: Some(example.optimal),
        class: example.class,
        class_size: example.class_size,
        class_complete: example.class_complete,
    }
}

/// One record for each level of each table.
pub(crate) fn analysis_csv(analysis: &Analysis) -> String {
    #[derive(Serialize)]
    struct Record<'a> {
        metric: &'a str,
        depth: usize,
        count: u64,
        #[serde(skip_serializing_if = "Option::is_none")]
        classes: Option<u64>,
        complete: bool,
    }
    let records = analysis.tables.iter().flat_map(|table| {
        let Table { metric, counts, cutoff, total, coverage, .. } = table;
        let (complete, coverage) = (cutoff.is_none(), CoverageCsv::new(total.as_ref(), coverage));
        let levels = counts.iter().enumerate();
        levels.map(move |(depth, &count)| {
            let classes = table.classes.as_ref().map(|classes| classes[depth]);
            (Record { metric, depth, count, classes, complete }, coverage.clone())
        })
    });
    match analysis.tables.iter().any(|table| table.coverage.differs()) {
        true => csv_text(records),
        false => csv_text(records.map(|(record, _)| record)),
    }
}
