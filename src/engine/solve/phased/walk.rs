//! Tries the sequences of one phase depth first and in order, some hundreds at a time, so that their
//! look-ups can wait for memory together.

use std::ops::ControlFlow;

use puzzengine_search::store::prefetch;

use super::phase::Phase;
use crate::canonical::{CanonicalSequences, Edge};

/// About how many children are looked at together.
const BATCH: usize = 768;

pub(super) struct Walk<'a> {
    phase: &'a Phase,
    /// The nodes at each depth whose descendants are not all visited.
    layers: Vec<Layer>,
    children: Vec<Node>,
    /// Each child's entry in one table.
    entries: Vec<u32>,
    pub nodes: u64,
}

#[derive(Default)]
struct Layer {
    nodes: Vec<Node>,
    /// For each node, the values of the coordinates.
    values: Vec<u32>,
    /// How many of the nodes have had their children made.
    expanded: usize,
}

#[derive(Clone, Copy)]
struct Node {
    /// Its place in the layer before. In the first layer, the number of its start.
    parent: u32,
    edge: Edge,
    turn: u8,
    /// The cost that is still to come.
    left: u8,
}

/// It hears of each sequence that takes all coordinates to their goals, after the number of its
/// start, and now and then of none. With each comes the count of nodes.
pub(super) type Visitor<'a> = dyn FnMut(Option<(usize, &[u8])>, u64) -> ControlFlow<()> + 'a;

impl<'a> Walk<'a> {
    pub(super) fn new(phase: &'a Phase) -> Self {
        let layers = vec![Layer::default()];
        Self { phase, layers, children: Vec::new(), entries: Vec::new(), nodes: 0 }
    }

    /// Each start has a number, values, and a cost for its sequences that the tables allow.
    pub(super) fn run<'v>(
        &mut self,
        starts: impl Iterator<Item = (usize, &'v [u32], u8)>,
        visit: &mut Visitor,
    ) -> ControlFlow<()> {
        let first = &mut self.layers[0];
        first.clear();
        for (number, values, left) in starts {
            let node =
                Node { parent: number as u32, edge: CanonicalSequences::START, turn: 0, left };
            first.nodes.push(node);
            first.values.extend(values);
        }
        let (mut depth, mut path) = (0, Vec::new());
        loop {
            for (mut place, node) in self.layers[depth].nodes.iter().enumerate() {
                if node.left == 0 {
                    path.clear();
                    for layer in self.layers[1..=depth].iter().rev() {
                        path.push(layer.nodes[place].turn);
                        place = layer.nodes[place].parent as usize;
                    }
                    path.reverse();
                    visit(Some((self.layers[0].nodes[place].parent as usize, &path)), self.nodes)?;
                }
            }
            visit(None, self.nodes)?;
            while self.layers[depth].expanded == self.layers[depth].nodes.len() {
                let Some(above) = depth.checked_sub(1) else { return ControlFlow::Continue(()) };
                depth = above;
            }
            self.expand(depth);
            depth += 1;
        }
    }

    /// Makes the layer after this one from the next few nodes.
    fn expand(&mut self, depth: usize) {
        let Self { phase, layers, children, entries, nodes } = self;
        let Phase { canonical, coordinates, tables, costs, stay, subgroup, .. } = phase;
        if layers.len() == depth + 1 {
            layers.push(Layer::default());
        }
        let [parents, next, ..] = &mut layers[depth..] else { return };
        let (count, turns) = (coordinates.len(), costs.len());
        children.clear();
        while parents.expanded < parents.nodes.len() && children.len() < BATCH {
            let (parent, Node { edge, left, .. }) =
                (parents.expanded, parents.nodes[parents.expanded]);
            parents.expanded += 1;
            *nodes += 1;
            // A sequence that is in the subgroup has ended, and what follows is the next phase's.
            let mut values = coordinates.iter().zip(&parents.values[parent * count..]);
            if subgroup.is_none() && values.all(|(it, &value)| it.is_goal(value)) {
                continue;
            }
            let edges = canonical.after(edge);
            for (&turn, edge) in canonical.terms(edges.clone()).iter().zip(edges) {
                let cost = costs[turn as usize];
                if cost + usize::from(stay[turn as usize]) <= left.into() {
                    let (parent, left) = (parent as u32, left - cost as u8);
                    children.push(Node { parent, edge: Edge(edge), turn: turn as u8, left });
                }
            }
        }
        let values = &parents.values[..];
        let image = |child: &Node, moves: &[u32], number: usize| {
            moves[values[child.parent as usize * count + number] as usize * turns
                + usize::from(child.turn)]
        };
        for table in tables {
            let [rows, columns] = [table.rows, table.columns].map(|it| &coordinates[it].moves[..]);
            let (distances, width) = (table.distances(), table.width as u32);
            entries.clear();
            entries.extend(children.iter().map(|child| {
                let entry =
                    image(child, rows, table.rows) * width + image(child, columns, table.columns);
                prefetch(distances.as_ptr().wrapping_add(entry as usize));
                entry
            }));
            // Apart from the loop that drops children, the loads do not wait for its stores.
            entries.iter_mut().for_each(|entry| *entry = distances[*entry as usize].into());
            let mut kept = 0;
            for (nth, &distance) in entries.iter().enumerate() {
                let child = children[nth];
                children[kept] = child;
                kept += usize::from(distance <= child.left.into());
            }
            children.truncate(kept);
        }
        next.clear();
        next.nodes.extend(&*children);
        for child in &*children {
            next.values.extend(coordinates.iter().enumerate().map(|(number, coordinate)| {
                let value = image(child, &coordinate.moves, number);
                let images = coordinate.moves.as_ptr().wrapping_add(value as usize * turns);
                prefetch(images);
                prefetch(images.wrapping_add(turns - 1));
                value
            }));
        }
    }
}

impl Layer {
    fn clear(&mut self) {
        self.nodes.clear();
        self.values.clear();
        self.expanded = 0;
    }
}
