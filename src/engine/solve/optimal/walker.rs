//! Visits the sequences of one length depth first and in term order, some hundreds at a time, so
//! that their look-ups can wait for memory together.
//!
//! A *two-ended* walk may also choose the last term that is still open, in place of the first. It
//! takes the end at which fewer terms are possible, and so visits the sequences in no order.

use puzzengine_model::Transformation;
use puzzengine_search::keys::{MoveTable, Scratch};

use crate::canonical::{CanonicalSequences, Edge};

/// About how many nodes a layer is filled with.
const LAYER_NODES: usize = 512;

/// A walk, which its user steers by dropping nodes from each new layer.
pub(super) struct Walker<'a> {
    move_table: &'a MoveTable,
    canonical: &'a CanonicalSequences,
    scratch: Scratch,
    /// The nodes at each depth whose descendants are not all visited.
    layers: Vec<Layer>,
    depth: usize,
    length: usize,
    /// What every sequence begins with.
    beginning: Vec<Edge>,
    /// The means to walk from both ends, while more than so many terms are open.
    pub two_ended: Option<(&'a Premoves, usize)>,
    terms: Vec<u32>,
}

/// What choosing a solution's last term does. If `w t` solves a position, `w` solves what `t` and
/// then the scramble make.
pub(super) struct Premoves {
    move_table: MoveTable,
    /// For each term, a bit for each that may come before it. All terms follow at the end.
    before: Vec<u64>,
}

impl Premoves {
    /// `None` if the terms are too many, or the puzzle too large.
    pub(super) fn new(
        move_table: &MoveTable,
        terms: &[Transformation],
        canonical: &CanonicalSequences,
    ) -> Option<Self> {
        (1..=u64::BITS as usize).contains(&terms.len()).then_some(())?;
        let mut before = vec![0; terms.len()];
        for pair in canonical.sequences(2) {
            before[canonical.term(pair[1])] |= 1 << canonical.term(pair[0]);
        }
        before.push(u64::MAX >> (u64::BITS as usize - terms.len()));
        Some(Self { move_table: move_table.premoving(terms)?, before })
    }
}

/// Some nodes of one depth, in term order.
#[derive(Default)]
pub(super) struct Layer {
    pub keys: Vec<u64>,
    pub steps: Vec<Origin>,
    /// One for each node, while the walk is two-ended.
    pub ends: Vec<Ends>,
    /// How many of the nodes have had their children made.
    expanded: usize,
}

/// How a node was reached from the layer before.
#[derive(Clone, Copy)]
pub(super) struct Origin {
    pub parent: u32,
    pub edge: Edge,
}

/// What a node of a two-ended walk knows of the terms that are still open.
#[derive(Clone, Copy, Default)]
pub(super) struct Ends {
    /// A bit for each term that cannot be the first of them, and for each that cannot be the last.
    pub barred: [u64; 2],
    /// How near to solved the pruning table finds the position, and its inverse.
    pub nearness: [u8; 2],
    /// The term that follows them, and whether it was this node that chose it.
    following: u8,
    is_premove: bool,
}

impl Layer {
    fn clear(&mut self) {
        self.keys.clear();
        self.steps.clear();
        self.ends.clear();
        self.expanded = 0;
    }

    /// Keeps only the nodes for whose number `keep` holds. It is asked in order.
    #[inline(always)]
    pub(super) fn keep(&mut self, mut keep: impl FnMut(usize) -> bool) {
        let (words, mut kept) = (self.keys.len() / self.steps.len().max(1), 0);
        for node in 0..self.steps.len() {
            if keep(node) {
                self.keys.copy_within(node * words..(node + 1) * words, kept * words);
                self.steps[kept] = self.steps[node];
                if let Some(&ends) = self.ends.get(node) {
                    self.ends[kept] = ends;
                }
                kept += 1;
            }
        }
        self.keys.truncate(kept * words);
        self.ends.truncate(kept);
        self.steps.truncate(kept);
    }
}

impl<'a> Walker<'a> {
    pub(super) fn new(move_table: &'a MoveTable, canonical: &'a CanonicalSequences) -> Self {
        Self {
            move_table,
            canonical,
            scratch: Scratch::default(),
            layers: Vec::new(),
            depth: 0,
            length: 0,
            beginning: Vec::new(),
            two_ended: None,
            terms: Vec::new(),
        }
    }

    /// Begins a walk of `length` terms from `keys`, which were reached by `edges`.
    pub(super) fn start(
        &mut self,
        keys: &[u64],
        edges: &[Edge],
        beginning: &[Edge],
        length: usize,
    ) {
        if self.layers.len() <= length {
            self.layers.resize_with(length + 1, Layer::default);
        }
        (self.depth, self.length) = (0, length);
        beginning.clone_into(&mut self.beginning);
        let first = &mut self.layers[0];
        first.clear();
        first.keys.extend_from_slice(keys);
        first.steps.extend(edges.iter().map(|&edge| Origin { parent: 0, edge }));
        if self.two_ended.is_some() {
            let following = self.move_table.terms().len() as u8;
            first.ends.resize(edges.len(), Ends { following, ..Ends::default() });
        }
    }

    /// The number of terms left after the newest layer.
    pub(super) fn remaining(&self) -> usize {
        self.length - self.depth
    }

    pub(super) fn newest(&mut self) -> &mut Layer {
        &mut self.layers[self.depth]
    }

    /// Makes the next layer, unless the walk is over.
    pub(super) fn advance(&mut self) -> bool {
        loop {
            let layer = &self.layers[self.depth];
            if self.depth < self.length && layer.expanded < layer.steps.len() {
                break;
            }
            let Some(above) = self.depth.checked_sub(1) else { return false };
            self.depth = above;
        }
        let premoves = self.two_ended.filter(|it| self.remaining() > it.1).map(|it| it.0);
        match (self.move_table.words(), premoves) {
            (1, None) => self.expand(1),
            (2, None) => self.expand(2),
            (words, None) => self.expand(words),
            (2, Some(premoves)) => self.expand_either_end(2, premoves),
            (words, Some(premoves)) => self.expand_either_end(words, premoves),
        }
        self.depth += 1;
        true
    }

    #[inline(always)]
    fn expand(&mut self, words: usize) {
        let [parents, children, ..] = &mut self.layers[self.depth..] else { return };
        children.clear();
        let forced = self.beginning.get(self.depth).map(|edge| edge.0..edge.0 + 1);
        while parents.expanded < parents.steps.len() && children.steps.len() < LAYER_NODES {
            let parent = parents.expanded;
            let edges = forced.clone().unwrap_or(self.canonical.after(parents.steps[parent].edge));
            let (key, terms) =
                (&parents.keys[parent * words..][..words], self.canonical.terms(edges.clone()));
            self.move_table.spread(key, terms, &mut self.scratch, &mut children.keys);
            children
                .steps
                .extend(edges.map(|edge| Origin { parent: parent as u32, edge: Edge(edge) }));
            parents.expanded += 1;
        }
    }

    #[inline(always)]
    fn expand_either_end(&mut self, words: usize, premoves: &Premoves) {
        let Self { canonical, scratch, terms, .. } = self;
        let [parents, children, ..] = &mut self.layers[self.depth..] else { return };
        children.clear();
        let forced = self.beginning.get(self.depth).map(|edge| edge.0..edge.0 + 1);
        while parents.expanded < parents.steps.len() && children.steps.len() < LAYER_NODES / 2 {
            let (parent, edge) = (parents.expanded as u32, parents.steps[parents.expanded].edge);
            let Ends { barred, nearness, following, .. } = parents.ends[parents.expanded];
            let key = &parents.keys[parents.expanded * words..][..words];
            parents.expanded += 1;
            let edges = forced.clone().unwrap_or(canonical.after(edge));
            let firsts = canonical.terms(edges.clone()).iter().zip(edges);
            let firsts = firsts.filter(|(term, _)| barred[0] >> **term & 1 == 0);
            let mut lasts = premoves.before[usize::from(following)] & !barred[1];
            terms.clear();
            let at_back =
                (lasts.count_ones() as usize, nearness[1]) < (firsts.clone().count(), nearness[0]);
            if at_back && forced.is_none() {
                while lasts != 0 {
                    terms.push(lasts.trailing_zeros());
                    lasts &= lasts - 1;
                }
                premoves.move_table.spread(key, terms, scratch, &mut children.keys);
                children.steps.extend(terms.iter().map(|_| Origin { parent, edge }));
                let ends = |&term: &u32| Ends {
                    following: term as u8,
                    is_premove: true,
                    ..Ends::default()
                };
                children.ends.extend(terms.iter().map(ends));
            } else {
                for (&term, edge) in firsts {
                    terms.push(term);
                    children.steps.push(Origin { parent, edge: Edge(edge) });
                }
                self.move_table.spread(key, terms, scratch, &mut children.keys);
                children.ends.resize(children.steps.len(), Ends { following, ..Ends::default() });
            }
        }
    }

    /// The whole sequence that a node of the last layer stands for.
    pub(super) fn path(&self, mut node: usize) -> Vec<usize> {
        let (mut front, mut back) = (Vec::new(), Vec::new());
        for layer in self.layers[1..=self.depth].iter().rev() {
            let Origin { parent, edge } = layer.steps[node];
            match layer.ends.get(node).filter(|ends| ends.is_premove) {
                Some(ends) => back.push(ends.following.into()),
                None => front.push(self.canonical.term(edge)),
            }
            node = parent as usize;
        }
        front.into_iter().rev().chain(back).collect()
    }
}
