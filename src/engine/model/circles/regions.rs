//! The regions into which cuts divide the plane.

use itertools::Itertools;

use super::cuts::Cut;
use super::near::Near;
use super::{Refusal, SAME};
use crate::geometry::{Corner, Outline, Point};
use crate::lean::{LeanSort, LeanSorted};

pub const MAX_PIECES: usize = 20_000;

/// A short way along or beside a cut: too short to reach another, but longer than any rounding.
const STEP: f64 = 10.0 * SAME;

pub(super) struct Region {
    pub outline: Outline,
    /// A point just within the border.
    pub inside: Point,
}

/// A cut from one junction to the next, one way. Sides `2n` and `2n + 1` are each other's reverse.
#[derive(Clone, Copy)]
struct Side {
    cut: usize,
    junction: usize,
    /// Where it starts on its circle, and how far it goes clockwise.
    bearing: f64,
    bend: f64,
}

/// Every bounded region.
pub(super) fn regions(cuts: &[Cut]) -> Result<Vec<Region>, Refusal> {
    let mut junctions = Near::new(SAME);
    let sides = sides(cuts, &mut junctions)?;
    let loops = loops(cuts, &sides, junctions.points.len());
    let borders = loops.iter().map(|sides| border(cuts, sides, &junctions.points));
    let (mut regions, holes): (Vec<_>, Vec<_>) = borders
        .map(|region| (region.outline.area_and_centroid().0, region))
        .partition(|(area, _)| *area > 0.0);
    if regions.len() > MAX_PIECES {
        return Err(Refusal::TooManyPieces);
    }
    regions.lean_sort_by(|a, b| a.0.total_cmp(&b.0));
    for (area, hole) in holes {
        let mut larger = regions.iter_mut().filter(|(size, _)| *size > -area);
        if let Some((_, around)) = larger.find(|(_, it)| it.outline.contains(hole.inside)) {
            around.outline.loops.extend(hole.outline.loops);
        }
    }
    Ok(regions.into_iter().map(|(_, region)| region).collect())
}

fn sides(cuts: &[Cut], junctions: &mut Near) -> Result<Vec<Side>, Refusal> {
    let mut stops = vec![Vec::new(); cuts.len()];
    let reaches = cuts.iter().map(|cut| cut.reach()).collect_vec();
    let left = |nth: usize| reaches[nth].centre.x - reaches[nth].radius;
    let order = (0..cuts.len()).lean_sorted_by(|&a, &b| left(a).total_cmp(&left(b))).collect_vec();
    for (place, &one) in order.iter().enumerate() {
        let reach = reaches[one];
        let later = order[place + 1..].iter().copied();
        for other in later.take_while(|&other| left(other) <= reach.centre.x + reach.radius) {
            if reach.centre.distance(reaches[other].centre) > reach.radius + reaches[other].radius {
                continue;
            }
            for point in cuts[one].circle.meetings(cuts[other].circle) {
                if let (Some(a), Some(b)) = (along(cuts[one], point), along(cuts[other], point)) {
                    let junction = junctions.find_or_push(point);
                    stops[one].push((a, junction));
                    stops[other].push((b, junction));
                }
            }
        }
        if junctions.points.len() > 4 * MAX_PIECES {
            return Err(Refusal::TooManyPieces);
        }
    }
    let mut sides = Vec::new();
    for (cut, (each, mut stops)) in cuts.iter().zip(stops).enumerate() {
        let ends = [each.from, each.to];
        stops.extend(ends.map(|end| (end, junctions.find_or_push(each.circle.at(end)))));
        stops.lean_sort_by(|a, b| a.0.total_cmp(&b.0));
        stops.dedup_by(|a, b| a.1 == b.1 && a.0 - b.0 < 180.0);
        for (&(from, start), &(to, end)) in stops.iter().tuple_windows() {
            sides.push(Side { cut, junction: start, bearing: from, bend: to - from });
            sides.push(Side { cut, junction: end, bearing: to, bend: from - to });
        }
    }
    Ok(sides)
}

/// The bearing of a point of the cut's circle, if it lies on the cut.
fn along(cut: Cut, point: Point) -> Option<f64> {
    let (bearing, slack) = ((point - cut.circle.centre).bearing(), cut.circle.slack());
    let bearings = [bearing, bearing - 360.0, bearing + 360.0];
    bearings.into_iter().find(|it| (cut.from - slack..=cut.to + slack).contains(it))
}

/// The closed walks that keep one region on their right.
fn loops(cuts: &[Cut], sides: &[Side], junctions: usize) -> Vec<Vec<Side>> {
    // Taken a step out, so that sides which start in one direction are ordered by how they curve.
    let heading = |nth: usize| {
        let Side { cut, bearing, bend, .. } = sides[nth];
        let curve = (STEP / cuts[cut].circle.radius).to_degrees();
        (bearing + bend.signum() * (90.0 + curve)).rem_euclid(360.0)
    };
    let mut leaving = vec![Vec::new(); junctions];
    for (nth, side) in sides.iter().enumerate() {
        leaving[side.junction].push(nth);
    }
    let mut next = vec![None; sides.len()];
    for mut fan in leaving {
        fan.lean_sort_by(|&a, &b| heading(a).total_cmp(&heading(b)));
        for (&rightmost, &back) in fan.iter().circular_tuple_windows() {
            next[back ^ 1] = Some(rightmost);
        }
    }
    let walk = |mut at: usize| {
        let steps = std::iter::from_fn(|| {
            at = next[at].take()?;
            Some(sides[at])
        });
        Some(steps.collect_vec()).filter(|sides| !sides.is_empty())
    };
    (0..sides.len()).filter_map(walk).collect()
}

/// What lies right of a loop, as if it had no other border.
fn border(cuts: &[Cut], sides: &[Side], junctions: &[Point]) -> Region {
    let length = |side: &&Side| side.bend.abs() * cuts[side.cut].circle.radius;
    let longest = sides.iter().max_by(|a, b| length(a).total_cmp(&length(b))).unwrap_or(&sides[0]);
    let circle = cuts[longest.cut].circle;
    let radius = circle.radius - STEP * longest.bend.signum();
    let inside = circle.centre + Point::towards(longest.bearing + longest.bend / 2.0, radius);

    // A junction where the border goes straight on is no corner.
    let goes_on = |a: &Side, b: &Side| cuts[a.cut].circle_id == cuts[b.cut].circle_id;
    let last = sides.iter().circular_tuple_windows().position(|(a, b)| !goes_on(a, b));
    let mut sides = sides.to_vec();
    sides.rotate_left(last.map_or(0, |last| last + 1));
    let corners = sides.chunk_by(goes_on).flat_map(|run| {
        let (at, bend) = (junctions[run[0].junction], run.iter().map(|it| it.bend).sum::<f64>());
        let parts = (bend.abs() / 181.0).ceil();
        let (centre, bend) = (cuts[run[0].cut].circle.centre, bend / parts);
        (0..parts as u32)
            .map(move |nth| Corner { at: at.turned_about(centre, bend * f64::from(nth)), bend })
    });
    Region { outline: Outline { loops: vec![corners.collect()] }, inside }
}
