//! A whole puzzle, with the names that its file gave.

use std::collections::BTreeMap;
use std::ops::Range;

use rustc_hash::FxHashSet;

use super::{
    Coloring, Frame, Kind, Metric, MoveId, NamedSequence, Notation, OrbitId, Phrase, Piece,
    Position, Rules, Sequence, Slot, SolvedSet, Stage, Transformation, Twists,
};

/// A checked puzzle definition: its pieces, moves, colors and metrics.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Puzzle {
    pub(crate) title: String,
    /// The values that chose this member of a family.
    pub(crate) parameters: Vec<(String, i64)>,
    pub(crate) orbits: Vec<Orbit>,
    pub(crate) slot_names: Vec<String>,
    pub(crate) twists: Twists,
    /// The generators.
    pub(crate) moves: Vec<Move>,
    /// Turns of the whole puzzle, which are no generators and cost nothing. Their [`MoveId`]s
    /// follow those of the moves.
    pub(crate) rotations: Vec<Move>,
    pub(crate) frame: Frame,
    pub(crate) notation: Notation,
    /// The member of the family that reads what this one cannot.
    pub(crate) fallback: Option<std::sync::Arc<Self>>,
    /// What the moves and rotations that are made from others were given as.
    pub(crate) definitions: BTreeMap<MoveId, Phrase>,
    /// When a move is not possible.
    pub(crate) rules: Rules,
    /// For each kind of `coloring`, what it is called.
    pub(crate) kinds: Vec<PieceKind>,
    pub(crate) coloring: Coloring,
    /// The solved positions other than `coloring.solved`: canonical, distinct and sorted.
    /// [`Self::set_solved`] fills it.
    pub(crate) also_solved: Vec<Position>,
    /// What `also_solved` was made from.
    pub(crate) solved_set: SolvedSet,
    /// Every metric, `turn` and `step` included. The default ones come first.
    pub(crate) metrics: Vec<Metric>,
    pub(crate) default_metric_count: usize,
    pub(crate) sequences: Vec<NamedSequence>,
    /// The method, if there is one.
    pub(crate) stages: Vec<Stage>,
    pub(crate) layout: std::sync::Arc<super::Layout>,
}

/// A sort of piece, and the consecutive slots where such pieces sit.
#[derive(Clone, Debug)]
pub(crate) struct Orbit {
    pub name: String,
    pub twists: u32,
    pub slot_range: Range<usize>,
}

/// A named transformation.
#[derive(Clone, Debug)]
pub(crate) struct Move {
    pub name: String,
    pub transformation: Transformation,
}

/// The identical pieces of one orbit.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct PieceKind {
    pub orbit: OrbitId,
    pub label: Label,
}

/// How a piece is written in a position.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Label {
    Color(String),
    /// It has no color, so it goes by the slot where it starts.
    Home(Slot),
    Blank,
}

impl Orbit {
    pub(crate) fn slots(&self) -> impl Iterator<Item = Slot> + use<> {
        self.slot_range.clone().map(Slot::new)
    }
}

impl Puzzle {
    /// A puzzle with no move, in which all pieces differ and show every twist.
    pub(crate) fn new(title: String, orbits: Vec<Orbit>, slot_names: Vec<String>) -> Self {
        let twists: Twists = orbits.iter().flat_map(|it| it.slots().map(|_| it.twists)).collect();
        let kinds = orbits.iter().enumerate().flat_map(|(index, orbit)| {
            let kind =
                move |slot| PieceKind { orbit: OrbitId::new(index), label: Label::Home(slot) };
            orbit.slots().map(kind)
        });
        let pieces = (0..twists.len()).map(|slot| Piece { kind: Kind::new(slot), twist: 0 });
        let metrics = Vec::from(Metric::built_in());
        Self {
            title,
            parameters: Vec::new(),
            slot_names,
            moves: Vec::new(),
            rotations: Vec::new(),
            frame: Frame::Fixed,
            notation: Notation::default(),
            fallback: None,
            definitions: BTreeMap::new(),
            rules: Rules::default(),
            kinds: kinds.collect(),
            coloring: Coloring {
                solved: Position { pieces: pieces.collect() },
                shown_twists: twists.to_vec(),
                interchangeable: Vec::new(),
            },
            also_solved: Vec::new(),
            solved_set: SolvedSet::default(),
            default_metric_count: metrics.len(),
            metrics,
            sequences: Vec::new(),
            stages: Vec::new(),
            layout: Default::default(),
            orbits,
            twists,
        }
    }

    /// In the order of their [`MoveId`]s.
    pub(crate) fn moves_and_rotations(&self) -> impl Iterator<Item = &Move> + Clone {
        self.moves.iter().chain(&self.rotations)
    }

    /// All that a sequence can hold a power of, in the order of their [`MoveId`]s.
    pub(crate) fn motions(&self) -> impl Iterator<Item = &Move> + Clone {
        self.moves_and_rotations().chain(self.notation.compounds.iter().map(|it| &it.whole))
    }

    /// The named sequences, and then the aliases.
    pub(crate) fn sequences_and_aliases(&self) -> impl Iterator<Item = &NamedSequence> + Clone {
        self.sequences.iter().chain(&self.notation.aliases)
    }

    /// What each move and its inverse do.
    pub(crate) fn steps(&self) -> FxHashSet<Transformation> {
        self.generators().into_iter().flat_map(|it| [it.inverse(), it]).collect()
    }

    /// A move, a rotation or a compound turn.
    pub(crate) fn move_or_rotation(&self, of: MoveId) -> &Move {
        match self.compound(of) {
            Some(compound) => &compound.whole,
            None if self.is_rotation(of) => &self.rotations[of.index() - self.moves.len()],
            None => &self.moves[of.index()],
        }
    }

    pub(crate) fn is_rotation(&self, of: MoveId) -> bool {
        (self.moves.len()..self.moves.len() + self.rotations.len()).contains(&of.index())
    }

    /// The title from the definition, or else its file's stem.
    pub fn title(&self) -> &str {
        &self.title
    }

    pub(crate) fn slot_name(&self, slot: Slot) -> &str {
        &self.slot_names[slot.index()]
    }

    pub(crate) fn orbit_of(&self, slot: Slot) -> &Orbit {
        &self.orbits[self.orbits.partition_point(|orbit| orbit.slot_range.end <= slot.index())]
    }

    pub(crate) fn metric(&self, name: &str) -> Option<&Metric> {
        self.metrics.iter().find(|metric| metric.name == name)
    }

    pub(crate) fn default_metrics(&self) -> &[Metric] {
        &self.metrics[..self.default_metric_count]
    }

    /// What each move does, in the order of the definition.
    pub(crate) fn generators(&self) -> Vec<Transformation> {
        self.moves.iter().map(|each| each.transformation.clone()).collect()
    }

    /// What `sequence` does.
    pub(crate) fn effect(&self, sequence: &Sequence) -> Transformation {
        sequence.powers.iter().fold(Transformation::identity(&self.twists), |done, power| {
            done.then(&self.move_or_rotation(power.of).transformation.power(power.amount))
        })
    }
}
