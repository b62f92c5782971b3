//! Small looks of a puzzle, with their values numbered. Every pruning table is a product of such
//! *factors*.

mod look;

use itertools::Itertools;
use puzzengine_model::{Control, Position, Stop, Transformation};
use puzzengine_search::keys::{KeySet, MoveTable, Packing};
use puzzengine_search::space::ReducedPuzzle;
use rayon::prelude::*;

pub(crate) use look::{Look, Mark};

/// So many values are moved at once.
const BATCH: usize = 1 << 10;

/// The values that some terms give a look. The solved one is 0.
pub(crate) struct Factor {
    pub look: Look,
    /// The slots in which the look shows anything.
    pub visible: ReducedPuzzle,
    pub packing: Packing,
    pub keys: KeySet,
    /// For each value, what each term makes of it.
    pub moves: Vec<u32>,
}

impl Factor {
    /// `generators` make the same group as `terms`. It is out of memory past the `most` values.
    pub(crate) fn new(
        reduced: &ReducedPuzzle,
        look: Look,
        [generators, terms]: [&[Transformation]; 2],
        most: usize,
        control: &Control,
    ) -> Result<Self, Stop> {
        let visible = look.visible(reduced);
        let packing = Packing::new(&visible.coloring, &visible.components);
        let words = packing.words();
        let move_table = |all: &[Transformation]| {
            MoveTable::new(
                &visible,
                &all.iter().map(|it| visible.restrict(it)).collect_vec(),
                false,
            )
        };
        let (mut keys, spreading, mut done) = (KeySet::new(words), move_table(generators), 0);
        keys.add(&spreading.key(visible.coloring.solved.clone()));
        while done < keys.len() {
            control.go_on()?;
            let end = keys.len().min(done + BATCH);
            keys.add_all(&spreading.spread_all(&keys.all()[done * words..end * words]));
            done = end;
            if keys.len() > most {
                return Err(Stop::OutOfMemory);
            }
        }
        let (spreading, mut moves) = (move_table(terms), vec![0; keys.len() * terms.len()]);
        let batches = moves.par_chunks_mut(BATCH * terms.len().max(1));
        batches.zip(keys.all().par_chunks(BATCH * words)).for_each(|(moves, batch)| {
            moves.copy_from_slice(&keys.find_all(&spreading.spread_all(batch)));
        });
        Ok(Self { look, visible, packing, keys, moves })
    }

    pub(crate) fn len(&self) -> usize {
        self.keys.len()
    }

    /// That of a position of the reduced puzzle, unless the terms do not make it.
    pub(crate) fn value(&self, position: &Position) -> Option<u32> {
        let mut key = vec![0; self.packing.words()];
        for (own, slot) in self.visible.puzzle_slots().iter().enumerate() {
            let piece = self.look.piece(position.pieces[slot.index()]);
            self.packing.put(puzzengine_model::Slot::new(own), piece, &mut key);
        }
        self.keys.find(&key)
    }
}
