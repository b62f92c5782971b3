//! The lower bound: the farthest of the positions that the solver has been given.

use std::sync::Arc;

use itertools::Itertools;
use puzzengine_model::{Control, Position, Sequence, Stop, Transformation};
use puzzengine_search::cosets::{Entry, Way};
use rustc_hash::FxHashMap;

use super::DiameterError;
use super::setting::Setting;
use crate::{Answer, Settings, SolveError, Solver};

/// Positions go to the solver in batches that start at this size, and again when the bound rises: the
/// later ones are far quicker to solve within the new bound.
const FIRST_BATCH: usize = 4;
const MAX_BATCH: usize = 1024;
/// So many of the farthest positions are kept.
const MAX_WITNESSES: usize = 100;

pub(super) struct Farthest<'a> {
    setting: &'a Setting<'a>,
    solver: Solver,
    /// The solver's, which tells nobody of its rounds.
    control: Control,
    /// The cheapest term that does each.
    terms: FxHashMap<&'a Transformation, usize>,
    batch: usize,
    pub distance: usize,
    /// Shortest solutions of that length.
    pub witnesses: Vec<Way>,
}

impl<'a> Farthest<'a> {
    /// Its tables leave so many bytes to `others`.
    pub(super) fn new(setting: &'a Setting<'a>, others: u64) -> Result<Self, DiameterError> {
        let settings = Settings { insist: true, ..Settings::default() };
        let moves = &setting.job.problem().metrics[0];
        let dearest_first = (0..moves.effects.len()).sorted_by_key(|&term| moves.cost(term)).rev();
        Ok(Self {
            setting,
            solver: Solver::new(Arc::new(setting.puzzle.clone()), setting.metric, settings)?,
            control: setting.control.less(others).with_listener(|_| {}),
            terms: dearest_first.map(|term| (&moves.effects[term], term)).collect(),
            batch: FIRST_BATCH,
            distance: 0,
            witnesses: Vec::new(),
        })
    }

    /// Takes note of a solution that is proven shortest. Gives whether it is kept.
    pub(super) fn note(&mut self, shortest: &Way) -> bool {
        let distance = shortest.cost(self.setting.job.problem());
        if distance > self.distance {
            (self.distance, self.witnesses, self.batch) = (distance, Vec::new(), FIRST_BATCH);
        }
        let is_kept = distance == self.distance
            && self.witnesses.len() < MAX_WITNESSES
            && !self.witnesses.contains(shortest);
        self.witnesses.extend(is_kept.then(|| shortest.clone()));
        is_kept
    }

    /// A solution of each of `positions` within `level` or the lower bound, which rises if one has none.
    /// The positions that then stand for it are added to `entries`. So many more are to come `later`.
    pub(super) fn settle(
        &mut self,
        mut positions: &[Position],
        level: usize,
        later: usize,
        entries: &mut Vec<Entry>,
    ) -> Result<Vec<Way>, DiameterError> {
        let mut ways = Vec::new();
        while let Some(batch) =
            positions.split_off(..self.batch.min(positions.len())).filter(|it| !it.is_empty())
        {
            self.batch = MAX_BATCH.min(2 * self.batch);
            for (way, is_shortest) in
                self.solve(batch, Some(self.distance.max(level)), later + positions.len())?
            {
                if is_shortest && self.note(&way) {
                    entries.push(Entry::Shortest { shortest: way.clone() });
                }
                ways.push(way);
            }
        }
        Ok(ways)
    }

    /// For each of `positions`, a solution and whether it is proven shortest. It is, unless it is no
    /// longer than `enough`.
    pub(super) fn solve(
        &mut self,
        positions: &[Position],
        enough: Option<usize>,
        later: usize,
    ) -> Result<Vec<(Way, bool)>, DiameterError> {
        let (puzzle, problem) = (self.setting.puzzle, self.setting.job.problem());
        let whole = positions.iter().map(|position| problem.reduced.expand(position)).collect_vec();
        self.solver.be_content_with(enough);
        let answers = self.solver.solve(&whole, later, &self.control)?;
        let way = |(answer, position): (Answer, &Position)| {
            let Answer::Solved { solutions, length, optimal, .. } = answer else {
                let stop = self.control.go_on().err().unwrap_or(Stop::OutOfMemory);
                return Err(if matches!(answer, Answer::NotFound { .. }) {
                    stop.into()
                } else {
                    SolveError::Wrong
                });
            };
            if !optimal && enough.is_none_or(|enough| length > enough) {
                return Err(self.control.go_on().err().unwrap_or(Stop::OutOfMemory).into());
            }
            let effect = |term: &Sequence| problem.reduced.restrict(&puzzle.effect(term));
            let effects = solutions[0].iter().map(effect).filter(|it| !it.is_identity());
            let terms: Option<Vec<usize>> =
                effects.map(|it| self.terms.get(&it).copied()).collect();
            let way = terms.and_then(|terms| Way::solving(problem, position, terms));
            let is_right =
                |way: &Way| way.cost(problem) == length || !optimal && way.cost(problem) < length;
            Ok((way.filter(is_right).ok_or(SolveError::Wrong)?, optimal))
        };
        Ok(answers.into_iter().zip(positions).map(way).collect::<Result<_, SolveError>>()?)
    }
}
