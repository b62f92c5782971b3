//! All the cuts that the disks need, to turn from every position.

use std::collections::VecDeque;

use super::near::Near;
use super::{Circle, Disk, Overlap, SAME};

/// Arcs added, past which the cutting is taken to have no end.
pub const MAX_CUTS: usize = 30_000;

/// A part of a circle, clockwise between two bearings from 0 to 360.
#[derive(Clone, Copy, Debug)]
pub(super) struct Cut {
    pub circle: Circle,
    /// The same for all cuts on one circle.
    pub circle_id: usize,
    pub from: f64,
    pub to: f64,
}

struct Cutter {
    centres: Near,
    /// Each circle, with its cuts in order and apart.
    circles: Vec<(Circle, Vec<(f64, f64)>)>,
    /// The cuts that no disk has carried on yet.
    waiting: VecDeque<Cut>,
    made: usize,
}

/// Cuts that every turn takes to themselves, unless they are more than [`MAX_CUTS`].
pub(super) fn all_cuts(disks: &[Disk]) -> Option<Vec<Cut>> {
    let mut cutter =
        Cutter { centres: Near::new(SAME), circles: Vec::new(), waiting: VecDeque::new(), made: 0 };
    for disk in disks {
        cutter.cut(disk.rim, 0.0, 360.0);
    }
    while let Some(cut) = cutter.waiting.pop_front() {
        for disk in disks {
            cutter.carry(cut, *disk);
        }
        if cutter.made > MAX_CUTS {
            return None;
        }
    }
    let cuts = cutter.circles.into_iter().enumerate().flat_map(|(circle_id, (circle, spans))| {
        spans.into_iter().map(move |(from, to)| Cut { circle, circle_id, from, to })
    });
    Some(cuts.collect())
}

impl Cutter {
    /// Cuts where one turn of `disk` takes the part of `cut` that is within it.
    fn carry(&mut self, cut: Cut, disk: Disk) {
        let (middle, half) = match cut.circle.overlap(disk.rim) {
            Overlap::Without => return,
            Overlap::Within => (180.0, 180.0),
            Overlap::Crossing { middle, half } => (middle, half),
        };
        let degrees = disk.degrees();
        let centre = cut.circle.centre.turned_about(disk.rim.centre, degrees);
        for middle in [middle - 360.0, middle, middle + 360.0] {
            let (from, to) = (cut.from.max(middle - half), cut.to.min(middle + half));
            for turn in [degrees, degrees - 360.0] {
                let (from, to) = (f64::max(from + turn, 0.0), f64::min(to + turn, 360.0));
                if to - from > cut.circle.slack() {
                    self.cut(Circle { centre, ..cut.circle }, from, to);
                }
            }
        }
    }

    fn cut(&mut self, circle: Circle, from: f64, to: f64) {
        let is_same = |&id: &usize| (self.circles[id].0.radius - circle.radius).abs() < SAME;
        let known = self.centres.around(circle.centre).find(is_same);
        let circle_id = known.unwrap_or_else(|| {
            self.circles.push((circle, Vec::new()));
            self.centres.push(circle.centre)
        });
        let (circle, spans) = &mut self.circles[circle_id];
        let slack = circle.slack();
        let met = spans.partition_point(|span| span.1 < from - slack)
            ..spans.partition_point(|span| span.0 <= to + slack);
        let (mut start, mut joined) = (from, (from, to));
        for &(low, high) in spans[met.clone()].iter().chain([&(to, to)]) {
            if low - start > slack {
                self.waiting.push_back(Cut { circle: *circle, circle_id, from: start, to: low });
                self.made += 1;
            }
            (start, joined) = (high, (joined.0.min(low), joined.1.max(high)));
        }
        spans.splice(met, [joined]);
    }
}

impl Cut {
    /// A circle that holds the whole cut.
    pub(super) fn reach(self) -> Circle {
        let centre = self.circle.at((self.from + self.to) / 2.0);
        Circle { centre, radius: centre.distance(self.circle.at(self.from)) + SAME }
    }
}
