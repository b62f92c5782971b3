//! Algorithms: the shortest sequences that affect few pieces.
//!
//! A `census` says which `effects` there are. A `meeting` in the middle finds a shortest sequence
//! for as many as a fixed amount of work allows. `commutators` serve for the rest, and for all of
//! them where the puzzle is too large to search. The solver looks for shorter ones.
//!
//! Where rules block moves, an algorithm starts and ends in the solved shape, so the effects are
//! those of the loops there. With rules or costs, the sequences are found `by_solver`.

mod by_solver;
mod census;
mod commutators;
mod deal;
mod effects;
mod finder;
mod form;
mod listing;
mod meeting;
mod sparse;
#[cfg(test)]
mod tests;
mod walk;

use itertools::Itertools;
use puzzengine_group::{Group, Homing};
use puzzengine_model::lean::LeanSorted;
use puzzengine_model::{Activity, Control, Metric, Puzzle, Slot, Term, Transformation};
use puzzengine_search::space::{ReducedPuzzle, Symmetries};

use crate::SolveError;
use census::{Census, Way};
use effects::Effects;
use finder::Finder;

pub(crate) use commutators::sparse_words;
pub(crate) use sparse::Sparse;

/// Unless told otherwise, effects are on at most so many pieces, or on the fewest that any has.
const DEFAULT_PIECES: usize = 3;

/// Which algorithms are wanted.
#[derive(Clone, Debug, Default)]
pub struct Wanted {
    pub max_pieces: Option<usize>,
    /// The only slots that may change.
    pub within: Option<Vec<Slot>>,
    pub max_depth: Option<usize>,
    /// Whether some effects are enough, so that the solver is not built for the others.
    pub brief: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Algs {
    pub max_pieces: usize,
    /// The shortest first.
    pub algs: Vec<Alg>,
    /// Effects that exist, but have no sequence here.
    pub missing: Vec<String>,
    /// An effect that is missing, or whose length is not proven, takes more terms than this.
    pub searched_depth: usize,
    /// The number of pieces among whose effects the list broke off, if it did.
    pub cut_at: Option<usize>,
}

#[derive(Clone, Debug)]
pub struct Alg {
    /// As cycles.
    pub effect: String,
    pub pieces: usize,
    pub sequence: Written,
    /// A shortest sequence, where `sequence` is a commutator that is longer.
    pub shorter: Option<Written>,
    /// Inverses and symmetric images share this number. It counts from 1.
    pub group: usize,
}

/// A sequence that has been replayed.
#[derive(Clone, Debug)]
pub struct Written {
    pub text: String,
    /// As written: nothing cancels.
    pub length: usize,
    pub optimal: bool,
}

/// A sequence for each effect that is `wanted` and that the terms of `metric` can have.
pub fn find_algs(
    puzzle: &Puzzle,
    metric: &Metric,
    wanted: &Wanted,
    control: &Control,
) -> Result<Algs, SolveError> {
    let reduced = &ReducedPuzzle::new(&puzzle.coloring, &metric.generators(puzzle));
    let (terms, generators, symmetries) = &match puzzle.rules.is_empty() {
        true => unblocked(puzzle, metric, reduced)?,
        false => in_loops(puzzle, metric, reduced, control)?,
    };
    let moves = terms.iter().map(|term| term.transformation.clone()).collect_vec();
    let group = &Group::new(&reduced.twists, generators);

    let restricted = |slot: &Slot| reduced.puzzle_slots().binary_search(slot).ok();
    let within = wanted.within.as_deref().unwrap_or(reduced.puzzle_slots());
    let within =
        within.iter().filter_map(restricted).map(Slot::new).lean_sorted().dedup().collect_vec();
    let mut effects = Effects::new(&reduced.coloring, symmetries, &within);
    let ways = Way::both(reduced, group, generators);
    let mut census = Census::new(reduced, group, &within, &ways);
    let (mut max_pieces, mut cut_at) = (wanted.max_pieces.unwrap_or(DEFAULT_PIECES), None);
    for pieces in 1..=within.len() {
        if pieces > max_pieces && (wanted.max_pieces.is_some() || !effects.list.is_empty()) {
            break;
        }
        control.go_on()?;
        control.report(Activity::Effects { pieces }, 0.0);
        max_pieces = max_pieces.max(pieces);
        if census.extend(&mut effects, pieces).is_break() {
            cut_at = Some(pieces);
            break;
        }
    }
    drop(census);
    if effects.list.is_empty() {
        return Ok(Algs { max_pieces, cut_at, ..Algs::default() });
    }

    // The effects are held throughout, and what one stage frees is not all free for the next.
    let control = &control.with_room(control.room() / 2);
    let finder = Finder { puzzle, metric, reduced, terms, symmetries, effects: &effects, control };
    let findings = finder.find(&moves, &group.positions(&reduced.coloring), wanted)?;
    let (algs, missing) = finder.list(&findings)?;
    let searched_depth = findings.lower_bound.saturating_sub(1);
    Ok(Algs { max_pieces, algs, missing, searched_depth, cut_at })
}

/// On the reduced puzzle: the terms, generators for all effects, and the symmetries that keep both.
type Means = (Vec<Term>, Vec<Transformation>, Symmetries);

fn unblocked(
    puzzle: &Puzzle,
    metric: &Metric,
    reduced: &ReducedPuzzle,
) -> Result<Means, SolveError> {
    // Of terms that do the same, the first is kept.
    let terms = reduced.restrict_terms(
        metric.terms(puzzle)?.into_iter().lean_sorted_by_key(|it| it.cost).collect(),
    );
    let within = |cost| {
        terms.iter().filter(|it| it.cost <= cost).map(|it| it.transformation.clone()).collect()
    };
    let dearer = terms.iter().map(|term| term.cost).dedup().collect_vec().into_iter().rev().skip(1);
    let metrics = &[u32::MAX].into_iter().chain(dearer).map(within).collect_vec();
    let symmetries = Symmetries::for_classes(puzzle, reduced, &[metric], metrics)
        .unwrap_or_else(|| Symmetries::find(reduced, metrics));
    Ok((
        terms,
        metric.generators(puzzle).iter().map(|it| reduced.restrict(it)).collect(),
        symmetries,
    ))
}

fn in_loops(
    puzzle: &Puzzle,
    metric: &Metric,
    reduced: &ReducedPuzzle,
    control: &Control,
) -> Result<Means, SolveError> {
    let solved = std::slice::from_ref(&puzzle.coloring.solved);
    let homing = Homing::new(puzzle, metric.terms(puzzle)?, solved, control)?;
    let restricted = |term: &Term| Term {
        transformation: reduced.restrict(&term.transformation),
        ..term.clone()
    };
    let generators =
        homing.circuit().loops.iter().map(|it| reduced.restrict(&it.element)).collect_vec();
    let symmetries = Symmetries::trivial(reduced, std::slice::from_ref(&generators));
    Ok((homing.terms().iter().map(restricted).collect(), generators, symmetries))
}
