//! Visits the sequences of one length depth first and in term order, some hundreds at a time, so
//! that their look-ups can wait for memory together.

use puzzengine_search::keys::{MoveTable, Scratch};

use super::canonical::{CanonicalSequences, Edge};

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
    beginning: &'a [Edge],
}

/// Some nodes of one depth, in term order.
#[derive(Default)]
pub(super) struct Layer {
    pub keys: Vec<u64>,
    pub steps: Vec<Origin>,
    /// For each node, its ordinal in each pruning table, while those are in use.
    pub ordinals: Vec<u64>,
    /// How many of the nodes have had their children made.
    expanded: usize,
}

/// How a node was reached from the layer before.
#[derive(Clone, Copy)]
pub(super) struct Origin {
    pub parent: u32,
    pub edge: Edge,
}

impl Layer {
    fn clear(&mut self) {
        self.keys.clear();
        self.steps.clear();
        self.ordinals.clear();
        self.expanded = 0;
    }

    /// Keeps the nodes for whose number and ordinals `keep` holds.
    #[inline(always)]
    pub(super) fn retain(&mut self, mut keep: impl FnMut(usize, &[u64]) -> bool) {
        let nodes = self.steps.len().max(1);
        let (words, tables, mut kept) = (self.keys.len() / nodes, self.ordinals.len() / nodes, 0);
        for node in 0..self.steps.len() {
            let ordinals = node * tables..(node + 1) * tables;
            if keep(node, &self.ordinals[ordinals.clone()]) {
                self.keys.copy_within(node * words..(node + 1) * words, kept * words);
                self.ordinals.copy_within(ordinals, kept * tables);
                self.steps[kept] = self.steps[node];
                kept += 1;
            }
        }
        self.keys.truncate(kept * words);
        self.ordinals.truncate(kept * tables);
        self.steps.truncate(kept);
    }
}

impl<'a> Walker<'a> {
    pub(super) fn new(move_table: &'a MoveTable, canonical: &'a CanonicalSequences) -> Self {
        let (scratch, layers) = (Scratch::default(), Vec::new());
        Self { move_table, canonical, scratch, layers, depth: 0, length: 0, beginning: &[] }
    }

    /// Begins a walk of `length` terms from `keys`, which were reached by `edges`. Gives their
    /// layer.
    pub(super) fn start(
        &mut self,
        keys: &[u64],
        edges: &[Edge],
        beginning: &'a [Edge],
        length: usize,
    ) -> &mut Layer {
        if self.layers.len() <= length {
            self.layers.resize_with(length + 1, Layer::default);
        }
        (self.depth, self.length, self.beginning) = (0, length, beginning);
        let first = &mut self.layers[0];
        first.clear();
        first.keys.extend_from_slice(keys);
        first.steps.extend(edges.iter().map(|&edge| Origin { parent: 0, edge }));
        first
    }

    /// The number of terms left after the newest layer.
    pub(super) fn remaining(&self) -> usize {
        self.length - self.depth
    }

    /// The newest layer, after the one that it was made from if there is one.
    pub(super) fn newest(&mut self) -> (Option<&Layer>, &mut Layer) {
        let (before, rest) = self.layers.split_at_mut(self.depth);
        (before.last(), &mut rest[0])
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
        match self.move_table.words() {
            1 => self.expand(1),
            2 => self.expand(2),
            words => self.expand(words),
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

    /// The terms that lead to a node of the newest layer.
    pub(super) fn path(&self, mut node: usize) -> Vec<usize> {
        let mut terms = vec![0; self.depth];
        for (term, layer) in terms.iter_mut().zip(&self.layers[1..=self.depth]).rev() {
            let Origin { parent, edge } = layer.steps[node];
            (*term, node) = (self.canonical.term(edge), parent as usize);
        }
        terms
    }
}
