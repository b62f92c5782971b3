//! A puzzle as the script reads it. `web/src/data.d.ts` describes each field.

use std::borrow::Cow;

use indexmap::IndexSet;
use itertools::Itertools;
use num_traits::ToPrimitive;
use puzzengine_model::{
    Choice, Frame, Held, Kind, Metric, MetricRule, MoveId, Piece, Placing, Position, Puzzle,
    Sequence, Slot, Spelling, TooManyGrips,
};
use serde::Serialize;

use super::actions::{actions, has_every_power};
use super::method::MethodModel;
use super::names::{NameModel, RegripModel, names, regrips};
use super::{Game, Symbols};
use crate::draw::{Color, Face, Motion, Scene, Spin};

const MAX_SLOTS: usize = 10_000;
/// The most of each: stickers moved by all moves, looks of stickers, and slots of solved positions.
const MAX_ENTRIES: usize = 1_000_000;
/// JavaScript's numbers are exact below this.
const MAX_AMOUNT: u64 = 1 << 53;

/// A browser could not hold the puzzle.
#[derive(Clone, Debug, thiserror::Error)]
#[error(
    "the puzzle is too large for a page, since it has over {limit} {what}; `draw` can still show it"
)]
pub(crate) struct TooLargeToPlay {
    limit: u64,
    what: &'static str,
}

/// The position that a page opens with, and how to solve it.
pub(crate) struct Solution {
    pub position: Position,
    pub terms: Option<Vec<Sequence>>,
    /// Its length and whether that is least, or why there is none.
    pub verdict: String,
}

type Pieces = Vec<(usize, u32)>;
pub(super) type Powers = Vec<(usize, i64)>;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Model<'a> {
    scene: &'a Scene,
    mark_symbols: Vec<Option<(&'a str, Color)>>,
    faces: IndexSet<SignedFace<'a>>,
    orbits: Vec<OrbitModel<'a>>,
    kinds: Vec<KindModel<'a>>,
    moves: Vec<MoveModel<'a>>,
    choices: Vec<ChoiceModel<'a>>,
    spellings: Vec<SpellingModel>,
    names: Vec<NameModel<'a>>,
    regrips: Vec<RegripModel<'a>>,
    bandages: Vec<Vec<usize>>,
    forbidden: Vec<PlacingModel>,
    interchangeable: Vec<Vec<Vec<usize>>>,
    solved: Vec<Pieces>,
    rotations_regrip: bool,
    metrics: Vec<MetricModel<'a>>,
    actions: Vec<Powers>,
    has_every_power: bool,
    start: Pieces,
    solution: Option<SolutionModel>,
    method: Option<MethodModel>,
    has_sides: bool,
}

#[derive(Serialize)]
struct SolutionModel {
    actions: Option<Vec<Powers>>,
    verdict: String,
}

#[derive(PartialEq, Eq, Hash, Serialize)]
struct SignedFace<'a> {
    #[serde(flatten)]
    face: Face,
    symbol: Option<&'a str>,
}

#[derive(Serialize)]
struct OrbitModel<'a> {
    name: &'a str,
    start: usize,
    end: usize,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct KindModel<'a> {
    word: &'a str,
    twist_matters: bool,
    faces: Vec<Vec<usize>>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct MoveModel<'a> {
    name: &'a str,
    order: u64,
    is_rotation: bool,
    parts: Option<Powers>,
    cycles: Vec<Vec<(usize, u32)>>,
    pivots: Vec<usize>,
    needs: Vec<PlacingModel>,
    spin: Option<Spin>,
    motion: Motion,
    engagement: Option<(&'a str, &'a [String])>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct ChoiceModel<'a> {
    name: &'a str,
    options: Powers,
    is_sure: bool,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct SpellingModel {
    name: Option<String>,
    moves: Vec<usize>,
    may_add: bool,
}

#[derive(Serialize)]
struct PlacingModel {
    slot: usize,
    pieces: Pieces,
}

#[derive(Serialize)]
struct MetricModel<'a> {
    name: &'a str,
    title: Option<&'a str>,
    rule: &'static str,
    terms: Vec<(Powers, u32)>,
}

impl<'a> Model<'a> {
    pub(super) fn new(
        &Game { puzzle, metrics, guide, solution }: &Game<'a>,
        scene: &'a Scene,
        symbols: &'a Symbols,
    ) -> Result<Self, TooLargeToPlay> {
        let mut faces = IndexSet::new();
        let kinds = (0..puzzle.kinds.len()).map(Kind::new).map(|kind| {
            let look = |twist| {
                let signed = |face| SignedFace { symbol: symbols.on_face(kind, &face), face };
                let own = scene.faces(Piece { kind, twist }).into_iter();
                own.map(|face| faces.insert_full(signed(face)).0).collect()
            };
            let faces = (0..puzzle.coloring.shown_twists[kind.index()]).map(look).collect();
            let twist_matters = puzzle.rules.twist_matters.contains(&kind);
            KindModel { word: puzzle.word_for(kind), twist_matters, faces }
        });
        let kinds = kinds.collect();
        let orbits = puzzle.orbits.iter().map(|orbit| OrbitModel {
            name: &orbit.name,
            start: orbit.slot_range.start,
            end: orbit.slot_range.end,
        });
        let compounds =
            if uses_compounds(puzzle, metrics) { puzzle.notation.compounds.len() } else { 0 };
        let moves = 0..puzzle.moves_and_rotations().count() + compounds;
        let sets = puzzle.coloring.interchangeable.iter();
        let actions = actions(puzzle, metrics);
        let given = |Solution { terms, verdict, .. }: &Solution| {
            let actions =
                terms.as_ref().map(|it| it.iter().map(powers).try_collect()).transpose()?;
            Ok(SolutionModel { actions, verdict: verdict.replace('`', "") })
        };
        Ok(Self {
            names: names(puzzle, moves.len()),
            regrips: regrips(puzzle),
            method: guide.map(|it| MethodModel::new(puzzle, it)).transpose()?,
            has_sides: puzzle.layout.captions.len() == 2,
            scene,
            mark_symbols: symbols.on_marks(scene),
            faces,
            orbits: orbits.collect(),
            kinds,
            moves: moves.map(|index| MoveModel::new(puzzle, scene, MoveId::new(index))).collect(),
            choices: puzzle.notation.choices.iter().map(ChoiceModel::new).try_collect()?,
            spellings: puzzle
                .notation
                .spellings
                .iter()
                .map(|it| SpellingModel::new(puzzle, it))
                .collect(),
            bandages: puzzle.blocks().iter().map(|kinds| indexes(kinds)).collect(),
            forbidden: puzzle.rules.forbidden.iter().map(PlacingModel::new).collect(),
            interchangeable: sets.map(|set| set.iter().map(|it| indexes(it)).collect()).collect(),
            solved: [&puzzle.coloring.solved]
                .into_iter()
                .chain(&puzzle.also_solved)
                .map(pieces)
                .collect(),
            rotations_regrip: matches!(puzzle.frame, Frame::Hidden(_)),
            metrics: metrics.iter().map(|metric| MetricModel::new(metric)).try_collect()?,
            actions: actions.iter().map(powers).try_collect()?,
            has_every_power: has_every_power(metrics),
            start: pieces(solution.map_or(&puzzle.coloring.solved, |it| &it.position)),
            solution: solution.map(given).transpose()?,
        })
    }
}

impl<'a> MoveModel<'a> {
    fn new(puzzle: &'a Puzzle, scene: &Scene, of: MoveId) -> Self {
        let each = puzzle.move_or_rotation(of);
        let cycles = each.transformation.cycles().into_iter();
        let layer =
            puzzle.layer(of).into_iter().positions(|turns| turns && !puzzle.is_rotation(of));
        let pivots = layer.filter(|&slot| !each.transformation.touches(Slot::new(slot)));
        let motion = scene.motion(&each.name, &each.transformation);
        Self {
            name: &each.name,
            order: each.transformation.order().to_u64().map_or(MAX_AMOUNT, |it| it.min(MAX_AMOUNT)),
            is_rotation: puzzle.is_rotation(of),
            parts: puzzle.compound(of).and_then(|compound| powers(&compound.turns).ok()),
            cycles: cycles
                .map(|it| it.iter().map(|to| (to.slot.index(), to.twist)).collect())
                .collect(),
            pivots: pivots.collect(),
            needs: puzzle.rules.needs_of(of).map(PlacingModel::new).collect(),
            spin: scene.solid.as_ref().and_then(|solid| solid.spin(&motion)),
            motion,
            engagement: puzzle.layout.engagements.get(&each.name).map(|it| (&*it.label, &*it.pins)),
        }
    }
}

impl<'a> ChoiceModel<'a> {
    fn new(choice: &'a Choice) -> Result<Self, TooLargeToPlay> {
        let options = powers(&choice.options.iter().copied().collect())?;
        Ok(Self { name: &choice.name, options, is_sure: choice.is_sure })
    }
}

impl SpellingModel {
    fn new(puzzle: &Puzzle, spelling: &Spelling) -> Self {
        Self {
            name: matches!(spelling, Spelling::Name(..)).then(|| spelling.pattern()),
            moves: spelling.moves().iter().map(|of| of.index()).collect(),
            may_add: puzzle.turn_apart(spelling.moves()),
        }
    }
}

impl PlacingModel {
    fn new(placing: &Placing) -> Self {
        let pieces = placing.pieces.iter().map(|piece| (piece.kind.index(), piece.twist));
        Self { slot: placing.slot.index(), pieces: pieces.collect() }
    }
}

impl<'a> MetricModel<'a> {
    fn new(metric: &'a Metric) -> Result<Self, TooLargeToPlay> {
        let rule = match metric.rule {
            MetricRule::Turn => "turn",
            MetricRule::Step => "step",
            MetricRule::Listed(_) | MetricRule::Priced(_) => "listed",
        };
        let terms = metric.rule.allowed().into_iter().flatten();
        let terms = terms.map(|(term, cost)| Ok((powers(&term)?, cost))).try_collect()?;
        Ok(Self { name: &metric.name, title: metric.title.as_deref(), rule, terms })
    }
}

/// The puzzle that a page plays, and the position in which it opens. The script follows a frame
/// with no slots only while rotations alone turn it, and from the usual grip.
pub(crate) fn as_played<'a>(
    puzzle: &'a Puzzle,
    metrics: &[&Metric],
    start: Option<&Held>,
) -> Result<(Cow<'a, Puzzle>, Option<Position>), TooManyGrips> {
    let needs_slots =
        uses_compounds(puzzle, metrics) || metrics.iter().any(|it| puzzle.is_regripped_by(it));
    let is_shown = |held: &Held| held.grip.is_some() && puzzle.has_visible_hidden_frame();
    let upright = start.map(|held| puzzle.upright(held).filter(|_| !is_shown(held)));
    match puzzle.frame {
        Frame::Fixed => Ok((Cow::Borrowed(puzzle), start.map(|held| puzzle.hold(held)))),
        Frame::Hidden(_) if !needs_slots && upright != Some(None) => {
            Ok((Cow::Borrowed(puzzle), upright.flatten()))
        }
        _ => {
            let whole = puzzle.in_any_grip()?;
            let start = start.map(|held| whole.hold(held));
            Ok((Cow::Owned(whole), start))
        }
    }
}

fn uses_compounds(puzzle: &Puzzle, metrics: &[&Metric]) -> bool {
    let listed = metrics.iter().filter_map(|metric| metric.rule.list()).flatten();
    listed.flat_map(|(term, _)| &term.powers).any(|it| puzzle.compound(it.of).is_some())
}

/// Quick, so that it can come before any drawing or solving.
pub(crate) fn check_playable(puzzle: &Puzzle) -> Result<(), TooLargeToPlay> {
    let slots = puzzle.twists.len();
    let stickers = |slot| puzzle.layout.stickers.get(&slot).map_or(1, Vec::len);
    let moved =
        puzzle.moves_and_rotations().flat_map(|each| each.transformation.cycles()).flatten();
    let homes =
        puzzle.orbits.iter().flat_map(|orbit| orbit.slots()).zip(&puzzle.coloring.solved.pieces);
    let looks = homes.unique_by(|(_, piece)| piece.kind).map(|(slot, piece)| {
        stickers(slot) * puzzle.coloring.shown_twists[piece.kind.index()] as usize
    });
    let sizes = [
        (slots, MAX_SLOTS, "slots"),
        (moved.map(|to| stickers(to.slot)).sum(), MAX_ENTRIES, "stickers in all its moves"),
        (looks.sum(), MAX_ENTRIES, "stickers in all twists of its pieces"),
        (slots * puzzle.also_solved.len(), MAX_ENTRIES, "slots in all its solved positions"),
    ];
    let past = sizes.into_iter().find(|(size, limit, _)| size > limit);
    past.map_or(Ok(()), |(_, limit, what)| Err(TooLargeToPlay { limit: limit as u64, what }))
}

fn indexes(kinds: &[Kind]) -> Vec<usize> {
    kinds.iter().map(|kind| kind.index()).collect()
}

fn pieces(position: &Position) -> Pieces {
    position.pieces.iter().map(|piece| (piece.kind.index(), piece.twist)).collect()
}

pub(super) fn powers(sequence: &Sequence) -> Result<Powers, TooLargeToPlay> {
    if sequence.powers.iter().any(|power| power.amount.unsigned_abs() >= MAX_AMOUNT) {
        return Err(TooLargeToPlay { limit: MAX_AMOUNT - 1, what: "steps in one turn" });
    }
    Ok(sequence.powers.iter().map(|power| (power.of.index(), power.amount)).collect())
}
