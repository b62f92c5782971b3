//! The pieces, orbits, twists and moves of some disks.

use std::ops::Range;
use std::sync::Arc;

use itertools::Itertools;
use num_integer::Integer;

use super::cuts::all_cuts;
use super::near::Near;
use super::regions::regions;
use super::{Circle, Disk, Refusal, SAME};
use crate::geometry::{Outline, Placement, Point, Shape};
use crate::lean::LeanSort;
use crate::{Arrival, Patch, Slot, Transformation, Twists};

/// Two areas are one if they differ by this share. So much of a disk's squared radius may stay
/// unfilled.
const SAME_AREA: f64 = 1e-3;
const UNFILLED: f64 = 1e-6;

/// A puzzle with no names. Slots are numbered orbit by orbit, and the largest orbit is first.
pub struct Mechanism {
    pub orbits: Vec<CutOrbit>,
    pub slots: Vec<CutSlot>,
    /// One turn of each disk. A twist of 1 is the least clockwise one.
    pub turns: Vec<Transformation>,
}

/// Slots that the turns connect.
pub struct CutOrbit {
    pub slots: Range<usize>,
    pub twists: u32,
}

pub struct CutSlot {
    /// Its shape's origin is the centre of mass.
    pub patch: Patch,
    /// The disks that it lies in.
    pub disks: Vec<usize>,
}

struct Piece {
    outline: Outline,
    area: f64,
    centroid: Point,
    inside: Point,
    disks: Vec<usize>,
}

impl CutOrbit {
    /// Whether it is one piece, which only turns where it is.
    pub fn is_hub(&self) -> bool {
        self.slots.len() == 1
    }
}

impl Mechanism {
    /// The least common multiple of the disks' orders must be below 2^16.
    pub fn cut(disks: &[Disk]) -> Result<Self, Refusal> {
        let origin = disks[0].rim.centre;
        let unit = disks.iter().map(|disk| disk.rim.radius).fold(0.0, f64::max);
        let rim = |Circle { centre, radius }| Circle {
            centre: (centre - origin) * (1.0 / unit),
            radius: radius / unit,
        };
        let scaled = disks.iter().map(|&disk| Disk { rim: rim(disk.rim), ..disk }).collect_vec();
        let pieces = pieces(&scaled)?;
        let images = images(&scaled, &pieces).ok_or(Refusal::TooFine)?;
        Ok(Self::assemble(disks, &pieces, &images, (origin, unit)))
    }

    fn assemble(
        disks: &[Disk],
        pieces: &[Piece],
        images: &[Vec<usize>],
        (origin, unit): (Point, f64),
    ) -> Self {
        // Angles are exact, as multiples of a whole turn over `whole`.
        let whole = disks.iter().fold(1, |whole, disk| disk.order.lcm(&whole));
        let angle = |disk: usize| disks[disk].steps * (whole / disks[disk].order);
        let (frames, mut connected) = connect(pieces, images, whole, angle);
        connected.lean_sort_by_key(|(members, _)| {
            (usize::MAX - members.len(), -in_millionths(pieces[members[0]].area))
        });

        let (mut orbits, mut slots) = (Vec::new(), Vec::new());
        let mut slot_of = vec![0; pieces.len()];
        for (members, twists) in &connected {
            let first = &pieces[members[0]];
            let outline = first.outline.placed(Placement::shift(first.centroid * -1.0));
            let shape = Arc::new(Shape::new(outline.scaled(unit)));
            let range = slots.len()..slots.len() + members.len();
            orbits.push(CutOrbit { slots: range, twists: *twists });
            for &piece in members {
                slot_of[piece] = slots.len();
                let degrees = 360.0 * f64::from(frames[piece]) / f64::from(whole);
                let placement = Placement { at: origin + pieces[piece].centroid * unit, degrees };
                let patch = Patch { shape: Arc::clone(&shape), placement, tint: None };
                slots.push(CutSlot { patch, disks: pieces[piece].disks.clone() });
            }
        }
        let twists: Twists =
            orbits.iter().flat_map(|it| it.slots.clone().map(|_| it.twists)).collect();
        let mut turns = vec![Transformation::identity(&twists).arrivals().to_vec(); disks.len()];
        for (from, piece) in pieces.iter().enumerate() {
            for (&disk, &to) in piece.disks.iter().zip(&images[from]) {
                let gained = (frames[from] + angle(disk) + whole - frames[to]) % whole;
                let twist = gained / (whole / twists[slot_of[to]]);
                turns[disk][slot_of[from]] = Arrival { slot: Slot::new(slot_of[to]), twist };
            }
        }
        let turns = turns.into_iter().map(|arrivals| Transformation::new(&twists, arrivals));
        Self { orbits, slots, turns: turns.collect() }
    }

    /// The slot under `point`.
    pub fn slot_at(&self, point: Point) -> Option<usize> {
        self.slots.iter().position(|CutSlot { patch: Patch { shape, placement, .. }, .. }| {
            shape.outline.contains((point - placement.at).turned(-placement.degrees))
        })
    }

    pub fn orbit_of(&self, slot: usize) -> usize {
        self.orbits.partition_point(|orbit| orbit.slots.end <= slot)
    }
}

/// The pieces, disk by disk and clockwise from the top.
fn pieces(disks: &[Disk]) -> Result<Vec<Piece>, Refusal> {
    let cuts = all_cuts(disks).ok_or(Refusal::Endless)?;
    let pieces = regions(&cuts)?.into_iter().map(|region| {
        let (area, centroid) = region.outline.area_and_centroid();
        let holds = |disk: &Disk| region.inside.distance(disk.rim.centre) < disk.rim.radius;
        let disks = disks.iter().positions(holds).collect();
        Piece { outline: region.outline, area, centroid, inside: region.inside, disks }
    });
    let mut pieces = pieces.filter(|piece| !piece.disks.is_empty()).collect_vec();
    pieces.lean_sort_by_key(|piece| {
        let offset = piece.centroid - disks[piece.disks[0]].rim.centre;
        let distance = in_millionths(offset.length());
        let bearing = in_millionths(offset.bearing() / 360.0) % 1_000_000;
        (piece.disks[0], distance, bearing * distance.signum())
    });
    Ok(pieces)
}

/// Where each of its disks takes each piece. It checks the cutting: every piece must land on one
/// just like it, and each disk's pieces must fill it.
fn images(disks: &[Disk], pieces: &[Piece]) -> Option<Vec<Vec<usize>>> {
    let mut centroids = Near::new(10.0 * SAME);
    pieces.iter().for_each(|piece| _ = centroids.push(piece.centroid));
    let mut images = vec![Vec::new(); pieces.len()];
    for (nth, disk) in disks.iter().enumerate() {
        let mut is_taken = vec![false; pieces.len()];
        let mut unfilled = std::f64::consts::PI * disk.rim.radius.powi(2);
        for (piece, images) in pieces.iter().zip(&mut images).filter(|it| it.0.disks.contains(&nth))
        {
            let centroid = piece.centroid.turned_about(disk.rim.centre, disk.degrees());
            let is_like = |&other: &usize| {
                (pieces[other].area - piece.area).abs() <= SAME_AREA * piece.area.min(SAME_AREA)
                    && pieces[other].disks.contains(&nth)
            };
            // A ring and what it surrounds can agree in both.
            let inside = piece.inside.turned_about(disk.rim.centre, disk.degrees());
            let image = match centroids.around(centroid).filter(is_like).exactly_one() {
                Ok(only) => only,
                Err(mut all) => all.find(|&other| pieces[other].outline.contains(inside))?,
            };
            (!std::mem::replace(&mut is_taken[image], true)).then_some(())?;
            images.push(image);
            unfilled -= piece.area;
        }
        (unfilled.abs() < UNFILLED * disk.rim.radius.powi(2)).then_some(())?;
    }
    Some(images)
}

/// How far each piece is turned from the first of its orbit, and each orbit with its twists: the
/// ways in which a piece can come back to where it was.
fn connect(
    pieces: &[Piece],
    images: &[Vec<usize>],
    whole: u32,
    angle: impl Fn(usize) -> u32,
) -> (Vec<u32>, Vec<(Vec<usize>, u32)>) {
    let (mut frames, mut is_seen) = (vec![0; pieces.len()], vec![false; pieces.len()]);
    let mut orbits = Vec::new();
    for first in 0..pieces.len() {
        if std::mem::replace(&mut is_seen[first], true) {
            continue;
        }
        let (mut members, mut least_twist, mut done) = (vec![first], whole, 0);
        while let Some(&from) = members.get(done) {
            for (&disk, &to) in pieces[from].disks.iter().zip(&images[from]) {
                let frame = (frames[from] + angle(disk)) % whole;
                if !std::mem::replace(&mut is_seen[to], true) {
                    frames[to] = frame;
                    members.push(to);
                }
                least_twist = least_twist.gcd(&frame.abs_diff(frames[to]));
            }
            done += 1;
        }
        members.lean_sort();
        orbits.push((members, whole / least_twist));
    }
    (frames, orbits)
}

/// For sorting, so that rounding does not order equal values.
fn in_millionths(value: f64) -> i64 {
    (value * 1e6 + 0.123).round() as i64
}
