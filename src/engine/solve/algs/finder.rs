//! Finds a sequence for each class of effects, by the best means that reaches it.

use itertools::Itertools;
use num_bigint::BigUint;
use puzzengine_model::{Control, Metric, Puzzle, Term, Transformation};
use puzzengine_search::space::{ReducedPuzzle, Symmetries};
use rustc_hash::FxHashMap;

use super::Wanted;
use super::by_solver::Solved;
use super::commutators::Commutators;
use super::effects::{Changes, Effects};
use super::form::Form;
use super::meeting::{Bounds, shortest};
use crate::SolveError;

/// A puzzle with more bits than this in its count of positions is too large to search.
const MAX_SEARCHED_BITS: u64 = 56;
/// The work of the search, and of the shorter one that a puzzle too large for it still gets.
const WORK: f64 = 5e8;
const BRIEF_WORK: f64 = 1e8;
/// The most words that are tried as the first of a product, for all classes together.
const MAX_FACTORS: usize = 1 << 27;
/// By so much a commutator may be longer than the solver's sequence.
const COMMUTATOR_MARGIN: usize = 2;
/// The classes that are left over share the work of about this many long solutions.
pub(super) const LONG_SOLUTIONS: usize = 8;

pub(super) struct Finder<'a> {
    pub puzzle: &'a Puzzle,
    pub metric: &'a Metric,
    pub reduced: &'a ReducedPuzzle,
    /// The metric's terms, with what they do to the reduced puzzle.
    pub terms: &'a [Term],
    pub symmetries: &'a Symmetries,
    pub effects: &'a Effects<'a>,
    pub control: &'a Control,
}

/// Each list has an entry for the first effect of each class.
pub(super) struct Findings {
    /// Proven shortest.
    pub searched: Vec<Option<Form>>,
    /// Made without a search. Where both are there, this one is shown first.
    pub built: Vec<Option<Form>>,
    /// An effect with no sequence that is proven shortest has none that is shorter than this.
    pub lower_bound: usize,
}

impl Finder<'_> {
    /// `moves` are the terms' transformations, which reach so many `positions`.
    pub(super) fn find(
        &self,
        moves: &[Transformation],
        positions: &BigUint,
        wanted: &Wanted,
    ) -> Result<Findings, SolveError> {
        let is_large = positions.bits() > MAX_SEARCHED_BITS;
        let leaders = self.effects.leaders.iter().map(|&it| &self.effects.list[it].changes);
        let (leaders, depth) = (leaders.collect_vec(), wanted.max_depth.unwrap_or(usize::MAX));
        let is_plain = self.puzzle.rules.is_empty() && !self.metric.has_costs();
        let Solved { shortest, mut longer, lower_bound } = if is_plain {
            let bounds = Bounds { depth, work: if is_large { BRIEF_WORK } else { WORK } };
            let meetings = shortest(self.reduced, moves, &leaders, bounds, self.control)?;
            Solved {
                shortest: meetings.found,
                longer: vec![None; leaders.len()],
                lower_bound: meetings.depth + 1,
            }
        } else {
            self.by_solver(&leaders, wanted.max_depth)?
        };
        let searched = shortest.into_iter().map(|terms| terms.map(Form::Terms)).collect_vec();

        let is_open = |class: usize| searched[class].is_none() && lower_bound <= depth;
        let mut built = vec![None; leaders.len()];
        let classes = (0..leaders.len()).filter(|&class| is_large || is_open(class)).collect_vec();
        // The rules would block most commutators of terms.
        if self.puzzle.rules.is_empty() {
            for (&class, form) in classes.iter().zip(self.commutators(moves, &leaders, &classes)) {
                built[class] = form;
            }
        }
        self.control.go_on()?;
        let left = classes.into_iter().filter(|&class| is_open(class)).collect_vec();
        let mut searched = searched;
        let is_enough = wanted.brief && searched.iter().chain(&built).any(Option::is_some);
        if is_plain && !left.is_empty() && !is_enough {
            let solved = self.by_group(&left.iter().map(|&class| leaders[class]).collect_vec())?;
            for ((&class, shortest), terms) in left.iter().zip(solved.shortest).zip(solved.longer) {
                searched[class] = shortest.filter(|it| it.len() <= depth).map(Form::Terms);
                longer[class] = terms.filter(|_| searched[class].is_none());
            }
        }
        // A commutator is easier to learn, so it stays unless it is much longer.
        let cost = self.costs();
        for class in left {
            let Some(plain) = longer[class].take().map(Form::Terms) else {
                continue;
            };
            if built[class].as_ref().is_none_or(|it| cost(it) > cost(&plain) + COMMUTATOR_MARGIN) {
                built[class] = Some(plain);
            }
        }
        for form in &mut built {
            form.take_if(|form| cost(form) > depth);
        }
        self.control.go_on()?;
        Ok(Findings { searched, built, lower_bound })
    }

    /// What each form costs as it is written. It undoes only terms whose inverse is a term.
    pub(super) fn costs(&self) -> impl Fn(&Form) -> usize {
        let by_effect: FxHashMap<_, _> =
            self.terms.iter().map(|it| (&it.transformation, it.cost)).collect();
        let both_ways = |term: &Term| {
            [term.cost, *by_effect.get(&term.transformation.inverse()).unwrap_or(&term.cost)]
        };
        let costs = self.terms.iter().map(both_ways).collect_vec();
        move |form| {
            form.steps().iter().map(|&(term, back)| costs[term][usize::from(back)] as usize).sum()
        }
    }

    /// What `form` becomes under the symmetry of this number.
    pub(super) fn image(&self, form: &Form, symmetry: usize) -> Form {
        // With rules there is only the identity, and terms that do the same are not the same.
        if !self.puzzle.rules.is_empty() {
            return form.clone();
        }
        form.map(&|term| self.symmetries.elements()[symmetry].term(0, term))
    }

    /// For each of `classes`, a conjugate of a commutator, or else a product of two.
    fn commutators(
        &self,
        moves: &[Transformation],
        leaders: &[&Changes],
        classes: &[usize],
    ) -> Vec<Option<Form>> {
        let Some(pieces) = classes.iter().map(|&class| leaders[class].0.len()).max() else {
            return Vec::new();
        };
        let bytes = usize::try_from(self.control.room()).unwrap_or(usize::MAX);
        let (coloring, found) =
            (&self.reduced.coloring, Commutators::find(self.reduced, moves, pieces, bytes));
        let mut best = vec![None; leaders.len()];
        for word in &found.words {
            if let Some(effect) = self.effects.find(&Changes::of(coloring, &word.does)) {
                let back = || self.image(&word.form, self.symmetries.inverse(effect.symmetry));
                best[effect.class].get_or_insert_with(back);
            }
        }
        let mut products = 0..MAX_FACTORS / found.words.len().max(1);
        let mut product = |class: usize| {
            products.next()?;
            Some(Form::clone(&found.product_for(&leaders[class].cycles(coloring))?.form))
        };
        classes.iter().map(|&class| best[class].take().or_else(|| product(class))).collect()
    }
}
