//! An analysis for people: the parts of its report.

use itertools::Itertools;
use puzzengine_model::Puzzle;
use puzzengine_model::lean::LeanSorted;
use puzzengine_model::wording::{bytes, counted, grouped};
use puzzengine_search::analysis::{Analysis, Coverage, Cutoff, Example, Joint, Table};
use rustc_hash::FxHashSet;

use super::coverage::{caution, joined_caution, share};
use super::parts::{Part, bar, heading};

/// For a terminal, a wide joint table is cut into panels.
pub(crate) fn analysis_parts(
    puzzle: &Puzzle,
    analysis: &Analysis,
    is_for_terminal: bool,
) -> Vec<Part> {
    let width = if is_for_terminal { super::text::WIDTH } else { usize::MAX };
    let mut parts = Vec::new();
    for table in &analysis.tables {
        parts.push(Part::Heading(heading(puzzle, &table.metric)));
        let caution = match table.has_free_terms {
            true => joined_caution(&table.coverage),
            false => table.total.as_ref().and_then(|total| caution(total, &table.coverage)),
        };
        parts.extend(caution.map(Part::Sentence));
        parts.push(levels(table));
        parts.extend(table.classes.as_ref().map(|classes| {
            let (all, symmetries) = (grouped(&classes.iter().sum()), table.class_symmetries);
            let under = if symmetries == 1 {
                "the identity alone".into()
            } else {
                format!("{symmetries} symmetries")
            };
            Part::Sentence(format!("The classes are those under {under}: {all} in all."))
        }));
        parts.extend(summary(puzzle, table).into_iter().map(Part::Sentence));
    }
    if let Some(joint) = &analysis.joint {
        parts.push(Part::Heading(format!(
            "Joint table: {} down, {} across",
            joint.rows, joint.columns
        )));
        let table = analysis.tables.iter().find(|table| table.metric == joint.rows);
        let share = table.and_then(|table| {
            share(table.total.as_ref().filter(|_| !table.has_free_terms)?, &table.coverage)
        });
        parts.extend(share.map(|it| Part::Sentence(format!("Both metrics reach the same {it}."))));
        parts.extend(panels(joint, width));
    } else if analysis.metrics_apart {
        parts.push(Part::Heading("Joint table".into()));
        parts.push(Part::Sentence("None: no two metrics reach the same positions.".into()));
    }
    if analysis.joint_too_large {
        parts.push(Part::Heading("Joint table".into()));
        parts.push(Part::Sentence(
            "Left out: it does not fit in `--memory`, or has over 4,000,000 cells.".into(),
        ));
    }
    for table in
        analysis.tables.iter().filter(|table| table.counts.len() > 1 && !table.antipodes.is_empty())
    {
        let (all, listed) = (table.counts[table.counts.len() - 1], table.antipodes.len() as u64);
        let shown =
            if listed < all { format!(", of which the first {listed}") } else { String::new() };
        let at =
            format!("{} at distance {}{shown}", counted(all, "position"), table.counts.len() - 1);
        parts.push(Part::Heading(format!("Antipodes in {}: {at}", table.metric)));
        parts.extend(classes(
            table.antipodes.iter().map(|example| (example, String::new())),
            &shortest(puzzle, &table.metric, ""),
        ));
    }
    if let Some(joint) =
        analysis.joint.as_ref().filter(|joint| joint.counts.len() > 1 && !joint.hardest.is_empty())
    {
        let (all, listed) = (hardest_positions(joint), joint.hardest.len() as u64);
        let shown = (listed < all)
            .then(|| format!(": {}, of which the first {listed}", counted(all, "position")));
        parts.push(Part::Heading(format!("Hardest in both metrics{}", shown.unwrap_or_default())));
        let listed = joint.hardest.iter().map(|hardest| {
            let all = counted(joint.counts[hardest.row][hardest.column], "position");
            (
                &hardest.example,
                format!(
                    ", of the {all} at {} {}, {} {}",
                    joint.rows, hardest.row, joint.columns, hardest.column
                ),
            )
        });
        parts.extend(classes(
            listed,
            &shortest(puzzle, &joint.rows, &format!(" in {}", joint.rows)),
        ));
    }
    parts
}

/// What is known of an optimal scramble. Where a term's inverse is no term, or has another cost,
/// some other scramble may be shorter.
pub(super) fn shortest(puzzle: &Puzzle, metric: &str, end: &str) -> String {
    let list = puzzle.metric(metric).and_then(|metric| metric.rule.list()).unwrap_or_default();
    let terms: FxHashSet<_> = list
        .iter()
        .filter(|&&(_, cost)| cost > 0)
        .map(|&(term, cost)| (puzzle.effect(term), cost))
        .collect();
    match terms.iter().all(|(effect, cost)| terms.contains(&(effect.inverse(), *cost))) {
        true => format!("shortest{end}"),
        false => format!("its inverse is a shortest solution{end}"),
    }
}

/// The positions of the cells that no other filled cell equals or passes in both metrics.
fn hardest_positions(joint: &Joint) -> u64 {
    let (mut positions, mut unbeaten) = (0, 0);
    for row in joint.counts.iter().rev() {
        if let Some(last) = row.iter().rposition(|&count| count > 0).filter(|&it| it >= unbeaten) {
            (positions, unbeaten) = (positions + row[last], last + 1);
        }
    }
    positions
}

fn levels(table: &Table) -> Part {
    let most = table.counts.iter().copied().max().unwrap_or(1);
    let row = |(depth, &count): (usize, &u64)| {
        let classes = table.classes.iter().map(|classes| grouped(&classes[depth].into()));
        [depth.to_string(), grouped(&count.into())]
            .into_iter()
            .chain(classes)
            .chain([bar(count, most)])
            .collect()
    };
    let classes = table.classes.as_ref().map(|_| "Classes");
    let header =
        ["Depth", "Positions"].into_iter().chain(classes).chain([""]).map(String::from).collect();
    Part::Grid {
        cells: std::iter::once(header).chain(table.counts.iter().enumerate().map(row)).collect(),
        bars: true,
    }
}

fn summary(puzzle: &Puzzle, table: &Table) -> Vec<String> {
    let total = table.total.clone().map(|total| counted(total, "position"));
    let total = total.unwrap_or("an unknown number of positions".into());
    let check = match table.coverage {
        _ if table.has_free_terms => "where those that free terms join are one",
        Coverage::All if puzzle.rules.is_empty() => "as many as the group gives",
        Coverage::All => "which are all that the rules allow",
        _ => "as many as this metric's terms reach",
    };

    let symmetries = match (table.symmetries, table.symmetries_complete) {
        (1, true) => "It has no symmetry.".into(),
        (1, false) => "No symmetry was found.".into(),
        (order, true) => format!("Its symmetry group has order {order}."),
        (order, false) => format!("Its symmetry group has order {order} at least."),
    };
    let (Some(cutoff), depth) = (table.cutoff, table.counts.len() - 1) else {
        let (diameter, mean) = (table.diameter_at_least, table.mean().unwrap_or_default());
        let classes = (table.class_symmetries < table.symmetries).then(|| {
            format!(
                "Classes use only those that take each move to a move or its inverse: {} of them. \
                 The others relabel twists or slots so that a move becomes a higher power.",
                table.class_symmetries
            )
        });
        let sentences = [
            format!("Diameter {diameter}, mean {mean:.4}."),
            format!("The table has {total}, {check}. {symmetries}"),
        ];
        return sentences
            .into_iter()
            .chain(classes.filter(|_| table.symmetries_complete))
            .collect();
    };
    let why = match cutoff {
        Cutoff::Depth => "as `--max-depth` asks.".into(),
        Cutoff::Time => "since the time was up; `--time` allows more.".into(),
        Cutoff::UnknownSize => {
            "since the whole table may not fit. With `--memory` or `--max-depth` it goes on.".into()
        }
        Cutoff::Memory => {
            "since the next level does not fit in memory; `--memory` allows more.".into()
        }
        Cutoff::Size { needed_bytes, .. } => {
            let needed = if needed_bytes == u64::MAX {
                format!("more than {}", bytes(needed_bytes as f64))
            } else {
                format!("about {}", bytes(needed_bytes as f64))
            };
            format!(
                "since the whole table would need {needed} of memory. `--max-depth N` goes on as far as `--memory` allows."
            )
        }
        _ => "by an interrupt.".into(),
    };
    let found = grouped(&table.counts.iter().sum());
    vec![
        format!("Incomplete: stopped after depth {depth}, {why}"),
        format!(
            "That is {found} of {total}. The diameter is at least {}. {symmetries}",
            table.diameter_at_least
        ),
    ]
}

/// The joint table in pieces no wider than `width`, each without its empty rows.
fn panels(joint: &Joint, width: usize) -> Vec<Part> {
    let cell = |count: u64| if count == 0 { String::new() } else { grouped(&count.into()) };
    let column_width = |column: usize| {
        let most = joint.counts.iter().map(|row| row[column]).max().unwrap_or(0);
        2 + cell(most).len().max(column.to_string().len())
    };
    let lead = 2 + joint.rows.chars().count().max(joint.counts.len().to_string().len());
    let (mut panels, mut used): (Vec<Vec<usize>>, usize) = (Vec::new(), 0);
    for column in 0..joint.counts[0].len() {
        used += column_width(column);
        match panels.last_mut() {
            Some(panel) if lead + used <= width => panel.push(column),
            _ => {
                panels.push(vec![column]);
                used = column_width(column);
            }
        }
    }
    let panel = |columns: Vec<usize>| {
        let header = std::iter::once(joint.rows.clone())
            .chain(columns.iter().map(usize::to_string))
            .collect();
        let filled = joint
            .counts
            .iter()
            .enumerate()
            .filter(|(_, row)| columns.iter().any(|&column| row[column] > 0));
        let rows = filled.map(|(depth, row)| {
            std::iter::once(depth.to_string())
                .chain(columns.iter().map(|&column| cell(row[column])))
                .collect()
        });
        Part::Grid { cells: std::iter::once(header).chain(rows).collect(), bars: false }
    };
    panels.into_iter().map(panel).collect()
}

/// The examples, with symmetric ones together. Each comes with the end of its caption.
pub(super) fn classes<'a>(
    listed: impl Iterator<Item = (&'a Example, String)>,
    if_optimal: &str,
) -> Vec<Part> {
    let entry = |example: &Example| {
        let note = match (&example.scramble, example.optimal) {
            (None, _) => "the puzzle is too large to find a sequence",
            (_, true) => if_optimal,
            (_, false) => "not proven shortest",
        };
        let from = example.from.iter().map(|from| format!(", from the solved position {from}"));
        let note = note.to_owned() + &from.collect::<String>();
        [example.position.clone(), example.scramble.clone().unwrap_or_default(), note]
    };
    let caption = |(example, end): &(&Example, String)| {
        let (class, size) = (example.class, example.class_size);
        match (size, example.class_complete) {
            (1, true) => format!("Class {class}: 1 position{end}"),
            (_, true) => format!("Class {class}: {size} symmetric positions{end}"),
            (1, false) => format!("Class {class}: 1 position or more{end}"),
            (_, false) => format!("Class {class}: {size} symmetric positions or more{end}"),
        }
    };
    let by_class = listed.lean_sorted_by_key(|(example, _)| example.class).chunk_by(caption);
    by_class
        .into_iter()
        .map(|(caption, class)| {
            Part::Positions(caption, class.map(|(example, _)| entry(example)).collect())
        })
        .collect()
}
