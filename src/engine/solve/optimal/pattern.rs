//! A pruning table: for each position of a coarser coloring, four bits that bound its distance.
//!
//! The last levels of a breadth-first search cost the most and prune the least, so it stops near
//! the middle.

use itertools::Itertools;
use num_traits::ToPrimitive;
use puzzengine_group::Group;
use puzzengine_model::{Activity, Control, Stop, Transformation};
use puzzengine_search::engines::four_bit::{
    CODES, ORDINALS_PER_MOVE_ENTRY, WORD_ORDINALS, code_in, code_of_level,
};
use puzzengine_search::engines::{FourBitSearch, Search};
use puzzengine_search::problem::Problem;
use puzzengine_search::space::{Indexing, Mover, OrdinalMoves};
use puzzengine_search::store::{Words, fingerprint, prefetch};

use super::coarse::Coarse;
use super::table_cache::{TableCache, Wanted};

/// A table begins with its last depth, and the number of ordinals with each code from 1.
const HEAD_WORDS: usize = CODES;
/// No level is begun that is expected to take the table past this share of the positions.
const MAX_SHARE: f64 = 0.7;
pub(super) const NANOSECONDS_PER_ENTRY: f64 = 12.0;
/// With the tables of its moves.
pub(super) const BYTES_PER_ENTRY: f64 = 0.75;

/// A pruning table, with the means to follow ordinals through a search.
pub(super) struct Pattern {
    coarse: Coarse,
    moves: OrdinalMoves,
    words: Words,
    positions: f64,
}

impl Pattern {
    pub(super) fn new(
        coarse: Coarse,
        terms: &[Transformation],
        generators: &[Transformation],
        goals: &[Transformation],
        table_cache: &TableCache,
        control: &Control,
    ) -> Result<Self, Stop> {
        let (reduced, entries) = (&coarse.reduced, coarse.indexing.size());
        let restricted =
            |all: &[Transformation]| all.iter().map(|it| reduced.restrict(it)).collect_vec();
        let (terms, group) =
            (restricted(terms), Group::new(&reduced.twists, &restricted(generators)));
        let positions = group.positions(&reduced.coloring).to_f64().unwrap_or(f64::MAX);
        let wanted = Wanted {
            content: format!("pruning table of {entries} entries"),
            variant: fingerprint((&reduced.coloring, &terms)),
            words: HEAD_WORDS + entries.div_ceil(WORD_ORDINALS) as usize,
            nanoseconds: entries as f64 * NANOSECONDS_PER_ENTRY,
        };
        let words = table_cache.fetch(&wanted, control, |words| {
            let goals = goals.iter().map(|goal| coarse.position(goal)).collect();
            let problem = Problem { goals, ..Problem::plain(reduced.clone(), vec![terms.clone()]) };
            fill(words, &problem, &coarse.indexing, positions, control)
        })?;
        let moves = OrdinalMoves::new(&coarse.indexing, &terms, entries / ORDINALS_PER_MOVE_ENTRY);
        Ok(Self { moves, coarse, words, positions })
    }

    pub(super) fn bytes(&self) -> f64 {
        self.coarse.indexing.size() as f64 * BYTES_PER_ENTRY
    }

    /// The ordinal of the position that `scramble` makes.
    pub(super) fn ordinal(&self, scramble: &Transformation) -> u64 {
        self.coarse.ordinal(scramble)
    }

    pub(super) fn mover(&self) -> Mover<'_> {
        self.moves.mover(&self.coarse.indexing)
    }

    /// The last level found. Nothing is pruned that has more terms left than this.
    pub(super) fn depth(&self) -> usize {
        self.words[0] as usize
    }

    #[inline(always)]
    pub(super) fn prefetch(&self, ordinal: u64) {
        prefetch(self.words.as_ptr().wrapping_add(HEAD_WORDS + (ordinal / WORD_ORDINALS) as usize));
    }

    /// False only if `ordinal` takes more than `terms` terms to solve.
    #[inline(always)]
    pub(super) fn allows(&self, ordinal: u64, terms: usize) -> bool {
        let code = || code_in(self.words[HEAD_WORDS + (ordinal / WORD_ORDINALS) as usize], ordinal);
        terms > self.depth() || (1..=self.last_code(terms)).contains(&code())
    }

    /// The share of all positions that [`Self::allows`].
    pub(super) fn share_allowed(&self, terms: usize) -> f64 {
        if terms > self.depth() {
            return 1.0;
        }
        self.words[1..=self.last_code(terms)].iter().sum::<u64>() as f64 / self.positions
    }

    /// The depth that a table of `entries` would have, if its levels went on growing as the last
    /// did.
    pub(super) fn depth_with(&self, entries: f64) -> usize {
        let last = self.depth();
        let growth = self.share_allowed(last) / self.share_allowed(last.saturating_sub(1));
        last + (entries / self.coarse.indexing.size() as f64).log(growth.max(1.1)).round() as usize
    }

    /// The greatest code of an ordinal within `terms` terms, which are at most the depth.
    #[inline(always)]
    fn last_code(&self, terms: usize) -> usize {
        code_of_level(self.depth()).saturating_sub(self.depth() - terms).max(1)
    }
}

fn fill(
    words: &mut Words,
    problem: &Problem,
    indexing: &Indexing,
    positions: f64,
    control: &Control,
) -> Result<(), Stop> {
    let mut search = FourBitSearch::new(problem, indexing, &words.atomic()[HEAD_WORDS..], control);
    search.start(0)?;
    let mut newest = search.counts()[0] as f64;
    let (mut depth, mut reached, mut expected) = (0, newest, 0.0);
    while depth == 0 || (reached + expected < MAX_SHARE * positions && expected > 0.0) {
        control.report(Activity::Pattern { entries: indexing.size() }, reached / positions);
        let count = search.advance()? as f64;
        (depth, reached) = (depth + 1, reached + count);
        // Some of what the next level would reach is in it twice.
        expected = (positions - reached) * -(-count.powi(2) / newest / positions).exp_m1();
        newest = count;
    }
    let counts = search.counts().to_vec();
    words[0] = depth;
    words[1..=counts.len()].copy_from_slice(&counts);
    Ok(())
}
