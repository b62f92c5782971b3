//! Results as text, JSON, CSV, Markdown and HTML. Nothing here prints.

mod algs;
mod analysis;
mod analysis_json;
mod count;
mod count_json;
mod count_layout;
mod count_structure;
mod diagnostics;
mod explanation;
mod html;
mod method;
mod method_json;
mod method_solution;
mod parts;
mod plan;
mod sample;
mod scramble;
mod solve;
mod solve_cache;
mod units;

pub(crate) use algs::{AlgsJson, algs_text};
pub(crate) use analysis::{analysis_markdown, analysis_text};
pub(crate) use analysis_json::{AnalysisJson, analysis_csv};
pub(crate) use count::{count_markdown, count_text, counted};
pub(crate) use count_json::CountJson;
pub(crate) use diagnostics::{DiagnosticsJson, describe_checked, draw_diagnostics};
pub(crate) use explanation::Explanation;
pub(crate) use html::{analysis_html, samples_html};
pub(crate) use method::MethodReport;
pub(crate) use method_solution::StagedReport;
pub(crate) use plan::{PlanReport, describe_plan};
pub(crate) use sample::{SamplesJson, samples_csv, samples_markdown, samples_text};
pub(crate) use scramble::{Scramble, Scrambles};
pub(crate) use solve::{BatchReport, Origin, SolveReport, describe_activity};
pub(crate) use solve_cache::CacheReport;
pub(crate) use units::duration;
