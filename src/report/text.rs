//! Lays out a report for a terminal.

use itertools::Itertools;
use textwrap::core::display_width;
use textwrap::{Options, WordSplitter};

use super::parts::{Figure, Listed, NO_BREAK, Part};

/// The width at which text wraps. It is fixed, so that output does not depend on the terminal.
pub(super) const WIDTH: usize = 100;

pub(crate) fn text(parts: Vec<Part>) -> String {
    let part = |part: Part| match part {
        Part::Title(title) => format!("{title}\n"),
        Part::Table(_, rows) => aligned(&rows),
        Part::Item { number, text, details } => {
            let lead = number.map_or("  ".into(), |number| format!("  {number}. "));
            let indent = " ".repeat(lead.len() + 2);
            wrapped(&lead, &text) + &details.iter().map(|line| wrapped(&indent, line)).join("")
        }
        Part::Heading(heading) => format!("\n{heading}\n"),
        Part::Subheading(_, heading) => format!("\n{}", wrapped("  ", &heading)),
        Part::Sentence(sentence) => {
            textwrap::indent(&textwrap::fill(&sentence, WIDTH - 2), "  ").replace(NO_BREAK, " ")
                + "\n"
        }
        Part::Prose(prose) => textwrap::indent(&prose.replace('\t', " "), "  ") + "\n",
        Part::Contents | Part::Chart { .. } | Part::HeatMap(_) | Part::Picture(_) => String::new(),
        Part::Cards(cards) => {
            let row = |it: &Figure| {
                vec![format!("  {}", it.label), format!("{}  {}", it.text(), it.note).trim().into()]
            };
            aligned(&cards.iter().flatten().map(row).collect_vec())
        }
        Part::Grid { cells, bars } => numbers(&cells, bars) + "\n",
        Part::Position(caption, Listed { position, scramble, note, .. }) => {
            format!(
                "  {caption}\n    {position}\n      {}\n",
                format!("{scramble}  ({note})").trim()
            )
        }
    };
    parts.into_iter().map(part).join("").replace("\n\n\n", "\n\n")
}

/// The rows in columns, of which the last wraps.
fn aligned(rows: &[Vec<String>]) -> String {
    let width =
        |column: usize| rows.iter().map(|row| display_width(&row[column])).max().unwrap_or(0);
    let widths = (0..rows.first().map_or(0, Vec::len)).map(width).collect_vec();
    let line = |row: &Vec<String>| {
        let (last, first) = row.split_last()?;
        let padded = |(cell, width): (&String, &usize)| {
            cell.clone() + &" ".repeat(width + 2 - display_width(cell))
        };
        Some(wrapped(&format!("  {}", first.iter().zip(&widths).map(padded).join("")), last))
    };
    rows.iter().filter_map(line).collect()
}

/// `text` after `lead`, with its later lines under its first. A number is never broken.
fn wrapped(lead: &str, text: &str) -> String {
    let indent = " ".repeat(display_width(lead));
    let options = Options::new(WIDTH.max(indent.len() + WIDTH / 3))
        .initial_indent(lead)
        .subsequent_indent(&indent)
        .break_words(false)
        .word_splitter(WordSplitter::NoHyphenation);
    textwrap::fill(text, options).replace(NO_BREAK, " ") + "\n"
}

fn numbers(cells: &[Vec<String>], bars: bool) -> String {
    let width =
        |column: usize| cells.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
    let mut widths = (0..cells[0].len() - usize::from(bars)).map(width).collect_vec();
    widths.push(0);
    let line = |row: &Vec<String>| {
        row.iter()
            .zip(&widths)
            .map(|(cell, &width)| format!("  {cell:>width$}"))
            .join("")
            .trim_end()
            .to_owned()
            + "\n"
    };
    cells.iter().map(line).collect()
}
