//! Puzzles from circles: the pieces into which turning disks cut each other.
//!
//! The disks' rims are the first cuts. Each turn carries the cuts within its disk to new places,
//! until no new cut appears. The regions between the cuts are the pieces.

mod cuts;
mod mechanism;
mod near;
mod regions;
#[cfg(test)]
mod tests;

pub use cuts::MAX_CUTS;
pub use mechanism::{CutOrbit, CutSlot, Mechanism};
pub use regions::MAX_PIECES;

use crate::geometry::Point;

/// Places nearer than this share of the largest radius are the same.
const SAME: f64 = 1e-7;

#[derive(Clone, Copy, Debug)]
pub struct Circle {
    pub centre: Point,
    pub radius: f64,
}

/// A disk that turns clockwise by `steps / order` of a whole turn, which is in lowest terms.
#[derive(Clone, Copy, Debug)]
pub struct Disk {
    pub rim: Circle,
    pub steps: u32,
    pub order: u32,
}

/// Why disks make no puzzle.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Refusal {
    /// New cuts still appear at [`MAX_CUTS`].
    Endless,
    TooManyPieces,
    /// Cuts pass so near each other that rounding decides whether they meet.
    TooFine,
}

/// How one circle lies against the disk within another.
enum Overlap {
    Within,
    Without,
    /// The part within is `half` degrees either side of the bearing `middle`.
    Crossing {
        middle: f64,
        half: f64,
    },
}

impl Disk {
    pub fn degrees(self) -> f64 {
        360.0 * f64::from(self.steps) / f64::from(self.order)
    }
}

impl Circle {
    /// Circles that miss or cross by less than this just touch.
    const TOUCH: f64 = SAME / 100.0;

    fn at(self, bearing: f64) -> Point {
        self.centre + Point::towards(bearing, self.radius)
    }

    /// The angle of an arc too short to count.
    fn slack(self) -> f64 {
        (SAME / self.radius).to_degrees()
    }

    fn overlap(self, disk: Self) -> Overlap {
        let (apart, own, other) = (self.centre.distance(disk.centre), self.radius, disk.radius);
        if apart >= own + other - Self::TOUCH || own >= apart + other - Self::TOUCH {
            Overlap::Without
        } else if apart + own <= other + Self::TOUCH {
            Overlap::Within
        } else {
            let cosine = (apart * apart + own * own - other * other) / (2.0 * apart * own);
            let half = cosine.clamp(-1.0, 1.0).acos().to_degrees();
            Overlap::Crossing { middle: (disk.centre - self.centre).bearing(), half }
        }
    }

    /// The points where it crosses or touches another circle.
    fn meetings(self, other: Self) -> Vec<Point> {
        if let Overlap::Crossing { middle, half } = self.overlap(other) {
            return vec![self.at(middle - half), self.at(middle + half)];
        }
        let towards = other.centre - self.centre;
        let candidates = [0.0, 180.0].map(|turn| self.at(towards.bearing() + turn));
        let touches =
            |at: &Point| (at.distance(other.centre) - other.radius).abs() <= 2.0 * Self::TOUCH;
        candidates.into_iter().filter(|at| towards.length() > SAME && touches(at)).collect()
    }
}
