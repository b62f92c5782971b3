//! An analysis as one HTML file. It has the sections of the text, with figures and pictures.

mod chart;
mod gallery;
mod heat_map;

use maud::{Markup, html};
use puzzengine_model::Puzzle;
use puzzengine_search::analysis::Analysis;
use puzzengine_search::count::Count;
use puzzengine_solve::Sample;

use super::parts::{NO_BREAK, Part};
use super::{analysis_parts, count_parts, samples_parts};
use crate::page::{document, symbols_switch};
use chart::{Scale, chart};
use gallery::Gallery;
use heat_map::heat_map;

const STYLE: &str = include_str!("../../../web/src/report.css");
/// A longer table is folded away.
const OPEN_ROWS: usize = 60;
/// A joint table with more cells is given only as a heat map.
const MAX_EXACT_CELLS: usize = 100_000;

pub(crate) fn analysis_html(puzzle: &Puzzle, count: Option<&Count>, analysis: &Analysis) -> String {
    let charts = analysis.tables.iter().map(|table| {
        let what =
            if table.cutoff.is_some() { "Positions, first levels only" } else { "Positions" };
        html! { @for scale in [Scale::Linear, Scale::Log] { (chart(what, &table.counts, scale)) } }
    });
    let figures = charts.chain(analysis.joint.iter().map(heat_map));
    report(puzzle, count, analysis_parts(puzzle, analysis, false), figures)
}

pub(crate) fn samples_html(puzzle: &Puzzle, count: Option<&Count>, samples: &[Sample]) -> String {
    let charts = samples.iter().map(|it| chart("Positions sampled", &it.counts, Scale::Linear));
    report(puzzle, count, samples_parts(puzzle, samples), charts)
}

/// `figures` has one for each grid among `parts`.
fn report(
    puzzle: &Puzzle,
    count: Option<&Count>,
    parts: Vec<Part>,
    mut figures: impl Iterator<Item = Markup>,
) -> String {
    let mut gallery = Gallery::new(puzzle);
    let portrait = html! {
        (gallery.picture(&puzzle.coloring.solved, "The solved puzzle"))
        @if gallery.has_symbols() { (symbols_switch()) }
    };
    let mut markup = |parts: Vec<Part>| html! { @for each in parts { (part(each, &mut figures, &mut gallery)) } };
    let body = html! {
        .overview {
            .portrait { (portrait) }
            div { @if let Some(count) = count { (markup(count_parts(puzzle, count))) } }
        }
        (markup(parts))
    };
    document(&puzzle.title, STYLE, body, None)
}

fn part(part: Part, figures: &mut impl Iterator<Item = Markup>, gallery: &mut Gallery) -> Markup {
    html! {
        @match part {
            // The document has it.
            Part::Title(_) => {},
            Part::Heading(heading) => h2 { (heading) },
            Part::Sentence(sentence) => p { (with_code(&sentence)) },
            Part::Item { number, text, details } => {
                // Spaces that keep a terminal's lines whole would overflow a phone's.
                p { @if let Some(number) = number { b { (number) ". " } } (text.replace(NO_BREAK, " ")) }
                @if !details.is_empty() { ul { @for line in details { li { (line) } } } }
            }
            Part::Table(headers, rows) => table.words {
                thead { tr { @for header in headers { th scope="col" { (header) } } } }
                tbody { @for row in rows { tr { @for cell in row { td { (cell) } } } } }
            },
            Part::Grid { cells, bars: true } => .levels {
                .charts { (figures.next().unwrap_or_default()) }
                (numbers(&cells, cells[0].len() - 1, cells.len() <= OPEN_ROWS))
            },
            Part::Grid { cells, bars: false } => {
                (figures.next().unwrap_or_default())
                @if cells.len() * cells[0].len() <= MAX_EXACT_CELLS {
                    (numbers(&cells, cells[0].len(), false))
                } @else {
                    p { (with_code("`--format json` gives each cell's exact number.")) }
                }
            }
            Part::Positions(caption, positions) => (gallery.positions(&caption, &positions)),
        }
    }
}

/// The first `columns` of a header and its rows.
fn numbers(cells: &[Vec<String>], columns: usize, is_open: bool) -> Markup {
    html! {
        details open[is_open] {
            summary { "The numbers" }
            .scrolls tabindex="0" {
                table.numbers {
                    thead { tr { @for header in &cells[0][..columns] { th scope="col" { (header) } } } }
                    tbody {
                        @for row in &cells[1..] {
                            tr { th scope="row" { (row[0]) } @for cell in &row[1..columns] { td { (cell) } } }
                        }
                    }
                }
            }
        }
    }
}

/// Sets what stands between backticks as code.
fn with_code(sentence: &str) -> Markup {
    html! {
        @for (nth, part) in sentence.split('`').enumerate() {
            @if nth % 2 == 1 { code { (part) } } @else { (part) }
        }
    }
}
