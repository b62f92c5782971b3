//! What `count` says, as the parts of a report.

use itertools::Itertools;
use num_bigint::BigUint;
use puzzengine_group::laws::{Law, Ratio, Verdict};
use puzzengine_model::lean::{LeanSort, LeanSorted};
use puzzengine_model::wording::{counted, grouped, list};
use puzzengine_model::{Label, Orbit, Puzzle, Stop};
use puzzengine_search::count::Count;

use super::count_structure::structure_table;
use super::parts::{Part, unbroken};

/// The title, pieces, moves, counts and laws.
pub(crate) fn count_parts(puzzle: &Puzzle, count: &Count) -> Vec<Part> {
    let sections = [
        ("Pieces", vec![pieces(puzzle)]),
        ("Moves", vec![moves(puzzle)]),
        ("What the moves do", vec![structure_table(puzzle, &count.group.structure())]),
        ("Count", counts(puzzle, count)),
        ("Laws", laws(count)),
    ];
    let section =
        |(heading, parts): (&str, _)| [Part::Heading(heading.into())].into_iter().chain(parts);
    [Part::Title(puzzle.title.clone())]
        .into_iter()
        .chain(sections.into_iter().flat_map(section))
        .collect()
}

fn pieces(puzzle: &Puzzle) -> Part {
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

fn moves(puzzle: &Puzzle) -> Part {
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

fn counts(puzzle: &Puzzle, count: &Count) -> Vec<Part> {
    let item = |text, details| Part::Item { number: None, text, details };
    let positions = count.positions_at_least();
    let of_all = unbroken(&format!("of {}", counted(count.arrangements().clone(), "arrangement")));
    let at_least = if count.positions().is_none() { "At least " } else { "" };
    let text = format!("{at_least}{} {of_all}", unbroken(&counted(positions.clone(), "position")));
    let ways = derivations(count).into_iter().flatten().dedup();
    let ways = ways.filter(|way| *way != positions.to_string());
    let rounded = rounded(positions).map(|size| format!("positions ≈ {size}"));
    let details = rounded.into_iter().chain(ways.map(|way| format!("positions = {way}"))).collect();
    let order = unbroken(&format!("Group order {}", grouped(count.group_order())));
    let unblocked = if count.is_searched() { ", and no move blocked" } else { "" };
    let mut blocks = vec![
        item(format!("{order} (all pieces told apart{unblocked})"), Vec::new()),
        item(text, details),
    ];

    let solved = counted(puzzle.also_solved.len() + 1, "position");
    let solved = match count.goal_orbits.len() {
        _ if puzzle.also_solved.is_empty() => None,
        _ if count.is_searched() => Some(format!("{solved} are solved.")),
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
            "Moves can be blocked, so the positions form no group and are counted by search. {end}"
        )
    });
    blocks.extend(solved.into_iter().chain(searched).map(|it| item(it.trim().into(), Vec::new())));
    blocks
}

/// The positions as a person would derive them, and in prime factors. The group must have counted
/// them.
pub(super) fn derivations(count: &Count) -> Option<[String; 2]> {
    let positions = count.positions().filter(|_| !count.is_searched())?;
    let formulas =
        count.goal_orbits.iter().map(|it| count.group.formula(&it.coloring, &it.positions));
    let terms = formulas.map(|formula| formula.to_string()).lean_sorted().dedup_with_count();
    let term = |(times, formula)| if times > 1 { format!("{times} · {formula}") } else { formula };
    Some([terms.map(term).join(" + "), count.group.prime_factors(positions).to_string()])
}

fn laws(count: &Count) -> Vec<Part> {
    let laws = count.laws();
    let item = |(law, number): (&Law, usize)| {
        let factor = match &law.factor {
            Some(factor) => format!("divides the count by {}", fraction(factor)),
            None => "its solutions are too many to count".into(),
        };
        let text = format!(
            "{} [{}]",
            law.statement.replace(" (mod ", &unbroken(" (mod ")),
            unbroken(&factor)
        );
        Part::Item { number: Some(number), text, details: law.definitions.clone() }
    };
    let these = if laws.len() == 1 { "this law" } else { "these laws" };
    let verdict = match &count.laws.verdict {
        Verdict::Complete if laws.is_empty() => "None: every arrangement can be reached.".into(),
        Verdict::Complete => {
            format!("Proven complete: every arrangement that obeys {these} can be reached.")
        }
        Verdict::Undecided if laws.is_empty() => {
            "None found, and it is not known whether every arrangement can be reached.".into()
        }
        Verdict::Undecided => format!(
            "Undecided: it is not known whether every arrangement that obeys {these} can be reached."
        ),
        Verdict::Unexplained { ratio, pieces } => {
            let (start, which) = match laws.len() {
                0 => ("None found", "arrangements".into()),
                _ => ("Not complete", format!("arrangements that obey {these}")),
            };
            let ratio = fraction(ratio);
            format!(
                "{start}: the {which} are {ratio} times as many as the positions. That ratio is left unexplained, in {}.",
                list(pieces)
            )
        }
    };
    let verdict = Part::Item { number: None, text: verdict, details: Vec::new() };
    laws.iter().zip(1..).map(item).chain([verdict]).collect()
}

/// Such as `4.33 · 10^19`, for a number that is too long to take in.
fn rounded(number: &BigUint) -> Option<String> {
    let digits = Some(number.to_string()).filter(|digits| digits.len() > 15)?;
    let lead = ((digits[..4].parse::<u32>().ok()? + 5) / 10).to_string();
    Some(format!("{}.{} · 10^{}", &lead[..1], &lead[1..3], digits.len() + lead.len() - 4))
}

fn fraction(ratio: &Ratio) -> String {
    let below = (!ratio.is_integer()).then(|| ratio.denom());
    [ratio.numer()].into_iter().chain(below).map(grouped).join("/")
}
