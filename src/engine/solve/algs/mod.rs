//! Algorithms: the shortest sequences that affect few pieces.
//!
//! A `census` says which `effects` there are. A `meeting` in the middle finds a shortest sequence
//! for as many as a fixed amount of work allows. `commutators` serve for the rest, and for all of
//! them where the puzzle is too large to search. What is still left goes to the long solver.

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
use puzzengine_group::Group;
use puzzengine_model::lean::LeanSorted;
use puzzengine_model::{Activity, Control, Metric, Puzzle, Slot};
use puzzengine_search::space::{ReducedPuzzle, Symmetries};

use crate::SolveError;
use census::{Census, Way};
use effects::Effects;
use finder::Finder;

/// Unless told otherwise, effects are on at most so many pieces, or on the fewest that any has.
const DEFAULT_PIECES: usize = 3;

/// Which algorithms are wanted.
#[derive(Clone, Debug, Default)]
pub struct Wanted {
    pub max_pieces: Option<usize>,
    /// The only slots that may change.
    pub within: Option<Vec<Slot>>,
    pub max_depth: Option<usize>,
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
    let terms = &reduced.restrict_terms(metric.terms(puzzle)?);
    let moves = terms.iter().map(|term| term.transformation.clone()).collect_vec();
    let generators = metric.generators(puzzle).iter().map(|it| reduced.restrict(it)).collect_vec();
    let group = &Group::new(&reduced.twists, &generators);
    let metrics = std::slice::from_ref(&moves);
    let symmetries = &Symmetries::for_classes(puzzle, reduced, &[metric], metrics)
        .unwrap_or_else(|| Symmetries::find(reduced, metrics));

    let restricted = |slot: &Slot| reduced.puzzle_slots().binary_search(slot).ok();
    let within = wanted.within.as_deref().unwrap_or(reduced.puzzle_slots());
    let within =
        within.iter().filter_map(restricted).map(Slot::new).lean_sorted().dedup().collect_vec();
    let mut effects = Effects::new(&reduced.coloring, symmetries, &within);
    let ways = Way::both(reduced, group, &generators);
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

    let finder = Finder { puzzle, metric, reduced, terms, symmetries, effects: &effects, control };
    let findings = finder.find(&moves, &group.positions(&reduced.coloring), wanted)?;
    let (algs, missing) = finder.list(&findings)?;
    Ok(Algs { max_pieces, algs, missing, searched_depth: findings.searched_depth, cut_at })
}
