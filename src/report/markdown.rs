//! Lays out a report as Markdown.

use itertools::Itertools;

use super::parts::{NO_BREAK, Part};

pub(crate) fn markdown(parts: Vec<Part>) -> String {
    let part = |part: Part| match part {
        Part::Title(title) => format!("# {}\n", escape_markdown(&title)),
        Part::Heading(heading) => format!("\n## {}\n", escape_markdown(&heading)),
        Part::Sentence(sentence) => format!("\n{}\n", escape_markdown(&sentence)),
        Part::Item { number, text, details } => {
            let lead = number.map_or(String::new(), |number| format!("{number}. "));
            let indent = " ".repeat(lead.len());
            let detail = |line: &String| format!("{indent}- {}\n", escape_markdown(line));
            format!("\n{lead}{}\n{}", escape_markdown(&text), details.iter().map(detail).join(""))
        }
        Part::Table(headers, rows) => table(headers, &" --- |".repeat(headers.len()), &rows),
        Part::Grid { cells, bars } => {
            let numbers = " ---: |".repeat(cells[0].len() - usize::from(bars));
            table(&cells[0], &(numbers + if bars { " --- |" } else { "" }), &cells[1..])
        }
        Part::Positions(caption, positions) => {
            // Names are letters, digits and `_`, so nothing in a position or sequence can end a
            // code span.
            let entry = |[position, scramble, note]: &[String; 3]| match scramble.as_str() {
                "" => format!("- `{position}` ({})\n", escape_markdown(note)),
                _ => format!("- `{position}` by `{scramble}` ({})\n", escape_markdown(note)),
            };
            format!("\n{}\n\n{}", escape_markdown(&caption), positions.iter().map(entry).join(""))
        }
    };
    parts.into_iter().map(part).join("").replace(NO_BREAK, " ")
}

fn table(headers: &[impl AsRef<str>], rule: &str, rows: &[Vec<String>]) -> String {
    format!("\n{}|{rule}\n{}", line(headers), rows.iter().map(|row| line(row)).join(""))
}

fn line(cells: &[impl AsRef<str>]) -> String {
    format!("| {} |\n", cells.iter().map(|cell| escape_markdown(cell.as_ref())).join(" | "))
}

/// `text` with a backslash before each character that has a meaning within a line of Markdown.
fn escape_markdown(text: &str) -> String {
    let escaped = |c: char| r"\`*_[]<>|&#~$^".contains(c).then_some('\\').into_iter().chain([c]);
    text.chars().flat_map(escaped).collect()
}
