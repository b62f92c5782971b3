//! The positions nearest to solved, held exactly. Spheres further out are filled from its frontier,
//! so they are spared most of the sequences that lead to the same position.

use std::sync::Arc;

use puzzengine_model::{Control, Stop};
use puzzengine_search::engines::{Search, TreeSearch};
use puzzengine_search::keys::MoveTable;

use crate::canonical::{CanonicalSequences, Edge};

/// The tree reaches each position by its first shortest sequence. That is a canonical one, and may
/// go on to all that lie behind it.
pub(super) struct Core {
    tree: TreeSearch,
    /// The last edge of each position of the newest level.
    edges: Vec<Edge>,
}

impl Core {
    pub(super) fn new(outward: &Arc<MoveTable>, goals: &[Vec<u64>]) -> Self {
        let tree = TreeSearch::new(outward, goals, &Control::default());
        Self { edges: vec![CanonicalSequences::START; tree.keys().len()], tree }
    }

    pub(super) fn depth(&self) -> usize {
        self.tree.depth()
    }

    /// The newest level's keys and edges.
    pub(super) fn frontier(&self) -> (&[u64], &[Edge]) {
        let keys = self.tree.keys();
        (
            &keys.all()[self.tree.frontier().start * keys.words()..]
                [..self.edges.len() * keys.words()],
            &self.edges,
        )
    }

    pub(super) fn is_goal(&self, key: &[u64]) -> bool {
        self.tree.keys().find(key).is_some_and(|number| self.tree.is_goal(number as usize))
    }

    /// The most that it takes with `more` further positions.
    pub(super) fn bytes_with(&self, more: f64) -> f64 {
        let keys = self.tree.keys();
        (keys.len() as f64 + more)
            * (TreeSearch::bytes_each(keys.words()) + size_of::<Edge>()) as f64
    }

    pub(super) fn advance(
        &mut self,
        canonical: &CanonicalSequences,
        control: &Control,
    ) -> Result<(), Stop> {
        let first = self.tree.frontier().start;
        self.tree.control = control.clone();
        self.tree.advance()?;
        let edge = |number| {
            let (from, term) = self.tree.origin(number);
            let edges = canonical.after(self.edges[from - first]);
            let place = canonical.terms(edges.clone()).binary_search(&(term as u32));
            Edge(edges.start + place.expect("a first shortest sequence is canonical") as u32)
        };
        self.edges = self.tree.frontier().map(edge).collect();
        Ok(())
    }
}
