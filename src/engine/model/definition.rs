//! A whole puzzle, with the names that its file gave.

use std::collections::BTreeMap;
use std::ops::Range;

use rustc_hash::FxHashSet;

use crate::{
    Coloring, Frame, Kind, Metric, MoveId, NamedSequence, Notation, OrbitId, Phrase, Piece,
    Position, Rules, Sequence, Slot, SolvedSet, Stage, Transformation, Twists, Value,
};

/// A checked puzzle definition: its pieces, moves, colors and metrics.
#[derive(Clone, Debug)]
pub struct Puzzle {
    pub title: String,
    /// The values that chose this member of a family.
    pub parameters: Vec<(String, Value)>,
    /// Whether disks or planes have cut out the pieces.
    pub is_cut: bool,
    /// One for each sort of axis that has any.
    pub left_out: Vec<LeftOutTurn>,
    pub orbits: Vec<Orbit>,
    pub slot_names: Vec<String>,
    pub twists: Twists,
    /// The generators.
    pub moves: Vec<Move>,
    /// Turns of the whole puzzle, which are no generators and cost nothing. Their [`MoveId`]s
    /// follow those of the moves.
    pub rotations: Vec<Move>,
    pub frame: Frame,
    pub notation: Notation,
    /// The member of the family that reads what this one cannot.
    pub fallback: Option<std::sync::Arc<Self>>,
    /// What the moves and rotations that are made from others were given as.
    pub definitions: BTreeMap<MoveId, Phrase>,
    /// When a move is not possible.
    pub rules: Rules,
    /// For each kind of `coloring`, what it is called.
    pub kinds: Vec<PieceKind>,
    pub coloring: Coloring,
    /// The solved positions other than `coloring.solved`: canonical, distinct and sorted.
    /// [`Self::set_solved`] fills it.
    pub also_solved: Vec<Position>,
    /// What `also_solved` was made from.
    pub solved_set: SolvedSet,
    /// Every metric, `turn` and `step` included. The default ones come first.
    pub metrics: Vec<Metric>,
    pub default_metric_count: usize,
    pub sequences: Vec<NamedSequence>,
    /// The method, if there is one.
    pub stages: Vec<Stage>,
    /// For each phase of the solver after the first, the terms whose powers it may use. If there
    /// are none, the solver finds its own.
    pub phases: Vec<Vec<Phrase>>,
    pub layout: std::sync::Arc<super::Layout>,
    pub prose: std::sync::Arc<super::Prose>,
}

/// A turn of a solid's layer after which other cuts line up, but the puzzle has another shape.
#[derive(Clone, Debug, PartialEq, serde::Serialize)]
pub struct LeftOutTurn {
    /// The face, edge or vertex.
    pub about: String,
    pub degrees: f64,
    /// The angle is no simple fraction of a whole turn, so no further cuts could make it a move.
    pub jumbles: bool,
}

/// A sort of piece, and the consecutive slots where such pieces sit.
#[derive(Clone, Debug)]
pub struct Orbit {
    pub name: String,
    pub twists: u32,
    pub slot_range: Range<usize>,
}

/// A named transformation.
#[derive(Clone, Debug)]
pub struct Move {
    pub name: String,
    pub transformation: Transformation,
}

/// The identical pieces of one orbit.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct PieceKind {
    pub orbit: OrbitId,
    pub label: Label,
}

/// How a piece is written in a position.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Label {
    Color(String),
    /// It has no color, so it goes by the slot where it starts.
    Home(Slot),
    Blank,
}

impl Orbit {
    pub fn slots(&self) -> impl Iterator<Item = Slot> + use<> {
        self.slot_range.clone().map(Slot::new)
    }
}

impl Puzzle {
    /// A puzzle with no move, in which all pieces differ and show every twist.
    pub fn new(title: String, orbits: Vec<Orbit>, slot_names: Vec<String>) -> Self {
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
            is_cut: false,
            left_out: Vec::new(),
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
            phases: Vec::new(),
            layout: Default::default(),
            prose: Default::default(),
            orbits,
            twists,
        }
    }

    /// In the order of their [`MoveId`]s.
    pub fn moves_and_rotations(&self) -> impl Iterator<Item = &Move> + Clone {
        self.moves.iter().chain(&self.rotations)
    }

    /// All that a sequence can hold a power of, in the order of their [`MoveId`]s.
    pub fn motions(&self) -> impl Iterator<Item = &Move> + Clone {
        self.moves_and_rotations().chain(self.notation.compounds.iter().map(|it| &it.whole))
    }

    /// The named sequences, and then the aliases.
    pub fn sequences_and_aliases(&self) -> impl Iterator<Item = &NamedSequence> + Clone {
        self.sequences.iter().chain(&self.notation.aliases)
    }

    /// What each move and its inverse do.
    pub fn steps(&self) -> FxHashSet<Transformation> {
        self.generators().into_iter().flat_map(|it| [it.inverse(), it]).collect()
    }

    /// A move, a rotation or a compound turn.
    pub fn move_or_rotation(&self, of: MoveId) -> &Move {
        match self.compound(of) {
            Some(compound) => &compound.whole,
            None if self.is_rotation(of) => &self.rotations[of.index() - self.moves.len()],
            None => &self.moves[of.index()],
        }
    }

    pub fn is_rotation(&self, of: MoveId) -> bool {
        (self.moves.len()..self.moves.len() + self.rotations.len()).contains(&of.index())
    }

    /// The title from the definition, or else its file's stem.
    pub fn title(&self) -> &str {
        &self.title
    }

    pub fn slot_name(&self, slot: Slot) -> &str {
        &self.slot_names[slot.index()]
    }

    pub fn orbit_of(&self, slot: Slot) -> &Orbit {
        &self.orbits[self.orbits.partition_point(|orbit| orbit.slot_range.end <= slot.index())]
    }

    pub fn metric(&self, name: &str) -> Option<&Metric> {
        self.metrics.iter().find(|metric| metric.name == name)
    }

    pub fn default_metrics(&self) -> &[Metric] {
        &self.metrics[..self.default_metric_count]
    }

    /// What each move does, in the order of the definition.
    pub fn generators(&self) -> Vec<Transformation> {
        self.moves.iter().map(|each| each.transformation.clone()).collect()
    }

    /// What `sequence` does.
    pub fn effect(&self, sequence: &Sequence) -> Transformation {
        let powers = sequence.powers.iter();
        let effects = powers.map(|it| self.move_or_rotation(it.of).transformation.power(it.amount));
        let effect = effects.reduce(|done, next| done.then(&next));
        effect.unwrap_or_else(|| Transformation::identity(&self.twists))
    }

    /// Every solved position, starting with the first.
    pub fn goals(&self) -> Vec<Position> {
        [&self.coloring.solved].into_iter().chain(&self.also_solved).cloned().collect()
    }

    /// Makes the moves do to a position after `renaming` what they did to it before.
    pub fn rename_slots(&mut self, renaming: &Transformation) {
        for each in self.moves.iter_mut().chain(&mut self.rotations) {
            each.transformation = each.transformation.conjugated(renaming);
        }
        self.refresh_compounds();
    }

    /// Whether some term of `metric` ends in another grip than it starts in.
    pub fn is_regripped_by(&self, metric: &Metric) -> bool {
        metric.rule.list().into_iter().flatten().any(|(term, _)| self.regrip_by(term).is_some())
    }
}
