//! Finds the values of a decimal parameter at which the puzzle changes.
//!
//! It tries evenly spread values, and halves each step whose ends differ. Cuts that nearly meet are
//! taken to meet, so around a change lies a narrow band with a puzzle of its own, and perhaps refusals.

use std::hash::BuildHasher;

use itertools::{Itertools, iproduct};
use puzzengine_model::lean::LeanSorted;
use puzzengine_model::{Control, Puzzle, Slot};
use rustc_hash::FxBuildHasher;

const SAMPLES: usize = 64;
/// Fractions with denominators up to this are tried too.
const PARTS: u32 = 12;
/// These are shares of the range's larger end. A puzzle that holds for less than a band is not told
/// from the change beside it.
const PRECISION: f64 = 2e-8;
const BAND: f64 = 2e-5;
/// Near a radius at which disks jumble, there is no end of changes.
const MAX_TRIES: usize = 3000;

/// What tells two puzzles apart whose slots may be numbered differently. `None` is a refusal.
pub(super) type Outline = Option<u64>;

/// For each slot, what its piece is like and which moves touch it.
pub(super) fn outline(puzzle: &Puzzle) -> u64 {
    let (coloring, sizes) =
        (&puzzle.coloring, puzzle.coloring.solved.pieces.iter().counts_by(|it| it.kind));
    let slots = coloring.solved.pieces.iter().enumerate().map(|(slot, piece)| {
        let touching = puzzle.moves.iter().filter(|it| it.transformation.touches(Slot::new(slot)));
        let moves = touching.map(|it| &it.name).lean_sorted().collect_vec();
        FxBuildHasher.hash_one((
            puzzle.twists[slot],
            coloring.shown_twists[piece.kind.index()],
            sizes[&piece.kind],
            moves,
        ))
    });
    let orders = puzzle.moves.iter().map(|it| (&it.name, it.transformation.order())).lean_sorted();
    let rest = (puzzle.also_solved.len(), puzzle.rules.entries(), puzzle.rules.bandages.len());
    FxBuildHasher.hash_one((slots.lean_sorted().collect_vec(), orders.collect_vec(), rest))
}

/// Values that all give one puzzle.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Stretch {
    /// A short one of them.
    pub value: f64,
    /// Each end, and whether it is one of them.
    pub from: (f64, bool),
    pub to: (f64, bool),
}

pub(super) struct Scan {
    pub stretches: Vec<Stretch>,
    /// The value past which nothing was tried, if the scan had to give up.
    pub stopped_at: Option<f64>,
}

/// Where a change lies at no simple value, its own puzzle is listed only if that `is_sound`: one with
/// slivers, or a refusal, is more likely an effect of rounding.
pub(super) fn scan(
    (low, high): (f64, f64),
    outline_at: impl Fn(f64) -> Outline,
    is_sound: impl Fn(f64) -> bool,
    control: &Control,
) -> Scan {
    let scale = low.abs().max(high.abs());
    let mut tried = vec![(low, outline_at(low))];
    let spread = (1..SAMPLES).map(|nth| low + (high - low) * nth as f64 / SAMPLES as f64);
    // A puzzle may differ at one value alone, as where a cut passes the centre.
    let fractions = (1..=PARTS).map(f64::from).flat_map(|parts| {
        let above = (low * parts).ceil() as i64..=(high * parts).floor() as i64;
        above.take(SAMPLES / 2).map(move |above| above as f64 / parts)
    });
    let samples = spread.chain(fractions).filter(|it| low < *it && *it < high).chain([high]);
    let samples = samples.lean_sorted_by(|a, b| b.total_cmp(a)).dedup();
    let mut ahead: Vec<(f64, Option<Outline>)> = samples.map(|value| (value, None)).collect();
    while let Some((value, known)) =
        ahead.pop().filter(|_| tried.len() < MAX_TRIES && control.go_on().is_ok())
    {
        let (outline, (last, its_outline)) =
            (known.unwrap_or_else(|| outline_at(value)), tried[tried.len() - 1]);
        if outline == its_outline || value - last <= PRECISION * scale {
            tried.push((value, outline));
        } else {
            ahead.extend([(value, Some(outline)), (last.midpoint(value), None)]);
        }
    }
    let end = tried[tried.len() - 1].0;
    let runs =
        tried.chunk_by(|a, b| a.1 == b.1).map(|run| (run[0].0, run[run.len() - 1].0, run[0].1));
    let broad = runs.filter(|(from, to, _)| to - from >= BAND * scale).collect_vec();

    let (mut stretches, mut start) = (Vec::<Stretch>::new(), (low, tried[0].1));
    let mut before = None;
    for nth in 0..=broad.len() {
        let after = broad.get(nth).map(|it| it.2);
        let (at, there) = start;
        let joins_before = before == Some(there);
        if let Some(last) = stretches.last_mut() {
            last.to = (at, joins_before);
        }
        let is_exact = [low, end].contains(&at) || simple_near(at, 0.0).is_some();
        if !joins_before && after != Some(there) && (is_exact || is_sound(at)) {
            stretches.push(Stretch { value: at, from: (at, true), to: (at, true) });
        }
        let Some(&(from, to, outline)) = broad.get(nth) else { break };
        if !(joins_before && there == outline) {
            let value = shortest_between(from + 0.2 * (to - from), to - 0.2 * (to - from));
            stretches.push(Stretch { value, from: (at, there == outline), to: (to, true) });
        }
        let next = broad.get(nth + 1).map_or(end, |it| plainest_between(to, it.0, scale));
        (start, before) = ((next, outline_at(next)), Some(outline));
    }
    Scan { stretches, stopped_at: (end < high).then_some(end) }
}

/// The decimal with the fewest digits.
fn shortest_between(low: f64, high: f64) -> f64 {
    let rounded =
        |digits: i32| (low.midpoint(high) * 10f64.powi(digits)).round() / 10f64.powi(digits) + 0.0;
    (0..17).map(rounded).find(|it| (low..=high).contains(it)).unwrap_or(low)
}

/// Where cuts meet that part at `low` and at `high`.
fn plainest_between(low: f64, high: f64, scale: f64) -> f64 {
    let (middle, slack) = (low.midpoint(high), (high - low) / 2.0 + 10.0 * PRECISION * scale);
    let simple = simple_near(middle, slack).map(|(value, _)| value);
    simple
        .unwrap_or_else(|| shortest_between(middle - PRECISION * scale, middle + PRECISION * scale))
}

/// A small fraction, or one with a root such as `(5-sqrt(5))/10`, within `slack` of `value`, and how it
/// is written. The simplest come first.
pub(crate) fn simple_near(value: f64, slack: f64) -> Option<(f64, String)> {
    let fractions = (1..=64).map(|below| (0, 1, below));
    let roots = iproduct!([0], [2, 3, 5], 1..=12);
    let sums = iproduct!([1, 2, 3, 4, 5, 6, 8, 10, 12], [2, 3, 5], (-7..=7).filter(|it| *it != 0));
    let sums = sums.map(|(below, square, whole)| (whole, square, below));
    fractions.chain(roots).chain(sums).find_map(|(whole, square, below): (i32, u32, u32)| {
        let (root, parts) = (f64::from(square).sqrt(), f64::from(below));
        let times = ((value * parts - f64::from(whole)) / root).round() + 0.0;
        let exact = (f64::from(whole) + times * root) / parts;
        if (exact - value).abs() > slack || whole != 0 && !(1.0..=3.0).contains(&times.abs()) {
            return None;
        }
        let sign = if times < 0.0 {
            "-"
        } else if whole == 0 {
            ""
        } else {
            "+"
        };
        let term = match (square, times.abs()) {
            (1, size) => format!("{sign}{size}"),
            (_, 1.0) => format!("{sign}sqrt({square})"),
            (_, size) => format!("{sign}{size}*sqrt({square})"),
        };
        let above = if whole == 0 { term } else { format!("({whole}{term})") };
        Some((exact, if below == 1 { above } else { format!("{above}/{below}") }))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn described(range: (f64, f64), outline: impl Fn(f64) -> u64) -> Vec<String> {
        let stretches =
            scan(range, |value| Some(outline(value)), |_| false, &Control::default()).stretches;
        let text = |Stretch { from, to, .. }: Stretch| {
            format!(
                "{}{:.6} {:.6}{}",
                if from.1 { '[' } else { '(' },
                from.0,
                to.0,
                if to.1 { ']' } else { ')' }
            )
        };
        stretches.into_iter().map(text).collect()
    }

    #[test]
    fn a_change_belongs_to_a_side_or_stands_alone() {
        let outline = |value: f64| match value {
            _ if (value - 1.0 / 3.0).abs() < 1e-7 => 9,
            _ => u64::from(value > 1.0 / 3.0) + u64::from(value >= 0.4375 - 1e-9),
        };
        assert_eq!(
            described((0.1, 0.5), outline),
            [
                "[0.100000 0.333333)",
                "[0.333333 0.333333]",
                "(0.333333 0.437500)",
                "[0.437500 0.500000]"
            ]
        );
        assert_eq!(described((0.1, 0.3), outline), ["[0.100000 0.300000]"]);
        assert_eq!(described((0.2, 0.2), outline), ["[0.200000 0.200000]"]);
        assert_eq!(
            described((0.2, 1.0 / 3.0), outline),
            ["[0.200000 0.333333)", "[0.333333 0.333333]"]
        );
    }

    #[test]
    fn simple_values_are_written_as_they_read() {
        for text in ["3/8", "-1/3", "sqrt(2)/4", "2*sqrt(3)/3", "(5-sqrt(5))/10", "(-1+sqrt(5))/2"]
        {
            let value = crate::language::read_value(text).unwrap().decimal();
            assert_eq!(simple_near(value + 1e-8, 1e-7).unwrap().1, text);
        }
        assert_eq!(simple_near(0.951_056_5, 1e-6), None);
    }

    #[test]
    fn endless_changes_end_the_scan() {
        let found =
            scan((0.0, 1.0), |value| Some((value * 1000.0) as u64), |_| true, &Control::default());
        assert!(found.stopped_at.is_some_and(|value| value < 0.5));
    }
}
