//! An analysis as one HTML file. It has the sections of the text, with figures and pictures.

mod chart;
mod gallery;
mod heat_map;

use maud::{Markup, html};

use super::count_layout::{Block, Section};
use super::parts::Part;
use super::{analysis, count, sample};
use crate::analysis::Analysis;
use crate::count::Count;
use crate::page::{document, symbols_switch};
use crate::puzzle::Puzzle;
use crate::solve::Sample;
use chart::{Scale, chart};
use gallery::Gallery;
use heat_map::heat_map;

const STYLE: &str = include_str!("../../../web/src/report.css");
/// A longer table is folded away.
const OPEN_ROWS: usize = 60;
/// A joint table with more cells is given only as a heat map.
const MAX_EXACT_CELLS: usize = 100_000;

pub(crate) fn analysis_html(puzzle: &Puzzle, count: &Count, analysis: &Analysis) -> String {
    let charts = analysis.tables.iter().map(|table| {
        let what =
            if table.cutoff.is_some() { "Positions, first levels only" } else { "Positions" };
        html! { @for scale in [Scale::Linear, Scale::Log] { (chart(what, &table.counts, scale)) } }
    });
    let figures = charts.chain(analysis.joint.iter().map(heat_map));
    report(puzzle, count, analysis::parts(puzzle, analysis, usize::MAX), figures)
}

pub(crate) fn samples_html(puzzle: &Puzzle, count: &Count, samples: &[Sample]) -> String {
    let parts = samples.iter().flat_map(|each| sample::parts(puzzle, each));
    let charts = samples.iter().map(|it| chart("Positions sampled", &it.counts, Scale::Linear));
    report(puzzle, count, parts.collect(), charts)
}

/// `figures` has one for each grid among `parts`.
fn report(
    puzzle: &Puzzle,
    count: &Count,
    parts: Vec<Part>,
    mut figures: impl Iterator<Item = Markup>,
) -> String {
    let mut gallery = Gallery::new(puzzle);
    let body = html! {
        .overview {
            .portrait {
                (gallery.picture(&puzzle.coloring.solved, "The solved puzzle"))
                @if gallery.has_symbols() { (symbols_switch()) }
            }
            div { @for each in count::sections(puzzle, count) { (section(&each)) } }
        }
        @for part in parts {
            @match part {
                Part::Heading(heading) => h2 { (heading) },
                Part::Sentence(sentence) => p { (with_code(&sentence)) },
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
    };
    document(&puzzle.title, STYLE, body, None)
}

fn section(Section { heading, blocks }: &Section) -> Markup {
    html! {
        h2 { (heading) }
        @for block in blocks {
            @match block {
                Block::Table(headers, rows) => table.words {
                    thead { tr { @for header in *headers { th scope="col" { (header) } } } }
                    tbody { @for row in rows { tr { @for cell in row { td { (cell) } } } } }
                },
                Block::Item { number, text, details } => {
                    // Spaces that keep a terminal's lines whole would overflow a phone's.
                    p { @if let Some(number) = number { b { (number) ". " } } (text.replace('\u{a0}', " ")) }
                    @if !details.is_empty() { ul { @for line in details { li { (line) } } } }
                }
            }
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
