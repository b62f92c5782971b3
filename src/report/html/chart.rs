//! A column for each distance.

use itertools::Itertools;
use maud::{Markup, html};

pub(super) const WIDTH: f64 = 440.0;
pub(super) const HEIGHT: f64 = 210.0;
/// The edges of the plot.
pub(super) const LEFT: f64 = 46.0;
pub(super) const RIGHT: f64 = WIDTH - 10.0;
pub(super) const TOP: f64 = 10.0;
pub(super) const BOTTOM: f64 = HEIGHT - 38.0;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Scale {
    Linear,
    Log,
}

pub(super) fn chart(what: &str, counts: &[u64], scale: Scale) -> Markup {
    let ticks = ticks(counts.iter().copied().max().unwrap_or(1), scale);
    let top = ticks[ticks.len() - 1];
    let y = |count: f64| {
        let share = match scale {
            Scale::Linear => count / top,
            // The axis starts below 1, so that a single position has a column.
            Scale::Log => (count.log10() + 0.4) / (top.log10() + 0.4),
        };
        BOTTOM - share * (BOTTOM - TOP)
    };
    let pitch = (RIGHT - LEFT) / counts.len() as f64;
    let middle = |depth: usize| LEFT + (depth as f64 + 0.5) * pitch;
    let width = if pitch > 3.0 { 0.8 * pitch.min(50.0) } else { pitch.max(0.1) };
    let filled = counts.iter().enumerate().filter(|&(_, &count)| count > 0);
    let columns = filled.map(|(depth, &count)| {
        let (x, y) = (middle(depth) - width / 2.0, y(count as f64));
        format!("M{x:.2} {BOTTOM}V{y:.2}h{width:.2}V{BOTTOM}z")
    });
    let caption = match scale {
        Scale::Linear => what.into(),
        Scale::Log => format!("{what}, on a logarithmic scale"),
    };
    html! {
        figure.chart {
            figcaption { (caption) }
            svg viewBox={ "0 0 " (WIDTH) " " (HEIGHT) } role="img" aria-label="A column for each depth" {
                (rules(&ticks, y))
                path.columns d=(columns.format("")) {}
                @for depth in (0..counts.len()).step_by(round_step(counts.len() as f64 / 10.0) as usize) {
                    text x=(format!("{:.2}", middle(depth))) y=(BOTTOM + 16.0) text-anchor="middle" { (depth) }
                }
                text x=((LEFT + RIGHT) / 2.0) y=(HEIGHT - 5.0) text-anchor="middle" { "Depth" }
            }
        }
    }
}

/// A line across the plot for each tick, at its height `y`.
pub(super) fn rules(ticks: &[f64], y: impl Fn(f64) -> f64) -> Markup {
    html! {
        @for &tick in ticks {
            path.rule d=(format!("M{LEFT} {:.2}H{RIGHT}", y(tick))) {}
            text x=(LEFT - 6.0) y=(format!("{:.2}", y(tick) + 4.0)) text-anchor="end" { (brief(tick)) }
        }
    }
}

/// Round values from the bottom of the axis up to `most` or beyond.
pub(super) fn ticks(most: u64, scale: Scale) -> Vec<f64> {
    let most = most.max(1) as f64;
    let (first, step) = match scale {
        Scale::Linear => (0.0, round_step(most / 5.0)),
        Scale::Log => (1.0, 10f64.powf((most.log10() / 5.0).ceil().max(1.0))),
    };
    let next = |&tick: &f64| Some(if scale == Scale::Log { tick * step } else { tick + step });
    std::iter::successors(Some(first), next).take_while_inclusive(|&tick| tick < most).collect()
}

/// The least of 1, 2, 5, 10, 20 and so on that is at least `least`.
pub(super) fn round_step(least: f64) -> f64 {
    let steps = (0..20).flat_map(|power| [1.0, 2.0, 5.0].map(|lead| lead * 10f64.powi(power)));
    steps.into_iter().find(|&step| step >= least).unwrap_or(least)
}

/// In at most four characters, such as `12`, `1.5k` or `340M`.
pub(super) fn brief(count: f64) -> String {
    let mut value = count;
    for unit in ["", "k", "M", "G", "T", "P", "E"] {
        if value < 999.5 {
            let parts = if value < 9.95 { 10.0 } else { 1.0 };
            return format!("{}{unit}", (value * parts).round() / parts);
        }
        value /= 1000.0;
    }
    format!("{count:.0e}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn axes_are_round_and_reach_the_tallest_column() {
        assert_eq!(ticks(1, Scale::Linear), [0.0, 1.0]);
        assert_eq!(ticks(730, Scale::Linear), [0.0, 200.0, 400.0, 600.0, 800.0]);
        assert_eq!(ticks(1, Scale::Log), [1.0]);
        assert_eq!(ticks(730, Scale::Log), [1.0, 10.0, 100.0, 1000.0]);
        assert_eq!(ticks(3_000_000, Scale::Log), [1.0, 1e2, 1e4, 1e6, 1e8]);
    }

    #[test]
    fn brief_numbers_round_into_the_next_unit() {
        let counts = [0.0, 999.0, 1000.0, 1549.0, 9960.0, 999_499.0, 999_500.0, u64::MAX as f64];
        assert_eq!(counts.map(brief), ["0", "999", "1k", "1.5k", "10k", "999k", "1M", "18E"]);
    }
}
