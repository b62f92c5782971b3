//! Lays out a report as one HTML file, with figures and pictures.

mod chart;
mod heat_map;
mod plot;

use maud::{Markup, html};
use puzzengine_model::Puzzle;

use super::gallery::Gallery;
use super::parts::{Drawing, Figure, Listed, NO_BREAK, Part, Start, anchor};
use crate::language::read_scramble;
use crate::page::{GAME_STYLE, document, game_script, prose_html, symbols_switch};
use chart::{Scale, chart};
use heat_map::heat_map;

pub(super) use plot::Plot;

const STYLE: &str = include_str!("../../../web/src/report.css");

struct Layout<'a> {
    puzzle: &'a Puzzle,
    gallery: Gallery<'a>,
    headings: Vec<String>,
    /// Whether a script plays the sequences that are clicked.
    is_live: bool,
}

/// A report with no script. The solved puzzle, with the names of its slots, stands beside the `overview`.
pub(crate) fn report_html(puzzle: &Puzzle, overview: Vec<Part>, parts: Vec<Part>) -> String {
    let mut layout = Layout {
        puzzle,
        gallery: Gallery::new(puzzle, puzzle),
        headings: Vec::new(),
        is_live: false,
    };
    let body = html! {
        .overview {
            .portrait {
                (layout.gallery.picture(&Drawing::labelled(puzzle)).unwrap_or_default())
                @if layout.gallery.has_symbols() { (symbols_switch()) }
            }
            div { (layout.parts(overview)) }
        }
        (layout.parts(parts))
    };
    document(&puzzle.title, STYLE, body, None)
}

/// A family's charts, its table with bars as the last column, and sentences about that.
pub(super) fn family_html(
    title: &str,
    plots: &[Plot],
    cells: &[Vec<String>],
    remarks: &[String],
) -> String {
    let cells = cells.iter().map(|row| row[..row.len() - 1].to_vec()).collect::<Vec<_>>();
    let body = html! {
        .charts { @for plot in plots { (plot.markup()) } }
        (numbers(&cells, false))
        @for remark in remarks { p { (with_code(&remark.replace(NO_BREAK, " "))) } }
    };
    document(title, STYLE, body, None)
}

/// A whole page, which ends with the markup of its `game`.
pub(super) fn page_html(
    [puzzle, analyzed]: [&Puzzle; 2],
    parts: Vec<Part>,
    game: Option<Markup>,
) -> String {
    let (gallery, headings) = (Gallery::new(puzzle, analyzed), Part::headings(&parts));
    let mut layout = Layout { puzzle, gallery, headings, is_live: game.is_some() };
    let body = html! { (layout.parts(parts)) @if let Some(game) = &game { (game) } };
    let script = game.map(|_| game_script());
    document(&puzzle.title, &[GAME_STYLE, STYLE].concat(), body, script.as_deref())
}

impl Layout<'_> {
    fn parts(&mut self, parts: Vec<Part>) -> Markup {
        html! { @for each in parts { (self.part(each)) } }
    }

    fn part(&mut self, part: Part) -> Markup {
        // Spaces that keep a terminal's lines whole would overflow a phone's.
        let loose = |text: &str| text.replace(NO_BREAK, " ");
        html! {
            @match part {
                // The document has it.
                Part::Title(_) => {},
                Part::Heading(heading) => h2 id=[self.headings.contains(&heading).then(|| section(&heading))] { (heading) },
                Part::Subheading(3, heading) => h3 { (heading) },
                Part::Subheading(_, heading) => h4 { (heading) },
                Part::Contents => nav aria-label="Contents" {
                    ol { @for heading in &self.headings { li { a href={ "#" (section(heading)) } { (heading) } } } }
                },
                Part::Sentence(sentence) => p { (with_code(&loose(&sentence))) },
                Part::Prose(prose) => (prose_html(&prose, |text| self.code_in_prose(text))),
                Part::Item { number, text, details } => {
                    p { @if let Some(number) = number { b { (number) ". " } } (loose(&text)) }
                    @if !details.is_empty() { ul { @for line in details { li { (loose(&line)) } } } }
                }
                Part::Table(headers, rows) => table.words {
                    thead { tr { @for header in headers { th scope="col" { (header) } } } }
                    tbody { @for row in rows { tr { @for cell in row { td { (loose(&cell)) } } } } }
                },
                Part::Grid { cells, bars } => (numbers(&cells, bars)),
                Part::Chart { what, counts, is_exact } => .charts {
                    (chart(what, &counts, Scale::Linear))
                    @if is_exact { (chart(what, &counts, Scale::Log)) }
                },
                Part::HeatMap(joint) => (heat_map(&joint)),
                Part::Picture(drawing) => .plate { (self.gallery.picture(&drawing).unwrap_or_default()) },
                Part::Position(caption, listed) => .class { p { (caption) } (self.position(&listed)) },
                Part::Cards(cards) => .cards {
                    @for card in &cards { .card { @for figure in card { (self.figure(figure)) } } }
                },
            }
        }
    }

    fn position(&mut self, Listed { position, scramble, note, from }: &Listed) -> Markup {
        let (picture, start) =
            (self.gallery.picture_of_text(position), from.clone().map_or(Start::Solved, Start::At));
        html! {
            figure {
                @if let Some(picture) = &picture { (picture) }
                figcaption {
                    (self.playable(html! { (scramble) }, scramble, &start)) " (" (note) ")"
                    details open[picture.is_none()] { summary { "As text" } code { (position) } }
                }
            }
        }
    }

    fn figure(&mut self, figure: &Figure) -> Markup {
        let words = html! {
            @for (nth, (text, is_setup)) in figure.words.iter().enumerate() {
                @if nth > 0 { " " }
                @if *is_setup { span.setup { (text) } } @else { b { (text) } }
            }
        };
        html! {
            figure {
                @if let Some(picture) = figure.drawing.as_ref().and_then(|it| self.gallery.picture(it)) { (picture) }
                figcaption {
                    span.label { (figure.label) } " "
                    @if !figure.words.is_empty() { (self.playable(words, &figure.moves, &figure.start)) " " }
                    @if !figure.note.is_empty() { small { (figure.note) } }
                }
            }
        }
    }

    /// A word such as `UF` may name a slot, though it reads as two moves too.
    fn code_in_prose(&self, text: &str) -> Markup {
        let is_slot = self.puzzle.slot_names.iter().any(|it| it == text)
            && self.puzzle.term_names().all(|it| it != text);
        let is_sequence =
            !is_slot && read_scramble(self.puzzle, text).is_ok_and(|it| !it.1.powers.is_empty());
        self.playable(html! { (text) }, if is_sequence { text } else { "" }, &Start::Solved)
    }

    /// `words`, which play `moves` when they are clicked.
    fn playable(&self, words: Markup, moves: &str, start: &Start) -> Markup {
        let from = if let Start::At(position) = start { Some(position) } else { None };
        html! {
            @if self.is_live && !moves.is_empty() {
                button.sequence type="button" data-moves=(moves) data-from=[from] data-solves[*start == Start::Undone] {
                    code { (words) }
                }
            } @else {
                code { (words) }
            }
        }
    }
}

/// The id of a heading, apart from those that the game uses.
fn section(heading: &str) -> String {
    format!("part-{}", anchor(heading))
}

/// A header and its rows. The charts stand for the `bars` in the last column.
fn numbers(cells: &[Vec<String>], bars: bool) -> Markup {
    let columns = cells[0].len() - usize::from(bars);
    html! {
        .scrolls.levels[bars] tabindex="0" {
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

/// Sets what stands between backticks as code.
fn with_code(sentence: &str) -> Markup {
    html! {
        @for (nth, part) in sentence.split('`').enumerate() {
            @if nth % 2 == 1 { code { (part) } } @else { (part) }
        }
    }
}
