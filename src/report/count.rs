//! What `count` says, as the parts of a report.

use itertools::Itertools;
use num_bigint::BigUint;
use puzzengine_group::laws::{LoopLaws, Names, Ratio, ShapedLaws};
use puzzengine_group::{GoalOrbit, Group};
use puzzengine_model::lean::{LeanSort, LeanSorted};
use puzzengine_model::wording::{counted, grouped, list};
use puzzengine_model::{Label, LeftOutTurn, Orbit, Puzzle, Stop};
use puzzengine_search::count::Count;

use super::count_structure::structure_table;
use super::derivation::Derivation;
use super::laws::law_parts;
use super::parts::{Part, unbroken};

/// The title, pieces, moves, counts and laws.
pub(crate) fn count_parts(puzzle: &Puzzle, count: &Count) -> Vec<Part> {
    let start = [
        Part::Title(puzzle.title.clone()),
        Part::Heading("Pieces".into()),
        pieces(puzzle),
        Part::Heading("Moves".into()),
        moves(puzzle),
    ];
    start.into_iter().chain(reasoning(puzzle, count)).collect()
}

/// Why a turn that a solid's cuts would allow is no move.
pub(crate) fn left_out(LeftOutTurn { about, degrees, jumbles }: &LeftOutTurn) -> String {
    let (what, without) = left_out_words(*jumbles);
    format!(
        "These cuts would {what}: others line up after a turn of {degrees}° about {about}. They are taken without {without}."
    )
}

/// What such turns would do, and what they are called.
pub(super) fn left_out_words(jumbles: bool) -> (&'static str, &'static str) {
    if jumbles { ("jumble", "jumbling") } else { ("change the puzzle's shape", "such turns") }
}

/// What the moves do, and the counts, derivation and laws that follow.
pub(super) fn reasoning(puzzle: &Puzzle, count: &Count) -> Vec<Part> {
    let loops =
        count.shaped().map(|shaped| (shaped.of_family(puzzle, 0), shaped.shape_name(puzzle, 0)));
    let shape = loops.map(|(_, shape)| shape);
    let components = loops.map_or(&count.group, |(loops, _)| &loops.group).structure();
    let structure = match loops {
        Some((loops, shape)) => {
            (format!("What the moves do in {shape}"), loop_structure(puzzle, loops))
        }
        None => ("What the moves do".into(), vec![structure_table(puzzle, &components, &[])]),
    };
    let names = Names::new(puzzle, components.iter().flat_map(|it| &it.slots));
    let sets = components.iter().map(|it| names.of(&it.slots)).collect_vec();
    let derivation = Derivation::new(puzzle, count);
    let is_derived = derivation.as_ref().is_some_and(|it| it.formula.is_some());
    let sections = [
        (structure.0.as_str(), structure.1),
        ("Count", counts(puzzle, count, derivation.as_ref())),
        ("Derivation", derivation.iter().map(Derivation::table).collect()),
        ("Laws", law_parts(count, shape, &sets, is_derived)),
    ];
    let section =
        |(heading, parts): (&str, _)| [Part::Heading(heading.into())].into_iter().chain(parts);
    sections.into_iter().filter(|it| !it.1.is_empty()).flat_map(section).collect()
}

fn loop_structure(puzzle: &Puzzle, loops: &LoopLaws) -> Vec<Part> {
    let hidden = loops.covered_slots();
    let note = "A bandaged block counts as one piece, and goes by the name of one of its slots.";
    let note = Part::Item { number: None, text: note.into(), details: Vec::new() };
    let table = structure_table(puzzle, &loops.group.structure(), &hidden);
    [table].into_iter().chain((!hidden.is_empty()).then_some(note)).collect()
}

pub(super) fn pieces(puzzle: &Puzzle) -> Part {
    let row = |orbit: &Orbit| {
        let twists = if orbit.twists > 1 {
            format!(", {} twists each", orbit.twists)
        } else {
            String::new()
        };
        vec![
            orbit.name.clone(),
            counted(orbit.slot_range.len(), "piece") + &twists,
            colors(puzzle, orbit),
        ]
    };
    Part::Table(&["Orbit", "Pieces", "Colors"], puzzle.orbits.iter().map(row).collect())
}

/// Such as `2 each of red and green, 6 grey`.
fn colors(puzzle: &Puzzle, orbit: &Orbit) -> String {
    let coloring = &puzzle.coloring;
    let kinds = coloring.solved.pieces[orbit.slot_range.clone()].iter().map(|piece| piece.kind);
    let sizes = kinds.clone().counts();
    let set =
        |kind| coloring.interchangeable.iter().position(|set| set.iter().flatten().contains(&kind));
    let (mut colored, mut distinct, mut blank, mut hidden) = (Vec::new(), 0, 0, 0);
    for kind in kinds.unique() {
        let label = &puzzle.kinds[kind.index()].label;
        match label {
            Label::Color(color) => colored.push(((sizes[&kind], set(kind)), color.clone())),
            Label::Home(_) => distinct += 1,
            Label::Blank => blank += sizes[&kind],
        }
        if *label != Label::Blank && coloring.shown_twists[kind.index()] < orbit.twists {
            hidden += sizes[&kind];
        }
    }
    let mut parts = Vec::new();
    for key in colored.iter().map(|color| color.0).unique() {
        let names = colored.iter().filter(|it| it.0 == key).map(|it| it.1.clone()).collect_vec();
        let each = if names.len() > 1 { " each of" } else { "" };
        let note = if key.1.is_some() { " (interchangeable)" } else { "" };
        parts.push(format!("{}{each} {}{note}", key.0, list(&names)));
    }
    match distinct {
        0 => {}
        1 => parts.push("1 uncolored".into()),
        all if all == orbit.slot_range.len() => parts.push("all different".into()),
        some => parts.push(format!("{some} all different")),
    }
    parts.extend((blank > 0).then(|| format!("{blank} blank")));
    parts.extend((hidden > 0).then(|| format!("{hidden} with no twist showing")));
    parts.join("; ")
}

pub(super) fn moves(puzzle: &Puzzle) -> Part {
    let orders = puzzle.moves.iter().map(|each| (each.transformation.order(), &each.name));
    let mut by_order = orders.into_group_map().into_iter().collect_vec();
    by_order.lean_sort();
    let row = |(order, names): (BigUint, Vec<&String>)| {
        vec![format!("order {}", grouped(&order)), names.iter().join(" ")]
    };
    let rotations = puzzle.rotations.iter().map(|each| &each.name).join(" ");
    let rotations = (!rotations.is_empty()).then(|| {
        vec![
            "rotations".into(),
            format!("{rotations} (they turn the whole puzzle, and are no moves)"),
        ]
    });
    Part::Table(&["Order", "Moves"], by_order.into_iter().map(row).chain(rotations).collect())
}

fn counts(puzzle: &Puzzle, count: &Count, derivation: Option<&Derivation>) -> Vec<Part> {
    let item = |text, details| Part::Item { number: None, text, details };
    let positions = count.positions_at_least();
    let of_all = unbroken(&format!("of {}", counted(count.arrangements().clone(), "arrangement")));
    let at_least = if count.positions().is_none() { "At least " } else { "" };
    let text = format!("{at_least}{} {of_all}", unbroken(&counted(positions.clone(), "position")));
    let ways = formulas(puzzle, count, derivation).into_iter().flatten().dedup();
    let ways = ways.filter(|way| *way != positions.to_string());
    let rounded = rounded(positions).map(|size| format!("positions ≈ {size}"));
    let details = rounded.into_iter().chain(ways.map(|way| format!("positions = {way}"))).collect();
    let order = unbroken(&format!("Group order {}", grouped(count.group_order())));
    let unblocked = if puzzle.rules.is_empty() { "" } else { ", and no move blocked" };
    let mut blocks = vec![
        item(format!("{order} (all pieces told apart{unblocked})"), Vec::new()),
        item(text, details),
    ];
    blocks.extend(count.shaped().map(|shaped| item(shapes(puzzle, shaped), Vec::new())));
    if !puzzle.rotations.is_empty() && count.positions().is_some() {
        blocks.push(match count.positions_up_to_rotation(puzzle) {
            Some(classes) if classes == positions => {
                item("No two positions differ only by a rotation.".into(), Vec::new())
            }
            Some(classes) => item(
                format!("{} up to rotation", unbroken(&counted(classes.clone(), "position"))),
                Vec::from_iter(self::rounded(classes).map(|size| format!("≈ {size}"))),
            ),
            None => {
                item("Not counted up to rotation: that would take too long.".into(), Vec::new())
            }
        });
    }

    let solved = counted(puzzle.also_solved.len() + 1, "position");
    let solved = match count.goal_orbits.len() {
        _ if puzzle.also_solved.is_empty() => None,
        _ if !puzzle.rules.is_empty() => Some(format!("{solved} are solved.")),
        1 => Some(format!("{solved} are solved, and the moves lead from each to the others.")),
        sets => Some(format!(
            "{solved} are solved. They lie in {sets} sets that no move joins, and all are counted."
        )),
    };
    let stopped = match count.stop {
        Some(Stop::OutOfTime) => {
            "It stopped when the time was up; a larger `--time` lets it go on."
        }
        Some(Stop::Cancelled) => "It was stopped before its end.",
        _ => "It stopped before its end; a larger `--memory` with no `--max-depth` lets it go on.",
    };
    let searched = count.is_searched().then(|| {
        let end = if count.positions().is_none() { stopped } else { "" };
        format!(
            "The rules tell apart too many shapes to list, so the positions are counted by search. {end}"
        )
    });
    let notes = solved.into_iter().chain(searched).chain(puzzle.left_out.iter().map(left_out));
    blocks.extend(notes.map(|it| item(it.trim().into(), Vec::new())));
    blocks
}

/// Such as `16 shapes, each with 12 positions of 24 arrangements`.
fn shapes(puzzle: &Puzzle, shaped: &ShapedLaws) -> String {
    let (families, all) = (shaped.shapes.families(), counted(shaped.shapes.count(), "shape"));
    let positions = unbroken(&counted(GoalOrbit::total(&families[0].goal_orbits), "position"));
    let arrangements = shaped.of_family(puzzle, 0).arrangements.clone();
    let each = format!(
        "{positions} {}",
        unbroken(&format!("of {}", counted(arrangements, "arrangement")))
    );
    match families {
        [only] if only.shapes.len() == 1 => format!("{all}, with {each}"),
        [_] => format!("{all}, each with {each}"),
        _ => format!(
            "{all} in {} sets that no move joins, each with its own laws. The first has {}, each with {each}",
            grouped(&families.len().into()),
            counted(families[0].shapes.len(), "shape"),
        ),
    }
}

/// The positions as a person would derive them, and in prime factors. A group must have counted
/// them.
pub(super) fn formulas(
    puzzle: &Puzzle,
    count: &Count,
    derivation: Option<&Derivation>,
) -> Option<[String; 2]> {
    let positions = count.positions().filter(|_| !count.is_searched())?;
    let in_primes = count.group.prime_factors(positions).to_string();
    if let Some(formula) =
        derivation.and_then(|it| it.formula.clone()).filter(|_| puzzle.also_solved.is_empty())
    {
        return Some([formula, in_primes]);
    }
    // Each formula with the number of shapes that have so many positions.
    let formulas = |shapes: usize, group: &Group, goal_orbits: &[GoalOrbit]| {
        let formula = |it: &GoalOrbit| group.formula(&it.coloring, &it.positions).to_string();
        goal_orbits.iter().map(|it| (formula(it), shapes)).collect_vec()
    };
    let terms = match count.shaped() {
        None => formulas(1, &count.group, &count.goal_orbits),
        Some(shaped) => {
            let (first, others) = shaped.shapes.families().split_first()?;
            let loops = shaped.of_family(puzzle, 0);
            let mut terms = formulas(first.shapes.len(), &loops.group, &loops.goal_orbits);
            for family in others {
                let mut pairs = family.goal_orbits.iter().zip(&first.goal_orbits);
                let is_alike = family.goal_orbits.len() == first.goal_orbits.len()
                    && pairs.all(|(one, other)| one.positions == other.positions);
                terms.extend(match is_alike {
                    true => formulas(family.shapes.len(), &loops.group, &loops.goal_orbits),
                    false => formulas(family.shapes.len(), &family.group, &family.goal_orbits),
                });
            }
            terms
        }
    };
    let term = |(formula, times): (String, usize)| match (times, &formula[..]) {
        (1, _) => formula,
        (_, "1") => times.to_string(),
        _ => format!("{times} · {formula}"),
    };
    let terms = terms.into_iter().into_grouping_map().sum().into_iter().lean_sorted();
    Some([terms.map(term).join(" + "), in_primes])
}

/// Such as `4.33 · 10^19`, for a number that is too long to take in.
pub(super) fn rounded(number: &BigUint) -> Option<String> {
    let digits = Some(number.to_string()).filter(|digits| digits.len() > 15)?;
    let lead = ((digits[..4].parse::<u32>().ok()? + 5) / 10).to_string();
    Some(format!("{}.{} · 10^{}", &lead[..1], &lead[1..3], digits.len() + lead.len() - 4))
}

pub(super) fn fraction(ratio: &Ratio) -> String {
    let below = (!ratio.is_integer()).then(|| ratio.denom());
    [ratio.numer()].into_iter().chain(below).map(grouped).join("/")
}
