//! One large pruning table, at two bits an entry, in the manner of Rokicki's nxopt.
//!
//! It holds the distances of three looks together (`design`, from `candidates`). Symmetry reduces it
//! (`space`), and the matrix's kernel fills it (`fill`). A position is looked up in each of the ways
//! in which a symmetry can show it, and so is its inverse (`probe`).

mod candidates;
mod design;
mod fill;
mod perfect_hash;
mod probe;
mod shares;
mod space;
#[cfg(test)]
mod tests;

use itertools::Itertools;
use puzzengine_group::{Cells, Group};
use puzzengine_model::{Control, Position, Stop, Transformation};
use puzzengine_search::engines::VectorPath;
use puzzengine_search::keys::Packing;
use puzzengine_search::space::matrix::Shape;
use puzzengine_search::space::{ReducedPuzzle, Symmetries, Symmetry};
use puzzengine_search::store::{Words, fingerprint, prefetch};

use super::table_cache::{TableCache, Wanted};
use super::walker::Layer;
pub(super) use design::Design;
use fill::{Filler, HEAD_WORDS, PUSH_COST};
use probe::{Hashes, Probe};
pub(super) use shares::Shares;
use space::Space;

/// What filling takes for each byte and term, and what the rest of the work takes at least.
const NANOSECONDS_PER_BYTE_AND_TERM: f64 = 0.3;
const LEAST_NANOSECONDS: f64 = 3e7;

/// The puzzle that a table is for.
pub(super) struct Subject<'a> {
    reduced: &'a ReducedPuzzle,
    terms: &'a [Transformation],
    generators: &'a [Transformation],
    goals: Vec<Position>,
    group: Group,
    cells: Cells,
    symmetries: Symmetries,
    keeps_goals: Vec<bool>,
    /// Whether each position has an inverse, at the same distance.
    has_inverse: bool,
    /// The factor by which each term multiplies the sequences.
    growth: f64,
}

pub(super) struct Pruning {
    words: Words,
    probe: Probe,
    /// For each view, a bit for each term that leaves its goal as it is.
    idle: Vec<u64>,
    pub shares: Shares,
    pub path: VectorPath,
}

/// One thread's working space.
#[derive(Default)]
pub(super) struct Probing {
    hashes: Vec<Hashes>,
    /// The nodes that no view has ruled out, each with its cell in the present one.
    open: Vec<(usize, usize)>,
}

impl<'a> Subject<'a> {
    pub(super) fn new(
        reduced: &'a ReducedPuzzle,
        [terms, generators, goals]: [&'a [Transformation]; 3],
        has_inverse: bool,
        growth: f64,
    ) -> Self {
        let coloring = &reduced.coloring;
        let goals = goals.iter().map(|it| coloring.canonical(coloring.apply(&coloring.solved, it)));
        let (goals, symmetries) = (goals.collect_vec(), Symmetries::find(reduced, &[terms.into()]));
        let all: rustc_hash::FxHashSet<_> = goals.iter().collect();
        let keeps_goals = symmetries.elements().iter().map(|symmetry| {
            goals.iter().all(|goal| all.contains(&coloring.canonical(symmetry.apply(goal))))
        });
        Self {
            keeps_goals: keeps_goals.collect(),
            group: Group::new(&reduced.twists, generators),
            cells: Cells::of(&reduced.twists, generators),
            reduced,
            terms,
            generators,
            goals,
            symmetries,
            has_inverse,
            growth,
        }
    }

    /// The symmetries that keep the goals.
    pub(super) fn symmetries(&self) -> Vec<Symmetry> {
        let all = self.symmetries.elements().iter().zip(&self.keeps_goals);
        all.filter(|it| *it.1).map(|it| it.0.clone()).collect()
    }
}

/// What building a table of so many `bytes` takes on one thread.
pub(super) fn nanoseconds(bytes: f64, terms: usize) -> f64 {
    LEAST_NANOSECONDS + NANOSECONDS_PER_BYTE_AND_TERM * bytes * terms as f64
}

/// What the cache calls the table that is chosen for so many `bytes`.
pub(super) fn content(bytes: f64) -> String {
    format!("pruning table of at most {:.1} MiB", bytes / f64::from(1 << 20))
}

impl Design {
    /// What the cache knows it by, if it was chosen for so many `bytes`. Its size is not yet known.
    pub(super) fn wanted(&self, bytes: f64, terms: usize) -> Wanted {
        let looks = self.looks.iter().map(|look| (&look.seen_as, &look.coloring)).collect_vec();
        Wanted {
            content: content(bytes),
            variant: fingerprint((looks, &self.group)),
            words: self.bytes as usize / 8,
            nanoseconds: nanoseconds(self.bytes, terms),
        }
    }
}

impl Pruning {
    /// For keys in this `packing`.
    pub(super) fn new(
        subject: &Subject,
        (design, wanted): (&Design, Wanted),
        packing: &Packing,
        table_cache: &TableCache,
        control: &Control,
    ) -> Result<Self, Stop> {
        Self::filled(subject, (design, wanted), packing, (table_cache, PUSH_COST), control)
    }

    fn filled(
        subject: &Subject,
        (design, wanted): (&Design, Wanted),
        packing: &Packing,
        (table_cache, push_cost): (&TableCache, u64),
        control: &Control,
    ) -> Result<Self, Stop> {
        let space = &Space::new(subject, design, control)?;
        let words = HEAD_WORDS + space.rows() * 2 * Shape::stride(space.width());
        control.hold(8 * words as u64)?;
        u32::try_from(space.rows()).map_err(|_| Stop::OutOfMemory)?;
        let cells = design.positions * space.stabilisers.len() as f64 / design.values[0] as f64;
        let filler = Filler { space, terms: subject.terms.len(), cells, push_cost, control };
        let (words, probe) = rayon::join(
            || {
                table_cache.fetch(&Wanted { words, ..wanted }, control, |it| {
                    filler.fill(it, &subject.goals)
                })
            },
            || Probe::new(subject, design, space, packing),
        );
        let (words, coloring) = (words?, &subject.reduced.coloring);
        let is_idle = |term: usize| {
            space.values(&coloring.apply(&coloring.solved, &subject.terms[term])) == [0; 3]
        };
        let idle = design.views.iter().filter(|_| subject.has_inverse).map(|&view| {
            let symmetry = &subject.symmetries.elements()[view];
            (0..subject.terms.len())
                .map(|term| u64::from(is_idle(symmetry.term(0, term))) << term)
                .sum()
        });
        let within = [1, 2, 3].map(|word| f64::from_bits(words[word]));
        let shares = Shares { depth: words[0] as usize, within, ..design.shares.clone() };
        Ok(Self { idle: idle.collect(), words, probe, shares, path: VectorPath::detect() })
    }

    pub(super) fn bytes(&self) -> f64 {
        (size_of_val(&*self.words) + self.probe.bytes()) as f64
    }

    /// Drops the nodes that take more than `remaining` terms in some view.
    ///
    /// If a view takes just so many, the solution cannot end in a term that is idle in it, or one
    /// term fewer would do there. The inverse tells the same of the first term.
    pub(super) fn prune(&self, layer: &mut Layer, remaining: usize, probing: &mut Probing) {
        self.path.enable(
            #[inline(always)]
            || self.prune_inlined(layer, remaining, probing),
        );
    }

    #[inline(always)]
    fn prune_inlined(
        &self,
        layer: &mut Layer,
        remaining: usize,
        Probing { hashes, open }: &mut Probing,
    ) {
        let (pairs, _) = self.words[HEAD_WORDS..].as_chunks::<2>();
        let words = layer.keys.len() / layer.steps.len().max(1);
        hashes.clear();
        for key in layer.keys.chunks_exact(words.max(1)) {
            hashes.push(self.probe.hashes(key));
        }
        open.clear();
        open.extend((0..hashes.len()).map(|node| (node, 0)));
        // The two bits of a cell are 3 up to the last level less two, and one less for each level more.
        let tight = (self.shares.depth + 1).saturating_sub(remaining);
        let sides = 1 + usize::from(self.shares.has_inverse);
        for lane in 0..self.shares.views * sides {
            for (node, place) in open.iter_mut() {
                *place = self.probe.place(&hashes[*node], lane);
            }
            for (node, cell) in open.iter_mut() {
                *cell = self.probe.cell(&hashes[*node], lane, *cell);
                prefetch(pairs.as_ptr().wrapping_add(*cell / 64));
            }
            // Apart from the loop that drops nodes, the loads do not wait for its stores.
            for (_, cell) in open.iter_mut() {
                let [high, low] = pairs[*cell / 64];
                *cell = ((high >> (*cell % 64) & 1) << 1 | low >> (*cell % 64) & 1) as usize;
            }
            let mut kept = 0;
            for nth in 0..open.len() {
                let (node, bits) = open[nth];
                if let Some(ends) = layer.ends.get_mut(node) {
                    let is_tight = bits == tight && tight < 3;
                    ends.barred[1 - lane % 2] |= self.idle[lane / 2] * u64::from(is_tight);
                    ends.nearness[lane % 2] += bits as u8;
                }
                open[kept].0 = node;
                kept += usize::from(bits >= tight.min(3));
            }
            open.truncate(kept);
        }
        let mut left = open.iter().peekable();
        layer.keep(|node| left.next_if(|it| it.0 == node).is_some());
    }
}
