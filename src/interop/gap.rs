//! GAP code for the group that the moves generate. Each twist of each slot is a point.

use itertools::Itertools;
use puzzengine_model::lean::LeanSorted;
use puzzengine_model::{Metric, Piece, Puzzle, Slot, Transformation};

use super::export::{Export, Refusal};
use super::losses::{lost_forbidden, lost_metric, lost_outside_puz};
use super::plain::plain;
use super::wrap::wrap;

const MAX_POINT_MOVES: usize = 1 << 24;

const HEADING: &str = "\
# Each twist of each slot is a point, and a slot's points are consecutive.
# Size(G) is the order of the group. `alike` has the sets of points that look the same, so
# Index(G, Stabilizer(G, puzzle.alike, OnTuplesSets)) is the number of positions.
";

/// The puzzle as a record `puzzle` and a group `G`. It is a loss if one of `metrics` is listed.
pub(crate) fn to_gap(puzzle: &Puzzle, metrics: &[&Metric]) -> Result<Export, Refusal> {
    let (puzzle, mut losses) = plain(puzzle, "GAP");
    let puzzle = &puzzle;
    let count: usize = puzzle.twists.iter().map(|&twists| twists as usize).sum();
    let permutations = puzzle.moves.len() + puzzle.rotations.len() + puzzle.sequences.len();
    if count.saturating_mul(permutations.max(1)) > MAX_POINT_MOVES {
        return Err(Refusal::TooManyPoints { limit: MAX_POINT_MOVES });
    }
    let points = Points::new(puzzle);
    let named = |sort: &str, all: Vec<(&String, Transformation)>| {
        let names = list(&format!("  {sort}Names :="), all.iter().map(|it| string(it.0)));
        let permutations = all.iter().map(|it| points.permutation(&it.1));
        format!("{names},\n{}", nested(&format!("  {sort}s :="), permutations))
    };
    let [moves, rotations] = [&puzzle.moves, &puzzle.rotations]
        .map(|all| all.iter().map(|it| (&it.name, it.transformation.clone())).collect_vec());
    let sequences =
        puzzle.sequences.iter().map(|it| (&it.name, puzzle.effect(&it.phrase.sequence)));
    let others = [("rotation", rotations), ("sequence", sequences.collect())];
    let others =
        others.into_iter().filter(|it| !it.1.is_empty()).map(|(sort, all)| named(sort, all));
    let fields = [
        format!("  title := {}", string(&puzzle.title)),
        list("  slots :=", puzzle.slot_names.iter().map(|name| string(name))),
        list("  firstPoints :=", points.first.iter().map(usize::to_string)),
        nested(
            "  alike :=",
            points.alike().into_iter().map(|set| list("   ", set.iter().map(usize::to_string))),
        ),
        named("move", moves),
    ];
    losses.extend(lost_outside_puz(puzzle, "GAP"));
    losses.extend(lost_forbidden(puzzle, "GAP"));
    let listed = metrics.iter().filter(|metric| metric.rule.list().is_some());
    losses.extend(listed.map(|metric| lost_metric(metric, "the group is that of all the moves")));
    let notes = losses.iter().map(|loss| format!("# Note: {loss}.\n")).join("");
    let record = format!("puzzle := rec(\n{}\n);;", fields.into_iter().chain(others).join(",\n"));
    Ok(Export {
        text: format!("{HEADING}{notes}{record}\nG := Group(puzzle.moves, ());;\n"),
        losses,
    })
}

struct Points<'a> {
    puzzle: &'a Puzzle,
    /// For each slot, the point of twist 0. GAP counts from 1.
    first: Vec<usize>,
}

impl<'a> Points<'a> {
    fn new(puzzle: &'a Puzzle) -> Self {
        let first = puzzle
            .twists
            .iter()
            .scan(1, |next, &twists| Some(std::mem::replace(next, *next + twists as usize)));
        Self { puzzle, first: first.collect() }
    }

    fn all(&self) -> impl Iterator<Item = (Slot, u32)> {
        let slots = self.puzzle.twists.iter().enumerate();
        slots.flat_map(|(slot, &twists)| (0..twists).map(move |twist| (Slot::new(slot), twist)))
    }

    fn number(&self, slot: Slot, twist: u32) -> usize {
        self.first[slot.index()] + (twist % self.puzzle.twists[slot.index()]) as usize
    }

    fn permutation(&self, transformation: &Transformation) -> String {
        let image = |(slot, twist)| {
            let to = transformation.arrival(slot);
            self.number(to.slot, twist + to.twist)
        };
        let mut images: Vec<usize> = [0].into_iter().chain(self.all().map(image)).collect();
        let mut words = Vec::new();
        for start in 1..images.len() {
            // A point that has been written becomes a fixed one.
            let mut point = start;
            while images[point] != point {
                let next = std::mem::replace(&mut images[point], point);
                words.push(format!(
                    "{}{point}{}",
                    if point == start { "(" } else { "" },
                    if next == start { ")" } else { "," }
                ));
                point = next;
            }
        }
        if words.is_empty() { "    ()".into() } else { wrap("   ", words, "") }
    }

    /// The points that a player cannot tell apart when the puzzle is solved.
    fn alike(&self) -> Vec<Vec<usize>> {
        let coloring = &self.puzzle.coloring;
        let by_coloring = self.all().map(|(slot, twist)| {
            let Piece { kind, twist: solved } = coloring.solved.pieces[slot.index()];
            let shown = coloring.shown_twists[kind.index()];
            ((kind, (twist + shown - solved) % shown), self.number(slot, twist))
        });
        by_coloring.into_group_map().into_values().lean_sorted().collect()
    }
}

fn list(start: &str, items: impl Iterator<Item = String>) -> String {
    wrap(&format!("{start} ["), items.map(|item| item + ","), "").trim_end_matches(',').to_owned()
        + " ]"
}

/// A list with an item on each line.
fn nested(start: &str, mut items: impl Iterator<Item = String>) -> String {
    format!("{start} [\n{}\n  ]", items.join(",\n"))
}

fn string(text: &str) -> String {
    let escape = |character: char| match character {
        '"' | '\\' => format!("\\{character}"),
        _ if character.is_ascii_control() => format!("\\{:03o}", u32::from(character)),
        _ => character.into(),
    };
    format!("\"{}\"", text.chars().map(escape).format(""))
}
