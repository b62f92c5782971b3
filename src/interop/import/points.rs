//! Makes a puzzle's slots, moves and colors of a permutation group's points.

use itertools::Itertools;
use puzzengine_model::{Arrival, Orbit, Puzzle, Slot, Transformation, Twists};

use super::legend::Seen;
use super::pieces::{Pieces, find_pieces};
use crate::interop::names::{make_distinct, respell};
use crate::language::limits::{MAX_SLOT_MOVES, MAX_SLOTS, MAX_TWISTS};
use crate::language::{in_letters, likenesses};

pub(super) const MAX_POINTS: usize = 1 << 20;
pub(super) const MAX_GENERATORS: usize = 10_000;

/// The points that some generator moves. They count from 0 here.
pub(super) struct Points {
    /// The number that the user gave each.
    pub labels: Vec<u32>,
    pub orbits: Vec<Pieces>,
    /// Each point's slot, and the twist that brings the slot's first point there.
    places: Vec<Arrival>,
}

/// Refuses so many `points` and `generators` before they are written out.
pub(super) fn check_size(points: usize, generators: usize) -> Result<(), String> {
    let fits = points <= MAX_POINTS && points.saturating_mul(generators) <= MAX_SLOT_MOVES;
    fits.then_some(()).ok_or_else(|| {
        past(&format!("{MAX_POINTS} points, or {MAX_SLOT_MOVES} for points times generators"))
    })
}

pub(super) fn past(limit: &str) -> String {
    format!("the group is past the limit of {limit}")
}

impl Points {
    /// Each generator has the image of each point.
    pub(super) fn new(labels: Vec<u32>, generators: &[Vec<u32>]) -> Result<Self, String> {
        let orbits = find_pieces(generators, MAX_TWISTS as usize);
        if orbits.iter().map(Pieces::count).sum::<usize>() > MAX_SLOTS {
            return Err(past(&format!("{MAX_SLOTS} pieces")));
        }
        let mut places = vec![Arrival { slot: Slot::new(0), twist: 0 }; labels.len()];
        for (slot, piece) in orbits.iter().flat_map(Pieces::each).enumerate() {
            for (points, twist) in piece.iter().zip(0..) {
                let place = Arrival { slot: Slot::new(slot), twist };
                points.iter().for_each(|&point| places[point as usize] = place);
            }
        }
        Ok(Self { labels, orbits, places })
    }

    /// Slot by slot and twist by twist, the points that move as one.
    pub(super) fn pieces(&self) -> impl Iterator<Item = &[Vec<u32>]> {
        self.orbits.iter().flat_map(Pieces::each)
    }

    /// A puzzle with no move yet. A slot is called by its first point, and its other points are aliases.
    pub(super) fn puzzle(&self, title: &str) -> Puzzle {
        let (mut orbits, mut first) = (Vec::new(), 0);
        for (nth, orbit) in self.orbits.iter().enumerate() {
            let slot_range = first..first + orbit.count();
            first = slot_range.end;
            orbits.push(Orbit {
                name: in_letters(nth + 1),
                twists: orbit.twists as u32,
                slot_range,
            });
        }
        let name = |point: u32| self.labels[point as usize].to_string();
        let names = self.pieces().map(|piece| name(piece[0][0])).collect();
        let mut puzzle = Puzzle::new(title.replace(char::is_control, " "), orbits, names);
        let others = self.pieces().flat_map(|piece| piece.iter().flatten().skip(1));
        let alias = |&point: &u32| {
            let Arrival { slot, twist } = self.places[point as usize];
            (name(point), (slot, twist as usize))
        };
        puzzle.notation.slots = others.map(alias).collect();
        puzzle
    }

    /// What a generator does to the pieces.
    pub(super) fn transformation(&self, twists: &Twists, images: &[u32]) -> Transformation {
        let arrival = |piece: &[Vec<u32>]| self.places[images[piece[0][0] as usize] as usize];
        Transformation::new(twists, self.pieces().map(arrival).collect())
    }
}

/// Which of one orbit's `pieces` are alike. Each comes with the color of each point.
pub(super) fn looks<'a, Color: Ord + std::hash::Hash>(
    pieces: impl Iterator<Item = (&'a [Vec<u32>], impl Fn(u32) -> Color)>,
) -> Vec<Seen> {
    let colors = pieces.map(|(piece, color)| {
        piece.iter().map(|it| it.iter().map(|&point| color(point)).collect_vec()).collect_vec()
    });
    let found = likenesses(&colors.collect_vec()).into_iter();
    found.map(|it| Seen { label: it.first as i64, twist: it.twist, shown: it.shown }).collect()
}

/// Names that a sequence can hold. One that has no letter, or is missing, becomes `g` and its number.
pub(super) fn move_names<'a>(written: impl Iterator<Item = (usize, &'a str)>) -> Vec<String> {
    let is_plain =
        |c: char| !(c.is_whitespace() || c.is_control() || "'’′^,:*#\"()[]{}".contains(c));
    let name = |(number, written): (usize, &str)| match has_letter(written) {
        true => respell(written, is_plain),
        false => format!("g{number}"),
    };
    make_distinct(written.map(name).collect(), str::is_empty)
}

pub(super) fn has_letter(name: &str) -> bool {
    name.contains(|c: char| !c.is_ascii_digit() && !"(), ".contains(c))
}
