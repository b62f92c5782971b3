//! Chooses the coarser colorings that pruning tables are made for.
//!
//! One shows every twist that fits, by slot, and then the places of as many pieces as fit. The
//! others go through the pieces in turn, each following as many as fit, with their own twists.

use itertools::Itertools;
use puzzengine_model::{Coloring, Component, Kind, Piece, Position, Transformation};
use puzzengine_search::space::{Indexing, ReducedPuzzle};
use rustc_hash::FxHashMap;

/// Each table costs a look-up at every node.
const MAX_LOOKS: usize = 4;
/// A coloring is done after so many things in a row did not fit.
const MAX_MISSES: usize = 6;

/// A coloring that a solution of the puzzle also solves, and in no more terms.
pub(super) struct Coarse {
    pub reduced: ReducedPuzzle,
    pub indexing: Indexing,
}

impl Coarse {
    /// The ordinal of the position that `scramble` makes.
    pub(super) fn ordinal(&self, scramble: &Transformation) -> u64 {
        self.indexing.ordinal(&self.position(scramble))
    }

    pub(super) fn position(&self, scramble: &Transformation) -> Position {
        let coloring = &self.reduced.coloring;
        coloring.canonical(coloring.apply(&coloring.solved, &self.reduced.restrict(scramble)))
    }
}

/// The kinds that a coloring must treat alike: one kind, or those that recolorings exchange.
struct Class {
    kinds: Vec<Kind>,
    component: usize,
}

/// What a coloring shows of one class.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
struct Shown {
    places: bool,
    twists: bool,
}

struct Chooser<'a> {
    reduced: &'a ReducedPuzzle,
    generators: &'a [Transformation],
    classes: Vec<Class>,
    entries: u64,
}

/// Different colorings with at most `entries` ordinals each.
pub(super) fn choose(
    reduced: &ReducedPuzzle,
    generators: &[Transformation],
    entries: u64,
) -> Vec<Coarse> {
    let chooser = Chooser { reduced, generators, classes: classes(reduced), entries };
    let count = chooser.classes.len();
    let nothing = vec![Shown::default(); count];
    let mut looks = Vec::new();

    let by_slot = (0..reduced.components.len()).map(|component| {
        let classes = chooser.classes.iter().positions(|class| class.component == component);
        (classes.collect_vec(), Shown { places: false, twists: true })
    });
    let (twisted, _) = chooser.widen(nothing.clone(), by_slot);
    if chooser.coarse(&twisted).is_some_and(|coarse| coarse.indexing.size() > 1) {
        let places =
            (0..count).rev().map(|class| (vec![class], Shown { places: true, twists: false }));
        looks.push(chooser.widen(twisted, places).0);
    }
    let mut first = 0;
    while first < count && looks.len() < MAX_LOOKS {
        let whole = |class| (vec![class % count], Shown { places: true, twists: true });
        let (shown, in_a_row) = chooser.widen(nothing.clone(), (first..first + count).map(whole));
        looks.push(shown);
        first += in_a_row.max(1);
    }
    let looks = looks.iter().filter_map(|shown| chooser.coarse(shown));
    let looks = looks.filter(|coarse| coarse.indexing.size() > 1);
    looks.unique_by(|coarse| coarse.reduced.expand(&coarse.reduced.coloring.solved)).collect()
}

impl Chooser<'_> {
    /// `shown` with each of `additions` that fits, and how many fitted before the first that did
    /// not.
    fn widen(
        &self,
        mut shown: Vec<Shown>,
        additions: impl Iterator<Item = (Vec<usize>, Shown)>,
    ) -> (Vec<Shown>, usize) {
        let (mut fitted, mut misses) = (Vec::new(), 0);
        for (classes, added) in additions {
            let mut wider = shown.clone();
            for class in classes {
                wider[class].places |= added.places;
                wider[class].twists |= added.twists;
            }
            fitted.push(self.coarse(&wider).is_some());
            match fitted.last() {
                Some(true) => (shown, misses) = (wider, 0),
                _ if misses == MAX_MISSES => break,
                _ => misses += 1,
            }
        }
        (shown, fitted.iter().take_while(|&&fits| fits).count())
    }

    /// The coloring, if it fits.
    fn coarse(&self, shown: &[Shown]) -> Option<Coarse> {
        let fine = &self.reduced.coloring;
        let (mut numbers, mut shown_twists) = (FxHashMap::default(), Vec::new());
        let mut seen_as = vec![Kind::new(0); fine.shown_twists.len()];
        for (index, (class, shown)) in self.classes.iter().zip(shown).enumerate() {
            let twists = if shown.twists { fine.shown_twists[class.kinds[0].index()] } else { 1 };
            let likeness = (class.component, twists, shown.places.then_some(index));
            let kind = *numbers.entry(likeness).or_insert_with(|| {
                shown_twists.push(twists);
                Kind::new(shown_twists.len() - 1)
            });
            class.kinds.iter().for_each(|fine| seen_as[fine.index()] = kind);
        }
        let see = |piece: &Piece| {
            let kind = seen_as[piece.kind.index()];
            Piece { kind, twist: piece.twist % shown_twists[kind.index()] }
        };
        let solved = Position { pieces: fine.solved.pieces.iter().map(see).collect() };
        let coloring = Coloring { solved, shown_twists, interchangeable: Vec::new() };
        let reduced = ReducedPuzzle::new(&coloring, self.generators);
        let generators = self.generators.iter().map(|each| reduced.restrict(each)).collect();
        let indexing = Indexing::new(&reduced, &[generators])?;
        (indexing.size() <= self.entries).then_some(Coarse { reduced, indexing })
    }
}

/// By component, and then by earliest slot.
fn classes(reduced: &ReducedPuzzle) -> Vec<Class> {
    let alike = |kind: Kind| {
        let aligned = |set: &Vec<Vec<Kind>>| {
            let place = set.iter().find_map(|color| color.iter().position(|&it| it == kind))?;
            Some(set.iter().map(|color| color[place]).collect_vec())
        };
        reduced.coloring.interchangeable.iter().find_map(aligned).unwrap_or_else(|| vec![kind])
    };
    let of_component = |(component, Component { slots, .. }): (usize, &Component)| {
        let kinds = slots.iter().map(|slot| reduced.coloring.solved.pieces[slot.index()].kind);
        kinds.map(alike).unique().map(|kinds| Class { kinds, component }).collect_vec()
    };
    reduced.components.iter().enumerate().flat_map(of_component).collect()
}
