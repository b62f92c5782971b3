//! The JSON fields of `count`, with which those of `analyze` begin.

use puzzengine_group::laws::{Law, Verdict};
use puzzengine_group::{GoalOrbit, Group};
use puzzengine_model::{LeftOutTurn, Puzzle};
use puzzengine_search::count::Count;
use serde::Serialize;

use super::count::formulas;
use super::count_structure::ComponentJson;
use super::derivation::{Derivation, Factor};

/// Counts are decimal strings, and ratios are such strings or two of them around a `/`.
#[derive(Serialize)]
pub(crate) struct CountJson {
    puzzle: String,
    /// The names that turn the whole puzzle, and so make no positions.
    rotations: Vec<String>,
    /// Turns of a solid that would jumble it or change its shape.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    left_out_turns: Vec<LeftOutTurn>,
    group_order: String,
    arrangements: String,
    /// Null if a search had to count them, and stopped early.
    positions: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    positions_at_least: Option<String>,
    /// Present if the puzzle has rotations, and null if that would take too long to count.
    #[serde(skip_serializing_if = "Option::is_none")]
    positions_up_to_rotation: Option<Option<String>>,
    /// Present if moves can be blocked, and null if the shapes are too many to list.
    #[serde(skip_serializing_if = "Option::is_none")]
    shapes: Option<Option<usize>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    solved_shape: Option<SolvedShape>,
    counted_by: &'static str,
    solved_positions: usize,
    /// The positions, as a person would derive them. Null if they were counted by search.
    formula: Option<String>,
    prime_factors: Option<String>,
    /// Empty if they were counted by search.
    derivation: Vec<Factor>,
    components: Vec<ComponentJson>,
    invariants: Invariants,
}

/// What the laws are about, if moves can be blocked.
#[derive(Serialize)]
struct SolvedShape {
    arrangements: String,
    positions: String,
    components: Vec<ComponentJson>,
}

#[derive(Serialize)]
struct Invariants {
    complete: bool,
    laws: Vec<LawJson>,
    /// Null if the laws are complete, or if that is undecided.
    unexplained: Option<Unexplained>,
}

#[derive(Serialize)]
struct LawJson {
    text: String,
    modulus: u64,
    degree: usize,
    factor: Option<String>,
}

#[derive(Serialize)]
struct Unexplained {
    ratio: String,
    pieces: Vec<String>,
}

impl CountJson {
    pub(crate) fn new(puzzle: &Puzzle, count: &Count) -> Self {
        let law = |law: &Law| LawJson {
            text: law.to_string(),
            modulus: law.modulus(),
            degree: law.degree(),
            factor: law.factor.as_ref().map(ToString::to_string),
        };
        let unexplained = match &count.laws.verdict {
            Verdict::Unexplained { ratio, pieces } => {
                Some(Unexplained { ratio: ratio.to_string(), pieces: pieces.clone() })
            }
            Verdict::Complete | Verdict::Undecided => None,
        };
        let laws = count.laws().iter().map(law).collect();
        let derivation = Derivation::new(puzzle, count);
        let (formula, prime_factors) =
            formulas(puzzle, count, derivation.as_ref()).map(<(_, _)>::from).unzip();
        let components = |group: &Group| {
            group.structure().iter().map(|it| ComponentJson::new(puzzle, it)).collect()
        };
        let solved_shape =
            count.shaped().map(|it| it.of_family(puzzle, 0)).map(|loops| SolvedShape {
                arrangements: loops.arrangements.to_string(),
                positions: GoalOrbit::total(&loops.goal_orbits).to_string(),
                components: components(&loops.group),
            });
        Self {
            puzzle: puzzle.title.clone(),
            rotations: puzzle.rotations.iter().map(|each| each.name.clone()).collect(),
            left_out_turns: puzzle.left_out.clone(),
            group_order: count.group_order().to_string(),
            arrangements: count.arrangements().to_string(),
            positions: count.positions().map(ToString::to_string),
            positions_at_least: (count.positions().is_none())
                .then(|| count.positions_at_least().to_string()),
            positions_up_to_rotation: (!puzzle.rotations.is_empty())
                .then(|| count.positions_up_to_rotation(puzzle).map(ToString::to_string)),
            shapes: (!puzzle.rules.is_empty()).then(|| count.shaped().map(|it| it.shapes.count())),
            solved_shape,
            counted_by: if count.is_searched() { "search" } else { "group" },
            solved_positions: puzzle.also_solved.len() + 1,
            formula,
            prime_factors,
            derivation: derivation.map_or(Vec::new(), |it| it.factors),
            components: components(&count.group),
            invariants: Invariants { complete: count.laws_are_complete(), laws, unexplained },
        }
    }
}
