//! What `cases` says: as text, CSV, Markdown and a sheet to print.

use itertools::Itertools;
use maud::{PreEscaped, html};
use puzzengine_model::wording::counted;
use puzzengine_model::{Metric, Position, Puzzle, Sequence};
use puzzengine_solve::TermWriter;
use puzzengine_solve::method::{Algorithm, CaseList, CaseQuery, ListedCase};
use serde::Serialize;

use super::markdown;
use super::parts::{Part, csv_text};
use crate::draw::{Extras, Scene};
use crate::page::document;

const STYLE: &str = include_str!("../../web/src/cases.css");

/// It serializes as the command's JSON.
#[derive(Serialize)]
pub(crate) struct CasesReport {
    puzzle: String,
    stage: usize,
    title: String,
    metric: String,
    adjust: String,
    /// The cases before adjusting moves join them, the finished ones included.
    total: usize,
    pub cases: Vec<CaseReport>,
    #[serde(skip)]
    max_depth: Option<usize>,
}

#[derive(Serialize)]
pub(crate) struct CaseReport {
    pub position: String,
    pub solutions: Vec<String>,
    /// That of the first solution, and those of all. Adjusting moves do not count.
    length: Option<usize>,
    lengths: Vec<usize>,
    /// Whether they are proven shortest or, if there are none, whether none is proven to exist.
    optimal: bool,
    /// How many of the total it stands for.
    count: usize,
    /// An SVG of what the stage sees.
    picture: String,
}

impl CasesReport {
    /// `whole` is the `declared` puzzle with its stages, and perhaps slots for its frame.
    pub(crate) fn new(
        [declared, whole]: [&Puzzle; 2],
        metric: &Metric,
        query: &CaseQuery,
        CaseList { partial, cases, total }: CaseList,
    ) -> Self {
        let (scene, writer) = (Scene::new(&partial.puzzle), &mut TermWriter::new(whole));
        let mut written = |Algorithm { adjustments, terms, .. }: &Algorithm| {
            let [before, after] =
                adjustments.each_ref().map(|it: &Sequence| match whole.write_scramble(it) {
                    text if text.is_empty() || whole.has_own_style() => text,
                    text => format!("({text})"),
                });
            [before, writer.write(terms), after].iter().filter(|it| !it.is_empty()).join(" ")
        };
        let case = |ListedCase { position, size, algorithms, is_proven }| {
            let seen =
                partial.see(&position).unwrap_or_else(|| partial.puzzle.coloring.solved.clone());
            let without_frame =
                Position { pieces: position.pieces[..declared.twists.len()].into() };
            let lengths = algorithms.iter().map(|it: &Algorithm| it.length).collect_vec();
            CaseReport {
                position: declared.write_position(&without_frame),
                solutions: algorithms.iter().map(&mut written).collect(),
                length: lengths.first().copied(),
                lengths,
                optimal: is_proven,
                count: size,
                picture: scene.to_svg(&seen, &Extras::default()),
            }
        };
        Self {
            puzzle: declared.title.clone(),
            stage: query.stage + 1,
            title: whole.stages[query.stage].title.clone(),
            metric: metric.name.clone(),
            adjust: query.adjusting.iter().map(|it| whole.write_term(it)).join(" "),
            total,
            cases: cases.into_iter().map(case).collect(),
            max_depth: query.max_depth,
        }
    }

    fn heading(&self) -> String {
        format!("Stage {}, {}: {}", self.stage, self.title, counted(self.cases.len(), "case"))
    }

    fn preamble(&self) -> String {
        let adjusting = match self.adjust.is_empty() {
            true => String::new(),
            false => format!(" The adjusting moves, {}, are free before and after.", self.adjust),
        };
        format!("Lengths are in metric `{}`.{adjusting}", self.metric)
    }

    /// All that is said of `case` beside its position and its algorithms.
    fn verdict(&self, case: &CaseReport) -> String {
        let finding = match (case.length, case.optimal, self.max_depth) {
            (Some(length), true, _) => counted(length, "move"),
            (Some(length), false, _) => format!("{}, not proven shortest", counted(length, "move")),
            (None, true, _) => "these moves cannot finish it".into(),
            (None, false, Some(limit)) => {
                format!("none was found within {}", counted(limit, "move"))
            }
            (None, false, None) => "none was found".into(),
        };
        format!("{finding}; {} in {}", case.count, self.total)
    }

    fn numbered(&self) -> impl Iterator<Item = (usize, &CaseReport)> {
        (1..).zip(&self.cases)
    }

    pub(crate) fn text(&self) -> String {
        let cases = self.numbered().map(|(number, case)| {
            let algorithms = case.lengths.iter().zip(&case.solutions);
            let algorithms =
                algorithms.map(|(length, moves)| format!("  {length:3}  {moves}\n")).join("");
            format!("\nCase {number}: {}\n  {}\n{algorithms}", self.verdict(case), case.position)
        });
        format!("{}\n{}\n{}", self.heading(), self.preamble(), cases.format(""))
    }

    /// A record for each algorithm, and one for each case that has none.
    pub(crate) fn csv(&self) -> String {
        #[derive(Serialize)]
        struct Record<'a> {
            case: usize,
            position: &'a str,
            count: usize,
            solution: Option<&'a String>,
            length: Option<&'a usize>,
            optimal: bool,
        }
        csv_text(self.numbered().flat_map(|(number, case)| {
            (0..case.solutions.len().max(1)).map(move |nth| Record {
                case: number,
                position: &case.position,
                count: case.count,
                solution: case.solutions.get(nth),
                length: case.lengths.get(nth),
                optimal: case.optimal,
            })
        }))
    }

    pub(crate) fn markdown(&self) -> String {
        let cases = self.numbered().map(|(number, case)| Part::Item {
            number: Some(number),
            text: format!("{} ({})", case.position, self.verdict(case)),
            details: case.solutions.clone(),
        });
        let head = [
            Part::Title(self.puzzle.clone()),
            Part::Heading(self.heading()),
            Part::Sentence(self.preamble()),
        ];
        markdown(head.into_iter().chain(cases).collect())
    }

    pub(crate) fn html(&self) -> String {
        let body = html! {
            h2 { bdi { (self.heading()) } }
            p { (self.preamble().replace('`', "")) }
            .cases {
                @for (number, case) in self.numbered() {
                    figure {
                        (PreEscaped(&case.picture))
                        figcaption {
                            p { b { (number) ". " } (self.verdict(case)) }
                            @for (length, moves) in case.lengths.iter().zip(&case.solutions) {
                                p { code { (moves) } " " small { "(" (counted(*length, "move")) ")" } }
                            }
                        }
                    }
                }
            }
        };
        document(&self.puzzle, STYLE, body, None)
    }
}
