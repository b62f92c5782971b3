//! What `algs` says.

use itertools::Itertools;
use puzzengine_model::lean::LeanSorted;
use puzzengine_model::wording::counted;
use puzzengine_solve::algs::{Alg, Algs, Written};
use serde::Serialize;

/// In a longer list, the text shows only the first effect of each group.
const MAX_SHOWN: usize = 500;
/// The most missing effects that the text names.
const MAX_NAMED: usize = 10;
const TEXT_WIDTH: usize = 100;

#[derive(Serialize)]
pub(crate) struct AlgsJson<'a> {
    metric: &'a str,
    max_pieces: usize,
    complete: bool,
    stopped_at_pieces: Option<usize>,
    algs: Vec<AlgJson<'a>>,
    missing: &'a [String],
    /// Only where something is missing or not proven.
    #[serde(skip_serializing_if = "Option::is_none")]
    searched_depth: Option<usize>,
}

#[derive(Serialize)]
struct AlgJson<'a> {
    effect: &'a str,
    #[serde(flatten)]
    sequence: WrittenJson<'a>,
    pieces: usize,
    group: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    shorter: Option<WrittenJson<'a>>,
}

#[derive(Serialize)]
struct WrittenJson<'a> {
    sequence: &'a str,
    length: usize,
    optimal: bool,
}

impl<'a> AlgsJson<'a> {
    pub(crate) fn new(metric: &'a str, algs: &'a Algs) -> Self {
        let written = |it: &'a Written| WrittenJson {
            sequence: &it.text,
            length: it.length,
            optimal: it.optimal,
        };
        let alg = |alg: &'a Alg| AlgJson {
            effect: &alg.effect,
            sequence: written(&alg.sequence),
            pieces: alg.pieces,
            group: alg.group,
            shorter: alg.shorter.as_ref().map(written),
        };
        let is_open = !algs.missing.is_empty() || algs.algs.iter().any(is_unproven);
        Self {
            metric,
            max_pieces: algs.max_pieces,
            complete: algs.cut_at.is_none() && algs.missing.is_empty(),
            stopped_at_pieces: algs.cut_at,
            algs: algs.algs.iter().map(alg).collect(),
            missing: &algs.missing,
            searched_depth: is_open.then_some(algs.searched_depth),
        }
    }
}

/// `is_confined` says that only some slots were allowed to change.
pub(crate) fn algs_text(metric: &str, algs: &Algs, is_confined: bool) -> String {
    let is_brief = algs.algs.len() > MAX_SHOWN;
    let groups = algs.algs.iter().lean_sorted_by_key(|alg| alg.group).collect_vec();
    let width = groups.iter().map(|alg| alg.effect.chars().count()).max().unwrap_or(0);
    let width = width.min(TEXT_WIDTH);
    let line = |label: &str, it: &Written| {
        let mark = if it.optimal { ' ' } else { '?' };
        format!("{label:width$}  {:>3}{mark} {}", it.length, it.text)
    };
    let lines = |alg: &&Alg| {
        let shorter = alg.shorter.iter().map(|shorter| line("", shorter));
        [line(&alg.effect, &alg.sequence)].into_iter().chain(shorter).join("\n")
    };
    let group = |group: &[&Alg]| match group.len() {
        2.. if is_brief => format!("{}\n  and {} like it", lines(&group[0]), group.len() - 1),
        _ => group.iter().map(lines).join("\n"),
    };
    let summary = textwrap::fill(&summary(metric, algs, is_confined).join(" "), TEXT_WIDTH);
    groups.chunk_by(|a, b| a.group == b.group).map(group).chain([summary]).join("\n\n")
}

fn summary(metric: &str, algs: &Algs, is_confined: bool) -> Vec<String> {
    let place = if is_confined { " within those slots" } else { "" };
    let scope = format!("on at most {}{place}", counted(algs.max_pieces, "piece"));
    let all = algs.algs.len() + algs.missing.len();
    let mut sentences = vec![match (algs.cut_at, all) {
        (None, 0) => format!("The moves of metric `{metric}` have no effect {scope}."),
        (None, _) => {
            format!("The moves of metric `{metric}` have {} {scope}.", counted(all, "effect"))
        }
        (Some(pieces), _) => format!(
            "Incomplete: the list reached its limit among the effects on {}, with {} of metric \
             `{metric}`. Narrow it with `--within` or `--max-pieces`.",
            counted(pieces, "piece"),
            counted(all, "effect"),
        ),
    }];
    let groups = algs.algs.iter().map(|alg| alg.group).max().unwrap_or(0);
    if groups < algs.algs.len() {
        sentences.push("Inverses and symmetric effects are grouped together.".into());
    }
    if algs.algs.len() > MAX_SHOWN.max(groups) {
        sentences.push("Only the first of each group is shown; `--format json` lists all.".into());
    }
    let depth = counted(algs.searched_depth, "move");
    if algs.algs.iter().any(|alg| !alg.sequence.optimal) {
        sentences.push("A length with a `?` is not proven shortest.".into());
    } else if !algs.algs.is_empty() {
        sentences.push("Every sequence is a shortest one.".into());
    }
    if algs.algs.iter().any(|alg| alg.shorter.is_some()) {
        sentences.push("A second line gives a shortest sequence, where one was found.".into());
    }
    if algs.algs.iter().any(is_unproven) {
        sentences.push(format!("The search went as far as {depth}."));
    }
    if !algs.missing.is_empty() {
        let more = if algs.missing.len() > MAX_NAMED { " and others" } else { "" };
        sentences.push(format!(
            "No sequence is given for {}, needing more than {depth}: {}{more}.",
            counted(algs.missing.len(), "effect"),
            algs.missing.iter().take(MAX_NAMED).join(", ")
        ));
    }
    sentences
}

/// Whether the least length for the effect is unknown.
fn is_unproven(alg: &Alg) -> bool {
    !alg.sequence.optimal && alg.shorter.is_none()
}
