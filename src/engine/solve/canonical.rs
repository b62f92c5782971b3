//! Which terms may follow which, so that a search skips sequences that a better one equals.
//!
//! Short sequences are listed by length and then in term order, and one that does what an earlier
//! one does is ruled out, wherever it occurs in a longer one. The first of a position's shortest
//! solutions has no such part, so it is never skipped. A state is the last few terms.

use std::ops::Range;

use puzzengine_model::Transformation;
use rustc_hash::FxHashMap;

/// The most sequences times slots that are listed. Pairs matter most, so they may have more.
const MAX_WORK: usize = 1 << 16;
const MAX_WORK_FOR_PAIRS: usize = 1 << 22;
/// Counts stop here, far beyond any search.
const MAX_COUNT: f64 = 1e200;

/// A term that may be done in some state. It also stands for the state that it leads to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Edge(pub u32);

/// A finite automaton over a metric's terms.
pub(crate) struct CanonicalSequences {
    /// For each edge, its term and its state. Those of a state lie together, in term order.
    terms: Vec<u32>,
    states: Vec<u32>,
    edges_of: Vec<Range<u32>>,
}

impl CanonicalSequences {
    /// The edge that every sequence has behind it.
    pub(crate) const START: Edge = Edge(0);

    /// With `keeps_ties`, a sequence is ruled out only by a shorter one, so every shortest solution
    /// stays.
    pub(crate) fn new(terms: &[Transformation], keeps_ties: bool) -> Self {
        // At first each sequence that is kept has the number of its last edge, and its own state.
        let mut canonical = Self { terms: vec![u32::MAX], states: vec![0], edges_of: Vec::new() };
        let Some(twists) = terms.first().map(Transformation::twists) else {
            canonical.edges_of.push(0..0);
            return canonical;
        };
        let mut level = vec![Transformation::identity(twists)];
        // Growing would hash each transformation again.
        let mut lengths = FxHashMap::default();
        lengths.reserve(MAX_WORK / twists.len().max(terms.len()));
        lengths.insert(level[0].clone(), 0);
        let mut without_first = vec![0];
        for length in 1.. {
            let work = (lengths.len() + level.len() * terms.len()) * twists.len();
            let allowed = if length == 2 { MAX_WORK_FOR_PAIRS } else { MAX_WORK };
            if level.is_empty() || (length > 1 && work > allowed) {
                break;
            }
            for effect in std::mem::take(&mut level) {
                let start = canonical.terms.len() as u32;
                let candidates: Vec<(u32, u32)> = match canonical.edges_of.len() {
                    0 => (0..terms.len() as u32).map(|term| (term, 0)).collect(),
                    sequence => {
                        let edges = canonical.edges_of[without_first[sequence] as usize].clone();
                        edges.map(|edge| (canonical.terms[edge as usize], edge)).collect()
                    }
                };
                for (term, tail) in candidates {
                    let longer = effect.then(&terms[term as usize]);
                    let before = lengths.len();
                    let known = *lengths.entry(longer.clone()).or_insert(length);
                    if lengths.len() > before || keeps_ties && known == length {
                        level.push(longer);
                        canonical.terms.push(term);
                        without_first.push(tail);
                    }
                }
                canonical.edges_of.push(start..canonical.terms.len() as u32);
            }
        }
        // The longest sequences have no edges of their own, and forget their first term.
        let listed = canonical.edges_of.len() as u32;
        let state = |(own, tail)| if own < listed { own } else { tail };
        canonical.states = (0..).zip(without_first).map(state).collect();
        canonical
    }

    /// The sequences of so many `terms` in which each `may_follow` the one before it.
    pub(crate) fn of_pairs(terms: usize, may_follow: impl Fn(usize, usize) -> bool) -> Self {
        let mut canonical = Self { terms: vec![u32::MAX], states: vec![0], edges_of: Vec::new() };
        for state in 0..=terms {
            let start = canonical.terms.len() as u32;
            for term in (0..terms).filter(|&term| state == 0 || may_follow(state - 1, term)) {
                canonical.terms.push(term as u32);
                canonical.states.push(term as u32 + 1);
            }
            canonical.edges_of.push(start..canonical.terms.len() as u32);
        }
        canonical
    }

    /// The numbers of the edges that may follow `edge`.
    #[inline(always)]
    pub(crate) fn after(&self, edge: Edge) -> Range<u32> {
        self.edges_of[self.states[edge.0 as usize] as usize].clone()
    }

    #[inline(always)]
    pub(crate) fn terms(&self, edges: Range<u32>) -> &[u32] {
        &self.terms[edges.start as usize..edges.end as usize]
    }

    pub(crate) fn term(&self, edge: Edge) -> usize {
        self.terms[edge.0 as usize] as usize
    }

    /// The number of sequences that go on from any of `edges` for 0 terms, for 1, and so on.
    pub(crate) fn counts(&self, edges: &[Edge]) -> impl Iterator<Item = f64> + use<'_> {
        let mut first = vec![0.0; self.edges_of.len()];
        edges.iter().for_each(|edge| first[self.states[edge.0 as usize] as usize] += 1.0);
        let next = |by_state: &Vec<f64>| {
            let mut next = vec![0.0; by_state.len()];
            for (count, edges) in by_state.iter().zip(&self.edges_of).filter(|it| *it.0 > 0.0) {
                let count = count.min(MAX_COUNT);
                for &state in &self.states[edges.start as usize..edges.end as usize] {
                    next[state as usize] += count;
                }
            }
            Some(next)
        };
        std::iter::successors(Some(first), next).map(|by_state| by_state.iter().sum())
    }

    /// The edges of every sequence of `length` terms, in term order.
    pub(crate) fn sequences(&self, length: usize) -> Vec<Vec<Edge>> {
        let longer = |sequence: &Vec<Edge>| -> Vec<Vec<Edge>> {
            let edges = self.after(sequence.last().copied().unwrap_or(Self::START));
            edges.map(|edge| [sequence.as_slice(), &[Edge(edge)]].concat()).collect()
        };
        (0..length).fold(vec![Vec::new()], |shorter, _| shorter.iter().flat_map(longer).collect())
    }
}
