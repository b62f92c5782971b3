//! Lines through a figure of each member of a family.

use itertools::Itertools;
use maud::{Markup, html};

use super::chart::{BOTTOM, HEIGHT, LEFT, RIGHT, Scale, TOP, WIDTH, rules, ticks};

pub(in crate::report) struct Plot {
    pub what: String,
    /// What the members differ in, and each one's value.
    pub across: String,
    pub labels: Vec<String>,
    /// A name, and a figure for each member that has one. A second line is dashed.
    pub series: Vec<(&'static str, Vec<Option<f64>>)>,
}

impl Plot {
    pub(super) fn markup(&self) -> Markup {
        let most =
            self.series.iter().flat_map(|it| &it.1).flatten().fold(1.0, |most, it| it.max(most));
        let ticks = ticks(most.ceil() as u64, Scale::Linear);
        let y = |figure: f64| BOTTOM - figure / ticks[ticks.len() - 1] * (BOTTOM - TOP);
        let pitch = (RIGHT - LEFT) / self.labels.len() as f64;
        let x = |nth: usize| format!("{:.2}", LEFT + (nth as f64 + 0.5) * pitch);
        let widest = self.labels.iter().map(|it| it.chars().count()).max().unwrap_or(0);
        let every = (8.0 * (widest + 1) as f64 / pitch).ceil() as usize;
        html! {
            figure.chart {
                figcaption { (self.what) @if let [_, (second, _)] = &self.series[..] { " (dashed: " (second.to_lowercase()) ")" } }
                svg viewBox={ "0 0 " (WIDTH) " " (HEIGHT) } role="img" aria-label=(self.what) {
                    (rules(&ticks, y))
                    @for (line, (name, figures)) in self.series.iter().enumerate() {
                        @let known = figures.iter().enumerate().filter_map(|(nth, it)| Some((nth, (*it)?))).collect_vec();
                        @for run in known.chunk_by(|a, b| a.0 + 1 == b.0) {
                            polyline.line.second[line > 0] points=(run.iter().map(|&(nth, it)| format!("{},{:.2}", x(nth), y(it))).join(" ")) {}
                        }
                        @for (nth, figure) in known {
                            circle.columns cx=(x(nth)) cy=(format!("{:.2}", y(figure))) r=(if line > 0 { 2.5 } else { 4.0 }) {
                                title { (name) " at " (self.labels[nth]) ": " ((figure * 100.0).round() / 100.0) }
                            }
                        }
                    }
                    @for (nth, label) in self.labels.iter().enumerate().step_by(every) {
                        text x=(x(nth)) y=(BOTTOM + 16.0) text-anchor="middle" { (label) }
                    }
                    text x=((LEFT + RIGHT) / 2.0) y=(HEIGHT - 5.0) text-anchor="middle" { (self.across) }
                }
            }
        }
    }
}
