//! Solves a puzzle that is too large to search: in few terms, but seldom the fewest. It goes in
//! phases if the puzzle has them, and otherwise by a beam search over the stabiliser chain.

mod shortening;
#[cfg(test)]
mod tests;

use std::sync::Arc;
use std::time::{Duration, Instant};

use itertools::Itertools;
use puzzengine_group::{Beam, Group, MAX_TERMS, NoWords, Routes, ShortWords};
use puzzengine_model::lean::{LeanSorted, par_map};
use puzzengine_model::{
    Control, Metric, MetricRule, Power, Puzzle, Sequence, Term, Transformation,
};
use puzzengine_search::space::ReducedPuzzle;

use crate::SolveError;
use crate::phased::{self, Phased};
use crate::spelling::Alphabet;
use crate::undoing::prices;

/// With a time, the beam's first solution gets so small a share of the usual work.
const FIRST_SHARE: f64 = 1.0 / 512.0;
/// The phases' tables may take so long past the time. Each time that this is too short, it doubles.
const FIRST_GRACE: Duration = Duration::from_secs(6);

/// Tables for one puzzle and metric, which give a sequence for any element of its group. They are
/// made when they are first needed.
pub struct LongSolver {
    puzzle: Arc<Puzzle>,
    metric: Metric,
    reduced: ReducedPuzzle,
    /// What the terms do to the reduced puzzle. `None` in `turn`, where any power is a term.
    terms: Option<Vec<Term>>,
    /// On the reduced puzzle. Words are in these.
    generators: Vec<Transformation>,
    other_goals: Vec<Transformation>,
    phases: Phases,
    beam: Option<Beamer>,
}

enum Phases {
    Untried { grace: Duration },
    Ready(Box<Phased>),
    Impossible,
}

struct Beamer {
    group: Group,
    beam: Beam,
    work: usize,
}

impl LongSolver {
    /// A solution may end in what any of `other_goals`, which are in the group, make.
    pub fn new(
        puzzle: Arc<Puzzle>,
        metric: &Metric,
        other_goals: &[Transformation],
    ) -> Result<Self, SolveError> {
        let whole = metric.generators(&puzzle);
        let reduced = ReducedPuzzle::new(&puzzle.coloring, &whole);
        let terms = (metric.rule != MetricRule::Turn).then(|| metric.terms(&puzzle)).transpose()?;
        let cheapest_first = terms.map(|all| all.into_iter().lean_sorted_by_key(|it| it.cost));
        let terms = cheapest_first.map(|terms| reduced.restrict_terms(terms.collect()));
        let generators = match &terms {
            Some(terms) => Alphabet::new(terms).generators(),
            None => whole.iter().map(|each| reduced.restrict(each)).collect(),
        };
        Ok(Self {
            other_goals: other_goals.iter().map(|it| reduced.restrict(it)).collect(),
            metric: metric.clone(),
            phases: Phases::Untried { grace: FIRST_GRACE },
            beam: None,
            puzzle,
            reduced,
            terms,
            generators,
        })
    }

    /// The same without phases.
    pub fn without_phases(self) -> Self {
        Self { phases: Phases::Impossible, ..self }
    }

    pub fn has_phases(&self) -> bool {
        matches!(self.phases, Phases::Ready(_))
    }

    /// Terms that solve what each of `scrambles` makes. Without a time the work is fixed, and so
    /// are the answers. However short a time is, each gets one.
    pub fn solve(
        &mut self,
        scrambles: &[&Transformation],
        control: &Control,
    ) -> Result<Vec<Vec<Sequence>>, SolveError> {
        let share = if control.time_left().is_some() { FIRST_SHARE } else { 1.0 };
        let words = self.words(scrambles, [1.0, share], control)?;
        words.iter().map(|word| self.spell(word)).collect()
    }

    /// Terms that make of the solved puzzle what each of `elements` does. They get these `shares` of
    /// the usual work, in phases and without.
    pub fn making(
        &mut self,
        elements: &[&Transformation],
        shares: [f64; 2],
        control: &Control,
    ) -> Result<Vec<Vec<Sequence>>, SolveError> {
        let words = self.words(elements, shares, control)?;
        par_map(&words, |word| self.spell(&word.inverse())).into_iter().collect()
    }

    /// Makes the tables that [`Self::improve`] needs.
    pub fn prepare(&mut self, control: &Control) -> Result<(), SolveError> {
        self.prepare_phases(control);
        if self.has_phases() { Ok(()) } else { self.prepare_beam(control) }
    }

    /// A solution of `scramble` that is shorter than `best`, if one is found on so many `threads`
    /// before the time is up. It ends early at one that is short `enough`, or after so many `times`
    /// the usual work.
    pub fn improve(
        &self,
        scramble: &Transformation,
        best: usize,
        (enough, times): (usize, u64),
        threads: usize,
        control: &Control,
    ) -> Option<Vec<Sequence>> {
        let element = &self.reduced.restrict(scramble);
        let Phases::Ready(phased) = &self.phases else {
            let deadline = Instant::now().checked_add(control.time_left()?)?;
            return self.shorten(element, [enough, best], deadline, control);
        };
        let is_enough = |word: &Sequence| self.spell(word).is_ok_and(|terms| terms.len() <= enough);
        self.spell(&phased.improve(element, best, (&is_enough, times), threads, control)?).ok()
    }

    pub(crate) fn prepare_phases(&mut self, control: &Control) {
        let Phases::Untried { grace } = self.phases else { return };
        let Self { puzzle, reduced, generators, other_goals, .. } = &*self;
        let effects = |phase: &Vec<puzzengine_model::Phrase>| {
            let whole = phase.iter().map(|it| puzzle.effect(&it.sequence));
            let stays = |it: &Transformation| {
                reduced.puzzle_slots().iter().all(|&slot| {
                    reduced.puzzle_slots().binary_search(&it.arrival(slot).slot).is_ok()
                })
            };
            whole.filter(stays).map(|it| reduced.restrict(&it)).collect()
        };
        let declared = &puzzle.phases.iter().map(effects).collect_vec();
        let timed = control.time_left().into_iter().map(|left| left + grace);
        // A search for shortest solutions may hold tables too.
        let control =
            &timed.fold(control.untimed(), Control::with_time).with_room(control.room() / 2);
        let made = Phased::new(
            &phased::Setting { reduced, generators, price: &self.price(), other_goals, declared },
            control,
        );
        self.phases = match made {
            Ok(Some(phased)) => Phases::Ready(phased.into()),
            Ok(None) => Phases::Impossible,
            Err(_) => Phases::Untried { grace: 2 * grace },
        };
    }

    /// The solutions that the phases give, for this `share` of the usual work.
    pub(crate) fn in_phases(
        &self,
        scrambles: &[&Transformation],
        share: f64,
        control: &Control,
    ) -> Vec<Option<Vec<Sequence>>> {
        let words = self.phased_words(scrambles, share, control);
        words.into_iter().map(|word| self.spell(&word?).ok()).collect()
    }

    fn phased_words(
        &self,
        scrambles: &[&Transformation],
        share: f64,
        control: &Control,
    ) -> Vec<Option<Sequence>> {
        let Phases::Ready(phased) = &self.phases else { return vec![None; scrambles.len()] };
        par_map(scrambles, |it| phased.solve(&self.reduced.restrict(it), share, control))
    }

    fn words(
        &mut self,
        scrambles: &[&Transformation],
        [phases_share, beam_share]: [f64; 2],
        control: &Control,
    ) -> Result<Vec<Sequence>, SolveError> {
        self.prepare_phases(control);
        let words = self.phased_words(scrambles, phases_share, control);
        if words.contains(&None) {
            control.untimed().go_on()?;
            self.prepare_beam(control)?;
        }
        let by_beam = |scramble: &Transformation| {
            let Beamer { group, beam, work } = self.beam.as_ref()?;
            let width = beam.width((*work as f64 * beam_share) as usize);
            beam.solve(group, &self.reduced.restrict(scramble), (width, 0), None)
        };
        let words = par_map(words.into_iter().zip(scrambles), |(word, scramble)| {
            control.untimed().go_on()?;
            word.or_else(|| by_beam(scramble)).ok_or(SolveError::Wrong)
        });
        words.into_iter().collect()
    }

    fn prepare_beam(&mut self, control: &Control) -> Result<(), SolveError> {
        if self.beam.is_none() {
            // The routes hold each word once more.
            let control = &control.untimed().with_room(control.room() / 2);
            let (group, coloring) =
                (Group::new(&self.reduced.twists, &self.generators), &self.reduced.coloring);
            let words =
                ShortWords::for_coloring(&group, &self.generators, Some(coloring), control)?;
            let (work, routes) = (words.usual_work(), Routes::new(words, self.price()));
            self.beam = Some(Beamer { group, beam: Beam::new(routes.into(), coloring), work });
        }
        Ok(())
    }

    /// What a power of a generator costs in the metric.
    fn price(&self) -> impl Fn(Power) -> usize {
        let (alphabet, prices) = (self.terms.as_deref().map(Alphabet::new), prices(&self.metric));
        move |power| {
            let spelled = alphabet.as_ref().and_then(|it| it.spell(&power.into()));
            spelled.map_or(usize::from(power.amount != 0), |terms| prices(&terms))
        }
    }

    fn spell(&self, word: &Sequence) -> Result<Vec<Sequence>, SolveError> {
        match &self.terms {
            Some(terms) => {
                Alphabet::new(terms).spell(word).ok_or(NoWords::TooLong(MAX_TERMS).into())
            }
            None => Ok(word.powers.iter().map(|&power| power.into()).collect()),
        }
    }
}
