//! The cases of a stage, each with its algorithms.

use std::borrow::Cow;
use std::fmt;

use itertools::Itertools;
use num_traits::ToPrimitive;
use puzzengine_model as model;
use puzzengine_model::wording::counted;
use puzzengine_model::{Metric, MetricRule, Power};
use puzzengine_solve::method::{CaseQuery, list_cases, with_frame_kept};
use serde::{Serialize, Serializer};

use super::analysis::json;
use super::method::with_method;
use crate::language::read_terms;
use crate::report::CasesReport;
use crate::{Cache, Control, Error, Format, Puzzle};

/// A move that `--moves` names has at most so many powers.
const MAX_POWERS: i64 = 1000;

/// Which cases to list. Start from the default and set fields.
///
/// ```
/// # use puzzengine::*;
/// let mut options = CasesOptions::default();
/// (options.stage, options.solutions) = (2, 3);
/// options.adjust = Some("U".into());
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct CasesOptions {
    /// The stage's number, from 1, in the definition's method or else a proposed one.
    pub stage: usize,
    /// Moves that are free before and after an algorithm. Cases that they join are one.
    pub adjust: Option<String>,
    /// How many algorithms to give for each case. By default 1.
    pub solutions: usize,
    /// The name of the metric. By default the puzzle's first.
    pub metric: Option<String>,
    /// The greatest length of an algorithm.
    pub max_depth: Option<usize>,
    /// Whether to search for the shortest algorithms however long that takes.
    pub optimal: bool,
    /// Where to keep tables from run to run. By default nothing is written to disk.
    pub cache: Option<Cache>,
    /// A stop gives an error.
    pub control: Control,
}

impl Default for CasesOptions {
    fn default() -> Self {
        Self {
            stage: 1,
            adjust: None,
            solutions: 1,
            metric: None,
            max_depth: None,
            optimal: false,
            cache: None,
            control: Control::default(),
        }
    }
}

/// A stage's cases. It prints and serialises as `cases` does, and [`Puzzle::cases`] makes it.
///
/// ```
/// # use puzzengine::*;
/// let puzzle = Puzzle::parse("include \"floppy\"\nstage \"Edges\" = orient { edges }")?;
/// assert!(puzzle.cases(&Default::default())?.to_string().contains("15 cases"));
/// # Ok::<(), Error>(())
/// ```
pub struct Cases(CasesReport);

impl Puzzle {
    /// Lists what a stage may meet, but for the finished case. After [`Self::with_moves`] the cases
    /// are those of the whole puzzle, and the algorithms have only the chosen moves.
    ///
    /// ```
    /// let puzzle = puzzengine::Puzzle::parse("include \"floppy\"\nstage \"Edge\" = orient { R }")?;
    /// let cases = puzzle.cases(&Default::default())?;
    /// assert!(cases.iter().all(|(_, algorithms)| algorithms == ["R"]));
    /// # Ok::<(), puzzengine::Error>(())
    /// ```
    pub fn cases(&self, options: &CasesOptions) -> Result<Cases, Error> {
        self.searchable()?;
        let (declared, control) = (&*self.0.declared, &options.control);
        let mut metric = self.chosen_metric(&options.metric)?.clone();
        let mut puzzle = with_method(declared, false, control)?.into_owned();
        let stages = puzzle.stages.len();
        let stage = options.stage.checked_sub(1).filter(|&it| it < stages).ok_or_else(|| {
            let which =
                if declared.stages.is_empty() { "the proposed method" } else { "the method" };
            let stages = counted(stages, "stage");
            Error::input(format!(
                "there is no stage {}: {which} has {stages}, which count from 1",
                options.stage
            ))
        })?;
        puzzle.stages.truncate(stage + 1);
        if let Some(text) = &self.0.moves {
            let terms = read_terms(declared, "--moves", text)?;
            metric.rule = MetricRule::Listed(
                terms.iter().flat_map(|it| powers(declared, it, &metric)).collect(),
            );
            puzzle.stages[stage].using = None;
        }
        let adjusting = options.adjust.iter().map(|text| read_terms(declared, "--adjust", text));
        let adjusting: Vec<_> = adjusting.flatten_ok().try_collect()?;
        // The frame needs slots if any of these turns it.
        let terms = metric.rule.list().into_iter().flatten().map(|it| it.0).chain(&adjusting);
        let all = Metric { rule: MetricRule::Listed(terms.cloned().collect()), ..metric.clone() };
        if puzzle.is_regripped_by(&all) {
            puzzle.stages.iter_mut().take(stage).for_each(|earlier| earlier.using = None);
            puzzle = puzzle.in_hand()?.into_owned();
        }
        puzzle.metrics.push(all);
        let puzzle = with_frame_kept(Cow::Owned(puzzle), &metric)?;
        let query = CaseQuery {
            stage,
            adjusting,
            count: options.solutions.max(1),
            max_depth: options.max_depth,
            insist: options.optimal,
            cache: options.cache.clone().map(|it| it.0),
        };
        let list = list_cases(&puzzle, &metric, &query, control)?;
        Ok(Cases(CasesReport::new([declared, &puzzle], &metric, &query, list)))
    }
}

/// What `term` gives the built-in `metric` as one of the chosen moves.
fn powers(puzzle: &model::Puzzle, term: &model::Sequence, metric: &Metric) -> Vec<model::Sequence> {
    let order = puzzle.effect(term).order().to_i64().unwrap_or(i64::MAX);
    let most = if metric.rule == MetricRule::Step { 1 } else { (order / 2).clamp(1, MAX_POWERS) };
    let power = |times: i64| match term.powers[..] {
        [Power { of, amount }] => {
            Power { of, amount: amount.saturating_abs().saturating_mul(times) }.into()
        }
        _ if times < 0 => model::Sequence { powers: term.inverse().powers.repeat(-times as usize) },
        _ => model::Sequence { powers: term.powers.repeat(times as usize) },
    };
    (1..=most).flat_map(|times| [times, -times]).map(power).collect()
}

impl Cases {
    /// Each case as a position that [`Given::Position`](crate::Given::Position) reads, with its
    /// algorithms by rising length. Their adjusting moves are in brackets.
    ///
    /// ```
    /// # use puzzengine::*;
    /// let puzzle = Puzzle::parse("include \"floppy\"\nstage \"Edges\" = orient { edges }")?;
    /// assert_eq!(puzzle.cases(&Default::default())?.iter().count(), 15);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn iter(&self) -> impl Iterator<Item = (&str, &[String])> {
        self.0.cases.iter().map(|case| (case.position.as_str(), case.solutions.as_slice()))
    }

    /// All that `cases` says. [`Format::Html`] is a sheet to print, with a picture of each case.
    ///
    /// ```
    /// # use puzzengine::*;
    /// let puzzle = Puzzle::parse("include \"floppy\"\nstage \"Edges\" = orient { edges }")?;
    /// assert!(puzzle.cases(&Default::default())?.report(Format::Html).contains("<svg"));
    /// # Ok::<(), Error>(())
    /// ```
    pub fn report(&self, format: Format) -> String {
        match format {
            Format::Text => self.0.text(),
            Format::Json => json(self),
            Format::Csv => self.0.csv(),
            Format::Markdown => self.0.markdown(),
            Format::Html => self.0.html(),
        }
    }
}

impl fmt::Display for Cases {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.0.text())
    }
}

impl Serialize for Cases {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        self.0.serialize(out)
    }
}
