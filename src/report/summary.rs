//! The few figures with which a report begins.

use num_bigint::BigUint;
use puzzengine_group::laws::Verdict;
use puzzengine_model::Puzzle;
use puzzengine_model::wording::{counted, grouped};
use puzzengine_search::analysis::{Analysis, Table};
use puzzengine_search::count::Count;

use super::count::rounded;
use super::parts::{Part, heading, unbroken};

/// A count with more digits than this is only given rounded.
const MAX_DIGITS: usize = 30;

/// The heading and the table. `more` rows follow those of the count and the tables.
pub(crate) fn summary_parts(
    puzzle: &Puzzle,
    count: Option<&Count>,
    analysis: &Analysis,
    more: Vec<[String; 2]>,
) -> [Part; 2] {
    let of_count = count
        .into_iter()
        .flat_map(|it| [["Positions".into(), positions(it)], ["Laws".into(), laws(it)]]);
    let of_tables =
        analysis.tables.iter().map(|table| [heading(puzzle, &table.metric), distances(table)]);
    let rows = of_count.chain(of_tables).chain(more).map(Vec::from).collect();
    [Part::Heading("Summary".into()), Part::Table(&["What", "Result"], rows)]
}

fn positions(count: &Count) -> String {
    let least = if count.positions().is_none() { "at least " } else { "" };
    format!("{least}{}", brief_count(count.positions_at_least()))
}

pub(super) fn brief_count(count: &BigUint) -> String {
    match rounded(count) {
        Some(about) if count.to_string().len() > MAX_DIGITS => format!("about {about}"),
        _ => grouped(count),
    }
}

fn laws(count: &Count) -> String {
    match (count.laws().len(), &count.laws.verdict) {
        (0, Verdict::Complete) => "none".into(),
        (0, _) => "none found".into(),
        (laws, Verdict::Complete) => format!("{laws}, proven complete"),
        (laws, _) => format!("{laws} found"),
    }
}

fn distances(table: &Table) -> String {
    let (last, share) = (
        table.counts.len() - 1,
        if table.coverage.differs() { ", among the positions that it reaches" } else { "" },
    );
    match table.mean() {
        Some(mean) => {
            let antipodes = unbroken(&counted(table.counts[last], "antipode"));
            format!("diameter {last}, mean {mean:.2}, {antipodes}{share}")
        }
        None => format!(
            "diameter at least {}; the table stops at depth {last}{share}",
            table.diameter_at_least
        ),
    }
}
