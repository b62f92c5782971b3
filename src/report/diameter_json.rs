//! What `diameter` says to programs.

use puzzengine_solve::diameter::{Audit, Bounds, Forecast, Progress, Unfinished};
use serde::Serialize;

use super::Plan;
use super::analysis_json::{ExampleJson, example};

#[derive(Serialize)]
pub(crate) struct BoundsJson<'a> {
    metric: &'a str,
    total: Option<String>,
    lower_bound: u64,
    upper_bound: Option<u64>,
    diameter: Option<u64>,
    stopped: Option<&'static str>,
    antipodes: Vec<ExampleJson<'a>>,
    /// Until the bounds meet: positions at the lower one.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    farthest: Vec<ExampleJson<'a>>,
    cosets: Option<CosetsJson<'a>>,
}

#[derive(Serialize)]
struct CosetsJson<'a> {
    subgroup: &'a [String],
    count: u64,
    classes: usize,
    largest: u64,
    done: usize,
    covered: String,
    within: Option<usize>,
    solved: usize,
    elsewhere: usize,
}

#[derive(Serialize)]
pub(crate) struct ForecastJson<'a> {
    metric: &'a str,
    table: Option<&'a Plan>,
    cosets: Option<CosetsJson<'a>>,
    #[serde(flatten)]
    sample: Option<SampleJson>,
}

#[derive(Serialize)]
struct SampleJson {
    lower_bound: usize,
    sampled: usize,
    sampled_above: usize,
    expected_seconds: f64,
}

#[derive(Serialize)]
pub(crate) struct AuditJson<'a> {
    holds: bool,
    /// Those of a record with faults prove nothing.
    #[serde(flatten)]
    bounds: Option<BoundsJson<'a>>,
    sum: String,
    replayed: usize,
    solved_again: usize,
    covered_again: usize,
    faults: &'a [String],
}

impl<'a> BoundsJson<'a> {
    pub(crate) fn new(bounds: &'a Bounds) -> Self {
        let diameter = bounds.diameter();
        let listed =
            |is_wanted: bool| bounds.farthest.iter().filter(|_| is_wanted).map(example).collect();
        Self {
            metric: &bounds.metric,
            total: bounds.positions.as_ref().map(ToString::to_string),
            lower_bound: bounds.lower,
            upper_bound: bounds.upper,
            diameter,
            stopped: bounds.unfinished.map(|why| match why {
                Unfinished::Time => "time",
                Unfinished::Interrupted => "interrupt",
                Unfinished::Memory => "memory",
                Unfinished::Part => "part",
                Unfinished::Size => "size",
            }),
            antipodes: listed(diameter.is_some()),
            farthest: listed(diameter.is_none()),
            cosets: bounds.cosets.as_ref().map(cosets),
        }
    }
}

fn cosets(progress: &Progress) -> CosetsJson<'_> {
    let &Progress {
        ref subgroup,
        cosets,
        classes,
        largest,
        done,
        within,
        ref covered,
        solved,
        elsewhere,
        ..
    } = progress;
    let (covered, within) = (covered.to_string(), (done > 0).then_some(within));
    CosetsJson {
        subgroup,
        count: cosets,
        classes,
        largest,
        done,
        covered,
        within,
        solved,
        elsewhere,
    }
}

impl<'a> ForecastJson<'a> {
    pub(crate) fn new(metric: &'a str, forecast: &'a Forecast, table: Option<&'a Plan>) -> Self {
        let (cosets, sample) = match *forecast {
            Forecast::Table(_) => None,
            Forecast::Cosets { ref progress, lower, sampled, loose, seconds } => Some((
                cosets(progress),
                SampleJson {
                    lower_bound: lower,
                    sampled,
                    sampled_above: loose,
                    expected_seconds: seconds,
                },
            )),
        }
        .unzip();
        Self { metric, table, cosets, sample }
    }
}

impl<'a> AuditJson<'a> {
    pub(crate) fn new(audit: &'a Audit) -> Self {
        Self {
            holds: audit.holds(),
            bounds: audit.faults.is_empty().then(|| BoundsJson::new(&audit.bounds)),
            sum: audit.sum.to_string(),
            replayed: audit.replayed,
            solved_again: audit.resolved,
            covered_again: audit.redone.len(),
            faults: &audit.faults,
        }
    }
}
